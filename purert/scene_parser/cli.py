"""The `.cli` format, from text to a document: lines, `read`, and which dialect a file is in."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

from purert.errors import Place, PurertError, SceneError, quoted
from purert.limits import MAX_READ_NESTING, MAX_STATEMENTS
from purert.scene_parser import cli_machine
from purert.scene_parser.cli_dialects import DIALECTS, NAMED, ROLES
from purert.scene_parser.cli_writing import express
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.format import Format, Include, by_keywords
from purert.scene_parser.reader import (
    DECIMAL_COMMA,
    Words,
    lines_of,
    read_statement,
    uncommented,
    unknown_keyword,
    within_limits,
)

LATER_CAMERA = ("eye", "uvw")
_OLDEST = next(iter(DIALECTS))


def parse(dialect: str | None, text: str, file: str, include: Include) -> Document:
    """Read a file, and in place of each `read` the file that it names."""
    commands = list(within_limits(_expand(text, file, include), ROLES))
    for keyword, _, place in commands:
        if keyword in LATER_CAMERA:
            raise SceneError(
                place,
                f"'{keyword}' belongs to the course's later dialect, with eye and uvw, "
                "which purert does not read",
            )
    name = dialect or _dialect_of(commands, file)
    statements = (_read(words, name) for words in commands)
    return Document(name, tuple(s for s in statements if s.keyword != "read"), Place(file))


def _commands(text: str, file: str) -> Iterator[Words]:
    pending: list[str] = []
    start = Place(file)
    for line, place in lines_of(text, file):
        line = "" if line.startswith("!") else uncommented(line).strip()
        if not line:
            continue
        start = start if pending else place
        pending.append(line.removesuffix("&"))
        if not line.endswith("&"):
            yield from _split(" ".join(pending), start)
            pending = []
    if pending:
        raise SceneError(start, "the file ends after '&'; expected the rest of the command")


def _split(line: str, place: Place) -> Iterator[Words]:
    words = line.replace(",", " ").split()
    if not words:
        return
    keyword = words[0].lower()
    if keyword in NAMED:
        name = line.lstrip(", \t")[len(keyword) :].strip(", \t").strip()
        if not name:
            raise SceneError(place, f"{keyword} has no file name; expected one")
        yield Words(keyword, [name], place)
        return
    # Commas count as blanks, but '0,5 1 -2,5' is far more likely to be three numbers than five.
    spaced = line.split()[1:]
    if "," in line and all(
        DECIMAL_COMMA.fullmatch(w) or re.fullmatch(r"[+-]?\d+", w) for w in spaced
    ):
        layouts = (lay for d in DIALECTS.values() for lay in d.commands.get(keyword, ()))
        if any(len(layout) == len(spaced) for layout in layouts):
            yield Words(keyword, spaced, place)
            return
    yield Words(keyword, words[1:], place)


def _expand(text: str, file: str, include: Include) -> list[Words]:
    """Each file is read once, so files that multiply one another reach the limit at once."""
    expanded: dict[str, list[Words]] = {}
    found: dict[tuple[str, str], tuple[str, str]] = {}

    def run(text: str, chain: tuple[str, ...]) -> list[Words]:
        commands = []
        for words in within_limits(_commands(text, chain[-1]), ROLES):
            commands.append(words)
            if words.keyword == "read":
                commands += read(words, chain)
                if len(commands) > MAX_STATEMENTS:
                    raise SceneError(
                        words.place, f"this read is past the limit of {MAX_STATEMENTS:,} commands"
                    )
        return commands

    def read(words: Words, chain: tuple[str, ...]) -> list[Words]:
        name = words.rest[0]
        request = (chain[-1], name if PurePath(name).suffix else name + ".cli")
        try:
            other, text = found[request] = found.get(request) or include(*request)
        except PurertError as error:
            raise SceneError(words.place, f"cannot read {quoted(name)}: {error}") from None
        if other in chain:
            raise SceneError(words.place, "read goes in a cycle: " + " -> ".join((*chain, other)))
        if len(chain) > MAX_READ_NESTING:
            raise SceneError(
                words.place, f"this is past the limit of {MAX_READ_NESTING} nested reads"
            )
        if other not in expanded:
            expanded[other] = run(text, (*chain, other))
        return expanded[other]

    return run(text, (file,))


def _fits(keyword: str, count: int, dialect: str) -> bool:
    layouts = DIALECTS[dialect].commands.get(keyword)
    return layouts is not None and (keyword in NAMED or count in map(len, layouts))


def _dialect_of(commands: Sequence[Words], file: str) -> str:
    """The one dialect whose commands, and their numbers of values, the file keeps to."""
    forms = {(words.keyword, len(words.rest)): words for words in reversed(commands)}
    misfits = {name: [form for form in forms if not _fits(*form, name)] for name in DIALECTS}
    fitting = [name for name in DIALECTS if not misfits[name]]
    # A file that also fits 1997's has no surface, and so nothing that the dialects draw differently.
    if len(fitting) == 1 or _OLDEST in fitting:
        return fitting[0]
    if fitting:
        raise SceneError(
            Place(file),
            "this file fits several .cli dialects, which read the same numbers differently; "
            "expected " + " or ".join(f"--format {name}" for name in fitting),
        )
    closest = min(DIALECTS, key=lambda name: len(misfits[name]))
    try:
        for words in commands:
            _read(words, closest)
    except SceneError as error:
        raise SceneError(
            error.place,
            f"{error.problem} (the file fits no .cli dialect; the closest is {closest})",
        ) from None
    return closest


def _read(words: Words, dialect: str) -> Statement:
    commands = DIALECTS[dialect].commands
    if words.keyword not in commands:
        if others := [name for name in DIALECTS if words.keyword in DIALECTS[name].commands]:
            raise SceneError(
                words.place,
                f"'{words.keyword}' is a command of {', '.join(others)}, not of {dialect}",
            )
        raise unknown_keyword(words.keyword, commands, words.place)
    if words.keyword in NAMED:
        return Statement(words.keyword, text=words.rest[0], place=words.place)
    return read_statement(words, *commands[words.keyword])


FORMATS = tuple(
    Format(
        name=name,
        extension=".cli",
        recognise=by_keywords(
            {*LATER_CAMERA, *(w for other in DIALECTS.values() for w in other.commands)}
        ),
        parse=partial(parse, name),
        parse_any_dialect=partial(parse, None),
        build=cli_machine.build,
        roles=ROLES,
        keywords=tuple(dialect.commands),
        features=dialect.features + " INSIDE" * (dialect.conventions.back_faces == "lit"),
        conventions=dialect.conventions,
        left_open=dialect.left_open,
        rereadings=cli_machine.REREADINGS,
        express=partial(express, dialect),
        small_size=dialect.small_size,
        in_default_suite=name == _OLDEST,
    )
    for name, dialect in DIALECTS.items()
)
