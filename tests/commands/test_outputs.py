"""No command replaces a file of the user's, and each replaces its own earlier output."""

import json
from pathlib import Path

import pytest

from purert.loading.course import load_course
from tests.support.processes import needs_linux
from tests.support.scenes import SCN

pytestmark = needs_linux
COMMANDS = [
    "check a.scn wrong.ppm --diff OUT.ppm",
    "check a.scn right.ppm --diff OUT.png",
    "check a.scn wrong.ppm --csv OUT.csv",
    "check a.scn wrong.ppm --report OUT.html",
    "test --scenes a.scn --run RUN --junit OUT.xml",
    "test --scenes a.scn --run RUN --report OUT.html",
    "test --scenes a.scn --run RUN --gradescope OUT.json",
    "grade ann --scenes a.scn --pictures {folder}/a.ppm --csv OUT.csv",
    "grade ann --scenes a.scn --pictures {folder}/a.ppm --report OUT.html",
    "shrink a.scn OUT.scn --run RUN",
]


@pytest.fixture
def run(purert_command):
    Path("a.scn").write_text(SCN)
    Path("ann").mkdir()
    purert_command("a.scn", "right.ppm")
    purert_command("a.scn", "wrong.ppm", "--set", "gamma=2.2")
    return lambda line: purert_command(*(w.replace("RUN", "false {scene}") for w in line.split()))


@pytest.mark.parametrize("command", COMMANDS)
def test_only_purerts_own_output_is_replaced(command, run):
    out = Path(next(word for word in command.split() if "OUT" in word))
    assert run(command)[0] < 2 and run(command)[0] < 2
    if out.suffix in (".ppm", ".png"):
        run(f"a.scn {out} --set gamma=0.1")  # as dark as a difference
    else:
        out.write_text(SCN.replace("16 12", "17 13"))
    mine = out.read_bytes()
    status, _, errors = run(command)
    assert (status, out.read_bytes()) == (2, mine) and "not replaced" in errors


def test_a_difference_from_elsewhere_is_known_by_its_colours(run, monkeypatch):
    run("check a.scn wrong.ppm --diff d.ppm")
    monkeypatch.setenv("XDG_CACHE_HOME", "other")
    assert run("check a.scn wrong.ppm --diff d.ppm")[0] == 1


HAND_WRITTEN = """\
# Week 3
accept = ["rounding"]
plane_sign = "minus"
epsilon = 0.002  # as the handout says

# The marks
[points]
a = 2
"""


@pytest.mark.parametrize(
    "command",
    ["check a.scn wrong.ppm", "grade . --scenes a.scn --pictures {folder}/wrong.ppm"],
)
def test_saving_conventions_keeps_what_was_written_by_hand(command, run):
    Path("c.toml").write_text(HAND_WRITTEN)
    run(f"{command} --save-conventions c.toml")
    lost = set(HAND_WRITTEN.splitlines()) - set(Path("c.toml").read_text().splitlines())
    assert lost == {'plane_sign = "minus"'}  # under which the picture would fail
    assert load_course("c.toml").conventions == {"gamma": 2.2, "epsilon": 0.002}


def test_a_file_that_is_no_course_file_is_left_alone(run):
    Path("c.toml").write_text("[project]\nname = 'mine'\n")
    assert run("check a.scn wrong.ppm --save-conventions c.toml")[0] == 2
    assert Path("c.toml").read_text() == "[project]\nname = 'mine'\n"


def test_gradescope_hears_of_a_missing_program(purert_command):
    words = ["--run", "./none {scene}", "--gradescope", "r.json", "--visibility", "hidden"]
    assert purert_command("test", "--format", "scn", *words)[0] == 2
    results = json.loads(Path("r.json").read_text())
    assert (results["score"], results["visibility"]) == (0, "hidden")
    assert "was not found" in results["output"]
