"""Finding what to add to a theory, by trying proposals on a sample of pixels.

A proposal's score is the pixels that it mends less the pixels that it breaks. It fits if the
score reaches `least_gain`, and it is right about most of the pixels that it changes.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from purert.diagnosis.theory import Case, Theory, storage_of
from purert.errors import SceneError
from purert.pictures.film import Pixel
from purert.verdict.marks import (
    EXACT,
    ROUNDING_LEVELS,
    TOLERATED,
    WRONG,
    At,
    Marking,
    alike,
    badness,
    distance,
    sample_of,
)

MOST_CAUSES = 7
MOST_AT_ONCE = 5  # causes that are needed together before any pixel comes right
LEAST_SHARE = 0.05  # of the wrong pixels, that a cause must mend
LEAST_PIXELS = 3
LEAST_PRECISION = 0.7
NEARLY_ALL = 0.97
LEAST_PROGRESS = 0.04  # of the error, that a cause must remove for others to be tried with it

WRONG_SAMPLES, RIGHT_SAMPLES = 150, 60
# Every proposal is tried on a few wrong pixels, the best on a quarter of the sample, and the best
# of those on all of it.
GLANCE, LONGLIST, QUARTER, SHORTLIST = 14, 18, 4, 8
MOST_TIED, MOST_TIED_AT_A_GLANCE = 20, 80  # many a guess blackens a few pixels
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


Propose = Callable[[Theory], list[Theory]]


def least_gain(wrong: int) -> float:
    return max(LEAST_SHARE * wrong, min(LEAST_PIXELS, wrong))


def best_additions(
    case: Case,
    theory: Theory,
    marking: Marking,
    ignored: frozenset[At],
    propose: Propose,
    care: float,
) -> list[Trial]:
    """The additions that fit, the best first. `care` is the share of the usual sample to take."""
    if not propose(theory):
        return []
    samples = _samples(case, theory, marking, ignored, care)
    wrong = sum(s.weight for s in samples if not alike(s.got, s.before))
    error = sum(s.weight * badness(distance(s.got, s.before)) for s in samples)
    minimum = least_gain(round(wrong)) - 1e-9
    fitting: list[Trial] = []
    beam = [_trial(case, theory, (), samples)]
    tried: set[frozenset[str]] = set()
    for level in range(min(MOST_AT_ONCE, MOST_CAUSES - len(theory))):
        promising = []
        for parent in beam:
            additions = _untried(theory, parent.addition, propose(theory + parent.addition), tried)
            tried.update(frozenset(h.key for h in addition) for addition in additions)
            for trial in _best_of(case, theory, parent, additions, samples):
                # A further cause must earn its place.
                gain = trial.score - max(0.0, parent.score if parent in fitting else 0.0)
                if gain >= minimum and trial.precision >= LEAST_PRECISION:
                    fitting.append(trial)
                if trial.progress - parent.progress >= LEAST_PROGRESS * error:
                    promising.append(trial)
        if any(max(trial.score / wrong, trial.precision) >= NEARLY_ALL for trial in fitting):
            break
        promising.sort(key=lambda trial: (_fitted_count(trial), -trial.progress))
        beam = _distinct(promising)[: 1 if level > 1 else BEAM]
    fitting.sort(key=lambda t: (-round(t.score, 6), _additions(t), _fitted_count(t)))
    return [_credited(case, theory, trial, samples) for trial in fitting[:MOST_TIED]]


def _additions(trial: Trial) -> int:
    """That a term is absent is plain to see, and is the humblest thing to say."""
    return sum(not hypothesis.absence for hypothesis in trial.addition)


def _fitted_count(trial: Trial) -> int:
    return sum(hypothesis.fitted for hypothesis in trial.addition)


def _untried(
    theory: Theory, start: Theory, proposals: list[Theory], tried: set[frozenset[str]]
) -> list[Theory]:
    taken = {hypothesis.replay.aspect for hypothesis in theory + start}
    return [
        start + proposal
        for proposal in dict.fromkeys(proposals)
        if taken.isdisjoint(hypothesis.replay.aspect for hypothesis in proposal)
        and frozenset(hypothesis.key for hypothesis in start + proposal) not in tried
    ]


def _best_of(
    case: Case, theory: Theory, parent: Trial, additions: list[Theory], samples: Sequence[Sample]
) -> list[Trial]:
    """Full trials of those additions that do best on fewer pixels, and that change anything."""
    unmended = [
        sample._replace(before=now)
        for sample, now in zip(samples, parent.predictions, strict=True)
        if not alike(sample.got, now)
    ]
    rounds = (
        (unmended[:GLANCE], LONGLIST, MOST_TIED_AT_A_GLANCE),
        (samples[::QUARTER], SHORTLIST, MOST_TIED),
    )
    for few, kept, most_tied in rounds:
        if len(additions) > kept:
            glances = [(_trial(case, theory, each, few).progress, each) for each in additions]
            glances.sort(key=lambda glance: -round(glance[0], 6))
            # A tie for the best is never cut short, or the one that was left would be named.
            tied = sum(progress >= NEARLY_ALL * glances[0][0] > 0.0 for progress, _ in glances)
            kept = max(kept, min(tied, most_tied))
            additions = [addition for progress, addition in glances[:kept] if progress]
    trials = (_trial(case, theory, addition, samples) for addition in additions)
    return [trial for trial in trials if trial.predictions != parent.predictions]


def mended_share(
    case: Case, theory: Theory, before: Marking, of: Theory, at: Sequence[At]
) -> float:
    """The share of some pixels of a marking, which was made under `of`, that a theory gets right."""
    storage, predict = storage_of(of, before.got.size), case.predictor(theory)
    pairs = ((predict(*storage.stored_at(*p)), storage.stored(before.got.pixel(*p))) for p in at)
    try:
        return sum(alike(*pair) for pair in pairs) / len(at) if at else 1.0
    except (SceneError, RecursionError):
        return 0.0


def _credited(case: Case, theory: Theory, trial: Trial, samples: Sequence[Sample]) -> Trial:
    """With each hypothesis's credit, and without any that the others have made needless."""
    if len(trial.addition) == 1:
        return trial
    others = [tuple(h for h in trial.addition if h is not one) for one in trial.addition]
    without = [_trial(case, theory, rest, samples) for rest in others]
    if (best := max(without, key=lambda rest: rest.score)).score >= trial.score:
        return _credited(case, theory, best, samples)
    return trial._replace(credits=tuple(1.0 - max(0.0, t.score) / trial.score for t in without))


