"""The smooth patch: a flat polygon that is shaded as if it were curved."""

from attrs import frozen

from purert.physics import ORIGIN, Point, Vector, add_scaled, normalise, scale
from purert.shapes.polygon import Polygon
from purert.shapes.shape import Box


@frozen
class Patch:
    """A polygon with a unit normal at each vertex."""

    polygon: Polygon
    normals: tuple[Vector, ...]

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        return self.polygon.crossings(origin, direction, t_min, t_max)

    def normal(self, point: Point) -> Vector:
        """The vertex normals, blended across the triangle of the fan that holds the point."""
        fx, fy, fz = front = self.polygon.front
        px, py, pz = point
        spokes = [(x - px, y - py, z - pz) for x, y, z in self.polygon.vertices]

        def area(one: Vector, other: Vector) -> float:
            (ax, ay, az), (bx, by, bz) = one, other
            return fx * (ay * bz - az * by) + fy * (az * bx - ax * bz) + fz * (ax * by - ay * bx)

        blends = []
        for second in range(1, len(spokes) - 1):
            a, b, c = spokes[0], spokes[second], spokes[second + 1]
            u, v, w = area(b, c), area(c, a), area(a, b)
            blend = add_scaled(scale(u, self.normals[0]), v, self.normals[second])
            blends.append((min(u, v, w), add_scaled(blend, w, self.normals[second + 1])))
        smooth = normalise(max(blends)[1])
        return front if smooth == ORIGIN else smooth

    def bounds(self) -> Box:
        return self.polygon.bounds()

    def touches(self, box: Box) -> bool:
        return self.polygon.touches(box)
