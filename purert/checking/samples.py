"""How well a picture fits other choices, measured on a few of its pixels."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf

from purert.conventions import CONVENTIONS
from purert.engine.searching import best_choices, without
from purert.errors import SceneError
from purert.pictures.image import Image
from purert.pipeline import Choices, Frozen, Reference
from purert.scene_parser import AnyScene
from purert.verdict.choices import FITTED, fitted_values, listed_values
from purert.verdict.judging import Judge
from purert.verdict.marks import At, badness, distance
from purert.verdict.verdict import Verdict

WRONG_PIXELS, RIGHT_PIXELS = 40, 20
# Every offer is tried on a few pixels that are still wrong, and only the best on all the sample.
GLANCE, SHORTLIST = 5, 8
STRAY = 3  # wrong pixels of the sample, which may be ones that the verdict tolerates
MOST_MISTAKES = 2  # at once, besides conventions and missing terms
MUCH_NEARER = 0.98  # the share of the misfit that an offer may leave


class Sample:
    """Some pixels of one picture: wrong ones, and right ones that a wrong guess would spoil."""

    def __init__(self, judge: Judge, verdict: Verdict) -> None:
        assert verdict.marking
        self.judge, self.verdict = judge.at_size(verdict.scene.size), verdict
        self.marking = marking = verdict.marking
        self.places = [*marking.some_wrong(WRONG_PIXELS), *marking.some_right(RIGHT_PIXELS)]
        self._undoable = {id for id, each in judge.pipeline.mistakes.items() if each.undoings}
        self._restored, self._varied = cache(self._restore), cache(self._vary)
        self._reference = cache(self._make_reference)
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
        storing = tuple(each for each in choices.items() if each[0] in self._undoable)
        conventions = tuple(each for each in choices.items() if each[0] in CONVENTIONS)
        others = tuple(each for each in choices.items() if each not in storing + conventions)
        return self._reference(storing, conventions + others)

    def _make_reference(self, storing: Frozen, drawing: Frozen) -> tuple[Reference, Image]:
        scene, got = self._varied(storing, drawing), self._restored(storing)[1]
        return self.judge.pipeline.reference(scene, got, self.verdict.backdrop), got

    def _vary(self, storing: Frozen, drawing: Frozen) -> AnyScene:
        """One choice at a time, as many guesses share all but their last."""
        if not drawing:
            return self._restored(storing)[0]
        varied: AnyScene = self.judge.pipeline.varied(
            self._varied(storing, drawing[:-1]), dict(drawing[-1:])
        )
        return varied

    def _restore(self, storing: Frozen) -> tuple[AnyScene, Image]:
        """The picture with these mistakes undone, and the scene as it is then framed."""
        pipeline = self.judge.pipeline
        got = pipeline.restored(self.marking.got, dict(storing))
        moves = tuple(each for each in storing if pipeline.mistakes[each[0]].moves)
        if not (moves and self._is_misshapen()):
            return self.verdict.scene, got
        framed = (
            pipeline.framed(self.judge.scene, got) if moves == storing else self._restored(moves)
        )
        return framed[0], got

    def _is_misshapen(self) -> bool:
        """Framing a picture afresh is costly, and pointless if its outline is right as it is."""
        empty, pictures = (
            self.marking.expected.pixel(0, 0),
            (self.marking.expected, self.marking.got),
        )
        kinds = ({each.pixel(*at) == empty for each in pictures} for at in self.places)
        return sum(len(own) > 1 for own in kinds) > STRAY

    def is_right(self, choices: Choices, x: int, y: int) -> bool:
        """As the verdict would have it, with all of its tolerance."""
        reference, got = self._under(choices)
        if not self.error(choices, (x, y)):
            return True
        return reference.tolerates(x, y, got.pixel(x, y))

    def error(self, choices: Choices, at: At) -> float:
        (x, y), (width, height) = at, self.marking.got.size
        if min(x, y, width - 1 - x, height - 1 - y) < int(str(choices.get("border", 0))):
            return 0.0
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
        reference, got = self._under(choices)
        is_right = reference.tolerates(*at, got.pixel(*at))
        self._refusals[wider] += not is_right
        return is_right

    def errors(self, choices: Choices) -> list[float]:
        return [self.error(choices, at) for at in self.places]


def _is_a_tolerance(key: str, value: object) -> bool:
    return value == "any" or key == "epsilon"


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
        new = [offer for offer in new if _is_plausible(samples[0], {**chosen, **offer})]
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


def _is_plausible(sample: Sample, choices: Choices) -> bool:
    """With enough mistakes, nearly any dark or plain picture could be drawn by chance."""
    mistakes = sample.judge.pipeline.mistakes
    return sum(key in mistakes and not mistakes[key].term for key in choices) <= MOST_MISTAKES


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
