"""Every mutant that visibly changes some random scene should fail `purert test`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import Row, each
from benchmarks.unseen import SEED, is_visible, passes
from purert.conformance.exercise import Exercise, from_document
from purert.conformance.outcomes import Answer
from purert.conformance.program import Run
from purert.conformance.suite import suite_exercises
from purert.loading.settings import Settings
from purert.pipelines import random_document
from purert.scene_parser import FORMATS
from purert.verdict.cache import PictureCache
from purert.verdict.terms import Terms
from tests.support import bugs, mutants
from tests.support.experiments import examined
from tests.support.mutants import Mutant

RANDOM_SCENES = 12  # of each format


class Question(NamedTuple):
    exercise: Exercise
    path: Path
    right: bytes  # as the stand-in draws it
    gallery: PictureCache

    def drawn_by(self, program: Path) -> bytes:
        scene = self.exercise.scene
        return mutants.picture(program, scene.format, self.path, scene.size)

    def fails(self, picture: bytes) -> bool:
        run = Run("", "", picture=picture)
        return not passes(Answer.of(self.exercise, run, Terms(), True, self.gallery))


class Paper(NamedTuple):
    suite: list[Question]  # the fullest first
    random: list[Question]
    reached: set[int]  # the stand-in's lines


def holes(folder: Path) -> Iterator[Row]:
    for formats in ([f for f in bugs.SUITES if f != "triangles"], ["triangles"]):
        papers = [_paper(format, folder / format) for format in formats]
        every = mutants.mutants(formats[0])
        table = each(partial(_fates, formats[0], papers), every)
        for format, fates in zip(formats, zip(*table, strict=True), strict=True):
            missed = [
                f"\n  line {mutant.line + 1}: {mutant.text.strip()}"
                for mutant, fate in zip(every, fates, strict=True)
                if fate == "missed"
            ]
            detail = f"of {len(every)}; {fates.count('caught')} are caught" + "".join(missed)
            yield Row(f"{format}: mutants that `test` misses", len(missed), "<= 0", detail)


def _paper(format: str, folder: Path) -> Paper:
    folder.mkdir()
    program = mutants.compiled(format, folder)

    def question(number: int, exercise: Exercise) -> Question:
        (own := folder / str(number)).mkdir()
        for name, data in exercise.files.items():
            (own / name).write_bytes(data)
        asked = Question(exercise, own / exercise.file_name, b"", PictureCache(1))
        return asked._replace(right=asked.drawn_by(program))

    name = "a" + FORMATS[format].extension
    documents = [random_document(format, SEED + n) for n in range(RANDOM_SCENES)]
    exercises = [from_document(document, Settings(), name) for document in documents]
    exercises += suite_exercises(Settings(format=format))[::-1]
    questions = [question(*pair) for pair in enumerate(exercises)]
    reached = mutants.lines_reached(
        format, folder, [(asked.path, asked.exercise.scene.size) for asked in questions]
    )
    return Paper(questions[RANDOM_SCENES:], questions[:RANDOM_SCENES], reached)


def _fates(format: str, papers: Sequence[Paper], mutant: Mutant) -> list[str]:
    with TemporaryDirectory() as folder:
        program = mutants.compiled(format, folder, mutant)
        return [
            _fate(program, paper) if program and mutant.line in paper.reached else "harmless"
            for paper in papers
        ]


def _fate(program: Path, paper: Paper) -> str:
    for asked in paper.suite:
        if (picture := asked.drawn_by(program)) != asked.right and asked.fails(picture):
            return "caught"
    for asked in paper.random:
        if is_visible(picture := asked.drawn_by(program), asked.right) and asked.fails(picture):
            result, _ = examined(program, asked.exercise.scene.format, SEED)
            return "missed" if result.is_right else "caught"
    return "harmless"
