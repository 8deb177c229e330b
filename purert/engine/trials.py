"""What the engine is told: some rules, and the trials that test them."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

from attrs import Factory, frozen

RuleId = str
Choices = Mapping[str, Any]  # ways in which a program may differ from the reference
Runs = Mapping[Any, Any]  # the program's output for each input that it was given
Outcome = Literal["right", "wrong", "unchanged", "crashed"]


class Pair(Protocol):
    """Two inputs that differ in one thing. It owns the comparison of what is made of them."""

    @property
    def inputs(self) -> Collection[Hashable]:
        """Those that must be run to say whether it is right."""

    @property
    def control(self) -> Hashable:
        """The input without the change, which is run only to learn more of a failure."""

    @property
    def uses(self) -> frozenset[RuleId]:
        """The rules that could spoil it. They are suspects, and a pass does not clear them."""

    @property
    def is_costly(self) -> bool:
        """Whether it is too slow to be judged under every guess."""

    def shows(self, under: Choices) -> bool:
        """Whether the change is meant to make a difference."""

    def has_output(self, runs: Runs) -> bool: ...

    def is_right(self, runs: Runs, under: Choices) -> bool: ...

    def is_fair(self, runs: Runs, under: Choices) -> bool:
        """Whether the control is right."""

    def is_unchanged(self, runs: Runs) -> bool: ...

    def offers(self, runs: Runs, under: Choices) -> Iterable[Choices]:
        """Other choices that could make it right."""


@frozen(eq=False)
class Trial:
    """One way to try some rules. A pass clears its `tests`, and no others.

    One that `assumes` some choices has inputs that were written for them. If it passes, they are
    the program's from then on; if not, it says nothing.
    """

    tests: tuple[RuleId, ...]
    pairs: tuple[Pair, ...]
    assumes: Choices = Factory(dict)
    label: tuple[str, ...] = ()  # what it is made of. One that tests no rule tries these together.

    def is_right(self, runs: Runs, under: Choices) -> bool:
        return all(pair.is_right(runs, under) for pair in self.pairs)

    def shows(self, under: Choices) -> bool:
        return any(pair.shows(under) for pair in self.pairs)


@frozen(eq=False)
class Observation:
    trial: Trial
    under: Choices
    outcome: Outcome
    evidence: Pair | None = None  # one that is wrong
    is_fair: bool = True  # as far as is known

    @property
    def tests(self) -> tuple[RuleId, ...]:
        return self.trial.tests

    @property
    def failed(self) -> bool:
        return self.outcome != "right"


# From what has been seen so far to the trials to make now. It is asked until it has no new one.
Round = Callable[[Sequence[Observation], Choices], Iterable[Trial]]


@frozen(eq=False)
class Plan:
    """`needs` has the rules, the most basic first, each with all that it means nothing without."""

    needs: Mapping[RuleId, frozenset[RuleId]]
    rounds: tuple[Round, ...] = ()
    masks: Mapping[RuleId, RuleId] = Factory(dict)  # a rule, and one whose fault can switch it off
