"""Guesses that need no list: one term with another weight, by channel, or some objects left out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import inf

from attrs import evolve

from purert.conventions import Stage
from purert.diagnosis.intervals import most_shared, multiples, plainest
from purert.diagnosis.rays.evidence import named
from purert.diagnosis.rays.readings import VISIBLE, Reading
from purert.diagnosis.rays.weights import reweighted, with_light_rules
from purert.diagnosis.theory import Hypothesis, Replay
from purert.physics import BLACK, WHITE, Colour, Point, Vector, add, magnitude, multiply
from purert.tracer.search import all_crossings
from purert.verdict.tracer import Tracer
from purert.world_base import Crossing, Object, Scene

LEAST_READINGS, LEAST_AGREEING = 3, 0.3  # of those in which the term shows
MIXED_UP = 0.015  # how near a weighted channel must come to another
MOST_LIGHTS = 8  # that are fitted one by one

# What each term is called, what it changes, and where else a fault could give it another weight.
TERMS: tuple[tuple[Stage, str, str, tuple[Stage, ...]], ...] = (
    ("ambient", "Your ambient term", "ambient", ("output",)),
    ("diffuse", "Your diffuse term", "diffuse weight", ("lights", "normal")),
    ("highlight", "Your highlight", "highlight weight", ()),
    ("lights", "What your lights add", "light weight", ("diffuse", "output")),
    ("reflection", "Your mirror term", "mirror", ()),
    ("refraction", "Your refracted term", "refraction", ()),
)
_WHOLE: tuple[Stage, str, str, tuple[Stage, ...]] = (
    "output",
    "Your finished colour",
    "brightness",
    (),
)


def fitted_weights(scene: Scene, wrong: Sequence[Reading]) -> list[Hypothesis]:
    """Of those that draw the same, the likelier comes first."""
    found: list[Hypothesis] = []
    first: list[Hypothesis] = []
    for stage, subject, aspect, suspects in (*TERMS, _WHOLE):
        for weight in _weights(wrong, [_term(reading, stage) for reading in wrong]):
            if weight != BLACK:
                detail = f"{subject} is {times_right(weight)}."
                replay = Replay(aspect, partial(reweighted, stage, weight), detail=detail)
                guess = Hypothesis(
                    f"{stage} {weight}", "", stage, replay, fitted=True, suspects=suspects
                )
                (first if stage == "lights" and _is_the_lights(weight, wrong) else found).append(
                    guess
                )
    for number in range(len(scene.lights) if 1 < len(scene.lights) <= MOST_LIGHTS else 0):
        for weight in _weights(wrong, [reading.terms[number] for reading in wrong]):
            replay = Replay(
                f"light {number}",
                partial(with_light_rules, {number: partial(multiply, weight)}),
                detail=partial(_light_told, number, weight),
                lines=partial(_line_of_light, number),
            )
            key, fitted = f"light {number} {weight}", weight != BLACK
            found.append(
                Hypothesis(key, "", "lights", replay, None, fitted, suspects=("diffuse", "shadow"))
            )
    return first + found


def _line_of_light(number: int, scene: Scene) -> list[int]:
    return [light.place.line for light in scene.lights[number : number + 1]]


def _light_told(number: int, weight: Colour, scene: Scene) -> str:
    lines = [light.place.line for light in scene.lights]
    does = "adds nothing" if weight == BLACK else f"is {times_right(weight)}"
    unlike = f", unlike the one on line {lines[1 - number]}" if len(lines) == 2 else ""
    return f"The light on line {lines[number]} {does}{unlike}." if number < len(lines) else ""


def _is_the_lights(weight: Colour, wrong: Sequence[Reading]) -> bool:
    """A tint that surfaces of different colours share, or that mixes up a light's own channels."""
    if len(set(weight) - {0.0}) == 1:
        return False
    colours = {share.light.colour for reading in wrong for share in reading.shares}
    mixed_up = any(
        all(
            any(abs(w * own - other) < MIXED_UP for other in (*colour, 1.0))
            for w, own in zip(weight, colour, strict=True)
        )
        for colour in colours
    )
    return mixed_up or len({reading.hit.material.diffuse for reading in wrong if reading.hit}) > 1


