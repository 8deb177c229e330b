"""The conventions that change what a hit is made of. Without them, a hit pays nothing."""

from collections.abc import Callable

from attrs import evolve

from purert.conventions import Conventions
from purert.physics import BLACK, Material, Point, Vector, magnitude, multiply, scale
from purert.tracer.shading import Hit, Steps
from purert.world_base import Crossing, Object

Change = Callable[[Object, Material], Material]


def changing_materials(plain: Steps, change: Change, only_at_depth: int | None = None) -> Steps:
    """Steps whose hits have a changed material. It is worked out once for each kind of surface."""
    changed: dict[tuple[object, ...], tuple[Material, Material]] = {}

    def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
        found = plain.hit(origin, direction, crossing, depth)
        if only_at_depth not in (None, depth):
            return found
        obj, material, *rest = found
        if (key := (id(material), obj.colour)) not in changed:
            changed[key] = (
                material,
                change(obj, material),
            )  # holding the old one keeps its id unique
        return Hit._make((obj, changed[key][1], *rest))

    return evolve(plain, hit=hit)


def under_conventions(steps: Steps, conventions: Conventions) -> Steps:
    if conventions.last_ray == "matte":
        steps = changing_materials(steps, lambda obj, m: evolve(m, diffuse=obj.colour), 0)
    if conventions.reflect_tint == "surface":
        steps = changing_materials(
            steps, lambda obj, m: evolve(m, reflect=multiply(m.reflect, obj.colour))
        )
    if conventions.ambient_weight == "diffuse":
        steps = changing_materials(steps, _ambient_weighted)
    return without(conventions.without, steps)


def _ambient_weighted(obj: Object, material: Material) -> Material:
    coefficient = magnitude(material.diffuse) / (magnitude(obj.colour) or 1.0)
    return evolve(material, ambient=scale(coefficient, material.ambient))


def without(terms: str, steps: Steps) -> Steps:
    """Steps that leave out some terms, which are named as the convention names them."""
    if "shadows" in terms:
        steps = evolve(steps, shadow=lambda *_: [])
    if not any(term in terms for term in ("ambient", "highlight", "reflection", "refraction")):
        return steps

    def change(obj: Object, material: Material) -> Material:
        return evolve(
            material,
            ambient=BLACK if "ambient" in terms else material.ambient,
            highlight=BLACK if "highlight" in terms else material.highlight,
            reflect=BLACK if "reflection" in terms else material.reflect,
            transmit=BLACK if "refraction" in terms else material.transmit,
        )

    return changing_materials(steps, change)
