"""The path tracer against answers that are worked out by hand."""

from math import cos, radians
from statistics import fmean

import pytest
from pytest import approx

from purert import PurertError, SceneError, build, explain, load_scene, render, save_scene
from purert.scene_parser.weekend_chapters import CHAPTERS
from tests.support.scenes import from_text

NARROW = "image 1 1\nsamples 6000\ncamera 0 0 0 0 0 -1 0 1 0 0.01\n"
BALL = "sphere 0 0 -3 1\n"


def mean(text, **conventions):
    return explain(from_text(NARROW + text, conventions=conventions), 0, 0).colour


@pytest.mark.parametrize(("depth", "share"), [(1, 0.0), (2, 0.45), (50, 0.45)])
def test_a_diffuse_ball_under_even_light_has_no_noise(depth, share):
    text = f"depth {depth}\nbackground 0.9 0.9 0.9\nlambertian 0.5 0.5 0.5\n{BALL}"
    assert mean(text) == approx((share,) * 3)


@pytest.mark.parametrize(("lobe", "k"), [("cosine", 2 / 3), ("hemisphere", 1 / 2), ("ball", 4 / 5)])
def test_each_lobe_sees_its_own_height_of_the_sky(lobe, k):
    red = mean("lambertian 1 1 1\nsphere 0 -0.8 -3 1\n", lobe=lobe)[0]
    assert red == approx(1 - 0.5 * (k * 0.8 + 1) / 2, abs=0.006)


def test_a_round_light_gives_the_cosine_times_its_solid_angle():
    lamp = "light 2 2 2\nsphere 3 0 2 2\nlambertian 0.5 0.5 0.5\nquad -9 -9 -2 18 0 0 0 18 0\n"
    assert mean(f"background 0 0 0\n{lamp}")[0] == approx(0.5 * 2 * (4 / 5) * 4 / 25, abs=0.015)


def test_fuzzy_metal_loses_what_points_inwards():
    grazed = "background 1 1 1\nmetal 1 1 1 0.9\nsphere 0.866 0 -3 1\n"
    assert mean(grazed)[0] == approx((1 + cos(radians(60)) / 0.9) / 2, abs=0.02)


def test_glass_met_head_on_mirrors_at_both_of_its_faces():
    text = f"background 1 1 1\ndielectric 3\n{BALL}lambertian 0 0 0\nsphere 0 0 -105 100\n"
    assert mean(text)[0] == approx(2 * 0.25 / 1.25, abs=0.025)


def test_a_byte_is_256_times_the_root_of_the_mean():
    assert render(from_text("image 1 1\nbackground 0.25 4 0\n")).pixel(0, 0) == (128, 255, 0)


def test_the_bytes_depend_on_the_seed_and_not_on_the_jobs():
    def drawn(jobs, **conventions):
        return render(load_scene("weekend:defocus", size=(20, 11), conventions=conventions), jobs)

    assert drawn(1) == drawn(2) != drawn(1, noise=1)


def test_a_large_scene_uses_the_tree_and_looks_the_same():
    few = f"image 8 8\nsamples 4\nmetal 1 0.5 0 0\n{BALL}"
    behind = "".join(f"sphere {k} 0 -9000 0.001\n" for k in range(12))
    assert render(from_text(few)) == render(from_text(few + behind))


@pytest.mark.parametrize("name", ["hollow-glass@3", "defocus", "cornell", "normals"])
def test_the_open_format_holds_the_same_picture(name, folder):
    scene = load_scene(f"weekend:{name}", size=(4, 3))
    save_scene("a.json", scene)
    save_scene("b.weekend", load_scene("a.json"))
    assert render(load_scene("a.json")) == render(scene)
    own, again = (b"".join(render(each).rows) for each in (scene, load_scene("b.weekend")))
    assert fmean(own) == approx(fmean(again), abs=3)


def test_the_builder_has_the_same_materials():
    ball = build.sphere((0, 0, -2), 1.9, build.surface("lambertian", (0.5, 0.25, 1)))
    scene = build.scene([ball], size=(1, 1), background=(1, 1, 1), paths=5)
    assert render(scene).pixel(0, 0) == (128, 64, 255)
    with pytest.raises(PurertError, match="scatter"):
        build.scene([ball])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("metal 1 1 1", "expected 4"),
        ("sphere 0 0 0 0", "radius is 0"),
        ("quad 0 0 0 1 0 0 2 0 0", "one line"),
        ("camera 0 0 0 0 1 0 0 1 0 90", "camera"),
        ("lambertain 1 1 1", "lambertian"),
        ("samples 99999", "past the limit"),
    ],
)
def test_a_bad_line_is_named(line, words, folder):
    (folder / "a.weekend").write_text(f"image 400 400\n# a comment\n{line}\n")
    with pytest.raises(SceneError, match=f"a.weekend:3: .*{words}"):
        load_scene("a.weekend")


def test_every_chapter_loads_and_the_cover_says_why_not():
    assert all(load_scene(f"weekend:{name}").size_is_free for name in CHAPTERS)
    with pytest.raises(PurertError, match=r"at random.*purert test"):
        load_scene("weekend:cover")
