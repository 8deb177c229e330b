"""What is known of the pixels that no replay mends, each part worked out when it is first needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from purert.conventions import Stage
from purert.diagnosis.rays.outlines import Outline, first_at, outlines
from purert.diagnosis.rays.readings import Reading, read_all
from purert.verdict.findings import on_lines
from purert.verdict.marks import EXACT, TOLERATED, WRONG, At, Marking, alike
from purert.verdict.tracer import Tracer
from purert.world_base import Object

WRONG_SAMPLES, RIGHT_SAMPLES = 220, 260
MOST = 0.88  # of the wrong pixels; the rest may be on edges, or be another bug's
INNER_SHARE = 0.25  # with fewer of the wrong pixels away from edges, the edges are the finding


class Lead(NamedTuple):
    """A stage that the evidence points to, then others that it leaves open."""

    stages: tuple[Stage, ...]
    words: str
    lines: Iterable[int] = ()
    sure: bool = True


def share_of(readings: Sequence[Reading], test: Callable[[Reading], object]) -> float:
    return sum(map(bool, map(test, readings))) / len(readings) if readings else 0.0


def named(objects: list[Object]) -> str:
    """Such as "the sphere on line 7"."""
    kinds = {type(obj.shape).__name__.lower() for obj in objects}
    lines = {obj.place.line for obj in objects}
    noun = kinds.pop() if len(kinds) == 1 else "object"
    return f"the {noun}{'s' if len(lines) > 1 else ''} on {on_lines(lines)}"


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
        tried = self.marking.some_right(RIGHT_SAMPLES)
        right = [at for at in tried if alike(expected.pixel(*at), got.pixel(*at))]
        return read_all(self.tracer, self.marking, right)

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
