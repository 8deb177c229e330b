"""Eric Haines's Neutral File Format."""

from collections.abc import Iterator
from math import sqrt
from types import MappingProxyType

from purert.camera import Camera
from purert.conventions import Conventions, Feature
from purert.errors import Place, SceneError
from purert.limits import MAX_MAGNITUDE, MAX_STATEMENTS, MIN_LENGTH
from purert.physics import BLACK, Light, Material, length, normalise, scale, subtract
from purert.scene_parser import solids
from purert.scene_parser.dice import Dice
from purert.scene_parser.document import Document, Statement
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
from purert.shapes import Cone, Sphere
from purert.shapes.transform import view_axes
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
    eye, target, up = (document.only(keyword).triple(0) for keyword in ("from", "at", "up"))
    try:
        return Camera(document.only("angle").numbers[0], eye, *view_axes(eye, target, up))
    except ValueError as error:
        raise SceneError(document.only("v").place, str(error)) from None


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


def _random(dice: Dice) -> Iterator[Statement]:
    yield Statement("v")
    yield Statement("from", dice.several(3, -1, 1))
    yield Statement("at", (0.0, 0.0, -6.0))
    yield Statement("up", (0.0, 1.0, 0.0))
    yield Statement("angle", (dice.whole(40, 90),))
    yield Statement("hither", (0.01,))
    yield Statement("resolution", dice.size())
    yield Statement("b", dice.several(3, 0.0, 0.6))
    balls = dice.balls(10, -1.0, apart=True)
    yield from (Statement("l", lamp) for lamp in dice.lamps(-1.0, balls))
    for x, y, z, radius in balls:
        gloss = dice.perhaps(0.1, 0.5), dice.whole(1, 60), dice.perhaps(0.2, 0.8)
        yield Statement("f", (*dice.several(4, 0.2, 1.0), *gloss, dice.between(1.0, 1.7)))
        outline = dice.outline((x, y, z))
        apex = round(x + 0.5, 2), round(y + 1.5, 2), z, dice.perhaps(0.1, 1.0)
        yield dice.choice(
            (
                Statement("s", (x, y, z, radius)),
                Statement("c", (x, y, z, radius, *apex)),
                Statement("p", (len(outline), *(n for vertex in outline for n in vertex))),
            )
        )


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
    features=frozenset({Feature.RAYS, Feature.HIGHLIGHTS, Feature.MIRRORS, Feature.GLASS}),
    conventions=Conventions(pixel="span"),
    random=_random,
)
