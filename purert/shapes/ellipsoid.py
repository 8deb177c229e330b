"""The ellipsoid: a unit sphere under a linear map."""

from math import inf

from attrs import Factory, field, frozen

from purert.physics import (
    ORIGIN,
    Point,
    Vector,
    add,
    dot,
    length,
    normalise,
    scale,
    subtract,
)
from purert.shapes.shape import Box, centre_and_half, spread
from purert.shapes.sphere import Sphere
from purert.shapes.transform import Matrix, Transform, apply, invert, move, scale_matrix, transpose

UNIT_SPHERE = Sphere(ORIGIN, 1.0)


@frozen
class Ellipsoid:
    """The points centre + matrix·u, for unit vectors u."""

    centre: Point
    matrix: Matrix
    inverse: Matrix = field(
        init=False, repr=False, default=Factory(lambda self: invert(self.matrix), takes_self=True)
    )

    def to_unit_sphere(self, point: Point) -> Point:
        return apply(self.inverse, subtract(point, self.centre))

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        velocity = apply(self.inverse, direction)
        speed = length(velocity)
        start, heading = self.to_unit_sphere(origin), scale(1.0 / speed, velocity)
        times = [time / speed for time in UNIT_SPHERE.crossings(start, heading, t_min * speed, inf)]
        return tuple([time for time in times if t_min < time <= t_max])

    def normal(self, point: Point) -> Vector:
        """Normals are carried by the transposed inverse, which keeps them square to the surface."""
        on_sphere = UNIT_SPHERE.normal(self.to_unit_sphere(point))
        return normalise(apply(transpose(self.inverse), on_sphere))

    def bounds(self) -> Box:
        half = (length(self.matrix[0]), length(self.matrix[1]), length(self.matrix[2]))
        return subtract(self.centre, half), add(self.centre, half)

    def touches(self, box: Box) -> bool:
        centre, half = centre_and_half(box)
        a, b, c = self.inverse
        centre = self.to_unit_sphere(centre)
        half = (spread(half, a), spread(half, b), spread(half, c))
        return UNIT_SPHERE.touches((subtract(centre, half), add(centre, half)))


def transformed_sphere(transform: Transform, centre: Point, radius: float) -> Sphere | Ellipsoid:
    """A sphere's image, which is a plain sphere where the map stretches every way alike."""
    a, b, c = transform.matrix
    stretch = dot(a, a)
    unevenness = (dot(b, b) - stretch, dot(c, c) - stretch, dot(a, b), dot(b, c), dot(c, a))
    if all(abs(amount) <= 1e-14 * stretch for amount in unevenness):
        return Sphere(move(transform, centre), radius * length(a))
    return Ellipsoid(move(transform, centre), scale_matrix(radius, transform.matrix))
