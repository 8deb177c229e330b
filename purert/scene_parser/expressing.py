"""What the formats share when they write a scene in their own words."""

from collections.abc import Iterator
from itertools import combinations
from math import atan, atan2, degrees, radians, tan

from attrs import evolve

from purert.camera import Camera, pixel_step
from purert.errors import PurertError
from purert.physics import (
    Colour,
    Light,
    Point,
    Vector,
    dot,
    length,
    magnitude,
    normalise,
    scale,
)
from purert.scene_parser.document import Statement
from purert.scene_parser.placing import keeping_the_front, rotation_line
from purert.scene_parser.reader import Roles
from purert.shapes import Cone, Cylinder, Ellipsoid, Patch, Plane, Polygon, Shape, Sphere
from purert.shapes import transform as maps
from purert.shapes.transform import Matrix, Transform
from purert.world_base import Scene

_SLIGHT = 1e-9


class Inexpressible(PurertError):
    """The format has no words for something in the scene. The message names it."""


def no_such(shape: Shape) -> Inexpressible:
    name = (
        "polygon with vertex normals" if isinstance(shape, Patch) else type(shape).__name__.lower()
    )
    sides = f" of {len(shape.vertices)} sides" if isinstance(shape, Polygon) else ""
    return Inexpressible(f"it has no {name}{sides}")


def point_lights(scene: Scene) -> tuple[Light, ...]:
    if any(light.distant for light in scene.lights):
        raise Inexpressible("it has no distant light")
    return scene.lights


def fov_across(scene: Scene, axis: str) -> float:
    """The field of view that gives the same picture when it spans another side."""
    spanning = (scene.conventions, evolve(scene.conventions, fov_axis=axis))
    given, wanted = (pixel_step(90.0, scene.size, each) for each in spanning)
    fov = scene.camera.fov
    return fov if given == wanted else 2.0 * degrees(atan(tan(radians(fov) / 2.0) * given / wanted))


def split(colour: Colour) -> tuple[Colour, float]:
    """As a colour within 0 to 1 and a coefficient. Neither is 1 if it need not be, so both count."""
    top = magnitude(colour)
    coefficient = max(top, min(1.0, round(top + 0.08, 2)))
    return (scale(1.0 / coefficient, colour), coefficient) if top else ((1.0, 1.0, 1.0), 0.0)


def ratio(colour: Colour, other: Colour) -> Colour:
    """Channel by channel; 0 where there is nothing to divide by."""
    red, green, blue = (a / b if b else 0.0 for a, b in zip(colour, other, strict=True))
    return red, green, blue


def _frame(camera: Camera) -> Matrix:
    axes = camera.right, camera.up, camera.forward
    skew = [dot(a, b) for a, b in combinations(axes, 2)] + [length(a) - 1.0 for a in axes]
    if max(map(abs, skew)) > 1e-6:
        raise Inexpressible("its camera's axes have length 1, and are square to each other")
    return axes


def right_handed(scene: Scene) -> Scene:
    """The same picture from a right-handed camera."""
    if maps.determinant(_frame(scene.camera)) < 0.0:
        return scene
    if any(obj.material.texture for obj in scene.objects):
        raise Inexpressible("its camera is right-handed, which would mirror the textures")
    return seen_by(Camera(), scene)


def seen_by(camera: Camera, scene: Scene) -> Scene:
    """The scene moved, turned and perhaps mirrored, so that another camera sees the same."""
    old = scene.camera
    into_view = maps.compose(Transform(_frame(old)), maps.translation(scale(-1.0, old.eye)))
    transform = maps.compose(Transform(maps.transpose(_frame(camera)), camera.eye), into_view)
    if transform == maps.IDENTITY:
        return scene

    def lamp(light: Light) -> Light:
        way = Transform(transform.matrix) if light.distant else transform
        spot = light.spot and evolve(
            light.spot, direction=maps.apply(transform.matrix, light.spot.direction)
        )
        return evolve(light, position=maps.move(way, light.position), spot=spot)

    return evolve(
        scene,
        camera=evolve(
            old, eye=camera.eye, right=camera.right, up=camera.up, forward=camera.forward
        ),
        lights=map(lamp, scene.lights),
        objects=(evolve(obj, shape=moved(transform, obj.shape)) for obj in scene.objects),
    )


