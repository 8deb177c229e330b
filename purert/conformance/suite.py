"""The scenes that ship with purert, as their manifest lists them, and folders of a user's own."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

from attrs import evolve, frozen

from purert.camera import Size
from purert.conformance.exercise import Exercise, from_file
from purert.conventions import Value
from purert.errors import PurertError, expected_one_of, quoted
from purert.limits import MAX_SCENE_BYTES
from purert.loading.scenes import is_scene
from purert.loading.settings import Settings
from purert.scene_parser import EXTENSIONS, FORMATS
from purert.system.files import files_under, identity, read_text

MANIFEST_VERSION = 1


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


def suite_exercises(settings: Settings, or_none: bool = False) -> list[Exercise]:
    """The suite's scenes in the wanted format, or else in the default ones, the simplest first."""
    entries, folder = read_manifest(), suite_folder()
    default = [name for name, format in FORMATS.items() if format.in_default_suite]
    wanted = [e for e in entries if e.format in ([settings.format] if settings.format else default)]
    if not (wanted or or_none):
        raise PurertError(
            f"the suite has no {settings.format} scenes; expected --scenes DIR, "
            f"or one of {', '.join(dict.fromkeys(entry.format for entry in entries))}"
        )
    return [
        from_file(folder / e.scene, settings, e.scene.removeprefix("scenes/"), e.feature, e.size)
        for e in wanted
    ]


def own_exercises(
    places: Sequence[Path], settings: Settings, skipped: Callable[[str], object]
) -> list[Exercise]:
    """The scenes among some files and folders, less those that are only parts of others.

    `skipped` is told of each file in a folder that has a scene's extension, but cannot be drawn.
    """
    wanted = (FORMATS[settings.format].extension,) if settings.format else EXTENSIONS
    loaded: dict[object, Exercise | PurertError] = {}
    parts = set()
    for path, name in (pair for place in places for pair in _scene_files(place, wanted, skipped)):
        try:
            exercise = from_file(path, settings, name)
        except PurertError as error:  # a part need not be a scene by itself
            loaded[identity(path)] = error
            continue
        loaded[identity(path)] = exercise
        parts |= {identity(path.parent / name) for name in list(exercise.files)[1:]}
    exercises = []
    for key, found in (each for each in loaded.items() if each[0] not in parts):
        if not isinstance(found, PurertError):
            exercises.append(found)
        elif key in map(identity, places):
            raise found
        else:
            skipped(f"{found}; so this scene is skipped")
    if not exercises:
        raise PurertError(
            f"{places[0]}: there is no scene here; expected {', '.join(wanted)} files"
        )
    taken = Counter(exercise.name for exercise in exercises)
    exercises = [
        evolve(e, name=Path(e.path).as_posix()) if taken[e.name] > 1 else e for e in exercises
    ]
    return sorted(exercises, key=lambda exercise: sum(map(len, exercise.files.values())))


def _scene_files(
    place: Path, extensions: Sequence[str], skipped: Callable[[str], object]
) -> Iterator[tuple[Path, str]]:
    if os.path.isfile(place):
        yield place, place.name
        return
    if not os.path.isdir(place):
        raise PurertError(f"{place}: there is no such folder; expected one that holds scenes")
    for path in sorted(files_under(place)):
        if path.suffix.lower() in extensions and os.path.isfile(path):
            if is_scene(path):
                yield path, path.relative_to(place).as_posix()
            else:
                skipped(f"{path}: this is no scene, so it is skipped")


def matches(exercise: Exercise, pattern: str) -> bool:
    """Whether a pattern, in which * stands for anything, is a scene's name, file name or stem."""
    name = PurePath(exercise.name.lower())
    return any(
        fnmatchcase(each, pattern.lower()) for each in (name.as_posix(), name.name, name.stem)
    )


def only(exercises: Sequence[Exercise], patterns: Sequence[str]) -> list[Exercise]:
    """Those whose name holds one of the patterns; all of them, if there is none."""
    for pattern in patterns:
        if not any(matches(exercise, f"*{pattern}*") for exercise in exercises):
            raise PurertError(
                f"no scene's name holds {quoted(pattern)}; one is {exercises[0].name}"
            )
    return [e for e in exercises if not patterns or any(matches(e, f"*{p}*") for p in patterns)]


def with_points(
    exercises: Sequence[Exercise], points: Mapping[str, float], among: Sequence[Exercise]
) -> list[Exercise]:
    """Of several patterns that fit a scene, the last counts. Each must fit one `among` some."""
    for pattern in points:
        if not any(matches(exercise, pattern) for exercise in among):
            names = [PurePath(exercise.name).stem for exercise in among]
            raise PurertError(
                f"points: there is no scene {quoted(pattern)}; {expected_one_of(pattern, names)}"
            )
    return [
        evolve(e, points=next((n for p, n in reversed(list(points.items())) if matches(e, p)), 1.0))
        for e in exercises
    ]
