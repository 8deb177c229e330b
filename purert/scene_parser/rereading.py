"""A ray scene under other conventions, some of which change how its file is read."""

from collections.abc import Callable, Mapping

from attrs import evolve

from purert.conventions import Conventions, Value, choose
from purert.scene_parser import FORMATS
from purert.scene_parser.document import Document
from purert.world import indexed, with_conventions
from purert.world_base import Scene


def under(scene: Scene, choices: Mapping[str, Value]) -> Scene:
    if not choices:
        return scene
    conventions = choose(scene.conventions, choices)
    if scene.document and not choices.keys().isdisjoint(FORMATS[scene.format].rereadings):
        scene = _rebuilt(scene, _as_read(scene.document, conventions))
    return with_conventions(scene, conventions)


def misread(change: Callable[[Document], Document], scene: Scene) -> Scene:
    """The scene of a program that takes the file for another."""
    if not scene.document:
        return scene
    return _rebuilt(scene, change(_as_read(scene.document, scene.conventions)))


def _as_read(document: Document, conventions: Conventions) -> Document:
    format = FORMATS[document.format]
    for key, reread in format.rereadings.items():
        if (value := getattr(conventions, key)) != getattr(format.conventions, key):
            document = reread(document, value)
    return document


def _rebuilt(scene: Scene, document: Document) -> Scene:
    if document == (present := _as_read(scene.document, scene.conventions)):
        return scene
    old, new = (
        with_conventions(FORMATS[scene.format].build(each)[-1], scene.conventions)
        for each in (present, document)
    )
    was, becomes, now = ((each.objects, each.lights, each.camera) for each in (old, new, scene))
    # If it has been changed since it was read, its file no longer says what it is.
    if was != now or becomes == now:
        return scene
    return indexed(evolve(scene, objects=new.objects, lights=new.lights, camera=new.camera))
