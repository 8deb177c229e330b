"""A typo in one component of a colour or a vector: it is taken from another, lost, or negated."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from purert.oracle.marks import ROUNDING_LEVELS, Marking
from purert.physics import Colour

CHANNELS, AXES = ("red", "green", "blue"), ("x", "y", "z")
SAMPLES, MOST = 60, 0.6  # of the wrong pixels, that must be off in the one channel alone


@frozen
class Slip:
    """With itself as its source, a component is negated."""

    channel: int
    source: int | None

    def __call__(self, colour: Sequence[float]) -> Colour:
        parts = list(colour)
        taken = 0.0 if self.source is None else parts[self.source]
        parts[self.channel] = -taken if self.source == self.channel else taken
        return parts[0], parts[1], parts[2]

    def told_of(self, subject: str, names: Sequence[str] = CHANNELS) -> str:
        own = names[self.channel]
        if self.source is None:
            return f"{subject} has no {own}."
        if self.source == self.channel:
            return f"{subject} has its {own} negated."
        return f"{subject} has its {names[self.source]} in place of its {own}."


VECTOR_SLIPS = tuple(Slip(axis, source) for source in (0, 1, 2, None) for axis in range(3))


def lone_channel(marking: Marking, share: float) -> int | None:
    """The channel in which alone such a share of the wrong pixels is off, if there is one."""
    offs = [
        [
            abs(a - b) > ROUNDING_LEVELS
            for a, b in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        ]
        for at in marking.some_wrong(SAMPLES)
    ]
    counts = [offs.count([k == channel for k in range(3)]) for channel in range(3)]
    return counts.index(max(counts)) if max(counts) >= share * len(offs) > 0 else None


def slips_in(marking: Marking) -> Iterator[Slip]:
    if (channel := lone_channel(marking, MOST)) is not None:
        yield from (Slip(channel, source) for source in (0, 1, 2, None) if source != channel)
