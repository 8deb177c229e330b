"""Every short cut gives what trying all the objects gives, to the bit."""

from collections import Counter
from math import inf

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from purert.camera import Camera
from purert.conventions import Conventions
from purert.physics import Light, Material, add_scaled, length, normalise, subtract, zero_time
from purert.shapes import Plane, Sphere
from purert.tracer import direction_map
from purert.tracer.direction_map import with_direction_maps, with_maps_from
from purert.tracer.search import nearest_crossing, shadow_crossings
from purert.world import with_octree
from purert.world_base import NO_INDEX, Scene, in_order
from tests import strategies
from tests.support.scenes import numbered

GLASS = Material(transmit=(0.5, 0.5, 0.5))


def point_near(shape, way, gap):
    """On a shape, or just off it, or in the middle of its box."""
    if isinstance(shape, Plane):
        return add_scaled((0.0, 0.0, 0.0), shape.distance + (gap or 0.0), shape.front)
    middle = tuple((low + high) / 2 for low, high in zip(*shape.bounds(), strict=True))
    start = add_scaled(middle, -9.0, way)
    times = shape.crossings(start, way, 1e-9, inf)
    return add_scaled(start, times[0] - gap, way) if times and gap is not None else middle


def test_a_map_equals_trying_every_object():
    reached = Counter()

    @settings(max_examples=120)
    @given(
        st.lists(strategies.shapes | strategies.polygons(warp=1e-4), min_size=3, max_size=12),
        strategies.directions,
        st.sampled_from([None, 0.0, 1e-13, -1e-13, 1e-9, -1e-9, 1e-6, 1e-3, 0.5, 3.0]),
        st.sampled_from(["lit", "hidden"]),
    )
    def holds(shapes, way, gap, back_faces):
        point = point_near(shapes[0], way, gap)
        bare = Scene(
            numbered(shapes),
            camera=Camera(eye=point),
            conventions=Conventions(back_faces=back_faces),
        )
        glass = evolve(bare, objects=[evolve(obj, material=GLASS) for obj in bare.objects])
        mapped, mapped_glass = (with_maps_from(with_octree(s), [point]) for s in (bare, glass))
        eye = bare.camera.eye
        # Corners of boxes and vertices are where an outline ends, and axes where faces meet.
        aims = [point_near(shape, way, 0.0) for shape in shapes]
        aims += [p for shape in shapes for p in getattr(shape, "vertices", ())]
        aims += [add_scaled(eye, 2.0, axis) for axis in ((1, 0, 0), (1, 1, 0), (-1, 1, -1))]
        for aim in (aim for aim in aims if length(subtract(aim, eye)) > 1e-6):
            direction = normalise(subtract(aim, eye))
            seen = nearest_crossing(mapped, eye, direction, zero_time(eye))
            assert seen == nearest_crossing(bare, eye, direction, zero_time(eye))
            start = add_scaled(aim, 1.5, direction)
            ray = (
                start,
                normalise(subtract(eye, start)),
                zero_time(start),
                length(subtract(eye, start)),
            )
            crossed = in_order(shadow_crossings(mapped_glass, *ray, eye))
            assert crossed == in_order(shadow_crossings(glass, *ray))
            assert bool(shadow_crossings(mapped, *ray, eye)) == bool(crossed)
            reached.update(
                all=1, seen=bool(seen), crossed=len(crossed) > 1, mapped=bool(mapped.index.maps)
            )

    holds()
    assert min(reached["seen"], reached["mapped"], 2 * reached["crossed"]) > reached["all"] / 2


def cloud(count, lights, size):
    balls = numbered(Sphere((k % 10, k // 10 % 10, -20 - k // 100), 0.4) for k in range(count))
    return with_octree(Scene(balls, [Light((k, 30, 0)) for k in range(lights)], size=size))


@pytest.mark.parametrize(("size", "maps"), [((200, 200), 4), ((20, 20), 0)])
def test_maps_are_built_only_where_the_picture_repays_them(size, maps):
    assert len(with_direction_maps(cloud(300, 3, size)).index.maps) == maps


def test_the_maps_together_are_bounded_whatever_the_lights(monkeypatch):
    monkeypatch.setattr(direction_map, "MOST_MAPPED", 3000)
    maps = with_direction_maps(cloud(300, 200, (200, 200))).index.maps
    assert 0 < 300 * len(maps) <= 3000


def test_other_objects_drop_the_maps_and_the_tree():
    scene = with_direction_maps(cloud(30, 1, (99, 99)))
    fewer = evolve(scene, objects=scene.objects[1:])
    assert scene.index.maps and not fewer.index.maps and fewer.tree == NO_INDEX.tree
