import json
import sys

import PIL.Image
import pytest

from purert import __version__, load_scene, render
from purert.commands import COMMANDS
from purert.pictures.image import ppm_parts
from tests.support.scenes import CLI, RT2, SAMPLES, SCN, SURFACE


@pytest.fixture(autouse=True)
def samples(folder):
    for name, text in SAMPLES.items():
        (folder / name).write_text(text)


def picture(name, **settings):
    return b"".join(ppm_parts(render(load_scene(name, **settings))))


def made(folder):
    return sorted(path.name for path in folder.iterdir() if path.name not in SAMPLES)


@pytest.mark.parametrize(
    ("name", "out"),
    [
        ("a.scn", "out.ppm"),
        ("a.cli", "out.ppm"),
        ("a.rt2", "a.ppm"),
        ("a.nff", "a.ppm"),
        ("a.txt", "a.ppm"),
    ],
)
def test_both_call_shapes(name, out, purert_command, folder):
    assert purert_command(name, "--size", "8x6") == (0, "", "")
    assert purert_command("--size", "8x6", name, "my picture.ppm") == (0, "", "")
    assert made(folder) == sorted([out, "my picture.ppm"])
    assert {(folder / n).read_bytes() for n in made(folder)} == {picture(name, size=(8, 6))}


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "BMP"])
def test_other_image_formats(kind, purert_command):
    purert_command("a.scn", f"a.{kind}")
    with PIL.Image.open(f"a.{kind}") as file:
        assert (file.format, file.tobytes()) == (kind, picture("a.scn")[-16 * 12 * 3 :])


def test_without_pillow_it_says_what_to_install(purert_command, monkeypatch, folder):
    monkeypatch.setitem(sys.modules, "PIL", None)
    status, _, errors = purert_command("a.scn", "a.png")
    assert (status, made(folder)) == (2, []) and "pip install pillow" in errors


def test_every_write_is_drawn_unless_out_is_given(purert_command, folder):
    (folder / "a.cli").write_text(CLI + "bg 1 1 1\nwrite second\n")
    purert_command("a.cli", "last.ppm", "--size", "4x4")
    assert made(folder) == ["last.ppm"]
    purert_command("a.cli", "--size", "4x4")
    last, first, second = ((folder / name).read_bytes() for name in made(folder))
    assert last == second != first


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.scn", "a.rt2"], "no name for a picture"),
        (["a.scn", "a.scn"], "replace its own scene"),
        (["a.scn", "missing/a.ppm"], "cannot write"),
        (["a.scn", "."], "this is a folder"),
        (["a.ppm", "a.scn"], "swapped"),
        (["chekc", "a.scn"], "did you mean 'check'"),
        (["a.scn", "--size", "99999x1"], "past the limit"),
        (["a.scn", "--depth", "151"], "0 to 150"),
        (["a.scn", "--set", "pixle=corner"], "did you mean 'pixel'"),
        (["a.scn", "--set", "gamma=0"], "0.01 to 100"),
        (["a.scn", "--set", "spot_cutoff=half", "--strict"], "no effect on the scn format"),
        (["a.txt", "--light", "0", "0", "0", "1", "1", "1"], "expected a direction"),
        (["a.txt", "--rotate", "nan", "0"], "rotate is nan"),
    ],
)
def test_refusals_come_before_any_drawing(words, message, purert_command, folder, monkeypatch):
    monkeypatch.setattr("purert.commands.render.render", lambda *_: pytest.fail("it drew"))
    status, output, errors = purert_command(*words)
    assert (status, output, made(folder)) == (2, "", []) and message in errors
    assert (folder / "a.rt2").read_text() == RT2


@pytest.mark.parametrize("name", ["../x.ppm", "{outside}/x.ppm", "link/x.ppm", "a.rt2"])
def test_a_scene_cannot_write_outside_or_over_other_files(
    name, purert_command, folder, tmp_path_factory
):
    outside = tmp_path_factory.mktemp("outside")
    (folder / "link").symlink_to(outside)
    (folder / "a.scn").write_text(SCN.replace("out.ppm", name.format(outside=outside)))
    assert purert_command("a.scn")[0] == 2
    assert not list(outside.iterdir()) and not (folder.parent / "x.ppm").exists()
    assert (folder / "a.rt2").read_text() == RT2


def test_conventions_from_a_file_and_from_flags(purert_command, folder):
    (folder / "c.toml").write_bytes(b'version = 1\rpixel = "corner"\r\ngamma = 2.2')
    purert_command("a.scn", "--conventions", "c.toml", "--set", "gamma=2")
    expected = picture("a.scn", conventions={"pixel": "corner", "gamma": 2})
    assert (folder / "out.ppm").read_bytes() == expected != picture("a.scn")
    for text, message in (
        ("\nlook = 'up'", "c.toml:2: look is"),
        ("version = 2", "reads 1"),
        ("a b", "TOML"),
    ):
        (folder / "c.toml").write_text(text)
        assert message in purert_command("a.scn", "--conventions", "c.toml")[2]


def test_stats(purert_command, folder):
    (folder / "b.cli").write_text(f"light 0 0 0\n{SURFACE}sphere 0 0 -9 8.9")
    counts = json.loads(purert_command("b.cli", "--size", "4x3", "--stats")[1])
    assert counts == {"eye_rays": 12, "eye_hits": 12, "reflected": 0, "refracted": 0, "shadow": 12}


def test_help_and_version(purert_command):
    assert purert_command("--version")[:2] == (0, f"purert {__version__}\n")
    overview = purert_command("--help")[1]
    for name in COMMANDS[1:]:
        assert f"purert {name}" in overview
        assert purert_command(name, "--help")[1].startswith(f"usage: purert {name}")
