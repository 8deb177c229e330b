"""PNG files, written here so that reports and probes need no Pillow."""

import struct
import zlib

from purert.pictures.image import Image


def _with_alpha(colours: bytes, alpha: bytes) -> bytes:
    row = bytearray(4 * len(alpha))
    row[::4], row[1::4], row[2::4], row[3::4] = colours[::3], colours[1::3], colours[2::3], alpha
    return bytes(row)


def png_of(image: Image, level: int = -1) -> bytes:
    """At level 0 nothing is compressed, so the bytes are the same everywhere."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = map(_with_alpha, image.rows, image.alpha) if image.alpha else image.rows
    header = chunk(
        b"IHDR", struct.pack(">IIBBBBB", *image.size, 8, 6 if image.alpha else 2, 0, 0, 0)
    )
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows), level))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
