import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purert import load_scene, render
from purert.zbuffer import DistantLight, Placement
from tests.support.scenes import SCENES, from_text, pixels_of

GREY = (128, 128, 128)
AS_IS = {"place": Placement(1, 0, 0), "size": (8, 8)}


def card(colour, z=(0, 0, 0), reverse=False):
    corners = [f"0,0,{z[0]}", f"0,16,{z[1]}", f"16,0,{z[2]}"]
    return ",".join([colour, *(corners[::-1] if reverse else corners)])


def picture(*rows, light="0,0,-1", **settings):
    return render(from_text("\n".join([str(len(rows)), *rows, light]), **AS_IS | settings))


def test_a_face_that_looks_away_is_hidden_even_in_front():
    image = picture(card("100,0,0", (-5, -5, -5), reverse=True), card("0,100,0"))
    assert image.pixel(2, 2) == (0, 150, 0)  # 100·(128 + 255)/255


def test_the_first_of_two_at_the_same_depth_stays():
    assert picture(card("100,0,0"), card("0,100,0")).pixel(2, 2) == (150, 0, 0)


def test_intersecting_triangles_swap_along_their_line():
    image = picture(card("100,0,0"), card("0,100,0", (-4, -4, 12)))
    assert [image.pixel(x, 1)[0] > 0 for x in range(8)] == [False] * 4 + [True] * 4


def test_lights_turn_with_the_model_and_add_up():
    blue = DistantLight((0, 3, -4), (0, 0, 100))
    for rotate in ((0, 0), (20, 30)):
        levels = {"ambient": (10, 20, 30), "intensity": (100.5, 0, 0.5)}
        image = picture(card("255,255,255"), rotate=rotate, lights=(blue,), conventions=levels)
        assert image.pixel(4, 2) == (110, 20, 110)


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
def test_the_three_shadings_on_a_roof(shading):
    """The sample is 3/8 of the way from the ridge, whose normal faces the light, to an eave at 45°.

    Flat is 200·cos 45°. Gouraud is 5/8·200 + 3/8·141.4. Phong normalises the blended normal.
    """
    roof = ["200,0,0,4,0,0,4,9,0,8,4.5,4", "200,0,0,4,0,0,0,4.5,4,4,9,0"]
    side = 0.375 * 0.5**0.5
    red = {"flat": 200 * 0.5**0.5, "gouraud": 200 * (0.625 + side)}.get(
        shading, 200 * (0.625 + side) / ((0.625 + side) ** 2 + side**2) ** 0.5
    )
    image = picture(*roof, conventions={"shading": shading, "ambient": (0, 0, 0)})
    assert image.pixel(5, 4) == image.pixel(2, 4) == (int(red), 0, 0)


def test_gouraud_clamps_at_the_corners():
    roof = ["200,0,0,4,0,0,4,9,0,8,4.5,4", "200,0,0,4,0,0,0,4.5,4,4,9,0"]
    image = picture(*roof, conventions={"shading": "gouraud"})
    eave = 200 * (128 + 255 * 0.5**0.5) / 255
    assert image.pixel(5, 4)[0] == int(0.625 * 255 + 0.375 * eave)


@pytest.mark.parametrize("shading", ["flat", "gouraud", "phong"])
@pytest.mark.parametrize(
    "rows",
    [
        [],
        ["9,9,9,0,0,0,4,4,9,8,8,0"],
        ["9,9,9,1,1,1,1,1,1,1,1,1"],
        ["9,9,9,0,0,0,0,0,1e30,0,1e-320,5"],
    ],
)
def test_empty_edge_on_and_zero_area_models_draw_nothing(rows, shading):
    assert set(pixels_of(picture(*rows, place=None, conventions={"shading": shading}))) == {GREY}


def test_what_falls_outside_is_cut():
    image = picture(card("100,0,0"), place=Placement(1e9, -1e9, -1e9), background=(1, 2, 3))
    assert set(pixels_of(image)) == {(150, 0, 0)}
    assert set(
        pixels_of(picture(card("9,9,9"), place=Placement(1, -99, 0), background=(1, 2, 3)))
    ) == {(1, 2, 3)}


@settings(max_examples=40)
@given(st.floats(-180, 180), st.floats(-180, 180), st.sampled_from([(40, 40), (60, 20), (20, 50)]))
def test_a_fitted_model_stays_inside_at_every_rotation(about_x, about_y, size):
    image = render(load_scene(SCENES / "blocks.txt", rotate=(about_x, about_y), size=size))
    width, height = size
    xs, ys = zip(
        *((x, y) for x in range(width) for y in range(height) if image.pixel(x, y) != GREY),
        strict=True,
    )
    assert min(xs) > 0 and max(xs) < width - 1 and min(ys) > 0 and max(ys) < height - 1
    assert max((max(xs) - min(xs) + 1) / width, (max(ys) - min(ys) + 1) / height) > 0.7


def test_showing_normals_depths_and_objects():
    assert picture(card("9,9,9"), show="normal").pixel(1, 1) == (127, 127, 0)
    assert picture(card("9,9,9"), show="object").pixel(1, 1) == (215, 131, 87)
    assert (
        picture(card("9,9,9", (0, 0, 16)), show="depth").pixel(3, 1)
        == (int(255 - 204 * 3.5 / 16),) * 3
    )
