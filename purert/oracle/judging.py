"""From a scene and a candidate to a verdict: first whether it is right, and then why not."""

from collections.abc import Mapping
from math import ceil

from attrs import evolve, frozen

from purert.camera import Size
from purert.conventions import CONVENTIONS, Value, choose, spell_choice
from purert.errors import PurertError
from purert.oracle.alpha import alpha_of
from purert.oracle.diagnosis import BY_SIGN, Cause, Diagnosis, accepted_values, as_a_whole, diagnose
from purert.oracle.findings import Finding
from purert.oracle.gallery import Gallery
from purert.oracle.growth import Hints
from purert.oracle.marks import (
    EXACT,
    ROUNDING_LEVELS,
    WRONG,
    Marking,
    anywhere,
    distance,
    is_one_colour,
    unjudged,
)
from purert.oracle.mistakes.output import BLANK_PICTURE, TRANSPOSED
from purert.oracle.pipeline import Seen, pipeline_of
from purert.oracle.storage import Storage
from purert.oracle.theory import Case, Terms, convention
from purert.oracle.verdict import NOT_JUDGED, Pixels, Verdict, WrongPixel
from purert.pictures.film import Pixel
from purert.pictures.image import Image, flattened
from purert.pictures.ppm_reader import Broken, Candidate, wrong_size
from purert.scene_parser import FORMATS, AnyScene

WORST = 5
WORST_SAMPLES = 600
APART = 8  # the examples are at least a picture's width over this from one another
SMALLEST_SIDE = 8  # of a picture whose maker chose its size
PROBE_SIZE = (64, 48)  # at which to see whether a scene is all one colour
ROUNDING_SAMPLES, LEAST_ROUNDED, ROUNDED_SHARE = 50, 10, 0.8


