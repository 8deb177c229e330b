"""Guesses at how a program draws, and what is needed of a picture to test them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import reduce
from typing import Protocol

from attrs import field, frozen

from purert.camera import Size
from purert.conventions import CONVENTIONS, Stage, Tried, Value, spell_choice
from purert.diagnosis.storage import Storage
from purert.diagnosis.triangles.suspect import Rasteriser
from purert.pictures.film import Pixel
from purert.scene_parser import AnyScene
from purert.verdict.choices import other_values
from purert.verdict.findings import Finding
from purert.verdict.marks import At, Marking
from purert.verdict.tracer import Tracer
from purert.world_base import Scene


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


class Case(Protocol):
    """One picture of one scene."""

    @property
    def scene(self) -> AnyScene:
        """The scene as it is judged, with any framing that was taken from the picture."""

    def marking(self, theory: Theory) -> Marking:
        """The picture, or a sample of a large one, as the theory says it was drawn, and judged by it."""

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
    for key, value in other_values(scene, marking):
        usual = (*CONVENTIONS[key].guesses, *CONVENTIONS[key].words)
        yield convention(key, value, fitted=value not in usual)
