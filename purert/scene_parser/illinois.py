"""The ray tracer's scenes of CS 418 at the University of Illinois, which start with `png`."""

from collections.abc import Iterator
from functools import partial
from math import atan, degrees, radians, tan
from types import MappingProxyType

from purert.camera import Camera
from purert.conventions import Conventions, features
from purert.errors import Place, SceneError, quoted
from purert.limits import MAX_MAGNITUDE, MIN_LENGTH
from purert.physics import (
    BLACK,
    ORIGIN,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    as_triple,
    cross,
    dot,
    length,
    multiply,
    normalise,
    scale,
    subtract,
)
from purert.scene_parser import solids
from purert.scene_parser.document import Document, Statement, summarise
from purert.scene_parser.expressing import fov_across, no_such, ratio, right_handed
from purert.scene_parser.format import CERTAIN, Format, Include
from purert.scene_parser.lines import (
    INDICES,
    State,
    case_warnings,
    commands_in,
    positions,
    refusal,
    without_unused,
)
from purert.scene_parser.reader import (
    DEPTH,
    SIZE,
    Field,
    Roles,
    Words,
    read_statement,
    rgb,
    size_in,
    weight,
    within_limits,
    xyz,
)
from purert.shapes import Plane, Polygon, Sphere
from purert.world_base import Scene

_SHARE = ((weight("share"),), rgb(high=10.0))
LAYOUTS = MappingProxyType(
    {
        **dict.fromkeys(("eye", "forward", "up", "sun", "bulb", "xyz"), (xyz(),)),
        "bounces": ((DEPTH,),),
        "expose": ((Field("exposure"),),),
        "color": (rgb("", -MAX_MAGNITUDE, MAX_MAGNITUDE),),
        "shininess": _SHARE,
        "transparency": _SHARE,
        "ior": ((Field("index", 1e-6, 1e6),),),
        "sphere": ((*xyz(), Field("radius", MIN_LENGTH)),),
        "plane": (tuple(map(Field, "abcd")),),
        "tri": (INDICES,),
        "trif": (INDICES,),
    }
)
_OUT_OF_SCOPE = {
    "textures": "texture texcoord trit",
    "normals at vertices": "normal",
    "other lenses": "fisheye panorama",
    "random sampling": "aa dof gi roughness",
}
REFUSED = MappingProxyType(
    {
        keyword: f"is not supported, as purert draws no {feature}"
        for feature, keywords in _OUT_OF_SCOPE.items()
        for keyword in keywords.split()
    }
)
OTHER_ASSIGNMENTS = (
    "position", "drawPixels", "drawArraysTriangles", "drawElementsTriangles", "drawArraysPoints",
    "depth", "sRGB", "hyp",
)  # fmt: skip
DEFAULT_DEPTH, DEFAULT_INDEX = 4, 1.458
INVERSE_SQUARE = (0.0, 0.0, 1.0)


def parse(text: str, file: str, include: Include) -> Document:
    for keyword, _, place in commands_in(text, file, OTHER_ASSIGNMENTS):
        if keyword in OTHER_ASSIGNMENTS:
            raise SceneError(
                place,
                f"this is not a ray tracer's scene: {quoted(keyword)} belongs to another of the "
                "course's assignments",
            )
    statements: list[Statement] = []
    for words in within_limits(commands_in(text, file, ("png", *LAYOUTS, *REFUSED)), FORMAT.roles):
        if words.keyword == "png":
            if statements:
                raise SceneError(
                    words.place, "this is a second 'png'; expected it only once, first"
                )
            statements.append(_header(words))
        elif words.keyword not in LAYOUTS:
            raise refusal(words, ("png", *LAYOUTS), REFUSED)
        elif not statements:
            raise SceneError(words.place, "'png' is missing; expected it before all else")
        else:
            statements.append(read_statement(words, *LAYOUTS[words.keyword]))
    if not statements:
        raise SceneError(Place(file, 1), "'png' is missing; expected it before all else")
    return Document(
        FORMAT.name, tuple(statements), Place(file), summarise(case_warnings(text, statements))
    )


