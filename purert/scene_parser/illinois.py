"""The ray tracer's scenes of CS 418 at the University of Illinois, which start with `png`."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from math import atan, degrees, radians, tan
from types import MappingProxyType
from typing import NamedTuple

from purert.camera import PROJECTIONS, Camera, Lens
from purert.conventions import Conventions, Value, every_value
from purert.errors import Place, SceneError, quoted
from purert.limits import MAX_MAGNITUDE, MAX_RANDOM_RAYS, MAX_SCATTERS, MIN_LENGTH
from purert.physics import (
    ORIGIN,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Texture,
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
    commands_in,
    positions,
    without_unused,
)
from purert.scene_parser.png_scenes import parse_png_scene
from purert.scene_parser.reader import (
    DEPTH,
    Field,
    Roles,
    Words,
    read_statement,
    rgb,
    size_in,
    weight,
    xyz,
)
from purert.shapes import Patch, Plane, Polygon, Sphere
from purert.world_base import Object, Scene

TRIANGLES = ("tri", "trif", "trit")  # the last two are older names, and `trif` takes no texture
_SHARE = ((weight("share"),), rgb(high=10.0))
LAYOUTS = MappingProxyType(
    {
        **dict.fromkeys(("eye", "forward", "up", "sun", "bulb", "xyz", "normal"), (xyz(),)),
        "bounces": ((DEPTH,),),
        "expose": ((Field("exposure"),),),
        "color": (rgb("", -MAX_MAGNITUDE, MAX_MAGNITUDE),),
        "shininess": _SHARE,
        "transparency": _SHARE,
        "ior": ((Field("index", 1e-6, 1e6),),),
        "sphere": ((*xyz(), Field("radius", MIN_LENGTH)),),
        "plane": (tuple(map(Field, "abcd")),),
        **dict.fromkeys(TRIANGLES, (INDICES,)),
        **dict.fromkeys(PROJECTIONS[1:], ((),)),
        "texcoord": ((Field("u", -1e9, 1e9), Field("v", -1e9, 1e9)),),
        "roughness": ((Field("deviation", 0.0, 1e6),),),
        "aa": ((Field("rays", 1, MAX_RANDOM_RAYS, True),),),
        "dof": ((Field("focus", MIN_LENGTH), Field("lens", 0.0)),),
        "gi": ((Field("bounces", 0, MAX_SCATTERS, True),),),
    }
)
KEYWORDS = ("png", "texture", *LAYOUTS)
OTHER_ASSIGNMENTS = (
    "position", "drawPixels", "drawArraysTriangles", "drawElementsTriangles", "drawArraysPoints",
    "depth", "sRGB", "hyp",
)  # fmt: skip
DEFAULT_DEPTH, DEFAULT_INDEX = 4, 1.458
DEFAULTS: Mapping[str, tuple[float, ...]] = MappingProxyType(
    {
        "eye": ORIGIN,
        "forward": (0.0, 0.0, -1.0),
        "up": (0.0, 1.0, 0.0),
        "color": WHITE,
        "bounces": (DEFAULT_DEPTH,),
        "ior": (DEFAULT_INDEX,),
        "texcoord": (0.0, 0.0),
        **dict.fromkeys(("shininess", "transparency", "roughness", "aa", "gi"), (0.0,)),
        **dict.fromkeys(("expose", "normal", "dof"), ()),
    }
)
INVERSE_SQUARE = (0.0, 0.0, 1.0)


def parse(text: str, file: str, include: Include) -> Document:
    for keyword, _, place in commands_in(text, file, OTHER_ASSIGNMENTS):
        if keyword in OTHER_ASSIGNMENTS:
            raise SceneError(
                place,
                f"this is not a ray tracer's scene: {quoted(keyword)} belongs to another of the "
                "course's assignments",
            )
    return parse_png_scene(FORMAT, _statement, text, file)


def _statement(words: Words) -> Statement:
    return read_statement(words, *LAYOUTS[words.keyword])


def _texture_names(document: Document) -> list[tuple[str, Place]]:
    return [(s.text, s.place) for s in document.every("texture") if s.text.lower() != "none"]


class Vertex(NamedTuple):
    point: Point
    normal: Vector | None
    coordinates: tuple[float, float]


def build(document: Document) -> tuple[Scene, ...]:
    now = dict(DEFAULTS)  # what the lines so far have set
    texture: Texture | None = None
    vertices: list[Vertex] = []
    parts: list[solids.Part] = []
    lights: list[Light] = []
    material = cache(_material)
    for statement in document.statements:
        keyword, place, colour = statement.keyword, statement.place, as_triple(now["color"])
        match keyword:
            case "xyz":
                (u, v), normal = now["texcoord"], now["normal"]
                vertices.append(
                    Vertex(statement.triple(0), as_triple(normal) if normal else None, (u, v))
                )
            case "sphere" | "plane" | "tri" | "trif" | "trit":
                own = None if keyword in ("plane", "trif") else texture
                colour = WHITE if own else colour
                shares = (now[key] for key in ("shininess", "transparency", "ior", "roughness"))
                solid, coordinates = _solid(statement, vertices)
                look = material(colour, own, *shares)
                parts.append(
                    solids.Part(solid, look, place, colour, False, coordinates if own else ())
                )
            case "sun":
                way = solids.unit(statement.triple(0), "the sun", place)
                lights.append(Light(way, colour, None, place, distant=True))
            case "bulb":
                lights.append(
                    Light(statement.triple(0), colour, None, place, False, INVERSE_SQUARE)
                )
            case "texture":
                texture = document.textures.get(statement.text)
            case _:
                now[keyword] = statement.numbers
    header = document.statements[0]
    missing = (
        (place, f"there is no file {quoted(name)} beside the scene, so no texture is used")
        for name, place in _texture_names(document)
        if name not in document.textures
    )
    scene = Scene(
        objects=solids.objects_of(parts),
        lights=lights,
        camera=_camera(document),
        size=size_in(header),
        depth=int(now["bounces"][0]),
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        output=header.text,
        place=header.place,
        warnings=document.warnings + summarise(missing) + solids.warnings_of(parts),
        exposure=now["expose"][0] if now["expose"] else None,
        transparent=True,
        document=document,
        rays=int(now["aa"][0]),
        scatters=int(now["gi"][0]),
    )
    return (scene,)


def _material(colour: Colour, texture: Texture | None, *settings: tuple[float, ...]) -> Material:
    mirrored, clear, (index,), (roughness,) = settings
    shininess, transparency = (as_triple((share * 3)[:3]) for share in (mirrored, clear))
    rest = subtract(WHITE, shininess)
    return Material(
        diffuse=multiply(multiply(rest, subtract(WHITE, transparency)), colour),
        reflect=shininess,
        transmit=multiply(rest, transparency),
        index=index,
        roughness=roughness,
        texture=texture,
    )


def _solid(
    statement: Statement, vertices: list[Vertex]
) -> tuple[solids.Solid, tuple[tuple[float, float], ...]]:
    """With a triangle's coordinates in its texture."""
    if statement.keyword == "sphere":
        return solids.sphere(statement.triple(0), statement.numbers[3]), ()
    if statement.keyword == "plane":
        normal = solids.unit(statement.triple(0), "the plane's normal", statement.place)
        distance = -statement.numbers[3] / dot(normal, statement.triple(0))
        if abs(distance) > MAX_MAGNITUDE:
            raise SceneError(
                statement.place, f"the plane is past the limit of {MAX_MAGNITUDE:g} away"
            )
        return solids.Solid((Plane(normal, distance),)), ()
    corners = (vertices[at] for at in positions(statement, len(vertices), first=1))
    points, normals, coordinates = zip(*corners, strict=True)
    return solids.polygon(points, statement.place, normals if all(normals) else ()), coordinates


