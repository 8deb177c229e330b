"""Ways to change the tracer's steps that several tolerances and mistakes share."""

from collections.abc import Callable
from math import inf

from attrs import evolve

from purert.physics import Colour, Light, Point, Vector, add_scaled
from purert.ray_trace import Crossing, in_order, is_opaque_back
from purert.tracer.shading import Bounce, Hit, Steps
from purert.tracer.tree_walk import candidates
from purert.world_base import Scene

HitChange = Callable[[Hit], Hit]
Pick = Callable[[list[Crossing]], Crossing | None]


def changing_hits(
    plain: Steps,
    light: HitChange | None = None,
    reflected: HitChange | None = None,
    refracted: HitChange | None = None,
) -> Steps:
    """Steps whose terms each see a changed hit."""

    def lit(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        return plain.light(steps, scene, light(hit) if light else hit, lamp)

    def bounced(term: Bounce, change: HitChange | None) -> Bounce:
        if change is None:
            return term
        return lambda steps, scene, hit, depth: term(steps, scene, change(hit), depth)

    return evolve(
        plain,
        light=lit,
        reflected=bounced(plain.reflected, reflected),
        refracted=bounced(plain.refracted, refracted),
    )


def lifted(height: float) -> HitChange:
    """Move the point along the normal, as renderers do to keep off the surface."""

    def lift(hit: Hit) -> Hit:
        obj, point, normal, direction, front, zero = hit
        return obj, add_scaled(point, height, normal), normal, direction, front, zero

    return lift


def all_crossings(
    scene: Scene, origin: Point, direction: Vector, zero: float, both_sides: bool = False
) -> list[Crossing]:
    """Every surface that a ray could see, in order of time."""
    hide_backs = scene.conventions.back_faces == "hidden" and not both_sides
    return in_order(
        (time, obj)
        for batch, _ in candidates(scene, origin, direction, zero, inf)
        for obj in batch
        for time in obj.shape.crossings(origin, direction, zero, inf)
        if not (hide_backs and is_opaque_back(obj, add_scaled(origin, time, direction), direction))
    )


def picking(plain: Steps, pick: Pick) -> Steps:
    """Steps that choose for themselves among all that a ray crosses."""

    def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
        crossings = all_crossings(scene, origin, direction, zero)
        return pick(crossings) if crossings else None

    return evolve(plain, nearest=nearest)