@frozen
class Judge:
    scene: AnyScene
    terms: Terms
    draw: Gallery
    jobs: int | None = None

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
        features = FORMATS[self.scene.format].features
        usual = FORMATS[self.scene.format].conventions
        return tuple(
            (key, value)
            for key, value in values
            if CONVENTIONS[key].applies(value, features)
            and (key in self.terms.accept or value != getattr(usual, key))
        )

    def admits(self, key: str, value: Value) -> bool:
        fair = FORMATS[self.scene.format].left_open
        return key in self.terms.accept or (key in self.scene.left_open and value in fair[key])

    def under(self, choices: Mapping[str, Value]) -> "Judge":
        conventions = choose(self.scene.conventions, choices)
        return evolve(self, scene=pipeline_of(self.scene).under(conventions))

    def verdict(self, candidate: Candidate | Broken, name: str) -> Verdict:
        """Whether a picture passes, under this judge's conventions and with no diagnosis."""
        if isinstance(candidate, Broken):
            return unusable(self.scene, name, candidate)
        size = candidate.image.size
        judge = self._at_size(size)
        if size != judge.scene.size:
            return unusable(self.scene, name, self._wrong_size(flattened(candidate.image, None)))
        if self.terms.mask and self.terms.mask.size != size:
            sizes = "{}x{}, but the picture is {}x{}".format(*self.terms.mask.size, *size)
            raise PurertError(f"{name}: the mask is {sizes}; expected the same size")
        return judge._for(candidate.image)._compared(candidate, name)

    def accepted_values(self, verdict: Verdict) -> dict[str, Value]:
        """Other values of the accepted conventions that a failed picture shows."""
        if verdict.passed or not verdict.marking or verdict.findings or not self.open:
            return {}
        case = self.case_of(verdict)
        return accepted_values(case, verdict.marking, self.admits, self.terms.allow)

    def diagnosed(self, verdict: Verdict, hints: Hints) -> Verdict:
        """A verdict of this judge's, with its findings."""
        if verdict.passed or not verdict.marking or verdict.findings:
            return verdict
        found = Diagnosis(mended=True)
        if verdict.pixels.wrong > self.terms.allow:
            try:
                found = diagnose(self.case_of(verdict), verdict.marking, self.terms.allow, hints)
            except Exception as error:  # the verdict stands, whatever becomes of the diagnosis
                note = f"purert could not work out the cause ({type(error).__name__})."
                found = Diagnosis(unexplained=verdict.pixels.wrong, notes=(note,))
        if fault := verdict.fault:
            finding = Finding("output", fault.id, fault.problem, advice=fault.problem)
            found = evolve(found, findings=(finding, *found.findings), choices=(), mended=False)
        return _with(verdict, found)

    def case_of(self, verdict: Verdict) -> Case:
        assert verdict.marking
        got = verdict.marking.got
        return self._at_size(got.size)._for(got)._case(got, verdict.backdrop, verdict.scene)

    def _at_size(self, size: Size) -> "Judge":
        return (
            evolve(self, scene=evolve(self.scene, size=size)) if self.scene.size_is_free else self
        )

    def _for(self, picture: Image) -> "Judge":
        """With the mask widened to what the course's own pictures leave black, if this one does."""
        mask, undrawn = self.terms.mask, FORMATS[self.scene.format].undrawn
        if mask is None or undrawn is None:
            return self
        rows = list(mask.rows)
        for x, y in undrawn(picture.size):
            if not any(picture.pixel(x, y)):
                rows[y] = rows[y][: 3 * x] + b"\xff\xff\xff" + rows[y][3 * x + 3 :]
        return evolve(self, terms=self.terms._replace(mask=Image(mask.size, rows)))

    def _case(
        self, got: Image, backdrop: Pixel | None = None, framed: AnyScene | None = None
    ) -> Case:
        seen = Seen(backdrop, framed)
        return pipeline_of(self.scene).case(got, self.terms, self.draw, self.jobs, seen)

    def _compared(self, candidate: Candidate, name: str) -> Verdict:
        is_clear = getattr(self.scene, "transparent", False)
        right = self.draw(self.scene) if is_clear else Image((0, 0), ())
        image, backdrop, fault, notes = alpha_of(
            candidate, right, self.scene.conventions.samples != 1
        )
        verdict = self._colours_compared(evolve(candidate, image=image), backdrop, notes, name)
        if fault:
            return evolve(verdict, passed=False, fault=fault)
        only_alpha_shows = is_one_colour(right) and len(set(b"".join(right.alpha))) > 1
        if verdict.passed and not backdrop and only_alpha_shows:
            problem = "This scene shows only in alpha, which the file cannot hold. Write a PNG."
            return unusable(self.scene, name, Broken(NOT_JUDGED, problem))
        return verdict

    def _colours_compared(
        self, candidate: Candidate, backdrop: Pixel | None, notes: tuple[str, ...], name: str
    ) -> Verdict:
        as_read = got = flattened(candidate.image, backdrop)
        if candidate.maxval < 255:
            expected = self._case(got, backdrop).marking(()).expected
            got = _given_benefit_of_doubt(got, expected, candidate.maxval)
            notes += (f"With maxval {candidate.maxval}, colours were judged only that finely.",)
        left_out = unjudged(got.size, self.scene.conventions.border, self.terms.mask)
        if 0 not in left_out and left_out:
            problem = "The border or the mask leaves no pixel to judge."
            return unusable(self.scene, name, Broken(NOT_JUDGED, problem))
        blank = is_one_colour(as_read, left_out) and self._has_colours(as_read, backdrop, left_out)
        case = self._case(as_read if blank else got, backdrop)
        marking = case.marking(())
        exact, wrong, total = marking.count(EXACT), marking.count(WRONG), len(marking.marks)
        passed = wrong <= self.terms.allow and not blank and not case.objection
        if passed and (doubt := self._doubt(marking, candidate.maxval, left_out)):
            return unusable(self.scene, name, Broken(NOT_JUDGED, doubt))
        if left_out:
            notes += (f"{left_out.count(1):,} pixels were not judged, and count as tolerated.",)
        verdict = Verdict(
            name,
            passed,
            Pixels(total, exact, total - exact - wrong, wrong),
            case.scene,
            _examples(marking, ()),
            notes=candidate.notes
            + notes
            + self._open_notes
            + (_rounding_note(case, marking) if passed else ()),
            marking=marking,
            accepted=self.accepted,
            backdrop=backdrop,
        )
        if not blank:
            if case.objection:
                sign, evidence = case.objection
                return _with(verdict, as_a_whole(BY_SIGN[sign], evidence))
            return verdict
        evidence = "Every pixel is {} {} {}.".format(*as_read.pixel(*(n // 2 for n in got.size)))
        return _with(
            verdict,
            as_a_whole(BLANK_PICTURE, evidence, pipeline_of(case.scene).blank_stages(marking)),
        )

    @property
    def _open_notes(self) -> tuple[str, ...]:
        return tuple(
            f"The course leaves {key} open, and the picture has {spell_choice(key, value)}."
            for key, value in self.accepted
            if key not in self.terms.accept
        )

    def _has_colours(self, got: Image, backdrop: Pixel | None, left_out: bytes) -> bool:
        """Whether the scene is more than one colour: at this size or, if that is free, at another."""
        spread = 2 * ROUNDING_LEVELS
        if not is_one_colour(self._case(got, backdrop).marking(()).expected, left_out, spread):
            return True
        if not self.scene.size_is_free or min(got.size) >= min(PROBE_SIZE):
            return False
        probe = self.draw(evolve(self.scene, size=PROBE_SIZE))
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

    def _wrong_size(self, got: Image) -> Broken:
        size = self.scene.size
        if got.size != size[::-1]:
            return wrong_size(got.size, size)
        sizes = "The picture is {}x{}, but the size should be {}x{}".format(*got.size, *size)
        turned = Storage(size, by_columns=True).undo(Image.from_raster(size, b"".join(got.rows)))
        if not is_one_colour(got) and self._case(turned).marking(()).count(WRONG) == 0:
            return Broken(TRANSPOSED.id, f"{sizes}: they are swapped. {TRANSPOSED.advice}")
        return Broken(
            "wrong-size", f"{sizes}: width and height are swapped. The width comes first."
        )


def unusable(scene: AnyScene, name: str, broken: Broken) -> Verdict:
    total = scene.size[0] * scene.size[1]
    return Verdict(
        name,
        False,
        Pixels(total, 0, 0, total),
        scene,
        diagnosis=(Cause(broken.id, 1.0, broken.problem),),
        findings=(Finding("output", broken.id, broken.problem),),
    )


def _with(verdict: Verdict, found: Diagnosis) -> Verdict:
    assert verdict.marking
    return evolve(
        verdict,
        worst=_examples(verdict.marking, found.findings),
        diagnosis=found.causes,
        choices=found.choices,
        unexplained=found.unexplained,
        notes=verdict.notes + found.notes,
        findings=found.findings,
        theory=found.theory,
        mended=found.mended,
        best=found.best,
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


def _rounding_note(case: Case, marking: Marking) -> tuple[str, ...]:
    """Say so if the pixels that are one level off are exact under the other rounding."""
    expected, got = marking.expected, marking.got
    if expected == got:
        return ()
    sample = anywhere(got.size, 40 * ROUNDING_SAMPLES)
    near = [at for at in sample if distance(expected.pixel(*at), got.pixel(*at)) == ROUNDING_LEVELS]
    del near[ROUNDING_SAMPLES:]
    now = case.scene.conventions.rounding
    other = convention("rounding", "nearest" if now == "floor" else "floor")
    if len(near) >= LEAST_ROUNDED:
        predict = case.predictor((other,))
        if sum(predict(*at) == got.pixel(*at) for at in near) >= ROUNDED_SHARE * len(near):
            return (f"The picture uses {other.id}, which is within the tolerance.",)
    return ()


def _examples(marking: Marking, findings: tuple[Finding, ...]) -> tuple[WrongPixel, ...]:
    """Very wrong pixels: from each finding in turn, and from different places."""
    expected, got, (width, _) = marking.expected, marking.got, marking.got.size
    ranked = sorted(
        marking.some_wrong(WORST_SAMPLES),
        key=lambda at: (-distance(expected.pixel(*at), got.pixel(*at)), at[::-1]),
    )
    groups = [[(x, y) for x, y in ranked if f.pixels[y * width + x]] for f in findings if f.pixels]
    chosen: list[tuple[int, int]] = []
    for gap in (max(2, width // APART), 1):
        for group in (*groups, *[ranked] * WORST):
            clear = (
                p for p in group if all(max(abs(p[0] - x), abs(p[1] - y)) >= gap for x, y in chosen)
            )
            if len(chosen) < WORST and (at := next(clear, None)):
                chosen.append(at)
    return tuple(WrongPixel(x, y, expected.pixel(x, y), got.pixel(x, y)) for x, y in chosen)
