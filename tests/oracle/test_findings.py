"""Bugs that are on no list are placed in their stage."""

import json
from pathlib import Path

import pytest

from purert import check
from tests.support import bugs, mutants
from tests.support.scenes import SCENES, SCN

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize(
    "case", json.loads((CASES / "index.json").read_text()), ids=lambda c: c["scene"]
)
def test_mistakes_that_people_have_reported(case):
    def verdicts(case):
        chosen = dict(flag.split("=") for flag in case["flags"][1::2])
        pair = CASES / case["scene"], CASES / case["picture"]
        return check(*pair, jobs=1), chosen and check(*pair, conventions=chosen, jobs=1)

    plain, with_flags = verdicts(case)
    if case["verdict"] == "right":
        assert (plain or with_flags) and list(plain.passes_with) == case["flags"]
    else:
        assert set(case["stages"]) <= {stage for each in plain.findings for stage in each.stages}
        assert plain.passes_with == ()


@pytest.mark.parametrize(
    ("scene", "bug", "stage", "words"),
    [
        ("scn/28-two-shadows.scn", "first-light-only", "lights", "a light were wrongly blocked"),
        ("scn/02-orientation.scn", "sine-for-tangent", "camera", "of the wrong pixels"),
        ("scn/08-diffuse.scn", "cosine-squared", "diffuse", "of the wrong pixels"),
        ("cli/09-highlight.cli", "shine-doubled", "highlight", "have a highlight"),
        ("cli/23-mirror.cli", "mirror-weight-squared", "reflection", "look into a mirror"),
        ("cli/28-refraction.cli", "no-bending", "refraction", "through glass"),
        ("cli/11-concave-polygon.cli", "convex-only", "geometry", "of the wrong pixels"),
        ("triangles/11-long-light.txt", "cosine-squared", "diffuse", "show a lit face"),
    ],
)
def test_an_unknown_bug_gets_a_fact_and_the_stages_that_tie(scene, bug, stage, words):
    picture = bugs.renderer(SCENES / scene, [bug], (80, 60)).ppm()
    (finding,) = check(SCENES / scene, picture, size=(80, 60), jobs=1).findings
    assert stage in finding.stages and len(finding.stages) <= 3
    assert finding.cause is None and words in finding.evidence


def test_a_missing_object_is_a_matter_of_geometry(folder):
    lines = (SCENES / "scn" / "13-shadow.scn").read_text().splitlines()
    (folder / "a.scn").write_text("\n".join(lines[:6] + lines[7:]))
    (finding,) = check(SCENES / "scn" / "13-shadow.scn", bugs.renderer("a.scn", []).ppm()).findings
    assert "geometry" in finding.stages and finding.cause is None


def test_causes_that_fit_equally_are_not_named():
    # In a picture twice as wide as high, a field of view across the height is one twice as wide.
    verdict = bugs.verdict_on(SCENES / "scn" / "03-wide-picture.scn", ["fov_axis=y"], None)
    (finding,) = verdict.findings
    assert (verdict.diagnosis, finding.cause) == ((), None)
    assert "fov_axis=y or fov-doubled" in finding.evidence


@mutants.needs_cc
@pytest.mark.parametrize(
    ("format", "old", "new", "stage"),
    [
        ("scn", "k->kd.y * arriving.y", "k->kd.x * arriving.y", "diffuse"),
        ("scn", "t[k] < distance) share", "t[k] < distance / 2) share", "shadow"),
        ("cli-2017", "look.shine = shine;", "look.shine = (int)shine;", "highlight"),
        ("cli-2016", "k * a.y * a.z - s * a.x", "k * a.y * a.z + s * a.x", "geometry"),
    ],
)
def test_one_bug_is_one_finding_however_many_scenes_it_spoils(
    format, old, new, stage, c_command, purert_command
):
    output = purert_command(
        "test", "--format", format, "--json", "--run", c_command(format, old, new)
    )[1]
    (finding,) = json.loads(output)["findings"]
    assert set(finding) >= {"stage", "rule", "cause", "evidence", "lines", "scenes"}
    assert (finding["stage"], finding["cause"]) == (stage, None)


@mutants.needs_cc
def test_fail_fast_and_only(c_command, purert_command):
    words = [
        "test",
        "--format",
        "scn",
        "--json",
        "--run",
        c_command("scn", "2.0 * dot(d, n)", "dot(d, n)"),
    ]
    result = json.loads(purert_command(*words, "--fail-fast")[1])
    assert (result["failed"], result["scenes"][-1]["scene"]) == (1, "rules/scn/mirror.scn")
    status, output, _ = purert_command(*words, "--only", "*-two-shadows*", "--only", "FIRST")
    assert (status, json.loads(output)["passed"]) == (0, 3)
    assert "no scene's name holds" in purert_command(*words, "--only", "nothing")[2]


@mutants.needs_cc
def test_shrinking_keeps_a_failure_that_has_no_name(c_command, purert_command, folder):
    run = c_command("scn", "cosine = fmax(cosine, 0.0);", "cosine = pow(fmax(cosine, 0.0), 2);")
    (folder / "a.scn").write_text(SCN)
    output = purert_command("shrink", "a.scn", "--run", run)[1]
    assert "with 1 object and 1 light" in output and output.splitlines()[2].startswith("  diffuse")


@mutants.needs_cc
def test_another_shape_clears_the_camera(c_command, purert_command):
    # In a picture of spheres alone, this looks like a zoom.
    run = c_command("ucsd", "4.0 * a * c", "3.9 * a * c")
    words = ["test", "--format", "ucsd", "--implements", "triangle", "--json", "--run", run]
    result = json.loads(purert_command(*words)[1])
    assert [finding["stage"] for finding in result["findings"]] == ["geometry"]


@mutants.needs_cc
def test_polygons_that_are_never_drawn_are_named(c_program):
    program = c_program("cli", "thing->kind == PLANE || geometry_inside(", "0 && geometry_inside(")
    scene = SCENES / "cli" / "24-depth-limit.cli"
    picture = mutants.picture(program, "cli", scene, (80, 60))
    assert check(scene, picture, size=(80, 60), jobs=1).cause == "no-polygons"
