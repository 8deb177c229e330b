"""From a failed marking to findings, and to names for them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from attrs import evolve, frozen

from purert.conventions import TERMS, Feature, Stage, Value
from purert.oracle.findings import Finding, in_mending_order
from purert.oracle.growth import Hints, Step, grow
from purert.oracle.marks import WRONG, At, Marking
from purert.oracle.mistakes import MISTAKES, advice_for
from purert.oracle.mistakes.mistake import Mistake
from purert.oracle.mistakes.output import UNWRITTEN_BORDER
from purert.oracle.theory import Case, Hypothesis, Sign, Theory, choices_of, convention, storage_of
from purert.scene_parser import FORMATS
from purert.world_base import Scene

REST_SAMPLES = 360  # of the pixels that no replay mends
# Beside a named cause, fewer pixels than this are more likely its fringe than a bug of their own.
LEAST_REST_SHARE, LEAST_REST = 0.03, 12
PLAIN_REST = 200  # but so many are plain to see, however many the cause has mended
ALL_SPECKS = 0.9  # acne can upset any stage that casts a ray
BY_SIGN = {mistake.sign: mistake for mistake in MISTAKES.values() if mistake.sign}


@frozen
class Cause:
    id: str
    explains: float  # the share of the wrong pixels that it accounts for
    advice: str


@frozen
class Diagnosis:
    findings: tuple[Finding, ...] = ()
    # Conventions under which the picture passes, if conventions alone explain it.
    choices: tuple[tuple[str, Value], ...] = ()
    unexplained: int = 0  # wrong pixels that no named cause accounts for
    notes: tuple[str, ...] = ()
    theory: Theory = ()  # all that was replayed, with whatever fits equally
    mended: bool = False  # whether the picture passes once that is replayed
    best: Theory = ()  # the theory without its equals

    @property
    def causes(self) -> tuple[Cause, ...]:
        named = (Cause(f.cause, f.share, f.advice) for f in self.findings if f.cause)
        return tuple(sorted(named, key=lambda cause: -cause.explains))


def as_a_whole(mistake: Mistake, evidence: str, stages: tuple[Stage, ...] = ()) -> Diagnosis:
    """For a picture whose single pixels say nothing more. `stages` are those in doubt, if any."""
    stage, *suspects = stages or (mistake.stage,)
    found = Finding(stage, mistake.id, evidence, advice=mistake.advice, suspects=tuple(suspects))
    return Diagnosis((evolve(found, sure=not suspects),))


def diagnose(case: Case, first: Marking, allow: int, hints: Hints) -> Diagnosis:
    """Replay what can be replayed; then look for signs in what is left, and for its stage."""
    total = first.count(WRONG)
    steps = grow(case, first, hints, allow=allow)
    last = steps[-1]
    is_all = not (last.left or last.border.pixels) and len(last.theory) == 1
    findings = [f for pair in pairwise(steps) for f in _replayed(case, *pair, total, is_all)]
    theory, left = last.theory, last.left
    if last.border.pixels:
        findings.append(_border(last, total))
        theory += (convention("border", last.border.thickness),)
    if left > allow and (allowance := _allowance(case, theory, last, allow)):
        evidence = f"Under {allowance.id}, all {left:,} pixels that are left would be tolerated."
        found = Finding(allowance.stage, allowance.id, evidence, advice=advice_for(allowance.id))
        pixels = _as_stored(last.marking.wrong(), last)
        findings.append(evolve(found, share=left / total, is_choice=True, pixels=pixels))
        theory, left = (*theory, allowance), 0
    if left:
        findings += _rest(case, last, total, alone=not findings)
    mended = left <= allow
    named = sum(finding.share for finding in findings if finding.cause and not finding.replayed)
    unexplained = last.left + len(last.border.pixels) - round(total * named)
    unexplained += round(total * sum(f.share for f in findings if f.replayed and not f.cause))
    equals = tuple(h for step in steps for addition in step.equals for h in addition)
    return Diagnosis(
        in_mending_order(findings),
        _choices(case, theory, steps, allow) if mended else (),
        max(0, min(total, unexplained)),
        tuple(_milestone_note(case, theory)),
        tuple(dict.fromkeys(theory + equals)),
        mended,
        last.theory,
    )


def accepted_values(
    case: Case, first: Marking, is_open: Callable[[str, Value], bool], allow: int
) -> dict[str, Value]:
    """The values of some conventions that the picture shows, where they are not the present ones."""

    def admits(hypothesis: Hypothesis) -> bool:
        return hypothesis.choice is not None and is_open(*hypothesis.choice)

    last = grow(case, first, Hints(), admits, allow)[-1]
    theory = last.theory
    if last.border.pixels and is_open("border", last.border.thickness):
        theory += (convention("border", last.border.thickness),)
    if last.left > allow and (allowance := _allowance(case, theory, last, allow, admits)):
        theory += (allowance,)
    return choices_of(theory)


def _replayed(case: Case, before: Step, step: Step, total: int, is_all: bool) -> Iterator[Finding]:
    assert step.trial
    gain = before.left - step.left
    mended = int.from_bytes(_as_stored(before.marking.wrong(), before))
    mended &= ~int.from_bytes(_as_stored(step.marking.wrong(), step))
    pixels = mended.to_bytes(len(step.marking.marks))
    for hypothesis, credit in zip(step.trial.addition, step.trial.credits, strict=True):
        equals = [
            other
            for addition in step.equals
            if hypothesis not in addition
            for other in addition
            if other not in step.trial.addition and other.id not in _covered_by(hypothesis)
        ]
        detail = _detail(hypothesis, case)
        count = round(credit * gain)
        mends = f"mends {count:,} of the {total:,} wrong pixels"
        ids = tuple(dict.fromkeys(h.id for h in (hypothesis, *equals) if h.id))
        if equals and ids and not (hypothesis.fitted and not hypothesis.id):
            unnamed = next((_detail(h, case) for h in (hypothesis, *equals) if not h.id), "")
            others = " or ".join([*(["that"] if unnamed else []), *ids])
            evidence = f"{unnamed} Drawing with {others} {mends}; this scene cannot tell which it is.".strip()
        else:
            evidence = f"{detail} Drawing with {hypothesis.id or 'that'} {mends}.".strip()
        cause = None if equals else hypothesis.id or None
        # A weight that only completes another cause is a part of that one.
        partners = (h.stage for h in step.trial.addition if h.id and hypothesis.fitted)
        stage = next((each for each in partners if each in hypothesis.suspects), hypothesis.stage)
        suspects = dict.fromkeys((*(h.stage for h in equals), *hypothesis.suspects))
        yield Finding(
            stage,
            cause,
            f"{evidence} Everything else is right." if is_all else evidence,
            _lines(hypothesis, case),
            f"{advice_for(cause)} {detail}".strip() if cause else "",
            credit * gain / total,
            tuple(each for each in suspects if each != stage),
            ids if equals else (),
            replayed=True,
            sure=all(h.stage == hypothesis.stage for h in equals),
            is_choice=_may_be_chosen(hypothesis, case) and not equals,
            is_absence=hypothesis.absence and bool(hypothesis.id),
            pixels=pixels,
        )


def _may_be_chosen(hypothesis: Hypothesis, case: Case) -> bool:
    """What a course's handout forbids is a mistake there, though others may allow it."""
    format, choice = FORMATS[case.scene.format], hypothesis.choice
    if choice is None:
        return False
    key, value = choice
    is_the_courses = value == getattr(format.conventions, key)
    return key not in format.fixed or is_the_courses or value in format.left_open.get(key, ())


