"""Questions about what each light does at a surface."""

from collections.abc import Callable, Sequence
from itertools import product
from math import inf

from purert.oracle.findings import on_lines
from purert.oracle.rays.evidence import MOST, Evidence, Lead, lines_seen, share_of
from purert.oracle.rays.locate_colour import (
    RARELY,
    beside_their_own,
    fitting_share,
)
from purert.oracle.rays.readings import VISIBLE, Reading, Share
from purert.physics import (
    BLACK,
    add,
    dot,
    magnitude,
    negate,
    subtract,
)

MOST_SWITCHED = 4  # lights, whose every combination is tried
ALWAYS = 0.96
DIRECTLY = 0.4  # of the wrong pixels, that must show a fault without a bounce
LEAST_POINTS = 12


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
        words = (
            "The lights on {} add nothing." if len(lines) > 1 else "The light on {} adds nothing."
        )
        return Lead(("lights", "shadow"), words.format(on_lines(lines)), lines)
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
    if all(each.light.spot for each in out) and _parts(out, kept, off_axis):
        return Lead(("lights",), f"{words} The beam is cut off too soon.", lines)
    return Lead(("shadow", "geometry", "normal", "diffuse"), words, lines, sure=False)


def off_axis(share: Share) -> float:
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
        # A bounce may be at fault instead, unless the same kind is right where it sees no shadow.
        kind = (
            "glass" if share_of(evidence.telling, lambda r: "glass" in r.events) > 0.5 else "mirror"
        )
        clear = {kind, "object in a bounce"}
        rate = evidence.wrong_rate(lambda r: clear <= r.events and r.shows_bounce and not has(r))
        if evidence.is_direct or rate is None or rate > RARELY:
            return set()
    elsewhere = evidence.wrong_rate(lambda r: not has(r) and (not r.is_unlit or r.bounces))
    if share_of(evidence.telling, has) < MOST + 0.04 or elsewhere is None or elsewhere > RARELY:
        return set()
    shares = [share for reading in evidence.telling for share in reading.shares]
    return {s.light.place.line for s in [s for s in shares if s.state in states] or shares}


def is_unlit_side_lit(evidence: Evidence) -> Lead | None:
    def is_turned_away(reading: Reading) -> bool:
        return any(share.state == "away" for share in reading.shares)

    facing = evidence.wrong_rate(lambda r: not is_turned_away(r) and not r.is_unlit)
    if share_of(evidence.telling, is_turned_away) < ALWAYS or facing is None or facing > RARELY:
        return None
    words = "What faces the lights is right, and what is turned away from one is not."
    return Lead(("diffuse", "highlight", "normal"), words, lines_seen(evidence.telling))


def is_diffuse_scaled(evidence: Evidence) -> Lead | None:
    wrong = evidence.telling
    share = fitting_share(beside_their_own(evidence, wrong), lambda r: r.terms["diffuse"])
    if share < MOST or share_of(wrong, lambda r: inf in r.high or -inf in r.low) >= MOST:
        return None
    words = f"The diffuse term of each object is off by one factor ({share:.0%} of its pixels)."
    return Lead(("diffuse", "lights", "normal"), words, lines_seen(wrong))
