"""UCSD's and Illinois's formats. Expected values are worked out from the courses' rules."""

from math import exp, sqrt

import pytest
from pytest import approx

from purert import Image, SceneError, check, explain, render, save_image
from purert.conformance.shrinking import shrink
from purert.pictures.files import read_picture
from purert.scene_parser import build_scenes, parse_document, write_document
from tests.support.scenes import colour_of, from_text

UCSD = "size 1 1\ncamera 0 0 0 0 0 -1 0 1 0 45\n"
WALL = "vertex -9 -9 -2\nvertex 9 -9 -2\nvertex 0 9 -2\ntri 0 1 2\n"
# Its pixels are sampled at their top left, so pixel (1, 1) looks straight ahead.
PNG = "png 2 2 a.png\n"


def ahead(lines, **settings):
    return colour_of(from_text(PNG + lines, "a.txt", **settings), 1, 1)


def test_both_are_known_by_their_content():
    assert from_text(UCSD, "scene").format == "ucsd"
    assert from_text("# mine\n\n" + PNG, "a.txt").format == "illinois"


def test_ucsd_adds_emission_to_ambient_and_keeps_materials_past_a_pop():
    assert colour_of(from_text(UCSD + WALL)) == (0.2, 0.2, 0.2)
    text = UCSD + "pushTransform\nambient .1 0 0\nemission +.2 .3 0\npopTransform\n" + WALL
    assert colour_of(from_text(text)) == approx((0.3, 0.3, 0))


def test_ucsd_attenuates_only_the_point_lights_that_follow():
    lights = "point 0 0 0 1 0 0\nattenuation 1 2 3\npoint 0 0 0 0 1 0\ndirectional 0 3 4 0 0 1\n"
    text = UCSD + lights + "ambient 0 0 0\ndiffuse 1 1 1\n" + WALL
    assert colour_of(from_text(text)) == approx((1, 1 / (1 + 2 * 2 + 3 * 4), 0.8))
    assert "no point light follows" in from_text(text + "attenuation 1 1 1\n").warnings[0]


def test_a_distant_light_is_blocked_from_any_distance():
    text = UCSD + "directional 0 3 4 1 1 1\ndiffuse 1 1 1\n" + WALL + "sphere 0 3e6 4e6 9\n"
    assert colour_of(from_text(text)) == (0.2, 0.2, 0.2)


def test_ucsd_moves_a_vertex_by_the_transform_at_its_triangle():
    text = UCSD + "translate 0 0 -50\n" + WALL.replace("tri", "translate 0 0 47\ntri")
    assert explain(from_text(text), 0, 0).rays[0].hit.point == (0, 0, -5)


def test_ucsd_carries_normals_by_the_inverse_transpose():
    smooth = (
        WALL.replace("vertex", "vertexnormal")
        .replace("-2\n", "-2 0 1 1\n")
        .replace("tri", "trinormal")
    )
    (ray,) = explain(from_text(UCSD + "scale 1 2 1\n" + smooth), 0, 0).rays
    assert ray.hit.normal == approx((0, 1 / sqrt(5), 2 / sqrt(5)))


def test_illinois_shares_and_lights():
    lit = (
        "color 2 2 2\nbulb 0 0 0\ncolor -1 0 0\nsun 0 3 4\n"
        "color .5 1 1\nshininess .5\ntransparency 0 0 .5\n"
    )
    # The bulb is 2 away, so it gives 2/4. Nothing is seen in the mirror or through the plane.
    assert ahead(lit + "plane 0 0 3 6\n") == approx((0.25 * (0.5 - 0.8), 0.25, 0.125))


def test_illinois_shades_the_last_bounce_as_matte():
    text = "bounces 0\nsun 0 0 1\nshininess .75\nplane 0 0 1 2\n"
    assert (ahead(text), ahead(text, conventions={"last_ray": "shaded"})) == (
        (1, 1, 1),
        (0.25,) * 3,
    )


