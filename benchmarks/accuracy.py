"""How often `check` is right, against renderers that share no code with purert."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Row, each
from benchmarks.unseen import SEED
from purert import check, load_scene
from purert.commands.assignment import ALL_CHOICES
from purert.conformance.outcomes import Answer
from purert.conformance.program import Run
from purert.conformance.scenes import judge_all
from purert.conformance.suite import read_manifest, suite_exercises
from purert.loading.settings import Settings
from purert.pictures.files import decode_picture
from purert.pipelines import random_document
from purert.scene_parser import FORMATS, write_document
from purert.verdict.cache import PictureCache
from purert.verdict.terms import Terms
from tests.support import bugs, povray
from tests.support.corpus import ROOT

RANDOM_SCENES = 30  # of each format
WIDER = (
    ("pixel=lower_corner", "scn"),
    ("gamma=srgb", "cli"),
    ("total_reflection=mirror", "rt2"),
    ("ambient_weight=diffuse", "scn"),
    ("samples=2 clamp=every_sample", "scn"),
    ("samples=any", "scn"),
    ("samples=any", "cli"),
    ("epsilon=0.005", "rt2"),
    ("epsilon=0.01", "scn"),
    ("border=1", "cli"),
    ("without=ambient,highlight,shadows,reflection,refraction", "cli"),
)


def _passes_suite(case: tuple[Any, int]) -> bool:
    entry, seed = case
    return bugs.verdict_on(
        ROOT / entry.scene, bugs.correct_way(entry.format, seed), entry.size
    ).passed


def _passes_random(case: tuple[str, int]) -> bool:
    format, seed = case
    with TemporaryDirectory() as folder:
        path = Path(folder, "a" + FORMATS[format].extension)
        path.write_text(write_document(random_document(format, seed)))
        size = FORMATS[format].small_size if load_scene(path, format=format).size_is_free else None
        return bugs.verdict_on(path, bugs.correct_way(format, seed), size, format).passed


def _passes_povray(seed: int) -> bool:
    name, make = (("a.scn", povray.random_scn), ("a.cli", povray.random_cli))[seed % 2]
    ours, theirs = make(seed, (120, 90))
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(ours)
        picture = povray.run(theirs, (120, 90), Path(folder))
        return check(Path(folder, name), picture, jobs=1, conventions={"back_faces": "lit"}).passed


def correct_pictures(folder: Path) -> Iterator[Row]:
    # The tests take the scenes in turn with other ways and offsets.
    suite = [
        (entry, SEED + number)
        for number, entry in enumerate(read_manifest())
        if entry.format in bugs.SUITES
    ]
    random = [
        (format, seed) for format in bugs.SUITES for seed in range(SEED, SEED + RANDOM_SCENES)
    ]
    groups: list[tuple[str, Callable[[Any], bool], Sequence[Any]]] = [
        ("the suite", _passes_suite, suite),
        ("random scenes", _passes_random, random),
        ("POV-Ray", _passes_povray, range(40)),
    ]
    for name, task, cases in groups:
        failed = [case for case, ok in zip(cases, each(task, cases), strict=True) if not ok]
        which = " ".join(
            str(c if isinstance(c, int) else (getattr(c[0], "scene", c[0]), c[1])) for c in failed
        )
        yield Row(
            f"correct pictures failed: {name}", len(failed), "<= 0", f"of {len(cases)} {which}"
        )


def conventions(folder: Path) -> Iterator[Row]:
    """A right program under each convention: the scenes that fail with it set, and without."""

    def failures(case: tuple[str, str]) -> tuple[int, int]:
        switches, format = case
        chosen = dict(switch.split("=") for switch in switches.split())
        with_it = without = 0
        for entry in bugs.suite(format):
            path = ROOT / entry.scene
            picture = decode_picture(bugs.renderer(path, switches.split(), entry.size).ppm(), "")
            with_it += not bugs.passes(load_scene(path, format=format, conventions=chosen), picture)
            others = dict(list(chosen.items())[:-1])
            without += not bugs.passes(load_scene(path, format=format, conventions=others), picture)
        return with_it, without

    for (switches, format), (with_it, without) in zip(WIDER, each(failures, WIDER), strict=True):
        measure = f"{format} with {switches}: scenes that fail"
        yield Row(measure, with_it + (not without), "<= 0", f"and {without} if it is not set")


def planted_bugs(folder: Path) -> Iterator[Row]:
    cases = bugs.planted(bugs.KNOWN | bugs.UNKNOWN)
    caught = each(lambda case: bugs.suite_catches(*case), cases)
    missed = [" ".join(case) for case, ok in zip(cases, caught, strict=True) if not ok]
    yield Row(
        "planted bugs that the suite misses",
        len(missed),
        "<= 0",
        f"of {len(cases)} {', '.join(missed)}",
    )
    # What each wider tolerance costs, of the bugs in the three oldest ray formats.
    cases = [c for c in cases if c[1] in ("scn", "rt2", "cli") and "=" not in c[0]]
    for key, value in (("samples", "any"), ("epsilon", 0.01), ("epsilon", 0.05)):
        caught = each(lambda case, chosen={key: value}: bugs.suite_catches(*case, **chosen), cases)
        yield _lost(f"{key}={value}", cases, caught)
    # A search for accepted values is slow, so each bug is tried in one of its formats.
    cases = list(dict(Random(SEED).sample(cases, len(cases))).items())
    yield _lost("--accept of every convention", cases, each(_caught_accepting, cases))


def _lost(under: str, cases: Sequence[tuple[str, str]], caught: Sequence[bool]) -> Row:
    lost = [" ".join(case) for case, ok in zip(cases, caught, strict=True) if not ok]
    return Row(f"bugs lost under {under}", len(lost), "", f"of {len(cases)} {', '.join(lost)}")


def _caught_accepting(case: tuple[str, str]) -> bool:
    """A picture that no accepted value passes settles it. Otherwise one value must pass them all."""
    bug, format = case
    terms, answers = Terms(accept=ALL_CHOICES), []
    for entry, exercise in zip(
        bugs.suite(format)[::-1], suite_exercises(Settings(format=format))[::-1], strict=True
    ):
        run = Run("", "", picture=bugs.renderer(ROOT / entry.scene, [bug], entry.size).ppm())
        answers.append(Answer.of(exercise, run, terms, True, PictureCache(1)))
        if not judge_all(answers[-1:], 1).passed:
            return True
    return judge_all(answers[::-1], 1).passed < len(answers)
