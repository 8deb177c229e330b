"""Outer rows and columns that were never drawn."""

from typing import NamedTuple

from purert.verdict.marks import At, Marking, alike

THICKEST_BORDER = 2
# Just within the border's wrong pixels, so many must be of another colour than it.
LEAST_DRAWN, DRAWN_SHARE = 3, 0.8


class Border(NamedTuple):
    pixels: frozenset[At] = frozenset()
    thickness: int = 0


def unwritten_border(marking: Marking) -> Border:
    """The wrong pixels of outer rows and columns that are all one colour, unlike those within."""
    width, height = marking.got.size
    depths = range(THICKEST_BORDER + 1)
    if min(width, height) <= 2 * THICKEST_BORDER:
        return Border()
    sides = [
        [[(x, y) for x in range(width)] for y in rows]
        for rows in (depths, [height - 1 - d for d in depths])
    ]
    sides += [
        [[(x, y) for y in range(height)] for x in columns]
        for columns in (depths, [width - 1 - d for d in depths])
    ]
    found: set[At] = set()
    thickness = 0
    for lines in sides:
        blank = marking.got.pixel(*lines[0][0])
        for depth in range(THICKEST_BORDER):
            if any(marking.got.pixel(*at) != blank for at in lines[depth]):
                break
            pairs = zip(lines[depth], lines[depth + 1], strict=True)
            within = [inner for outer, inner in pairs if marking.is_wrong(*outer)]
            drawn = sum(not alike(marking.got.pixel(*at), blank) for at in within)
            if drawn >= max(LEAST_DRAWN, DRAWN_SHARE * len(within)):
                thickness = max(thickness, depth + 1)
                found.update(
                    at for line in lines[: depth + 1] for at in line if marking.is_wrong(*at)
                )
                break
    return Border(frozenset(found), thickness)
