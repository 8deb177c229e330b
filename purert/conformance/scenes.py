"""Judging one program's pictures of whole scenes together, under one set of conventions."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from attrs import evolve

from purert.checking import with_explain_command
from purert.checking.accepting import Entry, accepted
from purert.checking.diagnosing import diagnosed
from purert.conformance.outcomes import Answer, Bug, Outcome, Result
from purert.conventions import Value
from purert.system.pool import each
from purert.verdict.findings import Finding
from purert.verdict.verdict import Verdict


def judge_all(answers: Sequence[Answer], jobs: int, with_findings: bool = True) -> Result:
    drawn = [answer for answer in answers if not answer.run.fault]
    values: dict[str, Value] = {}
    outcomes: dict[int, Outcome] = {}
    for format in dict.fromkeys(answer.exercise.scene.format for answer in drawn):
        own = [answer for answer in drawn if answer.exercise.scene.format == format]
        entries = [answer.entry() for answer in own]
        chosen, verdicts = accepted(entries, partial(each, Entry.verdict, jobs=jobs))
        values = dict(own[0].judge.under(chosen).accepted) | values
        judged = list(zip(own, (entry.under(chosen) for entry in entries), verdicts, strict=True))
        failing = [case for case in judged if with_findings and not case[2].passed]
        told = dict(zip(map(id, failing), each(_diagnosed, failing, jobs), strict=True))
        for case in judged:
            answer, entry, verdict = case
            run = evolve(answer.run, picture=b"")
            outcomes[id(answer)] = Outcome(
                answer.exercise, run, told.get(id(case), verdict), entry.judge
            )
    in_order = [outcomes.get(id(a)) or Outcome(a.exercise, a.run, None, a.judge) for a in answers]
    return Result(tuple(in_order), _grouped(in_order), tuple(values.items()))


def _diagnosed(case: tuple[Answer, Entry, Verdict]) -> Verdict:
    (answer, entry, verdict), exercise = case, case[0].exercise
    size, settings = exercise.scene.size, exercise.settings
    settings = evolve(settings, size=size) if answer.exercise.scene.size_is_free else settings
    return with_explain_command(diagnosed(entry, verdict), exercise.path, settings, size)


def _grouped(outcomes: Sequence[Outcome]) -> tuple[Bug, ...]:
    """Scenes whose findings have the same cause, or else could have the same stage, share a heading."""
    groups: dict[str, list[tuple[Finding, Outcome]]] = defaultdict(list)
    findings = [(finding, outcome) for outcome in outcomes for finding in outcome.findings]
    for finding, outcome in sorted(findings, key=lambda pair: not pair[0].cause):
        alike = (key for key, group in groups.items() if group[0][0].stage in finding.stages)
        group = groups[finding.cause or next(alike, finding.stage)]
        group += [] if group and group[-1][1] is outcome else [(finding, outcome)]
    bugs = [Bug(group[0][0], tuple(outcome for _, outcome in group)) for group in groups.values()]
    return tuple(sorted(bugs, key=lambda bug: bug.finding.is_choice))
