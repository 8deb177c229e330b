"""Steps 1 to 3: rotate, place and hide."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from purert.camera import Size
from purert.limits import MIN_LENGTH
from purert.physics import Point, Vector, cos_sin, cross, normalise, subtract
from purert.zbuffer.model import Corners, Placement

FILL = 0.9  # the share of the picture's tighter side that a fitted model takes


def rotate(point: Point, about_x: float, about_y: float) -> Point:
    """Turn a point or a direction about the x axis and then the y axis, in degrees."""
    return rotate_all([point], about_x, about_y)[0]


def rotate_all(points: Iterable[Point], about_x: float, about_y: float) -> list[Point]:
    cos, sin = cos_sin(about_x)
    tipped = [(x, y * cos - z * sin, y * sin + z * cos) for x, y, z in points]
    cos, sin = cos_sin(about_y)
    return [(x * cos + z * sin, y, z * cos - x * sin) for x, y, z in tipped]


def fit(points: Sequence[Point], size: Size, fill: float = FILL) -> Placement:
    """The placement that centres the points' x-y box, and scales it to `fill` of the tighter side."""
    xs, ys, _ = zip(*points, strict=True) if points else ((0.0,), (0.0,), ())
    spans = (max(xs) - min(xs), max(ys) - min(ys))
    scales = [
        fill * side / span for side, span in zip(size, spans, strict=True) if span > MIN_LENGTH
    ]
    scale = min(scales, default=1.0)
    return Placement(
        scale,
        (size[0] - scale * (min(xs) + max(xs))) / 2,
        (size[1] - scale * (min(ys) + max(ys))) / 2,
    )


def place(point: Point, placement: Placement) -> Point:
    """From model space to screen space, where a pixel is one unit."""
    x, y, z = point
    scale = placement.scale
    return (scale * x + placement.x, scale * y + placement.y, scale * z)


def face_normal(corners: Corners) -> Vector:
    """The unit vector along (v2 - v1) × (v3 - v2); (0, 0, 0) if the triangle has no area."""
    first, second, third = corners
    return normalise(cross(subtract(second, first), subtract(third, second)))


def is_hidden(corners: Corners) -> bool:
    """Whether a triangle faces away: the z of (v2 - v1) × (v3 - v2) is above 0."""
    return turn(*corners) > 0


def turn(a: Sequence[float], b: Sequence[float], c: Sequence[float]) -> int:
    """The exact sign of the z of (b - a) × (c - b). A wrong sign on a sliver would leave a gap."""
    plus, minus = (b[0] - a[0]) * (c[1] - b[1]), (b[1] - a[1]) * (c[0] - b[0])
    if abs(plus - minus) > 1e-15 * (abs(plus) + abs(minus)) + 1e-300:
        return 1 if plus > minus else -1
    ax, ay, bx, by, cx, cy = (Fraction(n) for point in (a, b, c) for n in point[:2])
    area = (bx - ax) * (cy - by) - (by - ay) * (cx - bx)
    return (area > 0) - (area < 0)