def _header(words: Words) -> Statement:
    if len(words.rest) != 3:
        raise SceneError(
            words.place, f"png has {len(words.rest)} values; expected 3 (width, height, name)"
        )
    size = read_statement(words._replace(rest=words.rest[:2]), SIZE)
    return Statement("png", size.numbers, words.rest[2], words.place)


def build(document: Document) -> tuple[Scene, ...]:
    colour, index = WHITE, DEFAULT_INDEX
    shares = {"shininess": BLACK, "transparency": BLACK}
    material = _material(colour, index, **shares)
    vertices: list[Point] = []
    parts: list[solids.Part] = []
    lights: list[Light] = []
    for statement in document.statements:
        keyword, numbers, place = statement.keyword, statement.numbers, statement.place
        match keyword:
            case "xyz":
                vertices.append(statement.triple(0))
            case "sphere" | "plane" | "tri" | "trif":
                parts.append(solids.Part(_solid(statement, vertices), material, place, colour))
            case "sun":
                way = solids.unit(statement.triple(0), "the sun", place)
                lights.append(Light(way, colour, None, place, distant=True))
            case "bulb":
                lights.append(
                    Light(statement.triple(0), colour, None, place, False, INVERSE_SQUARE)
                )
            case "color":
                colour = statement.triple(0)
            case "ior":
                (index,) = numbers
            case "shininess" | "transparency":
                shares[keyword] = (
                    statement.triple(0) if numbers[1:] else (numbers[0], numbers[0], numbers[0])
                )
        if keyword in ("color", "ior", *shares):
            material = _material(colour, index, **shares)
    header, depth, exposure = (
        document.statements[0],
        document.last("bounces"),
        document.last("expose"),
    )
    camera, other_camera = _cameras(document)
    scene = Scene(
        objects=solids.objects_of(parts),
        lights=lights,
        camera=camera,
        size=size_in(header),
        depth=int(depth.numbers[0]) if depth else DEFAULT_DEPTH,
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        output=header.text,
        place=header.place,
        warnings=document.warnings + solids.warnings_of(parts),
        exposure=exposure.numbers[0] if exposure else None,
        transparent=True,
        other_camera=other_camera,
    )
    return (scene,)


def _material(colour: Colour, index: float, shininess: Colour, transparency: Colour) -> Material:
    rest = subtract(WHITE, shininess)
    return Material(
        diffuse=multiply(multiply(rest, subtract(WHITE, transparency)), colour),
        reflect=shininess,
        transmit=multiply(rest, transparency),
        index=index,
    )


def _solid(statement: Statement, vertices: list[Point]) -> solids.Solid:
    if statement.keyword == "sphere":
        return solids.sphere(statement.triple(0), statement.numbers[3])
    if statement.keyword == "plane":
        normal = solids.unit(statement.triple(0), "the plane's normal", statement.place)
        distance = -statement.numbers[3] / dot(normal, statement.triple(0))
        if abs(distance) > MAX_MAGNITUDE:
            raise SceneError(
                statement.place, f"the plane is past the limit of {MAX_MAGNITUDE:g} away"
            )
        return solids.Solid((Plane(normal, distance),))
    corners = [vertices[at] for at in positions(statement, len(vertices), first=1)]
    return solids.polygon(corners, statement.place)


def _cameras(document: Document) -> tuple[Camera, Camera | None]:
    """With `up` flattened after each line, and with it kept as written."""
    forward: Vector = (0.0, 0.0, -1.0)
    up = written = (0.0, 1.0, 0.0)
    zoom, place = 1.0, document.place
    for statement in document.every("forward", "up"):
        place = statement.place
        given = solids.unit(statement.triple(0), statement.keyword, place)
        if statement.keyword == "up":
            up = written = given
        else:
            forward, zoom = given, dot(given, statement.triple(0))
        if right := _across(forward, up):
            up = cross(right, forward)
    eye = document.last("eye")

    def camera(up: Vector) -> Camera | None:
        fov, right = 2.0 * degrees(atan(1.0 / zoom)), _across(forward, up)
        return right and Camera(
            fov, eye.triple(0) if eye else ORIGIN, right, cross(right, forward), forward
        )

    if (flattened := camera(up)) is None:
        raise SceneError(place, "'up' lies along 'forward'; expected a vector across it")
    return flattened, camera(written)


