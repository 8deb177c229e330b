"""The other conventions that a picture could have been drawn with."""

from collections.abc import Iterator
from math import log
from statistics import median

from purert.conventions import CONVENTIONS, Tried
from purert.pictures.film import Pixel
from purert.pipeline import Choices, Pipeline
from purert.scene_parser import FORMATS, AnyScene
from purert.verdict.border import unwritten_border
from purert.verdict.marks import Marking

FITTED = frozenset(("gamma", "border", "epsilon", "samples", "ambient", "intensity"))
GAMMA_SAMPLES = 100
MID_TONES = range(16, 235)  # nearer to black or white, a level says little about gamma
LEAST_TONES = 6  # some gamma fits any one or two levels
SAME_GAMMA = 0.015  # as a share
LEAST_GAMMA_CHANGE = 0.15  # as a logarithm; less would only soak up some other small error


def listed_values(pipeline: Pipeline, scene: AnyScene) -> Iterator[Choices]:
    """Each value that is declared, and that could change the picture, but for the present one."""
    features, now = FORMATS[scene.format].vocabulary, scene.conventions
    is_random = pipeline.sampling(scene) is not None
    for key, declared in CONVENTIONS.items():
        # Each costs a random scene all its samples again, so it gets only those that are likely.
        is_likely = declared.tried is Tried.BY_STATISTICS or key in scene.left_open
        is_tried = is_likely if is_random else declared.tried is Tried.BY_REPLAY
        fair = FORMATS[scene.format].left_open.get(key, ())
        values = (*declared.guesses, *declared.words, *(fair if isinstance(fair, tuple) else ()))
        for value in dict.fromkeys(values) if is_tried else ():
            is_other = value not in (getattr(now, key), "any")  # that word changes no pixel
            if is_other and declared.applies(value, features) and pipeline.matters(scene, key):
                yield {key: value}


def fitted_values(
    pipeline: Pipeline, scene: AnyScene, marking: Marking, backdrop: Pixel | None
) -> Iterator[Choices]:
    """The numbers and the wider tolerances that the wrong pixels suggest."""
    if pipeline.sampling(scene) is None:
        yield from ({"gamma": each} for each in _gammas(marking, scene.conventions.gamma))
        yield from pipeline.offers(scene, marking, backdrop)
    if thickness := unwritten_border(marking):
        yield {"border": thickness}


def _gammas(marking: Marking, current: float | str) -> list[float]:
    ratios = [
        log((expected + 0.5) / 255) / log((got + 0.5) / 255)
        for at in marking.some_wrong(GAMMA_SAMPLES)
        for expected, got in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        if expected in MID_TONES and got in MID_TONES
    ]
    if isinstance(current, str) or len(set(ratios)) < LEAST_TONES:
        return []
    known = [gamma for gamma in CONVENTIONS["gamma"].guesses if isinstance(gamma, float)]
    return [
        gamma
        for gamma in dict.fromkeys(round(current * median(ratios), digits) for digits in (1, 2))
        if 0.01 <= gamma <= 100
        and abs(log(gamma / current)) > LEAST_GAMMA_CHANGE
        and all(abs(gamma - other) > SAME_GAMMA * other for other in known)
    ]
