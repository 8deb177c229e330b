"""The conventions that change what a hit is made of, or how it is lit. Without them, a hit pays nothing."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.conventions import Conventions
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add,
    clamp,
    dot,
    magnitude,
    multiply,
    negate,
    scale,
    subtract,
)
from purert.tracer.search import all_crossings, shadow_filter
from purert.tracer.shading import Hit, Steps, highlight_factor, light_strength, way_to
from purert.world_base import Crossing, Object, Scene, is_opaque_back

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
    if conventions.own_share != "whole":
        steps = changing_materials(steps, partial(_dimmed, conventions.own_share == "all_dimmed"))
    if conventions.highlight_behind == "shown":
        steps = evolve(steps, light=partial(_gleaming_from_behind, steps))
    if conventions.back_faces == "unturned":
        steps = evolve(steps, light=partial(_lit_as_its_front, steps))
    if conventions.back_shadows == "none":
        steps = evolve(steps, shadow=_fronts_crossed)
    return without(conventions.without, steps)


def _dimmed(is_all: bool, obj: Object, material: Material) -> Material:
    rest = clamp(subtract(WHITE, add(material.reflect, material.transmit)))
    ambient, highlight = (
        multiply(rest, term) if is_all else term for term in (material.ambient, material.highlight)
    )
    diffuse = multiply(rest, material.diffuse)
    return evolve(material, ambient=ambient, diffuse=diffuse, highlight=highlight)


def _gleaming_from_behind(
    plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    to_light, distance = way_to(light, hit.point)
    if dot(hit.normal, to_light) > 0.0 or not any(to_light):
        return plain.light(steps, scene, hit, light)
    share = shadow_filter(
        scene, steps.shadow(scene, hit.point, to_light, hit.t_min, distance, None)
    )
    strength = light_strength(light, to_light, distance, scene.conventions)
    gleam = scale(strength * highlight_factor(scene, hit, to_light), hit.material.highlight)
    return multiply(multiply(light.colour, share), gleam)


def _lit_as_its_front(plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light) -> Colour:
    front = hit if hit.front else hit._replace(normal=negate(hit.normal))
    return plain.light(steps, scene, front, light)


def _fronts_crossed(
    scene: Scene, origin: Point, way: Vector, t_min: float, distance: float, end: Point | None
) -> list[Crossing]:
    return [
        (time, obj)
        for time, obj in all_crossings(scene, origin, way, t_min, both_sides=True)
        if time < distance - t_min and not is_opaque_back(obj, origin, way, time)
    ]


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
