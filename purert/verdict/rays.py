"""What a correct ray tracer with other rounding could give for a pixel."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from math import cos, sin, tau

from attrs import evolve

from purert.conventions import Value, choose
from purert.physics import Colour, Light, Material, Point, Vector, add_scaled, dot, magnitude
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pipeline import Reference
from purert.shapes import Plane, Polygon
from purert.shapes.shape import box_around, longest_side
from purert.tracer.shading import Hit, Steps
from purert.verdict.marks import At, Marking, Tolerates, alike, distance, is_between
from purert.verdict.tracer import Tracer, changing_hits, lifted, picking, tracer_for
from purert.world_base import Crossing, Object, Scene

NEARBY = 1 / 16  # of a pixel
# Sixteen places around the sample, the farthest first, as they settle most pixels.
OFFSETS = tuple(
    (reach * across, reach * down)
    for reach in (NEARBY, NEARBY / 4)
    for across, down in ((1, 1), (-1, -1), (1, -1), (-1, 1), (1, 0), (-1, 0), (0, 1), (0, -1))
)
# A ray through a vertex may take its texel from any of the triangles that meet there, however thin.
RING = tuple((cos(k * tau / 64) / 2048, sin(k * tau / 64) / 2048) for k in range(64))
USUAL_EPSILON = 1e-3
USUAL_EXTENT = 0.25  # of the smaller half of the objects; below it, the epsilon shrinks alike
EPSILON_SHARES = (0.1, 1.0, 0.5)  # of the largest offset, at which rays are tried
COINCIDENT = 2e-6  # of the coordinates: some thirty units in the last place of a 32-bit float
HORIZON = 1e-3  # the cosine between a ray and a plane's normal
TANGENT_NUDGE, GRAZING = 1e-4, 0.03  # in pixels; and the cosine that such a nudge can leave
GRIDS = (2, 4, 16, 48)  # under samples=any, the gaps across a pixel between the rays that are tried
# A wrong pixel costs some sixty rays, so this keeps their cost under a fifth of a render.
LEAST_PATIENCE, MOST_PATIENCE, PIXELS_PER_PATIENCE = 12, 50, 400
ALLOWANCE_SAMPLES, SMOOTHING_SAMPLES = 12, 400
LARGER_EPSILONS = (2, 5, 10, 20)  # times the automatic one
# A picture is smoothed if this share of its wrong pixels on sharp edges has a colour of no one ray.
SHARP_EDGE, BLENDED, BLENDED_SHARE = 40, 4, 0.5


def automatic_epsilon(scene: Scene) -> float:
    bounded = [obj.box for obj in scene.objects if not isinstance(obj.shape, Plane)]
    if bounded:
        smaller = sorted(bounded, key=longest_side)[: (len(bounded) + 1) // 2]
        extent = longest_side(box_around(corner for box in smaller for corner in box))
    else:
        planes = (obj.shape for obj in scene.objects if isinstance(obj.shape, Plane))
        gaps = (abs(dot(plane.front, scene.camera.eye) - plane.distance) for plane in planes)
        extent = max(gaps, default=USUAL_EXTENT)
    return USUAL_EPSILON * min(1.0, extent / USUAL_EXTENT)


def tolerance(tracer: Tracer) -> Tolerates:
    """Nothing is worked out until a pixel needs it."""
    test = cache(partial(_tolerance, tracer))
    return lambda x, y, got: test()(x, y, got)


def epsilon_of(scene: Scene) -> float:
    given = scene.conventions.epsilon
    return automatic_epsilon(scene) if isinstance(given, str) else given


def _tolerance(tracer: Tracer) -> Tolerates:
    plain, conventions = tracer.steps, tracer.scene.conventions
    epsilon = epsilon_of(tracer.scene)
    offsets = [share * epsilon for share in EPSILON_SHARES]
    lifts = [changing_hits(plain, lifted(by), lifted(by), lifted(-by)) for by in offsets]
    late_starts = [changing_hits(plain, *[partial(_starting_at, time)] * 3) for time in offsets]
    # Many programs lift a ray, aim it as if they had not, and ignore its early hits as well.
    above, below = lifted(epsilon), lifted(-epsilon)
    both = [
        changing_hits(_lifting_shadow_rays(epsilon, steps), None, above, below)
        for steps in (plain, late_starts[1])
    ]
    other_surfaces = [picking(partial(_coincident, which), plain) for which in (-1, 1, 2)]
    dark_horizon = changing_hits(plain, _unlit_on_the_horizon)

    def nearby(x: int, y: int) -> Iterator[Pixel]:
        if conventions.samples == "any":
            yield from across_the_pixel(tracer, x, y)
        for steps in (*lifts, *late_starts, *both):
            yield tracer.pixel(x, y, steps)
        for steps in (plain, *lifts[:2]):
            for across, down in OFFSETS:
                yield tracer.pixel(x + across, y + down, steps)
        if any(isinstance(obj.shape, Plane) for obj in tracer.scene.index.loose):
            yield from (tracer.pixel(x + a, y + b, dark_horizon) for a, b in OFFSETS[-8:])
        if any(obj.material.texture for obj in tracer.scene.objects):
            yield from (tracer.pixel(x + a, y + b) for a, b in RING)

    def tolerates(x: int, y: int, got: Pixel) -> bool:
        seen = [tracer.pixel(x, y)]
        for steps in other_surfaces:
            other = tracer.pixel(x, y, steps)
            if alike(got, other):
                return True
            if other == seen[0]:  # nothing coincides here
                break
        for pixel in nearby(x, y):
            if pixel not in seen:
                seen.append(pixel)
                if is_between(got, seen):
                    return True
        return _is_tangent(tracer, x, y)

    return tolerates


def _is_tangent(tracer: Tracer, x: int, y: int) -> bool:
    """Whether a ray touches a curved surface so lightly that rounding decides if it hits.

    Rounding then decides which side it is on, too, so its bounces could go anywhere.
    """

    def met(across: float, down: float) -> list[tuple[int, bool]]:
        def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
            found = tracer.steps.hit(origin, direction, crossing, depth)
            is_curved = not isinstance(found.obj.shape, Plane | Polygon)
            hits.append((found.obj.order, is_curved and -dot(found.normal, direction) < GRAZING))
            return found

        hits: list[tuple[int, bool]] = []
        tracer.pixel(x + across, y + down, evolve(tracer.steps, hit=hit))
        return hits

    paths = [met(*nudge) for nudge in product((-TANGENT_NUDGE, TANGENT_NUDGE), repeat=2)]
    grazed = {order for path in paths for order, is_grazing in path if is_grazing}
    return any(order not in dict(path) for order in grazed for path in paths)


def across_the_pixel(
    tracer: Tracer, x: int, y: int, grids: tuple[int, ...] = GRIDS
) -> Iterator[Pixel]:
    """Rays all over the square around the sample point, ever more finely."""
    for gaps in grids:
        for across, down in product([k / gaps - 0.5 for k in range(gaps + 1)], repeat=2):
            yield tracer.pixel(x + across, y + down)


def _lifting_shadow_rays(height: float, plain: Steps) -> Steps:
    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        moved = lamp.position if lamp.distant else add_scaled(lamp.position, height, hit.normal)
        return plain.light(steps, scene, lifted(height)(hit), evolve(lamp, position=moved))

    return evolve(plain, light=light)


def _starting_at(time: float, hit: Hit) -> Hit:
    return hit._replace(t_min=max(time, hit.t_min))


def _unlit_on_the_horizon(hit: Hit) -> Hit:
    """So far away, no offset keeps a shadow ray off its own plane."""
    if isinstance(hit.obj.shape, Plane) and -dot(hit.normal, hit.direction) < HORIZON:
        return hit._replace(material=Material())
    return hit


def _largest_coordinate(obj: Object) -> float:
    if isinstance(obj.shape, Plane):
        return abs(obj.shape.distance)
    return max(map(magnitude, obj.box))


def _coincident(which: int, crossings: list[Crossing]) -> Crossing:
    """One of the surfaces that 32-bit floats cannot tell from the nearest, by position in the file."""
    first, nearest = crossings[0]
    scale = max(first, _largest_coordinate(nearest))
    tied = {
        obj.order: (time, obj)
        for time, obj in reversed(crossings)
        if time - first <= COINCIDENT * max(scale, _largest_coordinate(obj))
    }
    return tied[sorted(tied)[min(which, len(tied) - 1)]]


def reference(scene: Scene, got: Image | None, backdrop: Pixel | None) -> Reference:
    tracer, earned = (
        tracer_for(scene, backdrop),
        scene.size[0] * scene.size[1] // PIXELS_PER_PATIENCE,
    )
    return Reference(tracer.row, tolerance(tracer), min(MOST_PATIENCE, max(LEAST_PATIENCE, earned)))


def wider_tolerances(
    scene: Scene, marking: Marking, backdrop: Pixel | None
) -> Iterator[dict[str, Value]]:
    """The conventions that change no pixel, and that would tolerate a sample of the wrong ones."""
    tracer, conventions = tracer_for(scene, backdrop), scene.conventions
    wrong = marking.some_wrong(SMOOTHING_SAMPLES)
    larger = [float(f"{times * automatic_epsilon(scene):.2g}") for times in LARGER_EPSILONS]
    least = 0.0 if isinstance(conventions.epsilon, str) else conventions.epsilon

    def tolerates_all(choice: dict[str, Value]) -> bool:
        wider = evolve(scene, conventions=choose(conventions, choice))
        tolerates = tolerance(evolve(tracer, scene=wider))
        return all(tolerates(*at, marking.got.pixel(*at)) for at in wrong[:ALLOWANCE_SAMPLES])

    offsets: list[dict[str, Value]] = [{"epsilon": each} for each in larger if each > least]
    if offsets and tolerates_all(offsets[-1]):
        yield from filter(tolerates_all, offsets)
    if conventions.samples == 1 and _is_smoothed(tracer, marking, wrong):
        yield {"samples": "any"}


def _is_smoothed(tracer: Tracer, marking: Marking, wrong: list[At]) -> bool:
    """A shifted picture, or one with cracks, would pass under samples=any too, but has no blends."""
    expected = marking.expected
    on_edges = [
        (x, y)
        for x, y in wrong
        if any(
            distance(expected.pixel(x, y), expected.pixel(*at)) >= SHARP_EDGE
            for at in marking.around(x, y)
        )
    ][:ALLOWANCE_SAMPLES]

    def is_a_blend(at: At) -> bool:
        got, rays = marking.got.pixel(*at), list(across_the_pixel(tracer, *at, (4,)))
        return is_between(got, rays) and all(distance(got, ray) > BLENDED for ray in rays)

    return sum(map(is_a_blend, on_edges)) >= max(3, BLENDED_SHARE * len(on_edges))
