"""Step 5: where each row of samples enters and leaves a triangle."""

from collections.abc import Sequence
from fractions import Fraction
from math import floor, inf, nextafter

from attrs import frozen

from purert.zbuffer.geometry import turn

Corner = Sequence[float]  # screen x, y and z, then anything else to interpolate
End = tuple[float, ...]  # x and z, then the same


@frozen
class EdgeList:
    """The left and right end of each sample row from `first_row` on, both end rows included.

    A row that lies on `bottom`, the triangle's exact greatest y, is listed but is not painted.
    """

    first_row: int
    left: tuple[End, ...]
    right: tuple[End, ...]
    bottom: float


def sample_offset(pixel: str) -> float:
    """Where in its pixel a sample lies, under the `pixel` convention."""
    return 0.0 if pixel == "corner" else 0.5


def edge_list(
    corners: Sequence[Corner], pixel: str = "centre", rows: range | None = None
) -> EdgeList:
    """The edge list of a triangle in screen space, cut to `rows` if they are given."""
    offset = sample_offset(pixel)
    top, middle, bottom = sorted(corners, key=lambda corner: corner[1])
    first, stop = first_sample(top[1], offset), first_sample(nextafter(bottom[1], inf), offset)
    if rows is not None:
        first, stop = max(first, rows.start), min(stop, rows.stop)
    bend = turn(top, middle, bottom)
    if bend == 0 or first >= stop:
        return EdgeList(first, (), (), bottom[1])
    ys = [row + offset for row in range(first, stop)]
    upper = len(ys) if middle[1] == bottom[1] else max(0, first_sample(middle[1], offset) - first)
    long_side = _walk(top, bottom, ys, offset)
    bent_side = _walk(top, middle, ys[:upper], offset) + _walk(middle, bottom, ys[upper:], offset)
    if bend > 0:
        return EdgeList(first, long_side, bent_side, bottom[1])
    return EdgeList(first, bent_side, long_side, bottom[1])


def first_sample(at: float, offset: float) -> int:
    """The first row or column whose sample is at or after a coordinate."""
    whole = floor(at)
    return whole if whole + offset >= at else whole + 1


def _walk(upper: Corner, lower: Corner, ys: list[float], offset: float) -> tuple[End, ...]:
    """An edge's x, z and the rest at each y. It runs downwards for both triangles that share it."""
    if not ys:
        return ()
    x0, y0, z0 = upper[:3]
    across, down, deeper = lower[0] - x0, lower[1] - y0, lower[2] - z0
    # Where rounding could put the edge on the wrong side of a sample, use exact arithmetic.
    doubt = 1e-14 * (1.0 + abs(x0) + abs(across)) if across else -1.0
    sure = 1.0 - doubt
    ends: list[End] = []
    for y in ys:
        share = (y - y0) / down
        x = x0 + share * across
        if not doubt < (x - offset) % 1.0 < sure:
            x = _exact_x(upper, lower, y)
        ends.append((x, z0 + share * deeper))
    for a, b in zip(upper[3:], lower[3:], strict=True):
        ends = [(*end, a + (y - y0) / down * (b - a)) for end, y in zip(ends, ys, strict=True)]
    return tuple(ends)


def _exact_x(upper: Corner, lower: Corner, y: float) -> float:
    """The edge's x rounded up to a float, so that `sample >= x` is true just when it should be."""
    x0, y0, x1, y1 = map(Fraction, (*upper[:2], *lower[:2]))
    exact = x0 + (Fraction(y) - y0) * (x1 - x0) / (y1 - y0)
    nearest = float(exact)
    return nearest if nearest >= exact else nextafter(nearest, inf)
