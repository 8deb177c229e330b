"""Saving pictures in the format that their name asks for."""

from importlib.util import find_spec
from io import BytesIO
from os import PathLike
from pathlib import Path
from types import MappingProxyType

from purert.errors import PurertError
from purert.files import check_writable, explained, write_whole
from purert.ppm_writer import Image, write_ppm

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
        write_ppm(path, image)
        return
    require_pillow(f"{path}: writing {kind}")
    import PIL.Image

    encoded = BytesIO()
    PIL.Image.frombytes("RGB", image.size, b"".join(image.rows)).save(encoded, kind)
    write_whole(path, [encoded.getvalue()])
