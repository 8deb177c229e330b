"""Guesses at how a program draws, and what the search for the best one needs of a pipeline."""

from collections.abc import Callable, Iterator
from itertools import permutations
from math import log
from statistics import median
from typing import Any, Protocol

from attrs import field, frozen

from purert.camera import Size
from purert.conventions import Value, spell_choice
from purert.oracle.marks import At, Marking
from purert.pictures.film import Pixel
from purert.pictures.image import Image


@frozen
class Hypothesis:
    """One way to draw differently, which can be replayed.

    `aspect` is what it changes; two with the same aspect are rivals. `how` is the pipeline's own
    business: a convention's value, a function on scenes or steps, or a name.
    """

    id: str
    aspect: str
    how: Any = field(repr=False)
    detail: str = ""
    choice: tuple[str, Value] | None = None


Theory = tuple[Hypothesis, ...]
Predictor = Callable[[int, int], Pixel]


@frozen
class Symptom:
    """A cause that cannot be replayed, and the share of the wrong pixels that bear its signs."""

    id: str
    share: float


class Case(Protocol):
    """One picture of one scene."""

    def marking(self, theory: Theory) -> Marking:
        """The whole picture, put back as the theory says it was drawn, and judged by the theory."""

    def predictor(self, theory: Theory) -> Predictor:
        """What the theory expects at single pixels."""

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        """What could be added to a theory, the likeliest first."""

    def symptoms(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Symptom]:
        """The causes that some wrong pixels bear the signs of."""


def convention(key: str, value: Value) -> Hypothesis:
    return Hypothesis(spell_choice(key, value), key, value, choice=(key, value))


def choices_of(theory: Theory) -> dict[str, Value]:
    return dict(hypothesis.choice for hypothesis in theory if hypothesis.choice)


def how(theory: Theory, aspect: str, default: Any = None) -> Any:
    return next((hypothesis.how for hypothesis in theory if hypothesis.aspect == aspect), default)


def picture_hypotheses() -> Iterator[Hypothesis]:
    """The mistakes of storing a right picture wrongly, which both pipelines can make."""
    yield Hypothesis("flipped-vertically", "rows", True)
    yield Hypothesis("flipped-horizontally", "columns", True)
    yield Hypothesis("transposed", "order", True)
    for order in sorted(permutations(range(3)), reverse=True)[:-1]:
        detail = "The order is " + ", ".join(("red", "green", "blue")[k] for k in order) + "."
        yield Hypothesis("channels-swapped", "channels", order, detail)
    yield Hypothesis("colour-wraps", "wraps", True)


@frozen
class Storage:
    """Where a theory says that each drawn pixel and channel ends up in the file."""

    size: Size
    flip_rows: bool
    flip_columns: bool
    by_columns: bool
    channels: tuple[int, int, int]

    @classmethod
    def of(cls, theory: Theory, size: Size) -> "Storage":
        rows, columns, order = (
            how(theory, aspect, False) for aspect in ("rows", "columns", "order")
        )
        return cls(size, rows, columns, order, how(theory, "channels", (0, 1, 2)))

    def drawn_at(self, x: int, y: int) -> At:
        width, height = self.size
        if self.by_columns:
            x, y = divmod(y * width + x, height)
        return (width - 1 - x if self.flip_columns else x, height - 1 - y if self.flip_rows else y)

    def stored_at(self, x: int, y: int) -> At:
        width, height = self.size
        x, y = (width - 1 - x if self.flip_columns else x, height - 1 - y if self.flip_rows else y)
        if self.by_columns:
            y, x = divmod(x * height + y, width)
        return x, y

    def stored(self, pixel: Pixel) -> Pixel:
        first, second, third = self.channels
        return pixel[first], pixel[second], pixel[third]

    def undo(self, image: Image) -> Image:
        """The picture as it was drawn."""
        if self == Storage.of((), self.size):
            return image
        width, height = self.size
        stored = b"".join(image.rows)
        drawn = bytearray(len(stored))
        for position, channel in enumerate(self.channels):
            plane = stored[position::3]
            rows = [
                plane[y::height] if self.by_columns else plane[y * width : (y + 1) * width]
                for y in range(height)
            ]
            rows = [row[::-1] for row in rows] if self.flip_columns else rows
            drawn[channel::3] = b"".join(rows[::-1] if self.flip_rows else rows)
        return Image.from_raster(self.size, bytes(drawn))


def gammas(marking: Marking, wrong: list[At], current: float) -> list[float]:
    """The usual values of gamma, and the one that the wrong pixels suggest."""
    ratios = [
        log((expected + 0.5) / 255) / log((got + 0.5) / 255)
        for at in wrong
        for expected, got in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        if 15 < expected < 235 and 15 < got < 235
    ]
    varied = len(set(ratios)) >= 6  # some gamma fits any one or two levels
    fitted = [round(current * median(ratios), digits) for digits in (1, 2)] if varied else []
    usual = [2.2, 2.0, 1.0, round(1 / 2.2, 4)]
    unusual = [gamma for gamma in fitted if all(abs(gamma - u) > 0.015 * u for u in usual)]
    values = dict.fromkeys(usual + unusual)
    # So near to the present value, gamma would only soak up some other small error.
    return [gamma for gamma in values if 0.01 <= gamma <= 100 and abs(log(gamma / current)) > 0.15]
