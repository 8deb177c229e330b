"""The handout's RayTrace: what a ray hits first, from leaf to leaf of the octree.

This is the plain statement of it. Pictures are drawn by `tracer.search`, which gives the same.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import inf, ulp

from attrs import evolve

from purert.physics import (
    DOUBLE_RES,
    Light,
    Point,
    Ray,
    Vector,
    last_tie,
    length,
    position_at,
    scale,
    subtract,
    zero_time,
)
from purert.shapes.voxel import Voxel, is_in_voxel
from purert.world import get_leaf_containing, get_region_beyond, with_loose_objects
from purert.world_base import Leaf, Object, OctTree, Scene, contains, in_order, is_opaque_back

Intersection = tuple[Object, float, Vector]  # the object, the time, the unit normal on its front


def intersects_in_voxel(
    objects: Sequence[Object], voxel: Voxel, ray: Ray, t_min: float | None = None
) -> list[Intersection]:
    """Every crossing of the objects that happens inside a voxel, earliest first.

    Those up to the distance `t_min` count as zero; by default, that follows from what the ray leaves.
    """
    unit, speed = _at_unit_speed(ray)
    t_min = _zero_time_among(objects, ray.origin) if t_min is None else t_min
    crossings = in_order(
        (time / speed, obj)
        for obj in objects
        for time in obj.shape.crossings(unit.origin, unit.direction, t_min, inf)
    )
    return [
        (obj, time, obj.shape.normal(point))
        for time, obj in crossings
        if is_in_voxel(point := position_at(ray, time), voxel)
    ]


def first_intersect(scene: Scene, leaf: OctTree, ray: Ray) -> Intersection | None:
    """The first intersection at a time above zero: in the ray's first leaf, or else in the next.

    Of those at the same time, as far as rounding can tell, the earliest in the file wins.
    """
    unit, speed = _at_unit_speed(ray)
    start = _first_leaf(scene, leaf, ray.origin)
    t_min = _zero_time_among(start.objects, ray.origin)
    hide_backs = scene.conventions.back_faces == "hidden"
    seen = (
        (obj, time, normal)
        for each in _leaves_along(scene, start, unit)
        for obj, time, normal in intersects_in_voxel(each.objects, each.voxel, unit, t_min)
        if not (hide_backs and is_opaque_back(obj, unit.origin, unit.direction, time))
    )
    first = next(seen, None)
    if first is None:
        return None
    tied = [first, *takewhile(lambda later: later[1] <= last_tie(first[1], t_min), seen)]
    obj, time, normal = min(tied, key=lambda intersection: intersection[0].order)
    return obj, time / speed, normal


def check_shadow_intersect(scene: Scene, point: Point, light: Light, ray: Ray) -> bool:
    """Whether any surface lies between a point and a light. `ray` leads from one to the other."""
    if scene.conventions.back_faces == "hidden":  # a surface blocks light from either side
        scene = evolve(scene, conventions=evolve(scene.conventions, back_faces="lit"))
    leaf = get_leaf_containing(point, scene)
    first = first_intersect(scene, leaf, _at_unit_speed(Ray(point, ray.direction))[0])
    distance = inf if light.distant else length(subtract(light.position, point))
    t_max = distance * (1.0 - DOUBLE_RES) - _zero_time_among(leaf.objects, point)
    return first is not None and first[1] <= t_max


def _first_leaf(scene: Scene, leaf: OctTree, origin: Point) -> Leaf:
    """The given leaf, if the ray starts there. Nothing that the ray meets earlier may be missed."""
    if isinstance(leaf, Leaf) and leaf.objects and is_in_voxel(origin, leaf.voxel):
        return with_loose_objects(leaf, scene)
    return _leaf_or_beyond(origin, scene)


def _leaves_along(scene: Scene, leaf: Leaf, ray: Ray) -> Iterator[Leaf]:
    """Each leaf that a ray passes through. The next holds the first point that has left this one."""
    yield leaf
    while (time := _exit_time(ray, leaf.voxel)) < inf:
        leaf = _leaf_or_beyond(position_at(ray, time), scene)
        yield leaf


def _leaf_or_beyond(point: Point, scene: Scene) -> Leaf:
    """Planes have no end, so the walk goes on outside the root."""
    if is_in_voxel(point, scene.tree.voxel):
        return get_leaf_containing(point, scene)
    return get_region_beyond(point, scene)


def _exit_time(ray: Ray, voxel: Voxel) -> float:
    """The very first float at which a ray is past a voxel, so that not even a corner is skipped."""
    axes = list(zip(ray.origin, ray.direction, voxel.low, voxel.high, strict=True))

    def is_past(time: float) -> bool:
        return any(
            start + time * speed >= high if speed > 0.0 else start + time * speed < low
            for start, speed, low, high in axes
        )

    guess = min(
        ((high if speed > 0.0 else low) - start) / speed
        for start, speed, low, high in axes
        if speed
    )
    return _least(is_past, guess) if guess < 1e300 else inf


def _least(holds: Callable[[float], bool], guess: float) -> float:
    """The least positive float for which a test holds, given that it holds for all later ones."""
    low = high = guess
    step = ulp(max(guess, DOUBLE_RES))
    while not holds(high):
        low, high, step = high, high + step, 2.0 * step
    while low > 0.0 and holds(low):
        low, high, step = max(0.0, low - step), low, 2.0 * step
    while low < (middle := low / 2.0 + high / 2.0) < high:
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


def _at_unit_speed(ray: Ray) -> tuple[Ray, float]:
    speed = length(ray.direction)
    if speed == 0.0:
        raise ValueError("the ray has no direction")
    if abs(speed - 1.0) < 1e-15:
        return ray, 1.0
    return Ray(ray.origin, scale(1.0 / speed, ray.direction)), speed


def _zero_time_among(objects: Sequence[Object], point: Point) -> float:
    """A bare ray does not say what it leaves, so that is taken to be whatever it starts on."""
    left = [obj.reach for obj in objects if contains(Voxel(point, point), obj)]
    return zero_time(point, max(left, default=1.0))
