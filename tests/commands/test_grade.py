"""`purert grade`, the course file, and Gradescope's results."""

import csv
import json
import shutil
import signal
import subprocess
from functools import cache
from pathlib import Path

import pytest

from purert import PurertError
from purert.loading.course import Course, load_course, save_course
from tests.support import bugs, mutants
from tests.support.planted import changes_of
from tests.support.processes import PURERT, eventually, needs_linux
from tests.support.scenes import SCENES

NAMES = ("01-first-sphere", "08-diffuse", "13-shadow", "28-two-shadows")
PICTURES = ["--pictures", "{folder}/{stem}.ppm", "--scenes", "scenes"]


@cache
def drawn(stem, planted):
    return bugs.renderer(SCENES / "scn" / f"{stem}.scn", planted).ppm()


@pytest.fixture
def hand_in(folder):
    (folder / "scenes").mkdir()
    for name in NAMES:
        shutil.copy(SCENES / "scn" / f"{name}.scn", "scenes")

    def student(name, *planted):
        (folder / name).mkdir(parents=True)
        for stem in NAMES:
            (folder / name / f"{stem}.ppm").write_bytes(drawn(stem, planted))
        return name

    return student


def records(output):
    return {record["folder"]: record for record in map(json.loads, output.splitlines())}


def test_a_picture_earns_less_the_worse_it_is(hand_in, purert_command, folder):
    students = [hand_in("right"), hand_in("slip", "no-shadows"), hand_in("short"), hand_in("blank")]
    (folder / "short" / "08-diffuse.ppm").unlink()
    for picture in (folder / "blank").iterdir():
        header, _, raster = picture.read_bytes().partition(b"255\n")
        picture.write_bytes(header + b"255\n" + bytes(len(raster)))
    status, output, _ = purert_command("grade", *students, *PICTURES, "--json")
    marks = records(output)
    counts = {name: (r["passed"], r["failed"]) for name, r in marks.items()}
    assert (status, list(marks)) == (0, students)
    assert counts == {"right": (4, 0), "slip": (2, 2), "short": (3, 1), "blank": (0, 4)}
    assert [marks[name]["score"] for name in ("right", "short", "blank")] == [1, 0.75, 0]
    assert all(0.3 < s["earned"] < 0.9 for s in marks["slip"]["scenes"] if s["verdict"] == "fail")
    stages = marks["slip"]["stages"]
    assert (stages["shadow"], stages["diffuse"], stages["reflection"]) == (
        "wrong",
        "right",
        "unknown",
    )
    assert [finding["cause"] for finding in marks["slip"]["findings"]] == ["no-shadows"]
    assert "right" not in marks["blank"]["stages"].values()
    assert "wrong" not in marks["short"]["stages"].values()


def test_the_staff_solution_writes_the_course_file(hand_in, purert_command, folder):
    chosen = ("pixel=corner", "gamma=2.2", "ambient_weight=diffuse", "falloff=linear")
    staff = hand_in("staff", *chosen)
    assert purert_command("grade", staff, *PICTURES, "--save-conventions", "course.toml")[0] == 0
    course = load_course("course.toml")
    assert {f"{key}={value}" for key, value in course.conventions.items()} == set(chosen)
    with open("course.toml", "a") as file:
        file.write('[points]\n"*-shadow*" = 3\n"01-first-sphere" = 0\n')
    (folder / "staff" / "08-diffuse.ppm").unlink()
    words = ["grade", staff, *PICTURES[:2], "--conventions", "course.toml", "--json"]
    assert records(purert_command(*words)[1])["staff"]["score"] == round(6 / 7, 4)


