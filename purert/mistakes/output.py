"""Mistakes in what happens to finished colours, and in how a picture is stored."""

from collections.abc import Callable
from functools import partial
from itertools import permutations

from attrs import evolve

from purert.mistakes.mistake import Mistake, rewiring
from purert.physics import Colour, Point, Vector, as_triple, clamp
from purert.pictures.film import corrected, uncorrected
from purert.pictures.image import Image
from purert.tracer.shading import Steps
from purert.world_base import Scene


def _upside_down(image: Image) -> Image:
    return Image(image.size, image.rows[::-1])


def _in_order(order: tuple[int, ...], image: Image) -> Image:
    stored, drawn = b"".join(image.rows), bytearray(3 * image.size[0] * image.size[1])
    for position, channel in enumerate(order):
        drawn[channel::3] = stored[position::3]
    return Image.from_raster(image.size, bytes(drawn))


def _mirrored(image: Image) -> Image:
    return _in_order((2, 1, 0), Image(image.size, [row[::-1] for row in image.rows]))


def _by_columns(image: Image) -> Image:
    stored, height = b"".join(image.rows), image.size[1]
    drawn = bytearray(len(stored))
    for channel in range(3):
        plane = stored[channel::3]
        drawn[channel::3] = b"".join(plane[y::height] for y in range(height))
    return Image.from_raster(image.size, bytes(drawn))


def wrapped(channel: float, gamma: float | str, half: float = 0.0, white: float = 1.0) -> float:
    """It is the byte that wraps. The film then applies its curve again, so that is undone here."""
    if 0.0 <= channel < white or abs(channel) > 1e6 * white:
        return channel
    level = int(255 * corrected(channel / white, gamma) + half) % 256
    return white * uncorrected((level + 0.25) / 255, gamma)


def _wrapping(scene: Scene, colour: Colour) -> Colour:
    gamma, half = scene.conventions.gamma, 0.5 * (scene.conventions.rounding == "nearest")
    return colour if scene.exposure else as_triple(wrapped(each, gamma, half) for each in colour)


def _at_the_eye(change: Callable[[Scene, Colour], Colour], plain: Steps) -> Steps:
    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        seen = plain.colour(steps, scene, origin, direction, t_min, depth)
        return change(scene, seen) if origin is scene.camera.eye else seen

    return evolve(plain, colour=colour)


WRAPS = Mistake(
    "colour-wraps",
    "output",
    "The brightest places turn dark or change hue. A value above the maximum is cut to a byte "
    "and wraps round. Clamp each channel just before you turn it into a byte.",
    (rewiring(_at_the_eye, _wrapping),),
)
OF_RAYS = (
    WRAPS,
    Mistake(
        "clamp-before-exposure",
        "output",
        "The brightest places are too dull. Colours are clamped to 1 before the exposure, which is "
        "there to tell such colours apart. Expose first, and clamp only the result.",
        (rewiring(_at_the_eye, lambda scene, colour: clamp(colour) if scene.exposure else colour),),
        covers=("clamp=every_ray", "clamp=every_sample"),
    ),
)
OF_STORING = (
    Mistake(
        "flipped-vertically",
        "output",
        "The picture is upside down. A file's first row is the top one, so your rows run the "
        "wrong way. Look at the sign of y where a row gets its place, or at the loop that writes "
        "the rows.",
        undoings=(_upside_down,),
        moves=True,
        also_in=("camera", "framing"),
    ),
    Mistake(
        "flipped-horizontally",
        "camera",
        "The picture is mirrored left to right. x runs the wrong way, often from a cross product "
        "with its arguments swapped. Look at the camera's right vector, and at the loop over "
        "columns.",
        undoings=(_mirrored,),
        moves=True,
        also_in=("framing",),
    ),
    Mistake(
        "transposed",
        "output",
        "Rows and columns have changed places. The pixels are stored column by column, but a file "
        "holds them row by row. Look at the nesting of the loops that write the file, and at "
        "[x][y] against [y][x].",
        undoings=(_by_columns,),
        moves=True,
    ),
    Mistake(
        "channels-swapped",
        "output",
        "The shapes are right, but the colours are exchanged. The channels are read or written in "
        "another order than red, green, blue. Look at where a colour is parsed, and where it is "
        "packed into bytes.",
        undoings=tuple(partial(_in_order, order) for order in list(permutations(range(3)))[:0:-1]),
    ),
)
