"""Pictures that must not pass, right ones that must, and hand-ins that must not stop a class."""

import csv
import json
from io import BytesIO, StringIO
from pathlib import Path
from xml.etree import ElementTree

import PIL.Image
import pytest

from purert import Image, check, load_scene, render, save_image
from purert.pictures.files import decode_picture
from purert.pictures.image import ppm_parts
from purert.reports.spreadsheet import spreadsheet
from tests.support import bugs, mutants
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.scenes import CLI, SCENES, SCN, from_text

UNLIT = "png 24 24 a.png\nsphere 0 0 -2 1\n"
LIT = UNLIT + "sun 1 1 1\n"


def encoded(image, kind, alpha=None, mode="RGB"):
    picture = PIL.Image.frombytes("RGB", image.size, b"".join(image.rows)).convert(mode)
    if alpha:
        picture.putalpha(PIL.Image.frombytes("L", image.size, b"".join(image.alpha)).point(alpha))
    picture.save(file := BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize("text", [UNLIT, LIT])
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_clear_background_is_required(text, kind):
    scene = from_text(text)
    right = render(scene)
    assert check(scene, encoded(right, kind, lambda a: a))
    for alpha, cause in (
        (None, "opaque-background"),
        (lambda a: 255, "opaque-background"),
        (lambda a: min(a, 254), "wrong-alpha"),
    ):
        verdict = check(scene, encoded(right, kind, alpha))
        assert (verdict.passed, [f.cause for f in verdict.findings]) == (False, [cause])
    assert "alpha 254" in verdict.findings[0].evidence and not verdict.worst


def test_a_ppm_is_judged_by_its_colours_if_they_show_anything():
    lit, unlit = (check(s, b"".join(ppm_parts(render(s)))) for s in map(from_text, (LIT, UNLIT)))
    assert lit.passed and "holds no alpha" in lit.notes[0]
    assert unlit.cause == "not-judged"


def test_an_opaque_picture_of_a_filled_view_is_right():
    scene = from_text(LIT + "plane 0 0 1 5\n")
    assert check(scene, encoded(render(scene), "PNG"))


def test_sixteen_bit_grey_with_a_colour_key():
    right = render(from_text(LIT))
    levels = [
        257 * grey if alpha else 1
        for row, alphas in zip(right.rows, right.alpha, strict=True)
        for grey, alpha in zip(row[::3], alphas, strict=True)
    ]
    picture = PIL.Image.frombytes(
        "I;16", right.size, b"".join(n.to_bytes(2, "little") for n in levels)
    )
    picture.save(file := BytesIO(), "PNG", transparency=1)
    assert decode_picture(file.getvalue(), "").image == right


@pytest.mark.parametrize(("kind", "mode"), [("TGA", "RGB"), ("TGA", "L"), ("PPM", "L")])
def test_tga_and_pgm(kind, mode):
    right = render(from_text(LIT))
    assert decode_picture(encoded(right, kind, mode=mode), "").image.rows == right.rows


@needs_corpus
def test_a_ray_that_is_tangent_to_glass():
    assert check(CORPUS / "illinois" / "ray-trans3.txt", CORPUS / "illinois" / "ray-trans3.png")


def test_only_the_tangent_pixel_is_left_to_rounding():
    # The ray through the corner (10, 10) runs along -z, and just touches the ball.
    scene = from_text("png 20 20 a.png\ntransparency 0.9\nsphere 0.5 0 -2 0.5\nsun 1 1 1\n")
    right = render(scene)
    for x, passes in ((10, True), (9, False), (11, False)):
        rows, alpha = list(right.rows), list(right.alpha)
        rows[10] = rows[10][: 3 * x] + b"\1\xfe\1" + rows[10][3 * x + 3 :]
        alpha[10] = alpha[10][:x] + b"\xff" + alpha[10][x + 1 :]
        assert check(scene, Image(right.size, rows, alpha)).passed == passes


@mutants.needs_cc
@pytest.mark.parametrize(
    "name", ["rt2/13-shadow.rt2", "cli/20-shadow.cli", "ucsd/18-light-between.test"]
)
def test_a_large_epsilon_where_things_touch(name, c_program):
    format = name.split("/")[0]
    picture = mutants.picture(c_program(format), format, SCENES / name, (80, 60), 0.01)
    assert check(SCENES / name, picture, conventions={"epsilon": 0.01})


def test_four_rays_on_a_rotated_grid():
    path = SCENES / "cli" / "31-read.cli"
    tracer = bugs.renderer(path, [], (80, 60))
    sample, grid = tracer.sample, [(1, 3), (3, -1), (-1, -3), (-3, 1)]
    tracer.sample = lambda x, y: [
        sum(each) / 4 for each in zip(*(sample(x + a / 8, y + b / 8) for a, b in grid), strict=True)
    ]
    assert check(path, tracer.ppm(), conventions={"samples": "any"})


@pytest.mark.parametrize(
    ("name", "key", "value", "usual"),
    [
        ("illinois/22-depth-limit.txt", "last_ray", "shaded", "matte"),
        ("illinois/25-early-up.txt", "early_up", "kept", "flattened"),
        ("bright.test", "clamp", "every_ray", "at_end"),
    ],
)
def test_what_a_course_leaves_open_passes_unless_it_is_set(name, key, value, usual, folder):
    Path("bright.test").write_text(
        "size 20 20\ncamera 0 0 0 0 0 -1 0 1 0 60\nspecular .3 .3 .3\nsphere 0 0 -3 1\n"
        "specular 0 0 0\nemission 2 1.5 0\nsphere 0 0 9 8\n"
    )
    path = SCENES / name if "/" in name else name
    picture = render(load_scene(path, conventions={key: value}))
    verdict = check(path, picture)
    assert verdict.passed and any(f"{key}={value}" in note for note in verdict.notes)
    assert not check(path, picture, conventions={key: usual})


def test_what_a_handout_forbids_is_a_mistake():
    text = UNLIT + "expose 0.8\ncolor 3 2 4\nsun 1 1 1\n"
    for chosen, cause in (
        ({"clamp": "every_ray"}, "clamp-before-exposure"),
        ({"gamma": 1}, "gamma=1"),
    ):
        verdict = check(from_text(text), render(from_text(text, conventions=chosen)))
        assert (verdict.cause, verdict.passes_with) == (cause, ())


def test_a_fault_in_the_diagnosis_does_not_cost_the_verdict(monkeypatch):
    monkeypatch.setattr("purert.checking.diagnosing.replayed", lambda *_: 1 / 0)
    verdict = check(from_text(SCN), render(from_text(SCN, conventions={"gamma": 2})))
    assert not verdict and "could not work out" in verdict.notes[-1]


def test_no_hand_in_stops_the_class_or_passes_by_being_coarse(purert_command):
    Path("a.cli").write_text(CLI.replace("write out", "write sun.png"))
    right = render(from_text(CLI, size=(32, 32)))
    pictures = {
        "right": b"".join(ppm_parts(right)),
        "coarse": b"P6 32 32 3 " + bytes(level * 3 // 255 for level in b"".join(right.rows)),
        "other": b"".join(ppm_parts(render(from_text(CLI, size=(20, 20))))),
        "huge": encoded(Image((3000, 3000), [bytes(9000)] * 3000), "PNG"),
    }
    for name, picture in pictures.items():
        Path(name).mkdir()
        Path(name, "sun.png").write_bytes(picture)
    save_image("mask.ppm", Image((32, 32), [bytes(96)] * 32))
    words = ["--scenes", "a.cli", "--pictures", "{folder}/{output}", "--mask", "mask.ppm", "--json"]
    status, output, _ = purert_command("grade", *pictures, *words)
    scenes = [json.loads(line)["scenes"][0] for line in output.splitlines()]
    assert (status, [s["cause"] for s in scenes]) == (
        0,
        ["", "not-judged", "wrong-size", "wrong-size"],
    )


def test_scenes_that_cannot_be_drawn_are_skipped_and_names_are_unique(purert_command):
    for name in ("one/a.scn", "two/a.scn", "two/b.scn"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(SCN + "teapot 1\n" * ("b" in name))
    words = ["--scenes", "one", "--scenes", "two", "--run", "true {scene}", "--junit", "j.xml"]
    status, _, errors = purert_command("test", *words)
    names = [case.get("name") for case in ElementTree.parse("j.xml").iter("testcase")]
    assert (status, names) == (1, ["one/a.scn", "two/a.scn"]) and "b.scn:9" in errors


def test_cells_that_a_spreadsheet_would_change():
    changed = ["Mar-5", "Jan 2", "$5", "TRUE", "5 €", "1e5", "(3)", "10:30 PM", "2-Dec", "#N/A"]
    kept = ["Mark 5", "May", "ann", "Trudy", "group 7", "scn/01-first-sphere.scn"]
    (cells,) = csv.reader(StringIO(spreadsheet([changed + kept])))
    assert cells == ["'" + cell for cell in changed] + kept


@pytest.mark.parametrize("name", ["ucsd/08-triangles.test", "illinois/08-triangles.txt"])
def test_another_letter_case_is_read_with_a_warning(name):
    text = (SCENES / name).read_text()
    scene = from_text(text.replace("sphere", "Sphere").replace("size", "SIZE"))
    assert scene == from_text(text) and "the course's programs would" in scene.warnings[0]


def test_rays_that_are_all_a_fortieth_of_a_pixel_off_do_not_pass():
    path = SCENES / "illinois" / "30-refraction.txt"
    tracer = bugs.renderer(path, [])
    sample = tracer.sample
    tracer.sample = lambda x, y: sample(x, y + 0.025)
    verdict = check(path, tracer.ppm(), jobs=1)
    assert (verdict.cause, verdict.findings[0].stage) == ("shifted", "camera")
