"""Putting exercises to a program, and judging what it draws."""

from collections.abc import Sequence

from attrs import Factory, frozen

from purert.conformance.claims import Claims
from purert.conformance.diagnosing import with_findings
from purert.conformance.exercise import Exercise
from purert.conformance.marking import judge_all
from purert.conformance.naming import with_rule_findings
from purert.conformance.outcomes import Answer, Result
from purert.conformance.program import Runner
from purert.conformance.sitting import Syllabus, sit
from purert.system.pool import Progress, no_progress
from purert.verdict.gallery import Gallery
from purert.verdict.terms import Terms


@frozen
class Examiner:
    runner: Runner
    jobs: int = 1
    terms: Terms = Factory(Terms)

    def examine(
        self,
        exercises: Sequence[Exercise],
        progress: Progress = no_progress,
        diagnosed: bool = True,
    ) -> Result:
        """`progress` hears twice of each exercise: when it has run, and when it is judged."""
        result = judge_all(self.answers(exercises, progress), self.jobs, progress)
        return with_findings(result, self.jobs) if diagnosed else result

    def climb(
        self,
        syllabus: Syllabus,
        claims: Claims,
        progress: Progress = no_progress,
        fail_fast: bool = False,
    ) -> Result:
        result, bench = sit(syllabus, self.runner, self.terms, claims, progress, fail_fast)
        return with_rule_findings(with_findings(result, self.jobs), bench)

    def examine_to_first_failure(self, exercises: Sequence[Exercise], progress: Progress) -> Result:
        answers: list[Answer] = []
        for start in range(0, len(exercises), self.jobs):
            more = self.answers(exercises[start : start + self.jobs], progress)
            # An accepted value must hold for the earlier scenes too.
            judged = answers + more if self.terms.accept else more
            answers += more
            outcomes = judge_all(judged, self.jobs).outcomes
            progress(len(more))
            if failed := [at for at, outcome in enumerate(outcomes) if not outcome.passed]:
                last = len(answers) - len(judged) + failed[0]
                answers = answers if self.terms.accept else answers[: last + 1]
                break
        return with_findings(judge_all(answers, self.jobs), self.jobs)

    def answers(self, exercises: Sequence[Exercise], progress: Progress) -> list[Answer]:
        runs, told_size = self.runner(exercises, progress), self.runner.program.is_told_the_size
        return [
            Answer.of(exercise, run, self.terms, told_size, Gallery(jobs=1))
            for exercise, run in zip(exercises, runs, strict=True)
        ]
