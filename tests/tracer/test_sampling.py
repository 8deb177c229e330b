"""Textures, lenses and random rays, against values worked out by hand."""

import json
from math import pi, sqrt

import pytest

from purert import Image, PurertError, check, explain, load_scene, render, save_image
from purert.build import camera, material, plane, scene
from purert.camera import Camera, eye_ray
from purert.conventions import Conventions
from purert.pictures.png import png_of
from purert.pictures.ppm_reader import Candidate
from purert.pipelines import pipeline_of
from purert.verdict.judging import Judge
from tests.support import mutants
from tests.support.experiments import with_bugs
from tests.support.planted import ELECTIVE_BUGS, WITH_ELECTIVES, changes_of
from tests.support.scenes import from_text

CORNER = Conventions(pixel="corner")
RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (188, 188, 188)
SOFT = (
    "png 12 10 a.png\naa 64\nsun 0 0 1\nsphere -.4 .1 -1 .3\ncolor .1 .1 .1\nsphere .4 0 -1.5 .6\n"
)


@pytest.mark.parametrize(
    ("projection", "place", "way"),
    [
        ("fisheye", (80, 50), (0.6, 0, -0.8)),
        ("fisheye", (90, 10), None),
        ("panorama", (75, 50), (1, 0, 0)),
        ("panorama", (0, 25), (0, sqrt(0.5), sqrt(0.5))),
    ],
)
def test_other_projections(projection, place, way):
    ray = eye_ray(Camera(90, projection=projection), (100, 100), CORNER, *place)
    assert (ray and ray[1]) == (way and pytest.approx(way))


@pytest.fixture
def quarters(folder):
    rows = [bytes(a * 4 + b * 4) for a, b in [(RED, GREEN)] * 4 + [(BLUE, GREY)] * 4]
    save_image("q.png", Image((8, 8), rows))


@pytest.mark.parametrize(
    ("u", "v", "pixel"), [(0.2, 0.2, RED), (0.7, 0.2, GREEN), (-0.8, 1.7, BLUE)]
)
def test_a_triangles_texture_replaces_its_colour_and_repeats(u, v, pixel, quarters, folder):
    (folder / "a.txt").write_text(
        f"png 2 2 a.png\nsun 0 0 1\ncolor 0 0 0\ntexcoord {u} {v}\ntexture q.png\n"
        "xyz -9 -9 -1\nxyz 9 -9 -1\nxyz 0 9 -1\ntri 1 2 3"
    )
    assert render(load_scene("a.txt")).pixel(1, 1) == pixel


def test_a_globe_has_its_middle_towards_x_and_converts_whole(quarters, folder, purert_command):
    # Facing +z is u = 1/4, so the near side has the left half: red above the equator, blue below.
    (folder / "a.txt").write_text("png 20 20 a.png\nsun 0 0 1\ntexture q.png\nsphere 0 0 -2 1")
    picture = render(load_scene("a.txt"))
    assert [list(map(bool, picture.pixel(10, y))) for y in (7, 13)] == [[1, 0, 0], [0, 0, 1]]
    (folder / "other").mkdir()
    assert purert_command("convert", "a.txt", "other/a.json")[0] == 0
    assert render(load_scene("other/a.json")) == picture


@pytest.mark.parametrize("picking", ["floor", "span", "span_floor", "blended"])
def test_another_way_to_pick_a_texel_passes_with_a_note(picking, folder):
    save_image("q.png", Image((3, 2), [bytes(RED + GREEN + BLUE), bytes(GREY + RED + GREEN)]))
    (folder / "a.txt").write_text(
        "png 40 40 a.png\nsun 0 0 1\ntexture q.png\ntexcoord 0.013 0.02\nxyz -1 1 -1\n"
        "texcoord 0.03 1.7\nxyz -1 -1.1 -1\ntexcoord 1.9 0.01\nxyz 1.2 1 -1\ntri 1 2 3"
    )
    picture = render(load_scene("a.txt", conventions={"texel": picking}))
    assert check("a.txt", picture).accepted == (("texel", picking),)
    assert not check("a.txt", picture, conventions={"texel": "nearest"})


def test_textures_that_cannot_be_used(folder):
    (folder / "a.txt").write_text("png 2 2 a.png\ntexture t.png\nsphere 0 0 -2 1\nspere 1")
    unknown, missing = load_scene("a.txt").warnings
    assert "a.txt:4: 'spere' is unknown" in unknown and "a.txt:2: there is no file" in missing
    whole = png_of(Image((1, 1), [bytes(3)]))
    for data, words in ((whole[:45], "cannot be read"), (b"P6 9000 9000 255 ", "past the limit")):
        (folder / "t.png").write_bytes(data)
        with pytest.raises(PurertError, match=f"a.txt:2: the texture 't.png' .*{words}"):
            load_scene("a.txt")


@pytest.mark.parametrize("mode", ["F", "I"])
def test_a_texture_whose_white_could_be_any_value_is_refused(mode, folder):
    pytest.importorskip("PIL.Image").new(mode, (2, 2), 1).save("t.tif")
    (folder / "a.txt").write_text("png 2 2 a.png\ntexture t.tif\nsphere 0 0 -2 1")
    with pytest.raises(PurertError, match=r"a.txt:2: .* floating-point, signed or 32-bit"):
        load_scene("a.txt")


