"""A small ray tracer that keeps its scenes in code, and a loader that lets purert test it.

    python own_tracer.py SCENE.json OUT.ppm

It has spheres, planes, point lights, Phong's highlights, shadows and mirrors.
"""

import json
import sys
from dataclasses import dataclass
from math import inf, radians, sqrt, tan

Vector = list[float]
EPSILON = 1e-6


def add(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    return [x + times * y for x, y in zip(a, b, strict=True)]


def tinted(a: Vector, b: Vector) -> Vector:
    return [x * y for x, y in zip(a, b, strict=True)]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def unit(a: Vector) -> Vector:
    return add([0, 0, 0], a, 1 / sqrt(dot(a, a)))


@dataclass
class Surface:
    ambient: Vector
    diffuse: Vector
    specular: Vector
    shininess: float
    mirror: Vector


@dataclass
class Ball:
    centre: Vector
    radius: float
    surface: Surface

    def time(self, origin: Vector, way: Vector) -> float:
        to_centre = add(self.centre, origin, -1)
        nearest = dot(to_centre, way)
        rest = self.radius**2 - dot(to_centre, to_centre) + nearest**2
        roots = (nearest - sqrt(rest), nearest + sqrt(rest)) if rest > 0 else ()
        return next((root for root in roots if root > EPSILON), inf)

    def normal(self, point: Vector) -> Vector:
        return unit(add(point, self.centre, -1))


@dataclass
class Wall:
    front: Vector
    distance: float
    surface: Surface

    def time(self, origin: Vector, way: Vector) -> float:
        time = (self.distance - dot(self.front, origin)) / (dot(self.front, way) or 1e-30)
        return time if EPSILON < time < 1e12 else inf

    def normal(self, point: Vector) -> Vector:
        return self.front


@dataclass
class World:
    things: list[Ball | Wall]
    lamps: list[tuple[Vector, Vector]]
    background: Vector

    def colour(self, origin: Vector, way: Vector, depth: int) -> Vector:
        time, number = min(
            ((t.time(origin, way), n) for n, t in enumerate(self.things)), default=(inf, 0)
        )
        if time == inf:
            return self.background
        point, surface = add(origin, way, time), self.things[number].surface
        normal = self.things[number].normal(point)
        normal = add([0, 0, 0], normal, -1 if dot(normal, way) > 0 else 1)
        bounced, total = add(way, normal, -2 * dot(way, normal)), surface.ambient
        for place, light in self.lamps:
            towards = add(place, point, -1)
            distance, towards = sqrt(dot(towards, towards)), unit(towards)
            if dot(normal, towards) > 0 and all(
                t.time(point, towards) > distance for t in self.things
            ):
                gleam = max(0.0, dot(bounced, towards)) ** surface.shininess
                total = add(total, tinted(light, surface.diffuse), dot(normal, towards))
                total = add(total, tinted(light, surface.specular), gleam)
        if depth and any(surface.mirror):
            total = add(total, tinted(surface.mirror, self.colour(point, bounced, depth - 1)))
        return total


@dataclass
class View:
    eye: Vector
    right: Vector
    up: Vector
    forward: Vector
    fov: float

    def picture(self, world: World, width: int, height: int, depth: int) -> bytes:
        step, pixels = 2 * tan(radians(self.fov) / 2) / width, bytearray()
        for row in range(height):
            for column in range(width):
                way = add(self.forward, self.right, (column + 0.5 - width / 2) * step)
                way = unit(add(way, self.up, (height / 2 - row - 0.5) * step))
                pixels += bytes(
                    int(255 * min(max(c, 0), 1)) for c in world.colour(self.eye, way, depth)
                )
        return b"P6\n%d %d\n255\n" % (width, height) + pixels


# All that purert needs is below this line.


def draw(path: str) -> bytes:
    with open(path, encoding="utf-8") as file:
        scene = json.load(file)
    things: list[Ball | Wall] = []
    for thing in scene["objects"]:
        m = thing["material"]
        surface = Surface(m["ambient"], m["diffuse"], m["highlight"], m["shine"], m["reflect"])
        if thing["type"] == "sphere":
            things.append(Ball(thing["centre"], thing["radius"], surface))
        elif thing["type"] == "plane":
            things.append(Wall(unit(thing["normal"]), thing["distance"], surface))
    lamps = [
        (each["position"], each["colour"]) for each in scene["lights"] if each["type"] == "point"
    ]
    width, height = scene["size"]
    world = World(things, lamps, scene["background"])
    return View(**scene["camera"]).picture(world, width, height, scene["depth"])


if __name__ == "__main__":
    with open(sys.argv[2], "wb") as out:
        out.write(draw(sys.argv[1]))
