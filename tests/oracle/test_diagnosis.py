"""Each bug is planted in a renderer that shares no code with purert, and must be named first."""

from pathlib import Path

import pytest

from purert import check
from purert.scene_parser import FORMATS
from tests.support import bugs
from tests.support.corpus import ROOT
from tests.support.scenes import SCENES

SHOWN_BY = {
    "scn/orientation": "flipped-vertically flipped-horizontally transposed channels-swapped "
    "text-mode-newlines fov-halved fov-doubled fov-in-radians pixel=corner samples=2",
    "scn/wide-picture": "aspect-ignored",
    "scn/wide-angle": "fov_axis=y",
    "scn/nearest-hit": "not-nearest-hit",
    "scn/behind-the-eye": "hit-behind-ray look=-z",
    "scn/diffuse": "negative-diffuse light-not-normalised light-misdirected normal-not-normalised "
    "gamma=2.2 shadow-acne",
    "scn/too-bright": "colour-wraps",
    "scn/planes": "unwritten-border",
    "scn/shadow": "no-shadows",
    "scn/light-between": "shadow-past-light",
    "scn/bright-reflection": "clamp=every_ray",
    "scn/depth-limit": "depth-too-deep depth-too-shallow no-reflection mirror-direction",
    "cli/ellipsoid": "normal-not-transformed",
    "rt2/spot-cutoff": "spot_cutoff=half",
    "rt2/everything": "light-misdirected",
    "rt2/highlight": "highlight=blinn no-highlight",
    "rt2/highlight-in-mirror": "highlight_view=eye",
    "rt2/depth-limit": "last_ray=black",
    "rt2/refraction": "index-not-inverted",
    "rt2/glass-shadow": "glass_shadow=opaque",
    "scn/two-shadows": "ambient-per-light no-ambient pixel=lower_corner gamma=srgb samples=any",
    "cli/broad-highlight": "highlight-unlit-side",
    "rt2/shiny-glass": "no-refraction",
    "cli-2017/mirror-in-mirror": "highlight=phong",
    "ucsd/depth-limit": "mirrors-eye-vector",
    "cli/nearest-hit": "far-root",
    "cli/behind-the-eye": "look=+z",
    "cli/one-sided": "back_faces=lit",
    "triangles/fan": "gaps flipped-vertically channels-swapped",
    "triangles/long-light": "negative-diffuse light-not-normalised light-misdirected "
    "shading=gouraud shading=phong intensity=180,180,180",
}
# Where the course leaves a choice open, it passes.
FAIR = {
    "scn/diffuse": "falloff=linear falloff=square",
    "scn/planes": "plane_sign=minus",
    "scn/lit-planes": "back_faces=hidden",
    "scn/mirror": "reflect_tint=surface",
    "scn/odd-numbers": "ambient_weight=diffuse",
    "rt2/glass-shadow": "glass_shadow=per_object",
    "cli/bubble": "total_reflection=mirror",
    "triangles/long-light": "ambient=90,90,90",
}
CASES = [(scene, bug) for scene, planted in SHOWN_BY.items() for bug in planted.split()]


def diagnosed(scene, *planted, **options):
    format, name = scene.split("/")
    entry = next(e for e in bugs.suite(format) if Path(e.scene).stem[3:] == name)
    size = tuple(side * 5 // 8 for side in entry.size)
    return bugs.verdict_on(ROOT / entry.scene, planted, size, **options)


@pytest.mark.parametrize(("scene", "bug"), CASES)
def test_the_bug_is_named_first(scene, bug):
    verdict = diagnosed(scene, bug)
    assert verdict.cause == bug and verdict.diagnosis[0].explains > 0.5
    # Against black, one bounce too few is the very same picture as last_ray=black.
    assert bool(verdict.passes_with) == (
        "=" in bug or bug in ("depth-too-shallow", "unwritten-border")
    )


def test_acne_in_a_mirror_without_any_light(folder):
    (folder / "a.scn").write_text(
        "file a.ppm\ndepth 1\nfov 50\nsize 60 40\nambient 0.3 0.3 0.3\nsphere 0 0 3 1.3 0 1 1 1 1\n"
    )
    assert bugs.verdict_on("a.scn", ["shadow-acne"], None).cause == "shadow-acne"


@pytest.mark.parametrize(
    ("scene", "reading"), [(scene, each) for scene in FAIR for each in FAIR[scene].split()]
)
def test_a_fair_reading_passes_with_a_note_unless_staff_have_set_it(scene, reading):
    verdict, key = diagnosed(scene, reading), reading.partition("=")[0]
    assert verdict and f"has {reading}" in verdict.notes[-1]
    usual = getattr(FORMATS[scene.partition("/")[0]].conventions, key)
    assert not diagnosed(scene, reading, conventions={key: usual})


@pytest.mark.parametrize(
    "planted",
    [
        ("flipped-vertically", "no-shadows"),
        ("gamma=2.2", "pixel=corner"),
    ],
)
def test_combinations(planted):
    assert {cause.id for cause in diagnosed("scn/mirror", *planted).diagnosis} == set(planted)


@pytest.mark.parametrize(
    ("scene", "bug"),
    [
        ("scn/first-sphere", "radius-not-squared"),
        ("scn/diffuse", "no-ambient-in-shadow"),
        ("scn/coloured-lights", "first-light-only"),
        ("rt2/spot-exponent", "spot-exponent-ignored"),
        ("cli/rotate", "rotation-clockwise"),
        ("triangles/long-light", "ambient-uncoloured"),
        ("triangles/everything", "stretched"),
    ],
)
def test_no_cause_is_named_that_does_not_fit(scene, bug):
    verdict = diagnosed(scene, bug)
    assert (verdict.passed, verdict.diagnosis, len(verdict.worst)) == (False, (), 5)


@pytest.mark.parametrize(
    ("scene", "planted", "cause"),
    [
        ("scn/diffuse", [], "gamma=1"),
        ("scn/too-bright", ["gamma=2.2", "colour-wraps"], "colour-wraps"),
        ("triangles/too-bright", ["gamma=2.2", "colour-wraps"], "colour-wraps"),
    ],
)
def test_a_replayed_mistake_keeps_the_gamma_that_was_asked_for(scene, planted, cause):
    verdict = diagnosed(scene, *planted, conventions={"gamma": 2.2})
    assert ([found.id for found in verdict.diagnosis], verdict.unexplained) == ([cause], 0)


def test_the_flags_that_are_offered_make_it_pass():
    path = SCENES / "rt2" / "12-highlight.rt2"
    picture = bugs.renderer(path, ["highlight=blinn", "gamma=2.2"]).ppm()
    choices = dict(check(path, picture).choices)
    assert choices == {"highlight": "blinn", "gamma": 2.2}
    assert check(path, picture, conventions=choices)
