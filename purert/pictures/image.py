"""A picture in memory, and as the bytes of a P6 file."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from attrs import field, frozen

from purert.camera import Size
from purert.physics import Colour
from purert.pictures.film import Pixel, encode


class Row(NamedTuple):
    colours: bytes  # three for each pixel
    alpha: bytes  # one for each pixel, or none if the picture is opaque


def _pair(given: Iterable[int]) -> Size:
    width, height = given
    return width, height


def _rows(given: Iterable[bytes]) -> tuple[bytes, ...]:
    return tuple(map(bytes, given))


@frozen
class Image:
    """A picture as rows of encoded pixels, three bytes each, from the top down.

    `alpha` has a byte for each pixel, in the same rows; it is empty if the picture has none.
    """

    size: Size = field(converter=_pair)
    rows: tuple[bytes, ...] = field(repr=False, converter=_rows)
    alpha: tuple[bytes, ...] = field(default=(), repr=False, converter=_rows)

    def __attrs_post_init__(self) -> None:
        width, height = self.size
        if len(self.rows) != height or any(len(row) != 3 * width for row in self.rows):
            raise ValueError(f"the pixels do not fill {width}x{height}")
        if self.alpha and [len(row) for row in self.alpha] != [width] * height:
            raise ValueError(f"the alpha does not fill {width}x{height}")

    @classmethod
    def from_rows(cls, size: Size, rows: Sequence[Row]) -> Self:
        return cls(size, [row.colours for row in rows], [row.alpha for row in rows if row.alpha])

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


def over_backdrop(row: Row, backdrop: Pixel) -> bytes:
    """The colours as they would be seen before a plain backdrop."""
    seen = bytearray(row.colours)
    for at, alpha in enumerate(row.alpha):
        if alpha < 255:
            own = zip(row.colours[3 * at : 3 * at + 3], backdrop, strict=True)
            seen[3 * at : 3 * at + 3] = [(a * alpha + b * (255 - alpha)) // 255 for a, b in own]
    return bytes(seen)


def flattened(image: Image, backdrop: Pixel | None) -> Image:
    """The picture without its alpha: before a backdrop or, with none, just its colours."""
    if not (backdrop and image.alpha):
        return Image(image.size, image.rows) if image.alpha else image
    rows = map(Row, image.rows, image.alpha)
    return Image(image.size, [over_backdrop(row, backdrop) for row in rows])
