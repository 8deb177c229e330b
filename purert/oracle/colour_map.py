"""Whether a picture's levels follow from the right ones alone, wherever they stand."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import median

from purert.oracle.intervals import smooth_share
from purert.oracle.marks import ROUNDING_LEVELS, At, Marking

CHANNELS = ("red", "green", "blue")
LEAST_LEVELS = 5  # different ones; some map fits fewer
AGREEING, SMOOTH = 0.97, 0.94  # shares of the pixels; a map may have a few jumps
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
    becomes: dict[int, list[int]] = defaultdict(list)
    for expected, got in pairs:
        for channel in changed:
            becomes[expected[channel]].append(got[channel])
    usual = {level: median(found) for level, found in sorted(becomes.items())}
    points = [(level, got, SLACK / 2) for level, found in becomes.items() for got in found]
    # A lost light flattens a picture too, and to a few levels any picture can be mapped.
    kept = {round(got / SLACK) for got in usual.values()}
    if min(len(usual), len(kept)) < LEAST_LEVELS or smooth_share(points) < SMOOTH - 2 / len(points):
        return ""
    level = max(usual, key=lambda level: abs(usual[level] - level))
    where = "" if len(changed) == 3 else " in " + " and ".join(CHANNELS[k] for k in changed)
    return f"each level{where} follows from the right one alone: {level} becomes {usual[level]:.0f}"
