"""Grading a whole class, a few students at a time."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from pathlib import Path
from threading import Event
from typing import NamedTuple

from attrs import evolve, frozen

from purert.conformance.building import built
from purert.conformance.claims import claims_of
from purert.conformance.command import Program, fill
from purert.conformance.exercise import Exercise
from purert.conformance.grading import Grade, Mark, rule_marks, scene_marks
from purert.conformance.hand_ins import handed_in
from purert.conformance.outcomes import Answer, Bug, Result
from purert.conformance.program import Run, Runner
from purert.conformance.scenes import judge_all
from purert.conformance.scheme import Group
from purert.conformance.tester import Tester
from purert.conformance.trials import Trials
from purert.errors import PurertError
from purert.limits import MAX_PICTURE_BYTES
from purert.loading.scenes import ready
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.system.files import read_bytes
from purert.system.pool import spread
from purert.verdict.cache import Key, PictureCache
from purert.verdict.terms import Terms

STUDENTS_PER_JOB = 2  # whose pictures are held at once


@frozen
class Assignment:
    """What every student is asked: some ladders, and some scenes. Pictures come from a `program`."""

    ladders: Mapping[Trials, Sequence[Group]]
    exercises: Sequence[Exercise]
    terms: Terms
    implements: Sequence[str]
    cap: float | None
    program: Program | None
    build: Program | None
    pattern: str | None  # or else, from files with such names


class Attempt(NamedTuple):
    tested: Result
    marks: tuple[Mark, ...]  # for the rules
    runs: list[Run]  # of the assignment's own scenes, which are still to be judged
    seconds: float


def picture_path(pattern: str, folder: Path, exercise: Exercise) -> Path:
    stem = Path(exercise.name).stem
    output = exercise.scene.output or f"{stem}.ppm"
    return Path(fill(pattern, {"folder": str(folder), "stem": stem, "output": output}))


def _picture(folder: Path, path: Path) -> Run:
    try:
        return Run("", "", picture=read_bytes(handed_in(folder, path), MAX_PICTURE_BYTES))
    except PurertError as error:
        return Run("no-picture", f"It has no picture: {error}.")


def _attempt(assignment: Assignment, jobs: int, stop: Event, folder: Path) -> Attempt:
    tested, marks = Result(()), list[Mark]()
    if assignment.program is None:
        paths = (
            picture_path(str(assignment.pattern), folder, each) for each in assignment.exercises
        )
        return Attempt(tested, (), [_picture(folder, path) for path in paths], 0.0)
    with (
        built(evolve(assignment.program, home=folder), assignment.build, stop) as (program, build),
        Runner(program, jobs, stop, build if build.fault else None) as runner,
    ):
        for trials, groups in assignment.ladders.items():
            claims = claims_of(assignment.implements, folder, trials.format.name)
            result = Tester(runner, 1, assignment.terms).test(trials, claims)
            tested += _of_a_failed_build(result, build) if build.fault else result
            marks += rule_marks(result, groups, claims.words)
        runs = runner(assignment.exercises)
    return Attempt(tested, tuple(marks), runs, sum(r.seconds for r in (build, *runner.runs)))


def _of_a_failed_build(result: Result, build: Run) -> Result:
    """No scene is to blame."""
    first = result.outcomes[0]
    outcome = evolve(first, exercise=evolve(first.exercise, name="build"), run=build)
    return evolve(result, outcomes=(outcome,), bugs=(Bug(outcome.findings[0], (outcome,)),))


def _attempts(assignment: Assignment, folders: Sequence[str], jobs: int) -> list[Attempt]:
    """In threads, so that all share the probes and their right pictures."""
    stop = Event()
    sit = partial(_attempt, assignment, max(1, jobs // len(folders)), stop)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            futures = [threads.submit(sit, Path(folder)) for folder in folders]
            while wait(futures, 0.2).not_done:  # Windows delivers Ctrl-C only between waits
                pass
            return [future.result() for future in futures]
        finally:
            stop.set()


def grade_class(
    folders: Sequence[str], assignment: Assignment, jobs: int
) -> Generator[Grade, None, None]:
    """Each student's grade, in order."""
    assignment = evolve(
        assignment, exercises=[evolve(e, scene=ready(e.scene)) for e in assignment.exercises]
    )
    caches = [PictureCache(jobs) for _ in assignment.exercises]
    told_size = assignment.program is not None and assignment.program.is_told_the_size
    batch = STUDENTS_PER_JOB * jobs
    for start in range(0, len(folders), batch):
        names = folders[start : start + batch]
        attempts = _attempts(assignment, names, jobs)
        answers = [
            [
                Answer.of(exercise, run, assignment.terms, told_size, cache)
                for exercise, run, cache in zip(
                    assignment.exercises, attempt.runs, caches, strict=True
                )
            ]
            for attempt in attempts
        ]
        results = _judged_together(answers, caches, jobs)
        for name, attempt, result in zip(names, attempts, results, strict=True):
            marks = (*attempt.marks, *scene_marks(result))
            yield Grade(name, attempt.tested + result, marks, assignment.cap, attempt.seconds)


def _judged_together(
    students: Sequence[list[Answer]], caches: Sequence[PictureCache], jobs: int
) -> list[Result]:
    for answers in students:
        _draw_references(answers, caches, jobs)
    done: dict[int, Result] = {}
    task = partial(_task, jobs if len(students) == 1 else 1)
    with closing(spread(task, students, jobs if caches else 1)) as arriving:
        for position, (result, drawn) in arriving:
            done[position] = result
            for number, key, picture in drawn:
                caches[number].keep(key, picture)
    return [done[position] for position in sorted(done)]


def _draw_references(answers: Sequence[Answer], caches: Sequence[PictureCache], jobs: int) -> None:
    """Here, on all the cores, so that every student's worker finds them drawn."""
    for answer, cache in zip(answers, caches, strict=True):
        scene = answer.judge.scene
        if not answer.run.fault and not answer.judge.pipeline.framing(scene):
            candidate, cache.jobs = answer.candidate() if scene.size_is_free else None, jobs
            size = candidate.image.size if isinstance(candidate, Candidate) else scene.size
            answer.judge.at_size(size).picture()
        cache.jobs = 1


Drawn = list[tuple[int, Key, Image]]  # references that a worker had to draw, by their exercise


def _task(jobs: int) -> Callable[[list[Answer]], tuple[Result, Drawn]]:
    return partial(_judged, jobs)


def _judged(jobs: int, answers: list[Answer]) -> tuple[Result, Drawn]:
    caches = [answer.judge.cache for answer in answers]
    before = [set(cache.pictures) for cache in caches]
    result = judge_all(answers, jobs)
    return result, [
        (number, key, picture)
        for number, cache in enumerate(caches)
        for key, picture in cache.pictures.items()
        if key not in before[number]
    ]
