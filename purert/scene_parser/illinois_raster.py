"""`illinois-raster`: buffers of vertex attributes, and the commands that draw them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType

from purert import limits
from purert.conventions import Conventions, every_value
from purert.errors import SceneError, quoted
from purert.physics import Texture
from purert.raster.geometry import transform
from purert.raster.model import IDENTITY, Primitive, RasterScene, Vertex
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.format import CERTAIN, Format
from purert.scene_parser.png_scenes import parse_png_scene
from purert.scene_parser.reader import (
    Field,
    Layout,
    Roles,
    Words,
    read_statement,
    size_in,
)

NAME = "illinois-raster"
MODES = ("depth", "sRGB", "hyp", "cull", "decals", "frustum")
SIZES = MappingProxyType(
    {"position": (2, 4), "color": (3, 4), "texcoord": (2, 2), "pointsize": (1, 1)}
)
_FIRST, _COUNT = (Field(name, 0, limits.MAX_STATEMENTS, True) for name in ("index", "count"))
DRAWS = MappingProxyType(
    {
        "drawArraysTriangles": (_FIRST, _COUNT),
        "drawElementsTriangles": (_COUNT, _FIRST),
        "drawArraysPoints": (_FIRST, _COUNT),
    }
)
LAYOUTS: Mapping[str, Layout] = MappingProxyType(
    {
        **dict.fromkeys(MODES, ()),
        **DRAWS,
        "fsaa": (Field("level", 1, 8, True),),
        "uniformMatrix": (Field("number"),) * 16,
    }
)
KEYWORDS = ("png", *LAYOUTS, *SIZES, "elements", "texture")
ROLES = Roles(tuple(DRAWS), size="png", whole_numbers=(*DRAWS, "elements", "fsaa"))
FARTHEST = 1e12  # times the picture's size, beyond which floats no longer tell its pixels apart


def _recognise(text: str, words: list[str]) -> int:
    own = {word.lower() for word in KEYWORDS} - {"png", "color", "texcoord", "texture"}
    return (CERTAIN + 1) * (words[:1] == ["png"] and not own.isdisjoint(words))


def _statement(words: Words) -> Statement:
    keyword, rest, place = words
    if keyword not in SIZES:
        return read_statement(words, LAYOUTS.get(keyword, (_FIRST,) * len(rest)))
    layout = (Field("size", *SIZES[keyword], True), *[Field("number")] * (len(rest) - 1))
    size, *numbers = (statement := read_statement(words, layout)).numbers
    if len(numbers) % size:
        raise SceneError(
            place, f"{keyword} has {len(numbers)} numbers; expected a multiple of {size:g}"
        )
    return statement


def _entry(
    state: Mapping[str, Statement], name: str, index: int, draw: Statement
) -> tuple[float, ...]:
    numbers = state[name].numbers if name in state else (1.0,)
    size, start = (
        (1, index) if name == "elements" else (int(numbers[0]), 1 + int(numbers[0]) * index)
    )
    if name not in state or start + size > len(numbers):
        has = (
            f"has {(len(numbers) - (name != 'elements')) // size}"
            if name in state
            else "is missing"
        )
        raise SceneError(
            draw.place, f"this needs entry {index} of '{name}', from 0, but that {has}"
        )
    return numbers[start : start + size]


def _drawn(
    draw: Statement, state: Mapping[str, Statement], modes: frozenset[str], texture: Texture | None
) -> Iterator[Primitive]:
    is_points, is_indexed = draw.keyword.endswith("Points"), "Elements" in draw.keyword
    first, count = map(int, draw.numbers[::-1] if is_indexed else draw.numbers)
    matrix = state["uniformMatrix"].numbers if "uniformMatrix" in state else IDENTITY

    def vertex(at: int) -> Vertex:
        index = int(*_entry(state, "elements", at, draw)) if is_indexed else at
        position = _entry(state, "position", index, draw)
        has_colour = not texture or ("decals" in modes and "color" in state)
        colour = _entry(state, "color", index, draw) if has_colour else (0.0,) * 4
        st = _entry(state, "texcoord", index, draw) if texture and not is_points else (0.0, 0.0)
        made = (*position, *(0.0, 1.0)[len(position) - 2 :], *(*colour, 1.0)[:4], *st)
        x, y, z, w = transform(matrix, made)[:4]
        if "frustum" not in modes and not w * FARTHEST > max(abs(x), abs(y), abs(z)):
            raise SceneError(
                draw.place, f"vertex {index} has w = {w:g}; expected more, or add 'frustum'"
            )
        return made

    corners = 1 if is_points else 3
    for at in range(first, first + count - corners + 1, corners):
        (side,) = _entry(state, "pointsize", at, draw) if is_points else (0.0,)
        vertices = tuple(map(vertex, range(at, at + corners)))
        yield Primitive(vertices, matrix, texture, max(0.0, side), draw.place)


def build(document: Document) -> tuple[RasterScene]:
    modes = frozenset(each.keyword for each in document.every(*MODES))
    state, primitives, texture = dict[str, Statement](), list[Primitive](), None
    for each in document.statements:
        state[each.keyword] = each
        if each.keyword == "texture" and not (texture := document.textures.get(each.text)):
            raise SceneError(
                each.place, f"there is no file {quoted(each.text)}; expected it beside the scene"
            )
        if each.keyword in DRAWS:
            primitives += _drawn(each, state, modes, texture)
            if len(primitives) > limits.MAX_SCENE_OBJECTS:
                raise SceneError(
                    each.place,
                    f"this is past the limit of {limits.MAX_SCENE_OBJECTS:,} triangles and points",
                )
    png, fsaa = state["png"], int(state["fsaa"].numbers[0]) if "fsaa" in state else 1
    scene = RasterScene(
        tuple(primitives),
        modes,
        fsaa,
        size_in(png),
        output=png.text,
        place=document.place,
        warnings=document.warnings,
    )
    return (scene,)


def check_samples(scene: RasterScene) -> None:
    if scene.size[0] * scene.size[1] * scene.fsaa**2 > limits.MAX_PIXELS:
        raise SceneError(
            scene.place, f"with fsaa, this is past the limit of {limits.MAX_PIXELS:,} samples"
        )


def _buffer(name: str, vertices: Sequence[Sequence[float]], start: int, size: int) -> Statement:
    return Statement(
        name, (size, *(n for vertex in vertices for n in vertex[start : start + size]))
    )


def express(scene: RasterScene) -> Iterator[Statement]:
    """Nothing is said that the core would not need. What has no texture must come first."""
    yield Statement("png", scene.size, scene.output or "picture.png")
    yield from (Statement(mode) for mode in MODES if mode in scene.modes)
    yield from [Statement("fsaa", (scene.fsaa,))] * (scene.fsaa > 1)
    current = IDENTITY
    for (matrix, texture, corners), run in groupby(
        scene.primitives, lambda p: (p.matrix, p.texture, len(p.vertices))
    ):
        vertices = [(*vertex, each.side) for each in run for vertex in each.vertices]
        yield from [Statement("uniformMatrix", matrix)] * (current != (current := matrix))
        yield _buffer("position", vertices, 0, 4)
        if not texture or "decals" in scene.modes:
            yield _buffer("color", vertices, 4, 3 + any(vertex[7] != 1.0 for vertex in vertices))
        yield from [Statement("texture", (), texture.name)] if texture else ()
        yield from [_buffer("texcoord", vertices, 8, 2)] * (bool(texture) and corners == 3)
        yield from [_buffer("pointsize", vertices, 10, 1)] * (corners == 1)
        yield Statement(
            "drawArraysTriangles" if corners == 3 else "drawArraysPoints", (0, len(vertices))
        )


FORMAT: Format = Format(
    name=NAME,
    extension=".txt",
    owns_extension=False,
    recognise=_recognise,
    parse=lambda text, file, _: parse_png_scene(FORMAT, _statement, text, file),
    build=build,
    express=express,
    roles=ROLES,
    textures=lambda document: [(each.text, each.place) for each in document.every("texture")],
    keywords=KEYWORDS,
    features="RASTER",
    pipelines=("raster",),
    conventions=Conventions(pixel="corner"),
    left_open=every_value("depth_tie", "depth_start", "negative_texel"),
    remarks={"negative_texel=unsigned": "So does the course's own picture of a textured cube."},
    fixed=("pixel", "gamma", "border"),
)
