"""A path tracer's pixels: the paths that start in each, and their mean as bytes."""

from collections.abc import Callable, Iterable
from functools import partial, reduce
from math import cos, sin, sqrt, tau
from random import Random

from purert.camera import Chance, pixel_step
from purert.physics import Colour, Point, Vector, add, scale
from purert.pictures.film import corrected
from purert.tracer.scattering import PathSteps, path_colour, scatters_for
from purert.tracer.search import nearest_crossing, search_among
from purert.world_base import MAX_OBJECTS, PathScene

Aim = Callable[
    [float, float, Chance], tuple[Point, Vector]
]  # at a place, in pixels from the top left
Paths = Callable[[int, int, int], list[Colour]]  # for a column, a row and a count


def steps_for(scene: PathScene) -> PathSteps:
    steps = PathSteps(
        search_among(scene.objects)
        if len(scene.objects) <= MAX_OBJECTS
        else partial(nearest_crossing, scene),
        scatters_for(scene.conventions),
    )
    rewired: PathSteps = reduce(lambda own, change: change(own), scene.rewiring, steps)
    return rewired


def aim_of(scene: PathScene) -> Aim:
    """The film lies at the focus distance, and a ray starts anywhere on the lens."""
    camera, (width, height) = scene.camera, scene.size
    focus, radius = (camera.lens.focus, camera.lens.radius) if camera.lens else (1.0, 0.0)
    step = focus * pixel_step(camera.fov, scene.size, scene.conventions)
    (ex, ey, ez), (fx, fy, fz) = camera.eye, scale(focus, camera.forward)
    (rx, ry, rz), (ux, uy, uz) = camera.right, camera.up
    is_third = scene.conventions.film == "third_edition"  # it divides by one less, from the bottom
    wide, high = (side / max(1, side - is_third) for side in scene.size)

    def aim(x: float, y: float, chance: Chance) -> tuple[Point, Vector]:
        across, up = step * (x * wide - width / 2), step * ((height - y) * high - height / 2)
        origin = camera.eye
        if radius:
            reach, angle = radius * sqrt(chance()), tau * chance()
            a, b = reach * cos(angle), reach * sin(angle)
            origin = (ex + a * rx + b * ux, ey + a * ry + b * uy, ez + a * rz + b * uz)
            across, up = across - a, up - b
        dx, dy, dz = (
            fx + across * rx + up * ux,
            fy + across * ry + up * uy,
            fz + across * rz + up * uz,
        )
        size = sqrt(dx * dx + dy * dy + dz * dz)
        return origin, (dx / size, dy / size, dz / size)

    return aim


def paths_of(scene: PathScene, stream: int = 0, steps: PathSteps | None = None) -> Paths:
    """Each pixel has its own random numbers, so no way of sharing out the rows can change it."""
    steps, aim, dice, choices = (
        steps or steps_for(scene),
        aim_of(scene),
        Random(),
        scene.conventions,
    )
    chance = dice.random
    fixed = (0.0, 1.0) if choices.film == "third_edition" else (0.5, 0.5)

    def paths(x: int, y: int, count: int) -> list[Colour]:
        dice.seed(((2 * choices.noise + stream) << 32) + (y << 16) + x)
        colours = []
        for _ in range(count):
            right, down = (chance(), chance()) if choices.aim == "jittered" else fixed
            origin, direction = aim(x + right, y + down, chance)
            colours.append(path_colour(steps, scene, origin, direction, chance))
        return colours

    return paths


def mean_of(colours: list[Colour]) -> Colour:
    return scale(1.0 / len(colours), reduce(add, colours))


def encode(scene: PathScene, colours: Iterable[Colour]) -> bytes:
    """floor(256·min(√c, 0.999)), under the usual gamma."""
    gamma = scene.conventions.gamma
    return bytes([int(256.0 * min(corrected(c, gamma), 0.999)) for each in colours for c in each])


def row_painter(scene: PathScene) -> Callable[[int], bytes]:
    paths, columns = paths_of(scene), range(scene.size[0])
    return lambda y: encode(scene, (mean_of(paths(x, y, scene.rays)) for x in columns))