def _camera(document: Document) -> Camera:
    """`up` is made square to `forward` after each line."""
    forward: Vector = (0.0, 0.0, -1.0)
    up = (0.0, 1.0, 0.0)
    zoom, place = 1.0, document.place
    for statement in document.every("forward", "up"):
        place = statement.place
        given = solids.unit(statement.triple(0), statement.keyword, place)
        if statement.keyword == "up":
            up = given
        else:
            forward, zoom = given, dot(given, statement.triple(0))
        if right := _across(forward, up):
            up = cross(right, forward)
    eye, lens = document.last("eye"), document.last("dof")
    projection = ["flat", *(each.keyword for each in document.every(*PROJECTIONS))][-1]

    if (right := _across(forward, up)) is None:
        raise SceneError(place, "'up' lies along 'forward'; expected a vector across it")
    return Camera(
        2.0 * degrees(atan(1.0 / zoom)),
        eye.triple(0) if eye else ORIGIN,
        right,
        cross(right, forward),
        forward,
        projection,
        Lens(*lens.numbers) if lens else None,
    )


def _up_at_the_end(document: Document, _: Value) -> Document:
    """`early_up=kept`. An `up` that would lie along the last `forward` is left where it is."""
    up, forward = document.last("up") or Statement("up", DEFAULTS["up"]), document.last("forward")
    if forward and _across(normalise(forward.triple(0)), normalise(up.triple(0))):
        return document.saying((*document.statements, up))
    return document


