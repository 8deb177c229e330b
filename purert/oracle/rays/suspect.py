"""A ray tracer that may have mistakes, and ways to change its steps that many of them share."""

from collections.abc import Callable, Iterable, Sequence
from math import exp, inf, isclose, log, sqrt
from typing import TypeVar

from attrs import evolve, frozen

from purert.oracle.slips import Slip
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Point,
    Vector,
    add_scaled,
    dot,
    length,
    mirror,
    multiply,
    normalise,
    scale,
    subtract,
)
from purert.pictures.film import Pixel, corrected
from purert.pictures.image import over_backdrop
from purert.shapes import Shape, Sphere
from purert.tracer.picture import exposed, paint, pixel_colours
from purert.tracer.search import all_crossings
from purert.tracer.shading import Bounce, Hit, Steps, way_to
from purert.world_base import Crossing, Scene, in_order

_MOST_GROWTH = 200.0  # of a highlight, as a logarithm

Kind = TypeVar("Kind", bound=Shape)
HitChange = Callable[[Hit], Hit]
Pick = Callable[[list[Crossing]], Crossing | None]


@frozen
class Tracer:
    scene: Scene
    steps: Steps
    wraps: bool = False  # whether a level above 255 wraps round
    backdrop: Pixel | None = None  # the colour that stands for a transparent pixel
    written: Slip | None = None  # what happens to each pixel on its way to the file

    def row(self, columns: Sequence[float], row: float, steps: Steps | None = None) -> bytes:
        scene, steps = self.scene, steps or self.steps
        painted = paint(steps, scene, columns, row)
        if self.wraps:
            half = 0.5 if scene.conventions.rounding == "nearest" else 0.0
            colours = exposed(pixel_colours(steps, scene, columns, row), scene)
            channels = (corrected(c, scene.conventions.gamma) for rgb in colours for c in rgb)
            wrapped = bytes(int(255 * c + half) % 256 if abs(c) < 1e6 else 0 for c in channels)
            painted = painted._replace(colours=wrapped)
        if self.written:
            pixels = (painted.colours[at : at + 3] for at in range(0, len(painted.colours), 3))
            slipped = bytes(int(level) for rgb in pixels for level in self.written(rgb))
            painted = painted._replace(colours=slipped)
        return over_backdrop(painted, self.backdrop) if self.backdrop else painted.colours

    def pixel(self, x: float, y: float, steps: Steps | None = None) -> Pixel:
        red, green, blue = self.row((x,), y, steps)
        return red, green, blue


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
        light=lit if light else plain.light,
        reflected=bounced(plain.reflected, reflected),
        refracted=bounced(plain.refracted, refracted),
    )


def lifted(height: float) -> HitChange:
    """Move the point along the normal, as renderers do to keep off the surface."""

    def lift(hit: Hit) -> Hit:
        obj, material, point, normal, direction, front, t_min = hit
        return Hit(
            obj, material, add_scaled(point, height, normal), normal, direction, front, t_min
        )

    return lift


def picking(pick: Pick, plain: Steps) -> Steps:
    """Steps that choose for themselves among all that a ray crosses."""

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        crossings = all_crossings(scene, origin, direction, t_min)
        return pick(crossings) if crossings else None

    return evolve(plain, nearest=nearest)


def showing(crossing: Crossing | None, plain: Steps) -> Steps:
    """Steps in which the eye sees this crossing, whatever stands before it."""

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        if origin is scene.camera.eye:
            return crossing
        return plain.nearest(scene, origin, direction, t_min)

    return evolve(plain, nearest=nearest)


def with_unit_rays(plain: Steps) -> Steps:
    """Steps that can follow a ray of any length, such as a wrong normal gives."""

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        unit = normalise(direction)
        return plain.colour(steps, scene, origin, unit, t_min, depth) if any(unit) else BLACK

    return evolve(plain, colour=colour)


def trusting(plain: Steps) -> Steps:
    """Steps that trust any vector to be of length 1, as the usual formulas do."""

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        if any((material := hit.material).highlight):
            way = way_to(lamp, hit.point)[0]
            if scene.conventions.highlight == "blinn":
                cosine = dot(hit.normal, normalise(subtract(way, hit.direction)))
            else:
                cosine = dot(mirror(hit.direction, hit.normal), way)
            if cosine > 1.0:
                excess = exp(min(material.shine * log(cosine), _MOST_GROWTH))
                hit = hit._replace(
                    material=evolve(material, highlight=scale(excess, material.highlight))
                )
        return plain.light(steps, scene, hit, lamp)

    def refracted(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
        _, material, point, normal, direction, front, t_min = hit
        if isclose(length(normal), 1.0) and isclose(length(direction), 1.0):
            return plain.refracted(steps, scene, hit, depth)
        ratio, cosine = 1.0 / material.index if front else material.index, -dot(direction, normal)
        if (rest := 1.0 - ratio * ratio * (1.0 - cosine * cosine)) >= 0.0:
            way = add_scaled(scale(ratio, direction), ratio * cosine - sqrt(rest), normal)
        elif scene.conventions.total_reflection == "black":
            return BLACK
        else:
            way = mirror(direction, normal)
        return multiply(material.transmit, steps.colour(steps, scene, point, way, t_min, depth - 1))

    return evolve(plain, light=light, refracted=refracted)


def with_hits(change: HitChange, tracer: Tracer) -> Tracer:
    """Every term sees the changed hit, whose vectors may be of any length."""
    steps = changing_hits(trusting(tracer.steps), change, change, change)
    return evolve(tracer, steps=with_unit_rays(steps))


def with_lights(change: Callable[[Light], Light], tracer: Tracer) -> Tracer:
    return evolve(tracer, scene=evolve(tracer.scene, lights=map(change, tracer.scene.lights)))


def with_shapes(kind: type[Kind], change: Callable[[Kind], Shape], tracer: Tracer) -> Tracer:
    objects = (
        evolve(obj, shape=change(obj.shape)) if isinstance(obj.shape, kind) else obj
        for obj in tracer.scene.objects
    )
    return evolve(tracer, scene=evolve(tracer.scene, objects=objects))


def with_sphere_test(
    times_of: Callable[[Sphere, Point, Vector], Iterable[float]], tracer: Tracer
) -> Tracer:
    """Every ray tries every object, and meets a sphere at these times."""

    def crossings(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float = inf, *_: object
    ) -> list[Crossing]:
        return in_order(
            (time, obj)
            for obj in scene.objects
            for time in (
                times_of(obj.shape, origin, way)
                if isinstance(obj.shape, Sphere)
                else obj.shape.crossings(origin, way, t_min, far)
            )
            if t_min < time <= far
        )

    def nearest(scene: Scene, origin: Point, way: Vector, t_min: float) -> Crossing | None:
        return next(iter(crossings(scene, origin, way, t_min)), None)

    return evolve(tracer, steps=evolve(tracer.steps, nearest=nearest, shadow=crossings))
