"""The `.scn` format: five header lines, then lights, spheres and planes."""

import re
from collections.abc import Iterator, Sequence
from types import MappingProxyType

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Conventions, every_value
from purert.errors import Place, SceneError
from purert.physics import BLACK, WHITE, Colour, Light, Material, as_triple, length, multiply, scale
from purert.scene_parser import solids
from purert.scene_parser.document import Document, Statement, summarise
from purert.scene_parser.expressing import fov_across, no_such, point_lights, ratio, seen_by, split
from purert.scene_parser.format import Format, Include, by_keywords
from purert.scene_parser.reader import (
    DEPTH,
    RADIUS,
    SIZE,
    Field,
    Roles,
    Words,
    lines_of,
    read_statement,
    require_once,
    rgb,
    size_in,
    uncommented,
    unknown_keyword,
    within_limits,
    xyz,
)
from purert.shapes import Plane, Sphere
from purert.world import check_scene
from purert.world_base import Object, Scene

_SURFACE = (Field("diffuse", 0.0, 1.0), Field("specular", 0.0, 1.0), *rgb())
LAYOUTS = MappingProxyType(
    {
        "depth": (DEPTH,),
        "fov": (Field("degrees", 1.0, 179.0),),
        "size": SIZE,
        "ambient": rgb(),
        "light": (*xyz(), *rgb()),
        "sphere": (*xyz(), RADIUS, *_SURFACE),
        "plane": (Field("distance"), *xyz("n_"), *_SURFACE),
    }
)
HEADER = ("file", "depth", "fov", "size", "ambient")
CAMERA = Camera(eye=(0.0, 0.0, -1.0), forward=(0.0, 0.0, 1.0))
_STRICT_NUMBERS = re.compile(r"(?: -?[0-9]+(?:\.[0-9]+)?)*")


def parse(text: str, file: str, include: Include) -> Document:
    statements = []
    warnings = []
    for words in within_limits(_records(text, file), FORMAT.roles):
        if words.keyword == "file":
            if not words.rest:
                raise SceneError(words.place, "file has no name; expected one such as picture.ppm")
            statements.append(Statement("file", text=words.rest[0], place=words.place))
        else:
            statements.append(read_statement(words, LAYOUTS[words.keyword]))
            if warning := _spelling_warning(words):
                warnings.append((words.place, warning))
    require_once(statements, HEADER, Place(file, 1))
    for statement, keyword in zip(statements, HEADER, strict=False):
        if statement.keyword != keyword:
            warnings.append((statement.place, f"the strict format starts {', '.join(HEADER)}"))
            break
    return Document(FORMAT.name, tuple(statements), Place(file), summarise(warnings))


def _records(text: str, file: str) -> Iterator[Words]:
    for line, place in lines_of(text, file):
        if words := uncommented(line).split():
            keyword = words[0].lower()
            if keyword == "file":
                # A name may hold blanks and '#', so only a '#' that stands alone ends it.
                name = re.split(r"\s#(?:\s|$)", line[len(keyword) :], maxsplit=1)[0].strip()
                yield Words(keyword, [name] if name else [], place)
            elif keyword in LAYOUTS:
                yield Words(keyword, words[1:], place)
            else:
                raise unknown_keyword(words[0], ("file", *LAYOUTS), place)


def _spelling_warning(words: Words) -> str:
    spelt = " " + " ".join(words.rest)
    if not _STRICT_NUMBERS.fullmatch(spelt):
        return "the strict format spells numbers [-]X or [-]X.X; another spelling was read all the same"
    if words.keyword in ("depth", "size") and "." in spelt:
        return "the strict format spells whole numbers without a point"
    return ""


def build(document: Document) -> tuple[Scene, ...]:
    ambient = document.only("ambient").triple(0)
    parts = [_part(statement, ambient) for statement in document.every("sphere", "plane")]
    scene = Scene(
        objects=solids.objects_of(parts),
        document=document,
        lights=tuple(
            Light(s.triple(0), s.triple(3), place=s.place) for s in document.every("light")
        ),
        camera=evolve(CAMERA, fov=document.only("fov").numbers[0]),
        size=size_in(document.only("size")),
        depth=int(document.only("depth").numbers[0]),
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        output=document.only("file").text,
        place=document.only("file").place,
        warnings=document.warnings + solids.warnings_of(parts),
    )
    return (scene,)


def _part(statement: Statement, ambient: Colour) -> solids.Part:
    diffuse, specular = statement.numbers[4:6]
    colour = statement.triple(6)
    material = Material(
        ambient=multiply(ambient, colour),
        diffuse=scale(diffuse, colour),
        reflect=(specular, specular, specular),
    )
    if statement.keyword == "sphere":
        solid = solids.sphere(statement.triple(0), statement.numbers[3])
    else:
        normal = solids.unit(statement.triple(1), "the plane's normal", statement.place)
        solid = solids.Solid((Plane(normal, statement.numbers[0]),))
    return solids.Part(solid, material, statement.place, colour)


def express(scene: Scene) -> Iterator[Statement]:
    glow = _ambient_light(scene.objects)
    yield Statement("file", text=scene.output or "picture.ppm")
    yield Statement("depth", (scene.depth,))
    yield Statement("fov", (fov_across(scene, FORMAT.conventions.fov_axis),))
    yield Statement("size", scene.size)
    yield Statement("ambient", glow)
    scene = seen_by(CAMERA, scene)
    yield from (Statement("light", light.position + light.colour) for light in point_lights(scene))
    for obj in scene.objects:
        material, colour = obj.material, obj.colour
        if colour == WHITE:
            is_told = any(material.ambient) and all(glow)
            colour = ratio(material.ambient, glow) if is_told else split(material.diffuse)[0]
            colour = colour if any(material.ambient + material.diffuse) or not any(glow) else BLACK
        surface = (max(ratio(material.diffuse, colour)), max(material.reflect), *colour)
        match obj.shape:
            case Sphere(centre, radius):
                yield Statement("sphere", (*centre, radius, *surface))
            case Plane(front, distance):
                yield Statement("plane", (distance / length(front), *front, *surface))
            case shape:
                raise no_such(shape)


def _ambient_light(objects: Sequence[Object]) -> Colour:
    """The one light under which each object's own colour gives its ambient term."""
    if told := [ratio(o.material.ambient, o.colour) for o in objects if o.colour != WHITE]:
        return as_triple(map(max, zip(*told, strict=True)))
    hues = (ratio(obj.material.ambient, obj.material.diffuse) for obj in objects)
    hue = next(filter(all, hues), WHITE)
    return scale(max((max(ratio(o.material.ambient, hue)) for o in objects), default=0.0), hue)


FORMAT = Format(
    name="scn",
    extension=".scn",
    recognise=by_keywords({"file", *LAYOUTS}),
    parse=parse,
    build=build,
    check=check_scene,
    roles=Roles(("sphere", "plane"), ("light",), "size", "depth", "fov", ("file", "ambient")),
    features="RAYS VIEW_ALONG_Z MIRRORS COEFFICIENTS PLANES_BY_DISTANCE OCTREE OBLONG AMBIENT PLANES "
    "LENS DEPTH tabs any-order",
    conventions=Conventions(look="+z"),
    express=express,
    keywords=("file", *LAYOUTS),
    left_open=every_value(
        *("plane_sign", "falloff", "reflect_tint", "ambient_weight", "own_share"),
        *("back_faces", "back_shadows"),
    ),
    in_default_suite=True,
)
