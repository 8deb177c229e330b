"""What a pipeline's scenes can vary, and the scene for any combination of that."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from attrs import field, frozen

from purert.camera import Size
from purert.conventions import Stage
from purert.errors import PurertError
from purert.rules.looks import Look
from purert.rules.setup import Setup
from purert.scene_parser import Document, build_scenes
from purert.scene_parser.dice import Dice
from purert.scene_parser.format import Format

DIGITS = 5  # after the point, so that the tiniest things keep their shape
PLAIN_SHARE = 0.3  # of the dimensions of a random combination


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


@frozen(eq=False)
class Option:
    """One value of a dimension. It changes the scene, or how the scene is written, or both."""

    id: str
    stage: Stage
    says: str  # a whole clause, such as "a plane casts a shadow"
    change: Callable[[Any, Setup], Any] = lambda scene, _: scene
    rewrite: Callable[[Document, Setup], Document] = lambda document, _: document
    needs: tuple[str, ...] = field(default="", converter=words)  # rules
    when: tuple[str, ...] = field(default="", converter=words)  # what a format must have
    # Whether it says the same picture in another way, and so bears on all of it.
    is_rewording: bool = False


@frozen(eq=False, slots=False)
class Net:
    """`start` makes the plain scene, which `needs` some rules, and is richer if its `extras` hold."""

    start: Callable[[Setup], Any]
    dimensions: Mapping[str, tuple[Option, ...]]
    look: Look
    needs: tuple[str, ...] = field(default="", converter=words)
    extras: tuple[str, ...] = field(default="", converter=words)

    @cached_property
    def options(self) -> dict[str, Option]:
        return {each.id: each for dimension in self.dimensions.values() for each in dimension}

    def within(self, format: Format, rules: Collection[str]) -> list[tuple[str, ...]]:
        """The dimensions, with just the options that need no other rules than these."""
        return [
            tuple(
                option.id
                for option in dimension
                if format.vocabulary.issuperset(option.when)
                and all(need in rules for need in (*self.needs, *option.needs))
            )
            for dimension in self.dimensions.values()
        ]

    def document(self, combination: Collection[str], setup: Setup) -> tuple[Document, Size]:
        """PurertError if the format cannot say it. Each option throws its own dice, so that taking
        one away leaves the others as they were."""
        options, salt = [self.options[id] for id in combination], setup.random()
        scene = self.start(setup)
        for option in options:
            setup.seed(f"{salt} {option.id}")
            scene = option.change(scene, setup)
        document = setup.document(scene, DIGITS)
        for option in options:
            setup.seed(f"{salt} {option.id}")
            document = option.rewrite(document, setup)
        return document, scene.size

    def random_documents(
        self, format: Format, rules: Collection[str], dice: Dice
    ) -> Iterator[Document]:
        dimensions = list(filter(None, self.within(format, rules)))
        while True:
            chosen = [dice.choice(each) for each in dimensions if dice.random() > PLAIN_SHARE]
            setup = Setup(format, str(dice.random()), rules, rules, (), format.conventions)
            with suppress(PurertError):
                build_scenes(document := self.document(chosen, setup)[0])
                yield document
