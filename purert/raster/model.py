"""What a file's draw commands ask for."""

from collections.abc import Callable
from typing import Any, ClassVar

from attrs import Factory, field, frozen

from purert.camera import Size, as_size
from purert.conventions import Conventions
from purert.errors import NOWHERE, Place
from purert.physics import Texture

Vertex = tuple[float, ...]  # x, y, z and w; red, green, blue and alpha; s and t
Rgba = tuple[float, float, float, float]  # linear, and not premultiplied
IDENTITY = tuple(float(k % 5 == 0) for k in range(16))


@frozen
class Primitive:
    """A triangle, or a point with one vertex and a `side`, with the state that it was drawn in."""

    vertices: tuple[Vertex, ...]
    matrix: tuple[float, ...] = IDENTITY  # by columns
    texture: Texture | None = None
    side: float = 0.0
    place: Place = field(default=NOWHERE, eq=False)


@frozen
class RasterScene:
    primitives: tuple[Primitive, ...]
    modes: frozenset[str] = frozenset()
    fsaa: int = 1
    size: Size = field(default=(32, 32), converter=as_size)
    conventions: Conventions = Factory(lambda: Conventions(pixel="corner"))
    show: str = "colour"
    format: str = "illinois-raster"
    size_is_free: bool = False
    output: str | None = None
    place: Place = field(default=NOWHERE, eq=False)
    warnings: tuple[str, ...] = field(default=(), eq=False)
    left_open: tuple[str, ...] = ()  # as in a ray scene
    rewiring: tuple[Callable[[Any], Any], ...] = ()  # changes to the steps, as in a replay
    pipeline: ClassVar[str] = "raster"
    transparent: ClassVar[bool] = True
    is_blended: ClassVar[bool] = True

    @property
    def textures(self) -> tuple[Texture, ...]:
        return tuple({p.texture.name: p.texture for p in self.primitives if p.texture}.values())