def _distinct(trials: Sequence[Trial]) -> list[Trial]:
    firsts: dict[tuple[Pixel, ...], Trial] = {}
    for trial in trials:
        firsts.setdefault(trial.predictions, trial)
    return list(firsts.values())


def _samples(
    case: Case, theory: Theory, marking: Marking, ignored: frozenset[At], care: float
) -> list[Sample]:
    """Wrong pixels, right ones beside them, where a near miss would show, and right ones anywhere."""
    size = marking.got.size
    right_count = round(care * RIGHT_SAMPLES)
    picked = marking.some_wrong(round(care * WRONG_SAMPLES), ignored)
    beside = [at for x, y in picked for at in marking.around(x, y) if marking.is_right(*at)]
    scattered = marking.some_right(right_count)
    each = (marking.count(WRONG) - len(ignored)) / max(1, len(picked))
    strata = (
        (picked, each),
        (sample_of(beside, right_count), each * max(1.0, len(beside) / right_count)),
        (scattered, (marking.count(EXACT) + marking.count(TOLERATED)) / max(1, len(scattered))),
    )
    # The marking is of the picture as the theory says it was drawn; a sample is of the file.
    storage, predict = storage_of(theory, size), case.predictor(theory)
    samples = []
    for number, (places, weight) in enumerate(strata):
        for drawn in places:
            at = storage.stored_at(*drawn)
            sample = Sample(at, storage.stored(marking.got.pixel(*drawn)), predict(*at), weight)
            if number == 0 or alike(sample.got, sample.before):
                samples.append(sample)
    return samples


def _trial(case: Case, theory: Theory, addition: Theory, samples: Sequence[Sample]) -> Trial:
    try:
        predict = case.predictor(theory + addition)
        predictions = tuple([predict(*sample.at) for sample in samples])
    except (SceneError, RecursionError):  # a deeper render would be past the limits
        predictions = tuple(sample.before for sample in samples)
    mended = broken = missed = progress = 0.0
    colours = set()
    for (_, got, before, weight), after in zip(samples, predictions, strict=True):
        if after == before:
            continue
        was, now = distance(got, before), distance(got, after)
        progress += weight * (badness(was) - badness(now))
        if now <= ROUNDING_LEVELS < was:
            mended += weight
            colours.add(got if 255 not in got else None)  # any excess gives a clamped one
        elif was <= ROUNDING_LEVELS < now:
            broken += weight
        elif now > ROUNDING_LEVELS and not alike(before, after):
            missed += weight
    precision = mended / (mended + broken + missed or 1.0)
    return Trial(addition, predictions, mended - broken, precision, progress, len(colours))
