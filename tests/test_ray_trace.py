import os
import random
from collections import Counter
from math import inf

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from purert import load_scene, render
from purert.conformance.suite import read_manifest
from purert.conventions import Conventions
from purert.physics import Light, Material, Ray, length, normalise, position_at, subtract, zero_time
from purert.pictures.files import read_picture
from purert.ray_trace import (
    check_shadow_intersect,
    first_intersect,
    intersects_in_voxel,
)
from purert.shapes import Plane, Polygon, Sphere
from purert.shapes.voxel import Voxel, is_in_voxel
from purert.tracer.picture import paint_row
from purert.tracer.search import nearest_crossing, shadow_crossings
from purert.tracer.shading import STEPS
from purert.world import get_leaf_containing, leaves, with_octree
from purert.world_base import NO_INDEX, Leaf, Node, Scene, contains, in_order
from tests import strategies
from tests.support.corpus import ROOT
from tests.support.scenes import SAMPLES, from_text, numbered

GLASS = Material(transmit=(0.5, 0.5, 0.5))
# Every fourth row and the middle one, for speed; PURERT_EVERY_ROW=1 draws them all.
ROW_STEP = 1 if os.environ.get("PURERT_EVERY_ROW") else 12
ALONG_Z = Ray((0.0, 0.0, 0.0), (0.0, 0.0, 1.0))


def assert_same_as_brute_force(scene, origin, direction):
    zero = zero_time(origin)
    every = in_order(
        (time, obj)
        for obj in scene.objects
        for time in obj.shape.crossings(origin, direction, zero, inf)
    )
    nearest = nearest_crossing(scene, origin, direction, zero)
    assert nearest == nearest_crossing(evolve(scene, index=NO_INDEX), origin, direction, zero)
    assert (nearest is None) == (not every)
    assert nearest is None or nearest[0] == pytest.approx(every[0][0], rel=1e-12, abs=1e-12)
    assert in_order(shadow_crossings(scene, origin, direction, zero, inf)) == every


def glass_scene(shapes):
    return with_octree(Scene(tuple(evolve(obj, material=GLASS) for obj in numbered(shapes))))


@settings(max_examples=40)
@given(
    st.lists(strategies.shapes | strategies.polygons(warp=1e-4), min_size=12, max_size=24),
    st.lists(strategies.rays, min_size=8, max_size=12),
)
def test_the_tree_equals_brute_force(shapes, rays):
    scene = glass_scene(shapes)
    for ray in rays:
        assert_same_as_brute_force(scene, ray.origin, ray.direction)


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_equals_brute_force_along_voxel_faces_edges_and_diagonals(seed):
    rng = random.Random(seed)

    def lattice():
        return tuple(rng.randint(-4, 4) / 2 for _ in "xyz")

    shapes = [Sphere(lattice(), rng.choice([0.25, 0.5])) for _ in range(40)]
    for x, y, z in (lattice() for _ in range(10)):
        shapes.append(Polygon.through([(x, y, z), (x + 1, y, z), (x + 1, y + 1, z), (x, y + 1, z)]))
        shapes.append(Polygon.through([(x, y, z), (x, y + 1, z), (x, y, z + 1)]))
    scene = glass_scene(shapes)
    assert isinstance(scene.tree, Node)
    corners = [leaf.voxel.low for leaf in leaves(scene.tree)]
    for _ in range(500):
        direction = normalise(
            [rng.choice([0.0, -0.0, 1.0, -1.0, 5e-324, rng.random()]) for _ in "xyz"]
        )
        if max(map(abs, direction)) > 0.1:
            through = Ray(rng.choice([lattice(), rng.choice(corners)]), direction)
            assert_same_as_brute_force(
                scene, position_at(through, rng.choice([0, -8, -1e9])), direction
            )
            assert_the_handouts_walk_agrees(scene, through.origin, direction)


@pytest.mark.parametrize("name", ["a.scn", "a.rt2", "a.cli", "a.nff"])
def test_the_tree_never_changes_a_picture(name):
    scene = from_text(SAMPLES[name], name, size=(24, 18))
    bare = evolve(scene, index=NO_INDEX)
    assert render(scene).rows == tuple(paint_row(STEPS, bare, y).colours for y in range(18))


