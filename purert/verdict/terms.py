"""On what terms a picture is judged."""

from typing import NamedTuple

from purert.pictures.image import Image


class Terms(NamedTuple):
    allow: int = 0  # wrong pixels
    mask: Image | None = None  # white is not judged
    accept: tuple[str, ...] = ()  # the conventions that may have any value
    is_hasty: bool = (
        False  # whether one wrong pixel too many ends the asking, so that the count is rough
    )
