"""A pixel's samples one by one, for scenes with random rays or another projection.

Each pixel has its own stream of random numbers, so no picture depends on how it is shared out.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from random import Random

from attrs import evolve

from purert.camera import eye_ray
from purert.limits import MAX_SIDE
from purert.physics import BLACK, Colour, Point, Vector, add, clamp, zero_time
from purert.tracer.shading import Steps
from purert.world_base import Scene

Sample = Colour | None  # None where the picture is clear


@cache
def grid_offsets(n: int) -> tuple[tuple[float, ...], ...]:
    """Down and across, from a pixel's sample point."""
    return tuple(product([(k + 0.5) / n - 0.5 for k in range(n)], repeat=2))


def samples_per_pixel(scene: Scene) -> int:
    return scene.rays or scene.conventions.grid**2


def samples(
    steps: Steps, scene: Scene, x: float, y: float, count: int, stream: int = 0
) -> Iterator[Sample]:
    """Those of another `stream` are independent of the picture's own."""
    camera, size, conventions = scene.camera, scene.size, scene.conventions
    seed = ((stream << 32 | conventions.noise) * MAX_SIDE + round(y)) * MAX_SIDE + round(x)
    chance = Random(seed).random  # this method gives the same numbers on every Python
    steps = evolve(steps, chance=chance)
    start, grid = (-0.5 if conventions.jitter == "centred" else 0.0), grid_offsets(conventions.grid)
    for number in range(count):
        down, across = (
            (start + chance(), start + chance()) if scene.rays else grid[number % len(grid)]
        )
        ray = eye_ray(camera, size, conventions, x + across, y + down, chance)
        if ray is None:
            yield None if scene.transparent else scene.background
            continue
        origin, direction = ray
        seen = steps.colour(steps, scene, origin, direction, zero_time(origin), scene.depth)
        is_clear = scene.transparent and not has_hit(steps, scene, origin, direction, seen)
        yield None if is_clear else clamp(seen) if conventions.clamp == "every_sample" else seen


def has_hit(steps: Steps, scene: Scene, origin: Point, direction: Vector, seen: Colour) -> bool:
    """Only a ray that has come back with the background's colour needs to be asked again."""
    if seen != scene.background and scene.sky is None:
        return True
    return steps.nearest(scene, origin, direction, zero_time(origin)) is not None


def mean_of(some: Sequence[Sample]) -> tuple[Colour, int]:
    """The mean of those that are not clear, and how many they are."""
    total, count = BLACK, 0
    for sample in some:
        if sample is not None:
            total, count = add(total, sample), count + 1
    red, green, blue = total
    return ((red / count, green / count, blue / count) if count else BLACK), count
