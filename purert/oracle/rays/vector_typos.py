"""The vectors of a ray tracer, in each of which one component may have a typo."""

from collections.abc import Callable, Iterable
from functools import partial
from math import inf

from attrs import evolve

from purert.oracle.rays.site import FEW_BALLS, Site, in_beams, in_camera
from purert.oracle.rays.suspect import (
    Tracer,
    changing_hits,
    trusting,
    with_hits,
    with_shapes,
    with_sphere_test,
    with_unit_rays,
)
from purert.oracle.rays.weights import with_cosine
from purert.oracle.slips import READING_SLIPS, Slip
from purert.physics import (
    ORIGIN,
    Colour,
    Light,
    Point,
    Vector,
    add,
    dot,
    mirror,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.shapes import Ellipsoid, Sphere
from purert.tracer.shading import Hit, Steps
from purert.world_base import Crossing, Scene


def _in_eye_ray(slip: Slip, tracer: Tracer) -> Tracer:
    plain = with_unit_rays(tracer.steps)

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        direction = slip(direction) if origin is scene.camera.eye else direction
        return plain.colour(steps, scene, origin, direction, t_min, depth)

    return evolve(tracer, steps=evolve(plain, colour=colour))


def _in_centres(slip: Slip, tracer: Tracer) -> Tracer:
    return with_shapes(Sphere, lambda ball: evolve(ball, centre=slip(ball.centre)), tracer)


def _in_sphere_test(of_centre: bool, slip: Slip, tracer: Tracer) -> Tracer:
    def times(ball: Sphere, origin: Point, way: Vector) -> Iterable[float]:
        start = add(origin, subtract(ball.centre, slip(ball.centre))) if of_centre else slip(origin)
        return ball.crossings(start, way, 0.0, inf)

    return with_sphere_test(times, tracer)


def _of_balls(slip: Slip, hit: Hit, outward: Vector) -> Vector:
    return slip(outward) if isinstance(hit.obj.shape, Sphere | Ellipsoid) else outward


def _of_flats(slip: Slip, hit: Hit, outward: Vector) -> Vector:
    return outward if isinstance(hit.obj.shape, Sphere | Ellipsoid) else slip(outward)


def _of_ball_ends(of_centre: bool, slip: Slip, hit: Hit, outward: Vector) -> Vector:
    if not isinstance(shape := hit.obj.shape, Sphere):
        return outward
    ends = (hit.point, slip(shape.centre)) if of_centre else (slip(hit.point), shape.centre)
    return scale(1.0 / shape.radius, subtract(*ends))


def _in_normals(
    outward_of: Callable[[Slip, Hit, Vector], Vector], unit: bool, slip: Slip, tracer: Tracer
) -> Tracer:
    def change(hit: Hit) -> Hit:
        outward = outward_of(slip, hit, hit.normal if hit.front else negate(hit.normal))
        outward = normalise(outward) if unit else outward
        front = dot(outward, hit.direction) <= 0.0
        return hit._replace(normal=outward if front else negate(outward), front=front)

    return with_hits(change, tracer)


def _in_turned_normals(slip: Slip, tracer: Tracer) -> Tracer:
    return with_hits(lambda h: h if h.front else h._replace(normal=slip(h.normal)), tracer)


def _in_lights(
    position_of: Callable[[Slip, Point, Light], Point], slip: Slip, tracer: Tracer
) -> Tracer:
    plain = tracer.steps

    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        position = position_of(slip, ORIGIN if lamp.distant else hit.point, lamp)
        return plain.light(steps, scene, hit, evolve(lamp, position=position))

    return evolve(tracer, steps=evolve(plain, light=light))


def _position(slip: Slip, point: Point, light: Light) -> Point:
    return slip(light.position)


def _point(slip: Slip, point: Point, light: Light) -> Point:
    return add(light.position, subtract(point, slip(point)))


def _way(slip: Slip, point: Point, light: Light) -> Point:
    return add(point, slip(subtract(light.position, point)))


def _in_cosine(of_normal: bool, shadowed: bool, slip: Slip, tracer: Tracer) -> Tracer:
    def cosine(normal: Vector, way: Vector) -> float:
        return dot(slip(normal), way) if of_normal else dot(normal, slip(way))

    return with_cosine(cosine, shadowed, tracer)


def _in_term(term: str, change: Callable[[Slip, Hit], Hit], slip: Slip, tracer: Tracer) -> Tracer:
    steps = changing_hits(trusting(tracer.steps), **{term: partial(change, slip)})
    return evolve(tracer, steps=steps if term == "light" else with_unit_rays(steps))


def _arriving(slip: Slip, hit: Hit) -> Hit:
    return hit._replace(direction=slip(hit.direction))


def _leaving(slip: Slip, hit: Hit) -> Hit:
    return hit._replace(direction=mirror(slip(mirror(hit.direction, hit.normal)), hit.normal))


def _normal(slip: Slip, hit: Hit) -> Hit:
    return hit._replace(normal=slip(hit.normal))


def _in_shadow_start(slip: Slip, tracer: Tracer) -> Tracer:
    plain = tracer.steps

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, far: float, end: Point | None
    ) -> list[Crossing]:
        return plain.shadow(scene, slip(origin), way, t_min, far, None)

    return evolve(tracer, steps=evolve(plain, shadow=shadow))


