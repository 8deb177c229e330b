"""Picture files: PPM by itself, and PNG, TIFF and BMP through Pillow."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from importlib.util import find_spec
from io import BytesIO
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from purert.camera import Size
from purert.errors import NotInstalled, PurertError
from purert.limits import MAX_PICTURE_BYTES, MAX_PIXELS
from purert.pictures.image import Image, ppm_parts
from purert.pictures.ppm_reader import Broken, Candidate, parse_ppm
from purert.system.files import check_writable, explained, is_stream, read_bytes, write_whole

PILLOW_FORMATS = MappingProxyType({".png": "PNG", ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP"})
IMAGE_EXTENSIONS = (".ppm", ".pnm", *PILLOW_FORMATS)
READ_EXTENSIONS = (*IMAGE_EXTENSIONS, ".tga", ".pgm")
OTHER_PICTURE_EXTENSIONS = (
    ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".exr", ".hdr", ".tga", ".pgm", ".pbm",
    ".pam", ".pfm", ".svg", ".pdf", ".ico", ".qoi",
)  # fmt: skip
# TGA has no signature, so it is known by the kinds of colour map and picture in its header.
_TEXT_PICTURE = re.compile(rb"..\0?P\0[23]", re.DOTALL)
_FOR_PILLOW = re.compile(rb"(?s)\x89PNG|II[*+]\0|MM\0[*+]|BM|.[\0\1][\1\2\3\t\n\v].{15}")


def require_pillow(what: str) -> None:
    if find_spec("PIL") is None:
        raise NotInstalled(
            f"{what} needs Pillow (purert's 'images' extra); install it with "
            "`python -m pip install pillow`, or use PPM"
        )


def check_image_path(path: Path, any_name: bool = False) -> None:
    """Refuse a name that cannot take a picture, or that belongs to a file of another kind.

    A name without an image extension gets PPM. Unless `any_name`, it may have no other extension.
    """
    extension = path.suffix.lower()
    _refuse_other_formats(path)
    if extension in PILLOW_FORMATS:
        require_pillow(f"{path}: writing {PILLOW_FORMATS[extension]}")
    elif extension not in IMAGE_EXTENSIONS:
        if extension and not any_name:
            raise PurertError(
                f"{path}: this is no name for a picture; expected {', '.join(IMAGE_EXTENSIONS)}"
            )
        with explained(path, "write"):
            if path.is_file() and not is_stream(path):
                with path.open("rb") as file:
                    if file.read(2) not in (b"P6", b""):
                        raise PurertError(
                            f"{path}: this file is not a picture, so it is not replaced"
                        )
    check_writable(path)


def save_image(path: str | PathLike[str], image: Image) -> None:
    """Write PNG, TIFF or BMP by the extension, and otherwise PPM. Only PNG and TIFF keep alpha."""
    path = Path(path)
    _refuse_other_formats(path)
    kind = PILLOW_FORMATS.get(path.suffix.lower())
    if kind is None:
        write_whole(path, ppm_parts(image))
        return
    require_pillow(f"{path}: writing {kind}")
    import PIL.Image

    picture = PIL.Image.frombytes("RGB", image.size, b"".join(image.rows))
    if image.alpha and kind != "BMP":
        picture.putalpha(PIL.Image.frombytes("L", image.size, b"".join(image.alpha)))
    picture.save(encoded := BytesIO(), kind)
    write_whole(path, [encoded.getvalue()])


def _refuse_other_formats(path: Path) -> None:
    if path.suffix.lower() in OTHER_PICTURE_EXTENSIONS:
        raise PurertError(
            f"{path}: purert does not write {path.suffix} pictures; expected {', '.join(IMAGE_EXTENSIONS)}"
        )


def read_picture(path: str | PathLike[str], size: Size | None = None) -> Candidate | Broken:
    """A picture by its content, whatever its name. PurertError if it cannot be judged at all.

    If it should have a `size`, a far larger one is not unpacked.
    """
    return decode_picture(read_bytes(Path(path), MAX_PICTURE_BYTES), str(path), size)


def decode_picture(
    data: bytes, name: str, size: Size | None = None, most_pixels: int = MAX_PIXELS
) -> Candidate | Broken:
    if data.startswith(b"\xff\xd8\xff"):
        raise PurertError(f"{name}: JPEG is lossy and cannot be judged exactly; save PPM or PNG")
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) and _TEXT_PICTURE.match(data):
        data = data.decode("utf-16", "replace").encode()  # as PowerShell's > saves it
    if not _FOR_PILLOW.match(data):
        return parse_ppm(data, most_pixels)
    require_pillow(f"{name}: reading PNG, TIFF, BMP or TGA")
    from purert.pictures.pillow_reader import decode

    return decode(data, name, size, most_pixels)
