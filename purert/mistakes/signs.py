"""Faults that depend on a program's own rounding or tree, and so are known by their signs."""

from collections import Counter
from itertools import count

from attrs import evolve

from purert.conventions import Feature
from purert.diagnosis.rays.outlines import crossings_at, first_at, seen_behind, share_of_telling
from purert.diagnosis.theory import Sign
from purert.physics import BLACK, Colour, Light, Point, Vector, dot
from purert.scene_parser import FORMATS
from purert.shapes import Plane, Polygon
from purert.shapes.shape import longest_side
from purert.tracer.shading import Hit, Steps, way_to
from purert.verdict.marks import At, Marking, alike, distance
from purert.verdict.tracer import Tracer
from purert.world_base import MAX_OBJECTS, Crossing, Object, Scene

SAMPLES = 100
GRAZING = 0.25  # N·L
LEAST_SPECKS = (
    0.2  # of the wrong pixels; most of them must also be explained by a ray's own surface
)
SPECKS_OF_UNLIT, ACNE_SHARE = 0.4, 0.6
SEEN_THROUGH_SHARE = 0.8  # of the wrong pixels; others lack the shadow of what is lost
THIN_SHARE, SMALLER_SHARE = 0.8, 0.03
LEAST_PIXELS = 3
SCATTERED = 0.08  # of the wrong pixels
_RING = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
_BLOCKED = [(0.0, Object(Plane((0.0, 0.0, 1.0), 0.0)))]


def signs(tracer: Tracer, marking: Marking, wrong: list[At]) -> dict[Sign, float]:
    sample = wrong[:SAMPLES]
    return _acne(tracer, marking, sample) or _see_through(tracer, marking, sample)


def _acne(tracer: Tracer, marking: Marking, sample: list[At]) -> dict[Sign, float]:
    """Pixels whose rays hit what they leave, scattered among right ones on smooth surfaces."""

    def has_right_neighbour(x: int, y: int) -> bool:
        return not all(marking.is_wrong(*at) for at in marking.around(x, y))

    def is_speck(x: int, y: int) -> bool:
        expected, got = marking.expected.pixel(x, y), marking.got.pixel(x, y)
        return all(
            2 * distance(marking.expected.pixel(*at), expected) < distance(got, expected)
            for at in marking.around(x, y)
        )

    # Where the light grazes, the false hit comes late enough to pass a small epsilon.
    grazed = _without_grazing_light(tracer.steps)
    scattered = sum(_is_scattered(marking, *at) for at in sample) >= SCATTERED * len(sample)
    specks = {
        at
        for at in sample
        if has_right_neighbour(*at)
        and (
            (scattered and is_speck(*at))
            or alike(marking.got.pixel(*at), tracer.pixel(*at, grazed))
        )
    }
    if len(specks) < LEAST_SPECKS * len(sample):
        return {}
    rehitting = _mirror_rehitting(tracer.steps)

    def hits_itself(x: int, y: int) -> bool:
        ways = (_blocking(w, mask) for mask in (-1, *range(16)) for w in (tracer.steps, rehitting))
        return any(alike(marking.got.pixel(x, y), tracer.pixel(x, y, way)) for way in ways)

    unlit = {at for at in sample if hits_itself(*at)}
    both, either = len(specks & unlit), len(specks | unlit) / len(sample)
    if (
        both < max(2, LEAST_SPECKS * len(specks), SPECKS_OF_UNLIT * len(unlit))
        or either < ACNE_SHARE
    ):
        return {}
    return {Sign.SPECKLE: either}


def _is_scattered(marking: Marking, x: int, y: int) -> bool:
    """Round a pixel of a line or a patch, the wrong pixels lie in one stretch or two."""
    width, height = marking.got.size
    ring = [
        0 <= x + dx < width and 0 <= y + dy < height and marking.is_wrong(x + dx, y + dy)
        for dx, dy in _RING
    ]
    return not any(ring) or sum(ring[k] and not ring[k - 1] for k in range(len(ring))) > 2


def _mirror_rehitting(plain: Steps) -> Steps:
    def reflected(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
        at_once = iter([(0.0, hit.obj)])
        once = evolve(plain, nearest=lambda *ray: next(at_once, None) or plain.nearest(*ray))
        return plain.reflected(once, scene, hit, depth)

    return evolve(plain, reflected=reflected)


def _without_grazing_light(plain: Steps) -> Steps:
    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        cosine = dot(hit.normal, way_to(lamp, hit.point)[0])
        return plain.light(steps, scene, hit, lamp) if cosine > GRAZING else BLACK

    return evolve(plain, light=light)


def _blocking(plain: Steps, mask: int) -> Steps:
    """Steps for one pixel, in which the nth shadow ray is blocked if bit n of the mask is set."""
    number = count()

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float, end: Point | None
    ) -> list[Crossing]:
        blocked = mask >> next(number) & 1
        return _BLOCKED if blocked else plain.shadow(scene, origin, way, t_min, far, end)

    return evolve(plain, shadow=shadow)


def _see_through(tracer: Tracer, marking: Marking, sample: list[At]) -> dict[Sign, float]:
    """Pixels that show what lies behind an object which is drawn rightly elsewhere."""
    pairs = {at: pair for at in sample if (pair := seen_behind(tracer, marking, *at))}
    share = share_of_telling(tracer, marking, len(pairs), sample)
    if len(pairs) < LEAST_PIXELS or share < SEEN_THROUGH_SHARE:
        return {}
    if all(isinstance(lost.shape, Polygon) for lost, _ in pairs.values()):
        thin = sum(_is_a_crack(tracer, marking, *at) for at in sample) >= THIN_SHARE * len(sample)
        return {Sign.CRACK: share} if thin else {}
    scene = tracer.scene
    if len(scene.objects) <= MAX_OBJECTS or Feature.OCTREE not in FORMATS[scene.format].features:
        return {}
    victims = {id(lost): (lost, at) for at, (lost, _) in pairs.items()}
    if not any(
        _has_some_outline(tracer, marking, *victim) for victim in list(victims.values())[:6]
    ):
        return {}
    # A hit from outside the voxel is always on an object that reaches far; a cut shows anything.
    larger = Counter(
        shown is not None and longest_side(shown.box) > longest_side(lost.box)
        for lost, shown in pairs.values()
    )
    all_larger = larger[False] <= SMALLER_SHARE * len(pairs)
    return {Sign.LARGER_THING_BEHIND if all_larger else Sign.CUT: share}


def _is_a_crack(tracer: Tracer, marking: Marking, x: int, y: int) -> bool:
    """A strip along the outline is as thin, but has nothing on its other side."""
    return marking.is_thin(x, y) and all(first_at(tracer, *at) for at in marking.around(x, y))


def _has_some_outline(tracer: Tracer, marking: Marking, obj: Object, start: At) -> bool:
    """An object that is absent or too small is wrong all the way round."""
    width, height = tracer.scene.size
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)):
        x, y = start
        while 0 <= x + dx < width and 0 <= y + dy < height:
            if not any(other is obj for _, other in crossings_at(tracer, x + dx, y + dy)):
                (_, first), *_ = crossings_at(tracer, x, y)
                # It must be the same, and not merely tolerated.
                if first is obj and alike(marking.expected.pixel(x, y), marking.got.pixel(x, y)):
                    return True
                break
            x, y = x + dx, y + dy
    return False
