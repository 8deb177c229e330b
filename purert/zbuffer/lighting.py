"""Step 4: shade."""

from collections.abc import Iterable, Sequence

from purert.conventions import Levels
from purert.physics import ORIGIN, Point, Vector, add, length, normalise
from purert.pictures.film import Pixel
from purert.zbuffer.geometry import face_normal
from purert.zbuffer.model import Corners, DistantLight

UnitLight = tuple[Vector, Levels]  # a light whose direction has been normalised


def unit_lights(lights: Iterable[DistantLight]) -> tuple[UnitLight, ...]:
    return tuple((normalise(light.direction), light.colour) for light in lights)


def light_level(
    ambient: Levels, lights: Iterable[UnitLight], normal: Vector, reflectance: Levels
) -> Levels:
    """reflectance·(ambient + Σ light·max(0, N·L)) / 255, neither clamped nor floored."""
    nx, ny, nz = normal
    red, green, blue = ambient
    for (x, y, z), (r, g, b) in lights:
        cosine = nx * x + ny * y + nz * z
        if cosine > 0.0:
            red, green, blue = red + r * cosine, green + g * cosine, blue + b * cosine
    r, g, b = reflectance
    return (r * red / 255.0, g * green / 255.0, b * blue / 255.0)


def shade(
    normal: Vector, reflectance: Levels, ambient: Levels, lights: Iterable[DistantLight]
) -> Pixel:
    """The bytes of a surface with this unit normal: min(255, floor(light_level))."""
    red, green, blue = light_level(ambient, unit_lights(lights), normal, reflectance)
    return min(255, int(red)), min(255, int(green)), min(255, int(blue))


def vertex_normals(triangles: Sequence[Corners]) -> list[Corners]:
    """The normal at each corner: the normalised sum of the normals of all the faces that meet there.

    Where they cancel, as on a sheet with two sides, it is the face's own.
    """
    faces = [face_normal(corners) for corners in triangles]
    totals: dict[Point, Vector] = {}
    for corners, normal in zip(triangles, faces, strict=True):
        for corner in corners:
            totals[corner] = add(totals.get(corner, ORIGIN), normal)
    at = {corner: normalise(total) for corner, total in totals.items() if length(total) > 1e-9}
    return [
        (at.get(a, own), at.get(b, own), at.get(c, own))
        for (a, b, c), own in zip(triangles, faces, strict=True)
    ]
