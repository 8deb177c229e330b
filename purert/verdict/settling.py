"""One program's pictures, judged under the one set of accepted values that suits them best."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from purert.conventions import Value
from purert.pictures.ppm_reader import Broken, Candidate
from purert.verdict.choices import Choices, seen_in, tolerances_seen_in
from purert.verdict.judging import Judge
from purert.verdict.verdict import BLANK, Verdict

Sheet = tuple[Judge, Candidate | Broken, str]  # a picture, who judges it, and its name
MOST_ROUNDS = 5
ASKED = 5  # of the pictures that fail, and as many that pass


def _in_turn(sheets: Sequence[Sheet]) -> list[Verdict]:
    return [judge.verdict(candidate, name) for judge, candidate, name in sheets]


def settled(
    sheets: Sequence[Sheet], judged: Callable[[Sequence[Sheet]], list[Verdict]] = _in_turn
) -> tuple[Choices, list[Verdict]]:
    """The values that differ from the judges' own, and the verdicts under them."""
    admits, verdicts = sheets[0][0].admits, judged(sheets)
    chosen: dict[str, Value] = {}
    for _ in range(MOST_ROUNDS if sheets[0][0].open else 0):
        failing = [v for v in verdicts if not v.passed and v.marking and v.pixels.wrong]
        # Under some values a scene is blank too, and that must not pass a program that draws nothing.
        failing = [v for v in failing if not (v.fault and v.fault.id == BLANK)]
        asked = _spaced(failing) + _spaced([verdict for verdict in verdicts if verdict.passed])
        offers = chain(
            (seen_in(asked, admits) for _ in failing[:1]),
            (tolerances_seen_in(verdict, admits) for verdict in _spaced(failing)),
        )
        for offer in filter(None, offers):
            again = judged(
                [(judge.under(chosen | offer), got, name) for judge, got, name in sheets]
            )
            if _merit(again) > _merit(verdicts):
                chosen, verdicts = chosen | offer, again
                break
        else:
            break
    return chosen, verdicts


def _spaced(verdicts: list[Verdict]) -> list[Verdict]:
    return verdicts[:: 1 + (len(verdicts) - 1) // ASKED] if verdicts else []


def _merit(verdicts: Iterable[Verdict]) -> float:
    """A point for each pass; and for a failure up to half of one, the fewer pixels are wrong."""
    return sum(
        1.0 if v.passed else 0.5 - 0.5 * (v.pixels.wrong / v.pixels.total) ** 0.25 for v in verdicts
    )
