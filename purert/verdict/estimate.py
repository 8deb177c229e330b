"""What a scene with random rays should give at every pixel, and how much its samples vary.

A pixel has four channels: its alpha, and its linear colour times that. Each is a plain mean of
samples, so that two samples already estimate it without a bias.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from attrs import field, frozen

from purert.camera import Size
from purert.physics import Colour
from purert.system.pool import Progress, gathered, no_progress

LEAST_SAMPLES = 2  # for each pixel, however large the picture
USUAL_SAMPLES = 250_000  # in all, if that leaves each pixel more
TIMES_THE_RAYS, PLENTY = 4, 16  # more than both would hardly lessen the noise of a comparison
POOL_SAMPLES = 20_000  # with fewer, starting workers costs more than it saves
CLEAR = (0.0, 0.0, 0.0, 0.0)

Sampler = Callable[[int, int, int], Iterable[Colour | None]]  # column, row and count; None is clear


@frozen
class Sampling:
    """How a scene is sampled, and how its colours become bytes."""

    size: Size
    rays: int | None  # for each pixel of a right program; None if any number is right
    start: Callable[[], Sampler]  # called once in each worker
    encode: Callable[[list[Colour]], bytes]
    decode: Callable[[float], float]  # from a level between 0 and 1 to the linear channel
    transparent: bool = False
    budget: int | None = None  # of samples in all, if it is less than the usual

    @property
    def count(self) -> int:
        """The reference's samples for each pixel."""
        enough = max(PLENTY, TIMES_THE_RAYS * (self.rays or PLENTY))
        share = (self.budget or USUAL_SAMPLES) // (self.size[0] * self.size[1])
        return max(LEAST_SAMPLES, min(enough, share))


class Channel(NamedTuple):
    """Each has a number for each pixel, row by row."""

    mean: Sequence[float]
    variance: Sequence[float]  # of one sample
    least: Sequence[float]
    most: Sequence[float]


@frozen
class Estimate:
    count: int  # samples for each pixel
    channels: tuple[Channel, ...] = field(repr=False)


def estimate(
    sampling: Sampling, jobs: int | None = 1, progress: Progress = no_progress
) -> Estimate:
    """`progress` hears of each row."""
    (width, height), count = sampling.size, sampling.count
    jobs = jobs if count * width * height >= POOL_SAMPLES else 1
    rows = gathered(partial(_task, sampling), range(height), jobs, lambda _: progress(1))
    channels = (
        Channel(*([n for row in rows for n in row[k][part]] for part in range(4))) for k in range(4)
    )
    return Estimate(count, tuple(channels))


def _task(sampling: Sampling) -> Callable[[int], list[Channel]]:
    sampler, count, rays = sampling.start(), sampling.count, sampling.rays
    # One of n samples whitens its pixel at n times white, and can do no more above that.
    high = rays * abs(sampling.decode(1.0)) if rays else inf
    low = 0.0 if rays == 1 and sampling.decode(1.0) > 0.0 else -high

    def row(y: int) -> list[Channel]:
        pixels = [
            zip(*[(1.0, *s) if s else CLEAR for s in sampler(x, y, count)], strict=True)
            for x in range(sampling.size[0])
        ]
        alpha, *colours = zip(*pixels, strict=True)
        return [_channel(alpha, 0.0, 1.0), *(_channel(each, low, high) for each in colours)]

    return row


def _channel(pixels: Sequence[Sequence[float]], low: float, high: float) -> Channel:
    if min(map(min, pixels)) < low or max(map(max, pixels)) > high:
        pixels = [[min(max(level, low), high) for level in own] for own in pixels]
    count = len(pixels[0])
    means = [sum(own) / count for own in pixels]
    variances = [
        sum([(level - mean) ** 2 for level in own]) / (count - 1)
        for own, mean in zip(pixels, means, strict=True)
    ]
    return Channel(means, variances, list(map(min, pixels)), list(map(max, pixels)))
