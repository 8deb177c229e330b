"""Putting exercises to a program, and judging what it draws."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from functools import partial
from threading import Event

from attrs import evolve, frozen

from purert.conformance.exercise import Exercise
from purert.conformance.program import Program, Run, run_program
from purert.errors import PurertError
from purert.loading.scenes import ready
from purert.oracle.checking import Checker
from purert.oracle.verdict import Verdict
from purert.pictures.files import decode_picture
from purert.pictures.ppm_reader import Broken, Candidate
from purert.renderer import Progress, no_progress
from purert.system.pool import spread

SMALLEST_SIDE = 16  # of a picture whose size the program may choose


@frozen
class Outcome:
    exercise: Exercise
    run: Run
    verdict: Verdict | None  # None if the run had a fault
    cause: str  # the run's fault or the diagnosis's id; empty for a pass

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.passed


@frozen
class Examiner:
    program: Program
    jobs: int = 1
    allow: int = 0

    def examine(
        self,
        exercises: Sequence[Exercise],
        progress: Progress = no_progress,
        diagnosed: bool = True,
    ) -> list[Outcome]:
        """`progress` hears twice of each exercise: when it has run, and when it is judged."""
        runs = self._run_all(exercises, progress)
        verdicts = {}
        pairs = list(zip(exercises, runs, strict=True))
        with closing(spread(partial(_judge_task, self, diagnosed), pairs, self.jobs)) as judged:
            for position, verdict in judged:
                verdicts[position] = verdict
                progress(1)
        # A simple scene may fit several causes equally well; the other scenes settle which it is.
        best = {position: _best_causes(runs[position], v) for position, v in verdicts.items()}
        votes = Counter(cause for causes in best.values() for cause in causes)
        return [
            Outcome(
                exercise,
                evolve(run, picture=b""),
                verdicts[at],
                max(best[at], key=votes.__getitem__),
            )
            for at, (exercise, run) in enumerate(pairs)
        ]

    def _run_all(self, exercises: Sequence[Exercise], progress: Progress) -> list[Run]:
        """Threads of this process watch the programs, so that it can end them on Ctrl-C."""
        stop = Event()
        threads = ThreadPoolExecutor(self.jobs)
        try:
            futures = [threads.submit(run_program, self.program, e, stop) for e in exercises]
            for future in as_completed(futures):
                future.result()
                progress(1)
            return [future.result() for future in futures]
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)

    def judge(self, diagnosed: bool, pair: tuple[Exercise, Run]) -> Verdict | None:
        exercise, run = pair
        if run.fault:
            return None
        scene = exercise.scene
        if self.program.takes("width") or self.program.takes("height"):
            scene = evolve(scene, size_is_free=False)
        settings = exercise.settings
        if exercise.scene.size_is_free:
            settings = evolve(settings, size=scene.size)
        try:
            candidate = decode_picture(run.picture, "its picture")
        except PurertError as error:
            candidate = Broken("unreadable-picture", str(error))
        if (
            scene.size_is_free
            and isinstance(candidate, Candidate)
            and min(candidate.image.size) < SMALLEST_SIDE
        ):
            problem = (
                f"So small a picture shows too little; expected {SMALLEST_SIDE} pixels a side."
            )
            candidate = Broken("wrong-size", problem)
        checker = Checker(ready(scene), exercise.path, settings, self.allow, jobs=1)
        return checker.check(candidate, exercise.name, diagnosed)


def _best_causes(run: Run, verdict: Verdict | None) -> list[str]:
    if verdict is None:
        return [run.fault]
    most = max((cause.explains for cause in verdict.diagnosis), default=0.0)
    return [cause.id for cause in verdict.diagnosis if cause.explains == most] or [verdict.cause]


def _judge_task(
    examiner: Examiner, diagnosed: bool
) -> Callable[[tuple[Exercise, Run]], Verdict | None]:
    return partial(examiner.judge, diagnosed)
