"""The parts of a rasteriser's scenes, and what its net can vary. The picture is 32 pixels a side."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from purert.conventions import Stage
from purert.physics import Texture
from purert.pictures.film import Pixel
from purert.raster.model import Primitive, RasterScene, Vertex
from purert.rules.looks import SCENE, Outline, View
from purert.rules.net import Net, Option
from purert.rules.patchwork import patchwork
from purert.rules.setup import Setup
from purert.scene_parser import Document, Statement

Numbers = Sequence[float]
RED, GREEN, BLUE, YELLOW = (0.9, 0.1, 0.2), (0.1, 0.9, 0.3), (0.2, 0.3, 0.9), (0.9, 0.8, 0.1)
WIDE = ((-0.8, -0.7), (0.85, -0.4), (-0.2, 0.85))
# A quarter turn with a stretch, a shift and some perspective, by columns.
MATRIX = (0.1, 0.8, 0.0, 0.2, -0.9, 0.2, 0.1, -0.1, 0.2, 0.0, 0.7, 0.1, 0.15, -0.1, 0.1, 1.1)


class Drawn(Outline):
    """To the very sample."""

    blind = frozenset(("interpolation", "texture", "blending", "depth", "colour", "srgb"))

    def excuses(self, view: View, x: int, y: int, own: Pixel) -> bool:
        return view.tolerates(x, y, own)


class RoughlyDrawn(Drawn):
    """A pixel beside an edge may be either."""

    def excuses(self, view: View, x: int, y: int, own: Pixel) -> bool:
        x, y = (min(max(at, 1), side - 2) for at, side in zip((x, y), view.size, strict=True))
        return self.is_near_an_edge(view, x, y, 1)


ROUGHLY, EXACTLY = RoughlyDrawn(), Drawn()


def vertex(place: Numbers, colour: Numbers = RED, st: Numbers = (0.0, 0.0)) -> Vertex:
    """The place is on the screen, from -1 to 1, and may go on with a depth and a w."""
    x, y, z, w = (*place, *(0.0, 1.0)[len(place) - 2 :])
    return (x * w, y * w, z * w, w, *(*colour, 1.0)[:4], *st)


def triangle(places: Sequence[Numbers], *colours: Numbers, setup: Setup | None = None) -> Primitive:
    """Given a `setup`, its corners are shaken into general position."""
    shaken = [
        (x + setup.uniform(-0.04, 0.04), y + setup.uniform(-0.04, 0.04), *rest)
        if setup
        else (x, y, *rest)
        for x, y, *rest in places
    ]
    return Primitive(tuple(map(vertex, shaken, (colours or (RED,)) * 3)))


def drawing(modes: str, *primitives: Primitive, fsaa: int = 1) -> RasterScene:
    return RasterScene(primitives, frozenset(modes.split()), fsaa)


def wallpaper(setup: Setup, is_opaque: bool = True) -> Texture:
    return patchwork(setup, (5, 4), 12, (255,) if is_opaque else (0, 100, 180))


def papered(own: Primitive, texture: Texture, low: float = 0.05, high: float = 0.95) -> Primitive:
    corners = ((low, low), (high, 0.2), (0.3, high))
    vertices = tuple((*each[:8], *st) for each, st in zip(own.vertices, corners, strict=False))
    return evolve(own, vertices=vertices, texture=texture)


def point(place: Numbers, side: float, colour: Numbers = RED) -> Primitive:
    return Primitive((vertex(place, colour),), side=side)


def by_elements(document: Document, setup: Setup) -> Document:
    """Each triangle's corners start one later, after three indices that are not drawn."""

    def rewritten(draw: Statement) -> Iterator[Statement]:
        count = int(draw.numbers[1])
        yield Statement("elements", (1, 1, 1, *(k - k % 3 + (k + 1) % 3 for k in range(count))))
        yield Statement("drawElementsTriangles", (count, 3))

    lines = (
        rewritten(s) if s.keyword == "drawArraysTriangles" else [s] for s in document.statements
    )
    return document.saying(each for own in lines for each in own)


