"""Whether a picture is the right one, zoomed, stretched, sheared or slid."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from purert.verdict.marks import At, Marking, anywhere, sample_of

SAMPLES, SCATTERED = 90, 50
MOST_COST, COST_OUTSIDE = 40, 16  # in levels, for one pixel
ALIKE = 8  # levels; a warped picture is only looked up, and never drawn
LEAST_INSIDE = 0.3  # of the wrong pixels, that the right picture must reach
ROUNDS = 2


class Warp(NamedTuple):
    """The candidate's pixel (x, y) from its middle shows the right one's (a·x + b·y + c, d·x + e·y + f)."""

    a: float = 1.0
    b: float = 0.0
    c: float = 0.0
    d: float = 0.0
    e: float = 1.0
    f: float = 0.0

    def __str__(self) -> str:
        parts = []
        if abs(self.a - 1.0) > 0.015 or abs(self.e - 1.0) > 0.015:
            parts.append(f"{1 / self.a:.2f} times as wide and {1 / self.e:.2f} times as high")
        if max(abs(self.b), abs(self.d)) > 0.015:
            parts.append("sheared")
        for amount, ways in ((-self.c / self.a, "left right"), (-self.f / self.e, "up down")):
            if abs(amount) >= 0.4:
                parts.append(f"moved {ways.split()[amount > 0]} by {abs(amount):.1f} pixels")
        return ", ".join(parts) or "moved by less than a pixel"


def best_warp(marking: Marking, wrong: Sequence[At]) -> tuple[Warp, float]:
    """The warp that fits best, and the share of the wrong pixels that it accounts for."""
    width, height = marking.got.size
    picked = sample_of(wrong, SAMPLES)
    samples = [
        (x + 0.5 - width / 2, y + 0.5 - height / 2, marking.got.pixel(x, y))
        for x, y in (*picked, *anywhere((width, height), SCATTERED))
    ]
    rows = marking.expected.rows

    def costs(warp: Warp) -> list[int]:
        a, b, c, d, e, f = warp
        found = []
        for x, y, (red, green, blue) in samples:
            u, v = a * x + b * y + c + width / 2, d * x + e * y + f + height / 2
            if 0.0 <= u < width and 0.0 <= v < height:
                row, at = rows[int(v)], 3 * int(u)
                off = abs(row[at] - red) + abs(row[at + 1] - green) + abs(row[at + 2] - blue)
                found.append(off // 2 if off < 2 * MOST_COST else MOST_COST)
            else:
                found.append(COST_OUTSIDE)
        return found

    scales = [1.06**k for k in range(-24, 25)]
    shares = [k / 40 for k in range(-20, 21)]
    scans = [
        [Warp(a=s, e=s) for s in scales],
        *([Warp(**{axis: sign * s}) for s in scales for sign in (1, -1)] for axis in "ae"),
        [Warp(c=share * width) for share in shares],
        [Warp(f=share * height) for share in shares],
        *([Warp(**{axis: 2 * share}) for share in shares] for axis in "bd"),
    ]
    best = Warp()
    for _ in range(ROUNDS):
        best = min((_then(best, w) for scan in scans for w in scan), key=lambda w: sum(costs(w)))
        best = _polished(best, lambda warp: sum(costs(warp)))
    inside = [cost for cost in costs(best)[: len(picked)] if cost != COST_OUTSIDE]
    if len(inside) < LEAST_INSIDE * len(picked):
        return best, 0.0
    return best, sum(cost <= ALIKE for cost in inside) / len(inside)


def _then(first: Warp, second: Warp) -> Warp:
    return Warp(
        first.a * second.a,
        first.b + second.b,
        first.c + second.c,
        first.d + second.d,
        first.e * second.e,
        first.f + second.f,
    )


def _polished(warp: Warp, cost: Callable[[Warp], int]) -> Warp:
    for step in (1.0, 1.0, 0.5, 0.25):
        for sign in (step, -step):
            grown = 1.0 + 0.02 * sign
            for move in (
                Warp(a=grown, e=grown),
                Warp(a=grown),
                Warp(e=grown),
                Warp(b=0.02 * sign),
                Warp(d=0.02 * sign),
                Warp(c=sign),
                Warp(f=sign),
            ):
                warp = min(warp, _then(warp, move), key=cost)
    return warp
