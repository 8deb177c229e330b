"""The last question: what the shading follows, if it does not follow the right N·L."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from math import inf, isfinite
from typing import NamedTuple

from attrs import evolve

from purert.conventions import Conventions, Stage
from purert.oracle import linear
from purert.oracle.findings import on_lines
from purert.oracle.intervals import smooth_share
from purert.oracle.rays.evidence import LEAST_DIRECT, MOST, Evidence, Lead, lines_seen, share_of
from purert.oracle.rays.locate_colour import (
    MOSTLY,
    is_diffuse_colour,
)
from purert.oracle.rays.locate_light import LEAST_POINTS, off_axis
from purert.oracle.rays.readings import VISIBLE, Reading, Share
from purert.physics import (
    BLACK,
    Point,
    add_scaled,
    dot,
    length,
    magnitude,
    multiply,
    scale,
    subtract,
)
from purert.tracer.shading import Hit, light_strength, way_to

FITTED_POINTS = 50
SMOOTH, ALL = 0.9, 0.95
MOVED_SHADOW = 0.3  # of the pixels in shadow, the share that is wrong
STEADY = 1.6  # the most that a light's own factor varies by, over a surface that faces it


class _Lit(NamedTuple):
    """A pixel that one light reaches, and the cosine that would give the candidate's colour there."""

    hit: Hit
    share: Share
    cosine: float
    slack: float


def _implied_cosines(readings: Sequence[Reading]) -> list[_Lit]:
    """For the light that most of them have to themselves."""
    found = []
    for reading in readings:
        facing = [share for share in reading.shares if share.state == "lit"]
        alone = (
            facing
            if len(reading.shares) > 1
            else [s for s in reading.shares if s.state == "away"] + facing
        )
        if reading.hit and len(alone) == 1 and not any(alone[0].highlight):
            (share,) = alone
            unit = scale(share.strength, multiply(reading.hit.material.diffuse, share.light.colour))
            low, high = reading.along(unit) or (-inf, inf)
            if isfinite(high - low):
                cosine = max(0.0, share.cosine) + (low + high) / 2
                found.append(_Lit(reading.hit, share, cosine, 0.01 + (high - low) / 2))
    counts = Counter(lit.share.light.place.line for lit in found)
    return [lit for lit in found if lit.share.light.place.line == counts.most_common(1)[0][0]]


def is_only_on_back_faces(evidence: Evidence) -> Lead | None:
    def has(reading: Reading) -> bool:
        return "back face" in reading.events

    others = [r for r in evidence.right if r.hit and not has(r) and not r.is_unlit]
    if share_of(evidence.on_objects, has) < ALL or len(others) < LEAST_POINTS:
        return None
    words = "A surface is wrong only where a ray meets its back, where the normal must be turned."
    return Lead(("normal", "geometry", "reflection"), words, lines_seen(evidence.on_objects), False)


