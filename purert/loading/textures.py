"""Finding and reading the pictures that a scene uses as textures."""

import os
from io import BytesIO
from pathlib import Path
from warnings import catch_warnings, simplefilter

from attrs import evolve

from purert.errors import Place, PurertError, SceneError, quoted
from purert.limits import MAX_PICTURE_BYTES, MAX_TEXELS
from purert.physics import Texture
from purert.pictures.files import require_pillow
from purert.scene_parser import FORMATS, Document
from purert.system.files import read_bytes


def with_textures(document: Document) -> Document:
    """Each is looked for beside the scene, and then here. The format says what a missing one means."""
    found: dict[str, Texture] = {}
    for name, place in FORMATS[document.format].textures(document):
        paths = (Path(place.file).parent / name, Path(name))
        if name not in found and (path := next(filter(os.path.isfile, paths), None)):
            room = MAX_TEXELS - sum(len(each.texels) for each in found.values()) // 3
            found[name] = _read(name, path, place, room)
    return evolve(document, textures=found)


def _read(name: str, path: Path, place: Place, room: int) -> Texture:
    require_pillow(f"{place}: a texture")
    import PIL.Image

    too_large = f"the texture {quoted(name)} is past the limit of {MAX_TEXELS:,} texels for a scene"
    try:
        data = read_bytes(path, MAX_PICTURE_BYTES)
        with catch_warnings():
            simplefilter("ignore")
            picture = PIL.Image.open(
                BytesIO(data), formats=("PNG", "JPEG", "BMP", "PPM", "TIFF", "TGA")
            )
            if picture.width * picture.height > room:
                raise PIL.Image.DecompressionBombError
            if picture.mode == "F" or (picture.mode == "I" and picture.format == "TIFF"):
                problem = "has floating-point, signed or 32-bit samples; expected 8 or 16 bits"
                raise SceneError(place, f"the texture {quoted(name)} {problem}")
            if picture.mode.startswith("I"):  # grey with 16 bits, which would be cut off at 255
                picture = picture.convert("I").point(lambda level: level / 257)  # type: ignore[assignment]
            colours, alpha = picture.convert("RGB"), picture.convert("RGBA").getchannel("A")
            return Texture(name, picture.size, colours.tobytes(), data, str(path), alpha.tobytes())
    except SceneError:
        raise
    except PIL.Image.DecompressionBombError:
        raise SceneError(place, too_large) from None
    except (OSError, ValueError, SyntaxError, PurertError):
        problem = (
            f"the texture {quoted(name)} cannot be read; expected a whole PNG, JPEG, BMP or PPM"
        )
        raise SceneError(place, problem) from None
