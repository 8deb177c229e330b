"""The rays of one pixel, recorded from the very steps that draw it."""

from statistics import fmean, stdev

from attrs import Factory, define, evolve, frozen

from purert.physics import BLACK, Colour, Light, Point, Vector, as_triple, dot
from purert.pictures.film import Pixel, encode
from purert.tracer.picture import exposed, pixel_colours, steps_for
from purert.tracer.sampling import samples
from purert.tracer.search import filtering, shadow_filter
from purert.tracer.shading import (
    Bounce,
    Hit,
    Steps,
    highlight_factor,
    light_strength,
    spot_factor,
    way_to,
)
from purert.world_base import Crossing, Scene

NOISE_SAMPLES = 256
WEIGHTS = {"reflected": "reflect", "refracted": "transmit", "scattered": "diffuse"}


@frozen
class Meeting:
    """An object, where it stands in the scene file, and when a ray crosses it."""

    shape: str
    file: str
    line: int
    time: float

    @classmethod
    def of(cls, crossing: Crossing) -> "Meeting":
        time, obj = crossing
        return cls(type(obj.shape).__name__.lower(), obj.place.file, obj.place.line, time)


@frozen
class Surface:
    object: Meeting
    point: Point
    normal: Vector  # turned to face the ray
    front: bool
    ambient: Colour
    diffuse: Colour
    highlight: Colour


@frozen
class LightTerm:
    file: str
    line: int
    light: Colour
    to_light: Vector
    distance: float
    cosine: float  # N·L
    highlight: float  # (R·L)^shine
    spot: float
    blocked_by: tuple[Meeting, ...]
    shadow: Colour
    colour: Colour
    fading: float = 1.0  # with the distance


@frozen
class BounceTerm:
    kind: str
    weight: Colour
    ray: "TracedRay | None"  # None if none was cast, as under total internal reflection
    colour: Colour


@frozen
class TracedRay:
    origin: Point
    direction: Vector
    bounces_left: int
    hit: Surface | None
    lights: tuple[LightTerm, ...]
    bounces: tuple[BounceTerm, ...]
    colour: Colour


@frozen
class TracedPixel:
    x: int
    y: int
    rays: tuple[TracedRay, ...]  # one from the eye for each sample
    colour: Colour
    bytes: Pixel
    noise: "Noise | None" = None  # if its rays are random; `rays` then has just the first


@frozen
class Noise:
    """Over many samples, a miss counting as black."""

    samples: int
    mean: Colour
    spread: Colour  # the standard deviation of one sample
    hits: float  # as a share


@define
class _Notes:
    """What has been seen so far of a ray that is still being followed."""

    hit: Surface | None = None
    blockers: list[Crossing] = Factory(list)
    lights: list[LightTerm] = Factory(list)
    bounces: list[BounceTerm] = Factory(list)
    rays: list[TracedRay] = Factory(list)


def trace_pixel(scene: Scene, x: int, y: int, with_noise: bool = True) -> TracedPixel:
    plain = steps_for(scene)
    stack = [_Notes()]

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        stack.append(notes := _Notes())
        seen = plain.colour(steps, scene, origin, direction, t_min, depth)
        stack.pop()
        terms = tuple(notes.lights), tuple(notes.bounces)
        stack[-1].rays.append(TracedRay(origin, direction, depth, notes.hit, *terms, seen))
        return seen

    def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
        found = plain.hit(origin, direction, crossing, depth)
        stack[-1].hit = _surface(crossing, found)
        return found

    def roughened(steps: Steps, scene: Scene, hit: Hit) -> Hit:
        rough, notes = plain.roughened(steps, scene, hit), stack[-1]
        notes.hit = notes.hit and evolve(notes.hit, normal=rough.normal, front=rough.front)
        return rough

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        crossing = plain.nearest(scene, origin, direction, t_min)
        if crossing and len(stack) > 1:  # it may never be shaded
            hit(origin, direction, crossing, scene.depth)
        return crossing

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, distance: float, end: Point | None
    ) -> list[Crossing]:
        stack[-1].blockers = plain.shadow(scene, origin, way, t_min, distance, end)
        return stack[-1].blockers

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        stack[-1].blockers = []
        term = plain.light(steps, scene, hit, lamp)
        stack[-1].lights.append(_light_term(scene, hit, lamp, stack[-1].blockers, term))
        return term

    def noting(kind: str, bounce: Bounce) -> Bounce:
        def noted(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            term = bounce(steps, scene, hit, depth)
            notes = stack[-1]
            weight = getattr(hit.material, WEIGHTS[kind])
            ray = notes.rays.pop() if notes.rays else None
            notes.bounces.append(BounceTerm(kind, weight, ray, term))
            return term

        return noted

    steps = evolve(
        plain,
        colour=colour,
        nearest=nearest,
        hit=hit,
        light=light,
        shadow=shadow,
        reflected=noting("reflected", plain.reflected),
        refracted=noting("refracted", plain.refracted),
        scattered=noting("scattered", plain.scattered),
        roughened=roughened,
    )
    if plain.chance:
        next(samples(steps, scene, x, y, 1))
    (mean,) = pixel_colours(plain if plain.chance else steps, scene, [x], y)
    red, green, blue = encode(exposed([mean], scene), scene.conventions)
    return TracedPixel(
        x,
        y,
        tuple(stack[0].rays),
        mean,
        (red, green, blue),
        _noise(plain, scene, x, y) if plain.chance and with_noise else None,
    )


def _noise(steps: Steps, scene: Scene, x: int, y: int) -> Noise:
    some = list(samples(steps, scene, x, y, max(NOISE_SAMPLES, scene.rays)))
    channels = list(zip(*(each or BLACK for each in some), strict=True))
    mean, spread = (as_triple(map(measure, channels)) for measure in (fmean, stdev))
    return Noise(len(some), mean, spread, 1.0 - some.count(None) / len(some))


def _surface(crossing: Crossing, hit: Hit) -> Surface:
    weights = hit.material.ambient, hit.material.diffuse, hit.material.highlight
    return Surface(Meeting.of(crossing), hit.point, hit.normal, hit.front, *weights)


def _light_term(
    scene: Scene, hit: Hit, lamp: Light, blockers: list[Crossing], colour: Colour
) -> LightTerm:
    to_light, distance = way_to(lamp, hit.point)
    unaimed = evolve(lamp, spot=None)
    return LightTerm(
        file=lamp.place.file,
        line=lamp.place.line,
        light=lamp.colour,
        to_light=to_light,
        distance=distance,
        cosine=dot(hit.normal, to_light),
        highlight=highlight_factor(scene, hit, to_light),
        spot=spot_factor(lamp.spot, to_light, scene.conventions) if lamp.spot else 1.0,
        blocked_by=tuple(map(Meeting.of, filtering(scene, blockers))),
        shadow=shadow_filter(scene, blockers),
        colour=colour,
        fading=light_strength(unaimed, to_light, distance, scene.conventions) if distance else 1.0,
    )
