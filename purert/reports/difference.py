"""The picture of where a candidate differs."""

import re

from purert.pictures.image import Image
from purert.verdict.marks import TOLERATED, WRONG, Marking

WRONG_COLOUR, TOLERATED_COLOUR = (255, 0, 0), (0, 150, 255)

_DIMMED = bytes(level // 3 for level in range(256))
_RUNS = re.compile(b"%c+|%c+" % (WRONG, TOLERATED))


def difference(marking: Marking) -> Image:
    """Wrong pixels in red and tolerated ones in blue, over the dimmed reference."""
    raster = bytearray(b"".join(marking.expected.rows).translate(_DIMMED))
    for run in _RUNS.finditer(marking.marks):
        colour = WRONG_COLOUR if run[0][0] == WRONG else TOLERATED_COLOUR
        raster[3 * run.start() : 3 * run.end()] = bytes(colour) * len(run[0])
    return Image.from_raster(marking.expected.size, bytes(raster))


def is_a_difference(image: Image) -> bool:
    """Whether it has marked pixels, and all the others are dimmed."""
    bright = re.compile(b"(?s)(?:[\0-%c]{3})*+(...)?" % max(_DIMMED))
    found = {match[1] for row in image.rows for match in bright.finditer(row)} - {None}
    return bool(found) and found <= {bytes(WRONG_COLOUR), bytes(TOLERATED_COLOUR)}
