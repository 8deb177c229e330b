"""How often `check` is right, against renderers that share no code with purert."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.timing import Row
from purert import check
from purert.conformance.random_scenes import random_document
from purert.conformance.suite import SUITE_FORMATS, read_manifest
from purert.scene_parser import extension_of, write_document
from purert.system.pool import spread, usable_cores
from tests.support import bugs, povray
from tests.support.corpus import ROOT

RANDOM_SCENES = 500  # of each format


def _each(task: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    results = dict(spread(lambda: task, items, usable_cores(), "fork"))
    return [results[position] for position in range(len(items))]


def _ways(format: str) -> Sequence[tuple[str, ...]]:
    return bugs.CORRECT_RASTERISERS if format == "triangles" else bugs.CORRECT_TRACERS


def _passes_suite(case: tuple[Any, tuple[str, ...]]) -> bool:
    entry, way = case
    return bugs.verdict_on(ROOT / entry.scene, way, entry.size).passed


def _passes_random(case: tuple[str, int]) -> bool:
    format, seed = case
    size = {"cli": (64, 48), "triangles": (160, 120)}.get(format)
    with TemporaryDirectory() as folder:
        path = Path(folder, "a" + extension_of(format))
        path.write_text(write_document(random_document(format, seed)))
        return bugs.verdict_on(path, _ways(format)[seed % 4], size).passed


def _passes_povray(seed: int) -> bool:
    name, make = (("a.scn", povray.random_scn), ("a.cli", povray.random_cli))[seed % 2]
    ours, theirs = make(seed, (120, 90))
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(ours)
        picture = povray.run(theirs, (120, 90), Path(folder))
        return check(Path(folder, name), picture, jobs=1, conventions={"back_faces": "lit"}).passed


def correct_pictures(folder: Path) -> Iterator[Row]:
    groups: list[tuple[str, Callable[[Any], bool], Sequence[Any]]] = [
        ("the suite", _passes_suite, [(e, w) for e in read_manifest() for w in _ways(e.format)]),
        ("POV-Ray", _passes_povray, range(40)),
    ]
    for format in SUITE_FORMATS:
        groups.append(
            (f"random {format}", _passes_random, [(format, n) for n in range(RANDOM_SCENES)])
        )
    for name, task, cases in groups:
        failed = [case for case, ok in zip(cases, _each(task, cases), strict=True) if not ok]
        which = " ".join(
            str(c if isinstance(c, int) else getattr(c[0], "scene", c[1])) for c in failed
        )
        yield Row(
            f"correct pictures failed: {name}", len(failed), "<= 0", f"of {len(cases)} {which}"
        )


def _first_causes(case: tuple[str, str]) -> list[str]:
    """What `check` names first on the simplest scene that catches a bug, and on the fullest."""
    bug, format = case
    turned = {"rotate": bugs.TURN} if bug in bugs.TURNING else {}
    causes = []
    for entries in (bugs.suite(format), bugs.suite(format)[::-1]):
        if entry := next((entry for entry in entries if bugs.catches(entry, bug)), None):
            buggy = bugs.renderer(
                ROOT / entry.scene, [bug], entry.size, turned.get("rotate", (0, 0))
            )
            causes.append(check(ROOT / entry.scene, buggy.ppm(), jobs=1, **turned).cause)
    return causes


def planted_bugs(folder: Path) -> Iterator[Row]:
    for kind, table in (("known", bugs.KNOWN), ("unknown", bugs.UNKNOWN)):
        cases = bugs.planted(table)
        found = dict(zip(cases, _each(_first_causes, cases), strict=True))
        missed = [" ".join(case) for case, causes in found.items() if not causes]
        detail = f"of {len(cases)} {', '.join(missed)}"
        yield Row(f"{kind} bugs that the suite misses", len(missed), "<= 0", detail)
        for at, scene in enumerate(("simplest", "fullest")):
            other = [
                f"{bug} in {format} as {causes[at]}"
                for (bug, format), causes in found.items()
                if causes and causes[at] != (bug if kind == "known" else "unexplained")
            ]
            share = 100 * (1 - (len(other) + len(missed)) / len(cases))
            said, goal = ("named first", ">= 95") if kind == "known" else ("called unexplained", "")
            yield Row(f"{kind} bugs {said}, {scene} scene, %", share, goal, "; ".join(other))
