"""The ladder of rules, and each failing rule's experiment, as text, JSON and HTML."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Bug, Outcome
from purert.conformance.rungs import BLOCKED, BROKEN, HOLDS, MISSING, SKIPPED, Rung
from purert.reports.page import picture, preformatted, safe, section
from purert.reports.words import printable, wrapped

STATUSES = (HOLDS, BROKEN, MISSING, BLOCKED, SKIPPED)
MOST_LINES = 24  # of a scene


def heading(bug: Bug) -> str:
    assert bug.rung
    return f"{bug.rung.rule.id} ({bug.finding.stage}): {bug.rung.rule.says}"


def _scene_lines(exercise: Exercise) -> list[str]:
    lines = [printable(line.expandtabs()) for line in exercise.text.splitlines() if line]
    return (
        lines
        if len(lines) <= MOST_LINES
        else [*lines[: MOST_LINES - 1], f"... and {len(lines) - MOST_LINES + 1:,} more lines"]
    )


def experiment_lines(bug: Bug) -> Iterator[str]:
    """The scene that works, the change, and what should have come of it."""
    assert bug.rung
    finding, shown = bug.finding, bug.before or bug.scenes[0]
    yield "  Your program draws this scene right:" if bug.before else "  Here is the scene:"
    yield from (f"      {line}" for line in _scene_lines(shown.exercise))
    yield from wrapped(printable(finding.evidence), 2)
    if finding.cause and finding.advice:
        yield from wrapped(printable(f"That fits {finding.cause}. {finding.advice}"), 2)
    else:
        yield from wrapped(finding.advice, 2)
    if not finding.sure and finding.suspects:
        ties = "".join(f" or {rule.id}" for rule in bug.rung.ties)
        could = f"It could be {bug.rung.rule.id}{ties}, which always act together. " * bool(ties)
        yield from wrapped(
            f"{could}If you find nothing there, look at: {', '.join(finding.suspects)}.", 2
        )


def _groups(rungs: Sequence[Rung]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for rung in sorted(rungs, key=lambda rung: STATUSES.index(rung.status)):
        groups[status_of(rung)].append(rung.rule.id)
    return groups


def status_of(rung: Rung) -> str:
    return {BLOCKED: f"blocked by {rung.by}", SKIPPED: f"skipped ({rung.by})"}.get(
        rung.status, rung.status
    )


def ladder_lines(rungs: Sequence[Rung]) -> Iterator[str]:
    for status, ids in _groups(rungs).items():
        first, *rest = wrapped(f"{status}: {', '.join(ids)}", 2)
        yield from (first[2:], *rest)


def ladder_tally(rungs: Sequence[Rung]) -> str:
    counts = Counter(rung.status for rung in rungs)
    return "Rules: " + ", ".join(
        f"{counts[s]} {'hold' if s == HOLDS else s}" for s in STATUSES if counts[s]
    )


def rung_record(rung: Rung) -> dict[str, Any]:
    return {
        "id": rung.rule.id,
        "stage": rung.rule.stage,
        "status": rung.status,
        "format": rung.format,
        "says": rung.rule.says,
        "blocked_by": rung.by if rung.status == BLOCKED else None,
    }


def ladder_table(rungs: Sequence[Rung], prefix: str, points: Mapping[str, str]) -> str:
    """`points` has a cell for some of the rules. Each failing one links to its experiment."""

    def row(rung: Rung) -> str:
        id = rung.rule.id
        target = id if rung.fails else rung.by if rung.status == BLOCKED else ""
        status = (
            f'<a href="#{prefix}-{target}">{status_of(rung)}</a>'
            if target
            else safe(status_of(rung))
        )
        cells = (
            id,
            rung.rule.stage,
            status,
            *([points.get(id, "")] if points else []),
            safe(rung.rule.says),
        )
        return f'<tr class="{rung.status}"><td>{"</td><td>".join(cells)}</td></tr>'

    return f'<table class="ladder">{"".join(map(row, rungs))}</table>' if rungs else ""


def experiment_section(bug: Bug, prefix: str, note: str = "") -> str:
    """The pair of scenes, each with the right picture and the program's."""
    assert bug.rung
    pair = [
        ("Without the change", bug.before),
        ("With it" if bug.before else "The scene", bug.scenes[0]),
    ]
    columns = []
    for caption, outcome in pair:
        if outcome is not None:
            marking = None if outcome.verdict is None else outcome.verdict.marking
            images = (("right", marking.expected), ("yours", marking.got)) if marking else ()
            figures = "".join(
                f"<figure>{picture(image, name, small=True)}<figcaption>{name}</figcaption></figure>"
                for name, image in images
            )
            text = preformatted(f"  {line}" for line in _scene_lines(outcome.exercise))
            columns.append(f'<div><h3>{caption}</h3><div class="shots">{figures}</div>{text}</div>')
    lines = [line.strip() for line in experiment_lines(bug) if not line.startswith("    ")][1:]
    errors = preformatted(stderr_lines(bug.scenes[0]))
    body = f'<p>{safe(" ".join(lines))}</p>{errors}<div class="pair">{"".join(columns)}</div>'
    return section(
        heading(bug), False, f"{bug.rung.status}{note}", body, f"{prefix}-{bug.rung.rule.id}"
    )


def stderr_lines(outcome: Outcome) -> Iterator[str]:
    """What a program printed says something only if it has drawn nothing."""
    if (
        outcome.run.stderr
        and not outcome.passed
        and (outcome.verdict is None or not outcome.verdict.marking)
    ):
        yield "  Its standard error ends:"
        yield from (
            f"    {printable(line.expandtabs())}" for line in outcome.run.stderr.split("\n")
        )
