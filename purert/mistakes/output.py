"""Mistakes in what happens to finished colours, which both pipelines can make."""

from functools import partial
from itertools import permutations

from attrs import evolve

from purert.diagnosis.mistakes.mistake import Mistake
from purert.diagnosis.rays.weights import recoloured
from purert.diagnosis.theory import Replay
from purert.physics import as_triple, clamp
from purert.pictures.film import corrected, uncorrected
from purert.verdict.tracer import Tracer


def _channel_order(order: tuple[int, ...]) -> Replay:
    names = ", ".join(("red", "green", "blue")[channel] for channel in order)
    return Replay(
        "channels", storage=partial(evolve, channels=order), detail=f"The order is {names}."
    )


def _wrapping(tracer: Tracer) -> Tracer:
    """It is the byte that wraps. The film then applies its curves again, so they are undone here."""
    scene = tracer.scene
    gamma, half = scene.conventions.gamma, 0.5 * (scene.conventions.rounding == "nearest")

    def wrapped(channel: float) -> float:
        if 0.0 <= channel < 1.0 or abs(channel) > 1e6:
            return channel
        return uncorrected((int(255 * corrected(channel, gamma) + half) % 256 + 0.25) / 255, gamma)

    if scene.exposure is not None:
        return tracer
    return recoloured("output", lambda colour: as_triple(map(wrapped, colour)), tracer)


def _clamping_early(tracer: Tracer) -> Tracer:
    return recoloured("output", clamp, tracer) if tracer.scene.exposure else tracer


BLANK_PICTURE = Mistake(
    "blank-picture",
    "output",
    "The picture is all one colour, but the scene is not. Nothing is hit, nothing is lit, or "
    "nothing is stored. Print what one ray through the middle of an object meets, and compare "
    "that with `purert explain`.",
)
UNWRITTEN_BORDER = Mistake(
    "unwritten-border",
    "output",
    "An outermost row or column is one flat colour. It was never drawn: a loop starts at 1, "
    "stops one short, or writes to height - y. Look at the bounds of your pixel loops.",
)
TRANSPOSED = Mistake(
    "transposed",
    "output",
    "Rows and columns have changed places. The pixels are stored column by column, but a file "
    "holds them row by row. Look at the nesting of the loops that write the file, and at "
    "[x][y] against [y][x].",
    (Replay("order", storage=partial(evolve, by_columns=True)),),
)
MISTAKES = (
    Mistake(
        "flipped-vertically",
        "output",
        "The picture is upside down. A file's first row is the top one, so your rows run the "
        "wrong way. Look at the sign of y where a row becomes a direction, or at the loop that "
        "writes the rows.",
        (Replay("rows", storage=partial(evolve, flip_rows=True)),),
    ),
    Mistake(
        "flipped-horizontally",
        "camera",
        "The picture is mirrored left to right. x runs the wrong way, often from a cross product "
        "with its arguments swapped. Look at the camera's right vector, and at the loop over "
        "columns.",
        (Replay("columns", storage=partial(evolve, flip_columns=True)),),
        triangle_stage="framing",
    ),
    TRANSPOSED,
    Mistake(
        "channels-swapped",
        "output",
        "The shapes are right, but the colours are exchanged. The channels are read or written in "
        "another order than red, green, blue. Look at where a colour is parsed, and where it is "
        "packed into bytes.",
        tuple(map(_channel_order, sorted(permutations(range(3)), reverse=True)[:-1])),
    ),
    Mistake(
        "colour-wraps",
        "output",
        "The brightest places turn dark or change hue. A value above the maximum is cut to a byte "
        "and wraps round. Clamp each channel just before you turn it into a byte.",
        (Replay("wraps", _wrapping, partial(evolve, wraps=True)),),
    ),
    Mistake(
        "clamp-before-exposure",
        "output",
        "The brightest places are too dull. Colours are clamped to 1 before the exposure, which is "
        "there to tell such colours apart. Expose first, and clamp only the result.",
        (Replay("clamp", _clamping_early),),
        covers=("clamp=every_ray", "clamp=every_sample"),
    ),
    UNWRITTEN_BORDER,
    BLANK_PICTURE,
)
