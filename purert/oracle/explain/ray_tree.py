"""The rays of one pixel, recorded from the very steps that draw it."""

from attrs import Factory, define, evolve, frozen

from purert.physics import Colour, Light, Point, Vector, dot, length, normalise, subtract
from purert.pictures.film import Pixel, encode
from purert.ray_trace import Crossing, in_order, shadow_filter
from purert.tracer.picture import pixel_colours, steps_for
from purert.tracer.shading import (
    Bounce,
    Hit,
    Steps,
    highlight_factor,
    land,
    mirror_weight,
    spot_factor,
)
from purert.world_base import Scene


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


@define
class _Notes:
    """What has been seen so far of a ray that is still being followed."""

    hit: Surface | None = None
    blockers: list[Crossing] = Factory(list)
    lights: list[LightTerm] = Factory(list)
    bounces: list[BounceTerm] = Factory(list)
    rays: list[TracedRay] = Factory(list)


def trace_pixel(scene: Scene, x: int, y: int) -> TracedPixel:
    plain = steps_for(scene)
    stack = [_Notes()]

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
    ) -> Colour:
        stack.append(notes := _Notes())
        seen = plain.colour(steps, scene, origin, direction, zero, depth)
        stack.pop()
        terms = tuple(notes.lights), tuple(notes.bounces)
        stack[-1].rays.append(TracedRay(origin, direction, depth, notes.hit, *terms, seen))
        return seen

    def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
        crossing = plain.nearest(scene, origin, direction, zero)
        stack[-1].hit = crossing and _surface(crossing, land(origin, direction, crossing))
        return crossing

    def shadow(
        scene: Scene, origin: Point, direction: Vector, zero: float, distance: float
    ) -> list[Crossing]:
        stack[-1].blockers = plain.shadow(scene, origin, direction, zero, distance)
        return stack[-1].blockers

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        stack[-1].blockers = []
        term = plain.light(steps, scene, hit, lamp)
        stack[-1].lights.append(_light_term(scene, hit, lamp, stack[-1].blockers, term))
        return term

    def noting(kind: str, bounce: Bounce) -> Bounce:
        def noted(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            term = bounce(steps, scene, hit, depth)
            notes, obj = stack[-1], hit[0]
            weight = mirror_weight(scene, obj) if kind == "reflected" else obj.material.transmit
            ray = notes.rays.pop() if notes.rays else None
            notes.bounces.append(BounceTerm(kind, weight, ray, term))
            return term

        return noted

    steps = evolve(
        plain,
        colour=colour,
        nearest=nearest,
        light=light,
        shadow=shadow,
        reflected=noting("reflected", plain.reflected),
        refracted=noting("refracted", plain.refracted),
    )
    (mean,) = pixel_colours(steps, scene, [x], y)
    red, green, blue = encode([mean], scene.conventions)
    return TracedPixel(x, y, tuple(stack[0].rays), mean, (red, green, blue))


def _surface(crossing: Crossing, hit: Hit) -> Surface:
    obj, point, normal, _, front, _ = hit
    weights = obj.material.ambient, obj.material.diffuse, obj.material.highlight
    return Surface(Meeting.of(crossing), point, normal, front, *weights)


def _light_term(
    scene: Scene, hit: Hit, lamp: Light, blockers: list[Crossing], colour: Colour
) -> LightTerm:
    way = subtract(lamp.position, hit[1])
    to_light = normalise(way)
    return LightTerm(
        file=lamp.place.file,
        line=lamp.place.line,
        light=lamp.colour,
        to_light=to_light,
        distance=length(way),
        cosine=dot(hit[2], to_light),
        highlight=highlight_factor(scene, hit, to_light),
        spot=spot_factor(lamp.spot, to_light, scene.conventions) if lamp.spot else 1.0,
        blocked_by=tuple(map(Meeting.of, in_order(blockers))),
        shadow=shadow_filter(scene, blockers),
        colour=colour,
    )
