"""A mark comes from the student's own work, and from nothing that is wrong on our side."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support import mutants
from tests.support.corpus import ROOT
from tests.support.planted import WITH_ELECTIVES
from tests.support.processes import needs_linux

pytestmark = [needs_linux, mutants.needs_cc]
GOLDEN = ROOT / "golden" / "scn" / "01-first-sphere.ppm"
FIRST_SCENE = ("--format", "scn", "--only", "01-", "--json")


def graded(purert_command, *words):
    return {
        r["folder"]: r for r in map(json.loads, purert_command("grade", *words)[1].splitlines())
    }


@pytest.fixture
def hand_in(folder, c_program):
    """The course gives two points for `sphere`'s rules, and one for the elective `plane`."""
    Path("course.toml").write_text(
        'format = "scn"\nrun = "{folder}/t scn {scene} {out}"\nseed = 424242\n'
        'implements = ["implemented.txt"]\n[rules]\nrest = 2\n[electives]\nplane = 1\nmirror = 0\n'
    )

    def student(name):
        os.mkdir(name)
        shutil.copy(c_program("scn"), f"{name}/t")
        return Path(name)

    return student


@pytest.mark.parametrize("link", ["copier/out/01-first-sphere.ppm", "copier/out"])
def test_a_picture_that_is_a_link_to_anothers_earns_nothing(link, purert_command, folder):
    os.makedirs("author/out")
    shutil.copy(GOLDEN, "author/out")
    Path(link).parent.mkdir(parents=True)
    os.symlink(folder / link.replace("copier", "author"), link)
    pictures = ("--pictures", "{folder}/out/{stem}.ppm")
    marks = graded(purert_command, "author", "copier", *pictures, *FIRST_SCENE)
    assert (marks["author"]["score"], marks["copier"]["score"]) == (1, 0)
    assert "leads out of the hand-in" in marks["copier"]["scenes"][0]["problem"]


def test_a_list_that_is_a_link_to_the_course_file_is_not_read(hand_in, purert_command, folder):
    os.symlink(folder / "course.toml", hand_in("spy") / "implemented.txt")
    output = purert_command("grade", "spy", "--conventions", "course.toml", "--feedback", "pages")[
        1
    ]
    assert "leads out of the hand-in" in output
    assert "424242" not in output + Path("pages/spy.html").read_text("utf-8")


def test_a_list_is_found_and_read_however_it_was_saved(hand_in, purert_command):
    (hand_in("a") / "Implemented.TXT").write_text("plane\r\nlights", "utf-16")
    assert graded(purert_command, "a", "--conventions", "course.toml", "--json")["a"]["score"] == 1


def test_without_pillow_nobody_is_marked(purert_command, c_program, monkeypatch):
    monkeypatch.setattr("purert.pictures.files.find_spec", lambda _: None)
    os.mkdir("a")
    shutil.copy(c_program("illinois"), "a/t")
    run = "{folder}/t illinois {scene} {out}"
    status, output, errors = purert_command("grade", "a", "--format", "illinois", "--run", run)
    assert (status, output) == (2, "") and "pip install pillow" in errors


def test_without_the_build_tool_nobody_is_marked(hand_in, purert_command):
    words = (hand_in("a"), "--conventions", "course.toml", "--build", "no-such-make")
    status, output, errors = purert_command("grade", *words)
    assert (status, output) == (2, "") and "'no-such-make' was not found" in errors


def test_an_elective_that_is_only_needed_by_a_listed_one_earns_nothing(purert_command, folder):
    os.mkdir("a")
    mutants.rewritten("illinois", "a", WITH_ELECTIVES)
    Path("a/implemented.txt").write_text("barycentric")
    course = (ROOT / "courses" / "illinois.toml").read_text().replace('build = "make build"', "")
    Path("course.toml").write_text(course)
    run = ("--run", "{folder}/renderer illinois {scene} {out}", "--seed", 1, "--json")
    assert graded(purert_command, "a", "--conventions", "course.toml", *run)["a"]["earned"] == 8 + 2


def test_a_missing_feature_fails_and_the_words_for_the_rest_pass(purert_command, c_command):
    run = (
        "test",
        "--format",
        "scn",
        "--run",
        c_command("scn", "if (left <= 0 || !any(k->kr))", "if (1)"),
    )

    def outcome(*more):
        status, text, _ = purert_command(*run, *more, "--gradescope", "r.json")
        results = json.loads(Path("r.json").read_text())
        is_full = results["score"] == pytest.approx(
            sum(t["max_score"] for t in results["tests"]), abs=0.01
        )
        return (status, is_full, {test["status"] for test in results["tests"]}), text.split()

    agreed, words = outcome()
    assert agreed == (1, False, {"passed", "failed"})
    assert outcome("--implements", words[words.index("--implements") + 1])[0] == (
        0,
        True,
        {"passed"},
    )
