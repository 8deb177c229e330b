"""This code against the released code, which is taken from the repository's history."""

import json
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from benchmarks.growth import spheres
from benchmarks.timing import Cost, Row, cost_of, seconds
from tests.support.corpus import CORPUS, ROOT

RELEASE = "098137b"

# Each suite scene, read and drawn in one process, as `purert test` does it.
_SUITE = """
import gc, json, time
from purert import load_scene, render
times = []
for entry in json.load(open("golden/manifest.json"))["scenes"]:
    gc.collect()  # or one scene of a few milliseconds would pay for all before it
    start = time.process_time()
    render(load_scene(entry["scene"], size=tuple(entry["size"])), 1)
    times.append(time.process_time() - start)
print(json.dumps(times))
"""


def has_release() -> bool:
    asked = subprocess.run(["git", "cat-file", "-e", RELEASE], cwd=ROOT, capture_output=True)
    return asked.returncode == 0


def _python(code: Path) -> list[str]:
    return ["env", f"PYTHONPATH={code}", sys.executable, "-P"]


def _unpacked(folder: Path) -> Path:
    old = folder / "release"
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(old, filter="data")
    return old


def against_release(folder: Path) -> Iterator[Row]:
    old = _unpacked(folder)

    def costs(scene: Path, repeats: int) -> tuple[Cost, Cost]:
        command = ["-m", "purert", scene, "a.ppm", "--jobs", "1"]
        runs = [
            [cost_of([*_python(c), *command], folder) for c in (old, ROOT)] for _ in range(repeats)
        ]
        before, now = map(min, zip(*runs, strict=True))
        return before, now

    for scene in (CORPUS / "spd" / "teapot.nff", ROOT / "scenes" / "lotsa_spheres.scn"):
        before, now = costs(scene, 2)
        measure = f"{scene.stem}: speed over the release"
        yield Row(measure, before.cpu / now.cpu, ">= 1.7", seconds(before.cpu, now.cpu))
    (folder / "many.scn").write_text(spheres(100_000))
    before, now = costs(folder / "many.scn", 2)
    yield Row(
        "100,000 spheres: time over the release",
        now.cpu / before.cpu,
        "<= 1.1",
        seconds(now.cpu, before.cpu),
    )


def suite_against_release(folder: Path) -> Iterator[Row]:
    old = _unpacked(folder)

    def suite_times(code: Path) -> list[float]:
        return json.loads(subprocess.check_output([*_python(code), "-c", _SUITE], cwd=old))

    rounds = [(suite_times(old), suite_times(ROOT)) for _ in range(4)]
    before_each, now_each = (
        [min(t) for t in zip(*runs, strict=True)] for runs in zip(*rounds, strict=True)
    )
    ratios = [a / b for a, b in zip(now_each, before_each, strict=True)]
    worst = json.loads((old / "golden" / "manifest.json").read_text())["scenes"][
        ratios.index(max(ratios))
    ]
    detail = f"{worst['scene']}; all together {sum(now_each) / sum(before_each):.2f}"
    yield Row("the worst suite scene: time over the release", max(ratios), "<= 1.1", detail)
