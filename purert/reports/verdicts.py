"""A verdict as text, as JSON and as a row of a spreadsheet."""

from collections.abc import Iterable, Iterator
from typing import Any

from purert.conventions import spell_choice
from purert.loading.flags import flags_of
from purert.loading.settings import Settings, framed
from purert.reports.findings import finding_lines, finding_record, title
from purert.reports.spreadsheet import spreadsheet
from purert.reports.words import counted, printable, wrapped
from purert.system.quoting import command_line
from purert.verdict.alpha import OPAQUE_BACKGROUND, WRONG_ALPHA
from purert.verdict.statistics import Score
from purert.verdict.verdict import NOT_JUDGED, Verdict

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
    return "\n".join([f"{printable(verdict.image)}: {headline(verdict)}", *details(verdict)])


def headline(verdict: Verdict) -> str:
    if verdict.marking is None:
        return (
            "NOT JUDGED" if verdict.cause == NOT_JUDGED else "FAIL: its pixels cannot be compared"
        )
    pixels = verdict.pixels
    rest = f"{pixels.exact:,} exact, {pixels.tolerated:,} tolerated"
    if verdict.fault and verdict.fault.id in (OPAQUE_BACKGROUND, WRONG_ALPHA) and not pixels.wrong:
        return "FAIL: its colours are right, but its alpha is not"
    if verdict.score:
        outcome = "PASS" if verdict.passed else "FAIL"
        return f"{outcome} by statistics, with a score of {verdict.score.score:.1f}"
    if not verdict.passed:
        return f"FAIL: {pixels.wrong:,} of {counted(pixels.total, 'pixel')} wrong ({rest})"
    allowed = f", {pixels.wrong:,} wrong but allowed" if pixels.wrong else ""
    return "PASS: {}x{} pixels ({}{})".format(*verdict.scene.size, rest, allowed)


def details(verdict: Verdict) -> Iterator[str]:
    """The indented lines under a headline: the findings first."""
    for finding in verdict.findings:
        share = f" ({finding.share:.0%} of the wrong pixels)" * (finding.share < 1.0)
        yield f"  {title(finding)}{share}"
        yield from finding_lines(finding, 4)
    if verdict.accepted:
        yield from wrapped(
            "Accepted: " + " ".join(spell_choice(*each) for each in verdict.accepted), 2
        )
    yield from examples(verdict)


def examples(verdict: Verdict) -> Iterator[str]:
    """How the picture was judged, and a wrong pixel to start from."""
    if flags := framing(verdict):
        yield f"  Judged with {command_line(flags)}"
    for note in verdict.notes:
        yield from wrapped(note, 2)
    if verdict.passed:
        return
    if verdict.passes_with:
        yield f"  The picture is right under other conventions: {command_line(verdict.passes_with)}"
    for worst in verdict.worst[: max(1, len(verdict.findings)) + (2 if verdict.unexplained else 0)]:
        expected, got = (" ".join(map(str, pixel)) for pixel in (worst.expected, worst.got))
        about = "about " if verdict.score else ""
        yield f"  Pixel ({worst.x}, {worst.y}) should be {about}{expected}, but is {got}"
    if verdict.explain_command:
        yield f"  To see why: {printable(verdict.explain_command)}"


def framing(verdict: Verdict) -> list[str]:
    """The flags for where a triangle picture has its model, and for its background."""
    return flags_of(framed(Settings(), verdict.scene)) if verdict.marking else []


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    pixels = verdict.pixels
    return {
        "image": verdict.image,
        "verdict": "pass" if verdict.passed else "fail",
        "statistics": verdict.score and _score_record(verdict.score),
        "findings": [finding_record(finding) for finding in verdict.findings],
        "pixels": {
            "total": pixels.total,
            "exact": pixels.exact,
            "tolerated": pixels.tolerated,
            "wrong": pixels.wrong,
        },
        "worst": [
            {"x": p.x, "y": p.y, "expected": p.expected, "got": p.got} for p in verdict.worst
        ],
        "diagnosis": [
            {"id": cause.id, "explains": round(cause.explains, 4), "advice": cause.advice}
            for cause in verdict.diagnosis
        ],
        "passes_with": list(verdict.passes_with),
        "accepted": dict(verdict.accepted),
        "unexplained": verdict.unexplained,
        "framing": framing(verdict),
        "notes": list(verdict.notes),
        "explain": verdict.explain_command,
    }


def _score_record(score: Score) -> dict[str, Any]:
    return score._asdict() | {"is_high": score.fault == "bright"}


def csv_row(verdict: Verdict) -> list[object]:
    pixels = verdict.pixels
    return [
        verdict.image,
        "pass" if verdict.passed else "fail",
        " + ".join(cause.id for cause in verdict.diagnosis) or verdict.cause,
        *(pixels.wrong, pixels.tolerated, pixels.exact, pixels.total),
        command_line(verdict.passes_with),
        " ".join(cause.advice for cause in verdict.diagnosis),
    ]


def csv_text(rows: Iterable[list[object]]) -> str:
    return ",".join(CSV_COLUMNS) + "\r\n" + spreadsheet(rows)
