"""What holds for every shape."""

from decimal import Decimal, localcontext
from math import inf

import pytest
from hypothesis import assume, given, settings
from pytest import approx

from purert.physics import (
    add_scaled,
    cross,
    dot,
    length,
    normalise,
    position_at,
    subtract,
    zero_time,
)
from purert.shapes import Cone, Cylinder, Ellipsoid, Patch, Plane, Polygon, Sphere, transform
from purert.shapes.ellipsoid import transformed_sphere
from purert.shapes.shape import grow
from purert.shapes.transform import apply
from purert.shapes.voxel import Voxel
from purert.world_base import Object, contains
from tests import strategies
from tests.strategies import directions, shapes_and_rays

thorough = settings(max_examples=250)


def times_of(shape, ray):
    return shape.crossings(
        ray.origin, ray.direction, zero_time(ray.origin, Object(shape).reach), inf
    )


def level(shape, point):
    """A function that is 0 on the surface and grows towards its front, from the definitions."""
    match shape:
        case Sphere(centre, radius):
            return length(subtract(point, centre)) - radius
        case Plane(front, distance):
            return dot(front, point) - distance
        case Polygon(vertices, front):
            return dot(front, subtract(point, vertices[1]))
        case Ellipsoid():
            return length(apply(shape.inverse, subtract(point, shape.centre))) - 1
        case Cone(base, axis, _, radius, slope):
            offset = subtract(point, base)
            return length(cross(offset, axis)) - (radius + slope * dot(offset, axis))
        case Cylinder(x, z, radius, bottom, top):
            return max(
                length((point[0] - x, 0, point[2] - z)) - radius, bottom - point[1], point[1] - top
            )


@thorough
@given(shapes_and_rays())
def test_hits_are_sorted_after_zero_on_the_surface_and_have_unit_normals(case):
    shape, ray = case
    times = times_of(shape, ray)
    assert list(times) == sorted(times)
    for time in times:
        point = position_at(ray, time)
        assert time > 1e-10
        assert level(shape, point) == approx(0, abs=1e-6 * max(1, time))
        assert length(shape.normal(point)) == approx(1, abs=1e-14)


@thorough
@given(shapes_and_rays())
def test_every_voxel_around_a_hit_contains_the_object(case):
    shape, ray = case
    for time in times_of(shape, ray):
        point = position_at(ray, time)
        assume(time < 1e3)
        for size in (1e-6, 0.1, 3):
            assert contains(Voxel.cube(point, size), Object(shape))
            assert contains(Voxel(*grow((point, point), size)), Object(shape))


@thorough
@given(shapes_and_rays())
def test_crossings_keep_to_their_range(case):
    shape, ray = case
    times = times_of(shape, ray)
    zero = zero_time(ray.origin, Object(shape).reach)
    for limit in (*times, *(0.999 * time for time in times)):
        assert shape.crossings(ray.origin, ray.direction, zero, limit) == tuple(
            t for t in times if t <= limit
        )


@thorough
@given(shapes_and_rays(), directions)
def test_a_ray_never_re_hits_the_point_it_leaves(case, onward):
    shape, ray = case
    for time in times_of(shape, ray):
        assume(time < 100)
        point = position_at(ray, time)
        normal, zero = shape.normal(point), zero_time(point, Object(shape).reach)
        tangent = normalise(cross(normal, onward))
        assume(length(tangent) > 0.5)
        if isinstance(shape, Cone):
            assume(length(cross(subtract(point, shape.base), shape.axis)) > 1e-3)  # not the tip
        if isinstance(shape, Cylinder):
            assume(sorted(map(abs, shape._beyond_faces(point)))[1] > 1e-3)  # not the rim
        for lift in (1e-9, 1e-6, 1.0):
            away = normalise(add_scaled(tangent, lift, normal))
            assert all(t > 1e-3 for t in shape.crossings(point, away, zero, inf))


@given(shapes_and_rays())
def test_the_normal_is_the_gradient_of_the_surface(case):
    shape, ray = case
    for time in times_of(shape, ray):
        point = position_at(ray, time)
        assume(time < 100)
        sides = [
            [
                level(shape, add_scaled(point, step, axis)) - level(shape, point)
                for step in (1e-6, -1e-6)
            ]
            for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))
        ]
        assume(all(abs(ahead + behind) < 1e-9 for ahead, behind in sides))  # not on a rim or a tip
        gradient = normalise([ahead - behind for ahead, behind in sides])
        assert shape.normal(point) == approx(gradient, abs=1e-3)


def exact(vector):
    return [Decimal(part) for part in vector]


