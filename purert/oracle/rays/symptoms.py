"""Mistakes that depend on a program's own rounding or tree, and so are known by their signs."""

from collections import Counter
from itertools import count

from attrs import evolve

from purert.camera import eye_directions
from purert.oracle.marks import At, Marking, distance, some
from purert.oracle.rays.tolerance import Paint
from purert.oracle.rays.wrappers import all_crossings
from purert.oracle.theory import Symptom
from purert.physics import BLACK, Colour, Light, Point, Vector, dot, normalise, subtract, zero_time
from purert.pictures.film import Pixel
from purert.ray_trace import Crossing
from purert.shapes import Plane, Polygon
from purert.shapes.shape import longest_side
from purert.tracer.shading import Hit, Steps
from purert.world_base import Object, Scene

SAMPLES = 120
LEAST_SHARE = 0.2
GRAZING = 0.25  # N·L
_BLOCKED = [(0.0, Object(Plane((0.0, 0.0, 1.0), 0.0)))]


def symptoms(
    scene: Scene, steps: Steps, paint: Paint, marking: Marking, wrong: list[At]
) -> list[Symptom]:
    sample = some(wrong, SAMPLES)
    found = _acne(steps, paint, marking, sample) or _see_through(
        scene, steps, paint, marking, sample
    )
    return [found] if found else []


def _acne(steps: Steps, paint: Paint, marking: Marking, sample: list[At]) -> Symptom | None:
    """Pixels whose rays hit what they leave, scattered among right ones on smooth surfaces."""

    def is_speck(x: int, y: int) -> bool:
        expected, got = marking.expected.pixel(x, y), marking.got.pixel(x, y)
        around = marking.around(x, y)
        smooth = all(
            2 * distance(marking.expected.pixel(*at), expected) < distance(got, expected)
            for at in around
        )
        return smooth and not all(marking.is_wrong(*at) for at in around)

    rehitting = _mirror_rehitting(steps)

    def hits_itself(x: int, y: int) -> bool:
        got = marking.got.pixel(x, y)
        ways = [_blocking(way, mask) for way in (steps, rehitting) for mask in (-1, *range(16))]
        return any(distance(got, paint(way, x, y)) <= 1 for way in ways)

    specks = {at for at in sample if is_speck(*at)}
    # Where the light grazes, the false hit comes late enough to pass a small epsilon.
    grazed = _without_grazing_light(steps)
    specks |= {
        (x, y)
        for x, y in sample
        if distance(marking.got.pixel(x, y), paint(grazed, x, y)) <= 1
        and not all(marking.is_wrong(*at) for at in marking.around(x, y))
    }
    if len(specks) < LEAST_SHARE * len(sample):
        return None
    unlit = {at for at in sample if hits_itself(*at)}
    if len(specks & unlit) < max(2, LEAST_SHARE * len(specks), 0.4 * len(unlit)):
        return None
    return Symptom("shadow-acne", len(specks | unlit) / len(sample))


def _mirror_rehitting(plain: Steps) -> Steps:
    def reflected(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
        at_once = iter([(0.0, hit[0])])
        once = evolve(plain, nearest=lambda *ray: next(at_once, None) or plain.nearest(*ray))
        return plain.reflected(once, scene, hit, depth)

    return evolve(plain, reflected=reflected)


def _without_grazing_light(plain: Steps) -> Steps:
    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        cosine = dot(hit[2], normalise(subtract(lamp.position, hit[1])))
        return plain.light(steps, scene, hit, lamp) if cosine > GRAZING else BLACK

    return evolve(plain, light=light)


def _blocking(plain: Steps, mask: int) -> Steps:
    """Steps for one pixel, in which the nth shadow ray is blocked if bit n of the mask is set."""
    number = count()

    def shadow(
        scene: Scene, origin: Point, direction: Vector, zero: float, far: float
    ) -> list[Crossing]:
        return (
            _BLOCKED
            if mask >> next(number) & 1
            else plain.shadow(scene, origin, direction, zero, far)
        )

    return evolve(plain, shadow=shadow)


def _see_through(
    scene: Scene, steps: Steps, paint: Paint, marking: Marking, sample: list[At]
) -> Symptom | None:
    """Pixels that show what lies behind an object which is drawn rightly elsewhere."""

    def along(x: float, y: float) -> list[Crossing]:
        (direction,) = eye_directions(scene.camera, scene.size, scene.conventions, [x], y)
        return all_crossings(scene, scene.camera.eye, direction, zero_time(scene.camera.eye))

    def showing(crossing: Crossing | None, x: int, y: int) -> Pixel:
        def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
            return (
                crossing
                if origin == scene.camera.eye
                else steps.nearest(scene, origin, direction, zero)
            )

        return paint(evolve(steps, nearest=nearest), x, y)

    shown: Counter[str] = Counter()
    victims: dict[int, At] = {}
    seen = {at: along(*at) for at in sample}
    # A tree can only lose hits: where the sky is wrong, something has moved or grown instead.
    if sum(not crossings for crossings in seen.values()) > 0.03 * len(sample):
        return None
    for (x, y), crossings in seen.items():
        got = marking.got.pixel(x, y)
        if crossings and distance(got, paint(_blocking(steps, -1), x, y)) <= 1:
            continue  # the right surface without its light looks just like its own far side
        for behind in (*crossings[1:6], None) if crossings else ():
            if distance(got, showing(behind, x, y)) <= 1:
                front = crossings[0][1]
                larger = behind and longest_side(behind[1].box) > longest_side(front.box)
                shown["larger" if larger else "other"] += 1
                victims.setdefault(front.order, (x, y))
                break
    if shown.total() < max(3, LEAST_SHARE * len(sample)):
        return None

    flat = all(isinstance(seen[at][0][1].shape, Polygon) for at in victims.values())
    if flat and sum(marking.is_thin(*at) for at in sample) >= 0.8 * len(sample):
        return Symptom("gaps", shown.total() / len(sample))
    # Against black, a surface that has lost its ambient term looks absent wherever it is unlit.
    dark = _blocking(steps, -1)
    if all(marking.expected.pixel(*at) == paint(dark, *at) for at in sample) and scene.lights:
        return None

    def has_some_outline(order: int, x: int, y: int) -> bool:
        """An object that is absent or too small is wrong all the way round."""
        width, height = scene.size
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1), (1, -1), (-1, 1)):
            a, b = x, y
            while 0 <= a + dx < width and 0 <= b + dy < height:
                if not any(obj.order == order for _, obj in along(a + dx, b + dy)):
                    first = along(a, b)[0][1]
                    off = distance(marking.expected.pixel(a, b), marking.got.pixel(a, b))
                    if first.order == order and off <= 1:  # not merely tolerated
                        return True
                    break
                a, b = a + dx, b + dy
        return False

    if not any(has_some_outline(order, *at) for order, at in list(victims.items())[:6]):
        return None
    # A hit from outside the voxel is always on an object that reaches far; a cut shows anything.
    id = "hit-outside-voxel" if shown["other"] <= 0.03 * shown.total() else "cut-at-voxel-faces"
    return Symptom(id, shown.total() / len(sample))
