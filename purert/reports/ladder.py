"""The ladder of rules, and each failing rule's experiment, as text, JSON and HTML."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from purert.conformance.claims import rules_for
from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import (
    BLOCKED,
    BROKEN,
    HOLDS,
    MISSING,
    NO_ALPHA,
    SKIPPED,
    Bug,
    Outcome,
    RuleStatus,
)
from purert.reports.page import picture, preformatted, safe, section
from purert.reports.words import printable, wrapped

STATUSES = (HOLDS, BROKEN, MISSING, BLOCKED, SKIPPED)
MOST_IDS = 6
MOST_LINES = 24  # of a scene


def heading(bug: Bug) -> str:
    assert bug.rule
    return f"{bug.rule.rule.id} ({' or '.join(bug.finding.stages)}): {bug.rule.rule.says}"


def _scene_lines(exercise: Exercise) -> list[str]:
    lines = [printable(line.expandtabs()) for line in exercise.text.splitlines() if line]
    return (
        lines
        if len(lines) <= MOST_LINES
        else [*lines[: MOST_LINES - 1], f"... and {len(lines) - MOST_LINES + 1:,} more lines"]
    )


def experiment_lines(bug: Bug) -> Iterator[str]:
    """The scene that works, the change, and what should have come of it."""
    assert bug.rule
    finding, shown = bug.finding, bug.before or bug.scenes[0]
    yield "  Your program draws this scene right:" if bug.before else "  Here is the scene:"
    yield from (f"      {line}" for line in _scene_lines(shown.exercise))
    yield from wrapped(printable(finding.evidence), 2)
    if finding.cause and finding.advice:
        yield from wrapped(printable(f"That fits {finding.cause}. {finding.advice}"), 2)
    else:
        yield from wrapped(finding.advice, 2)
    if bug.ties:
        is_joint = bug.rule.rule.id not in rules_for(bug.rule.format)
        start = "It also fails with" if is_joint else "These scenes cannot tell it from"
        yield from wrapped(f"{start}: {_some_of(bug.ties)}.", 2)


def _some_of(ids: Sequence[str]) -> str:
    return ", ".join(ids[:MOST_IDS]) + f" and {len(ids) - MOST_IDS} more" * (len(ids) > MOST_IDS)


def _groups(rules: Sequence[RuleStatus]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for own in sorted(rules, key=lambda own: STATUSES.index(own.status)):
        groups[status_of(own)].append(own.rule.id)
    return groups


def status_of(own: RuleStatus) -> str:
    return {BLOCKED: f"blocked by {own.by}", SKIPPED: f"skipped ({own.by})"}.get(
        own.status, own.status
    )


def ladder_lines(rules: Sequence[RuleStatus]) -> Iterator[str]:
    for status, ids in _groups(rules).items():
        if status.startswith(BLOCKED) or status.endswith(f"({NO_ALPHA})"):
            first, *rest = wrapped(f"{status}: {_some_of(ids)}", 2)
            yield from (first[2:], *rest)


def ladder_tally(rules: Sequence[RuleStatus]) -> str:
    counts = Counter(own.status for own in rules)
    return "Rules: " + ", ".join(
        f"{counts[s]} {'hold' if s == HOLDS else s}" for s in STATUSES if counts[s]
    )


def rule_record(own: RuleStatus) -> dict[str, Any]:
    return {
        "id": own.rule.id,
        "stage": own.rule.stage,
        "status": own.status,
        "format": own.format,
        "says": own.rule.says,
        "blocked_by": own.by if own.status == BLOCKED else None,
    }


def ladder_table(rules: Sequence[RuleStatus], prefix: str, points: Mapping[str, str]) -> str:
    """`points` has a cell for some of the rules. Each failing one links to its experiment."""

    def row(own: RuleStatus) -> str:
        id = own.rule.id
        target = id if own.fails else own.by if own.status == BLOCKED else ""
        status = (
            f'<a href="#{prefix}-{target}">{status_of(own)}</a>' if target else safe(status_of(own))
        )
        cells = (
            id,
            own.rule.stage,
            status,
            *([points.get(id, "")] if points else []),
            safe(own.rule.says),
        )
        return f'<tr class="{own.status}"><td>{"</td><td>".join(cells)}</td></tr>'

    return f'<table class="ladder">{"".join(map(row, rules))}</table>' if rules else ""


def experiment_section(bug: Bug, prefix: str, note: str = "") -> str:
    """The pair of scenes, each with the right picture and the program's."""
    assert bug.rule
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
        heading(bug), False, f"{bug.rule.status}{note}", body, f"{prefix}-{bug.rule.rule.id}"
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
