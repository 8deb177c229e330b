"""The smallest document for which a test still holds. The test is all that touches the outside."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain

from attrs import evolve

from purert.engine.searching import fewest
from purert.scene_parser import FORMATS, Document, Statement
from purert.scene_parser.document import spell
from purert.scene_parser.reader import Roles

Statements = tuple[Statement, ...]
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

    def tidied(statements: Statements, roles: Roles, holds: Holds) -> Statements:
        fewer = format.tidy(document.saying(statements)).statements if format.tidy else ()
        return fewer if fewer and holds(fewer) else statements

    while True:
        before = statements
        for step in (
            _half_the_objects,
            _fewer_pixels,
            _fewer_statements,
            tidied,
            _fewer_bounces,
            _rounder_numbers,
        ):
            statements = step(statements, format.roles, holds)
        if statements == before:
            return document.saying(statements)


def _with_numbers(statements: Statements, at: int, numbers: Sequence[float]) -> Statements:
    changed = evolve(statements[at], numbers=tuple(numbers))
    return (*statements[:at], changed, *statements[at + 1 :])


def _half_the_objects(statements: Statements, roles: Roles, holds: Holds) -> Statements:
    """The objects are what each run costs, so they go first, and by halves."""
    while True:
        units = [u for u in _units(statements, roles) if statements[u[0]].keyword in roles.objects]
        half = len(units) // 2
        halves = (units[half:], units[:half], units[::2], units[1::2]) if half else ()
        gone = (set(chain.from_iterable(each)) for each in halves)
        rests = (tuple(s for at, s in enumerate(statements) if at not in out) for out in gone)
        if (fewer := next(filter(holds, rests), None)) is None:
            return statements
        statements = fewer


def _fewer_pixels(statements: Statements, roles: Roles, holds: Holds) -> Statements:
    for at, statement in enumerate(statements):
        if statement.keyword == roles.size:
            width, height = statement.numbers
            for halvings in range(9, 0, -1):
                size = (width // 2**halvings, height // 2**halvings)
                if min(size) >= SMALLEST_SIDE and holds(
                    less := _with_numbers(statements, at, size)
                ):
                    return less
    return statements


def _fewer_bounces(statements: Statements, roles: Roles, holds: Holds) -> Statements:
    for at, statement in enumerate(statements):
        if statement.keyword == roles.depth:
            for depth in range(int(statement.numbers[0])):
                if holds(less := _with_numbers(statements, at, [float(depth)])):
                    return less
    return statements


def _fewer_statements(statements: Statements, roles: Roles, holds: Holds) -> Statements:
    """Delta debugging over whole objects; then single vertices, and pushes with their pops."""
    units = _units(statements, roles)
    fixed = set(range(len(statements))).difference(*units)

    def kept(units: Sequence[Sequence[int]]) -> Statements:
        return tuple(statements[at] for at in sorted(fixed.union(*units)))

    smaller = kept(fewest(units, lambda fewer: holds(kept(fewer))))
    while less := next(filter(holds, _without_small_parts(smaller, roles)), None):
        smaller = less
    return smaller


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


def _rounder_numbers(statements: Statements, roles: Roles, holds: Holds) -> Statements:
    for at, statement in enumerate(statements):
        if statement.keyword in (roles.size, roles.depth, *roles.whole_numbers):
            continue
        # Rounding a whole statement at once often works, and saves a run for each number.
        for digits in (0, 1):
            rounded = [round(number, digits) + 0.0 for number in statement.numbers]
            if holds(less := _with_numbers(statements, at, rounded)):
                statements = less
                break
        # A lens of one degree would show next to nothing of what is left.
        plainest = () if statement.keyword == roles.angle else (0.0, 1.0)
        for position in range(len(statement.numbers)):
            numbers = list(statements[at].numbers)
            for option in _rounder(numbers[position], plainest):
                numbers[position] = option
                if holds(less := _with_numbers(statements, at, numbers)):
                    statements = less
                    break
    return statements


def _rounder(number: float, plainest: Sequence[float]) -> list[float]:
    """Numbers that are rounder than this one, the roundest first."""
    near = [float(f"{number:.{digits}g}") for digits in (1, 2, 3)] + [float(round(number))]
    options = {option + 0.0 for option in (*plainest, *near)}
    return sorted((n for n in options if _roughness(n) < _roughness(number)), key=_roughness)


def _roughness(number: float) -> tuple[int, int]:
    spelt = spell(abs(number))
    digits = len(spelt.replace(".", "").strip("0"))
    return digits + (number not in (0.0, 1.0)), len(spelt)
