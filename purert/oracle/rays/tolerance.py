"""What a correct ray tracer with other rounding could give for a pixel."""

from collections.abc import Callable, Iterator
from functools import partial

from purert.oracle.marks import distance, is_between
from purert.oracle.rays.wrappers import changing_hits, lifted, picking
from purert.pictures.film import Pixel
from purert.ray_trace import Crossing
from purert.tracer.shading import Hit, Steps

Paint = Callable[[Steps, float, float], Pixel]

NEARBY = 1 / 16  # of a pixel
# Sixteen places around the sample, the farthest first, as they settle most pixels.
OFFSETS = tuple(
    (reach * across, reach * down)
    for reach in (NEARBY, NEARBY / 4)
    for across, down in ((1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1))
)
LIFTS = (1e-4, 1e-3)
COINCIDENT = 2e-6  # of the coordinates: some thirty units in the last place of a 32-bit float


def tolerance(plain: Steps, paint: Paint) -> Callable[[int, int, Pixel], bool]:
    lifts = [changing_hits(plain, lifted(up), lifted(up), lifted(-up)) for up in LIFTS]
    late_starts = [changing_hits(plain, *[partial(_starting_at, time)] * 3) for time in LIFTS]
    other_surfaces = [picking(plain, partial(_coincident, which)) for which in (-1, 1, 2)]

    def nearby(x: int, y: int) -> Iterator[Pixel]:
        for steps in (*lifts, *late_starts):
            yield paint(steps, x, y)
        for steps in (plain, *lifts):
            for across, down in OFFSETS:
                yield paint(steps, x + across, y + down)

    def tolerates(x: int, y: int, got: Pixel) -> bool:
        seen = [paint(plain, x, y)]
        for steps in other_surfaces:
            other = paint(steps, x, y)
            if distance(got, other) <= 1:
                return True
            if other == seen[0]:  # nothing coincides here
                break
        for pixel in nearby(x, y):
            if pixel not in seen:
                seen.append(pixel)
                if is_between(got, seen):
                    return True
        return False

    return tolerates


def _starting_at(time: float, hit: Hit) -> Hit:
    return (*hit[:5], max(time, hit[5]))


def _coincident(which: int, crossings: list[Crossing]) -> Crossing:
    """One of the surfaces that 32-bit floats cannot tell from the nearest, by position in the file."""
    first, nearest = crossings[0]
    tied = [
        (time, obj)
        for time, obj in crossings
        if time - first <= COINCIDENT * max(first, obj.reach, nearest.reach)
    ]
    tied.sort(key=lambda crossing: crossing[1].order)
    return tied[min(which, len(tied) - 1)]
