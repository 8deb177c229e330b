"""A course's conventions file."""

import json
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from purert.conventions import Value, parse_choice
from purert.errors import PurertError
from purert.system.files import read_text, write_text

CONVENTIONS_VERSION = 1


def load_conventions(path: str | PathLike[str]) -> dict[str, Value]:
    """The choices in a TOML file: `key = value` lines, and optionally `version = 1`."""
    text = "\n".join(read_text(Path(path), 2**20).splitlines())
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PurertError(
            f'{path}: {error}; expected UTF-8 TOML lines such as pixel = "corner"'
        ) from None
    if (version := table.pop("version", CONVENTIONS_VERSION)) != CONVENTIONS_VERSION:
        raise PurertError(
            f"{path}: version is {version!r}; this purert reads {CONVENTIONS_VERSION}"
        )
    choices = []
    for key, value in table.items():
        try:
            choices.append(parse_choice(key, value))
        except PurertError as error:
            lines = (
                n for n, line in enumerate(text.split("\n"), 1) if key in line.partition("#")[0]
            )
            raise PurertError(f"{path}:{next(lines, 1)}: {error}") from None
    return dict(choices)


def save_conventions(path: str | PathLike[str], choices: Mapping[str, Value]) -> None:
    # Strings, numbers and lists of numbers are spelt the same in JSON and in TOML.
    table = {"version": CONVENTIONS_VERSION, **choices}
    write_text(
        Path(path), "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
    )
