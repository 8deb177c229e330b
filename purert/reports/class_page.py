"""The page for a whole class, and the page that one student gets."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath

from purert.conformance.grading import BEST_SHARE, Grade
from purert.conformance.outcomes import BLOCKED, BROKEN, MISSING
from purert.conformance.scheme import SUITE
from purert.reports.grades import Row, caption, commonest, group_lines, out_of
from purert.reports.outcomes import result_parts
from purert.reports.page import page, page_end, page_start, safe
from purert.reports.words import counted, without_paths

FOR_RULES = (
    "A rule earns its points if it holds. A blocked rule could not be shown to hold, "
    "and earns its points once the rule that blocks it is mended."
)
FOR_SCENES = (
    f"A picture that passes earns all of its points. One that fails earns up to {BEST_SHARE:.0%} of "
    "them, less the further its colours are off, and nothing if a blank picture would be as close."
)
_LOST = (BROKEN, MISSING, "fail", BLOCKED)


def class_page_parts(rows: Sequence[Row], sections: Iterable[bytes]) -> Iterator[bytes]:
    mean = sum(row.score for row in rows) / len(rows)
    mistakes = "".join(
        f"<li><b>{safe(finding)}</b>: {counted(count, 'student')}</li>"
        for finding, count in commonest(rows)
        if not finding.endswith((BROKEN, MISSING))
    )
    top = (
        page_start(f"{counted(len(rows), 'student')}, with a mean of {mean:.0%}")
        + f"{_students(rows)}{_hardest(rows)}"
        + (f"<h2>Other findings</h2><ol>{mistakes}</ol>" if mistakes else "")
    )
    yield top.encode("utf-8", "backslashreplace")
    yield from sections
    yield page_end().encode()


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    head = "".join(f"<th>{each}</th>" for each in heads)
    return f'<table class="class"><tr>{head}</tr>{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def _students(rows: Sequence[Row]) -> str:
    def cells(number: int, row: Row) -> tuple[str, ...]:
        strip = (
            f'<i class="{c.status}" title="{safe(c.name)}: {c.status}"></i>' for c in row.cells
        )
        return (
            f'<a href="#student-{number}">{safe(row.folder)}</a>',
            f"{row.score:.0%}",
            out_of(row.earned, row.points).replace(" ", "&nbsp;"),
            f'<div class="strip">{"".join(strip)}</div>',
            safe("; ".join(row.findings)),
        )

    heads = ("student", "score", "points", "green: earned; red: wrong; amber: blocked", "findings")
    return _table(heads, (cells(*pair) for pair in enumerate(rows)))


def _hardest(rows: Sequence[Row]) -> str:
    """Each rule or scene that somebody gets wrong, with how many students do."""
    lines = []
    for name in dict.fromkeys(cell.name for row in rows for cell in row.cells):
        cells = [cell for row in rows for cell in row.cells if cell.name == name]
        broken, missing, failed, blocked = map(
            Counter(cell.status for cell in cells).__getitem__, _LOST
        )
        if broken + missing + failed and not cells[0].name.endswith(f"/{SUITE}"):
            name = safe(cells[0].name.removeprefix("rules/"))
            lines.append((name, broken + failed, missing, blocked, safe(cells[0].says)))
    lines.sort(key=lambda line: -line[1] - line[2])
    table = _table(("rule or scene", "wrong", "missing", "blocked", ""), lines)
    return f"<h2>What the class found hard</h2>{table}" if lines else ""


def _summary(grade: Grade) -> str:
    return f"{grade.score:.0%} ({out_of(grade.earned, grade.points)} points)"


def _losses(grade: Grade) -> dict[str, str]:
    """For each rule that fails, what it costs."""
    losses = {}
    ruled = [(mark.rule, mark.points) for mark in grade.marks if mark.rule]
    for own, points in ruled:
        behind = [
            more for other, more in ruled if other.status == BLOCKED and other.by == own.rule.id
        ]
        more = f", and {sum(behind):.3g} more for the {counted(len(behind), 'rule')} that it blocks"
        losses[own.rule.id] = f": it costs {points:.3g}" + more * bool(behind)
    return losses


def _parts(grade: Grade, prefix: str, in_full: bool) -> Iterator[str]:
    marks = grade.marks
    yield f"<p>{FOR_RULES * any(m.rule for m in marks)} {FOR_SCENES * any(m.outcome for m in marks)}</p>"
    yield f'<p class="stages">{" ".join(f"<span>{safe(line)}</span>" for line in group_lines(grade))}</p>'
    for suite in (mark for mark in marks if mark.name.endswith(f"/{SUITE}") and not mark.outcome):
        words = "For the suite, whose scenes are run once their rules hold, and must then pass"
        yield f"<p>{words}: {out_of(suite.earned, suite.points)}.</p>"
    captions = {mark.name: caption(mark, grade) for mark in marks if mark.outcome}
    points = {mark.rule.rule.id: out_of(mark.earned, mark.points) for mark in marks if mark.rule}
    yield from result_parts(grade.result, captions, prefix, in_full, points, _losses(grade))


def student_section(grade: Grade, number: int) -> str:
    body = "".join(_parts(grade, f"student-{number}-scene", in_full=False))
    heading = f"<h2>{safe(grade.folder)}: {_summary(grade)}</h2>"
    return f'<details class="student" id="student-{number}"><summary>{heading}</summary>{body}</details>\n'


def feedback_page(grade: Grade, hidden: Sequence[Path]) -> str:
    name = PurePath(grade.folder).name or grade.folder
    parts = (without_paths(part, hidden) for part in _parts(grade, "scene", True))
    return page(f"{name}: {_summary(grade)}", parts)