def resized(scene: Scene, factor: float) -> Scene:
    """The same picture of a world that is so many times as large. A light fades as it did."""

    def lamp(light: Light) -> Light:
        a, b, c = light.attenuation or (0.0, 0.0, 0.0)
        if light.distant:
            return light
        # Where every light fades by the square, only its colour can make up for the distance.
        gain = 1.0 if a or b or not c else factor * factor
        fading = light.attenuation and (a, b / factor, c * gain / factor**2)
        place, colour = scale(factor, light.position), scale(gain, light.colour)
        return evolve(light, position=place, colour=colour, attenuation=fading)

    return evolve(
        scene,
        camera=evolve(scene.camera, eye=scale(factor, scene.camera.eye)),
        lights=map(lamp, scene.lights),
        objects=(
            evolve(obj, shape=moved(maps.IDENTITY, obj.shape, factor)) for obj in scene.objects
        ),
    )


def moved(rigid: Transform, shape: Shape, k: float = 1.0) -> Shape:
    """It is first made k times as large."""

    def at(point: Point) -> Point:
        return maps.move(rigid, scale(k, point))

    def turned(way: Vector) -> Vector:
        return maps.apply(rigid.matrix, way)

    def polygon(flat: Polygon) -> Polygon:
        return Polygon.through(keeping_the_front(rigid, [*map(at, flat.vertices)]))

    match shape:
        case Sphere(centre, radius):
            return evolve(shape, centre=at(centre), radius=k * radius)
        case Ellipsoid(centre, (a, b, c)):
            larger = Transform((scale(k, a), scale(k, b), scale(k, c)))
            return Ellipsoid(at(centre), maps.compose(rigid, larger).matrix)
        case Plane(front, distance):
            return Plane(turned(front), k * distance + dot(turned(front), rigid.offset))
        case Polygon():
            return polygon(shape)
        case Patch(flat, normals):
            return Patch(polygon(flat), tuple(keeping_the_front(rigid, [*map(turned, normals)])))
        case Cone(base, axis, height, radius):
            return evolve(
                shape, base=at(base), axis=turned(axis), height=k * height, radius=k * radius
            )
        case Cylinder(x, z, radius, bottom, top) if turned((0.0, 1.0, 0.0))[1] > 1.0 - _SLIGHT:
            x, y, z = at((x, 0.0, z))
            return Cylinder(x, z, k * radius, k * bottom + y, k * top + y)
    raise Inexpressible("its cylinders stand upright in the view")


def stretched_lines(shape: Ellipsoid, unit_sphere: Statement, roles: Roles) -> Iterator[Statement]:
    """A unit sphere under the translation, the turn and the scaling that make it this shape.

    Jacobi's method turns the shape, about one axis at a time, until its own axes are x, y and z.
    """
    frame, turn = shape.matrix, maps.IDENTITY
    for _ in range(12):
        for axis, (i, j) in enumerate(((1, 2), (2, 0), (0, 1))):
            a, b = frame[i], frame[j]
            uneven = dot(a, a) - dot(b, b)
            angle = degrees(atan(2.0 * dot(a, b) / uneven) / 2.0) if uneven else 45.0
            step = maps.rotation(angle, maps.IDENTITY.matrix[axis])
            turn = maps.compose(turn, step)
            frame = maps.compose(Transform(maps.transpose(step.matrix)), Transform(frame)).matrix
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turn.matrix
    sideways = (zy - yz, xz - zx, yx - xy)
    push, pop = map(Statement, roles.stack)
    yield from (push, Statement("translate", shape.centre))
    if length(sideways) > _SLIGHT:
        angle = degrees(atan2(length(sideways), xx + yy + zz - 1.0))
        yield rotation_line(roles, normalise(sideways), angle)
    yield from (Statement("scale", tuple(map(length, frame))), unit_sphere, pop)
