"""Slips of the pen in a C renderer, alone and together. The stage is that of the changed function."""

from tempfile import TemporaryDirectory

import pytest
from attrs import evolve

from purert import check, load_scene
from purert.conformance.marking import judge_all
from purert.conformance.outcomes import Answer
from purert.conformance.program import Run
from purert.conformance.suite import only, suite_exercises
from purert.loading.settings import Settings
from purert.oracle import linear
from purert.oracle.gallery import Gallery
from purert.oracle.rays.case import tracer_of
from purert.oracle.rays.typos import SITES, with_typo
from purert.oracle.theory import Terms
from tests.support import mutants
from tests.support.scenes import SCENES

pytestmark = mutants.needs_cc


def drawn(format, names, changes):
    """Each of the suite's scenes with one of these names, and its picture."""
    exercises = only(suite_exercises(Settings(format=format)), names.split())
    with TemporaryDirectory() as folder:
        program = mutants.rewritten(format, folder, changes)
        return [
            (e, mutants.picture(program, format, SCENES / e.name, e.scene.size)) for e in exercises
        ]


@pytest.mark.parametrize(
    ("scene", "old", "new", "stage", "words"),
    [
        (
            "cli/odd-numbers",
            "k->ks.y * arriving.y",
            "k->ks.x * arriving.y",
            "highlight",
            "red in place of its green",
        ),
        (
            "cli/broad-highlight",
            "k->kd.z * arriving.z",
            "k->kd.z * arriving.x",
            "diffuse",
            "red in place of its blue",
        ),
        (
            "cli/coloured-lights",
            "v(rgb.x, rgb.y, rgb.z)",
            "v(rgb.x, rgb.x, rgb.z)",
            "lights",
            "Each light has",
        ),
        ("cli/two-shadows", "output_byte(c.z)", "output_byte(c.y)", "output", "Each pixel has"),
        (
            "scn/19-mirror",
            "grey(n[5]), diffuse_read(n + 6, n[4])",
            "grey(n[4]), diffuse_read(n + 6, n[5])",
            "diffuse",
            "changed places",
        ),
        ("scn/13-shadow", "2.0 - row - half", "2.0 - row - 0.8", "camera", "by a pixel or less"),
        (
            "scn/08-diffuse",
            "n.y * way.y",
            "n.x * way.y",
            "diffuse",
            "N has its x in place of its y",
        ),
        ("scn/08-diffuse", "n.y * way.y", "0.4 * n.y * way.y", "diffuse", "is not N.L"),
        ("cli/07-", "at.z - point.z", "at.z - point.x", "lights", "x in place of its z"),
        (
            "scn/13-shadow",
            "v(centre.x, centre.y,",
            "v(centre.x, -centre.y,",
            "geometry",
            "y negated",
        ),
        ("scn/19-mirror", "d.x - twice * n.x", "-d.x + twice * n.x", "reflection", "x negated"),
        (
            "cli/23-mirror",
            "k->kd.z * arriving.z",
            "k->kr.z * arriving.z",
            "diffuse",
            "takes its blue from the reflection colour",
        ),
        ("cli/two-shadows", "c = fmin(c, 1.0)", "c = fmin(c, 0.4)", "output", "up becomes 102"),
        (
            "triangles/long-light",
            "v(light.x, light.y,",
            "v(light.x, light.x,",
            "lights",
            "x in place of its y",
        ),
        (
            "triangles/09-",
            "if (turn > 0.0)",
            "if (turn > 0.0 || a.y + b.y + c.y < 200)",
            "hiding",
            "missing altogether",
        ),
        (
            "cli/06-diffuse",
            "point.y - thing->at.y",
            "point.y - thing->at.y + 1.5",
            "normal",
            "wrong centre",
        ),
        (
            "triangles/long-light",
            "cosine * colour.y",
            "cosine * colour.x",
            "diffuse",
            "red in place of its green",
        ),
        ("triangles/long-light", "n.x * way.x", "0.3 * n.x * way.x", "diffuse", "but L is"),
        ("cli/09-highlight", "d = unit(d);", "", "camera", "eye ray is not normalised"),
        ("rt2/22-refraction", "d = unit(d);", "", "camera", "eye ray is not normalised"),
        ("scn/13-shadow", "half - width / 2.0", "half", "camera", "middle column is taken as 0"),
        ("ucsd/camera", "right = unit(cross", "right = (cross", "camera", "times as wide"),
        ("scn/13-shadow", "- radius * radius", "- radius", "geometry", "its square root"),
        ("scn/13-shadow", "t->d = d;", "t->d = d / 2;", "geometry", "distance is halved"),
        (
            "scn/08-diffuse",
            "- sqrt(disc)) / (2.0 * a)",
            "- sqrt(disc)) / (4.0 * a)",
            "geometry",
            "is halved",
        ),
        (
            "ucsd/attenuation",
            "fade = of(n)",
            "fade = v(n[0], n[2], n[1])",
            "lights",
            "linear term and its quadratic term exchanged",
        ),
        (
            "cli/odd-numbers",
            "look.shine = shine",
            "look.shine = (int)shine",
            "highlight",
            "whole number",
        ),
        ("rt2/shiny-glass", "if (dot(n, d) > 0.0) n = times(-1.0, n);", "", "normal", "not turned"),
        ("rt2/17-mirror", "k->kr.y * seen.y", "k->kr.y * seen.z", "reflection", "what is seen"),
        (
            "scn/08-diffuse",
            "fmax(cosine, 0.0)",
            "pow(fmax(cosine, 0.0), 1.6)",
            "diffuse",
            "follows N.L",
        ),
        ("rt2/22-refraction", "1.0 / k->index", "0.8 / k->index", "refraction", "through glass"),
        ("scn/01-", "v(k->ka.x,", "v(0,", "ambient", "no red"),
        ("triangles/12-", "x = scale *", "x = 0.8 * scale *", "framing", "x is scaled 0.8"),
    ],
)
def test_one_picture_shows_the_typo(scene, old, new, stage, words, on_all_cores):
    def first(scene, old, new, **_):
        (exercise, picture), *_ = drawn(*scene.split("/"), [(old, new)])
        return check(exercise.scene, picture, jobs=1).findings[0]

    finding = on_all_cores(first)
    assert (finding.stage, finding.cause) == (stage, None) and words in finding.evidence


