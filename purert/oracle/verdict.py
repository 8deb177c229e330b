"""What `check` says of a picture."""

from attrs import field, frozen

from purert.conventions import Value
from purert.loading.flags import choice_flags
from purert.oracle.diagnosis import Cause
from purert.oracle.findings import Finding
from purert.oracle.marks import Marking
from purert.oracle.theory import Theory
from purert.pictures.film import Pixel
from purert.pictures.ppm_reader import Broken
from purert.scene_parser import AnyScene

UNEXPLAINED, NOT_JUDGED = "unexplained", "not-judged"


@frozen
class WrongPixel:
    x: int
    y: int
    expected: Pixel
    got: Pixel


@frozen
class Pixels:
    total: int
    exact: int
    tolerated: int  # with those that are not judged
    wrong: int


@frozen
class Verdict:
    """`scene` is the scene as it was judged, with all that was taken from the picture."""

    image: str
    passed: bool
    pixels: Pixels
    scene: AnyScene = field(repr=False)
    worst: tuple[WrongPixel, ...] = ()
    diagnosis: tuple[Cause, ...] = ()
    choices: tuple[tuple[str, Value], ...] = ()  # the conventions under which it would pass
    unexplained: int = 0
    notes: tuple[str, ...] = ()
    marking: Marking | None = field(default=None, repr=False)  # None if the file was no picture
    explain_command: str = ""  # for the worst pixel
    findings: tuple[Finding, ...] = ()  # the first to mend first
    accepted: tuple[tuple[str, Value], ...] = ()  # the value seen for each accepted convention
    theory: Theory = field(default=(), repr=False)  # what was replayed
    mended: bool = False  # whether the picture is right but for what was replayed
    backdrop: Pixel | None = None  # the colour that stands for a transparent pixel
    best: Theory = field(default=(), repr=False)  # the theory, without what merely fits as well
    fault: Broken | None = None  # what fails the picture, whatever its colours

    @property
    def passes_with(self) -> tuple[str, ...]:
        return tuple(flag for choice in self.choices for flag in choice_flags(*choice))

    @property
    def cause(self) -> str:
        """The id of the best cause; empty for a pass."""
        if self.passed:
            return ""
        return self.diagnosis[0].id if self.diagnosis else UNEXPLAINED

    def __bool__(self) -> bool:
        return self.passed
