"""Marks as a table, a spreadsheet, JSON and Gradescope's results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from purert.conformance.exercise import Exercise
from purert.conformance.grading import Grade, Mark
from purert.conventions import Stage, spell_choice
from purert.reports.findings import title
from purert.reports.outcomes import bug_lines, bug_record, describe_outcome, label, remarks
from purert.reports.spreadsheet import spreadsheet
from purert.reports.words import counted, printable

MOST_SHOWN = 3  # findings in a line of the table


class Row(NamedTuple):
    """What the class's tables need of a grade, without its pictures."""

    folder: str
    score: float
    states: tuple[str, ...]  # of each scene
    earned: tuple[float, ...]
    stages: Mapping[Stage, str]
    conventions: str
    findings: tuple[str, ...]


def row_of(grade: Grade) -> Row:
    return Row(
        grade.folder,
        grade.score,
        tuple(mark.state for mark in grade.marks),
        tuple(mark.earned for mark in grade.marks),
        grade.stages,
        " ".join(spell_choice(*choice) for choice in grade.result.accepted),
        tuple(
            title(bug.finding) if bug.scenes[0].verdict is not None else str(bug.finding.cause)
            for bug in grade.result.bugs
        ),
    )


def commonest(rows: Sequence[Row]) -> list[tuple[str, int]]:
    return Counter(finding for row in rows for finding in dict.fromkeys(row.findings)).most_common()


def describe_class(rows: Sequence[Row]) -> str:
    names = [printable(row.folder) for row in rows]
    width = max(map(len, ("student", *names)))
    lines = [f"{'student':<{width}}  score  passed  carried  failed  findings"]
    for name, row in zip(names, rows, strict=True):
        passed, carried, failed = map(row.states.count, ("pass", "carried", "fail"))
        more = len(row.findings) - MOST_SHOWN
        findings = "; ".join(row.findings[:MOST_SHOWN]) + (f"; {more} more" if more > 0 else "")
        numbers = f"{row.score:>5.0%}  {passed:>6}  {carried:>7}  {failed:>6}"
        lines.append(f"{name:<{width}}  {numbers}  {findings}".rstrip())
    mean = sum(row.score for row in rows) / len(rows)
    return "\n".join(
        [*lines, "", f"{counted(len(rows), 'student')} graded; the mean is {mean:.0%}."]
    )


def grades_csv(rows: Sequence[Row], exercises: Sequence[Exercise]) -> str:
    stages = list(rows[0].stages)
    header = ["folder", "score", "points", "passed", "carried", "failed", "conventions", "findings"]
    cells = (
        [
            row.folder,
            round(row.score, 4),
            round(sum(row.earned), 4),
            *map(row.states.count, ("pass", "carried", "fail")),
            row.conventions,
            "; ".join(row.findings),
            *(row.stages[stage] for stage in stages),
            *(round(earned, 4) for earned in row.earned),
        ]
        for row in rows
    )
    # Excel reads UTF-8 only after a byte-order mark.
    return "\ufeff" + spreadsheet([[*header, *stages, *(e.name for e in exercises)], *cells])


def grade_record(grade: Grade) -> dict[str, Any]:
    return {
        "folder": grade.folder,
        "score": round(grade.score, 4),
        "passed": grade.count("pass"),
        "carried": grade.count("carried"),
        "failed": grade.count("fail"),
        "stages": dict(grade.stages),
        "conventions": dict(grade.result.accepted),
        "findings": [bug_record(bug) for bug in grade.result.bugs],
        "scenes": [
            {
                "scene": mark.outcome.exercise.name,
                "verdict": mark.state,
                "points": mark.points,
                "earned": round(mark.earned, 4),
                "cause": mark.outcome.cause,
                "problem": mark.outcome.run.problem,
            }
            for mark in grade.marks
        ],
    }


def caption(mark: Mark, grade: Grade) -> str:
    blame = "" if mark.state == "pass" else f" ({label(mark.outcome, grade.result)})"
    return f"{mark.state}{blame}: {mark.earned:.3g} of {mark.points:g}"


def gradescope_record(grade: Grade) -> dict[str, Any]:
    tests = [
        {
            "name": printable(mark.outcome.exercise.name),
            "score": round(mark.earned, 4),
            "max_score": mark.points,
            "status": "passed" if mark.state == "pass" else "failed",
            "output": f"{caption(mark, grade)}\n{describe_outcome(mark.outcome)}",
            "output_format": "text",
        }
        for mark in grade.marks
    ]
    lines = [line for bug in grade.result.bugs for line in (*bug_lines(bug), "")]
    counts = "{} passed, {} carried, {} failed".format(
        *map(grade.count, ("pass", "carried", "fail"))
    )
    return {
        "score": round(sum(round(mark.earned, 4) for mark in grade.marks), 4),
        "output": "\n".join([*lines, *remarks(grade.result), counts]),
        "output_format": "text",
        "tests": tests,
    }
