"""Where the eye is, and which way each pixel looks."""

from collections.abc import Iterable
from math import radians, sqrt, tan

from attrs import frozen

from purert.conventions import Conventions
from purert.physics import ORIGIN, Point, Vector, add_scaled

Size = tuple[int, int]  # width, height


@frozen
class Camera:
    """An eye with unit axes, and a field of view in degrees."""

    fov: float = 60.0
    eye: Point = ORIGIN
    right: Vector = (1.0, 0.0, 0.0)
    up: Vector = (0.0, 1.0, 0.0)
    forward: Vector = (0.0, 0.0, -1.0)


def pixel_step(fov: float, size: Size, conventions: Conventions) -> float:
    """The distance between neighbouring pixels, on a film at distance 1: 2·tan(fov/2) / W."""
    across = size[0] if conventions.fov_axis == "x" else size[1]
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
    half = 0.0 if conventions.pixel == "corner" else 0.5
    mx, my, mz = add_scaled(camera.forward, (height / 2 - row - half) * step, camera.up)
    rx, ry, rz = camera.right
    left = half - width / 2
    directions = []
    for column in columns:
        across = (column + left) * step
        x, y, z = mx + across * rx, my + across * ry, mz + across * rz
        norm = sqrt(x * x + y * y + z * z)
        directions.append((x / norm, y / norm, z / norm))
    return directions
