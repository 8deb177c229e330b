"""Random pictures, tried under many guesses on a small part of their pixels."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from math import ceil, isqrt, sqrt

from attrs import evolve

from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.pipeline import Choices, Frozen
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
        self.places = [(x, y) for y, x in product(rows, columns)]
        self.size = len(columns), len(rows)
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
        return evolve(whole, size=self.size, start=start, budget=2 * PIXELS)

    def _estimated(self, choices: Frozen) -> Estimate:
        return estimate(self._sampling(dict(choices)))

    def _scored(self, choices: Frozen) -> float:
        traced = self._estimate(tuple(each for each in choices if each[0] != "gamma"))
        return scored(self._sampling(dict(choices)), traced, self.image, self._left_out)[0].score

    def score(self, choices: Choices) -> float:
        return self._score(tuple(sorted(choices.items())))

    def helpful(self, offers: Sequence[Choices], chosen: Choices) -> list[Choices]:
        """A gamma comes first, as it costs no rays and hides all else."""
        before = self.score(chosen)
        for group in ([offer for offer in offers if "gamma" in offer], offers) * (before > CHANCE):
            if good := [o for o in group if self.score({**chosen, **o}) <= MUCH_LOWER * before]:
                return good
        return []