@needs_linux
def test_names_stay_text_and_each_page_is_one_students(hand_in, purert_command, folder):
    for name in ("class/Zoë <b>", "class/=1+1", "class/007", "class/a\x1b[2Jb"):
        hand_in(name)
    (folder / "class" / "notes.txt").write_text("no student")
    outputs = ["--csv", "m.csv", "--report", "r.html", "--feedback", "pages"]
    status, output, errors = purert_command("grade", "class/*", *PICTURES, "--only", "01", *outputs)
    assert (
        status == 0 and "\x1b" not in output and "notes.txt: warning: this is no folder" in errors
    )
    assert Path("m.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        assert any("Zoë" in row["folder"] and row["score"] == "1.0" for row in csv.DictReader(file))
    assert "Zoë <b>" not in Path("r.html").read_text("utf-8")
    pages = {path.name: path.read_text("utf-8") for path in Path("pages").iterdir()}
    assert [name for name, page in pages.items() if "Zoë" in page] == [
        n for n in pages if "Zoë" in n
    ]


def test_a_name_that_looks_like_a_number_or_a_formula_is_marked_as_text(hand_in, purert_command):
    names = [hand_in(name) for name in ("007", "=1+1", "3-4", "ann")]
    purert_command("grade", *names, *PICTURES, "--only", "01", "--csv", "m.csv")
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        assert [row["folder"] for row in csv.DictReader(file)] == ["'007", "'=1+1", "'3-4", "ann"]


def programs(folder, **bodies):
    for name, body in bodies.items():
        (folder / name).mkdir()
        if body:
            (folder / name / "tracer").write_text(f"#!/bin/sh\n{body}\n", newline="")
            (folder / name / "tracer").chmod(0o755)
    return [*bodies, "--run", "{folder}/tracer {scene} {out}", "--format", "scn", "--only", "01"]


GOLDEN = f'cp "{SCENES.parent}/golden/scn/01-first-sphere.ppm" "$2"'


@needs_linux
def test_one_students_fault_costs_only_that_student(purert_command, folder):
    words = programs(folder, a="kill -SEGV $$", b="sleep 99", c="yes", d=None, e="true", f=GOLDEN)
    (folder / "e" / "tracer").write_bytes(b"#!/bin/sh\r\ntrue\r\n")
    status, output, _ = purert_command("grade", *words, "--timeout", 1, "--json")
    marks = records(output)
    assert status == 0 and [r["score"] for r in marks.values()] == [0, 0, 0, 0, 0, 1]
    causes = [r["scenes"][0]["cause"] for r in marks.values()]
    assert causes == ["crash", "timeout", "output-flood", "crash", "crash", ""]
    assert "CRLF" in marks["e"]["scenes"][0]["problem"]


@needs_linux
def test_ctrl_c_keeps_the_rows_that_are_done(folder):
    words = programs(folder, a=GOLDEN, b=GOLDEN, c=f"touch {folder}/started; sleep 99")
    command = [*PURERT, "grade", *words, "--jobs", "1", "--csv", "m.csv", "--report", "r.html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        eventually(Path("started").exists)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130 and "2 students graded" in run.stdout.read()
    assert (
        len(Path("m.csv").read_text().splitlines()) == 3
        and "2 students" in Path("r.html").read_text()
    )


@needs_linux
def test_gradescopes_results(purert_command, folder):
    programs(folder, a=GOLDEN)
    words = ["test", "--run", "a/tracer {scene} {out}", "--format", "scn", "--only", "0[12]-"]
    assert purert_command(*words, "--gradescope", "results.json")[0] == 1
    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 1 and results["output"].endswith("1 passed, 1 failed")
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        ("scn/01-first-sphere.scn", 1, 1, "passed"),
        ("scn/02-orientation.scn", 0, 1, "failed"),
    ]


def test_a_course_file_is_saved_and_read_whole(folder):
    course = Course(
        {"gamma": "srgb"}, "cli-2017", (30, 20), 0, ("pixel",), ("é/a",), ("i1",), {"i1.cli": 2.5}
    )
    save_course("c.toml", course)
    assert load_course("c.toml") == course


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nformat = "uscd"', "c.toml:2: unknown format 'uscd'; did you mean 'ucsd'"),
        ('size = "300"', "c.toml:1: the size is '300'"),
        ("accept = [1]", "c.toml:1: .* is no name"),
        ("[points]\ni1.cli = 2", "c.toml:1: .* a name with a dot needs quotes"),
        ("[points]\ni1 = -2", "c.toml:1: 'i1' has -2 points"),
        ("scene = 'a'", "c.toml:1: .* did you mean 'scenes'"),
    ],
)
def test_a_course_files_errors(text, message, folder):
    Path("c.toml").write_text(text)
    with pytest.raises(PurertError, match=message):
        load_course("c.toml")


