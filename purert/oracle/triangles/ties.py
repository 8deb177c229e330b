"""Two faces at one and the same depth, which rounding may part.

A program that steps z along edges gets that very z for both, and so must show the earlier face. One
that weighs the three corners gets it only to the last digit, and shows now one and now the other.
"""

from functools import cache

from purert.oracle.marks import Tolerates, alike, anywhere
from purert.oracle.triangles.tolerance import REACH, Judge, window
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.zbuffer import NOTHING

SAMPLES = 4000
LEAST_WON = 0.1  # of where both lie, that must show the earlier face


def with_noisy_ties(judge: Judge, drawn: Image) -> Tolerates:
    """The judge's tolerance, and the later face of a tie as long as it does not always win."""
    labels, facets = judge.layout.labels, judge.frame.facets

    @cache
    def is_noisy(first: int, later: int) -> bool:
        depths = {corner[2] for label in (first, later) for corner in facets[label].corners}
        if len(depths) > 1 or facets[later].hidden:
            return False
        won = [
            alike(drawn.pixel(x, y), judge.colour(first, x, y))
            for x, y in places()
            if labels[y][x] == first
            and judge.lies_well_within(later, x, y)
            and len(set(window(labels, x, y, REACH))) == 1
        ]
        return sum(won) > LEAST_WON * len(won)

    places = cache(lambda: anywhere(drawn.size, SAMPLES))

    def tolerates(x: int, y: int, got: Pixel) -> bool:
        seen = labels[y][x]
        return judge.tolerates(x, y, got) or (
            seen != NOTHING and any(is_noisy(seen, label) for label in judge.facets_like(x, y, got))
        )

    return tolerates
