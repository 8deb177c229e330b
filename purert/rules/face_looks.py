"""Looks at a picture of triangles, whose framing and background are the program's own."""

from collections.abc import Sequence
from statistics import mode

from attrs import evolve

from purert.camera import Size
from purert.conventions import Conventions
from purert.physics import BLACK
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.rules.looks import (
    CHANNELS,
    COLOURING,
    STRAY_PIXELS,
    Look,
    Shot,
    View,
    levels,
    pixels_in_words,
)
from purert.verdict.judging import Judge
from purert.verdict.marks import At, alike, anywhere
from purert.verdict.verdict import Verdict
from purert.zbuffer import TriangleScene


def _face_in(image: Image) -> tuple[At, Pixel] | None:
    """A pixel of the commonest colour that is not the background."""
    width, height = image.size
    border = [(x, y) for x in range(0, width, 3) for y in (0, height - 1)]
    border += [(x, y) for y in range(0, height, 3) for x in (0, width - 1)]
    background = mode(image.pixel(*at) for at in border)
    drawn = {at: own for at in anywhere(image.size, 600) if (own := image.pixel(*at)) != background}
    if len(drawn) <= STRAY_PIXELS:
        return None
    colour = mode(drawn.values())
    return next(at for at, own in drawn.items() if own == colour), colour


def _small(view: View) -> Judge:
    scene = view.judge.scene
    assert isinstance(scene, TriangleScene)
    return Judge(view.judge.pipeline, evolve(scene, size=(40, 40), placement=None))


class FaceColour(Look):
    """The colour of the one face."""

    blind, is_costly = frozenset(("outline", "fit")), False

    def is_same(self, first: Image, second: Image) -> bool:
        one, other = _face_in(first), _face_in(second)
        return alike(one[1], other[1]) if one and other else one == other

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return self.is_same(_small(shot.view).picture(), shot.got)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        small = _small(shot.view)
        right, own = _face_in(small.picture()), _face_in(shot.got)
        if own is None:
            colour = levels(shot.got.pixel(*(side // 2 for side in shot.got.size)))
            return f"the face should be drawn. Your picture is {colour} in the middle, and nearly all over."
        if right is None:
            return f"nothing should be drawn. Yours has {levels(own[1])} at pixel {own[0]}."
        channel = max(range(3), key=lambda k: abs(right[1][k] - own[1][k]))
        sums = small.pipeline.working(small.scene, *right[0], channel)
        return (
            f"the face's {CHANNELS[channel]} should be {sums} {right[1][channel]}. "
            f"Yours is {own[1][channel]}, as at pixel {own[0]}."
        )

    def shows(self, before: View, after: View) -> bool:
        return not self.is_same(_small(before).picture(), _small(after).picture())

    def is_unchanged(self, before: Image, after: Image) -> bool:
        return self.is_same(before, after)


class FaceSeen(FaceColour):
    blind = FaceColour.blind | COLOURING

    def is_same(self, first: Image, second: Image) -> bool:
        return (_face_in(first) is None) == (_face_in(second) is None)


class FaceUnchanged(FaceColour):
    """That the change leaves the face as it was, whatever colour the program gives it."""

    blind, compares = FaceColour.blind | {"ambient", "output"}, True

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return all(self.is_same(each.got, shot.got) for each in others)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        before, after = (_face_in(each.got) for each in (*others, shot))
        if not (before and after):
            return "the face should stay as it is. Yours is drawn only once of the two times."
        return f"the face should stay {levels(before[1])}. Yours is {levels(after[1])} at pixel {after[0]}."


class Framed(Look):
    """Every pixel, at whatever scale and place the program has chosen."""

    shows_signs = True

    def verdict(self, shot: Shot) -> Verdict:
        return shot.view.judge.verdict(Candidate(shot.got), "")

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return self.verdict(shot).passed

    def is_promising(self, wrong: Shot, guess: Shot) -> bool:
        """The guess must change something, as framing a picture afresh is costly."""
        return (
            wrong.got != guess.got or _small(wrong.view).picture() != _small(guess.view).picture()
        )

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        verdict = self.verdict(shot)
        if verdict.fault or not verdict.worst:
            return (
                f"the model should be drawn whole. {verdict.fault.problem if verdict.fault else ''}"
            )
        worst, count = verdict.worst[0], pixels_in_words(verdict.pixels.wrong)
        return (
            f"pixel ({worst.x}, {worst.y}) should be {self.name(worst.expected)}, at the scale and "
            f"place that fit yours best. Yours is {self.name(worst.got)}, and is wrong in {count}."
        )

    def name(self, pixel: Pixel) -> str:
        return levels(pixel)

    def places(self, size: Size) -> Sequence[At]:
        return anywhere(size, 60)


class Silhouette(Framed):
    """The same with every face white, on black."""

    blind = COLOURING | {"depth"}

    def verdict(self, shot: Shot) -> Verdict:
        judge, got, white = shot.view.judge, shot.got, (255.0, 255.0, 255.0)
        scene, starts = judge.scene, range(0, 3 * got.size[0], 3)
        assert isinstance(scene, TriangleScene)
        background = mode(row[at : at + 3] for row in got.rows for at in (0, starts[-1]))
        rows = (
            b"".join(bytes(3) if row[at : at + 3] == background else b"\xff" * 3 for at in starts)
            for row in got.rows
        )
        faces = tuple(evolve(face, reflectance=white) for face in scene.triangles)
        conventions = Conventions(ambient=white, border=scene.conventions.border)
        scene = evolve(
            scene, triangles=faces, background=BLACK, conventions=conventions, rewiring=()
        )
        return evolve(judge, scene=scene).verdict(Candidate(Image(got.size, rows)), "")

    def name(self, pixel: Pixel) -> str:
        return "a face" if any(pixel) else "the background"


FACE_COLOUR, FACE_SEEN, FRAMED, SILHOUETTE = FaceColour(), FaceSeen(), Framed(), Silhouette()
FACE_UNCHANGED = FaceUnchanged()
