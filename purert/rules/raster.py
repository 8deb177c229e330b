"""The rules of the rasteriser with perspective. A feature is one of the course's electives."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, product

from attrs import evolve

from purert.conventions import Stage
from purert.raster.model import Primitive, RasterScene
from purert.rules.first import unchanged
from purert.rules.looks import WHOLE, WRITTEN, Look
from purert.rules.raster_scenes import (
    BLUE,
    EXACTLY,
    GREEN,
    MATRIX,
    NET,
    RED,
    ROUGHLY,
    WIDE,
    YELLOW,
    Numbers,
    by_elements,
    drawing,
    papered,
    point,
    triangle,
    wallpaper,
)
from purert.rules.reading import respelt
from purert.rules.rule import Change, Experiment, Ladder, Rule, probing, showing
from purert.rules.setup import Setup
from purert.scene_parser import Document, Statement
from purert.scene_parser.format import Format

Made = Callable[[Setup], RasterScene]
_OTHER = ((-0.7, 0.4), (0.1, -0.85), (0.7, 0.6))
_UNEVEN = tuple((x, y, 0.0, w) for (x, y), w in zip(WIDE, (0.5, 1.5, 4.0), strict=True))
# The names of the course's scenes and keywords, for the features that they stand for.
NAMES = {
    "hyp": "perspective",
    "frustum": "manyclip clip",
    "matrix": "uniformmatrix",
    "short": "2d3d",
    "texture": "textures texcoord",
    "points": "pointsize drawarrayspoints",
    "elements": "drawelementstriangles",
    "srgb": "gammabox",
    "": "core gray smoothcolor checkers smallgap",
}


def _nothing(setup: Setup) -> RasterScene:
    return drawing("")


def _one(modes: str, places: Sequence[Numbers], *colours: Numbers) -> Made:
    return lambda setup: drawing(modes, triangle(places, *colours, setup=setup))


def _many(modes: str, primitives: Callable[[Setup], Iterator[Primitive]]) -> Made:
    return lambda setup: drawing(modes, *primitives(setup))


def _shown(look: Look, *scenes: Made, start: Made | None = None) -> Experiment:
    return showing(start or _one("", WIDE), *scenes, look=look)


def _switched(mode: str, start: Made, look: Look = WHOLE) -> Experiment:
    return probing(start, lambda scene, _: evolve(scene, modes=scene.modes | {mode}), look=look)


def _changed(
    start: Made, change: Callable[[Primitive, Setup], Primitive], look: Look = WHOLE
) -> Experiment:
    def of_all(scene: RasterScene, setup: Setup) -> RasterScene:
        return evolve(scene, primitives=tuple(change(each, setup) for each in scene.primitives))

    return probing(start, of_all, look=look)


def _in_every_order(setup: Setup, colours: Sequence[Numbers] = ()) -> Iterator[Primitive]:
    """Six that run the same way, so that each corner is once the top one, with the long edge on each side."""
    for (x, y), turn in zip(product((-0.65, 0.0, 0.65), (-0.5, 0.5)), range(6), strict=True):
        places = [(x - 0.2, y - 0.45), (x + 0.3, y), (x - 0.1, y + 0.45)]
        places = [(2 * x - a, b) for a, b in places[::-1]] if turn % 2 else places
        yield triangle(places[turn % 3 :] + places[: turn % 3], *colours, setup=setup)


def _on_the_samples(setup: Setup) -> Iterator[Primitive]:
    """Level, upright and diagonal edges, each on a row of samples."""
    square = ((0.0, 0.0), (0.625, 0.0), (0.625, 0.625), (0.0, 0.625))
    for turn, (x, y) in enumerate(product((-0.75, 0.125), repeat=2)):
        yield triangle([(x + a, y + b) for a, b in (square * 2)[turn : turn + 3]])


def _each_way(setup: Setup) -> Iterator[Primitive]:
    return (triangle(places, setup=setup) for places in (WIDE, _OTHER[::-1]))


def _slivers(setup: Setup) -> Iterator[Primitive]:
    yield triangle([(-0.9, -0.8), (0.9, -0.6), (0.9, -0.55)], setup=setup)
    yield triangle([(-0.6, -0.4), (-0.4, 0.9), (-0.45, 0.9)], setup=setup)
    yield triangle([(0.11, 0.14), (0.9, 0.15), (0.5, 0.17)])  # between two rows
    yield triangle([(0.11, 0.5), (0.11, 0.5), (0.81, 0.8)])


def _off_each_side(setup: Setup) -> Iterator[Primitive]:
    for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        tips = [(1.6 * x + 0.5 * y, 1.6 * y - 0.5 * x), (1.5 * x - 0.4 * y, 1.5 * y + 0.4 * x)]
        yield triangle([(0.4 * x, 0.4 * y), *tips], setup=setup)


def _layered(modes: str, *layers: tuple[Numbers, Numbers]) -> Made:
    """Each layer is a triangle's three depths, and its colour."""

    def triangles(setup: Setup) -> Iterator[Primitive]:
        for places, (depths, colour) in zip(cycle((WIDE, _OTHER)), layers, strict=False):
            corners = [(*at, z) for at, z in zip(places, depths, strict=True)]
            yield triangle(corners, colour, setup=setup)

    return _many(modes, triangles)


