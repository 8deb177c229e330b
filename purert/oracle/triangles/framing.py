"""Recovering a picture's background and placement, which the handout leaves to each program."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise, product
from math import sqrt
from operator import or_

from attrs import evolve

from purert.oracle.marks import some
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.zbuffer import NOTHING, Placement, TriangleScene
from purert.zbuffer.edge_lists import sample_offset
from purert.zbuffer.geometry import fit
from purert.zbuffer.pipeline import bands, fill_band, prepare, rotated_points

Mask = list[bytes]  # 1 where something is drawn

SMALLEST_MODEL = 12  # pixels across; the slack at its edges would excuse anything in a smaller one
OUTLINE_SAMPLES = 2500
_MARGIN = 10  # pixels drawn beyond the picture, which nudging may bring into it


def recover(scene: TriangleScene, got: Image) -> TriangleScene:
    """The scene with a background and a placement: the given ones, or else those that fit best."""
    background = scene.background or _background(scene, got)
    if scene.placement:
        return evolve(scene, background=background)
    differing, placement = _placement(scene, _drawn(got, background))
    if scene.background is None and differing > 0.05 * got.size[0] * got.size[1]:
        # A model that is drawn right up to the sides may have taken over the border.
        full = fit(rotated_points(scene), scene.size, fill=1.0)
        other = _background(evolve(scene, placement=full), got)
        if other != background:
            others_differing, others_placement = _placement(scene, _drawn(got, other))
            if others_differing < differing / 4:
                background, placement = other, others_placement
    return evolve(scene, background=background, placement=placement)


def _background(scene: TriangleScene, got: Image) -> Pixel:
    """The commonest colour of the border or, if the placement is known, of what is not covered."""
    width, height = got.size
    places = [(x, y) for x in range(width) for y in (0, height - 1)]
    places += [(x, y) for y in range(height) for x in (0, width - 1)]
    if scene.placement:
        covered = _covered(scene, scene.placement)
        anywhere = (divmod(n, height) for n in some(range(width * height), 2000))
        places = [(x, y) for x, y in (*places, *anywhere) if not covered[y][x]]
    colours = Counter(got.pixel(x, y) for x, y in places)
    return max(colours, key=lambda colour: colours[colour], default=(128, 128, 128))


def _drawn(got: Image, background: Sequence[float]) -> Mask:
    tables = [bytes(level != int(own) for level in range(256)) for own in background]
    masks = []
    for row in got.rows:
        red, green, blue = (int.from_bytes(row[k::3].translate(tables[k])) for k in range(3))
        masks.append((red | green | blue).to_bytes(got.size[0]))
    return masks


def _covered(scene: TriangleScene, placement: Placement) -> Mask:
    frame = prepare(
        evolve(scene, placement=placement, conventions=evolve(scene.conventions, shading="flat"))
    )
    rows = (row for band in bands(frame) for row in fill_band(frame, band)[1].labels)
    return [bytes(map(NOTHING.__ne__, row)) for row in rows]


def _differing(covered: Mask, drawn: Mask) -> int:
    pairs = zip(covered, drawn, strict=True)
    return sum((int.from_bytes(a) ^ int.from_bytes(b)).bit_count() for a, b in pairs)


def _placement(scene: TriangleScene, drawn: Mask) -> tuple[int, Placement]:
    """About how many pixels the best placement still covers wrongly, and that placement."""
    points = rotated_points(scene)
    default, box = fit(points, scene.size), _solid_box(drawn)
    fitted = _covered(scene, default)
    too_small = box and max(box[2] - box[0], box[3] - box[1]) < SMALLEST_MODEL
    if box is None or too_small or fitted == drawn or not points:
        return _differing(fitted, drawn), default
    # The outline is that of the faces that are shown or, if hiding is broken, of them all.
    frame = prepare(evolve(scene, placement=Placement(1.0, 0.0, 0.0)))
    shown = [corner for facet in frame.facets if not facet.hidden for corner in facet.corners]
    guesses = [_filling(corners, box) for corners in (shown or points, points)]
    guesses += [_balancing(default, fitted, drawn)] if any(map(any, fitted)) else []
    usual = fit(points, scene.size, fill=1.0), Placement(1.0, 0.0, 0.0)
    scored = []
    for guess in dict.fromkeys([default, *usual, *guesses]):
        covered = fitted if guess == default else _covered(scene, guess)
        scored.append((_differing(covered, drawn), guess))
    differing, guess = min(scored, key=lambda entry: entry[0])
    if differing:
        guess = _refined(scene, guess, _near_outline(drawn), box)
    return differing, guess


def _solid_box(drawn: Mask) -> tuple[int, int, int, int] | None:
    """The left, top, right and bottom edges of what is drawn, less stray dots and lines."""
    rows = [int.from_bytes(row) for row in drawn]
    width = len(drawn[0])
    blocks = [(a & b) & (a & b) << 8 for a, b in pairwise(rows)]  # the top left of each 2x2
    ys = [y for y, block in enumerate(blocks) if block]
    if not ys:
        return None
    columns = reduce(or_, blocks).to_bytes(width)
    return columns.index(1), ys[0], columns.rindex(1) + 2, ys[-1] + 2


def _filling(corners: Sequence[Sequence[float]], box: tuple[int, int, int, int]) -> Placement:
    """The placement that takes the corners' box to a box in the picture."""
    xs, ys = [corner[0] for corner in corners], [corner[1] for corner in corners]
    left, top, right, bottom = box
    scale = (right - left + bottom - top) / max(max(xs) - min(xs) + max(ys) - min(ys), 1e-30)
    return Placement(
        scale,
        (left + right - scale * (min(xs) + max(xs))) / 2,
        (top + bottom - scale * (min(ys) + max(ys))) / 2,
    )


