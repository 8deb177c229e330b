"""The `.test` format of UC San Diego's CSE 167: a matrix stack, and triangles from a vertex list."""

import re
from collections.abc import Iterator
from types import MappingProxyType

from purert.camera import Size
from purert.conventions import Conventions, every_value
from purert.errors import Place, SceneError, quoted
from purert.limits import MAX_MAGNITUDE
from purert.physics import BLACK, Light, Material, Point, Vector, add, normalise
from purert.scene_parser import placing, solids
from purert.scene_parser.document import Document, Statement, summarise
from purert.scene_parser.expressing import fov_across, no_such, right_handed, stretched_lines
from purert.scene_parser.format import CERTAIN, Format, Include
from purert.scene_parser.lines import (
    INDICES,
    State,
    case_warnings,
    commands_in,
    positions,
    without_unused,
)
from purert.scene_parser.reader import (
    DEPTH,
    FOV,
    RADIUS,
    SHINE,
    SIZE,
    Field,
    Roles,
    read_name,
    read_statement,
    rgb,
    size_in,
    unknown_keyword,
    within_limits,
    xyz,
)
from purert.shapes import Ellipsoid, Patch, Polygon, Sphere
from purert.shapes import transform as maps
from purert.shapes.transform import IDENTITY, Transform
from purert.world_base import Scene

_COLOUR = rgb("", -MAX_MAGNITUDE, MAX_MAGNITUDE)
_COUNT = (Field("count", 0, 1e9, True),)
LAYOUTS = MappingProxyType(
    {
        "size": SIZE,
        "camera": (*xyz("eye "), *xyz("target "), *xyz("up "), FOV),
        "maxdepth": (DEPTH,),
        "sphere": (*xyz(), RADIUS),
        "vertex": xyz(),
        "tri": INDICES,
        "vertexnormal": (*xyz(), *xyz("normal ")),
        "trinormal": INDICES,
        "maxverts": _COUNT,
        "maxvertnorms": _COUNT,
        "translate": xyz(),
        "scale": xyz(),
        "rotate": (*xyz("axis "), Field("angle")),
        "pushTransform": (),
        "popTransform": (),
        "point": (*xyz(), *_COLOUR),
        "directional": (*xyz(), *_COLOUR),
        "attenuation": tuple(Field(name, 0.0) for name in ("constant", "linear", "quadratic")),
        "ambient": _COLOUR,
        "emission": _COLOUR,
        "diffuse": _COLOUR,
        "specular": rgb("", -10.0, 10.0),  # it weighs a bounce
        "shininess": (SHINE,),
    }
)
_PATH_TRACER = (
    "integrator quadLight lightsamples lightstratify spp nexteventestimation russianroulette "
    "importancesampling brdf roughness gamma"
)
REFUSED = MappingProxyType(
    dict.fromkeys(
        ("light", "teapot", "cube"), "belongs to the OpenGL homework, not to the ray tracer"
    )
    | dict.fromkeys(
        _PATH_TRACER.split(), "belongs to CSE 168's path tracer, which purert does not draw"
    )
)
DEFAULT_DEPTH, DEFAULT_AMBIENT, NO_ATTENUATION = 5, (0.2, 0.2, 0.2), (1.0, 0.0, 0.0)


def recognise(text: str, words: list[str]) -> int:
    words_anywhere = text.lower()

    def has(keyword: str, count: int) -> bool:
        line = rf"(?:^|[\r\n])[ \t]*{keyword}(?:[ \t]+[-+.\deE]+){{{count}}}[ \t]*(?:#|[\r\n]|$)"
        return keyword in words_anywhere and re.search(line, text, re.IGNORECASE) is not None

    return CERTAIN if has("camera", 10) and has("size", 2) else 0


