"""One program's whole test: the ladder, and then the suite's scenes whose rules hold, as a last net."""

from collections.abc import Sequence

from attrs import evolve

from purert.conformance.bench import Bench
from purert.conformance.claims import Claims
from purert.conformance.climbing import Climb
from purert.conformance.exercise import Exercise
from purert.conformance.marking import judge_all
from purert.conformance.outcomes import Result
from purert.conformance.probes import Probes
from purert.conformance.program import Runner
from purert.conformance.rungs import MISSING
from purert.loading.scenes import ready
from purert.loading.settings import Settings
from purert.rules.ladder import LEFT_OUT, needed_by, rules_for, words_for
from purert.system.pool import Progress, no_progress
from purert.verdict.gallery import Gallery
from purert.verdict.judging import Judge
from purert.verdict.terms import Terms


class Syllabus:
    """What programs for one format are asked. Its scenes and right pictures are made only once."""

    def __init__(self, settings: Settings, seed: int, suite: Sequence[Exercise]) -> None:
        self.probes = Probes(settings, seed)
        self.suite = [evolve(exercise, scene=ready(exercise.scene)) for exercise in suite]
        terms = str(settings.conventions.get("without", "")).split(",")
        roots = {LEFT_OUT[term] for term in terms if term in LEFT_OUT}
        rules = {rule.id: rule for rule in rules_for(self.probes.format.name)}
        self.left_out = {id for id, rule in rules.items() if roots & {id, *needed_by(rule, rules)}}


def sit(
    syllabus: Syllabus,
    runner: Runner,
    terms: Terms,
    claims: Claims,
    progress: Progress = no_progress,
    fail_fast: bool = False,
) -> tuple[Result, Bench]:
    """Nothing is diagnosed."""
    probes = syllabus.probes
    kit = probes.plain_kit({}, {})
    sample = probes.exercise(kit.nothing(), "sample", kit)
    judge = Judge(sample.scene, terms, Gallery(1))
    bench = Bench(probes, runner, terms, judge.admits, progress)
    climb = Climb(bench, claims.words, syllabus.left_out)
    rungs = climb.to_the_top(fail_fast)
    obstacles = [(exercise, climb.obstacle_to(exercise)) for exercise in syllabus.suite]
    accepted = dict(judge.under(bench.choices).accepted)
    # A convention that is not allowed was only a guess at a bug, whose scenes are not run.
    guesses, bench.choices = (
        bench.choices,
        {k: v for k, v in bench.choices.items() if bench.admits(k, v)},
    )
    net = [bench.spelt(exercise) for exercise, obstacle in obstacles if obstacle is None]
    answers = [
        bench.answer(exercise, run, probes.galleries[exercise.text])
        for exercise, run in zip(net, runner(net, progress), strict=True)
    ]
    result, bench.choices = judge_all(answers, runner.jobs), guesses
    accepted |= dict(result.accepted)
    lacking = [rung.rule.id for rung in rungs if rung.status == MISSING and rung.rule.feature]
    words = ",".join(words_for(probes.format.name, lacking)) if lacking else ""
    return Result(
        result.outcomes,
        accepted=tuple(accepted.items()),
        rungs=rungs,
        not_run=tuple((exercise, obstacle) for exercise, obstacle in obstacles if obstacle),
        misread=claims.remarks,
        remarks=(f"To test only what your program has so far, add --implements {words}",)
        * bool(words and claims.words is None)
        + tuple(
            f"Your program knows `{other}`, and not `{usual}`, so it was given that."
            for usual, other in bench.spellings.items()
        ),
    ), bench
