"""The mistakes of ray tracers that can be replayed, each as a change to the scene or the steps."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import atan, degrees, inf, radians, tan
from typing import Any

from attrs import evolve

from purert.limits import MAX_DEPTH
from purert.oracle.rays.wrappers import HitChange, all_crossings, changing_hits, lifted, picking
from purert.oracle.theory import Hypothesis
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Point,
    Vector,
    add,
    add_scaled,
    cross,
    dot,
    length,
    mirror,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.ray_trace import Crossing
from purert.shapes import Ellipsoid, Polygon, Sphere
from purert.shapes.transform import apply
from purert.tracer.shading import Hit, Steps, spot_factor
from purert.world_base import Scene

Lit = Callable[[Steps, Steps, Scene, Hit, Light], Colour]  # a light term, given the plain steps too

SCENE_ASPECTS = ("fov", "aspect", "depth", "beam")  # the others change the steps


def mistakes(scene: Scene) -> Iterator[Hypothesis]:
    """Where one mistake can be made in several ways, there is a hypothesis for each."""

    def each(id: str, aspect: str, change: Callable[..., Any], *ways: Any) -> Iterator[Hypothesis]:
        return (Hypothesis(id, aspect, partial(change, way)) for way in ways)

    fov, (width, height), depth = scene.camera.fov, scene.size, scene.depth
    film = tan(radians(fov) / 2.0)
    yield from each("fov-halved", "fov", _with_fov, fov / 2.0, 2.0 * degrees(atan(film / 2.0)))
    yield from each("fov-doubled", "fov", _with_fov, fov * 2.0, 2.0 * degrees(atan(film * 2.0)))
    yield from each("fov-in-radians", "fov", _with_fov, degrees(fov))
    if width != height:
        ratio = width / height if scene.conventions.fov_axis == "x" else height / width
        ways = [(1.0, ratio), (1.0, ratio * ratio), (ratio, ratio * ratio)]
        flip = scene.conventions.fov_axis == "y"
        yield from each(
            "aspect-ignored", "aspect", _stretched, *(w[::-1] if flip else w for w in ways)
        )

    yield from each("no-shadows", "shadow", _shadow_reach, 0.0)
    yield from each("shadow-past-light", "shadow", _shadow_reach, inf)
    signs = [
        partial(_from_behind, sign, shadows) for sign in (-1.0, 1.0) for shadows in (False, True)
    ]
    yield from each("negative-diffuse", "cosine", _with_light, *signs)
    yield from each(
        "light-not-normalised",
        "light",
        _with_light,
        *(partial(_too_long, h) for h in (False, True)),
    )
    aims = [
        partial(_misdirected, aim, s)
        for aim in (_reversed, _as_direction, _mirrored_in_z)
        for s in (False, True)
    ]
    yield from each("light-misdirected", "light", _with_light, *aims)
    if any(light.spot for light in scene.lights):
        yield Hypothesis(
            "light-misdirected",
            "beam",
            _beams_reversed,
            "DIRECTION is the way that a light shines.",
        )

    yield Hypothesis("no-highlight", "gloss", partial(changing_hits, light=_matt))
    yield Hypothesis("no-reflection", "mirror", _no_reflection)
    deeper = dict.fromkeys(min(MAX_DEPTH, d) for d in (depth + 1, depth + 2, depth + 6))
    shallower = dict.fromkeys(d for d in (depth - 1, depth - 2, 1) if 0 <= d < depth)
    for id, depths in (("depth-too-deep", deeper), ("depth-too-shallow", shallower)):
        for other in depths:
            detail = f"The picture fits a depth of {other}, not {depth}."
            yield Hypothesis(id, "depth", partial(_with_depth, other), detail)
    sides = (_always_entering, _always_leaving, _sides_swapped)
    yield from each("index-not-inverted", "refraction", _refracting, *sides)
    yield from each(
        "mirror-direction",
        "mirror",
        _mirroring,
        *product(_WRONG_MIRRORS, ("ray", "lifted", "both", "highlight")),
    )

    yield from each(
        "normal-not-transformed",
        "normal",
        _with_normals,
        (_sphere_normal, True),
        (_carried_normal, True),
    )
    yield from each(
        "normal-not-normalised",
        "normal",
        _with_normals,
        *product((_long_normal, _long_sphere_normal), (True, False)),
    )
    yield from each(
        "not-nearest-hit", "hit", _picking, _first_in_file, _last_in_file, _farthest_object
    )
    yield from each("far-root", "hit", _far_root, False, True)
    yield from each("hit-behind-ray", "hit", _seeing_behind, *product((False, True), repeat=2))
    yield from each("hit-behind-ray", "shadow", _shaded_from_behind, False, True)


# Changes to the scene


def _with_fov(fov: float, scene: Scene) -> Scene:
    return evolve(scene, camera=evolve(scene.camera, fov=fov))


def _stretched(factors: tuple[float, float], scene: Scene) -> Scene:
    camera = scene.camera
    return evolve(
        scene,
        camera=evolve(
            camera, right=scale(factors[0], camera.right), up=scale(factors[1], camera.up)
        ),
    )


def _with_depth(depth: int, scene: Scene) -> Scene:
    return evolve(scene, depth=depth)


def _beams_reversed(scene: Scene) -> Scene:
    lights = (
        evolve(
            light, spot=light.spot and evolve(light.spot, direction=negate(light.spot.direction))
        )
        for light in scene.lights
    )
    return evolve(scene, lights=tuple(lights))


# Lights and shadows


def _shadow_reach(reach: float, plain: Steps) -> Steps:
    def shadow(
        scene: Scene, origin: Point, direction: Vector, zero: float, _: float
    ) -> list[Crossing]:
        return plain.shadow(scene, origin, direction, zero, reach) if reach else []

    return evolve(plain, shadow=shadow)


def _with_light(term: Lit, plain: Steps) -> Steps:
    return evolve(plain, light=partial(term, plain))


def _matt(hit: Hit) -> Hit:
    obj = hit[0]
    if obj.material.highlight == BLACK:
        return hit
    return (evolve(obj, material=evolve(obj.material, highlight=BLACK)), *hit[1:])


def _from_behind(
    sign: float, shadows: bool, plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    if dot(hit[2], subtract(light.position, hit[1])) > 0.0:
        return plain.light(steps, scene, hit, light)
    matt, point, normal, direction, front, zero = _matt(hit)
    steps = steps if shadows else _shadow_reach(0.0, steps)
    return scale(
        sign,
        plain.light(steps, scene, (matt, point, negate(normal), direction, front, zero), light),
    )


def _too_long(
    highlight: bool, plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    obj, material = hit[0], hit[0].material
    distance = length(subtract(light.position, hit[1]))
    gleam = (
        min(distance, 1e100 ** (1.0 / max(1.0, material.shine))) ** material.shine
        if highlight
        else 1.0
    )
    material = evolve(
        material,
        diffuse=scale(distance, material.diffuse),
        highlight=scale(gleam, material.highlight),
    )
    return plain.light(steps, scene, (evolve(obj, material=material), *hit[1:]), light)


def _reversed(point: Point, position: Point) -> Point:
    return add(point, subtract(point, position))


def _as_direction(point: Point, position: Point) -> Point:
    return add(point, position)


def _mirrored_in_z(point: Point, position: Point) -> Point:
    return position[0], position[1], -position[2]


def _misdirected(
    aim: Callable[[Point, Point], Point],
    only_in_shading: bool,
    plain: Steps,
    steps: Steps,
    scene: Scene,
    hit: Hit,
    light: Light,
) -> Colour:
    if only_in_shading:
        way = subtract(light.position, hit[1])
        blockers = (
            steps.shadow(scene, hit[1], normalise(way), hit[5], length(way)) if any(way) else []
        )
        steps = evolve(steps, shadow=lambda *_: blockers)
        if light.spot:
            beam = spot_factor(light.spot, normalise(way), scene.conventions)
            light = evolve(light, colour=scale(beam, light.colour), spot=None)
    return plain.light(steps, scene, hit, evolve(light, position=aim(hit[1], light.position)))


def _shaded_from_behind(own_too: bool, plain: Steps) -> Steps:
    def light(steps: Steps, scene: Scene, hit: Hit, lamp: Light) -> Colour:
        def shadow(
            scene: Scene, origin: Point, direction: Vector, zero: float, far: float
        ) -> list[Crossing]:
            behind = all_crossings(scene, origin, negate(direction), zero)
            solid = [
                c
                for c in behind
                if c[1].material.transmit == BLACK and (own_too or c[1] is not hit[0])
            ]
            return solid[:1] or plain.shadow(scene, origin, direction, zero, far)

        return plain.light(evolve(steps, shadow=shadow), scene, hit, lamp)

    return evolve(plain, light=light)


# Bounces


def _no_reflection(plain: Steps) -> Steps:
    return evolve(plain, reflected=lambda *_: BLACK)


def _always_entering(hit: Hit) -> Hit:
    return (*hit[:4], True, hit[5])


def _always_leaving(hit: Hit) -> Hit:
    return (*hit[:4], False, hit[5])


def _sides_swapped(hit: Hit) -> Hit:
    return (*hit[:4], not hit[4], hit[5])


def _refracting(change: HitChange, plain: Steps) -> Steps:
    return changing_hits(plain, refracted=change)


# As (a, b) in a·D + b·(D·N)·N, where the right one is (1, -2).
_WRONG_MIRRORS = ((-1.0, 2.0), (1.0, 2.0), (1.0, -1.0), (0.0, -1.0))


def _mirroring(way: tuple[tuple[float, float], str], plain: Steps) -> Steps:
    (along, across), where = way

    def change(hit: Hit) -> Hit:
        obj, point, normal, direction, front, zero = hit
        wrong = normalise(
            add_scaled(scale(along, direction), across * dot(direction, normal), normal)
        )
        return obj, point, normal, mirror(wrong if any(wrong) else normal, normal), front, zero

    def lifted_too(hit: Hit) -> Hit:
        return lifted(1e-5)(change(hit))

    ray = {"highlight": None, "lifted": lifted_too}.get(where, change)
    return changing_hits(
        plain, light=change if where in ("both", "highlight") else None, reflected=ray
    )


# Normals and hits


def _sphere_normal(hit: Hit) -> Vector:
    shape = hit[0].shape
    if not isinstance(shape, Ellipsoid):
        return hit[2]
    return scale(1.0 if hit[4] else -1.0, normalise(shape.to_unit_sphere(hit[1])))


def _carried_normal(hit: Hit) -> Vector:
    shape = hit[0].shape
    return (
        normalise(apply(shape.matrix, _sphere_normal(hit)))
        if isinstance(shape, Ellipsoid)
        else hit[2]
    )


def _long_sphere_normal(hit: Hit) -> Vector:
    shape = hit[0].shape
    return scale(shape.radius, hit[2]) if isinstance(shape, Sphere) else hit[2]


def _long_normal(hit: Hit) -> Vector:
    if isinstance(hit[0].shape, Polygon):
        a, b, c, *_ = hit[0].shape.vertices
        return scale(length(cross(subtract(b, a), subtract(c, a))), hit[2])
    return _long_sphere_normal(hit)


def _with_normals(way: tuple[Callable[[Hit], Vector], bool], plain: Steps) -> Steps:
    normal_of, in_bounces = way

    def change(hit: Hit) -> Hit:
        return (*hit[:2], normal_of(hit), *hit[3:])

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, zero: float, depth: int
    ) -> Colour:
        return (
            plain.colour(steps, scene, origin, normalise(direction), zero, depth)
            if any(direction)
            else BLACK
        )

    bounce = change if in_bounces else None
    return evolve(changing_hits(plain, change, bounce, bounce), colour=colour)


def _picking(pick: Callable[[list[Crossing]], Crossing], plain: Steps) -> Steps:
    return picking(plain, pick)


def _first_in_file(crossings: list[Crossing]) -> Crossing:
    return min(crossings, key=lambda crossing: crossing[1].order)


def _last_in_file(crossings: list[Crossing]) -> Crossing:
    return max(crossings, key=lambda crossing: crossing[1].order)


def _farthest_object(crossings: list[Crossing]) -> Crossing:
    return max(
        {id(c[1]): c for c in reversed(crossings)}.values(), key=lambda crossing: crossing[0]
    )


def _far_root(unturned: bool, plain: Steps) -> Steps:
    def last_of_nearest(crossings: list[Crossing]) -> Crossing:
        return min({id(c[1]): c for c in crossings}.values(), key=lambda crossing: crossing[0])

    def outward(hit: Hit) -> Hit:
        turned = not hit[4] and isinstance(hit[0].shape, Sphere | Ellipsoid)
        return (*hit[:2], negate(hit[2]), *hit[3:]) if turned else hit

    def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
        crossings = all_crossings(scene, origin, direction, zero, both_sides=True)
        return last_of_nearest(crossings) if crossings else None

    steps = evolve(plain, nearest=nearest)
    return changing_hits(steps, light=outward) if unturned else steps


def _seeing_behind(way: tuple[bool, bool], plain: Steps) -> Steps:
    only_from_eye, by_distance = way

    def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
        ahead = plain.nearest(scene, origin, direction, zero)
        if only_from_eye and origin != scene.camera.eye:
            return ahead
        behind = all_crossings(scene, origin, negate(direction), zero, both_sides=True)
        found = [(-time, obj) for time, obj in behind]
        found += [ahead] if ahead else []
        return min(found, key=lambda c: abs(c[0]) if by_distance else c[0], default=None)

    return evolve(plain, nearest=nearest)
