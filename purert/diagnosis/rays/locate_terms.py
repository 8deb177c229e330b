"""Which term: whether the error is one term of the colour, with a weight of its own on each surface.

The terms are summed over the whole ray tree, so this sees a fault in mirrors and through glass too.
"""

from collections.abc import Hashable, Mapping, Sequence
from math import isfinite
from operator import mul
from typing import NamedTuple

from purert.conventions import Stage
from purert.diagnosis import linear
from purert.diagnosis.rays.evidence import Evidence, Lead, lines_seen
from purert.diagnosis.rays.readings import VISIBLE, Reading
from purert.physics import BLACK, Colour

MOST_WEIGHTS = 16  # in one fit
PIXELS_PER_WEIGHT = 5  # with fewer that are not clamped, it would fit anything
MENDED, KEPT = 0.93, 0.95  # of the wrong pixels, and of the right ones that it touches
TIED = 0.02  # as a share


class Model(NamedTuple):
    """The error is a weighted sum of these units of each object; or with none, of the lights."""

    stages: tuple[Stage, ...]
    words: str
    units: tuple[str, ...] = ()

    def features(self, reading: Reading) -> Mapping[Hashable, Colour]:
        if not self.units:
            return {key: term for key, term in reading.terms.items() if isinstance(key, int)}
        return {key: unit for key, unit in reading.units.items() if key[0] in self.units}


# Of those that fit equally, the first is taken.
MODELS = (
    Model(("ambient", "output"), "Each object's ambient term is off by one amount", ("ambient",)),
    Model(
        ("diffuse", "lights", "normal"),
        "Each object's diffuse term is off by one factor",
        ("diffuse",),
    ),
    Model(("highlight",), "Each object's highlight is off by one factor", ("highlight",)),
    Model(("lights", "diffuse"), "Each light is off by one factor"),
    Model(("reflection",), "Each mirror term is off by one factor", ("reflection",)),
    Model(("refraction",), "Each refracted term is off by one factor", ("refraction",)),
)


def is_one_term_reweighted(evidence: Evidence) -> Lead | None:
    wrong = evidence.on_objects
    if len(wrong) < MENDED * len(evidence.inner or evidence.wrong):
        return None
    channels = [k for k in range(3) if any(not r.low[k] <= 0.0 <= r.high[k] for r in wrong)]
    right = [reading for reading in evidence.right if reading.hit]
    shares = [_share(model, wrong, right, channels) for model in MODELS]
    fitting = [
        m for m, s in zip(MODELS, shares, strict=True) if s >= max(MENDED, max(shares) - TIED)
    ]
    if not (fitting and channels):
        return None
    # A fault in a term would hardly spare whole objects that show it.
    fitting = [m for m in fitting if not _spares_an_object(m, wrong, right, channels)] or fitting
    best = fitting[0]
    where = f" in {('red', 'green', 'blue')[channels[0]]}" if len(channels) == 1 else ""
    words = f"{best.words}{where} ({shares[MODELS.index(best)]:.0%} of the wrong pixels fit)."
    rivals = [m.stages[0] for m in fitting]
    stages = tuple(dict.fromkeys((*rivals, *best.stages)))
    lines = (
        lines_seen(wrong) if best.units else {s.light.place.line for r in wrong for s in r.shares}
    )
    return Lead(stages, words, lines, sure=len(set(rivals)) == 1)


def _spares_an_object(
    model: Model, wrong: Sequence[Reading], right: Sequence[Reading], channels: Sequence[int]
) -> bool:
    spoilt = {reading.hit.obj.order for reading in wrong if reading.hit}
    return any(
        r.terms[term][k] >= 2 * VISIBLE
        for term in model.units[:1]
        for r in right
        if r.hit and r.hit.obj.order not in spoilt
        for k in channels
    )


def _share(
    model: Model, wrong: Sequence[Reading], right: Sequence[Reading], channels: Sequence[int]
) -> float:
    """The share of the wrong pixels that a model's best weights mend; 0 if they spoil right ones."""
    features = [model.features(reading) for reading in wrong]
    keys = list(dict.fromkeys(key for own in features for key, unit in own.items() if any(unit)))
    if not 0 < len(keys) <= MOST_WEIGHTS:
        return 0.0
    touched = [(r, own) for r in right if not (own := model.features(r)).keys().isdisjoint(keys)]
    rows = [*zip(wrong, features, strict=True), *touched]
    fits = [True] * len(rows)
    for k in channels:
        table = [[own.get(key, BLACK)[k] for key in keys] for _, own in rows]
        # A channel that is clamped gives only a bound, which the weights must then keep.
        points = [
            linear.Point(row, r.colour[k] + (r.low[k] + r.high[k]) / 2, slack, r.colour[k])
            for (r, _), row in zip(rows, table, strict=True)
            if isfinite(slack := (r.high[k] - r.low[k]) / 2) and any(row)
        ]
        if len(points) < PIXELS_PER_WEIGHT * len(keys):
            return 0.0
        weights, _ = linear.fit(points)
        fits = [
            fit and r.low[k] <= sum(map(mul, weights, row)) <= r.high[k]
            for fit, (r, _), row in zip(fits, rows, table, strict=True)
        ]
        if sum(fits[: len(wrong)]) < MENDED * len(wrong):
            return 0.0
    kept = sum(fits[len(wrong) :]) >= KEPT * len(touched)
    return sum(fits[: len(wrong)]) / len(wrong) if kept else 0.0
