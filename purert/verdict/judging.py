"""From a scene and a candidate to a verdict."""

from functools import partial
from math import ceil

from attrs import Factory, evolve, frozen

from purert.camera import Size
from purert.conventions import CONVENTIONS, Value
from purert.errors import PurertError
from purert.pictures.film import Pixel
from purert.pictures.image import Image, flattened
from purert.pictures.ppm_reader import Broken, Candidate, wrong_size
from purert.pipeline import Choices, Pipeline
from purert.scene_parser import FORMATS, AnyScene
from purert.verdict.alpha import alpha_of
from purert.verdict.cache import PictureCache
from purert.verdict.estimate import PLENTY, Sampling
from purert.verdict.marks import (
    ROUNDING_LEVELS,
    WRONG,
    Marking,
    anywhere,
    distance,
    is_one_colour,
    mark,
    unjudged,
)
from purert.verdict.statistics import BLUNTEST, picture_of, scored
from purert.verdict.terms import Terms
from purert.verdict.verdict import BLANK, NOT_JUDGED, Verdict, unusable, verdict_on

SMALLEST_SIDE = 8  # of a picture whose maker chose its size
PROBE_SIZE = (64, 48)  # at which to see whether a scene is all one colour
ROUNDING_SAMPLES, LEAST_ROUNDED, ROUNDED_SHARE = 50, 10, 0.8


