"""A pixel's colour split into its terms, from the very steps that draw it, beside the candidate's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import reduce
from math import inf, log
from typing import Any, NamedTuple

from attrs import evolve

from purert.conventions import Stage
from purert.diagnosis.intervals import Range, multiples_of_colour
from purert.diagnosis.rays.weights import field_of
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add,
    magnitude,
    multiply,
    subtract,
)
from purert.pictures.film import Pixel, uncorrected
from purert.tracer.materials import without
from purert.tracer.picture import pixel_colours
from purert.tracer.shading import (
    Bounce,
    Hit,
    Steps,
)
from purert.verdict.marks import ROUNDING_LEVELS, At, Marking
from purert.verdict.tracer import Tracer
from purert.world_base import Crossing, Scene

VISIBLE = 3 / 255  # a term that is smaller may hide in the rounding


class Share(NamedTuple):
    """What one light does at the surface that the eye sees."""

    light: Light
    diffuse: Colour
    highlight: Colour
    unshadowed: Colour  # the two together, if nothing stood in the way

    @property
    def colour(self) -> Colour:
        return add(self.diffuse, self.highlight)


class Reading(NamedTuple):
    """`low` and `high` bound how much more the candidate has than is right, in each channel."""

    at: At
    hit: Hit | None
    shares: tuple[Share, ...]
    # By stage, and by a light's number. The two bounces are whole; the rest are summed over all rays.
    terms: Mapping[str | int, Colour]
    colour: Colour
    # By a term and an object's order: what the object's weight for that term is multiplied by.
    units: Mapping[tuple[str, int], Colour]
    low: Colour = BLACK
    high: Colour = BLACK

    @property
    def shows_bounce(self) -> bool:
        return magnitude(add(self.terms["reflection"], self.terms["refraction"])) >= VISIBLE

    @property
    def is_unlit(self) -> bool:
        return all(magnitude(share.colour) == 0.0 for share in self.shares)

    def allows(self, change: Colour) -> bool:
        """Whether the candidate has the right colour plus this."""
        return all(a <= c <= b for a, c, b in zip(self.low, change, self.high, strict=True))

    def along(self, colour: Colour) -> Range | None:
        """The multiples of a colour that the candidate may have too much."""
        return multiples_of_colour(self.low, self.high, colour)


def read_all(tracer: Tracer, marking: Marking, places: Iterable[At]) -> list[Reading]:
    scene = evolve(tracer.scene, conventions=evolve(tracer.scene.conventions, samples=1))
    readings = []
    for at in places:
        reading = read_pixel(scene, tracer.steps, at)
        low, high = _linear_bounds(marking.got.pixel(*at), scene)
        if reading.hit is None and tracer.backdrop:
            low, high = _linear_bounds((0, 0, 0) if marking.is_right(*at) else (9, 9, 9), scene)
        low, high = subtract(low, reading.colour), subtract(high, reading.colour)
        readings.append(reading._replace(low=low, high=high))
    return readings


def _linear_bounds(pixel: Pixel, scene: Scene) -> tuple[Colour, Colour]:
    """The least and greatest colour that would be written as a pixel, but for rounding."""

    def linear(level: int) -> float:
        if not 0 < level <= 255:
            return -inf if level <= 0 else inf
        exposed = uncorrected(level / 255.0, scene.conventions.gamma)
        if not scene.exposure:
            return exposed
        return -log(1.0 - exposed) / scene.exposure if exposed < 1.0 else inf

    r, g, b = (linear(level - ROUNDING_LEVELS) for level in pixel)
    red, green, blue = (linear(level + 1 + ROUNDING_LEVELS) for level in pixel)
    return (r, g, b), (red, green, blue)


def read_pixel(scene: Scene, plain: Steps, at: At) -> Reading:
    terms: dict[str | int, Colour] = defaultdict(lambda: BLACK)
    units: dict[tuple[str, int], Colour] = {}
    shares: list[Share] = []
    hits: list[Hit] = []
    weights = [WHITE]  # of each ray that is being followed, as it counts in the pixel
    numbers = {id(light): number for number, light in enumerate(scene.lights)}

    def note(name: str | int, colour: Colour) -> None:
        terms[name] = add(terms[name], multiply(weights[-1], colour))

    def note_unit(name: str, hit: Hit, colour: Colour) -> None:
        key = name, hit.obj.order
        units[key] = add(units.get(key, BLACK), multiply(weights[-1], colour))

    def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
        hits.append(found := plain.hit(origin, direction, crossing, depth))
        note("ambient", found.material.ambient)
        note_unit("ambient", found, WHITE)
        return found

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        def term(**weights: Any) -> Colour:
            material = Material(shine=hit.material.shine, **weights)
            return plain.light(steps, scene, hit._replace(material=material), lamp)

        material, matte, gloss = hit.material, term(diffuse=WHITE), term(highlight=WHITE)
        diffuse, highlight = multiply(material.diffuse, matte), multiply(material.highlight, gloss)
        for name, colour, unit in (("diffuse", diffuse, matte), ("highlight", highlight, gloss)):
            note(name, colour)
            note(numbers[id(lamp)], colour)
            note_unit(name, hit, unit)
        if len(weights) == 1:
            unshadowed = plain.light(without("shadows", steps), scene, hit, lamp)
            shares.append(Share(lamp, diffuse, highlight, unshadowed))
        return add(diffuse, highlight)

    def bouncing(name: str, bounce: Bounce) -> Bounce:
        def bounced(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            weights.append(multiply(weights[-1], getattr(hit.material, field_of(name))))
            colour = bounce(steps, scene, hit, depth)
            weights.pop()
            note_unit(name, hit, colour)
            if len(weights) == 1:
                note(name, colour)
            return colour

        return bounced

    reflected, refracted = (
        bouncing("reflection", plain.reflected),
        bouncing("refraction", plain.refracted),
    )
    steps = evolve(plain, hit=hit, light=light, reflected=reflected, refracted=refracted)
    (colour,) = pixel_colours(steps, scene, [at[0]], at[1])
    if hits:  # the sum of the terms, which no convention has clamped
        parts = (terms["reflection"], terms["refraction"], *(share.colour for share in shares))
        colour = reduce(add, parts, hits[0].material.ambient)
    return Reading(at, hits[0] if hits else None, tuple(shares), terms, colour, units)


def stages_of(reading: Reading) -> set[Stage]:
    """The stages that leave a mark on a pixel."""
    weighed: tuple[Stage, ...] = ("ambient", "diffuse", "highlight", "reflection", "refraction")
    stages = {stage for stage in weighed if magnitude(reading.terms[stage]) >= VISIBLE}
    if stages & {"diffuse", "highlight"}:
        stages.add("lights")
    if stages - {"ambient"}:
        stages.add("normal")
    if any(magnitude(subtract(s.unshadowed, s.colour)) >= VISIBLE for s in reading.shares):
        stages.add("shadow")
    return stages
