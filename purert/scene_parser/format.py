"""All that purert knows of a scene format, as one record."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping
from functools import cached_property
from itertools import islice
from typing import Any

from attrs import Factory, frozen

from purert.camera import Size
from purert.conventions import Conventions, Value, spell_choice
from purert.errors import Place
from purert.raster.model import RasterScene
from purert.scene_parser.document import Document, Statement, write_lines
from purert.scene_parser.reader import Roles, lines_of, uncommented
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene

AnyScene = Scene | TriangleScene | RasterScene
# Given the file that asks and the name it asks for: the other file's own name, and its text.
Include = Callable[[str, str], tuple[str, str]]
Parse = Callable[[str, str, Include], Document]  # from a file's text and name

TELLING_LINES, TELLING_CHARACTERS = 40, 2**20
CERTAIN = TELLING_LINES + 1  # the score of a text that can be in no other format


@frozen(kw_only=True)
class Format:
    name: str
    extension: str
    owns_extension: bool = True  # whether a file with that extension is always in this format
    # How sure it is that a text is its own, given the text and its first words; 0 for not at all.
    recognise: Callable[[str, list[str]], int]
    parse: Parse
    parse_any_dialect: Parse | None = None  # for a file whose format the user did not give
    build: Callable[[Document], tuple[Any, ...]]
    check: Callable[[Scene], object] = bool  # the course's own rules, under the conventions
    write: Callable[[Document], str] = write_lines
    # A scene in its own words, as nearly as it can. Inexpressible if it lacks a shape or a light.
    express: Callable[[Any], Iterable[Statement]]
    roles: Roles
    # The name of each texture that a document asks for, and where it does.
    textures: Callable[[Document], Iterable[tuple[str, Place]]] = lambda _: ()
    keywords: tuple[str, ...] = ()
    tidy: Callable[[Document], Document] | None = None  # drops the statements that nothing uses
    # What it can say, and what its course's files may do, in the words that rules and conventions
    # ask for. COEFFICIENTS: a material is one colour, with a diffuse and a specular coefficient.
    # SHARES: mirrors and glass take their shares from the colour. SAMPLING: random rays, and other
    # projections. UNSAID_DEPTH, UNSAID_STATE: its handout is silent on that.
    features: str
    pipelines: tuple[str, ...] = ("rays",)  # whose scenes it holds; it is tested as the first
    says_all: bool = False  # whether it can say all that such a scene has
    conventions: Conventions = Factory(Conventions)
    # The fair readings of what the course leaves open, or where its handout and pictures disagree.
    left_open: Mapping[str, Container[Value]] = Factory(dict)
    # For a convention that changes how a file is read: the file that says the same without it.
    rereadings: Mapping[str, Callable[[Document, Value], Document]] = Factory(dict)
    remarks: Mapping[str, str] = Factory(dict)  # on some of those readings, by `key=value`
    shipped: Mapping[str, str] = Factory(dict)  # the text of each scene `FORMAT:NAME`
    edition_of: Callable[[str], str] = lambda _: ""  # what to add of such a name
    unshipped: Mapping[str, str] = Factory(dict)  # why there is none of some other name
    fixed: tuple[str, ...] = ()  # the conventions whose other values its handout forbids
    small_size: Size = (64, 48)  # asked of a program where a random scene cannot give one
    # The pixels that the course's own pictures, which need a mask, leave black at a size.
    undrawn: Callable[[Size], Iterable[tuple[int, int]]] | None = None
    in_default_suite: bool = False  # its suite is the manifest's entries of its name

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset((*self.features.split(), *self.keywords))

    def note_on(self, key: str, value: Value, owner: str) -> str:
        choice = spell_choice(key, value)
        note = f"The course leaves {key} open, and {owner} has {choice}."
        return f"{note} {self.remarks.get(choice, '')}".strip()

    def may_have(self, key: str, value: Value) -> bool:
        """What this course's handout forbids is a mistake here, though other courses allow it."""
        is_fair = value == getattr(self.conventions, key) or value in self.left_open.get(key, ())
        return is_fair or key not in self.fixed


def first_words(text: str) -> list[str]:
    """The first word of each line at the top of a file, in lower case."""
    top = lines_of(text[:TELLING_CHARACTERS], "")
    lines = (uncommented(line).replace(":", " ").split() for line, _ in top)
    return [words[0].lower() for words in islice(filter(None, lines), TELLING_LINES)]


def by_keywords(keywords: Collection[str]) -> Callable[[str, list[str]], int]:
    """Recognise a text by how many of its first lines start with one of these."""
    known = {keyword.lower() for keyword in keywords}
    return lambda _, words: sum(word in known for word in words)
