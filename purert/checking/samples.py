"""How well a picture fits other choices, measured on a few of its pixels."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf

from purert.conventions import CONVENTIONS, Tried, Value
from purert.engine.searching import best_choices, without
from purert.errors import SceneError
from purert.pictures.image import Image
from purert.pipeline import Choices, Reference
from purert.scene_parser import AnyScene
from purert.verdict.choices import FITTED, fitted_values, listed_values
from purert.verdict.judging import Judge
from purert.verdict.marks import At, alike, badness, distance
from purert.verdict.verdict import Verdict

WRONG_PIXELS, RIGHT_PIXELS = 40, 20
# Every offer is tried on a few pixels that are still wrong, and only the best on all the sample.
GLANCE, SHORTLIST = 5, 8
STRAY = 3  # wrong pixels of the sample, which may be ones that the verdict tolerates
MUCH_NEARER = 0.98  # the share of the misfit that an offer may leave


class Sample:
    """Some pixels of one picture: wrong ones, and right ones that a wrong guess would spoil."""

    def __init__(self, judge: Judge, verdict: Verdict) -> None:
        assert verdict.marking
        self.judge, self.verdict, self.marking = (
            judge.at_size(verdict.scene.size),
            verdict,
            verdict.marking,
        )

        self.places = [
            *self.marking.some_wrong(WRONG_PIXELS),
            *self.marking.some_right(RIGHT_PIXELS),
        ]
        self._drawn: dict[object, tuple[Reference, Image]] = {}
        self._undoable = {id for id, each in judge.pipeline.mistakes.items() if each.undoings}
        self._restored = cache(self._restore)
        self._errors: dict[object, float] = {}
        self._refusals = Counter[object]()

    def conventions(self, keys: Collection[str] = CONVENTIONS) -> Iterator[Choices]:
        """Numbers are fitted only if they could be of one of these conventions."""
        pipeline, scene = self.judge.pipeline, self.verdict.scene
        if not self.verdict.passed:
            yield from listed_values(pipeline, scene)
        if not (self.verdict.passed or FITTED.isdisjoint(keys)):
            yield from fitted_values(pipeline, scene, self.marking, self.verdict.backdrop)

    def _under(self, choices: Choices) -> tuple[Reference, Image]:
        if (key := frozenset(choices.items())) not in self._drawn:
            pipeline = self.judge.pipeline
            storing = (each for each in choices.items() if each[0] in self._undoable)
            scene, got = self._restored(tuple(storing))
            varied = pipeline.varied(scene, choices)
            self._drawn[key] = pipeline.reference(varied, got, self.verdict.backdrop), got
        return self._drawn[key]

    def _restore(self, storing: tuple[tuple[str, Value], ...]) -> tuple[AnyScene, Image]:
        """The picture with these mistakes undone, and the scene as it is then framed."""
        pipeline = self.judge.pipeline
        got = pipeline.restored(self.marking.got, dict(storing))
        # Framing it afresh is costly, and pointless if the outline is right as it is.
        empty, wrong = self.marking.expected.pixel(0, 0), self.places[:WRONG_PIXELS]
        pictures = (self.marking.expected, self.marking.got)
        astray = sum(len({each.pixel(*at) == empty for each in pictures}) > 1 for at in wrong)
        if astray > STRAY and any(pipeline.mistakes[id].moves for id, _ in storing):
            return pipeline.framed(self.judge.scene, got)[0], got
        return self.verdict.scene, got

    def is_right(self, choices: Choices, x: int, y: int) -> bool:
        """As the verdict would have it, with all of its tolerance."""
        (reference, got), (width, height) = self._under(choices), self.marking.got.size
        if min(x, y, width - 1 - x, height - 1 - y) < int(str(choices.get("border", 0))):
            return True
        return alike(reference.pixel(x, y), got.pixel(x, y)) or reference.tolerates(
            x, y, got.pixel(x, y)
        )

    def error(self, choices: Choices, at: At) -> float:
        if (key := (frozenset(choices.items()), at)) not in self._errors:
            self._errors[key] = inf
            with suppress(SceneError, ArithmeticError):  # a guess may lead past the limits
                reference, got = self._under(choices)
                error = badness(distance(reference.pixel(*at), got.pixel(*at)))
                self._errors[key] = error if error and not self._is_tolerated(choices, at) else 0.0
        return self._errors[key]

    def _is_tolerated(self, choices: Choices, at: At) -> bool:
        """By a choice that only widens the tolerance. That is costly to try, so patience is short."""
        wider = frozenset(each for each in choices.items() if _is_a_tolerance(*each))
        if not wider or self._refusals[wider] >= STRAY:
            return False
        is_right = self.is_right(choices, *at)
        self._refusals[wider] += not is_right
        return is_right

    def errors(self, choices: Choices) -> list[float]:
        return [self.error(choices, at) for at in self.places]


def _is_a_tolerance(key: str, value: object) -> bool:
    return value == "any" or (key in CONVENTIONS and CONVENTIONS[key].tried is Tried.BY_TOLERANCE)


def wrong_count(samples: Iterable[Sample], choices: Choices) -> int:
    return sum(bool(error) for sample in samples for error in sample.errors(choices))


def fitted(samples: Sequence[Sample], offers: Sequence[Choices]) -> Choices:
    """The choices that bring the samples nearest, less those without which no more would be wrong."""

    def misfit(choices: Choices) -> float:
        return sum(sum(sample.errors(choices)) for sample in samples)

    def helpful(chosen: Choices) -> Iterator[Choices]:
        new = [offer for offer in offers if not offer.items() <= chosen.items()]
        # A gamma soaks up part of any other difference, so it is chosen afresh beside each.
        gammas = [offer for offer in new if offer.keys() == {"gamma"} and "gamma" in chosen]
        new += [
            {**offer, **gamma}
            for offer in new
            if offer.keys() <= CONVENTIONS.keys()
            for gamma in gammas[:3]
        ]
        for offer in _shortlist(samples, chosen, new) if misfit(chosen) else ():
            if (left := misfit({**chosen, **offer})) <= MUCH_NEARER * misfit(chosen):
                yield offer
            if not left:
                return

    chosen = best_choices(helpful, misfit)
    for key in list(chosen):
        fewer = without(chosen, key)
        chosen = fewer if wrong_count(samples, fewer) <= wrong_count(samples, chosen) else chosen
    return chosen


def _shortlist(samples: Sequence[Sample], chosen: Choices, offers: list[Choices]) -> list[Choices]:
    wrong = [
        (sample, at)
        for sample in samples
        for at in [at for at in sample.places if sample.error(chosen, at)][:GLANCE]
    ]

    def glance(offer: Choices) -> float:
        return sum(sample.error({**chosen, **offer}, at) for sample, at in wrong)

    if not wrong:
        return offers
    return sorted((offer for offer in offers if glance(offer) < glance({})), key=glance)[:SHORTLIST]


def unique(offers: Iterable[Choices], is_wanted: Callable[[Choices], bool] = bool) -> list[Choices]:
    return list({frozenset(each.items()): each for each in offers if is_wanted(each)}.values())
