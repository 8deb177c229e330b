"""The placement of a model that fits a picture best."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from math import inf, sqrt

from attrs import evolve

from purert.pictures.image import Image
from purert.verdict.marks import alike, anywhere, sample_of
from purert.verdict.triangles.cropped import cropped_placement
from purert.verdict.triangles.masks import (
    Box,
    Mask,
    covered,
    differing,
    moments,
    solid_box,
    stretched,
)
from purert.zbuffer import Placement, TriangleScene
from purert.zbuffer.edge_lists import sample_offset
from purert.zbuffer.geometry import fit
from purert.zbuffer.pipeline import paint_frame, prepare, rotated_points

OUTLINE_SAMPLES = 2500
_MARGIN = 10  # pixels drawn beyond the picture, which nudging may bring into it
_STEPS = (1.0, 1.0, 1.0, 0.5, 0.5, 0.25)  # pixels
_BEYOND_NUDGING = 16  # times the fringe
_FRINGE = 2  # pixels; a right placement differs by about this much along the outline


def best_placement(
    scene: TriangleScene, got: Image, drawn: Mask, thorough: bool
) -> tuple[int, Placement]:
    """About how many pixels the best placement still covers wrongly, and that placement."""
    points = rotated_points(scene)
    default, box = fit(points, scene.size), solid_box(drawn)
    fitted = covered(scene, default)
    if box is None or fitted == drawn or not points:
        return differing(fitted, drawn), default
    # The outline is that of the faces that are shown or, if hiding is broken, of them all.
    frame = prepare(evolve(scene, placement=Placement(1.0, 0.0, 0.0)))
    shown = [corner for facet in frame.facets if not facet.hidden for corner in facet.corners]
    guesses = [_filling(corners, box) for corners in (shown or points, points)]
    guesses += [_balancing(default, fitted, drawn)] if any(map(any, fitted)) else []
    usual = fit(points, scene.size, fill=1.0), Placement(1.0, 0.0, 0.0)

    def scored(guess: Placement) -> tuple[int, Placement]:
        return differing(fitted if guess == default else covered(scene, guess), drawn), guess

    off, guess = min(map(scored, dict.fromkeys([default, *usual, *guesses])), key=lambda s: s[0])
    left, top, right, bottom = box
    is_cut = min(left, top, scene.size[0] - right, scene.size[1] - bottom) <= 0
    fringe = (right - left + bottom - top) / _FRINGE
    ill_fitting = thorough and off > fringe
    if not thorough and off > _BEYOND_NUDGING * fringe:
        return off, guess
    if ill_fitting and is_cut and shown:
        cropped = scored(cropped_placement(scene, got, drawn, box))
        if cropped[0] < off:  # its colours have placed it more finely than its outline could
            return cropped
    refined = _refined(scene, guess, _near_outline(drawn), box) if off else guess
    if not ill_fitting:
        return off, refined
    # With parts missing the outline misleads, but the colours that are left still tell.
    options = dict.fromkeys((refined, default, *usual, *_along_one_axis(shown or points, box)))
    best = max(options, key=partial(_colours_in_place, scene, got, drawn))
    return (off, refined) if best is refined else scored(best)


def _colours_in_place(scene: TriangleScene, got: Image, drawn: Mask, placement: Placement) -> int:
    frame = prepare(evolve(scene, placement=placement))
    expected = Image(got.size, paint_frame(frame))
    places = anywhere(got.size, OUTLINE_SAMPLES)
    return sum(drawn[y][x] and alike(expected.pixel(x, y), got.pixel(x, y)) for x, y in places)


def _filling(corners: Sequence[Sequence[float]], box: Box) -> Placement:
    """The placement that takes the corners' box to a box in the picture."""
    xs, ys = [corner[0] for corner in corners], [corner[1] for corner in corners]
    left, top, right, bottom = box
    scale = (right - left + bottom - top) / max(max(xs) - min(xs) + max(ys) - min(ys), 1e-30)
    return Placement(
        scale,
        (left + right - scale * (min(xs) + max(xs))) / 2,
        (top + bottom - scale * (min(ys) + max(ys))) / 2,
    )


def _along_one_axis(corners: Sequence[Sequence[float]], box: Box) -> Iterator[Placement]:
    """The placements under which a box lacks only one side of the corners' box."""
    spans = [(min(c[k] for c in corners), max(c[k] for c in corners)) for k in (0, 1)]
    scale = max(
        (box[k + 2] - box[k]) / max(high - low, 1e-30) for k, (low, high) in enumerate(spans)
    )
    across, down = (
        dict.fromkeys(round(at, 1) for at in (box[k] - scale * low, box[k + 2] - scale * high))
        for k, (low, high) in enumerate(spans)
    )
    return (Placement(float(f"{scale:.6g}"), x, y) for x, y in product(across, down))


def _balancing(known: Placement, expected: Mask, drawn: Mask) -> Placement:
    """The placement with the drawn area and centre of mass. Sharp tips mislead a box, but not this."""
    (area, x, y), (drawn_area, drawn_x, drawn_y) = moments(expected), moments(drawn)
    stretch = sqrt(drawn_area / area)
    return Placement(
        known.scale * stretch, drawn_x + (known.x - x) * stretch, drawn_y + (known.y - y) * stretch
    )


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
    return [(x, y, drawn[y][x]) for x, y in sample_of(inside, OUTLINE_SAMPLES)]


def _refined(
    scene: TriangleScene,
    guess: Placement,
    outline: list[tuple[int, int, int]],
    box: Box,
) -> Placement:
    """Nudge and stretch a guess until its outline agrees best. Its mask is resampled, not redrawn."""
    offset = sample_offset(scene.conventions.pixel)
    width, height = (side + 2 * _MARGIN for side in scene.size)
    shifted = Placement(guess.scale, guess.x + _MARGIN, guess.y + _MARGIN)
    mask = covered(evolve(scene, size=(width, height)), shifted)
    cx, cy = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    # The nudges together must not shrink a speck to nothing.
    radius = max(box[2] - box[0], box[3] - box[1], 4 * sum(_STEPS)) / 2

    def misses(nudge: tuple[float, float, float], enough: float) -> int:
        grow, dx, dy = nudge
        shrink = 1.0 / (1.0 + grow / radius)
        x0, y0 = (
            cx + (offset - cx - dx) * shrink + 0.5 - offset + _MARGIN,
            cy + (offset - cy - dy) * shrink + 0.5 - offset + _MARGIN,
        )
        total = 0
        for x, y, is_drawn in outline:
            a, b = x0 + x * shrink, y0 + y * shrink
            if is_drawn != (0.0 <= a < width and 0.0 <= b < height and mask[int(b)][int(a)]):
                total += 1
                if total >= enough:
                    break
        return total

    best = (0.0, 0.0, 0.0)
    least, tried = misses(best, inf), {best}
    for step in _STEPS:
        moves = [(best[0] + step * a, best[1] + step * b, best[2] + step * c) for a, b, c in _MOVES]
        for move in (move for move in moves if move not in tried):
            if (found := misses(move, least)) < least:
                least, best = found, move
        tried.update(moves)
    grow, dx, dy = best
    return stretched(guess, 1.0 + grow / radius, (cx, cy), (cx + dx, cy + dy))


_MOVES = tuple(move for move in product((0, 1, -1), repeat=3) if 0 < sum(map(abs, move)) <= 2)
