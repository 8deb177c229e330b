"""Marking each pixel of a picture as exact, tolerated or wrong."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import sub
from random import Random
from typing import TypeVar

from attrs import field, frozen

from purert.pictures.film import Pixel
from purert.pictures.image import Image

At = tuple[int, int]  # column, row
Tolerates = Callable[[int, int, Pixel], bool]
Item = TypeVar("Item")

# A pixel's mark is the bitwise or of its channels' marks.
EXACT, TOLERATED, WRONG = 0, 1, 3
_MARK_OF_DIFFERENCE = bytes([EXACT, TOLERATED] + [WRONG] * 254)


@frozen
class Marking:
    expected: Image
    got: Image
    marks: bytes = field(repr=False)  # one for each pixel, row by row

    def count(self, mark: int) -> int:
        return self.marks.count(mark)

    def where(self, mark: int) -> list[At]:
        width = self.got.size[0]
        return [(at % width, at // width) for at in _positions(self.marks, mark)]

    def is_wrong(self, x: int, y: int) -> bool:
        return self.marks[y * self.got.size[0] + x] == WRONG

    def is_thin(self, x: int, y: int) -> bool:
        """Whether there are right pixels within two on both sides, across or down."""
        width, height = self.got.size

        def is_clear(dx: int, dy: int) -> bool:
            beside = ((x + k * dx, y + k * dy) for k in (1, 2))
            return not all(
                0 <= a < width and 0 <= b < height and self.is_wrong(a, b) for a, b in beside
            )

        return (is_clear(1, 0) and is_clear(-1, 0)) or (is_clear(0, 1) and is_clear(0, -1))

    def around(self, x: int, y: int, reach: int = 1) -> list[At]:
        """The pixels of the picture that are `reach` to the left, right, above and below."""
        width, height = self.got.size
        beside = ((x - reach, y), (x + reach, y), (x, y - reach), (x, y + reach))
        return [(a, b) for a, b in beside if 0 <= a < width and 0 <= b < height]


def distance(a: Pixel, b: Pixel) -> int:
    """The most that any channel differs by."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))


def is_between(got: Pixel, bounds: Sequence[Pixel]) -> bool:
    """Whether each channel lies between the least and the most of some pixels, give or take one."""
    return all(
        min(levels) - 1 <= level <= max(levels) + 1
        for level, levels in zip(got, zip(*bounds, strict=True), strict=True)
    )


def mark(expected: Image, got: Image, tolerates: Tolerates, patience: int) -> Marking:
    """One level off is tolerated at once. `tolerates` decides the pixels that differ by more.

    It is costly, so after `patience` wrong pixels the rest count as wrong unasked. Rounding upsets
    lone pixels and thin lines, so those are asked about first.
    """
    width = got.size[0]
    marks = bytearray().join(map(_mark_row, expected.rows, got.rows))
    for at in _loneliest_first(marks, width):
        y, x = divmod(at, width)
        if tolerates(x, y, got.pixel(x, y)):
            marks[at] = TOLERATED
        elif (patience := patience - 1) <= 0:
            break
    return Marking(expected, got, bytes(marks))


def _mark_row(expected: bytes, got: bytes) -> bytes:
    if expected == got:
        return bytes(len(got) // 3)
    channels = bytes(map(abs, map(sub, expected, got))).translate(_MARK_OF_DIFFERENCE)
    red, green, blue = (int.from_bytes(channels[start::3]) for start in range(3))
    return (red | green | blue).to_bytes(len(got) // 3)


def _loneliest_first(marks: bytearray, width: int) -> Iterator[int]:
    """The wrong pixels, by how many of their four neighbours are wrong too."""
    # As one big number with a byte for each pixel, shifting lines up all the neighbours at once.
    wrong = int.from_bytes(marks.translate(bytes(mark == WRONG for mark in range(256))))
    crowd = (wrong << 8) + (wrong >> 8) + (wrong << 8 * width) + (wrong >> 8 * width) + wrong
    counts = (crowd & wrong * 255).to_bytes(len(marks))
    for count in range(1, 6):
        yield from _positions(counts, count)


def _positions(data: bytes, value: int) -> Iterator[int]:
    return (match.start() for match in re.finditer(re.escape(bytes([value])), data))


def some(items: Sequence[Item], count: int) -> list[Item]:
    """A fair sample in no order, and the same one every time."""
    return Random(0).sample(items, min(count, len(items)))
