from itertools import product
from math import inf

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from purert.physics import add_scaled, dot, length, normalise, subtract
from purert.shapes import Polygon, transform
from purert.shapes.shape import grow
from tests.strategies import directions, points

shares = st.one_of(st.sampled_from([0.0, 0.25, 0.5]), st.floats(0, 0.9))
placements = st.builds(
    lambda offset, angle, axis: transform.compose(
        transform.translation(offset), transform.rotation(angle, axis)
    ),
    points,
    st.one_of(st.sampled_from([0, 45, 90]), st.floats(0, 360)),
    directions,
)


def crossings(polygons, origin, target):
    direction = normalise(subtract(target, origin))
    return [
        time for polygon in polygons for time in polygon.crossings(origin, direction, 1e-9, inf)
    ]


@settings(max_examples=300)
@given(placements, points, st.integers(0, 5), shares)
def test_a_ray_through_a_shared_edge_or_vertex_crosses_exactly_one(placement, origin, spoke, share):
    rim = [(2, 0, 0), (1, 2, 0), (-1, 1, 0), (-2, 0, 0), (0, -2, 0), (1, -1, 0)]
    hub, *rim = (transform.move(placement, p) for p in [(0, 0, 0), *rim])
    fan = [Polygon.through([hub, rim[k - 1], rim[k]]) for k in range(6)]
    assume(abs(dot(fan[0].front, subtract(origin, hub))) > 1e-3)
    assert len(crossings(fan, origin, add_scaled(hub, share, subtract(rim[spoke], hub)))) == 1


@settings(max_examples=300)
@given(placements, st.integers(0, 7), st.sampled_from([1, 2, 4]), shares, st.sampled_from([4, 20]))
def test_no_ray_leaks_into_a_closed_mesh(placement, corner, edge, share, digits):
    """With few digits, the cube's faces are a little warped, as they are in real files."""
    corners = [
        tuple(round(c, digits) for c in transform.move(placement, p))
        for p in product((-1, 1), repeat=3)
    ]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    cube = [Polygon.through([corners[k] for k in face]) for face in faces]
    on_edge = add_scaled(corners[corner], share, subtract(corners[corner ^ edge], corners[corner]))
    outside = add_scaled(on_edge, 2, subtract(on_edge, placement.offset))
    times = crossings(cube, outside, on_edge)
    assert len(times) == 2
    assert min(times) == pytest.approx(length(subtract(on_edge, outside)), abs=1e-2)


def covers(vertices, x, y):
    return bool(
        crossings([Polygon.through([(a, b, 0) for a, b in vertices])], (x, y, 1), (x, y, 0))
    )


def test_a_concave_polygon_has_its_notch_and_its_front():
    letter_u = [(2, 1), (1, 1), (1, 3), (0, 3), (0, 0), (3, 0), (3, 3), (2, 3)]
    assert [covers(letter_u, x, 2) for x in (-0.5, 0.5, 1.5, 2.5, 3.5)] == [0, 1, 0, 1, 0]
    assert Polygon.through([(x, y, 0) for x, y in letter_u]).front == (0, 0, 1)


def test_self_crossing_outlines_follow_the_even_odd_rule():
    pentagram = [(0, 10), (-6, -8), (9.5, 3), (-9.5, 3), (6, -8)]
    assert covers(pentagram, 0, 6) and not covers(pentagram, 0, 0)
    bow_tie = [(-1, -1), (1, 1), (1, -1), (-1, 1)]
    assert covers(bow_tie, 0.5, 0) and not covers(bow_tie, 0, 0.5)


def test_vertices_on_a_line_make_no_polygon():
    with pytest.raises(ValueError, match="one line"):
        Polygon.through([(0.1, 0.2, 0.3), (0.2, 0.4, 0.6), (0.3, 0.6, 0.9)])


def test_a_grazing_ray_meets_a_warped_polygon_within_its_bounds():
    warped = Polygon.through([(0, 0, 0), (1, 0, 1e-4), (1, 1, 0), (0, 1, 1e-4)])
    (time,) = crossings([warped], (-1, 0.4, 5.0001e-5), (0.5, 0.4, 5e-5))
    assert 0.99 < time < 2.01


def test_a_warped_polygon_touches_a_box_around_each_of_its_corners():
    corners = [(0, 0, 0), (1, 0, 5e-4), (1, 1, 0), (0, 1, 5e-4)]
    warped = Polygon.through(corners)
    assert warped.warp == pytest.approx(5e-4)
    assert all(warped.touches(grow((corner, corner), 1e-6)) for corner in corners)


@pytest.mark.parametrize(("size", "shift"), [(1e-6, 0), (1e6, 0), (1, 1e6)])
def test_rounding_is_neither_a_warp_nor_an_area(size, shift):
    def placed(*vertices):
        return [tuple(shift + size * c for c in vertex) for vertex in vertices]

    square = placed((0, 0, 0), (0.3, 0.1, 0.7), (0.4, 1, 0.9), (0.1, 0.9, 0.2))
    assert Polygon.through(square).warp == 0
    assert Polygon.through(placed((0, 0, 0), (1, 0, 0), (0, 1e-3, 0))).front == (0, 0, 1)
    with pytest.raises(ValueError, match="one line"):
        Polygon.through(placed((0, 0, 0), (0.1, 0.2, 0.7), (0.3, 0.6, 2.1)))


def test_the_front_follows_the_whole_outline_and_not_its_largest_piece():
    # From the first vertex, the largest triangle of the fan is the one that runs clockwise.
    hook = [
        (0, 0),
        (5, -1),
        (5, 0),
        (5, 2.5),
        (5, 5),
        (2.5, 5),
        (0, 5),
        (0, 4.6),
        (4.6, 4.6),
        (4.6, 0.1),
    ]
    assert Polygon.through([(x, y, 0) for x, y in hook]).front == (0, 0, 1)


def test_a_repeated_vertex_does_no_harm():
    assert covers([(0, 0), (2, 0), (2, 0), (0, 2)], 0.5, 0.5)
