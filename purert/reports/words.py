"""Small pieces of wording that the reports share."""

import html
import os
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path

WIDTH = 100


def printable(text: str) -> str:
    """A user's text on one line, with nothing that a terminal or an XML parser would act on."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def wrapped(text: str, indent: int) -> list[str]:
    margin = " " * indent
    return textwrap.wrap(
        text, WIDTH, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def without_paths(text: str, folders: Iterable[Path]) -> str:
    """What is in those folders keeps only its name from there."""
    spelt = {str(each) for f in folders for each in (f, f.absolute(), f.resolve())} - {".", os.sep}
    for name in sorted(spelt | set(map(html.escape, spelt)), key=len, reverse=True):
        text = re.sub(rf"(?<![\w./+-]){re.escape(name)}[/\\]", "", text)
    return text
