"""The smallest document for which a test still holds. The test is all that touches the outside."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, partial

from attrs import evolve

from purert.engine.searching import fewest
from purert.scene_parser import FORMATS, Document, Statement
from purert.scene_parser.document import spell
from purert.scene_parser.reader import Roles

Statements = tuple[Statement, ...]
Numbers = tuple[float, ...]
Holds = Callable[[Statements], bool]

SMALLEST_SIDE = 32  # so that the result can still be looked at


def shrink(
    document: Document,
    fails: Callable[[Document], bool],
    passed: Callable[[Document], object] | None = None,
) -> Document:
    """Fewest statements, pixels and bounces, then the roundest numbers, until nothing changes.

    `fails` must be false for a document that is not valid. `passed` hears of each step on the way.
    """

    @cache
    def holds(statements: Statements) -> bool:
        smaller = document.saying(statements)
        if (still := fails(smaller)) and passed:
            passed(smaller)
        return still

    statements, format = document.statements, FORMATS[document.format]
    roles = format.roles
    while True:
        before = statements
        # The objects and the pixels are what each run costs, so they go first.
        statements = _fewer(statements, roles, holds, roles.objects)
        statements = _simpler(statements, holds, partial(_smaller_sizes, roles))
        statements = _fewer(statements, roles, holds, {each.keyword for each in statements})
        while less := next(filter(holds, _without_small_parts(statements, roles)), None):
            statements = less
        if format.tidy and holds(tidied := format.tidy(document.saying(statements)).statements):
            statements = tidied
        statements = _simpler(statements, holds, partial(_rounder_numbers, roles))
        if statements == before:
            return document.saying(statements)


def _simpler(
    statements: Statements, holds: Holds, options: Callable[[Statement], Iterable[Numbers]]
) -> Statements:
    """Each statement takes the first of its options that holds, for as long as any does."""

    def with_options(at: int) -> Iterator[Statements]:
        for numbers in options(statements[at]):
            yield (*statements[:at], evolve(statements[at], numbers=numbers), *statements[at + 1 :])

    for at in range(len(statements)):
        while less := next(filter(holds, with_options(at)), None):
            statements = less
    return statements


def _smaller_sizes(roles: Roles, statement: Statement) -> Iterator[Numbers]:
    if statement.keyword == roles.size:
        sizes = (tuple(side // 2**n for side in statement.numbers) for n in range(9, 0, -1))
        yield from (size for size in sizes if min(size) >= SMALLEST_SIDE)
    elif statement.keyword == roles.depth:
        yield from ((float(depth),) for depth in range(int(statement.numbers[0])))


def _fewer(
    statements: Statements, roles: Roles, holds: Holds, keywords: Collection[str]
) -> Statements:
    """Delta debugging over the units that start with these."""
    units = [unit for unit in _units(statements, roles) if statements[unit[0]].keyword in keywords]
    fixed = set(range(len(statements))).difference(*units)

    def kept(units: Sequence[Sequence[int]]) -> Statements:
        return tuple(statements[at] for at in sorted(fixed.union(*units)))

    return kept(fewest(units, lambda fewer: holds(kept(fewer))))


def _units(statements: Statements, roles: Roles) -> list[list[int]]:
    """The positions of what can go by itself: a polygon, or a statement that is not the frame's."""
    frame = {roles.size, roles.depth, roles.angle, *roles.frame, *roles.stack}
    begin, end = roles.group
    units: list[list[int]] = []
    in_polygon = False
    for at, statement in enumerate(statements):
        if in_polygon:
            units[-1].append(at)
        elif statement.keyword not in frame:
            units.append([at])
        in_polygon = statement.keyword == begin or (in_polygon and statement.keyword != end)
    return units


def _without_small_parts(statements: Statements, roles: Roles) -> Iterator[Statements]:
    writes = [at for at, statement in enumerate(statements) if statement.keyword == roles.picture]
    push, pop = roles.stack
    pushes: list[int] = []
    for at, statement in enumerate(statements):
        if statement.keyword == push:
            pushes.append(at)
        elif statement.keyword == pop:
            start = pushes.pop()
            yield statements[:start] + statements[start + 1 : at] + statements[at + 1 :]
        elif statement.keyword == roles.corner or at in writes[:-1]:
            yield statements[:at] + statements[at + 1 :]


def _rounder_numbers(roles: Roles, statement: Statement) -> Iterator[Numbers]:
    if statement.keyword in (roles.size, roles.depth, *roles.whole_numbers):
        return
    numbers = statement.numbers
    # Rounding a whole statement at once often works, and saves a run for each number.
    rounded = (tuple(round(number, digits) + 0.0 for number in numbers) for digits in (0, 1))
    yield from (each for each in rounded if each != numbers)
    # A lens of one degree would show next to nothing of what is left.
    plainest = () if statement.keyword == roles.angle else (0.0, 1.0)
    for at, number in enumerate(numbers):
        yield from ((*numbers[:at], n, *numbers[at + 1 :]) for n in _rounder(number, plainest))


def _rounder(number: float, plainest: Sequence[float]) -> list[float]:
    """Numbers that are rounder than this one, the roundest first."""
    near = [float(f"{number:.{digits}g}") for digits in (1, 2, 3)] + [float(round(number))]
    options = {option + 0.0 for option in (*plainest, *near)}
    return sorted((n for n in options if _roughness(n) < _roughness(number)), key=_roughness)


def _roughness(number: float) -> tuple[int, int]:
    spelt = spell(abs(number))
    digits = len(spelt.replace(".", "").strip("0"))
    return digits + (number not in (0.0, 1.0)), len(spelt)
