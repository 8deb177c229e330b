"""Faults of coverage and depth, known by what each wrong pixel shows instead."""

from collections import Counter
from math import floor

from purert.diagnosis.theory import Sign
from purert.verdict.marks import WRONG, At, Marking, alike
from purert.verdict.triangles.tolerance import REACH, Facets, window
from purert.zbuffer import NOTHING

FEW = 0.1  # of the pixels that the model covers
LEAST_SHARE = 0.25
LEAST_SEEN, STRAY_SHARE = 6, 0.1  # of a face's pixels; a neighbour may reach over a few
_GRID = [((u + 1 / 3) / 8, (v + 1 / 3) / 8) for u in range(8) for v in range(8 - u)]
WIDEST_GAP = 24  # pixels


def signs(view: Facets, marking: Marking, sample: list[At]) -> dict[Sign, float]:
    covered = sum(len(row) - row.count(NOTHING) for row in view.layout.labels)
    few = marking.count(WRONG) < FEW * covered
    lost, labels = lost_faces(view, marking, sample), view.layout.labels
    borne = [() if labels[y][x] in lost else signs_at(view, marking, x, y, few) for x, y in sample]
    if sum(map(bool, borne)) < len(sample) / 2:
        # The colours are wrong for some other reason, and any that match a face do so by chance.
        holes = sum(
            marking.got.pixel(*at) == view.background and sign == (Sign.CRACK,)
            for at, sign in zip(sample, borne, strict=True)
        )
        counts = Counter({Sign.CRACK: holes})
    else:
        counts = Counter(sign for signs in borne for sign in signs)
    return {s: n / len(sample) for s, n in counts.most_common() if n >= LEAST_SHARE * len(sample)}


def lost_faces(view: Facets, marking: Marking, sample: list[At]) -> set[int]:
    """Faces of some size that are drawn nowhere. Some must leave a hole, or they may lie behind."""
    labels, (width, height) = view.layout.labels, marking.got.size

    def is_lost(label: int) -> bool:
        (ax, ay, *_), (bx, by, *_), (cx, cy, *_) = view.frame.facets[label].corners
        inside = {
            (floor(ax + u * (bx - ax) + v * (cx - ax)), floor(ay + u * (by - ay) + v * (cy - ay)))
            for u, v in _GRID
        }
        seen = [(x, y) for x, y in inside if 0 <= x < width and 0 <= y < height]
        seen = [(x, y) for x, y in seen if labels[y][x] == label]
        drawn = sum(alike(marking.got.pixel(*at), marking.expected.pixel(*at)) for at in seen)
        return len(seen) >= LEAST_SEEN and drawn <= STRAY_SHARE * len(seen)

    lost = set(filter(is_lost, {labels[y][x] for x, y in sample} - {NOTHING}))
    holes = (
        labels[y][x] in lost and alike(marking.got.pixel(x, y), view.background) for x, y in sample
    )
    return lost if any(holes) else set()


def signs_at(view: Facets, marking: Marking, x: int, y: int, few: bool) -> tuple[Sign, ...]:
    got, label = marking.got.pixel(x, y), view.layout.labels[y][x]
    thin = marking.is_thin(x, y)
    if alike(got, view.background):
        # A wide hole in a mostly wrong picture, or a strip off the outline, is another model or view.
        return (Sign.CRACK,) if (thin or few) and _is_enclosed(view, marking, x, y) else ()
    behind = [view.frame.facets[other] for other in view.facets_like(x, y, got)]
    if any(not facet.hidden for facet in behind):
        return (Sign.CRACK,) if thin and _is_on_edge(view, label, x, y) else (Sign.FARTHER_FACE,)
    if behind:
        return (Sign.CRACK, Sign.BACK_FACE) if thin and label != NOTHING else (Sign.BACK_FACE,)
    return (Sign.STRAY,) if thin and few else ()


def _is_enclosed(view: Facets, marking: Marking, x: int, y: int) -> bool:
    """Whether something is drawn on both sides of a pixel, across or down."""
    width, height = marking.got.size

    def is_drawn(dx: int, dy: int) -> bool:
        beside = ((x + k * dx, y + k * dy) for k in range(1, WIDEST_GAP + 1))
        return any(
            not alike(marking.got.pixel(a, b), view.background)
            for a, b in beside
            if 0 <= a < width and 0 <= b < height
        )

    return (is_drawn(1, 0) and is_drawn(-1, 0)) or (is_drawn(0, 1) and is_drawn(0, -1))


def _is_on_edge(view: Facets, label: int, x: int, y: int) -> bool:
    """Whether a crack is to be expected here: by another facet, or on the row of a corner."""
    corners = view.frame.facets[label].corners
    by_another = len(set(window(view.layout.labels, x, y, REACH))) > 1
    return by_another or any(abs(corner[1] - y) <= REACH for corner in corners)
