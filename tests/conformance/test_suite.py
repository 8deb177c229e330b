from hashlib import sha256
from itertools import groupby, islice

import pytest

from purert import load_scene
from purert.conformance.suite import read_manifest, suite_exercises
from purert.loading.scenes import load_document
from purert.loading.settings import Settings
from purert.pictures.files import decode_picture
from purert.pipelines import random_document
from purert.scene_parser import FORMATS
from tests.support import bugs
from tests.support.corpus import ROOT
from tests.support.scenes import some_rows

ENTRIES = [*read_manifest(), *read_manifest("showcase")]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.picture)
def test_golden_pictures_have_not_changed(entry):
    picture = (ROOT / entry.picture).read_bytes()
    scene = load_scene(
        ROOT / entry.scene,
        format=entry.format,
        size=entry.size,
        conventions=entry.conventions,
        strict=True,
    )
    # `.ci/run` has golden/rewrite.py --check draw every row.
    ours, golden = some_rows(scene, decode_picture(picture, "").image, 5 + entry.size[1] // 40)
    assert ours == golden, "if that is meant, run golden/rewrite.py"
    assert sha256(picture).hexdigest() == entry.sha256


def test_the_manifest_lists_every_file_and_enough_of_each_format():
    files = {p.relative_to(ROOT).as_posix() for p in (ROOT / "scenes").rglob("*.*")}
    assert files - {entry.scene for entry in ENTRIES} == {"scenes/cli/pair.cli"}  # which is read
    assert set(ROOT.glob("golden/*/*.ppm")) == {ROOT / entry.picture for entry in ENTRIES}
    assert all(len(bugs.suite(format)) >= 15 for format in bugs.SUITES)


def in_one_format(planted):
    """An eighth of the bugs, each in one format. The benchmark plants them all, in every format."""
    groups = (list(group) for _, group in groupby(planted, key=lambda pair: pair[0]))
    return [group[number % len(group)] for number, group in enumerate(islice(groups, 0, None, 8))]


@pytest.mark.parametrize(("bug", "format"), in_one_format(bugs.planted(bugs.KNOWN | bugs.UNKNOWN)))
def test_some_scene_catches_the_bug(bug, format):
    assert bugs.suite_catches(bug, format)


def test_without_a_bug_nothing_is_caught():
    assert not any(bugs.catches(bugs.suite(format)[-1], "none") for format in bugs.SUITES)


@pytest.mark.parametrize("format", ["cli-2014", "cli-2016", "cli-2017", "cli-2018"])
def test_the_later_courses_get_only_triangles(format):
    documents = [load_document(ROOT / entry.scene, format) for entry in bugs.suite(format)]
    documents += [random_document(format, seed) for seed in range(8)]
    for document in documents:
        assert len(document.every("vertex")) == 3 * len(document.every("begin"))


def test_without_a_format_the_four_released_suites_run():
    formats = {exercise.scene.format for exercise in suite_exercises(Settings())}
    assert formats == {"scn", "rt2", "cli", "triangles"}


@pytest.mark.parametrize("format", [name for name in bugs.SUITES if name.startswith("cli")])
def test_fuzz_asks_for_oblong_pictures_only_where_the_suite_does(format):
    oblong = any(len(set(entry.size)) > 1 for entry in bugs.suite(format))
    assert oblong == (len(set(FORMATS[format].small_size)) > 1)
