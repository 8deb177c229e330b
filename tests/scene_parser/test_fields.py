"""Every command and field of every format ends up where the format's description says."""

import pytest

from purert import PurertError, load_scene
from purert.physics import Light, Material, Spot
from purert.scene_parser import build_scenes, parse_document
from purert.shapes import Cone, Cylinder, Ellipsoid, Patch, Plane, Polygon, Sphere
from tests.support.scenes import CLI, NFF, RT2, SAMPLES, SCN, SURFACE, TRIANGLES, from_text

approx = pytest.approx


def test_scn():
    scene = from_text(SCN.replace("-2 0 1 0", "-2 0 3 4"))
    assert (scene.output, scene.depth, scene.camera.fov, scene.size) == ("out.ppm", 3, 60, (16, 12))
    assert (scene.camera.eye, scene.camera.forward) == ((0, 0, -1), (0, 0, 1))
    assert scene.lights == (Light((4, 5, -3), (1, 1, 1)),)
    ball, floor = scene.objects
    assert (ball.shape, floor.shape) == (Sphere((0, 0, 3), 1.5), Plane((0, 0.6, 0.8), -2))
    assert ball.material == Material((0.2, 0.1, 0.05), (0.8, 0.4, 0.2), reflect=(0.2, 0.2, 0.2))


def test_rt2():
    scene = from_text(RT2.replace("0 -4 -5", "0 -3 -4"))
    assert (scene.size, scene.background, scene.depth) == ((16, 12), (0.1, 0.2, 0.3), 2)
    assert scene.lights == (Light((0, 4, 1), (1, 0.9, 0.8), Spot((0, -0.6, -0.8), 2, 90)),)
    (ball,) = scene.objects
    gloss = (0.2, 0.2, 0.1)
    assert ball.shape == Sphere((0, 0, -4), 1.5)
    assert ball.material == Material(
        (0, 0, 0), (0.8, 0.4, 0.2), gloss, gloss, (0.2, 0.4, 0.4), 10, 1.5
    )


def test_cli():
    scene = from_text(CLI.replace(SURFACE, "surface 1 2 3 4 5 6 7 8 9 10 0.25 0.5 1.5\n"))
    assert (scene.size, scene.depth, scene.output) == ((300, 300), 5, "out.ppm")
    assert scene.lights == (Light((4, 5, 3), (1, 1, 1)),)
    egg, floor = scene.objects
    assert egg.shape == Ellipsoid((0, 0, -4), ((1.5, 0, 0), (0, 1, 0), (0, 0, 1)))
    assert floor.shape.front == (0, 1, 0)
    assert egg.material == Material(
        (1, 2, 3), (4, 5, 6), (7, 8, 9), (0.25,) * 3, (0.5,) * 3, 10, 1.5
    )


@pytest.mark.parametrize(
    ("commands", "centre"),
    [
        ("translate 1 0 0\nscale 2 2 2", (3, 4, 6)),
        ("scale 2 2 2\ntranslate 1 0 0", (4, 4, 6)),
        ("rotate 90 0 0 5", (-2, 1, 3)),
        ("lookat 5 0 0  0 0 0  0 1 0", (-3, 2, -4)),
        ("push\ntranslate 9 9 9\npop", (1, 2, 3)),
        ("TRANSLATE 1, 1, &\n 1 # a comment\n! another", (2, 3, 4)),
    ],
)
def test_the_matrix_stack_moves_objects_and_lights_alike(commands, centre):
    scene = from_text(f"{SURFACE}{commands}\nsphere 1 2 3 1\nlight 1 2 3\n", "a.cli")
    assert scene.objects[0].shape.centre == approx(centre)
    assert scene.lights[0].position == approx(centre)


def test_a_mirroring_transform_keeps_the_front():
    triangle = "begin\nvertex 0 0 -1\nvertex 1 0 -1\nvertex 0 1 -1\nend\n"
    scene = from_text(f"{SURFACE}{triangle}scale -1 1 1\n{triangle}scale 1 1 -1\n{triangle}")
    assert [obj.shape.front for obj in scene.objects] == [(0, 0, 1), (0, 0, 1), (0, 0, -1)]


