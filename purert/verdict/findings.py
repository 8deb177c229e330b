"""Where a bug lies, and what shows it."""

from collections.abc import Iterable

from attrs import field, frozen

from purert.conventions import Stage

MOST_LINES = 12  # more of them would point at nothing


def _some_lines(lines: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(lines) - {0})[:MOST_LINES])


@frozen
class Finding:
    """`cause` is a mistake's id or a convention, if just one fits; `lines` are the scene's."""

    stage: Stage
    cause: str | None
    evidence: str
    lines: tuple[int, ...] = field(default=(), converter=_some_lines)
    advice: str = ""
    share: float = 1.0  # of the wrong pixels
    suspects: tuple[Stage, ...] = ()  # the other stages that tie with it, the likeliest first
    is_choice: bool = False  # whether a course may well allow it
    rule: str | None = None  # if an experiment found it

    @property
    def stages(self) -> tuple[Stage, ...]:
        return (self.stage, *self.suspects)


def on_lines(lines: Iterable[int]) -> str:
    """Such as "line 7" or "lines 7, 8 and 12"."""
    *first, last = sorted(set(lines))
    if len(first) > 4:
        return f"lines {', '.join(map(str, first[:3]))} and {len(first) - 2:,} more"
    return f"lines {', '.join(map(str, first))} and {last}" if first else f"line {last}"