@frozen
class Judge:
    pipeline: Pipeline
    scene: AnyScene
    terms: Terms = Factory(Terms)
    cache: PictureCache = Factory(PictureCache)

    @property
    def wanted_size(self) -> Size | None:
        return None if self.scene.size_is_free else self.scene.size

    @property
    def open(self) -> tuple[str, ...]:
        """The conventions that may have another value: by the user's wish, or by the course's."""
        return tuple(dict.fromkeys((*self.terms.accept, *self.scene.left_open)))

    @property
    def accepted(self) -> tuple[tuple[str, Value], ...]:
        """The present value of each accepted convention that means anything here."""
        values = ((key, getattr(self.scene.conventions, key)) for key in self.open)
        features = FORMATS[self.scene.format].vocabulary
        usual = FORMATS[self.scene.format].conventions
        return tuple(
            (key, value)
            for key, value in values
            if CONVENTIONS[key].applies(value, features)
            and (key in self.terms.accept or value != getattr(usual, key))
        )

    def allows(self, key: str, value: Value) -> bool:
        fair = FORMATS[self.scene.format].left_open
        return key in self.terms.accept or (key in self.scene.left_open and value in fair[key])

    def under(self, choices: Choices) -> "Judge":
        """A scene with a replayed mistake is another scene, and so shares no pictures with this."""
        if not choices:
            return self
        cache = self.cache if choices.keys() <= CONVENTIONS.keys() else PictureCache()
        return evolve(self, scene=self.pipeline.varied(self.scene, choices), cache=cache)

    def picture(self) -> Image:
        return self.cache.picture(self.pipeline, self.scene)

    def verdict(self, candidate: Candidate | Broken, name: str) -> Verdict:
        """Whether a picture passes, under this judge's conventions and with no diagnosis."""
        if isinstance(candidate, Broken):
            return unusable(self.scene, name, candidate)
        size = candidate.image.size
        judge = self.at_size(size)
        if size != judge.scene.size:
            return unusable(self.scene, name, self.wrong_size(flattened(candidate.image, None)))
        if self.terms.mask and self.terms.mask.size != size:
            sizes = "{}x{}, but the picture is {}x{}".format(*self.terms.mask.size, *size)
            raise PurertError(f"{name}: the mask is {sizes}; expected the same size")
        return judge._compared(candidate, name)

    def at_size(self, size: Size) -> "Judge":
        return (
            evolve(self, scene=evolve(self.scene, size=size)) if self.scene.size_is_free else self
        )

    def terms_for(self, picture: Image) -> Terms:
        """With the mask widened to what the course's own pictures leave black, if this one does."""
        mask, undrawn = self.terms.mask, FORMATS[self.scene.format].undrawn
        if mask is None or undrawn is None:
            return self.terms
        rows = list(mask.rows)
        for x, y in undrawn(picture.size):
            if not any(picture.pixel(x, y)):
                rows[y] = rows[y][: 3 * x] + b"\xff\xff\xff" + rows[y][3 * x + 3 :]
        return self.terms._replace(mask=Image(mask.size, rows))

    def _marked(
        self, got: Image, backdrop: Pixel | None, left_out: bytes
    ) -> tuple[AnyScene, Marking, Broken | None]:
        """Also the scene with any framing that the picture shows, and what is wrong with that."""
        scene, objection = self.pipeline.framed(self.scene, got)
        reference = self.pipeline.reference(scene, got, backdrop)
        expected = flattened((reference.picture or self.picture)(), backdrop)
        patience = self.terms.allow + (1 if self.terms.is_hasty else reference.patience)
        return scene, mark(expected, got, reference.tolerates, patience, left_out), objection

    def _compared(self, candidate: Candidate, name: str) -> Verdict:
        if sampling := self.pipeline.sampling(self.scene):
            return self._by_statistics(sampling, candidate, name)
        right = self.picture() if self.scene.transparent else Image((0, 0), ())
        image, backdrop, fault, notes = alpha_of(candidate, right, self.scene.is_blended)
        verdict = self._colours_compared(evolve(candidate, image=image), backdrop, notes, name)
        if fault and not verdict.fault:
            return evolve(verdict, passed=False, fault=fault)
        only_alpha_shows = is_one_colour(right) and len(set(b"".join(right.alpha))) > 1
        if verdict.passed and not backdrop and only_alpha_shows:
            problem = "This scene shows only in alpha, which the file cannot hold. Write a PNG."
            return self._not_judged(name, problem)
        return verdict

    def _by_statistics(self, sampling: Sampling, candidate: Candidate, name: str) -> Verdict:
        scene, estimate = self.scene, self.cache.estimate(self.pipeline, self.scene)
        right = picture_of(sampling, estimate)
        image, backdrop, fault, notes = alpha_of(candidate, right, scene.is_blended)
        left_out = unjudged(scene.size, scene.conventions.border, self.terms.mask)
        if candidate.could_be_clear and not image.alpha:
            image = Image(image.size, image.rows, [b"\xff" * scene.size[0]] * scene.size[1])
        score, marks = scored(sampling, estimate, image, left_out)
        if not score.judged or candidate.maxval < 255:
            problem = "A picture with random rays needs maxval 255, and some pixels to judge."
            return self._not_judged(name, problem)
        marking = Marking(flattened(right, backdrop), flattened(image, backdrop), marks)
        verdict = self._verdict(name, scene, marking, backdrop, fault, candidate.notes + notes)
        if verdict.passed and score.bluntness > BLUNTEST:
            problem = (
                f"Its rays are random, and too few to tell: a picture {score.bluntness:.0%} too "
                "dark would pass too. Draw it larger, or with more rays for each pixel."
            )
            return evolve(self._not_judged(name, problem), score=score)
        sharpness = (
            f"Its rays are random, so the verdict is statistical. Had it been {score.bluntness:.1%} "
            "brighter or darker all over, beyond the rounding of bytes, that would have shown."
        )
        return evolve(
            verdict,
            worst=verdict.worst if estimate.count >= PLENTY else (),  # else a pixel is mostly noise
            notes=(sharpness,) * (verdict.passed and score.bluntness > 0.0) + verdict.notes,
            score=score,
        )

    def _colours_compared(
        self, candidate: Candidate, backdrop: Pixel | None, notes: tuple[str, ...], name: str
    ) -> Verdict:
        got, terms = flattened(candidate.image, backdrop), self.terms_for(candidate.image)
        left_out = unjudged(got.size, self.scene.conventions.border, terms.mask)
        if 0 not in left_out and left_out:
            return self._not_judged(name, "The border or the mask leaves no pixel to judge.")
        scene, marking, fault = self._marked(got, backdrop, left_out)
        if is_one_colour(got, left_out) and self._has_colours(marking, backdrop, left_out):
            middle = got.pixel(*(side // 2 for side in got.size))
            fault = Broken(
                BLANK, "Every pixel is {} {} {}, but the scene has more.".format(*middle)
            )
        elif candidate.maxval < 255:
            got = _given_benefit_of_doubt(got, marking.expected, candidate.maxval)
            scene, marking, fault = self._marked(got, backdrop, left_out)
            notes += (f"With maxval {candidate.maxval}, colours were judged only that finely.",)
        if not (fault or marking.count(WRONG) or left_out or candidate.maxval < 255):
            fault = self.pipeline.objection(scene, marking, backdrop)
        if left_out:
            notes += (f"{left_out.count(1):,} pixels were not judged, and count as tolerated.",)
        verdict = self._verdict(name, scene, marking, backdrop, fault, candidate.notes + notes)
        if not verdict.passed:
            return verdict
        if doubt := self._doubt(marking, candidate.maxval, left_out):
            return self._not_judged(name, doubt)
        rounding = _rounding_note(self.pipeline, scene, marking, backdrop)
        return evolve(verdict, notes=verdict.notes + rounding)

    def _verdict(
        self,
        name: str,
        scene: AnyScene,
        marking: Marking,
        backdrop: Pixel | None,
        fault: Broken | None,
        notes: tuple[str, ...],
    ) -> Verdict:
        note_on = partial(FORMATS[scene.format].note_on, owner="the picture")
        notes += tuple(note_on(*each) for each in self.accepted if each[0] not in self.terms.accept)
        passed = marking.count(WRONG) <= self.terms.allow and not fault
        verdict = verdict_on(name, scene, marking, backdrop)
        return evolve(verdict, passed=passed, notes=notes, accepted=self.accepted, fault=fault)

    def _not_judged(self, name: str, problem: str) -> Verdict:
        return unusable(self.scene, name, Broken(NOT_JUDGED, problem))

    def _has_colours(self, marking: Marking, backdrop: Pixel | None, left_out: bytes) -> bool:
        """Whether the scene is more than one colour: at this size or, if that is free, at another."""
        spread = 2 * ROUNDING_LEVELS
        if not is_one_colour(marking.expected, left_out, spread):
            return True
        if not self.scene.size_is_free or min(marking.got.size) >= min(PROBE_SIZE):
            return False
        probe = self.at_size(PROBE_SIZE).picture()
        return not is_one_colour(flattened(probe, backdrop), b"", spread)

    def _doubt(self, marking: Marking, maxval: int, left_out: bytes) -> str:
        """Why a pass would mean nothing, if the picture's maker has made it so."""
        expected, size = marking.expected, marking.got.size
        if self.scene.size_is_free and min(size) < SMALLEST_SIDE:
            return (
                "At {}x{}, a wrong picture could not be told from a right one. ".format(*size)
                + f"Draw it larger or, if that size is meant, pass --size {size[0]}x{size[1]}."
            )
        one_sample_spans = sum(_sample_reach(maxval)) + 2 * ROUNDING_LEVELS
        looks_blank = maxval < 255 and is_one_colour(expected, left_out, one_sample_spans)
        if looks_blank and not is_one_colour(expected, left_out, 2 * ROUNDING_LEVELS):
            return (
                f"With maxval {maxval}, a blank picture could not be told from the right one. "
                "Write it with maxval 255."
            )
        return ""

    def wrong_size(self, got: Image) -> Broken:
        size = self.scene.size
        if got.size != size[::-1]:
            return wrong_size(got.size, size)
        sizes = "The picture is {}x{}, but the size should be {}x{}".format(*got.size, *size)
        raster, turned = b"".join(got.rows), bytearray(3 * size[0] * size[1])
        for channel in range(3):
            turned[channel::3] = b"".join(raster[channel::3][y :: size[1]] for y in range(size[1]))
        marking = self._marked(Image.from_raster(size, bytes(turned)), None, b"")[1]
        if not is_one_colour(got) and marking.count(WRONG) == 0:
            advice = "The pixels are stored column by column, but a file holds them row by row."
            return Broken("transposed", f"{sizes}: they are swapped. {advice}")
        return Broken(
            "wrong-size", f"{sizes}: width and height are swapped. The width comes first."
        )


def _sample_reach(maxval: int) -> tuple[int, int]:
    """How many levels below and above itself a coarse sample may stand for."""
    step = 255 / maxval
    return ceil(step / 2), ceil(step) - 1


def _given_benefit_of_doubt(got: Image, expected: Image, maxval: int) -> Image:
    """A coarse sample stands for a range of levels; take the one nearest to what is expected."""
    below, above = _sample_reach(maxval)
    rows = (
        bytes(min(max(want, have - below), have + above) for want, have in zip(*pair, strict=True))
        for pair in zip(expected.rows, got.rows, strict=True)
    )
    return Image(got.size, rows)


def _rounding_note(
    pipeline: Pipeline, scene: AnyScene, marking: Marking, backdrop: Pixel | None
) -> tuple[str, ...]:
    """Say so if the pixels that are one level off are exact under the other rounding."""
    expected, got = marking.expected, marking.got
    if expected == got:
        return ()
    sample = anywhere(got.size, 40 * ROUNDING_SAMPLES)
    near = [at for at in sample if distance(expected.pixel(*at), got.pixel(*at)) == ROUNDING_LEVELS]
    del near[ROUNDING_SAMPLES:]
    other = "nearest" if scene.conventions.rounding == "floor" else "floor"
    if len(near) >= LEAST_ROUNDED:
        predict = pipeline.reference(
            pipeline.under(scene, {"rounding": other}), got, backdrop
        ).pixel
        if sum(predict(*at) == got.pixel(*at) for at in near) >= ROUNDED_SHARE * len(near):
            return (f"The picture uses rounding={other}, which is within the tolerance.",)
    return ()
