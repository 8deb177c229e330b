"""Pictures as people's programs write them."""

from io import BytesIO

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from purert import PurertError
from purert.pictures.files import decode_picture
from purert.pictures.ppm_reader import Broken, Candidate

RASTER = b" \n#\t\r\xff"  # two pixels whose bytes look like blanks and a comment
TEXT = "32 10 35 9 13 255"


@pytest.mark.parametrize(
    "data",
    [
        b"P6\n2 1\n255\n" + RASTER,
        b"P6 2 1 255 " + RASTER + b"\n",
        b"P6\n# made by me\n2 # wide\n\t1\n#\n255\n" + RASTER,
        b"P6\n2 1\n65535\n" + bytes(byte for byte in RASTER for _ in range(2)),
        b"P3\n2 1\n255\n" + TEXT.encode(),
        b"\xef\xbb\xbfP3\r\n2 1\r\n255\r\n" + TEXT.replace(" ", "\r\n").encode() + b"\r\n",
        b"P3 2 1 255 32 10 # a comment\n35 9\n\n 013 255\n",
        b"P3 2 1 1020 128 40 140 36 52 1020",
    ],
)
def test_ppm_spellings(data):
    assert decode_picture(data, "a").image.rows == (RASTER,)


@pytest.mark.parametrize(
    ("data", "id", "words"),
    [
        (b"", "unreadable-picture", "empty"),
        (b"hello", "unreadable-picture", "expected PPM"),
        (b"P6\n2 1\n255\n" + RASTER[:4], "truncated-picture", "4 of the 6 bytes"),
        (b"P3 2 1 255 1 2 3", "truncated-picture", "3 of the 6 samples"),
        ((b"P6\n2 1\n255\n" + RASTER).replace(b"\n", b"\r\n"), "text-mode-newlines", "binary mode"),
        (f"P6 2 1 255 {TEXT}".encode("utf-16"), "unreadable-picture", "UTF-16"),
        (b"P3 2 1 255 0 0 0 0 256 0", "samples-out-of-range", "Pixel (1, 0) has the sample 256"),
        (b"P3 1 1 255 0 -2147483648 0", "samples-out-of-range", "-2147483648"),
        (b"P3 1 1 255 0.5 1 1", "unreadable-picture", "whole numbers"),
        (f"P6 2 1 255 {TEXT}".encode(), "unreadable-picture", "needs P3"),
        (b"P6 1 1 0 abc", "unreadable-picture", "maxval"),
        (b"P6 99999 99999 255 ", "wrong-size", "past the limit"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "unreadable-picture", "damaged"),
    ],
)
def test_broken_pictures_name_their_cause(data, id, words):
    broken = decode_picture(data, "a")
    assert broken.id == id and words in broken.problem


def saved(picture, kind):
    picture.save(file := BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("RGB", "PNG"),
        ("RGBA", "PNG"),
        ("P", "PNG"),
        ("L", "PNG"),
        ("LA", "PNG"),
        ("RGB", "TIFF"),
        ("P", "BMP"),
    ],
)
def test_pillows_formats(mode, kind):
    grey = PIL.Image.frombytes("L", (2, 1), bytes([7, 200]))
    assert decode_picture(saved(grey.convert(mode), kind), "a").image.rows == (
        bytes([7] * 3 + [200] * 3),
    )


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled(kind):
    deep = PIL.Image.frombytes("I;16", (2, 1), bytes([7, 7, 255, 255]))
    assert decode_picture(saved(deep, kind), "a").image.rows == (bytes([7] * 3 + [255] * 3),)


def test_jpeg_cannot_be_judged():
    with pytest.raises(PurertError, match="JPEG is lossy"):
        decode_picture(saved(PIL.Image.new("RGB", (2, 1)), "JPEG"), "a")


@given(
    st.sampled_from([b"P6\n2 1\n255\n" + RASTER, b"P3 2 1 300 " + TEXT.encode()]),
    st.integers(0, 30),
    st.integers(0, 5),
    st.binary(max_size=6) | st.from_regex(rb"[-+ #\n0-9]{0,24}", fullmatch=True),
)
def test_any_damage_gives_a_picture_or_a_cause(data, start, length, junk):
    damaged = b"P" + data[1 : start + 1] + junk + data[start + 1 + length :]
    assert isinstance(decode_picture(damaged, "a"), Candidate | Broken)
