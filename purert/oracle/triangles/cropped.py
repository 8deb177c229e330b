"""Placing a model of which the picture's sides have cut some off.

Its box is then unknown, so placements are tried on a sample of pixels, each looked up in one small
picture of the whole model.
"""

from itertools import product

from attrs import evolve

from purert.oracle.marks import At, alike, anywhere, sample_of
from purert.oracle.triangles.masks import Box, Mask, covered, solid_box
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.zbuffer import Placement, TriangleScene
from purert.zbuffer.geometry import fit
from purert.zbuffer.pipeline import bands, paint_band, prepare, rotated_points

CHART_SIDE = 512
COARSE_SAMPLES, FINE_SAMPLES = 80, 700
LARGEST = 5.0  # times what is seen of the model
SCALE_STEP, POSITIONS, STARTS = 1.1, 7, 6
OUTLINE_COST = 2  # against 1 for a wrong colour, which a bug in the shading may cause
_MOVES = [move for move in product((0, 1, -1), repeat=3) if any(move)]

Guess = tuple[float, float, float]  # pixels for one of the chart's, and where the chart's corner is
Sample = tuple[float, float, Pixel | None]  # None for the background


def cropped_placement(scene: TriangleScene, got: Image, drawn: Mask, box: Box) -> Placement:
    side = (CHART_SIDE, CHART_SIDE)
    charted = fit(rotated_points(scene), side, fill=0.98)
    frame = prepare(evolve(scene, size=side, placement=charted))
    chart = Image(side, [row for band in bands(frame) for row in paint_band(frame, band)])
    mask = covered(frame.scene, charted)

    def sampled(places: list[At]) -> list[Sample]:
        return [(x + 0.5, y + 0.5, got.pixel(x, y) if drawn[y][x] else None) for x, y in places]

    def cost(guess: Guess, samples: list[Sample]) -> int:
        zoom, left, top = guess
        total = 0
        for x, y, colour in samples:
            u, v = int((x - left) // zoom), int((y - top) // zoom)
            if not (0 <= u < CHART_SIDE and 0 <= v < CHART_SIDE and mask[v][u]):
                total += OUTLINE_COST if colour else 0
            else:
                total += OUTLINE_COST if colour is None else not alike(colour, chart.pixel(u, v))
        return total

    def descended(guess: Guess, samples: list[Sample], steps: list[float]) -> Guess:
        middle = ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        for step in steps:
            guess = min(
                guess, *_around(guess, step, middle, got.size), key=lambda g: cost(g, samples)
            )
        return guess

    coarse = sampled(anywhere(got.size, COARSE_SAMPLES))
    medium = sampled(anywhere(got.size, 3 * COARSE_SAMPLES))
    starts = sorted(
        _guesses(solid_box(mask) or (0, 0, 1, 1), box, got.size), key=lambda g: cost(g, coarse)
    )
    reach = max(got.size) / 16
    found = [
        descended(g, medium, [reach, reach, reach / 2, reach / 2, reach / 4])
        for g in starts[:STARTS]
    ]
    fine = medium + sampled(_on_edges(got))
    steps = [reach / 2**k for k in range(2, 12) for _ in range(2) if reach / 2**k >= 0.12]
    zoom, left, top = descended(min(found, key=lambda g: cost(g, fine)), fine, steps)
    # Short numbers, since they are printed for people to pass back.
    scale = float(f"{zoom * charted.scale:.6g}")
    stretch = scale / charted.scale
    return Placement(
        scale, round(left + stretch * charted.x, 2), round(top + stretch * charted.y, 2)
    )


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
        for x, y in anywhere(got.size, 40 * FINE_SAMPLES)
        for other in ((x + 1, y), (x, y + 1))
        if other[0] < width and other[1] < height and not alike(got.pixel(x, y), got.pixel(*other))
        for at in ((x, y), other)
    ]
    return sample_of(found, FINE_SAMPLES)
