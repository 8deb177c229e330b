"""Judging all of one program's pictures together, under one set of conventions."""

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from purert.conformance.outcomes import Answer, Outcome, Result
from purert.conventions import Value
from purert.system.pool import Progress, each, no_progress
from purert.verdict.settling import Sheet, settled
from purert.verdict.verdict import Verdict


def judge_all(answers: Sequence[Answer], jobs: int, progress: Progress = no_progress) -> Result:
    """`progress` hears of each answer once. Nothing is diagnosed."""
    drawn = [answer for answer in answers if not answer.run.fault]
    progress(len(answers) - len(drawn))
    accepted: dict[str, Value] = {}
    outcomes: dict[int, Outcome] = {}
    for format in dict.fromkeys(answer.exercise.scene.format for answer in drawn):
        own = [answer for answer in drawn if answer.exercise.scene.format == format]
        chosen, verdicts = settled(
            [(answer.judge, answer.candidate(), answer.exercise.name) for answer in own],
            partial(each, _verdict, jobs=jobs),
        )
        progress(len(own))
        accepted = dict(own[0].judge.under(chosen).accepted) | accepted
        for answer, verdict in zip(own, verdicts, strict=True):
            run = evolve(answer.run, picture=b"")
            outcomes[id(answer)] = Outcome(
                answer.exercise, run, verdict, answer.judge.under(chosen)
            )
    in_order = (outcomes.get(id(a)) or Outcome(a.exercise, a.run, None, a.judge) for a in answers)
    return Result(tuple(in_order), (), tuple(accepted.items()))


def _verdict(sheet: Sheet) -> Verdict:
    judge, candidate, name = sheet
    return judge.verdict(candidate, name)
