"""A scene file's own fields, before they mean anything."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Self

from attrs import evolve, field, frozen

from purert.errors import NOWHERE, Place
from purert.physics import Texture, Vector


@frozen
class Statement:
    """A command, record or block: its keyword, and its numbers in the format's order or its name."""

    keyword: str
    numbers: tuple[float, ...] = ()
    text: str = ""
    place: Place = field(default=NOWHERE, eq=False)

    def triple(self, start: int) -> Vector:
        x, y, z = self.numbers[start : start + 3]
        return x, y, z


@frozen
class Document:
    format: str
    statements: tuple[Statement, ...]
    place: Place = field(default=NOWHERE, eq=False)
    warnings: tuple[str, ...] = field(default=(), eq=False)
    textures: Mapping[str, Texture] = field(factory=dict, eq=False)  # those that were found

    def every(self, *keywords: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.keyword in keywords]

    def last(self, keyword: str) -> Statement | None:
        return next((s for s in reversed(self.statements) if s.keyword == keyword), None)

    def only(self, keyword: str) -> Statement:
        return self.every(keyword)[0]

    def position(self, *keywords: str) -> int:
        return next(at for at, each in enumerate(self.statements) if each.keyword in keywords)

    def saying(self, statements: Iterable[Statement]) -> Self:
        return evolve(self, statements=tuple(statements))

    def without(self, *keywords: str) -> Self:
        return self.saying(each for each in self.statements if each.keyword not in keywords)

    def inserted(self, at: int, *statements: Statement) -> Self:
        return self.saying((*self.statements[:at], *statements, *self.statements[at:]))

    def changed(self, keyword: str, numbers: Callable[[Statement], Iterable[float]]) -> Self:
        """With other numbers on every such line."""
        return self.saying(
            evolve(each, numbers=tuple(numbers(each))) if each.keyword == keyword else each
            for each in self.statements
        )


def summarise(warnings: Iterable[tuple[Place, str]]) -> tuple[str, ...]:
    """One line for each kind of warning, at its first place."""
    first: dict[str, Place] = {}
    counts: Counter[str] = Counter()
    for place, text in warnings:
        first.setdefault(text, place)
        counts[text] += 1
    return tuple(
        f"{place}: {text}"
        + (f" (and {counts[text] - 1:,} more like it)" if counts[text] > 1 else "")
        for text, place in first.items()
    )


def spell(number: float) -> str:
    """The shortest [-]X or [-]X.X that reads back as this very number."""
    return f"{Decimal(repr(float(number))):f}".removesuffix(".0")


def spell_all(numbers: Iterable[float], between: str = " ") -> str:
    return between.join(map(spell, numbers))


def spell_statement(statement: Statement) -> str:
    return " ".join(filter(None, (statement.keyword, spell_all(statement.numbers), statement.text)))


def write_lines(document: Document) -> str:
    """The text of a format that has one statement to a line."""
    return "".join(spell_statement(statement) + "\n" for statement in document.statements)
