"""A kind of renderer, as one record. Its values are built in `pipelines`, and passed down."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from attrs import evolve, frozen

from purert.conventions import CONVENTIONS, Stage, Value, choose
from purert.pictures.film import Pixel
from purert.pictures.image import Image

if TYPE_CHECKING:
    from purert.loading.settings import Settings
    from purert.mistakes.mistake import Mistake
    from purert.pictures.ppm_reader import Broken
    from purert.rules.rule import Ladder
    from purert.system.pool import Progress
    from purert.verdict.estimate import Sampling
    from purert.verdict.marks import Marking

Choices = Mapping[str, Value]  # conventions; or a mistake's id, with the number of its replay


Frozen = tuple[tuple[str, Value], ...]  # the same, as a key


class Explanation(Protocol):
    @property
    def bytes(self) -> Pixel: ...


@frozen
class Reference:
    """What a scene should look like, pixel by pixel, and what other rounding could make of it."""

    row: Callable[[Sequence[int], int], bytes]  # some columns of a row
    tolerates: Callable[[int, int, Pixel], bool]
    patience: int  # after so many wrong pixels, `tolerates` is not worth asking
    picture: Callable[[], Image] | None = None  # if it comes cheaper than by drawing

    def pixel(self, x: int, y: int) -> Pixel:
        red, green, blue = self.row((x,), y)
        return red, green, blue


FEW, MOST = 0.125, 0.7  # of the wrong pixels


class Fact(NamedTuple):
    """Something that is true of a pixel, and what could spoil a pixel of which it is."""

    words: str  # after "every wrong pixel"; empty if it is not worth telling
    stages: tuple[Stage, ...] = ()
    rules: str = ""
    line: int = 0  # of the scene, if it is about one
    # For a symptom, which is a fact of what the program drew: the share of the wrong pixels that
    # must have it to settle the matter.
    telling: float = 0.0
    clears: tuple[Stage, ...] = ()  # those that could not have done this to nearly every pixel


# For a column, a row and, if there is one, the pixel that the program has there.
Facts = Callable[[int, int, Pixel | None], Iterable[Fact]]


def _with_conventions(scene: Any, choices: Choices) -> Any:
    return evolve(scene, conventions=choose(scene.conventions, choices))


@frozen(kw_only=True, eq=False)
class Pipeline:
    """Each function takes a scene of this pipeline's own kind."""

    name: str  # for people, such as "ray tracers"
    module: str  # that has it as PIPELINE
    # Drawing
    # The settings that it has besides those of every scene, each with the scene's field for it.
    settings: Mapping[str, str]
    check: Callable[[Any], object] = bool  # raises if a scene, with its settings, is past a limit
    under: Callable[[Any, Choices], Any] = _with_conventions
    prepare: Callable[[Any], Any] = lambda scene: scene
    draw: "Callable[[Any, int | None, Progress, str | None], Image]"
    draw_counting: "Callable[[Any, int | None, Progress], tuple[Image, dict[str, int]]] | None" = (
        None
    )
    census: Callable[[Any], Mapping[str, int]]  # how many of each thing it has
    with_textures: Callable[[Any, Callable[[Any], Any]], Any] = lambda scene, _: scene
    # Explaining a pixel
    trace: Callable[[Any, int, int], Explanation]
    describe: Callable[[Any], Iterable[str]]
    working: Callable[[Any, int, int, int], str] = lambda *_: ""  # the sum for one channel
    # Judging a picture
    framed: "Callable[[Any, Image], tuple[Any, Broken | None]]" = lambda scene, _: (scene, None)
    framing: Callable[[Any], Mapping[str, Any]] = lambda _: {}  # the settings that `framed` finds
    reference: Callable[[Any, Image | None, Pixel | None], Reference]  # given a picture, a backdrop
    # What is wrong with a picture as a whole, although each of its pixels is tolerated.
    objection: "Callable[[Any, Marking, Pixel | None], Broken | None]" = lambda *_: None
    sampling: "Callable[[Any], Sampling | None]" = lambda _: None  # if its rays are random
    matters: Callable[[Any, str], bool] = lambda *_: True  # whether a convention could show
    offers: "Callable[[Any, Marking, Pixel | None], Iterable[Choices]]" = (
        lambda *_: ()
    )  # fitted conventions
    # Finding bugs
    facts: Callable[[Any, Pixel | None], Facts]  # given the colour that stands for a clear pixel

    # A rule's scene, as it must be written for a program that has these settings.
    presented: "Callable[[Any, Settings], Any]" = lambda scene, _: scene

    replays_at_random: bool = False  # whether its mistakes are few enough for a random picture

    @property
    def ladder(self) -> "Ladder":
        ladder: Ladder = self._namesake("rules", "LADDER")
        return ladder

    @property
    def mistakes(self) -> "Mapping[str, Mistake]":
        mistakes: Mapping[str, Mistake] = self._namesake("mistakes", "MISTAKES")
        return mistakes

    def _namesake(self, package: str, name: str) -> Any:
        """From the module of the same name. It is imported late, so that a render does not wait for it."""
        return getattr(import_module(self.module.replace("pipelines", package)), name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds it by its name."""
        return resolve_name, (f"{self.module}:PIPELINE",)

    def varied(self, scene: Any, choices: Choices) -> Any:
        """The scene of a program with these conventions and these mistakes."""
        scene = self.under(scene, {k: v for k, v in choices.items() if k in CONVENTIONS})
        for mistake, number in self._replays(choices):
            scene = mistake.replays[number](scene) if mistake.replays else scene
        return self.prepare(scene)

    def restored(self, picture: Image, choices: Choices) -> Image:
        """The picture as such a program drew it, before it stored it wrongly."""
        for mistake, number in self._replays(choices):
            picture = mistake.undoings[number](picture) if mistake.undoings else picture
        return picture

    def _replays(self, choices: Choices) -> "list[tuple[Mistake, int]]":
        return [(self.mistakes[k], int(str(v))) for k, v in choices.items() if k not in CONVENTIONS]