def what_does_shading_follow(evidence: Evidence) -> Lead:
    """The last question, which always has an answer."""
    wrong = evidence.telling
    objects = lines_seen(wrong)
    if not wrong:
        return Lead(
            ("geometry", "camera", "output"), "Something is drawn where nothing is.", sure=False
        )
    if channel := evidence.lone_channel:
        unlit = evidence.wrong_rate(lambda r: r.is_unlit)
        if (unlit or 0.0) >= ALL:
            words = f"The {channel} is off, even where no light reaches."
            return Lead(("ambient", "output", "diffuse"), words, objects, False)
        words = f"Only the {channel} of what is lit is off."
        hidden: tuple[Stage, ...] = () if unlit is not None else ("ambient",)
        return Lead(("diffuse", "lights", *hidden, "highlight", "shadow"), words, objects, False)
    lit_is_right = {
        line
        for line in lines_seen(evidence.control) - objects
        if evidence.wrong_rate(lambda r: lines_seen([r]) == {line} and _is_well_lit(r)) == 0.0  # noqa: B023
    }
    points = _implied_cosines([*wrong, *evidence.control])
    is_cosine = len(points) >= LEAST_POINTS and share_of(wrong, is_diffuse_colour) >= 0.5
    if (
        lit_is_right
        and not (is_cosine and _products_share(points) >= ALL)
        and (evidence.wrong_rate(lambda r: lines_seen([r]) <= objects and _is_well_lit(r)) or 0)
        >= 0.5
    ):
        words = (
            f"The shading is wrong on {on_lines(objects)}, and right on {on_lines(lit_is_right)}."
        )
        return Lead(("normal", "geometry", "diffuse"), words, objects)
    shadowed = evidence.wrong_rate(
        lambda r: r.is_unlit and any(s.state == "blocked" for s in r.shares)
    )
    if (shadowed or 0.0) >= MOVED_SHADOW and any(r.is_unlit for r in evidence.control):
        lights = {share.light.place.line for r in wrong for share in r.shares}
        return Lead(
            ("lights", "shadow", "geometry"),
            "The shadows have moved, and the shading with them.",
            lights,
            False,
        )
    # A highlight is worked out from the same normal and the same light as the diffuse term.
    gleaming = [
        r
        for r in (*wrong, *evidence.control)
        if any(magnitude(s.highlight) >= 4 * VISIBLE for s in r.shares)
    ]
    highlights_stay = (
        len(gleaming) >= LEAST_DIRECT and share_of(gleaming, _has_its_highlight) >= MOST
    )
    if highlights_stay and share_of(wrong, is_diffuse_colour) >= 0.5:
        return Lead(
            ("diffuse",),
            "The highlights are right, and the diffuse term under them is not.",
            objects,
        )
    # Each kind of shape works out its own normal, but all have the one diffuse term.
    kinds = Counter(type(r.hit.obj.shape) for r in wrong if r.hit)
    shared = sum(count >= LEAST_DIRECT for count in kinds.values()) > 1
    either: tuple[Stage, ...] = ("diffuse", "normal") if shared else ("normal", "diffuse")
    if is_cosine:
        if lead := _follows(points, evidence.tracer.scene.conventions):
            return lead
        words = (
            "The diffuse term has the right colour, but follows neither N.L nor any other light."
        )
        return Lead((*either, "lights", "geometry"), words, objects, sure=False)
    words = "The outlines and the unlit places are right, and the lit ones are not."
    if share_of(wrong, is_diffuse_colour) >= 0.5 or gleaming:
        return Lead((*either, "lights", "geometry"), words, objects, sure=False)
    return Lead(("diffuse", "lights", "normal", "geometry"), words, objects, sure=False)


def _has_its_highlight(reading: Reading) -> bool:
    return reading.allows(BLACK) or is_diffuse_colour(reading)


def _is_well_lit(reading: Reading) -> bool:
    return magnitude(reading.terms["diffuse"]) >= 4 * VISIBLE and magnitude(reading.colour) < 1.0


