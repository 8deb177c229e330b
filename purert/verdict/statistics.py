"""Whether a picture made with random rays is a right one.

Noise evens out over a block of pixels, and a mistake does not. So blocks of every size are asked
whether they are too bright, too dark, too noisy or too smooth, each by more than chance allows.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import inf, sqrt
from operator import add
from typing import NamedTuple

from purert.camera import Size
from purert.pictures.image import Image
from purert.verdict.estimate import Channel, Estimate, Sampling
from purert.verdict.marks import NOT_JUDGED, TOLERATED, WRONG

HIGHEST_SCORE = 6.0  # chance passes it in one block of e^18, which is 65 million
CHANNELS = ("alpha", "red", "green", "blue")
NOISE_MARGIN = 2.0  # the factor by which a variance may be off
BLUNTEST = 0.25  # a verdict that would miss this share of all the light says nothing
Table = Sequence[float]  # a number for each pixel or block, row by row
Region = tuple[int, int, int, int]  # left, top, right and bottom, all within it


_JOINS: tuple[Callable[[float, float], float], ...] = (add, add, max)  # as `_Test` has them


class Score(NamedTuple):
    """The block that is furthest off."""

    score: float = 0.0
    channel: str = ""
    fault: str = ""  # "bright", "dark", "noisy" or "smooth"
    region: Region = (0, 0, 0, 0)
    got: float = 0.0  # its mean, in linear light
    expected: float = 0.0
    chance: float = 0.0  # how far apart noise could put those two
    judged: int = 0  # pixels
    bluntness: float = 0.0  # the share of the whole picture's light that could be lost unseen

    @property
    def passes(self) -> bool:
        return self.score <= HIGHEST_SCORE


class _Test(NamedTuple):
    """For each pixel: how far it is off, that amount's variance, and the most that one ray adds."""

    fault: str
    excess: Table
    variance: Table
    reach: Table


def _score(excess: float, variance: float, reach: float) -> float:
    """In standard deviations. Rays too rare for the samples to show must still be allowed for.

    That none is seen where k are due has the chance e^-k, which is that of a score of √(2k).
    """
    return excess / sqrt(variance + reach * excess / 2.0) if excess > 0.0 else 0.0


def _allowed(variance: float, reach: float) -> float:
    """The excess that has the highest score which passes."""
    half = HIGHEST_SCORE**2 * reach / 4.0
    return half + sqrt(half * half + HIGHEST_SCORE**2 * variance)


def scored(
    sampling: Sampling, estimate: Estimate, got: Image, left_out: bytes
) -> tuple[Score, bytes]:
    """Also a mark for each pixel. The wrong ones lie in the smallest blocks that fail."""
    width, height = got.size
    marks = bytearray(NOT_JUDGED if out else TOLERATED for out in left_out or bytes(width * height))
    best, bluntness = Score(), dict[float, float]()
    ranges = _ranges(sampling, estimate, got)
    for name, channel, (low, high) in zip(CHANNELS, estimate.channels, ranges, strict=True):
        if name == "alpha" and not (got.alpha and sampling.transparent):
            continue
        tests = list(_tests(channel, low, high, estimate.count, sampling.rays, left_out))
        for test in tests:
            for score, region, is_smallest, spread in _blocks(test, got.size):
                if score > best.score:
                    middle = (_mean(low, region, width) + _mean(high, region, width)) / 2.0
                    expected = _mean(channel.mean, region, width)
                    best = Score(score, name, test.fault, region, middle, expected, spread)
                for at in _pixels_in(region, width) if is_smallest else ():
                    marks[at] = WRONG if marks[at] == TOLERATED else marks[at]
        if name != "alpha" and (light := sum(map(abs, channel.mean))):
            bluntness[light] = _allowed(sum(tests[0].variance), tests[0].reach[0]) / light
    judged = len(marks) - marks.count(NOT_JUDGED)
    return best._replace(
        judged=judged, bluntness=bluntness[max(bluntness)] if bluntness else 0.0
    ), bytes(marks)


def _ranges(sampling: Sampling, estimate: Estimate, got: Image) -> Iterator[tuple[Table, Table]]:
    """What each byte may stand for: from a level below it, for other rounding, to two above."""
    alpha = b"".join(got.alpha) if sampling.transparent else b""
    if alpha:
        least, most = [max(0, a - 1) / 255 for a in alpha], [min(255, a + 2) / 255 for a in alpha]
    else:  # any that one ray or more could give
        least = [1.0 if own else 1.0 / (sampling.rays or inf) for own in estimate.channels[0].least]
        most = [1.0] * len(least)
    yield least, most
    raster = b"".join(got.rows)
    for number, channel in enumerate(estimate.channels[1:]):
        darkest, brightest = min(0.0, *channel.least), max(channel.most)
        ends = [
            sorted(sampling.decode(min(255, max(0, level + way)) / 255) for way in (-1, 2))
            for level in range(256)
        ]
        # Black and white stand for all that is clamped to them.
        lows = [darkest if low <= min(ends)[0] else low for low, _ in ends]
        highs = [max(high, brightest) if high >= max(ends)[1] else high for _, high in ends]
        levels = raster[number::3]
        yield (
            [lows[level] * share for level, share in zip(levels, least, strict=True)],
            [highs[level] * share for level, share in zip(levels, most, strict=True)],
        )


