"""From a file's numbers to shapes and materials: what is mended, skipped or refused."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from attrs import evolve, frozen

from purert.errors import Place, SceneError
from purert.limits import MAX_MAGNITUDE, MAX_SCENE_OBJECTS, MIN_LENGTH
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Material,
    Point,
    Vector,
    magnitude,
    normalise,
    scale,
)
from purert.scene_parser.document import summarise
from purert.shapes import Patch, Polygon, Shape, Sphere
from purert.shapes.ellipsoid import transformed_sphere
from purert.shapes.shape import box_around, longest_side
from purert.shapes.transform import IDENTITY, Transform
from purert.world_base import Object

MOST_WARP = 1e-3  # of a polygon's size


class Solid(NamedTuple):
    """What one statement draws, and a warning where that is not quite what it says."""

    shapes: "Sequence[Shape] | _Fan"
    warning: str = ""


class Part(NamedTuple):
    solid: Solid
    material: Material
    place: Place
    colour: Colour = WHITE
    transformed: bool = False
    coordinates: tuple[tuple[float, float], ...] = ()


def objects_of(parts: Sequence[Part]) -> tuple[Object, ...]:
    return tuple(obj for own in objects_by_part(parts) for obj in own)


def objects_by_part(parts: Sequence[Part]) -> list[list[Object]]:
    total = 0
    for part in parts:
        if (total := total + len(part.solid.shapes)) > MAX_SCENE_OBJECTS:
            raise SceneError(part.place, f"this is past the limit of {MAX_SCENE_OBJECTS:,} objects")
    orders = count()
    return [
        [
            Object(shape, material, next(orders), colour, place, transformed, coordinates)
            for shape in solid.shapes
        ]
        for solid, material, place, colour, transformed, coordinates in parts
    ]


def warnings_of(parts: Iterable[Part]) -> tuple[str, ...]:
    return summarise((part.place, part.solid.warning) for part in parts if part.solid.warning)


NO_RADIUS = Solid((), "the radius is 0, so nothing is drawn")


def sphere(centre: Point, radius: float, transform: Transform = IDENTITY) -> Solid:
    if abs(radius) < MIN_LENGTH:
        return NO_RADIUS
    warning = "a negative radius is taken as positive" if radius < 0.0 else ""
    if transform is IDENTITY:
        return Solid((Sphere(centre, abs(radius)),), warning)
    return Solid((transformed_sphere(transform, centre, abs(radius)),), warning)


def polygon(vertices: Sequence[Point], place: Place, normals: Sequence[Vector] = ()) -> Solid:
    """A polygon or, with normals, a patch. One that is not flat becomes a fan of triangles."""
    if len(vertices) < 3:
        raise SceneError(place, f"a polygon has {len(vertices)} vertices; expected at least 3")
    try:
        flat = Polygon.through(vertices)
    except ValueError:
        return Solid((), "a polygon's vertices lie on one line, so nothing is drawn")
    if not flat.warp or flat.warp <= MOST_WARP * longest_side(box_around(vertices)):
        return Solid((Patch(flat, tuple(normals)) if normals else flat,))
    return Solid(
        _Fan(vertices, normals, place),
        "a polygon is not flat, so it is drawn as a fan of triangles",
    )


@frozen
class _Fan:
    """A polygon's triangles. They are counted before any is made, as there may be too many."""

    vertices: Sequence[Point]
    normals: Sequence[Vector]
    place: Place

    def __len__(self) -> int:
        return len(self.vertices) - 2

    def __iter__(self) -> Iterator[Shape]:
        for second in range(1, len(self.vertices) - 1):
            corners = (0, second, second + 1)
            normals = [self.normals[corner] for corner in corners if self.normals]
            yield from polygon(
                [self.vertices[corner] for corner in corners], self.place, normals
            ).shapes


def unit(vector: Vector, name: str, place: Place) -> Vector:
    largest = magnitude(vector)
    if largest < 1e-300:
        raise SceneError(place, f"{name} is (0, 0, 0); expected a direction")
    return normalise(vector if largest > MIN_LENGTH else scale(1.0 / largest, vector))


def with_index(material: Material, index: float, place: Place) -> Material:
    """Files write 0 for the index of what is opaque, so it is checked only where it is used."""
    if material.transmit == BLACK:
        return material
    if index < 1.0 / MAX_MAGNITUDE:
        raise SceneError(
            place, "a transparent surface has refractive index 0; expected one above 0"
        )
    return evolve(material, index=index)
