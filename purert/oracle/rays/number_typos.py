"""The numbers of a ray tracer, each of which may be misread, or have the wrong thing done to it."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf, sqrt

from attrs import evolve

from purert.camera import pixel_step
from purert.oracle.rays.site import FEW_BALLS, Site, in_beams, in_camera
from purert.oracle.rays.suspect import (
    Tracer,
    trusting,
    with_hits,
    with_lights,
    with_shapes,
    with_sphere_test,
    with_unit_rays,
)
from purert.oracle.rays.weights import with_cosine
from purert.oracle.slips import (
    FACTORS,
    IGNORED,
    INVERTED,
    POWERS,
    READING_SLIPS,
    SIGNS,
    TRUNCATED,
    NumberSlip,
    Slip,
)
from purert.physics import (
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add_scaled,
    dot,
    length,
    scale,
    subtract,
)
from purert.shapes import Plane, Sphere
from purert.tracer.materials import changing_materials
from purert.tracer.shading import Hit, Steps, light_strength, way_to
from purert.world_base import Crossing, Object, Scene

_SIZES = (*FACTORS, *POWERS, INVERTED, TRUNCATED)
_FALLOFF = ("constant term", "linear term", "quadratic term")


def _in_middle(axis: int, slip: NumberSlip, tracer: Tracer) -> Tracer:
    scene, camera = tracer.scene, tracer.scene.camera
    middle = scene.size[axis] / 2
    shift = (middle - slip(middle)) * pixel_step(camera.fov, scene.size, scene.conventions)
    forward = add_scaled(camera.forward, *((shift, camera.right), (-shift, camera.up))[axis])
    return evolve(tracer, scene=evolve(scene, camera=evolve(camera, forward=forward)))


def _in_eye_ray_length(in_sphere_test: bool, slip: NumberSlip, tracer: Tracer) -> Tracer:
    """The highlight and the bounces take the ray to be of length 1, and so may the sphere test."""
    camera = tracer.scene.camera

    def length_left(origin: Point, way: Vector) -> float:
        full = 1.0 / dot(way, camera.forward) if origin is camera.eye else 1.0
        return full / slip(full)

    def times(ball: Sphere, origin: Point, way: Vector) -> Iterable[float]:
        left, start = length_left(origin, way), subtract(origin, ball.centre)
        half = left * dot(start, way)
        rest = half * half - dot(start, start) + ball.radius * ball.radius
        return [left * (sign * sqrt(rest) - half) for sign in (-1, 1) if rest > 0.0]

    def hit(origin: Point, way: Vector, crossing: Crossing, depth: int) -> Hit:
        found = plain.hit(origin, way, crossing, depth)
        return found._replace(direction=scale(length_left(origin, way), way))

    plain = (with_sphere_test(times, tracer) if in_sphere_test else tracer).steps
    return evolve(tracer, steps=with_unit_rays(trusting(evolve(plain, hit=hit))))


def _in_radii(slip: NumberSlip, tracer: Tracer) -> Tracer:
    def changed(ball: Sphere) -> Sphere:
        return evolve(ball, radius=slip(ball.radius) or ball.radius * 1e-6)

    return with_shapes(Sphere, changed, tracer)


def _in_tests_radius(slip: NumberSlip, tracer: Tracer) -> Tracer:
    def times(ball: Sphere, origin: Point, way: Vector) -> Iterable[float]:
        return evolve(ball, radius=slip(ball.radius)).crossings(origin, way, 0.0, inf)

    return _in_normals_radius(float, with_sphere_test(times, tracer))


def _in_planes(slip: NumberSlip, tracer: Tracer) -> Tracer:
    return with_shapes(Plane, lambda plane: evolve(plane, distance=slip(plane.distance)), tracer)


def _in_sphere_times(by_radius: bool, slip: NumberSlip, tracer: Tracer) -> Tracer:
    """The point then lies off the sphere, where a normal divided by the radius is not of length 1."""

    def times(ball: Sphere, origin: Point, way: Vector) -> Iterable[float]:
        return map(slip, ball.crossings(origin, way, 0.0, inf))

    tracer = with_sphere_test(times, tracer)
    return _in_normals_radius(float, tracer) if by_radius else tracer


def _in_normals_radius(slip: Callable[[float], float], tracer: Tracer) -> Tracer:
    def change(hit: Hit) -> Hit:
        if not isinstance(ball := hit.obj.shape, Sphere):
            return hit
        size = length(subtract(hit.point, ball.centre)) / slip(ball.radius)
        return hit._replace(normal=scale(size, hit.normal))

    return with_hits(change, tracer)


def _in_cosine(slip: NumberSlip, tracer: Tracer) -> Tracer:
    return with_cosine(lambda normal, way: slip(dot(normal, way)), True, tracer)


def _in_materials(field: str, slip: NumberSlip, tracer: Tracer) -> Tracer:
    def change(obj: Object, material: Material) -> Material:
        return evolve(material, **{field: slip(getattr(material, field)) or 1e-9})  # type: ignore[arg-type]

    return evolve(tracer, steps=changing_materials(tracer.steps, change))


def _in_attenuation(slip: Slip, tracer: Tracer) -> Tracer:
    def change(light: Light) -> Light:
        slipped = light.attenuation and slip(light.attenuation)
        return evolve(light, attenuation=slipped if slipped and any(slipped) else None)

    return with_lights(change, tracer)


def _in_falloff(of_distance: bool, slip: NumberSlip, tracer: Tracer) -> Tracer:
    plain = tracer.steps

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        (way, distance), bulb = way_to(lamp, hit.point), evolve(lamp, spot=None)
        fading = partial(light_strength, bulb, way, conventions=scene.conventions)
        if lamp.distant or not distance:
            return plain.light(steps, scene, hit, lamp)
        slipped = fading(slip(distance)) if of_distance else slip(fading(distance))
        return scale(slipped / fading(distance), plain.light(steps, scene, hit, lamp))

    return evolve(tracer, steps=evolve(plain, light=light))


def _in_shadow_length(slip: NumberSlip, tracer: Tracer) -> Tracer:
    plain = tracer.steps

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float, end: Point | None
    ) -> list[Crossing]:
        return plain.shadow(scene, origin, way, t_min, slip(far), None)

    return evolve(tracer, steps=evolve(plain, shadow=shadow))


SITES = (
    *(
        Site(
            "camera",
            f"In the eye ray, the offset to the middle {line}",
            partial(_in_middle, axis),
            (),
            (*SIGNS, *FACTORS),
        )
        for axis, line in enumerate(("column", "row"))
    ),
    Site("camera", "The field of view", partial(in_camera, "fov"), (), (TRUNCATED,)),
    *(
        Site(
            "camera",
            "The eye ray",
            partial(_in_eye_ray_length, in_test),
            needs,
            (evolve(IGNORED, words="not normalised"),),
        )
        for in_test, needs in ((False, ()), (True, FEW_BALLS))
    ),
    Site("geometry", "Each sphere's radius", _in_radii, FEW_BALLS, _SIZES),
    Site("geometry", "In the sphere test, the radius", _in_tests_radius, FEW_BALLS, POWERS),
    Site(
        "geometry",
        "Each plane's distance",
        _in_planes,
        ("few objects", "plane"),
        (*SIGNS, *FACTORS, TRUNCATED),
    ),
    *(
        Site(
            "geometry",
            "The time at which a ray meets a sphere",
            partial(_in_sphere_times, by_radius),
            FEW_BALLS,
            FACTORS,
        )
        for by_radius in (False, True)
    ),
    Site(
        "normal",
        "In a sphere's normal, the radius",
        _in_normals_radius,
        ("ball",),
        (*FACTORS, *POWERS),
    ),
    Site("diffuse", "N.L", _in_cosine, ("hit",), POWERS),
    Site("highlight", "The highlight's power", partial(_in_materials, "shine"), ("gloss",), _SIZES),
    Site("refraction", "The refractive index", partial(_in_materials, "index"), ("glass",), _SIZES),
    *(
        Site(
            "lights",
            f"Each beam's {field}",
            partial(in_beams, field),
            ("spot",),
            (*_SIZES, SIGNS[1]),
        )
        for field in ("exponent", "cutoff")
    ),
    Site(
        "lights",
        "Each light's falloff",
        partial(_in_falloff, False),
        ("falloff",),
        (evolve(IGNORED, words="ignored"), INVERTED),
    ),
    Site(
        "lights",
        "In a light's falloff, the distance",
        partial(_in_falloff, True),
        ("falloff",),
        (*POWERS, *FACTORS),
    ),
    Site(
        "lights",
        "Each light's falloff",
        _in_attenuation,
        ("falloff",),
        [evolve(slip, names=_FALLOFF) for slip in READING_SLIPS],
    ),
    Site(
        "shadow",
        "In the shadow test, the distance to the light",
        _in_shadow_length,
        ("hit",),
        (*POWERS, *FACTORS),
    ),
)
