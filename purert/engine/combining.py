"""Features that each work alone: a few combinations that hold every pair, and the least that fails."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product

from purert.engine.searching import fewest

Feature = str
Combination = tuple[Feature, ...]  # at most one of each dimension, in the order of the dimensions
Dimensions = Sequence[Sequence[Feature]]

ATTEMPTS = 3  # among other features, which may hide it. Then a pair is tried alone, once.


def pairs_of(dimensions: Dimensions) -> list[Combination]:
    return [pair for two in combinations(dimensions, 2) for pair in product(*two)]


def covering(
    dimensions: Dimensions, shown: Callable[[Combination], Collection[Combination]], most: int
) -> dict[Combination, set[Combination]]:
    """Each combination, with the new pairs that it has `shown`. The least tried pair starts the next."""
    attempts = Counter(dict.fromkeys(pairs_of(dimensions), 0))
    chosen: dict[Combination, set[Combination]] = {}
    while attempts and len(chosen) < most:
        combination = _greedy(dimensions, attempts)
        if new := attempts.keys() & set(shown(combination)):
            chosen[combination] = chosen.get(combination, set()) | new
        for pair in attempts.keys() & set(combinations(combination, 2)):
            attempts[pair] = min(attempts[pair] + 1, ATTEMPTS)
            if pair in new or pair == combination:
                del attempts[pair]
    return chosen


def _greedy(dimensions: Dimensions, attempts: Mapping[Combination, int]) -> Combination:
    """A feature is added only if it brings a pair that is still wanted."""
    wanted = Counter(feature for pair in attempts for feature in pair)
    first = min(attempts, key=lambda p: (attempts[p], -wanted[p[0]] - wanted[p[1]]))
    if attempts[first] == ATTEMPTS:
        return first
    chosen = set(first)

    def gain(feature: Feature) -> tuple[float, int]:
        pairs = (p for other in chosen for p in ((feature, other), (other, feature)))
        return sum(0.5 ** attempts[pair] for pair in pairs if pair in attempts), wanted[feature]

    for dimension in sorted(filter(None, dimensions), key=len, reverse=True):
        if chosen.isdisjoint(dimension) and gain(best := max(dimension, key=gain))[0]:
            chosen.add(best)
    return tuple(feature for dimension in dimensions for feature in dimension if feature in chosen)


def narrowing(
    failing: Iterable[Combination], fails: Mapping[Combination, bool]
) -> Iterator[Combination]:
    """The combinations that are not in `fails` and that would, in turn, lead to the least ones."""
    least: list[set[Feature]] = []
    untried: list[Combination] = []

    def is_failing(fewer: Sequence[Feature]) -> bool:
        untried.extend([tuple(fewer)] if tuple(fewer) not in fails else ())
        return fails.get(tuple(fewer), False)

    for combination in failing:
        if not any(each <= set(combination) for each in least):
            least.append(set(fewest(combination, is_failing)))
        yield from untried


def least_of(failing: Collection[Combination]) -> list[Combination]:
    """Those that hold no other, the shortest first."""
    own = (each for each in failing if not any(set(other) < set(each) for other in failing))
    return sorted(own, key=len)
