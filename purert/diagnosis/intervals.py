"""Fitting with ranges: a byte says only that a value lies between two others."""

from collections.abc import Iterable
from math import inf, isfinite

from purert.physics import Colour

Range = tuple[float, float]
ANYTHING: Range = (-inf, inf)
_NEGLIGIBLE = 1e-9


def multiples(low: float, high: float, unit: float) -> Range | None:
    """The k with low <= k·unit <= high."""
    if abs(unit) < _NEGLIGIBLE:
        return ANYTHING if low <= 0.0 <= high else None
    return (low / unit, high / unit) if unit > 0.0 else (high / unit, low / unit)


def multiples_of_colour(low: Colour, high: Colour, unit: Colour) -> Range | None:
    """The k that put k·unit between two colours in every channel."""
    least, most = ANYTHING
    for channel in zip(low, high, unit, strict=True):
        if (found := multiples(*channel)) is None:
            return None
        least, most = max(least, found[0]), min(most, found[1])
    return (least, most) if least <= most else None


def most_shared(ranges: Iterable[Range | None]) -> tuple[Range, int]:
    """The stretch that lies within the most ranges, and how many those are."""
    ends = sorted(end for r in ranges if r for end in ((r[0], False), (r[1], True)))
    best, most, inside = ANYTHING, 0, 0
    for at, (position, closes) in enumerate(ends):
        inside += -1 if closes else 1
        if inside > most:
            best, most = (position, ends[at + 1][0]), inside
    return best, most


def plainest(found: Range, *preferred: float) -> float:
    """One of the preferred values if it is in a range, or else the shortest number near its middle."""
    low, high = found
    if inside := [value for value in preferred if low <= value <= high]:
        return inside[0]
    if not (isfinite(low) and isfinite(high)):
        return round(low if isfinite(low) else high, 3)
    middle = (low + high) / 2.0
    return next((n for d in range(5) if low <= (n := round(middle, d) + 0.0) <= high), middle)
