"""The triangles that cover one pixel, each put through the pipeline's own steps by itself."""

from attrs import frozen

from purert.conventions import Levels
from purert.physics import Vector, dot, normalise
from purert.pictures.film import Pixel
from purert.zbuffer import NOTHING, Placement, TriangleScene
from purert.zbuffer.fill import along_row
from purert.zbuffer.pipeline import (
    Frame,
    fill_band,
    levels_at,
    paint_band,
    prepare,
    rotated_lights,
)


@frozen
class LightShare:
    to_light: Vector
    light: Levels
    cosine: float  # N·L


@frozen
class Cover:
    file: str
    line: int
    state: str  # "shown", "behind" another, or "hidden" because it faces away
    depth: float
    normal: Vector  # under Phong shading, the interpolated one; otherwise the face's
    reflectance: Levels
    lights: tuple[LightShare, ...]
    corner_colours: tuple[tuple[float, ...], ...]  # under Gouraud shading
    colour: Levels


@frozen
class CoveredPixel:
    x: int
    y: int
    placement: Placement
    shading: str
    ambient: Levels
    triangles: tuple[Cover, ...]  # the nearest first
    bytes: Pixel


def cover_pixel(scene: TriangleScene, x: int, y: int) -> CoveredPixel:
    frame, row = prepare(scene), range(y, y + 1)
    covering = [
        label
        for label, facet in enumerate(frame.facets)
        if min(c[1] for c in facet.corners) <= y + 1
        and max(c[1] for c in facet.corners) >= y
        and fill_band(frame, (row, [label]))[1].labels[0][x] != NOTHING
    ]
    band = (row, [label for label in covering if not frame.facets[label].hidden])
    winner = fill_band(frame, band)[1].labels[0][x]
    covers = [_cover(frame, label, x, y, label == winner) for label in covering]
    red, green, blue = paint_band(frame, band)[0][3 * x : 3 * x + 3]
    return CoveredPixel(
        x,
        y,
        frame.placement,
        scene.conventions.shading,
        scene.conventions.ambient,
        tuple(sorted(covers, key=lambda cover: cover.depth)),
        (red, green, blue),
    )


def _cover(frame: Frame, label: int, x: int, y: int, shown: bool) -> Cover:
    scene, facet = frame.scene, frame.facets[label]
    edges, buffer = fill_band(frame, (range(y, y + 1), [label]))
    (carried,) = along_row(edges[label], y, [x], scene.conventions.pixel)
    shading = scene.conventions.shading if scene.show == "colour" else "flat"
    normal = normalise((carried[1], carried[2], carried[3])) if shading == "phong" else facet.normal
    lights = [LightShare(way, light, dot(normal, way)) for way, light in rotated_lights(scene)]
    place = scene.triangles[label].place
    return Cover(
        file=place.file,
        line=place.line,
        state="shown" if shown else "hidden" if facet.hidden else "behind",
        depth=buffer.depths[0][x],
        normal=normal,
        reflectance=facet.reflectance,
        lights=() if shading == "gouraud" else tuple(lights),
        corner_colours=tuple(tuple(c[3:]) for c in facet.corners if shading == "gouraud"),
        colour=levels_at(frame, label, [carried])[0],
    )
