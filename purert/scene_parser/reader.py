"""The one reader of located fields, which every format's parser is built on."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from io import StringIO
from typing import NamedTuple

from attrs import frozen

from purert import limits
from purert.errors import Place, PurertError, SceneError, expected_one_of, quoted
from purert.scene_parser.document import Statement

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+(?:[eE][+-]?[0-9]+)?")


class Words(NamedTuple):
    """A keyword and the words that follow it, still unread."""

    keyword: str
    rest: list[str]
    place: Place


@frozen
class Field:
    """A number's name and the closed range that it must lie in."""

    name: str
    low: float = -limits.MAX_MAGNITUDE
    high: float = limits.MAX_MAGNITUDE
    whole: bool = False


Layout = tuple[Field, ...]


def xyz(prefix: str = "") -> Layout:
    return tuple(Field(prefix + axis) for axis in "xyz")


def rgb(prefix: str = "", low: float = 0.0, high: float = 1.0) -> Layout:
    return tuple(Field(prefix + channel, low, high) for channel in ("red", "green", "blue"))


def weight(name: str) -> Field:
    """A factor on a bounce. It is bounded so that its power at the greatest depth stays finite."""
    return Field(name, 0.0, 10.0)


SIZE = (Field("width", 1, limits.MAX_SIDE, True), Field("height", 1, limits.MAX_SIDE, True))
DEPTH = Field("depth", 0, limits.MAX_DEPTH, True)
FOV = Field("angle", 1e-6, 179.999)
RADIUS = Field("radius")
SHINE = Field("shine", 0.0)
INDEX = Field("index", 0.0, 1e6)


def lines_of(text: str, file: str) -> Iterator[tuple[str, Place]]:
    """The lines that are not blank, without the blanks around them."""
    for number, line in enumerate(StringIO(text, newline=None), 1):
        if stripped := line.strip().removesuffix("\x1a").rstrip():  # DOS ends a file with Ctrl-Z
            yield stripped, Place(file, number)


def uncommented(line: str) -> str:
    return line.partition("#")[0]


def records_of(lines: Iterable[tuple[str, Place]], keywords: Collection[str]) -> Iterator[Words]:
    """Split a format that ignores line ends: each keyword takes the words up to the next one."""
    known = {keyword.lower(): keyword for keyword in keywords}
    record = None
    for line, place in lines:
        for position, word in enumerate(line.split()):
            if keyword := known.get(word.lower()):
                if record:
                    yield record
                record = Words(keyword, [], place)
            elif record and (position or not word[0].isalpha() or word.lower() in ("nan", "inf")):
                record.rest.append(word)
            else:
                raise unknown_keyword(word, keywords, place)
    if record:
        yield record


def unknown_keyword(word: str, keywords: Iterable[str], place: Place) -> SceneError:
    return SceneError(place, f"unknown keyword {quoted(word)}; {expected_one_of(word, keywords)}")


def read_statement(words: Words, *layouts: Layout) -> Statement:
    """Read the numbers after a keyword, by whichever layout has that many."""
    keyword, rest, place = words
    for layout in layouts:
        if len(layout) == len(rest):
            return Statement(keyword, read_numbers(words, layout), "", place)
    for word in rest:
        if not NUMBER.fullmatch(word) and layouts[0]:
            raise SceneError(place, f"{keyword}: {_not_a_number(word)}")
    counts = " or ".join(str(len(layout)) for layout in layouts)
    names = ", ".join(field.name for field in layouts[-1])
    expected = f"{counts} ({names})" if names else "none"
    raise SceneError(place, f"{keyword} has {len(rest)} values; expected {expected}")


def read_name(words: Words, what: str) -> Statement:
    keyword, rest, place = words
    if len(rest) != 1:
        raise SceneError(place, f"{keyword} has {len(rest)} values; expected 1 ({what})")
    return Statement(keyword, (), rest[0], place)


def read_numbers(words: Words, layout: Layout) -> tuple[float, ...]:
    numbers = []
    for word, field in zip(words.rest, layout, strict=True):
        if not NUMBER.fullmatch(word):
            raise SceneError(words.place, f"{words.keyword} {field.name}: {_not_a_number(word)}")
        number = float(word)
        if not field.low <= number <= field.high or (field.whole and not number.is_integer()):
            kind = "a whole number" if field.whole else "a number"
            raise SceneError(
                words.place,
                f"{words.keyword} {field.name} is {word[:40]}; "
                f"expected {kind} from {field.low:g} to {field.high:g}",
            )
        numbers.append(number)
    return tuple(numbers)


def _not_a_number(word: str) -> str:
    if DECIMAL_COMMA.fullmatch(word):
        return f"{quoted(word)} has a decimal comma; expected a point, as in 0.5"
    if re.search("[\u2010-\u2015\u2212]", word):
        return f"{quoted(word)} has a typographic minus or dash; expected the plain '-'"
    if word.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return f"{quoted(word)} is not finite; expected an ordinary number"
    return f"{quoted(word)} is not a number; expected one such as 2, -0.5 or 1.25"


@frozen
class Roles:
    """What a format's keywords are for, as far as the limits and the shrinker need to know."""

    objects: tuple[str, ...] = ()
    lights: tuple[str, ...] = ()
    size: str = ""
    depth: str = ""
    angle: str = ""
    frame: tuple[str, ...] = ()  # the other statements that a scene cannot do without
    group: tuple[str, str] = ("", "")  # around the statements of one object
    corner: str = ""  # of which a group may lose one
    stack: tuple[str, str] = ("", "")
    is_angle_first: bool = False  # in a rotation, before its axis
    picture: str = ""
    whole_numbers: tuple[str, ...] = ()  # counts and positions in lists, which are never rounded


def within_limits(records: Iterable[Words], roles: Roles) -> Iterator[Words]:
    """Pass records on, and stop at the first that is one too many."""
    kind_of = dict.fromkeys(roles.objects, "objects") | dict.fromkeys(roles.lights, "lights")
    kind_of[roles.picture] = "pictures"
    most = {
        "objects": limits.MAX_SCENE_OBJECTS,
        "lights": limits.MAX_LIGHTS,
        "pictures": limits.MAX_WRITES,
        "commands": limits.MAX_STATEMENTS,
    }
    counts: Counter[str] = Counter()
    for record in records:
        kind = kind_of.get(record.keyword, "commands")
        counts[kind] += 1
        if counts[kind] > most[kind]:
            raise SceneError(record.place, f"this is past the limit of {most[kind]:,} {kind}")
        yield record


def require_once(statements: Sequence[Statement], keywords: Iterable[str], where: Place) -> None:
    for keyword in keywords:
        found = [statement for statement in statements if statement.keyword == keyword]
        if not found:
            raise SceneError(where, f"'{keyword}' is missing; expected it once")
        if len(found) > 1:
            raise SceneError(
                found[1].place,
                f"'{keyword}' is already on line {found[0].place.line}; expected it once",
            )


def size_in(statement: Statement) -> tuple[int, int]:
    width, height = map(int, statement.numbers)
    try:
        limits.check_size(width, height)
    except PurertError as error:
        raise SceneError(statement.place, str(error)) from None
    return width, height
