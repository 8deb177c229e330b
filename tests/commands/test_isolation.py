"""Whose program runs, and where it writes."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from purert.conformance.command import words_of
from tests.support import mutants
from tests.support.processes import eventually, needs_linux, parent_of
from tests.support.scenes import SCENES, SCN

pytestmark = [needs_linux, mutants.needs_cc]
SCENE_FLAGS = ("--format", "scn", "--only", "01-", "--only", "13-", "--json")


def script(path, body):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(f"#!/bin/sh\n{body}\n")
    Path(path).chmod(0o755)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def tracer(c_program):
    return c_program("scn")


@pytest.fixture
def staff(folder, tracer, c_program):
    """The staff's folder, with their own solution, and a class in it."""
    shutil.copy(tracer, "tracer")
    script("harness.sh", 'exec "$1/tracer" scn "$2" "$3"')
    for name in ("log.txt", "build/a.o", "output/out.ppm"):
        script(name, "the staff's")
    litter = 'rm -f build/*.o ../right/tracer; cp "$2" output/; echo > ../note; echo > "$0"; true'
    for name in ("right", "wrong", "none", "linked"):
        script(f"class/{name}/run.sh", f'./tracer scn "$1" "$2" 2> log.txt\n{litter}')
    shutil.copy(tracer, "class/right/tracer")
    shutil.copy(c_program("scn", "t[k] < distance", "0"), "class/wrong/tracer")
    os.symlink(folder / "tracer", "class/linked/tracer")


@pytest.mark.parametrize(
    "run",
    [
        ["{folder}/run.sh {scene} {out}"],
        ["{folder}/run.sh {scene} {out}", "--in-place"],
        ["./harness.sh {folder} {scene} {out}"],
        ["sh -c './harness.sh {folder} {scene} {out}'"],
        ["sh -c 'cd {folder} && ./tracer scn {scene} {out}'"],
        ["env -C {folder} ./tracer scn {scene} {out}"],
        ["sh run.sh {scene} {out}"],
    ],
)
def test_each_student_is_marked_on_their_own_program(run, staff, purert_command, folder):
    before = contents(folder)
    output = purert_command("grade", "class/*", *SCENE_FLAGS, "--run", *run)[1]
    passed = {r["folder"][6:]: r["passed"] for r in map(json.loads, output.splitlines())}
    assert passed == {"right": 2, "wrong": 1, "none": 0, "linked": 0}
    assert contents(folder) == before


def test_the_staffs_own_program_is_not_run_for_everyone(staff, purert_command):
    status, _, errors = purert_command("grade", "class/*", "--run", "./tracer scn {scene} {out}")
    assert status == 2 and "every student could get the same mark" in errors


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        ('./tracer scn "$1" out/a.ppm; sleep 0.2; cp out/a.ppm "$2"', "{scene} {out}"),
        ('./tracer scn "$1" out/untitled.ppm', "{scene}"),
        ('./tracer scn "$1" raytrace.png', "{scene} {out}"),
        (
            'cd "$(dirname "$0")"; test ! -e seen && touch seen && ./tracer scn "$1" "$2"',
            "{scene} {out}",
        ),
    ],
)
def test_runs_do_not_meet(body, arguments, tracer, purert_command, folder):
    shutil.copy(tracer, "tracer")
    script("out/a.ppm", "mine")
    script("run.sh", body)
    before = contents(folder)
    assert (
        purert_command("test", *SCENE_FLAGS, "--jobs", 2, "--run", f"./run.sh {arguments}")[0] == 0
    )
    assert contents(folder) == before


def test_a_scene_may_name_a_picture_in_a_subfolder(tracer, purert_command):
    Path("a.scn").write_text(SCN.replace("out.ppm", "images/s.ppm"))
    run = f"{tracer} scn {{scene}} images/s.ppm"
    assert purert_command("test", "--scenes", "a.scn", "--run", run)[0] == 0


