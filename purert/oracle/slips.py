"""A typo in one component of a colour: one channel is taken from another, or is lost."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from purert.oracle.marks import ROUNDING_LEVELS, Marking
from purert.physics import Colour, as_triple

CHANNELS = ("red", "green", "blue")
SAMPLES, MOST = 60, 0.6  # of the wrong pixels, that must be off in the one channel alone


@frozen
class Slip:
    channel: int
    source: int | None

    def __call__(self, colour: Sequence[float]) -> Colour:
        taken = 0.0 if self.source is None else colour[self.source]
        return as_triple([taken if k == self.channel else colour[k] for k in range(3)])

    def told_of(self, subject: str) -> str:
        if self.source is None:
            return f"{subject} has no {CHANNELS[self.channel]}."
        return (
            f"{subject} has its {CHANNELS[self.source]} in place of its {CHANNELS[self.channel]}."
        )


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
