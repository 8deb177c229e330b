"""Where the eye is, and which way each pixel looks."""

import re
from collections.abc import Callable, Iterable
from math import cos, pi, radians, sin, sqrt, tan, tau
from types import MappingProxyType

from attrs import field, frozen

from purert.conventions import Conventions
from purert.errors import InvalidValue, quoted
from purert.limits import check_size
from purert.physics import (
    ORIGIN,
    Point,
    Vector,
    add_scaled,
    as_triple,
    dot,
    normalise,
    scale,
    subtract,
)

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


PROJECTIONS = ("flat", "fisheye", "panorama")
Chance = Callable[[], float]  # gives the next random number, from 0 up to 1


@frozen
class Lens:
    focus: float  # the distance at which things are sharp
    radius: float


@frozen
class Camera:
    """An eye with unit axes, and a field of view in degrees, which a panorama ignores."""

    fov: float = 60.0
    eye: Point = field(default=ORIGIN, converter=as_triple)
    right: Vector = (1.0, 0.0, 0.0)
    up: Vector = (0.0, 1.0, 0.0)
    forward: Vector = (0.0, 0.0, -1.0)
    projection: str = "flat"
    lens: Lens | None = None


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


def eye_ray(
    camera: Camera,
    size: Size,
    conventions: Conventions,
    x: float,
    y: float,
    chance: Chance | None = None,
) -> tuple[Point, Vector] | None:
    """Where the ray for a place in the picture starts, and its unit direction. None outside a fisheye.

    Without `chance`, it starts at the middle of the lens.
    """
    direction = _direction(camera, size, conventions, x, y)
    if direction is None or camera.lens is None or chance is None:
        return direction and (camera.eye, direction)
    distance = camera.lens.focus
    if conventions.focus == "plane" and (ahead := dot(direction, camera.forward)) > 1e-9:
        distance /= ahead
    across, up = _on_the_lens(conventions.lens, chance)
    offset = add_scaled(scale(across, camera.right), up, camera.up)
    start = add_scaled(camera.eye, camera.lens.radius, offset)
    return start, normalise(subtract(add_scaled(camera.eye, distance, direction), start))


def _direction(
    camera: Camera, size: Size, conventions: Conventions, x: float, y: float
) -> Vector | None:
    if camera.projection == "flat":
        return eye_directions(camera, size, conventions, (x,), y)[0]
    (width, height), (right, down) = size, SAMPLE_POINTS[conventions.pixel]
    across, up = x + right - width / 2, height / 2 - y - down
    if camera.projection == "panorama":
        longitude, latitude = tau * across / width, pi * up / height
        across, up = cos(latitude) * sin(longitude), sin(latitude)
        ahead = cos(latitude) * cos(longitude)
    else:
        step = pixel_step(camera.fov, size, conventions)
        sides = {"longer": (max(size),) * 2, "shorter": (min(size),) * 2, "both": size}
        wide, high = (max(size) / side for side in sides[conventions.fisheye_fit])
        across, up = across * step * wide, up * step * high
        if (rest := 1.0 - across * across - up * up) < 0.0:
            return None
        ahead = sqrt(rest)
    sideways = add_scaled(scale(across, camera.right), up, camera.up)
    return normalise(add_scaled(sideways, ahead, camera.forward))


def _on_the_lens(shape: str, chance: Chance) -> tuple[float, float]:
    if shape == "square":
        return 2.0 * chance() - 1.0, 2.0 * chance() - 1.0
    reach, angle = sqrt(chance()) if shape == "disc" else chance(), tau * chance()
    return reach * cos(angle), reach * sin(angle)
