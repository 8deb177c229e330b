"""Guesses at how a program draws, and what the oracle needs of a pipeline to test them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import reduce
from math import log
from statistics import median
from typing import NamedTuple, Protocol

from attrs import field, frozen

from purert.camera import Size
from purert.conventions import CONVENTIONS, Stage, Tried, Value, spell_choice
from purert.oracle.findings import Finding
from purert.oracle.marks import At, Marking
from purert.oracle.rays.suspect import Tracer
from purert.oracle.storage import Storage
from purert.oracle.triangles.suspect import Rasteriser
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.scene_parser import FORMATS, AnyScene
from purert.world_base import Scene

GAMMA_SAMPLES = 100
MID_TONES = range(16, 235)  # nearer to black or white, a level says little about gamma
LEAST_TONES = 6  # some gamma fits any one or two levels
SAME_GAMMA = 0.015  # as a share
LEAST_GAMMA_CHANGE = 0.15  # as a logarithm; less would only soak up some other small error


@frozen
class Replay:
    """A change to a tracer, to a rasteriser, or to how either stores its picture.

    Two with the same `aspect` change the same thing, and so are never tried together.
    """

    aspect: str
    rays: Callable[[Tracer], Tracer] | None = None
    triangles: Callable[[Rasteriser], Rasteriser] | None = None
    storage: Callable[[Storage], Storage] | None = None
    detail: str | Callable[[Scene], str] = ""
    lines: Callable[[Scene], Sequence[int]] | None = None  # those of a scene that it concerns
    stage: Stage | None = None  # where this way of making a mistake lies in another than its usual


@frozen
class Hypothesis:
    """One way to draw differently. Its `id` is empty if it is a fitted weight that has no name."""

    key: str  # the same for the same change in any scene
    id: str
    stage: Stage
    replay: Replay = field(eq=False, repr=False)
    choice: tuple[str, Value] | None = None
    fitted: bool = False  # whether it has numbers that were chosen to suit the picture
    absence: bool = False  # whether it only leaves something out
    suspects: tuple[Stage, ...] = ()  # other stages in which a fault could draw the same

    @property
    def changes_pixels(self) -> bool:
        """Whether it is a convention that is drawn with, and not only judged by."""
        if self.choice is None or self.choice == ("samples", "any"):
            return False
        return CONVENTIONS[self.choice[0]].tried is not Tried.BY_TOLERANCE


Theory = tuple[Hypothesis, ...]
Predictor = Callable[[int, int], Pixel]


class Sign(Enum):
    """What a wrong pixel can bear, of faults that depend on a program's own rounding or tree."""

    SPECKLE = auto()
    CRACK = auto()
    CUT = auto()
    LARGER_THING_BEHIND = auto()
    STRAY = auto()
    FARTHER_FACE = auto()
    BACK_FACE = auto()
    SPECK = auto()
    OFF_PICTURE = auto()


class Terms(NamedTuple):
    """On what terms a picture is judged."""

    allow: int = 0  # wrong pixels
    mask: Image | None = None  # white is not judged
    accept: tuple[str, ...] = ()  # the conventions that may have any value


class Case(Protocol):
    """One picture of one scene."""

    @property
    def scene(self) -> AnyScene:
        """The scene as it is judged, with any framing that was taken from the picture."""

    @property
    def objection(self) -> tuple[Sign, str] | None:
        """What fails the picture as a whole, so that its pixels mean nothing."""

    def marking(self, theory: Theory) -> Marking:
        """The whole picture, put back as the theory says it was drawn, and judged by the theory."""

    def predictor(self, theory: Theory) -> Predictor:
        """What the theory expects at single pixels."""

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        """What could be added to a theory, the likeliest first."""

    def allowances(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Hypothesis]:
        """The conventions that change no pixel, but that would tolerate all of these."""

    def signs(self, theory: Theory, marking: Marking, wrong: list[At]) -> Mapping[Sign, float]:
        """The share of these wrong pixels that bears each sign, where that is telling."""

    def locate(self, theory: Theory, marking: Marking, wrong: list[At]) -> Finding:
        """The stage that these wrong pixels point to."""


def convention(key: str, value: Value, fitted: bool = False) -> Hypothesis:
    id = spell_choice(key, value)
    return Hypothesis(id, id, CONVENTIONS[key].stage, Replay(key), (key, value), fitted=fitted)


def choices_of(theory: Theory) -> dict[str, Value]:
    return dict(hypothesis.choice for hypothesis in theory if hypothesis.choice)


def storage_of(theory: Theory, size: Size) -> Storage:
    changes = [hypothesis.replay.storage for hypothesis in theory if hypothesis.replay.storage]
    return reduce(lambda storage, change: change(storage), changes, Storage(size))


def other_conventions(scene: AnyScene, marking: Marking) -> Iterator[Hypothesis]:
    """Each value that a convention of this format can be replayed with, but for the present one."""
    features, now = FORMATS[scene.format].features, scene.conventions
    for key, declared in CONVENTIONS.items():
        values = declared.guesses or declared.words
        if key == "gamma":
            values = _gammas(marking, (*declared.guesses, *declared.words), now.gamma)
        for value in values if declared.tried is Tried.BY_REPLAY else ():
            if value != getattr(now, key) and declared.applies(value, features):
                yield convention(key, value, value not in (*declared.guesses, *declared.words))


def _gammas(marking: Marking, usual: tuple[Value, ...], current: float | str) -> tuple[Value, ...]:
    """The usual values of gamma, and the one that the wrong pixels suggest."""
    ratios = [
        log((expected + 0.5) / 255) / log((got + 0.5) / 255)
        for at in marking.some_wrong(GAMMA_SAMPLES)
        for expected, got in zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
        if expected in MID_TONES and got in MID_TONES
    ]
    if isinstance(current, str) or len(set(ratios)) < LEAST_TONES:
        return usual
    known = [gamma for gamma in usual if isinstance(gamma, float)]
    fitted = [
        gamma
        for gamma in dict.fromkeys(round(current * median(ratios), digits) for digits in (1, 2))
        if 0.01 <= gamma <= 100
        and abs(log(gamma / current)) > LEAST_GAMMA_CHANGE
        and all(abs(gamma - other) > SAME_GAMMA * other for other in known)
    ]
    return (*usual, *fitted)
