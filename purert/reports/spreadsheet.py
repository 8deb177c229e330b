"""CSV in which every text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from purert.reports.words import printable

# What a spreadsheet would take for a formula, or for a number or a date and then spell anew.
_NOT_TEXT = re.compile(
    r"\s*(?:[=+\-@].*|[\d.,:/%\-\s]*\d[\d.,:/%\-\s]*(?:[eE][+-]?\d+)?)", re.DOTALL
)


def spreadsheet(rows: Iterable[Sequence[object]]) -> str:
    text = StringIO()
    # Every text is quoted, so that a spreadsheet that parts cells at semicolons cannot split one.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(
        [_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def _as_text(cell: str) -> str:
    text = printable(cell)
    return "'" + text if _NOT_TEXT.fullmatch(text) else text
