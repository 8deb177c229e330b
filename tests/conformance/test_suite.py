from hashlib import sha256

import pytest

from purert import load_scene, render
from purert.conformance.suite import SUITE_FORMATS, read_manifest
from purert.conventions import CHOICES, DEFAULTS, applies
from purert.oracle.advice import MISTAKES
from purert.pictures.image import ppm_parts
from tests.support import bugs
from tests.support.corpus import ROOT

ENTRIES = [*read_manifest(), *read_manifest("showcase")]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.picture)
def test_golden_pictures_have_not_changed(entry):
    scene = load_scene(
        ROOT / entry.scene, size=entry.size, conventions=entry.conventions, strict=True
    )
    picture = (ROOT / entry.picture).read_bytes()
    assert b"".join(ppm_parts(render(scene))) == picture, "if that is meant, run golden/rewrite.py"
    assert (sha256(picture).hexdigest(), scene.format) == (entry.sha256, entry.format)


def test_the_manifest_lists_every_file_and_enough_of_each_format():
    files = {p.relative_to(ROOT).as_posix() for p in (ROOT / "scenes").rglob("*.*")}
    assert files - {entry.scene for entry in ENTRIES} == {"scenes/cli/pair.cli"}  # which is read
    assert set(ROOT.glob("golden/*/*.ppm")) == {ROOT / entry.picture for entry in ENTRIES}
    assert all(len(bugs.suite(format)) >= 15 for format in SUITE_FORMATS)


@pytest.mark.parametrize(("bug", "format"), bugs.planted(bugs.KNOWN) + bugs.planted(bugs.UNKNOWN))
def test_some_scene_catches_the_bug(bug, format, on_all_cores):
    assert on_all_cores(
        lambda bug, format: any(bugs.catches(e, bug) for e in bugs.suite(format)[::-1])
    )


def test_without_a_bug_nothing_is_caught():
    assert not any(bugs.catches(bugs.suite(format)[-1], "none") for format in SUITE_FORMATS)


def test_every_mistake_and_convention_is_planted():
    planted = bugs.planted(bugs.KNOWN)
    assert set(MISTAKES) <= {bug for bug, _ in planted}
    others = {
        (f"{key}={value}", format)
        for format in SUITE_FORMATS
        for key, values in CHOICES.items()
        for value in values
        if applies(key, value, format) and value != getattr(DEFAULTS[format], key)
    }
    within_tolerance = {("rounding=nearest", f) for f in SUITE_FORMATS} | {
        ("pixel=corner", "triangles")
    }
    without_gloss_or_glass = {
        (choice, "scn")
        for choice in (
            "highlight=blinn",
            "highlight_view=eye",
            "glass_shadow=per_object",
            "glass_shadow=opaque",
        )
    }
    assert others - set(planted) == within_tolerance | without_gloss_or_glass
