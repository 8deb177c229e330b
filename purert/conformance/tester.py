"""The shell round the engine: it runs the program on what the engine asks for."""

from collections.abc import Sequence

from attrs import Factory, evolve, frozen

from purert.conformance.claims import Claims, claimed, left_out_by
from purert.conformance.exercise import Exercise
from purert.conformance.findings import result_of
from purert.conformance.outcomes import Answer, Result
from purert.conformance.pairs import Output
from purert.conformance.plan import plan_for
from purert.conformance.program import Run, Runner
from purert.conformance.scenes import judge_all
from purert.conformance.trials import Trials
from purert.engine.fitting import fit
from purert.pictures.image import flattened
from purert.pictures.ppm_reader import Broken, Candidate
from purert.system.pool import Progress, no_progress
from purert.verdict.cache import PictureCache
from purert.verdict.terms import Terms


@frozen
class Tester:
    runner: Runner
    jobs: int = 1
    terms: Terms = Factory(Terms)

    def test(
        self,
        trials: Trials,
        claims: Claims,
        progress: Progress = no_progress,
        fail_fast: bool = False,
    ) -> Result:
        """Put the program to a format's rules."""
        format, left_out = trials.format.name, str(trials.settings.conventions.get("without", ""))
        plan = plan_for(trials, claimed(format, claims.words) - left_out_by(left_out, format))
        runs: dict[Exercise, Output] = {}
        while (known := fit(plan, runs, trials.allows)).wanted:
            wanted = [each for each in known.wanted if isinstance(each, Exercise)]
            runs |= zip(
                wanted, map(self._output, wanted, self.runner(wanted, progress)), strict=True
            )
        result = result_of(trials, plan, known, runs, claims)
        if fail_fast and result.bugs:
            return evolve(result, bugs=result.bugs[:1], outcomes=result.bugs[0].scenes)
        return result

    def _output(self, exercise: Exercise, run: Run) -> Output:
        answer = self._answer(exercise, run)
        candidate = Broken(run.fault, run.problem) if run.fault else answer.candidate()
        if isinstance(candidate, Candidate) and answer.judge.wanted_size not in (
            None,
            candidate.image.size,
        ):
            candidate = answer.judge.wrong_size(flattened(candidate.image, None))
        return Output(evolve(run, picture=b""), candidate, {})

    def examine(
        self,
        exercises: Sequence[Exercise],
        progress: Progress = no_progress,
        diagnosed: bool = True,
    ) -> Result:
        """Put whole scenes to it."""
        return judge_all(self._answers(exercises, progress), self.jobs, diagnosed)

    def examine_to_first_failure(self, exercises: Sequence[Exercise], progress: Progress) -> Result:
        answers: list[Answer] = []
        for start in range(0, len(exercises), self.jobs):
            answers += self._answers(exercises[start : start + self.jobs], progress)
            # An accepted value must hold for the earlier scenes too.
            outcomes = judge_all(answers, 1, with_findings=False).outcomes
            if failed := [at for at, outcome in enumerate(outcomes) if not outcome.passed]:
                answers = answers[: max(start, failed[0]) + 1]
                break
        return judge_all(answers, self.jobs)

    def _answers(self, exercises: Sequence[Exercise], progress: Progress) -> list[Answer]:
        return list(map(self._answer, exercises, self.runner(exercises, progress)))

    def _answer(self, exercise: Exercise, run: Run) -> Answer:
        return Answer.of(
            exercise, run, self.terms, self.runner.program.is_told_the_size, PictureCache()
        )
