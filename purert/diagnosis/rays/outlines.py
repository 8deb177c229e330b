"""Whether things are where they should be. If they are not, their colours mean nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from purert.camera import eye_ray
from purert.diagnosis.rays.steps import showing
from purert.physics import BLACK, zero_time
from purert.pictures.film import Pixel
from purert.tracer.search import all_crossings
from purert.verdict.marks import NOT_JUDGED, At, Marking, alike, distance
from purert.verdict.tracer import Tracer
from purert.world_base import Crossing, Object, in_order

SCAN_LINES = 30  # across, and as many down
VISIBLE_STEP = 12  # levels; an edge with less may be lost in the shading
LEAST_STEP, STEP_SHARE = (
    3,
    0.5,
)  # a candidate's edge is a step of so many levels, and of the steepest
WINDOW = 3  # pixels to each side
DEEPEST = 5  # surfaces behind the first


class Outline(NamedTuple):
    """How often the candidate has an edge where a scan line crosses an object's."""

    obj: Object
    exact: int = 0
    near: int = 0  # a pixel off
    lost: int = 0

    @property
    def crossed(self) -> int:
        return self.exact + self.near + self.lost


def crossings_at(tracer: Tracer, x: float, y: float) -> list[Crossing]:
    scene = tracer.scene
    ray = eye_ray(scene.camera, scene.size, scene.conventions, x, y)
    return all_crossings(scene, *ray, zero_time(ray[0])) if ray else []


def first_at(tracer: Tracer, x: int, y: int) -> Crossing | None:
    scene = tracer.scene
    ray = eye_ray(scene.camera, scene.size, scene.conventions, x, y)
    return ray and tracer.steps.nearest(scene, *ray, zero_time(ray[0]))


def looks_unlit(tracer: Tracer, marking: Marking, x: int, y: int) -> bool:
    """The right surface without its light looks like much else, such as its own inside."""
    unlit = evolve(tracer.steps, light=lambda *_: BLACK)
    return alike(marking.got.pixel(x, y), tracer.pixel(x, y, unlit))


def share_of_telling(tracer: Tracer, marking: Marking, count: int, sample: list[At]) -> float:
    """A count as a share of the sample, less as many again of those that merely look unlit."""
    return count / (
        len(sample) - min(count, sum(looks_unlit(tracer, marking, *at) for at in sample))
    )


def seen_behind(
    tracer: Tracer, marking: Marking, x: int, y: int
) -> tuple[Object, Object | None] | None:
    """The object that a pixel should show and the one that it shows instead, if that lies behind."""
    crossings = crossings_at(tracer, x, y)
    if not crossings:
        return None
    (_, front), got = crossings[0], marking.got.pixel(x, y)
    if looks_unlit(tracer, marking, x, y):
        return None
    for time, obj in crossings[1 : 1 + DEEPEST]:
        if alike(got, tracer.pixel(x, y, showing((time, obj), tracer.steps))):
            return front, obj
    nothing = tracer.backdrop or tracer.pixel(x, y, showing(None, tracer.steps))
    only_front = all(obj is front for _, obj in crossings)
    return (
        (front, None)
        if (only_front and alike(got, nothing)) or nothing == got != (0, 0, 0)
        else None
    )


def outlines(tracer: Tracer, marking: Marking) -> list[Outline]:
    objects: dict[int, Object] = {}
    counts: Counter[tuple[int, str]] = Counter()
    for line in _scan_lines(*marking.got.size):
        expected, got = (
            [image.pixel(*at) for at in line] for image in (marking.expected, marking.got)
        )
        steps = [distance(*pair) for pair in pairwise(got)]
        for k, pair in enumerate(pairwise(expected)):
            if distance(*pair) < VISIBLE_STEP or not all(map(_is_judged(marking), line[k : k + 2])):
                continue
            if obj := _nearer(first_at(tracer, *line[k]), first_at(tracer, *line[k + 1])):
                objects[id(obj)] = obj
                counts[id(obj), _edge_at(k, steps, pair, got)] += 1
    return [
        Outline(obj, *(counts[key, kind] for kind in ("exact", "near", "lost")))
        for key, obj in objects.items()
    ]


def _is_judged(marking: Marking) -> Callable[[At], bool]:
    return lambda at: marking.mark_at(*at) != NOT_JUDGED


def _edge_at(k: int, steps: list[int], expected: tuple[Pixel, Pixel], got: list[Pixel]) -> str:
    if alike(got[k], expected[0]) and alike(got[k + 1], expected[1]):
        return "exact"
    least = max(LEAST_STEP, STEP_SHARE * max(steps[max(0, k - WINDOW) : k + WINDOW + 1]))
    # On a slope every step is large, and none is an edge.
    window = sorted(steps[max(0, k - WINDOW) : k + WINDOW + 1])
    least = max(least, 2 * window[len(window) // 3])
    if steps[k] >= least:
        return "exact"
    if max(steps[max(0, k - 1) : k + 2]) >= least:
        return "near"
    # Between two things that are both black or both white, there is nothing to see.
    return "unseen" if max(got[k]) <= LEAST_STEP or min(got[k]) >= 255 - LEAST_STEP else "lost"


def _nearer(one: Crossing | None, other: Crossing | None) -> Object | None:
    """Whose outline lies between two pixels; None if they show the same."""
    seen = in_order(filter(None, (one, other)))
    objects = [obj for _, obj in seen]
    return objects[0] if len(objects) == 1 or (objects and objects[0] is not objects[1]) else None


def _scan_lines(width: int, height: int) -> Iterator[list[At]]:
    for y in range(height // SCAN_LINES // 2, height, max(1, height // SCAN_LINES)):
        yield [(x, y) for x in range(width)]
    for x in range(width // SCAN_LINES // 2, width, max(1, width // SCAN_LINES)):
        yield [(x, y) for y in range(height)]
