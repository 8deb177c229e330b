"""Random scenes, made once in the open model from whatever a format can express."""

from collections.abc import Iterator
from itertools import product
from math import cos, sin, tau

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Feature
from purert.physics import (
    BLACK,
    Colour,
    Light,
    Material,
    Point,
    Spot,
    add,
    add_scaled,
    as_triple,
    length,
    multiply,
    normalise,
    scale,
    subtract,
)
from purert.scene_parser.dice import Dice
from purert.scene_parser.format import Format
from purert.shapes import Cone, Cylinder, Ellipsoid, Plane, Polygon, Shape, Sphere
from purert.shapes import transform as maps
from purert.world_base import Object, Scene
from purert.zbuffer.model import Triangle, TriangleScene

LARGE = 0.15  # the share of the scenes that have hundreds of objects, and many lights
MIDDLE = (0.0, 0.0, -6.0)
Ball = tuple[Point, float]  # the room that one object has to itself


def random_scene(format: Format, dice: Dice) -> Scene:
    is_large = dice.random() < LARGE
    has = format.features.__contains__
    balls = (
        _balls(dice, dice.randint(150, 500), 0.3)
        if is_large
        else _balls(dice, dice.randint(1, 10), 1.5)
    )
    lights = _lights(format, dice, dice.randint(4, 12) if is_large else dice.randint(1, 3), balls)
    bodies = [[_shape(format, dice, *ball)] for ball in balls]
    if is_large and has(Feature.POLYGONS):
        bodies.append(list(mesh(dice, 10, (0.0, 0.0, -11.5), 8.0)))
    if has(Feature.PLANES) and dice.random() < 0.7:
        # The wall hides the floor's horizon, where 32-bit floats give out.
        bodies.append([Plane(normalise((dice.between(-0.05, 0.05), 1.0, 0.0)), -3.9)])
        bodies.append([Plane(normalise((dice.between(-0.05, 0.05), 0.0, 1.0)), -13.0)])
    glow, objects = dice.triple(0.0, 0.3), list[Object]()
    for number, body in enumerate(bodies):
        colour, is_ball = dice.triple(0.1, 1.0), number < len(balls)
        material = _material(dice, colour, glow, may_be_glass=is_ball and has(Feature.GLASS))
        objects += [
            Object(shape, material, len(objects) + n, colour) for n, shape in enumerate(body)
        ]
    camera = Camera(dice.randint(40, 85))
    if has(Feature.CAMERA) and dice.random() < 0.6:
        eye, up = dice.triple(-0.8, 0.8), (dice.between(-0.3, 0.3), 1.0, 0.0)
        camera = Camera(camera.fov, eye, *maps.view_axes(eye, add(MIDDLE, dice.triple(-1, 1)), up))
    return Scene(
        objects,
        lights,
        camera,
        (dice.randint(32, 64), dice.randint(32, 48)),
        dice.triple(0.0, 0.6),
        dice.randint(1, 4),
        format.conventions,
        exposure=dice.between(0.5, 3.0) if has(Feature.EXPOSURE) and dice.random() < 0.3 else None,
    )


def _spot(dice: Dice) -> Point:
    """Mostly in view, and sometimes behind the eye."""
    depth = dice.between(3.5, 9.0) * (-1 if dice.random() < 0.92 else 1)
    return dice.between(-3.0, 3.0), dice.between(-2.0, 2.0), depth


def _is_clear(centre: Point, radius: float, balls: list[Ball]) -> bool:
    return all(length(subtract(centre, other)) > radius + reach + 0.05 for other, reach in balls)


def _balls(dice: Dice, tries: int, largest: float) -> list[Ball]:
    found: list[Ball] = []
    for _ in range(tries):
        centre, radius = _spot(dice), dice.between(largest / 4, largest)
        found += [(centre, radius)] if _is_clear(centre, radius, found) else []
    return found


def _lights(format: Format, dice: Dice, count: int, balls: list[Ball]) -> Iterator[Light]:
    """The first is above the scene, and the others anywhere outside the objects."""
    has = format.features.__contains__
    fading = (dice.between(0.5, 1.0), dice.between(0, 0.04), dice.between(0, 0.04))
    above = (dice.between(-6, 6), dice.between(4.0, 7.0), dice.between(-3, 3))
    for place in (above, *(_spot(dice) for _ in range(count - 1))):
        light = Light(place, scale(min(1.0, 2 / count), dice.triple(0.3, 1.0)))
        if has(Feature.SUNS) and dice.random() < 0.4:
            light = evolve(light, position=subtract(place, MIDDLE), distant=True)
        elif has(Feature.INVERSE_SQUARE):
            reach = length(subtract(place, MIDDLE))
            light = evolve(light, colour=scale(reach * reach, light.colour), attenuation=(0, 0, 1))
        elif has(Feature.SPOT_LIGHTS) and dice.random() < 0.7:
            aim = subtract(add((0.0, 0.0, -10.0), dice.triple(-0.9, 0.9)), place)
            light = evolve(light, spot=Spot(aim, dice.perhaps(0.5, 8.0), dice.randint(50, 180)))
        elif has(Feature.ATTENUATION) and dice.random() < 0.5:
            light = evolve(light, attenuation=fading)
        if _is_clear(place, 0.1, balls):
            yield light


