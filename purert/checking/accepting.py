"""One program's pictures, judged under the one set of allowed conventions that suits them best."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from purert.checking.samples import Sample, fitted, unique
from purert.pictures.ppm_reader import Broken, Candidate
from purert.pipeline import Choices
from purert.verdict.judging import Judge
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
    first, verdicts = entries[0].judge, judged(entries)
    chosen: Choices = {}
    for _ in range(MOST_ROUNDS if first.open else 0):
        pairs = list(zip(entries, verdicts, strict=True))
        # Under some values a scene is blank too, and that must not pass a program that draws nothing.
        failing = [(e, v) for e, v in pairs if v.marking and not v.passed and v.cause != BLANK]
        passing = [(e, v) for e, v in pairs if v.passed and not v.score]
        samples = [
            Sample(entry.judge.under(chosen), entry.candidate, verdict)
            for own in ((failing, passing) if failing else ())
            for entry, verdict in own[:: 1 + (len(own) - 1) // ASKED or 1]
            if isinstance(entry.candidate, Candidate)
        ]
        offers = unique(
            (offer for sample in samples for offer in sample.conventions(first.open)),
            lambda offer: all(first.allows(*each) for each in offer.items()),
        )
        if not (more := fitted(samples, offers)):
            break
        again = judged([entry.under({**chosen, **more}) for entry in entries])
        if _merit(again) <= _merit(verdicts):
            break
        chosen, verdicts = {**chosen, **more}, again
    return chosen, verdicts


def _merit(verdicts: Sequence[Verdict]) -> tuple[int, int]:
    return sum(v.passed for v in verdicts), -sum(v.pixels.wrong for v in verdicts)
