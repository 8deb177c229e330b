"""Questions about what each light does at a surface."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import product
from math import inf, isfinite
from typing import NamedTuple

from purert.conventions import Stage
from purert.oracle.findings import on_lines
from purert.oracle.intervals import smooth_share
from purert.oracle.rays.evidence import LEAST_DIRECT, MOST, Evidence, Lead, lines_seen, share_of
from purert.oracle.rays.locate_colour import (
    MOSTLY,
    RARELY,
    beside_their_own,
    fitting_share,
    is_diffuse_colour,
)
from purert.oracle.rays.readings import VISIBLE, Reading, Share
from purert.physics import (
    BLACK,
    Point,
    Vector,
    add,
    add_scaled,
    dot,
    length,
    magnitude,
    multiply,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.tracer.shading import Hit

MOST_SWITCHED = 4  # lights, whose every combination is tried
ALWAYS = 0.96
DIRECTLY = 0.4  # of the wrong pixels, that must show a fault without a bounce
LEAST_POINTS, FITTED_POINTS = 12, 50
SMOOTH = 0.9
MOVED_SHADOW = 0.3  # of the pixels in shadow, the share that is wrong


def _switches(reading: Reading) -> list[tuple[Share, bool]] | None:
    """The fewest lights to put on (True) or out, so that the pixel comes right."""
    options = []
    for share in sorted(reading.shares, key=lambda s: -magnitude(s.unshadowed))[:MOST_SWITCHED]:
        on, out = subtract(share.unshadowed, share.colour), negate(share.colour)
        ways = [
            (share, state, change) for state, change in ((True, on), (False, out)) if any(change)
        ]
        options.append([None, *ways])
    for chosen in sorted(product(*options), key=lambda ways: -ways.count(None)):
        change, ways = BLACK, [way for way in chosen if way]
        for _, _, each in ways:
            change = add(change, each)
        if ways and reading.allows(change):
            return [(share, state) for share, state, _ in ways]
    return None


def are_lights_switched(evidence: Evidence) -> Lead | None:
    """Whether each wrong pixel has all of a light that it should lack, or the other way round."""
    found = {r.at: switches for r in evidence.telling if (switches := _switches(r))}
    if not found or (share := len(found) / len(evidence.telling)) < MOST:
        return None
    switched = [switch for switches in found.values() for switch in switches]
    lines = {each.light.place.line for each, _ in switched}
    put_on = sum(state for _, state in switched) / len(switched)
    if put_on > RARELY:
        words = f"In {share:.0%} of the wrong pixels a light is counted that is blocked"
        return Lead(
            ("shadow",), words + (", or the other way round." if put_on < ALWAYS else "."), lines
        )

    def reaching(reading: Reading) -> list[Share]:
        return [each for each in reading.shares if magnitude(each.colour) >= VISIBLE]

    def rate(test: Callable[[Reading], object]) -> float | None:
        return evidence.wrong_rate(lambda r: reaching(r) and test(r))

    def rate_for(line: int) -> float:
        return rate(lambda r: any(each.light.place.line == line for each in reaching(r))) or 0.0

    if (rate(bool) or 0.0) >= ALWAYS and all(
        len(s) >= len(reaching(r)) for r in evidence.telling if (s := found.get(r.at))
    ):
        words = "No light adds anything, anywhere."
        return Lead(("shadow", "diffuse", "normal", "lights"), words, lines, sure=False)
    if all(rate_for(line) >= ALWAYS for line in lines):
        return Lead(("lights", "shadow"), f"The light on {on_lines(lines)} adds nothing.", lines)
    words = (
        f"In {share:.0%} of the wrong pixels a light adds nothing, though it reaches the surface."
    )
    objects = lines_seen(evidence.telling)
    if all((rate(lambda r: lines_seen([r]) == {line}) or 1.0) >= ALWAYS for line in objects):  # noqa: B023
        return Lead(
            ("normal", "shadow", "diffuse"), f"{words} Whole objects are unlit.", objects, False
        )
    out = [each for each, _ in switched]
    kept = [
        each for r in evidence.control for each in reaching(r) if each.light.place.line in lines
    ]
    if all(each.light.spot for each in out) and _parts(out, kept, _off_axis):
        return Lead(("lights",), f"{words} The beam is cut off too soon.", lines)
    return Lead(("shadow", "normal", "diffuse"), words, lines)


def _off_axis(share: Share) -> float:
    return dot(share.light.spot.direction, share.to_light) if share.light.spot else 0.0


def _parts(
    above: Sequence[Share], below: Sequence[Share], measure: Callable[[Share], float]
) -> bool:
    """Whether, for each light, nearly all of the first measure more than nearly all of the second."""
    for line in {share.light.place.line for share in above}:
        high, low = (
            sorted(measure(s) for s in shares if s.light.place.line == line)
            for shares in (above, below)
        )
        if low and high[len(high) // 20] < low[-1 - len(low) // 20]:
            return False
    return True


def is_only_in_shadow(evidence: Evidence) -> Lead | None:
    in_shadow = (("filtered",), ("blocked", "filtered"))
    if lines := next(filter(None, (_only_where_a_light_is(s, evidence) for s in in_shadow)), None):
        return Lead(
            ("shadow",), "What is in full light is right, and what is in shadow is not.", lines
        )
    if lines := _only_where_a_light_is(("outside",), evidence):
        return Lead(
            ("lights",), "Within a spot light's beam all is right, and outside it is not.", lines
        )
    return None


def _only_where_a_light_is(states: tuple[str, ...], evidence: Evidence) -> set[int]:
    """The lines of the lights that are so, if nearly all wrong pixels have one and no others do."""

    def has_itself(reading: Reading) -> bool:
        return any(share.state in states for share in reading.shares)

    def has(reading: Reading) -> bool:
        return has_itself(reading) or any(f"{s} in a bounce" in reading.events for s in states)

    if share_of(evidence.telling, has_itself) < DIRECTLY:
        return set()

    elsewhere = evidence.wrong_rate(lambda r: not has(r) and (not r.is_unlit or r.bounces))
    if share_of(evidence.telling, has) < MOST + 0.04 or elsewhere is None or elsewhere > RARELY:
        return set()
    return {s.light.place.line for r in evidence.telling for s in r.shares if s.state in states}


def is_unlit_side_lit(evidence: Evidence) -> Lead | None:
    def is_turned_away(reading: Reading) -> bool:
        return any(share.state == "away" for share in reading.shares)

    facing = evidence.wrong_rate(lambda r: not is_turned_away(r) and not r.is_unlit)
    if share_of(evidence.telling, is_turned_away) < ALWAYS or facing is None or facing > RARELY:
        return None
    words = "What faces the lights is right, and what is turned away from one is not."
    return Lead(("diffuse", "highlight", "normal"), words, lines_seen(evidence.telling))


def is_light_scaled(evidence: Evidence) -> Lead | None:
    wrong = evidence.telling
    everything = [*wrong, *evidence.control]

    def lights_reaching(reading: Reading) -> tuple[int, ...]:
        return tuple(share.light.place.line for share in reading.shares if any(share.colour))

    def all_light(reading: Reading) -> Vector:
        return add(reading.terms["diffuse"], reading.terms["highlight"])

    by_object = fitting_share(beside_their_own(evidence, wrong), lambda r: r.terms["diffuse"])
    if by_object >= MOST and share_of(wrong, lambda r: inf in r.high or -inf in r.low) < MOST:
        words = (
            f"The diffuse term of each object is off by one factor ({by_object:.0%} of its pixels)."
        )
        return Lead(("diffuse", "lights", "normal"), words, lines_seen(wrong))
    alone = [reading for reading in everything if len(lights_reaching(reading)) == 1]
    places = {reading.at for reading in wrong}
    wrong_alone = [reading for reading in alone if reading.at in places]
    if (
        len(wrong_alone) >= LEAST_POINTS
        and (share := fitting_share(alone, all_light, lights_reaching)) >= ALWAYS
    ):
        words = f"Each light is off by a colour of its own ({share:.0%} of what it lights alone)."
        return Lead(
            ("lights", "diffuse"), words, {n for r in wrong_alone for n in lights_reaching(r)}
        )
    return None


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


def what_does_shading_follow(evidence: Evidence) -> Lead:
    """The last question, which always has an answer."""
    wrong = evidence.telling
    objects = lines_seen(wrong)
    if not wrong:
        return Lead(
            ("geometry", "camera", "output"), "Something is drawn where nothing is.", sure=False
        )
    lit_is_right = {
        line
        for line in lines_seen(evidence.control) - objects
        if evidence.wrong_rate(lambda r: lines_seen([r]) == {line} and _is_well_lit(r)) == 0.0  # noqa: B023
    }
    if (
        lit_is_right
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
    points = _implied_cosines([*wrong, *evidence.control])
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
    if len(points) >= LEAST_POINTS and share_of(wrong, is_diffuse_colour) >= 0.5:
        if lead := _follows(points):
            return lead
        words = (
            "The diffuse term has the right colour, but follows neither N.L nor any other light."
        )
        return Lead((*either, "lights", "geometry"), words, objects, sure=False)
    words = "The outlines and the unlit places are right, and the lit ones are not."
    if share_of(wrong, _is_one_channel) >= MOST:
        return Lead(
            ("diffuse", "lights", "highlight"), f"{words} Only one channel is off.", objects, False
        )
    if share_of(wrong, is_diffuse_colour) >= 0.5 or gleaming:
        return Lead((*either, "lights", "geometry"), words, objects, sure=False)
    return Lead(("diffuse", "lights", "normal", "geometry"), words, objects, sure=False)


def _has_its_highlight(reading: Reading) -> bool:
    return reading.allows(BLACK) or is_diffuse_colour(reading)


def _is_one_channel(reading: Reading) -> bool:
    return (
        sum(not low <= 0.0 <= high for low, high in zip(reading.low, reading.high, strict=True))
        == 1
    )


def _is_well_lit(reading: Reading) -> bool:
    return magnitude(reading.terms["diffuse"]) >= 4 * VISIBLE and magnitude(reading.colour) < 1.0


def _follows(points: list[_Lit]) -> Lead | None:
    light = points[0].share.light
    line = light.place.line
    if (share := smooth_share([(p.share.cosine, p.cosine, p.slack) for p in points])) >= SMOOTH:
        sample = min(points, key=lambda p: abs(p.share.cosine - 0.6))
        example = f"where it is {sample.share.cosine:.2f}, you have {sample.cosine:.2f}"
        words = f"The diffuse term follows N.L in {share:.0%} of the pixels, but by another law: {example}."
        return Lead(("diffuse", "lights", "normal"), words)
    facing = [p for p in points if p.share.cosine > 0.2]
    measures: list[tuple[str, Callable[[Share], float]]] = [("its distance", lambda s: s.distance)]
    measures += [("the angle from its beam's axis", _off_axis)] if light.spot else []
    for name, measure in measures if len(facing) >= LEAST_POINTS and not light.distant else ():
        factors = [
            (measure(p.share), p.cosine / p.share.cosine, p.slack / p.share.cosine) for p in facing
        ]
        if (share := smooth_share(factors)) >= SMOOTH:
            words = f"The light on line {line} is off by a factor that follows {name} ({share:.0%} fit)."
            return Lead(("lights", "diffuse"), words, [line])
    position, share = _light_that_fits(points[:FITTED_POINTS])
    if share >= MOSTLY:
        where = "({:.2g}, {:.2g}, {:.2g})".format(*position)
        words = (
            f"The shading fits a light at {where}, not the one on line {line} ({share:.0%} fit)."
        )
        return Lead(("lights", "diffuse", "normal"), words, [line])
    return None


def _light_that_fits(points: list[_Lit]) -> tuple[Point, float]:
    """The place from which a light would give these cosines, and the share of them that it gives."""
    light = points[0].share.light

    def errors(position: Point) -> list[float]:
        ways = (position if light.distant else subtract(position, p.hit.point) for p in points)
        return [
            abs(max(0.0, dot(p.hit.normal, normalise(way))) - p.cosine)
            for p, way in zip(points, ways, strict=True)
        ]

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
