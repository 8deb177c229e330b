"""Questions about the terms of a colour, once everything is known to be in its place."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from math import inf

from purert.oracle.intervals import most_shared, multiples
from purert.oracle.rays.evidence import LEAST_DIRECT, MOST, Evidence, Lead, lines_seen, share_of
from purert.oracle.rays.readings import VISIBLE, Reading
from purert.physics import BLACK, WHITE, Colour, add, magnitude, multiply, scale

RARELY, MOSTLY = 0.05, 0.8  # of some pixels, the share that is wrong


def fitting_share(
    readings: Sequence[Reading],
    term: Callable[[Reading], Colour],
    group: Callable[[Reading], Hashable] = lambda reading: reading.hit and id(reading.hit.obj),
) -> float:
    """The share of some pixels that one weight of a term mends, for each channel and each group."""
    groups: dict[Hashable, list[Reading]] = defaultdict(list)
    for reading in readings:
        groups[group(reading)].append(reading)
    mended = sum(
        min(
            most_shared(multiples(r.low[k], r.high[k], term(r)[k]) for r in own)[1]
            for k in range(3)
        )
        for own in groups.values()
    )
    return mended / len(readings) if readings else 0.0


def beside_their_own(evidence: Evidence, wrong: Sequence[Reading]) -> list[Reading]:
    """These wrong pixels, and the right ones on the same objects, which a fit must keep right."""
    objects = {id(r.hit.obj) for r in wrong if r.hit}
    return [*wrong, *(r for r in evidence.control if r.hit and id(r.hit.obj) in objects)]


def is_only_where_clamped(evidence: Evidence) -> Lead | None:
    def is_clamped(reading: Reading) -> bool:
        return max(reading.colour) > 0.99 or min(reading.colour) < 0.0

    if share_of(evidence.on_objects, is_clamped) < 0.97 or not any(r.hit for r in evidence.right):
        return None
    return Lead(("output",), "Colours within the range are right, and those beyond it are not.")


def is_ambient_wrong(evidence: Evidence) -> Lead | None:
    if not evidence.is_direct or not any(any(r.terms["ambient"]) for r in evidence.telling):
        return None
    # Mirrors that show only the sky are off by one colour too, but they spare what is matte.
    if all(reading.bounces for reading in evidence.telling) and any(
        not r.bounces and magnitude(r.terms["ambient"]) >= 2 * VISIBLE for r in evidence.right
    ):
        return None
    unlit = [reading for reading in evidence.telling if reading.is_unlit]
    if len(unlit) >= LEAST_DIRECT:
        compared = [reading for reading in beside_their_own(evidence, unlit) if reading.is_unlit]
        where = "Where no light reaches"
    elif (evidence.wrong_rate(lambda reading: reading.is_unlit) or 0.0) > RARELY or not any(
        reading.is_unlit for reading in beside_their_own(evidence, evidence.telling)
    ):
        compared, where = beside_their_own(evidence, evidence.telling), "However it is lit"
        if fitting_share(compared, lambda reading: reading.terms["diffuse"]) >= MOST:
            return None
    else:
        return None
    if (share := fitting_share(compared, lambda _: WHITE)) < MOST:
        return None
    # Clamped pixels fit any large error, and ones that only a shadow leaves unlit prove little.
    unclamped = [r for r in compared if inf not in r.high or r in evidence.control]
    is_turned_away = [r for r in unlit if all(each.state == "away" for each in r.shares)]
    if len(unclamped) < len(compared) / 2 or (
        unlit and not is_turned_away and _away_is_right(evidence)
    ):
        return None
    words = f"{where}, each object is off by one colour all over ({share:.0%} of those pixels)."
    lit = any(not reading.is_unlit for reading in (*evidence.telling, *evidence.control))
    return Lead(("ambient", "output"), words, lines_seen(unlit or evidence.telling), sure=lit)


def _away_is_right(evidence: Evidence) -> bool:
    return any(
        r.hit and any(r.hit.material.ambient) and all(each.state == "away" for each in r.shares)
        for r in evidence.control
    )


def _gleam(reading: Reading) -> Colour:
    total = BLACK
    for share in (share for share in reading.shares if share.state == "lit"):
        total = add(total, scale(share.gleam * share.strength, share.light.colour))
    return total


def _is_highlight_colour(reading: Reading) -> bool:
    if not reading.hit or not any(gloss := reading.hit.material.highlight):
        return False
    hues = [multiply(gloss, share.light.colour) for share in reading.shares]
    return has_hue_of(reading, [*hues, reading.terms["highlight"]])


def has_hue_of(reading: Reading, hues: list[Colour]) -> bool:
    """Whether the error is a multiple of one of some colours, or of their sum."""
    total = BLACK
    for hue in hues:
        total = add(total, hue)
    return any(reading.along(hue) for hue in (*hues, total) if any(hue))


def is_highlight_wrong(evidence: Evidence) -> Lead | None:
    wrong = evidence.telling
    shiny = share_of(
        wrong, lambda r: any(r.terms["highlight"]) or (r.hit and any(r.hit.material.highlight))
    )
    if shiny < MOST:
        return _follows_the_gleam(evidence) if evidence.is_direct else None
    # Among mirrors nearly every pixel has some highlight, and a few wrong ones say nothing of it.
    spoilt = evidence.wrong_rate(lambda r: magnitude(r.terms["highlight"]) >= VISIBLE)
    if not evidence.is_direct and spoilt is not None and spoilt <= RARELY:
        return None
    where_bright = share_of(wrong, lambda r: magnitude(r.terms["highlight"]) >= VISIBLE / 6)
    elsewhere = evidence.wrong_rate(
        lambda r: magnitude(r.terms["highlight"]) < VISIBLE / 6 and (not r.is_unlit or r.bounces)
    )
    hue = share_of(wrong, _is_highlight_colour)
    if (
        where_bright >= MOST
        and elsewhere is not None
        and elsewhere <= RARELY
        and (evidence.is_direct or share_of(wrong, _shows_own_highlight) >= MOST)
        # A broad highlight is wherever there is light, and then its place says nothing.
        and (hue >= 0.5 or evidence.lone_channel or any(map(_is_lit_but_dull, evidence.control)))
    ):
        words = f"{where_bright:.0%} of the wrong pixels have a highlight; the rest of the shading is right."
        return Lead(("highlight",), words, lines_seen(wrong))
    if lead := _follows_the_gleam(evidence):
        return lead
    matte = share_of(wrong, is_diffuse_colour)
    if evidence.is_direct and matte < 0.5 and _matte_is_right(evidence):
        return Lead(
            ("highlight", "normal"),
            "Matte objects are right, and shiny ones are not.",
            lines_seen(wrong),
        )
    if (hue >= MOST and hue > matte + 0.15) or (hue >= MOST and _matte_is_right(evidence)):
        words = f"In {hue:.0%} of the wrong pixels, the error has the colour of a highlight."
        return Lead(("highlight", "reflection"), words, lines_seen(wrong))
    return None


def _follows_the_gleam(evidence: Evidence) -> Lead | None:
    """A matte object has a gleam too, which its highlight's weight of 0 should hide."""
    compared = beside_their_own(evidence, evidence.telling)
    share = fitting_share(compared, _gleam)
    if share < MOST + 0.05 or share <= fitting_share(compared, lambda r: r.terms["diffuse"]):
        return None
    words = f"The error follows the highlight, by one factor for each object ({share:.0%} of its pixels)."
    return Lead(("highlight",), words, lines_seen(evidence.telling))


