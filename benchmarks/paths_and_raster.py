"""Path tracers, and rasterisers with perspective."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.timing import Row, cost_of, each, purert_cost, seconds
from benchmarks.unseen import SEED
from purert import check
from purert.scene_parser.weekend_chapters import CHAPTERS
from tests.support import gpu_bugs, mutants, path_bugs
from tests.support.corpus import CORPUS
from tests.support.experiments import examined, with_changes
from tests.support.planted import WITH_ELECTIVES

SEEDS = 20
# Each of the book's pictures, with its chapter and the cause that it should get, if it is wrong.
BOOK = {
    "1.02": "sky",
    "1.05": "normals",
    "1.07": "diffuse shadow-acne",
    "1.09": "diffuse",
    "1.10": "diffuse",
    "1.13": "metal",
    "1.14": "fuzz nothing-absorbed",
    "1.17": "glass no-schlick",
    "1.18": "hollow-glass",
    "1.22": "defocus",
    "2.19": "cornell",
}


def book(folder: Path) -> Iterator[Row]:
    def is_as_listed(number: str) -> bool:
        chapter, _, cause = BOOK[number].partition(" ")
        (picture,) = (CORPUS / "weekend").glob(f"img-{number}*")
        return check(f"weekend:{chapter}", picture, jobs=1).cause == cause

    found = each(is_as_listed, list(BOOK))
    yield Row(
        "the book's pictures with another verdict", found.count(False), "<= 0", f"of {len(BOOK)}"
    )


def _planted(
    format: str, bugs: Mapping[str, Any], seeds: int, runs: int, folder: Path
) -> dict[str, list[str | None]]:
    """The first stage that each mistake gets, in so many runs on each of so many sets of scenes.

    Each run has other random numbers. The net is left out, as its findings come last.
    """
    programs = {}
    for name, (_, changes) in bugs.items():
        (folder / name).mkdir()
        programs[name] = mutants.rewritten(format, folder / name, changes)

    def first_stage(name: str, seed: int, run: int) -> str | None:
        os.environ["TRACER_SEED"] = str(100 * seed + run)
        with patch("purert.conformance.plan.net_trials", lambda *_: ()):
            found = examined(programs[name], format, seed)[0].bugs
        return found[0].finding.stage if found else None

    def of_seed(seed: int) -> list[tuple[str, str | None]]:
        return [(name, first_stage(name, seed, run)) for name in bugs for run in range(runs)]

    found = [pair for own in each(of_seed, range(SEED, SEED + seeds)) for pair in own]
    return {name: [stage for own, stage in found if own == name] for name in bugs}


def _rates(format: str, bugs: Mapping[str, Any], found: Mapping[str, list]) -> Iterator[Row]:
    total, passing = sum(map(len, found.values())), sum(own.count(None) for own in found.values())
    yield Row(f"{format}: runs in which a mistake passes", passing, "<= 0", f"of {total}")
    true = {name: own.count(bugs[name][0]) for name, own in found.items()}
    short = {name: (n, {*found[name]}) for name, n in true.items() if n < len(found[name])}
    share = 100 * sum(true.values()) / total
    yield Row(f"{format}: the true stage first, %", share, ">= 90", f"short of all: {short}")


def _seeded(format: str, seed: int) -> list[tuple[str, str]]:
    """The program's own random numbers differ from run to run too."""
    return [('if (getenv("TRACER_SEED"))', f"state += {seed}; if (0)")] * (format == "weekend")


def _right(format: str) -> Iterator[Row]:
    def found(seed: int) -> list[str]:
        changes = path_bugs.THIRD_EDITION * (format == "weekend" and seed % 4 == 0)
        return [
            bug.finding.rule
            for bug in with_changes(format, _seeded(format, seed) + changes, seed=seed).bugs
        ]

    failed = list(filter(None, each(found, range(SEED, SEED + SEEDS))))
    yield Row(
        f"{format}: runs in which a right program fails",
        len(failed),
        "<= 0",
        f"of {SEEDS} {failed}",
    )


def path_mistakes(folder: Path) -> Iterator[Row]:
    found = _planted("weekend", path_bugs.BUGS, 4, 5, folder)
    yield from _rates("weekend", path_bugs.BUGS, found)
    least = min(own.count(path_bugs.BUGS[name][0]) for name, own in found.items())
    yield Row("the fewest runs of 20 in which a mistake has its stage first", least, ">= 19", "")


