"""The steps put together: from a triangle scene to rows of pixels."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from math import floor

from attrs import frozen

from purert.conventions import Levels
from purert.physics import Point, Vector, clamp, normalise, scale
from purert.pictures.film import encode, label_colour, normal_colour
from purert.zbuffer.edge_lists import Corner, EdgeList, End, edge_list
from purert.zbuffer.fill import NOTHING, ZBuffer, along_row, fill
from purert.zbuffer.geometry import face_normal, fit, is_hidden, place, rotate, rotate_all
from purert.zbuffer.lighting import UnitLight, light_level, unit_lights, vertex_normals
from purert.zbuffer.model import GREY, Corners, DistantLight, Placement, TriangleScene

BAND_ROWS = 128  # the rows that are filled together, so that the z-buffer stays small

Band = tuple[range, list[int]]  # rows, and the labels of the facets that reach into them
Shader = Callable[[Vector, Levels], Levels]  # from a normal and a reflectance to a colour


@frozen
class Facet:
    """A triangle after steps 1 to 4. Its screen corners carry a colour or a normal, if smooth."""

    corners: tuple[Corner, ...]
    normal: Vector
    reflectance: Levels
    hidden: bool


@frozen
class Frame:
    """A scene that is ready to be filled. A facet's label is its position in the file."""

    scene: TriangleScene
    placement: Placement
    shader: Shader
    facets: tuple[Facet, ...]
    depth_range: tuple[float, float]


def rotated_points(scene: TriangleScene) -> list[Point]:
    return rotate_all(
        (p for triangle in scene.triangles for p in triangle.corners), *scene.rotation
    )


def in_threes(points: Sequence[Point]) -> list[Corners]:
    return list(zip(points[0::3], points[1::3], points[2::3], strict=True))


def rotated_lights(scene: TriangleScene) -> tuple[UnitLight, ...]:
    lights = (DistantLight(scene.light, scene.conventions.intensity), *scene.more_lights)
    return unit_lights(
        DistantLight(rotate(light.direction, *scene.rotation), light.colour) for light in lights
    )


def shader_of(scene: TriangleScene) -> Shader:
    shader: Shader = partial(light_level, scene.conventions.ambient, rotated_lights(scene))
    for change in scene.rewiring:
        shader = change(shader)
    return shader


def prepare(scene: TriangleScene) -> Frame:
    """Rotate, place, hide, and shade the corners."""
    points = rotated_points(scene)
    placement = scene.placement or fit(points, scene.size)
    in_model = in_threes(points)
    on_screen = in_threes([place(point, placement) for point in points])
    shader, shading = shader_of(scene), scene.conventions.shading
    normals = vertex_normals(in_model) if shading != "flat" else []
    facets = []
    for label, (triangle, screen) in enumerate(zip(scene.triangles, on_screen, strict=True)):
        corners: tuple[Corner, ...] = screen
        if normals:
            carried: Iterable[Vector] = normals[label]
            if shading == "gouraud" and scene.show == "colour":
                carried = [clamp(shader(normal, triangle.reflectance), 255.0) for normal in carried]
            corners = tuple(corner + extra for corner, extra in zip(screen, carried, strict=True))
        facets.append(
            Facet(corners, face_normal(in_model[label]), triangle.reflectance, is_hidden(screen))
        )
    depths = [placement.scale * z for _, _, z in points] or [0.0]
    return Frame(scene, placement, shader, tuple(facets), (min(depths), max(depths)))


def bands(frame: Frame) -> list[Band]:
    """The picture's rows in bands. Hidden facets are left out."""
    height = frame.scene.size[1]
    found: list[Band] = [
        (range(top, min(top + BAND_ROWS, height)), []) for top in range(0, height, BAND_ROWS)
    ]
    for label, facet in enumerate(frame.facets):
        if not facet.hidden:
            ys = [corner[1] for corner in facet.corners]
            first, last = floor(min(ys)) // BAND_ROWS, floor(max(ys)) // BAND_ROWS
            for _, labels in found[max(0, first) : max(0, last + 1)]:
                labels.append(label)
    return found


def fill_band(frame: Frame, band: Band) -> tuple[dict[int, EdgeList], ZBuffer]:
    rows, labels = band
    pixel = frame.scene.conventions.pixel
    edges = {label: edge_list(frame.facets[label].corners, pixel, rows) for label in labels}
    return edges, fill(ZBuffer.empty(frame.scene.size[0], rows), edges.items(), pixel)


def paint_band(frame: Frame, band: Band) -> list[bytes]:
    rows, labels = band
    scene = frame.scene
    edges, buffer = fill_band(frame, band)
    background = background_bytes(scene)
    if is_flat(scene):
        colours = to_bytes(scene, [levels_at(frame, label, [()])[0] for label in labels])
        palette = {label: colours[3 * at : 3 * at + 3] for at, label in enumerate(labels)}
        palette[NOTHING] = background
        return [
            b"".join([palette[label] * len([*run]) for label, run in groupby(row)])
            for row in buffer.labels
        ]
    return [
        b"".join(_smooth_runs(frame, edges, row, row_labels, background))
        for row, row_labels in zip(rows, buffer.labels, strict=True)
    ]


def paint_frame(frame: Frame) -> list[bytes]:
    return [row for band in bands(frame) for row in paint_band(frame, band)]


def _smooth_runs(
    frame: Frame, edges: dict[int, EdgeList], row: int, labels: Sequence[int], background: bytes
) -> Iterable[bytes]:
    stop = 0
    for label, run in groupby(labels):
        first, stop = stop, stop + len(list(run))
        if label == NOTHING:
            yield background * (stop - first)
        else:
            carried = along_row(
                edges[label], row, range(first, stop), frame.scene.conventions.pixel
            )
            yield to_bytes(frame.scene, levels_at(frame, label, carried))


def is_flat(scene: TriangleScene) -> bool:
    """Whether each facet is one colour all over."""
    return scene.show == "object" or (scene.show != "depth" and scene.conventions.shading == "flat")


def levels_at(frame: Frame, label: int, carried: Sequence[End]) -> list[Levels]:
    """A facet's colour at each of some samples, from what its edge list carries there."""
    facet, scene = frame.facets[label], frame.scene
    if scene.show == "object":
        return [scale(255.0, label_colour(label))] * len(carried)
    if scene.show == "depth":
        near, far = frame.depth_range
        greys = [255.0 - 204.0 * (values[0] - near) / (far - near or 1.0) for values in carried]
        return [(grey, grey, grey) for grey in greys]
    if scene.conventions.shading == "flat":
        normals = [facet.normal] * len(carried)
    elif scene.conventions.shading == "gouraud" and scene.show == "colour":
        return [(red, green, blue) for _, red, green, blue in carried]
    else:
        normals = [normalise((x, y, z)) for _, x, y, z in carried]
    if scene.show == "normal":
        return [scale(255.0, normal_colour(normal)) for normal in normals]
    return [frame.shader(normal, facet.reflectance) for normal in normals]


def to_bytes(scene: TriangleScene, levels: Iterable[Levels]) -> bytes:
    return encode(levels, scene.conventions, white=255.0)


def background_bytes(scene: TriangleScene) -> bytes:
    """The background is given in bytes, so gamma leaves it alone."""
    return encode([scene.background or GREY], white=255.0)
