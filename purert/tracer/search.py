"""What a ray hits first, and what stands between a point and a light, found quickly.

`ray_trace` states the same plainly, and property tests hold the two equal.
"""

from collections.abc import Callable, Sequence
from math import floor, inf, sqrt

from purert.physics import (
    BLACK,
    DOUBLE_RES,
    ROUNDING_SHARE,
    WHITE,
    Colour,
    Point,
    Vector,
    last_tie,
    multiply,
)
from purert.shapes import Sphere
from purert.tracer.tree_walk import search_tree
from purert.world_base import Crossing, DirectionMap, Index, Object, Scene, in_order, is_opaque_back


def nearest_crossing(
    scene: Scene, origin: Point, direction: Vector, t_min: float
) -> Crossing | None:
    """The first surface that a ray of unit direction sees after `t_min`.

    Of those met at the same time, as far as rounding can tell, the earliest in the file wins.
    """
    index, hides_backs = scene.index, scene.conventions.back_faces == "hidden"
    if origin is scene.camera.eye and (faces := index.maps.get(origin)):
        found = _seen_in_map(index, faces, origin, direction, t_min, hides_backs)
    else:
        found = search_tree(
            index, origin, direction, t_min, inf, _until_front if hides_backs else _until_tie
        )
    if not found:
        return None
    if len(found) == 1:
        return found[0]
    first, winner = found[0]
    for time, obj in found:
        if time < first:
            first, winner = time, obj
    t_max, when = last_tie(first, t_min), first
    for time, obj in found:
        if time <= t_max and obj.order < winner.order:
            when, winner = time, obj
    return when, winner


