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
from purert.conformance.diagnosing import with_findings
from purert.conformance.examiner import Examiner
from purert.conformance.exercise import Exercise
from purert.conformance.grading import Grade, Mark, rule_marks, scene_marks
from purert.conformance.hand_ins import handed_in
from purert.conformance.marking import judge_all
from purert.conformance.outcomes import Answer, Result
from purert.conformance.program import Run, Runner
from purert.conformance.scheme import Group
from purert.conformance.sitting import Syllabus
from purert.conventions import Feature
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

STUDENTS_PER_JOB = 2  # whose pictures are held at once


@frozen
class Paper:
    """What every student is asked: some ladders, and some scenes. Pictures come from a `program`."""

    ladders: Mapping[Syllabus, Sequence[Group]]
    exercises: Sequence[Exercise]
    terms: Terms
    implements: Sequence[str]
    cap: float | None
    program: Program | None
    build: Program | None
    pattern: str | None  # or else, from files with such names


class Sitting(NamedTuple):
    climbs: Result
    marks: tuple[Mark, ...]  # for the rules
    runs: list[Run]  # of the paper's own scenes, which are still to be judged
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


def _sitting(paper: Paper, jobs: int, stop: Event, folder: Path) -> Sitting:
    climbs, marks = Result(()), list[Mark]()
    if paper.program is None:
        paths = (picture_path(str(paper.pattern), folder, each) for each in paper.exercises)
        return Sitting(climbs, (), [_picture(folder, path) for path in paths], 0.0)
    with (
        built(evolve(paper.program, home=folder), paper.build, stop) as (program, build),
        Runner(program, jobs, stop, build if build.fault else None) as runner,
    ):
        for syllabus, groups in paper.ladders.items():
            claims = claims_of(paper.implements, folder, syllabus.probes.format.name)
            result = Examiner(runner, 1, paper.terms).climb(syllabus, claims)
            climbs += result
            marks += rule_marks(result, groups, claims.words)
        runs = runner(paper.exercises)
    return Sitting(climbs, tuple(marks), runs, sum(r.seconds for r in (build, *runner.runs)))


def _sittings(paper: Paper, folders: Sequence[str], jobs: int) -> list[Sitting]:
    """In threads, so that all share the probes and their right pictures."""
    stop = Event()
    sit = partial(_sitting, paper, max(1, jobs // len(folders)), stop)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            futures = [threads.submit(sit, Path(folder)) for folder in folders]
            while wait(futures, 0.2).not_done:  # Windows delivers Ctrl-C only between waits
                pass
            return [future.result() for future in futures]
        finally:
            stop.set()


def grade_class(folders: Sequence[str], paper: Paper, jobs: int) -> Generator[Grade, None, None]:
    """Each student's grade, in order."""
    paper = evolve(paper, exercises=[evolve(e, scene=ready(e.scene)) for e in paper.exercises])
    galleries = [Gallery(jobs) for _ in paper.exercises]
    told_size = paper.program is not None and paper.program.is_told_the_size
    batch = STUDENTS_PER_JOB * jobs
    for start in range(0, len(folders), batch):
        names = folders[start : start + batch]
        sittings = _sittings(paper, names, jobs)
        answers = [
            [
                Answer.of(exercise, run, paper.terms, told_size, gallery)
                for exercise, run, gallery in zip(
                    paper.exercises, sitting.runs, galleries, strict=True
                )
            ]
            for sitting in sittings
        ]
        results = _judged_together(answers, galleries, jobs)
        for name, sitting, result in zip(names, sittings, results, strict=True):
            marks = (*sitting.marks, *scene_marks(result))
            yield Grade(name, sitting.climbs + result, marks, paper.cap, sitting.seconds)


def _judged_together(
    students: Sequence[list[Answer]], galleries: Sequence[Gallery], jobs: int
) -> list[Result]:
    for answers in students:
        _draw_references(answers, galleries, jobs)
    done: dict[int, Result] = {}
    task = partial(_task, jobs if len(students) == 1 else 1)
    with closing(spread(task, students, jobs if galleries else 1)) as arriving:
        for position, (result, drawn) in arriving:
            done[position] = result
            for number, key, picture in drawn:
                galleries[number].keep(key, picture)
    return [done[position] for position in sorted(done)]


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