def _detail(hypothesis: Hypothesis, case: Case) -> str:
    detail = hypothesis.replay.detail
    if isinstance(detail, str):
        return detail
    return detail(case.scene) if isinstance(case.scene, Scene) else ""


def _lines(hypothesis: Hypothesis, case: Case) -> Sequence[int]:
    lines = hypothesis.replay.lines
    return lines(case.scene) if lines and isinstance(case.scene, Scene) else ()


def _covered_by(hypothesis: Hypothesis) -> tuple[str, ...]:
    return MISTAKES[hypothesis.id].covers if hypothesis.id in MISTAKES else ()


def _as_stored(mask: bytes, step: Step) -> bytes:
    """A mask over the picture as a step's theory says it was drawn, moved to its place in the file."""
    size = step.marking.got.size
    return storage_of(step.theory, size).store_mask(mask)


def _border(step: Step, total: int) -> Finding:
    pixels, thickness = step.border
    width, height = step.marking.got.size
    mask = bytearray(width * height)
    for x, y in pixels:
        mask[y * width + x] = 1
    setting = f"If that is allowed, --set border={thickness} leaves the border out."
    return Finding(
        UNWRITTEN_BORDER.stage,
        UNWRITTEN_BORDER.id,
        f"{len(pixels):,} wrong pixels are in outer rows or columns that were never drawn. {setting}",
        advice=f"{UNWRITTEN_BORDER.advice} {setting}",
        share=len(pixels) / total,
        is_choice=True,
        pixels=_as_stored(bytes(mask), step),
    )


