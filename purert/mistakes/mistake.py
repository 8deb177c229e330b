"""A mistake that has a name, as one record."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from attrs import evolve, frozen

from purert.conventions import CONVENTIONS, Stage, Value, spell_choice
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.scene_parser.format import AnyScene
from purert.verdict.marks import Marking

AScene = TypeVar("AScene", bound=AnyScene)
Replay = Callable[[Any], Any]  # from a scene to one that purert draws as such a program would
Sign = Callable[[Any, Marking, Pixel | None], str]  # what a picture shows of it, or nothing


@frozen
class Mistake:
    """`advice` is what a teaching assistant would say: what is seen, why, and where to look.

    It is replayed, in each of the ways that it can be made; or undone, if it lies in how a picture
    is stored; or known by its `sign`, if it depends on a program's own rounding.

    One with no advice is never named. Too many faults give its picture, so that picture is no
    evidence for any other mistake either.
    """

    id: str
    stage: Stage
    advice: str
    replays: tuple[Replay, ...] = ()
    undoings: tuple[Callable[[Image], Image], ...] = ()
    sign: Sign | None = None
    moves: bool = False  # whether its undoing puts pixels in other places
    also_in: tuple[Stage, ...] = ()  # other stages in which the very same can be done
    term: str = ""  # if it is only that something is missing: that thing, as `without` would say
    covers: tuple[str, ...] = ()  # causes that, where they fit equally, are this by another name


def by_id(*mistakes: Mistake) -> Mapping[str, Mistake]:
    return {mistake.id: mistake for mistake in mistakes}


def rewiring(change: Callable[..., Any], *arguments: object) -> Replay:
    """The replay that changes a pipeline's steps. `change` is given them after the arguments."""
    return partial(rewired, change=partial(change, *arguments))


def rewired(scene: AScene, change: Callable[[Any], Any]) -> AScene:
    return evolve(scene, rewiring=(*scene.rewiring, change))


def every_replay(mistakes: Mapping[str, Mistake]) -> Iterator[Mapping[str, Value]]:
    for id, mistake in mistakes.items():
        yield from ({id: number} for number in range(len(mistake.replays or mistake.undoings)))


def as_mistake(mistakes: Mapping[str, Mistake], key: str, value: Value) -> Mistake:
    """A convention is one too, where it is not allowed."""
    if key in mistakes:
        return mistakes[key]
    convention = CONVENTIONS[key]
    return Mistake(
        convention.called or spell_choice(key, value), convention.stage, convention.advice
    )


def distinct(equals: Sequence[Mistake]) -> list[Mistake]:
    """Of some that fit equally, those that are not another one by a second name."""
    covered = {id for mistake in equals for id in mistake.covers}
    return list({each.id: each for each in equals if each.id not in covered}.values())
