"""From the screen to pixels: cover, blend attributes, test depth, texture, composite, resolve."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from math import floor, inf
from operator import le, lt
from typing import NamedTuple

from attrs import frozen

from purert.physics import Texture
from purert.pictures.film import LINEAR, corrected, encode
from purert.pictures.image import Row
from purert.raster.geometry import Facet
from purert.raster.model import RasterScene, Rgba
from purert.zbuffer.edge_lists import End, edge_list, first_sample, sample_offset

CLEAR: Rgba = (0.0, 0.0, 0.0, 0.0)
_LEVELS = tuple(level / 255 for level in range(256))


class Fragment(NamedTuple):
    x: int  # in samples
    y: int
    depth: float
    colour: Rgba
    st: tuple[float, float]


def cover(scene: RasterScene, facet: Facet, columns: range, rows: range) -> Iterator[Fragment]:
    """A sample on an edge belongs to the triangle that lies right of it, or below it."""
    pixel = scene.conventions.pixel
    edges, offset = edge_list(facet.corners, pixel, rows), sample_offset(pixel)
    for y, (left, right) in enumerate(zip(edges.left, edges.right, strict=True), edges.first_row):
        first, stop = first_sample(left[0], offset), first_sample(right[0], offset)
        for x in range(
            max(first, columns.start), min(stop, columns.stop) if y + offset < edges.bottom else 0
        ):
            yield blend_attributes(x, y, left, right, (x + offset - left[0]) / (right[0] - left[0]))


def blend_attributes(x: int, y: int, left: End, right: End, share: float) -> Fragment:
    _, depth, per_w, r, g, b, a, s, t = [
        p + share * (q - p) for p, q in zip(left, right, strict=True)
    ]
    return Fragment(
        x, y, depth, (r / per_w, g / per_w, b / per_w, a / per_w), (s / per_w, t / per_w)
    )


def texel(texture: Texture, s: float, t: float, is_srgb: bool) -> Rgba:
    (width, height), table = texture.size, LINEAR if is_srgb else _LEVELS
    at = floor(t * height + 0.5) % height * width + floor(s * width + 0.5) % width
    red, green, blue = texture.texels[3 * at : 3 * at + 3]
    return (
        table[red],
        table[green],
        table[blue],
        _LEVELS[texture.alpha[at]] if texture.alpha else 1.0,
    )


def _unsigned_texel(texture: Texture, s: float, t: float, is_srgb: bool) -> Rgba:
    s, t = (
        int(at * side + 0.5) % 2**32 % side / side
        for at, side in zip((s, t), texture.size, strict=True)
    )
    return texel(texture, s, t, is_srgb)


def over(source: Rgba, destination: Rgba) -> Rgba:
    (r, g, b, a), (red, green, blue, below) = source, destination
    rest = below * (1.0 - a)
    if not (total := a + rest):
        return CLEAR
    return (
        (a * r + rest * red) / total,
        (a * g + rest * green) / total,
        (a * b + rest * blue) / total,
        total,
    )


def resolve(samples: Sequence[Rgba]) -> Rgba:
    """The mean alpha, and the mean colour weighted by alpha."""
    red = green = blue = total = 0.0
    for r, g, b, a in samples:
        red, green, blue, total = red + a * r, green + a * g, blue + a * b, total + a
    return (red / total, green / total, blue / total, total / len(samples)) if total else CLEAR


@frozen
class RasterSteps:
    is_nearer: Callable[[float, float], bool]
    texel: Callable[[Texture, float, float, bool], Rgba] = texel
    over: Callable[[Rgba, Rgba], Rgba] = over
    resolve: Callable[[Sequence[Rgba]], Rgba] = resolve


def steps_for(scene: RasterScene) -> RasterSteps:
    plain = RasterSteps(
        lt if scene.conventions.depth_tie == "earlier" else le,
        texel if scene.conventions.negative_texel == "wrapped" else _unsigned_texel,
    )
    steps: RasterSteps = reduce(lambda own, change: change(own), scene.rewiring, plain)
    return steps


class Layer(NamedTuple):
    """A fragment's fate. `painted` is None if it fails the depth test."""

    facet: Facet
    fragment: Fragment
    painted: Rgba | None
    result: Rgba


def composite(
    steps: RasterSteps, scene: RasterScene, facets: Iterable[Facet], columns: range, rows: range
) -> Iterator[Layer]:
    """Each fragment of some samples, in the order of the file."""
    has_depth, is_srgb, has_decals = (mode in scene.modes for mode in ("depth", "sRGB", "decals"))
    held: dict[tuple[int, int], tuple[float, Rgba]] = {}
    start = (inf if scene.conventions.depth_start == "infinity" else 1.0, CLEAR)
    for facet in facets:
        for fragment in cover(scene, facet, columns, rows):
            x, y, depth, colour, (s, t) = fragment
            stored, below = held.get((x, y), start)
            if has_depth and not steps.is_nearer(depth, stored):
                yield Layer(facet, fragment, None, below)
                continue
            if texture := facet.primitive.texture:
                seen = steps.texel(texture, s, t, is_srgb)
                colour = steps.over(seen, colour) if has_decals else seen
            held[x, y] = depth, (result := steps.over(colour, below))
            yield Layer(facet, fragment, colour, result)


def samples_of(pixels: range, fsaa: int) -> range:
    return range(pixels.start * fsaa, pixels.stop * fsaa)


def paint(
    steps: RasterSteps, scene: RasterScene, facets: Iterable[Facet], columns: range, rows: range
) -> list[Row]:
    n = scene.fsaa
    layers = composite(steps, scene, facets, samples_of(columns, n), samples_of(rows, n))
    final = {layer.fragment[:2]: layer.result for layer in layers}

    def pixel(x: int, y: int) -> Rgba:
        places = ((n * x + a, n * y + b) for b in range(n) for a in range(n))
        return (
            steps.resolve([final.get(at, CLEAR) for at in places])
            if n > 1
            else final.get((x, y), CLEAR)
        )

    return [to_bytes(scene, [pixel(x, y) for x in columns]) for y in rows]


def to_bytes(scene: RasterScene, pixels: Sequence[Rgba]) -> Row:
    """sRGB is for the colour, and never for the alpha."""
    gamma = "srgb" if "sRGB" in scene.modes else 1.0
    colours = [
        (corrected(r, gamma), corrected(g, gamma), corrected(b, gamma)) for r, g, b, _ in pixels
    ]
    # A blend of ones may fall short of 1 by a rounding error.
    alpha = bytes([min(255, max(0, int(255.0 * each[3] + 1e-9))) for each in pixels])
    return Row(encode(colours, scene.conventions), alpha)
