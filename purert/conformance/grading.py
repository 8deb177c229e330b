"""One hand-in's marks. They come from verdicts and the rules' statuses, and from no guess."""

from collections.abc import Iterator, Sequence
from operator import sub
from statistics import fmean, median_low

from attrs import Factory, evolve, field, frozen

from purert.conformance.claims import is_listed
from purert.conformance.outcomes import (
    HOLDS,
    NO_ALPHA,
    NOT_ASKED,
    SKIPPED,
    Outcome,
    Result,
    RuleStatus,
)
from purert.conformance.scheme import SUITE, Group
from purert.verdict.marks import NOT_JUDGED, Marking, anywhere

BEST_SHARE = 0.9  # of a scene's points, for a picture that only just fails
SAMPLES = 4000  # pixels, from which a picture's error is worked out


@frozen
class Mark:
    """For a rule, for the suite as a whole, or for one scene."""

    name: str
    passed: bool
    points: float
    earned: float
    group: str = ""
    is_elective: bool = False
    rule: RuleStatus | None = field(default=None, repr=False)
    outcome: Outcome | None = field(default=None, repr=False)


@frozen
class Grade:
    folder: str
    result: Result = field(repr=False)
    marks: tuple[Mark, ...] = field(default=Factory(tuple), repr=False)
    cap: float | None = None  # on the electives' points
    seconds: float = 0.0  # that its build and its runs took

    def _capped(self, amounts: Sequence[float]) -> float:
        elective = sum(n for n, mark in zip(amounts, self.marks, strict=True) if mark.is_elective)
        return sum(amounts) - (0.0 if self.cap is None else max(0.0, elective - self.cap))

    @property
    def points(self) -> float:
        return self._capped([mark.points for mark in self.marks])

    @property
    def earned(self) -> float:
        return self._capped([mark.earned for mark in self.marks])

    @property
    def score(self) -> float:
        return self.earned / (self.points or 1.0)

    @property
    def passed(self) -> int:
        return sum(mark.passed for mark in self.marks)


def rule_marks(
    result: Result, groups: Sequence[Group], listed: Sequence[str] | None
) -> Iterator[Mark]:
    """A rule earns its points if it holds, and nothing otherwise. `result` is of one format.

    An elective that is not `listed` earns nothing, even if another one needs it.
    """
    format = result.rules[0].format
    asked = {SUITE, *(each.rule.id for each in result.rules if each.by != NOT_ASKED)}
    shares = {id: (g, points) for g in groups for id, points in g.shares(asked).items()}
    for own in (each for each in result.rules if each.rule.id in shares and each.by != NO_ALPHA):
        (group, points), name = shares[own.rule.id], f"rules/{format}/{own.rule.id}"
        if group.is_elective and not is_listed(group.name, listed, format):
            own = evolve(own, status=SKIPPED, by=NOT_ASKED)
        passed = own.status == HOLDS
        yield Mark(name, passed, points, points * passed, group.name, group.is_elective, own)
    (group, points), share = shares[SUITE], fmean(result.together or (result.is_right,))
    yield Mark(f"rules/{format}/{SUITE}", share == 1.0, points, points * share, group.name)


def scene_marks(result: Result) -> Iterator[Mark]:
    for outcome in result.outcomes:
        marking = None if outcome.verdict is None else outcome.verdict.marking
        share = 1.0 if outcome.passed else BEST_SHARE * likeness(marking) if marking else 0.0
        points = outcome.exercise.points
        yield Mark(outcome.exercise.name, outcome.passed, points, points * share, outcome=outcome)


def likeness(marking: Marking) -> float:
    """From 1 if the picture is exact, down to 0 if the picture is as far off as the best blank one."""
    places = anywhere(marking.got.size, SAMPLES)
    right = [marking.expected.pixel(*at) for at in places]
    blank = [median_low(levels) for levels in zip(*right, strict=True)]
    worst = error = 0
    for at, pixel in zip(places, right, strict=True):
        if marking.mark_at(*at) != NOT_JUDGED:
            error += sum(map(abs, map(sub, pixel, marking.got.pixel(*at))))
            worst += sum(map(abs, map(sub, pixel, blank)))
    return max(0.0, 1.0 - error / worst) if worst else 0.0
