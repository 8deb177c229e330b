"""CSV in which every text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from purert.reports.words import printable

_WORDS = (
    "jan|january|feb|february|mar|march|apr|april|may|jun|june|jul|july|aug|august|sep|sept|"
    "september|oct|october|nov|november|dec|december|am|pm|[aepT]"
)
# What a spreadsheet would take for a formula, or for a truth, an error, a number, a sum of money,
# a date or a time, and then spell anew.
_NOT_TEXT = re.compile(
    rf"\s*(?:[=+\-@#].*|true|false|(?=.*\d)(?:[\W\d]|(?:{_WORDS})(?![a-z]))*+)\s*",
    re.DOTALL | re.IGNORECASE,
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
