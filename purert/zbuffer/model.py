"""Triangles, their lights, and how they are viewed."""

from collections.abc import Callable
from typing import Any, ClassVar

from attrs import Factory, field, frozen

from purert.camera import Size, as_size
from purert.conventions import Conventions, Levels
from purert.errors import NOWHERE, Place
from purert.physics import Point, Texture, Vector

Corners = tuple[Point, Point, Point]

GREY: Levels = (128.0, 128.0, 128.0)


@frozen
class Triangle:
    """Corners that run anticlockwise as seen from outside, and how much light it gives back."""

    corners: Corners
    reflectance: Levels
    place: Place = field(default=NOWHERE, eq=False)


@frozen
class DistantLight:
    """A light at infinity. `direction` points towards it, and may have any length but 0."""

    direction: Vector
    colour: Levels = (255.0, 255.0, 255.0)


@frozen
class Placement:
    """screen = scale·model + (x, y, 0)"""

    scale: float
    x: float
    y: float


@frozen
class TriangleScene:
    """All that decides a z-buffer picture.

    The file's own light has the colour `conventions.intensity`. A placement or background of
    None is left open: drawing uses the default, and checking takes it from the picture.
    """

    triangles: tuple[Triangle, ...]
    light: Vector
    more_lights: tuple[DistantLight, ...] = ()
    rotation: tuple[float, float] = (0.0, 0.0)  # degrees about x, then about y
    placement: Placement | None = None
    size: Size = field(default=(600, 600), converter=as_size)
    background: Levels | None = None
    conventions: Conventions = Factory(Conventions)
    show: str = "colour"
    format: str = "triangles"
    size_is_free: bool = True
    output: str | None = None
    place: Place = field(default=NOWHERE, eq=False)
    warnings: tuple[str, ...] = field(default=(), eq=False)
    left_open: tuple[str, ...] = ()  # as in a ray scene
    rewiring: tuple[Callable[[Any], Any], ...] = ()  # changes to the shader, as in a replay
    pipeline: ClassVar[str] = "triangles"
    transparent: ClassVar[bool] = False
    is_blended: ClassVar[bool] = False
    textures: ClassVar[tuple[Texture, ...]] = ()
