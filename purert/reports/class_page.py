"""The page for a whole class, and the page that one student gets."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from purert.conformance.exercise import Exercise
from purert.conformance.grading import CARRIED_SHARE, Grade
from purert.reports.grades import Row, caption, commonest
from purert.reports.outcomes import result_parts
from purert.reports.page import page, page_end, page_start, safe
from purert.reports.words import counted

_SYMBOLS = {"pass": "✓", "carried": "~", "fail": "✗"}
RULE = (
    "A scene that passes earns its points. A mistake costs all of the first scene that shows it. "
    "A later scene that is right once that mistake is replayed is carried, and keeps "
    f"{CARRIED_SHARE:.0%} of its points for each such mistake."
)


def class_page_parts(
    rows: Sequence[Row], exercises: Sequence[Exercise], sections: Iterable[bytes]
) -> Iterator[bytes]:
    mean = sum(row.score for row in rows) / len(rows)
    mistakes = "".join(
        f"<li><b>{safe(finding)}</b>: {counted(count, 'student')}</li>"
        for finding, count in commonest(rows)
    )
    top = (
        page_start(f"{counted(len(rows), 'student')}, with a mean of {mean:.0%}")
        + f"<p>{RULE}</p>{_matrix(rows, exercises)}"
        + (f"<h2>The commonest mistakes</h2><ol>{mistakes}</ol>" if mistakes else "")
    )
    yield top.encode("utf-8", "backslashreplace")
    yield from sections
    yield page_end().encode()


def _matrix(rows: Sequence[Row], exercises: Sequence[Exercise]) -> str:
    heads = "".join(
        f'<th class="turned"><span>{safe(PurePath(e.name).stem)}</span></th>' for e in exercises
    )
    lines = [f"<tr><th>student</th><th>score</th>{heads}<th>first finding</th></tr>"]
    for number, row in enumerate(rows):
        cells = "".join(
            f'<td class="{state}" title="{safe(e.name)}: {earned:.3g} of {e.points:g}">'
            f"{_SYMBOLS[state]}</td>"
            for e, state, earned in zip(exercises, row.states, row.earned, strict=True)
        )
        name = f'<a href="#student-{number}">{safe(row.folder)}</a>'
        first = safe("".join(row.findings[:1]))
        lines.append(f"<tr><th>{name}</th><td>{row.score:.0%}</td>{cells}<th>{first}</th></tr>")
    passed = (sum(row.states[at] == "pass" for row in rows) for at in range(len(exercises)))
    lines.append(f"<tr><th>passed</th><td></td>{''.join(f'<td>{n}</td>' for n in passed)}</tr>")
    key = ", ".join(f"{symbol} {state}" for state, symbol in _SYMBOLS.items())
    return f'<div class="wide"><table>{"".join(lines)}</table></div><p>{key}</p>'


def _summary(grade: Grade) -> str:
    counts = "{} passed, {} carried, {} failed".format(*map(grade.count, _SYMBOLS))
    return f"{grade.score:.0%} ({counts})"


def _parts(grade: Grade, prefix: str, in_full: bool) -> Iterator[str]:
    moods = {"right": "pass", "wrong": "fail", "unknown": "unknown"}
    stages = (
        f'<span class="{moods[state]}">{s}: {state}</span>' for s, state in grade.stages.items()
    )
    yield f'<p class="stages">{" ".join(stages)}</p>'
    yield from result_parts(grade.result, [caption(m, grade) for m in grade.marks], prefix, in_full)


def student_section(grade: Grade, number: int) -> str:
    body = "".join(_parts(grade, f"student-{number}-scene", in_full=False))
    heading = f"<h2>{safe(grade.folder)}: {_summary(grade)}</h2>"
    return f'<details class="student" id="student-{number}"><summary>{heading}</summary>{body}</details>\n'


def feedback_page(grade: Grade) -> str:
    name = PurePath(grade.folder).name or grade.folder
    return page(f"{name}: {_summary(grade)}", [f"<p>{RULE}</p>", *_parts(grade, "scene", True)])
