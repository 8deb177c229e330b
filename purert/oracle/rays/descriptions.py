"""Which pixels: the narrowest description that covers nearly all wrong pixels and few right ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from purert.oracle.findings import on_lines
from purert.oracle.rays.readings import VISIBLE, Reading
from purert.physics import magnitude
from purert.world_base import Object

NEARLY_ALL = 0.95  # of the wrong pixels
NARROWER = 1.25  # a second trait must make the wrong pixels this many times as dense
TELLING = 1.5  # and the description this many times as dense as they are in the whole picture

_EVENTS = {
    "mirror": "a mirror ray is cast",
    "glass": "a ray is refracted",
    "second bounce": "a ray bounces twice",
    "total reflection": "a ray is totally reflected",
    "depth limit": "the last bounce is reached",
    "sky in a bounce": "a bounced ray hits nothing",
}
_STATES = {
    "lit": "reaches the surface",
    "filtered": "shines through glass",
    "blocked": "is blocked",
    "away": "is behind the surface",
    "outside": "has its beam elsewhere",
}


class Trait(NamedTuple):
    """Something that is true of a pixel's ray tree, to follow the word "where"."""

    words: str
    line: int = 0


class Description(NamedTuple):
    traits: tuple[Trait, ...]
    inside: float  # the share of the pixels that it describes that are wrong
    outside: float  # and of the rest

    def __str__(self) -> str:
        where = " and ".join(trait.words for trait in self.traits)
        rest = f"{self.outside:.1%}" if self.outside else "none"
        return f"Wrong only where {where} ({self.inside:.0%} of those pixels, {rest} of the rest)."


def shape_name(reading: Reading) -> str:
    return type(reading.hit.obj.shape).__name__.lower() if reading.hit else ""


def traits_of(reading: Reading) -> Iterator[Trait]:
    """The more general ones first, as of equally narrow descriptions the first is taken."""
    if magnitude(reading.colour) > 1.0:
        yield Trait("a colour is clamped")
    if reading.hit is None:
        yield Trait("the eye sees nothing")
        return
    yield from (Trait(words) for event, words in _EVENTS.items() if event in reading.events)
    if "filtered in a bounce" in reading.events or any(
        s.state == "filtered" for s in reading.shares
    ):
        yield Trait("a shadow ray passes through glass")
    for state in dict.fromkeys(share.state for share in reading.shares):
        yield Trait(f"a light {_STATES[state]}")
    if magnitude(reading.terms["highlight"]) >= VISIBLE / 3:
        yield Trait("there is a highlight")
    obj = reading.hit.obj
    if not reading.hit.front:
        yield Trait("a surface is seen from behind")
    if obj.transformed:
        yield Trait("a transformed object is seen")
    yield Trait(f"the eye sees one of the {shape_name(reading)}s")
    for share in reading.shares:
        line = share.light.place.line
        yield Trait(f"the light on line {line} {_STATES[share.state]}", line)
    yield Trait(f"the eye sees the {shape_name(reading)} on line {obj.place.line}", obj.place.line)


def describe(
    wrong: Sequence[Reading], right: Sequence[Reading], wrong_count: int, right_count: int
) -> Description | None:
    """The readings are samples of so many pixels."""
    of_wrong = [dict.fromkeys(traits_of(reading)) for reading in wrong]
    of_right = [frozenset(traits_of(reading)) for reading in right]
    counts = Counter(trait for traits in of_wrong for trait in traits)
    common = [trait for trait, count in counts.items() if count >= NEARLY_ALL * len(wrong)]

    def description(traits: tuple[Trait, ...]) -> Description:
        bad = wrong_count * sum(all(t in own for t in traits) for own in of_wrong) / len(wrong)
        good = right_count * sum(own.issuperset(traits) for own in of_right) / max(1, len(right))
        rest = wrong_count + right_count - bad - good
        return Description(
            traits, bad / (bad + good), (wrong_count - bad) / rest if rest > 0.5 else 0.0
        )

    best = None
    for size in (1, 2):
        options = map(description, combinations(common, size))
        narrowest = max(options, key=lambda option: round(option.inside, 2), default=None)
        if narrowest and (best is None or narrowest.inside >= NARROWER * best.inside):
            best = narrowest
    return (
        best
        if best and best.inside >= TELLING * wrong_count / (wrong_count + right_count)
        else None
    )


def named(objects: list[Object]) -> str:
    """Such as "the sphere on line 7"."""
    kinds = {type(obj.shape).__name__.lower() for obj in objects}
    lines = {obj.place.line for obj in objects}
    noun = kinds.pop() if len(kinds) == 1 else "object"
    return f"the {noun}{'s' if len(lines) > 1 else ''} on {on_lines(lines)}"
