"""A failed verdict with its findings. Nothing here can change whether a picture passes."""

from attrs import evolve

from purert.checking.accepting import Entry, accepted
from purert.checking.facts import by_facts
from purert.checking.glimpses import Glimpse
from purert.checking.naming import milestone_note, replayed
from purert.checking.samples import Sample
from purert.conventions import CONVENTIONS
from purert.mistakes.mistake import every_replay
from purert.pictures.ppm_reader import Candidate
from purert.pipeline import Choices, Pipeline
from purert.scene_parser import FORMATS
from purert.verdict.findings import Finding
from purert.verdict.statistics import score_words
from purert.verdict.verdict import BLANK, Verdict


def diagnosed(entry: Entry, verdict: Verdict) -> Verdict:
    """The verdict is the entry's own. Guesses lead far from valid scenes, and none may cost it."""
    try:
        return _diagnosed(entry, verdict)
    except (ArithmeticError, ValueError, LookupError) as error:
        return evolve(verdict, notes=(*verdict.notes, f"purert could not work out why: {error!r}."))


def _diagnosed(entry: Entry, verdict: Verdict) -> Verdict:
    judge, fault, pipeline = entry.judge, verdict.fault, entry.judge.pipeline
    if verdict.passed or verdict.marking is None or not isinstance(entry.candidate, Candidate):
        return verdict
    chosen: Choices = {}
    findings: list[Finding] = []
    if fault and fault.id == BLANK:
        findings = [evolve(by_facts(pipeline, verdict), cause=BLANK, evidence=fault.problem)]
    elif fault:
        findings = [Finding(fault.stage, fault.id, fault.problem)]
    elif verdict.score and (sampling := pipeline.sampling(verdict.scene)):
        found = _replayed_at_random(entry, verdict) or by_facts(pipeline, verdict)
        words = score_words(verdict.score, sampling)
        findings = [evolve(found, evidence=f"{words} {found.evidence}")]
    else:
        chosen, findings = replayed(Sample(judge, verdict))
        if not any(finding.cause for finding in findings):
            findings = by_signs(pipeline, verdict) or findings or [by_facts(pipeline, verdict)]
    mistakes = [each for id, each in pipeline.mistakes.items() if id in {f.cause for f in findings}]
    return evolve(
        verdict.with_findings(*sorted(findings, key=lambda each: (each.is_choice, -each.share))),
        choices=tuple(chosen.items()) if _would_pass(entry, chosen) else (),
        notes=verdict.notes + milestone_note(mistakes, verdict.scene.conventions.without),
    )


def _replayed_at_random(entry: Entry, verdict: Verdict) -> Finding | None:
    """The mistake that best explains the wrong blocks, if the whole picture passes with it."""
    assert isinstance(entry.candidate, Candidate)
    mistakes = entry.judge.pipeline.mistakes
    if not (verdict.pixels.wrong and entry.judge.pipeline.replays_at_random):
        return None
    glimpse = Glimpse(entry.judge, entry.candidate, verdict.marking)
    best = min(glimpse.helpful(list(every_replay(mistakes)), {}), key=glimpse.score, default=None)
    if not best or not accepted([entry.under(best)])[1][0].passed:
        return None
    (found,) = map(mistakes.__getitem__, best)
    words = f"Your picture matches one drawn with {found.id}."
    return Finding(found.stage, found.id, words, advice=found.advice)


def by_signs(pipeline: Pipeline, verdict: Verdict) -> list[Finding]:
    """Of the faults that depend on a program's own rounding, and so cannot be replayed."""
    assert verdict.marking
    for mistake in pipeline.mistakes.values():
        if mistake.sign and (
            seen := mistake.sign(verdict.scene, verdict.marking, verdict.backdrop)
        ):
            return [Finding(mistake.stage, mistake.id, seen, advice=mistake.advice)]
    return []


def _would_pass(entry: Entry, chosen: Choices) -> bool:
    """The search has seen only a sample, and a promise is made of the whole picture."""
    format = FORMATS[entry.judge.scene.format]
    are_choices = all(key in CONVENTIONS and format.may_have(key, chosen[key]) for key in chosen)
    return bool(chosen) and are_choices and entry.under(chosen).verdict().passed
