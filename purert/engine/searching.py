"""Two small searches: for the choices that fit best, and for the fewest items that still fail."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from purert.engine.trials import Choices

Item = TypeVar("Item")
MOST_STEPS = 12


def best_choices(
    offers: Callable[[Choices], Iterable[Choices]], misfit: Callable[[Choices], float]
) -> Choices:
    """Add the offer that fits best while any helps, and drop a choice as soon as it does not."""
    chosen: Choices = {}
    for _ in range(MOST_STEPS):
        fewer = [without(chosen, key) for key in chosen]
        more = [{**chosen, **offer} for offer in offers(chosen)]
        if not (fewer or more) or (best := min([*fewer, chosen, *more], key=misfit)) == chosen:
            break
        chosen = best
    return chosen


def without(choices: Choices, key: str) -> Choices:
    return {other: value for other, value in choices.items() if other != key}


def fewest(items: Sequence[Item], fails: Callable[[Sequence[Item]], bool]) -> Sequence[Item]:
    """Delta debugging: take away ever shorter stretches, as long as what is left still fails."""
    stretch = len(items)
    while stretch:
        start = 0
        while start < len(items):
            fewer = [*items[:start], *items[start + stretch :]]
            if fails(fewer):
                items = fewer
            else:
                start += stretch
        stretch //= 2
    return items
