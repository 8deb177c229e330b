"""The open cone, of which the open cylinder is a case."""

from math import copysign, sqrt
from typing import Self

from attrs import frozen

from purert.physics import (
    ORIGIN,
    ROUNDING_SHARE,
    Point,
    Vector,
    add_scaled,
    dot,
    length,
    negate,
    normalise,
    subtract,
)
from purert.shapes.shape import Box, box_around, centre_and_half


@frozen
class Cone:
    """The side, without caps, whose radius is radius + slope·h at height h along a unit axis."""

    base: Point
    axis: Vector
    height: float
    radius: float
    slope: float
    inward: bool = False

    @classmethod
    def between(
        cls, base: Point, base_radius: float, apex: Point, apex_radius: float, inward: bool = False
    ) -> Self:
        span = subtract(apex, base)
        height = length(span)
        slope = (apex_radius - base_radius) / height
        return cls(base, normalise(span), height, base_radius, slope, inward)

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        ax, ay, az = self.axis
        dx, dy, dz = direction
        x, y, z = subtract(origin, self.base)
        # Solve from the ray's nearest point to the base, where the squares lose no digits.
        shift = -(x * dx + y * dy + z * dz)
        start_height = x * ax + y * ay + z * az
        climb = dx * ax + dy * ay + dz * az
        height = start_height + shift * climb
        x += shift * dx - height * ax
        y += shift * dy - height * ay
        z += shift * dz - height * az
        dx -= climb * ax
        dy -= climb * ay
        dz -= climb * az
        radius, widening = self.radius + self.slope * height, self.slope * climb
        # (distance from the axis)² - radius² = a·t² + 2b·t + c
        a = dx * dx + dy * dy + dz * dz - widening * widening
        b = x * dx + y * dy + z * dz - radius * widening
        c = x * x + y * y + z * z - radius * radius
        discriminant = b * b - a * c
        if discriminant <= 0.0:
            return ()
        q = -b - copysign(sqrt(discriminant), b)
        times = [shift + c / q, shift + q / a] if a else [shift + c / q]
        x, y, z = x - shift * dx, y - shift * dy, z - shift * dz
        off_side = sqrt(x * x + y * y + z * z) - abs(self.radius + self.slope * start_height)
        if abs(off_side) <= ROUNDING_SHARE * t_min * (1.0 + abs(self.slope)):
            # The start is one root, so the other follows from their sum.
            times = [2.0 * (shift - b / a)] if abs(a) > 1e-14 else []
        times.sort()
        return tuple(
            [
                t
                for t in times
                if t_min < t <= t_max and 0.0 <= start_height + t * climb <= self.height
            ]
        )

    def _height_and_spoke(self, point: Point) -> tuple[float, Vector]:
        offset = subtract(point, self.base)
        height = dot(offset, self.axis)
        return height, add_scaled(offset, -height, self.axis)

    def normal(self, point: Point) -> Vector:
        spoke = normalise(self._height_and_spoke(point)[1])
        outward = normalise(add_scaled(spoke, -self.slope, self.axis))
        if outward == ORIGIN:  # too thin for floats to tell the side from the axis
            return self.axis
        return negate(outward) if self.inward else outward

    def bounds(self) -> Box:
        x, y, z = self.axis
        rim = (sqrt(y * y + z * z), sqrt(z * z + x * x), sqrt(x * x + y * y))
        apex = add_scaled(self.base, self.height, self.axis)
        ends = ((self.base, self.radius), (apex, self.radius + self.slope * self.height))
        return box_around(add_scaled(end, way * r, rim) for end, r in ends for way in (-1.0, 1.0))

    def touches(self, box: Box) -> bool:
        """The ball around the box reaches the side."""
        centre, half = centre_and_half(box)
        reach = length(half)
        height, spoke = self._height_and_spoke(centre)
        off_side = abs(length(spoke) - (self.radius + self.slope * height))
        return -reach <= height <= self.height + reach and off_side <= reach * sqrt(
            1.0 + self.slope * self.slope
        )
