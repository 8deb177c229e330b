"""Guesses that have no name and no number to fit: something is lost, or stands for something else.

They are always tried, so that a cause with a name must do better than they do.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import permutations, product

from attrs import evolve

from purert.conventions import Stage
from purert.oracle.marks import Marking
from purert.oracle.rays.fitting import TERMS
from purert.oracle.rays.suspect import Tracer, changing_hits, lifted
from purert.oracle.rays.weights import field_of, recoloured, reweighted, with_light_in, with_seen_in
from purert.oracle.slips import CHANNELS, SAMPLES, Slip, slips_in
from purert.oracle.theory import Hypothesis, Replay
from purert.physics import BLACK, WHITE, Material, magnitude, negate, scale
from purert.shapes import Ellipsoid, Sphere
from purert.tracer.materials import changing_materials
from purert.tracer.shading import Hit
from purert.world_base import Object

_COLOURS = {
    "ambient": "Your ambient colour",
    "diffuse": "Your diffuse colour",
    "highlight": "Your highlight colour",
    "lights": "Each light",
    "reflection": "Your mirror colour",
    "refraction": "Your glass colour",
}
_NO_LIGHT = (
    Hypothesis(
        "no light",
        "",
        "shadow",
        Replay(
            "light weight", partial(reweighted, "lights", BLACK), detail="No light adds anything."
        ),
        absence=True,
        suspects=("diffuse", "lights", "normal"),
    ),
    Hypothesis(
        "no diffuse",
        "",
        "diffuse",
        Replay(
            "diffuse weight",
            partial(reweighted, "diffuse", BLACK),
            detail="Your diffuse term is missing.",
        ),
        absence=True,
    ),
)


# The terms that stand side by side in some format's lines.
_NEIGHBOURS: tuple[tuple[Stage, Stage], ...] = (
    ("ambient", "diffuse"),
    ("diffuse", "highlight"),
    ("diffuse", "reflection"),
    ("reflection", "refraction"),
)


def mix_ups(marking: Marking) -> Iterator[Hypothesis]:
    slips = list(slips_in(marking))
    yield from _NO_LIGHT
    yield from _slipped(slips)
    for channel in {slip.channel for slip in slips}:
        levels = [marking.got.pixel(*at)[channel] for at in marking.some_wrong(SAMPLES)]
        if 2 * levels.count(255) < len(levels):  # any large colour would fit those
            yield from _borrowed(channel)
    for pair in _NEIGHBOURS:
        detail = "The {} and {} coefficients have changed places; look at the parser.".format(*pair)
        replay = Replay("exchange", partial(_with_exchanged, *pair), detail=detail)
        yield Hypothesis(detail, "", pair[0], replay, suspects=pair[1:])
    for only_balls, lift in product((False, True), (0.0, 1e-5)):
        detail = f"The normals {'of spheres ' * only_balls}point inward."
        replay = Replay("normal", partial(_with_normals_inward, only_balls, lift), detail=detail)
        yield Hypothesis(f"{detail} {lift}", "", "normal", replay)
    for lift in (0.0, 1e-5):
        detail = "A normal is not turned to face a ray that meets a surface from behind."
        replay = Replay("normal", partial(_with_normals_unturned, lift), detail=detail)
        yield Hypothesis(f"{detail} {lift}", "", "normal", replay)


def _slipped(slips: Iterable[Slip]) -> Iterator[Hypothesis]:
    """Of those that draw the same, the likelier comes first."""
    for slip in slips:
        ways: list[tuple[Stage, str, str, Callable[[Tracer], Tracer]]] = [
            (stage, _COLOURS[stage], aspect, partial(recoloured, stage, slip))
            for stage, _, aspect, _ in TERMS
        ]
        ways += [
            (stage, f"In your {stage} term, the light", aspect, partial(with_light_in, stage, slip))
            for stage, _, aspect, _ in TERMS
            if stage in ("diffuse", "highlight")
        ]
        ways += [
            (stage, f"Your {stage} term", aspect, partial(_with_term_slipped, stage, slip))
            for stage, _, aspect, _ in TERMS
            if stage in ("diffuse", "highlight")
        ]
        ways += [
            (
                stage,
                f"In your {stage} term, what is seen",
                aspect,
                partial(with_seen_in, stage, slip),
            )
            for stage, _, aspect, _ in TERMS
            if stage in ("reflection", "refraction")
        ]
        ways.append(("output", "Each pixel", "channels", partial(evolve, written=slip)))
        for stage, subject, aspect, change in ways:
            detail = slip.told_of(subject)
            yield Hypothesis(detail, "", stage, Replay(aspect, change, detail=detail))


def _borrowed(channel: int) -> Iterator[Hypothesis]:
    terms = [(stage, aspect) for stage, _, aspect, _ in TERMS if stage != "lights"]
    for (stage, aspect), (source, _) in permutations(terms, 2):
        detail = f"{_COLOURS[stage]} takes its {CHANNELS[channel]} from the {source} colour."
        replay = Replay(aspect, partial(_with_borrowed, stage, source, channel), detail=detail)
        yield Hypothesis(detail, "", stage, replay, fitted=True)


def _with_borrowed(term: Stage, source: Stage, channel: int, tracer: Tracer) -> Tracer:
    def borrowing(obj: Object, material: Material) -> Material:
        own, other = (getattr(material, field_of(each)) for each in (term, source))
        mixed = (*own[:channel], other[channel], *own[channel + 1 :])
        return evolve(material, **{field_of(term): mixed})  # type: ignore[arg-type]

    return evolve(tracer, steps=changing_materials(tracer.steps, borrowing))


def _with_term_slipped(term: Stage, slip: Slip, tracer: Tracer) -> Tracer:
    return recoloured(term, slip, with_light_in(term, slip, tracer))


def _with_exchanged(one: Stage, other: Stage, tracer: Tracer) -> Tracer:
    def exchanged(obj: Object, material: Material) -> Material:
        first, second = (getattr(material, field_of(term)) for term in (one, other))
        if (one, other) == ("diffuse", "reflection"):  # only the first is times the object's colour
            coefficient = magnitude(first) / (magnitude(obj.colour) or 1.0)
            first, second = scale(coefficient, WHITE), scale(magnitude(second), obj.colour)
        return evolve(material, **{field_of(one): second, field_of(other): first})

    return evolve(tracer, steps=changing_materials(tracer.steps, exchanged))


def _with_normals_inward(only_balls: bool, lift: float, tracer: Tracer) -> Tracer:
    def inward(lift: float, hit: Hit) -> Hit:
        if not hit.front or (only_balls and not isinstance(hit.obj.shape, Sphere | Ellipsoid)):
            return hit
        return lifted(lift)(hit._replace(normal=negate(hit.normal)))

    steps = changing_hits(tracer.steps, partial(inward, 1e-5), partial(inward, lift))
    return evolve(tracer, steps=steps)


def _with_normals_unturned(lift: float, tracer: Tracer) -> Tracer:
    def unturned(lift: float, hit: Hit) -> Hit:
        return hit if hit.front else lifted(lift)(hit._replace(normal=negate(hit.normal)))

    changes = (partial(unturned, each) for each in (lift, lift, -lift))
    return evolve(tracer, steps=changing_hits(tracer.steps, *changes))
