"""A picture in bands of rows, each with just the triangles that reach it."""

from math import floor

from purert.raster.geometry import Facet, facets_of
from purert.raster.model import RasterScene

ROWS = 8  # of pixels in a band
Band = tuple[range, list[Facet]]


def bands_of(scene: RasterScene) -> list[Band]:
    height = scene.size[1]
    bands: list[Band] = [
        (range(top, min(height, top + ROWS)), []) for top in range(0, height, ROWS)
    ]
    for facet in (facet for each in scene.primitives for facet in facets_of(scene, each)):
        downs = [corner[1] for corner in facet.corners]
        first, last = (floor(y / (ROWS * scene.fsaa)) for y in (min(downs) - 1.0, max(downs) + 1.0))
        for _, own in bands[max(0, first) : max(0, last + 1)]:
            own.append(facet)
    return bands
