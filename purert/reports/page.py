"""Self-contained HTML pages. Every text from outside goes through `safe`."""

import html
from base64 import b64encode
from collections.abc import Iterable
from importlib.resources import files

from purert.pictures.image import Image
from purert.pictures.png import png_of
from purert.reports.difference import difference
from purert.reports.explanation import describe_pixel
from purert.reports.verdicts import details, headline
from purert.reports.words import printable
from purert.verdict.marks import Marking
from purert.verdict.verdict import Verdict

MOST_TREE_LINES = 300
THUMBNAIL_SIDE = 140


def safe(text: str) -> str:
    return html.escape("\n".join(map(printable, text.split("\n"))))


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def page_start(title: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{safe(title)}</title><style>{_asset('page.css')}</style></head>\n"
        f"<body><h1>{safe(title)}</h1>\n"
    )


def page_end() -> str:
    return f"<script>{_asset('page.js')}</script></body></html>\n"


def page(title: str, parts: Iterable[str]) -> str:
    return "".join([page_start(title), *parts, page_end()])


def section(name: str, passed: bool, summary: str, body: str, anchor: str = "") -> str:
    named = f' id="{anchor}"' if anchor else ""
    return (
        f'<section class="{"pass" if passed else "fail"}"{named}><h2>{safe(name)}</h2>'
        f'<p class="headline">{safe(summary)}</p>{body}</section>\n'
    )


def preformatted(lines: Iterable[str]) -> str:
    text = "\n".join(line.removeprefix("  ") for line in lines)
    return f"<pre>{safe(text)}</pre>" if text else ""


def verdict_section(verdict: Verdict) -> str:
    return section(verdict.image, verdict.passed, headline(verdict), verdict_body(verdict))


def verdict_body(verdict: Verdict, with_ray_trees: bool = True) -> str:
    parts = [preformatted(details(verdict))]
    if marking := verdict.marking:
        parts.append(_comparison(marking))
    for worst in verdict.worst if with_ray_trees else ():
        lines = describe_pixel(verdict.scene, worst.x, worst.y).split("\n")
        tree = "\n".join(
            lines if len(lines) <= MOST_TREE_LINES else [*lines[:MOST_TREE_LINES], "..."]
        )
        parts.append(
            f'<details data-x="{worst.x}" data-y="{worst.y}"><summary>'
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


def picture(image: Image, name: str, small: bool = False) -> str:
    """An <img> that holds its own PNG, written here so that a report needs no Pillow."""
    if small and (step := max(image.size) // THUMBNAIL_SIDE) > 1:
        columns = range(0, 3 * image.size[0], 3 * step)
        rows = [b"".join([row[at : at + 3] for at in columns]) for row in image.rows[::step]]
        image = Image((len(columns), len(rows)), rows)

    return (
        f'<img alt="{safe(name)}" src="data:image/png;base64,{b64encode(png_of(image)).decode()}">'
    )
