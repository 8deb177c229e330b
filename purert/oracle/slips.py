"""Typos: in one component of a colour or a vector, or in what is done with a number."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from math import sqrt
from operator import mul, neg

from attrs import frozen

from purert.oracle.marks import ROUNDING_LEVELS, Marking
from purert.physics import Colour

CHANNELS, AXES = ("red", "green", "blue"), ("x", "y", "z")
SAMPLES, MOST = 60, 0.6  # of the wrong pixels, that must be off in the one channel alone


@frozen
class Slip:
    """A component is taken from another, or lost. With itself as its source, it is negated."""

    channel: int
    source: int | None
    names: tuple[str, str, str] = CHANNELS

    def __call__(self, colour: Sequence[float]) -> Colour:
        parts = list(colour)
        taken = 0.0 if self.source is None else parts[self.source]
        parts[self.channel] = -taken if self.source == self.channel else taken
        return parts[0], parts[1], parts[2]

    def told_of(self, subject: str) -> str:
        own = self.names[self.channel]
        if self.source is None:
            return f"{subject} has no {own}."
        if self.source == self.channel:
            return f"{subject} has its {own} negated."
        return f"{subject} has its {self.names[self.source]} in place of its {own}."


@frozen
class Exchange:
    pair: tuple[int, int]
    names: tuple[str, str, str] = AXES

    def __call__(self, vector: Sequence[float]) -> Colour:
        parts, (one, other) = list(vector), self.pair
        parts[one], parts[other] = parts[other], parts[one]
        return parts[0], parts[1], parts[2]

    def told_of(self, subject: str) -> str:
        return "{} has its {} and its {} exchanged.".format(
            subject, *(self.names[k] for k in self.pair)
        )


VECTOR_SLIPS = tuple(Slip(axis, source, AXES) for source in (0, 1, 2, None) for axis in range(3))
# A parser may also take the numbers in the wrong order.
READING_SLIPS: tuple[Slip | Exchange, ...] = (
    *VECTOR_SLIPS,
    *map(Exchange, combinations(range(3), 2)),
)


@frozen
class NumberSlip:
    words: str
    change: Callable[[float], float]

    def __call__(self, number: float) -> float:
        return self.change(number)

    def told_of(self, subject: str) -> str:
        return f"{subject} is {self.words}."


def _one(_: float) -> float:
    return 1.0


def _squared(number: float) -> float:
    return number * number


def _root(number: float) -> float:
    return sqrt(abs(number))


def _whole(number: float) -> float:
    return float(int(number))


def _inverse(number: float) -> float:
    return 1.0 / number if number else 0.0


IGNORED = NumberSlip("taken as 1", _one)
FACTORS = NumberSlip("halved", partial(mul, 0.5)), NumberSlip("doubled", partial(mul, 2.0))
SIGNS = NumberSlip("negated", neg), NumberSlip("taken as 0", partial(mul, 0.0))
POWERS = IGNORED, NumberSlip("squared", _squared), NumberSlip("replaced by its square root", _root)
INVERTED = NumberSlip("inverted", _inverse)
TRUNCATED = NumberSlip("cut to a whole number", _whole)


def lone_channel(marking: Marking, share: float) -> int | None:
    """The channel in which alone such a share of the wrong pixels is off, if there is one."""
    offs = [
        [
            abs(a - b) > ROUNDING_LEVELS
            for a, b in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        ]
        for at in marking.some_wrong(SAMPLES)
    ]
    counts = [offs.count([k == channel for k in range(3)]) for channel in range(3)]
    return counts.index(max(counts)) if max(counts) >= share * len(offs) > 0 else None


def slips_in(marking: Marking) -> Iterator[Slip]:
    if (channel := lone_channel(marking, MOST)) is not None:
        yield from (Slip(channel, source) for source in (0, 1, 2, None) if source != channel)