def _rest_of(step: Step) -> list[At]:
    return step.marking.some_wrong(REST_SAMPLES, step.border.pixels)


def _allowance(
    case: Case, theory: Theory, step: Step, allow: int, admits: Callable[[Hypothesis], bool] = bool
) -> Hypothesis | None:
    """A wider tolerance, but only where it is the whole of the difference that is left."""
    for hypothesis in case.allowances(step.theory, step.marking, _rest_of(step)):
        if admits(hypothesis):
            after = case.marking((*theory, hypothesis))
            if after.count(WRONG) <= allow + sum(after.is_wrong(*at) for at in step.border.pixels):
                return hypothesis
    return None


def _rest(case: Case, step: Step, total: int, alone: bool) -> list[Finding]:
    """Findings for the pixels that no replay mends."""
    if not alone and step.left < max(LEAST_REST, min(PLAIN_REST, LEAST_REST_SHARE * total)):
        return []
    wrong, share = _rest_of(step), step.left / total
    triangles = Feature.TRIANGLES in FORMATS[case.scene.format].features
    pixels = _as_stored(step.marking.wrong(), step)
    located = evolve(case.locate(step.theory, step.marking, wrong), share=share, pixels=pixels)
    # A guess with no name may be only nearly right, and what it leaves can bear any sign.
    if step.left < PLAIN_REST and not all(hypothesis.id for hypothesis in step.theory):
        return [located]
    findings = []
    for sign, part in case.signs(step.theory, step.marking, wrong).items():
        mistake = BY_SIGN[sign]
        stage = mistake.stage_in(triangles)
        evidence = f"{part:.0%} of the {step.left:,} wrong pixels {_SEEN[sign]}."
        # A sign is weaker than a replay, so it names nothing against the other evidence.
        if stage in (located.stage, *located.suspects) or (
            sign is Sign.SPECKLE and part >= ALL_SPECKS
        ):
            named = Finding(stage, mistake.id, evidence, located.lines, mistake.advice)
            findings.append(evolve(named, share=part * share, pixels=pixels))
    return findings or [located]


_SEEN = {
    Sign.SPECKLE: "are specks that show their surface as if it hid itself",
    Sign.CRACK: "are thin gaps that show what lies behind a surface",
    Sign.CUT: "show what lies behind an object that is drawn rightly elsewhere",
    Sign.LARGER_THING_BEHIND: "show a larger object through a nearer one",
    Sign.STRAY: "are painted where no face of their colour is",
    Sign.FARTHER_FACE: "show a face that lies behind the right one",
    Sign.BACK_FACE: "show a face that looks away from the viewer",
}


def _choices(
    case: Case, theory: Theory, steps: list[Step], allow: int
) -> tuple[tuple[str, Value], ...]:
    """The theory's conventions, if it has nothing else, or those of one that fits as well."""
    if any(h.fitted or not h.id for step in steps for addition in step.equals for h in addition):
        return ()  # other numbers would do as well, or something that is simply missing
    if all(_may_be_chosen(hypothesis, case) for hypothesis in theory):
        return tuple(choices_of(theory).items())
    for step in steps[1:]:
        assert step.trial
        for addition in step.equals:
            other = tuple(h for h in theory if h not in step.trial.addition) + addition
            if (
                all(_may_be_chosen(h, case) for h in other)
                and case.marking(other).count(WRONG) <= allow
            ):
                return tuple(choices_of(other).items())
    return ()


def _milestone_note(case: Case, theory: Theory) -> Iterator[str]:
    missing = {MISTAKES[h.id].term for h in theory if h.id in MISTAKES} - {""}
    if missing:
        lacking = ", ".join(term for term in TERMS if term in missing)
        already = case.scene.conventions.without
        terms = ",".join(term for term in TERMS if term in missing or term in already)
        yield (
            f"The picture has no {lacking}. If that is not asked for yet, whoever set the task "
            f"can leave it out with --set without={terms}."
        )
