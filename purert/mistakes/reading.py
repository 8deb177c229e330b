"""Mistakes in reading a scene."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.mistakes.mistake import Mistake, Replay
from purert.physics import BLACK, length, normalise, scale
from purert.scene_parser import FORMATS
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.rereading import misread
from purert.world_base import Scene


def _each(keyword: str, change: Callable[[Statement, Document], tuple[float, ...]]) -> Replay:
    """The replay in which every such line has other numbers."""

    return partial(misread, lambda own: own.changed(keyword, lambda line: change(line, own)))


def _normal_as_given(plane: Statement, _: Document) -> tuple[float, ...]:
    """A plane's distance comes first where it has its colours too, and last otherwise."""
    if len(plane.numbers) > 4:
        return (plane.numbers[0] / length(plane.triple(1)), *plane.numbers[1:])
    return (*normalise(plane.triple(0)), plane.numbers[3])


def _faded(light: Statement, document: Document) -> tuple[float, ...]:
    """With no distance to go by, programs use the length of its direction, which is 1 here."""
    law = document.last("attenuation")
    return light.triple(0) + scale(1.0 / sum(law.numbers) if law else 1.0, light.triple(3))


def _starting_black(document: Document) -> Document:
    if "emission" not in FORMATS[document.format].keywords:
        return document
    return document.inserted(0, Statement("ambient", BLACK))


def _all_like_the_last(scene: Scene) -> Scene:
    last = scene.objects[-1:]
    objects = (evolve(o, material=last[0].material, colour=last[0].colour) for o in scene.objects)
    return evolve(scene, objects=objects)


MISTAKES = (
    Mistake(
        "last-material",
        "parsing",
        "Every object has the file's last material. They all point to one variable, which the "
        "parser goes on changing. Give each object its own copy.",
        (_all_like_the_last,),
    ),
    Mistake(
        "plane-normal-not-unit",
        "geometry",
        "The plane's normal is taken to have length 1. Normalise it when you read it, and see "
        "that the plane stays where it is.",
        (_each("plane", _normal_as_given),),
    ),
    Mistake(
        "directional-light-fades",
        "lights",
        "The attenuation is applied to directional lights too. They have no distance, and never fade.",
        (_each("directional", _faded),),
    ),
    Mistake(
        "default-ambient-zero",
        "ambient",
        "The ambient colour starts at 0, where it should start at 0.2 0.2 0.2.",
        (partial(misread, _starting_black),),
    ),
)