def _tests(
    channel: Channel, low: Table, high: Table, count: int, rays: int | None, left_out: bytes
) -> Iterator[_Test]:
    def judged(table: Table) -> Table:
        return (
            [0.0 if out else n for n, out in zip(table, left_out, strict=True)]
            if left_out
            else table
        )

    def of_noise(fault: str, excess: Table, reach: Table) -> _Test:
        return _Test(fault, judged(excess), judged([n * n for n in excess]), reach)

    mean, variance = channel.mean, judged(channel.variance)
    above = judged([a - b for a, b in zip(low, mean, strict=True)])
    below = judged([a - b for a, b in zip(mean, high, strict=True)])
    # The picture's own noise is its squared distance from the reference, less the reference's.
    noise = [
        max(a, b, 0.0) ** 2 - v / count for a, b, v in zip(above, below, variance, strict=True)
    ]
    # Noise differs from pixel to pixel, and a mistake mostly does not, so it cannot pass for noise.
    errors = [max(a, 0.0) - max(b, 0.0) for a, b in zip(above, below, strict=True)]
    grain = sum((a - b) ** 2 for a, b in pairwise(errors)) / 2.0 / (sum(variance) or inf)
    share = 1.0 / rays if rays else min(1.0, max(0.0, grain - 1.0 / count))
    reach = max(1 / 255, (max(channel.most) - min(channel.least)) * max(share, 1.0 / count))
    spread = [v * (share + 1.0 / count) for v in variance]
    yield _Test("bright", above, spread, [reach] * len(mean))
    yield _Test("dark", below, spread, [reach] * len(mean))
    most = NOISE_MARGIN / (rays or 1)
    excess = [n - most * v for n, v in zip(noise, variance, strict=True)]
    yield of_noise("noisy", excess, [reach * reach] * len(mean))
    if rays:  # stratified rays have less noise, but hardly less than 1/n² of one ray's
        least = 1.0 / (NOISE_MARGIN * rays * rays) + 1.0 / count
        lack = [least * v - min(a, b) ** 2 for a, b, v in zip(above, below, variance, strict=True)]
        ends = zip(channel.least, mean, channel.most, strict=True)
        yield of_noise("smooth", lack, [(max(b - a, c - b) / rays) ** 2 for a, b, c in ends])


def _blocks(test: _Test, size: Size) -> Iterator[tuple[float, Region, bool, float]]:
    """The worst block of each size, and each that fails but holds no smaller one which does.

    With each come whether it is of the second kind, and what chance would allow its mean.
    """
    (across, down), side, tables = size, 1, [test.excess, test.variance, test.reach]
    failed = [0.0] * (across * down)
    while True:
        scores = list(map(_score, *tables))
        failing = [
            at for at, score in enumerate(scores) if score > HIGHEST_SCORE and not failed[at]
        ]
        for at in (scores.index(max(scores)), *failing):
            top, left = (side * n for n in divmod(at, across))
            right, bottom = min(size[0], left + side), min(size[1], top + side)
            spread = _allowed(tables[1][at], tables[2][at]) / ((right - left) * (bottom - top))
            is_smallest = scores[at] > HIGHEST_SCORE and not failed[at]
            yield scores[at], (left, top, right - 1, bottom - 1), is_smallest, spread
        if across == down == 1:
            return
        for at in failing:
            failed[at] = 1.0
        tables = [_halved(each, join, across) for each, join in zip(tables, _JOINS, strict=True)]
        failed = _halved(failed, add, across)
        across, down, side = (across + 1) // 2, (down + 1) // 2, 2 * side


def _halved(table: Table, join: Callable[[float, float], float], width: int) -> list[float]:
    """Each square of four numbers joined into one."""
    halved: list[float] = []
    for start in range(0, len(table), 2 * width):
        upper, lower = table[start : start + width], table[start + width : start + 2 * width]
        row = [*(map(join, upper, lower) if lower else upper), 0.0]
        halved += map(join, row[::2], row[1::2])
    return halved


def _pixels_in(region: Region, width: int) -> Iterator[int]:
    left, top, right, bottom = region
    return (y * width + x for y in range(top, bottom + 1) for x in range(left, right + 1))


def _mean(table: Table, region: Region, width: int) -> float:
    levels = [table[at] for at in _pixels_in(region, width)]
    return sum(levels) / len(levels)


def picture_of(sampling: Sampling, estimate: Estimate) -> Image:
    """The reference's own picture."""
    alpha, *colours = (channel.mean for channel in estimate.channels)
    means = zip(alpha, *colours, strict=True)
    raster = sampling.encode(
        [(r / a, g / a, b / a) if a else (0.0, 0.0, 0.0) for a, r, g, b in means]
    )
    shares, width = bytes(int(255 * a) for a in alpha if sampling.transparent), sampling.size[0]
    rows = [shares[at : at + width] for at in range(0, len(shares), width)]
    return Image(sampling.size, Image.from_raster(sampling.size, raster).rows, rows)


def score_words(score: Score, sampling: Sampling) -> str:
    """What is off, where, and by how much."""
    left, top, right, bottom = score.region
    where = f"From ({left}, {top}) to ({right}, {bottom})"
    where = where if (left, top) != (right, bottom) else f"At ({left}, {top})"
    if score.fault == "noisy":
        return f"{where}, {score.channel} is noisier than the scene's random rays would leave it."
    if score.fault == "smooth":
        return (
            f"{where}, {score.channel} is smooth, but the scene's random rays would make it grainy."
        )
    is_alpha, base = score.channel == "alpha", max(score.expected, 1e-9)
    got, expected = (
        round(255 * n) if is_alpha else sampling.encode([(n, n, n)])[0]
        for n in (score.got, score.expected)
    )
    way = {"bright": "high", "dark": "low"}[score.fault] if is_alpha else score.fault
    if score.got > 4.0 * base:
        return f"{where}, {score.channel} is far too {way}: {got} where {expected} is expected."
    return (
        f"{where}, {score.channel} is {abs(score.got / base - 1.0):.0%} too {way}: {got} where "
        f"{expected} is expected. Noise would explain {score.chance / base:.0%}."
    )
