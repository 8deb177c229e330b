import csv
import json
import shlex
from pathlib import Path

import pytest

from purert import load_conventions
from purert.pictures.files import read_picture
from purert.pipelines import rays
from tests.support.scenes import CLI, SCENES, SCN


@pytest.fixture(autouse=True)
def pictures(purert_command):
    Path("a.scn").write_text(SCN)
    purert_command("a.scn", "good.png")
    purert_command("a.scn", "corner.ppm", "--set", "pixel=corner")
    Path("cut.ppm").write_bytes(Path("corner.ppm").read_bytes()[:99])


@pytest.mark.parametrize(
    ("images", "status"),
    [("good.png", 0), ("corner.ppm", 1), ("cut.ppm", 1), ("none.ppm", 2), ("good.png cut.ppm", 1)],
)
def test_exit_status(images, status, purert_command):
    assert purert_command("check", "a.scn", *images.split())[0] == status


def test_json(purert_command):
    output = purert_command("check", "a.scn", "good.png", "corner.ppm", "--json")[1]
    good, bad = map(json.loads, output.splitlines())
    assert (good["image"], good["verdict"], good["diagnosis"], good["worst"]) == (
        "good.png",
        "pass",
        [],
        [],
    )
    assert good["pixels"] == {"total": 192, "exact": 192, "tolerated": 0, "wrong": 0}
    assert (bad["verdict"], bad["passes_with"]) == ("fail", ["--set", "pixel=corner"])
    assert [(set(cause), cause["id"]) for cause in bad["diagnosis"]] == [
        ({"id", "explains", "advice"}, "pixel=corner")
    ]
    assert set(bad["worst"][0]) == {"x", "y", "expected", "got"}


def test_a_class_is_rendered_once_and_gets_a_row_each(purert_command, monkeypatch):
    drawn = []
    rows = rays._rows
    monkeypatch.setattr(rays, "_rows", lambda f, s, *rest: drawn.append(s) or rows(f, s, *rest))
    Path("good.png").rename("=1+1;x,y.png")
    names = ["cut.ppm", "none.ppm", "=1+1;x,y.png", "corner.ppm", "corner.ppm"]
    status, output, errors = purert_command("check", "a.scn", *names, "--csv", "marks.csv")
    assert (status, [scene.conventions.pixel for scene in drawn]) == (2, ["centre", "corner"])
    assert output.endswith("1 of 5 passed\n") and "none.ppm: cannot read it" in errors
    with open("marks.csv", newline="") as file:
        assert [(row["image"], row["verdict"], row["cause"]) for row in csv.DictReader(file)] == [
            ("cut.ppm", "fail", "truncated-picture"),
            ("none.ppm", "fail", "not-judged"),
            ("'=1+1;x,y.png", "pass", ""),
            *[("corner.ppm", "fail", "pixel=corner")] * 2,
        ]


def test_saved_conventions_make_it_pass(purert_command):
    words = ["check", "a.scn", "corner.ppm"]
    assert purert_command(*words, "--save-conventions", "c.toml", "--set", "samples=1")[0] == 1
    assert load_conventions("c.toml") == {"samples": 1, "pixel": "corner"}
    assert purert_command(*words, "--conventions", "c.toml")[0] == 0
    assert "not written" in purert_command(*words, "good.png", "--save-conventions", "d.toml")[2]
    assert not Path("d.toml").exists()


def test_the_difference_picture(purert_command):
    counts = json.loads(
        purert_command("check", "a.scn", "corner.ppm", "--json", "--diff", "d.png")[1]
    )["pixels"]
    diff, right = (read_picture(name).image for name in ("d.png", "good.png"))
    pairs = [(diff.pixel(x, y), right.pixel(x, y)) for x in range(16) for y in range(12)]
    assert sum(mark == (255, 0, 0) for mark, _ in pairs) == counts["wrong"]
    assert sum(mark == (0, 150, 255) for mark, _ in pairs) == counts["tolerated"]
    assert sum(mark == tuple(c // 3 for c in pixel) for mark, pixel in pairs) == counts["exact"]


@pytest.mark.parametrize(
    "flags", ["--diff corner.ppm", "--csv a.scn", "--csv good.png", "--report no/r.html"]
)
def test_outputs_never_replace_inputs_or_pictures(flags, purert_command, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert purert_command("check", "a.scn", "corner.ppm", *flags.split())[:2] == (2, "")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(
    ("scene", "given", "drawn"),
    [
        ("my scene.cli", "--set gamma=2", "--depth 0 --set look=+z"),
        (SCENES / "solids.txt", "--rotate 10 -20", "--ambient 0 0 0"),
    ],
)
def test_the_explain_command_gives_the_expected_pixel(scene, given, drawn, purert_command):
    Path("my scene.cli").write_text(CLI)
    purert_command(scene, "b.ppm", "--size", "40x30", *given.split(), *drawn.split())
    verdict = json.loads(purert_command("check", scene, "b.ppm", "--json", *given.split())[1])
    words = shlex.split(verdict["explain"].replace("\\", "/"))  # as Windows writes a path
    explained = purert_command(*words[1:], "--json")[1]
    assert json.loads(explained)["bytes"] == verdict["worst"][0]["expected"]
