"""Scene files, in two steps: text to a `Document`, and a document to scenes."""

import re
from itertools import islice
from pathlib import PurePath
from types import MappingProxyType

from purert.conventions import DEFAULTS
from purert.errors import Place, PurertError, SceneError
from purert.scene_parser import cli, cli_machine, nff, rt2, scn, triangles
from purert.scene_parser.cli import Include
from purert.scene_parser.cli_dialects import DIALECTS
from purert.scene_parser.document import Document, Statement, write_lines
from purert.scene_parser.reader import lines_of, uncommented
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene

__all__ = [
    "EXTENSIONS",
    "FORMATS",
    "AnyScene",
    "Document",
    "Statement",
    "build_scenes",
    "extension_of",
    "parse_document",
    "write_document",
]

AnyScene = Scene | TriangleScene

FORMATS = tuple(DEFAULTS)
EXTENSIONS = (".scn", ".rt2", ".cli", ".nff", ".txt")

_PARSERS = MappingProxyType(
    {"scn": scn.parse, "rt2": rt2.parse, "nff": nff.parse, "triangles": triangles.parse}
)
# The second is what a PNG's first bytes become when they are read as text.
_PICTURE_START = re.compile(
    r"P[1-7]\s+[\d#]|.PNG\s|II\*\0|MM\0\*|BM.{0,4}\0\0\0|GIF8|.{4}\0.(JFIF|Exif)", re.DOTALL
)


def extension_of(format: str) -> str:
    return ".txt" if format == "triangles" else "." + format[:3]


def _nothing_to_include(asking: str, name: str) -> tuple[str, str]:
    raise PurertError("this scene is not from a file, so it has none beside it")


def parse_document(
    text: str,
    file: str = "<scene>",
    format: str | None = None,
    include: Include = _nothing_to_include,
) -> Document:
    """Read a scene's text. Without a format, the extension decides, or else the content."""
    if _PICTURE_START.match(text):
        raise SceneError(
            Place(file), "this is an image; expected a scene (are the arguments swapped?)"
        )
    if "\0" in text:
        raise SceneError(
            Place(file), "this has NUL bytes, as UTF-16 or a binary file does; expected UTF-8 text"
        )
    if not text.strip():
        raise SceneError(Place(file), "the file is empty; expected a scene")
    extension = PurePath(file).suffix.lower()
    family = format or (extension[1:] if extension[1:] in FORMATS else _family_of(text, file))
    if family in DIALECTS:
        return cli.parse(text, file, format, include)
    return _PARSERS[family](text, file)


def _family_of(text: str, file: str) -> str:
    """The format that knows the first words of the most lines at the top of the file."""
    lines = (uncommented(line).replace(":", " ").split() for line, _ in lines_of(text, file))
    starts = [words[0].lower() for words in islice(filter(None, lines), 40)]
    if starts and re.match(r"[+\-\u2212]?\.?\d", starts[0]):
        return "triangles"
    keywords = {
        "cli": {keyword for dialect in DIALECTS.values() for keyword in dialect.commands},
        "scn": {"file", *scn.LAYOUTS},
        "rt2": {keyword.lower() for keyword in rt2.KEYWORDS},
        "nff": set(nff.KEYWORDS),
    }
    known = {family: sum(start in words for start in starts) for family, words in keywords.items()}
    if not any(known.values()):
        raise SceneError(
            Place(file, 1), f"this is no scene that purert knows; expected {', '.join(FORMATS)}"
        )
    return max(known, key=lambda family: known[family])


def build_scenes(document: Document) -> tuple[AnyScene, ...]:
    """A scene for each picture that a document asks for, under its format's own conventions."""
    if document.format in DIALECTS:
        return cli_machine.build(document)
    if document.format == "triangles":
        return triangles.build(document)
    return {"scn": scn.build, "rt2": rt2.build, "nff": nff.build}[document.format](document)


def write_document(document: Document) -> str:
    """Text in the strict syntax of the document's format, which reads back as an equal document."""
    return {"rt2": rt2.write, "triangles": triangles.write}.get(document.format, write_lines)(
        document
    )