def _crossing(setup: Setup) -> RasterScene:
    leaning = [(x, y, z, w) for (x, y, _, w), z in zip(_UNEVEN, (-0.8, 0.7, 0.5), strict=True)]
    level = [(x, y, 0.1) for x, y in _OTHER]
    return drawing("depth", triangle(leaning, setup=setup), triangle(level, BLUE, setup=setup))


def _fan(setup: Setup) -> Iterator[Primitive]:
    steps = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (-1, 1), (-1, 0))
    rim = [(0.75 * x, 0.75 * y) for x, y in steps]
    return (triangle([(0.0, 0.0), rim[k - 1], rim[k]], (*GREEN, 0.5)) for k in range(len(rim)))


def _from_the_second(scene: RasterScene, setup: Setup) -> Document:
    document = setup.document(drawing("", *_in_every_order(setup)))
    return document.changed("drawArraysTriangles", lambda _: (3, 9))


def _indexed(scene: RasterScene, setup: Setup) -> Document:
    return by_elements(setup.document(drawing("", *_in_every_order(setup))), setup)


def _replaced(scene: RasterScene, setup: Setup) -> Document:
    """First both buffers, and then the positions alone."""
    more = setup.document(_one("", _OTHER, BLUE)(setup)).statements[1:]
    last = setup.document(_one("", [(0.3, 0.3), (0.9, 0.5), (0.6, 0.9)])(setup)).statements[1::2]
    return (first := setup.document(scene)).saying((*first.statements, *more, *last))


def _shortened(size: int) -> Change:
    def short(whole: Statement) -> tuple[float, ...]:
        return size, *(n for k, n in enumerate(whole.numbers[1:]) if k % 4 < size)

    return lambda scene, setup: setup.document(scene).changed("position", short)


def _two_matrices(scene: RasterScene, setup: Setup) -> RasterScene:
    halving = (0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0.45, 0.4, 0, 1)
    return evolve(
        scene, primitives=(*scene.primitives, evolve(scene.primitives[0], matrix=halving))
    )


def _points(modes: str, *depths: float) -> Made:
    places = ((-0.31, -0.22), (0.07, 0.13), (0.93, -0.88))
    sides, colours = (13.4, 10.0, 7.5), (RED, GREEN, BLUE)
    return lambda _: drawing(
        modes,
        *(
            point((*at, z), side, colour)
            for at, z, side, colour in zip(places, depths, sides, colours, strict=True)
        ),
    )