def _balancing(known: Placement, covered: Mask, drawn: Mask) -> Placement:
    """The placement with the drawn area and centre of mass. Sharp tips mislead a box, but not this."""
    (area, x, y), (drawn_area, drawn_x, drawn_y) = _moments(covered), _moments(drawn)
    stretch = sqrt(drawn_area / area)
    return Placement(
        known.scale * stretch, drawn_x + (known.x - x) * stretch, drawn_y + (known.y - y) * stretch
    )


def _moments(mask: Mask) -> tuple[float, float, float]:
    area = xs = ys = 0.0
    for y, row in enumerate(mask):
        for start, stop in (run.span() for run in re.finditer(rb"\x01+", row)):
            area += stop - start
            xs += (stop - start) * (start + stop) / 2
            ys += (stop - start) * (y + 0.5)
    return area, xs / area, ys / area


def _near_outline(drawn: Mask) -> list[tuple[int, int, int]]:
    """Pixels on both sides of the outline, each with whether it is drawn."""
    width, height = len(drawn[0]), len(drawn)
    steps = [
        (m.end(), y, 1, 0)
        for y, row in enumerate(drawn)
        for m in re.finditer(rb"\x00(?=\x01)|\x01(?=\x00)", row)
    ]
    for y in range(1, height):
        changed = (int.from_bytes(drawn[y - 1]) ^ int.from_bytes(drawn[y])).to_bytes(width)
        steps += [(m.start(), y, 0, 1) for m in re.finditer(rb"\x01", changed)]
    near = {(x + k * dx, y + k * dy) for x, y, dx, dy in steps for k in (-3, -2, -1, 0, 1, 2)}
    inside = sorted((x, y) for x, y in near if 0 <= x < width and 0 <= y < height)
    return [(x, y, drawn[y][x]) for x, y in some(inside, OUTLINE_SAMPLES)]


def _refined(
    scene: TriangleScene,
    guess: Placement,
    outline: list[tuple[int, int, int]],
    box: tuple[int, int, int, int],
) -> Placement:
    """Nudge and stretch a guess until its outline agrees best. Its mask is resampled, not redrawn."""
    offset = sample_offset(scene.conventions.pixel)
    width, height = (side + 2 * _MARGIN for side in scene.size)
    shifted = Placement(guess.scale, guess.x + _MARGIN, guess.y + _MARGIN)
    covered = _covered(evolve(scene, size=(width, height)), shifted)
    cx, cy = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    radius = max(box[2] - box[0], box[3] - box[1]) / 2

    @cache
    def misses(nudge: tuple[float, float, float]) -> int:
        grow, dx, dy = nudge
        shrink = 1.0 / (1.0 + grow / radius)
        x0, y0 = (
            cx + (offset - cx - dx) * shrink + 0.5 - offset + _MARGIN,
            cy + (offset - cy - dy) * shrink + 0.5 - offset + _MARGIN,
        )
        total = 0
        for x, y, is_drawn in outline:
            a, b = x0 + x * shrink, y0 + y * shrink
            total += is_drawn != (
                0.0 <= a < width and 0.0 <= b < height and covered[int(b)][int(a)]
            )
        return total

    best = (0.0, 0.0, 0.0)
    for step in (1.0, 1.0, 1.0, 0.5, 0.5, 0.25):
        moves = [(best[0] + step * a, best[1] + step * b, best[2] + step * c) for a, b, c in _MOVES]
        best = min(best, *moves, key=misses)
    grow, dx, dy = best
    # Short numbers, since they are printed for people to pass back.
    scale = float(f"{guess.scale * (1.0 + grow / radius):.5g}")
    stretch = scale / guess.scale
    x, y = cx + (guess.x - cx) * stretch + dx, cy + (guess.y - cy) * stretch + dy
    return Placement(scale, round(x, 2), round(y, 2))


_MOVES = tuple(move for move in product((0, 1, -1), repeat=3) if 0 < sum(map(abs, move)) <= 2)
