"""The ways in which a right picture can be put into a file wrongly."""

from attrs import evolve, frozen

from purert.camera import Size
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.verdict.marks import At


@frozen
class Storage:
    """Where a theory says that each drawn pixel and channel ends up in the file."""

    size: Size
    flip_rows: bool = False
    flip_columns: bool = False
    by_columns: bool = False
    channels: tuple[int, int, int] = (0, 1, 2)

    def drawn_at(self, x: int, y: int) -> At:
        width, height = self.size
        if self.by_columns:
            x, y = divmod(y * width + x, height)
        return (width - 1 - x if self.flip_columns else x, height - 1 - y if self.flip_rows else y)

    def stored_at(self, x: int, y: int) -> At:
        width, height = self.size
        x, y = (width - 1 - x if self.flip_columns else x, height - 1 - y if self.flip_rows else y)
        if self.by_columns:
            y, x = divmod(x * height + y, width)
        return x, y

    def stored(self, pixel: Pixel) -> Pixel:
        first, second, third = self.channels
        return pixel[first], pixel[second], pixel[third]

    def undo(self, image: Image) -> Image:
        """The picture as it was drawn."""
        if self == Storage(self.size):
            return image
        width, height = self.size
        stored = b"".join(image.rows)
        drawn = bytearray(len(stored))
        for position, channel in enumerate(self.channels):
            plane = stored[position::3]
            rows = [
                plane[y::height] if self.by_columns else plane[y * width : (y + 1) * width]
                for y in range(height)
            ]
            rows = [row[::-1] for row in rows] if self.flip_columns else rows
            drawn[channel::3] = b"".join(rows[::-1] if self.flip_rows else rows)
        return Image.from_raster(self.size, bytes(drawn))

    def undo_mask(self, mask: bytes) -> bytes:
        """A byte for each pixel of the file, moved to where that pixel was drawn."""
        height = self.size[1]
        mask = b"".join(mask[y::height] for y in range(height)) if self.by_columns else mask
        return evolve(self, by_columns=False).store_mask(mask)

    def store_mask(self, mask: bytes) -> bytes:
        """A byte for each drawn pixel, moved to where that pixel is in the file."""
        width, height = self.size
        if self.flip_rows or self.flip_columns:
            rows = [mask[y * width : (y + 1) * width] for y in range(height)]
            rows = [row[::-1] for row in rows] if self.flip_columns else rows
            mask = b"".join(rows[::-1] if self.flip_rows else rows)
        return b"".join(mask[x::width] for x in range(width)) if self.by_columns else mask
