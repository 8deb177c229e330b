"""Marks for a class: each student's pictures are judged together, and an error is carried forward."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from attrs import evolve, field, frozen

from purert.conformance.command import Program, fill
from purert.conformance.diagnosing import with_findings
from purert.conformance.exercise import Exercise
from purert.conformance.marking import judge_all
from purert.conformance.outcomes import Answer, Outcome, Result
from purert.conformance.program import Run, Runner
from purert.conventions import Feature, Stage
from purert.errors import PurertError
from purert.limits import MAX_PICTURE_BYTES
from purert.loading.scenes import ready
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.scene_parser import FORMATS
from purert.system.files import read_bytes
from purert.system.pool import spread
from purert.verdict.gallery import Gallery, Key
from purert.verdict.terms import Terms

CARRIED_SHARE = 0.75  # of a scene's points, for each finding that is carried into it
STUDENTS_PER_JOB = 2  # whose pictures are held at once


@frozen
class Mark:
    outcome: Outcome
    state: str  # "pass", "carried" or "fail"
    points: float
    earned: float


@frozen
class Grade:
    folder: str
    result: Result = field(repr=False)
    marks: tuple[Mark, ...] = field(repr=False)
    stages: Mapping[Stage, str]  # "right", "wrong" or "unknown"

    @property
    def score(self) -> float:
        return sum(m.earned for m in self.marks) / (sum(m.points for m in self.marks) or 1.0)

    def count(self, state: str) -> int:
        return sum(mark.state == state for mark in self.marks)


def graded(folder: str, result: Result) -> Grade:
    """A finding costs all of the first scene that shows it. In later ones it is carried."""
    marks = []
    charged: set[str] = set()
    for outcome in result.outcomes:
        points, errors = outcome.exercise.points, _errors(outcome)
        if outcome.passed:
            marks.append(Mark(outcome, "pass", points, points))
        elif _can_be_carried(outcome) and errors <= charged:
            marks.append(Mark(outcome, "carried", points, points * CARRIED_SHARE ** len(errors)))
        else:
            marks.append(Mark(outcome, "fail", points, 0.0))
        charged |= errors
    stages = {
        s: "unknown" for o in result.outcomes for s in FORMATS[o.exercise.scene.format].stages()
    }
    # A crash or a missing picture says nothing of any stage.
    stages |= {
        bug.finding.stage: "wrong" for bug in result.bugs if bug.scenes[0].verdict is not None
    }
    return Grade(folder, result, tuple(marks), stages)


def _errors(outcome: Outcome) -> set[str]:
    return {f.cause or f.stage for f in outcome.findings if f.replayed or f.is_choice}


def _can_be_carried(outcome: Outcome) -> bool:
    """A picture with no light in it is not a slip, however well it can be replayed."""
    verdict = outcome.verdict
    return verdict is not None and verdict.mended and all(h.id or h.fitted for h in verdict.theory)


Collect = Callable[[Sequence[Path], Sequence[Exercise]], list[list[Run]]]  # a list for each student


def by_running(
    program: Program, jobs: int, folders: Sequence[Path], exercises: Sequence[Exercise]
) -> list[list[Run]]:
    def runs_of(folder: Path) -> list[Run]:
        with Runner(evolve(program, home=folder), jobs) as runner:
            return runner(exercises)

    return list(map(runs_of, folders))


def picture_path(pattern: str, folder: Path, exercise: Exercise) -> Path:
    stem = Path(exercise.name).stem
    output = exercise.scene.output or f"{stem}.ppm"
    return Path(fill(pattern, {"folder": str(folder), "stem": stem, "output": output}))


def by_reading(
    pattern: str, folders: Sequence[Path], exercises: Sequence[Exercise]
) -> list[list[Run]]:
    def handed_in(folder: Path, exercise: Exercise) -> Run:
        path = picture_path(pattern, folder, exercise)
        try:
            if not os.path.isfile(path):  # a pipe would never end
                return Run("no-picture", f"There is no file {path.name}.")
            return Run("", "", picture=read_bytes(path, MAX_PICTURE_BYTES))
        except PurertError as error:
            return Run("no-picture", f"{error}.")

    return [[handed_in(folder, exercise) for exercise in exercises] for folder in folders]


def grade_class(
    folders: Sequence[str],
    exercises: Sequence[Exercise],
    collect: Collect,
    terms: Terms,
    told_size: bool,
    jobs: int,
) -> Generator[Grade, None, None]:
    """Each student's grade, in order. Only a few students' pictures are ever held at once."""
    exercises = [evolve(e, scene=ready(e.scene)) for e in exercises]
    galleries = [Gallery(jobs) for _ in exercises]
    batch = STUDENTS_PER_JOB * jobs
    for start in range(0, len(folders), batch):
        names = folders[start : start + batch]
        sittings = [
            [
                Answer.of(e, run, terms, told_size, g)
                for e, run, g in zip(exercises, runs, galleries, strict=True)
            ]
            for runs in collect([Path(name) for name in names], exercises)
        ]
        for answers in sittings:
            _draw_references(answers, galleries, jobs)
        task = partial(_task, jobs if len(names) == 1 else 1)
        done: dict[int, Result] = {}
        following = 0
        with closing(spread(task, sittings, jobs)) as arriving:
            for position, (result, drawn) in arriving:
                for number, key, picture in drawn:
                    galleries[number].keep(key, picture)
                done[position] = result
                while following in done:
                    yield graded(names[following], done.pop(following))
                    following += 1


def _draw_references(answers: Sequence[Answer], galleries: Sequence[Gallery], jobs: int) -> None:
    """Here, on all the cores, so that every student's worker finds them drawn."""
    for answer, gallery in zip(answers, galleries, strict=True):
        scene = answer.judge.scene
        if not answer.run.fault and Feature.RAYS in FORMATS[scene.format].features:
            if scene.size_is_free and isinstance(candidate := answer.candidate(), Candidate):
                scene = evolve(scene, size=candidate.image.size)
            gallery.jobs = jobs
            gallery(scene)
        gallery.jobs = 1


Drawn = list[tuple[int, Key, Image]]  # references that a worker had to draw, by their exercise


def _task(jobs: int) -> Callable[[list[Answer]], tuple[Result, Drawn]]:
    return partial(_judged, jobs)


def _judged(jobs: int, answers: list[Answer]) -> tuple[Result, Drawn]:
    galleries = [answer.judge.draw for answer in answers]
    before = [set(gallery.pictures) for gallery in galleries]
    result = with_findings(judge_all(answers, jobs), jobs)
    return result, [
        (number, key, picture)
        for number, gallery in enumerate(galleries)
        for key, picture in gallery.pictures.items()
        if key not in before[number]
    ]
