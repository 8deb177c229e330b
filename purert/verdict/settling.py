"""One program's pictures, judged under the one set of accepted values that suits them best."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from purert.conventions import Value
from purert.pictures.ppm_reader import Broken, Candidate
from purert.verdict.choices import Choices, other_samplings, seen_in, tolerances_seen_in
from purert.verdict.judging import Judge
from purert.verdict.verdict import BLANK, Verdict
from purert.world_base import Scene

Sheet = tuple[Judge, Candidate | Broken, str]  # a picture, who judges it, and its name
MOST_ROUNDS = 5
MUCH_NEARER = 0.75  # as a share of a score, whose noise is far less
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
        random = [at for at, v in enumerate(verdicts) if v.score and any(v is f for f in failing)]
        failing = [verdict for verdict in failing if not verdict.score]
        asked = _spaced(failing) + _spaced([v for v in verdicts if v.passed and not v.score])
        offers = chain(
            (_better_sampling(sheets[at], chosen, verdicts[at]) for at in random),
            (seen_in(asked, admits) for _ in failing[:1]),
            (tolerances_seen_in(verdict, admits) for verdict in _spaced(failing)),
        )
        for offer in filter(None, offers):
            again = judged(
                [(judge.under({**chosen, **offer}), got, name) for judge, got, name in sheets]
            )
            if _merit(again) > _merit(verdicts):
                chosen, verdicts = {**chosen, **offer}, again
                break
        else:
            break
    return chosen, verdicts


def _better_sampling(sheet: Sheet, chosen: Choices, verdict: Verdict) -> Choices:
    """The first other value with which a random picture passes, or else one that brings it much nearer."""
    judge, candidate, name = sheet
    assert verdict.score and isinstance(verdict.scene, Scene)
    least, best = MUCH_NEARER * verdict.score.score, dict[str, Value]()
    for offer in other_samplings(verdict.scene):
        if all(judge.admits(*each) for each in offer.items()):
            again = judge.under({**chosen, **offer}).verdict(candidate, name)
            if again.passed:
                return offer
            if again.score and again.score.score < least:
                least, best = again.score.score, offer
    return best


def _spaced(verdicts: list[Verdict]) -> list[Verdict]:
    return verdicts[:: 1 + (len(verdicts) - 1) // ASKED] if verdicts else []


def _merit(verdicts: Iterable[Verdict]) -> float:
    """A point for each pass; and for a failure up to half of one, the fewer pixels are wrong."""

    def badness(verdict: Verdict) -> float:
        if verdict.score:
            return 1.0 - 1.0 / (1.0 + verdict.score.score)
        return float((verdict.pixels.wrong / verdict.pixels.total) ** 0.25)

    return sum(1.0 if verdict.passed else 0.5 - 0.5 * badness(verdict) for verdict in verdicts)
