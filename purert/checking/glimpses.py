"""Random pictures, tried under many guesses on a small part of their pixels."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, partial
from itertools import product
from math import ceil, inf, isqrt, sqrt

from attrs import evolve

from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.pipeline import Choices
from purert.verdict.choices import listed_values
from purert.verdict.estimate import Estimate, Sampler, Sampling, estimate
from purert.verdict.judging import Judge
from purert.verdict.marks import At, Marking, unjudged
from purert.verdict.statistics import scored

PIXELS = 2500
CHANCE = 3.5  # a score that a right picture often has, and that no guess need explain
MUCH_LOWER = 0.75  # the share of the score that a guess may leave


def _sampler_at(sampling: Sampling, places: Sequence[At], width: int) -> Sampler:
    sampler = sampling.start()
    return lambda x, y, count: sampler(*places[y * width + x], count)


class Glimpse:
    """A lattice over the picture or, given a `marking`, the blocks that were wrong."""

    def __init__(
        self,
        judge: Judge,
        candidate: Candidate,
        marking: Marking | None = None,
        pixels: int = PIXELS,
    ) -> None:
        image, self.judge = candidate.image, judge.at_size(candidate.image.size)
        stride = ceil(sqrt(image.size[0] * image.size[1] / pixels))
        columns, rows = (range(min(stride, side) // 2, side, stride) for side in image.size)
        self.places, self.size = (
            [(x, y) for y, x in product(rows, columns)],
            (len(columns), len(rows)),
        )
        if marking:
            wrong = marking.some_wrong(pixels)
            self.size = (isqrt(len(wrong)),) * 2
            self.places = sorted(wrong[: self.size[0] ** 2], key=lambda at: at[::-1])
        self.image = Image.from_raster(
            self.size, bytes(n for at in self.places for n in image.pixel(*at))
        )
        if image.alpha:
            alpha, width = bytes(image.alpha[y][x] for x, y in self.places), self.size[0]
            lines = [alpha[at : at + width] for at in range(0, len(alpha), width)]
            self.image = Image(self.size, self.image.rows, lines)
        mask = (
            judge.terms.mask if judge.terms.mask and judge.terms.mask.size == image.size else None
        )
        left_out = unjudged(image.size, 0, mask)
        self._left_out = left_out and bytes(left_out[y * image.size[0] + x] for x, y in self.places)
        self._estimate, self._score = cache(self._estimated), cache(self._scored)

    def _sampling(self, choices: Choices) -> Sampling:
        pipeline = self.judge.pipeline
        whole = pipeline.sampling(pipeline.varied(self.judge.scene, choices))
        assert whole
        start = partial(_sampler_at, whole, self.places, self.size[0])
        return evolve(whole, size=self.size, start=start, budget=min(whole.budget, 2 * PIXELS))

    def _estimated(self, choices: frozenset[tuple[str, object]]) -> Estimate:
        return estimate(self._sampling(dict(choices)))  # type: ignore[arg-type]

    def _scored(self, choices: frozenset[tuple[str, object]]) -> float:
        traced = self._estimate(frozenset(each for each in choices if each[0] != "gamma"))
        sampling = self._sampling(dict(choices))  # type: ignore[arg-type]
        return scored(sampling, traced, self.image, self._left_out)[0].score

    def score(self, choices: Choices) -> float:
        return self._score(frozenset(choices.items()))

    def offers(self, keys: Collection[str]) -> Iterator[Choices]:
        listed = listed_values(self.judge.pipeline, self.judge.scene)
        return (offer for offer in listed if all(key in keys for key in offer))

    def best(self, offers: Sequence[Choices], most: int = 99) -> Choices:
        """The gamma comes first, as it costs no rays and hides all else."""
        chosen: Choices = {}
        gammas = [offer for offer in offers if "gamma" in offer]
        for group in (gammas, *[offers] * min(most, len(offers))):
            before = self.score(chosen)
            more = ({**chosen, **offer} for offer in group if before > CHANCE)
            best = min(more, key=self.score, default=None)
            if (self.score(best) if best else inf) <= MUCH_LOWER * before:
                chosen = best or chosen
            elif group is not gammas:
                break
        return chosen
