"""The smooth patch: a flat polygon that is shaded as if it were curved."""

from attrs import frozen

from purert.physics import ORIGIN, Point, Vector, add_scaled, cross, dot, normalise, subtract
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
        front = self.polygon.front
        spokes = [subtract(vertex, point) for vertex in self.polygon.vertices]
        blends = []
        for second in range(1, len(spokes) - 1):
            a, b, c = spokes[0], spokes[second], spokes[second + 1]
            areas = (dot(front, cross(b, c)), dot(front, cross(c, a)), dot(front, cross(a, b)))
            blend = ORIGIN
            for area, corner in zip(areas, (0, second, second + 1), strict=True):
                blend = add_scaled(blend, area, self.normals[corner])
            blends.append((min(areas), blend))
        smooth = normalise(max(blends)[1])
        return front if smooth == ORIGIN else smooth

    def bounds(self) -> Box:
        return self.polygon.bounds()

    def touches(self, box: Box) -> bool:
        return self.polygon.touches(box)
