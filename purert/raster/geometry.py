"""From a primitive to triangles on the screen: transform, clip, divide and cull."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from purert.raster.model import Primitive, RasterScene, Vertex
from purert.zbuffer.geometry import turn

# x and y in samples, the depth, then 1/w and the attributes over w. Without `hyp`, that w is 1.
Corner = tuple[float, ...]


class Facet(NamedTuple):
    corners: Sequence[Corner]
    primitive: Primitive
    cuts: Sequence[tuple[Corner, Corner]] = ()  # the primitive's edges that clipping made


def transform(matrix: Sequence[float], vertex: Vertex) -> Vertex:
    (x, y, z, w), m = vertex[:4], matrix
    moved = [m[k] * x + m[k + 4] * y + m[k + 8] * z + m[k + 12] * w for k in range(4)]
    return (*moved, *vertex[4:])


def clip(polygon: Sequence[Vertex]) -> Sequence[Vertex]:
    """The part within −w ≤ x, y, z ≤ w, one plane after another."""
    for axis, sign in product(range(3), (1.0, -1.0)):
        distances = [vertex[3] + sign * vertex[axis] for vertex in polygon]
        if min(distances, default=0.0) >= 0.0:
            continue
        kept = []
        for (a, of_a), (b, of_b) in pairwise(
            [*zip(polygon, distances, strict=True), (polygon[0], distances[0])]
        ):
            kept += [a] if of_a >= 0.0 else []
            if of_a * of_b < 0.0:  # the same from either end, so that neighbours agree
                kept.append(
                    tuple((of_b * p - of_a * q) / (of_b - of_a) for p, q in zip(a, b, strict=True))
                )
        polygon = kept
    return [vertex for vertex in polygon if vertex[3] > 0.0]


def divide(scene: RasterScene, vertex: Vertex) -> Corner:
    (x, y, z, w), (width, height) = vertex[:4], scene.size
    share = 1.0 / w if "hyp" in scene.modes else 1.0
    across, down = (x / w + 1.0) * width * scene.fsaa / 2, (y / w + 1.0) * height * scene.fsaa / 2
    return (across, down, z / w, share, *[share * each for each in vertex[4:]])


def is_culled(scene: RasterScene, corners: Sequence[Corner]) -> bool:
    return "cull" in scene.modes and turn(*corners) > 0


def square(centre: Corner, side: float) -> list[Corner]:
    """A point's corners. (s, t) runs from (0, 0) at its top left to (1, 1)."""
    x, y, depth, share, *colour, _, _ = centre
    return [
        (x + (s - 0.5) * side, y + (t - 0.5) * side, depth, share, *colour, share * s, share * t)
        for s, t in ((0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0))
    ]


def facets_of(scene: RasterScene, primitive: Primitive) -> Iterator[Facet]:
    whole = [transform(primitive.matrix, vertex) for vertex in primitive.vertices]
    polygon = clip(whole) if "frustum" in scene.modes else whole
    corners = [divide(scene, vertex) for vertex in polygon]
    made = [c for c, vertex in zip(corners, polygon, strict=True) if vertex not in whole]
    cuts = [(a, b) for a, b in pairwise([*corners, *corners[:1]]) if a in made and b in made]
    if corners and len(whole) == 1:
        corners = square(corners[0], primitive.side * scene.fsaa)
    for second, third in pairwise(corners[1:]):
        if not is_culled(scene, triangle := (corners[0], second, third)):
            yield Facet(triangle, primitive, cuts)