def test_intersections_in_a_voxel_are_in_it_and_in_order():
    reached = Counter()

    @given(strategies.shapes_on_a_ray(), st.floats(0.5, 6))
    def holds(case, size):
        shapes, ray, target = case
        voxel = Voxel.cube(subtract(target, (size / 2,) * 3), size)
        times = [time for _, time, _ in intersects_in_voxel(numbered(shapes), voxel, ray)]
        every = [
            t for shape in shapes for t in shape.crossings(ray.origin, ray.direction, 1e-9, inf)
        ]
        assert times == sorted(t for t in every if is_in_voxel(position_at(ray, t), voxel))
        reached.update(all=1, several=len(times) > 1, cut=len(times) < len(every))

    holds()
    assert reached["several"] > reached["all"] / 2 and reached["cut"] > reached["all"] / 4


def assert_the_handouts_walk_agrees(scene, origin, direction):
    """Gives what was hit."""
    ray, t_min = Ray(origin, direction), zero_time(origin)
    if any(contains(Voxel(origin, origin), obj) for obj in scene.objects):
        t_min = zero_time(
            origin, max(o.reach for o in scene.objects if contains(Voxel(origin, origin), o))
        )
    found = first_intersect(scene, get_leaf_containing(origin, scene), ray)
    assert (found and (found[1], found[0])) == nearest_crossing(scene, origin, direction, t_min)
    light = Light(position_at(ray, 3.0))
    blockers = shadow_crossings(
        scene, origin, direction, t_min, length(subtract(light.position, origin))
    )
    assert check_shadow_intersect(scene, origin, light, ray) == bool(blockers)
    return found


def test_the_handouts_walk_equals_the_fast_one():
    reached = Counter()

    @settings(max_examples=40)
    @given(
        st.lists(strategies.shapes, min_size=12, max_size=20),
        st.lists(strategies.rays, min_size=6, max_size=8),
        st.sampled_from(["lit", "hidden"]),
    )
    def holds(shapes, rays, back_faces):
        scene = with_octree(Scene(numbered(shapes), conventions=Conventions(back_faces=back_faces)))
        for ray in rays:
            found = assert_the_handouts_walk_agrees(scene, ray.origin, ray.direction)
            start = get_leaf_containing(ray.origin, scene).voxel
            reached.update(
                all=1, later=bool(found) and not is_in_voxel(position_at(ray, found[1]), start)
            )

    holds()
    assert reached["later"] > reached["all"] / 6


