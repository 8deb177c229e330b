import random
from fractions import Fraction
from math import cos, prod, sin

import pytest
from hypothesis import given, settings

from purert import SceneError
from purert.errors import Place
from purert.physics import Light, normalise
from purert.shapes import Plane, Polygon, Sphere
from purert.shapes.voxel import Voxel, is_in_voxel
from purert.world import (
    COPIES_IN_ANY_TREE,
    check_scene,
    find_min_size,
    get_leaf_containing,
    get_octant_index,
    get_octants,
    leaves,
    mk_oct_tree,
    with_octree,
)
from purert.world_base import MAX_OBJECTS, Leaf, Node, Object, Scene, contains
from tests.strategies import voxels, voxels_and_points
from tests.support.scenes import SCN_HEADER, from_text, numbered

UNIT = Voxel.cube((0.0, 0.0, 0.0), 1.0)


@settings(max_examples=300)
@given(voxels_and_points())
def test_the_handouts_equation(case):
    voxel, point = case
    octant = get_octants(voxel)[get_octant_index(point, voxel)]
    assert is_in_voxel(point, voxel) == is_in_voxel(point, octant)


@settings(max_examples=300)
@given(voxels_and_points())
def test_a_point_of_a_voxel_is_in_exactly_one_octant(case):
    voxel, point = case
    holders = sum(is_in_voxel(point, octant) for octant in get_octants(voxel))
    assert holders == is_in_voxel(point, voxel)


@given(voxels())
def test_the_octants_tile_the_voxel(voxel):
    def volume(box):
        return prod(Fraction(b) - Fraction(a) for a, b in zip(box.low, box.high, strict=True))

    octants = get_octants(voxel)
    assert sum(map(volume, octants)) == volume(voxel)
    assert (octants[0].low, octants[7].high) == (voxel.low, voxel.high)


def test_octants_are_numbered_as_in_the_handout():
    front = [(0, 0, 0), (0.5, 0, 0), (0, 0.5, 0), (0.5, 0.5, 0)]
    corners = front + [(x, y, 0.5) for x, y, _ in front]
    assert get_octants(UNIT) == tuple(Voxel.cube(corner, 0.5) for corner in corners)
    assert [get_octant_index(corner, UNIT) for corner in corners] == list(range(8))


def test_a_voxel_is_half_open():
    assert is_in_voxel((0, 0, 0), UNIT)
    assert not any(is_in_voxel(p, UNIT) for p in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))


@pytest.mark.parametrize(
    ("shape", "inside"),
    [
        (Sphere((0.5, 0.5, 0.5), 0.1), True),
        (Sphere((0.5, 0.5, 0.5), 0.86), True),
        (Sphere((0.5, 0.5, 0.5), 0.87), False),  # the voxel is wholly inside it
        (Sphere((2, 2, 2), 1.73), False),
        (Sphere((2, 2, 2), 1.74), True),
        (Sphere((-1, -1, -1), 1.73), False),
        (Plane(normalise((1, 1, 1)), 1.73), True),
        (Plane(normalise((1, 1, 1)), 1.74), False),
        (Polygon.through([(-9, -9, 0.5), (9, -9, 0.5), (0, 9, 0.5)]), True),
        (Polygon.through([(2.1, 0, 0.5), (0, 2.1, 0.5), (3, 3, 0.5)]), False),
        (Polygon.through([(1.9, 0, 0.5), (0, 1.9, 0.5), (3, 3, 0.5)]), True),
    ],
)
def test_a_voxel_contains_an_object_when_it_holds_some_of_its_surface(shape, inside):
    assert contains(UNIT, Object(shape)) is inside


def scattered(count, seed=1):
    rng = random.Random(seed)
    return numbered(
        Sphere((rng.random(), rng.random(), rng.random()), rng.uniform(0.01, 0.1))
        for _ in range(count)
    )


def test_each_leaf_lists_just_what_it_contains_and_no_more_than_the_limit():
    objects = scattered(150)
    for leaf in leaves(mk_oct_tree(UNIT, objects)):
        assert leaf.objects == tuple(obj for obj in objects if contains(leaf.voxel, obj))
        assert len(leaf.objects) <= MAX_OBJECTS


def test_a_voxel_is_split_only_when_it_holds_too_many():
    row = numbered(Sphere(((k + 0.5) / 16, 0.01, 0.01), 0.005) for k in range(9))
    assert mk_oct_tree(UNIT, row[:8]) == Leaf(UNIT, row[:8])
    assert find_min_size(mk_oct_tree(UNIT, row[:8])) == 1
    assert find_min_size(mk_oct_tree(UNIT, row)) == 0.5


def test_a_tight_cluster_is_followed_down():
    cluster = numbered(Sphere(((k + 0.5) / 2**20, 1e-7, 1e-7), 1e-8) for k in range(9))
    assert find_min_size(mk_oct_tree(UNIT, cluster)) == 2**-17


def test_get_leaf_containing():
    scene = with_octree(Scene(scattered(60)))
    assert isinstance(scene.tree, Node)
    for leaf in leaves(scene.tree):
        assert get_leaf_containing(leaf.voxel.low, scene) is leaf
    beyond = get_leaf_containing((9.0, 9.0, 9.0), scene)
    assert beyond.objects == () and is_in_voxel((9, 9, 9), beyond.voxel)


