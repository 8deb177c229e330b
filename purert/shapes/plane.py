"""The infinite plane."""

from math import inf

from attrs import frozen

from purert.physics import ROUNDING_SHARE, Point, Vector, dot
from purert.shapes.shape import Box, centre_and_half, spread


@frozen
class Plane:
    """The points p with front·p = distance, where `front` is the unit normal."""

    front: Vector
    distance: float

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        nx, ny, nz = self.front
        ox, oy, oz = origin
        dx, dy, dz = direction
        gap = self.distance - (nx * ox + ny * oy + nz * oz)
        closing = nx * dx + ny * dy + nz * dz
        if gap * closing <= 0.0:
            return ()
        time = gap / closing
        # A ray that closes in by no more than its own rounding runs along the horizon.
        if t_min < time <= t_max and time < 1e15 * abs(gap) and abs(gap) > ROUNDING_SHARE * t_min:
            return (time,)
        return ()

    def normal(self, point: Point) -> Vector:
        return self.front

    def bounds(self) -> Box:
        return (-inf, -inf, -inf), (inf, inf, inf)

    def touches(self, box: Box) -> bool:
        centre, half = centre_and_half(box)
        return abs(dot(self.front, centre) - self.distance) <= spread(half, self.front)
