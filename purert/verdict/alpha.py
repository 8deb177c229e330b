"""Alpha, where a scene's background is clear. It is judged apart from the colours."""

from typing import NamedTuple

from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken, Candidate

OPAQUE_BACKGROUND, WRONG_ALPHA = "opaque-background", "wrong-alpha"
_ALL_OR_NOTHING = bytes(255 * (level >= 128) for level in range(256))


class Alpha(NamedTuple):
    """A picture whose alpha is ready to be compared, and what is wrong with that as a whole."""

    image: Image
    backdrop: Pixel | None = None  # the colour that stands for a clear pixel
    fault: Broken | None = None
    notes: tuple[str, ...] = ()


def alpha_of(candidate: Candidate, right: Image, is_blended: bool) -> Alpha:
    """Unless several rays are blended into a pixel, its alpha is either 0 or 255."""
    image = candidate.image
    if not right.alpha:
        notes = ("The picture has transparent pixels; only their colours were judged.",)
        return Alpha(image, notes=notes if image.alpha else ())
    if not image.alpha and not candidate.could_be_clear:
        return Alpha(
            image, notes=("This kind of file holds no alpha, so only colours were judged.",)
        )
    # A clear pixel or two may lie on an edge, where rounding decides.
    if not image.alpha and any(bytes(3) in row for row in right.alpha):
        problem = (
            "The picture is opaque all over, but the background must be clear. Write alpha 0 "
            "where there is nothing to see."
        )
        return Alpha(image, fault=Broken(OPAQUE_BACKGROUND, problem))
    fault = None
    for y, row in enumerate(() if is_blended else image.alpha):
        if odd := row.translate(None, b"\0\xff"):
            x = row.index(odd[0])
            problem = (
                f"Pixel ({x}, {y}) has alpha {odd[0]}. Alpha is 255 where the eye ray hits "
                "something, and 0 elsewhere."
            )
            fault = Broken(WRONG_ALPHA, problem)
            image = all_or_nothing(image)
            break
    backdrop = _unused_grey(image, right)
    note = "Transparent pixels are compared, and shown, as {} {} {}.".format(*backdrop)
    return Alpha(image, backdrop, fault, (note,))


def all_or_nothing(image: Image) -> Image:
    return Image(image.size, image.rows, [row.translate(_ALL_OR_NOTHING) for row in image.alpha])


def _unused_grey(*images: Image) -> Pixel:
    """A grey stays itself when channels are swapped."""
    greys = {
        red
        for image in images
        for row in image.rows
        for red, green, blue in set(zip(row[::3], row[1::3], row[2::3], strict=True))
        if abs(red - green) <= 4 and abs(red - blue) <= 4
    }
    free = (level for level in range(96, 232) if greys.isdisjoint(range(level - 4, level + 5)))
    return next(((level, level, level) for level in free), (113, 83, 131))
