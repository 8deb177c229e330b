"""What is looked at in a picture. Each look leans on as little of the program as it can."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, product
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from purert.camera import Size
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Candidate
from purert.pipeline import Reference
from purert.verdict.alpha import alpha_of
from purert.verdict.judging import Judge
from purert.verdict.marks import At, alike, distance, is_one_colour, unjudged
from purert.verdict.rays import NEARBY
from purert.verdict.statistics import score_words

if TYPE_CHECKING:
    from purert.rules.setup import Setup

BACKDROP: Pixel = (113, 83, 131)  # stands for a clear pixel
DARK, BRIGHT = 8, 40  # a pixel is empty up to the one level, and surely drawn from the other
STANDING_OUT = 40  # levels
STRAY_PIXELS = 2  # in an outline
MOST_PIXELS = 1600  # of a larger picture, a lattice is judged
WITNESSES = 6  # wrong pixels, of which a guess must mend one to be judged in full
MOST_NAMED = 20  # wrong pixels, among which the evidence is picked
CHANNELS = ("red", "green", "blue")
COLOURING = frozenset(
    ("normal", "ambient", "diffuse", "highlight", "lights", "shadow", "refraction", "bytes", "clamp")
)  # fmt: skip


class View:
    """What a scene should look like, each part worked out when it is first needed."""

    def __init__(self, judge: Judge, backdrop: Pixel | None) -> None:
        self.judge, self.backdrop, self.size = judge, backdrop, judge.scene.size
        (width, height), mask = self.size, judge.terms.mask
        stride = ceil(sqrt(width * height / MOST_PIXELS))
        self.columns, self.rows = (range(stride // 2, side, stride) for side in self.size)
        mask = mask if mask and mask.size == self.size else None
        self._left_out = unjudged(self.size, judge.scene.conventions.border, mask)
        self.pixel = cache(lambda x, y: self.reference.pixel(x, y))
        self.row = cache(lambda y: self.reference.row(self.columns, y))
        self.tolerates = cache(lambda x, y, got: self.reference.tolerates(x, y, got))

    @cached_property
    def reference(self) -> Reference:
        return self.judge.pipeline.reference(self.judge.scene, None, self.backdrop)

    def is_empty(self, pixel: Pixel) -> bool:
        return pixel == self.backdrop if self.backdrop else max(pixel) <= DARK

    def is_judged(self, x: int, y: int) -> bool:
        return not (self._left_out and self._left_out[y * self.size[0] + x])

    def differing(self, got: Image) -> Iterator[tuple[int, int, Pixel, Pixel]]:
        """The place, the right pixel and the program's, from the middle row outwards."""
        for y in sorted(self.rows, key=lambda y: abs(2 * y - self.size[1])):
            for number, x in enumerate(self.columns if self.row(y) != got.rows[y] else ()):
                red, green, blue = self.row(y)[3 * number : 3 * number + 3]
                if not alike((red, green, blue), got.pixel(x, y)) and self.is_judged(x, y):
                    yield x, y, (red, green, blue), got.pixel(x, y)


class Shot(NamedTuple):
    """A program's picture, and the view that it should give."""

    view: View
    got: Image  # before the backdrop
    candidate: Candidate
    seconds: float


def levels(pixel: Pixel) -> str:
    return "clear" if pixel == BACKDROP else "{} {} {}".format(*pixel)


def at_pixel(name: str, shot: Shot, at: At, own: Pixel) -> str:
    """What a pixel should be, with the sum for the channel that is furthest off."""
    right, judge = shot.view.pixel(*at), shot.view.judge
    if BACKDROP in (right, own):
        return f"{name} should be {levels(right)}. Yours is {levels(own)}."
    channel = max(range(3), key=lambda k: abs(right[k] - own[k]))
    sums = judge.pipeline.working(judge.scene, *at, channel)
    return (
        f"the {CHANNELS[channel]} of {name} should be {f'{sums} {right[channel]}'.strip()}. Yours "
        f"is {own[channel]}. (The whole pixel should be {levels(right)}, and is {levels(own)}.)"
    )


def pixels_in_words(count: int) -> str:
    return f"{count:,} pixels" if count > 1 else "one pixel"


