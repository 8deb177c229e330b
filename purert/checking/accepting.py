"""One program's pictures, judged under the one set of allowed conventions that suits them best."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from purert.checking.glimpses import Glimpse
from purert.checking.samples import Sample, fitted, unique
from purert.engine.searching import best_choices
from purert.pictures.ppm_reader import Broken, Candidate
from purert.pipeline import Choices
from purert.verdict.choices import listed_values
from purert.verdict.judging import Judge
from purert.verdict.marks import WRONG, Marking
from purert.verdict.verdict import BLANK, Verdict

MOST_ROUNDS = 3  # a choice that shows in few pixels may be seen only once the others are made
ASKED = 5  # of the pictures that fail, and as many that pass


class Entry(NamedTuple):
    judge: Judge
    candidate: Candidate | Broken
    name: str

    def under(self, choices: Choices) -> "Entry":
        return self._replace(judge=self.judge.under(choices))

    def verdict(self) -> Verdict:
        return self.judge.verdict(self.candidate, self.name)


def _in_turn(entries: Sequence[Entry]) -> list[Verdict]:
    return list(map(Entry.verdict, entries))


def accepted(
    entries: Sequence[Entry], judged: Callable[[Sequence[Entry]], list[Verdict]] = _in_turn
) -> tuple[Choices, list[Verdict]]:
    """The values that differ from the judges' own, and the verdicts under them."""
    first, chosen = entries[0].judge, _glimpsed(entries[0], None)
    verdicts = judged([entry.under(chosen) for entry in entries])
    for _ in range(MOST_ROUNDS if first.open else 0):
        pairs = list(zip(entries, verdicts, strict=True))
        # Under some values a scene is blank too, and that must not pass a program that draws nothing.
        failing = [(e, v) for e, v in pairs if v.marking and not v.passed and v.cause != BLANK]
        passing = [(e, v) for e, v in pairs if v.passed]
        samples = [
            Sample(entry.judge.under(chosen), verdict)
            for own in ((failing, passing) if failing else ())
            for entry, verdict in own[:: 1 + (len(own) - 1) // ASKED or 1]
            if not verdict.score
        ]
        offers = _allowed(
            first, (each for sample in samples for each in sample.conventions(first.open))
        )
        of_random = (_glimpsed(e.under(chosen), v.marking) for e, v in failing if v.score)
        if not (more := fitted(samples, offers) or next(filter(None, of_random), {})):
            break
        again = judged([entry.under({**chosen, **more}) for entry in entries])
        if _merit(again) <= _merit(verdicts):
            break
        chosen, verdicts = {**chosen, **more}, again
    return chosen, verdicts


def _allowed(judge: Judge, offers: Iterable[Choices]) -> list[Choices]:
    return unique(offers, lambda offer: all(judge.allows(*each) for each in offer.items()))


def _glimpsed(entry: Entry, marking: Marking | None) -> Choices:
    """A random picture's verdict is costly, so its conventions are guessed beforehand."""
    judge, candidate = entry.judge, entry.candidate
    if not (
        judge.open and isinstance(candidate, Candidate) and judge.pipeline.sampling(judge.scene)
    ):
        return {}
    if judge.wanted_size not in (None, candidate.image.size) or (
        marking and not marking.count(WRONG)
    ):
        return {}
    glimpse = Glimpse(judge, candidate, marking)
    offers = _allowed(judge, listed_values(judge.pipeline, glimpse.judge.scene))
    return best_choices(partial(glimpse.helpful, offers), glimpse.score)


def _merit(verdicts: Sequence[Verdict]) -> tuple[int, int]:
    return sum(v.passed for v in verdicts), -sum(v.pixels.wrong for v in verdicts)
