"""`purert test`, `shrink` and `fuzz`, with real programs."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from purert import load_scene
from tests.support import brute, mutants
from tests.support.processes import PURERT, eventually, needs_linux, parent_of
from tests.support.scenes import CLI, SCENES, SCN, SCN_HEADER

pytestmark = needs_linux
BRUTE = shlex.join([sys.executable, "-S", brute.__file__])


@pytest.fixture
def own(folder):
    """A folder with one scene, and a way to test a shell script on it."""
    (folder / "my scenes").mkdir()
    (folder / "my scenes" / "a {out} b.scn").write_text(SCN)

    def script(body, arguments="{scene} {out}"):
        (folder / "my tracer").write_text(f"#!/bin/sh\n{body}\n")
        (folder / "my tracer").chmod(0o755)
        return ["test", "--scenes", "my scenes", "--run", f"'./my tracer' {arguments}"]

    return script


@mutants.needs_cc
def test_a_correct_program_passes_every_rule(c_command, purert_command):
    status, output, _ = purert_command(
        "test", "--run", c_command("scn"), "--format", "scn", "--json"
    )
    result = json.loads(output)
    assert (status, result["findings"], result["failed"]) == (0, [], 0)
    assert {rule["status"] for rule in result["rules"]} == {"holds"}


def test_failures_are_grouped_by_the_cause_that_all_scenes_agree_on(purert_command, folder):
    (folder / "some").mkdir()
    for name in ("01-first-sphere", "18-mirror", "20-depth-limit"):
        shutil.copy(SCENES / "scn" / f"{name}.scn", "some")
    run = f"{BRUTE} {{scene}} {{out}} depth-too-shallow"
    status, output, _ = purert_command(
        "test", "--run", run, "--scenes", "some", "--junit", "j.xml", "--report", "r.html"
    )
    assert status == 1 and output.endswith("1 passed, 2 failed\n")
    assert [line for line in output.splitlines() if line.startswith("==")] == [
        "== depth-too-shallow: 2 scenes (reflection)"
    ]
    suite = ElementTree.parse("j.xml").find("testsuite")
    assert (suite.get("tests"), len(list(suite.iter("failure")))) == ("3", 2)
    assert Path("r.html").read_text().count('<a class="card') == 3


@pytest.mark.parametrize(
    ("body", "arguments"),
    [
        (f'{BRUTE} "$1" "$2"', "{scene} {out}"),
        (f'{BRUTE} "$1" out.ppm', "{scene}"),
        (f'{BRUTE} "$1" /dev/stdout', "{scene}"),
        (f'test "$3" = \'$PWD;16x12\' && {BRUTE} "$1" "$2"', "{scene} {out} $PWD;{width}x{height}"),
    ],
)
def test_where_the_picture_is_taken_from(body, arguments, own, purert_command, folder):
    assert purert_command(*own(body, arguments))[0] == 0
    assert sorted(path.name for path in folder.rglob("*")) == [
        "a {out} b.scn",
        "my scenes",
        "my tracer",
    ]


def test_a_relative_script_and_a_courses_conventions(own, purert_command, folder):
    shutil.copytree(Path(brute.__file__).parent, "src")
    words = [
        "test",
        "--scenes",
        "my scenes",
        "--run",
        f"{sys.executable} src/brute.py {{scene}} {{out}} pixel=corner",
    ]
    (folder / "c.toml").write_text('pixel = "corner"')
    assert (purert_command(*words)[0], purert_command(*words, "--conventions", "c.toml")[0]) == (
        1,
        0,
    )


@pytest.mark.parametrize(
    ("body", "cause", "words"),
    [
        ("exit 3", "crash", "exit status 3"),
        ("kill -SEGV $$", "crash", "signal 11"),
        ("yes", "output-flood", "32 MiB"),
        ('yes > "$2"', "output-flood", "32 MiB"),
        ("touch other.ppm", "no-picture", "It wrote other.ppm"),
        ('mkfifo "$2"', "no-picture", "Nothing was written"),
        ('echo P6 1 1 255 > "$2"', "truncated-picture", "truncated"),
    ],
)
def test_faults_are_reported_as_such(body, cause, words, own, purert_command):
    status, output, _ = purert_command(
        *own(f"printf 'oh <no>\\033[2J' >&2\n{body}"), "--junit", "j.xml"
    )
    assert status == 1 and f"== {cause}: 1 scene" in output and words in output
    assert "oh <no>\\x1b[2J" in ElementTree.parse("j.xml").find(".//failure").text


def test_a_time_out_ends_the_whole_process_group(own, purert_command, folder):
    output = purert_command(*own(f"sleep 300 & echo $! > {folder}/pid; wait"), "--timeout", "1")[1]
    assert "== timeout: 1 scene" in output
    eventually(lambda: parent_of(int(Path("pid").read_text())) is None)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_an_interrupt_ends_the_programs_and_clears_up(name, own, folder):
    number = getattr(signal, name)
    words = own(f"sleep 300 & echo $! $PWD > {folder}/p; mv {folder}/p {folder}/pid; wait")
    with subprocess.Popen([*PURERT, *words], stderr=subprocess.PIPE, text=True) as run:
        eventually(Path("pid").exists)
        run.send_signal(number)
        assert run.wait(60) == 128 + number and "Traceback" not in run.stderr.read()
    pid, scratch = Path("pid").read_text().split()
    eventually(lambda: parent_of(pid) is None)
    assert not Path(scratch).parent.exists()


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("./nothing {scene}", "was not found"),
        ("true", "{scene} is missing"),
        ("true {scene} {output}", "did you mean 'out'"),
        ("true {scene} > {out}", "needs a shell"),
        ("true '{scene}", "no closing quotation"),
    ],
)
def test_commands_that_cannot_work(run, message, purert_command):
    status, _, errors = purert_command("test", "--run", run, "--format", "scn")
    assert status == 2 and message in errors


def test_a_file_that_is_only_read_is_no_scene_and_goes_along(purert_command, folder):
    (folder / "main.cli").write_text(CLI.replace("sphere 0 0 0 1", "read part"))
    (folder / "part.cli").write_text("sphere 0 0 0 1\n")
    run = f"{BRUTE} {{scene}} {{out}} 20x20"
    assert purert_command("test", "--run", run, "--scenes", ".")[1].endswith("1 passed, 0 failed\n")
    assert (
        "not-judged"
        in purert_command("test", "--run", run.replace("20x20", "2x2"), "--scenes", ".")[1]
    )


@mutants.needs_cc
def test_forty_spheres_with_a_shadow_bug_shrink_to_three_or_fewer(
    c_command, purert_command, folder
):
    balls = (
        f"sphere {k % 20 / 3 - 3:.2f} {k // 20 / 2 - 2} {5 + k % 3} 0.31 0.8 0 0.9 0.6 0.3"
        for k in range(80, 120)
    )
    (folder / "a.scn").write_text(SCN_HEADER + "light 9 1 2 1 1 1\n" + "\n".join(balls))
    run = c_command(
        "scn", "share = v(share.x * through.x, share.y * through.y, share.z * through.z)", ""
    )
    status, output, _ = purert_command("shrink", "a.scn", "--run", run)
    least = load_scene("a-shrunk.scn", strict=True)
    assert (status, len(least.lights), least.depth) == (0, 1, 0) and len(least.objects) <= 3
    assert "no-shadows" in output
    status, _, errors = purert_command("shrink", "a-shrunk.scn", "--run", c_command("scn"))
    assert status == 2 and "nothing to shrink" in errors


def test_a_shrunk_scene_still_points_to_the_cause(purert_command, folder):
    # In the roundest colours the wrong sphere would be black, and a blank picture fits anything.
    balls = "sphere 1 0 3 1.2 0 0 0.9 0.6 0.3\nsphere 0 0 9 3 0 0 0.3 0.4 0.2\n"
    (folder / "a.scn").write_text(SCN_HEADER + balls)
    output = purert_command(
        "shrink", "a.scn", "--run", f"{BRUTE} {{scene}} {{out}} not-nearest-hit"
    )[1]
    assert "2 objects" in output and output.splitlines()[2].startswith(
        "  geometry: not-nearest-hit"
    )


def test_fuzz_passes_a_correct_program(purert_command):
    words = [
        "fuzz",
        "--run",
        f"{BRUTE} {{scene}} {{out}}",
        "--format",
        "rt2",
        "--seed",
        1,
        "--count",
        6,
    ]
    assert purert_command(*words) == (0, "Passed 6 random rt2 scenes from seed 1.\n", "")


def test_fuzz_shrinks_the_first_failure_and_its_command_replays_it(own, purert_command, folder):
    run = own('grep -q sphere "$1" && exit 1\nexit 2')[-1]
    status, output, _ = purert_command("fuzz", "--run", run, "--format", "scn", "--seed", 1)
    (found,) = folder.glob("fuzz-*.scn")
    assert status == 1 and [line.split()[0] for line in found.read_text().splitlines()[5:]] == [
        "sphere"
    ]
    assert purert_command(*shlex.split(output.split("To replay: purert")[1]))[:2] == (1, output)
