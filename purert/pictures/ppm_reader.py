"""PPM files as people's programs write them, and what is wrong with the broken ones."""

import re
import sys
from array import array
from collections.abc import Sequence

from attrs import frozen

from purert.camera import Size
from purert.conventions import Stage
from purert.errors import PurertError, quoted
from purert.limits import MAX_PIXELS, check_size
from purert.pictures.image import Image

_GAP = rb"(?:\s|#[^\r\n]*+)++"
_HEADER = re.compile(rb"P([2356])" + (_GAP + rb"(\d{1,20})") * 3 + rb"(?:#[^\r\n]*+)?(?:\s|\Z)")
_NO_SAMPLE = re.compile(rb"(?<!\S)(?![+-]?\d{1,18}(?!\S))\S+")


@frozen
class Candidate:
    """A picture to be judged. `maxval` is its brightest sample before it was scaled to 255."""

    image: Image
    maxval: int = 255
    notes: tuple[str, ...] = ()
    could_be_clear: bool = False  # whether its file format can hold alpha


@frozen
class Broken:
    """A file that is no usable picture: the id of the cause, and the cause in words."""

    id: str
    problem: str
    stage: Stage = "output"


_TWO_PICTURES = Broken(
    "unreadable-picture",
    "The file holds more than one picture; expected one. Was it opened to append, or written twice?",
)


def parse_ppm(data: bytes, most_pixels: int = MAX_PIXELS) -> Candidate | Broken:
    data = data.removeprefix(b"\xef\xbb\xbf") if data[3:5] == b"P3" else data
    header = _HEADER.match(data)
    if not header:
        return Broken("unreadable-picture", _why_no_header(data))
    width, height, maxval = (int(number) for number in header.groups()[1:])
    if broken := broken_size(width, height, most_pixels):
        return broken
    if not 1 <= maxval <= 65535:
        return Broken(
            "unreadable-picture", f"The header's maxval is {maxval}; expected 1 to 65535."
        )
    read = _binary_samples if header[1] in b"56" else _text_samples
    channels = 3 if header[1] in b"36" else 1
    samples = read(data, header.end(), channels * width * height, maxval)
    if isinstance(samples, Broken):
        return samples
    if not (isinstance(samples, bytes) and maxval == 255):
        if min(samples) < 0 or max(samples) > maxval:
            at = next(at for at, sample in enumerate(samples) if not 0 <= sample <= maxval)
            y, x = divmod(at // channels, width)
            return Broken(
                "samples-out-of-range",
                f"Pixel ({x}, {y}) has the sample {samples[at]}, out of the range 0 to {maxval}. "
                "Clamp each channel before you scale it.",
            )
        levels = [(510 * sample + maxval) // (2 * maxval) for sample in range(maxval + 1)]
        samples = bytes(map(levels.__getitem__, samples))
    if channels == 1:
        samples = bytes(level for grey in samples for level in (grey, grey, grey))
    return Candidate(Image.from_raster((width, height), samples), maxval)


def broken_size(width: int, height: int, most_pixels: int) -> Broken | None:
    try:
        check_size(width, height)
    except PurertError as error:
        return Broken("wrong-size", f"In the picture's header, {error}.")
    if width * height > most_pixels:
        return Broken(
            "wrong-size",
            f"At {width}x{height}, the picture is past the limit of {most_pixels:,} pixels for a "
            f"size that nobody asked for. If that is meant, pass --size {width}x{height}.",
        )
    return None


def wrong_size(size: Size, wanted: Size) -> Broken:
    sizes = "The picture is {}x{}, but the size should be {}x{}".format(*size, *wanted)
    return Broken("wrong-size", f"{sizes}. If that is meant, pass --size {size[0]}x{size[1]}.")


def _why_no_header(data: bytes) -> str:
    if not data:
        return "The file is empty. Was it closed or flushed before the program ended?"
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"P\0", b"\0P")):
        return (
            "The file is binary, and was saved as UTF-16, which is what '>' does in PowerShell. "
            "Write the file from your program, or redirect in cmd.exe."
        )
    start = quoted(data[:30].decode("ascii", "replace"))
    if data.startswith((b"P2", b"P3", b"P5", b"P6")):
        return (
            f"The header {start} is malformed; expected width, height and maxval, then one blank."
        )
    return f"The file starts {start}; expected PPM (P6 or P3), PGM, PNG, TIFF, BMP or TGA."


def _binary_samples(data: bytes, start: int, count: int, maxval: int) -> Sequence[int] | Broken:
    raster, size = data[start:], count * (1 if maxval < 256 else 2)
    if len(raster) > size and data[start - 1 : start + 1] == b"\r\n":
        restored = raster[1:].replace(b"\r\n", b"\n")
        if len(restored) >= size and not restored[size:].strip():
            return Broken(
                "text-mode-newlines",
                "Every byte 10 in the file has become 13, 10, which shifts the pixels after it. "
                'The file was written in Windows text mode: open it in binary mode ("wb").',
            )
    if len(raster) < size:
        return _cut_short(len(raster), size, "bytes")
    if _HEADER.match(raster[size : size + 1000].lstrip()):
        return _TWO_PICTURES
    if raster[size:].strip():
        as_text = (
            " It looks like text, which needs P3."
            if raster[:99].translate(None, b" \t\r\n").isdigit()
            else ""
        )
        return _too_long(len(raster), size, "bytes", as_text)
    if maxval < 256:
        return raster[:size]
    samples = array("H", raster[:size])
    if sys.byteorder == "little":
        samples.byteswap()
    return samples


def _text_samples(data: bytes, start: int, count: int, maxval: int) -> Sequence[int] | Broken:
    samples = array("q")
    # In pieces that end at a blank, as a list of all the words would take 30 times the file.
    for piece in re.finditer(rb"(?s).{1,65536}\S*", re.sub(rb"#[^\r\n]*", b"", data[start:])):
        if odd := _NO_SAMPLE.search(piece[0]):
            if odd[0] == b"P3":
                return _TWO_PICTURES
            return Broken(
                "unreadable-picture",
                f"{quoted(odd[0][:50].decode('ascii', 'replace'))} stands among the samples; "
                "expected only whole numbers.",
            )
        samples.extend(map(int, piece[0].split()))
        if len(samples) > count:
            return _too_long(len(samples), count, "samples or more")
    return samples if len(samples) == count else _cut_short(len(samples), count, "samples")


def _cut_short(found: int, needed: int, unit: str) -> Broken:
    return Broken(
        "truncated-picture",
        f"The file is truncated: it has {found:,} of the {needed:,} {unit} that its header needs. "
        "Check your loops' bounds, and that the file is closed.",
    )


def _too_long(found: int, needed: int, unit: str, hint: str = "") -> Broken:
    return Broken(
        "unreadable-picture",
        f"The file has {found:,} {unit} of pixels, but its header needs {needed:,}. "
        f"Expected three samples a pixel, and nothing between rows.{hint}",
    )
