"""What a ray hits first, and what stands between a point and a light, found quickly.

`ray_trace` states the same plainly, and property tests hold the two equal.
"""

from math import inf

from purert.physics import BLACK, DOUBLE_RES, WHITE, Colour, Point, Vector, last_tie, multiply
from purert.tracer.direction_map import search_map
from purert.tracer.tree_walk import search_tree
from purert.world_base import Crossing, Object, Scene, in_order, is_opaque_back


def nearest_crossing(
    scene: Scene, origin: Point, direction: Vector, t_min: float
) -> Crossing | None:
    """The first surface that a ray of unit direction sees after `t_min`.

    Of those met at the same time, as far as rounding can tell, the earliest in the file wins.
    """
    rule = _until_front if scene.conventions.back_faces == "hidden" else _until_tie
    index = scene.index
    if origin is scene.camera.eye and (faces := index.maps.get(origin)):
        found = search_map(index, faces, 1.0, origin, direction, t_min, inf, rule)
    else:
        found = search_tree(index, origin, direction, t_min, inf, rule)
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
    if (faces := index.maps.get(end)) and distance < index.range:
        return search_map(index, faces, -1.0, origin, direction, t_min, t_max, _until_opaque)
    return search_tree(index, origin, direction, t_min, t_max, _until_opaque)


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
