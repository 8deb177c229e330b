"""The renderer that other renderers are checked against."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from purert.errors import PurertError, SceneError
    from purert.image_files import save_image
    from purert.loading import load_conventions, load_scene
    from purert.oracle.checking import check
    from purert.oracle.explain import explain
    from purert.oracle.verdict import Verdict
    from purert.ppm_writer import Image
    from purert.renderer import render
    from purert.testing import assert_picture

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
]

_HOMES = (
    "errors",
    "ppm_writer",
    "image_files",
    "loading",
    "renderer",
    "oracle.explain",
    "oracle.checking",
    "testing",
)


def __getattr__(name: str) -> object:
    """Import on first use, so that the command can catch Ctrl-C from its first moment."""
    if name in __all__:
        for home in _HOMES:
            if found := getattr(import_module(f"purert.{home}"), name, None):
                return found
    raise AttributeError(f"module 'purert' has no attribute {name!r}")
