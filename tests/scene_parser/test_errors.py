"""Bad input names its file, its line and its cause; degenerate input never crashes."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purert import PurertError, limits, load_scene, render
from purert.pipelines import random_document
from purert.scene_parser import FORMATS, parse_document, write_document
from tests.support.scenes import CLI, RT2, SAMPLES, SCN, SURFACE, colour_of, from_text

BAD = [
    ("a.scn", "sphere", "spehre", r"7: .*did you mean 'sphere'"),
    ("a.scn", "1.5", "1,5", r"7: .*decimal comma"),
    ("a.scn", "-3", "\u22123", r"6: .*typographic minus"),
    ("a.scn", "1.5", "nan", r"7: .*not finite"),
    ("a.scn", "1.5", "-inf", r"7: .*not finite"),
    ("a.scn", "1.5", "1e308", r"7: .*radius is 1e308; expected"),
    ("a.scn", "1.5", "1_5", r"7: .*not a number"),
    ("a.scn", " 0.25", "", r"7: sphere has 8 values; expected 9 \(x, y, z, radius"),
    ("a.scn", "0.8", "1.8", r"7: .*diffuse is 1.8; expected a number from 0 to 1"),
    ("a.scn", "fov 60", "fov 180", r"3: .*from 1 to 179"),
    ("a.scn", "depth 3", "depth 2.5", r"2: .*whole number"),
    ("a.scn", "depth 3", "depth 151", r"2: .*0 to 150"),
    ("a.scn", "16 12", "0 12", r"4: .*width is 0"),
    ("a.scn", "16 12", "16000 16000", r"4: .*past the limit"),
    ("a.scn", "fov 60\n", "", r"1: 'fov' is missing"),
    ("a.scn", "fov 60\n", "fov 60\nfov 9\n", r"4: 'fov' is already on line 3"),
    ("a.scn", "-2 0 1 0", "-2 0 0 0", r"8: .*normal is \(0, 0, 0\)"),
    ("a.scn", "4 5 -3", "0 0 3", r"7: the light of line 6.*inside"),
    ("a.rt2", "NUM_SPHERES: 1", "NUM_SPHERES: 2", r"13: NUM_SPHERES is 2, but there are 1"),
    ("a.rt2", "CENTER", "CENTRE", r"15: .*did you mean 'CENTER'"),
    ("a.rt2", "RADIUS: 1.5\n", "", r"14: 'RADIUS' is missing"),
    ("a.rt2", "ENDSPHERE", "", r"14: .*never ends"),
    ("a.rt2", "ENDLIGHT\n", "", r"12: .*inside the LIGHT of line 6"),
    ("a.rt2", "0 -4 -5", "0 0 0", r"6: .*DIRECTION is \(0, 0, 0\)"),
    ("a.rt2", "INDEX: 1.5", "INDEX: 0", r"14: .*index 0"),
    ("a.rt2", "0.1 0.2 0.3", "0.1 0.2 3", r"3: .*blue is 3"),
    ("a.cli", "push\n", "", r"8: pop would remove the last matrix"),
    ("a.cli", SURFACE, "", r"7: .*expected 'surface' before it"),
    ("a.cli", "scale 1.5", "scale 0", r"8: .*singular"),
    ("a.cli", "scale 1.5 1 1", "scale 1,5 1 1", r"7: .*decimal comma"),
    ("a.cli", "scale 1.5 1 1", "rotate 30 0 0 0", r"7: .*axis of rotation"),
    ("a.cli", "scale 1.5 1 1", "lookat 0 5 0 0 0 0 0 1 0", r"7: .*'up'.*along the view"),
    ("a.cli", "scale 1.5 1 1", "scale 1e20 1 1\nscale 1e20 1 1", r"8: .*past the limit"),
    ("a.cli", "end\n", "", r"14: the polygon of line 10 is open"),
    ("a.cli", "begin\n", "", r"10: vertex is outside a polygon"),
    ("a.cli", "vertex 0 -1 -9\n", "", r"10: .*2 vertices"),
    ("a.cli", "translate", "translat", r"6: .*did you mean 'translate'"),
    ("a.cli", "write out", "fov &", r"15: .*ends after '&'"),
    ("a.nff", "p 3\n-3 -3 -1", "p 4\n-3 -3 -1", r"13: p 4 is followed by 9 numbers"),
    ("a.nff", "at 0 0 0", "at 0 -5 0", r"1: .*same point"),
    ("a.nff", "1.5 0 1 0.25", "1 0 -1 0.25", r"12: .*base and apex"),
    ("a.txt", "2\n200", "3\n200", r"1: the count is 3, but 2 triangles follow"),
    ("a.txt", ",1.5", "", r"2: triangle has 11 values; expected 12"),
    ("a.txt", "200,100", "256,100", r"2: .*red is 256; expected a whole number from 0 to 255"),
    ("a.txt", "0.5,-0.5,-1", "0,0,0", r"4: the light is \(0, 0, 0\)"),
    ("a.txt", "0.5,-0.5,-1\n", "", r"3: the light is missing"),
    ("a.txt", "1.5", "NaN", r"2: .*not finite"),
    ("a.txt", ",", ";", r"2: .*semicolons"),
]


@pytest.mark.parametrize(("name", "old", "new", "message"), BAD)
def test_bad_input(name, old, new, message):
    with pytest.raises(PurertError, match=f"^{name}:{message}"):
        from_text(SAMPLES[name].replace(old, new), name)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (SCN.encode("utf-16")[:-3] + b"x\x01\x02"[:2], "no text"),
        (b"file a.ppm\0\1", "NUL bytes"),
        (b"P6\n1 1\n255\nabc", "this is an image"),
        (b"\x89PNG\r\n\x1a\n\0\0", "this is an image"),
    ],
)
def test_files_that_are_no_scene(data, message, folder):
    (folder / "a.scn").write_bytes(data)
    with pytest.raises(PurertError, match=f"^a.scn: .*{message}"):
        load_scene("a.scn")


def test_a_folder_a_missing_file_and_a_huge_one(folder):
    with (folder / "big.scn").open("wb") as file:
        file.truncate(limits.MAX_SCENE_BYTES + 1)
    for name, message in ((".", "a folder"), ("no.scn", "No such file"), ("big.scn", "64 MiB")):
        with pytest.raises(PurertError, match=message):
            load_scene(name)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["read 1", "read 0"], r"1.cli:1: .*cycle: 0.cli -> 1.cli -> 0.cli"),
        (["read 7"], r"0.cli:1: cannot read '7'"),
        ([f"read {k + 1}" for k in range(40)], "32 nested reads"),
        ([f"read {k + 1}\n" * 10 for k in range(20)] + ["push"], "2,500,000 commands"),
    ],
)
def test_reads_that_would_never_end(files, message, folder):
    for number, text in enumerate(files):
        (folder / f"{number}.cli").write_text(text)
    with pytest.raises(PurertError, match=message):
        load_scene("0.cli")


def test_too_many_objects_or_lights(monkeypatch):
    with pytest.raises(PurertError, match=r"a:1008: .*1,000 lights"):
        from_text(SCN + "light 0 9 0 1 1 1\n" * 1000)
    monkeypatch.setattr(limits, "MAX_SCENE_OBJECTS", 1)
    with pytest.raises(PurertError, match=r"a:8: .*1 objects"):
        from_text(SCN)


@pytest.mark.parametrize(
    ("text", "old", "new", "same_as", "warning"),
    [
        (SCN, " 1.5 ", " -1.5 ", " 1.5 ", "negative radius"),
        (SCN, "0 0 3 1.5", "0 0 3 0", "0 0 -9e9 1", "radius is 0"),
        (CLI, "vertex 0 -1 -9", "vertex 0 -1 0", "vertex 0 -1 1e-6", "one line"),
    ],
)
def test_what_is_mended_with_a_warning(text, old, new, same_as, warning):
    scene = from_text(text.replace(old, new), size=(16, 12))
    assert warning in scene.warnings[0]
    assert render(scene) == render(from_text(text.replace(old, same_as), size=(16, 12)))


def test_warnings_of_warped_polygons_and_overlapping_glass():
    warped = from_text(CLI.replace("end", "vertex -3 1 -5\nend"))
    assert "fan of triangles" in warped.warnings[0] and len(warped.objects) == 3
    twice = RT2.replace("SPHERES: 1", "SPHERES: 2") + RT2[RT2.index("SPHERE\n") :]
    assert "overlaps" in from_text(twice).warnings[0]


@pytest.mark.parametrize("pixel", ["centre", "span"])
@pytest.mark.parametrize("fov", [1, 179])
def test_one_unlit_pixel_looks_straight_ahead(pixel, fov):
    text = (
        SCN.replace("fov 60", f"fov {fov}")
        .replace("light", "# light")
        .replace("depth 3", "depth 0")
    )
    scene = from_text(text, size=(1, 1), conventions={"pixel": pixel})
    assert render(scene).pixel(0, 0) == (51, 25, 12)  # ambient 0.2 of (1, 0.5, 0.25)


def test_no_objects_and_a_light_on_a_surface():
    assert render(from_text("bg 0.2 0.4 1", size=(1, 1))).pixel(0, 0) == (51, 102, 255)
    on_the_ball = from_text(f"light 0 0 -3\n{SURFACE}sphere 0 0 -4 1", size=(1, 1))
    assert colour_of(on_the_ball) == (0.1, 0.1, 0.1)


def survives(text, name):
    try:
        image = render(from_text(text, name, size=(5, 4)), jobs=1)
    except PurertError as error:
        assert re.match(rf"{name}(:\d+)?: ", str(error))
    else:
        assert image.size == (5, 4)


EXTREMES = [
    "0",
    "-0",
    "1",
    "-1",
    "1e30",
    "-1e30",
    "1e-30",
    "5e-324",
    "1e-170",
    "1e15",
    "1e308",
    "179",
]


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_extreme_numbers_give_a_picture_or_a_located_error(name, data):
    parts = re.split(r"(?<=[ ,\n])(-?[\d.]+)", SAMPLES[name])
    changes = st.tuples(st.sampled_from(range(1, len(parts), 2)), st.sampled_from(EXTREMES))
    for position, number in data.draw(st.lists(changes, min_size=1, max_size=4)):
        parts[position] = number
    survives("".join(parts), name)


@settings(max_examples=200)
@given(
    st.sampled_from(sorted(SAMPLES)), st.integers(0, 450), st.integers(0, 30), st.text(max_size=8)
)
def test_damaged_text_gives_a_picture_or_a_located_error(name, start, length, junk):
    survives(SAMPLES[name][:start] + junk + SAMPLES[name][start + length :], name)


@given(st.sampled_from(list(FORMATS)), st.integers(0, 2**40), st.floats(-1e30, 1e30))
def test_a_written_document_reads_back_equal(format, seed, number):
    document = random_document(format, seed)
    assert parse_document(write_document(document), format=format) == document
    # Any number at all survives, and is spelt as the strictest format wants it.
    text = write_document(parse_document(SCN.replace("4 5 -3", f"4 5 {number!r}")))
    assert parse_document(text).only("light").numbers[2] == number
    assert parse_document(text).warnings == ()


@pytest.mark.parametrize("top", ["", "# Blender\no Cube\n"])
def test_another_programs_file_is_called_no_scene(top):
    with pytest.raises(PurertError, match="this is no scene that purert knows"):
        from_text(top + "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n", "cube.obj")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_scene_is_the_same_however_it_is_saved(encoding, folder):
    (folder / "a.scn").write_text(SCN, encoding)
    assert load_scene("a.scn").objects == from_text(SCN).objects
