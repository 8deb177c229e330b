"""PNG files, written here so that reports and probes need no Pillow."""

import struct
import zlib

from purert.pictures.image import Image


def png_of(image: Image, level: int = -1) -> bytes:
    """Its colours alone. At level 0 nothing is compressed, so the bytes are the same everywhere."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *image.size, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in image.rows), level))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
