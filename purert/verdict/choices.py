"""Which values of the accepted conventions some pictures were drawn with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import log
from statistics import median

from purert.conventions import CONVENTIONS, Tried, Value
from purert.loading.settings import under
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.scene_parser import FORMATS
from purert.scene_parser.format import AnyScene
from purert.verdict.border import unwritten_border
from purert.verdict.marks import ROUNDING_LEVELS, Marking, badness, distance
from purert.verdict.rays import wider_tolerances
from purert.verdict.tracer import tracer_for
from purert.verdict.triangles import light_fit
from purert.verdict.triangles.tolerance import Facets
from purert.verdict.verdict import Verdict
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene
from purert.zbuffer.pipeline import prepare

Choices = Mapping[str, Value]
Predictor = Callable[[int, int], Pixel]
Admits = Callable[[str, Value], bool]

SAMPLES = 40  # of the wrong pixels of each picture, and as many right ones
MOST_STEPS = 8
GAMMA_SAMPLES = 100
MID_TONES = range(16, 235)  # nearer to black or white, a level says little about gamma
LEAST_TONES = 6  # some gamma fits any one or two levels
SAME_GAMMA = 0.015  # as a share
LEAST_GAMMA_CHANGE = 0.15  # as a logarithm; less would only soak up some other small error


def predictor(
    scene: AnyScene, got: Image, backdrop: Pixel | None
) -> Callable[[Choices], Predictor]:
    """What single pixels should be, under any other conventions."""
    if isinstance(scene, Scene):
        return lambda choices: tracer_for(under(scene, choices), backdrop).pixel
    layout = Facets.of(scene).layout

    def of_faces(choices: Choices) -> Predictor:
        view = Facets(prepare(under(scene, choices)), layout)
        return lambda x, y: view.nearest_to(x, y, got.pixel(x, y))

    return of_faces


def other_values(scene: AnyScene, marking: Marking | None = None) -> Iterator[tuple[str, Value]]:
    """Each value that a convention of this format can be drawn with, but for the present one."""
    features, now = FORMATS[scene.format].features, scene.conventions
    for key, declared in CONVENTIONS.items():
        values = declared.guesses or declared.words
        if key == "gamma":
            values = (*declared.guesses, *declared.words)
            values = _gammas(marking, values, now.gamma) if marking else values
        for value in values if declared.tried is Tried.BY_REPLAY else ():
            if value != getattr(now, key) and declared.applies(value, features):
                yield key, value


def other_samplings(scene: Scene) -> list[dict[str, Value]]:
    """Each other way of casting random rays that could matter in this scene."""
    materials = [obj.material for obj in scene.objects]
    matters = {
        "jitter": scene.rays,
        "lens": scene.camera.lens,
        "focus": scene.camera.lens,
        "rough_turn": any(material.roughness for material in materials),
        "gi_weight": scene.scatters,
        "last_ray": "last_ray" in scene.left_open
        and any(any(m.reflect + m.transmit) for m in materials),
        "early_up": scene.document and scene.document.last("forward"),
        "texel": any(material.texture for material in materials),
    }
    return [
        {key: value}
        for key in (key for key, does in matters.items() if does)
        for value in CONVENTIONS[key].words
        if value != getattr(scene.conventions, key)
    ]


def _gammas(marking: Marking, usual: tuple[Value, ...], current: float | str) -> tuple[Value, ...]:
    """The usual values of gamma, and the one that the wrong pixels suggest."""
    ratios = [
        log((expected + 0.5) / 255) / log((got + 0.5) / 255)
        for at in marking.some_wrong(GAMMA_SAMPLES)
        for expected, got in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        if expected in MID_TONES and got in MID_TONES
    ]
    if isinstance(current, str) or len(set(ratios)) < LEAST_TONES:
        return usual
    known = [gamma for gamma in usual if isinstance(gamma, float)]
    fitted = [
        gamma
        for gamma in dict.fromkeys(round(current * median(ratios), digits) for digits in (1, 2))
        if 0.01 <= gamma <= 100
        and abs(log(gamma / current)) > LEAST_GAMMA_CHANGE
        and all(abs(gamma - other) > SAME_GAMMA * other for other in known)
    ]
    return (*usual, *fitted)


def seen_in(verdicts: Sequence[Verdict], admits: Admits) -> dict[str, Value]:
    """The changes, one at a time, that bring a sample of the pictures' pixels nearest.

    A change is kept only if the pixels that it mends outnumber those that it spoils.
    """
    markings = [(verdict, verdict.marking) for verdict in verdicts if verdict.marking]
    samples = [
        (
            predictor(v.scene, m.got, v.backdrop),
            m.got,
            [*m.some_wrong(SAMPLES), *m.some_right(SAMPLES)],
        )
        for v, m in markings
    ]

    def differences(choices: Choices) -> list[int]:
        predictors = ((predict(choices), got, places) for predict, got, places in samples)
        return [
            distance(pixel(*at), got.pixel(*at))
            for pixel, got, places in predictors
            for at in places
        ]

    def error(choices: Choices) -> float:
        return sum(map(badness, differences(choices)))

    def wrong(choices: Choices) -> int:
        return sum(difference > ROUNDING_LEVELS for difference in differences(choices))

    offers = [offer for v, m in markings if not v.passed for offer in _offers(v.scene, m)]
    offers = [
        o
        for n, o in enumerate(offers)
        if o not in offers[:n] and all(admits(*each) for each in o.items())
    ]
    chosen: dict[str, Value] = {}
    for _ in range(MOST_STEPS):
        fewer = ({k: v for k, v in chosen.items() if k != key} for key in chosen)
        best = min([*fewer, chosen, *(chosen | offer for offer in offers)], key=error)
        if best == chosen and wrong(chosen):  # a number may have been making up for another choice
            numbers = [o for o in offers if any(isinstance(chosen.get(key), float) for key in o)]
            best = min([chosen, *(chosen | a | b for a in numbers for b in offers)], key=error)
        if best == chosen:
            break
        chosen = best
    return chosen if chosen and wrong(chosen) < wrong({}) else {}


def _offers(scene: AnyScene, marking: Marking) -> Iterator[dict[str, Value]]:
    yield from ({key: value} for key, value in other_values(scene, marking))
    if isinstance(scene, TriangleScene):
        view = Facets.of(scene)
        yield from light_fit.fitted_levels(view, light_fit.readings_of(view, marking.got))


def tolerances_seen_in(verdict: Verdict, admits: Admits) -> dict[str, Value]:
    """A border, or else a wider tolerance, that would let a picture's wrong pixels through."""
    if verdict.passed or not (marking := verdict.marking):
        return {}
    border = unwritten_border(marking)
    if border.thickness and admits("border", border.thickness):
        return {"border": border.thickness}
    if isinstance(verdict.scene, Scene) and (admits("samples", "any") or admits("epsilon", 0.0)):
        tracer, wrong = (
            tracer_for(verdict.scene, verdict.backdrop),
            marking.some_wrong(10 * SAMPLES),
        )
        return dict(
            islice((each for each in wider_tolerances(tracer, marking, wrong) if admits(*each)), 1)
        )
    return {}