@thorough
@given(shapes_and_rays(strategies.spheres | strategies.ellipsoids()))
def test_quadric_times_agree_with_sixty_digit_arithmetic(case):
    shape, ray = case
    with localcontext(prec=60):
        offset, direction = subtract(exact(ray.origin), exact(shape.centre)), exact(ray.direction)
        radius = Decimal(shape.radius if isinstance(shape, Sphere) else 1)
        if isinstance(shape, Ellipsoid):  # Cramer's rule
            a, b, c = (exact(column) for column in zip(*shape.matrix, strict=True))
            rows = cross(b, c), cross(c, a), cross(a, b)
            offset, direction = (
                [dot(row, v) / dot(a, rows[0]) for row in rows] for v in (offset, direction)
            )
        a, b, c = dot(direction, direction), dot(offset, direction), dot(offset, offset) - radius**2
        assume(abs(b * b - a * c) > 1e-6 and abs(c) > 1e-6)
        roots = [(-b + sign * (b * b - a * c).sqrt()) / a for sign in (-1, 1) if b * b > a * c]
    assert times_of(shape, ray) == approx([float(t) for t in roots if t > 0], rel=1e-11, abs=1e-11)


@given(shapes_and_rays(strategies.planes | strategies.polygons()))
def test_flat_times_agree_with_sixty_digit_arithmetic(case):
    shape, ray = case
    with localcontext(prec=60):
        if isinstance(shape, Plane):
            normal, distance = exact(shape.front), Decimal(shape.distance)
        else:
            a, b, *_, c = map(exact, shape.vertices)
            normal = cross(subtract(b, a), subtract(c, a))
            distance = dot(normal, a)
        closing = dot(normal, exact(ray.direction))
        assume(abs(closing) > 1e-2)
        expected = float((distance - dot(normal, exact(ray.origin))) / closing)
    if isinstance(shape, Plane) and abs(expected) > 1e-8:
        assert len(times_of(shape, ray)) == (expected > 0)
    for time in times_of(shape, ray):
        assert time == approx(expected, rel=1e-10, abs=1e-11)


def test_a_small_far_sphere_keeps_its_digits():
    times = Sphere((0.6, 0, 1e8), 1).crossings((0, 0, 0), (0, 0, 1), 1e-10, inf)
    assert times == approx((1e8 - 0.8, 1e8 + 0.8), abs=1e-7)


X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
TUBE = Cone.between((0, 0, 0), 1, (0, 2, 0), 1)
SPIKE = Cone.between((0, 0, 0), 2, (0, 2, 0), 0)
CAN = Cylinder(1, 2, 1, 3, 5)


@pytest.mark.parametrize(
    ("shape", "origin", "direction", "times"),
    [
        (Sphere((0, 0, 2), 1), (0, 0, 1), Z, [2]),
        (Sphere((0, 0, 2), 1), (0, 0, 2.5), Z, [0.5]),
        (Sphere((0, 0, 2), 1), (0, 0, 3), Z, []),
        (Sphere((0, 0, 2), 1), (0, 0, 1 - 1e-11), Z, [2]),
        (Plane(Z, 1), (0, 0, 1 - 1e-11), Z, []),
        (Plane(Z, 1), (0, 0, 0), X, []),
        (TUBE, (-3, 1, 0), X, [2, 4]),
        (TUBE, (-1, 1, 0), X, [2]),
        (TUBE, (0, -1, 0), Y, []),
        (TUBE, (-3, 2.1, 0), X, []),
        (TUBE, (-3, -0.1, 0), X, []),
        (SPIKE, (-3, 1.5, 0), X, [2.5, 3.5]),
        (SPIKE, (0.5, -1, 0), Y, [2.5]),
        (SPIKE, (-3, 3, 0), X, []),  # the other half of the double cone
        (SPIKE, (-1, 0, 0), normalise((1, 1, 0)), [1.5 * 2**0.5]),  # parallel to the side
        (SPIKE, (-1.5, 0.5, 0), (0.96, 0.28, 0), [3 / 1.24]),  # from its side, across the inside
        (Cylinder(0, 0, 3, 0, 1), (2, -1, 0), Y, [1, 2]),
        (Cylinder(0, 0, 3, 0, 1), (4, 0.5, 0), Y, []),
        (CAN, (1, 4, 3), Z, []),
        (Polygon.through([(0, 0, 1), (1, 0, 1), (0, 1, 1)]), (0.2, 0.2, 1 - 1e-11), Z, []),
        (CAN, (1.5, 0, 2), Y, [3, 5]),
        (CAN, (2.5, 0, 2), Y, []),
        (CAN, (1, 4, -1), Z, [2, 4]),
        (CAN, (1, 4, 1), Z, [2]),
        (CAN, (1, 4, 2), X, [1]),
        (CAN, (1, 5.5, -1), Z, []),
        (CAN, (1, 2, 1), (0, 0.6, 0.8), [1 / 0.6, 2.5]),
    ],
)
def test_times_worked_out_by_hand(shape, origin, direction, times):
    assert shape.crossings(origin, direction, 1e-10, inf) == approx(times)


