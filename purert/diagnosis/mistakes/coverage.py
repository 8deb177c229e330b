"""Faults of coverage and depth. They depend on a program's own rounding, so none can be replayed."""

from purert.diagnosis.mistakes.mistake import Mistake
from purert.diagnosis.theory import Sign

MISTAKES = (
    Mistake(
        "gaps",
        "geometry",
        "There are holes or cracks in solid surfaces. Neighbouring faces disagree about the "
        "pixels on their shared edge, or a row is skipped. Look at the rounding in your edge "
        "lists, at their first and last rows, and at horizontal edges; in a ray tracer, at < "
        "against <= in the inside test.",
        sign=Sign.CRACK,
        triangle_stage="coverage",
    ),
    Mistake(
        "stray-pixels",
        "coverage",
        "Pixels are painted where their triangle is not. A span runs past its ends, or an edge "
        "list's row was never set. Look at how the lists are initialised, and at the bounds of "
        "the fill loop.",
        sign=Sign.STRAY,
    ),
    Mistake(
        "wrong-depth",
        "depth",
        "Faces show through ones that are in front of them. z is interpolated or compared "
        "wrongly. Look at the z step along edges and along spans, and check that the smaller z "
        "wins, and on a tie the earlier triangle.",
        sign=Sign.FARTHER_FACE,
    ),
    Mistake(
        "back-faces-shown",
        "hiding",
        "Faces that look away from the viewer are drawn. Hiding is missing or has the wrong sign. "
        "Hide a triangle when the z of (v2-v1)x(v3-v2) is above 0, after rotating it.",
        sign=Sign.BACK_FACE,
    ),
)