def search_among(objects: Sequence[Object]) -> Callable[[Point, Vector, float], Crossing | None]:
    """The same for so few objects that a tree would not pay, and a `t_min` well above rounding."""
    balls = [(*o.shape.centre, o.shape.radius**2, o) for o in objects if type(o.shape) is Sphere]
    others = [(o.shape.crossings, o) for o in objects if type(o.shape) is not Sphere]

    def nearest(origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        ox, oy, oz = origin
        dx, dy, dz = direction
        t_max, found = inf, None
        for x, y, z, radius_squared, obj in balls:
            x, y, z = x - ox, y - oy, z - oz
            closest = x * dx + y * dy + z * dz
            if (square := closest * closest + radius_squared - x * x - y * y - z * z) > 0.0:
                half_chord = sqrt(square)
                if (time := closest - half_chord) <= t_min:
                    time = closest + half_chord
                if t_min < time < t_max:
                    t_max, found = time, obj
        for crossings, obj in others:
            if (times := crossings(origin, direction, t_min, t_max)) and times[0] < t_max:
                t_max, found = times[0], obj
        return None if found is None else (t_max, found)

    return nearest


def _seen_in_map(
    index: Index,
    faces: DirectionMap,
    origin: Point,
    direction: Vector,
    t_min: float,
    hides_backs: bool,
) -> list[Crossing]:
    """`search_tree`, for a ray that leaves the map's point."""
    dx, dy, dz = direction
    xx, yy, zz = dx * dx, dy * dy, dz * dz
    if zz >= xx and zz >= yy:
        face, u, v = faces[4 if dz > 0.0 else 5], dx / dz, dy / dz
    elif xx >= yy:
        face, u, v = faces[0 if dx > 0.0 else 1], dy / dx, dz / dx
    else:
        face, u, v = faces[2 if dy > 0.0 else 3], dz / dy, dx / dy
    found, t_max = [], inf
    if face.left <= u <= face.right and face.bottom <= v <= face.top:
        row = face.rows[floor((v - face.bottom) * face.rows_per_slope)]
        for footprint in row[floor((u - face.left) * face.columns_per_slope)]:
            if footprint.left <= u <= footprint.right and footprint.bottom <= v <= footprint.top:
                if footprint.nearest > t_max + t_min:
                    break
                obj = footprint.obj
                for time in obj.shape.crossings(origin, direction, t_min, t_max):
                    if time <= t_max and not (
                        hides_backs and is_opaque_back(obj, origin, direction, time)
                    ):
                        found.append((time, obj))
                        t_max = last_tie(time, t_min)
    for obj in index.loose:
        for time in obj.shape.crossings(origin, direction, t_min, t_max):
            if not (hides_backs and is_opaque_back(obj, origin, direction, time)):
                found.append((time, obj))
    return found


def _until_tie(time: float, obj: Object, origin: Point, direction: Vector, t_min: float) -> float:
    return last_tie(time, t_min)


def _until_front(
    time: float, obj: Object, origin: Point, direction: Vector, t_min: float
) -> float | None:
    return None if is_opaque_back(obj, origin, direction, time) else last_tie(time, t_min)


def shadow_crossings(
    scene: Scene,
    origin: Point,
    direction: Vector,
    t_min: float,
    distance: float,
    end: Point | None = None,
) -> list[Crossing]:
    """What a ray crosses strictly before `distance`: all the glass, or else one opaque surface.

    `end` is where the ray is at `distance`, if that is known. There may be a map from there.
    """
    t_max = distance * (1.0 - DOUBLE_RES) - t_min
    index = scene.index
    if not (faces := index.maps.get(end)) or distance >= index.range:
        return search_tree(index, origin, direction, t_min, t_max, _until_opaque)
    # Most rays are these, so the map is read here, without a call. It looks back along the ray.
    dx, dy, dz = direction
    xx, yy, zz = dx * dx, dy * dy, dz * dz
    if zz >= xx and zz >= yy:
        face, u, v = faces[5 if dz > 0.0 else 4], dx / dz, dy / dz
    elif xx >= yy:
        face, u, v = faces[1 if dx > 0.0 else 0], dy / dx, dz / dx
    else:
        face, u, v = faces[3 if dy > 0.0 else 2], dz / dy, dx / dy
    found = []
    if face.left <= u <= face.right and face.bottom <= v <= face.top:
        row = face.rows[floor((v - face.bottom) * face.rows_per_slope)]
        for footprint in row[floor((u - face.left) * face.columns_per_slope)]:
            if footprint.nearest > distance:
                break
            if footprint.left <= u <= footprint.right and footprint.bottom <= v <= footprint.top:
                obj = footprint.obj
                for time in obj.shape.crossings(origin, direction, t_min, t_max):
                    if obj.material.transmit == BLACK:
                        return [(time, obj)]
                    found.append((time, obj))
    ox, oy, oz = origin
    for nx, ny, nz, height, obj in index.sided:
        gap = height - (nx * ox + ny * oy + nz * oz)
        if abs(gap) > ROUNDING_SHARE * t_min and gap * (nx * dx + ny * dy + nz * dz) >= 0.0:
            for time in obj.shape.crossings(origin, direction, t_min, t_max):
                if obj.material.transmit == BLACK:
                    return [(time, obj)]
                found.append((time, obj))
    return found


def _until_opaque(
    time: float, obj: Object, origin: Point, direction: Vector, t_min: float
) -> float:
    return -inf if obj.material.transmit == BLACK else inf


def all_crossings(
    scene: Scene, origin: Point, direction: Vector, t_min: float, both_sides: bool = False
) -> list[Crossing]:
    """Every surface that a ray could see, in order of time."""
    hide_backs = scene.conventions.back_faces == "hidden" and not both_sides
    return in_order(
        (time, obj)
        for time, obj in search_tree(scene.index, origin, direction, t_min, inf, lambda *_: inf)
        if not (hide_backs and is_opaque_back(obj, origin, direction, time))
    )


def filtering(scene: Scene, crossings: list[Crossing]) -> list[Crossing]:
    """The crossings of a shadow ray that count, in order."""
    if scene.conventions.glass_shadow != "per_object":
        return in_order(crossings)
    firsts: dict[int, Crossing] = {}
    for time, obj in in_order(crossings):
        firsts.setdefault(id(obj), (time, obj))
    return list(firsts.values())


def shadow_filter(scene: Scene, crossings: list[Crossing]) -> Colour:
    """The share of a light that gets past some surfaces: the product of their `transmit`."""
    for _, obj in crossings:
        if obj.material.transmit == BLACK or scene.conventions.glass_shadow == "opaque":
            return BLACK
    share = WHITE
    for _, obj in filtering(scene, crossings):
        share = multiply(share, obj.material.transmit)
    return share