def test_a_large_folder_is_still_found(tracer, purert_command):
    for number in range(400):
        script(f"target/{number}", "")
    shutil.copy(tracer, "target/tracer")
    assert purert_command("test", *SCENE_FLAGS, "--run", "target/tracer scn {scene} {out}")[0] == 0


@pytest.mark.parametrize(
    "layout", ["many files", "beside a large folder", "folder link", "file link"]
)
def test_no_write_by_a_relative_path_reaches_the_users_files(
    layout, tracer, purert_command, folder, monkeypatch
):
    script("elsewhere/final.ppm", "mine")
    script("elsewhere/log.txt", "mine")
    script("work/run.sh", './tracer scn "$1" out/final.ppm; echo spoilt > out/log.txt')
    shutil.copy(tracer, "work/tracer")
    if layout == "folder link":
        os.symlink(folder / "elsewhere", "work/out")
    elif layout == "file link":
        shutil.copytree(folder / "elsewhere", "work/out", copy_function=os.symlink)
    else:
        shutil.copytree("elsewhere", "work/out")
        for number in range(2100):
            script(f"work/{'out' if layout == 'many files' else number % 7}/{number}", "")
    before = contents(folder)
    monkeypatch.chdir("work")
    assert purert_command("test", *SCENE_FLAGS, "--run", "./run.sh {scene}")[0] == 0
    assert contents(folder) == before


def test_what_is_too_large_to_copy_is_named(tracer, purert_command, monkeypatch):
    monkeypatch.setattr("purert.conformance.workspace.MAX_HAND_IN_FILES", 5)
    for number in range(9):
        script(f"data/{number}", "")
    status, _, errors = purert_command(
        "test", *SCENE_FLAGS, "--run", f"{tracer} scn {{scene}} {{out}}"
    )
    assert status == 0 and "data: warning: this is too large to copy" in errors


@pytest.mark.parametrize("leaving", ["timeout 300", "setsid"])
def test_a_time_out_ends_a_child_that_has_left_the_group(leaving, purert_command, folder):
    script("run.sh", f"{leaving} sh -c 'echo $$ > {folder}/pid; exec sleep 300' & wait")
    purert_command(
        "test", "--format", "scn", "--only", "01-", "--run", "./run.sh {scene}", "--timeout", 0.5
    )
    eventually(lambda: parent_of(int(Path("pid").read_text())) is None)


def test_a_program_that_hangs_is_given_up(purert_command, folder):
    script("run.sh", f"echo >> {folder}/runs; sleep 99")
    words = ["--scenes", SCENES / "scn", "--timeout", 0.1, "--jobs", 1]
    assert purert_command("test", *words, "--run", "./run.sh {scene}")[0] == 1
    assert Path("runs").read_text() == "\n" * 3


@pytest.mark.parametrize("format", ["scn", "rt2", "ucsd", "illinois"])
def test_size_changes_the_scene_that_the_program_is_given(format, tracer, purert_command):
    words = ["--format", format, "--only", "01-", "--size", "33x21"]
    assert purert_command("test", *words, "--run", f"{tracer} {format} {{scene}} {{out}}")[0] == 0


def test_a_windows_path_needs_no_quotes():
    path = r"C:\Users\O'Brien\tracer.exe"
    for command in (f"{path} {{scene}}", f'"{path}" {{scene}}'):
        assert words_of(command, "--run", ["scene"]) == [path, "{scene}"]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="only root can change account")
def test_a_program_under_another_account_cannot_reach_the_staffs_files(
    tracer, purert_command, folder
):
    shutil.copy(tracer, "tracer")
    script("run.sh", f'! touch {folder}/mine && test $(id -un) = nobody && ./tracer scn "$1" "$2"')
    words = ["--user", "nobody", "--run", "./run.sh {scene} {out}"]
    assert purert_command("test", *SCENE_FLAGS, *words)[0] == 0