def _plain(setup: Setup) -> RasterScene:
    """Two triangles that cut through each other. The first runs anticlockwise."""
    first = triangle(
        [(-0.8, -0.7, -0.5), (-0.2, 0.85, 0.2), (0.85, -0.4, 0.6)], RED, GREEN, BLUE, setup=setup
    )
    second = triangle(
        [(-0.7, 0.4, 0.5), (0.1, -0.85, 0.0), (0.7, 0.6, -0.6)], YELLOW, BLUE, RED, setup=setup
    )
    return drawing("", first, second)


def _each(
    change: Callable[[int, Vertex], Vertex], modes: str, scene: RasterScene, setup: Setup
) -> RasterScene:
    changed = (
        evolve(p, vertices=tuple(map(change, range(3), p.vertices))) for p in scene.primitives
    )
    return evolve(scene, primitives=tuple(changed), modes=scene.modes.union(modes.split()))


def _varied(
    id: str,
    stage: Stage,
    says: str,
    needs: str,
    modes: str = "",
    change: Callable[[int, Vertex], Vertex] = lambda _, own: own,
) -> Option:
    return Option(id, stage, says, partial(_each, change, modes), needs=needs)


def _in_perspective(number: int, own: Vertex) -> Vertex:
    return (*((0.6, 1.5, 3.0)[number] * n for n in own[:4]), *own[4:])


def _textured(modes: str, scene: RasterScene, setup: Setup) -> RasterScene:
    texture = wallpaper(setup, is_opaque=not modes)
    wearing = tuple(papered(each, texture, -0.3, 1.2) for each in scene.primitives)
    return evolve(scene, primitives=wearing, modes=scene.modes.union(("sRGB", *modes.split())))


def _with_points(scene: RasterScene, setup: Setup) -> RasterScene:
    points = (point((-0.21, 0.03, 0.1), 11.3, GREEN), point((0.23, -0.12, -0.1), 9.6, YELLOW))
    return evolve(scene, primitives=(*scene.primitives, *points))


def _under_a_matrix(scene: RasterScene, setup: Setup) -> RasterScene:
    return evolve(scene, primitives=tuple(evolve(each, matrix=MATRIX) for each in scene.primitives))


NET = Net(
    _plain,
    {
        "shape": (
            Option("squares", "coverage", "there are points", _with_points, needs="points point-depth"),
        ),
        "place": (
            _varied(
                "overhanging", "coverage", "triangles reach off the picture", "off-picture", "", lambda _,
                v: (1.7 * v[0], 1.7 * v[1], *v[2:]),
            ),
            _varied(
                "clipped", "clipping", "triangles are clipped", "clipped-colours", "frustum", lambda _,
                v: (1.5 * v[0], 1.5 * v[1], 2.6 * v[2], *v[3:]),
            ),
        ),
        "w": (
            _varied("uneven", "interpolation", "the corners' w differ", "linear", "", _in_perspective),
            _varied("corrected", "interpolation", "`hyp` is on", "hyp", "hyp", _in_perspective),
        ),
        "alpha": (
            _varied(
                "see-through", "blending", "alpha varies", "over smooth-alpha", "", lambda n,
                v: (*v[:7], 0.3 + 0.25 * n, *v[8:]),
            ),
        ),
        "depth": (_varied("tested", "depth", "`depth` is on", "depth-within", "depth"),),
        "cull": (_varied("culled", "hiding", "`cull` is on", "cull", "cull"),),
        "colour": (
            _varied("encoded", "output", "`sRGB` is on", "srgb", "sRGB"),
            Option(
                "textured", "texture", "there is a texture", partial(_textured, ""), needs="texture-wraps",
            ),
            Option(
                "decalled", "texture", "`decals` is on", partial(_textured, "decals"),
                needs="decals texture-wraps",
            ),
        ),
        "matrix": (Option("transformed", "transform", "there is a matrix", _under_a_matrix, needs="matrix"),),
        "picture": (
            Option(
                "smoothed", "output", "`fsaa` is 3", lambda scene, _: evolve(scene, fsaa=3, size=(21, 21)),
                needs="fsaa",
            ),
            Option(
                "tall", "framing", "the picture is tall", lambda scene, _: evolve(scene, size=(23, 37)),
                needs="oblong",
            ),
        ),
        "order": (
            Option(
                "indexed", "parsing", "it is drawn by elements", rewrite=by_elements, needs="elements",
                is_rewording=True,
            ),
        ),
    },
    SCENE,
    needs="edges windings smooth order replaced",
)  # fmt: skip
