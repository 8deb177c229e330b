"""Tracers in which one term of the colour has a weight other than 1."""

from attrs import evolve

from purert.conventions import Stage
from purert.oracle.rays.suspect import Tracer
from purert.physics import Colour, Material, multiply
from purert.tracer.materials import changing_materials
from purert.world_base import Object


def reweighted(term: Stage, weight: Colour, tracer: Tracer) -> Tracer:
    """`lights` stands for every light's colour."""
    if term == "lights":
        return with_light_weights(dict.fromkeys(range(len(tracer.scene.lights)), weight), tracer)
    field = {"reflection": "reflect", "refraction": "transmit"}.get(term, term)

    def change(obj: Object, material: Material) -> Material:
        return evolve(material, **{field: multiply(weight, getattr(material, field))})  # type: ignore[arg-type]

    return evolve(tracer, steps=changing_materials(tracer.steps, change))


def with_light_weights(weights: dict[int, Colour], tracer: Tracer) -> Tracer:
    """The lights are counted from 0, in the file's order."""
    lights = [
        evolve(light, colour=multiply(weights[number], light.colour))
        if number in weights
        else light
        for number, light in enumerate(tracer.scene.lights)
    ]
    return evolve(tracer, scene=evolve(tracer.scene, lights=lights))
