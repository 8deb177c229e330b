"""Random numbers for the scenes that purert makes up. They have few digits, so they can be read."""

from collections.abc import Iterator
from random import Random

from purert.physics import Vector


class Dice(Random):
    def between(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 2) + 0.0

    def triple(self, low: float, high: float) -> Vector:
        return self.between(low, high), self.between(low, high), self.between(low, high)


def seeds_from(seed: int) -> Iterator[int]:
    """The seed itself and then others, each of which replays its scene when it is given first."""
    while True:
        yield seed
        seed = Random(seed).getrandbits(40)
