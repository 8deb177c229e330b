"""The handout's PpmWriter."""

from os import PathLike
from pathlib import Path

from purert.camera import Size
from purert.pictures.image import Image, ppm_parts
from purert.system.files import write_whole

__all__ = ["Image", "Size", "write_ppm"]


def write_ppm(path: str | PathLike[str], image: Image) -> None:
    """Write a P6 file, whole or not at all."""
    write_whole(Path(path), ppm_parts(image))
