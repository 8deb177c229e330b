"""A course file: its conventions, and all that grading needs."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import Factory, frozen

from purert.camera import Size, as_size, parse_size
from purert.conventions import CONVENTIONS, Value, parse_accepted, parse_choice
from purert.errors import InvalidValue, PurertError, expected_one_of, quoted
from purert.limits import MAX_PIXELS
from purert.loading.settings import Settings
from purert.system.files import is_stream, read_text, write_text

CONVENTIONS_VERSION = 1
MOST_BYTES, MOST_POINTS, MOST_SECONDS = 2**20, 1e6, 86_400


@frozen
class Course:
    conventions: Mapping[str, Value] = Factory(dict)
    format: str | None = None
    size: Size | None = None
    depth: int | None = None
    accept: tuple[str, ...] = ()
    scenes: tuple[str, ...] = ()  # files or folders, from the course file's own folder
    only: tuple[str, ...] = ()  # patterns that pick among the scenes
    points: Mapping[str, float] = Factory(dict)  # by a scene's name or a pattern; otherwise 1
    implements: tuple[str, ...] = ()
    seed: int | None = None
    run: str | None = None  # this and the next three are as the flags
    build: str | None = None
    timeout: float | None = None
    allow: int | None = None
    cap: float | None = None  # the most points that the electives can earn
    rules: Mapping[str, float] | None = None  # points by a rule, a stage or a feature
    electives: Mapping[str, float] = Factory(dict)


def _texts(given: object) -> tuple[str, ...]:
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InvalidValue(
            f'{quoted(str(given))} is no name; expected one in quotes, or ["a", "b"]'
        )
    return tuple(texts)


def _number(key: str, most: float, kind: Any, given: Any, least: float = 0) -> Any:
    if isinstance(given, bool) or not isinstance(given, kind) or not least <= given <= most:
        what = "a whole number" if kind is int else "a number"
        raise InvalidValue(
            f"{key} is {quoted(str(given))}; expected {what} from {least} to {most:,.0f}"
        )
    return given


def _command(key: str, given: object) -> str:
    if not isinstance(given, str):
        raise InvalidValue(f"{key} is {quoted(str(given))}; expected one command in quotes")
    return given


def _points(given: object) -> dict[str, float]:
    if not isinstance(given, dict):
        raise InvalidValue(
            'this is no table; expected a heading such as [points], then lines such as "i1" = 2'
        )
    for name, points in given.items():
        if isinstance(points, bool) or not isinstance(points, int | float):
            hint = "; a name with a dot needs quotes" if isinstance(points, dict) else ""
            raise InvalidValue(f"the points of {quoted(name)} are no number{hint}")
        if not 0 <= points <= MOST_POINTS:
            raise InvalidValue(
                f"{quoted(name)} has {points} points; expected 0 to {MOST_POINTS:,.0f}"
            )
    return given


_READERS: Mapping[str, Callable[[Any], object]] = {
    "format": lambda name: Settings(format=str(name).strip().lower()).format,
    "size": lambda size: as_size(parse_size(size) if isinstance(size, str) else size),
    "depth": lambda depth: Settings(depth=depth).depth,
    "accept": lambda keys: parse_accepted(_texts(keys)),
    "scenes": _texts,
    "only": _texts,
    "implements": _texts,
    "seed": partial(_number, "seed", 2**63, int),
    "run": partial(_command, "run"),
    "build": partial(_command, "build"),
    "timeout": partial(_number, "timeout", MOST_SECONDS, int | float, least=0.01),
    "allow": partial(_number, "allow", MAX_PIXELS, int),
    "cap": partial(_number, "cap", MOST_POINTS, int | float),
    "points": _points,
    "rules": _points,
    "electives": _points,
}


def load_course(path: str | PathLike[str]) -> Course:
    return _parsed(_text_of(path), path)


def _text_of(path: str | PathLike[str]) -> str:
    return "\n".join(read_text(Path(path), MOST_BYTES).replace("\x1a", "").splitlines())


def _parsed(text: str, path: str | PathLike[str]) -> Course:
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PurertError(
            f'{path}: {error}; expected UTF-8 TOML lines such as pixel = "corner"'
        ) from None
    table = {key.strip().lower(): value for key, value in table.items()}
    if (version := table.pop("version", CONVENTIONS_VERSION)) != CONVENTIONS_VERSION:
        raise PurertError(
            f"{path}: version is {version!r}; this purert reads {CONVENTIONS_VERSION}"
        )
    choices: dict[str, Value] = {}
    rest: dict[str, Any] = {}
    for key, value in table.items():
        try:
            if key in _READERS:
                rest[key] = _READERS[key](value)
            elif key.replace("-", "_") in CONVENTIONS:
                choices.update([parse_choice(key, value)])
            else:
                known = (*CONVENTIONS, *_READERS)
                raise InvalidValue(
                    f"unknown convention {quoted(key)}; {expected_one_of(key, known)}"
                )
        except PurertError as error:
            raise PurertError(f"{path}:{_line_of(key, text)}: {error}") from None
    return Course(choices, **rest)


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"""^[ \t]*\[?[ \t]*["']?{re.escape(key)}(?![\w-])""", text, re.I | re.M)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def load_conventions(path: str | PathLike[str]) -> dict[str, Value]:
    """The choices in a TOML file: `key = value` lines, and optionally `version = 1`."""
    return dict(load_course(path).conventions)


def saved_course(path: str | PathLike[str]) -> Course:
    """What a file that is about to be added to holds already."""
    return load_course(path) if Path(path).is_file() and not is_stream(Path(path)) else Course()


def save_course(path: str | PathLike[str], course: Course) -> None:
    """In a file that exists, only the lines whose values change are touched, so comments stay."""
    old, new = _table_of(saved_course(path)), _table_of(course)
    text = _text_of(path) if Path(path).is_file() and not is_stream(Path(path)) else ""
    text = text.rstrip() + "\n" if text.strip() else f"version = {CONVENTIONS_VERSION}\n"
    first_table = re.search(r"(?m)^(?:[ \t]*(?:#.*)?\n)*[ \t]*\[[^\]\n,]*\]", text)
    top, tables = text[: (cut := first_table.start() if first_table else len(text))], text[cut:]
    for key in (key for key in {**old, **new} if old.get(key) != new.get(key)):
        if isinstance(value := new.get(key), dict):
            lines = (f"{_toml(name)} = {_toml(each)}\n" for name, each in value.items())
            tables += "".join([f"\n[{key}]\n", *lines])
            continue
        line = "" if value is None else f"{key} = {_toml(value)}\n"
        pattern = rf"""(?im)^[ \t]*["']?{key.replace("_", "[-_]")}["']?[ \t]*=.*\n"""
        found = re.search(pattern, top)
        top = top[: found.start()] + line + top[found.end() :] if found else top + line
    with suppress(PurertError):
        if _parsed(top + tables, path) == course:
            return write_text(Path(path), top + tables)
    raise PurertError(f"{path}: the new values cannot be merged into it; expected another name")


def _table_of(course: Course) -> dict[str, object]:
    given = {key: getattr(course, key) for key in _READERS}
    return {
        k: v for k, v in given.items() if v not in (None, (), {}) or (k, v) == ("rules", {})
    } | dict(course.conventions)


def _toml(value: object) -> str:
    # Strings, numbers and lists of them are spelt the same in JSON and in TOML.
    return json.dumps(value, ensure_ascii=False)
