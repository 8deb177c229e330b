"""The open format, conversion, and scenes that are built in code."""

import json
import re
import sys
from math import sqrt
from pathlib import Path

import pytest

from purert import PurertError, SceneError, check, explain, load_scene, render
from purert.build import camera, light, material, plane, polygon, scene, sphere, sun
from purert.conformance.suite import read_manifest
from purert.loading.converting import converted
from purert.scene_parser import FORMATS
from purert.scene_parser.json_schema import SCHEMA
from tests.support import povray
from tests.support.corpus import ROOT
from tests.support.scenes import NFF, SCENES, far_apart, from_text

RAY_FORMATS = [name for name in FORMATS if FORMATS[name].pipelines[0] == "rays"]
ENTRIES = [e for e in read_manifest() if e.format != "triangles" and "everything" in e.scene]
SAMPLE = (SCENES / "json" / "07-diffuse.json").read_text()


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))


def test_the_published_schema_is_the_one_in_use():
    assert json.loads((ROOT / "docs" / "scene.schema.json").read_text()) == SCHEMA


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.scene)
def test_there_and_back(entry):
    first = load_scene(ROOT / entry.scene, format=entry.format, size=(40, 30))
    opened = from_text(converted(first, "json")[0])
    assert render(opened) == render(first)
    text, settings = converted(opened, entry.format)
    again = from_text(text, format=entry.format, size=(40, 30), conventions=settings.conventions)
    assert far_apart(render(again), render(first)) == []


@pytest.mark.parametrize(
    ("name", "conventions"),
    [
        ("scn/30-odd-numbers.scn", {"reflect_tint": "surface", "ambient_weight": "diffuse"}),
        ("scn/11-planes.scn", {"plane_sign": "minus", "samples": 2, "gamma": "srgb"}),
        ("cli/05-behind-the-eye.cli", {"look": "+z", "without": "ambient"}),
        ("illinois/25-early-up.txt", {"early_up": "kept"}),
        (None, {}),
    ],
)
def test_conventions_go_along(name, conventions):
    text = (SCENES / name).read_text() if name else NFF
    first = from_text(text, name or "a.nff", size=(30, 20), conventions=conventions)
    assert render(from_text(converted(first, "json")[0])) == render(first)


@pytest.mark.parametrize(
    "format", [name for name in RAY_FORMATS if name not in ("nff", "illinois")]
)
@pytest.mark.parametrize("left_handed", [False, True])
def test_any_camera_in_any_format(format, left_handed):
    balls = [
        sphere(centre, 0.8, material(colour, ambient=0))
        for centre, colour in (((1, 0.3, 0), (1, 0.5, 0)), ((-1, 0, 0.5), (0, 0.4, 1)))
    ]
    view = camera((3, 2, 4), (0, 0, 0), (0.2, 1, 0), 50, left_handed)
    first = scene(balls, [light((1, 6, 3))], view, size=(40, 30))
    text, settings = converted(first, format)
    again = from_text(text, format=format, size=(40, 30), conventions=settings.conventions)
    assert far_apart(render(again), render(first)) == []


