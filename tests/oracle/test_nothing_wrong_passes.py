import json

import pytest

from purert import Image, check, load_scene, render
from tests.support import bugs, mutants
from tests.support.corpus import ROOT
from tests.support.scenes import CLI, SCENES, SCN, from_text

SOLIDS = SCENES / "triangles" / "20-everything.txt"


def blank(size, level, maxval=255):
    return b"P6 %d %d %d " % (*size, maxval) + bytes([level]) * (3 * size[0] * size[1])


@pytest.mark.parametrize("format", bugs.SUITES)
def test_one_colour_is_a_blank_picture_at_any_size_and_maxval(format):
    for entry in bugs.suite(format)[::20]:
        scene = load_scene(ROOT / entry.scene, format=format)
        sizes = [(1, 1), (16, 16)] if scene.size_is_free else [scene.size] * 2
        for size, (level, maxval) in zip(sizes, ((0, 1), (128, 255)), strict=True):
            verdict = check(scene, blank(size, level, maxval), accept="last_ray,look,ambient")
            assert (verdict.passed, verdict.cause, verdict.passes_with) == (
                False,
                "blank-picture",
                (),
            )


def test_no_allowance_passes_a_blank_picture():
    assert check(from_text(SCN), blank((16, 12), 0), allow=10**6).cause == "blank-picture"


def test_no_conventions_are_saved_for_a_blank_picture(purert_command, folder):
    (folder / "a.scn").write_text(SCN.replace("depth 3", "depth 0"))
    (folder / "a.ppm").write_bytes(blank((16, 12), 0))
    assert purert_command("check", "a.scn", "a.ppm", "--save-conventions", "c.toml")[0] == 1
    assert not (folder / "c.toml").exists()


def test_a_scene_of_one_colour_may_be_drawn_so():
    assert check(from_text("bg 0.5 0.5 0.5\nfov 60\n", "a.cli"), blank((20, 20), 127))


def test_too_coarse_or_too_small_is_not_judged(purert_command, folder):
    scene = from_text(SCN)
    coarse = b"P6 16 12 1 " + bytes(level // 128 for level in b"".join(render(scene).rows))
    assert check(scene, coarse).cause == "not-judged"
    (folder / "a.cli").write_text(CLI)
    purert_command("a.cli", "a.ppm", "--size", "4x4")
    status, output, _ = purert_command("check", "a.cli", "a.ppm")
    assert status == 2 and "NOT JUDGED" in output
    assert purert_command("check", "a.cli", "a.ppm", "--size", "4x4")[0] == 0


@pytest.mark.parametrize("scale", [1e-3, 1e-6, 1e3])
def test_the_tolerance_follows_the_scenes_scale(scale):
    text = f"scale {scale} {scale} {scale}\n" + (SCENES / "cli" / "20-shadow.cli").read_text()
    scene = from_text(text, "a.cli", size=(60, 45))
    shadowless = render(from_text(text, "a.cli", size=(60, 45), conventions={"without": "shadows"}))
    assert check(scene, render(scene)) and check(scene, shadowless).cause == "no-shadows"


def drawn_at(place, size=(200, 150)):
    return render(load_scene(SOLIDS, size=size, place=place))


def usual_place(grown=1.0, right=0.0, down=0.0):
    """The default fit, grown about the picture's middle and then moved."""
    usual = check(SOLIDS, render(load_scene(SOLIDS, size=(200, 150)))).scene.placement
    return (
        grown * usual.scale,
        100 + grown * (usual.x - 100) + right,
        75 + grown * (usual.y - 75) + down,
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ((0.04, 0, 0), "model-too-small"),
        ((0.12, 50, 20), "model-too-small"),
        ((1, 115, 20), "model-off-picture"),
    ],
)
def test_a_broken_fit_fails_unless_it_is_asked_for(change, cause):
    place = usual_place(*change)
    verdict = check(SOLIDS, drawn_at(place))
    assert (verdict.cause, verdict.findings[0].stage) == (cause, "framing")
    assert check(SOLIDS, drawn_at(place), place=place)


@pytest.mark.parametrize(
    "change", [(1, 55, 0), (1, -45, -25), (1.4, 0, 0), (1.3, 20, 25), (0.4, -80, 0)]
)
def test_a_picture_that_merely_crops_the_model_passes(change):
    assert check(SOLIDS, drawn_at(usual_place(*change)))


def test_coplanar_faces_may_show_either_unless_their_depths_are_exactly_equal():
    first, second = "200,0,0,0,0,{0},0,90,{0},90,0,{1}", "0,0,200,10,10,{0},10,99,{0},99,10,{0}"
    for depths, passes in (((50, 49.999999), True), ((50, 50), False), ((50, 49.9), False)):
        faces = [face.format(*depths) for face in (first, second)]
        scene = from_text("\n".join(["2", *faces, "0,0,-1"]), size=(60, 60))
        lifted = second.format(49)
        other = from_text("\n".join(["2", faces[0], lifted, "0,0,-1"]), size=(60, 60))
        assert check(scene, render(other)).passed == passes


def test_a_mask_hides_only_what_is_white_in_it(purert_command, folder):
    scene = from_text(SCN)
    rows = list(render(scene).rows)
    marked = Image((16, 12), [b"\xff\0\xff" * 16, *rows[1:]])
    assert not check(scene, marked)
    for row, passes in ((0, True), (1, False)):
        mask = Image((16, 12), [bytes([255 * (y == row)]) * 48 for y in range(12)])
        assert check(scene, marked, mask=mask).passed == passes
    assert check(scene, marked, mask=Image((16, 12), [b"\xff" * 48] * 12)).cause == "not-judged"


@mutants.needs_cc
def test_a_program_that_picks_a_small_size_is_told_so(purert_command, c_command):
    run = c_command("cli").replace("{width} {height}", "20 20")
    result = json.loads(
        purert_command("test", "--run", run, "--format", "cli", "--only", "01", "--json")[1]
    )
    assert result["passed"] == 1 and "catch rate" in result["notes"][0]


def test_a_model_that_is_drawn_as_two_pixels_square_is_a_speck():
    rows = [bytearray(b"\x80" * 3 * 200) for _ in range(150)]
    for row in rows[70:72]:
        row[300:306] = b"\xff\0\0" * 2
    assert check(SOLIDS, Image((200, 150), map(bytes, rows))).cause == "model-too-small"
