"""Finding what to add to a theory, by trying proposals on a sample of pixels.

A proposal's score is the pixels that it mends less the pixels that it breaks. It fits if the
score reaches `least_gain`, and it is right about most of the pixels that it changes.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from purert.errors import SceneError
from purert.oracle.marks import WRONG, At, Marking, distance, some
from purert.oracle.theory import Case, Storage, Theory
from purert.pictures.film import Pixel

MOST_CAUSES = 3
LEAST_SHARE = 0.05  # of the wrong pixels
LEAST_PIXELS = 3
LEAST_PRECISION = 0.7
NEARLY_ALL = 0.97

WRONG_SAMPLES, RIGHT_SAMPLES = 160, 70
GLANCE = 4  # every proposal sees one sample in this many,
SHORTLIST = 8  # and the best few see them all
BEAM = 2


class Sample(NamedTuple):
    at: At
    got: Pixel
    before: Pixel  # what the theory so far expects
    weight: float  # how many pixels it stands for


class Trial(NamedTuple):
    addition: Theory
    predictions: tuple[Pixel, ...]
    score: float
    precision: float
    # How much nearer the picture comes. It guides the search when it takes two causes to mend a pixel.
    progress: float
    variety: int  # how many different colours it mends; one or two may well be chance
    credits: tuple[float, ...] = (1.0,)  # for each hypothesis, the share of the score that needs it


def least_gain(wrong: int) -> float:
    return max(LEAST_SHARE * wrong, min(LEAST_PIXELS, wrong))


def best_additions(
    case: Case, theory: Theory, marking: Marking, ignored: frozenset[At]
) -> list[Trial]:
    """The additions that fit, the best first."""
    samples = _samples(case, theory, marking, ignored)
    wrong = sum(s.weight for s in samples if distance(s.got, s.before) > 1)
    minimum = least_gain(round(wrong)) - 1e-9
    fitting: list[Trial] = []
    beam = [_trial(case, theory, (), samples)]
    tried: set[frozenset[object]] = set()
    for _ in range(MOST_CAUSES - len(theory)):
        trials = []
        for parent in beam:
            taken = {hypothesis.aspect for hypothesis in theory + parent.addition}
            additions = []
            for proposal in case.proposals(theory + parent.addition, marking):
                addition = parent.addition + proposal
                key = frozenset((h.id, h.detail) for h in addition)
                room = len(theory + addition) <= MOST_CAUSES
                if room and key not in tried and taken.isdisjoint(h.aspect for h in proposal):
                    additions.append(addition)
            tried.update(frozenset((h.id, h.detail) for h in addition) for addition in additions)
            glances = [_trial(case, theory, addition, samples[::GLANCE]) for addition in additions]
            glances.sort(key=lambda trial: -round(trial.progress, 6))
            for glance in glances[:SHORTLIST]:
                trial = _trial(case, theory, glance.addition, samples)
                if trial.predictions != parent.predictions:
                    trials.append(trial)
                    # A further cause must earn its place.
                    gain = trial.score - max(0.0, parent.score if parent in fitting else 0.0)
                    if gain >= minimum and trial.precision >= LEAST_PRECISION:
                        fitting.append(trial)
        if any(
            trial.score >= NEARLY_ALL * wrong or trial.precision >= NEARLY_ALL for trial in fitting
        ):
            break
        beam = _distinct(sorted(trials, key=lambda trial: -trial.progress))[:BEAM]
    fitting.sort(key=lambda trial: (-round(trial.score, 6), len(trial.addition)))
    return [_credited(case, theory, trial, samples) for trial in fitting[:SHORTLIST]]


def better_on_the_rest(
    case: Case, theory: Theory, fitting: list[Trial], after: Marking
) -> Trial | None:
    """A close rival of the best trial that also gets right what that one left wrong, if any does.

    The sample may have missed the few pixels that tell them apart.
    """
    best, *rivals = fitting
    storage = Storage.of(theory + best.addition, after.got.size)
    rest = [
        (storage.stored_at(*at), storage.stored(after.got.pixel(*at)))
        for at in some(after.where(WRONG), 20)
    ]
    for rival in rivals if rest else ():
        if rival.score >= 0.9 * best.score and len(rival.addition) <= len(best.addition):
            predict = case.predictor(theory + rival.addition)
            if sum(distance(predict(*at), got) <= 1 for at, got in rest) >= 0.8 * len(rest):
                return rival
    return None


def _credited(case: Case, theory: Theory, trial: Trial, samples: Sequence[Sample]) -> Trial:
    if len(trial.addition) == 1:
        return trial
    others = [tuple(h for h in trial.addition if h is not one) for one in trial.addition]
    without = [max(0.0, _trial(case, theory, rest, samples).score) for rest in others]
    return trial._replace(credits=tuple(max(0.0, 1.0 - score / trial.score) for score in without))


def _distinct(trials: Sequence[Trial]) -> list[Trial]:
    firsts: dict[tuple[Pixel, ...], Trial] = {}
    for trial in trials:
        firsts.setdefault(trial.predictions, trial)
    return list(firsts.values())


def _samples(case: Case, theory: Theory, marking: Marking, ignored: frozenset[At]) -> list[Sample]:
    """Wrong pixels, right ones beside them, where a near miss would show, and right ones anywhere."""
    width, height = size = marking.got.size
    wrong = [at for at in marking.where(WRONG) if at not in ignored]
    picked = some(wrong, WRONG_SAMPLES)
    beside = [at for x, y in picked for at in marking.around(x, y) if not marking.is_wrong(*at)]
    anywhere = [(n % width, n // width) for n in some(range(width * height), RIGHT_SAMPLES)]
    each = len(wrong) / max(1, len(picked))
    strata = (
        (picked, each),
        (some(beside, RIGHT_SAMPLES), each * max(1.0, len(beside) / RIGHT_SAMPLES)),
        ([at for at in anywhere if not marking.is_wrong(*at)], width * height / len(anywhere)),
    )
    # The marking is of the picture as the theory says it was drawn; a sample is of the file.
    storage, predict = Storage.of(theory, size), case.predictor(theory)
    samples = []
    for number, (places, weight) in enumerate(strata):
        for drawn in places:
            at = storage.stored_at(*drawn)
            sample = Sample(at, storage.stored(marking.got.pixel(*drawn)), predict(*at), weight)
            if number == 0 or distance(sample.got, sample.before) <= 1:
                samples.append(sample)
    return samples


def _trial(case: Case, theory: Theory, addition: Theory, samples: Sequence[Sample]) -> Trial:
    try:
        predict = case.predictor(theory + addition)
        predictions = tuple(predict(*sample.at) for sample in samples)
    except (SceneError, RecursionError):  # a deeper render would be past the limits
        predictions = tuple(sample.before for sample in samples)
    mended = broken = missed = progress = 0.0
    colours = set()
    for (_, got, before, weight), after in zip(samples, predictions, strict=True):
        was, now = distance(got, before), distance(got, after)
        progress += weight * (_badness(was) - _badness(now))
        if now <= 1:
            mended += weight * (was > 1)
            colours.update([got] * (was > 1))
        elif was <= 1:
            broken += weight
        elif distance(before, after) > 1:
            missed += weight
    precision = mended / (mended + broken + missed or 1.0)
    return Trial(addition, predictions, mended - broken, precision, progress, len(colours))


def _badness(difference: int) -> float:
    return 0.0 if difference <= 1 else 1.0 + log(difference)
