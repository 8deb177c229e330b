"""Speed, as ratios between things that are timed in the same run."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import rivals
from benchmarks.timing import Row, best_of, cost_of, purert_cost, seconds
from purert import check, load_scene, render, save_scene
from purert.loading.scenes import load_document, ready, scenes_of
from purert.loading.settings import Settings
from purert.renderer import render_counting
from tests.support import bugs, povray
from tests.support.corpus import CORPUS, ROOT, SPD_COUNTS, SPD_KINDS

SPD = CORPUS / "spd"


def pyperformance(folder: Path) -> Iterator[Row]:
    """Whole processes, each less its own start-up. Both pictures have about 120,000 pixels."""

    def ours(size: tuple[int, int], polygon_floor: bool) -> float:
        save_scene(folder / "a.json", rivals.pyperformance_scene(size, polygon_floor))
        return purert_cost(folder, "a.json", "a.ppm", "--jobs", "1").cpu

    def theirs(side: int) -> float:
        return cost_of(rivals.pyperformance_command(side), folder).cpu

    jobs = [partial(theirs, side) for side in (346, 2)]
    jobs += [
        partial(ours, size, polygon) for polygon in (True, False) for size in ((400, 300), (4, 3))
    ]
    best = [min(times) for times in zip(*([job() for job in jobs] for _ in range(5)), strict=True)]
    peer, *own = (whole - start for whole, start in zip(best[::2], best[1::2], strict=True))
    for floor, time in zip(("polygon", "plane"), own, strict=True):
        yield Row(
            f"speed over pyperformance's tracer, {floor} floor",
            peer / time,
            ">= 6",
            seconds(peer, time),
        )


def against_povray(folder: Path) -> Iterator[Row]:
    balls, size = SPD / "balls.nff", (512, 512)
    (folder / "scene.pov").write_text(rivals.povray_source(load_scene(balls, size=size)))
    theirs, ours = [], []
    for _ in range(3):
        theirs.append(cost_of(povray.command(size), folder).cpu)
        ours.append(purert_cost(folder, balls, "--size", "512x512", "--jobs", "1").cpu)
    detail = seconds(min(ours), min(theirs))
    yield Row("balls: CPU time over POV-Ray's", min(ours) / min(theirs), "<= 5.5", detail)


def on_pypy(folder: Path) -> Iterator[Row]:
    """attrs and tqdm are pure Python, so PyPy borrows this environment's."""
    words = [SPD / "balls.nff", "--size", "512x512", "--jobs", "1"]
    path = os.pathsep.join([str(ROOT), sysconfig.get_path("purelib")])
    pypy = cost_of(["env", f"PYTHONPATH={path}", "pypy", "-m", "purert", *words], folder).cpu
    cpython = purert_cost(folder, *words).cpu
    yield Row("balls: PyPy's speed over CPython's", cpython / pypy, "", seconds(cpython, pypy))


def workers(folder: Path) -> Iterator[Row]:
    scene = load_scene(SPD / "balls.nff", size=(640, 640))
    one, two = best_of(2, partial(render, scene, 1), partial(render, scene, 2))
    yield Row("two workers over one", one / two, ">= 1.8", seconds(one, two))


def per_ray(folder: Path) -> Iterator[Row]:
    scenes = [load_scene(SPD / f"{name}.nff", size=(256, 256)) for name in ("balls", "balls-820")]
    counts = [render_counting(scene)[1] for scene in scenes]
    rays = [sum(count.values()) - count["eye_hits"] for count in counts]
    times = best_of(3, *(partial(render, scene, 1) for scene in scenes))
    many, few = (1e6 * time / count for time, count in zip(times, rays, strict=True))
    detail = f"{many:.1f} and {few:.1f} µs"
    yield Row("time per ray, balls over balls-820", many / few, "<= 1.5", detail)


def phases(folder: Path) -> Iterator[Row]:
    for path in (ROOT / "scenes" / "lotsa_spheres.scn", SPD / "balls.nff", SPD / "teapot.nff"):
        document = load_document(path)
        (bare,) = scenes_of(document, Settings())
        read, build, draw = best_of(
            1,
            lambda path=path: scenes_of(load_document(path), Settings()),
            partial(ready, bare),
            partial(render, ready(bare), 1),
        )
        detail = f"read {read:.2f} s, build {build:.2f} s, render {draw:.2f} s"
        yield Row(f"{path.stem}: build over render", build / draw, "", detail)


def checking(folder: Path) -> Iterator[Row]:
    planted = {
        "scn/26-everything.scn": "shadow-past-light",
        "rt2/28-everything.rt2": "index-not-inverted",
        "cli/32-everything.cli": "cosine-squared",  # which fits nothing, so the search never ends early
    }
    for name, bug in planted.items():
        path, size = ROOT / "scenes" / name, (300, 300)
        scene = load_scene(path, size=size)
        right, wrong = (bugs.renderer(path, w, size).ppm() for w in (["float32", "lift"], [bug]))
        draw, passing, failing = best_of(
            3,
            partial(render, scene, 1),
            *(partial(check, scene, p, jobs=1) for p in (right, wrong)),
        )
        for what, time, goal in (("a pass", passing, "<= 1.5"), (bug, failing, "<= 5")):
            measure = f"{scene.format}: checking {what}, over a render"
            yield Row(measure, time / draw, goal, seconds(time, draw))


def ray_counts(folder: Path) -> Iterator[Row]:
    for name, published in SPD_COUNTS.items():
        command = [sys.executable, "-m", "purert", SPD / f"{name}.nff", "--size=513x513", "--stats"]
        counts = json.loads(subprocess.check_output(command, cwd=folder))
        ours = [counts[kind] for kind in SPD_KINDS]
        worst = max(abs(a - b) / max(1, b) for a, b in zip(ours, published, strict=True))
        yield Row(f"{name}: worst ray count off by, %", 100 * worst, "<= 1", str(ours))
