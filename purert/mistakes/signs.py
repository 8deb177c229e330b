"""Faults that depend on a program's own rounding, and so are known by their signs."""

from itertools import count

from attrs import evolve

from purert.camera import eye_ray
from purert.physics import BLACK, Colour, Light, Point, Vector, dot
from purert.pictures.film import Pixel
from purert.shapes import Plane, Polygon
from purert.tracer.shading import Hit, Steps, way_to
from purert.verdict.marks import Marking, alike, distance
from purert.verdict.tracer import Tracer, tracer_for
from purert.world_base import Crossing, Object, Scene

SAMPLES = 100
GRAZING = 0.25  # N·L
LEAST_SPECKS = (
    0.2  # of the wrong pixels; most of them must also be explained by a ray's own surface
)
SPECKS_OF_UNLIT, ACNE_SHARE = 0.4, 0.6
CRACK_SHARE, LEAST_PIXELS = 0.8, 3  # of the wrong pixels; others lack the shadow of what is lost
SCATTERED = 0.08  # of the wrong pixels
_RING = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
_BLOCKED = [(0.0, Object(Plane((0.0, 0.0, 1.0), 0.0)))]


def acne(scene: Scene, marking: Marking, backdrop: Pixel | None) -> str:
    """Pixels whose rays hit what they leave, scattered among right ones on smooth surfaces."""
    tracer, sample = tracer_for(scene, backdrop), marking.some_wrong(SAMPLES)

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
        return ""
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
        return ""
    return (
        f"{either:.0%} of the wrong pixels are specks that show their surface as if it hid itself."
    )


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


def cracks(scene: Scene, marking: Marking, backdrop: Pixel | None) -> str:
    """Thin lines within a mesh that show what lies behind it."""
    tracer, sample = tracer_for(scene, backdrop), marking.some_wrong(SAMPLES)

    def is_crack(x: int, y: int) -> bool:
        around = [_first_shape(tracer, *at) for at in ((x, y), *marking.around(x, y))]
        return all(isinstance(shape, Polygon) for shape in around) and alike(
            marking.got.pixel(x, y), tracer.pixel(x, y, through)
        )

    def beyond(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        first = tracer.steps.nearest(scene, origin, direction, t_min)
        if first is None or origin is not scene.camera.eye:
            return first
        return tracer.steps.nearest(scene, origin, direction, first[0] * (1.0 + 1e-6))

    through = evolve(tracer.steps, nearest=beyond)
    found = sum(marking.is_thin(*at) and is_crack(*at) for at in sample)
    if found < max(LEAST_PIXELS, CRACK_SHARE * len(sample)):
        return ""
    return (
        f"{found / len(sample):.0%} of the wrong pixels are thin gaps that show what lies behind."
    )


def _first_shape(tracer: Tracer, x: int, y: int) -> object:
    scene = tracer.scene
    ray = eye_ray(scene.camera, scene.size, scene.conventions, x, y)
    crossing = ray and tracer.steps.nearest(scene, *ray, 0.0)
    return crossing and crossing[1].shape