def _follows(points: list[_Lit], conventions: Conventions) -> Lead | None:
    line = points[0].share.light.place.line
    law, factor = _another_law(points), _another_strength(points)
    # On a ball, a light's distance follows from N·L; but a wrong law changes most where that is small.
    factors = sorted(p.cosine / p.share.cosine for p in points if p.share.cosine > 0.2)
    fades = any(p.share.strength != 1.0 for p in points)
    if factor and (
        not law or fades or factors[-1 - len(factors) // 20] < STEADY * factors[len(factors) // 20]
    ):
        return factor
    if law:
        return law
    position, share = _light_that_fits(points[:FITTED_POINTS], conventions)
    if share >= MOSTLY:
        where = "({:.2g}, {:.2g}, {:.2g})".format(*position)
        words = (
            f"The shading fits a light at {where}, not the one on line {line} ({share:.0%} fit)."
        )
        return Lead(("lights", "diffuse", "normal"), words, [line])
    objects = {p.hit.obj.place.line for p in points}
    if (share := _products_share(points)) >= ALL:
        words = (
            f"The diffuse term multiplies components of N and L, but is not N.L ({share:.0%} fit)."
        )
        # Flat faces have a routine of their own for the normal, and too few normals to clear it.
        is_curved = len({p.hit.normal for p in points}) > LEAST_POINTS
        either: tuple[Stage, ...] = ("diffuse", "normal") if is_curved else ("normal", "diffuse")
        return Lead((*either, "lights"), words, objects, sure=False)
    if (share := _products_share(points, shifted=True)) >= ALL:
        words = f"The shading fits a normal with something added, as from a wrong centre ({share:.0%} fit)."
        return Lead(("normal", "diffuse", "lights"), words, objects, sure=False)
    return None


def _another_law(points: list[_Lit]) -> Lead | None:
    if (share := smooth_share([(p.share.cosine, p.cosine, p.slack) for p in points])) < SMOOTH:
        return None
    sample = min(points, key=lambda p: abs(p.share.cosine - 0.6))
    example = f"where it is {sample.share.cosine:.2f}, you have {sample.cosine:.2f}"
    words = (
        f"The diffuse term follows N.L in {share:.0%} of the pixels, but by another law: {example}."
    )
    return Lead(("diffuse", "lights", "normal"), words)


def _another_strength(points: list[_Lit]) -> Lead | None:
    light, facing = points[0].share.light, [p for p in points if p.share.cosine > 0.2]
    measures: list[tuple[str, Callable[[Share], float]]] = [("its distance", lambda s: s.distance)]
    measures += [("the angle from its beam's axis", off_axis)] if light.spot else []
    for name, measure in measures if len(facing) >= LEAST_POINTS and not light.distant else ():
        factors = [
            (measure(p.share), p.cosine / p.share.cosine, p.slack / p.share.cosine) for p in facing
        ]
        if (share := smooth_share(factors)) >= SMOOTH:
            line = light.place.line
            words = f"The light on line {line} is off by a factor that follows {name} ({share:.0%} fit)."
            return Lead(("lights", "diffuse"), words, [line])
    return None


def _products_share(points: list[_Lit], shifted: bool = False) -> float:
    """The share that one sum of products fits, in which one component of N or of L is astray."""
    lit = [p for p in points if p.share.state == "lit"][: 3 * FITTED_POINTS] or points

    def share(axis: int, of_normal: bool) -> float:
        found = []
        for p in lit:
            normal, way = p.hit.normal, p.share.to_light
            astray, other = (normal, way[axis]) if of_normal else (way, normal[axis])
            features = scale(other, astray) + ((other,) if shifted else ())
            found.append(linear.Point(features, p.cosine, p.slack, p.share.cosine))
        return linear.fit(found)[1]

    return max(share(*way) for way in product(range(3), (True,) if shifted else (True, False)))


def _light_that_fits(points: list[_Lit], conventions: Conventions) -> tuple[Point, float]:
    """The place from which a light would give these cosines, and the share of them that it gives."""
    light = points[0].share.light

    def errors(position: Point) -> list[float]:
        moved, found = evolve(light, position=position, spot=None), []
        for p in points:
            way, distance = way_to(moved, p.hit.point)
            cosine = max(0.0, dot(p.hit.normal, way))
            if fades and distance:
                cosine *= light_strength(moved, way, distance, conventions) / p.share.strength
            found.append(abs(cosine - p.cosine))
        return found

    fades = not light.spot and any(p.share.strength != 1.0 for p in points)

    def cost(position: Point) -> float:
        return sum(min(error, 0.3) for error in errors(position))

    axes = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    starts = [
        multiply(light.position, (x, y, z)) for x, y, z in product((1.0, -1.0, 0.0), repeat=3)
    ]
    best = min(starts, key=cost)
    step = length(subtract(light.position, BLACK if light.distant else points[0].hit.point)) / 2
    for _ in range(24):
        moves = [add_scaled(best, sign * step, axis) for axis in axes for sign in (1.0, -1.0)]
        moved = min(best, *moves, key=cost)
        best, step = moved, step if moved != best else step / 2
    fits = [error <= 2 * p.slack for p, error in zip(points, errors(best), strict=True)]
    return best, sum(fits) / len(points)
