"""A finding for each rule that fails: what the experiment showed and, if one fits, the mistake's name."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve

from purert.conformance.bench import Bench
from purert.conformance.evidence import changed_lines, evidence_of
from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Bug, Outcome, Result
from purert.conformance.probes import Probe
from purert.conformance.rungs import MISSING, Rung
from purert.conventions import CONVENTIONS, Stage, spell_choice
from purert.diagnosis.causes import diagnosed
from purert.diagnosis.growth import Hints
from purert.diagnosis.mistakes import MISTAKES, advice_for, replayable
from purert.diagnosis.rays.case import tracer_of
from purert.diagnosis.theory import Hypothesis, storage_of
from purert.errors import PurertError
from purert.loading.settings import under
from purert.pictures.image import flattened
from purert.pictures.ppm_reader import Broken, Candidate
from purert.renderer import render
from purert.rules.rule import How, Misreading
from purert.rules.sight import DARK, Sight, as_silhouettes
from purert.scene_parser import parse_document
from purert.verdict.choices import Choices
from purert.verdict.findings import Finding
from purert.verdict.gallery import Gallery
from purert.verdict.judging import Judge
from purert.verdict.marks import EXACT, WRONG, mark
from purert.verdict.terms import Terms
from purert.verdict.triangles.framing import recover
from purert.verdict.verdict import BLANK, Cause, Pixels, Verdict, unusable
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene

_NOT_REPLAYED = (How.EVEN, How.PICTURE, How.SAMPLED, How.TIMED)


def with_rule_findings(result: Result, bench: Bench) -> Result:
    """The probe that shows each one joins the scenes that have failed."""
    if failure := bench.runner.failure:  # no scene is to blame
        outcome = _outcome(result.rungs[0].probes[0].after, bench, {})
        outcome = evolve(outcome, exercise=evolve(outcome.exercise, name="build"), run=failure)
        return evolve(result, outcomes=(outcome,), bugs=(Bug(outcome.findings[0], (outcome,)),))
    bugs = [_bug(rung, bench) for rung in result.rungs if rung.fails]
    bugs.sort(key=lambda bug: (bug.finding.is_choice, bug.finding.is_absence))
    outcomes = (*(bug.scenes[0] for bug in bugs), *result.outcomes)
    return evolve(result, outcomes=outcomes, bugs=(*bugs, *result.bugs))


def _bug(rung: Rung, bench: Bench) -> Bug:
    rule, probe = rung.rule, rung.probes[0]
    candidate = bench.drawn(probe.after)[1]
    # What it was seen to do otherwise is left out, or the picture would not be wrong.
    as_asked = {key: getattr(probe.after.scene.conventions, key) for key in rung.choices}
    outcome = _outcome(probe.after, bench, as_asked)
    name = f"rules/{rung.format}/{rule.id}{bench.probes.format.extension}"
    outcome = evolve(
        outcome, exercise=evolve(outcome.exercise, name=name, path=name, feature=rule.says)
    )
    has = bench.probes.format.stages()
    others = dict.fromkeys((*(tie.stage for tie in rung.ties), *rule.rivals))
    suspects = tuple(stage for stage in others if stage != rule.stage and stage in has)
    before = _outcome(probe.before, bench, {})
    works = probe.before is not probe.after and bench.is_right(probe.how, probe.before)
    evidence = evidence_of(rung, bench, as_asked, works)
    finding = Finding(
        rule.stage, None, evidence, changed_lines(probe), rule.hint, suspects=suspects, rule=rule.id
    )
    finding = evolve(finding, sure=not suspects, is_absence=rung.status == MISSING)
    if (
        fault := candidate
        if isinstance(candidate, Broken)
        else bench.alpha_fault(probe.after)
        if probe.how is How.ALPHA
        else None
    ):
        finding = evolve(finding, cause=fault.id)
    elif named := _name(rung, bench, outcome, finding):
        finding = named
    if (verdict := outcome.verdict) is not None:
        causes = (Cause(finding.cause, 1.0, finding.advice),) if finding.cause else ()
        outcome = evolve(outcome, verdict=evolve(verdict, findings=(finding,), diagnosis=causes))
    return Bug(finding, (outcome,), rung, before if works else None)


def _outcome(exercise: Exercise, bench: Bench, choices: Choices) -> Outcome:
    """With its pictures side by side. No tolerance is tried, as the rule has had its own."""
    (run, candidate), got = bench.drawn(exercise), bench.picture(exercise)
    judge, spelt = bench.answer(exercise, run).judge.under(choices), bench.spelt(exercise)
    if got is None:
        assert isinstance(candidate, Broken)
        return Outcome(
            spelt,
            run,
            None if run.fault else unusable(judge.scene, exercise.name, candidate),
            judge,
        )
    scene = evolve(judge.scene, size=got.size)
    if isinstance(scene, Scene) and scene.is_random:
        return Outcome(
            spelt, run, evolve(bench.by_statistics(exercise, choices), passed=False), judge
        )
    if isinstance(scene, TriangleScene):
        scene = recover(scene, got, thorough=False)[0]
    right = (
        render(scene, 1)
        if isinstance(scene, TriangleScene)
        else bench.probes.galleries[exercise.text](scene)
    )
    marking = mark(flattened(right, bench.backdrop(exercise)), got, lambda *_: False, 1)
    exact, wrong, total = marking.count(EXACT), marking.count(WRONG), len(marking.marks)
    pixels = Pixels(total, exact, total - exact - wrong, wrong)
    return Outcome(spelt, run, Verdict(exercise.name, False, pixels, scene, marking=marking), judge)


def _name(rung: Rung, bench: Bench, outcome: Outcome, finding: Finding) -> Finding | None:
    """A mistake is named only if it alone gives the program's numbers on all of the rule's probes."""
    rule, probes = rung.rule, rung.probes
    for misreading in rule.misreadings:
        if all(_is_drawn_as_if(misreading, probe, bench) for probe in probes):
            return evolve(finding, cause=misreading.id, advice=misreading.advice)
    fitting = _replayed(rung, bench, (rule.stage, *finding.suspects))
    covered = {id for hypothesis in fitting for id in MISTAKES[hypothesis.id].covers}
    for key, value in rung.choices.items():
        if (id := spell_choice(key, value)) not in covered:
            is_choice = bench.probes.format.may_have(key, value)
            allowed = f" If your course allows it, add --set {id}." * is_choice
            return evolve(
                finding,
                stage=CONVENTIONS[key].stage,
                cause=id,
                advice=(advice_for(id) or rule.hint) + allowed,
                is_choice=is_choice,
                sure=True,
            )
    if len({hypothesis.id for hypothesis in fitting} - covered) == 1:
        found = next(hypothesis for hypothesis in fitting if hypothesis.id not in covered)
        return evolve(
            finding, stage=found.stage, cause=found.id, advice=advice_for(found.id), sure=True
        )
    if rule.cause:
        return evolve(finding, cause=rule.cause, advice=advice_for(rule.cause))
    got = bench.picture(probes[0].after)
    if rule.id == "eye-ray" and got and 0 < (level := max(map(max, got.rows))) <= DARK:
        advice = f"No level in your picture is above {level}. Is each channel multiplied by 255?"
        return evolve(finding, stage="output", advice=advice, suspects=(), sure=True)
    if rung.status == MISSING and rule.id in ("eye-ray", "face"):
        return evolve(finding, cause=BLANK)
    if isinstance(outcome.exercise.scene, TriangleScene) and probes[0].how in (
        How.OUTLINE,
        How.WHOLE,
    ):
        return _by_its_picture(outcome, probes[0].how, finding)
    return None


def _is_drawn_as_if(misreading: Misreading, probe: Probe, bench: Bench) -> bool:
    document = parse_document(probe.after.text, format=bench.probes.format.name)
    other = bench.probes.exercise(
        misreading.as_if(document),
        "misread",
        bench.probes.plain_kit({}, {}),
        probe.after.scene.size,
    )
    got = bench.picture(probe.after)
    return got is not None and bench.sight(other, got.size).shows(probe.how, got, b"", 0)


def _replayed(rung: Rung, bench: Bench, stages: Sequence[Stage]) -> list[Hypothesis]:
    def fits(hypothesis: Hypothesis, how: How, exercise: Exercise) -> bool:
        scene, got = exercise.scene, bench.picture(exercise)
        if got is None or not isinstance(scene, Scene) or how in _NOT_REPLAYED:
            return False
        choices = {key: value for key, value in bench.choices.items() if key not in rung.choices}
        scene = under(evolve(scene, size=got.size), choices)
        tracer = tracer_of(scene, (hypothesis,), bench.backdrop(exercise))
        return Sight(tracer).shows(how, storage_of((hypothesis,), got.size).undo(got), b"", 0)

    # Many a mistake makes a change do nothing, so then only a term that is absent is named.
    possible = [
        h for h in replayable(False) if h.stage in stages and (h.absence or rung.status != MISSING)
    ]
    with suppress(ArithmeticError, PurertError):
        # A name is false if it would also spoil a spot that the program has right.
        pictures = [
            *((probe.how, probe.after) for probe in rung.probes),
            (rung.probes[0].how, rung.probes[0].before),
            *(each for each in bench.passed if each[0] is How.SPOT),
        ]
        return [h for h in possible if all(fits(h, *each) for each in pictures)]
    return []


def _by_its_picture(outcome: Outcome, how: How, finding: Finding) -> Finding | None:
    """Gaps, stray pixels and a wrong fit are told apart by how they look."""
    assert outcome.verdict is not None and outcome.verdict.marking
    scene, got = outcome.judge.scene, outcome.verdict.marking.got
    assert isinstance(scene, TriangleScene)
    scene, got = as_silhouettes(scene, got) if how is How.OUTLINE else (scene, got)
    judge = Judge(evolve(scene, size=got.size), Terms(), Gallery(1))
    known = tuple(h for h in replayable(True) if h.replay.storage)
    for seen in diagnosed(
        judge, judge.verdict(Candidate(got), ""), Hints(known, searching=False)
    ).findings[:1]:
        if seen.stage in (finding.stage, *finding.suspects):
            others = tuple(
                stage for stage in (finding.stage, *finding.suspects) if stage != seen.stage
            )
            evidence = f"{finding.evidence} {seen.evidence}"
            return evolve(
                finding,
                stage=seen.stage,
                cause=seen.cause,
                evidence=evidence,
                advice=seen.advice,
                suspects=others,
            )
    return None
