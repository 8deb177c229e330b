"""Pixels worked out from the formulas. The one ray runs along -z and meets a wall at z = -4."""

from math import cos, radians, sin, tan

import pytest
from attrs import evolve
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from purert import SceneError, render
from purert.camera import Camera, eye_directions
from purert.conventions import Conventions
from purert.physics import Light, Material, Spot, add_scaled, dot, normalise, scale
from purert.shapes import Plane, Polygon, Sphere
from purert.tracer.shading import STEPS, hit_at, ray_colour
from purert.world_base import Scene
from tests.strategies import directions
from tests.support.scenes import (
    SCN,
    SCN_HEADER,
    colour_of,
    far_apart,
    from_text,
    render_counting,
    scene_with,
)

WALL = Plane((0.0, 0.0, 1.0), -4.0)
LAMP = Light((3.0, 0.0, 0.0))  # 5 from the hit, with N·L = R·L = 0.8
WHITE = (1.0, 1.0, 1.0)
MATT = Material(diffuse=WHITE)


def grey(level):
    return approx((level, level, level))


def lit_wall(material, *others, lamp=LAMP, **conventions):
    return colour_of(scene_with((WALL, material), *others, lights=(lamp,), **conventions))


def test_a_miss_gives_the_background():
    assert colour_of(scene_with(background=(0.1, 0.2, 0.3))) == (0.1, 0.2, 0.3)


def test_ambient_and_diffuse_add_up_over_coloured_lights():
    material = Material(ambient=(0.1, 0.2, 0.3), diffuse=(1, 0.5, 0.25))
    lights = (Light((3, 0, 0), (0.5, 1, 0.25)), Light((0, 4, -1), (1, 0.5, 1)), Light((0, 0, -9)))
    expected = (0.1 + 0.4 + 0.6, 0.2 + 0.4 + 0.15, 0.3 + 0.05 + 0.15)
    assert colour_of(scene_with((WALL, material), lights=lights)) == approx(expected)


def test_highlights():
    shiny = Material(highlight=(1, 0.5, 0.25), shine=4)
    assert lit_wall(shiny) == approx((0.8**4, 0.8**4 / 2, 0.8**4 / 4))
    assert lit_wall(shiny, highlight="blinn")[0] == approx(0.9**2)  # cos²(θ/2) = (1 + 0.8) / 2
    assert lit_wall(evolve(shiny, shine=1e30), lamp=Light((0, 0, 0)))[0] == 1


def test_there_is_no_highlight_where_the_mirror_ray_leads_away_from_the_light():
    slope = Plane(normalise((1, 0, 1)), -4 / 2**0.5)  # R is +x
    scene = scene_with((slope, Material(highlight=WHITE, shine=2)), lights=(Light((-1, 0, 0)),))
    assert colour_of(scene) == (0, 0, 0)


def test_a_highlight_in_a_mirror_may_be_worked_out_towards_the_eye():
    mirror = (Plane(normalise((1, 0, 1)), -4 / 2**0.5), Material(reflect=WHITE))
    side = (Plane((-1, 0, 0), -3), Material(highlight=WHITE, shine=1))  # met at (3, 0, -4)
    scene = {"lights": (Light((2, 0, -4)),), "depth": 1}
    assert colour_of(scene_with(mirror, side, **scene)) == grey(1)
    assert colour_of(scene_with(mirror, side, **scene, highlight_view="eye")) == grey(0.6)


@pytest.mark.parametrize(("law", "level"), [("none", 0.8), ("linear", 0.16), ("square", 0.032)])
def test_falloff(law, level):
    assert lit_wall(MATT, falloff=law) == grey(level)


@pytest.mark.parametrize(
    ("aim", "exponent", "cutoff", "rule", "factor"),
    [
        ((0, 0, -1), 2, 74, "full", 0.64),  # the hit is 36.87 degrees off the axis
        ((0, 0, -1), 2, 73, "full", 0),
        ((0, 0, -1), 2, 37, "half", 0.64),
        ((0, 0, -1), 2, 36, "half", 0),
        ((0, 0, 1), 0, 360, "full", 1),  # 0^0 = 1
        ((0, 0, 1), 2.5, 360, "full", 0),
        ((0, 0, 1), 0, 300, "half", 1),
    ],
)
def test_spot_lights(aim, exponent, cutoff, rule, factor):
    lamp = evolve(LAMP, spot=Spot(aim, exponent, cutoff))
    assert lit_wall(MATT, lamp=lamp, spot_cutoff=rule) == grey(0.8 * factor)


BETWEEN = Sphere((1.5, 0, -2), 0.5)
TINTED = Material(transmit=(0.5, 1, 0))


