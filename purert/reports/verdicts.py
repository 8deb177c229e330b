"""A verdict as text, as JSON and as a row of a spreadsheet."""

import csv
import shlex
from collections.abc import Iterable, Iterator
from io import StringIO
from typing import Any

from attrs import asdict

from purert.loading.flags import flags_of
from purert.loading.settings import Settings
from purert.oracle.verdict import UNEXPLAINED, Verdict
from purert.reports.words import counted, printable, wrapped
from purert.world_base import Scene

CSV_COLUMNS = (
    "image",
    "verdict",
    "cause",
    "wrong",
    "tolerated",
    "exact",
    "total",
    "passes_with",
    "advice",
)


def describe_verdict(verdict: Verdict) -> str:
    return "\n".join([f"{printable(verdict.image)}: {headline(verdict)}", *findings(verdict)])


def headline(verdict: Verdict) -> str:
    if verdict.marking is None:
        return "FAIL: its pixels cannot be compared"
    pixels = verdict.pixels
    rest = f"{pixels.exact:,} exact, {pixels.tolerated:,} tolerated"
    if not verdict.passed:
        return f"FAIL: {pixels.wrong:,} of {counted(pixels.total, 'pixel')} wrong ({rest})"
    allowed = f", {pixels.wrong:,} wrong but allowed" * bool(pixels.wrong)
    return "PASS: {}x{} pixels ({}{})".format(*verdict.scene.size, rest, allowed)


def findings(verdict: Verdict) -> Iterator[str]:
    """The indented lines under a headline."""
    if flags := framing(verdict):
        yield f"  Judged with {shlex.join(flags)}"
    for note in verdict.notes:
        yield from wrapped(note, 2)
    if verdict.passed:
        return
    for cause in verdict.diagnosis:
        yield f"  {cause.id}" + f" explains {cause.explains:.0%} of them" * bool(verdict.marking)
        yield from wrapped(printable(cause.advice), 4)
    if verdict.unexplained:
        yield f"  {UNEXPLAINED}: no known cause fits {counted(verdict.unexplained, 'wrong pixel')}"
    if verdict.passes_with:
        yield f"  The picture is right under other conventions: {shlex.join(verdict.passes_with)}"
    for worst in verdict.worst if verdict.unexplained else verdict.worst[:1]:
        expected, got = (" ".join(map(str, pixel)) for pixel in (worst.expected, worst.got))
        yield f"  Pixel ({worst.x}, {worst.y}) should be {expected}, but is {got}"
    if verdict.explain_command:
        yield f"  To see why: {printable(verdict.explain_command)}"


def framing(verdict: Verdict) -> list[str]:
    """The flags for where a triangle picture has its model, and for its background."""
    scene = verdict.scene
    if isinstance(scene, Scene) or verdict.marking is None:
        return []
    return flags_of(Settings(place=scene.placement, background=scene.background))


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    return {
        "image": verdict.image,
        "verdict": "pass" if verdict.passed else "fail",
        "pixels": asdict(verdict.pixels),
        "worst": [asdict(pixel) for pixel in verdict.worst],
        "diagnosis": [asdict(c) | {"explains": round(c.explains, 4)} for c in verdict.diagnosis],
        "passes_with": list(verdict.passes_with),
        "unexplained": verdict.unexplained,
        "framing": framing(verdict),
        "notes": list(verdict.notes),
        "explain": verdict.explain_command,
    }


def csv_row(verdict: Verdict) -> list[object]:
    pixels = verdict.pixels
    return [
        verdict.image,
        "pass" if verdict.passed else "fail",
        " + ".join(cause.id for cause in verdict.diagnosis) or verdict.cause,
        *(pixels.wrong, pixels.tolerated, pixels.exact, pixels.total),
        shlex.join(verdict.passes_with),
        " ".join(cause.advice for cause in verdict.diagnosis),
    ]


def csv_text(rows: Iterable[list[object]]) -> str:
    text = StringIO()
    # Every text is quoted, so that a spreadsheet that parts cells at semicolons cannot split one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_never_a_formula(cell) for cell in row] for row in rows)
    return ",".join(CSV_COLUMNS) + "\r\n" + text.getvalue()


def _never_a_formula(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
