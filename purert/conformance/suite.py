"""The scenes that ship with purert, as their manifest lists them, and folders of a user's own."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from purert.camera import Size
from purert.conformance.exercise import Exercise, from_file
from purert.conventions import Value
from purert.errors import PurertError
from purert.limits import MAX_SCENE_BYTES
from purert.loading.settings import Settings
from purert.scene_parser import EXTENSIONS, extension_of
from purert.system.files import read_text

MANIFEST_VERSION = 1
SUITE_FORMATS = ("scn", "rt2", "cli", "triangles")


@frozen
class Entry:
    """Paths are relative to the folder that holds `scenes` and `golden`."""

    scene: str
    format: str
    feature: str
    size: Size
    conventions: Mapping[str, Value]
    picture: str
    sha256: str


def suite_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    here = Path(__file__).parent
    return here / "data" if (here / "data").is_dir() else here.parents[1]


def read_manifest(part: str = "scenes", path: Path | None = None) -> list[Entry]:
    """The conformance `scenes`, or the `showcase`."""
    path = path or suite_folder() / "golden" / "manifest.json"
    manifest = json.loads(read_text(path, MAX_SCENE_BYTES))
    if manifest["version"] != MANIFEST_VERSION:
        raise PurertError(
            f"{path}: version is {manifest['version']}; this purert reads {MANIFEST_VERSION}"
        )
    return [Entry(**entry | {"size": tuple(entry["size"])}) for entry in manifest[part]]


def suite_exercises(settings: Settings) -> list[Exercise]:
    """The suite's scenes in the wanted format, or in all four, the simplest first."""
    if settings.format not in (None, *SUITE_FORMATS):
        raise PurertError(
            f"the suite has no {settings.format} scenes; expected --scenes DIR, "
            f"or one of {', '.join(SUITE_FORMATS)}"
        )
    folder = suite_folder()
    return [
        from_file(folder / e.scene, settings, e.scene.removeprefix("scenes/"), e.feature, e.size)
        for e in read_manifest()
        if settings.format in (None, e.format)
    ]


def folder_exercises(folder: Path, settings: Settings) -> list[Exercise]:
    """The scenes in and below a folder, less those that are only parts of others."""
    if not folder.is_dir():
        raise PurertError(f"{folder}: there is no such folder; expected one that holds scenes")
    wanted = (extension_of(settings.format),) if settings.format else EXTENSIONS
    paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in wanted and p.is_file())
    loaded: dict[str, Exercise | PurertError] = {}
    parts = set()
    for path in paths:
        try:
            exercise = from_file(path, settings, path.relative_to(folder).as_posix())
        except PurertError as error:  # a part need not be a scene by itself
            loaded[os.path.normpath(path)] = error
            continue
        loaded[os.path.normpath(path)] = exercise
        if len(exercise.files) > 1:
            parts |= {os.path.normpath(path.parent / name) for name in list(exercise.files)[1:]}
    exercises = []
    for name, found in loaded.items():
        if name not in parts:
            if isinstance(found, PurertError):
                raise found
            exercises.append(found)
    if not exercises:
        raise PurertError(f"{folder}: there is no scene here; expected {', '.join(wanted)} files")
    return sorted(exercises, key=lambda exercise: sum(map(len, exercise.files.values())))
