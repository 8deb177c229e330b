"""Eric Haines's Neutral File Format."""

from collections.abc import Iterator
from itertools import chain
from math import sqrt
from types import MappingProxyType

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Conventions, every_value
from purert.errors import Place, SceneError
from purert.limits import MAX_MAGNITUDE, MAX_STATEMENTS, MIN_LENGTH
from purert.physics import (
    BLACK,
    Light,
    Material,
    add,
    add_scaled,
    length,
    normalise,
    scale,
    subtract,
)
from purert.scene_parser import placing, solids
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.expressing import fov_across, no_such, point_lights, right_handed, split
from purert.scene_parser.format import Format, Include, by_keywords
from purert.scene_parser.reader import (
    FOV,
    INDEX,
    RADIUS,
    SHINE,
    SIZE,
    Field,
    Roles,
    Words,
    lines_of,
    read_numbers,
    read_statement,
    records_of,
    require_once,
    rgb,
    size_in,
    uncommented,
    weight,
    within_limits,
    xyz,
)
from purert.shapes import Cone, Patch, Polygon, Sphere
from purert.world_base import Scene

_COLOUR = rgb(high=MAX_MAGNITUDE)
_XYZ = xyz()
_NORMAL = xyz("normal ")
_COUNT = Field("vertex count", 3, MAX_STATEMENTS, True)
LAYOUTS = MappingProxyType(
    {
        "v": ((),),
        "from": (_XYZ,),
        "at": (_XYZ,),
        "up": (_XYZ,),
        "angle": ((FOV,),),
        "hither": ((Field("distance"),),),
        "resolution": (SIZE,),
        "b": (_COLOUR,),
        "l": (_XYZ, (*_XYZ, *_COLOUR)),
        "f": ((*_COLOUR, weight("Kd"), weight("Ks"), SHINE, weight("T"), INDEX),),
        "s": ((*_XYZ, RADIUS),),
        "c": ((*xyz("base "), Field("base radius"), *xyz("apex "), Field("apex radius")),),
    }
)
KEYWORDS = (*LAYOUTS, "p", "pp")


def parse(text: str, file: str, include: Include) -> Document:
    lines = ((uncommented(line), place) for line, place in lines_of(text, file))
    statements = tuple(map(_read, within_limits(records_of(lines, KEYWORDS), FORMAT.roles)))
    require_once(statements, ("v", "from", "at", "up", "angle", "resolution"), Place(file, 1))
    return Document(FORMAT.name, statements, Place(file))


def _read(words: Words) -> Statement:
    keyword, rest, place = words
    if keyword in LAYOUTS:
        return read_statement(words, *LAYOUTS[keyword])
    count = int(read_statement(Words(keyword, rest[:1], place), (_COUNT,)).numbers[0])
    vertex = _XYZ if keyword == "p" else _XYZ + _NORMAL
    if len(rest) - 1 != count * len(vertex):
        raise SceneError(
            place,
            f"{keyword} {count} is followed by {len(rest) - 1} numbers; expected {count * len(vertex)}",
        )
    return Statement(keyword, read_numbers(words, (_COUNT, *vertex * count)), "", place)


def build(document: Document) -> tuple[Scene, ...]:
    lamps = document.every("l")
    level = sqrt(max(1, len(lamps))) / (2 * max(1, len(lamps)))
    parts = []
    material = None
    for statement in document.every("f", "s", "c", "p", "pp"):
        if statement.keyword == "f":
            material = _material(statement, level)
        elif material is None:
            raise SceneError(statement.place, "this object has no material; expected 'f' before it")
        else:
            parts.append(solids.Part(_solid(statement), material, statement.place))
    backgrounds = document.every("b")
    scene = Scene(
        objects=solids.objects_of(parts),
        lights=tuple(
            Light(
                s.triple(0), s.triple(3) if s.numbers[3:] else (level, level, level), place=s.place
            )
            for s in lamps
        ),
        camera=_camera(document),
        size=size_in(document.only("resolution")),
        background=backgrounds[-1].triple(0) if backgrounds else BLACK,
        depth=4,
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        place=document.place,
        warnings=solids.warnings_of(parts),
    )
    return (scene,)


