"""A rasteriser's pixel: each of its fragments, and what is true of it."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from purert.explaining.words import in_brackets
from purert.pictures.film import Pixel
from purert.pipeline import FEW, Fact, Facts
from purert.raster.bands import ROWS, Band, bands_of
from purert.raster.fragments import Layer, composite, paint, samples_of, steps_for
from purert.raster.model import IDENTITY, RasterScene, Rgba

ANY = Fact("lie anywhere in the picture", ("output", "framing"), "picture clear viewport oblong")
DRAWN = Fact("show something", ("output", "coverage"), "edges windings colour divide off-picture")
SMOOTH = Fact("blend several colours", ("interpolation",), "smooth linear")
TEXTURED = Fact("show a texture", ("texture", "interpolation"), "texture texture-wraps")
SEE_THROUGH = Fact("have a fragment that is partly clear", ("blending",), "alpha over")
LAYERED = Fact("have several fragments", ("depth", "blending"), "order")
CLIPPED = Fact("show a triangle that is clipped", ("clipping", "interpolation"), "frustum")
MOVED = Fact("show something under a matrix", ("transform",), "matrix")
POINT = Fact("show a point", ("coverage", "texture"), "points")
MISPLACED = Fact(
    "are clear where they should not be, or the reverse",
    ("coverage", "framing", "clipping", "transform", "hiding"),
    telling=FEW,
)
_OF_MODES = {
    "sRGB": "srgb",
    "depth": "depth depth-within",
    "hyp": "hyp",
    "cull": "cull",
    "decals": "decals",
}


@frozen
class Step:
    """One fragment. `weights` are those of its triangle's corners on the screen, after any clipping."""

    line: int
    sample: tuple[int, int]
    weights: tuple[float, ...]
    depth: float
    colour: Rgba
    st: tuple[float, float] | None
    painted: Rgba | None  # None if it fails the depth test
    result: Rgba


@frozen
class RasterPixel:
    fragments: tuple[Step, ...]
    alpha: int
    bytes: Pixel


def _layers(scene: RasterScene, bands: Sequence[Band], x: int, y: int) -> list[Layer]:
    columns, rows = (samples_of(range(at, at + 1), scene.fsaa) for at in (x, y))
    return list(composite(steps_for(scene), scene, bands[y // ROWS][1], columns, rows))


def _step(layer: Layer) -> Step:
    (x, y, depth, colour, st), corners, own = (
        layer.fragment,
        layer.facet.corners,
        layer.facet.primitive,
    )
    opposite = ((corners[k - 2], corners[k - 1]) for k in range(3))
    areas = [(a[0] - x) * (b[1] - y) - (a[1] - y) * (b[0] - x) for a, b in opposite]
    weights = tuple(area / (sum(areas) or 1.0) + 0.0 for area in areas)
    return Step(
        own.place.line, (x, y), weights, depth, colour, st if own.texture else None, *layer[2:]
    )


def trace_pixel(scene: RasterScene, x: int, y: int) -> RasterPixel:
    bands = bands_of(scene)
    ((colour, alpha),) = paint(
        steps_for(scene), scene, bands[y // ROWS][1], range(x, x + 1), range(y, y + 1)
    )
    steps = sorted(map(_step, _layers(scene, bands, x, y)), key=lambda step: step.sample[::-1])
    return RasterPixel(tuple(steps), alpha[0], (colour[0], colour[1], colour[2]))


def describe(pixel: RasterPixel) -> Iterator[str]:
    for step in pixel.fragments:
        where = f"sample {step.sample}, line {step.line}"
        yield f"{where}: weights {in_brackets(step.weights)}, depth {step.depth:.6g}"
        textured = f", (s, t) {in_brackets(step.st)}" if step.st else ""
        yield f"  colour {in_brackets(step.colour)}{textured}"
        if step.painted:
            yield f"  {in_brackets(step.painted)} over what is there gives {in_brackets(step.result)}"
        else:
            yield "  fails the depth test"
    yield f"{'' if pixel.fragments else 'nothing covers it; '}alpha {pixel.alpha}"


def facts_of(scene: RasterScene, backdrop: Pixel | None) -> Facts:
    rules = [_OF_MODES.get(mode, mode) for mode in scene.modes] + ["fsaa"] * (scene.fsaa > 1)
    rules += ["matrix"] * any(each.matrix != IDENTITY for each in scene.primitives)
    rules += ["replaced"] * (len({each.place for each in scene.primitives}) > 1)
    bands, of_scene = bands_of(scene), Fact("", rules=" ".join(rules))

    def facts(x: int, y: int, got: Pixel | None) -> Iterator[Fact]:
        layers = _layers(scene, bands, x, y)
        yield from (
            ANY,
            of_scene,
            *[DRAWN] * bool(layers),
            *[LAYERED] * (len(layers) > scene.fsaa**2),
        )
        yield from [MISPLACED] * bool(got and (got == (backdrop or (0, 0, 0))) == bool(layers))
        for (_, own, cuts), _, painted, _ in layers:
            holds = {
                SMOOTH: len({vertex[4:8] for vertex in own.vertices}) > 1,
                TEXTURED: own.texture,
                SEE_THROUGH: painted and painted[3] < 0.999,
                CLIPPED: cuts,
                MOVED: own.matrix != IDENTITY,
                POINT: own.side,
            }
            yield from (fact for fact, is_so in holds.items() if is_so)

    return facts
