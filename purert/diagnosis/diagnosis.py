"""From a failed marking to findings, and to names for them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve, frozen

from purert.conventions import TERMS, Feature, Value
from purert.diagnosis.growth import Hints, Step, grow
from purert.diagnosis.mistakes import MISTAKES, advice_for
from purert.diagnosis.mistakes.output import UNWRITTEN_BORDER
from purert.diagnosis.theory import (
    Case,
    Hypothesis,
    Sign,
    Theory,
    choices_of,
    convention,
    storage_of,
)
from purert.scene_parser import FORMATS
from purert.verdict.findings import Finding, in_mending_order
from purert.verdict.marks import WRONG, At
from purert.world_base import Scene

REST_SAMPLES = 360  # of the pixels that no replay mends
# Beside a named cause, fewer pixels than this are more likely its fringe than a bug of their own.
LEAST_REST_SHARE, LEAST_REST = 0.03, 12
PLAIN_REST = 200  # but so many are plain to see, however many the cause has mended
ALL_SPECKS = 0.9  # acne can upset any stage that casts a ray
BY_SIGN = {mistake.sign: mistake for mistake in MISTAKES.values() if mistake.sign}


@frozen
class Diagnosis:
    findings: tuple[Finding, ...] = ()
    # Conventions under which the sample passes, if conventions alone explain it.
    choices: tuple[tuple[str, Value], ...] = ()
    unexplained: float = 0.0  # the share of the wrong pixels that no named cause accounts for
    notes: tuple[str, ...] = ()
    theory: Theory = ()  # all that was replayed, with whatever fits equally
    mended: bool = False  # whether the sample passes once that is replayed
    best: Theory = ()  # the theory without its equals


def diagnose(case: Case, allow: int, hints: Hints) -> Diagnosis:
    """Replay what can be replayed; then look for signs in what is left, and for its stage."""
    first = case.marking(())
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
        evidence = f"Under {allowance.id}, the wrong pixels that are left would be tolerated."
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
        max(0, min(total, unexplained)) / max(1, total),
        tuple(_milestone_note(case, theory)),
        tuple(dict.fromkeys(theory + equals)),
        mended,
        last.theory,
    )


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
        share = f"{credit * gain / total:.0%} of the wrong pixels"
        matches = "Your picture matches" if is_all else f"In {share}, your picture matches"
        ids = tuple(dict.fromkeys(h.id for h in (hypothesis, *equals) if h.id))
        if equals and ids and not (hypothesis.fitted and not hypothesis.id):
            unnamed = next((_detail(h, case) for h in (hypothesis, *equals) if not h.id), "")
            others = " or ".join([*(["that"] if unnamed else []), *ids])
            evidence = f"{unnamed} {matches} one drawn with {others}; this scene cannot tell which.".strip()
        else:
            evidence = f"{detail} {matches} one drawn with {hypothesis.id or 'that'}.".strip()
        cause = None if equals else hypothesis.id or None
        # A weight that only completes another cause is a part of that one.
        partners = (h.stage for h in step.trial.addition if h.id and hypothesis.fitted)
        stage = next((each for each in partners if each in hypothesis.suspects), hypothesis.stage)
        suspects = dict.fromkeys((*(h.stage for h in equals), *hypothesis.suspects))
        yield Finding(
            stage,
            cause,
            evidence,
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
    return hypothesis.choice is not None and FORMATS[case.scene.format].may_have(*hypothesis.choice)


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
        f"{len(pixels) / total:.0%} of the wrong pixels are in outer rows or columns that were "
        f"never drawn. {setting}",
        advice=f"{UNWRITTEN_BORDER.advice} {setting}",
        share=len(pixels) / total,
        is_choice=True,
        pixels=_as_stored(bytes(mask), step),
    )


def _rest_of(step: Step) -> list[At]:
    return step.marking.some_wrong(REST_SAMPLES, step.border.pixels)


def _allowance(case: Case, theory: Theory, step: Step, allow: int) -> Hypothesis | None:
    """A wider tolerance, but only where it is the whole of the difference that is left."""
    for hypothesis in case.allowances(step.theory, step.marking, _rest_of(step)):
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
        evidence = f"{part:.0%} of {'the' if alone else 'the other'} wrong pixels {_SEEN[sign]}."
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
