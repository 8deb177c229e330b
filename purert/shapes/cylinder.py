"""The upright cylinder with both caps."""

from math import inf, sqrt

from attrs import frozen

from purert.physics import ROUNDING_SHARE, Point, Vector, normalise
from purert.shapes.shape import Box, times_in_slab


@frozen
class Cylinder:
    """The skin of the solid within `radius` of the upright line at (x, z), from bottom to top."""

    x: float
    z: float
    radius: float
    bottom: float
    top: float

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        """The ray is inside while it is both between the caps and within the tube."""
        first, last = times_in_slab(self.bottom, self.top, origin[1], direction[1])
        into_tube, out_of_tube = self._times_in_tube(origin, direction)
        first, last = max(first, into_tube), min(last, out_of_tube)
        if first >= last:
            return ()
        times = [first, last]
        if abs(max(self._beyond_faces(origin))) <= ROUNDING_SHARE * t_min:
            times = [last] if abs(first) < abs(last) and first + last > t_min else []
        return tuple([time for time in times if t_min < time <= t_max])

    def _times_in_tube(self, origin: Point, direction: Vector) -> tuple[float, float]:
        x, z, dx, dz = self.x - origin[0], self.z - origin[2], direction[0], direction[2]
        speed_squared = dx * dx + dz * dz
        if speed_squared < 1e-200:
            return (-inf, inf) if x * x + z * z < self.radius * self.radius else (inf, -inf)
        closest = (x * dx + z * dz) / speed_squared
        x, z = x - closest * dx, z - closest * dz
        half_chord = sqrt(max(0.0, self.radius * self.radius - x * x - z * z) / speed_squared)
        return closest - half_chord, closest + half_chord

    def _beyond_faces(self, point: Point) -> tuple[float, float, float]:
        """How far a point is outside the side, the bottom and the top."""
        x, y, z = point[0] - self.x, point[1], point[2] - self.z
        return sqrt(x * x + z * z) - self.radius, self.bottom - y, y - self.top

    def normal(self, point: Point) -> Vector:
        side, bottom, top = self._beyond_faces(point)
        if side > max(bottom, top) and side > -self.radius:
            return normalise((point[0] - self.x, 0.0, point[2] - self.z))
        return (0.0, 1.0 if top > bottom else -1.0, 0.0)

    def bounds(self) -> Box:
        x, z, radius = self.x, self.z, self.radius
        return (x - radius, self.bottom, z - radius), (x + radius, self.top, z + radius)

    def touches(self, box: Box) -> bool:
        """The box reaches into the tube, and is not wholly inside the solid."""
        (x0, y0, z0), (x1, y1, z1) = box
        nearest = (min(max(self.x, x0), x1), y0, min(max(self.z, z0), z1))
        corners = [(x, y, z) for x in (x0, x1) for y in (y0, y1) for z in (z0, z1)]
        return self._beyond_faces(nearest)[0] <= 0.0 and any(
            max(self._beyond_faces(corner)) >= 0.0 for corner in corners
        )
