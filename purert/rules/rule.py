"""A rule of the model: one sentence, and a change to a scene that already works."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any

from attrs import field, frozen

from purert.conventions import Stage
from purert.rules.kit import Kit
from purert.scene_parser import AnyScene, Document

# A scene in the open model; or, for a format's own syntax and state, its document, text or files.
Draft = AnyScene | Document | str | Mapping[str, str]
Change = Callable[[Any, Kit], Draft]
Cell = tuple[str, ...]


class How(Enum):
    """What is looked at in a picture. Each leans on as little of the program as it can."""

    PICTURE = auto()  # only that there is one
    SEEN = auto()  # whether anything is drawn in the middle
    SPOT = auto()  # the colour in the middle
    EVEN = auto()  # that no pixel stands out
    ALPHA = auto()
    OUTLINE = auto()  # which pixels are drawn, whatever their colours
    WHOLE = auto()  # every pixel
    SAMPLED = auto()  # every pixel, by statistics
    TIMED = auto()  # the outline, and how much longer the change makes it take


@frozen
class Misreading:
    """A mistake in reading a file, as the file that a right program would draw the same from."""

    id: str
    advice: str
    as_if: Callable[[Document], Document]


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


@frozen(eq=False)
class Experiment:
    """Each change makes one probe of the scene that `start` gives.

    Where several rules always act together, they share one experiment. Each of its `cells` is a
    way to carry it out, and names the rules, and the other carriers, that this way uses.
    """

    start: Callable[[Kit], Draft]
    changes: tuple[Change, ...]
    how: How = How.SPOT
    cells: tuple[Cell, ...] = ((),)
    in_full: bool = True  # whether a spot that passes may be tried as a whole picture too


def probing(
    start: Callable[[Kit], Draft], *changes: Change, how: How = How.SPOT, in_full: bool = True
) -> Experiment:
    return Experiment(start, changes, how, in_full=in_full)


@frozen(eq=False)
class Rule:
    id: str
    stage: Stage
    says: str
    experiment: Experiment = field(repr=False)
    needs: tuple[str, ...] = field(default="", converter=_words)  # it means nothing without these
    leans: tuple[str, ...] = field(default="", converter=_words)  # these may spoil its probes
    when: tuple[str, ...] = field(default="", converter=_words)  # what a format must have
    # What a scene has if it uses this rule. A program may lack such a rule, and be right so far.
    feature: str = ""
    rivals: tuple[Stage, ...] = ()  # other stages that its probes cannot do without
    hint: str = ""
    cause: str | None = None  # the id of a mistake that is just this rule being broken
    misreadings: tuple[Misreading, ...] = field(default=(), repr=False)
    on_request: bool = False  # whether it is tried only for a program that claims it