def test_shadows():
    assert lit_wall(MATT, (BETWEEN, MATT)) == grey(0)
    assert lit_wall(MATT, (Sphere((6, 0, 4), 1), MATT)) == grey(0.8)  # beyond the light
    assert lit_wall(MATT, (Plane((1, 0, 0), 3), MATT)) == grey(0.8)  # the light lies on it
    assert lit_wall(MATT, (BETWEEN, TINTED), (Sphere((2.4, 0, -0.8), 0.1), MATT)) == grey(0)
    assert lit_wall(MATT, lamp=Light((0, 0, -4 + 1e-12))) == grey(0)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [("per_surface", (0.2, 0.8, 0)), ("per_object", (0.4, 0.8, 0)), ("opaque", (0, 0, 0))],
)
def test_glass_filters_a_shadow(rule, expected):
    assert lit_wall(MATT, (BETWEEN, TINTED), glass_shadow=rule) == approx(expected)


def test_coincident_glass_filters_once_for_each_surface():
    assert lit_wall(MATT, (BETWEEN, TINTED), (BETWEEN, TINTED))[0] == approx(0.8 / 16)


@pytest.mark.parametrize("depth", [0, 1, 3, 100])
def test_facing_mirrors_sum_a_geometric_series(depth):
    mirror = Material(ambient=(0.01, 0.02, 0.03), reflect=(0.99, 0.5, 0))
    mirrors = [(WALL, mirror), (Plane((0, 0, 1), 4), mirror)]
    expected = (1 - 0.99 ** (depth + 1), 0.04 * (1 - 0.5 ** (depth + 1)), 0.03)
    assert colour_of(scene_with(*mirrors, depth=depth)) == approx(expected)
    assert colour_of(scene_with(*mirrors, depth=depth, last_ray="black"))[0] == approx(
        1 - 0.99**depth
    )


def test_clamping_every_ray():
    pair = [
        (WALL, Material(reflect=(0.25, 0.25, 0.25))),
        (Plane((0, 0, 1), 4), Material(ambient=(3, 3, 3))),
    ]
    assert colour_of(scene_with(*pair, depth=1)) == grey(0.75)
    assert colour_of(scene_with(*pair, depth=1, clamp="every_ray")) == grey(0.25)


def test_a_glass_ball_filters_twice_and_takes_two_bounces():
    ball = (Sphere((0, 0, -4), 1), Material(transmit=(0.5, 1, 0.25), index=1.5))
    assert colour_of(scene_with(ball, depth=2, background=WHITE)) == (0.25, 1, 0.0625)
    assert colour_of(scene_with(ball, depth=1, background=WHITE)) == (0, 0, 0)


@pytest.mark.parametrize(("facing", "index"), [(1, 2**0.5), (-1, 2**-0.5)])
def test_refraction_bends_45_degrees_to_30(facing, index):
    pane = Plane(normalise((facing, 0, facing)), -4 * facing / 2**0.5)
    target = Sphere((-10 * sin(radians(15)), 0, -4 - 10 * cos(radians(15))), 0.01)
    glass, red = Material(transmit=WHITE, index=index), Material(ambient=(1, 0, 0))
    assert colour_of(scene_with((pane, glass), (target, red), depth=1)) == (1, 0, 0)


@pytest.mark.parametrize(("off_axis", "level"), [(0.6, 1.1), (0.7, 0.1)])
def test_total_internal_reflection_for_an_eye_inside_glass(off_axis, level):
    """sin(incidence) is the offset, and the critical sine is 1/1.5. The mirror term is unchanged."""
    glass = Material(
        ambient=(0.08, 0.08, 0.08), reflect=(0.25, 0.25, 0.25), transmit=WHITE, index=1.5
    )
    scene = scene_with((Sphere((off_axis, 0, 0), 1), glass), depth=1, background=WHITE)
    assert colour_of(scene) == grey(level)


@pytest.mark.parametrize(("off_axis", "level"), [(0.45, 1), (0.55, 0)])
def test_total_internal_reflection_at_a_bubble(off_axis, level):
    bubble = (Sphere((off_axis, 0, -4), 1), Material(transmit=WHITE, index=0.5))
    assert colour_of(scene_with(bubble, depth=2, background=WHITE)) == grey(level)


def test_hidden_backs_are_not_seen_but_cast_shadows():
    away = Polygon.through([(-9, -9, -2), (0, 9, -2), (9, -9, -2)])
    wall = Material(ambient=(0.1, 0.1, 0.1), diffuse=WHITE)
    assert lit_wall(wall, (away, MATT), back_faces="hidden") == grey(0.1)
    assert lit_wall(wall, (away, MATT), back_faces="lit") == grey(2 / 13**0.5)
    glass = Material(ambient=(0.3, 0.3, 0.3), transmit=WHITE)
    assert lit_wall(wall, (away, glass), back_faces="hidden") == grey(0.3)
    assert lit_wall(wall, (Sphere((1.5, 0, 0), 2), MATT), back_faces="hidden") == grey(0.1)


@pytest.mark.parametrize(
    ("choices", "film"),
    [
        ({}, (-0.75, 0.25)),
        ({"pixel": "corner"}, (-1, 0.5)),
        ({"pixel": "span"}, (-1, 1 / 3)),
        ({"fov_axis": "y"}, (-1.5, 0.5)),
    ],
)
def test_where_the_top_left_pixel_of_4_by_2_looks_at_90_degrees(choices, film):
    (direction,) = eye_directions(Camera(90), (4, 2), Conventions(**choices), [0], 0)
    assert direction == approx(normalise((*film, -1)))


