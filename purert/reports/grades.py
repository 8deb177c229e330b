"""Marks as a table, a spreadsheet, JSON and Gradescope's results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from purert.conformance.grading import Grade, Mark
from purert.conformance.outcomes import SKIPPED
from purert.conventions import Stage, spell_choice
from purert.pipelines import pipeline_for, pipeline_of
from purert.reports.findings import title
from purert.reports.ladder import rule_record, status_of
from purert.reports.outcomes import bug_lines, bug_record, describe_outcome, label, remarks
from purert.reports.spreadsheet import spreadsheet
from purert.reports.words import counted, printable, without_paths
from purert.scene_parser import FORMATS
from purert.scene_parser.format import AnyScene
from purert.verdict.marks import anywhere

MOST_SHOWN = 3  # findings in a line of the table
SAMPLES = 150  # pixels, that show which stages a scene uses


class Cell(NamedTuple):
    name: str
    status: str  # a rule's, or else "pass" or "fail"
    earned: float
    says: str


class Row(NamedTuple):
    """What the class's tables need of a grade, without its pictures."""

    folder: str
    score: float
    earned: float
    points: float
    seconds: float
    counts: tuple[int, int]  # of the marks that passed and failed
    cells: tuple[Cell, ...]
    stages: Mapping[Stage, str]
    conventions: str
    findings: tuple[str, ...]


def _verdict(mark: Mark) -> str:
    return "pass" if mark.passed else "fail"


def _counts(grade: Grade) -> tuple[int, int]:
    tried = sum(not (mark.rule and mark.rule.status == SKIPPED) for mark in grade.marks)
    return grade.passed, tried - grade.passed


def _stages_in(scene: AnyScene) -> set[Stage]:
    facts = pipeline_of(scene).facts(scene, None)
    found = (fact for at in anywhere(scene.size, SAMPLES) for fact in facts(*at, None))
    return {stage for fact in found for stage in fact.stages[:1]}


def _stages(grade: Grade) -> dict[Stage, str]:
    """Wrong if a finding lies in it; or else right if it shows in something that has passed."""
    rules, outcomes = grade.result.rules, grade.result.outcomes
    formats = dict.fromkeys(
        (*(r.format for r in rules), *(o.exercise.scene.format for o in outcomes))
    )
    every = (pipeline_for(name).ladder.stages_for(FORMATS[name]) for name in formats)
    stages = {stage: "unknown" for own in every for stage in own}
    for mark in (mark for mark in grade.marks if mark.passed):
        shown = _stages_in(mark.outcome.judge.scene) if mark.outcome else set()
        shown |= {mark.rule.rule.stage} if mark.rule and mark.points else set()
        stages |= dict.fromkeys(shown & set(stages), "right")
    # A crash or a missing picture says nothing of any stage.
    drawn = (bug for bug in grade.result.bugs if bug.scenes[0].verdict is not None)
    return stages | {bug.finding.stage: "wrong" for bug in drawn if bug.finding.stage in stages}


def row_of(grade: Grade) -> Row:
    cells = (
        Cell(m.name, m.rule.status, m.earned, m.rule.rule.says)
        if m.rule
        else Cell(m.name, _verdict(m), m.earned, m.outcome.exercise.feature if m.outcome else "")
        for m in grade.marks
    )
    findings = (
        f"{bug.rule.rule.id} {bug.rule.status}"
        if bug.rule and bug.scenes[0].verdict is not None
        else title(bug.finding)
        if bug.scenes[0].verdict is not None
        else str(bug.finding.cause)
        for bug in grade.result.bugs
    )
    return Row(
        grade.folder,
        grade.score,
        grade.earned,
        grade.points,
        grade.seconds,
        _counts(grade),
        tuple(cells),
        _stages(grade),
        " ".join(spell_choice(*choice) for choice in grade.result.accepted),
        tuple(dict.fromkeys((*map(printable, grade.result.misread), *findings))),
    )


def commonest(rows: Sequence[Row]) -> list[tuple[str, int]]:
    return Counter(finding for row in rows for finding in row.findings).most_common()


def out_of(earned: float, points: float) -> str:
    return f"{round(earned, 2):g} of {round(points, 2):g}"