def _material(dice: Dice, colour: Colour, glow: Colour, may_be_glass: bool) -> Material:
    """Every term is there. A format leaves out what it lacks."""
    mirror = dice.perhaps(0.1, 0.5)
    glass = dice.perhaps(0.2, 0.9) * (1.0 - mirror) * may_be_glass
    return Material(
        ambient=multiply(glow, colour),
        diffuse=scale(dice.between(0.4, 1.0) * (1.0 - mirror - glass), colour),
        highlight=dice.triple(0.0, 0.5) if dice.random() < 0.6 else BLACK,
        reflect=(mirror, mirror, mirror),
        transmit=(glass, glass, glass),
        shine=dice.between(1, 60),
        index=dice.between(1.0, 1.7),
    )


def _shape(format: Format, dice: Dice, centre: Point, radius: float) -> Shape:
    (x, y, z), has = centre, format.features.__contains__
    turn = maps.rotation(dice.between(-70, 70), (*dice.triple(-1, 1)[:2], 0.5))
    options: list[Shape] = [Sphere(centre, radius)] * 2
    if has(Feature.ELLIPSOIDS):
        stretch = maps.scaling(scale(radius, dice.triple(0.4, 1.0)))
        options.append(Ellipsoid(centre, maps.compose(turn, stretch).matrix))
    if has(Feature.POLYGONS):
        # One of many sides stays flat only if rounding leaves its z alone. It may be concave.
        count = dice.randint(3, 7) if has(Feature.MANY_SIDES) else 3
        spokes = [(tau * k / count, radius * dice.between(0.5, 1.3)) for k in range(count)]
        outline = [(reach * cos(angle), reach * sin(angle), 0.0) for angle, reach in spokes]
        tilt = turn if count == 3 else maps.IDENTITY
        options.append(Polygon.through([add(centre, maps.move(tilt, p)) for p in outline]))
    if has(Feature.CONES):
        options.append(Cone.between(centre, radius / 2, (x, y + radius / 2, z), radius / 5))
    if has(Feature.CYLINDERS):
        options.append(Cylinder(x, z, 0.7 * radius, y - 0.7 * radius, y + 0.5 * radius))
    return dice.choice(options)


def mesh(dice: Dice, cells: int, centre: Point, side: float) -> Iterator[Polygon]:
    """A crumpled square sheet that faces +z, with two triangles to a cell."""
    step = side / cells
    corner = {
        (i, j): add(
            centre, scale(step, add((i - cells / 2, j - cells / 2, 0.0), dice.triple(-0.2, 0.2)))
        )
        for i, j in product(range(cells + 1), repeat=2)
    }
    for i, j in product(range(cells), repeat=2):
        yield Polygon.through([corner[i, j], corner[i + 1, j], corner[i + 1, j + 1]])
        yield Polygon.through([corner[i, j], corner[i + 1, j + 1], corner[i, j + 1]])


def random_solids(format: Format, dice: Dice) -> TriangleScene:
    """Closed solids that cut through one another, each an octahedron with its corners shaken."""
    count = dice.randint(20, 40) if dice.random() < LARGE else dice.randint(1, 4)
    triangles = []
    for _ in range(count):
        centre = dice.triple(100.0, 200.0 + 10 * count)
        tips = {
            (axis, way): add_scaled(
                add(centre, dice.triple(-25, 25)), way * dice.between(50, 110), along
            )
            for axis, along in enumerate(maps.IDENTITY.matrix)
            for way in (-1, 1)
        }
        for x, y, z in product((-1, 1), repeat=3):
            a, b, c = tips[0, x], tips[1, y], tips[2, z]
            colour = as_triple(dice.randint(10, 255) for _ in range(3))
            triangles.append(Triangle((a, b, c) if x * y * z > 0 else (a, c, b), colour))
    return TriangleScene(tuple(triangles), (*dice.triple(-1.0, 1.0)[:2], dice.between(-1.0, -0.2)))
