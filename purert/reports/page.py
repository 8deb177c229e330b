"""Self-contained HTML pages. Every text from outside goes through `safe`."""

import html
import struct
import zlib
from base64 import b64encode
from collections.abc import Iterable
from importlib.resources import files
from itertools import islice

from purert.oracle.explain import explain
from purert.oracle.marks import Marking
from purert.oracle.verdict import Verdict
from purert.pictures.image import Image
from purert.reports.difference import difference
from purert.reports.explanation import describe_pixel
from purert.reports.verdicts import findings, headline
from purert.reports.words import printable

MOST_TREE_LINES = 300


def safe(text: str) -> str:
    return html.escape("\n".join(map(printable, text.split("\n"))))


def page(title: str, parts: Iterable[str]) -> str:
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{safe(title)}</title><style>{style}</style></head>\n"
        f"<body><h1>{safe(title)}</h1>\n{''.join(parts)}<script>{script}</script></body></html>\n"
    )


def section(name: str, passed: bool, summary: str, body: str, anchor: str = "") -> str:
    named = f' id="{anchor}"' * bool(anchor)
    return (
        f'<section class="{"pass" if passed else "fail"}"{named}><h2>{safe(name)}</h2>'
        f'<p class="headline">{safe(summary)}</p>{body}</section>\n'
    )


def verdict_section(verdict: Verdict) -> str:
    return section(verdict.image, verdict.passed, headline(verdict), verdict_body(verdict))


def verdict_body(verdict: Verdict) -> str:
    text = "\n".join(line[2:] for line in findings(verdict))
    parts = [f"<pre>{safe(text)}</pre>" * bool(text)]
    if verdict.marking:
        parts.append(_comparison(verdict.marking))
    for number, worst in enumerate(verdict.worst):
        lines = describe_pixel(explain(verdict.scene, worst.x, worst.y)).split("\n")
        tree = "\n".join(islice(lines, MOST_TREE_LINES)) + "\n..." * (len(lines) > MOST_TREE_LINES)
        parts.append(
            f'<details data-x="{worst.x}" data-y="{worst.y}"{" open" * (number == 0)}><summary>'
            f"Pixel ({worst.x}, {worst.y}) should be {worst.expected}, but is {worst.got} "
            f'<button type="button">Zoom to it</button></summary><pre>{safe(tree)}</pre></details>'
        )
    return "".join(parts)


def _comparison(marking: Marking) -> str:
    panes = (
        ("Reference", marking.expected),
        ("Candidate", marking.got),
        ("Difference: wrong in red, tolerated in blue", difference(marking)),
    )
    figures = "".join(
        f'<figure><figcaption>{name}</figcaption><div class="pane">{picture(image, name)}</div></figure>'
        for name, image in panes
    )
    return (
        '<div class="tools"><label>Zoom <input type="range" min="0" max="6" value="0"></label>'
        f'<output>Point at a pixel to see its values.</output></div><div class="panes">{figures}</div>'
    )


def picture(image: Image, name: str) -> str:
    """An <img> that holds its own PNG, written here so that a report needs no Pillow."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *image.size, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in image.rows)))
    png = b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")
    return f'<img alt="{safe(name)}" src="data:image/png;base64,{b64encode(png).decode()}">'