def describe_class(rows: Sequence[Row]) -> str:
    names = [printable(row.folder) for row in rows]
    width = max(map(len, ("student", *names)))
    lines = [f"{'student':<{width}}  score  {'points':>14}  findings"]
    for name, row in zip(names, rows, strict=True):
        more = len(row.findings) - MOST_SHOWN
        findings = "; ".join(row.findings[:MOST_SHOWN]) + (f"; {more} more" if more > 0 else "")
        numbers = f"{row.score:>5.0%}  {out_of(row.earned, row.points):>14}"
        lines.append(f"{name:<{width}}  {numbers}  {findings}".rstrip())
    mean = sum(row.score for row in rows) / len(rows)
    return "\n".join(
        [*lines, "", f"{counted(len(rows), 'student')} graded; the mean is {mean:.0%}."]
    )


def grades_csv(rows: Sequence[Row]) -> str:
    stages = list(rows[0].stages)
    names = list(dict.fromkeys(cell.name for row in rows for cell in row.cells))
    header = ["folder", "score", "points", "passed", "failed", "conventions", "findings"]
    cells = (
        [
            row.folder,
            round(row.score, 4),
            round(row.earned, 4),
            *row.counts,
            row.conventions,
            "; ".join(row.findings),
            *(row.stages[stage] for stage in stages),
            *map({cell.name: round(cell.earned, 4) for cell in row.cells}.get, names),
            round(row.points, 4),
            round(row.seconds, 2),
        ]
        for row in rows
    )
    # Excel reads UTF-8 only after a byte-order mark.
    return "\ufeff" + spreadsheet([[*header, *stages, *names, "on_offer", "seconds"], *cells])


def _mark_record(mark: Mark, grade: Grade) -> dict[str, Any]:
    shown = (bug.scenes[0] for bug in grade.result.bugs if mark.rule and bug.rule is mark.rule)
    outcome = mark.outcome or next(shown, None)
    return {
        "scene": mark.name,
        "verdict": _verdict(mark),
        "points": round(mark.points, 4),
        "earned": round(mark.earned, 4),
        "cause": outcome.cause if outcome else "",
        "problem": outcome.run.problem if outcome else "",
    }


def grade_record(grade: Grade) -> dict[str, Any]:
    passed, failed = _counts(grade)
    return {
        "folder": grade.folder,
        "score": round(grade.score, 4),
        "earned": round(grade.earned, 4),
        "on_offer": round(grade.points, 4),
        "seconds": round(grade.seconds, 3),
        "passed": passed,
        "failed": failed,
        "stages": _stages(grade),
        "conventions": dict(grade.result.accepted),
        "findings": [bug_record(bug) for bug in grade.result.bugs],
        "rules": [rule_record(own) for own in grade.result.rules],
        "scenes": [_mark_record(mark, grade) for mark in grade.marks],
    }


def caption(mark: Mark, grade: Grade) -> str:
    state = status_of(mark.rule) if mark.rule else _verdict(mark)
    blame = f" ({label(mark.outcome, grade.result)})" if mark.outcome and not mark.passed else ""
    return f"{state}{blame}: {out_of(mark.earned, mark.points)}"


def group_lines(grade: Grade) -> Iterator[str]:
    """Where the course gives its points to several groups."""
    groups: dict[str, list[Mark]] = defaultdict(list)
    for mark in grade.marks:
        groups[mark.group or "scenes"].append(mark)
    for name, marks in groups.items() if len(groups) > 1 else ():
        yield f"{name}: {out_of(sum(m.earned for m in marks), sum(m.points for m in marks))}"
    if grade.cap is not None:
        yield f"the electives count for at most {grade.cap:g}"


def gradescope_record(grade: Grade, hidden: Sequence[Path]) -> dict[str, Any]:
    def output(mark: Mark) -> str:
        more = (
            describe_outcome(mark.outcome)
            if mark.outcome
            else mark.rule.rule.says
            if mark.rule
            else ""
        )
        return without_paths(f"{caption(mark, grade)}\n{more}", hidden)

    tests = [
        {
            "name": without_paths(printable(mark.name), hidden),
            "score": round(mark.earned, 4),
            "max_score": round(mark.points, 4),
            "status": "passed" if mark.passed else "failed",
            "output": output(mark),
            "output_format": "text",
        }
        for mark in grade.marks
        if not (mark.rule and mark.rule.status == SKIPPED)
    ]
    lines = [line for bug in grade.result.bugs for line in (*bug_lines(bug), "")]
    lines += [
        *remarks(grade.result),
        *group_lines(grade),
        "{} passed, {} failed".format(*_counts(grade)),
    ]
    return {
        "score": round(grade.earned, 4),
        "output": without_paths("\n".join(lines), hidden),
        "output_format": "text",
        "tests": tests,
    }
