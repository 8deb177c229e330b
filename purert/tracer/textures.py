"""The material at a point of a textured surface."""

from functools import lru_cache
from math import acos, atan2, floor, pi, tau

from attrs import evolve

from purert.conventions import Conventions
from purert.physics import (
    Chequer,
    Colour,
    Material,
    Point,
    Texture,
    Vector,
    add_scaled,
    cross,
    dot,
    multiply,
    scale,
    subtract,
)
from purert.pictures.film import LINEAR
from purert.shapes import Patch, Polygon
from purert.tracer.shading import Hit, Steps
from purert.world_base import Crossing, Object


def textured(plain: Steps, conventions: Conventions) -> Steps:
    """Steps whose hits have the material of their own point."""

    def hit(origin: Point, direction: Vector, crossing: Crossing, depth: int) -> Hit:
        found = plain.hit(origin, direction, crossing, depth)
        match found.material.texture:
            case Texture() as texture:
                colour = texel(texture, *surface_coordinates(found.obj, found.point), conventions)
            case Chequer(even, odd, side):
                # Just off the surface, or rounding would speckle a floor that lies between two cubes.
                x, y, z = (
                    floor(c / side) for c in add_scaled(found.point, found.t_min, found.normal)
                )
                colour = odd if (x + y + z) % 2 else even
            case None:
                return found
        return found._replace(material=tinted(found.material, colour))

    tinted = lru_cache(maxsize=1024)(_tinted)
    return evolve(plain, hit=hit)


def _tinted(material: Material, colour: Colour) -> Material:
    ambient, diffuse = multiply(material.ambient, colour), multiply(material.diffuse, colour)
    return evolve(material, ambient=ambient, diffuse=diffuse, texture=None)


def surface_coordinates(obj: Object, point: Point) -> tuple[float, float]:
    """A triangle blends those of its corners. Other shapes go by their normal, as a globe does."""
    flat = obj.shape.polygon if isinstance(obj.shape, Patch) else obj.shape
    if not isinstance(flat, Polygon):
        x, y, z = flat.normal(point)
        return 0.5 + atan2(-z, x) / tau, acos(min(max(y, -1.0), 1.0)) / pi
    if not obj.coordinates:
        return 0.0, 0.0
    a, b, c = (subtract(vertex, point) for vertex in flat.vertices)
    areas = (
        dot(flat.front, cross(b, c)),
        dot(flat.front, cross(c, a)),
        dot(flat.front, cross(a, b)),
    )
    shares = scale(1.0 / (areas[0] + areas[1] + areas[2] or 1.0), areas)
    (u0, v0), (u1, v1), (u2, v2) = obj.coordinates
    return dot(shares, (u0, u1, u2)), dot(shares, (v0, v1, v2))


def texel(texture: Texture, u: float, v: float, conventions: Conventions) -> Colour:
    """The linear colour there. The texture repeats both ways, unless it is clamped."""
    (width, height), picking = texture.size, conventions.texel
    if is_clamped := conventions.texture_edge == "clamp":
        u, v = (min(max(each, 0.0), 1.0 - 1e-9) for each in (u, v))

    def at(x: float, y: float) -> Colour:
        if is_clamped:
            x, y = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
        start = 3 * (floor(y) % height * width + floor(x) % width)
        red, green, blue = texture.texels[start : start + 3]
        return LINEAR[red], LINEAR[green], LINEAR[blue]

    def between(first: Colour, second: Colour, place: float) -> Colour:
        return add_scaled(first, place % 1.0, subtract(second, first))

    x, y = u * width, v * height
    if picking.startswith("span"):
        x, y = u % 1.0 * (width - 1), v % 1.0 * (height - 1)
    if picking == "blended":
        x, y = x - 0.5, y - 0.5
        upper, lower = (between(at(x, row), at(x + 1, row), x) for row in (y, y + 1))
        return between(upper, lower, y)
    return at(x, y) if picking.endswith("floor") else at(x + 0.5, y + 0.5)