def parse(text: str, file: str, include: Include) -> Document:
    statements = []
    known = (*LAYOUTS, "output")
    for words in within_limits(commands_in(text, file, (*known, *REFUSED)), FORMAT.roles):
        if words.keyword in LAYOUTS:
            statements.append(read_statement(words, LAYOUTS[words.keyword]))
        elif words.keyword == "output":
            statements.append(read_name(words, "a name"))
        elif words.keyword in REFUSED:
            raise SceneError(words.place, f"{quoted(words.keyword)} {REFUSED[words.keyword]}")
        else:
            raise unknown_keyword(words.keyword, known, words.place)
    document = Document(
        FORMAT.name, tuple(statements), Place(file), summarise(case_warnings(text, statements))
    )
    for keyword in ("size", "camera"):
        if not document.last(keyword):
            raise SceneError(Place(file, 1), f"'{keyword}' is missing; expected it once")
    return document


def build(document: Document) -> tuple[Scene, ...]:
    stack: placing.Stack = (IDENTITY, None)
    values: dict[str, Statement] = {}  # the latest of each command that describes a material
    material = _material(values)
    lists: dict[str, list[Statement]] = {"vertex": [], "vertexnormal": []}
    parts: list[solids.Part] = []
    lights: list[Light] = []
    attenuation, idle = NO_ATTENUATION, None
    for statement in document.statements:
        keyword, place, top = statement.keyword, statement.place, stack[0]
        match keyword:
            case "vertex" | "vertexnormal":
                lists[keyword].append(statement)
            case "tri" | "trinormal" | "sphere":
                solid = _solid(
                    statement, top, lists["vertex" if keyword == "tri" else "vertexnormal"]
                )
                parts.append(solids.Part(solid, material, place, transformed=top is not IDENTITY))
            case "scale" if 0.0 in statement.numbers:
                raise SceneError(
                    place, "a scale factor is 0; expected none, as it flattens everything"
                )
            case "pushTransform" | "popTransform" | "translate" | "scale" | "rotate":
                stack = placing.restacked(stack, statement, FORMAT.roles)
            case "ambient" | "emission" | "diffuse" | "specular" | "shininess":
                values[keyword] = statement
                material = _material(values)
            case "attenuation":
                if (attenuation := statement.triple(0)) == BLACK:
                    raise SceneError(place, "the attenuation is all zero; expected such as 1 0 0")
                idle = place
            case "point":
                position = placing.moved(top, statement.triple(0), place)
                fading = None if attenuation == NO_ATTENUATION else attenuation
                lights.append(Light(position, statement.triple(3), None, place, False, fading))
                idle = None
            case "directional":
                way = solids.unit(
                    maps.apply(top.matrix, statement.triple(0)), "the direction", place
                )
                lights.append(Light(way, statement.triple(3), None, place, distant=True))
    unused = (
        (f"{idle}: no point light follows this attenuation, so it has no effect",) if idle else ()
    )
    depth, output = document.last("maxdepth"), document.last("output")
    scene = Scene(
        objects=solids.objects_of(parts),
        lights=lights,
        document=document,
        camera=placing.camera(document.every("camera")[-1]),
        size=size_in(document.every("size")[-1]),
        depth=int(depth.numbers[0]) if depth else DEFAULT_DEPTH,
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        output=output.text if output else None,
        place=(output or document).place,
        warnings=document.warnings + solids.warnings_of(parts) + unused,
    )
    return (scene,)


def _material(values: dict[str, Statement]) -> Material:
    def colour(name: str, default: Vector = BLACK) -> Vector:
        return values[name].triple(0) if name in values else default

    return Material(
        ambient=add(colour("ambient", DEFAULT_AMBIENT), colour("emission")),
        diffuse=colour("diffuse"),
        highlight=colour("specular"),
        reflect=colour("specular"),
        shine=values["shininess"].numbers[0] if "shininess" in values else 1.0,
    )


def _solid(statement: Statement, top: Transform, vertices: list[Statement]) -> solids.Solid:
    place = statement.place
    if statement.keyword == "sphere":
        return placing.sphere(top, statement.triple(0), statement.numbers[3], place)
    corners = [vertices[at] for at in positions(statement, len(vertices), first=0)]
    points: list[Point] = [corner.triple(0) for corner in corners]
    normals: list[Vector] = []
    if top is not IDENTITY:
        points = placing.keeping_the_front(top, [placing.moved(top, p, place) for p in points])
    if statement.keyword == "trinormal" and maps.determinant(top.matrix):
        carried = maps.transpose(maps.invert(top.matrix))
        normals = [normalise(maps.apply(carried, corner.triple(3))) for corner in corners]
        normals = placing.keeping_the_front(top, normals)
    # Meshes often hold a triangle of no area, and the course takes no notice.
    return solids.Solid(solids.polygon(points, place, normals).shapes)


