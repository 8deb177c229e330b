"""A right program passes under its own conventions, fails without them, and is told which they are."""

import json
import sys

import pytest

from purert import PurertError, check, explain, load_conventions, load_scene
from purert.pictures.files import decode_picture
from tests.support import brute, bugs
from tests.support.corpus import ROOT
from tests.support.scenes import RT2, SCENES, from_text

BRUTE = f'"{sys.executable}" -S "{brute.__file__}" {{scene}} {{out}}'
# Each with a scene that shows it. `python -m benchmarks conventions` runs whole suites.
NEW = [
    ("pixel=lower_corner", "scn/08-diffuse.scn"),
    ("gamma=srgb", "scn/08-diffuse.scn"),
    ("total_reflection=mirror", "rt2/24-bubble.rt2"),
    ("samples=any", "scn/13-shadow.scn"),
    ("epsilon=0.02", "scn/22-many-spheres.scn"),
    ("border=1", "scn/11-planes.scn"),
    ("without=ambient,shadows", "scn/30-odd-numbers.scn"),
    ("without=highlight", "rt2/12-highlight.rt2"),
]


@pytest.mark.parametrize(("switches", "scene"), NEW)
def test_it_passes_with_the_convention_and_is_named_without(switches, scene):
    def verdicts(switches, scene):
        picture = bugs.renderer(SCENES / scene, switches.split(), (64, 48)).ppm()
        chosen = dict(switch.split("=") for switch in switches.split())
        plain = check(SCENES / scene, picture, size=(64, 48), jobs=1)

        def passes(conventions):
            loaded = load_scene(SCENES / scene, size=(64, 48), conventions=conventions)
            return bugs.passes(loaded, decode_picture(picture, ""))

        return passes(chosen), plain, passes(dict(plain.choices))

    under_its_own, plain, offered = verdicts(switches, scene)
    assert under_its_own and not plain.passed
    if switches.startswith("without"):
        assert plain.passes_with == () and f"--set {switches}" in plain.notes[-1]
    else:
        assert offered and set(dict(plain.choices)) <= {s.split("=")[0] for s in switches.split()}


def test_a_shifted_picture_is_not_called_smoothed():
    path = SCENES / "scn" / "02-orientation.scn"
    tracer = bugs.renderer(path, [])
    sample = tracer.sample
    tracer.sample = lambda x, y: sample(x + 0.37, y - 0.29)
    verdict = check(path, tracer.ppm())
    assert (verdict.passes_with, verdict.cause) == ((), "unexplained")
    assert "camera" in verdict.findings[0].stages


def test_accept_passes_any_value_and_says_which():
    path = SCENES / "rt2" / "12-highlight.rt2"
    picture = bugs.renderer(path, ["pixel=corner", "highlight=blinn"]).ppm()
    verdict = check(path, picture, accept=["pixel", "highlight", "gamma"])
    assert verdict and dict(verdict.accepted) == {
        "pixel": "corner",
        "highlight": "blinn",
        "gamma": 1,
    }
    verdict = check(path, picture, accept="pixel")
    assert (verdict.passed, [cause.id for cause in verdict.diagnosis]) == (
        False,
        ["highlight=blinn"],
    )
    with pytest.raises(PurertError, match="without cannot be accepted"):
        check(path, picture, accept="without")


def test_one_program_keeps_one_accepted_value(purert_command, folder):
    words = [
        "test",
        "--format",
        "scn",
        "--only",
        "0[1238]-",
        "--json",
        "--conventions",
        "c.toml",
        "--run",
    ]
    (folder / "c.toml").write_text('version = 1\naccept = ["pixel"]\n')
    result = json.loads(purert_command(*words, f"{BRUTE} pixel=lower_corner")[1])
    assert (result["passed"], result["accepted"]) == (4, {"pixel": "lower_corner"})
    (folder / "fickle.py").write_text(
        f"import runpy, sys\nsys.path.append({str(ROOT / 'tests' / 'support')!r})\n"
        "sys.argv.append('pixel=span' if '08' in sys.argv[1][-16:] else 'pixel=corner')\n"
        "runpy.run_module('brute', run_name='__main__')\n"
    )
    result = json.loads(
        purert_command(*words, f'"{sys.executable}" fickle.py {{scene}} {{out}}')[1]
    )
    assert result["accepted"] == {"pixel": "corner"}
    assert [scene["scene"] for scene in result["scenes"] if scene["verdict"] == "fail"] == [
        "scn/08-diffuse.scn"
    ]


def test_fuzz_accepts_too(purert_command):
    words = ["fuzz", "--format", "rt2", "--seed", 1, "--count", 2, "--run", f"{BRUTE} pixel=corner"]
    assert purert_command(*words, "--accept", "pixel")[:2] == (
        0,
        "Accepted: pixel=corner\nPassed 2 random rt2 scenes from seed 1.\n",
    )


@pytest.mark.parametrize("scene", ["09-diffuse", "11-long-light", "20-everything"])
@pytest.mark.parametrize("level", [51, 200])
def test_the_ambient_that_was_used_is_saved(scene, level, purert_command, folder):
    path = SCENES / "triangles" / f"{scene}.txt"
    (folder / "a.ppm").write_bytes(bugs.renderer(path, [f"ambient={level},"], (120, 90)).ppm())
    purert_command("check", path, "a.ppm", "--save-conventions", "c.toml")
    assert load_conventions("c.toml") == {"ambient": (level,) * 3}


def test_per_object_glass_is_explained_as_one_filtering():
    shaded = RT2.replace("NUM_SPHERES: 1", "NUM_SPHERES: 2") + RT2[
        RT2.index("SPHERE\nC") :
    ].replace("0 0 -4\nRADIUS: 1.5", "0 2 -0.8\nRADIUS: 0.5")
    for rule, filterings in (("per_surface", 2), ("per_object", 1)):
        (ray,) = explain(
            from_text(shaded, size=(1, 1), conventions={"glass_shadow": rule}), 0, 0
        ).rays
        assert (len(ray.lights[0].blocked_by), ray.lights[0].shadow[1]) == (
            filterings,
            0.4**filterings,
        )
