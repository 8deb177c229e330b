"""The mistakes of path tracers that `check` can replay."""

from collections.abc import Callable
from functools import partial
from math import inf, sqrt

from attrs import evolve

from purert.camera import Chance
from purert.mistakes.mistake import Mistake, by_id, rewired, rewiring
from purert.physics import WHITE, Material, Point, Vector, add, dot, mirror, refract, subtract
from purert.shapes import Sphere
from purert.tracer.scattering import PathSteps, Scatter, dielectric, on_sphere
from purert.world_base import Crossing, PathScene, made_of


def _scattering(kind: str, scatter: Scatter, steps: PathSteps) -> PathSteps:
    return evolve(steps, scatters={**steps.scatters, kind: scatter})


def _unabsorbed(
    own: Material, way: Vector, normal: Vector, outside: bool, chance: Chance
) -> Vector:
    return add(mirror(way, normal), on_sphere(chance, min(own.roughness, 1.0)))


def _no_schlick(
    own: Material, way: Vector, normal: Vector, outside: bool, chance: Chance
) -> Vector:
    return refract(way, normal, 1.0 / own.index if outside else own.index) or mirror(way, normal)


def _sided(side: Callable[[bool], bool]) -> Scatter:
    return lambda own, way, normal, outside, chance: dielectric(
        own, way, normal, side(outside), chance
    )


def _by_the_formula(least: float, ways: tuple[int, ...], scene: PathScene) -> PathScene:
    """Spheres are met at the plain quadratic's roots, with all of its rounding."""

    def nearest(origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        best: Crossing | None = None
        for obj in scene.objects:
            times = obj.shape.crossings(origin, direction, t_min, inf)
            if isinstance(obj.shape, Sphere):
                to = subtract(obj.shape.centre, origin)
                half = dot(to, direction)
                square = half * half - (dot(to, to) - obj.shape.radius**2)
                times = tuple(half + way * sqrt(square) for way in ways if square >= 0.0)
            for time in times:
                best = (time, obj) if least < time < (best[0] if best else inf) else best
        return best

    return rewired(scene, partial(evolve, nearest=nearest))


def _recoloured(kind: str, level: float, scene: PathScene) -> PathScene:
    grey = (level, level, level)
    objects = (made_of(o, diffuse=grey) if o.material.scatter == kind else o for o in scene.objects)
    return evolve(scene, objects=objects)


def _sky_upside_down(scene: PathScene) -> PathScene:
    return evolve(scene, background=scene.sky, sky=WHITE) if scene.sky else scene


MISTAKES = by_id(
    Mistake(
        "shadow-acne", "geometry",
        "Surfaces are too dark, as a scattered ray hits the very surface that it leaves. Ignore "
        "hits before t = 0.001.",
        (partial(_by_the_formula, 0.0, (-1, 1)),),
    ),
    Mistake(
        "no-far-root", "geometry",
        "A ray inside a sphere never meets it. If the nearer root is too early, try the other.",
        (partial(_by_the_formula, 0.001, (-1,)),),
    ),
    Mistake(
        "fixed-albedo", "diffuse", "Every diffuse surface is grey. Multiply by its colour, not by 0.5.",
        (partial(_recoloured, "lambertian", 0.5),),
    ),
    Mistake(
        "metal-untinted", "reflection", "Metal has no colour. Multiply by its albedo too.",
        (partial(_recoloured, "metal", 1.0),),
    ),
    Mistake(
        "nothing-absorbed", "reflection",
        "Fuzzy metal is too bright at the rim. A ray that is scattered into the surface should give "
        "black. The book's text says so, although its own picture of fuzzy metal lacks it.",
        (rewiring(_scattering, "metal", _unabsorbed),),
    ),
    Mistake(
        "no-schlick", "refraction",
        "Glass mirrors only where it cannot refract. That is right until you reach the book's "
        "section on Schlick's approximation.",
        (rewiring(_scattering, "dielectric", _no_schlick),),
    ),
    Mistake(
        "index-inverted", "refraction", "The ratio is 1/index from outside, and index from inside.",
        (rewiring(_scattering, "dielectric", _sided(lambda outside: not outside)),),
    ),
    Mistake(
        "always-entering", "refraction", "Rays leave glass by the ratio for entering. Look at front_face.",
        (rewiring(_scattering, "dielectric", _sided(lambda _: True)),),
    ),
    Mistake("sky-upside-down", "output", "The sky is blue above and white below.", (_sky_upside_down,)),
)  # fmt: skip
