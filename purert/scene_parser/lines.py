"""What the formats share that have one command to a line, and a list of vertices."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from purert.errors import Place, SceneError
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.reader import Field, Words, lines_of, uncommented

INDICES = tuple(Field(f"index {n}", -1e9, 1e9, True) for n in (1, 2, 3))


def commands_in(text: str, file: str, known: Iterable[str]) -> Iterator[Words]:
    """Each under its proper name, if it is a known one in any letter case."""
    proper = {keyword.lower(): keyword for keyword in known}
    for line, place in lines_of(text, file):
        if words := uncommented(line).split():
            yield Words(proper.get(words[0].lower(), words[0]), words[1:], place)


def case_warnings(text: str, statements: Sequence[Statement]) -> list[tuple[Place, str]]:
    lines = re.split(r"\r\n?|\n", text)
    return [
        (s.place, f"the course's programs would read '{s.keyword}' only in that letter case")
        for s in statements
        if not lines[s.place.line - 1].lstrip().startswith(s.keyword)
    ]


def positions(face: Statement, count: int, first: int) -> list[int]:
    """Where a face's corners stand in a list of so many. If `first` is 1, then -1 is the latest."""
    found = []
    for index in map(int, face.numbers):
        position = count + index if index < 0 and first else index - first
        if not 0 <= position < count:
            back = f", or -1 to -{count}" if first else ""
            allowed = f"{first} to {count - 1 + first}{back}" if count else "a vertex before it"
            raise SceneError(
                face.place, f"{face.keyword} has the index {index}; expected {allowed}"
            )
        found.append(position)
    return found


def without_unused(vertex: str, faces: Sequence[str], first: int, document: Document) -> Document:
    """The same scene, with only the vertices that some face uses."""
    corners: dict[int, list[int]] = {}
    vertices: list[int] = []
    for at, statement in enumerate(document.statements):
        if statement.keyword == vertex:
            vertices.append(at)
        elif statement.keyword in faces:
            corners[at] = [vertices[n] for n in positions(statement, len(vertices), first)]
    used = sorted({at for face in corners.values() for at in face})
    index_of = {at: float(first + n) for n, at in enumerate(used)}
    statements = (
        evolve(statement, numbers=tuple(map(index_of.__getitem__, corners[at])))
        if at in corners
        else statement
        for at, statement in enumerate(document.statements)
        if statement.keyword != vertex or at in index_of
    )
    return document.saying(statements)


class State:
    """What the lines so far have set, for a writer that says each thing only when it changes."""

    def __init__(self, **defaults: tuple[float, ...]) -> None:
        self._values, self._listed = defaults, Counter[str]()

    def set(self, **values: tuple[float, ...]) -> Iterator[Statement]:
        for keyword, numbers in values.items():
            if self._values.get(keyword) != numbers:
                self._values[keyword] = numbers
                yield Statement(keyword, numbers)

    def numbered(self, vertex: str, first: int) -> tuple[float, ...]:
        """The indices of the three vertices that have just joined a list."""
        self._listed[vertex] += 3
        return tuple(first + self._listed[vertex] - back for back in (3, 2, 1))