@pytest.mark.parametrize(
    "entry", [e for e in read_manifest() if e.format == "scn"][1::2], ids=lambda e: e.scene
)
def test_the_handouts_functions_draw_the_golden_bytes(entry):
    def nearest(scene, origin, direction, t_min):
        found = first_intersect(scene, get_leaf_containing(origin, scene), Ray(origin, direction))
        return found and (found[1], found[0])

    def shadow(scene, origin, direction, t_min, distance, end):
        blocked = check_shadow_intersect(scene, origin, Light(end), Ray(origin, direction))
        return [(0.0, scene.objects[0])] if blocked else []

    def differing_rows(entry):
        scene, golden = load_scene(ROOT / entry.scene), read_picture(ROOT / entry.picture).image
        steps = evolve(STEPS, nearest=nearest, shadow=shadow)
        rows = range(scene.size[1] // 2 % ROW_STEP, scene.size[1], ROW_STEP)
        return [y for y in rows if paint_row(steps, scene, y).colours != golden.rows[y]]

    assert differing_rows(entry) == []


def test_any_leaf_gives_the_same_answer():
    shapes = [
        Plane((0, 0, -1), -3.5),
        *(Sphere((k % 3, k // 3, 5 + k / 7), 0.4) for k in range(12)),
    ]
    scene = with_octree(Scene(numbered(shapes)))
    given = [*leaves(scene.tree), scene.tree, Leaf(Voxel.cube((-9, -9, -9), 99), ())]
    for ray, order in ((Ray((1, 1, 0), (0, 0, 1)), 0), (Ray((1, 1, 4.9), (0, 0, 1)), 5)):
        assert {first_intersect(scene, leaf, ray)[0].order for leaf in given} == {order}


def test_a_hit_outside_the_voxel_is_not_counted():
    ball, wall = objects = numbered([Sphere((0, 0, 3), 1), Plane((0, 0, -1), -2.5)])
    assert intersects_in_voxel(objects, Voxel.cube((-1, -1, 2), 2), ALONG_Z) == [
        (ball, 2, (0, 0, -1)),
        (wall, 2.5, (0, 0, -1)),
    ]
    assert intersects_in_voxel(objects, Voxel.cube((-1, -1, 3), 2), ALONG_Z) == [
        (ball, 4, (0, 0, 1))
    ]
    assert intersects_in_voxel(objects, Voxel.cube((1, 1, 2), 2), ALONG_Z) == []


def first(shapes, ray):
    scene = with_octree(Scene(numbered(shapes)))
    hit = first_intersect(scene, get_leaf_containing(ray.origin, scene), ray)
    return hit and (hit[0].order, *hit[1:])


def test_first_intersect():
    near, far, wall = Sphere((0, 0, 3), 1), Sphere((0, 0, 9), 1), Plane((0, 0, -1), -1e4)
    assert first([far, near], ALONG_Z) == (1, 2, (0, 0, -1))
    assert first([far, near], Ray((0, 0, 4), (0, 0, 1))) == (0, 4, (0, 0, -1))
    assert first([far, near], Ray((0, 0, 0), (0, 0, 4))) == (1, 0.5, (0, 0, -1))
    assert first([far, near], Ray((0, 0, 0), (0, 0, -1))) is None
    assert first([near, wall], Ray((5, 0, 0), (0, 0, 1))) == (1, 1e4, (0, 0, -1))  # beyond the root
    with pytest.raises(ValueError, match="no direction"):
        first([near], Ray((0, 0, 0), (0, 0, 0)))


def test_the_zero_time_follows_the_size_of_what_the_ray_leaves():
    planet = Sphere((0, -1e8, 0), 1e8)
    assert first([planet], Ray((0, -1e-6, 0), (0, 1, 0))) is None
    assert first([planet, Plane((0, 1, 0), 1.001)], Ray((0, 1, 0), (0, 1, 0)))[0] == 1


@given(strategies.directions)
def test_the_earlier_of_two_coincident_objects_wins(aim):
    """They are written differently, so their times differ in the last place."""
    corners = [(-30, -30, 3.1), (30, -30, 5.3), (0, 30, 7.7)]
    twins = [Polygon.through(corners), Polygon.through(corners[1:] + corners[:1])]
    ray = Ray((0, 0, 0), normalise((aim[0], aim[1], 2)))
    assert first(twins, ray)[0] == first(twins[::-1], ray)[0] == 0


@pytest.mark.parametrize(("light_z", "blocked"), [(1.9, False), (2, False), (2.1, True), (9, True)])
def test_only_what_is_strictly_before_the_light_casts_a_shadow(light_z, blocked):
    scene = with_octree(Scene(numbered([Plane((0, 0, 1), 0), Sphere((0, 0, 3), 1)])))
    assert check_shadow_intersect(scene, (0, 0, 0), Light((0, 0, light_z)), ALONG_Z) is blocked


def test_times_are_in_units_of_the_rays_own_direction():
    hits = intersects_in_voxel(
        numbered([Sphere((0, 0, 3), 1)]), Voxel.cube((-9, -9, -9), 18), Ray((0, 0, 0), (0, 0, 2))
    )
    assert [time for _, time, _ in hits] == [1, 2]
    assert first([Sphere((0, 0, 3), 1)], Ray((0, 0, 0), (0, 0, 0.5)))[1] == 4


def test_the_zero_time_is_that_of_the_largest_thing_left():
    planet, pebble = Sphere((0, -1e8, 0), 1e8), Sphere((0, 1, 0), 1)
    lid = Plane((0, 1, 0), 0.001)  # the planet's zero time is 0.02
    assert first([planet, pebble, lid], Ray((0, 0, 0), (0, 1, 0)))[:2] == (1, 2)


def test_far_surfaces_that_differ_only_by_rounding_are_tied():
    assert first([Plane((0, 0, 1), 1e6 + 1e-9), Plane((0, 0, 1), 1e6)], ALONG_Z)[0] == 0
    assert first([Plane((0, 0, 1), 1e6 + 1e-3), Plane((0, 0, 1), 1e6)], ALONG_Z)[0] == 1


def test_a_surface_within_rounding_of_the_light_casts_no_shadow():
    scene = Scene(numbered([Plane((0, 0, 1), 1e6 + 1)]))
    ray = Ray((0, 0, 1e6), (0, 0, 1))
    assert not check_shadow_intersect(scene, ray.origin, Light((0, 0, 1e6 + 1.00001)), ray)
    assert check_shadow_intersect(scene, ray.origin, Light((0, 0, 1e6 + 1.001)), ray)
