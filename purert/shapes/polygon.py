"""The polygon: any number of vertices, concave or not, and watertight among its neighbours."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Self

from attrs import field, frozen

from purert.physics import (
    ORIGIN,
    ROUNDING_SHARE,
    Point,
    Vector,
    add,
    cross,
    dot,
    length,
    magnitude,
    normalise,
    scale,
    subtract,
)
from purert.shapes.shape import (
    Box,
    box_around,
    centre_and_half,
    grow,
    longest_side,
    spread,
    times_in_slab,
)


@frozen
class Polygon:
    """The even-odd inside of its vertices, which run anticlockwise as seen from the front.

    Make one with `Polygon.through`. `warp` is how far the vertices stray from the plane through
    the first; it is 0 where that is only rounding.
    """

    vertices: tuple[Point, ...]
    front: Vector
    warp: float
    # The vertices three times over, with x, y and z last in turn, as `encloses` needs them.
    turned: tuple[tuple[Point, ...], ...] = field(eq=False, repr=False)
    # A ball (x, y, z, radius²) within which the plane is surely inside. Only larger polygons repay one.
    core: tuple[float, float, float, float] | None = field(default=None, eq=False, repr=False)

    @classmethod
    def through(cls, vertices: Sequence[Point]) -> Self:
        """The polygon with these vertices. ValueError if they lie on one line."""
        front = front_of(vertices)
        warp = max(abs(dot(front, subtract(vertex, vertices[0]))) for vertex in vertices)
        if len(vertices) == 3 or warp <= 1e-14 * max(map(magnitude, vertices)):
            warp = 0.0
        x_last = tuple([(y, z, x) for x, y, z in vertices])
        y_last = tuple([(z, x, y) for x, y, z in vertices])
        core = _core(vertices, front) if len(vertices) == 4 and not warp else None
        return cls(tuple(vertices), front, warp, (x_last, y_last, tuple(vertices)), core)

    def crossings(
        self, origin: Point, direction: Vector, t_min: float, t_max: float
    ) -> tuple[float, ...]:
        nx, ny, nz = self.front
        x, y, z = self.vertices[0]
        ox, oy, oz = origin
        dx, dy, dz = direction
        gap = nx * (x - ox) + ny * (y - oy) + nz * (z - oz)
        closing = nx * dx + ny * dy + nz * dz
        if gap * closing <= 0.0 or abs(gap) <= ROUNDING_SHARE * t_min:
            return ()
        time = gap / closing
        if time <= t_min or (time > t_max and not self.warp):
            return ()
        if self.core:
            x, y, z, radius_squared = self.core
            x, y, z = ox + time * dx - x, oy + time * dy - y, oz + time * dz - z
            if x * x + y * y + z * z < radius_squared:
                return (time,)
        # Look along the ray's longest component, so that dividing by it is safe.
        if dz * dz >= dx * dx and dz * dz >= dy * dy:
            inside = encloses(self.turned[2], ox, oy, oz, dx / dz, dy / dz)
        elif dx * dx >= dy * dy:
            inside = encloses(self.turned[0], oy, oz, ox, dy / dx, dz / dx)
        else:
            inside = encloses(self.turned[1], oz, ox, oy, dz / dy, dx / dy)
        if inside and self.warp:
            time = self._within_bounds(origin, direction, time)
        return (time,) if inside and t_min < time <= t_max else ()

    def _within_bounds(self, origin: Point, direction: Vector, time: float) -> float:
        """A grazing ray can meet a warped polygon's plane far away, where no voxel would list it."""
        for low, high, start, speed in zip(*self.bounds(), origin, direction, strict=True):
            first, last = times_in_slab(low, high, start, speed)
            time = min(max(time, first), last)
        return time

    def normal(self, point: Point) -> Vector:
        return self.front

    def bounds(self) -> Box:
        return grow(box_around(self.vertices), self.warp)

    def touches(self, box: Box) -> bool:
        """A vertex inside, or no separating axis: the normal, or an edge across an axis."""
        (x0, y0, z0), (x1, y1, z1) = box
        for x, y, z in self.vertices:
            if x0 <= x <= x1 and y0 <= y <= y1 and z0 <= z <= z1:
                return True
        (cx, cy, cz), half = centre_and_half(box)
        height = dot(self.front, subtract(self.vertices[0], (cx, cy, cz)))
        if abs(height) > spread(half, self.front) + self.warp:
            return False
        if self.warp or len(self.vertices) > 4:
            return True
        hx, hy, hz = half
        x_last, y_last, z_last = self.turned
        return not (
            _edge_separates(z_last, cx, cy, hx, hy)
            or _edge_separates(x_last, cy, cz, hy, hz)
            or _edge_separates(y_last, cz, cx, hz, hx)
        )


def encloses(
    vertices: tuple[Point, ...], ox: float, oy: float, oz: float, x_slope: float, y_slope: float
) -> bool:
    """Whether a line passes inside an outline, by the even-odd rule.

    Each vertex is slid along the line into the plane z = oz, and the edges that pass to the right
    of the line are counted. The verdict on an edge depends on its two ends alone, and not on their
    order, so the polygons that share it always agree: no ray slips between them or crosses both.
    """
    inside = False
    last_x, y, z = vertices[-1]
    last_z = z - oz
    ay = y - oy - y_slope * last_z
    for x, y, z in vertices:
        z -= oz
        by = y - oy - y_slope * z
        if by > 0.0:
            if ay <= 0.0 and (last_x - ox - x_slope * last_z) * by > (x - ox - x_slope * z) * ay:
                inside = not inside
        elif ay > 0.0 and (x - ox - x_slope * z) * ay > (last_x - ox - x_slope * last_z) * by:
            inside = not inside
        last_x, ay, last_z = x, by, z
    return inside


def _core(vertices: Sequence[Point], front: Vector) -> tuple[float, float, float, float] | None:
    """Round the middle, if that is on the inner side of every edge."""
    middle = scale(1.0 / len(vertices), reduce(add, vertices))
    radius = 0.99 * min(
        dot(normalise(cross(front, subtract(b, a))), subtract(middle, a))
        for a, b in pairwise((*vertices, vertices[0]))
    )
    return (*middle, radius * radius) if radius > 1e-6 * magnitude(middle) else None


def front_of(vertices: Sequence[Point]) -> Vector:
    """The unit normal on the side from which the vertices run anticlockwise."""
    spokes = [subtract(vertex, vertices[0]) for vertex in vertices[1:]]
    areas = [cross(a, b) for a, b in pairwise(spokes)]
    total = ORIGIN
    for area in areas:
        total = add(total, area)
    largest = max(areas, key=length, default=ORIGIN)
    noise = 1e-15 * longest_side(box_around(vertices)) * max(map(magnitude, vertices))
    if length(largest) <= noise:
        raise ValueError("the vertices lie on one line")
    # The two halves of a bow tie cancel, and leave no direction to trust.
    return normalise(total if length(total) > 1e-3 * length(largest) else largest)


def _edge_separates(
    vertices: tuple[Point, ...], cx: float, cy: float, hx: float, hy: float
) -> bool:
    """Seen along z, whether some edge's direction parts the vertices from a rectangle."""
    ax, ay, _ = vertices[-1]
    for bx, by, _ in vertices:
        nx, ny = ay - by, bx - ax
        reach = hx * abs(nx) + hy * abs(ny)
        if abs(nx * (ax - cx) + ny * (ay - cy)) > reach:
            heights = [nx * (x - cx) + ny * (y - cy) for x, y, _ in vertices]
            if min(heights) > reach or max(heights) < -reach:
                return True
        ax, ay = bx, by
    return False
