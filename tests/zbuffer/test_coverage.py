"""Which samples are painted, against exact rational arithmetic."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from purert.zbuffer import NOTHING, ZBuffer, edge_list, fill

SIDE = 8
SAMPLES = list(product(range(SIDE), repeat=2))
numbers = st.one_of(
    st.integers(-2, 20).map(lambda n: n / 2),
    st.integers(-6, 60).map(lambda n: n / 6),
    st.floats(-1, 10),
)
corners = st.tuples(numbers, numbers, numbers)
triangles = st.tuples(corners, corners, corners)
pixels = st.sampled_from(["centre", "corner"])


def labels_of(shapes, pixel):
    lists = enumerate(edge_list(shape, pixel) for shape in shapes)
    return fill(ZBuffer.empty(SIDE, range(SIDE)), lists, pixel).labels


def painted(triangle, pixel):
    labels = labels_of([triangle], pixel)
    return {(x, y) for x, y in SAMPLES if labels[y][x] != NOTHING}


def exact_depth(triangle, x, y, pixel):
    """The z at a sample, or None outside. On an edge, the sample moves a hair right, then down."""
    px, py = (n + Fraction(pixel == "centre", 2) for n in (x, y))
    a, b, c = ([Fraction(n) for n in corner] for corner in triangle)
    sides = [
        ((q[0] - p[0]) * (py - p[1]) - (q[1] - p[1]) * (px - p[0]), p[1] - q[1], q[0] - p[0])
        for p, q in ((b, c), (c, a), (a, b))
    ]
    if all(side > (0, 0, 0) for side in sides) or all(side < (0, 0, 0) for side in sides):
        weights = [side[0] for side in sides]
        return sum(w * corner[2] for w, corner in zip(weights, (a, b, c), strict=True)) / sum(
            weights
        )
    return None


@settings(max_examples=100)
@given(triangles, pixels)
def test_coverage_agrees_with_an_exact_test(triangle, pixel):
    assert painted(triangle, pixel) == {
        s for s in SAMPLES if exact_depth(triangle, *s, pixel) is not None
    }


cuts = st.lists(numbers, max_size=4).map(lambda inner: sorted({-1.5, *inner, 10.5}))


@given(cuts, cuts, st.randoms(use_true_random=False), pixels)
def test_a_triangulated_grid_paints_every_sample_once(xs, ys, rng, pixel):
    counts = Counter()
    for (left, right), (top, bottom) in product(pairwise(xs), pairwise(ys)):
        ring = [(left, top, 0), (right, top, 0), (right, bottom, 0), (left, bottom, 0)]
        a, b, c, d = ring if rng.random() < 0.5 else ring[1:] + ring[:1]
        counts.update([*painted((a, b, c), pixel), *painted((a, c, d), pixel)])
    assert counts == Counter(SAMPLES)


@given(corners, cuts, pixels)
def test_a_fan_paints_every_sample_once(hub, along, pixel):
    low, high = along[0], along[-1]
    sides = [[(t, edge, 0) for t in along] for edge in (low, high)]
    sides += [[(edge, t, 0) for t in along] for edge in (low, high)]
    fan = [(hub, a, b) for side in sides for a, b in pairwise(side)]
    assert Counter(s for triangle in fan for s in painted(triangle, pixel)) == Counter(SAMPLES)


@given(st.lists(triangles, min_size=2, max_size=4), pixels)
def test_the_nearest_triangle_wins(shapes, pixel):
    for (ax, ay, _), (bx, by, _), (cx, cy, _) in shapes:
        assume(abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) > 1e-3)
    labels = labels_of(shapes, pixel)
    for x, y in SAMPLES:
        depths = [exact_depth(shape, x, y, pixel) for shape in shapes]
        if covering := [z for z in depths if z is not None]:
            assert depths[labels[y][x]] - min(covering) < 1e-8
        else:
            assert labels[y][x] == NOTHING