def test_samples_are_averaged_before_clamping():
    edge = (
        tan(radians(30)) * 0.4
    )  # one of the three columns of samples, at 0 and ±2/3, is beyond it
    card = Polygon.through([(edge, -9, -1), (9, -9, -1), (9, 9, -1), (edge, 9, -1)])
    assert colour_of(scene_with((card, Material(ambient=(1.5, 3, 6))), samples=3)) == approx(
        (0.5, 1, 2)
    )


def test_the_conventions_of_scn():
    def centre(lines, **conventions):
        return colour_of(from_text(SCN_HEADER + lines, size=(1, 1), conventions=conventions))

    ahead, behind = "plane 3 0 0 2 0 0.5 1 0.5 0\n", "plane -3 0 0 1 0 0 0 1 1\n"
    assert centre(ahead + behind) == approx((0.2, 0.1 + 0.1, 0.1))
    assert centre(ahead + behind, reflect_tint="surface") == approx((0.2, 0.1 + 0.05, 0))
    assert centre(ahead + behind, look="-z") == approx((0, 0.2, 0.2))
    assert centre(ahead + behind, plane_sign="minus") == approx((0, 0.2, 0.2))


@pytest.mark.parametrize(("factor", "shift"), [(1e-3, 0), (1e6, 0), (1, 1e6)])
def test_scaling_or_moving_a_scene_keeps_its_picture(factor, shift):
    def picture(factor, shift):
        def at(*point):
            return " ".join(repr(factor * c + shift) for c in point)

        text = f"""v from {at(0, -6, 2)} at {at(0, 0, 0)} up 0 0 1 angle 45 resolution 48 48
            b 0.1 0.2 0.4
            l {at(3, -4, 6)} f 1 1 1 0.7 0.3 9 0 0
            p 4 {at(-4, -4, -1)} {at(4, -4, -1)} {at(4, 4, -1)} {at(-4, 4, -1)}
            s {at(-1, 0, 0)} {factor} s {at(-1, 0, 0)} {factor}
            c {at(0, 2, -1)} {factor} {at(0, 2, 2)} {factor / 4}
            f 1 1 1 0.1 0.1 9 0.8 1.5 s {at(1.2, -1, -0.2)} {0.7 * factor}"""
        return render(from_text(text), jobs=1)

    assert len(far_apart(picture(1, 0), picture(factor, shift))) <= 3


def test_rays_are_counted_by_kind():
    ball = (Sphere((0, 0, -4), 1), Material(reflect=WHITE, transmit=WHITE))
    scene = scene_with(
        ball, lights=(Light((0, 0, 0)), Light((0, 0, 1)), Light((0, 0, -9))), depth=2
    )
    # The front, the back from inside, and the front from inside face 2, 2 and 1 lights.
    assert render_counting(scene)[1] == {
        "eye_rays": 1,
        "eye_hits": 1,
        "reflected": 2,
        "refracted": 2,
        "shadow": 5,
    }


def test_counting_does_not_change_the_picture():
    scene = from_text(SCN)
    assert render_counting(scene)[0] == render(scene)


def test_nested_glass_is_refused_rather_than_followed_for_ever():
    glass = Material(reflect=(0.5, 0.5, 0.5), transmit=(0.5, 0.5, 0.5))
    onion = [(Sphere((0, 0, -9), radius), glass) for radius in (1, 2, 3)]
    with pytest.raises(SceneError, match="limit of 65,536 rays"):
        render(scene_with(*onion, depth=50))
    assert colour_of(scene_with(onion[0], depth=50, background=WHITE)) == grey(1)


def test_showing_normals_depths_and_objects():
    scene = scene_with((Sphere((0.6, 0, -4), 1), MATT), background=WHITE)
    assert colour_of(evolve(scene, show="normal")) == approx((0.2, 0.5, 0.9))
    centre = (0.6**2 + 16) ** 0.5
    assert colour_of(evolve(scene, show="depth")) == grey(centre / (centre + 3.2))
    assert render(evolve(scene, show="object")).pixel(0, 0) == (64 + 151, 64 + 67, 64 + 23)
    assert colour_of(Scene(background=WHITE, show="normal")) == (0, 0, 0)


@given(directions, directions, st.sampled_from([1, -1]))
def test_a_surface_is_lit_alike_whichever_way_it_faces(normal, direction, side):
    cosine = -dot(normal, direction)
    assume(cosine > 0.1)
    eye = (1.0, 2.0, 3.0)
    point = add_scaled(eye, 4, direction)
    wall = Plane(scale(side, normal), side * dot(normal, point))
    scene = scene_with((wall, MATT), lights=(Light(add_scaled(point, -9, direction)),))
    hit = hit_at(eye, direction, (4.0, scene.objects[0]))
    assert (hit.point, hit.normal, hit.front) == (approx(point), approx(normal), side == 1)
    assert ray_colour(STEPS, scene, eye, direction, 1e-9, 0) == grey(cosine)
