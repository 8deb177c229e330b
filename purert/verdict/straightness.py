"""An edge that clipping made may be a pixel off, but it must be straight."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import ceil, floor, hypot

from purert.camera import Size
from purert.pictures.film import Pixel
from purert.pictures.image import over_backdrop
from purert.pictures.ppm_reader import Broken
from purert.raster.bands import ROWS, Band, bands_of
from purert.raster.fragments import paint, steps_for
from purert.raster.geometry import Corner
from purert.raster.model import Primitive, RasterScene
from purert.verdict.marks import TOLERATED, At, Marking, distance
from purert.verdict.raster import LEVELS, gap

REACH = 1.5  # pixels, on either side of the edge
SHIFTS = [k / 8 for k in range(-12, 13)]  # of each of its ends
LEAST_ASTRAY, ASTRAY_SHARE = 3, 0.05  # of the pixels along it


def ragged(scene: RasterScene, marking: Marking, backdrop: Pixel | None) -> Broken | None:
    """With `fsaa`, a pixel does not say which of its samples are covered."""
    off = [
        at
        for at in marking.where(TOLERATED)
        if distance(marking.expected.pixel(*at), marking.got.pixel(*at)) > LEVELS
    ]
    if not off or scene.fsaa > 1:
        return None
    bands = bands_of(scene)
    cuts = {edge: facet.primitive for _, own in bands for facet in own for edge in facet.cuts}
    for edge, primitive in cuts.items():
        if sum(gap(*at, *edge) <= REACH for at in off) >= LEAST_ASTRAY:
            others = [other for other in cuts if other != edge]
            beside = [
                at for at in _along(edge, scene.size) if all(gap(*at, *o) > REACH for o in others)
            ]
            shown = _shown(scene, bands, primitive, marking, backdrop, beside)
            if _astray(edge, shown) >= max(LEAST_ASTRAY, ASTRAY_SHARE * len(shown)):
                ends = " to ".join(f"({corner[0]:.0f}, {corner[1]:.0f})" for corner in edge)
                problem = (
                    f"The edge that clipping made from {ends} is ragged, and should be straight."
                )
                return Broken("ragged-edge", problem, "clipping")
    return None


def _coordinates(edge: tuple[Corner, Corner], x: int, y: int) -> tuple[float, float]:
    """The share of the way along an edge, and the distance to one side."""
    (x0, y0, *_), (x1, y1, *_) = edge
    across, down, size = x1 - x0, y1 - y0, hypot(x1 - x0, y1 - y0) or 1.0
    along, aside = (x - x0) * across + (y - y0) * down, (x - x0) * down - (y - y0) * across
    return along / size / size, aside / size


def _along(edge: tuple[Corner, Corner], size: Size) -> Iterator[At]:
    """The pixels beside it, but for those at its ends."""
    spans = (sorted(corner[k] for corner in edge) for k in (0, 1))
    box = (
        range(max(0, floor(a) - 1), min(side, ceil(b) + 2))
        for (a, b), side in zip(spans, size, strict=True)
    )
    for x, y in product(*box):
        if gap(x, y, *edge) <= REACH and all(hypot(x - c[0], y - c[1]) > 3 * REACH for c in edge):
            yield x, y


def _shown(
    scene: RasterScene,
    bands: Sequence[Band],
    primitive: Primitive,
    marking: Marking,
    backdrop: Pixel | None,
    places: Sequence[At],
) -> dict[At, bool]:
    """Whether the picture has the primitive, at those of the places near which it would stand out."""
    steps = steps_for(scene)

    def without(x: int, y: int) -> Pixel:
        facets = [facet for facet in bands[y // ROWS][1] if facet.primitive is not primitive]
        (row,) = paint(steps, scene, facets, range(x, x + 1), range(y, y + 1))
        red, green, blue = over_backdrop(row, backdrop) if backdrop else row.colours
        return red, green, blue

    bare = {at: without(*at) for at in places}
    plain = {at for at in places if distance(marking.expected.pixel(*at), bare[at]) > 4 * LEVELS}
    telling = (at for at in places if at in plain or not plain.isdisjoint(marking.around(*at)))
    return {at: distance(marking.got.pixel(*at), bare[at]) > LEVELS for at in telling}


def _astray(edge: tuple[Corner, Corner], shown: Mapping[At, bool]) -> int:
    """The fewest pixels that a straight line leaves on the wrong side."""
    points = [(*_coordinates(edge, *at), is_shown) for at, is_shown in shown.items()]
    counts = (
        sum(
            (aside > first + along * (last - first)) == is_shown
            for along, aside, is_shown in points
        )
        for first, last in product(SHIFTS, repeat=2)
    )
    return min(min(count, len(points) - count) for count in counts)
