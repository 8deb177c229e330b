"""How time and memory grow with the job. Each figure is for a whole process on one core."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from math import cos, pi, sin, sqrt
from pathlib import Path
from random import Random

from benchmarks.timing import Cost, Row, purert_cost
from tests.support.corpus import ROOT

HEADER = "file a.ppm\ndepth 1\nfov 60\nsize 256 256\nambient 0.2 0.2 0.2\nlight -9 9 -9 1 1 1\n"
MATT = "0.8 0 0.9 0.6 0.3\n"


def spheres(count: int) -> str:
    """A cloud that covers about the same share of the picture, whatever the count."""
    between, radius = Random(0).uniform, 3 / sqrt(count)
    return HEADER + "".join(
        f"sphere {between(-5, 5):.4f} {between(-5, 5):.4f} {between(8, 18):.4f} {radius:.4f} {MATT}"
        for _ in range(count)
    )


def _terrain(count: int) -> str:
    side = round(sqrt(count / 2))

    def corner(i: int, j: int) -> str:
        return f"{i} {j} {side / 20 * sin(9 * i / side) * cos(7 * j / side):.4f}"

    return "0 -1 -1\n" + "".join(
        f"{corner(i, j)} {corner(i + a, j + 1)} {corner(i + 1, j + a)} 200 150 100\n"
        for i in range(side)
        for j in range(side)
        for a in (0, 1)
    )


def _least(folder: Path, text: str, *flags: str, repeats: int = 3) -> Cost:
    (folder / "scene").write_text(text)
    command = ("scene", "a.ppm", "--jobs", "1", *flags)
    return min(purert_cost(folder, *command) for _ in range(repeats))


def _tenfold(what: str, usual: Cost, large: Cost) -> Row:
    detail = f"{large.wall:.2f} and {usual.wall:.2f} s; {large.megabytes:.0f} and {usual.megabytes:.0f} MB"
    return Row(f"time for ten times the {what}", large.wall / usual.wall, "<= 12", detail)


def tenfold(folder: Path) -> Iterator[Row]:
    usual, large = (_least(folder, spheres(count)) for count in (10_000, 100_000))
    yield _tenfold("spheres (100,000)", usual, large)
    yield _tenfold("triangles (100,000)", *(_least(folder, _terrain(n)) for n in (10_000, 100_000)))
    for what, text, sizes in (
        ("traced pixels", spheres(100), ("300x300", "949x949")),
        ("rasterised pixels", _terrain(1000), ("600x600", "1897x1897")),
    ):
        yield _tenfold(what, *(_least(folder, text, "--size", size) for size in sizes))
    lit = (spheres(100) + "light 9 9 -9 0.01 0.01 0.01\n" * (n - 1) for n in (3, 30))
    yield _tenfold("lights (30)", *(_least(folder, text) for text in lit))


def _statue(count: int) -> str:
    """A UCSD scene of a knobbly, shiny ball of about so many triangles, on a floor."""
    rings = round(sqrt(count / 4))
    lines = [
        "size 640 480\ncamera 0 1.2 4 0 0 0 0 1 0 40\npoint 3 4 4 .7 .7 .6\ndirectional -1 1 .5 .3 .3 .4",
        "vertex -4 -1.2 4\nvertex 4 -1.2 4\nvertex 0 -1.2 -9\ndiffuse .5 .5 .5\ntri 0 1 2",
        "diffuse .3 .6 .3\nspecular .2 .2 .2\nshininess 30",
    ]
    for i, j in product(range(rings + 1), range(2 * rings)):
        up, round_ = pi * i / rings, pi * j / rings
        radius = 1 + 0.12 * sin(7 * up) * sin(up) * cos(6 * round_)
        point = (sin(up) * cos(round_), cos(up), sin(up) * sin(round_))
        lines.append("vertex {:.6f} {:.6f} {:.6f}".format(*(radius * c for c in point)))
    for i, j in product(range(rings), range(2 * rings)):
        a, b = (3 + 2 * rings * i + k % (2 * rings) for k in (j, j + 1))
        lines += [f"tri {a} {b} {a + 2 * rings}", f"tri {b} {b + 2 * rings} {a + 2 * rings}"]
    return "\n".join(lines)


def large_scenes(folder: Path) -> Iterator[Row]:
    """The picture is large enough for the direction maps to be built, and wide, to be quick."""
    for lights in (3, 30):
        more = "".join(f"light {k} 9 -9 0.02 0.02 0.02\n" for k in range(lights - 1))
        cost = _least(
            folder,
            re.sub(r"fov \d+", "fov 160", spheres(100_000)) + more,
            "--size",
            "800x800",
            "--jobs",
            "2",
            repeats=1,
        )
        yield Row(
            f"memory for 100,000 spheres, {lights} lights, MB",
            cost.megabytes,
            "<= 500",
            f"{cost.wall:.0f} s",
        )
    usual, large = (_least(folder, _statue(count), repeats=1) for count in (10_000, 100_000))
    yield _tenfold("UCSD triangles (100,000)", usual, large)._replace(goal="<= 4")
    yield Row("memory for 100,000 UCSD triangles, MB", large.megabytes, "<= 1000", "")


def large_pictures(folder: Path) -> Iterator[Row]:
    for scene, out in (("scn/08-diffuse.scn", "a.ppm"), ("torus.txt", "a.png")):
        cost = purert_cost(folder, ROOT / "scenes" / scene, out, "--size", "4096x4096")
        measure = f"memory for 4096x4096, {Path(scene).suffix} to {Path(out).suffix}, MB"
        yield Row(measure, cost.megabytes, "<= 400", f"{cost.wall:.1f} s on all cores")
    checked = purert_cost(folder, "check", ROOT / "scenes" / scene, out)
    detail = f"{checked.wall:.1f} s"
    yield Row(
        "memory to check that 4096x4096 triangle picture, MB", checked.megabytes, "<= 500", detail
    )


def inseparable(folder: Path) -> Iterator[Row]:
    """Objects that no octree can part, against as many that it can."""
    turns = [(cos(2 * pi * k / 500), sin(2 * pi * k / 500)) for k in range(501)]
    fan = "".join(
        f"begin\nvertex 0 0 -3\nvertex {a:f} {b:f} -3\nvertex {c:f} {d:f} -3\nend\n"
        for (a, b), (c, d) in pairwise(turns)
    )
    scenes = {
        "200 identical spheres": HEADER + f"sphere 0 0 5 1 {MATT}" * 200,
        "50 planes through a line": HEADER
        + "".join(f"plane {5 * c:f} {s:f} 0 {c:f} {MATT}" for s, c in turns[2:250:5]),
        "a fan of 500 triangles": "light 0 0 0 1 1 1\nsurface 0 0 0 1 1 1 0 0 0 1 0 0\n" + fan,
        "centres at 1e16 and 1e16+2": HEADER
        + "".join(f"sphere {10**16 + 2 * (k % 2)} 0 5 1 {MATT}" for k in range(20)),
    }
    ordinary = _least(folder, spheres(200), "--size", "128x128")
    for name, text in scenes.items():
        cost = _least(folder, text, "--size", "128x128")
        detail = f"{cost.wall:.2f} and {ordinary.wall:.2f} s"
        yield Row(f"{name}, over 200 scattered spheres", cost.wall / ordinary.wall, "", detail)