def _tidy(document: Document) -> Document:
    smooth = without_unused("vertexnormal", ("trinormal",), 0, document)
    return without_unused("vertex", ("tri",), 0, smooth)


def _undrawn(size: Size) -> list[tuple[int, int]]:
    """The course's renderer skips the first pixel of each half of the bottom row."""
    width, height = size
    return [(0, height - 1), (width // 2, height - 1)]


def express(scene: Scene) -> Iterator[Statement]:
    """Every value of a material is given, so that no default is leant on."""
    scene = right_handed(scene)
    camera, fov = scene.camera, fov_across(scene, FORMAT.conventions.fov_axis)
    yield Statement("size", scene.size)
    yield Statement("maxdepth", (scene.depth,))
    yield Statement("output", text=scene.output or "picture.png")
    yield Statement("camera", (*camera.eye, *add(camera.eye, camera.forward), *camera.up, fov))
    for keyword, kind in (("maxverts", Polygon), ("maxvertnorms", Patch)):
        if count := sum(isinstance(obj.shape, kind) for obj in scene.objects):
            yield Statement(keyword, (3 * count,))
    state = State(attenuation=NO_ATTENUATION)
    for light in scene.lights:
        if not light.distant:
            yield from state.set(attenuation=light.attenuation or NO_ATTENUATION)
        yield Statement("directional" if light.distant else "point", light.position + light.colour)
    for obj in scene.objects:
        m = obj.material
        specular = m.highlight if any(m.highlight) else m.reflect
        yield from state.set(ambient=m.ambient, emission=BLACK, diffuse=m.diffuse)
        yield from state.set(specular=specular, shininess=(m.shine,))
        match obj.shape:
            case Sphere(centre, radius):
                yield Statement("sphere", (*centre, radius))
            case Ellipsoid():
                yield from stretched_lines(
                    obj.shape, Statement("sphere", (0, 0, 0, 1)), FORMAT.roles
                )
            case Polygon(vertices) if len(vertices) == 3:
                yield from (Statement("vertex", vertex) for vertex in vertices)
                yield Statement("tri", state.numbered("vertex", 0))
            case Patch(Polygon(vertices), normals) if len(vertices) == 3:
                yield from (
                    Statement("vertexnormal", a + b) for a, b in zip(vertices, normals, strict=True)
                )
                yield Statement("trinormal", state.numbered("vertexnormal", 0))
            case shape:
                raise no_such(shape)


FORMAT = Format(
    name="ucsd",
    extension=".test",
    recognise=recognise,
    parse=parse,
    build=build,
    roles=Roles(
        ("sphere", "tri", "trinormal"),
        ("point", "directional"),
        "size",
        "maxdepth",
        "camera",
        frame=("output", "maxverts", "maxvertnorms", "vertex", "vertexnormal"),
        stack=("pushTransform", "popTransform"),
        whole_numbers=("tri", "trinormal", "maxverts", "maxvertnorms"),
    ),
    tidy=_tidy,
    features="RAYS HIGHLIGHTS MIRRORS CAMERA OBLONG AMBIENT POLYGONS SMOOTH ELLIPSOIDS SUNS "
    "ATTENUATION LENS DEPTH INSIDE COLOURED_MIRRORS UNBOUNDED any-order default-depth "
    "exponents bare-points comments blank-lines tabs",
    conventions=Conventions(fov_axis="y", highlight="blinn"),
    left_open={
        "clamp": ("at_end", "every_ray"),
        **every_value("back_faces", "back_shadows", "highlight_behind"),
    },
    fixed=(
        "pixel",
        "fov_axis",
        "highlight",
        "highlight_view",
        "falloff",
        "gamma",
        "last_ray",
        "own_share",
    ),
    express=express,
    keywords=("output", *LAYOUTS),
    undrawn=_undrawn,
)
