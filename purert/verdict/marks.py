"""Marking each pixel of a picture as exact, tolerated or wrong."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import log
from operator import sub
from random import Random
from typing import TypeVar

from attrs import field, frozen

from purert.camera import Size
from purert.pictures.film import Pixel
from purert.pictures.image import Image

At = tuple[int, int]  # column, row
Tolerates = Callable[[int, int, Pixel], bool]
Item = TypeVar("Item")

ROUNDING_LEVELS = 1  # what rounding alone can change a channel by; it is always tolerated

# A judged pixel's mark is the bitwise or of its channels' marks.
EXACT, TOLERATED, NOT_JUDGED, WRONG = 0, 1, 2, 3
_MARK_OF_DIFFERENCE = bytes(
    EXACT if not levels else TOLERATED if levels <= ROUNDING_LEVELS else WRONG
    for levels in range(256)
)
_IS_WRONG = bytes(mark == WRONG for mark in range(256))
_IS_WHITE = bytes(level >= 128 for level in range(256))


@frozen
class Marking:
    expected: Image
    got: Image
    marks: bytes = field(repr=False)  # one for each pixel, row by row

    def count(self, mark: int) -> int:
        return self.marks.count(mark)

    def where(self, mark: int) -> list[At]:
        return places_in(self.marks, self.got.size, mark)

    def mark_at(self, x: int, y: int) -> int:
        return self.marks[y * self.got.size[0] + x]

    def is_wrong(self, x: int, y: int) -> bool:
        return self.marks[y * self.got.size[0] + x] == WRONG

    def is_right(self, x: int, y: int) -> bool:
        return self.mark_at(x, y) in (EXACT, TOLERATED)

    def some_wrong(self, count: int) -> list[At]:
        """A fair sample of the wrong pixels, found without listing millions of them."""
        width, height = self.got.size
        if (wrong := self.count(WRONG)) <= max(50 * count, len(self.marks) // 50):
            found = self.where(WRONG)
        else:
            tries = sample_of(range(width * height), 2 * count * len(self.marks) // wrong)
            found = [(at % width, at // width) for at in tries if self.marks[at] == WRONG]
        return sample_of(found, count)

    def some_right(self, count: int) -> list[At]:
        """A fair sample of the pixels that are judged and are not wrong."""
        (width, _), size = self.got.size, len(self.marks)
        right = self.count(EXACT) + self.count(TOLERATED)
        if right <= max(10 * count, size // 10):
            return sample_of([*self.where(EXACT), *self.where(TOLERATED)], count)
        tries = sample_of(range(size), 2 * count * size // right)
        return [(at % width, at // width) for at in tries if self.marks[at] < NOT_JUDGED][:count]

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


def alike(a: Pixel, b: Pixel) -> bool:
    """Whether rounding alone could make the difference."""
    return a == b or distance(a, b) <= ROUNDING_LEVELS


def is_between(got: Pixel, bounds: Sequence[Pixel]) -> bool:
    """Whether each channel lies between the least and the most of some pixels, but for rounding."""
    return all(
        min(levels) - ROUNDING_LEVELS <= level <= max(levels) + ROUNDING_LEVELS
        for level, levels in zip(got, zip(*bounds, strict=True), strict=True)
    )


def unjudged(size: Size, border: int, mask: Image | None) -> bytes:
    """1 for each pixel that is in the border or white in the mask. Empty if there is none."""
    width, height = size
    if not border and mask is None:
        return b""
    side = min(border, width)
    inner = (b"\1" * side + bytes(max(0, width - 2 * side)) + b"\1" * side)[:width]
    rows = [inner if border <= y < height - border else b"\1" * width for y in range(height)]
    left_out = int.from_bytes(b"".join(rows))
    if mask:
        left_out |= int.from_bytes(b"".join(mask.rows)[1::3].translate(_IS_WHITE))
    return left_out.to_bytes(width * height)


def judged_runs(image: Image, left_out: bytes) -> Iterable[bytes]:
    """The bytes of the pixels that are judged, in pieces."""
    if not left_out:
        return image.rows
    raster = b"".join(image.rows)
    return (raster[3 * run.start() : 3 * run.end()] for run in re.finditer(b"\0+", left_out))


def is_one_colour(image: Image, left_out: bytes = b"", spread: int = 0) -> bool:
    """Whether no channel of the judged pixels varies by more than `spread` levels."""
    levels: list[set[int]] = [set(), set(), set()]
    for run in judged_runs(image, left_out):
        for channel, seen in enumerate(levels):
            seen.update(run[channel::3])
            if max(seen) - min(seen) > spread:
                return False
    return True


def mark(
    expected: Image, got: Image, tolerates: Tolerates, patience: int, left_out: bytes = b""
) -> Marking:
    """Rounding is tolerated at once. `tolerates` decides the pixels that differ by more.

    It is costly, so after `patience` wrong pixels the rest count as wrong unasked. Rounding upsets
    lone pixels and thin lines, so those are asked about first.
    """
    width = got.size[0]
    marks = bytearray([NOT_JUDGED]) * (width * got.size[1])
    for y, (right, own) in enumerate(zip(expected.rows, got.rows, strict=True)):
        for run in re.finditer(b"\0+", left_out[y * width : (y + 1) * width] or bytes(width)):
            start, end = run.span()
            marked = _mark_row(right[3 * start : 3 * end], own[3 * start : 3 * end])
            marks[y * width + start : y * width + end] = marked
    for at in _loneliest_first(marks, width) if WRONG in marks else ():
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
    wrong = int.from_bytes(marks.translate(_IS_WRONG))
    crowd = (wrong << 8) + (wrong >> 8) + (wrong << 8 * width) + (wrong >> 8 * width) + wrong
    counts = (crowd & wrong * 255).to_bytes(len(marks))
    for count in range(1, 6):
        yield from _positions(counts, count)


def _positions(data: bytes, value: int) -> Iterator[int]:
    return (match.start() for match in re.finditer(re.escape(bytes([value])), data))


def places_in(table: bytes, size: Size, value: int = 1) -> list[At]:
    return [(at % size[0], at // size[0]) for at in _positions(table, value)]


def sample_of(items: Sequence[Item], count: int) -> list[Item]:
    """A fair sample in no order, and the same one every time."""
    return Random(0).sample(items, min(count, len(items)))


def anywhere(size: Size, count: int) -> list[At]:
    width, height = size
    return [(n % width, n // width) for n in sample_of(range(width * height), count)]


def badness(difference: int) -> float:
    """What a difference in levels counts for. To be wrong at all is most of it."""
    return 0.0 if difference <= ROUNDING_LEVELS else 1.0 + log(difference)
