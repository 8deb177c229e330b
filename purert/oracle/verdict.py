"""Judging pictures: from a scene and a candidate to a verdict."""

from collections.abc import Callable
from heapq import nlargest
from math import ceil

from attrs import evolve, field, frozen

from purert.conventions import Value
from purert.loading.flags import choice_flags
from purert.oracle.advice import advice_for
from purert.oracle.diagnosis import Cause, Diagnosis, diagnose
from purert.oracle.marks import EXACT, TOLERATED, WRONG, Marking, distance, some
from purert.oracle.rays.case import RayCase
from purert.oracle.theory import Case, Storage, convention
from purert.oracle.triangles.case import TriangleCase
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken, Candidate
from purert.renderer import render
from purert.scene_parser import AnyScene
from purert.world_base import Scene

WORST = 5
UNEXPLAINED = "unexplained"
Reference = Callable[[Scene], Image]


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
    tolerated: int
    wrong: int


@frozen
class Verdict:
    """`scene` is the scene as it was judged, with any size or framing taken from the picture."""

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


def judge(
    scene: AnyScene,
    candidate: Candidate | Broken,
    name: str = "picture",
    *,
    allow: int = 0,
    jobs: int | None = None,
    reference: Reference | None = None,
    diagnosed: bool = True,
) -> Verdict:
    """`reference` draws a ray scene; pass one that remembers, to render once for many pictures."""
    if isinstance(candidate, Broken):
        return unusable(scene, name, candidate)
    got = candidate.image
    if scene.size_is_free:
        scene = evolve(scene, size=got.size)
    reference = reference or (lambda scene: render(scene, jobs))
    if got.size != scene.size:
        return unusable(scene, name, _wrong_size(scene, got, reference))

    notes = candidate.notes
    if candidate.maxval < 255:
        expected = _case(scene, got, 0, jobs, reference)[0].marking(()).expected
        got = _given_benefit_of_doubt(got, expected, candidate.maxval)
        notes += (f"With maxval {candidate.maxval}, colours were judged only that finely.",)
    case, scene = _case(scene, got, allow, jobs, reference)
    marking = case.marking(())
    pixels = Pixels(len(marking.marks), *(marking.count(m) for m in (EXACT, TOLERATED, WRONG)))
    passed = pixels.wrong <= allow
    blank = got.rows.count(got.rows[0][:3] * got.size[0]) == got.size[1]
    if passed or not diagnosed:
        found = Diagnosis()
    elif blank and not isinstance(scene, Scene):  # some light would hide a face in any background
        found = Diagnosis(unexplained=pixels.wrong)
    else:
        found = diagnose(case, marking, allow)
    if passed:
        notes += _rounding_note(case, scene, marking)
    elif blank:
        notes += ("The picture is all one colour, which many different faults can cause.",)
    return Verdict(
        name,
        passed,
        pixels,
        scene,
        _worst(marking),
        found.causes,
        found.choices,
        found.unexplained,
        notes,
        marking,
    )


def unusable(scene: AnyScene, name: str, broken: Broken) -> Verdict:
    total = scene.size[0] * scene.size[1]
    return Verdict(
        name, False, Pixels(total, 0, 0, total), scene, (), (Cause(broken.id, 1.0, broken.problem),)
    )


def _case(
    scene: AnyScene, got: Image, allow: int, jobs: int | None, reference: Reference
) -> tuple[Case, AnyScene]:
    if isinstance(scene, Scene):
        return RayCase(scene, reference(scene), got, allow, jobs), scene
    case = TriangleCase(scene, got, allow)
    return case, case.scene


def _wrong_size(scene: AnyScene, got: Image, reference: Reference) -> Broken:
    sizes = "The picture is {}x{}, but the size should be {}x{}".format(*got.size, *scene.size)
    if got.size != scene.size[::-1]:
        return Broken(
            "wrong-size", f"{sizes}. If that is meant, pass --size {got.size[0]}x{got.size[1]}."
        )
    turned = Storage(scene.size, False, False, True, (0, 1, 2)).undo(
        Image.from_raster(scene.size, b"".join(got.rows))
    )
    if _case(scene, turned, 0, 1, reference)[0].marking(()).count(WRONG) == 0:
        return Broken("transposed", f"{sizes}: they are swapped. {advice_for('transposed')}")
    return Broken("wrong-size", f"{sizes}: width and height are swapped. The width comes first.")


def _given_benefit_of_doubt(got: Image, expected: Image, maxval: int) -> Image:
    """A coarse sample stands for a range of levels; take the one nearest to what is expected."""
    step = 255 / maxval
    below, above = ceil(step / 2), ceil(step) - 1
    rows = (
        bytes(min(max(want, have - below), have + above) for want, have in zip(*pair, strict=True))
        for pair in zip(expected.rows, got.rows, strict=True)
    )
    return Image(got.size, tuple(rows))


def _rounding_note(case: Case, scene: AnyScene, marking: Marking) -> tuple[str, ...]:
    """Say so if the pixels that are one level off are exact under the other rounding."""
    expected, got, (width, height) = marking.expected, marking.got, marking.got.size
    sample = (divmod(n, height) for n in some(range(width * height), 2000))
    near = [at for at in sample if distance(expected.pixel(*at), got.pixel(*at)) == 1][:50]
    other = convention("rounding", "nearest" if scene.conventions.rounding == "floor" else "floor")
    predict = case.predictor((other,))
    if len(near) >= 10 and sum(predict(*at) == got.pixel(*at) for at in near) >= 0.8 * len(near):
        return (f"The picture uses {other.id}, which is within the tolerance.",)
    return ()


def _worst(marking: Marking) -> tuple[WrongPixel, ...]:
    expected, got = marking.expected, marking.got
    places = nlargest(
        WORST, marking.where(WRONG), key=lambda at: distance(expected.pixel(*at), got.pixel(*at))
    )
    return tuple(WrongPixel(x, y, expected.pixel(x, y), got.pixel(x, y)) for x, y in places)
