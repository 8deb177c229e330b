"""Whether a picture made with random rays is a right one.

Noise evens out over a block of pixels, and a mistake does not. So blocks of every size are asked how
many standard deviations their sum lies from what is expected.
"""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from purert.pictures.film import uncorrected
from purert.pictures.image import Image
from purert.verdict.estimate import Estimate, Expected, lattice
from purert.verdict.marks import NOT_JUDGED, TOLERATED, WRONG

HIGHEST_SCORE = 6.0
CHANNELS = ("alpha", "red", "green", "blue")
Sums = tuple[float, float, float]  # how far above what is expected, how far below, and the variance
NOTHING: Sums = (0.0, 0.0, 0.0)


class Score(NamedTuple):
    """The block that is furthest off, in a picture of which `judged` pixels were judged."""

    score: float
    channel: str = ""
    is_high: bool = False
    region: tuple[int, int, int, int] = (0, 0, 0, 0)  # left, top, right and bottom, all within it
    judged: int = 0

    @property
    def passes(self) -> bool:
        return self.score <= HIGHEST_SCORE

    def words(self) -> str:
        left, top, right, bottom = self.region
        where = f"({left}, {top})" + f" to ({right}, {bottom})" * ((left, top) != (right, bottom))
        found = f": {self.channel} is {'high' if self.is_high else 'low'} at {where}" * bool(
            self.score
        )
        return (
            f"The highest score is {self.score:.1f}, where up to {HIGHEST_SCORE:g} passes{found}."
        )


def scored(
    estimate: Estimate, got: Image, gamma: float | str, left_out: bytes
) -> tuple[Score, bytes]:
    """Also a mark for each pixel. The wrong ones lie in the smallest blocks that fail."""
    (width, height), stride = got.size, estimate.stride
    columns, rows = lattice(width, stride), lattice(height, stride)
    # A byte stands for a range: one level below it for other rounding, and two above.
    ranges = [(max(0, level - 1) / 255, min(255, level + 2) / 255) for level in range(256)]
    linear = [(uncorrected(low, gamma), uncorrected(high, gamma)) for low, high in ranges]
    marks = bytearray([NOT_JUDGED]) * (width * height)
    cells: list[dict[tuple[int, int], Sums]] = [{} for _ in CHANNELS]
    for j, (y, own) in enumerate(zip(rows, estimate.pixels, strict=True)):
        for i, (x, expected) in enumerate(zip(columns, own, strict=True)):
            if not (left_out and left_out[y * width + x]):
                marks[y * width + x] = TOLERATED
                alpha = ranges[got.alpha[y][x]] if got.alpha else None
                colour = [linear[level] for level in got.pixel(x, y)]
                for table, sums in zip(
                    cells, _sums(expected, alpha, colour, estimate.rays), strict=True
                ):
                    table[i, j] = sums
    best, every = Score(0.0), [each for row in estimate.pixels for each in row]
    for channel, table in enumerate(cells):
        # A ray so rare that the reference has none at this pixel may still be in the program's.
        span = max(e.most[channel] for e in every) - min(e.least[channel] for e in every)
        for score, is_high, side, (i, j), is_smallest in _blocks(
            table, min(1.0, span / estimate.rays)
        ):
            across, down = columns[i * side : (i + 1) * side], rows[j * side : (j + 1) * side]
            region = (across[0], down[0], across[-1], down[-1])
            best = max(best, Score(score, CHANNELS[channel], is_high, region))
            for at in (y * width + x for y in down for x in across) if is_smallest else ():
                marks[at] = WRONG if marks[at] == TOLERATED else marks[at]
    return best._replace(judged=len(cells[0])), bytes(marks)


def _sums(
    expected: Expected,
    alpha: tuple[float, float] | None,
    colour: list[tuple[float, float]],
    rays: int,
) -> Iterator[Sums]:
    """Where the file holds no alpha, any is taken that one ray or more could give."""
    least, most = alpha or (1.0 if expected.least[0] else 1.0 / rays, 1.0)
    for channel, (low, high) in enumerate([(1.0, 1.0), *colour]):
        above, below = low * least - expected.high[channel], expected.low[channel] - high * most
        yield (above, below, expected.variance[channel]) if alpha or channel else NOTHING


def _blocks(
    cells: dict[tuple[int, int], Sums], rare: float
) -> Iterator[tuple[float, bool, int, tuple[int, int], bool]]:
    """Of each block that is off at all: its score, whether it is high, its side and its place.

    Last comes whether it fails, and holds no smaller one that does.
    """
    side, failed = 1, set[tuple[int, int]]()
    while cells:
        parents: dict[tuple[int, int], Sums] = {}
        for at, (above, below, variance) in cells.items():
            if (excess := max(above, below)) > 0.0:
                score = excess / sqrt(variance + max(rare, 1 / 255) ** 2)
                yield score, above > below, side, at, score > HIGHEST_SCORE and at not in failed
                failed |= {at} if score > HIGHEST_SCORE else set()
            a, b, v = parents.get(parent := (at[0] // 2, at[1] // 2), NOTHING)
            parents[parent] = (a + above, b + below, v + variance)
        cells = {} if set(cells) == {(0, 0)} else parents
        side, failed = 2 * side, {(i // 2, j // 2) for i, j in failed}
