"""Scenes and conventions from files."""

import json
import os
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from purert.conventions import Value, parse_choice
from purert.errors import PurertError
from purert.files import explained, read_text, write_text
from purert.limits import MAX_SCENE_BYTES
from purert.scene_parser import AnyScene, Document, parse_document
from purert.settings import Settings, scene_of

CONVENTIONS_VERSION = 1


def load_scene(path: str | PathLike[str], **settings: Any) -> AnyScene:
    """The scene in a file, ready to draw; the last one, if the file writes several pictures.

    The keywords are the fields of `Settings`, such as `size=(64, 48)` or
    `conventions={"pixel": "corner"}`. Warnings are in the scene's `warnings`.
    """
    wanted = Settings(**settings)
    return scene_of(load_document(path, wanted.format), wanted)


def load_document(path: str | PathLike[str], format: str | None = None) -> Document:
    return load_with_sources(path, format)[0]


def load_with_sources(
    path: str | PathLike[str], format: str | None = None
) -> tuple[Document, list[Path]]:
    """A document, and the files that it was read from: its own, and then those that it reads."""
    sources = {Path(path): None}

    def include(asking: str, name: str) -> tuple[str, str]:
        other, text = _include(asking, name)
        sources[Path(other)] = None
        return other, text

    text = read_text(Path(path), MAX_SCENE_BYTES)
    return parse_document(text, str(Path(path)), format, include), list(sources)


def _include(asking: str, name: str) -> tuple[str, str]:
    path = Path(os.path.normpath(Path(asking).parent / name))
    with explained(path, "read"):
        if path.exists() and not path.is_file():  # reading a pipe or a terminal might never end
            raise PurertError(f"{path} is not a plain file")
    text = read_text(path, MAX_SCENE_BYTES)
    if "\0" in text:
        raise PurertError(f"{path} has NUL bytes, as UTF-16 or a binary file does; expected UTF-8")
    return str(path), text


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
