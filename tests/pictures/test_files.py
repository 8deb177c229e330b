"""Pictures are read rightly, or refused by name."""

import struct
import tracemalloc
import zlib
from io import BytesIO

import PIL.Image
import pytest

from purert import PurertError, check, render
from purert.pictures.files import decode_picture
from tests.support.scenes import SCN, from_text


def tiff(picture, **options):
    picture.save(file := BytesIO(), "TIFF", **options)
    return file.getvalue()


def grey_tiff(bits, photometric, samples, sample_format=1, channels=1):
    """Two pixels, written by hand."""
    tags = {256: 2, 257: 1, 258: bits, 259: 1, 262: photometric, 273: 8, 277: channels, 278: 1}
    tags |= {279: len(samples), 339: sample_format}
    entries = b"".join(struct.pack("<HHIHH", tag, 3, 1, value, 0) for tag, value in tags.items())
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(samples)) + samples + directory


def png(size, depth, kind, rows, *more):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    header = (b"IHDR", struct.pack(">IIBBBBB", *size, depth, kind, 0, 0, 0))
    pixels = (b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        chunk(*each) for each in (header, *more, pixels, (b"IEND", b""))
    )


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (tiff(PIL.Image.new("F", (2, 2), 0.5)), "floating-point samples"),
        (grey_tiff(32, 2, bytes(24), sample_format=3, channels=3), "floating-point samples"),
        (tiff(PIL.Image.new("I", (2, 2), 7)), "signed samples"),
        (grey_tiff(32, 1, bytes(8)), "32-bit samples"),
        (tiff(PIL.Image.new("RGB", (8, 8)), compression="jpeg"), "JPEG, which is lossy"),
        (tiff(PIL.Image.new("CMYK", (2, 2))), "CMYK"),
    ],
    ids=range(6),
)
def test_a_tiff_that_cannot_be_judged_is_refused_by_name(data, words):
    with pytest.raises(PurertError, match=words):
        decode_picture(data, "a.tif")


@pytest.mark.parametrize(("bits", "samples"), [(8, b"\0\xc8"), (16, b"\0\0\xc8\xc8")])
def test_white_as_zero(bits, samples):
    assert decode_picture(grey_tiff(bits, 0, samples), "").image.rows == (
        b"\xff" * 3 + b"\x37" * 3,
    )


def test_bigtiff():
    data = tiff(PIL.Image.new("RGB", (2, 1), (1, 2, 3)), big_tiff=True)
    assert data.startswith(b"II+") and decode_picture(data, "").image.rows == (b"\1\2\3" * 2,)


def test_a_png_of_five_bits_is_judged_that_coarsely():
    scene = from_text(SCN)
    rows = [bytes(level * 31 // 255 * 255 // 31 for level in row) for row in render(scene).rows]
    verdict = check(scene, png((16, 12), 8, 2, rows, (b"sBIT", b"\5\5\5")))
    assert verdict and "maxval 31" in verdict.notes[0]
    assert not check(scene, png((16, 12), 8, 2, rows))


@pytest.mark.parametrize("one", [b"P6 1 1 255 abc", b"P3 1 1 255 1 2 3\n"])
def test_a_file_that_holds_two_pictures(one):
    assert "more than one picture" in decode_picture(one + one, "").problem


def test_a_picture_of_the_wrong_size_is_not_unpacked():
    huge, scene = png((8192, 8192), 1, 0, [bytes(1024)] * 8192), from_text(SCN)
    tracemalloc.start()
    cause = check(scene, huge).cause
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cause == "wrong-size" and peak < 8192 * 8192 / 10