@pytest.mark.parametrize(
    ("things", "lights", "format", "words"),
    [
        ([plane((0, 1, 0), -1)], [], "rt2", "it has no plane"),
        ([], [sun((0, 1, 0))], "cli", "it has no distant light"),
        (
            [polygon([(0, 0, -1), (1, 0, -1), (1, 1, -1), (0, 1, -1)])],
            [],
            "ucsd",
            "polygon of 4 sides",
        ),
        (
            [sphere((0, 0, -3), 1, material(highlight=0.5))],
            [],
            "scn",
            r"objects\[0\].material.highlight",
        ),
        ([], [light((0, 1, 0), attenuation=(1, 1, 0))], "cli", r"lights\[0\].attenuation"),
        ([], [light((0, 1, 0), (2, 2, 2))], "scn", "expected a number from 0 to 1"),
        ([], [], "triangles", "for the triangle pipeline"),
    ],
)
def test_what_cannot_be_said_is_named(things, lights, format, words):
    with pytest.raises(PurertError, match=f"cannot be written as {format}: .*{words}"):
        converted(scene(things, lights), format)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"radius": ', '"radius": -', r"a:11: objects\[0\].radius is -.*; expected a number from"),
        ('"radius"', '"Radius"', r"objects\[0\].Radius is unknown; did you mean 'radius'"),
        ('"sphere"', '"spere"', r"objects\[0\].type is 'spere'; did you mean 'sphere'"),
        ('"shine": 1,', "", r"objects\[0\].material.shine is missing"),
        ('"shine": 1,', '"shine": NaN,', r"material.shine is nan"),
        ('"shine": 1,', '"shine": true,', r"material.shine is true"),
        ('"shine": 1,', '"shine": 1, "shine": 2,', "'shine' is twice"),
        ('"version": 1', '"version": 2', "a:2: version is 2; expected 1"),
        ('"size": [', '"size": [9, ', "a:3: size is a list of 3; expected 2 items"),
        ('"depth": ', '"depth": ,', "a:4: expecting value"),
        ('"depth": ', '"depth": ' + "[" * 10**5, "nest past the limit"),
        ('"depth"', '"conventions": {"gamma": -1}, "depth"', "gamma is '-1.0'"),
        ('"up": [0, 1, 0]', '"up": [1, 0, 0]', "lie in one plane"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_give_the_path(old, new, message):
    assert old in SAMPLE
    with pytest.raises(SceneError, match=message):
        from_text(SAMPLE.replace(old, new))


def test_a_stored_scene_of_version_1_still_opens():
    stored = load_scene(ROOT / "tests" / "released" / "scene-1.json")
    assert check(stored, ROOT / "golden" / "json" / "20-ellipsoid.ppm").pixels.tolerated == 0


def test_the_command(purert_command):
    source = SCENES / "cli" / "16-ellipsoid.cli"
    for _ in range(2):
        assert purert_command("convert", source, "a.json") == (0, "", "")
    Path("b.json").write_text(SAMPLE)
    assert purert_command("convert", "a.json", "b.json")[0] == 2
    status, _, errors = purert_command("convert", "b.json", "b.test")
    assert status == 0 and "draw it with --set highlight=phong" in errors


def test_the_sky_blends_by_height():
    world = scene(
        [], view=camera(target=(0, 1, -1)), size=(1, 1), sky=(0, 1, 1), background=(1, 0, 1)
    )
    share = (1 + sqrt(0.5)) / 2
    assert explain(world, 0, 0).colour == pytest.approx((1 - share, share, 1))


def test_the_challenges_default_world():
    """The book gives this colour for the middle of an 11x11 picture."""
    look = material((0.8, 1, 0.6), diffuse=0.7, highlight=0.2, shine=200)
    view = camera((0, 0, -5), (0, 0, 0), fov=90, left_handed=True)
    world = scene([sphere((0, 0, 0), 1, look)], [light((-10, 10, -10))], view, size=(11, 11))
    assert explain(world, 5, 5).colour == pytest.approx((0.38066, 0.47583, 0.2855), abs=1e-5)
    assert explain(world, 6, 5).rays[0].direction[0] > 0


def test_the_docs_examples(folder):
    exec(blocks("own-format.md", "python")[1])
    assert (
        check("ball.json", "ball.ppm") and len(from_text(blocks("json.md", "json")[0]).objects) == 1
    )


def test_a_built_scene_is_checked_like_a_file():
    with pytest.raises(PurertError, match=r"objects\[1\].radius is -1"):
        scene([sphere((0, 0, 0), 1), sphere((0, 0, 0), -1)])


@povray.needs_povray
def test_povray_through_its_script(purert_command):
    run = f'"{sys.executable}" "{ROOT}/examples/run_povray.py" {{scene}} {{out}}'
    words = ["--format", "json", "--scenes", SCENES / "json", "--only", "[12]2-", "--only", "30-"]
    result = json.loads(purert_command("test", *words, "--run", run, "--json")[1])
    failed = sorted(each["scene"][:2] for each in result["scenes"] if each["verdict"] == "fail")
    assert (failed, result["passed"]) == (["22"], 2)


@pytest.mark.parametrize("name", ["a\\u0000.ppm", "a\\ud800.ppm"])
def test_a_name_that_no_file_can_have_is_refused(name):
    text = converted(from_text(NFF), "json")[0].replace("{", f'{{"output": "{name}",', 1)
    with pytest.raises(PurertError, match=r"a:1: output is .*; expected a file's name"):
        from_text(text)


@pytest.mark.parametrize("item", ['{"type": 1}', "{}", "[]", "0"])
def test_too_many_items_are_refused_before_they_are_read(item):
    count = 11_000_000 // len(item)
    with pytest.raises(PurertError, match="past the limit"):
        from_text('{"objects": [' + f"{item}," * count + "and this is no JSON")
