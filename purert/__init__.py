"""The renderer that other renderers are checked against."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from purert.checking import check, explain
    from purert.errors import PurertError, SceneError
    from purert.loading.converting import save_scene
    from purert.loading.course import load_conventions
    from purert.loading.scenes import load_scene
    from purert.pictures.files import save_image
    from purert.pictures.image import Image
    from purert.renderer import render
    from purert.testing import assert_picture
    from purert.verdict.verdict import Verdict

__version__ = "0.1.0"

__all__ = [
    "Image",
    "PurertError",
    "SceneError",
    "Verdict",
    "assert_picture",
    "check",
    "explain",
    "load_conventions",
    "load_scene",
    "render",
    "save_image",
    "save_scene",
]

_HOMES = (
    ("errors", "PurertError SceneError"),
    ("pictures.image", "Image"),
    ("pictures.files", "save_image"),
    ("loading.scenes", "load_scene"),
    ("loading.course", "load_conventions"),
    ("loading.converting", "save_scene"),
    ("renderer", "render"),
    ("verdict.verdict", "Verdict"),
    ("checking", "check explain"),
    ("testing", "assert_picture"),
)


def __getattr__(name: str) -> object:
    """Import on first use, so that the command can catch Ctrl-C from its first moment."""
    for home, names in _HOMES:
        if name in names.split():
            return getattr(import_module(f"purert.{home}"), name)
    raise AttributeError(f"module 'purert' has no attribute {name!r}")
