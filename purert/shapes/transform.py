"""Affine maps of space, for the matrix stack and for ellipsoids."""

from attrs import frozen

from purert.physics import (
    ORIGIN,
    Point,
    Vector,
    add,
    cos_sin,
    cross,
    dot,
    negate,
    normalise,
    scale,
    subtract,
)

Matrix = tuple[Vector, Vector, Vector]  # rows


@frozen
class Transform:
    """p -> matrix·p + offset"""

    matrix: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    offset: Vector = ORIGIN


IDENTITY = Transform()


def apply(matrix: Matrix, vector: Vector) -> Vector:
    return (dot(matrix[0], vector), dot(matrix[1], vector), dot(matrix[2], vector))


def transpose(matrix: Matrix) -> Matrix:
    (a, b, c), (d, e, f), (g, h, i) = matrix
    return ((a, d, g), (b, e, h), (c, f, i))


def scale_matrix(factor: float, matrix: Matrix) -> Matrix:
    return (scale(factor, matrix[0]), scale(factor, matrix[1]), scale(factor, matrix[2]))


def determinant(matrix: Matrix) -> float:
    return dot(matrix[0], cross(matrix[1], matrix[2]))


def invert(matrix: Matrix) -> Matrix:
    a, b, c = matrix
    cofactors = (cross(b, c), cross(c, a), cross(a, b))
    return scale_matrix(1.0 / determinant(matrix), transpose(cofactors))


def move(transform: Transform, point: Point) -> Point:
    return add(apply(transform.matrix, point), transform.offset)


def compose(outer: Transform, inner: Transform) -> Transform:
    """The map that does `inner` first: outer multiplied by inner on the right."""
    columns = transpose(inner.matrix)
    a, b, c = outer.matrix
    product = (apply(columns, a), apply(columns, b), apply(columns, c))
    return Transform(product, move(outer, inner.offset))


def translation(offset: Vector) -> Transform:
    return Transform(offset=offset)


def scaling(factors: Vector) -> Transform:
    x, y, z = factors
    return Transform(((x, 0.0, 0.0), (0.0, y, 0.0), (0.0, 0.0, z)))


def rotation(degrees: float, axis: Vector) -> Transform:
    """A turn about an axis, anticlockwise as seen from its tip (Rodrigues' formula)."""
    x, y, z = normalise(axis)
    c, s = cos_sin(degrees)
    k = 1.0 - c
    return Transform(
        (
            (k * x * x + c, k * x * y - s * z, k * x * z + s * y),
            (k * x * y + s * z, k * y * y + c, k * y * z - s * x),
            (k * x * z - s * y, k * y * z + s * x, k * z * z + c),
        )
    )


def view_axes(eye: Point, target: Point, up: Vector) -> tuple[Vector, Vector, Vector]:
    """The unit right, up and forward of a right-handed viewer. ValueError if there are none."""
    forward = normalise(subtract(target, eye))
    if forward == ORIGIN:
        raise ValueError("'from' and 'at' are the same point; expected a direction to look in")
    right = cross(forward, normalise(up))
    if dot(right, right) < 1e-20:
        raise ValueError("'up' is zero or lies along the view; expected a vector across it")
    right = normalise(right)
    return right, cross(right, forward), forward


def look_at(eye: Point, target: Point, up: Vector) -> Transform:
    """The map that takes `eye` to the origin, looking along -z at `target` with `up` on top."""
    right, top, forward = view_axes(eye, target, up)
    return compose(Transform((right, top, negate(forward))), translation(negate(eye)))
