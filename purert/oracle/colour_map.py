"""Whether a picture's levels follow from the right ones alone, wherever they stand."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from statistics import median, mode

from purert.oracle.intervals import smooth_share
from purert.oracle.marks import ROUNDING_LEVELS, At, Marking
from purert.oracle.slips import CHANNELS

LEAST_LEVELS = 5  # different ones; some map fits fewer
AGREEING, SMOOTH = 0.97, 0.94  # shares of the pixels; a map may have a few jumps
LEAST_MINGLED = 10
SLACK = 2 * ROUNDING_LEVELS + 1  # a map may stretch the rounding


def colour_map(marking: Marking, places: Iterable[At], varied: bool = True) -> str:
    """How the levels at these places are changed, in words; empty if no one rule does it.

    Unless the places are `varied` in how they are lit, any law of the shading would be such a
    rule for one channel, or for greys. Then it must be the same one for three unlike channels.
    """
    pairs = {(marking.expected.pixel(*at), marking.got.pixel(*at)) for at in places}
    if len({level for expected, _ in pairs for level in expected}) < LEAST_LEVELS:
        return ""

    def copies(channel: int, source: int) -> bool:
        same = sum(abs(got[channel] - right[source]) <= ROUNDING_LEVELS for right, got in pairs)
        return same >= AGREEING * len(pairs)

    changed = [channel for channel in range(3) if not copies(channel, channel)]
    sources = [next((k for k in range(3) if copies(channel, k)), None) for channel in changed]
    if changed and None not in sources:
        moves = zip(changed, sources, strict=True)
        return "; ".join(f"{CHANNELS[to]} holds the right {CHANNELS[by or 0]}" for to, by in moves)
    is_coloured = sum(max(right) - min(right) > 8 * SLACK for right, _ in pairs) > len(pairs) / 4
    if not varied and not (len(changed) == 3 and is_coloured):
        return ""
    seen = [(right[k], got[k], k) for right, got in pairs for k in changed]
    moved = sorted(each for each in seen if abs(each[0] - each[1]) > ROUNDING_LEVELS)
    becomes: dict[int, list[int]] = defaultdict(list)
    for level, got, _ in moved:
        becomes[level].append(got)
    usual = {level: median(found) for level, found in becomes.items()}
    # A lost light flattens a picture too, and to a few levels any picture can be mapped.
    kept = {round(got / SLACK) for _, got, _ in seen}
    if min(len(usual), len(kept)) < LEAST_LEVELS:
        return ""
    if smooth_share([(level, got, SLACK / 2) for level, got, _ in moved]) < SMOOTH - 2 / len(moved):
        return ""
    spared = sum(
        abs(level - got) <= ROUNDING_LEVELS and abs(usual.get(level, got) - got) > 2 * SLACK
        for level, got, _ in seen
    )
    # Channels that keep to levels of their own could each have a rule of their own.
    mingled = sum(a[2] != b[2] and b[0] - a[0] <= SLACK for a, b in pairwise(moved))
    if spared > (1.0 - AGREEING) * len(moved) or not (varied or mingled >= LEAST_MINGLED):
        return ""
    level = max(usual, key=lambda level: abs(usual[level] - level))
    where = "" if len(changed) == 3 else " in " + " and ".join(CHANNELS[k] for k in changed)
    return f"each level{where} follows from the right one alone: {level} becomes {usual[level]:.0f}"


def ceiling(marking: Marking, places: Iterable[At]) -> str:
    """A clamp at the wrong level, in words. It leaves too few levels for `colour_map` to tell."""
    pairs = {(marking.expected.pixel(*at), marking.got.pixel(*at)) for at in places}
    seen = [(right[k], got[k], k) for right, got in pairs for k in range(3)]
    moved = [each for each in seen if abs(each[0] - each[1]) > ROUNDING_LEVELS]
    if len({channel for _, _, channel in moved}) < 2 or len({m[0] for m in moved}) < 3:
        return ""
    top = mode(got for _, got, _ in moved)
    least = min(level for level, got, _ in moved if got == top)
    below = {level for level, _, _ in seen if level < least}
    fits = sum(
        abs(got - (top if level >= least else level)) <= ROUNDING_LEVELS for level, got, _ in seen
    )
    if fits < AGREEING * len(seen) or len(below) < 3 or top < max(below) - ROUNDING_LEVELS:
        return ""
    return f"each level from {least} up becomes {top}"