@pytest.mark.parametrize(
    ("shape", "corner"),
    [
        (TUBE, (-0.1, 1, -0.1)),
        (SPIKE, (1.5, 1.5, 1.5)),
        (CAN, (0.9, 4, 1.9)),
        (CAN, (1.8, 4, 2.8)),
        (Ellipsoid((0, 0, 0), ((3, 0, 0), (0, 1, 0), (0, 0, 1))), (2.5, 0.7, 0.7)),
        (Ellipsoid((0, 0, 0), ((3, 0, 0), (0, 1, 0), (0, 0, 1))), (1, 0, 0)),
    ],
)
def test_a_voxel_within_the_bounds_but_clear_of_the_surface_does_not_contain_it(shape, corner):
    assert not contains(Voxel.cube(corner, 0.2), Object(shape))


def test_an_inward_surface_has_its_front_inside():
    assert Sphere((0, 0, 0), 2, inward=True).normal((2, 0, 0)) == (-1, 0, 0)
    assert Cone.between((0, 0, 0), 1, (0, 2, 0), 1, inward=True).normal((1, 1, 0)) == (-1, 0, 0)


def test_a_patch_blends_the_normals_of_its_corners():
    triangle = Patch(Polygon.through([(0, 0, 0), (4, 0, 0), (0, 4, 0)]), (Z, X, Y))
    assert triangle.normal((1, 2, 0)) == approx(normalise((1, 2, 1)))
    square = Patch(Polygon.through([(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0)]), (Z, X, Z, Y))
    assert square.normal((1, 3, 0)) == approx(normalise((0, 1, 1)))
    assert square.normal((3, 1, 0)) == approx(normalise((1, 0, 1)))


def test_a_thin_far_tube_keeps_its_digits():
    way = normalise((2, 3, 6))
    middle, axis = add_scaled((0, 0, 0), 1e8, way), normalise(cross(way, X))
    tube = Cone.between(add_scaled(middle, -1, axis), 0.5, add_scaled(middle, 1, axis), 0.5)
    assert tube.crossings((0, 0, 0), way, 1e-10, inf) == approx((1e8 - 0.5, 1e8 + 0.5), abs=1e-5)


@pytest.mark.parametrize(
    ("shape", "low", "high"),
    [
        (Cone.between((0, 0, 0), 1, (0, 3, 0), 4), (-4, 0, -4), (4, 3, 4)),
        (Cone.between((1, 1, 1), 2, (1, 1, 4), 0), (-1, -1, 1), (3, 3, 4)),
        (CAN, (0, 3, 1), (2, 5, 3)),
    ],
)
def test_bounds_are_tight(shape, low, high):
    assert shape.bounds() == (approx(low), approx(high))


@pytest.mark.parametrize(("size", "angle"), [(1e-9, 30), (2, 0), (1e9, 30)])
def test_only_an_even_stretch_leaves_a_sphere_a_sphere(size, angle):
    turn = transform.rotation(angle, (1, 2, 3))

    def stretched(*factors):
        both = transform.compose(turn, transform.scaling([size * k for k in factors]))
        return transformed_sphere(both, (0, 0, 0), 3)

    assert stretched(1, -1, 1).radius == approx(3 * size, abs=0, rel=1e-12)
    for factors in ((1.001, 1, 1), (1, 1.001, 1), (1, 1, 1.001)):
        assert isinstance(stretched(*factors), Ellipsoid)


@pytest.mark.parametrize("radius", [1e-3, 1e3])
def test_a_ray_from_just_off_a_round_shape_hits_it(radius):
    ball = Sphere((0, 0, 0), radius)
    egg = Ellipsoid((0, 0, 0), ((2 * radius, 0, 0), (0, radius, 0), (0, 0, radius)))
    zero = 1e-10 * max(1, radius)
    for shape in (ball, egg):
        times = shape.crossings((0, 0, -radius - 3 * zero), Z, zero, inf)
        assert times == approx((3 * zero, 2 * radius + 3 * zero), rel=1e-3, abs=0)
