"""Picture files: PPM by itself, and PNG, TIFF and BMP through Pillow."""

import warnings
from importlib.util import find_spec
from io import BytesIO
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from purert.errors import PurertError
from purert.limits import MAX_PICTURE_BYTES
from purert.pictures.image import Image, ppm_parts
from purert.pictures.ppm_reader import Broken, Candidate, broken_size, parse_ppm
from purert.system.files import check_writable, explained, read_bytes, write_whole

PILLOW_FORMATS = MappingProxyType({".png": "PNG", ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP"})
IMAGE_EXTENSIONS = (".ppm", ".pnm", *PILLOW_FORMATS)


def require_pillow(what: str) -> None:
    if find_spec("PIL") is None:
        raise PurertError(
            f"{what} needs Pillow (purert's 'images' extra); install it with "
            "`python -m pip install pillow`, or use PPM"
        )


def check_image_path(path: Path, any_name: bool = False) -> None:
    """Refuse a name that cannot take a picture, or that belongs to a file of another kind.

    A name without an image extension gets PPM. Unless `any_name`, it may have no other extension.
    """
    extension = path.suffix.lower()
    if extension in PILLOW_FORMATS:
        require_pillow(f"{path}: writing {PILLOW_FORMATS[extension]}")
    elif extension not in IMAGE_EXTENSIONS:
        if extension and not any_name:
            raise PurertError(
                f"{path}: this is no name for a picture; expected {', '.join(IMAGE_EXTENSIONS)}"
            )
        with explained(path, "write"):
            if path.is_file():
                with path.open("rb") as file:
                    if file.read(2) not in (b"P6", b""):
                        raise PurertError(
                            f"{path}: this file is not a picture, so it is not replaced"
                        )
    check_writable(path)


def save_image(path: str | PathLike[str], image: Image) -> None:
    """Write PNG, TIFF or BMP by the extension, and otherwise PPM."""
    path = Path(path)
    kind = PILLOW_FORMATS.get(path.suffix.lower())
    if kind is None:
        write_whole(path, ppm_parts(image))
        return
    require_pillow(f"{path}: writing {kind}")
    import PIL.Image

    encoded = BytesIO()
    PIL.Image.frombytes("RGB", image.size, b"".join(image.rows)).save(encoded, kind)
    write_whole(path, [encoded.getvalue()])


def read_picture(path: str | PathLike[str]) -> Candidate | Broken:
    """A picture by its content, whatever its name. PurertError if it cannot be judged at all."""
    return decode_picture(read_bytes(Path(path), MAX_PICTURE_BYTES), str(path))


def decode_picture(data: bytes, name: str) -> Candidate | Broken:
    if data.startswith(b"\xff\xd8\xff"):
        raise PurertError(f"{name}: JPEG is lossy and cannot be judged exactly; save PPM or PNG")
    if not data.startswith((b"\x89PNG", b"II*\0", b"MM\0*", b"BM")):
        return parse_ppm(data)
    require_pillow(f"{name}: reading PNG, TIFF or BMP")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _decode_with_pillow(data)
    except Exception as error:  # Pillow has no one kind of error for a damaged file
        reason = "its header is invalid" if "BytesIO" in str(error) else error
        return Broken("unreadable-picture", f"The file is damaged or truncated ({reason}).")


def _decode_with_pillow(data: bytes) -> Candidate | Broken:
    import PIL.Image

    with PIL.Image.open(BytesIO(data), formats=("PNG", "TIFF", "BMP")) as file:
        if broken := broken_size(*file.size):
            return broken
        # Pillow would clip 16-bit grey rather than scale it.
        deep = file.mode.startswith("I")
        picture = file.convert("I").point(lambda level: level / 257 + 0.5) if deep else file
        picture = picture.convert("RGBA")
    opaque = picture.getchannel("A").getextrema() == (255, 255)
    notes = (
        () if opaque else ("The picture has transparent pixels; only their colours were judged.",)
    )
    return Candidate(Image.from_raster(picture.size, picture.convert("RGB").tobytes()), notes=notes)
