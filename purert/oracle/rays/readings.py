"""A pixel's colour split into its terms, from the very steps that draw it, beside the candidate's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import inf, log
from typing import NamedTuple

from attrs import evolve

from purert.conventions import Stage
from purert.oracle.intervals import Range, multiples_of_colour
from purert.oracle.marks import ROUNDING_LEVELS, At, Marking, anywhere
from purert.oracle.rays.suspect import Tracer
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Point,
    Vector,
    add,
    dot,
    magnitude,
    multiply,
    scale,
    subtract,
)
from purert.pictures.film import Pixel, uncorrected
from purert.tracer.picture import pixel_colours, steps_for
from purert.tracer.search import shadow_filter
from purert.tracer.shading import (
    Bounce,
    Hit,
    Steps,
    highlight_factor,
    light_strength,
    refracted_direction,
    way_to,
)
from purert.world_base import Crossing, Scene

VISIBLE = 3 / 255  # a term that is smaller may hide in the rounding
SHOWN_SAMPLES, LEAST_SHOWN = 400, 2


class Share(NamedTuple):
    """What one light does at the surface that the eye sees."""

    light: Light
    state: str  # "lit", "filtered", "blocked", "away" from the light, or "outside" its beam
    diffuse: Colour
    highlight: Colour
    unshadowed: Colour  # the two together, if nothing stood in the way
    cosine: float  # N·L
    distance: float
    to_light: Vector
    strength: float  # what the beam and the distance leave of it
    gleam: float  # (R·L)^shine
    arriving: Colour  # the light itself, after its beam, its distance and any glass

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
    events: frozenset[str]  # what happens further down the ray tree
    colour: Colour
    # By a term and an object's order: what the object's weight for that term is multiplied by.
    units: Mapping[tuple[str, int], Colour]
    low: Colour = BLACK
    high: Colour = BLACK

    @property
    def bounces(self) -> bool:
        return "mirror" in self.events or "glass" in self.events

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
    events: set[str] = set()
    shares: list[Share] = []
    first: list[Hit] = []
    weights = [WHITE]  # of each ray that is being followed, as it counts in the pixel
    numbers = {id(light): number for number, light in enumerate(scene.lights)}

    def note(name: str | int, colour: Colour) -> None:
        terms[name] = add(terms[name], multiply(weights[-1], colour))

    def note_unit(name: str, hit: Hit, colour: Colour) -> None:
        key = name, hit.obj.order
        units[key] = add(units.get(key, BLACK), multiply(weights[-1], colour))

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        crossing = plain.nearest(scene, origin, direction, t_min)
        if crossing is None:
            note("background", scene.background)
            events.update(["sky in a bounce"] if first else [])
        return crossing

    def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
        found = plain.hit(origin, direction, crossing, depth)
        note("ambient", found.material.ambient)
        note_unit("ambient", found, WHITE)
        if not found.front and found.material.transmit == BLACK:
            events.add("back face")
        if first:
            events.add("object in a bounce")
        else:
            first.append(found)
        if depth == 0 and (any(found.material.reflect) or any(found.material.transmit)):
            events.add("depth limit")
        return found

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        share = _share(plain, steps, scene, hit, lamp)
        note("diffuse", share.diffuse)
        note("highlight", share.highlight)
        note(numbers[id(lamp)], share.colour)
        if any(share.arriving):
            note_unit("diffuse", hit, scale(share.cosine, share.arriving))
            note_unit("highlight", hit, scale(share.gleam, share.arriving))
            note_unit("light", hit, share.arriving)
        if len(weights) == 1:
            shares.append(share)
        elif share.state in ("filtered", "blocked"):
            events.add(f"{share.state} in a bounce")
        return share.colour

    def bouncing(name: str, bounce: Bounce) -> Bounce:
        def bounced(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            mirror = name == "reflection"
            weight = hit.material.reflect if mirror else hit.material.transmit
            events.add("mirror" if mirror else "glass")
            events.update(["second bounce"] if len(weights) > 1 else [])
            events.update([] if mirror or refracted_direction(hit) else ["total reflection"])
            weights.append(multiply(weights[-1], weight))
            colour = bounce(steps, scene, hit, depth)
            weights.pop()
            note_unit(f"{name} cast", hit, WHITE)
            note_unit(name, hit, colour)
            if len(weights) == 1:
                note(name, colour)
            return colour

        return bounced

    steps = evolve(
        plain,
        nearest=nearest,
        hit=hit,
        light=light,
        reflected=bouncing("reflection", plain.reflected),
        refracted=bouncing("refraction", plain.refracted),
    )
    (colour,) = pixel_colours(steps, scene, [at[0]], at[1])
    if first:  # the sum of the terms, which no convention has clamped
        colour = add(first[0].material.ambient, add(terms["reflection"], terms["refraction"]))
        for share in shares:
            colour = add(colour, share.colour)
    return Reading(
        at, first[0] if first else None, tuple(shares), terms, frozenset(events), colour, units
    )


def _share(plain: Steps, steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Share:
    blockers: list[Crossing] = []

    def recording(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float, end: Point | None
    ) -> list[Crossing]:
        blockers.extend(steps.shadow(scene, origin, way, t_min, far, end))
        return blockers

    def term(hit: Hit, shadow: list[Crossing]) -> Colour:
        return plain.light(evolve(steps, shadow=lambda *_: shadow), scene, hit, lamp)

    colour = diffuse = plain.light(evolve(steps, shadow=recording), scene, hit, lamp)
    if any(colour) and any(hit.material.highlight):
        diffuse = term(hit._replace(material=evolve(hit.material, highlight=BLACK)), blockers)
    to_light, distance = way_to(lamp, hit.point)
    cosine = dot(hit.normal, to_light)
    strength = light_strength(lamp, to_light, distance, scene.conventions) if distance else 0.0
    state = "away" if cosine <= 0.0 else "outside" if not strength else "lit"
    if blockers and state == "lit":
        state = "filtered" if any(colour) else "blocked"
    unshadowed = term(hit, []) if blockers else colour
    highlight = subtract(colour, diffuse)
    gleam = highlight_factor(scene, hit, to_light) if distance else 0.0
    through = shadow_filter(scene, blockers) if cosine > 0.0 else BLACK
    arriving = scale(strength, multiply(lamp.colour, through))
    return Share(
        lamp,
        state,
        diffuse,
        highlight,
        unshadowed,
        cosine,
        distance,
        to_light,
        strength,
        gleam,
        arriving,
    )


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


def stages_shown(scene: Scene) -> frozenset[Stage]:
    scene, steps = evolve(scene, conventions=evolve(scene.conventions, samples=1)), steps_for(scene)
    counts = Counter(
        stage
        for at in anywhere(scene.size, SHOWN_SAMPLES)
        for stage in stages_of(read_pixel(scene, steps, at))
    )
    always: tuple[Stage, ...] = ("camera", "geometry", "output")
    return frozenset((*always, *(s for s, count in counts.items() if count >= LEAST_SHOWN)))
