"""A scene in another format, or else what that format cannot say of it."""

import os
from collections.abc import Iterator
from itertools import islice
from math import isclose
from os import PathLike
from pathlib import Path

from attrs import asdict, evolve

from purert.camera import Camera
from purert.conventions import CONVENTIONS, Conventions, spell_choice
from purert.errors import PurertError, SceneError
from purert.loading.scenes import scene_of
from purert.loading.settings import Settings
from purert.physics import Texture, dot, normalise
from purert.pipelines import pipeline_for, pipeline_of
from purert.scene_parser import (
    FORMATS,
    AnyScene,
    expressed,
    format_named,
    json_text,
    parse_document,
    write_document,
)
from purert.scene_parser.expressing import Inexpressible, seen_by
from purert.scene_parser.json_records import scene_record
from purert.scene_parser.json_schema import Json
from purert.system.files import write_text
from purert.world_base import Scene

DIGITS = 12  # enough for the same picture, and too few to show the rounding on the way
MOST_NAMED = 5


def converted(scene: AnyScene, name: str) -> tuple[str, Settings]:
    """The text, and the settings that the format has no place for and that the picture needs."""
    format = format_named(name)
    try:
        if scene.pipeline not in format.pipelines:
            kinds = pipeline_of(scene).name, pipeline_for(name).name
            raise Inexpressible("one is for {}, and the other for {}".format(*kinds))
        if format.says_all:
            return write_document(expressed(scene, name)), Settings()
        said = expressed(scene, name, lambda n: float(f"{round(n, 15):.{DIGITS}g}"))
        text = write_document(said)
        try:
            again = scene_of(
                evolve(parse_document(text, format=name), textures=said.textures), Settings()
            )
        except SceneError as error:
            raise Inexpressible(error.problem) from None
        assert isinstance(scene, Scene) and isinstance(again, Scene)
        unsaid = list(islice(_differences(_outline(scene), _outline(again), ""), MOST_NAMED))
        if unsaid:
            raise Inexpressible("it has no way to say " + ", ".join(unsaid))
        return text, _still_needed(scene, again)
    except Inexpressible as error:
        raise PurertError(
            f"{scene.place.file}: this cannot be written as {name}: {error}"
        ) from None


def _still_needed(scene: Scene, again: Scene) -> Settings:
    features, usual = FORMATS[again.format].vocabulary, asdict(again.conventions)
    choices = {
        key: value
        for key, value in asdict(scene.conventions).items()
        if key != "fov_axis" and value != usual[key]
        if CONVENTIONS[key].applies(value, json_text.FORMAT.vocabulary)
    }
    for key, value in choices.items():
        shows = CONVENTIONS[key].needs not in ("HIGHLIGHTS", "GLASS")
        if shows and not CONVENTIONS[key].applies(value, features):
            raise Inexpressible(f"it has no way to say {spell_choice(key, value)}")
    return Settings(
        size=scene.size if scene.size != again.size else None,
        depth=scene.depth if scene.depth != again.depth else None,
        conventions={k: v for k, v in choices.items() if CONVENTIONS[k].applies(v, features)},
    )


def _outline(scene: Scene) -> Json:
    """What the eye sees, in numbers that do not depend on how it was written down."""
    record = scene_record(evolve(seen_by(Camera(), scene), output=None, conventions=Conventions()))
    del record["size"], record["depth"], record["camera"]["fov"]
    for light in record["lights"]:
        if "direction" in light:
            light["direction"] = normalise(light["direction"])
        if light.get("attenuation") == (1.0, 0.0, 0.0):
            del light["attenuation"]
        if "spot" in light and (light["spot"]["exponent"], light["spot"]["cutoff"]) == (0, 360):
            del light["spot"]
    for each in record["objects"]:
        material = each["material"]
        each.pop("colour", None)
        if "scatter" not in material:
            material["shine"] *= any(material["highlight"])
            material["index"] *= any(material["transmit"])
        if rows := each.get("matrix"):  # any turn of the sphere within gives the same ellipsoid
            each["matrix"] = [[*(dot(a, b) for b in rows), a[3]] for a in rows]
    return record


def _differences(wanted: Json, got: Json, path: str) -> Iterator[str]:
    if isinstance(wanted, dict) and isinstance(got, dict):
        for key in {**wanted, **got}:
            yield from _differences(wanted.get(key), got.get(key), f"{path}.{key}".lstrip("."))
    elif (
        isinstance(wanted, list | tuple)
        and isinstance(got, list | tuple)
        and len(wanted) == len(got)
    ):
        pairs = enumerate(zip(wanted, got, strict=True))
        inner = (found for n, (a, b) in pairs for found in _differences(a, b, f"{path}[{n}]"))
        is_one_value = not any(isinstance(each, dict) for each in wanted)
        yield from (path for _ in islice(inner, 1)) if is_one_value else inner
    elif isinstance(wanted, int | float) and isinstance(got, int | float):
        yield from [] if isclose(wanted, got, rel_tol=1e-7, abs_tol=1e-9) else [path]
    elif wanted != got:
        yield path


def as_seen_from(folder: Path, scene: AnyScene) -> AnyScene:
    """With each texture named so that a scene in this folder finds it."""

    def renamed(texture: Texture) -> Texture:
        name = Path(os.path.relpath(texture.path, folder)).as_posix() if texture.path else ""
        return evolve(texture, name=name or texture.name)

    seen: AnyScene = pipeline_of(scene).with_textures(scene, renamed)
    return seen


def format_for(path: Path) -> str:
    """The format that a file's name stands for; for `.cli`, the oldest."""
    for name, format in FORMATS.items():
        if format.extension == path.suffix.lower():
            return name
    raise PurertError(
        f"{path}: the name does not say which format is meant; expected such as .json"
    )


def save_scene(path: str | PathLike[str], scene: AnyScene, format: str | None = None) -> None:
    """Write a scene in the format that the name stands for. PurertError if that cannot say it."""
    write_text(
        Path(path),
        converted(as_seen_from(Path(path).parent, scene), format or format_for(Path(path)))[0],
    )
