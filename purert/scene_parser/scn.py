"""The `.scn` format: five header lines, then lights, spheres and planes."""

import re
from collections.abc import Iterator
from types import MappingProxyType

from purert.camera import Camera
from purert.conventions import Conventions, Feature
from purert.errors import Place, SceneError
from purert.physics import Colour, Light, Material, multiply, scale
from purert.scene_parser import solids
from purert.scene_parser.dice import Dice, Numbers
from purert.scene_parser.document import Document, Statement, summarise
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
from purert.shapes import Plane
from purert.world import check_scene
from purert.world_base import Scene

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
        lights=tuple(
            Light(s.triple(0), s.triple(3), place=s.place) for s in document.every("light")
        ),
        camera=Camera(
            document.only("fov").numbers[0], eye=(0.0, 0.0, -1.0), forward=(0.0, 0.0, 1.0)
        ),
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


def _random(dice: Dice) -> Iterator[Statement]:
    def surface() -> Numbers:
        return dice.between(0.2, 1.0), dice.perhaps(0.1, 0.8), *dice.several(3, 0.1, 1.0)

    yield Statement("file", text="picture.ppm")
    yield Statement("depth", (dice.whole(0, 3),))
    yield Statement("fov", (dice.whole(40, 90),))
    yield Statement("size", dice.size())
    yield Statement("ambient", dice.several(3, 0.0, 0.3))
    balls = dice.balls(14, 1.0, apart=False)
    for lamp in dice.lamps(1.0, balls):
        yield Statement("light", (*lamp, *dice.several(3, 0.3, 1.0)))
    for ball in balls:
        yield Statement("sphere", (*ball, *surface()))
    if dice.random() < 0.7:  # the wall hides the horizon, where 32-bit floats give out
        tilt, stretch = dice.between(-0.05, 0.05), dice.between(1.0, 2.0)
        yield Statement("plane", (dice.between(-4.0, -3.0), tilt, stretch, 0.0, *surface()))
        yield Statement("plane", (dice.between(11.0, 14.0), tilt, 0.0, 1.0, *surface()))


FORMAT = Format(
    name="scn",
    extension=".scn",
    recognise=by_keywords({"file", *LAYOUTS}),
    parse=parse,
    build=build,
    check=check_scene,
    roles=Roles(("sphere", "plane"), ("light",), "size", "depth", "fov", ("file", "ambient")),
    features=frozenset(
        {
            Feature.RAYS,
            Feature.VIEW_ALONG_Z,
            Feature.MIRRORS,
            Feature.COEFFICIENTS,
            Feature.PLANES_BY_DISTANCE,
            Feature.OCTREE,
        }
    ),
    conventions=Conventions(look="+z"),
    random=_random,
    in_default_suite=True,
)