def _camera(document: Document) -> Camera:
    numbers = (n for key in ("from", "at", "up", "angle") for n in document.only(key).numbers)
    return placing.camera(evolve(document.only("v"), numbers=tuple(numbers)))


def _material(fill: Statement, level: float) -> Material:
    kd, ks, shine, transmit, index = fill.numbers[3:]
    material = Material(
        ambient=scale(level * kd, fill.triple(0)),
        diffuse=scale(kd, fill.triple(0)),
        highlight=(ks, ks, ks),
        reflect=(ks, ks, ks),
        transmit=(transmit, transmit, transmit),
        shine=shine,
    )
    return solids.with_index(material, index, fill.place)


def _solid(statement: Statement) -> solids.Solid:
    numbers, place = statement.numbers, statement.place
    if statement.keyword == "p":
        return solids.polygon([statement.triple(at) for at in range(1, len(numbers), 3)], place)
    if statement.keyword == "pp":
        starts = range(1, len(numbers), 6)
        normals = [normalise(statement.triple(at + 3)) for at in starts]
        return solids.polygon([statement.triple(at) for at in starts], place, normals)
    radii = numbers[3::4]
    if max(map(abs, radii)) < MIN_LENGTH:
        return solids.NO_RADIUS
    inward = min(radii) < 0.0
    if statement.keyword == "s":
        return solids.Solid((Sphere(statement.triple(0), abs(radii[0]), inward),))
    base, apex = statement.triple(0), statement.triple(4)
    if inward and max(radii) > 0.0:
        raise SceneError(
            place, "the cone's radii differ in sign; expected both or neither negative"
        )
    if length(subtract(apex, base)) <= 1e-12 * max(map(abs, radii)):
        raise SceneError(place, "the cone's base and apex are the same point; expected an axis")
    return solids.Solid((Cone.between(base, abs(radii[0]), apex, abs(radii[1]), inward),))


def express(scene: Scene) -> Iterator[Statement]:
    scene = right_handed(scene)
    camera = scene.camera
    yield Statement("v")
    yield Statement("from", camera.eye)
    yield Statement("at", add(camera.eye, camera.forward))
    yield Statement("up", camera.up)
    yield Statement("angle", (fov_across(scene, FORMAT.conventions.fov_axis),))
    yield Statement("hither", (0.01,))
    yield Statement("resolution", scene.size)
    yield Statement("b", scene.background)
    yield from (Statement("l", light.position + light.colour) for light in point_lights(scene))
    fill = None
    for obj in scene.objects:
        m, (colour, weight) = obj.material, split(obj.material.diffuse)
        gloss = max(m.highlight + m.reflect), m.shine, max(m.transmit), m.index
        if fill != (fill := Statement("f", (*colour, weight, *gloss))):
            yield fill
        match obj.shape:
            case Sphere(centre, radius, inward):
                yield Statement("s", (*centre, -radius if inward else radius))
            case Cone(base, axis, height, radius, slope, inward):
                apex, sign = add_scaled(base, height, axis), -1.0 if inward else 1.0
                narrowed = max(0.0, radius + slope * height)
                yield Statement("c", (*base, sign * radius, *apex, sign * narrowed))
            case Polygon(vertices):
                yield Statement("p", (len(vertices), *chain(*vertices)))
            case Patch(Polygon(vertices), normals):
                corners = (a + b for a, b in zip(vertices, normals, strict=True))
                yield Statement("pp", (len(vertices), *chain(*corners)))
            case shape:
                raise no_such(shape)


FORMAT = Format(
    name="nff",
    extension=".nff",
    recognise=by_keywords(KEYWORDS),
    parse=parse,
    build=build,
    roles=Roles(
        ("s", "c", "p", "pp"),
        ("l",),
        "resolution",
        angle="angle",
        frame=("v", "from", "at", "up", "hither"),
    ),
    features="RAYS HIGHLIGHTS MIRRORS GLASS CAMERA OBLONG BACKGROUND POLYGONS MANY_SIDES SMOOTH "
    "CONES LENS INSIDE exponents comments blank-lines tabs",
    conventions=Conventions(pixel="span"),
    express=express,
    keywords=KEYWORDS,
    left_open=every_value("back_faces", "glass_shadow", "total_reflection"),
)
