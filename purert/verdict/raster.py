"""What a right rasteriser could give for a pixel, by the course's allowances and by rounding."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product
from math import hypot

from attrs import evolve

from purert.physics import Texture
from purert.pictures.film import Pixel
from purert.pictures.image import Image, Row, over_backdrop
from purert.pipeline import Reference
from purert.raster.bands import ROWS, bands_of
from purert.raster.fragments import RasterSteps, paint, steps_for
from purert.raster.geometry import Corner, Facet
from purert.raster.model import RasterScene, Rgba
from purert.verdict.marks import distance

LEVELS = 5  # the course compares pictures at 2%
NUDGE = 2e-4  # of a sample: more than the rounding of 32-bit floats, and less than any mistake
DEPTH_NUDGE = 1e-6
PATIENCE, FEW_FACETS = 50, 6
AROUND = tuple(product((-1, 0, 1), repeat=2))


def _is_exact(facet: Facet) -> bool:
    """Whether floats hold its corners and slopes exactly. Then the fill rule alone decides."""
    slopes = [
        (a[0] - b[0]) / (a[1] - b[1]) for a, b in combinations(facet.corners, 2) if a[1] != b[1]
    ]
    numbers = (*slopes, *(n for corner in facet.corners for n in corner[:2]))
    return all((256.0 * number).is_integer() for number in numbers)


def _nudged(facet: Facet, across: float, down: float) -> Facet:
    moved = [(x + across, y + down, *rest) for x, y, *rest in facet.corners]
    return facet if _is_exact(facet) else facet._replace(corners=moved)


def gap(x: float, y: float, a: Corner, b: Corner) -> float:
    """From a point to a stretch of a line."""
    across, down = b[0] - a[0], b[1] - a[1]
    share = ((x - a[0]) * across + (y - a[1]) * down) / (across * across + down * down or 1.0)
    share = min(1.0, max(0.0, share))
    return hypot(a[0] + share * across - x, a[1] + share * down - y)


def _shifted(steps: RasterSteps, columns: int, rows: int) -> RasterSteps:
    def texel(texture: Texture, s: float, t: float, is_srgb: bool) -> Rgba:
        return steps.texel(
            texture, s + columns / texture.size[0], t + rows / texture.size[1], is_srgb
        )

    return evolve(steps, texel=texel)


def _biased(steps: RasterSteps, bias: float) -> RasterSteps:
    return evolve(
        steps, is_nearer=lambda z, stored: steps.is_nearer(z + bias * (z != stored), stored)
    )


def reference(scene: RasterScene, got: Image | None, backdrop: Pixel | None) -> Reference:
    steps, bands, (width, height), n = (
        steps_for(scene),
        cache(partial(bands_of, scene)),
        scene.size,
        scene.fsaa,
    )

    def seen(row: Row) -> bytes:
        return over_backdrop(row, backdrop) if backdrop else row.colours

    @cache
    def whole_row(y: int) -> bytes:
        return seen(*paint(steps, scene, bands()[y // ROWS][1], range(width), range(y, y + 1)))

    def row(columns: Sequence[int], y: int) -> bytes:
        return b"".join(whole_row(y)[3 * x : 3 * x + 3] for x in columns)

    def others(x: int, y: int) -> Iterator[bytes]:
        def drawn(own: RasterSteps, facets: Sequence[Facet]) -> bytes:
            return seen(*paint(own, scene, facets, range(x, x + 1), range(y, y + 1)))

        near = [
            facet
            for facet in bands()[y // ROWS][1]
            if min(c[0] for c in facet.corners) <= n * (x + 2)
            and n * (x - 2) <= max(c[0] for c in facet.corners)
        ]
        yield drawn(steps, near)
        if any(facet.primitive.texture for facet in near):
            yield from (drawn(_shifted(steps, *shift), near) for shift in AROUND)
        for across, down in AROUND:
            nudged = [_nudged(facet, NUDGE * across, 0.7 * NUDGE * down) for facet in near]
            yield drawn(steps, nudged)
            for at in range(
                len(near) * (len(near) <= FEW_FACETS)
            ):  # each is rounded in its own way
                yield drawn(steps, [*near[:at], nudged[at], *near[at + 1 :]])
        yield from (drawn(_biased(steps, way * DEPTH_NUDGE), near) for way in (-1, 1))
        # An edge that clipping made may be a pixel off.
        cut = {
            id(f.primitive) for f in near if any(gap(n * x, n * y, *edge) <= n for edge in f.cuts)
        }
        for own in cut:
            yield drawn(steps, [facet for facet in near if id(facet.primitive) != own])
        inside = (
            (x + a, y + b) for a, b in AROUND if cut and 0 <= x + a < width and 0 <= y + b < height
        )
        yield from (row([a], b) for a, b in inside)

    def tolerates(x: int, y: int, own: Pixel) -> bool:
        return any(distance(own, (r, g, b)) <= LEVELS for r, g, b in others(x, y))

    return Reference(row, tolerates, PATIENCE)