def test_illinois_exposes_and_then_encodes():
    image = render(from_text(PNG + "expose 2\nsun 0 0 1\ncolor .5 .001 99\nplane 0 0 1 2\n"))
    red, green = 1.055 * (1 - exp(-1)) ** (1 / 2.4) - 0.055, 12.92 * (1 - exp(-0.002))
    assert image.pixel(1, 1) == (int(255 * red), int(255 * green), 255)


def test_an_early_up_is_flattened_unless_it_is_kept():
    text = PNG + "up 0 1 1\nforward 2 0 0\n"
    assert from_text(text).camera.up == approx((0, 1, 0))
    assert from_text(text, conventions={"early_up": "kept"}).camera.up == approx(
        (0, sqrt(0.5), sqrt(0.5))
    )
    assert from_text(text).camera.fov == approx(53.130102)  # 2·atan(1/2)


def test_alpha_is_written_read_and_judged(folder):
    scene = from_text("png 20 20 a.png\nsphere 0 0 -2 1\n")  # with no light, it shows only in alpha
    image = render(scene)
    assert (image.alpha[10][10], image.alpha[0][0], set(b"".join(image.rows))) == (255, 0, {0})
    save_image("a.png", image)
    assert read_picture("a.png").image == image and check(scene, "a.png")
    smaller = render(from_text("png 20 20 a.png\nsphere 0 0 -2 0.7\n"))
    assert check(scene, smaller).findings[0].stage in ("camera", "geometry")
    white_where_clear = [bytes(255 - a for a in row for _ in "rgb") for row in image.alpha]
    assert check(scene, Image(image.size, white_where_clear, image.alpha))
    assert check(scene, Image(image.size, image.rows)).cause == "not-judged"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (UCSD + "teapot 1", "a:3: 'teapot' belongs to the OpenGL homework"),
        (UCSD + "quadLight 0", "a:3: 'quadLight' belongs to CSE 168"),
        (UCSD + "popTransform", "a:3: popTransform would remove the last matrix"),
        (UCSD + "vertex 0 0 0\ntri 0 0 1", "a:4: tri has the index 1; expected 0 to 0"),
        (UCSD + "scale 1 0 1", "a:3: a scale factor is 0"),
        (UCSD + "rotate 0 0 0 9", "a:3: the axis of rotation is"),
        (UCSD + "attenuation 0 0 0", "a:3: the attenuation is all zero"),
        (UCSD + "maxdepth -1", "a:3: maxdepth depth is -1"),
        (UCSD + "camera 0 0 0 0 1 0 0 1 0 45", "a:3: camera: 'up' is zero or lies along"),
        (PNG + "aa 0", "a:2: aa rays is 0"),
        (PNG + "dof 0 1", "a:2: dof focus is 0"),
        (PNG + "aa 4\nnonsense\ndrawPixels 3", "a:4: this is not a ray tracer's scene"),
        (PNG + PNG, "a:2: this is a second 'png'"),
        (PNG + "xyz 0 0 0\ntri 1 0 -1", "a:3: tri has the index 0; expected 1 to 1, or -1 to -1"),
        (PNG + "sphere 0 0 0 -1", "a:2: sphere radius is -1"),
        (PNG + "shininess 1 1", "a:2: shininess has 2 values; expected 1 or 3"),
        (PNG + "forward 0 2 0", "a:2: 'up' lies along 'forward'"),
        (PNG + "ior 0", "a:2: ior index is 0"),
        (
            "fov 60\neye 0 0 0\nuvw 1 0 0 0 1 0 0 0 1",
            "a:2: 'eye' belongs to the course's later dialect",
        ),
    ],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(SceneError) as raised:
        from_text(text)
    assert str(raised.value).startswith(message)


def test_shrinking_drops_the_vertices_that_no_triangle_uses():
    text = PNG + "".join(f"xyz {k} {k * k} -2\n" for k in range(6)) + "tri 1 2 3\ntri -1 2 4\n"

    def has_the_second(document):
        objects = build_scenes(document)[0].objects
        return any((5, 25, -2) in obj.shape.vertices for obj in objects)

    least = write_document(shrink(parse_document(text), has_the_second))
    assert least.count("xyz") == 3 and least.endswith("tri 3 1 2\n")
