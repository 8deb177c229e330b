"""Tracers in which one term of the colour is changed by a rule, such as a weight other than 1."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.conventions import Stage
from purert.physics import (
    Colour,
    Material,
    Point,
    Vector,
    multiply,
)
from purert.tracer.materials import changing_materials
from purert.tracer.shading import Steps
from purert.verdict.tracer import Tracer
from purert.world_base import Object, Scene

Rule = Callable[[Colour], Colour]


def field_of(term: str) -> str:
    """The field of a material that weighs a term."""
    return {"reflection": "reflect", "refraction": "transmit"}.get(term, term)


def reweighted(term: Stage, weight: Colour, tracer: Tracer) -> Tracer:
    return recoloured(term, partial(multiply, weight), tracer)


def recoloured(term: Stage, rule: Rule, tracer: Tracer) -> Tracer:
    """Each material's colour for a term; or for `lights` each light's, or for `output` the sum."""
    if term == "lights":
        return with_light_rules(dict.fromkeys(range(len(tracer.scene.lights)), rule), tracer)
    if term == "output":
        return _with_finished(rule, tracer)
    field = field_of(term)

    def change(obj: Object, material: Material) -> Material:
        return evolve(material, **{field: rule(getattr(material, field))})  # type: ignore[arg-type]

    return evolve(tracer, steps=changing_materials(tracer.steps, change))


def _with_finished(rule: Rule, tracer: Tracer) -> Tracer:
    plain = tracer.steps

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        seen = plain.colour(steps, scene, origin, direction, t_min, depth)
        return rule(seen) if depth == scene.depth else seen

    return evolve(tracer, steps=evolve(plain, colour=colour))


def with_light_rules(rules: dict[int, Rule], tracer: Tracer) -> Tracer:
    """The lights are counted from 0, in the file's order."""
    lights = [
        evolve(light, colour=rules[number](light.colour)) if number in rules else light
        for number, light in enumerate(tracer.scene.lights)
    ]
    return evolve(tracer, scene=evolve(tracer.scene, lights=lights))
