"""Scene files, in two steps: text to a `Document`, and a document to scenes."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import PurePath
from types import MappingProxyType

from attrs import evolve

from purert.errors import InvalidValue, Place, PurertError, SceneError, expected_one_of, quoted
from purert.scene_parser import (
    cli,
    illinois,
    illinois_raster,
    json_text,
    nff,
    rt2,
    scn,
    triangles,
    ucsd,
    weekend,
)
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.format import (
    CERTAIN,
    TELLING_LINES,
    AnyScene,
    Format,
    Include,
    first_words,
)
from purert.scene_parser.reader import NUMBER, lines_of, uncommented

__all__ = [
    "EXTENSIONS",
    "FORMATS",
    "AnyScene",
    "Document",
    "Statement",
    "build_scenes",
    "expressed",
    "format_named",
    "looks_like_a_scene",
    "parse_document",
    "write_document",
]

FORMATS: Mapping[str, Format] = MappingProxyType(
    {
        format.name: format
        for format in (
            scn.FORMAT,
            rt2.FORMAT,
            *cli.FORMATS,
            nff.FORMAT,
            ucsd.FORMAT,
            illinois.FORMAT,
            illinois_raster.FORMAT,
            triangles.FORMAT,
            weekend.FORMAT,
            json_text.FORMAT,
        )
    }
)
EXTENSIONS = tuple(dict.fromkeys(format.extension for format in FORMATS.values()))

# The second is what a PNG's first bytes become when they are read as text.
_PICTURE_START = re.compile(
    r"P[1-7]\s+[\d#]|.PNG\s|II\*\0|MM\0\*|BM.{0,4}\0\0\0|GIF8|.{4}\0.(JFIF|Exif)", re.DOTALL
)


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InvalidValue(f"unknown format {quoted(name)}; {expected_one_of(name, FORMATS)}")
    return FORMATS[name]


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
        raise SceneError(Place(file), "this has NUL bytes, as a binary file does; expected text")
    if not text.strip():
        raise SceneError(Place(file), "the file is empty; expected a scene")
    if format:
        return format_named(format).parse(text, file, include)
    found, unknown = recognised(text, file), "this is no scene that purert knows"
    if found is None:
        raise SceneError(Place(file, 1), f"{unknown}; expected {', '.join(FORMATS)}")
    try:
        return (found.parse_any_dialect or found.parse)(text, file, include)
    except SceneError as error:
        # Another program's file may share a keyword or two, but then it fails at its first line.
        first = next((at for line, at in lines_of(text, file) if uncommented(line)), None)
        if (
            error.place != first
            or _owner_of(file)
            or found.recognise(text, first_words(text)) >= CERTAIN
        ):
            raise
        raise SceneError(error.place, f"{unknown}; expected {', '.join(FORMATS)}") from None


def _owner_of(file: str) -> Format | None:
    extension = PurePath(file).suffix.lower()
    return next(
        (f for f in FORMATS.values() if f.owns_extension and f.extension == extension), None
    )


def recognised(text: str, file: str) -> Format | None:
    """The format that owns the file's extension, or else the one that is surest of its text."""
    if owner := _owner_of(file):
        return owner
    words = first_words(text)
    scores = {name: format.recognise(text, words) for name, format in FORMATS.items()}
    best = max(scores, key=lambda name: scores[name])
    return FORMATS[best] if scores[best] else None


def looks_like_a_scene(text: str, file: str) -> bool:
    """Prose may start a line with a keyword or a number too, but a scene's words are mostly numbers."""
    if _owner_of(file):
        return True
    lines = islice(lines_of(text, file), TELLING_LINES)
    words = [word for line, _ in lines for word in re.split(r"[\s,;:]+", uncommented(line)) if word]
    numbers = sum(bool(NUMBER.fullmatch(word)) for word in words)
    return 2 * numbers >= len(words) and recognised(text, file) is not None


def build_scenes(document: Document) -> tuple[AnyScene, ...]:
    """A scene for each picture that a document asks for, under its format's own conventions."""
    return format_named(document.format).build(document)


def write_document(document: Document) -> str:
    """Text in the strict syntax of the document's format, which reads back as an equal document."""
    return format_named(document.format).write(document)


def expressed(scene: AnyScene, format: str, spelt: Callable[[float], float] = float) -> Document:
    """A scene in a format's words, as nearly as it can say it, with each number as `spelt` gives it."""
    statements = format_named(format).express(scene)
    return Document(
        format,
        tuple(evolve(s, numbers=tuple(spelt(n) + 0.0 for n in s.numbers)) for s in statements),
        textures={each.name: each for each in scene.textures},
    )


def made_up(scene: AnyScene, format: str, digits: int = 3) -> Document:
    """The same for a scene of purert's own, whose numbers are to be read by people."""
    return expressed(scene, format, partial(round, ndigits=digits))
