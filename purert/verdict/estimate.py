"""What a scene with random rays should give, pixel by pixel, and how much that may vary.

A pixel's value is four channels: its alpha, and its linear colour times that.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from math import ceil, sqrt
from typing import NamedTuple

from attrs import field, frozen

from purert.physics import BLACK, clamp, scale
from purert.pictures.film import encode
from purert.pictures.image import Image
from purert.renderer import Progress, for_drawing, no_progress
from purert.system.pool import spread, usable_cores
from purert.tracer.picture import exposed, steps_for
from purert.tracer.sampling import Sample, mean_of, samples, samples_per_pixel
from purert.tracer.shading import Steps
from purert.world_base import Scene

PICTURES = 4  # the reference has the samples of so many
MOST_SAMPLES = 250_000  # beyond these, only a lattice of the pixels is judged
POOL_SAMPLES = 20_000  # with fewer, starting workers costs more than it saves
Channels = tuple[float, ...]


class Expected(NamedTuple):
    """A plain program's mean and a stratified one's differ a little. Both lie from `low` to `high`."""

    low: Channels
    high: Channels
    variance: Channels  # of a right program's value, and of this estimate
    least: Channels  # of any one sample
    most: Channels
    shown: bytes  # red, green, blue and alpha


@frozen
class Estimate:
    stride: int  # between the columns, and the rows, that are judged
    rays: int  # for each pixel of the program's
    pixels: Sequence[Sequence[Expected]] = field(repr=False)
    picture: Image = field(repr=False)  # at the full size


def stride_for(scene: Scene) -> int:
    width, height = scene.size
    most = max(1, MOST_SAMPLES // (PICTURES * samples_per_pixel(scene)))
    stride = ceil(sqrt(width * height / most))
    while len(lattice(width, stride)) * len(lattice(height, stride)) > most:
        stride += 1
    return stride


def lattice(side: int, stride: int) -> range:
    return range((min(side, stride) - 1) // 2, side, stride)


def estimate(scene: Scene, jobs: int | None = 1, progress: Progress = no_progress) -> Estimate:
    """`progress` hears of each row that is judged."""
    (width, height), stride, rays = scene.size, stride_for(scene), samples_per_pixel(scene)
    rows, done = lattice(height, stride), {}
    jobs = (jobs or usable_cores()) if PICTURES * rays * width * height >= POOL_SAMPLES else 1
    with closing(spread(partial(_task, for_drawing(scene), stride), rows, jobs)) as arriving:
        for position, row in arriving:
            done[position] = row
            progress(1)
    pixels = [done[position] for position in range(len(rows))]
    widened = [[row[min(x // stride, len(row) - 1)].shown for x in range(width)] for row in pixels]
    colours = [b"".join(each[:3] for each in row) for row in widened]
    alpha = [bytes(each[3] for each in row) for row in widened]
    nearest = [min(y // stride, len(rows) - 1) for y in range(height)]
    picture = Image(
        scene.size, [colours[y] for y in nearest], [alpha[y] for y in nearest if scene.transparent]
    )
    return Estimate(stride, rays, pixels, picture)


def _task(scene: Scene, stride: int) -> Callable[[int], list[Expected]]:
    steps, columns = steps_for(scene), lattice(scene.size[0], stride)
    return lambda y: [_expected(steps, scene, x, y) for x in columns]


def _expected(steps: Steps, scene: Scene, x: int, y: int) -> Expected:
    n = samples_per_pixel(scene)
    every = list(samples(steps, scene, x, y, PICTURES * n, stream=1))
    plain = zip(*(_value(every[at::PICTURES], scene) for at in range(PICTURES)), strict=True)
    pooled = _value(every, scene)
    pairs = [(sum(each) / PICTURES, own) for each, own in zip(plain, pooled, strict=True)]
    # An exposure is steepest at 0, and no one sample can move a pixel by more than all of its range.
    gain = abs(scene.exposure) if scene.exposure else 1.0
    singles = [(0.0, *BLACK) if each is None else (1.0, *scale(gain, each)) for each in every]
    channels = [
        own if -n <= min(own) and max(own) <= n else [min(max(level, -n), n) for level in own]
        for own in zip(*singles, strict=True)
    ]
    colour = encode(exposed([mean_of(every)[0]], scene), scene.conventions)
    return Expected(
        tuple(map(min, pairs)),
        tuple(map(max, pairs)),
        tuple((1 + 1 / PICTURES) * _variance(own) / n for own in channels),
        tuple(map(min, channels)),
        tuple(map(max, channels)),
        colour + bytes([int(255 * pooled[0])]),
    )


def _value(some: Sequence[Sample], scene: Scene) -> Channels:
    colour, hits = mean_of(some)
    return (hits / len(some), *scale(hits / len(some), clamp(exposed([colour], scene)[0])))


def _variance(levels: Sequence[float]) -> float:
    mean = sum(levels) / len(levels)
    return sum([(level - mean) ** 2 for level in levels]) / (len(levels) - 1)
