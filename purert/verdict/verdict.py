"""What `check` says of a picture."""

from attrs import evolve, field, frozen

from purert.conventions import Value, choice_flags
from purert.pictures.film import Pixel
from purert.pictures.ppm_reader import Broken
from purert.scene_parser import AnyScene
from purert.verdict.findings import Finding
from purert.verdict.marks import EXACT, WRONG, Marking, distance
from purert.verdict.statistics import Score

UNEXPLAINED, NOT_JUDGED, BLANK = "unexplained", "not-judged", "blank-picture"
WORST, WORST_SAMPLES = 5, 600
APART = 8  # the examples are at least a picture's width over this from one another


@frozen
class Cause:
    id: str
    explains: float  # the share of the wrong pixels that it accounts for
    advice: str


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
    backdrop: Pixel | None = None  # the colour that stands for a transparent pixel
    fault: Broken | None = None  # what fails the picture, whatever its colours
    score: Score | None = None  # if the verdict is statistical

    def with_findings(self, *findings: Finding) -> "Verdict":
        """Those that have a name are its diagnosis too, the one that explains most first."""
        named = (Cause(f.cause, f.share, f.advice or f.evidence) for f in findings if f.cause)
        diagnosis = tuple(sorted(named, key=lambda cause: -cause.explains))
        unexplained = 0 if diagnosis else self.pixels.wrong
        return evolve(self, findings=findings, diagnosis=diagnosis, unexplained=unexplained)

    @property
    def passes_with(self) -> tuple[str, ...]:
        return tuple(flag for choice in self.choices for flag in choice_flags(*choice))

    @property
    def cause(self) -> str:
        """The id of the best cause; empty for a pass."""
        if self.passed:
            return ""
        return (
            self.diagnosis[0].id if self.diagnosis else self.fault.id if self.fault else UNEXPLAINED
        )

    def __bool__(self) -> bool:
        return self.passed


def unusable(scene: AnyScene, name: str, broken: Broken) -> Verdict:
    total = scene.size[0] * scene.size[1]
    verdict = Verdict(name, False, Pixels(total, 0, 0, total), scene, fault=broken)
    return verdict.with_findings(Finding(broken.stage, broken.id, broken.problem))


def verdict_on(name: str, scene: AnyScene, marking: Marking, backdrop: Pixel | None) -> Verdict:
    """A failing one, with its counts and examples."""
    exact, wrong, total = marking.count(EXACT), marking.count(WRONG), len(marking.marks)
    pixels = Pixels(total, exact, total - exact - wrong, wrong)
    return Verdict(
        name, False, pixels, scene, _examples(marking), marking=marking, backdrop=backdrop
    )


def _examples(marking: Marking) -> tuple[WrongPixel, ...]:
    """Very wrong pixels, from different places."""
    expected, got, (width, _) = marking.expected, marking.got, marking.got.size
    ranked = sorted(
        marking.some_wrong(WORST_SAMPLES),
        key=lambda at: (-distance(expected.pixel(*at), got.pixel(*at)), at[::-1]),
    )
    chosen: list[tuple[int, int]] = []
    for gap in (max(2, width // APART), 1):
        for x, y in ranked:
            if len(chosen) < WORST and all(max(abs(a - x), abs(b - y)) >= gap for a, b in chosen):
                chosen.append((x, y))
    return tuple(WrongPixel(x, y, expected.pixel(x, y), got.pixel(x, y)) for x, y in chosen)