class Look:
    """This one asks only for a picture. `others` are the pictures that a look `compares` one with."""

    blind: frozenset[str] = frozenset()  # the stages and the rules that cannot spoil it
    is_costly = True
    needs_a_clear_run = False  # whether it is worth trying only once its rule's needs hold
    compares = False  # with the program's own picture without the change
    is_timed = False
    can_replay = True  # whether a replayed mistake could make it right
    shows_signs = False  # whether its picture may bear those of acne or of gaps
    stands_alone = False  # whether it says what is wrong without a simpler scene

    def places(self, size: Size) -> Sequence[At]:
        """Some of the pixels that it goes by."""
        across, down = (range(side // 14, side, max(1, side // 7)) for side in size)
        return list(product(across, down))

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return True

    def is_promising(self, wrong: Shot, guess: Shot) -> bool:
        """At a glance, whether the same picture could be right under a guess."""
        return True

    def is_fair(self, before: Shot) -> bool:
        return self.stands_alone or self.is_right(before, ())

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        """What should have come of the change, and what did. It goes on from "Add this, and"."""
        raise NotImplementedError

    def shows(self, before: View, after: View) -> bool:
        """Whether the change is meant to be seen. Some rules say that a thing makes no difference."""
        return before.size != after.size or any(before.row(y) != after.row(y) for y in after.rows)

    def is_clear(self, before: View, after: View) -> bool:
        """Whether these numbers make a good pair, or others should be drawn."""
        return True

    def is_unchanged(self, before: Image, after: Image) -> bool:
        return before == after

    def instead(self, setup: "Setup", scene: Any) -> "tuple[Look, Any] | None":
        """Another look, with the scene that it compares with, if this program is in need of one."""
        return None


class Pixels(Look):
    """Every pixel but some `strays`, for where many edges give rounding many chances."""

    def __init__(self, strays: int = 0) -> None:
        self.strays = strays

    def agrees(self, view: View, right: Pixel, own: Pixel) -> bool:
        return alike(right, own)

    def excuses(self, view: View, x: int, y: int, own: Pixel) -> bool:
        return view.tolerates(x, y, own)

    def wrong(self, shot: Shot) -> Iterator[At]:
        for x, y, right, own in shot.view.differing(shot.got):
            if not (self.agrees(shot.view, right, own) or self.excuses(shot.view, x, y, own)):
                yield x, y

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        allowed = shot.view.judge.terms.allow + self.strays
        return next(islice(self.wrong(shot), allowed, None), None) is None

    def is_promising(self, wrong: Shot, guess: Shot) -> bool:
        """Where a pixel may be any mean of its rays, being near to one of them shows nothing."""
        view, scene = guess.view, guess.view.judge.scene
        if view.judge.pipeline.sampling(scene) or scene.conventions.samples == "any":
            return True
        places = list(islice(self.wrong(wrong), WITNESSES))
        mended = (self.agrees(view, view.pixel(*at), guess.got.pixel(*at)) for at in places)
        return len(places) < WITNESSES or any(mended)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        wrong = [*islice(self.wrong(shot), MOST_NAMED)]
        at = max(wrong, key=lambda at: distance(shot.view.pixel(*at), shot.got.pixel(*at)))
        count = "at least " * (len(wrong) == MOST_NAMED) + pixels_in_words(len(wrong))
        return f"{at_pixel(f'pixel {at}', shot, at, shot.got.pixel(*at))} It is wrong in {count}."


class Written(Look):
    is_costly, stands_alone, can_replay = False, True, False

    def places(self, size: Size) -> Sequence[At]:
        return ()

    def shows(self, before: View, after: View) -> bool:
        return False


class Alpha(Written):
    def _problem(self, shot: Shot) -> str:
        judge = shot.view.judge
        fault = alpha_of(shot.candidate, judge.picture(), judge.scene.is_blended).fault
        return fault.problem if fault else ""

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        return not self._problem(shot)

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        return f"look at its alpha. {self._problem(shot)}"


class Even(Pixels):
    """That no pixel stands out."""

    blind = COLOURING - {"shadow", "bytes"} | {"camera"}
    stands_alone, can_replay, shows_signs = True, False, True

    def wrong(self, shot: Shot) -> Iterator[At]:
        view, got, (width, height) = shot.view, shot.got, shot.got.size
        usual = max((got.pixel(*at) for at in middle_of(got.size)), key=sum)
        places = product(
            range(0 if is_one_colour(got, b"", STANDING_OUT) else height), range(width)
        )
        odd = ((x, y) for y, x in places if distance(got.pixel(x, y), usual) > STANDING_OUT)
        return (
            at for at in odd if view.is_judged(*at) and not alike(got.pixel(*at), view.pixel(*at))
        )

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        wrong = list(self.wrong(shot))
        at = wrong[len(wrong) // 2]
        return (
            f"the whole picture should be nearly one colour. Yours differs in {pixels_in_words(len(wrong))}, "
            f"such as {at}, which should be {levels(shot.view.pixel(*at))} and is "
            f"{levels(shot.got.pixel(*at))}."
        )

    def shows(self, before: View, after: View) -> bool:
        return False


class Outline(Pixels):
    """Which pixels are drawn, whatever their colours."""

    blind = COLOURING | {"reflection", "own-material", "triangle-material", "plane-material"}

    def agrees(self, view: View, right: Pixel, own: Pixel) -> bool:
        return self.is_object(view, right) == self.is_object(view, own)

    def is_object(self, view: View, pixel: Pixel) -> bool:
        return shows_an_object(view, pixel)

    def excuses(self, view: View, x: int, y: int, own: Pixel) -> bool:
        """Rounding, or a dim rim, could make the pixel drawn or empty."""
        reach = 0.5 if view.judge.scene.conventions.samples == "any" else NEARBY
        is_dim = not view.backdrop and 0 < max(view.pixel(x, y)) < BRIGHT
        return is_dim or self.is_near_an_edge(view, x, y, reach)

    def is_near_an_edge(self, view: View, x: int, y: int, reach: float) -> bool:
        near = (view.pixel(x + a, y + b) for a, b in product((-reach, 0, reach), repeat=2))
        return len({self.is_object(view, each) for each in near}) > 1

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        wrong = sorted(self.wrong(shot), key=lambda at: at[::-1])
        at = wrong[len(wrong) // 2]
        right, own = shot.view.pixel(*at), shot.got.pixel(*at)
        is_object = self.is_object(shot.view, right)
        return (
            f"pixel {at} should show {'an object' if is_object else 'the background'}, which is "
            f"{levels(right)}. Yours is {levels(own)}, and its outline is wrong in "
            f"{pixels_in_words(len(wrong))}."
        )


def shows_an_object(view: View, pixel: Pixel) -> bool:
    """Before a bright background, it is the objects that are empty."""
    return view.is_empty(pixel) == any(getattr(view.judge.scene, "background", ()))


class Timed(Outline):
    """The outline, and how much longer the change makes it take."""

    # A hundred times the spheres take a hundred times as long without a tree, and four with one.
    MOST_SLOWING, SLACK_SECONDS = 15.0, 0.15
    needs_a_clear_run = compares = is_timed = True
    can_replay = False

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        is_slow = (
            others and shot.seconds > self.MOST_SLOWING * others[0].seconds + self.SLACK_SECONDS
        )
        return not is_slow and super().is_right(shot, ())

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        if not super().is_right(shot, ()):
            return super().evidence(shot, ())
        return (
            f"tracing should take only a few times as long. Yours goes from {others[0].seconds:.2f} s "
            f"to {shot.seconds:.2f} s, so each ray seems to be tried on every sphere."
        )


class Sampled(Pixels):
    """Every pixel, by statistics. A change that is ignored is not worth the reference's rays."""

    needs_a_clear_run, compares, can_replay = True, True, False

    def is_right(self, shot: Shot, others: Sequence[Shot]) -> bool:
        judge = shot.view.judge
        if not judge.pipeline.sampling(judge.scene):
            return super().is_right(shot, ())
        if others and self._is_ignored(shot, others[0]):
            return False
        score = judge.verdict(shot.candidate, "").score
        return score is not None and score.passes

    def _is_ignored(self, shot: Shot, before: Shot) -> bool:
        return shot.candidate.image == before.candidate.image

    def evidence(self, shot: Shot, others: Sequence[Shot]) -> str:
        judge = shot.view.judge
        sampling = judge.pipeline.sampling(judge.scene)
        if sampling is None:
            return super().evidence(shot, ())
        if others and self._is_ignored(shot, others[0]):
            differing = islice(shot.view.differing(shot.got), MOST_NAMED)
            for x, y, right, own in sorted(differing, key=lambda each: -distance(*each[2:])):
                return f"pixel ({x}, {y}) should be about {levels(right)}. Yours is {levels(own)}."
        score = judge.verdict(shot.candidate, "").score
        words = score_words(score, sampling) if score else ""
        return f"the picture should differ from purert's only by chance. {words}"

    def shows(self, before: View, after: View) -> bool:
        return True


def middle_of(size: Size, reach: int = 2) -> list[At]:
    across, down = (
        range(max(0, side // 2 - reach), min(side, side // 2 + reach + 1)) for side in size
    )
    return [(x, y) for y in down for x in across]


WHOLE, SCENE, SAMPLED, EVEN = Pixels(), Pixels(STRAY_PIXELS), Sampled(), Even()
OUTLINE, TIMED, WRITTEN, ALPHA = Outline(STRAY_PIXELS), Timed(STRAY_PIXELS), Written(), Alpha()
