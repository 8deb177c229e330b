"""The random numbers and places from which each format makes its valid random scenes."""

from collections.abc import Iterator
from math import cos, sin, tau
from random import Random

from purert.physics import Point, length, subtract

Numbers = tuple[float, ...]
Ball = tuple[float, float, float, float]


class Dice(Random):
    def between(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 2) + 0.0

    def several(self, count: int, low: float, high: float) -> Numbers:
        return tuple(self.between(low, high) for _ in range(count))

    def perhaps(self, low: float, high: float) -> float:
        return self.between(low, high) if self.random() < 0.5 else 0.0

    def whole(self, low: int, high: int) -> float:
        return float(self.randint(low, high))

    def size(self) -> Numbers:
        return self.whole(32, 64), self.whole(32, 48)

    def spot(self, ahead: float) -> Point:
        """Mostly in view of an eye near the origin that looks along z's sign; sometimes behind it."""
        depth = self.between(3.5, 9.0) * (ahead if self.random() < 0.92 else -ahead)
        return self.between(-3.0, 3.0), self.between(-2.0, 2.0), depth

    def balls(self, most: int, ahead: float, apart: bool) -> list[Ball]:
        found: list[Ball] = []
        for _ in range(self.randint(1, most)):
            centre, radius = self.spot(ahead), self.between(0.3, 1.5)
            if not apart or _is_clear(centre, radius, found):
                found.append((*centre, radius))
        return found

    def lamps(self, ahead: float, balls: list[Ball]) -> list[Point]:
        """One above the scene, and up to two more anywhere outside the balls."""
        above = (self.between(-6, 6), self.between(4.0, 7.0), self.between(-3, 3))
        among = (self.spot(ahead) for _ in range(self.randint(0, 2)))
        return [above, *(point for point in among if _is_clear(point, 0.1, balls))]

    def outline(self, centre: Point, most: int = 7) -> list[Point]:
        """Vertices round a point, anticlockwise as seen from +z, and sometimes concave."""
        count = self.randint(3, most)
        x, y, z = centre
        spokes = [(tau * k / count, self.between(0.6, 2.0)) for k in range(count)]
        return [
            (round(x + r * cos(a), 2) + 0.0, round(y + r * sin(a), 2) + 0.0, z) for a, r in spokes
        ]


def _is_clear(centre: Point, radius: float, balls: list[Ball]) -> bool:
    return all(length(subtract(centre, ball[:3])) > radius + ball[3] + 0.05 for ball in balls)


def seeds_from(seed: int) -> Iterator[int]:
    """The seed itself and then others, each of which replays its scene when it is given first."""
    while True:
        yield seed
        seed = Random(seed).getrandbits(40)