def compiled_class(folder, **bugs):
    """Hand-ins that are only C, and a course file that builds and runs them."""
    for name, changes in bugs.items():
        source = mutants.source_for("scn")
        for old, new in changes:
            source = source.replace(old, new)
        (folder / "handins" / name).mkdir(parents=True)
        (folder / "handins" / name / "t.c").write_text(source)
    (folder / "secret").mkdir()
    shutil.copy(SCENES / "scn" / "13-shadow.scn", "secret")
    (folder / "secret" / "course.toml").write_text(
        'format = "scn"\nbuild = "cc -w t.c -o t -lm"\nrun = "{folder}/t scn {scene} {out}"\n'
        'seed = 9\ntimeout = 9\nimplements = ["core"]\nscenes = ["13-shadow.scn"]\n'
        '[points]\n"13-shadow" = 2\n[rules]\nshadow = 3\nrest = 5\n'
    )
    return ["handins/*", "--conventions", "secret/course.toml"]


@mutants.needs_cc
def test_the_course_file_is_the_whole_command(purert_command, folder):
    words = compiled_class(
        folder, right=[], dark=changes_of(["no-shadows"]), typo=[("int main", "int main oops")]
    )
    outputs = ("--json", "--csv", "m.csv", "--feedback", "pages", "--report", "class.html")
    status, output, errors = purert_command("grade", *words, *outputs)
    dark, right, typo = records(output).values()
    assert (status, errors, right["earned"], typo["earned"]) == (0, "", 10, 0)
    assert 4 < dark["earned"] < 7 and dark["on_offer"] == 10
    assert {finding["cause"] for finding in typo["findings"]} == {"build-failed"}
    assert [path.name for path in folder.glob("handins/right/*")] == ["t.c"]
    pages = {path.stem: path.read_text("utf-8") for path in folder.glob("pages/*")}
    assert "The build failed" in pages["typo"] and "error" in pages["typo"]
    assert "Without the change" in pages["dark"] and "it costs" in pages["dark"]
    assert not any("secret" in page or str(folder) in page for page in pages.values())
    with open("m.csv", encoding="utf-8-sig", newline="") as file:
        assert all(
            r["on_offer"] == "10.0" and float(r["seconds"]) > 0 for r in csv.DictReader(file)
        )
    assert "What the class found hard" in Path("class.html").read_text("utf-8")


@mutants.needs_cc
def test_gradescope_gets_the_same_mark_as_grade(purert_command, folder, monkeypatch):
    words = compiled_class(folder, dark=changes_of(["no-shadows"]))
    earned = json.loads(purert_command("grade", *words, "--json")[1])["earned"]
    monkeypatch.chdir("handins/dark")
    purert_command("test", "--conventions", folder / "secret/course.toml", "--gradescope", "r.json")
    assert (
        json.loads(text := Path("r.json").read_text())["score"] == earned and "secret" not in text
    )


@needs_linux
def test_copied_pictures_earn_nothing(purert_command, folder):
    copier = f'cp "{SCENES.parent}/golden/scn/$(basename "$1" .scn).ppm" "$2" || {GOLDEN}'
    words = programs(folder, copier=copier)[:-2]
    assert json.loads(purert_command("grade", *words, "--seed", 5, "--json")[1])["score"] == 0
