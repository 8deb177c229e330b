from math import cos, inf, radians, sin

import pytest
from hypothesis import given
from pytest import approx

from purert import physics
from purert.physics import approx_eq, cos_sin, mirror, refract, zero_time
from purert.shapes import transform
from tests.strategies import directions, points


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [
        (0, 1e-10, True),
        (0, 1.1e-10, False),
        (1e6, 1e6 + 9e-5, True),
        (1e6, 1e6 + 2e-4, False),
        (inf, inf, True),
        (inf, 1, False),
    ],
)
def test_approx_eq_is_relative_above_one(a, b, equal):
    assert approx_eq(a, b) is approx_eq(b, a) is equal


def test_zero_time_grows_with_the_largest_coordinate():
    assert zero_time((0.5, 0, 0)) == 1e-10
    assert zero_time((1, 2, 3), 50) == approx(5e-9, abs=0)
    for far in (-400, 400):
        for origin in ((far, 1, 1), (1, far, 1), (1, 1, far)):
            assert zero_time(origin, 50) == approx(4e-8, abs=0)


def test_vector_arithmetic():
    a, b = (1, 2, 3), (4, -5, 7)
    assert physics.add(a, b) == (5, -3, 10)
    assert physics.subtract(a, b) == (-3, 7, -4)
    assert physics.multiply(a, b) == (4, -10, 21)
    assert physics.cross(a, b) == (29, 5, -13)
    assert physics.dot(a, b) == 15
    assert physics.negate(b) == (-4, 5, -7)
    assert physics.normalise((2, -3, 6)) == (2 / 7, -3 / 7, 6 / 7)
    assert physics.normalise((0, 0, 0)) == (0, 0, 0)
    assert [physics.magnitude(v) for v in ((-9, 1, 2), (1, -9, 2), (1, 2, -9))] == [9, 9, 9]
    assert physics.clamp((1.1, -0.2, 0.3)) == (1, 0, 0.3)


def test_quarter_turns_are_exact():
    assert [cos_sin(d) for d in (0, 90, 180, -90, 450)] == [
        (1, 0),
        (0, 1),
        (-1, 0),
        (0, -1),
        (0, 1),
    ]
    assert cos_sin(30 + 360e9) == approx((3**0.5 / 2, 0.5))


@given(directions, directions)
def test_a_mirror_reverses_only_the_normal_part(direction, normal):
    mirrored = mirror(direction, normal)
    assert physics.dot(mirrored, normal) == approx(-physics.dot(direction, normal), abs=1e-14)
    assert physics.cross(mirrored, normal) == approx(physics.cross(direction, normal), abs=1e-14)


def test_snells_law_and_the_critical_angle():
    def at(degrees):
        return (sin(radians(degrees)), -cos(radians(degrees)), 0)

    assert refract(at(45), (0, 1, 0), 2**-0.5) == approx(at(30))
    assert refract(at(29.9), (0, 1, 0), 2) is not None
    assert refract(at(30.1), (0, 1, 0), 2) is None


def test_rotation_is_anticlockwise_from_the_tip_of_the_axis():
    assert transform.move(transform.rotation(90, (0, 0, 2)), (1, 0, 0)) == (0, 1, 0)
    assert transform.move(transform.rotation(120, (1, 1, 1)), (1, 2, 3)) == approx((3, 1, 2))


@given(points, directions)
def test_the_inverse_undoes_a_map(point, axis):
    matrix = transform.compose(transform.rotation(40, axis), transform.scaling((2, -3, 0.5))).matrix
    assert transform.apply(transform.invert(matrix), transform.apply(matrix, point)) == approx(
        point, abs=1e-12
    )
