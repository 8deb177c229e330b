"""Where the eye is, and which way each pixel looks."""

import re
from collections.abc import Iterable
from math import radians, sqrt, tan
from types import MappingProxyType

from attrs import field, frozen

from purert.conventions import Conventions
from purert.errors import InvalidValue, quoted
from purert.limits import check_size
from purert.physics import ORIGIN, Point, Vector, add_scaled, as_triple

Size = tuple[int, int]  # width, height

# How far right and down of its top left corner a pixel is sampled.
SAMPLE_POINTS = MappingProxyType(
    {"centre": (0.5, 0.5), "span": (0.5, 0.5), "corner": (0.0, 0.0), "lower_corner": (0.0, 1.0)}
)


def parse_size(text: str) -> Size:
    match = re.fullmatch(r"(\d{1,12})\s*[xX\u00d7]\s*(\d{1,12})", text.strip())
    if not match:
        raise InvalidValue(f"the size is {quoted(text)}; expected WIDTHxHEIGHT, such as 640x480")
    return int(match[1]), int(match[2])


def as_size(given: Iterable[int]) -> Size:
    """A width and a height within the limits, from any pair of whole numbers."""
    try:
        width, height = given
        whole = width == int(width) and height == int(height)
    except (TypeError, ValueError, OverflowError):
        whole = False
    if not whole:
        raise InvalidValue(f"the size is {quoted(str(given))}; expected two whole numbers")
    check_size(width, height)
    return int(width), int(height)


@frozen
class Camera:
    """An eye with unit axes, and a field of view in degrees."""

    fov: float = 60.0
    eye: Point = field(default=ORIGIN, converter=as_triple)
    right: Vector = (1.0, 0.0, 0.0)
    up: Vector = (0.0, 1.0, 0.0)
    forward: Vector = (0.0, 0.0, -1.0)


def pixel_step(fov: float, size: Size, conventions: Conventions) -> float:
    """The distance between neighbouring pixels, on a film at distance 1: 2·tan(fov/2) / W."""
    across = {"x": size[0], "y": size[1], "longer": max(size)}[conventions.fov_axis]
    if conventions.pixel == "span":
        across = max(1, across - 1)
    return 2.0 * tan(radians(fov) / 2.0) / across


def eye_directions(
    camera: Camera, size: Size, conventions: Conventions, columns: Iterable[float], row: float
) -> list[Vector]:
    """The unit directions through some columns of a row. Fractions lie between pixels.

    Column i of row j looks along forward + (i + ½ - W/2)·step·right + (H/2 - j - ½)·step·up.
    """
    width, height = size
    step = pixel_step(camera.fov, size, conventions)
    right, down = SAMPLE_POINTS[conventions.pixel]
    mx, my, mz = add_scaled(camera.forward, (height / 2 - row - down) * step, camera.up)
    rx, ry, rz = camera.right
    left = right - width / 2
    directions = []
    for column in columns:
        across = (column + left) * step
        x, y, z = mx + across * rx, my + across * ry, mz + across * rz
        norm = sqrt(x * x + y * y + z * z)
        directions.append((x / norm, y / norm, z / norm))
    return directions
