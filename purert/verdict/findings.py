"""Where a bug lies, and what shows it."""

import re
from collections.abc import Iterable

from attrs import field, frozen

from purert.conventions import Stage

MINOR_SHARE = 0.1  # of the wrong pixels
MINOR_GUESS = 0.3  # a replay with no name that mends less may fit by chance
MOST_LINES = 12  # more of them would point at nothing

# Each stage works on what those before it give, so a fault in an earlier one is mended first.
MENDING_ORDER: tuple[Stage, ...] = (
    "camera", "framing", "geometry", "hiding", "coverage", "depth", "normal", "ambient", "diffuse",
    "lights", "highlight", "shadow", "reflection", "refraction", "output", "parsing",
)  # fmt: skip


def _some_lines(lines: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(lines) - {0})[:MOST_LINES])


@frozen
class Finding:
    """`cause` is a diagnosis id, if one fits better than all others; `lines` are the scene's."""

    stage: Stage
    cause: str | None
    evidence: str
    lines: tuple[int, ...] = field(default=(), converter=_some_lines)
    advice: str = ""
    share: float = 1.0  # of the wrong pixels
    suspects: tuple[Stage, ...] = ()  # other stages that could give this picture, likeliest first
    equals: tuple[str, ...] = ()  # the ids that fit equally, where that is why there is no cause
    replayed: bool = False  # whether drawing with it mends its pixels
    sure: bool = True  # whether the evidence tells its stage from the suspects
    is_choice: bool = False  # whether a course may well allow it
    is_absence: bool = False  # whether a term has simply not been written yet
    pixels: bytes = field(default=b"", repr=False, eq=False)  # 1 for each of its own, row by row
    rule: str | None = None  # that of the ladder, if an experiment found it

    @property
    def further_advice(self) -> str:
        """Without the sentences that the evidence has too."""
        return " ".join(s for s in re.split(r"(?<=\.) ", self.advice) if s not in self.evidence)


def in_mending_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Bugs, then terms that are not written yet, then small doubts, then choices; each by stage."""

    def urgency(finding: Finding) -> tuple[bool, bool, bool, int]:
        least = (0.0 if finding.cause else MINOR_GUESS) if finding.replayed else MINOR_SHARE
        is_doubt = finding.share < least
        return finding.is_choice, is_doubt, finding.is_absence, MENDING_ORDER.index(finding.stage)

    return tuple(sorted(findings, key=urgency))


def on_lines(lines: Iterable[int]) -> str:
    """Such as "line 7" or "lines 7, 8 and 12"."""
    *first, last = sorted(set(lines))
    if len(first) > 4:
        return f"lines {', '.join(map(str, first[:3]))} and {len(first) - 2:,} more"
    return f"lines {', '.join(map(str, first))} and {last}" if first else f"line {last}"