def raster_mistakes(folder: Path) -> Iterator[Row]:
    found = _planted("illinois-raster", gpu_bugs.BUGS, 2, 1, folder)
    yield from _rates("illinois-raster", gpu_bugs.BUGS, found)


def right_paths_and_raster(folder: Path) -> Iterator[Row]:
    yield from _right("weekend")
    yield from _right("illinois-raster")


def path_speed(folder: Path) -> Iterator[Row]:
    scene, paths = folder / "a.weekend", 400 * 225 * 2
    subprocess.run(
        ["cc", "-O2", mutants.HERE / "path_tracer.c", "-o", folder / "plain", "-lm"], check=True
    )
    scene.write_text(f"{CHAPTERS['hollow-glass']}samples 40\n")
    plain = cost_of([folder / "plain", "weekend", scene, "c.ppm"], folder).cpu / 20
    scene.write_text(f"{CHAPTERS['hollow-glass']}samples 2\n")
    ours = purert_cost(folder, scene, "b.ppm", "--jobs=1").cpu
    scene.write_text(f"{CHAPTERS['hollow-glass']}samples 10\n")
    tracing = (purert_cost(folder, scene, "b.ppm", "--jobs=1").cpu - ours) / 4
    rates = f"{paths / tracing:,.0f} and {paths / plain:,.0f} paths a second"
    yield Row("the time of a path over plain C's", tracing / plain, "<= 45", rates)
    checking = purert_cost(folder, "check", "weekend:hollow-glass", "c.ppm", "--jobs=1").cpu
    yield Row(
        "`check` over a render with two samples", checking / ours, "<= 3", seconds(checking, ours)
    )

    def testing(format: str, changes: list[tuple[str, str]]) -> float:
        run = f"{mutants.rewritten(format, folder, changes)} {format} {{scene}} {{out}}"
        return purert_cost(folder, "test", "--format", format, "--run", run, "--jobs=1").cpu

    own, other = testing("weekend", []), testing("illinois", WITH_ELECTIVES)
    yield Row("`test` of weekend over illinois", own / other, "<= 1", seconds(own, other))


def _mesh(cells: int, side: int) -> str:
    """Two triangles to a cell, which fill the picture."""
    grid = [
        (2 * x / cells - 1, 2 * y / cells - 1) for y in range(cells + 1) for x in range(cells + 1)
    ]
    starts = (y * (cells + 1) + x for y in range(cells) for x in range(cells))
    corners = [at + step for at in starts for step in (0, 1, cells + 1, 1, cells + 2, cells + 1)]
    lines = (
        f"png {side} {side} a.png\ndepth",
        "position 2 " + " ".join(f"{x:.5f} {y:.5f}" for x, y in grid),
        "color 3 " + " ".join(f"{abs(x):.2f} {abs(y):.2f} 1" for x, y in grid),
        "elements " + " ".join(map(str, corners)),
        f"drawElementsTriangles {len(corners)} 0",
    )
    return "\n".join(lines)


def raster_growth(folder: Path) -> Iterator[Row]:
    def cost(text: str) -> Any:
        (folder / "a.txt").write_text(text)
        return purert_cost(folder, "a.txt", "--jobs=1")

    few, many = cost(_mesh(71, 284)), cost(_mesh(224, 896))
    yield Row(
        "100,000 triangles over 10,000, 8 fragments each",
        many.cpu / few.cpu,
        "<= 12",
        seconds(many.cpu, few.cpu),
    )
    sizes = f"{many.megabytes:.0f} and {few.megabytes:.0f} MB"
    yield Row("their memory", many.megabytes / few.megabytes, "<= 12", sizes)
    one = "png 200 200 a.png\nposition 2 -{0} -{0} {0} -{0} 0 {0}\ncolor 3{1}\ndrawArraysTriangles 0 3"
    wide, small = (cost(one.format(size, " 1" * 9)).cpu for size in (5000, 4))
    yield Row(
        "a triangle a million pixels wide over one that fits",
        wide / small,
        "<= 1.5",
        seconds(wide, small),
    )
