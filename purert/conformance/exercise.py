"""One scene to put to a program: the files that it is given, and what it should draw."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve, field, frozen

from purert.camera import Size
from purert.errors import PurertError
from purert.limits import MAX_SCENE_BYTES
from purert.loading.scenes import load_with_sources, scenes_of
from purert.loading.settings import Settings
from purert.physics import Texture
from purert.scene_parser import FORMATS, AnyScene, Document, parse_document, write_document
from purert.system.files import read_text


@frozen(eq=False)
class Exercise:
    """`files` holds the scene and then all that it reads, by their names in the scratch folder."""

    name: str
    feature: str
    path: str  # where the user finds the scene
    files: Mapping[str, bytes] = field(repr=False)
    scene: AnyScene = field(repr=False)
    settings: Settings = field(repr=False)
    sources: tuple[Path, ...] = ()  # the user's files that it was read from
    points: float = 1.0

    @property
    def file_name(self) -> str:
        return next(iter(self.files))

    @property
    def source(self) -> bytes:
        return self.files[self.file_name]

    @property
    def text(self) -> str:
        return self.source.decode(errors="replace")

    @property
    def keywords(self) -> set[str]:
        return set(re.findall(r"(?m)^\s*(\w+)", self.text))


def from_file(
    path: Path, settings: Settings, name: str, feature: str = "", size: Size | None = None
) -> Exercise:
    """`size` is what to ask for, where neither the file nor the settings give one."""
    document, sources = load_with_sources(path, settings.format)
    texts = sources[: len(sources) - len(document.textures)]
    names = [os.path.relpath(source, path.parent) for source in texts]
    if any(name.startswith(os.pardir) for name in names):  # no copy could keep their places
        files = {path.name: _encoded(write_document(document))}
    else:
        files = {
            n: _encoded(read_text(s, MAX_SCENE_BYTES)) for n, s in zip(names, texts, strict=True)
        }
    files = _as_given(files, document, settings)
    scene = _scene(document, settings, size)
    return Exercise(name, feature, str(path), files, scene, settings, tuple(sources))


def from_document(document: Document, settings: Settings, path: str) -> Exercise:
    """PurertError if the document is no valid scene. Where it has no size, a small one is asked for."""
    name, format = Path(path).name, FORMATS[document.format]
    exercise = from_texts(
        {name: write_document(document)},
        evolve(settings, format=format.name),
        path,
        document.textures,
    )
    # Its text alone may fit several dialects.
    return evolve(
        exercise, name=name, settings=exercise.settings if format.parse_any_dialect else settings
    )


def from_texts(
    texts: Mapping[str, str],
    settings: Settings,
    path: str,
    textures: Mapping[str, Texture],
    size: Size | None = None,
) -> Exercise:
    """The first is the scene, in the format of the settings, and the others are what it reads."""
    (name, text), *_ = texts.items()
    document = parse_document(text, name, settings.format, lambda _, other: (other, texts[other]))
    document = evolve(document, textures=textures)
    files = _as_given({n: _encoded(each) for n, each in texts.items()}, document, settings)
    scene = _scene(document, settings, size or FORMATS[document.format].small_size)
    return Exercise(path, "", path, files, scene, settings)


def _as_given(files: dict[str, bytes], document: Document, settings: Settings) -> dict[str, bytes]:
    """At the size that is asked for, and with the textures, which must stay inside the folder."""
    if settings.size:
        files = {n: _resized(data, document.format, settings.size) for n, data in files.items()}
    pictures = {}
    for number, (name, texture) in enumerate(document.textures.items()):
        is_outside = Path(name).is_absolute() or os.pardir in Path(name).parts
        inside = f"texture-{number}{Path(name).suffix}" if is_outside else name
        files = {n: data.replace(_encoded(name), _encoded(inside)) for n, data in files.items()}
        pictures[inside] = texture.file
    return files | pictures


def at_size(exercise: Exercise, size: Size) -> Exercise:
    files = {
        **exercise.files,
        exercise.file_name: _resized(exercise.source, exercise.scene.format, size),
    }
    return evolve(exercise, files=files, scene=evolve(exercise.scene, size=size))


def _resized(text: bytes, format: str, size: Size) -> bytes:
    """The scene with another size, if its format has one. All else stays as it was typed."""
    if not (keyword := FORMATS[format].roles.size):
        return text
    start, number, gap = rb"(?m)^([^#\r\n]*?(?<![\w.])", rb"[-+.\d]+(?:e[-+]?\d+)?", rb'[\s:",[]+'
    pattern = rb"(?i)%b%b%b)%b(%b)%b" % (start, keyword.encode(), gap, number, gap, number)
    return re.sub(pattern, rb"\g<1>%d\g<2>%d" % size, text)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _scene(document: Document, settings: Settings, size: Size | None) -> AnyScene:
    scene = scenes_of(document, settings)[-1]
    output = Path(scene.output or "")
    if output.is_absolute() or os.pardir in output.parts:
        raise PurertError(
            f"{scene.place}: the picture's name leads out of the scratch folder; "
            "expected a name inside it"
        )
    return evolve(scene, size=size) if size and scene.size_is_free else scene
