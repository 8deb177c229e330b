"""Two faces at one and the same depth, which rounding may part.

A program that steps z along edges gets that very z for both, and so must show the earlier face. One
that weighs the three corners gets it only to the last digit, and shows now one and now the other.
"""

from functools import cache

from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pipeline import Reference
from purert.verdict.marks import Tolerates, alike, anywhere
from purert.verdict.triangles.tolerance import REACH, Facets, window
from purert.zbuffer import NOTHING, TriangleScene

SAMPLES = 4000
# In wrong pixels; far more than for rays, since each costs no more than a few lookups.
LEAST_PATIENCE, MOST_PATIENCE, PIXELS_PER_PATIENCE = 400, 4000, 40
LEAST_WON = 0.1  # of where both lie, that must show the earlier face


def with_noisy_ties(view: Facets, drawn: Image) -> Tolerates:
    """The usual tolerance, and the later face of a tie as long as it does not always win."""
    labels, facets = view.layout.labels, view.frame.facets

    @cache
    def is_noisy(first: int, later: int) -> bool:
        depths = {corner[2] for label in (first, later) for corner in facets[label].corners}
        if len(depths) > 1 or facets[later].hidden:
            return False
        won = [
            alike(drawn.pixel(x, y), view.colour(first, x, y))
            for x, y in places()
            if labels[y][x] == first
            and view.lies_well_within(later, x, y)
            and len(set(window(labels, x, y, REACH))) == 1
        ]
        return sum(won) > LEAST_WON * len(won)

    places = cache(lambda: anywhere(drawn.size, SAMPLES))

    def tolerates(x: int, y: int, got: Pixel) -> bool:
        seen = labels[y][x]
        return view.tolerates(x, y, got) or (
            seen != NOTHING and any(is_noisy(seen, label) for label in view.facets_like(x, y, got))
        )

    return tolerates


def reference(scene: TriangleScene, drawn: Image | None, backdrop: Pixel | None) -> Reference:
    """Next to an edge, a pixel is given the colour of whichever side the program has there."""
    view, earned = Facets.of(scene), scene.size[0] * scene.size[1] // PIXELS_PER_PATIENCE

    def pixel(x: int, y: int) -> Pixel:
        if drawn is None:
            return view.colour(view.layout.labels[y][x], x, y)
        return view.nearest_to(x, y, drawn.pixel(x, y))

    return Reference(
        lambda columns, y: b"".join(bytes(pixel(x, y)) for x in columns),
        with_noisy_ties(view, drawn) if drawn else view.tolerates,
        min(MOST_PATIENCE, max(LEAST_PATIENCE, earned)),
        lambda: Image(scene.size, view.rows()),
    )