def _is_lit_but_dull(reading: Reading) -> bool:
    return not _shows_own_highlight(reading) and any(
        magnitude(share.diffuse) >= 4 * VISIBLE for share in reading.shares
    )


def _shows_own_highlight(reading: Reading) -> bool:
    return any(magnitude(share.highlight) >= VISIBLE / 6 for share in reading.shares)


def _matte_is_right(evidence: Evidence) -> bool:
    rate = evidence.wrong_rate(
        lambda r: r.hit and not any(r.hit.material.highlight) and not r.is_unlit
    )
    return rate is not None and rate <= RARELY


def is_diffuse_colour(reading: Reading) -> bool:
    if not reading.hit:
        return False
    hues = [multiply(reading.hit.material.diffuse, share.light.colour) for share in reading.shares]
    return has_hue_of(reading, [*hues, reading.terms["diffuse"]])


def is_a_bounce_wrong(evidence: Evidence) -> Lead | None:
    wrong = evidence.telling
    if evidence.is_direct:
        # At the last bounce a mirror casts no ray, and one that does shows there and nowhere else.
        if share_of(wrong, lambda r: "depth limit" in r.events) >= 0.97 and (
            share_of(wrong, is_diffuse_colour) < MOST
        ):
            return Lead(
                ("reflection", "refraction"),
                "A mirror or glass with no bounces left is wrong.",
                lines_seen(wrong),
            )
        return None
    lit_is_right = evidence.wrong_rate(lambda r: not r.bounces and not r.is_unlit) is not None
    if not lit_is_right and share_of(wrong, is_diffuse_colour) >= MOST:
        return None
    glass = share_of(wrong, lambda r: "glass" in r.events)
    mirror = share_of(wrong, lambda r: "mirror" in r.events)
    if glass >= MOST and mirror >= MOST:  # tell them apart by the colour of the error
        glass = share_of(wrong, lambda r: r.along(r.terms["refraction"]))
        mirror = share_of(wrong, lambda r: r.along(r.terms["reflection"])) - 0.2
    lines = lines_seen(wrong)
    if glass >= mirror:
        words = "What is seen directly is right, and what is seen through glass is not."
        return Lead(("refraction", "reflection", "geometry", "normal"), words, lines, lit_is_right)
    words = "What is seen directly is right, and what is seen in a mirror is not."
    return Lead(("reflection", "highlight", "geometry"), words, lines, lit_is_right)
