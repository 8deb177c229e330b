"""The flags, JSON keys and exit statuses of release 098137b."""

import json
import sys
from importlib import import_module

import pytest

from tests.support import brute
from tests.support.scenes import RT2, SCN, TRIANGLES

SHARED = (
    "--version --format --size --depth --set --conventions --show --strict --jobs --quiet "
    "--rotate --place --ambient --background --intensity --light --shading"
)
FLAGS = {
    "render": "--stats",
    "view": "",
    "check": "--json --csv --diff --report --allow --save-conventions",
    "explain": "--json",
    "test": "--run --timeout --allow --scenes --json --junit --report",
    "fuzz": "--run --timeout --allow --seed --count",
    "shrink": "--run --timeout --allow",
}
CHECK = (
    "image verdict pixels.total pixels.exact pixels.tolerated pixels.wrong worst.x worst.y "
    "worst.expected worst.got diagnosis.id diagnosis.explains diagnosis.advice passes_with "
    "unexplained framing notes explain"
)


def paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in paths(item, prefix)}
    if not isinstance(value, dict):
        return set()
    return {
        p for key, item in value.items() for p in {prefix + key, *paths(item, f"{prefix}{key}.")}
    }


def under(prefix, keys):
    return {prefix + key for key in keys.split()}


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    words = import_module(f"purert.commands.{command}").parser().format_help().split()
    assert set(f"{SHARED} {FLAGS[command]}".split()) <= set(words)


def test_check_and_stats(purert_command, folder):
    (folder / "a.scn").write_text(SCN)
    stats = purert_command("a.scn", "a.ppm", "--set", "gamma=2.2", "--stats")[1]
    assert list(json.loads(stats)) == ["eye_rays", "eye_hits", "reflected", "refracted", "shadow"]
    status, output, _ = purert_command("check", "a.scn", "a.ppm", "--json", "--csv", "a.csv")
    assert status == 1 and under("", CHECK) <= paths(json.loads(output))
    assert (
        (folder / "a.csv")
        .read_text()
        .startswith("image,verdict,cause,wrong,tolerated,exact,total,passes_with,advice")
    )
    assert purert_command("check", "a.scn", "a.ppm", "--set", "gamma=2.2")[0] == 0
    assert purert_command("check", "a.scn", "none.ppm")[0] == 2


def test_test(purert_command, folder):
    (folder / "a.scn").write_text(SCN)
    run = f'"{sys.executable}" "{brute.__file__}" {{scene}} {{out}} gamma=2.2'
    status, output, _ = purert_command("test", "--scenes", ".", "--run", run, "--json")
    scene = "scene path format feature verdict cause problem stderr seconds check"
    expected = {"passed", "failed"} | under("scenes.", scene) | under("scenes.check.", CHECK)
    assert status == 1 and expected <= paths(json.loads(output))


def test_explain(purert_command, folder):
    (folder / "a.rt2").write_text(RT2)
    (folder / "a.txt").write_text(TRIANGLES)
    light = "file line light to_light distance cosine highlight spot blocked_by shadow colour"
    assert paths(json.loads(purert_command("explain", "a.rt2", 8, 5, "--json")[1])) >= {
        *under("", "x y colour bytes"),
        *under("rays.", "origin direction bounces_left colour"),
        *under("rays.hit.", "point normal front ambient diffuse highlight"),
        *under("rays.hit.object.", "shape file line time"),
        *under("rays.lights.", light),
        *under("rays.bounces.", "kind weight ray.origin colour"),
    }
    cover = "file line state depth normal reflectance corner_colours colour"
    assert paths(json.loads(purert_command("explain", "a.txt", 99, 99, "--json")[1])) >= {
        *under("", "x y placement.scale placement.x placement.y shading ambient bytes"),
        *under("triangles.", cover),
        *under("triangles.lights.", "to_light light cosine"),
    }
