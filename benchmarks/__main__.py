"""`python -m benchmarks [PART...]` prints a table of ratios, all from one run."""

import platform
from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from benchmarks import (
    accuracy,
    classroom,
    growth,
    holes,
    pairs,
    paths_and_raster,
    real,
    sampled,
    several,
    speed,
    unseen,
)
from purert.system.pool import usable_cores
from tests.support.corpus import CORPUS

# Each part, and what it needs besides purert.
PARTS = {
    "pyperformance": (speed.pyperformance, ("pyperformance", "the corpus")),
    "povray": (speed.against_povray, ("povray", "the corpus")),
    "pypy": (speed.on_pypy, ("pypy", "the corpus")),
    "workers": (speed.workers, ("two cores", "the corpus")),
    "per-ray": (speed.per_ray, ("the corpus",)),
    "phases": (speed.phases, ("the corpus",)),
    "checking": (speed.checking, ("cc", "the corpus")),
    "growth": (growth.tenfold, ()),
    "large-scenes": (growth.large_scenes, ()),
    "memory": (growth.large_pictures, ()),
    "inseparable": (growth.inseparable, ()),
    "spd": (speed.ray_counts, ("the corpus",)),
    "false-alarms": (accuracy.correct_pictures, ("povray",)),
    "conventions": (accuracy.conventions, ()),
    "planted-bugs": (accuracy.planted_bugs, ()),
    "holes": (holes.holes, ("cc",)),
    "unseen-bugs": (unseen.located, ("cc",)),
    "pair-bugs": (pairs.pair_bugs, ("cc",)),
    "reported-pairs": (pairs.reported_bugs, ("cc",)),
    "several-bugs": (several.several_bugs, ("cc",)),
    "right-programs": (several.right_programs, ("cc",)),
    "random-pictures": (sampled.false_alarms, ("cc",)),
    "electives": (sampled.electives, ("cc",)),
    "book": (paths_and_raster.book, ("the corpus",)),
    "path-mistakes": (paths_and_raster.path_mistakes, ("cc",)),
    "right-paths-and-raster": (paths_and_raster.right_paths_and_raster, ("cc",)),
    "path-speed": (paths_and_raster.path_speed, ("cc",)),
    "raster-mistakes": (paths_and_raster.raster_mistakes, ("cc",)),
    "raster-growth": (paths_and_raster.raster_growth, ()),
    "students": (real.students, ("the corpus",)),
    "comp261": (real.rasterising_students, ("the corpus",)),
    "gatech": (real.gatech, ("the corpus",)),
    "courses": (real.courses, ("the corpus",)),
    "failing-test": (classroom.failing_test, ("cc",)),
    "grading": (classroom.grading, ("cc",)),
}


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    names = parser.parse_args().parts or list(PARTS)
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part called {min(unknown)}")
    present = {
        "pyperformance": find_spec("pyperformance"),
        "povray": which("povray"),
        "pypy": which("pypy"),
        "cc": which("cc"),
        "the corpus": CORPUS.is_dir(),
        "two cores": usable_cores() >= 2,
    }
    print(f"Python {platform.python_version()}, {platform.machine()}, {usable_cores()} cores")
    missed = False
    for name in names:
        part, needs = PARTS[name]
        if absent := [need for need in needs if not present[need]]:
            print(f"{name}: skipped, as it needs {' and '.join(absent)}")
            continue
        with TemporaryDirectory() as folder:
            for row in part(Path(folder)):
                missed |= not row.met
                goal = row.goal if row.met else f"{row.goal} MISSED"
                print(f"{row.measure:<66}{row.value:>8.4g}  {goal:<14}{row.detail}", flush=True)
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
