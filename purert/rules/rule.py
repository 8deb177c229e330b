"""A rule of the model: one sentence, and a change to a scene that already works."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from attrs import field, frozen

from purert.conventions import Stage
from purert.rules.looks import Look
from purert.rules.net import Net, words
from purert.rules.setup import Setup
from purert.rules.spots import SPOT
from purert.scene_parser import AnyScene, Document
from purert.scene_parser.format import Format

# A scene in the open model; or, for a format's own syntax and state, its document, text or files.
Draft = AnyScene | Document | str | Mapping[str, str]
Change = Callable[[Any, Setup], Draft]
Cell = tuple[str, ...]


@frozen(eq=False)
class Experiment:
    """Each change makes a pair with the scene that `start` gives.

    Where several rules always act together, they share one experiment. Each of its `cells` is a
    way to carry it out, and names the rules, and the other parts, that this way is made of.
    """

    start: Callable[[Setup], Draft]
    changes: tuple[Change, ...]
    look: Look = SPOT
    cells: tuple[Cell, ...] = ((),)


def probing(start: Callable[[Setup], Draft], *changes: Change, look: Look = SPOT) -> Experiment:
    return Experiment(start, changes, look)


def showing(
    start: Callable[[Setup], Draft], *others: Callable[[Setup], Draft], look: Look = SPOT
) -> Experiment:
    """Each change is to a whole other scene."""
    return probing(start, *(lambda _, setup, own=own: own(setup) for own in others), look=look)


@frozen(eq=False)
class Rule:
    id: str
    stage: Stage
    says: str
    experiment: Experiment = field(repr=False)
    needs: tuple[str, ...] = field(default="", converter=words)  # it means nothing without these
    # What could spoil it, besides its needs and all that purert's own rays meet in its scenes.
    uses: tuple[str, ...] = field(default="", converter=words)
    masks: tuple[str, ...] = field(default="", converter=words)  # a fault here can switch these off
    when: tuple[str, ...] = field(default="", converter=words)  # what a format must have
    feature: str = ""  # as `--implements` has it. A program may lack it, and be right so far.
    rivals: tuple[Stage, ...] = ()  # other stages that its scenes cannot do without
    hint: str = ""
    on_request: bool = False  # whether it is tried only for a program that claims it


@frozen(eq=False)
class Ladder:
    """A pipeline's rules, in the order in which to build a renderer."""

    rules: tuple[Rule, ...]
    stages: tuple[Stage, ...]
    net: Net
    # The words for features in a format, such as its keywords and its course's electives.
    words: Callable[[Format], Mapping[str, Collection[str]]] = lambda _: {"core": ()}
    # Some features, with those that they make no sense without.
    completed: Callable[[set[str], Format], set[str]] = lambda features, _: features

    def rules_for(self, format: Format) -> dict[str, Rule]:
        """Those that the format can express, and whose needs it can."""
        kept: dict[str, Rule] = {}
        for rule in self.rules:
            if format.vocabulary.issuperset(rule.when) and kept.keys() >= set(rule.needs):
                kept[rule.id] = rule
        return kept

    def stages_for(self, format: Format) -> tuple[Stage, ...]:
        present = {rule.stage for rule in self.rules_for(format).values()}
        return tuple(stage for stage in self.stages if stage in present)
