"""A scene in the words of a `.cli` dialect."""

from collections.abc import Iterator, Mapping, Sequence

from purert.camera import Camera
from purert.physics import ORIGIN, Material, Point, add
from purert.scene_parser.cli_dialects import ROLES, Dialect
from purert.scene_parser.document import Statement
from purert.scene_parser.expressing import (
    fov_across,
    no_such,
    point_lights,
    right_handed,
    seen_by,
    stretched_lines,
)
from purert.shapes import Cylinder, Ellipsoid, Polygon, Sphere
from purert.world_base import Scene

_RGB = ("red", "green", "blue")


def express(dialect: Dialect, scene: Scene) -> Iterator[Statement]:
    commands = dialect.commands

    def command(keywords: str, values: Mapping[str, float]) -> Statement:
        """Whichever of the keywords this dialect has, with the values in the dialect's order."""
        keyword = next(keyword for keyword in keywords.split() if keyword in commands)
        return Statement(keyword, tuple(values[field.name] for field in commands[keyword][-1]))

    def sphere(centre: Point, radius: float) -> Statement:
        return command("sphere", _named("xyz", centre) | {"radius": radius})

    yield Statement("fov", (fov_across(scene, dialect.conventions.fov_axis),))
    yield command("bg background", _named(_RGB, scene.background))
    scene = right_handed(scene) if "lookat" in commands else seen_by(Camera(), scene)
    if (camera := scene.camera) != Camera(camera.fov):
        yield Statement("lookat", (*camera.eye, *add(camera.eye, camera.forward), *camera.up))
    for light in point_lights(scene):
        yield command(
            "light point_light", _named("xyz", light.position) | _named(_RGB, light.colour)
        )
    surface = None
    for obj in scene.objects:
        if surface != (surface := command("surface diffuse", _values(obj.material))):
            yield surface
        match obj.shape:
            case Sphere(centre, radius):
                yield sphere(centre, radius)
            case Polygon(vertices):
                yield Statement("begin")
                yield from (Statement("vertex", vertex) for vertex in vertices)
                yield Statement("end")
            case Ellipsoid() if "scale" in commands:
                yield from stretched_lines(obj.shape, sphere(ORIGIN, 1.0), ROLES)
            case Cylinder(x, z, radius, bottom, top) if "cylinder" in commands:
                yield Statement("cylinder", (radius, x, z, bottom, top))
            case shape:
                raise no_such(shape)
    yield Statement("write", text=scene.output or dialect.picture)


def _named(names: Sequence[str], numbers: Sequence[float], prefix: str = "") -> dict[str, float]:
    return {prefix + name: number for name, number in zip(names, numbers, strict=True)}


def _values(material: Material) -> dict[str, float]:
    numbers = (material.shine, max(material.reflect), max(material.transmit), material.index)
    return (
        _named(_RGB, material.ambient, "Ka ")
        | _named(_RGB, material.diffuse, "Kd ")
        | _named(_RGB, material.highlight, "Ks ")
        | _named(("shine", "Refl", "Trans", "index"), numbers)
    )
