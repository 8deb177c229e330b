"""The sphere."""

from math import sqrt

from attrs import frozen

from purert.physics import ROUNDING_SHARE, Point, Vector
from purert.shapes.shape import Box


@frozen
class Sphere:
    """The points at `radius` from `centre`. The front is the outside, unless it is `inward`."""

    centre: Point
    radius: float
    inward: bool = False

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        cx, cy, cz = self.centre
        ox, oy, oz = origin
        dx, dy, dz = direction
        radius = self.radius
        x = cx - ox
        y = cy - oy
        z = cz - oz
        closest = x * dx + y * dy + z * dz  # when the ray is nearest to the centre
        outside = x * x + y * y + z * z - radius * radius
        on_surface = 2.0 * ROUNDING_SHARE * t_min * radius
        if outside >= -on_surface:
            if closest <= 0.0:
                return ()
            if outside <= on_surface:
                return (2.0 * closest,) if t_min < 2.0 * closest <= t_max else ()
        # Measuring the miss distance itself keeps the digits that b² - 4ac loses on far spheres.
        x -= closest * dx
        y -= closest * dy
        z -= closest * dz
        half_chord_squared = radius * radius - (x * x + y * y + z * z)
        if half_chord_squared <= 0.0:
            return ()
        half_chord = sqrt(half_chord_squared)
        near, far = closest - half_chord, closest + half_chord
        if t_min < near <= t_max:
            return (near, far) if far <= t_max else (near,)
        return (far,) if t_min < far <= t_max else ()

    def normal(self, point: Point) -> Vector:
        cx, cy, cz = self.centre
        x, y, z = point[0] - cx, point[1] - cy, point[2] - cz
        size = sqrt(x * x + y * y + z * z)
        if size == 0.0:  # so far out that floats cannot tell the surface from the centre
            return (0.0, 0.0, 1.0)
        if self.inward:
            size = -size
        return (x / size, y / size, z / size)

    def bounds(self) -> Box:
        (x, y, z), radius = self.centre, self.radius
        return (x - radius, y - radius, z - radius), (x + radius, y + radius, z + radius)

    def touches(self, box: Box) -> bool:
        """The box has a point inside the sphere and a point outside."""
        (x0, y0, z0), (x1, y1, z1) = box
        x, y, z = self.centre
        nearest = farthest = 0.0
        for below, above in ((x - x0, x1 - x), (y - y0, y1 - y), (z - z0, z1 - z)):
            if below < 0.0:
                nearest += below * below
            elif above < 0.0:
                nearest += above * above
            farthest += below * below if below > above else above * above
        return nearest <= self.radius * self.radius <= farthest