def _across(forward: Vector, up: Vector) -> Vector | None:
    right = cross(forward, up)
    return normalise(right) if length(right) > 1e-10 else None


def express(scene: Scene) -> Iterator[Statement]:
    """Nothing is said that the defaults say, so that no elective is leant on."""
    scene = right_handed(scene)
    camera, fov = scene.camera, fov_across(scene, FORMAT.conventions.fov_axis)
    yield Statement("png", scene.size, scene.output or "picture.png")
    state, texture = State(**DEFAULTS), "none"
    zoom = round(1.0 / tan(radians(fov) / 2.0), 14)
    yield from state.set(eye=camera.eye, forward=scale(zoom, camera.forward), up=camera.up)
    yield from state.set(bounces=(scene.depth,))
    yield from state.set(expose=() if scene.exposure is None else (scene.exposure,))
    yield from state.set(aa=(scene.rays,), gi=(scene.scatters,))
    yield from state.set(dof=(camera.lens.focus, camera.lens.radius) if camera.lens else ())
    yield from [Statement(camera.projection)] if camera.projection != "flat" else ()
    for light in scene.lights:
        yield from state.set(color=light.colour)
        yield Statement("sun" if light.distant else "bulb", light.position)
    for obj in scene.objects:
        m = obj.material
        rest = subtract(WHITE, m.reflect)
        own_share = subtract(rest, m.transmit)
        colour = (
            d / s if abs(s) > 1e-12 and not isinstance(m.texture, Texture) else c
            for d, s, c in zip(m.diffuse, own_share, obj.colour, strict=True)
        )
        shares = (
            as_triple(round(n, 12) for n in each) for each in (m.reflect, ratio(m.transmit, rest))
        )
        shiny, clear = (each[:1] if len(set(each)) == 1 else each for each in shares)
        yield from state.set(color=as_triple(colour), shininess=shiny, transparency=clear)
        yield from state.set(ior=(m.index,)) if any(m.transmit) else ()
        yield from state.set(roughness=(m.roughness,))
        if texture != (texture := m.texture.name if isinstance(m.texture, Texture) else "none"):
            yield Statement("texture", (), texture)
        word = scene.conventions.triangle_word
        yield from _shape_lines(obj, state, "trit" if word == "trif" and m.texture else word)


def _shape_lines(obj: Object, state: State, triangle: str) -> Iterator[Statement]:
    match obj.shape:
        case Sphere(centre, radius):
            yield Statement("sphere", (*centre, radius))
        case Plane(front, distance):
            yield Statement("plane", (*front, -distance))
        case Polygon(vertices) | Patch(Polygon(vertices)) if len(vertices) == 3:
            for corner, vertex in enumerate(vertices):
                yield from state.set(texcoord=obj.coordinates[corner]) if obj.coordinates else ()
                yield from (
                    state.set(normal=obj.shape.normals[corner])
                    if isinstance(obj.shape, Patch)
                    else ()
                )
                yield Statement("xyz", vertex)
            yield Statement(triangle, state.numbered("xyz", 1))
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
        ("sphere", "plane", *TRIANGLES),
        ("sun", "bulb"),
        "png",
        "bounces",
        frame=("xyz",),
        whole_numbers=(*TRIANGLES, "aa", "gi"),
    ),
    tidy=partial(without_unused, "xyz", TRIANGLES, 1),
    features="RAYS MIRRORS GLASS SHARES CAMERA_IN_STEPS CAMERA OBLONG PLANES POLYGONS SUNS "
    "INVERSE_SQUARE EXPOSURE TEXTURES SAMPLING SMOOTH BVH DEPTH INSIDE COLOURED_MIRRORS "
    "UNBOUNDED NEGATIVE ALPHA any-order default-depth default-index exponents bare-points "
    "blank-lines tabs",
    conventions=Conventions(
        pixel="corner",
        fov_axis="longer",
        glass_shadow="opaque",
        total_reflection="mirror",
        last_ray="matte",
        gamma="srgb",
    ),
    left_open={
        "last_ray": ("matte", "shaded"),
        **every_value("early_up", "texel", "texture_edge", "fisheye_fit", "triangle_word"),
        **every_value("jitter", "lens", "focus", "rough_turn", "gi_weight"),
    },
    rereadings={"early_up": _up_at_the_end},
    fixed=(
        *("pixel", "fov_axis", "falloff", "back_faces", "glass_shadow", "clamp", "last_ray"),
        *("gamma", "total_reflection", "back_shadows", "own_share"),
    ),
    express=express,
    textures=_texture_names,
    keywords=KEYWORDS,
)
