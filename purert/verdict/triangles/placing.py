"""The placement of a model that fits a picture best.

A placement is tried on a sample of the picture's pixels, each looked up in a chart: one picture of
the model, which stands for it at any scale and place. A small chart finds the neighbourhood, and
one at the picture's own scale the place.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import ceil, inf

from attrs import evolve

from purert.camera import Size
from purert.limits import MAX_SIDE
from purert.physics import Point
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.verdict.marks import ROUNDING_LEVELS, At, anywhere
from purert.verdict.triangles.masks import (
    Mask,
    Rectangle,
    covered,
    differing,
    near_edges,
    solid_box,
    stretched,
)
from purert.zbuffer.geometry import fit, is_hidden
from purert.zbuffer.model import Placement, TriangleScene
from purert.zbuffer.pipeline import in_threes, paint_frame, prepare, rotated_points

CHART_SIDE = 256
EVEN_SAMPLES, OUTLINE_SAMPLES, COLOUR_SAMPLES = 160, 700, 400
SCALES = tuple(1.1**k for k in range(17))  # times what is seen of a model that the sides have cut
POSITIONS, STARTS = 7, 5
OUTLINE_COST = 2  # against 1 for a wrong colour, which a bug in the shading may cause
FINEST_STEP = 0.12  # pixels
_MOVES = tuple(move for move in product((0, 1, -1), repeat=3) if 0 < sum(map(abs, move)) < 3)

Sample = tuple[float, float, Pixel | None]  # None for the background


class _Chart:
    def __init__(self, scene: TriangleScene, size: Size, placement: Placement) -> None:
        self.size, self.placement = size, placement
        frame = prepare(evolve(scene, size=size, placement=placement))
        self.rows, self.mask = paint_frame(frame), covered(frame.scene, placement)

    def cost(self, guess: Placement, samples: list[Sample], enough: float = inf) -> int:
        """Counting stops at `enough`."""
        (width, height), zoom = self.size, self.placement.scale / guess.scale
        left, top = self.placement.x - zoom * guess.x, self.placement.y - zoom * guess.y
        total, mask, rows = 0, self.mask, self.rows
        for x, y, colour in samples:
            u, v = left + zoom * x, top + zoom * y
            if not (0.0 <= u < width and 0.0 <= v < height and mask[int(v)][int(u)]):
                total += OUTLINE_COST if colour else 0
            elif colour is None:
                total += OUTLINE_COST
            else:
                row, at = rows[int(v)], 3 * int(u)
                total += (
                    abs(row[at] - colour[0]) > ROUNDING_LEVELS
                    or abs(row[at + 1] - colour[1]) > ROUNDING_LEVELS
                    or abs(row[at + 2] - colour[2]) > ROUNDING_LEVELS
                )
            if total >= enough:
                break
        return total

    def best(self, guesses: Iterable[Placement], samples: list[Sample]) -> Placement:
        least = inf
        for guess in guesses:
            if (cost := self.cost(guess, samples, least)) < least:
                least, best = cost, guess
        return best

    def descended(
        self, guess: Placement, samples: list[Sample], box: Rectangle, step: float, last_step: float
    ) -> Placement:
        """Moved, and grown about the middle of the box, by ever shorter steps."""
        x, y = middle = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        radius = max(box[2] - box[0], box[3] - box[1], 8 * step) / 2
        while step >= last_step:
            near = (
                stretched(guess, 1.0 + grow * step / radius, middle, (x + a * step, y + b * step))
                for grow, a, b in _MOVES
            )
            best = self.best([guess, *near], samples)
            guess, step = best, step / 2 if best == guess else 0.8 * step
        return guess


def best_placement(scene: TriangleScene, got: Image, drawn: Mask) -> tuple[int, Placement]:
    """How many pixels the best placement still covers wrongly, and that placement."""
    points, (width, height) = rotated_points(scene), scene.size
    default, box = fit(points, scene.size), solid_box(drawn)
    off = differing(covered(scene, default), drawn)
    if not (off and box and points):
        return off, default

    def sampled(places: Iterable[At]) -> list[Sample]:
        inside = ((x, y) for x, y in places if 0 <= x < width and 0 <= y < height)
        return [(x + 0.5, y + 0.5, got.pixel(x, y) if drawn[y][x] else None) for x, y in inside]

    even = sampled(_over(box))
    every = even + sampled(near_edges(drawn, 1, OUTLINE_SAMPLES))
    every += sampled(near_edges(got.rows, 3, COLOUR_SAMPLES))
    usual = [default, fit(points, scene.size, fill=1.0), Placement(1.0, 0.0, 0.0)]
    # The outline is that of the faces that are shown or, if hiding is broken, of them all.
    faces = (corners for corners in in_threes(points) if not is_hidden(corners))
    shown = [corner for corners in faces for corner in corners] or points
    guesses = [*usual, *_laid(shown, box, scene.size), *_laid(points, box, scene.size)]

    small = (CHART_SIDE, CHART_SIDE)
    chart, across = _Chart(scene, small, fit(points, small)), max(box[2] - box[0], box[3] - box[1])
    starts = sorted(dict.fromkeys(guesses), key=lambda guess: chart.cost(guess, even))[:STARTS]
    found = (chart.descended(each, even, box, across / 16, across / 100) for each in starts)
    guess = chart.best([*starts, *found], every)

    step = max(2.0, across / 50)
    margin = ceil(3 * step)  # drawn beyond the picture, as a step may bring it in
    wider = (min(MAX_SIDE, width + 2 * margin), min(MAX_SIDE, height + 2 * margin))
    chart = _Chart(scene, wider, Placement(guess.scale, guess.x + margin, guess.y + margin))
    best = chart.best([*usual, chart.descended(guess, every, box, step, FINEST_STEP)], every)
    return differing(covered(scene, best), drawn), best


def _over(box: Rectangle) -> list[At]:
    """Anywhere in a box, and a little way round it."""
    left, top, right, bottom = box
    rim = 1 + max(right - left, bottom - top) // 8
    places = anywhere((right - left + 2 * rim, bottom - top + 2 * rim), EVEN_SAMPLES)
    return [(left - rim + x, top - rim + y) for x, y in places]


def _laid(points: Sequence[Point], seen: Rectangle, size: Size) -> Iterator[Placement]:
    """The points' box is laid against each side of what is seen that the picture has not cut."""
    spans = [(min(p[k] for p in points), max(p[k] for p in points)) for k in (0, 1)]
    least = max(
        (seen[k + 2] - seen[k]) / (high - low or inf) for k, (low, high) in enumerate(spans)
    )
    is_cut = [seen[0] <= 0, seen[1] <= 0, seen[2] >= size[0], seen[3] >= size[1]]

    def places(k: int, scale: float) -> list[float]:
        first, last = seen[k] - scale * spans[k][0], seen[k + 2] - scale * spans[k][1]
        whole = [at for at, side in ((first, k), (last, k + 2)) if not is_cut[side]]
        return whole or [last + (first - last) * n / (POSITIONS - 1) for n in range(POSITIONS)]

    for factor in SCALES[: None if any(is_cut) else 1] if least else ():
        scale = float(f"{factor * least:.6g}")
        for x, y in product(places(0, scale), places(1, scale)):
            yield Placement(scale, round(x, 2), round(y, 2))
