"""What a reader of the book gets: a verdict with no glue, findings, and code to read the format."""

import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from purert import check
from purert.scene_parser.weekend_chapters import CHAPTERS
from tests.support import mutants
from tests.support.corpus import ROOT
from tests.support.experiments import with_changes
from tests.support.path_bugs import BUGS, THIRD_EDITION

READERS = ROOT / "examples" / "weekend"
TEXT = "# mine\r\nimage 30 20\r\nsphere 0 0 -1 .5\r\nmetal 1 1 1 1e-1 # dull\r\nquad 0 0 0 1 0 0\r\n0 -1 0"
EXPECTED = "30 50 sphere 0.5 lambertian 0.5 quad 0 metal 0.1"
MAINS = {
    "g++": (
        "main.cpp",
        '#include <iostream>\n#include "READERS/reader.hpp"\nint main() { auto s = read_scene(std::cin);'
        'std::cout << s.settings["image"][0] << " " << s.settings["depth"][0];'
        'for (auto t : s.things) for (auto l : {t.shape, t.material}) std::cout << " " << l.word'
        '<< " " << l.n.back(); }',
    ),
    "rustc": (
        "main.rs",
        '#[path = "READERS/reader.rs"] mod reader; fn main() { let text = std::io::read_to_string('
        "std::io::stdin()).unwrap(); let s = reader::read_scene(&text);"
        'print!("{} {}", s.settings["image"][0], s.settings["depth"][0]);'
        'for (a, b) in s.things { for l in [a, b] { print!(" {} {}", l.0, l.1.last().unwrap()); } } }',
    ),
}


@pytest.mark.parametrize("compiler", MAINS)
def test_the_compiled_readers(compiler, folder):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    name, source = MAINS[compiler]
    Path(name).write_text(source.replace("READERS", READERS.as_posix()))
    subprocess.run([compiler, name, "-o", "main"], check=True)
    assert subprocess.check_output(["./main"], input=TEXT.encode()).decode() == EXPECTED


def test_the_python_reader():
    settings, things = runpy.run_path(READERS / "reader.py")["read_scene"](TEXT)
    lines = (f"{word} {numbers[-1]:g}" for thing in things for word, numbers in thing)
    assert " ".join([f"{settings['image'][0]:g} {settings['depth'][0]:g}", *lines]) == EXPECTED


def drawn(name, changes=()):
    Path("a.weekend").write_text(f"{CHAPTERS[name]}image 48 27\nsamples 30\n")
    program = mutants.rewritten("weekend", ".", changes)
    subprocess.run([Path(program).resolve(), "weekend", "a.weekend", "a.ppm"], check=True)
    return Path("a.ppm")


@mutants.needs_cc
def test_the_chapter_and_the_edition_are_found_in_what_powershell_saves(purert_command):
    picture = drawn("metal@3")
    picture.write_text(picture.read_text().replace("\n", "\r\n"), "utf-16", newline="")
    status, output, _ = purert_command("check", "weekend:metal", picture)
    assert status == 0 and "weekend:metal@3" in output and "third edition" in output


@mutants.needs_cc
def test_an_older_editions_choices_pass_with_a_note(folder):
    verdict = check("weekend:diffuse", drawn("diffuse", THIRD_EDITION), jobs=1)
    assert verdict and "first edition" in " ".join(verdict.notes)


@mutants.needs_cc
def test_a_mistake_is_named_by_its_replay(folder):
    verdict = check("weekend:wide", drawn("wide", BUGS["fixed-half"][1]), jobs=1)
    assert verdict.cause == "fixed-albedo" and "too" in verdict.findings[0].evidence


@mutants.needs_cc
@pytest.mark.parametrize(
    "name", ["acne", "no-jitter", "no-two", "depth-off-by-one", "sky-upside-down"]
)
def test_a_mistake_is_one_finding_of_its_stage(name):
    stage, changes = BUGS[name]
    result = with_changes("weekend", changes, implements=["metal"])
    assert [bug.finding.stage for bug in result.bugs] == [stage]


@mutants.needs_cc
def test_an_older_edition_passes_the_rules():
    result = with_changes("weekend", THIRD_EDITION, implements=["diffuse"], seed=7)
    assert result.is_right and ("film", "third_edition") in result.accepted


@mutants.needs_cc
def test_a_chapter_asks_for_nothing_that_comes_later_or_has_gone():
    without = [(f'ON("{word}")', 'ON("never")') for word in ("light", "normals", "metal", "camera")]
    assert with_changes("weekend", without, implements=["diffuse"]).is_right
    assert not with_changes("weekend", without, implements=["metal"]).is_right