PER_LIGHT = ("V total = ambient_term(&k),", "V total = times(light_count, ambient_term(&k)),")
CORNER = ("? 0.0 : 0.5", "? 0.0 : 0.0")
UNLIT_GLEAM = ("if (facing <= 0.0) return grey(0);", "")
BENT_MIRROR = ("double twice = 2.0", "double twice = 1.7")
INWARD = ("n = normal_facing(front, d);", "n = times(hit.thing->kind == SPHERE ? -1 : 1, front);")


@pytest.mark.parametrize(
    ("format", "names", "changes", "expected"),
    [
        # The scenes with no light come out blank, and must not count against the convention.
        (
            "scn",
            "03- 04- 08- 09- 13- 14- 10- 27-",
            [PER_LIGHT, CORNER],
            [("ambient", "ambient-per-light"), ("camera", "pixel=corner")],
        ),
        (
            "cli-2014",
            "diffuse broad mirror-alone 20-",
            [UNLIT_GLEAM, BENT_MIRROR],
            [("highlight", "highlight-unlit-side"), ("reflection", None)],
        ),
    ],
)
def test_each_of_two_bugs_gets_its_own_finding(format, names, changes, expected, on_all_cores):
    def findings(format, names, changes, **_):
        answers = [
            Answer.of(exercise, Run("", "", picture=picture), Terms(), True, Gallery(1))
            for exercise, picture in drawn(format, names, changes)
        ]
        return [(bug.finding.stage, bug.finding.cause) for bug in judge_all(answers, 1).bugs]

    assert on_all_cores(findings) == expected


def test_inward_normals_are_not_called_a_far_root():
    ((exercise, picture),) = drawn("cli-2017", "13-shadow", [INWARD])
    (finding,) = check(exercise.scene, picture, jobs=1).findings
    assert finding.cause is None and "normal" in (finding.stage, *finding.suspects)


def test_a_finding_that_came_from_another_scene_has_this_scenes_lines():
    no_second = (
        "Light *light = new_light();",
        "Light *light = new_light(); if (light_count == 2) rgb = grey(0);",
    )
    pictures = drawn("cli", "07- 08- two-shadows odd-numbers everything", [no_second])
    answers = [Answer.of(e, Run("", "", picture=p), Terms(), True, Gallery(1)) for e, p in pictures]
    lines = [
        (outcome.findings[0].lines, (outcome.exercise.scene.lights[1].place.line,))
        for outcome in judge_all(answers, 1).outcomes
    ]
    assert all(told == true for told, true in lines) and len(set(lines)) > 1


def test_a_linear_fit_takes_what_is_cut_off_at_zero_and_ignores_a_stray_point():
    places = [(x / 4, y / 3) for x in range(-4, 5) for y in range(-3, 4)]
    points = [linear.Point(at, max(0.0, 2 * at[0] - at[1]), 0.01) for at in places]
    weights, share = linear.fit([*points, linear.Point((0.5, 0.5), 0.9, 0.01)])
    assert weights == pytest.approx([2, -1]) and share == len(points) / (len(points) + 1)


TIES = "16-depth-ties"
Z_ON_SPAN = "return s.near + share * (s.far - s.near);"


def test_a_tie_that_rounding_parts_passes_unless_the_later_face_always_wins():
    weighed = (
        Z_ON_SPAN,
        "return (1 - share / 3) * s.near + share / 3 * s.far + 1e-14 * (rand() % 2);",
    )
    ((exercise, noisy),) = drawn("triangles", TIES, [weighed])
    ((_, exact),) = drawn("triangles", TIES, [])
    ((_, later),) = drawn("triangles", TIES, [("z < depths[at]", "z <= depths[at]")])
    assert noisy != exact and check(exercise.scene, noisy)
    assert not check(exercise.scene, later)


def test_a_depth_from_the_row_above_fails():
    row_above = (
        "int row) {\n    double share = (row + 0.5",
        "int row) {\n    double share = (row - 0.5",
    )
    ((exercise, picture),) = drawn("triangles", "shallow-edges", [row_above])
    assert check(exercise.scene, picture).findings[0].stage == "depth"


def test_a_dark_rim_is_not_called_acne():
    ((exercise, picture),) = drawn("cli", "06-diffuse", [("dot(n, d) > 0.0", "dot(n, d) > -0.3")])
    verdict = check(exercise.scene, picture, jobs=1)
    assert [finding.cause for finding in verdict.findings] == [None]


@pytest.mark.parametrize("format", ["rt2", "ucsd", "illinois", "cli"])
def test_every_typo_can_be_drawn_in_any_scene(format):
    scene = evolve(load_scene(next((SCENES / format).glob("*everything*"))), size=(5, 5), depth=2)
    plain = tracer_of(scene, (), None)  # its middle ray has no x and no y
    for site in SITES:
        rows = {with_typo(site, slip, plain).row(range(5), 2) for slip in site.slips}
        assert {len(row) for row in rows} == {15}, site.subject
