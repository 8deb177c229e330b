"""Path tracing, as in Ray Tracing in One Weekend: where a ray goes on from each kind of surface."""

from collections.abc import Callable, Mapping
from functools import partial
from math import cbrt, cos, sin, sqrt, tau

from attrs import frozen

from purert.camera import Chance
from purert.conventions import Conventions
from purert.physics import BLACK, Colour, Material, Point, Vector, mirror, refract
from purert.pictures.film import normal_colour
from purert.world_base import Crossing, PathScene

T_MIN = 0.001
# From the material, the ray's direction, the normal that faces it, and whether that is the outward
# one: the direction to go on in, of any length. None if the ray is absorbed.
Scatter = Callable[[Material, Vector, Vector, bool, Chance], Vector | None]


def on_sphere(chance: Chance, radius: float = 1.0) -> Vector:
    z, angle = 2.0 * chance() - 1.0, tau * chance()
    across = radius * sqrt(1.0 - z * z)
    return across * cos(angle), across * sin(angle), radius * z


def lambertian(
    lobe: str, material: Material, direction: Vector, normal: Vector, outside: bool, chance: Chance
) -> Vector:
    nx, ny, nz = normal
    x, y, z = on_sphere(chance, cbrt(chance()) if lobe == "ball" else 1.0)
    if lobe == "hemisphere":
        return (x, y, z) if x * nx + y * ny + z * nz > 0.0 else (-x, -y, -z)
    return nx + x, ny + y, nz + z


def metal(
    fuzz: str, material: Material, direction: Vector, normal: Vector, outside: bool, chance: Chance
) -> Vector | None:
    x, y, z = mirror(direction, normal)
    if radius := min(material.roughness, 1.0):
        a, b, c = on_sphere(chance, radius * cbrt(chance()) if fuzz == "ball" else radius)
        x, y, z = x + a, y + b, z + c
    return (x, y, z) if x * normal[0] + y * normal[1] + z * normal[2] > 0.0 else None


def schlick(cosine: float, ratio: float) -> float:
    """The share of the light that glass mirrors: R₀ + (1 − R₀)(1 − cos)⁵."""
    root, rest = (1.0 - ratio) / (1.0 + ratio), 1.0 - cosine
    return root * root + (1.0 - root * root) * rest * rest * rest * rest * rest


def dielectric(
    material: Material, direction: Vector, normal: Vector, outside: bool, chance: Chance
) -> Vector:
    ratio = 1.0 / material.index if outside else material.index
    cosine = -(direction[0] * normal[0] + direction[1] * normal[1] + direction[2] * normal[2])
    bent = chance() >= schlick(cosine, ratio) and refract(direction, normal, ratio)
    return bent or mirror(direction, normal)


@frozen
class PathSteps:
    """A surface that is not among the `scatters` ends the path."""

    nearest: Callable[[Point, Vector, float], Crossing | None]
    scatters: Mapping[str, Scatter]


def scatters_for(conventions: Conventions) -> dict[str, Scatter]:
    return {
        "lambertian": partial(lambertian, conventions.lobe),
        "metal": partial(metal, conventions.fuzz),
        "dielectric": dielectric,
    }


def sky_colour(scene: PathScene, height: float) -> Colour:
    """Along a unit direction with this y."""
    if scene.sky is None:
        return scene.background
    (r0, g0, b0), (r1, g1, b1), a = scene.background, scene.sky, 0.5 * (height + 1.0)
    return r0 + a * (r1 - r0), g0 + a * (g1 - g0), b0 + a * (b1 - b0)


def path_colour(
    steps: PathSteps, scene: PathScene, origin: Point, direction: Vector, chance: Chance
) -> Colour:
    """The light at the path's end, times the colour of each surface on the way."""
    nearest, scatters = steps.nearest, steps.scatters
    red = green = blue = 1.0
    for _ in range(scene.depth):
        dx, dy, dz = direction
        if (crossing := nearest(origin, direction, T_MIN)) is None:
            r, g, b = sky_colour(scene, dy)
            return red * r, green * g, blue * b
        time, obj = crossing
        origin = (origin[0] + time * dx, origin[1] + time * dy, origin[2] + time * dz)
        material, (nx, ny, nz) = obj.material, obj.shape.normal(origin)
        outside = nx * dx + ny * dy + nz * dz < 0.0
        normal = (nx, ny, nz) if outside else (-nx, -ny, -nz)
        r, g, b = normal_colour(normal) if material.scatter == "normals" else material.diffuse
        red, green, blue = red * r, green * g, blue * b
        if (scatter := scatters.get(material.scatter)) is None:
            return red, green, blue
        if (onward := scatter(material, direction, normal, outside, chance)) is None:
            break
        dx, dy, dz = onward
        size = sqrt(dx * dx + dy * dy + dz * dz)
        direction = (dx / size, dy / size, dz / size) if size > 1e-8 else normal
    return BLACK
