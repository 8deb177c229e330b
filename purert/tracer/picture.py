"""From a scene to pixels: the samples of a pixel, and the steps that a scene is drawn with."""

from collections.abc import Callable, Sequence
from itertools import count
from math import comb
from random import Random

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
from purert.tracer.sampling import grid_offsets, has_hit, mean_of, samples, samples_per_pixel
from purert.tracer.shading import STEPS, Steps, hit_at
from purert.tracer.textures import textured
from purert.world_base import Scene

SHOWS = ("colour", "normal", "depth", "object")


def paint_row(steps: Steps, scene: Scene, row: int) -> Row:
    return paint(steps, scene, range(scene.size[0]), row)


def paint(steps: Steps, scene: Scene, columns: Sequence[float], row: float) -> Row:
    """The bytes of some pixels of a row."""
    colours, hits = _film(steps, scene, columns, row, scene.transparent)
    alpha = (
        bytes([255 * own // samples_per_pixel(scene) for own in hits]) if scene.transparent else b""
    )
    return Row(encode(exposed(colours, scene), scene.conventions), alpha)


def exposed(colours: list[Colour], scene: Scene) -> list[Colour]:
    exposure = scene.exposure
    return colours if exposure is None else [expose(colour, exposure) for colour in colours]


def pixel_colours(steps: Steps, scene: Scene, columns: Sequence[float], row: float) -> list[Colour]:
    """The unclamped colours of some pixels of a row: each the mean of its samples."""
    return _film(steps, scene, columns, row, False)[0]


def _film(
    steps: Steps, scene: Scene, columns: Sequence[float], row: float, with_hits: bool
) -> tuple[list[Colour], list[int]]:
    """Each pixel's colour and, if that is asked for, how many of its eye rays hit something."""
    camera, conventions, count = scene.camera, scene.conventions, samples_per_pixel(scene)
    if steps.chance or scene.rays or camera.projection != "flat":
        means = [mean_of(list(samples(steps, scene, x, row, count))) for x in columns]
        return [colour for colour, _ in means], [hits for _, hits in means]
    # Otherwise a whole row of rays is made at once, which is much quicker.
    eye, depth, colour, t_min = camera.eye, scene.depth, steps.colour, zero_time(camera.eye)
    totals, hits = [BLACK] * len(columns), [0] * len(columns)
    for down, across in grid_offsets(conventions.grid):
        places = [x + across for x in columns] if across else columns
        directions = eye_directions(camera, scene.size, conventions, places, row + down)
        seen = [colour(steps, scene, eye, direction, t_min, depth) for direction in directions]
        if with_hits:
            rays = zip(hits, directions, seen, strict=True)
            hits = [so_far + has_hit(steps, scene, eye, way, own) for so_far, way, own in rays]
        if count == 1:
            return seen, hits
        totals = list(
            map(add, totals, map(clamp, seen) if conventions.clamp == "every_sample" else seen)
        )
    return [(red / count, green / count, blue / count) for red, green, blue in totals], hits


def steps_for(scene: Scene) -> Steps:
    """The steps that draw a scene: the plain ones, unless it needs something more."""
    if scene.show != "colour":
        return _showing(scene)
    steps = under_conventions(STEPS, scene.conventions)
    if any(obj.material.texture for obj in scene.objects):
        steps = textured(steps, scene.conventions)
    for change in scene.rewiring:
        steps = change(steps)
    if scene.is_random:  # each pixel then puts its own stream in this one's place
        steps = evolve(steps, chance=Random(0).random, scatters=scene.scatters)
    return _rationed(steps, scene)


def may_run_away(scene: Scene) -> bool:
    """Whether rays can fork often enough to pass the limit for one pixel."""
    orders = comb(
        scene.depth + scene.scatters + 1, scene.scatters
    )  # of mirrors and diffuse bounces
    if orders << scene.depth + 1 <= MAX_RAYS_PER_PIXEL:
        return False
    forks = [(o.material.reflect != BLACK) + (o.material.transmit != BLACK) for o in scene.objects]
    return max(forks, default=0) + bool(scene.scatters) > 1


def _rationed(plain: Steps, scene: Scene) -> Steps:
    """Steps that give up on an eye ray once it has led to too many others."""
    return budgeted(plain, MAX_RAYS_PER_PIXEL, _refuse) if may_run_away(scene) else plain


def _refuse(scene: Scene) -> Colour:
    raise SceneError(
        scene.place,
        f"one pixel needs more than the limit of {MAX_RAYS_PER_PIXEL:,} rays, as glass "
        f"that also reflects doubles them at each of {scene.depth} bounces"
        + (
            ", and so does gi; expected less" * bool(scene.scatters)
            or "; expected a lower depth (15 always fits)"
        ),
    )


def budgeted(plain: Steps, budget: int, when_spent: Callable[[Scene], Colour]) -> Steps:
    """Steps that follow only so many rays for each eye ray."""

    def from_eye(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        if depth < scene.depth or steps.scatters < scene.scatters:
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
