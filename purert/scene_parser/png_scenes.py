"""What the formats of Illinois's CS 418 share: `png` comes first, and unknown lines are ignored."""

from collections.abc import Callable

from attrs import evolve

from purert.errors import Place, SceneError, expected_one_of, quoted
from purert.scene_parser.document import Document, Statement, summarise
from purert.scene_parser.format import Format
from purert.scene_parser.lines import case_warnings, commands_in
from purert.scene_parser.reader import SIZE, Words, read_name, read_statement, within_limits

MOST_UNKNOWN = 20  # lines that get a warning


def parse_png_scene(
    format: Format, read: Callable[[Words], Statement], text: str, file: str
) -> Document:
    statements: list[Statement] = []
    unknown: list[tuple[Place, str]] = []
    for words in within_limits(commands_in(text, file, format.keywords), format.roles):
        keyword, _, place = words
        if keyword not in format.keywords:
            if len(unknown) < MOST_UNKNOWN:
                nearest = expected_one_of(keyword, format.keywords)
                unknown.append((place, f"{quoted(keyword)} is unknown, and is ignored; {nearest}"))
        elif not statements:
            statements.append(_header(words))
        elif keyword == "png":
            raise SceneError(place, "this is a second 'png'; expected it only once, first")
        else:
            statements.append(read_name(words, "a file") if keyword == "texture" else read(words))
    if not statements:
        _header(Words("", [], Place(file, 1)))
    warnings = summarise([*unknown, *case_warnings(text, statements)])
    return Document(format.name, tuple(statements), Place(file), warnings)


def _header(words: Words) -> Statement:
    keyword, rest, place = words
    if keyword != "png":
        raise SceneError(place, "'png' is missing; expected it before all else")
    if len(rest) != 3:
        raise SceneError(place, f"png has {len(rest)} values; expected 3 (width, height, name)")
    return evolve(read_statement(words._replace(rest=rest[:2]), SIZE), text=rest[2])