def rim(k):
    return (cos(k / 80), sin(k / 80), 0.3)


INSEPARABLE = {
    "identical spheres": [Sphere((0.1, 0.2, 0.3), 0.7)] * 200,
    "two heaps": [Sphere((0.1, 0.2, 0.3), 0.7), Sphere((0.3, 0.2, 0.3), 0.7)] * 100,
    "planes through a line": [Plane((cos(k / 16), sin(k / 16), 0.0), 0.0) for k in range(50)],
    "fan": [Polygon.through([(0.0, 0.0, 0.3), rim(k), rim(k + 1)]) for k in range(500)],
    "far out": [Sphere((1e16 + 2 * (k % 2), 0.0, 0.0), 0.5) for k in range(20)],
}


@pytest.mark.parametrize("name", INSEPARABLE)
def test_objects_that_cannot_be_separated_make_a_modest_tree(name):
    objects = numbered(INSEPARABLE[name])
    root = (
        with_octree(Scene(objects)).tree.voxel if name == "far out" else Voxel.cube((-1, -1, -1), 2)
    )
    listed = [obj.order for leaf in leaves(mk_oct_tree(root, objects)) for obj in leaf.objects]
    assert len(listed) <= COPIES_IN_ANY_TREE
    assert set(listed) == set(range(len(objects)))


def test_a_floor_does_not_swell_the_root():
    floor = Object(Polygon.through([(-99, 0, -99), (99, 0, -99), (0, 0, 99)]))
    scene = with_octree(Scene((floor, *scattered(30))))
    assert scene.index.loose == (floor,)
    assert scene.tree.voxel.size < 1.3


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("sphere 0 0 0 2 1 0 1 1 1", "a:6: the eye, at .* is inside or on this sphere"),
        ("sphere 0 0 0 1 1 0 1 1 1", "the eye"),
        ("plane -1 0 0 5 1 0 1 1 1", "a:6: the eye, at .* is on this plane"),
        ("light 0 0 5 1 1 1\nsphere 0 0.5 5 1 1 0 1 1 1", "a:7: the light of line 6"),
        ("light 7 3 5 1 1 1\nplane 3 0 2 0 1 0 1 1 1", "a:7: the light of line 6"),
    ],
)
def test_check_scene_refuses_an_eye_or_a_light_that_overlaps_an_object(lines, message):
    with pytest.raises(SceneError, match=message):
        from_text(SCN_HEADER + lines)


def test_check_scene_accepts_a_near_miss():
    objects = numbered([Sphere((0, 0, 2), 1.999999), Plane((0, 1, 0), 1e-6)])
    assert check_scene(Scene(objects, (Light((0, -5, 0)),))) is None


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
def test_small_objects_beside_a_large_one_are_still_parted(size):
    row = [
        Sphere((size * (k + 0.5) / 4096, size * 1e-4, size * 1e-4), size * 1e-5) for k in range(20)
    ]
    objects = numbered([Plane((0.0, 0.0, 1.0), size * 1e-4), *row])
    tree = mk_oct_tree(Voxel.cube((0.0, 0.0, 0.0), size), objects)
    assert max(len(leaf.objects) for leaf in leaves(tree)) <= MAX_OBJECTS


def test_the_root_holds_all_of_every_object_that_is_in_the_tree():
    scene = with_octree(Scene(scattered(30)))
    assert scene.index.loose == ()
    assert all(is_in_voxel(corner, scene.tree.voxel) for obj in scene.objects for corner in obj.box)


def test_copies_of_one_shape_are_not_split():
    assert isinstance(mk_oct_tree(UNIT, numbered([Sphere((0.5, 0.5, 0.5), 0.3)] * 9)), Leaf)


def test_a_leaf_holds_the_planes_and_the_floor_that_it_contains():
    floor = Object(Polygon.through([(-99, 0.3, -99), (99, 0.3, -99), (0, 0.3, 99)]), order=60)
    wall = Object(Plane(normalise((1, 0.2, 0)), 0.5), order=61)
    scene = with_octree(Scene((*scattered(60), floor, wall)))
    found = [get_leaf_containing(leaf.voxel.low, scene) for leaf in leaves(scene.tree)]
    for leaf in found:
        assert set(leaf.objects) == {obj for obj in scene.objects if contains(leaf.voxel, obj)}
    assert 0 < sum(wall in leaf.objects for leaf in found) < len(found)
    assert get_leaf_containing((50, 0.3, -90), scene).objects == (floor,)


def test_check_scene_finds_the_one_light_among_many_that_is_inside():
    lights = [Light((k % 10, k // 10, 5), place=Place("a", k)) for k in range(100)]
    balls = [Sphere((k % 10 + 0.5, k // 10 + 0.5, 5), 0.7) for k in range(100)]
    check_scene(Scene(numbered(balls), lights))
    with pytest.raises(SceneError, match="light of line 47"):
        check_scene(Scene(numbered([*balls, Sphere((7, 4.1, 5), 0.2)]), lights))
