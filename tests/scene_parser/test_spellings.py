"""Files as people save them give the clean file's scene."""

import re

import pytest

from purert import PurertError, load_scene
from tests.support.scenes import RT2, SAMPLES, SCN, from_text

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "lone CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t").replace(",", ",\t"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "blanks at both ends": lambda text: text.replace("\n", " \t\n  "),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no final newline": str.rstrip,
    "other case": lambda text: re.sub(r"(?m)^\w+", lambda word: word[0].swapcase(), text),
    "accents in a comment": lambda text: "# scène à Zoë\n" + text,
    "plus signs": lambda text: re.sub(r"(?<=[ ,])(?=\d)", "+", text),
    "trailing points": lambda text: re.sub(r"(?<=[ ,])(\d+)(?=[ ,\n])", r"\1.", text),
    "bare fractions": lambda text: re.sub(r"(?<=[ ,])0\.", ".", text),
    "exponents": lambda text: text.replace("1.5", "1500E-3").replace("0.25", "2.5e-1"),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", SAMPLES)
def test_as_people_save_them(name, way, folder):
    path = folder / f"ma scène {name}"
    path.write_bytes(SAVED[way](SAMPLES[name]).encode())
    assert load_scene(path) == from_text(SAMPLES[name], name)


def test_a_comment_in_another_encoding_is_still_a_comment(folder):
    (folder / "a.rt2").write_bytes("# scène\n".encode("latin-1") + RT2.encode())
    assert load_scene("a.rt2") == from_text(RT2)


def test_rt2_fields_in_another_order_or_with_a_blank_before_the_colon():
    lines = RT2.splitlines()
    shuffled = [*lines[12:14], *lines[23:13:-1], lines[24], *lines[4:12], *lines[3::-1]]
    assert from_text("\n".join(shuffled).replace(":", " :")) == from_text(RT2)


def test_scn_warns_of_spellings_that_its_handout_does_not_list():
    assert from_text(SCN).warnings == ()
    loose = SCN.replace("1.5", "15e-1").replace("0.5 0.1", ".5 0.1")
    (warning,) = from_text(loose).warnings
    assert re.match(r"a:7: .*spells numbers.*1 more", warning)
    with pytest.raises(PurertError, match=r"a:7: .*--strict"):
        from_text(loose, strict=True)
