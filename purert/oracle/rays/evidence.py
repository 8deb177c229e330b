"""What is known of the pixels that no replay mends, each part worked out when it is first needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from purert.conventions import Stage
from purert.oracle.marks import EXACT, TOLERATED, WRONG, At, Marking, alike, anywhere
from purert.oracle.rays.outlines import Outline, first_at, outlines
from purert.oracle.rays.readings import VISIBLE, Reading, read_all
from purert.oracle.rays.suspect import Tracer
from purert.oracle.slips import CHANNELS, lone_channel

WRONG_SAMPLES, RIGHT_SAMPLES = 220, 260
MOST = 0.88  # of the wrong pixels; the rest may be on edges, or be another bug's
# Pixels without bounces speak alone if they are so many of the wrong ones, as bounces repeat them.
LEAST_DIRECT, DIRECT_SHARE = 4, 0.06
ALONE = 0.95  # of the wrong pixels, that are off in one channel only
INNER_SHARE = 0.25  # with fewer of the wrong pixels away from edges, the edges are the finding


class Lead(NamedTuple):
    """A stage that the evidence points to, then others that it leaves open."""

    stages: tuple[Stage, ...]
    words: str
    lines: Iterable[int] = ()
    sure: bool = True


def share_of(readings: Sequence[Reading], test: Callable[[Reading], object]) -> float:
    return sum(map(bool, map(test, readings))) / len(readings) if readings else 0.0


def lines_seen(readings: Iterable[Reading]) -> set[int]:
    return {reading.hit.obj.place.line for reading in readings if reading.hit}


class Evidence:
    def __init__(self, tracer: Tracer, marking: Marking, places: list[At]) -> None:
        self.tracer, self.marking, self.places = tracer, marking, places
        self.wrong_count = marking.count(WRONG)
        self.right_count = marking.count(EXACT) + marking.count(TOLERATED)

    @cached_property
    def wrong(self) -> list[Reading]:
        return read_all(self.tracer, self.marking, self.places[:WRONG_SAMPLES])

    @cached_property
    def right(self) -> list[Reading]:
        """Pixels that are right without the help of any tolerance."""
        expected, got = self.marking.expected, self.marking.got
        tried = anywhere(got.size, 4 * RIGHT_SAMPLES)
        right = [
            at
            for at in tried
            if self.marking.is_right(*at) and alike(expected.pixel(*at), got.pixel(*at))
        ]
        return read_all(self.tracer, self.marking, right[:RIGHT_SAMPLES])

    @cached_property
    def lone_channel(self) -> str:
        """The only one that is off, where others would show a thing that had moved."""
        channel = lone_channel(self.marking, ALONE)
        if channel is None:
            return ""

        def shows_others(reading: Reading) -> bool:
            return any(6 * VISIBLE < c < 1.0 for k, c in enumerate(reading.colour) if k != channel)

        return CHANNELS[channel] if share_of(self.wrong, shows_others) >= 0.5 else ""

    @cached_property
    def outlines(self) -> list[Outline]:
        return outlines(self.tracer, self.marking)

    @cached_property
    def inner(self) -> list[Reading]:
        """The wrong pixels that are not beside an object's outline."""

        def is_inner(reading: Reading) -> bool:
            own = reading.hit and reading.hit.obj
            beside = (first_at(self.tracer, *at) for at in self.marking.around(*reading.at))
            return all((crossing and crossing[1]) is own for crossing in beside)

        return list(filter(is_inner, self.wrong))

    @cached_property
    def on_objects(self) -> list[Reading]:
        enough = len(self.inner) >= INNER_SHARE * len(self.wrong)
        return [reading for reading in (self.inner if enough else self.wrong) if reading.hit]

    @cached_property
    def is_plain(self) -> Callable[[Reading], bool] | None:
        """Which pixels show the fault with no bounce to confuse it. None if it needs a bounce."""

        def has_no_bounce(reading: Reading) -> bool:
            return not reading.bounces

        def mirrors_only_sky(reading: Reading) -> bool:
            return reading.events.isdisjoint(("glass", "object in a bounce"))

        wrong = self.on_objects
        least = min(len(wrong), max(LEAST_DIRECT, DIRECT_SHARE * len(wrong)))
        if sum(map(has_no_bounce, wrong)) >= least:
            return has_no_bounce

        # A bounce that is right wherever its own surface is unlit has no fault of its own.
        def is_lit(reading: Reading) -> bool:
            return not reading.is_unlit

        shown = [r for r in (*wrong, *self.right) if r.is_unlit and r.shows_bounce]
        if len(shown) >= 2 * LEAST_DIRECT and share_of(wrong, is_lit) >= MOST:
            dark = self._wrong_rate(wrong, self.right, lambda r: r.is_unlit and r.shows_bounce)
            light = self._wrong_rate(wrong, self.right, lambda r: is_lit(r) and r.shows_bounce)
            if dark is not None and light is not None and dark <= light / 4:
                return is_lit
        # Where everything mirrors, a fault of the shading still follows the light.
        plain = [reading for reading in wrong if mirrors_only_sky(reading)]
        right = [reading for reading in self.right if reading.hit and mirrors_only_sky(reading)]
        if any(not r.bounces and not r.is_unlit for r in right) or len(plain) < max(
            least, len(wrong) / 4
        ):
            return None
        by_light = share_of(plain, lambda r: r.is_unlit) <= 0.1 and any(r.is_unlit for r in right)
        varies = len({self._error(reading) for reading in plain}) > 2 * len(lines_seen(plain)) + 4
        return mirrors_only_sky if varies and (by_light or len(plain) > 4 * len(right)) else None

    def _error(self, reading: Reading) -> tuple[int, ...]:
        pair = self.marking.got.pixel(*reading.at), self.marking.expected.pixel(*reading.at)
        return tuple((got - expected) // 4 for got, expected in zip(*pair, strict=True))

    @property
    def is_direct(self) -> bool:
        return self.is_plain is not None

    @cached_property
    def telling(self) -> list[Reading]:
        """The wrong pixels whose colours say the most."""
        return list(filter(self.is_plain, self.on_objects))

    @cached_property
    def control(self) -> list[Reading]:
        """The right pixels that compare with `telling`."""
        return [reading for reading in filter(self.is_plain, self.right) if reading.hit]

    def wrong_rate(self, test: Callable[[Reading], object]) -> float | None:
        """The share that is wrong of the pixels that pass a test. None if there are hardly any."""
        return self._wrong_rate(self.telling, self.control, test)

    def _wrong_rate(
        self, wrong: list[Reading], right: list[Reading], test: Callable[[Reading], object]
    ) -> float | None:
        bad, good = (sum(map(bool, map(test, readings))) for readings in (wrong, right))
        if bad + good < LEAST_DIRECT:
            return None
        weighed = bad * self.wrong_count / len(self.wrong)
        return weighed / (weighed + good * self.right_count / max(1, len(self.right)))
