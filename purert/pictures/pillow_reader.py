"""PNG, TIFF, BMP and TGA through Pillow. What it would misread is put right, or refused by name."""

import re
import warnings
from array import array
from io import BytesIO
from typing import Any

import PIL.Image

from purert.camera import Size
from purert.errors import PurertError
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken, Candidate, broken_size, wrong_size

# TIFF's tags
_BITS, _COMPRESSION, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 259, 262, 339
_LOSSY = {6: "JPEG", 7: "JPEG", 34712: "JPEG 2000", 34892: "JPEG", 50001: "WebP"}
_COLOUR_SPACES = {5: "CMYK", 6: "YCbCr", 8: "Lab", 9: "Lab", 10: "Lab"}
_WHITE_IS_ZERO = 0


def decode(data: bytes, name: str, size: Size | None, most_pixels: int) -> Candidate | Broken:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _decoded(data, name, size, most_pixels)
    except (PurertError, MemoryError):
        raise
    except PIL.Image.DecompressionBombError:
        return Broken("wrong-size", "In the picture's header, the size is far past the limit.")
    except Exception as error:  # Pillow has no one kind of error for a damaged file
        if "BytesIO" not in str(error):
            return Broken("unreadable-picture", f"The file is damaged or truncated ({error}).")
        if data.startswith((b"II", b"MM")):
            _refuse_odd_tiff(_first_tags(data), name)
        return Broken(
            "unreadable-picture", "The file is damaged or truncated (its header is invalid)."
        )


def _decoded(data: bytes, name: str, size: Size | None, most_pixels: int) -> Candidate | Broken:
    with PIL.Image.open(BytesIO(data), formats=("PNG", "TIFF", "BMP", "TGA")) as file:
        tags = dict(getattr(file, "tag_v2", {}))
        _refuse_odd_tiff(tags, name)
        if broken := broken_size(*file.size, most_pixels):
            return broken
        if size and sorted(file.size) != sorted(size):
            return wrong_size(file.size, size)
        if getattr(file, "n_frames", 1) > 1:
            return Broken(
                "unreadable-picture", "The file holds more than one picture; expected one."
            )
        picture: PIL.Image.Image = file
        if file.mode.startswith("I"):  # Pillow would clip deep grey, and leave it inverted
            step = (2 ** max(tags.get(_BITS, (16,))) - 1) / 255
            sign, start = (-1, 255.5) if tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO else (1, 0.5)
            picture = (
                file.convert("I").point(lambda level: level * (sign / step) + start).convert("L")
            )
            if (key := picture.info.pop("transparency", None)) is not None:  # it has 16 bits too
                levels = array("i", file.convert("I").tobytes())
                solid = bytes(255 * (level != key) for level in levels)
                picture.putalpha(PIL.Image.frombytes("L", file.size, solid))
        has_alpha = "A" in picture.getbands() or "transparency" in picture.info
        picture = picture.convert("RGBA" if has_alpha else "RGB")
    width, _ = picture.size
    plane = picture.getchannel("A").tobytes() if has_alpha else b""
    alpha = [plane[at : at + width] for at in range(0, len(plane), width)]
    raster = (picture.convert("RGB") if has_alpha else picture).tobytes()
    rows = Image.from_raster(picture.size, raster).rows
    opaque = all(row.count(255) == width for row in alpha)
    image = Image(picture.size, rows, () if opaque else alpha)
    return Candidate(image, _maxval(data, tags), (), has_alpha or file.format in ("PNG", "TIFF"))


def _maxval(data: bytes, tags: dict[int, Any]) -> int:
    """The most that a sample held before it was widened to a byte."""
    bits = 8
    if tags:
        bits = min(tags.get(_BITS, (1,))) if tags.get(_PHOTOMETRIC) != 3 else 8
    elif data.startswith(b"BM"):
        bits = 5 if data[28:30] == b"\x10\0" else 8
    elif not data.startswith(b"\x89PNG"):
        bits = 5 if data[16] in (15, 16) and data[2] & 3 == 2 else 8
    elif significant := re.search(rb"(?s)\0\0\0([\1-\4])sBIT(...)", data[: data.find(b"IDAT")]):
        bits = min(significant[2][: 3 if significant[1][0] >= 3 else 1])
    elif data[25] != 3:  # a palette's entries are whole bytes, however few its indices' bits
        bits = data[24]
    return int(2 ** min(8, max(1, bits))) - 1


def _first_tags(data: bytes) -> dict[int, Any]:
    """Of a TIFF that Pillow would not open."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    try:
        directory = ImageFileDirectory_v2(data[: 16 if b"+" in data[2:4] else 8])
        (stream := BytesIO(data)).seek(directory.next)
        with warnings.catch_warnings(action="ignore"):
            directory.load(stream)
        return dict(directory)
    except Exception:  # it is only damaged, then
        return {}


def _refuse_odd_tiff(tags: dict[int, Any], name: str) -> None:
    kinds = set(tags.get(_SAMPLE_FORMAT, (1,)))
    bits = max(tags.get(_BITS, (8,)))
    if (compression := tags.get(_COMPRESSION, 1)) in _LOSSY:
        problem = (
            f"is compressed as {_LOSSY[compression]}, which is lossy and cannot be judged exactly"
        )
    elif kinds != {1}:
        problem = f"has {'floating-point' if 3 in kinds else 'signed'} samples, so white could be any value"
    elif bits > 16:
        problem = f"has {bits}-bit samples, so white could be any value"
    elif (space := tags.get(_PHOTOMETRIC, 2)) in _COLOUR_SPACES:
        problem = f"is in {_COLOUR_SPACES[space]}, which does not give back the exact RGB"
    else:
        return
    raise PurertError(f"{name}: this TIFF {problem}; save 8-bit RGB, as PPM or PNG")
