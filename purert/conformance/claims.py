"""What a program is said to implement, where a file of its author's may list that."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from purert.conformance.hand_ins import handed_in
from purert.errors import PurertError, quoted
from purert.rules.ladder import features_named
from purert.system.files import read_text

MOST_BYTES, MOST_REMARKS = 2**16, 5
# Some lists name a course's scenes, and not its electives.
_AROUND_A_SCENE = re.compile(r"^(.*/)?(mp)?ray[-_]|shadow-|\d*(\.txt|\.png)?$")
_SCENES = {"view": "camera", "neglight": "bulb", "shine": "reflect", "trans": "refract"}
_CORE_SCENES = ("overlap", "behind", "basic")


class Claims(NamedTuple):
    words: tuple[str, ...] | None = None  # None claims everything
    remarks: tuple[str, ...] = ()


def is_list(word: str) -> bool:
    return word.lower().endswith(".txt")


def claims_of(
    words: Sequence[str], folder: Path, format: str, find: Callable[[Path, Path], Path] = handed_in
) -> Claims:
    """A word that ends in .txt is a file in `folder`, which lists what there is besides the core."""
    if not words:
        return Claims()
    claimed, remarks = [word for word in words if not is_list(word)], []
    for name in filter(is_list, words):
        claimed.append("core")
        try:
            text = read_text(find(folder, folder / name), MOST_BYTES)
        except PurertError as error:
            why = str(error).rpartition(": ")[2].partition(";")[0]
            remarks.append(f"{name} claims nothing, as {why}.")
            continue
        for number, line in enumerate(text.lower().splitlines(), 1):
            for given in re.findall(r"\w[\w./-]*", line.partition("#")[0]):
                word = _AROUND_A_SCENE.sub("", given.rstrip("."))
                word = "core" if word in _CORE_SCENES else _SCENES.get(word, word)
                try:
                    features_named(word, format)
                    claimed.append(word)
                except PurertError:
                    remarks.append(
                        f"{name}:{number}: {quoted(given)} is no elective, so it is left out."
                    )
    return Claims(tuple(claimed), tuple(remarks[:MOST_REMARKS]))