_FLAT, _HALF = (0.0, 0.0, 0.0), 0.5
_SMOOTH, _LINEAR = _one("", WIDE, RED, GREEN, BLUE), _one("", _UNEVEN, RED, GREEN, BLUE)
_DEEP = [(x, y, z) for (x, y), z in zip(WIDE, (-2.2, 0.3, 2.4), strict=True)]
_BEHIND = [(-0.7, -0.6, 0.2, 1.0), (0.8, -0.4, 0.4, 1.5), (0.1, -1.5, 3.0, -1.0)]
_STACK = [((z,) * 3, own) for z, own in ((0.3, RED), (0.6, BLUE), (-0.4, GREEN), (-0.1, YELLOW))]
_RED_AND_GREEN = _layered("sRGB", (_FLAT, (1, 0, 0)), (_FLAT, (0, 1, 0)))
_WITH_SRGB = _one("sRGB", WIDE)
RULES = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        probing(_one("", WIDE), unchanged, look=WRITTEN),
    ),
    Rule(
        "clear", "output", "Where nothing is drawn, a pixel is 0 0 0 with alpha 0.",
        probing(_nothing, unchanged, look=WHOLE), needs="picture",
    ),
    Rule(
        "viewport", "framing", "x and y run from -1 to 1 across the picture, and y runs down.",
        _shown(ROUGHLY, _one("", WIDE), start=_nothing), needs="picture", rivals=("coverage",),
    ),
    Rule(
        "oblong", "framing", "x is scaled by the width, and y by the height.",
        probing(_one("", WIDE), lambda scene, _: evolve(scene, size=(47, 25)), look=ROUGHLY),
        needs="viewport",
    ),
    Rule(
        "divide", "framing", "x and y are divided by w.", _shown(ROUGHLY, _one("", _UNEVEN)),
        needs="viewport",
    ),
    Rule(
        "windings", "hiding", "Without `cull`, a triangle is drawn whichever way it runs.",
        _shown(ROUGHLY, _one("", WIDE[::-1])), needs="viewport", rivals=("coverage",),
    ),
    Rule(
        "edges", "coverage", "A triangle covers the samples within it. They lie at whole coordinates.",
        _shown(EXACTLY, _many("", _in_every_order), start=_nothing), needs="viewport",
    ),
    Rule(
        "fill-rule", "coverage",
        "A sample on an edge belongs to the triangle right of it, or below a level one.",
        _shown(EXACTLY, _many("", _on_the_samples)), needs="edges",
    ),
    Rule(
        "slivers", "coverage", "A thin triangle covers just its own samples, and perhaps none.",
        _shown(EXACTLY, _many("", _slivers)), needs="edges",
    ),
    Rule(
        "off-picture", "coverage", "Samples off the picture are dropped.",
        _shown(EXACTLY, _many("", _off_each_side)), needs="edges",
    ),
    Rule(
        "unclipped", "clipping", "Without `frustum`, z is never clipped.", _shown(ROUGHLY, _one("", _DEEP)),
        needs="viewport",
    ),
    Rule(
        "colour", "output", "A channel c is written as 255·c.",
        _shown(WHOLE, _one("", WIDE, (0.8, 0.5, 0.2)), start=_nothing), needs="viewport",
    ),
    Rule(
        "clamp", "output", "A channel is clamped to 0 and 1.",
        _shown(WHOLE, _one("", WIDE, (1.7, -0.4, 0.5))), needs="colour",
    ),
    Rule(
        "smooth", "interpolation", "Colours are blended from the corners, to the very place of each sample.",
        _shown(WHOLE, _SMOOTH, _many("", partial(_in_every_order, colours=(RED, GREEN, BLUE)))),
        needs="colour",
    ),
    Rule(
        "linear", "interpolation", "Without `hyp`, colours are linear on the screen, whatever w is.",
        _shown(WHOLE, _LINEAR, start=_SMOOTH), needs="smooth divide",
    ),
    Rule(
        "order", "depth", "Without `depth`, the later triangle is on top.",
        _shown(WHOLE, _layered("", ((-0.5,) * 3, RED), ((0.5,) * 3, BLUE))), needs="colour",
    ),
    Rule(
        "first", "parsing", "`drawArraysTriangles` takes its first vertex, and a count of vertices.",
        probing(_one("", WIDE), _from_the_second, look=ROUGHLY), needs="edges",
    ),
    Rule(
        "replaced", "parsing", "A buffer replaces the last of its name, and stays until it is replaced.",
        probing(_one("", WIDE), _replaced, look=WHOLE), needs="colour",
    ),
    Rule(
        "blanks", "parsing", "Words may be parted by tabs and several spaces, and lines may be blank.",
        probing(_one("", WIDE), respelt(" ", " \t "), respelt("\n", "\n\n"), look=ROUGHLY), needs="viewport",
    ),
    Rule(
        "elements", "parsing", "`drawElementsTriangles` takes a count, and then an offset into `elements`.",
        probing(_nothing, _indexed, look=ROUGHLY),
        needs="viewport", feature="elements",
    ),
    Rule(
        "depth", "depth", "With `depth`, a fragment is kept if its z/w is less than the stored one.",
        _switched("depth", _layered("", *_STACK)), needs="colour", feature="depth",
    ),
    Rule(
        "depth-within", "depth", "z/w is linear on the screen.",
        _shown(WHOLE, _crossing), needs="depth divide", uses="smooth",
    ),
    Rule(
        "depth-tie", "depth", "Of two fragments at one depth, the earlier stays.",
        _shown(WHOLE, _layered("depth", (_FLAT, RED), (_FLAT, BLUE))), needs="depth",
    ),
    Rule(
        "srgb", "output", "With `sRGB`, the linear colour is encoded last of all.",
        _switched("sRGB", _one("", WIDE, (0.5, 0.18, 0.004))), needs="colour", feature="srgb",
    ),
    Rule(
        "linear-light", "interpolation", "Colours are blended before they are encoded.",
        _switched("sRGB", _SMOOTH), needs="srgb smooth",
    ),
    Rule(
        "hyp", "interpolation", "With `hyp`, colour/w and 1/w are linear on the screen.",
        _switched("hyp", _LINEAR), needs="smooth divide", feature="hyp",
    ),
    Rule(
        "hyp-depth", "depth", "`hyp` leaves the depth linear on the screen.",
        _switched("hyp", _crossing), needs="hyp depth-within",
    ),
    Rule(
        "frustum", "clipping", "With `frustum`, a triangle is cut at z = -w and z = w.",
        _switched("frustum", _one("", _DEEP), ROUGHLY), needs="viewport", feature="frustum",
    ),
    Rule(
        "clipped-sides", "clipping", "What is left of a triangle that crosses a side is drawn whole.",
        _switched("frustum", _many("", _off_each_side), ROUGHLY), needs="frustum",
    ),
    Rule(
        "behind-the-eye", "clipping", "Clipping comes before the division, so w may be negative.",
        _shown(ROUGHLY, _one("frustum", _BEHIND)), needs="frustum divide",
    ),
    Rule(
        "clipped-colours", "clipping", "A corner that clipping makes has blended attributes.",
        _switched("frustum", _one("", _DEEP, RED, GREEN, BLUE)), needs="frustum smooth",
    ),
    Rule(
        "cull", "hiding", "With `cull`, a triangle that runs clockwise in the picture is dropped.",
        _switched("cull", _many("", _each_way), ROUGHLY), needs="viewport", feature="cull",
    ),
    Rule(
        "fsaa", "output", "With `fsaa n`, a pixel is the mean of n×n samples, weighted by their alpha.",
        probing(
            _layered("", (_FLAT, RED), (_FLAT, BLUE)), lambda scene, _: evolve(scene, fsaa=2), lambda scene,
            _: evolve(scene, fsaa=3), look=WHOLE,
        ),
        needs="colour", feature="fsaa", rivals=("blending",),
    ),
    Rule(
        "fsaa-linear", "output", "Samples are averaged before they are encoded.",
        _shown(WHOLE, lambda setup: evolve(_RED_AND_GREEN(setup), fsaa=2)), needs="fsaa srgb",
        uses="linear-alpha",
    ),
    Rule(
        "alpha", "blending", "Over nothing, a fragment keeps its colour and its alpha.",
        _shown(WHOLE, _one("", WIDE, (*GREEN, 0.4))), needs="colour", feature="alpha",
    ),
    Rule(
        "smooth-alpha", "interpolation", "Alpha is blended from the corners as a colour is.",
        _shown(WHOLE, _one("", WIDE, (*GREEN, 0.1), (*GREEN, 1.0), (*GREEN, _HALF))), needs="alpha smooth",
    ),
    Rule(
        "over", "blending", "a = as + ad(1 − as), and c = (as·cs + (1 − as)·ad·cd)/a. Both are stored.",
        _shown(WHOLE, _layered("", (_FLAT, (*RED, _HALF)), (_FLAT, (*GREEN, 0.4)), (_FLAT, (*BLUE, 0.3)))),
        needs="alpha",
    ),
    Rule(
        "linear-alpha", "blending", "Both colours of a blend are linear, and alpha is never encoded.",
        _switched("sRGB", _layered("", (_FLAT, (*GREEN, 0.3)), (_FLAT, (*RED, 0.4)))), needs="over srgb",
    ),
    Rule(
        "no-bytes", "blending", "Nothing is rounded to bytes between blends.",
        _shown(WHOLE, _layered("sRGB", (_FLAT, (0, 0, 0)), *[(_FLAT, (1, 1, 1, 0.002))] * 15)),
        needs="linear-alpha",
    ),
    Rule(
        "shared-edges", "coverage", "A sample on an edge that two triangles share is drawn once.",
        _shown(WHOLE, _many("", _fan)), needs="over fill-rule",
    ),
    Rule(
        "matrix", "transform", "Each position is multiplied by the matrix, which is given by columns.",
        _changed(_one("", WIDE), lambda own, _: evolve(own, matrix=MATRIX), look=ROUGHLY), needs="divide",
        feature="matrix",
    ),
    Rule(
        "new-matrix", "transform", "A matrix replaces the last one, and leaves the buffers as they are.",
        probing(lambda _: drawing("", evolve(triangle(WIDE), matrix=MATRIX)), _two_matrices, look=ROUGHLY),
        needs="matrix",
    ),
    Rule(
        "short", "parsing", "A position of size 2 or 3 has z = 0 and w = 1.",
        probing(_one("", WIDE), _shortened(2), _shortened(3), look=ROUGHLY), needs="viewport",
        feature="short",
    ),
    Rule(
        "texture", "texture",
        "A fragment is the texel at (s·width, t·height), from the top left, made linear.",
        _changed(_WITH_SRGB, lambda own, setup: papered(own, wallpaper(setup))), needs="srgb", uses="smooth",
        feature="texture",
    ),
    Rule(
        "texture-wraps", "texture", "s and t wrap round, after they are blended.",
        _changed(_WITH_SRGB, lambda own, setup: papered(own, wallpaper(setup), -0.8, 1.7)), needs="texture",
    ),
    Rule(
        "texture-hyp", "interpolation", "With `hyp`, s/w and t/w are linear on the screen.",
        _changed(_one("sRGB hyp", _UNEVEN), lambda own, setup: papered(own, wallpaper(setup))),
        needs="texture hyp",
    ),
    Rule(
        "texture-alpha", "texture", "A texel has its own alpha.",
        _changed(_WITH_SRGB, lambda own, setup: papered(own, wallpaper(setup, False))),
        needs="texture linear-alpha",
    ),
    Rule(
        "points", "coverage", "A point is a square of side `pointsize` round its place.",
        _shown(EXACTLY, _points("", *_FLAT), start=_nothing), needs="edges", feature="points",
    ),
    Rule(
        "point-depth", "depth", "A point has one depth and one colour.",
        _shown(WHOLE, _points("depth", -0.2, 0.4, 0.0)), needs="points depth",
    ),
    Rule(
        "point-texture", "texture", "Across a point, s and t run from 0 at its top left to 1.",
        _changed(_points("sRGB", *_FLAT), lambda own, setup: papered(own, wallpaper(setup))),
        needs="points texture",
    ),
    Rule(
        "decals", "texture", "With `decals`, the texel goes over the blended colour.",
        _changed(
            _one("sRGB decals", WIDE, RED, GREEN, BLUE),
            lambda own, setup: papered(own, wallpaper(setup, False)),
        ),
        needs="texture smooth", uses="texture-alpha linear-alpha", feature="decals", rivals=("blending",),
    ),
)  # fmt: skip
STAGES: tuple[Stage, ...] = (
    "parsing", "transform", "clipping", "framing", "hiding", "coverage", "interpolation", "depth",
    "texture", "blending", "output",
)  # fmt: skip


def _words(format: Format) -> dict[str, tuple[str, ...]]:
    return {name: (feature,) for feature, names in NAMES.items() for name in names.split()}


LADDER = Ladder(RULES, STAGES, NET, _words)