def test_the_rules_scenes_are_written_with_their_textures(purert_command, folder):
    for _ in range(2):  # the second time, they are purert's own to replace
        assert (
            purert_command("rules", "--format=illinois", "--implements=map", "--write=out")[0] == 0
        )
    (path,) = folder.glob("out/*-map-1-after.txt")
    assert load_scene(path, strict=True).objects[0].material.texture


def test_a_chequer_on_a_floor_between_cubes_has_no_speckles():
    squares = {"even": [1, 1, 1], "odd": [0, 0, 0], "side": 1}
    floor = plane((0, 1, 0), 0, material(ambient=1, diffuse=0, chequer=squares))
    above = camera((0, 1, 0), (0, 0, 0), (0, 0, -1), fov=90)
    picture = render(scene([floor], [], above, size=(8, 8)))
    black, white = bytes(12), b"\xff" * 12
    assert list(picture.rows) == [white + black] * 4 + [black + white] * 4


def test_alpha_is_the_share_of_a_square_lens_that_a_ball_covers():
    text = "png 2 2 a.png\naa 4096\ndof 1e6 1\nforward 0 0 -1e4\nsphere 0 0 -2 .5"
    alpha = render(from_text(text, conventions={"lens": "square"})).alpha[1][1]
    assert alpha == pytest.approx(255 * pi * 0.25 / 4, abs=6)


def test_a_diffuse_bounce_has_the_density_of_a_cosine_cubed():
    # The sky is (1 + cos) / 2, and under that density the mean cosine is 4/5.
    floor = plane((0, 1, 0), -1, material(ambient=0, diffuse=1))
    down = camera(target=(0, -9, -1))
    noise = explain(
        scene([floor], [], down, size=(9, 9), sky=(1, 1, 1), scatters=1, rays=1024), 4, 4
    ).noise
    assert noise.mean[0] == pytest.approx(0.9, abs=0.01)


def test_the_bytes_depend_on_the_seed_and_not_on_the_jobs():
    text = SOFT + "dof 1 .1\ngi 1\nroughness .2\nsphere 0 -9 -1 8.5"
    one, two = (render(from_text(text), jobs) for jobs in (1, 2))
    assert one == two != render(from_text(text, conventions={"noise": 1}))


@mutants.needs_cc
@pytest.mark.parametrize(
    ("bug", "status", "words"),
    [
        (None, 0, "PASS by statistics"),
        ("jitter=inside", 0, "leaves jitter open"),
        ("misses-darken", 1, "too dark: "),
    ],
)
def test_the_statistical_verdict(bug, status, words, folder, purert_command):
    (folder / "a.txt").write_text(SOFT.replace("aa 64", "aa 128"))
    program = mutants.rewritten("illinois", folder, changes_of([bug]) if bug else WITH_ELECTIVES)
    (folder / "a.tga").write_bytes(mutants.picture(program, "illinois", "a.txt", (12, 10)))
    own_status, text, _ = purert_command("check", "a.txt", "a.tga", "--diff", "d.ppm")
    assert own_status == status and words in " ".join(text.split())
    assert (b"\xff\0\0" in (folder / "d.ppm").read_bytes()) == bool(status)


SMOOTH = "png {1} {1} o.png\nsun 1 1 1\n{0}\nsphere 0 0 -1.5 1\n"


@pytest.mark.parametrize(
    ("lines", "side"),
    [("roughness .2", 100), ("dof 2 .3", 100), ("aa 4096\nsphere 1.7 0 -2 .2", 40)],
)
def test_a_smooth_picture_does_not_pass_for_a_random_one(lines, side, monkeypatch):
    monkeypatch.setattr("purert.verdict.estimate.USUAL_SAMPLES", 8 * side * side)
    scene, smooth = (from_text(SMOOTH.format(each, side)) for each in (lines, ""))
    verdict = Judge(pipeline_of(scene), scene).verdict(Candidate(render(smooth)), "")
    assert not verdict and verdict.cause != "not-judged" and verdict.score.judged == side * side


def test_a_picture_with_fewer_rays_than_asked_for_is_too_noisy():
    text = "png 24 24 o.png\nsun 1 1 1\nroughness .3\nsphere 0 0 -1.3 1\naa "
    assert check(from_text(text + "16"), render(from_text(text + "1"))).score.fault == "noisy"


def test_two_samples_a_pixel_pass_a_right_picture(monkeypatch):
    monkeypatch.setattr("purert.verdict.estimate.USUAL_SAMPLES", 0)
    world = from_text(SMOOTH.format("roughness .2\naa 2", 100))
    assert check(world, render(world))


def test_too_few_samples_give_no_pass():
    world = from_text("png 6 6 o.png\nsun 1 1 1\nroughness .3\nsphere 0 0 -1.5 1")
    assert check(world, render(world)).cause == "not-judged"


def test_explain_gives_the_mean_the_spread_and_one_sample(folder, purert_command):
    (folder / "a.txt").write_text(SOFT)
    record = json.loads(purert_command("explain", "a.txt", 2, 3, "--json")[1])
    assert (
        len(record["rays"]) == 1
        and 0 < record["noise"]["hits"] < 1
        and record["noise"]["spread"][0] > 0.1
    )


@mutants.needs_cc
@pytest.mark.parametrize(
    "bug",
    ["globe-mirrored", "panorama-mirrored"],
)
def test_a_mistake_in_an_elective_gets_its_rule(bug):
    def rules(bug):
        result = with_bugs("illinois", [bug], implements=[ELECTIVE_BUGS[bug].rules])
        return [found.finding.rule for found in result.bugs]

    assert rules(bug) == [ELECTIVE_BUGS[bug].rules]