def _across(forward: Vector, up: Vector) -> Vector | None:
    right = cross(forward, up)
    return normalise(right) if length(right) > 1e-10 else None


def express(scene: Scene) -> Iterator[Statement]:
    """Nothing is said that the defaults say, so that no elective is leant on."""
    scene = right_handed(scene)
    camera, fov = scene.camera, fov_across(scene, FORMAT.conventions.fov_axis)
    yield Statement("png", scene.size, scene.output or "picture.png")
    state = State(
        eye=ORIGIN, forward=(0, 0, -1), up=(0, 1, 0), bounces=(DEFAULT_DEPTH,), expose=(),
        color=WHITE, shininess=(0,), transparency=(0,), ior=(DEFAULT_INDEX,),
    )  # fmt: skip
    zoom = round(1.0 / tan(radians(fov) / 2.0), 14)
    yield from state.set(eye=camera.eye, forward=scale(zoom, camera.forward), up=camera.up)
    yield from state.set(bounces=(scene.depth,))
    yield from state.set(expose=() if scene.exposure is None else (scene.exposure,))
    for light in scene.lights:
        yield from state.set(color=light.colour)
        yield Statement("sun" if light.distant else "bulb", light.position)
    for obj in scene.objects:
        m = obj.material
        rest = subtract(WHITE, m.reflect)
        own_share = subtract(rest, m.transmit)
        colour = (
            d / s if abs(s) > 1e-12 else c
            for d, s, c in zip(m.diffuse, own_share, obj.colour, strict=True)
        )
        shares = (
            as_triple(round(n, 12) for n in each) for each in (m.reflect, ratio(m.transmit, rest))
        )
        shiny, clear = (each[:1] if len(set(each)) == 1 else each for each in shares)
        yield from state.set(color=as_triple(colour), shininess=shiny, transparency=clear)
        yield from state.set(ior=(m.index,)) if any(m.transmit) else ()
        match obj.shape:
            case Sphere(centre, radius):
                yield Statement("sphere", (*centre, radius))
            case Plane(front, distance):
                yield Statement("plane", (*front, -distance))
            case Polygon(vertices) if len(vertices) == 3:
                yield from (Statement("xyz", vertex) for vertex in vertices)
                yield Statement("tri", state.numbered("xyz", 1))
            case shape:
                raise no_such(shape)


FORMAT = Format(
    name="illinois",
    extension=".txt",
    owns_extension=False,
    recognise=lambda _, words: CERTAIN if words[:1] == ["png"] else 0,
    parse=parse,
    build=build,
    roles=Roles(
        ("sphere", "plane", "tri", "trif"),
        ("sun", "bulb"),
        "png",
        "bounces",
        frame=("xyz",),
        whole_numbers=("tri", "trif"),
    ),
    tidy=partial(without_unused, "xyz", ("tri", "trif"), 1),
    features=features(
        "RAYS MIRRORS GLASS SHARES CAMERA_IN_STEPS CAMERA OBLONG PLANES POLYGONS SUNS "
        "INVERSE_SQUARE EXPOSURE"
    ),
    conventions=Conventions(
        pixel="corner",
        fov_axis="longer",
        glass_shadow="opaque",
        total_reflection="mirror",
        last_ray="matte",
        gamma="srgb",
    ),
    left_open={"last_ray": ("matte", "shaded"), "early_up": ("flattened", "kept")},
    fixed=(
        *("pixel", "fov_axis", "falloff", "back_faces", "glass_shadow", "clamp", "last_ray"),
        *("gamma", "total_reflection"),
    ),
    express=express,
    keywords=("png", *LAYOUTS),
    habits="DEPTH INSIDE COLOURED_MIRRORS UNBOUNDED NEGATIVE ALPHA any-order default-depth "
    "default-index exponents bare-points blank-lines tabs",
    synonyms={"tri": "trif"},
)
