"""Commands, folders and names as people really have them."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from purert import PurertError, SceneError, render, save_image
from purert.scene_parser import solids
from purert.system.files import files_under, remove_tree
from purert.system.processes import ending
from tests.support import brute
from tests.support.processes import needs_linux
from tests.support.scenes import CLI, SCN, TRIANGLES, from_text

PYTHON = f'"{sys.executable}"'


@pytest.fixture
def scenes(folder):
    (folder / "scenes").mkdir()
    (folder / "scenes" / "a.scn").write_text(SCN)
    return ["test", "--scenes", "scenes", "--run"]


@pytest.mark.parametrize("flags", [[], ["--in-place"]])
def test_a_module_and_its_data_are_found_as_they_would_be_at_home(
    flags, scenes, purert_command, folder
):
    shutil.copytree(Path(brute.__file__).parent, "tracer")
    Path("tracer/__main__.py").write_text(
        "import sys\nfrom .brute import Tracer\n"
        "open(sys.argv[2], 'wb').write(Tracer(sys.argv[1], open('switches').read().split()).ppm())\n"
        "open('litter', 'w')\n"
    )
    Path("switches").write_text("float32 lift")
    assert purert_command(*scenes, PYTHON + " -m tracer {scene} {out}", *flags)[0] == 0
    assert Path("litter").exists() == bool(flags) and Path("tracer/brute.py").exists()


@pytest.mark.skipif(not shutil.which("javac"), reason="there is no Java compiler")
@pytest.mark.parametrize(
    "run", ["java Main", f"java -cp lib.jar{os.pathsep}. Main", "java -cp ../home Main"]
)
def test_java(run, scenes, purert_command, folder, monkeypatch, java_class):
    shutil.copy(java_class, folder)
    save_image("right.ppm", render(from_text(SCN)))
    (folder / "home").mkdir()
    for name in ("Main.class", "scenes"):
        shutil.move(name, "home")
    shutil.move("right.ppm", "home/right.bin")
    monkeypatch.chdir("home")
    assert purert_command(*scenes, run + " {scene} {out}")[0] == 0


@pytest.fixture(scope="session")
def java_class(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    (folder / "Main.java").write_text(
        "import java.nio.file.*;\npublic class Main { public static void main(String[] a) throws Exception"
        ' { Files.copy(Path.of("right.bin"), Path.of(a[1])); } }\n'
    )
    subprocess.run(["javac", "Main.java"], cwd=folder, check=True)
    return folder / "Main.class"


def test_the_users_own_picture_is_not_written_over(scenes, purert_command):
    Path("out.ppm").write_text("mine")
    Path("draw.py").write_text("open('out.ppm', 'w').write('theirs')")
    purert_command(*scenes, PYTHON + " draw.py {scene}")
    assert Path("out.ppm").read_text() == "mine"


@needs_linux
@pytest.mark.parametrize("run", ["./run.sh", "sh run.sh"])
def test_a_script_with_crlf_line_ends(run, scenes, purert_command):
    Path("run.sh").write_bytes(b"#!/bin/sh\r\nset -e\r\ntrue\r\n")
    Path("run.sh").chmod(0o755)
    assert "has Windows (CRLF) line ends" in "".join(
        purert_command(*scenes, run + " {scene} {out}")[1:]
    )


def test_a_time_out_ends_the_programs_children_on_any_system(scenes, purert_command, folder):
    beat = (
        f"import time\nfor _ in range(600): open({str(folder / 'beats')!r}, 'a').write('.'); "
        "time.sleep(0.05)"
    )
    Path("child.py").write_text(beat)
    Path("parent.py").write_text(
        "import subprocess, sys\nsubprocess.run([sys.executable, 'child.py'])"
    )
    assert (
        "timeout" in purert_command(*scenes, PYTHON + " parent.py {scene} {out}", "--timeout", 2)[1]
    )
    before = Path("beats").stat().st_size
    time.sleep(0.3)
    assert 0 < before == Path("beats").stat().st_size


def test_windows_crashes_and_quotes_are_put_into_words(scenes, purert_command):
    assert "an access violation" in ending(3221225477) and "0xC00000FD" in ending(3221225725)
    assert (
        "cmd.exe does not know single quotes"
        in purert_command(*scenes, "'tracer", "{scene}", "{out}'")[2]
    )


def test_a_pattern_that_no_shell_has_expanded(purert_command, folder):
    Path("a.scn").write_text(SCN)
    for name in ("a.ppm", "b.ppm"):
        purert_command("a.scn", name)
    assert purert_command("check", "a.scn", "*.ppm")[1].endswith("2 of 2 passed\n")


@pytest.mark.parametrize(
    "command",
    [
        "check a.cli a.ppm --conventions c.toml --csv c.toml",
        "check a.cli a.ppm --report part.cli",
        "check a.cli a.ppm --save-conventions part.cli",
        "check a.cli a.ppm --csv other-name",
        "check a.cli a.ppm --mask m.ppm --diff m.ppm",
        "test --scenes . --run RUN --junit draw.py",
        "test --scenes . --run RUN --report part.cli",
        "test --scenes . --run RUN --conventions c.toml --gradescope c.toml",
        "shrink a.cli draw.py --run RUN",
        "shrink a.cli c.toml --run RUN --conventions c.toml",
        "a.cli other-name",
    ],
)
def test_no_output_replaces_an_input(command, purert_command, folder):
    Path("a.cli").write_text(CLI.replace("sphere 0 0 0 1", "read part"))
    Path("part.cli").write_text("sphere 0 0 0 1\n")
    Path("c.toml").write_text("gamma = 1\n")
    Path("draw.py").write_text("pass\n")
    os.link("part.cli", "other-name")
    for name in ("a.ppm", "m.ppm"):
        purert_command("a.cli", name, "--size", "20x20")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    words = [
        PYTHON + " draw.py {scene} {out}" if word == "RUN" else word for word in command.split()
    ]
    status, _, errors = purert_command(*words)
    assert status == 2 and "expected another name" in errors
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_saving_conventions_adds_to_the_file(purert_command):
    Path("a.scn").write_text(SCN)
    Path("c.toml").write_text('gamma = 2.2\naccept = ["rounding"]\n[points]\na = 2\n')
    purert_command("a.scn", "a.ppm", "--set", "gamma=2.2", "--set", "pixel=corner")
    purert_command(
        "check", "a.scn", "a.ppm", "--conventions", "c.toml", "--save-conventions", "c.toml"
    )
    assert Path("c.toml").read_text() == (
        'gamma = 2.2\naccept = ["rounding"]\npixel = "corner"\n[points]\na = 2\n'
    )


def test_save_image_refuses_a_format_that_it_would_not_write(folder):
    with pytest.raises(PurertError, match=r"does not write \.jpg"):
        save_image("x.jpg", render(from_text(SCN)))
    assert not list(folder.iterdir())


@pytest.mark.parametrize("text", [SCN, CLI, TRIANGLES])
@pytest.mark.parametrize("end", ["\x1a", "\r\n\x1a\r\n"])
def test_a_scene_may_end_in_ctrl_z(text, end):
    assert from_text(text.rstrip() + end) == from_text(text)


def test_what_is_no_scene_is_skipped_with_a_note(scenes, purert_command):
    Path("scenes/README.txt").write_text(
        "3 scenes for you to try.\nsphere and plane are all you need\n"
    )
    Path("scenes/._a.scn").write_bytes(b"\0\5\x16\7\0\2")
    status, output, errors = purert_command(
        *scenes, f'{PYTHON} "{brute.__file__}" {{scene}} {{out}}'
    )
    assert (status, errors.count("this is no scene, so it is skipped")) == (
        0,
        2,
    ) and "1 passed" in output
    Path("scenes/b.txt").write_text(TRIANGLES.replace("2", "3", 1))
    assert "b.txt:1: warning: the count is 3" in purert_command(*scenes, PYTHON + " {scene}")[2]


def test_a_fanned_polygons_triangles_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(solids, "MAX_SCENE_OBJECTS", 10)
    warped = "".join(f"vertex {k} {k * k} {k % 2}\n" for k in range(13))
    with pytest.raises(SceneError, match=r"a\.cli:2: this is past the limit of 10 objects"):
        from_text(f"surface 0 0 0 1 1 1 0 0 0 1 0 0\nbegin\n{warped}end\n", "a.cli")


@needs_linux
def test_very_deep_folders(scenes, purert_command, folder, monkeypatch):
    os.chdir("scenes")
    for _ in range(2500):
        os.mkdir("d")
        os.chdir("d")
    os.chdir(folder)
    try:
        assert [path.name for path in files_under(Path("scenes"))] == ["a.scn"]
        Path("dig.py").write_text("import os\nfor _ in range(2500): os.mkdir('d'); os.chdir('d')")
        assert "no-picture" in purert_command(*scenes, PYTHON + " dig.py {scene} {out}")[1]
    finally:
        remove_tree(folder / "scenes")
    assert not Path("scenes").exists()


@needs_linux
@pytest.mark.parametrize(
    "words", [["NAME.scn"], ["check", "a.scn", "NAME"], ["a.scn", "b.ppm", "NAME"], ["w/NAME"]]
)
def test_escape_codes_in_a_name_never_reach_the_terminal(words, purert_command):
    name = "a\x1b]0;title\x07\x9b2J"
    Path("a.scn").write_text(SCN)
    Path("w").mkdir()
    Path("w", name).write_text(SCN.replace("0.8", ".8"))  # which gives a warning
    printed = "".join(purert_command(*(word.replace("NAME", name) for word in words))[1:])
    assert "\\x1b" in printed and not {"\x1b", "\x07", "\x9b"} & set(printed)
