"""A short cut past the octree for the many rays that start at the eye or end at a light.

The directions from such a point are sorted onto the six faces of a cube around it. On a face, a
direction is a pair of slopes (u, v), and a grid of cells lists the objects that may show there,
nearest first. This is the light buffer of Haines and Greenberg. `search` looks rays up in it.
"""

from collections.abc import Iterator, Sequence
from math import inf, sqrt
from operator import attrgetter

from attrs import evolve

from purert.physics import Point, magnitude
from purert.shapes import Patch, Polygon, Sphere
from purert.world import indexed
from purert.world_base import MARGIN, DirectionMap, Face, Footprint, Object, Scene

CELLS_PER_OBJECT = 4
LEAST_CELLS = 256  # on a face; among a few objects, finer cells still spare tests
COPIES_PER_OBJECT = 32  # in all the cells together; it makes cells coarser where objects overlap
SAMPLES_PER_OBJECT = 6  # with fewer in the picture, a map costs more time than it saves
LEAST_SAMPLES = 1000
MOST_MAPPED = 250_000  # objects, over all the maps of a scene; it bounds their memory
_WIDEST = 1.0 + MARGIN  # slope on a face
_NO_FACE = Face(inf, -inf, inf, -inf, 0.0, 0.0, ())


def with_direction_maps(scene: Scene) -> Scene:
    """The same scene, with as many maps as its picture repays and memory allows."""
    index = scene.index
    held = len(scene.objects) - len(index.loose)
    samples = scene.size[0] * scene.size[1] * (scene.rays or scene.conventions.grid**2)
    if index.maps or not held or samples < max(LEAST_SAMPLES, SAMPLES_PER_OBJECT * held):
        return scene
    points = [scene.camera.eye, *(light.position for light in scene.lights if not light.distant)]
    return with_maps_from(scene, list(dict.fromkeys(points))[: MOST_MAPPED // (held + LEAST_CELLS)])


def with_maps_from(scene: Scene, points: Sequence[Point]) -> Scene:
    index = scene.index
    loose = set(map(id, index.loose))
    held = [obj for obj in scene.objects if id(obj) not in loose]
    maps: dict[Point | None, DirectionMap] = {
        point: _map_from(point, held) for point in points if magnitude(point) < index.range
    }
    return evolve(scene, index=evolve(index, maps=maps))


def _map_from(point: Point, objects: Sequence[Object]) -> DirectionMap:
    faces: list[list[Footprint]] = [[] for _ in range(6)]
    for obj in objects:
        for face, footprint in _footprints(point, obj):
            faces[face].append(footprint)
    return tuple(map(_face, faces))


def _footprints(point: Point, obj: Object) -> Iterator[tuple[int, Footprint]]:
    """Each face on which an object may show, and a rectangle around it there."""
    px, py, pz = point
    (x0, y0, z0), (x1, y1, z1) = obj.box
    low, high = (x0 - px, y0 - py, z0 - pz), (x1 - px, y1 - py, z1 - pz)
    gaps = (max(0.0, low[0], -high[0]), max(0.0, low[1], -high[1]), max(0.0, low[2], -high[2]))
    x, y, z, radius_squared = obj.ball
    nearest = max(
        sqrt(gaps[0] * gaps[0] + gaps[1] * gaps[1] + gaps[2] * gaps[2]),
        sqrt((x - px) ** 2 + (y - py) ** 2 + (z - pz) ** 2) - sqrt(radius_squared),
    )
    widest_gap = max(gaps)
    for ahead, across, up in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        for face, farthest in ((2 * ahead, high[ahead]), (2 * ahead + 1, -low[ahead])):
            if farthest < widest_gap:  # another coordinate is the larger one all over the box
                continue
            if gaps[ahead] <= 1e3 * MARGIN * obj.reach:  # it reaches round beside the point
                yield face, Footprint(nearest, -_WIDEST, _WIDEST, -_WIDEST, _WIDEST, obj)
                continue
            slack = 4.0 * MARGIN * obj.reach / gaps[ahead]
            left, right = _slopes(point, obj, across, ahead, slack)
            bottom, top = _slopes(point, obj, up, ahead, slack)
            if left <= right and bottom <= top:
                yield face, Footprint(nearest, left, right, bottom, top, obj)


def _slopes(
    point: Point, obj: Object, across: int, ahead: int, slack: float
) -> tuple[float, float]:
    """The least and greatest of across / ahead, over an object that is all to one side."""
    shape = obj.shape.polygon if type(obj.shape) is Patch else obj.shape
    from_x, from_w = point[across], point[ahead]
    if type(shape) is Sphere:  # the two tangents of a circle
        x, w, radius_squared = obj.ball[across] - from_x, obj.ball[ahead] - from_w, obj.ball[3]
        clearance = w * w - radius_squared
        spread = sqrt(radius_squared * (x * x + clearance))
        slopes = [(x * w - spread) / clearance, (x * w + spread) / clearance]
    elif type(shape) is Polygon and not shape.warp:
        slopes = [(p[across] - from_x) / (p[ahead] - from_w) for p in shape.vertices]
    else:
        slopes = [(p[across] - from_x) / (q[ahead] - from_w) for p in obj.box for q in obj.box]
    return max(min(slopes) - slack, -_WIDEST), min(max(slopes) + slack, _WIDEST)


def _face(footprints: list[Footprint]) -> Face:
    if not footprints:
        return _NO_FACE
    left, right = min(o.left for o in footprints), max(o.right for o in footprints)
    bottom, top = min(o.bottom for o in footprints), max(o.top for o in footprints)
    width, height = right - left + MARGIN, top - bottom + MARGIN
    cells = max(LEAST_CELLS, CELLS_PER_OBJECT * len(footprints))
    side = int(sqrt(cells))
    # A footprint is copied into a cell more than its width, times a cell more than its height.
    areas = spans = 0.0
    for footprint in footprints:
        across, up = (
            (footprint.right - footprint.left) / width,
            (footprint.top - footprint.bottom) / height,
        )
        areas, spans = areas + across * up, spans + across + up
    while side > 1 and (areas * side + spans) * side > COPIES_PER_OBJECT * len(footprints) + cells:
        side = side * 3 // 4
    per_u, per_v = side / width, side / height
    rows: list[list[list[Footprint]]] = [[[] for _ in range(side + 1)] for _ in range(side + 1)]
    for footprint in sorted(footprints, key=attrgetter("nearest")):
        first, last = int((footprint.left - left) * per_u), int((footprint.right - left) * per_u)
        for row in rows[
            int((footprint.bottom - bottom) * per_v) : int((footprint.top - bottom) * per_v) + 1
        ]:
            for cell in row[first : last + 1]:
                cell.append(footprint)
    return Face(left, right, bottom, top, per_u, per_v, tuple(tuple(map(tuple, r)) for r in rows))


def for_drawing(scene: Scene) -> Scene:
    """The scene with every short cut that a whole picture of it repays."""
    return with_direction_maps(indexed(scene))
