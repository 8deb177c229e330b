"""Tracers in which one term of the colour is changed by a rule, such as a weight other than 1."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.conventions import Stage
from purert.oracle.rays.suspect import Tracer
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add,
    dot,
    multiply,
    scale,
)
from purert.tracer.materials import changing_materials, without
from purert.tracer.shading import Hit, Steps, way_to
from purert.world_base import Object, Scene

Rule = Callable[[Colour], Colour]


def field_of(term: Stage) -> str:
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


def with_light_in(term: Stage, rule: Rule, tracer: Tracer) -> Tracer:
    """The lights' colours are changed for the diffuse term alone, or for the highlight alone."""
    plain = tracer.steps

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        matte = hit._replace(material=evolve(hit.material, highlight=BLACK))
        gloss = hit._replace(material=evolve(hit.material, diffuse=BLACK))
        changed, kept = (matte, gloss) if term == "diffuse" else (gloss, matte)
        return add(
            plain.light(steps, scene, changed, evolve(lamp, colour=rule(lamp.colour))),
            plain.light(steps, scene, kept, lamp),
        )

    return evolve(tracer, steps=evolve(plain, light=light))


def with_seen_in(term: Stage, rule: Rule, tracer: Tracer) -> Tracer:
    """The colour that a mirror ray or a refracted ray brings back is changed before it is weighed."""
    name, field = {"reflection": "reflected", "refraction": "refracted"}[term], field_of(term)
    plain = getattr(tracer.steps, name)

    def bounced(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
        whole = hit._replace(material=evolve(hit.material, **{field: WHITE}))  # type: ignore[arg-type]
        return multiply(getattr(hit.material, field), rule(plain(steps, scene, whole, depth)))

    return evolve(tracer, steps=evolve(tracer.steps, **{name: bounced}))  # type: ignore[arg-type]


def with_cosine(
    cosine: Callable[[Vector, Vector], float], shadowed: bool, tracer: Tracer
) -> Tracer:
    """The diffuse term has another function of N and L for their product.

    The side that faces away is in its object's own shadow, if it is `shadowed` at all.
    """
    plain = tracer.steps

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        way, normal, material = way_to(lamp, hit.point)[0], hit.normal, hit.material
        matte = hit._replace(
            normal=scale(cosine(normal, way), way), material=evolve(material, highlight=BLACK)
        )
        gloss = hit._replace(material=evolve(material, diffuse=BLACK))
        if not shadowed and dot(normal, way) <= 0.0:
            return plain.light(without("shadows", steps), scene, matte, lamp)
        return add(*(plain.light(steps, scene, part, lamp) for part in (matte, gloss)))

    return evolve(tracer, steps=evolve(plain, light=light))
