"""What a correct rasteriser that truncates its coordinates could give for a pixel.

Truncating moves an edge by a pixel or so, but it moves it alike for both triangles that share it.
So a pixel may show any surface that is in view close by, and never what is hidden all around it.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, permutations, product
from math import floor, inf
from typing import Self

from attrs import evolve, field, frozen

from purert.conventions import Conventions
from purert.pictures.film import Pixel
from purert.verdict.marks import Item, alike, is_between
from purert.zbuffer import NOTHING
from purert.zbuffer.edge_lists import Corner, sample_offset
from purert.zbuffer.model import TriangleScene
from purert.zbuffer.pipeline import (
    Frame,
    background_bytes,
    bands,
    fill_band,
    is_flat,
    levels_at,
    paint_frame,
    prepare,
    to_bytes,
)

SLACK = 1.5  # pixels along each axis
REACH = 2  # the same, in whole pixels
# Stepping x along an edge from a truncated y passes its end by up to one row's step. That is let
# through up to this many pixels; a longer streak is plain to see, and counts as stray pixels.
LONGEST_OVERSHOOT = 8
LEAST_CELL, MOST_CELLS = 16, 64  # the grid's cells: pixels to a side, and how many across
SINGLE_PRECISION = 5e-7  # a few units in the last place of a 32-bit float


@frozen
class Layout:
    """Where a frame's facets lie: the z-buffer's labels, and the facets near each cell of a grid."""

    labels: Sequence[Sequence[int]] = field(repr=False)
    cells: Mapping[tuple[int, int], list[int]] = field(repr=False)

    @classmethod
    def of(cls, frame: Frame) -> "Layout":
        width, height = frame.scene.size
        labels = [
            array("i", row) for band in bands(frame) for row in fill_band(frame, band)[1].labels
        ]
        cell = cell_side(frame)
        cells: dict[tuple[int, int], list[int]] = {}
        for label, facet in enumerate(frame.facets):
            xs, ys = ([corner[axis] for corner in facet.corners] for axis in (0, 1))
            for place in product(_cells(xs, width, cell), _cells(ys, height, cell)):
                cells.setdefault(place, []).append(label)
        return cls(labels, cells)


@lru_cache(maxsize=2)
def _layout(scene: TriangleScene) -> Layout:
    """It is the same under any light, and many lights are tried on one picture."""
    return Layout.of(prepare(scene))


def cell_side(frame: Frame) -> int:
    return max(LEAST_CELL, max(frame.scene.size) // MOST_CELLS)


def window(table: Sequence[Sequence[Item]], x: int, y: int, reach: int) -> list[Item]:
    rows = table[max(0, y - reach) : y + reach + 1]
    return [item for row in rows for item in row[max(0, x - reach) : x + reach + 1]]


def _cells(coordinates: list[float], limit: int, cell: int) -> range:
    low, high = max(0.0, min(coordinates) - SLACK - 1), min(limit, max(coordinates) + SLACK + 1)
    return range(floor(low) // cell, floor(high) // cell + 1)


class Facets:
    """The colours that a frame's facets may have around a pixel."""

    def __init__(self, frame: Frame, layout: Layout) -> None:
        self.frame, self.layout = frame, layout
        self._offset = sample_offset(frame.scene.conventions.pixel)
        self._cell = cell_side(frame)
        self._flat = is_flat(frame.scene)
        red, green, blue = background_bytes(frame.scene)
        self.background = (red, green, blue)
        self._flat_colours = {NOTHING: self.background}

    @classmethod
    def of(cls, scene: TriangleScene) -> Self:
        unlit = TriangleScene(
            scene.triangles, (0.0, 0.0, 1.0), (), scene.rotation, scene.placement, scene.size
        )
        return cls(
            prepare(scene), _layout(evolve(unlit, conventions=Conventions(scene.conventions.pixel)))
        )

    def rows(self) -> list[bytes]:
        """The picture that the frame gives."""
        frame = self.frame
        if not self._flat:
            return paint_frame(frame)
        return [
            b"".join([bytes(self.colour(label, 0, 0)) * len([*run]) for label, run in groupby(row)])
            for row in self.layout.labels
        ]

    def depth(self, x: int, y: int) -> float:
        """Of the facet that is seen at a pixel."""
        if (label := self.layout.labels[y][x]) == NOTHING:
            return inf
        return blend(self.frame.facets[label].corners, x + self._offset, y + self._offset)[0]

    def colour(self, label: int, x: float, y: float) -> Pixel:
        """A facet's colour at a pixel or, if the pixel is outside it, at its edge."""
        if known := self._flat_colours.get(label):
            return known
        corners = self.frame.facets[label].corners
        carried = () if self._flat else blend(corners, x + self._offset, y + self._offset)
        red, green, blue = to_bytes(self.frame.scene, levels_at(self.frame, label, [carried]))
        if self._flat:
            self._flat_colours[label] = (red, green, blue)
        return red, green, blue

    def could_be(self, label: int, x: int, y: int, got: Pixel) -> bool:
        if self._flat or label == NOTHING:
            return alike(got, self.colour(label, x, y))
        nudges = ((0.0, 0.0), *product((-SLACK, SLACK), repeat=2))
        return is_between(got, [self.colour(label, x + dx, y + dy) for dx, dy in nudges])

    def nearest_to(self, x: int, y: int, got: Pixel) -> Pixel:
        """Of the colours in view at a pixel and next to it, the one most like `got`."""
        labels = dict.fromkeys([self.layout.labels[y][x], *window(self.layout.labels, x, y, 1)])
        colours = [self.colour(label, x, y) for label in labels]
        return next((colour for colour in colours if alike(colour, got)), colours[0])

    def facets_like(self, x: int, y: int, got: Pixel) -> Iterator[int]:
        """The facets, in view or not, that come within the slack of a pixel and have its colour."""
        for label in self.layout.cells.get((x // self._cell, y // self._cell), ()):
            if self._flat and not self.could_be(label, x, y, got):
                continue
            corners = self.frame.facets[label].corners
            if _overlaps(corners, x + self._offset, y + self._offset) and self.could_be(
                label, x, y, got
            ):
                yield label

    def lies_well_within(self, label: int, x: int, y: int) -> bool:
        corners, ways = self.frame.facets[label].corners, product((-REACH, REACH), repeat=2)
        return all(
            _overlaps(corners, x + dx + self._offset, y + dy + self._offset, 0.0) for dx, dy in ways
        )

    def _ends_just_outside(self, x: int, y: int) -> bool:
        """Whether the model's outline passes near a pixel, but beyond the picture's side."""
        width, height = self.frame.scene.size
        near = [
            self.frame.facets[n]
            for n in self.layout.cells.get((x // self._cell, y // self._cell), ())
        ]
        return any(
            not any(_overlaps(f.corners, a + self._offset, b + self._offset, 0.0) for f in near)
            for a, b in ((x - REACH, y), (x + REACH, y), (x, y - REACH), (x, y + REACH))
            if not (0 <= a < width and 0 <= b < height)
        )

    def _depth_doubt(self, label: int, x: int, y: int) -> float:
        """How far behind the facet that is seen another may be, and yet win in 32-bit arithmetic.

        Two facets that have one z at all their corners are left to `ties`.
        """
        seen = self.layout.labels[y][x]
        pair = (self.frame.facets[label], self.frame.facets[label if seen == NOTHING else seen])
        depths = {corner[2] for facet in pair for corner in facet.corners}
        return SINGLE_PRECISION * max(map(abs, depths)) if len(depths) > 1 else 0.0

    def tolerates(self, x: int, y: int, got: Pixel) -> bool:
        layout = self.layout
        in_view = set(window(layout.labels, x, y, REACH))
        if self._ends_just_outside(x, y):
            in_view.add(NOTHING)
        if any(self.could_be(label, x, y, got) for label in in_view):
            return True
        # A sliver may fall between the samples, and the line where two faces cut may shift.
        width, height = self.frame.scene.size
        near = product(
            *(
                range(max(0, at - REACH), min(side, at + REACH + 1))
                for at, side in ((x, width), (y, height))
            )
        )
        alike_facets = list(self.facets_like(x, y, got))
        farthest = max(self.depth(*at) for at in near) if alike_facets else inf
        on_outline = NOTHING in in_view and len(in_view) > 1
        for label in alike_facets:
            facet = self.frame.facets[label]
            if on_outline or not facet.hidden:
                px, py = x + self._offset, y + self._offset
                nudges = product((-SLACK, SLACK), repeat=2)
                if min(
                    blend(facet.corners, px + dx, py + dy)[0] for dx, dy in nudges
                ) < farthest + self._depth_doubt(label, x, y):
                    return True
        return any(
            self.could_be(label, x, y, got)
            and _overshoots(self.frame.facets[label].corners, x + self._offset, y + self._offset)
            for label in set(window(layout.labels, x, y, LONGEST_OVERSHOOT)) - in_view - {NOTHING}
        )


def blend(corners: Sequence[Corner], x: float, y: float) -> tuple[float, ...]:
    """z and whatever else the corners carry, at a point that is first pulled into the triangle."""
    a, b, c = corners
    areas = [(p[0] - x) * (q[1] - y) - (p[1] - y) * (q[0] - x) for p, q in ((b, c), (c, a), (a, b))]
    sign = 1.0 if areas[0] + areas[1] + areas[2] >= 0.0 else -1.0
    wa, wb, wc = (max(0.0, sign * area) for area in areas)
    if not (total := wa + wb + wc):
        return tuple(a[2:])
    return tuple(
        p + (wb * (q - p) + wc * (r - p)) / total
        for p, q, r in zip(a[2:], b[2:], c[2:], strict=True)
    )


def _overshoots(corners: Sequence[Corner], x: float, y: float) -> bool:
    """Whether a point lies within one row's step beyond the end of a shallow edge."""
    for start, end in permutations(corners, 2):
        if start[1] != end[1] and abs(y - end[1]) <= SLACK:
            step = (end[0] - start[0]) / abs(end[1] - start[1])
            if step and 0.0 <= (x - end[0]) / step <= 1.0 and abs(x - end[0]) <= LONGEST_OVERSHOOT:
                return True
    return False


def _overlaps(corners: Sequence[Corner], x: float, y: float, slack: float = SLACK) -> bool:
    """Whether a triangle meets the square of the slack around a point: no axis parts them."""
    a, b, c = corners
    for nx, ny in (
        (1.0, 0.0),
        (0.0, 1.0),
        *((p[1] - q[1], q[0] - p[0]) for p, q in ((a, b), (b, c), (c, a))),
    ):
        heights = [nx * (corner[0] - x) + ny * (corner[1] - y) for corner in corners]
        reach = slack * (abs(nx) + abs(ny))
        if min(heights) > reach or max(heights) < -reach:
            return False
    return True
