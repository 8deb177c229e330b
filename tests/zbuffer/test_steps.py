"""Each step on its own. The literal values are the ones that COMP261's unit tests expect."""

from math import degrees

import pytest
from pytest import approx

from purert.zbuffer import (
    NOTHING,
    DistantLight,
    EdgeList,
    Placement,
    ZBuffer,
    edge_list,
    fill,
    fit,
    is_hidden,
    place,
    rotate,
    shade,
    vertex_normals,
)


@pytest.mark.parametrize(
    ("corners", "hidden"),
    [
        (((10, 5, 5), (2, 3, 2), (9, 5, 4)), False),
        (((-2, 6, 3), (1, 5, 7), (3, 6, 1)), True),
        (((1, 1, 0), (2, 1, 0), (1, 2, 0)), True),
        (((2, 6, 3), (1, 5, 7), (3, 6, 1)), True),
        (((0, 0, 0), (1, 1, 5), (2, 2, 0)), False),
    ],
)
def test_hide(corners, hidden):
    assert is_hidden(corners) is hidden


@pytest.mark.parametrize(
    ("reflectance", "ambient", "lights", "expected"),
    [
        ((100, 100, 255), 0, [((0, 0, -1), (100, 255, 100))], (39, 100, 100)),
        ((100, 100, 255), 0, [((-2.5, -1, -1), (100, 255, 100))], (13, 34, 34)),
        ((255, 255, 255), 10, [((0, 0, 1), (255, 0, 0))], (10, 10, 10)),
        (
            (255, 255, 255),
            10,
            [((0, 0, -2), (250, 0, 0)), ((0, 3, -4), (99, 101, 0))],
            (255, 90, 10),
        ),
    ],
)
def test_shade(reflectance, ambient, lights, expected):
    assert (
        shade((0, 0, -1), reflectance, (ambient,) * 3, [DistantLight(*light) for light in lights])
        == expected
    )


def test_rotate():
    assert rotate((10, 5, 5), 0, degrees(0.3)) == approx((11.030966, 5, 1.821480), abs=1e-6)
    assert rotate((10, 5, 5), degrees(0.6), 0) == approx((10, 1.303466, 6.949890), abs=1e-6)
    assert rotate((1, 2, 3), 90, 90) == (2, -3, -1)  # x first


def test_fit_and_place():
    assert fit([(0, 0, 0), (10, 2, 99)], (100, 50)) == Placement(9, 5, 16)
    assert fit([(3, 3, 0)], (10, 10)) == Placement(1, 2, 2)
    assert place((1, 2, 3), Placement(2, 10, 20)) == (12, 24, 6)


def test_edge_lists():
    edges = edge_list([(0, 0, 0), (0, 10, 10), (10, 0, 10)], "corner")
    assert (edges.first_row, edges.bottom) == (0, 10)
    assert edges.left[::5] == ((0, 0), (0, 5), (0, 10))
    assert edges.right[::5] == ((10, 10), (5, 10), (0, 10))
    edges = edge_list([(0, 0, 0), (0, 6, 11), (7, 0, 3)], "corner")
    assert edges.left[4] + edges.right[4] == approx((0, 7.333, 2.333, 8.333), abs=1e-3)


@pytest.mark.parametrize("z", [25, 50, 75])
def test_only_a_strictly_nearer_z_paints(z):
    before = ZBuffer.empty(10, range(10), 50)
    wedge = EdgeList(0, ((0, z),) * 10, tuple((y, z) for y in range(10)), 10)
    after = fill(before, [(7, wedge)], "corner")
    assert after.labels == tuple(
        tuple(7 if x < y and z < 50 else NOTHING for x in range(10)) for y in range(10)
    )
    assert before == ZBuffer.empty(10, range(10), 50)


def test_vertex_normals_count_every_face_once_whatever_its_size():
    floor, wall = ((0, 0, 0), (0, 9, 0), (9, 0, 0)), ((0, 0, 0), (1, 0, 0), (0, 0, 1))
    (shared, own, _), _ = vertex_normals([floor, wall])
    assert shared == approx((0, -(0.5**0.5), -(0.5**0.5)))
    assert own == (0, 0, -1)
    assert vertex_normals([floor, floor[::-1]]) == [((0, 0, -1),) * 3, ((0, 0, 1),) * 3]
