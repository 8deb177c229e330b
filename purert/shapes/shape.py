"""What every shape offers, and the geometry of boxes that the shapes share."""

from collections.abc import Iterable
from math import inf
from typing import Protocol

from purert.physics import Point, Vector

Box = tuple[Point, Point]  # the lowest and the highest corner; closed, and not always a cube


class Shape(Protocol):
    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        """The times in (t_min, t_max] at which a ray of unit direction crosses, in order.

        A ray that starts on the surface, as far as rounding can tell, does not cross it there,
        however flat the angle.
        """

    def normal(self, point: Point) -> Vector:
        """The unit normal on the front, at a point of the surface."""

    def bounds(self) -> Box:
        """A box around the whole surface."""

    def touches(self, box: Box) -> bool:
        """Whether part of the surface may lie in a box that overlaps `bounds`. In doubt, yes."""


def box_around(points: Iterable[Point]) -> Box:
    xs, ys, zs = zip(*points, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))


def grow(box: Box, margin: float) -> Box:
    (x0, y0, z0), (x1, y1, z1) = box
    return (x0 - margin, y0 - margin, z0 - margin), (x1 + margin, y1 + margin, z1 + margin)


def overlaps(box: Box, other: Box) -> bool:
    (x0, y0, z0), (x1, y1, z1) = box
    (a0, b0, c0), (a1, b1, c1) = other
    return x0 <= a1 and y0 <= b1 and z0 <= c1 and a0 <= x1 and b0 <= y1 and c0 <= z1


def longest_side(box: Box) -> float:
    (x0, y0, z0), (x1, y1, z1) = box
    return max(x1 - x0, y1 - y0, z1 - z0)


def centre_and_half(box: Box) -> tuple[Point, Vector]:
    (x0, y0, z0), (x1, y1, z1) = box
    centre = (0.5 * (x0 + x1), 0.5 * (y0 + y1), 0.5 * (z0 + z1))
    return centre, (0.5 * (x1 - x0), 0.5 * (y1 - y0), 0.5 * (z1 - z0))


def spread(half: Vector, axis: Vector) -> float:
    """The most that axis·p changes between a box's centre and a point p of the box."""
    return half[0] * abs(axis[0]) + half[1] * abs(axis[1]) + half[2] * abs(axis[2])


def times_in_slab(low: float, high: float, start: float, speed: float) -> tuple[float, float]:
    """The first and last time with low <= start + time·speed <= high; reversed if there is none."""
    if speed == 0.0:
        return (-inf, inf) if low <= start <= high else (inf, -inf)
    first, last = (low - start) / speed, (high - start) / speed
    return (first, last) if speed > 0.0 else (last, first)
