"""From a scene to pixels: the samples of a pixel, and the steps that a scene is drawn with."""

from collections.abc import Callable, Sequence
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
    clamp,
    length,
    scale,
    subtract,
    zero_time,
)
from purert.pictures.film import encode, expose, label_colour, normal_colour
from purert.pictures.image import Row
from purert.shapes import Plane
from purert.tracer.materials import under_conventions
from purert.tracer.shading import STEPS, Steps, hit_at
from purert.world_base import Scene

SHOWS = ("colour", "normal", "depth", "object")


def paint_row(steps: Steps, scene: Scene, row: int) -> Row:
    return paint(steps, scene, range(scene.size[0]), row)


def paint(steps: Steps, scene: Scene, columns: Sequence[float], row: float) -> Row:
    """The bytes of some pixels of a row."""
    colours = encode(exposed(pixel_colours(steps, scene, columns, row), scene), scene.conventions)
    if not scene.transparent:
        return Row(colours, b"")
    eye, t_min = scene.camera.eye, zero_time(scene.camera.eye)
    hits = [
        [steps.nearest(scene, eye, direction, t_min) is not None for direction in directions]
        for directions in _sample_directions(scene, columns, row)
    ]
    return Row(
        colours, bytes(255 * each.count(True) // len(each) for each in zip(*hits, strict=True))
    )


def exposed(colours: list[Colour], scene: Scene) -> list[Colour]:
    exposure = scene.exposure
    return colours if exposure is None else [expose(colour, exposure) for colour in colours]


def pixel_colours(steps: Steps, scene: Scene, columns: Sequence[float], row: float) -> list[Colour]:
    """The unclamped colours of some pixels of a row: each the mean of its n×n samples."""
    eye, depth, colour = scene.camera.eye, scene.depth, steps.colour
    t_min = zero_time(eye)
    samples = [
        [colour(steps, scene, eye, direction, t_min, depth) for direction in directions]
        for directions in _sample_directions(scene, columns, row)
    ]
    if len(samples) == 1:
        return samples[0]
    totals, count = [BLACK] * len(columns), len(samples)
    for colours in samples:
        clamped = map(clamp, colours) if scene.conventions.clamp == "every_sample" else colours
        totals = list(map(add, totals, clamped))
    return [(red / count, green / count, blue / count) for red, green, blue in totals]


def _sample_directions(scene: Scene, columns: Sequence[float], row: float) -> list[list[Vector]]:
    """For each of a pixel's samples, its direction in each column."""
    camera, size, conventions = scene.camera, scene.size, scene.conventions
    n = conventions.grid
    if n == 1:
        return [eye_directions(camera, size, conventions, columns, row)]
    offsets = [(k + 0.5) / n - 0.5 for k in range(n)]
    return [
        eye_directions(camera, size, conventions, [c + across for c in columns], row + down)
        for down in offsets
        for across in offsets
    ]


def steps_for(scene: Scene) -> Steps:
    """The steps that draw a scene: the plain ones, unless it needs something more."""
    if scene.show != "colour":
        return _showing(scene)
    return _rationed(under_conventions(STEPS, scene.conventions), scene)


def may_run_away(scene: Scene) -> bool:
    """Whether rays can fork often enough to pass the limit for one pixel."""
    return 2 << scene.depth > MAX_RAYS_PER_PIXEL and any(
        obj.material.reflect != BLACK and obj.material.transmit != BLACK for obj in scene.objects
    )


def _rationed(plain: Steps, scene: Scene) -> Steps:
    """Steps that give up on an eye ray once it has led to too many others."""
    return budgeted(plain, MAX_RAYS_PER_PIXEL, _refuse) if may_run_away(scene) else plain


def _refuse(scene: Scene) -> Colour:
    raise SceneError(
        scene.place,
        f"one pixel needs more than the limit of {MAX_RAYS_PER_PIXEL:,} rays, as glass "
        f"that also reflects doubles them at each of {scene.depth} bounces; "
        "expected a lower depth (15 always fits)",
    )


def budgeted(plain: Steps, budget: int, when_spent: Callable[[Scene], Colour]) -> Steps:
    """Steps that follow only so many rays for each eye ray."""

    def from_eye(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        if depth < scene.depth:
            return plain.colour(steps, scene, origin, direction, t_min, depth)
        cast = count(1)

        def counted(
            inner: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
        ) -> Colour:
            if next(cast) >= budget:
                return when_spent(scene)
            return steps.colour(inner, scene, origin, direction, t_min, depth)

        return plain.colour(evolve(steps, colour=counted), scene, origin, direction, t_min, depth)

    return evolve(plain, colour=from_eye)


def _showing(scene: Scene) -> Steps:
    """Steps that draw the first hit's normal, distance or object, on black."""
    bounded = [obj for obj in scene.objects if not isinstance(obj.shape, Plane)]
    distances = sorted(length(subtract(obj.ball[:3], scene.camera.eye)) for obj in bounded)
    typical = distances[len(distances) // 2] if distances else 1.0

    def show(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        crossing = steps.nearest(scene, origin, direction, t_min)
        if crossing is None:
            return BLACK
        time, obj = crossing
        if scene.show == "depth":
            return scale(1.0 / (1.0 + time / (typical or 1.0)), WHITE)
        if scene.show == "object":
            return label_colour(obj.order)
        return normal_colour(hit_at(origin, direction, crossing).normal)

    return evolve(STEPS, colour=show)