_LIT = ("hit",)
SITES = (
    Site("geometry", "Each sphere's centre", _in_centres, FEW_BALLS, READING_SLIPS),
    Site("camera", "The eye ray", _in_eye_ray),
    *(
        Site("camera", f"The camera's {field} vector", partial(in_camera, field))
        for field in ("right", "up", "forward")
    ),
    Site("camera", "The eye", partial(in_camera, "eye")),
    Site("shadow", "A shadow ray's start", _in_shadow_start, _LIT),
    Site("geometry", "In the sphere test, the centre", partial(_in_sphere_test, True), FEW_BALLS),
    Site(
        "geometry",
        "In the sphere test, the ray's start",
        partial(_in_sphere_test, False),
        FEW_BALLS,
    ),
    Site("lights", "Each light's position", partial(_in_lights, _position), _LIT, READING_SLIPS),
    *(
        Site("diffuse", f"In N.L, {vector}", partial(_in_cosine, vector == "N", shadowed), _LIT)
        for vector in "NL"
        for shadowed in (True, False)
    ),
    *(
        Site("normal", subject, partial(_in_normals, outward_of, unit), (needs,))
        for subject, outward_of, needs in (
            ("A sphere's normal", _of_balls, "ball"),
            ("A flat surface's normal", _of_flats, "flat"),
            ("In a sphere's normal, the centre", partial(_of_ball_ends, True), "ball"),
            ("In a sphere's normal, the point", partial(_of_ball_ends, False), "ball"),
        )
        for unit in (False, True)
    ),
    Site("normal", "Once turned to face the ray, a normal", _in_turned_normals, _LIT),
    Site("lights", "In the vector to a light, the point", partial(_in_lights, _point), _LIT),
    Site("lights", "The vector to a light", partial(_in_lights, _way), _LIT),
    Site("lights", "Each beam's axis", partial(in_beams, "direction"), ("spot",), READING_SLIPS),
    Site(
        "highlight", "In the highlight, the view", partial(_in_term, "light", _arriving), ("gloss",)
    ),
    Site("reflection", "The mirror ray", partial(_in_term, "reflected", _leaving), ("mirror",)),
    *(
        Site(
            "reflection",
            f"In the mirror ray, {vector}",
            partial(_in_term, "reflected", way),
            ("mirror",),
        )
        for vector, way in (("D", _arriving), ("N", _normal))
    ),
    *(
        Site(
            "refraction",
            f"In the refracted ray, {vector}",
            partial(_in_term, "refracted", way),
            ("glass",),
        )
        for vector, way in (("D", _arriving), ("N", _normal))
    ),
)
