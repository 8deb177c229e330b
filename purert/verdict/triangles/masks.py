"""Which pixels are drawn: in a picture, and in a scene at some placement."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from random import Random

from attrs import evolve

from purert.pictures.image import Image
from purert.verdict.marks import At
from purert.zbuffer import NOTHING, Placement, TriangleScene
from purert.zbuffer.pipeline import bands, fill_band, prepare

Mask = list[bytes]  # 1 where something is drawn
Spot = tuple[float, float]
Rectangle = tuple[int, int, int, int]  # left, top, right, bottom


def drawn_mask(got: Image, background: Sequence[float]) -> Mask:
    tables = [bytes(level != int(own) for level in range(256)) for own in background]
    masks = []
    for row in got.rows:
        red, green, blue = (int.from_bytes(row[k::3].translate(tables[k])) for k in range(3))
        masks.append((red | green | blue).to_bytes(got.size[0]))
    return masks


def covered(scene: TriangleScene, placement: Placement) -> Mask:
    frame = prepare(
        evolve(scene, placement=placement, conventions=evolve(scene.conventions, shading="flat"))
    )
    rows = (row for band in bands(frame) for row in fill_band(frame, band)[1].labels)
    return [bytes(map(NOTHING.__ne__, row)) for row in rows]


def differing(expected: Mask, drawn: Mask) -> int:
    pairs = zip(expected, drawn, strict=True)
    return sum((int.from_bytes(a) ^ int.from_bytes(b)).bit_count() for a, b in pairs)


def solid_box(drawn: Mask) -> Rectangle | None:
    """The left, top, right and bottom edges of what is drawn, less stray dots and lines."""
    rows = [int.from_bytes(row) for row in drawn]
    width = len(drawn[0])
    blocks = [(a & b) & (a & b) << 8 for a, b in pairwise(rows)]  # the top left of each 2x2
    ys = [y for y, block in enumerate(blocks) if block]
    if not ys:
        return None
    columns = reduce(or_, blocks).to_bytes(width)
    return columns.index(1), ys[0], columns.rindex(1) + 2, ys[-1] + 2


def near_edges(rows: Sequence[bytes], depth: int, count: int) -> list[At]:
    """Pixels round the changes of value, as only those tell fine placements apart.

    `depth` is the number of bytes to a pixel.
    """
    found, dice = [], Random(0)
    for y, (row, below) in enumerate(pairwise(rows)):
        own = int.from_bytes(row[depth:])
        changes = own ^ int.from_bytes(row[:-depth]) | own ^ int.from_bytes(below[depth:])
        for run in re.finditer(b"[^\0]+", changes.to_bytes(len(row) - depth)):
            found += [(1 + at // depth, y) for at in range(*run.span(), 4 * depth)]
    chosen = dice.choices(found, k=count) if found else ()
    return [(x + dice.randint(-3, 2), y + dice.randint(-2, 3)) for x, y in chosen]


def stretched(placement: Placement, stretch: float, still: Spot, moved_to: Spot) -> Placement:
    """A placement grown about one spot, which then goes to another.

    Its numbers are short, since they are printed for people to pass back.
    """
    scale = float(f"{placement.scale * stretch:.6g}")
    x, y = (
        round(to + (at - about) * scale / placement.scale, 2)
        for at, about, to in zip((placement.x, placement.y), still, moved_to, strict=True)
    )
    return Placement(scale, x, y)
