"""Outer rows and columns that were never drawn."""

from purert.verdict.marks import Marking, alike

THICKEST_BORDER = 2
# Just within the border's wrong pixels, so many must be of another colour than it.
LEAST_DRAWN, DRAWN_SHARE = 3, 0.8


def unwritten_border(marking: Marking) -> int:
    """How many outer rows or columns are wrong and all one colour, unlike those within."""
    width, height = marking.got.size
    depths = range(THICKEST_BORDER + 1)
    if min(width, height) <= 2 * THICKEST_BORDER:
        return 0
    sides = [
        [[(x, y) for x in range(width)] for y in rows]
        for rows in (depths, [height - 1 - d for d in depths])
    ]
    sides += [
        [[(x, y) for y in range(height)] for x in columns]
        for columns in (depths, [width - 1 - d for d in depths])
    ]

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
                break
    return thickness
