"""Placing a model of which the picture's sides have cut some off.

Its box is then unknown, so placements are tried on a sample of pixels, each looked up in one small
picture of the whole model.
"""

from collections.abc import Iterable
from itertools import product
from math import inf

from attrs import evolve

from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.verdict.marks import ROUNDING_LEVELS, At, alike, anywhere, sample_of
from purert.verdict.triangles.masks import Box, Mask, covered, solid_box, stretched
from purert.zbuffer import Placement, TriangleScene
from purert.zbuffer.geometry import fit
from purert.zbuffer.pipeline import paint_frame, prepare, rotated_points

LARGEST_CHART, CHART_ZOOM = 512, 2  # pixels, and times the picture's side
COARSE_SAMPLES, FINE_SAMPLES = 80, 700
LARGEST = 5.0  # times what is seen of the model
SCALE_STEP, POSITIONS, STARTS = 1.1, 7, 6
OUTLINE_COST = 2  # against 1 for a wrong colour, which a bug in the shading may cause
HOPELESS = 0.12  # of the pixels; where the outline misses so many, no finer search will mend it
_MOVES = [move for move in product((0, 1, -1), repeat=3) if any(move)]

Guess = tuple[float, float, float]  # pixels for one of the chart's, and where the chart's corner is
Sample = tuple[float, float, Pixel | None]  # None for the background


class _Chart:
    """The whole model, drawn once."""

    def __init__(self, scene: TriangleScene) -> None:
        self.side = min(LARGEST_CHART, CHART_ZOOM * max(scene.size))
        size = (self.side, self.side)
        self.placement = fit(rotated_points(scene), size, fill=0.98)
        frame = prepare(evolve(scene, size=size, placement=self.placement))
        self.rows, self.mask = paint_frame(frame), covered(frame.scene, self.placement)

    def cost(self, guess: Guess, samples: list[Sample], enough: float = inf) -> int:
        """Counting stops at `enough`."""
        (zoom, left, top), side, rows, mask = guess, self.side, self.rows, self.mask
        total = 0
        for x, y, colour in samples:
            u, v = (x - left) / zoom, (y - top) / zoom
            if not (0.0 <= u < side and 0.0 <= v < side and mask[int(v)][int(u)]):
                if colour is None:
                    continue
                total += OUTLINE_COST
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

    def best(self, guesses: Iterable[Guess], samples: list[Sample]) -> Guess:
        least = inf
        for guess in guesses:
            if (cost := self.cost(guess, samples, least)) < least:
                least, best = cost, guess
        return best

    def outline_misses(self, guess: Guess, samples: list[Sample]) -> float:
        """The share of the samples that are drawn where the model is not, or the other way."""
        zoom, left, top = guess
        places = (((x - left) / zoom, (y - top) / zoom, colour) for x, y, colour in samples)
        return sum(
            (0.0 <= u < self.side and 0.0 <= v < self.side and self.mask[int(v)][int(u)])
            != (colour is not None)
            for u, v, colour in places
        ) / len(samples)


def cropped_placement(scene: TriangleScene, got: Image, drawn: Mask, box: Box) -> Placement:
    chart, middle = _Chart(scene), ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)

    def sampled(places: list[At]) -> list[Sample]:
        return [(x + 0.5, y + 0.5, got.pixel(x, y) if drawn[y][x] else None) for x, y in places]

    def descended(guess: Guess, samples: list[Sample], steps: list[float]) -> Guess:
        stuck_at = None
        for step in steps:
            if step != stuck_at:
                best = chart.best([guess, *_around(guess, step, middle, got.size)], samples)
                guess, stuck_at = best, step if best == guess else None
        return guess

    coarse = sampled(anywhere(got.size, COARSE_SAMPLES))
    medium = sampled(anywhere(got.size, 3 * COARSE_SAMPLES))
    guesses = _guesses(solid_box(chart.mask) or (0, 0, 1, 1), box, got.size)
    starts = sorted(guesses, key=lambda guess: chart.cost(guess, coarse))[:STARTS]
    reach = max(got.size) / 16
    found = [descended(g, medium, [reach, reach, reach / 2, reach / 2, reach / 4]) for g in starts]
    fine = medium + sampled(_on_edges(got))
    best = chart.best(found, fine)
    if chart.outline_misses(best, medium) < HOPELESS:
        steps = [reach / 2**k for k in range(2, 12) for _ in range(2) if reach / 2**k >= 0.12]
        best = descended(best, fine, steps)
    zoom, left, top = best
    return stretched(chart.placement, zoom, (0.0, 0.0), (left, top))


def _guesses(model: Box, seen: Box, size: tuple[int, int]) -> list[Guess]:
    """At each scale, the model's box is laid against a side of what is seen that is not cut."""
    least = max((seen[k + 2] - seen[k]) / (model[k + 2] - model[k]) for k in (0, 1))
    guesses = []
    zoom = least
    while zoom <= LARGEST * least:
        corners = []
        for k in (0, 1):
            first, last = seen[k] - zoom * model[k], seen[k + 2] - zoom * model[k + 2]
            laid = [
                at
                for at, is_cut in ((first, seen[k] <= 0), (last, seen[k + 2] >= size[k]))
                if not is_cut
            ]
            corners.append(
                laid or [last + (first - last) * n / (POSITIONS - 1) for n in range(POSITIONS)]
            )
        guesses += [(zoom, left, top) for left, top in product(*corners)]
        zoom *= SCALE_STEP
    return guesses


def _around(
    guess: Guess, step: float, middle: tuple[float, float], size: tuple[int, int]
) -> list[Guess]:
    """The guess moved by a step, and grown about the middle of what is seen by one at the sides."""
    zoom, left, top = guess
    found = []
    for grow, across, down in _MOVES:
        stretch = 1.0 + 2.0 * grow * step / max(size)
        x, y = (
            at + (corner - at) * stretch for at, corner in zip(middle, (left, top), strict=True)
        )
        found.append((zoom * stretch, x + across * step, y + down * step))
    return found


def _on_edges(got: Image) -> list[At]:
    """Pixels on both sides of a change of colour, as only those tell fine placements apart."""
    width, height = got.size
    found = [
        at
        for x, y in anywhere(got.size, min(40 * FINE_SAMPLES, width * height // 3))
        for other in ((x + 1, y), (x, y + 1))
        if other[0] < width and other[1] < height and not alike(got.pixel(x, y), got.pixel(*other))
        for at in ((x, y), other)
    ]
    return sample_of(found, FINE_SAMPLES)
