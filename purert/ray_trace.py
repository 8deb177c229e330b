"""What a ray hits first, and what stands between a point and a light."""

from collections.abc import Iterable, Sequence
from math import inf

from purert.physics import (
    BLACK,
    DOUBLE_RES,
    ROUNDING_SHARE,
    WHITE,
    Colour,
    Light,
    Point,
    Ray,
    Vector,
    add_scaled,
    dot,
    length,
    multiply,
    position_at,
    scale,
    subtract,
    zero_time,
)
from purert.shapes.voxel import Voxel, is_in_voxel
from purert.tracer.tree_walk import candidates
from purert.world import get_leaf_containing
from purert.world_base import Object, OctTree, Scene, contains

Intersection = tuple[Object, float, Vector]  # the object, the time, the unit normal on its front
Crossing = tuple[float, Object]

_SAME_TIME = 1.0 + ROUNDING_SHARE * DOUBLE_RES


def nearest_crossing(
    scene: Scene, origin: Point, direction: Vector, zero: float
) -> Crossing | None:
    """The first surface that a ray of unit direction sees after time `zero`.

    Of those met at the same time, as far as rounding can tell, the earliest in the file wins.
    """
    hide_backs = scene.conventions.back_faces == "hidden"
    found: list[Crossing] = []
    before = inf
    for batch, covered in candidates(scene, origin, direction, zero, inf):
        for obj in batch:
            for time in obj.shape.crossings(origin, direction, zero, before):
                if hide_backs and is_opaque_back(
                    obj, add_scaled(origin, time, direction), direction
                ):
                    continue
                just_after = time * _SAME_TIME + ROUNDING_SHARE * zero
                if just_after < before:
                    before = just_after
                    if found:
                        found = [tied for tied in found if tied[0] <= just_after]
                found.append((time, obj))
                break
        if before + zero < covered:
            break
    if not found:
        return None
    return found[0] if len(found) == 1 else min(found, key=lambda tied: tied[1].order)


def is_opaque_back(obj: Object, point: Point, direction: Vector) -> bool:
    return obj.material.transmit == BLACK and dot(obj.shape.normal(point), direction) > 0.0


def shadow_crossings(
    scene: Scene, origin: Point, direction: Vector, zero: float, distance: float
) -> list[Crossing]:
    """What a ray crosses strictly before `distance`: all the glass, or else one opaque surface."""
    before = distance * (1.0 - DOUBLE_RES) - zero
    found = []
    for batch, _ in candidates(scene, origin, direction, zero, before):
        for obj in batch:
            for time in obj.shape.crossings(origin, direction, zero, before):
                if obj.material.transmit == BLACK:
                    return [(time, obj)]
                found.append((time, obj))
    return found


def shadow_filter(scene: Scene, crossings: list[Crossing]) -> Colour:
    """The share of a light that gets past some surfaces: the product of their `transmit`."""
    rule = scene.conventions.glass_shadow
    if crossings and (rule == "opaque" or crossings[0][1].material.transmit == BLACK):
        return BLACK
    filters = [obj for _, obj in in_order(crossings)]
    if rule == "per_object":
        filters = list({id(obj): obj for obj in filters}.values())
    share = WHITE
    for obj in filters:
        share = multiply(share, obj.material.transmit)
    return share


def in_order(crossings: Iterable[Crossing]) -> list[Crossing]:
    return sorted(crossings, key=lambda crossing: (crossing[0], crossing[1].order))


def intersects_in_voxel(objects: Sequence[Object], voxel: Voxel, ray: Ray) -> list[Intersection]:
    """Every crossing of the objects that happens inside a voxel, earliest first."""
    direction, speed = _direction_and_speed(ray)
    zero = _zero_time_among(objects, ray.origin)
    crossings = in_order(
        (time / speed, obj)
        for obj in objects
        for time in obj.shape.crossings(ray.origin, direction, zero, inf)
    )
    return [
        (obj, time, obj.shape.normal(point))
        for time, obj in crossings
        if is_in_voxel(point := position_at(ray, time), voxel)
    ]


def first_intersect(scene: Scene, leaf: OctTree, ray: Ray) -> Intersection | None:
    """The first intersection at a time above zero, if there is one.

    The walk finds its own first leaf, so the answer is the same for any `leaf` on the ray.
    """
    direction, speed = _direction_and_speed(ray)
    crossing = nearest_crossing(scene, ray.origin, direction, _zero_time_in(scene, ray.origin))
    if crossing is None:
        return None
    time, obj = crossing
    return obj, time / speed, obj.shape.normal(add_scaled(ray.origin, time, direction))


def check_shadow_intersect(scene: Scene, point: Point, light: Light, ray: Ray) -> bool:
    """Whether any surface lies between a point and a light. `ray` leads from one to the other."""
    direction, _ = _direction_and_speed(ray)
    distance = length(subtract(light.position, point))
    return bool(shadow_crossings(scene, point, direction, _zero_time_in(scene, point), distance))


def _direction_and_speed(ray: Ray) -> tuple[Vector, float]:
    speed = length(ray.direction)
    if speed == 0.0:
        raise ValueError("the ray has no direction")
    if abs(speed - 1.0) < 1e-15:
        return ray.direction, 1.0
    return scale(1.0 / speed, ray.direction), speed


def _zero_time_in(scene: Scene, point: Point) -> float:
    if scene.index.range == 0.0:
        return _zero_time_among(scene.objects, point)
    return _zero_time_among(get_leaf_containing(point, scene).objects + scene.index.loose, point)


def _zero_time_among(objects: Sequence[Object], point: Point) -> float:
    """A bare ray does not say what it leaves, so that is taken to be whatever it starts on."""
    left = [obj.reach for obj in objects if contains(Voxel(point, point), obj)]
    return zero_time(point, max(left, default=1.0))
