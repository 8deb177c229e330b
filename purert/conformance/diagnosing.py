"""Findings for the scenes that a program fails, each from its picture alone."""

from collections import defaultdict
from functools import partial

from attrs import evolve

from purert.checking import with_explain_command
from purert.conformance.outcomes import Bug, Outcome, Result
from purert.diagnosis.causes import diagnosed
from purert.diagnosis.growth import Hints
from purert.diagnosis.theory import Theory
from purert.system.pool import each
from purert.verdict.findings import Finding
from purert.verdict.verdict import Verdict

SEARCHES = 3  # of the simplest failures; the others only try what those have shown


def with_findings(result: Result, jobs: int) -> Result:
    """Scenes whose findings have the same cause, or else the same stage, share one heading."""
    outcomes = list(result.outcomes)
    failing = [
        at
        for at, outcome in enumerate(outcomes)
        if outcome.verdict is not None and not outcome.passed
    ]
    known: Theory = ()
    for _ in range(SEARCHES):
        if not failing:
            break
        first, *rest = failing
        outcomes[first] = _diagnosed(Hints(known), result.outcomes[first])
        known = tuple(dict.fromkeys(known + _verdict(outcomes[first]).best))
        again = partial(_diagnosed, Hints(known, searching=False))
        for at, outcome in zip(
            rest, each(again, [result.outcomes[at] for at in rest], jobs), strict=True
        ):
            outcomes[at] = outcome
        told = {finding.stage for finding in outcomes[first].findings}
        failing = [
            at
            for at in rest
            if any(not f.replayed and f.stage not in told for f in outcomes[at].findings)
        ]
    groups: dict[str, list[tuple[Finding, Outcome]]] = defaultdict(list)
    for outcome in outcomes:
        for finding in outcome.findings:
            stages = () if finding.cause else (finding.stage, *finding.suspects)
            group = groups[next((s for s in stages if s in groups), finding.cause or finding.stage)]
            group += [] if group and group[-1][1] is outcome else [(finding, outcome)]
    bugs = [Bug(group[0][0], tuple(outcome for _, outcome in group)) for group in groups.values()]
    bugs.sort(key=lambda bug: bug.finding.is_choice)
    return evolve(result, outcomes=tuple(outcomes), bugs=(*result.bugs, *bugs))


def _verdict(outcome: Outcome) -> Verdict:
    assert outcome.verdict is not None
    return outcome.verdict


def _diagnosed(hints: Hints, outcome: Outcome) -> Outcome:
    exercise, scene = outcome.exercise, outcome.exercise.scene
    settings = (
        evolve(exercise.settings, size=scene.size) if scene.size_is_free else exercise.settings
    )
    verdict = diagnosed(outcome.judge, _verdict(outcome), hints)
    return evolve(
        outcome, verdict=with_explain_command(verdict, exercise.path, settings, scene.size)
    )
