"""The `.cli` format, from a document to scenes: run the commands, with their matrix stack."""

from collections.abc import Callable, Mapping
from itertools import accumulate
from pathlib import PurePath
from types import MappingProxyType

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Value
from purert.errors import Place, SceneError
from purert.limits import MIN_LENGTH
from purert.physics import Light, Material, Point, Vector
from purert.scene_parser import placing, solids
from purert.scene_parser.cli_dialects import DIALECTS, ROLES
from purert.scene_parser.document import Document, Statement
from purert.shapes import Cylinder
from purert.shapes.transform import IDENTITY
from purert.world_base import Scene

Values = Mapping[str, float]


def build(document: Document) -> tuple[Scene, ...]:
    """The scene as it stands at each `write`, or at the end if there is none."""
    name = document.format
    scene = Scene(
        depth=DIALECTS[name].depth,
        conventions=DIALECTS[name].conventions,
        format=name,
        size_is_free=True,
        place=document.place,
        document=document,
    )
    stack: placing.Stack = (IDENTITY, None)
    material: Material | None = None
    parts: list[solids.Part] = []
    vertices: list[Point] = []
    begun: Place | None = None
    written: list[tuple[Scene, int]] = []

    def add(solid: solids.Solid, place: Place) -> None:
        if material is None:
            command = "diffuse" if "diffuse" in DIALECTS[name].commands else "surface"
            raise SceneError(place, f"this object has no material; expected '{command}' before it")
        parts.append(solids.Part(solid, material, place, transformed=stack[0] is not IDENTITY))

    for at, statement in enumerate(document.statements):
        values, place, top = values_of(statement, name), statement.place, stack[0]
        if begun and statement.keyword in ("begin", "write", "sphere", "cylinder"):
            raise SceneError(place, f"the polygon of line {begun.line} is open; expected 'end'")
        match statement.keyword:
            case "push" | "pop" | "translate" | "scale" | "rotate" | "lookat":
                stack = placing.restacked(stack, statement, ROLES)
            case "fov":
                scene = evolve(scene, camera=Camera(values["angle"]))
            case "bg" | "background":
                scene = evolve(scene, background=statement.triple(0))
            case "light" | "point_light":
                light = Light(
                    placing.moved(top, _point(values), place), _rgb(values, "", 1.0), place=place
                )
                scene = evolve(scene, lights=(*scene.lights, light))
            case "surface" | "diffuse":
                material = _material(values, place)
            case "sphere":
                add(placing.sphere(top, _point(values), values["radius"], place), place)
            case "cylinder":
                add(_cylinder(values, place), place)
            case "begin":
                begun, vertices = place, []
            case "vertex" | "end" if begun is None:
                raise SceneError(
                    place, f"{statement.keyword} is outside a polygon; expected 'begin' first"
                )
            case "vertex":
                vertices.append(placing.moved(top, _point(values), place))
            case "end" if begun:
                add(solids.polygon(placing.keeping_the_front(top, vertices), begun), begun)
                begun = None
            case "write":
                output = (
                    statement.text if PurePath(statement.text).suffix else statement.text + ".ppm"
                )
                so_far = evolve(document, statements=document.statements[: at + 1])
                written.append(
                    (evolve(scene, output=output, place=place, document=so_far), len(parts))
                )
    if begun:
        raise SceneError(begun, "this polygon is never closed; expected 'end'")

    written = written or [(scene, len(parts))]
    warnings = solids.warnings_of(parts)
    if unseen := parts[written[-1][1] :]:
        warnings += (
            f"{unseen[0].place}: this object comes after the last write, so it is in no picture",
        )
    by_part = solids.objects_by_part(parts)
    objects = tuple(obj for own in by_part for obj in own)
    ends = [0, *accumulate(map(len, by_part))]
    return tuple(
        evolve(scene, objects=objects[: ends[count]], warnings=warnings) for scene, count in written
    )


def _with_index(document: Document, index: Value) -> Document:
    def with_index(surface: Statement) -> tuple[float, ...]:
        is_unsaid = len(surface.numbers) == 12 and surface.numbers[-1]
        return (*surface.numbers, float(str(index))) if is_unsaid else surface.numbers

    return document.changed("surface", with_index)


def _lights_first(document: Document, _: Value) -> Document:
    """Before any transform."""
    return document.without("light").inserted(0, *document.every("light"))


def _cleared(document: Document, how: Value) -> Document:
    gone = ("write", "sphere", "begin", "vertex", "end", *["light"] * (how == "empty"))
    writes = [at for at, s in enumerate(document.statements) if s.keyword == "write"]
    start = writes[-2] + 1 if len(writes) > 1 else 0
    kept = (s for s in document.statements[:start] if s.keyword not in gone)
    return document.saying((*kept, *document.statements[start:]))


REREADINGS: Mapping[str, Callable[[Document, Value], Document]] = MappingProxyType(
    {"after_write": _cleared, "default_index": _with_index, "light_matrix": _lights_first}
)


def values_of(statement: Statement, dialect: str) -> Values:
    """A statement's numbers by name, whatever order the dialect writes them in."""
    for layout in DIALECTS[dialect].commands[statement.keyword]:
        if len(layout) == len(statement.numbers):
            return {field.name: n for field, n in zip(layout, statement.numbers, strict=True)}
    return {}


def _rgb(values: Values, prefix: str, default: float = 0.0) -> Vector:
    red, green, blue = (values.get(prefix + name, default) for name in ("red", "green", "blue"))
    return red, green, blue


def _material(values: Values, place: Place) -> Material:
    reflect, transmit = values.get("Refl", 0.0), values.get("Trans", 0.0)
    material = Material(
        ambient=_rgb(values, "Ka "),
        diffuse=_rgb(values, "Kd "),
        highlight=_rgb(values, "Ks "),
        reflect=(reflect, reflect, reflect),
        transmit=(transmit, transmit, transmit),
        shine=values.get("shine", 1.0),
    )
    return solids.with_index(material, values.get("index", 1.0), place)


def _point(values: Values) -> Point:
    return values["x"], values["y"], values["z"]


def _cylinder(values: Values, place: Place) -> solids.Solid:
    radius, bottom, top = values["radius"], values["ymin"], values["ymax"]
    if radius < MIN_LENGTH or bottom >= top:
        raise SceneError(
            place, "the cylinder is empty; expected a radius above 0, and ymin below ymax"
        )
    return solids.Solid((Cylinder(values["x"], values["z"], radius, bottom, top),))
