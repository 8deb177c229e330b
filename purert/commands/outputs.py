"""Making sure, before the work starts, that a command's files can be written and harm nothing."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from types import MappingProxyType

from purert.errors import PurertError
from purert.pictures.files import READ_EXTENSIONS, check_image_path, read_picture
from purert.pictures.ppm_reader import Candidate
from purert.reports.difference import is_a_difference
from purert.system.files import check_writable, explained, identity, is_stream

Names = Iterable[str | Path | None]  # None stands for a file that was not asked for
Outputs = Mapping[str, Names]  # by their kind: one of those below, "diff", "scene" or "course"

# How each kind of text that purert writes begins.
_STARTS = MappingProxyType(
    {
        "csv": rb'(\xef\xbb\xbf)?("folder","score"|image,verdict,cause),',
        "page": rb"<!doctype html>.*<style>:root { color-scheme",
        "junit": rb'<\?xml .*<testsuite name="purert"',
        "results": rb'{"score": ',
    }
)


def check_outputs(inputs: Names, outputs: Outputs) -> None:
    """An output replaces no input under any name, and no file but purert's own of the same kind."""
    read = {identity(name) for name in inputs if name is not None}
    written: set[object] = set()
    for kind, names in outputs.items():
        for path in (Path(name) for name in names if name is not None):
            file = identity(path)
            if (file in read and path.is_file()) or (
                file in read | written and not is_stream(path)
            ):
                raise PurertError(f"{path}: this command uses that file; expected another name")
            written.add(file)
            if kind != "diff" and path.suffix.lower() in READ_EXTENSIONS:
                raise PurertError(f"{path}: this is a picture's name; expected one for a text file")
            (check_image_path if kind == "diff" else check_writable)(path)
            if not _may_be_replaced(path, kind):
                raise PurertError(
                    f"{path}: purert did not write this file, so it is not replaced; "
                    "expected another name, or remove it first"
                )


def _may_be_replaced(path: Path, kind: str) -> bool:
    if not path.is_file() or is_stream(path) or not path.stat().st_size or kind == "course":
        return True  # a course file is added to
    if kind in _STARTS:
        with explained(path, "read"), path.open("rb") as file:
            return re.match(_STARTS[kind], file.read(2**14), re.DOTALL) is not None
    with suppress(OSError):
        if _note_of(path).read_text() == _digest(path):
            return True
    if kind == "diff":
        picture = read_picture(path)
        return isinstance(picture, Candidate) and is_a_difference(picture.image)
    return re.fullmatch(r".*-shrunk|fuzz-\d+", path.stem) is not None


def remember(path: Path) -> None:
    """A scene or a picture has no room for a signature, so its hash is kept in the user's cache."""
    with suppress(OSError):
        if not is_stream(path):
            _note_of(path).parent.mkdir(parents=True, exist_ok=True)
            _note_of(path).write_text(_digest(path))


def _note_of(path: Path) -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(cache, "purert", sha256(os.fsencode(os.path.realpath(path))).hexdigest())


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PurertError(f"{path}: cannot make this folder: {error.strerror}") from None
