"""Right pictures pass and wrong ones fail, by renderers that share no code with purert."""

from itertools import count, islice

import pytest

from purert import Image, assert_picture, check, load_scene, render
from purert.conformance.suite import read_manifest
from purert.pipelines import random_document
from purert.scene_parser import FORMATS, write_document
from tests.support import bugs
from tests.support.corpus import ROOT
from tests.support.scenes import RT2, SCENES, SCN, from_text

MIRROR = SCENES / "scn" / "18-mirror.scn"


def changed(image, x, y, pixel):
    rows = list(image.rows)
    rows[y] = rows[y][: 3 * x] + bytes(pixel) + rows[y][3 * x + 3 :]
    return Image(image.size, tuple(rows))


@pytest.mark.parametrize(
    ("number", "entry"),
    list(enumerate(e for e in read_manifest() if e.format in bugs.SUITES))[::27],
    ids=lambda e: getattr(e, "scene", ""),
)
def test_an_independent_renderer_passes_the_suite(number, entry):
    # For speed, the ways to be right are spread over some of the scenes. The benchmark has all.
    way = bugs.correct_way(entry.format, number // 27)
    assert bugs.verdict_on(ROOT / entry.scene, way, entry.size).pixels.wrong == 0


@pytest.mark.parametrize("format", bugs.SUITES)
def test_an_independent_renderer_passes_random_scenes(format, folder):
    path = folder / f"a{FORMATS[format].extension}"
    documents = ((seed, random_document(format, seed)) for seed in count())
    small = (each for each in documents if len(each[1].statements) < 40)  # this tracer has no tree
    for seed, document in islice(small, 1):
        path.write_text(write_document(document))
        size = FORMATS[format].small_size if load_scene(path, format=format).size_is_free else None
        assert bugs.verdict_on(path, bugs.correct_way(format, seed), size, format).passed, seed


def test_one_wrong_pixel_fails_unless_it_is_allowed():
    scene = from_text(RT2)
    right = render(scene)
    assert right.pixel(0, 0) == (25, 51, 76)  # the background
    near, off = changed(right, 0, 0, (26, 50, 76)), changed(right, 0, 0, (27, 51, 76))
    verdict = check(scene, near)
    assert verdict and (verdict.pixels.exact, verdict.pixels.tolerated) == (191, 1)
    verdict = check(scene, off)
    assert not verdict and verdict.cause == "unexplained"
    assert [(w.x, w.y, w.expected, w.got) for w in verdict.worst] == [
        (0, 0, (25, 51, 76), (27, 51, 76))
    ]
    assert check(scene, off, allow=1)


@pytest.mark.parametrize(("edge", "passes"), [(0.01, True), (0.1, False)])
def test_an_edge_may_be_off_by_a_sixteenth_of_a_pixel(edge, passes):
    # One pixel spans 2 at distance 1, so an edge at 0.2 is a tenth of a pixel from its centre.
    wall = f"begin\nvertex {2 * edge} -9 -1\nvertex 9 0 -1\nvertex {2 * edge} 9 -1\nend\n"
    scene = from_text("fov 90\nsurface 1 1 1 0 0 0 0 0 0 1 0 0\n" + wall, size=(1, 1))
    assert check(scene, Image((1, 1), (b"\xff\xff\xff",))).passed == passes


def test_either_of_two_coincident_surfaces_may_show():
    twin = "sphere 0 0 3 1.5 0.8 0.2 0 0 1\n"
    other_first = render(from_text(SCN.replace("sphere", twin + "sphere")))
    verdict = check(from_text(SCN + twin), other_first)
    assert verdict.passed and verdict.pixels.tolerated > 20


def test_rounding_to_nearest_is_a_note_on_a_pass():
    verdict = bugs.verdict_on(MIRROR, ["rounding=nearest"], None)
    assert verdict.passed and "rounding=nearest" in verdict.notes[0]


def test_a_coarse_maxval_is_judged_that_coarsely():
    image = render(from_text(SCN))
    coarse = b"P6 16 12 15 " + bytes(level * 15 // 255 for level in b"".join(image.rows))
    assert check(from_text(SCN), coarse)
    assert not check(from_text(SCN, conventions={"gamma": 2}), coarse)


def test_wrong_and_swapped_sizes():
    scene = from_text(SCN)
    assert (
        "pass --size 8x6" in check(scene, render(from_text(SCN, size=(8, 6)))).diagnosis[0].advice
    )
    swapped = check(scene, b"P6 12 16 255 " + b"".join(render(scene).rows))
    assert swapped.cause == "wrong-size" and "swapped" in swapped.diagnosis[0].advice


def test_triangle_framing_is_recovered_unless_it_is_given():
    path = SCENES / "triangles" / "20-everything.txt"
    picture = bugs.renderer(path, ["small", "white"], (200, 150))
    verdict = check(path, picture.ppm())
    (x, y, _), (further, _, _) = picture.place((0, 0, 0)), picture.place((1, 0, 0))
    found = verdict.scene.placement
    assert verdict.passed and verdict.scene.background == (255, 255, 255)
    assert found.scale == pytest.approx(further - x, rel=0.01)
    assert (found.x, found.y) == pytest.approx((x, y), abs=1)
    assert not check(path, picture.ppm(), background=(128, 128, 128))


def test_one_hole_on_an_inner_edge_of_a_closed_surface_fails():
    scene = load_scene(SCENES / "triangles" / "04-shared-edge.txt", size=(100, 100))
    assert check(scene, changed(render(scene), 50, 49, (128, 128, 128))).cause == "gaps"


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_is_not_some_framing_of_the_model(level):
    for entry in bugs.suite("triangles")[::4]:
        assert not check(ROOT / entry.scene, b"P6 40 30 255 " + bytes([level]) * 3600)


def test_the_assertion_reads_like_the_command(purert_command, folder):
    assert_picture(MIRROR, ROOT / "golden" / "scn" / "18-mirror.ppm")
    (folder / "a.ppm").write_bytes(bugs.renderer(MIRROR, ["no-shadows"]).ppm())
    with pytest.raises(AssertionError) as failure:
        assert_picture(MIRROR, "a.ppm")
    assert f"{failure.value}\n" == purert_command("check", MIRROR, "a.ppm")[1]
