"""Recovering a picture's background and placement, which the handout leaves to each program."""

from collections import Counter

from attrs import evolve

from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken
from purert.verdict.marks import anywhere
from purert.verdict.triangles.masks import covered, drawn_mask, solid_box
from purert.verdict.triangles.placing import best_placement
from purert.zbuffer import Placement, TriangleScene
from purert.zbuffer.geometry import fit
from purert.zbuffer.pipeline import paint_frame, prepare, rotated_points

TOO_SMALL, OFF_PICTURE = "model-too-small", "model-off-picture"

SMALLEST_MODEL = 12  # pixels across; the slack at its edges would excuse anything in a smaller one
SPECK = 0.125  # of the size that would just fill the picture
ROUGH = 0.02  # of the picture; a placement that covers more wrongly is not surely the program's
LEAST_IN_VIEW = 0.5  # of the model's area
# The border's commonest colour may be a face's, if so much of the picture fits no placement.
ILL_FITTING, OTHER_BACKGROUNDS, MUCH_BETTER = 0.02, 3, 4

_BACKGROUND_SAMPLES, _VIEW_SIDE = 2000, 96


def recover(scene: TriangleScene, got: Image) -> tuple[TriangleScene, Broken | None]:
    """The scene with a background and a placement: the given ones, or else those that fit best.

    A placement that only a broken fit would give is not taken, and is objected to.
    """
    background, *others = [scene.background] if scene.background else _backgrounds(scene, got)
    if scene.placement:
        return evolve(scene, background=background), None
    differing, placement = best_placement(scene, got, drawn_mask(got, background))
    ill_fitting = ILL_FITTING * got.size[0] * got.size[1]
    if differing > ill_fitting and not scene.background:
        # A model that is drawn right up to the sides may have taken over the whole border.
        filling = evolve(scene, placement=fit(rotated_points(scene), scene.size, fill=1.0))
        taken = {background, *_face_colours(scene)}
        for other in dict.fromkeys((_backgrounds(filling, got)[0], *others)):
            if differing > ill_fitting and other not in taken:
                fewer, its_own = best_placement(scene, got, drawn_mask(got, other))
                if MUCH_BETTER * fewer < differing:
                    background, differing, placement = other, fewer, its_own
    objection = _objection(scene, placement, differing, drawn_mask(got, background))
    placement = fit(rotated_points(scene), scene.size) if objection else placement
    # A piece of the model, much enlarged, is roughly like nearly any picture.
    if objection and objection.id == OFF_PICTURE and differing > ROUGH * got.size[0] * got.size[1]:
        objection = None
    return evolve(scene, background=background, placement=placement), objection


def _face_colours(scene: TriangleScene) -> set[Pixel]:
    small = evolve(scene, size=(_VIEW_SIDE,) * 2, placement=None)
    frame = prepare(small)
    picture, mask = Image(small.size, paint_frame(frame)), covered(small, frame.placement)
    return {picture.pixel(x, y) for x, y in anywhere(small.size, _BACKGROUND_SAMPLES) if mask[y][x]}


def _backgrounds(scene: TriangleScene, got: Image) -> list[Pixel]:
    """The commonest colours of the border or, if the placement is known, of what is not covered."""
    width, height = got.size
    places = [(x, y) for x in range(width) for y in (0, height - 1)]
    places += [(x, y) for y in range(height) for x in (0, width - 1)]
    if scene.placement:
        mask = covered(scene, scene.placement)
        places = [
            (x, y) for x, y in (*places, *anywhere(got.size, _BACKGROUND_SAMPLES)) if not mask[y][x]
        ]
    colours = Counter(got.pixel(x, y) for x, y in places)
    return [colour for colour, _ in colours.most_common(1 + OTHER_BACKGROUNDS)] or [(128, 128, 128)]


def _objection(
    scene: TriangleScene, placement: Placement, differing: int, drawn: list[bytes]
) -> Broken | None:
    points = rotated_points(scene)
    area = sum(row.count(1) for row in drawn)
    if not area or not any(
        map(any, covered(evolve(scene, size=(_VIEW_SIDE,) * 2), fit(points, (_VIEW_SIDE,) * 2)))
    ):
        return None
    whole = fit(points, scene.size, fill=1.0)
    left, top, right, bottom = solid_box(drawn) or (0, 0, 1, 1)
    across = max(right - left, bottom - top)
    usual = covered(scene, fit(points, scene.size))
    usual_box = solid_box(usual) or (0, 0, 1, 1)
    usual_across = max(usual_box[2] - usual_box[0], usual_box[3] - usual_box[1])
    is_tiny = across < SMALLEST_MODEL and 2 * across < usual_across
    if is_tiny or (placement.scale < SPECK * whole.scale and differing < area):
        words = (
            f"The model is {across} pixels across, where {usual_across} would suit the picture. Its "
            "box is too large, as when the least and greatest coordinates start at 0, or it is "
            "never scaled. If that size is meant, pass --place."
        )
        return Broken(TOO_SMALL, words, "framing")
    all_of_it = (
        sum(row.count(1) for row in usual) * (placement.scale / fit(points, scene.size).scale) ** 2
    )
    in_view = sum(row.count(1) for row in covered(scene, placement)) / (all_of_it or 1.0)
    touches_side = min(left, top, scene.size[0] - right, scene.size[1] - bottom) <= 0
    if touches_side and in_view < LEAST_IN_VIEW and MUCH_BETTER * differing < area:
        words = (
            f"Only {in_view:.0%} of the model is in the picture. It is not moved to the middle, or "
            "is moved before it is scaled. If that place is meant, pass --place."
        )
        return Broken(OFF_PICTURE, words, "framing")
    return None