def missing_objects(wrong: Sequence[Reading]) -> Iterator[Hypothesis]:
    """Each kind of shape that the wrong pixels should show, and the object that most of them should."""
    seen = [reading.hit.obj for reading in wrong if reading.hit]
    most_seen = Counter(obj.order for obj in seen).most_common(1)
    groups = {f"no object {order}": partial(_is_at, order) for order, _ in most_seen}
    kinds = dict.fromkeys(type(obj.shape) for obj in seen)
    groups |= {f"no {kind.__name__}": partial(_is_a, kind) for kind in kinds}
    for key, is_lost in groups.items():
        detail, lines = partial(_loss_told, is_lost), partial(_lines_lost, is_lost)
        replay = Replay("objects", partial(_without, is_lost), detail=detail, lines=lines)
        yield Hypothesis(key, "", "geometry", replay)


def _lines_lost(is_lost: Callable[[Object], bool], scene: Scene) -> list[int]:
    return [obj.place.line for obj in scene.objects if is_lost(obj)]


def _loss_told(is_lost: Callable[[Object], bool], scene: Scene) -> str:
    if not (lost := list(filter(is_lost, scene.objects))):
        return ""
    words = f"{named(lost).capitalize()} is missing"
    if len(lost) > 1:
        words = f"No {type(lost[0].shape).__name__.lower()} is drawn"
    return f"{words}; what is behind is drawn rightly."


def _is_a(kind: type, obj: Object) -> bool:
    return type(obj.shape) is kind


def _is_at(order: int, obj: Object) -> bool:
    return obj.order == order


def _without(is_lost: Callable[[Object], bool], tracer: Tracer) -> Tracer:
    """The index stays as it is, since building one for each guess would take too long."""

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        first = tracer.steps.nearest(scene, origin, direction, t_min)
        crossings = [first] if first else []
        if any(is_lost(obj) for _, obj in crossings):
            crossings = all_crossings(scene, origin, direction, t_min)
        return next(((time, obj) for time, obj in crossings if not is_lost(obj)), None)

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float, end: Point | None
    ) -> list[Crossing]:
        blockers = tracer.steps.shadow(scene, origin, way, t_min, far, end)
        if any(is_lost(obj) for _, obj in blockers):
            blockers = all_crossings(scene, origin, way, t_min, both_sides=True)
        return [(time, obj) for time, obj in blockers if time < far and not is_lost(obj)]

    return evolve(tracer, steps=evolve(tracer.steps, nearest=nearest, shadow=shadow))


def _term(reading: Reading, stage: Stage) -> Colour:
    if stage == "lights":
        return add(reading.terms["diffuse"], reading.terms["highlight"])
    return reading.colour if stage == "output" else reading.terms[stage]


def _weights(wrong: Sequence[Reading], terms: Sequence[Colour]) -> list[Colour]:
    """One weight for all the channels, and one for each, where enough pixels agree on them."""
    showing = [
        (r, term) for r, term in zip(wrong, terms, strict=True) if magnitude(term) >= VISIBLE
    ]
    least = max(LEAST_READINGS, LEAST_AGREEING * len(showing))
    found = []
    extra, agreeing = most_shared(reading.along(term) for reading, term in showing)
    # A range without an end comes from clamped pixels, which any large weight would fit.
    if agreeing >= least and _is_narrow(extra):
        found.append(_weight(extra, extra, extra))
    by_channel = [
        most_shared(multiples(r.low[k], r.high[k], term[k]) for r, term in showing)
        for k in range(3)
    ]
    if min(count for _, count in by_channel) > max(least, agreeing) and all(
        _is_narrow(extra) or extra[0] <= 0.0 <= extra[1] for extra, _ in by_channel
    ):
        found.append(_weight(*(extra for extra, _ in by_channel)))
    return [weight for weight in dict.fromkeys(found) if weight != WHITE]


def _is_narrow(extra: tuple[float, float]) -> bool:
    return extra[1] - extra[0] < inf or extra[0] <= -1.0 <= extra[1]


def _weight(*extras: tuple[float, float]) -> Colour:
    red, green, blue = (plainest((1.0 + low, 1.0 + high), 1.0, 0.0) for low, high in extras)
    return red, green, blue


def times_right(weight: Colour) -> str:
    red, green, blue = weight
    if red == green == blue:
        return f"{red:.2f} times the right one" if red else "missing"
    return f"{red:.2f} times the right one in red, {green:.2f} in green and {blue:.2f} in blue"
