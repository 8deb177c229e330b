"""Text, then a document, then scenes under the user's settings."""

import os
from os import PathLike
from pathlib import Path
from typing import Any

from purert.errors import PurertError, expected_one_of
from purert.limits import MAX_SCENE_BYTES
from purert.loading.settings import Settings, apply_settings
from purert.loading.textures import with_textures
from purert.pipelines import pipeline_of
from purert.scene_parser import (
    FORMATS,
    AnyScene,
    Document,
    build_scenes,
    looks_like_a_scene,
    parse_document,
)
from purert.system.files import explained, read_text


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
    if shipped := _shipped(str(path)):
        name, text = next(iter(shipped.items()))
        return parse_document(text, name, name.partition(":")[0]), []
    sources = {Path(path): None}

    def include(asking: str, name: str) -> tuple[str, str]:
        other, text = _include(asking, name)
        sources[Path(other)] = None
        return other, text

    text = read_text(Path(path), MAX_SCENE_BYTES)
    document = with_textures(parse_document(text, str(Path(path)), format, include))
    return document, [*sources, *(Path(each.path) for each in document.textures.values())]


def _shipped(word: str) -> dict[str, str]:
    """The scenes that `FORMAT:NAME` or `FORMAT` may stand for, unless a file has that name."""
    start, _, name = word.lower().partition(":")
    if start not in FORMATS or not (format := FORMATS[start]).shipped or os.path.isfile(word):
        return {}
    if name in format.unshipped:
        raise PurertError(f"{word}: {format.unshipped[name]}; use `purert test --format {start}`")
    fitting = (each for each in format.shipped if name in ("", each, each.partition("@")[0]))
    if not (found := {f"{start}:{each}": format.shipped[each] for each in fitting}):
        raise PurertError(
            f"{word}: there is no such scene; {expected_one_of(name, format.shipped)}"
        )
    return found


def scenes_named(word: str) -> list[str]:
    return list(_shipped(word)) or [word]


def _include(asking: str, name: str) -> tuple[str, str]:
    path = Path(os.path.normpath(Path(asking).parent / name))
    with explained(path, "read"):
        if path.exists() and not path.is_file():  # reading a pipe or a terminal might never end
            raise PurertError(f"{path} is not a plain file")
    text = read_text(path, MAX_SCENE_BYTES)
    if "\0" in text:
        raise PurertError(f"{path} has NUL bytes, as a binary file does; expected text")
    return str(path), text


def scenes_of(document: Document, settings: Settings) -> tuple[AnyScene, ...]:
    """A document's scenes as the user wants them, checked, but without their octrees."""
    scenes = tuple(apply_settings(settings, scene) for scene in build_scenes(document))
    if settings.strict and scenes[-1].warnings:
        raise PurertError(f"{scenes[-1].warnings[0]} (an error under --strict)")
    return scenes


def scene_of(document: Document, settings: Settings) -> AnyScene:
    """A document's last scene, ready to draw."""
    return ready(scenes_of(document, settings)[-1])


def ready(scene: AnyScene) -> AnyScene:
    prepared: AnyScene = pipeline_of(scene).prepare(scene)
    return prepared


def is_scene(path: Path) -> bool:
    """False for what only has a scene's extension: notes, say, or the ._ files that macOS leaves."""
    try:
        text = read_text(path, MAX_SCENE_BYTES)
    except PurertError:
        return True  # loading it will say what is wrong
    return not path.name.startswith("._") and looks_like_a_scene(text, path.name)
