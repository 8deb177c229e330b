"""A picture in memory, and as the bytes of a P6 file."""

from collections.abc import Iterable, Sequence
from typing import Self

from attrs import field, frozen

from purert.camera import Size
from purert.physics import Colour
from purert.pictures.film import Pixel, encode


@frozen
class Image:
    """A picture as rows of encoded pixels, three bytes each, from the top down."""

    size: Size
    rows: tuple[bytes, ...] = field(repr=False)

    def __attrs_post_init__(self) -> None:
        width, height = self.size
        if len(self.rows) != height or any(len(row) != 3 * width for row in self.rows):
            raise ValueError(f"the pixels do not fill {width}x{height}")

    @classmethod
    def from_columns(cls, size: Size, columns: Sequence[Sequence[Colour]]) -> Self:
        """The handout's form: one list of colours for each column, from left to right."""
        return cls(size, tuple(encode(row) for row in zip(*columns, strict=True)))

    @classmethod
    def from_raster(cls, size: Size, raster: bytes) -> Self:
        stride = 3 * size[0]
        return cls(size, tuple(raster[at : at + stride] for at in range(0, len(raster), stride)))

    def pixel(self, x: int, y: int) -> Pixel:
        red, green, blue = self.rows[y][3 * x : 3 * x + 3]
        return red, green, blue


def ppm_parts(image: Image) -> Iterable[bytes]:
    """A P6 file, piece by piece, so that a large picture is never held twice."""
    return (b"P6\n%d %d\n255\n" % image.size, *image.rows)
