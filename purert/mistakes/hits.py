"""Mistakes in which surface a ray meets, and in its normal there."""

from collections.abc import Callable
from functools import partial
from itertools import product

from attrs import evolve

from purert.mistakes.mistake import Mistake, rewiring
from purert.mistakes.signs import cracks
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Point,
    Vector,
    cross,
    dot,
    length,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.shapes import Ellipsoid, Polygon, Sphere
from purert.shapes.transform import apply
from purert.tracer.search import all_crossings
from purert.tracer.shading import Hit, Steps, way_to
from purert.verdict.tracer import changing_hits, picking
from purert.world_base import Crossing, Scene, in_order

NormalOf = Callable[[Hit], Vector]


def _sphere_normal(hit: Hit) -> Vector:
    shape = hit.obj.shape
    if not isinstance(shape, Ellipsoid):
        return hit.normal
    return scale(1.0 if hit.front else -1.0, normalise(shape.to_unit_sphere(hit.point)))


def _carried_normal(hit: Hit) -> Vector:
    shape = hit.obj.shape
    if not isinstance(shape, Ellipsoid):
        return hit.normal
    return normalise(apply(shape.matrix, _sphere_normal(hit)))


def _turned(normal_of: NormalOf, hit: Hit) -> Vector:
    normal = normal_of(hit)
    return negate(normal) if dot(normal, hit.direction) > 0.0 else normal


def _long_sphere_normal(hit: Hit) -> Vector:
    shape = hit.obj.shape
    return scale(shape.radius, hit.normal) if isinstance(shape, Sphere) else hit.normal


def _longer_sphere_normal(hit: Hit) -> Vector:
    """Multiplied by the radius, where it should be divided."""
    return _long_sphere_normal(hit._replace(normal=_long_sphere_normal(hit)))


def _long_normal(hit: Hit) -> Vector:
    if isinstance(hit.obj.shape, Polygon):
        a, b, c, *_ = hit.obj.shape.vertices
        return scale(length(cross(subtract(b, a), subtract(c, a))), hit.normal)
    return _long_sphere_normal(hit)


def _with_normals(normal_of: NormalOf, in_bounces: bool, plain: Steps) -> Steps:
    def change(hit: Hit) -> Hit:
        return hit._replace(normal=normal_of(hit))

    bounce = change if in_bounces else None
    changed = changing_hits(plain, change, bounce, bounce)

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        unit = normalise(direction)  # a wrong normal gives a ray of any length
        return changed.colour(steps, scene, origin, unit, t_min, depth) if any(unit) else BLACK

    return evolve(changed, colour=colour)


def _position_in_file(crossing: Crossing) -> int:
    _, obj = crossing
    return obj.order


def _farthest_object(crossings: list[Crossing]) -> Crossing:
    firsts = {id(obj): (time, obj) for time, obj in reversed(crossings)}
    return in_order(firsts.values())[-1]


def _far_root(unturned: bool, plain: Steps) -> Steps:
    def outward(hit: Hit) -> Hit:
        turned = not hit.front and isinstance(hit.obj.shape, Sphere | Ellipsoid)
        return hit._replace(normal=negate(hit.normal)) if turned else hit

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        seen = {id(obj) for _, obj in all_crossings(scene, origin, direction, t_min)}
        crossings = all_crossings(scene, origin, direction, t_min, both_sides=True)
        lasts = {id(obj): (time, obj) for time, obj in crossings if id(obj) in seen}
        return next(iter(in_order(lasts.values())), None)

    return changing_hits(evolve(plain, nearest=nearest), outward if unturned else None)


def _seeing_behind(only_from_eye: bool, by_distance: bool, plain: Steps) -> Steps:
    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        ahead = plain.nearest(scene, origin, direction, t_min)
        if only_from_eye and origin != scene.camera.eye:
            return ahead
        behind = all_crossings(scene, origin, negate(direction), t_min, both_sides=True)
        if not behind:
            return ahead
        time, obj = behind[0 if by_distance else -1]
        return ahead if ahead and by_distance and ahead[0] < time else (-time, obj)

    return evolve(plain, nearest=nearest)


def _shaded_from_behind(own_too: bool, plain: Steps) -> Steps:
    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        away = negate(way_to(lamp, hit.point)[0])
        behind = all_crossings(scene, hit.point, away, hit.t_min) if any(away) else []
        if any(o.material.transmit == BLACK and (own_too or o is not hit.obj) for _, o in behind):
            return BLACK
        return plain.light(steps, scene, hit, lamp)

    return evolve(plain, light=light)


def _without_polygons(scene: Scene) -> Scene:
    return evolve(scene, objects=(o for o in scene.objects if not isinstance(o.shape, Polygon)))


_PICKS = (
    partial(min, key=_position_in_file),
    partial(max, key=_position_in_file),
    _farthest_object,
)

MISTAKES = (
    Mistake(
        "normal-not-transformed",
        "normal",
        "Stretched spheres have the right outline but the wrong shading. A normal is carried by "
        "the transposed inverse of the matrix, and then normalised. Look at where the normal "
        "leaves the sphere's own space.",
        tuple(
            rewiring(_with_normals, normal_of, True)
            for plain in (_sphere_normal, _carried_normal)
            for normal_of in (plain, partial(_turned, plain))
        ),
    ),
    Mistake(
        "normal-not-normalised",
        "normal",
        "Shading is too strong or too weak, by an amount that depends on each object's size. The "
        "normal is not of length 1. Normalise it where you make it.",
        (
            *(
                rewiring(_with_normals, *way)
                for way in product((_long_normal, _long_sphere_normal), (True, False))
            ),
            rewiring(_with_normals, _longer_sphere_normal, True),
        ),
    ),
    Mistake(
        "no-polygons",
        "geometry",
        "Triangles and other polygons are not drawn. They are not read, not added to the scene, "
        "or never hit. Look at your parser, and then at the inside test.",
        (_without_polygons,),
        term="polygons",
    ),
    Mistake(
        "not-nearest-hit",
        "geometry",
        "Far objects are drawn over near ones. The loop over objects keeps the first, the last or "
        "the farthest hit. Keep the one with the smallest positive time.",
        tuple(rewiring(picking, pick) for pick in _PICKS),
    ),
    Mistake(
        "far-root",
        "geometry",
        "Spheres show their far side. The larger root of the quadratic is taken. Take the smaller "
        "one if it is positive, and only otherwise the larger.",
        tuple(rewiring(_far_root, unturned) for unturned in (False, True)),
    ),
    Mistake(
        "hit-behind-ray",
        "geometry",
        "Things behind the eye are seen, or things behind a surface shade it. Hits at negative "
        "times are accepted. Look at the range test in each intersection routine.",
        (
            *(rewiring(_seeing_behind, *way) for way in product((False, True), repeat=2)),
            *(rewiring(_shaded_from_behind, own_too) for own_too in (False, True)),
        ),
        also_in=("shadow",),
    ),
    Mistake(
        "gaps",
        "geometry",
        "There are cracks in solid surfaces. Neighbouring polygons disagree about the rays on "
        "their shared edge. Look at < against <= in the inside test.",
        sign=cracks,
    ),
)
