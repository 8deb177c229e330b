"""From a scene to pixels: the samples of a pixel, and the steps that a scene is drawn with."""

from collections.abc import Sequence
from itertools import count

from attrs import evolve

from purert.camera import eye_directions
from purert.errors import SceneError
from purert.limits import MAX_RAYS_PER_PIXEL
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Point,
    Vector,
    add,
    length,
    scale,
    subtract,
    zero_time,
)
from purert.pictures.film import encode, label_colour, normal_colour
from purert.shapes import Plane
from purert.tracer.shading import STEPS, Steps, land
from purert.world_base import Scene

SHOWS = ("colour", "normal", "depth", "object")


def paint_row(steps: Steps, scene: Scene, row: int) -> bytes:
    return encode(pixel_colours(steps, scene, range(scene.size[0]), row), scene.conventions)


def pixel_colours(steps: Steps, scene: Scene, columns: Sequence[float], row: float) -> list[Colour]:
    """The unclamped colours of some pixels of a row: each the mean of its n×n samples."""
    n = scene.conventions.samples
    if n == 1:
        return _sample_colours(steps, scene, columns, row)
    offsets = [(k + 0.5) / n - 0.5 for k in range(n)]
    totals = [BLACK] * len(columns)
    for down in offsets:
        for across in offsets:
            shifted = [column + across for column in columns]
            totals = list(map(add, totals, _sample_colours(steps, scene, shifted, row + down)))
    return [(red / (n * n), green / (n * n), blue / (n * n)) for red, green, blue in totals]


def _sample_colours(
    steps: Steps, scene: Scene, columns: Sequence[float], row: float
) -> list[Colour]:
    eye, depth, colour = scene.camera.eye, scene.depth, steps.colour
    zero = zero_time(eye)
    directions = eye_directions(scene.camera, scene.size, scene.conventions, columns, row)
    return [colour(steps, scene, eye, direction, zero, depth) for direction in directions]


def steps_for(scene: Scene) -> Steps:
    """The steps that draw a scene: the plain ones, unless it shows something else or may run away."""
    if scene.show != "colour":
        return _showing(scene)
    return _rationed(STEPS) if may_run_away(scene) else STEPS


def may_run_away(scene: Scene) -> bool:
    """Whether rays can fork often enough to pass the limit for one pixel."""
    return 2 << scene.depth > MAX_RAYS_PER_PIXEL and any(
        obj.material.reflect != BLACK and obj.material.transmit != BLACK for obj in scene.objects
    )


def _rationed(plain: Steps) -> Steps:
    """Steps that give up on an eye ray once it has led to too many others."""

    def from_eye(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
    ) -> Colour:
        if depth < scene.depth:
            return plain.colour(steps, scene, origin, direction, zero, depth)
        cast = count(1)

        def counted(
            inner: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
        ) -> Colour:
            if next(cast) >= MAX_RAYS_PER_PIXEL:
                raise SceneError(
                    scene.place,
                    f"one pixel needs more than the limit of {MAX_RAYS_PER_PIXEL:,} rays, as glass "
                    f"that also reflects doubles them at each of {scene.depth} bounces; "
                    "expected a lower depth (15 always fits)",
                )
            return steps.colour(inner, scene, origin, direction, zero, depth)

        return plain.colour(evolve(steps, colour=counted), scene, origin, direction, zero, depth)

    return evolve(plain, colour=from_eye)


def _showing(scene: Scene) -> Steps:
    """Steps that draw the first hit's normal, distance or object, on black."""
    bounded = [obj for obj in scene.objects if not isinstance(obj.shape, Plane)]
    distances = sorted(length(subtract(obj.ball[:3], scene.camera.eye)) for obj in bounded)
    typical = distances[len(distances) // 2] if distances else 1.0

    def show(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
    ) -> Colour:
        crossing = steps.nearest(scene, origin, direction, zero)
        if crossing is None:
            return BLACK
        time, obj = crossing
        if scene.show == "depth":
            return scale(1.0 / (1.0 + time / (typical or 1.0)), WHITE)
        if scene.show == "object":
            return label_colour(obj.order)
        return normal_colour(land(origin, direction, crossing)[2])

    return evolve(STEPS, colour=show)