def test_each_write_draws_the_scene_so_far():
    text = f"{SURFACE}sphere 0 0 -4 1\nwrite one\nfov 30\nsphere 0 0 -9 1\nwrite two.png\n"
    scenes = build_scenes(parse_document(text))
    assert [(s.output, len(s.objects), s.camera.fov) for s in scenes] == [
        ("one.ppm", 1, 60),
        ("two.png", 2, 30),
    ]


def test_read_runs_a_file_beside_the_one_that_names_it(folder):
    (folder / "parts").mkdir()
    (folder / "a.cli").write_text(f"{SURFACE}read parts/b\nsphere 0 0 0 1\n")
    (folder / "parts/b.cli").write_text("read c.cli\nread c\n")
    (folder / "parts/c.cli").write_text("translate 0 0 -2\nsphere 0 0 0 1\n")
    objects = load_scene("a.cli").objects
    assert [obj.shape.centre[2] for obj in objects] == [-2, -4, -4]
    assert [str(obj.place) for obj in objects] == ["parts/c.cli:2", "parts/c.cli:2", "a.cli:3"]


LATER = "background 0 0 1\nlight 1 2 3 4 5 6\nsurface 1 1 1 2 2 2 3 3 3 9 0.5\nsphere 1 2 3 4\n"


@pytest.mark.parametrize(
    ("dialect", "sphere", "light", "diffuse", "depth"),
    [
        ("cli-2014", Sphere((2, 3, 4), 1), Light((1, 2, 3), (4, 5, 6)), 1, 5),
        ("cli-2017", Sphere((2, 3, 4), 1), Light((1, 2, 3), (4, 5, 6)), 1, 20),
        ("cli-2018", Sphere((1, 2, 3), 4), Light((4, 5, 6), (1, 2, 3)), 2, 9),
    ],
)
def test_dialects_read_the_same_numbers_differently(dialect, sphere, light, diffuse, depth):
    scene = from_text(LATER, format=dialect)
    (ball,) = scene.objects
    assert (ball.shape, scene.lights, scene.depth) == (sphere, (light,), depth)
    assert ball.material.diffuse == (diffuse,) * 3


def test_a_dialect_is_chosen_by_content_but_never_guessed():
    assert from_text(LATER + "cylinder 1 2 3 4 5\n").objects[1].shape == Cylinder(2, 3, 1, 4, 5)
    assert from_text("diffuse 1 1 1 0 0 0\nsphere 1 0 0 -4\n").format == "cli-2016"
    with pytest.raises(
        PurertError, match=r"several.*--format cli-2014 or --format cli-2017 or --format cli-2018"
    ):
        from_text(LATER)
    with pytest.raises(PurertError, match=r"a:5: .*'torus'.*fits no \.cli dialect"):
        from_text(LATER + "torus 1 2\n")


def test_nff():
    scene = from_text(NFF + "l 0 0 9 1 0 0\nl 1 1 9\nl 2 2 9\ns 5 5 5\n-1\n")
    assert (scene.camera.eye, scene.camera.forward, scene.camera.up) == (
        (0, -5, 0),
        (0, 1, 0),
        (0, 0, 1),
    )
    assert [light.colour for light in scene.lights[:2]] == [(0.25,) * 3, (1, 0, 0)]  # √4 / (2·4)
    assert [type(obj.shape) for obj in scene.objects] == [Sphere, Cone, Polygon, Patch, Sphere]
    assert scene.objects[-1].shape.inward
    gloss = (0.1, 0.1, 0.1)
    assert scene.objects[0].material == Material(
        (0.2, 0.1, 0.05), (0.8, 0.4, 0.2), gloss, gloss, shine=10
    )


def test_both_triangle_layouts():
    blanks = "0.5 -0.5 -1\n0 0 0 0 10 0 10 0 1.5 200 100 50\n10 0 0 0 10 0 10 10 -2 50 100 200\n"
    scene = from_text(TRIANGLES)
    assert scene == from_text(blanks)
    assert (scene.light, scene.triangles[0].reflectance) == ((0.5, -0.5, -1), (200, 100, 50))
    assert scene.triangles[0].corners == ((0, 0, 0), (0, 10, 0), (10, 0, 1.5))


@pytest.mark.parametrize("name", SAMPLES)
def test_a_scene_may_have_any_name(name):
    assert from_text(SAMPLES[name], "my scene.v2") == from_text(SAMPLES[name], name)
