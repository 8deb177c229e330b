"""Triangle files, in the comma layout (count first, light last) or the blank one (light first)."""

import re
from collections.abc import Iterator

from purert.errors import Place, SceneError
from purert.limits import MAX_SCENE_OBJECTS, MIN_LENGTH
from purert.physics import magnitude
from purert.scene_parser.document import Document, Statement, spell_all
from purert.scene_parser.format import CERTAIN, Format, Include
from purert.scene_parser.reader import (
    Field,
    Roles,
    Words,
    lines_of,
    read_statement,
    uncommented,
    within_limits,
    xyz,
)
from purert.zbuffer.model import Triangle, TriangleScene

COLOUR = tuple(Field(channel, 0, 255, True) for channel in ("red", "green", "blue"))
CORNERS = (*xyz("vertex 1 "), *xyz("vertex 2 "), *xyz("vertex 3 "))
_COUNT = Field("of triangles", 0, MAX_SCENE_OBJECTS, True)

Lines = list[tuple[str, Place]]


def parse(text: str, file: str, include: Include) -> Document:
    """Both layouts give the same document: triangles (colour, then corners), and the light last."""
    # A spreadsheet pads short rows with commas.
    cut = ((uncommented(line).rstrip(", \t"), place) for line, place in lines_of(text, file))
    lines = [(line, place) for line, place in cut if line]
    if not lines:
        raise SceneError(Place(file, 1), "there are no numbers; expected a count or a light first")
    for line, place in lines[:2]:
        if ";" in line:
            raise SceneError(
                place, "values are parted by semicolons; expected commas, and no decimal commas"
            )
    read = _comma_layout if len(lines[0][0].split()) == 1 else _blank_layout
    return Document(FORMAT.name, tuple(read(lines)), Place(file))


def _comma_layout(lines: Lines) -> list[Statement]:
    (first, first_place), *rest = lines
    if "," in first:
        raise SceneError(
            first_place, "the count is missing; expected the number of triangles first"
        )
    count = read_statement(Words("count", [first], first_place), (_COUNT,)).numbers[0]
    rows = [Words("triangle", [v.strip() for v in line.split(",")], place) for line, place in rest]
    if not rows or len(rows[-1].rest) == len(COLOUR + CORNERS):
        raise SceneError(lines[-1][1], "the light is missing; expected x,y,z on the last line")
    triangles = []
    for row in within_limits(rows[:-1], FORMAT.roles):
        if len(row.rest) == 1 and len(row.rest[0].split()) > 1:
            raise SceneError(
                row.place, "values are parted by blanks; after a count, expected commas"
            )
        triangles.append(read_statement(row, COLOUR + CORNERS))
    if count != len(triangles):
        raise SceneError(
            first_place, f"the count is {count:.0f}, but {len(triangles)} triangles follow"
        )
    return [*triangles, read_statement(rows[-1]._replace(keyword="light"), xyz())]


def _blank_layout(lines: Lines) -> list[Statement]:
    (first, first_place), *rest = lines
    light = read_statement(Words("light", first.split(), first_place), xyz())
    triangles = []
    rows = (Words("triangle", line.split(), place) for line, place in rest)
    for row in within_limits(rows, FORMAT.roles):
        numbers = read_statement(row, CORNERS + COLOUR).numbers
        triangles.append(Statement("triangle", numbers[9:] + numbers[:9], "", row.place))
    return [*triangles, light]


def build(document: Document) -> tuple[TriangleScene, ...]:
    light = document.only("light")
    triangles = tuple(
        Triangle((s.triple(3), s.triple(6), s.triple(9)), s.triple(0), s.place)
        for s in document.every("triangle")
    )
    if magnitude(light.triple(0)) < MIN_LENGTH:
        raise SceneError(light.place, "the light is (0, 0, 0); expected a direction")
    return (TriangleScene(triangles, light.triple(0), place=document.place),)


def write(document: Document) -> str:
    rows = [spell_all(statement.numbers, ",") for statement in document.statements]
    return "\n".join([str(len(rows) - 1), *rows]) + "\n"


def _recognise(text: str, words: list[str]) -> int:
    starts_with_number = re.match(r"[+\-\u2212]?\.?\d", "".join(words[:1]))
    return CERTAIN if starts_with_number else 0


def express(scene: TriangleScene) -> Iterator[Statement]:
    for triangle in scene.triangles:
        a, b, c = triangle.corners
        yield Statement("triangle", (*triangle.reflectance, *a, *b, *c))
    yield Statement("light", scene.light)


class _Greys:
    """The handout lets the user set the ambient light. Any grey will do that leaves the light room."""

    def __contains__(self, levels: object) -> bool:
        return isinstance(levels, tuple) and len(set(levels)) == 1 and 16 <= levels[0] <= 200


FORMAT = Format(
    name="triangles",
    extension=".txt",
    owns_extension=False,
    recognise=_recognise,
    parse=parse,
    build=build,
    write=write,
    roles=Roles(objects=("triangle",)),
    features="TRIANGLES",
    left_open={"ambient": _Greys()},
    pipelines=("triangles",),
    says_all=True,
    express=express,
    small_size=(160, 120),
    in_default_suite=True,
)
