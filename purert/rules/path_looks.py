"""Looks at a path tracer's pictures. The sky's blue is 1 everywhere, which several of them use."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from math import sqrt
from statistics import fmean, pstdev

from purert.physics import Colour, Vector, add_scaled
from purert.pictures.film import Pixel, uncorrected
from purert.rules.looks import CHANNELS, Look, Outline, Sampled, Shot, View
from purert.tracer.paths import aim_of, encode, steps_for
from purert.tracer.scattering import T_MIN
from purert.verdict.marks import At
from purert.world_base import PathScene

SKY_BLUE = 235  # the least level that counts as the sky's
SHADING = frozenset(
    ("diffuse", "reflection", "refraction", "output", "no-acne", "nearest", "normals")
)
Formula = Callable[
    [PathScene, Vector, Vector], Colour
]  # for an eye ray and the normal that it meets


class Covered(Outline):
    """Which pixels show the sky. Those that an edge crosses may do either."""

    blind, can_replay = SHADING, False

    def is_object(self, view: View, pixel: Pixel) -> bool:
        return pixel[2] < SKY_BLUE

    def excuses(self, view: View, x: int, y: int, own: Pixel) -> bool:
        return self.is_near_an_edge(view, x, y, 0.55)


class Counted(Look):
    """That enough pixels are of some kind, as only chance could make them."""

    can_replay, stands_alone, blind = False, True, frozenset(("camera", "output"))

    def __init__(self, count: Callable[[Shot], int], least: int, kind: str) -> None:
        self.count, self.least, self.kind = count, least, kind

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return self.count(shot) >= self.least

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        return f"at least {self.least} pixels should {self.kind}. In yours, {self.count(shot)} do."

    def shows(self, before: View, after: View) -> bool:
        return False


def _blends(shot: Shot) -> int:
    blues = b"".join(shot.got.rows)[2::3]
    return sum(min(blues) + 12 < level < max(blues) - 12 for level in blues)


def _grains(shot: Shot) -> int:
    return sum(abs(a - b) > 6 for row in shot.got.rows for a, b in pairwise(row[::3]))


class ByFormula(Look):
    """The mean of each ninth of the picture, which one convex object fills. No path is traced."""

    can_replay, is_costly, blind = False, False, frozenset(("nearest", "mean-first"))
    DEVIATIONS, BENDING = 6.0, 0.004  # the second allows for what varies within a pixel

    def __init__(self, formula: Formula, words: str, channels: Sequence[int] = (0, 1, 2)) -> None:
        self.formula, self.words, self.channels = formula, words, channels

    def _expected(self, view: View) -> dict[At, Colour]:
        scene = view.judge.scene
        assert isinstance(scene, PathScene)
        steps, aim, colours = steps_for(scene), aim_of(scene), {}
        for x, y in product(*map(range, scene.size)):
            origin, direction = aim(x + 0.5, y + 0.5, lambda: 0.0)
            if crossing := steps.nearest(origin, direction, T_MIN):
                normal = crossing[1].shape.normal(add_scaled(origin, crossing[0], direction))
                colours[x, y] = self.formula(scene, direction, normal)
        return colours

    def _faults(self, shot: Shot) -> Iterator[tuple[float, int, At, float, float]]:
        """How far beyond chance a ninth is off; its channel and middle; its right mean and its own."""
        (width, height), gamma = shot.got.size, shot.view.judge.scene.conventions.gamma
        linear = [uncorrected(level / 255, gamma) for level in range(258)]
        expected, ninths = self._expected(shot.view), defaultdict(list)
        for x, y in expected:
            ninths[3 * x // width, 3 * y // height].append((x, y))
        for places, k in product(ninths.values(), self.channels):
            own = [shot.got.pixel(*at)[k] for at in places]
            low, high = (fmean(linear[max(0, n + way)] for n in own) for way in (-1, 2))
            errors = [linear[n] - expected[at][k] for n, at in zip(own, places, strict=True)]
            right, chance = fmean(expected[at][k] for at in places), pstdev(errors) / sqrt(len(own))
            excess = max(low - right, right - high) - self.DEVIATIONS * chance - self.BENDING
            if excess > 0.0:
                yield excess, k, places[len(places) // 2], right, right + fmean(errors)

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return not any(self._faults(shot))

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        _, channel, at, right, own = max(self._faults(shot))
        scene = shot.view.judge.scene
        assert isinstance(scene, PathScene)
        wanted, got, _ = encode(scene, [(right, own, 0.0)])
        return (
            f"round pixel {at} the mean {CHANNELS[channel]} should be {self.words}: {right:.2f}, "
            f"or {wanted} as a byte. Yours is {own:.2f}, or {got}."
        )


class Statistical(Sampled):
    compares, needs_a_clear_run, can_replay = False, True, True


COVERED, STATISTICAL = Covered(strays=1), Statistical()
BLENDED = Counted(_blends, 8, "be part sky and part sphere")
GRAINY = Counted(_grains, 100, "differ plainly from their neighbours")
