"""How well bugs that nobody chose are caught and located: mutants of the C stand-ins."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import Row, each
from purert import check
from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Answer
from purert.conformance.program import Run
from purert.conformance.suite import suite_exercises
from purert.loading.settings import Settings
from purert.pipelines import pipeline_for
from purert.scene_parser import FORMATS
from purert.verdict.cache import PictureCache
from purert.verdict.findings import Finding
from purert.verdict.terms import Terms
from tests.support import mutants
from tests.support.experiments import WITHOUT_ELECTIVES, examined
from tests.support.mutants import Mutant

# The rules were developed on seeds below 100. Another one gives figures that mean something.
SEED = int(os.environ.get("PURERT_SEED", "707"))
COUNTS = {"ucsd": 16, "cli": 18, "illinois": 14, "rt2": 14, "scn": 14, "triangles": 14}
VISIBLE_LEVELS, VISIBLE_SHARE = 8, 0.005  # a visible change is so large, in so many of the pixels
# These say what the picture is like, and blame no stage.
DESCRIPTIVE = ("blank-picture",)


class Case(NamedTuple):
    format: str
    mutant: Mutant
    pictures: tuple[bytes, ...]  # of the suite
    visible: tuple[int, ...]  # the positions of those that it visibly changes


@cache
def suite(format: str) -> list[Exercise]:
    return suite_exercises(Settings(format=format))


@cache
def _gallery(name: str) -> PictureCache:
    return PictureCache(1)


def _picture(program: Path, format: str, exercise: Exercise, folder: str) -> bytes:
    for name, data in exercise.files.items():
        Path(folder, name).write_bytes(data)
    return mutants.picture(program, format, Path(folder, exercise.file_name), exercise.scene.size)


def _drawn(format: str, mutant: Mutant | None, exercises: Sequence[Exercise]) -> tuple[bytes, ...]:
    """Empty if the mutant does not compile, or if it crashes."""
    with TemporaryDirectory() as folder:
        program, pictures = mutants.compiled(format, folder, mutant), []
        for exercise in exercises if program else ():
            pictures.append(_picture(program, format, exercise, folder))
            if not pictures[-1]:
                return ()
        return tuple(pictures)


def is_visible(picture: bytes, right: bytes) -> bool:
    if picture == right or len(picture) != len(right):
        return False
    pairs = enumerate(zip(picture[::-1], right[::-1], strict=True))
    changed = {at // 3 for at, (a, b) in pairs if abs(a - b) >= VISIBLE_LEVELS}
    return len(changed) >= VISIBLE_SHARE * len(right) / 3


def cases(format: str, seed: int, count: int) -> list[Case]:
    """Mutants that visibly change a picture, from each stage in turn."""
    right = _drawn(format, None, suite(format))
    # A program for a format without highlights, say, has no such function to get wrong.
    stages = pipeline_for(format).ladder.stages_for(FORMATS[format])

    def of_stage(own: list[Mutant]) -> Iterator[Case]:
        for mutant in own[: 10 * count // 9]:
            pictures = _drawn(format, mutant, suite(format))
            visible = [
                at
                for at, pair in enumerate(zip(pictures, right, strict=False))
                if is_visible(*pair)
            ]
            # A triangle picture may be framed in any way, and have its edges a pixel off.
            if format == "triangles":
                answers = _answers(format, pictures) if visible else []
                visible = [at for at in visible if not passes(answers[at])]
            if visible:
                yield Case(format, mutant, pictures, tuple(visible))

    in_turn = zip_longest(
        *map(of_stage, (own for own in mutants.shuffled(format, seed) if own[0].stage in stages))
    )
    found: list[Case] = []
    for row in in_turn:
        found += filter(None, row)
        if len(found) >= count:
            break
    return found[:count]


def _answers(format: str, pictures: Sequence[bytes]) -> list[Answer]:
    return [
        Answer.of(exercise, Run("", "", picture=picture), Terms(), True, _gallery(exercise.name))
        for exercise, picture in zip(suite(format), pictures, strict=True)
    ]


def passes(answer: Answer) -> bool:
    return answer.judge.verdict(answer.candidate(), "").passed


class Told(NamedTuple):
    findings: Sequence[Finding]
    has_a_note: bool  # of a fair reading that the program has chosen


def by_test(case: Case) -> Told:
    """The stand-in has no lenses, textures or random rays, and does not claim them."""
    words = WITHOUT_ELECTIVES if case.format == "illinois" else None
    with TemporaryDirectory() as folder:
        program = mutants.compiled(case.format, folder, case.mutant)
        result, _ = examined(program, case.format, SEED, words)
    return Told([bug.finding for bug in result.bugs], bool(result.accepted))


def chosen_scene(case: Case) -> int:
    return Random(str(case.mutant)).choice(case.visible)


def by_check(case: Case) -> Told:
    """On one picture, picked at random among those that the bug visibly changes."""
    at = chosen_scene(case)
    verdict = check(suite(case.format)[at].scene, case.pictures[at], jobs=1)
    return Told(verdict.findings, bool(verdict.accepted))


def is_false(finding: Finding, stage: str) -> bool:
    return finding.cause not in (None, *DESCRIPTIVE) and stage not in finding.stages


def located(folder: Path) -> Iterator[Row]:
    every = [c for found in each(lambda f: cases(f, SEED, COUNTS[f]), list(COUNTS)) for c in found]
    for name, ask, goal, single_goal in (
        ("test", by_test, ">= 90", ">= 90"),
        ("check", by_check, ">= 85", ""),
    ):
        told = each(ask, every)
        found = [own.findings for own in told]
        stages = [case.mutant.stage for case in every]

        def share(counts, found=found, stages=stages) -> float:
            return 100 * sum(map(bool, map(counts, found, stages))) / len(found)

        detail = f"of {len(found)}, seed {SEED}"
        passing = [own.has_a_note for own in told if not own.findings]
        yield Row(f"{name}: mutants that pass with no note", passing.count(False), "<= 0", detail)
        yield Row(f"{name}: mutants that pass as a fair reading", passing.count(True), "", "")
        among = share(lambda own, stage: own and stage in own[0].stages)
        yield Row(f"{name}: the true stage in the first finding, %", among, goal, "")
        first = share(lambda own, stage: own and stage == own[0].stage)
        yield Row(f"{name}: the true stage first of all, %", first, "", "")
        false = share(lambda own, stage: any(is_false(each, stage) for each in own))
        yield Row(f"{name}: a false named cause, %", false, "<= 2", "")
        yield Row(
            f"{name}: just one finding, %", share(lambda own, _: len(own) == 1), single_goal, ""
        )
