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
from purert import load_scene, render, save_scene
from purert.loading.scenes import load_document, ready, scenes_of
from purert.loading.settings import Settings
from tests.support import mutants, povray
from tests.support.corpus import CORPUS, ROOT, SPD_COUNTS, SPD_KINDS
from tests.support.planted import changes_of
from tests.support.scenes import render_counting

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
    """Whole processes on one core. The pictures are the C stand-in's, at two sizes."""
    scene = CORPUS / "ucsd" / "scene6.test"
    pairs = (("absolute-cosines", "beyond-the-light"), ("long-half-vector", "one-bounce-too-few"))
    for size, planted in (((202, 152), pairs[1:]), ((640, 480), pairs)):

        def cost(names: tuple[str, ...], size: tuple[int, int] = size) -> float:
            program = mutants.rewritten("ucsd", folder, changes_of(names))
            subprocess.run(
                [program, "ucsd", scene, "a.ppm", *map(str, size)], cwd=folder, check=True
            )
            flags = ("--size", "{}x{}".format(*size), "--jobs", "1")
            return purert_cost(folder, "check", scene, "a.ppm", *flags).cpu

        right = cost(())
        for names in planted:
            wrong = cost(names)
            measure = "{}x{}: {} and {}, over a pass".format(*size, *names)
            yield Row(measure, wrong / right, "<= 1.5" * (size[0] == 640), seconds(wrong, right))


def ray_counts(folder: Path) -> Iterator[Row]:
    for name, published in SPD_COUNTS.items():
        command = [sys.executable, "-m", "purert", SPD / f"{name}.nff", "--size=513x513", "--stats"]
        counts = json.loads(subprocess.check_output(command, cwd=folder))
        ours = [counts[kind] for kind in SPD_KINDS]
        worst = max(abs(a - b) / max(1, b) for a, b in zip(ours, published, strict=True))
        yield Row(f"{name}: worst ray count off by, %", 100 * worst, "<= 1", str(ours))
