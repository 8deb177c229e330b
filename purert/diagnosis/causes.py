"""A failed verdict with its findings. Nothing here can change whether a picture passes."""

from attrs import evolve

from purert.conventions import Stage
from purert.diagnosis.diagnosis import Diagnosis, diagnose
from purert.diagnosis.growth import Hints
from purert.diagnosis.mistakes import MISTAKES
from purert.diagnosis.rays.case import RayCase
from purert.diagnosis.theory import Case
from purert.diagnosis.triangles.case import TriangleCase
from purert.pictures.ppm_reader import Broken
from purert.renderer import for_drawing
from purert.scene_parser import FORMATS
from purert.verdict.findings import Finding
from purert.verdict.judging import Judge
from purert.verdict.marks import alike
from purert.verdict.statistics import score_words
from purert.verdict.tracer import sampling_of
from purert.verdict.verdict import BLANK, Cause, Verdict, examples
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene


def diagnosed(judge: Judge, verdict: Verdict, hints: Hints | None = None) -> Verdict:
    """`judge` is the one that gave the verdict."""
    marking, fault = verdict.marking, verdict.fault
    if verdict.passed or marking is None:
        return verdict
    found = Diagnosis()
    if verdict.score:
        found = Diagnosis(unexplained=1.0, findings=() if fault else (_of_score(verdict),))
    elif verdict.pixels.wrong > judge.terms.allow and not (fault and fault.id in MISTAKES):
        try:
            found = diagnose(_case(judge, verdict), judge.terms.allow, hints or Hints())
        except Exception as error:  # the verdict stands, whatever becomes of the diagnosis
            note = f"purert could not work out the cause ({type(error).__name__})."
            found = Diagnosis(unexplained=1.0, notes=(note,))
    has = FORMATS[verdict.scene.format].stages()
    findings = [
        evolve(f, suspects=tuple(s for s in f.suspects if s in has)) for f in found.findings
    ]
    if (
        len(findings) == 1 and findings[0].share >= 1.0
    ):  # it was seen on a sample, and stands for all
        findings = [evolve(findings[0], pixels=marking.wrong())]
    findings = [_of_fault(fault, verdict), *findings] if fault else findings
    named = (Cause(f.cause, f.share, f.advice) for f in findings if f.cause)
    return evolve(
        verdict,
        worst=examples(marking, findings),
        diagnosis=tuple(sorted(named, key=lambda cause: -cause.explains)),
        choices=() if fault else found.choices,
        unexplained=round(found.unexplained * verdict.pixels.wrong),
        notes=verdict.notes + found.notes,
        findings=tuple(findings),
        theory=found.theory,
        best=found.best,
    )


def _case(judge: Judge, verdict: Verdict) -> Case:
    scene, marking = verdict.scene, verdict.marking
    assert marking
    terms = judge.terms_for(marking.got)
    if isinstance(scene, Scene):
        return RayCase(for_drawing(scene), marking, terms, verdict.backdrop)
    assert isinstance(judge.scene, TriangleScene)
    open_scene = evolve(scene, placement=judge.scene.placement, background=judge.scene.background)
    return TriangleCase(open_scene, scene, marking.got, terms)


def _of_score(verdict: Verdict) -> Finding:
    """No pixel can be replayed, so all that can be said is which parts cast random rays."""
    scene, score = verdict.scene, verdict.score
    assert score and isinstance(scene, Scene)
    parts: dict[Stage, object] = {
        "diffuse": scene.scatters and score.channel != "alpha",
        "normal": score.channel != "alpha" and any(obj.material.roughness for obj in scene.objects),
        "camera": scene.rays or scene.camera.lens or score.channel == "alpha",
    }
    stage, *others = (
        *(stage for stage, is_there in parts.items() if is_there),
        "geometry",
        "output",
    )
    evidence = score_words(score, sampling_of(scene))
    return Finding(stage, None, evidence, suspects=tuple(others), sure=False)  # type: ignore[arg-type]


def _of_fault(fault: Broken, verdict: Verdict) -> Finding:
    if fault.id not in MISTAKES:
        return Finding("output", fault.id, fault.problem, advice=fault.problem)
    mistake = MISTAKES[fault.id]
    stage, *others = _blank_stages(verdict) if fault.id == BLANK else (mistake.stage,)
    return Finding(
        stage, fault.id, fault.problem, (), mistake.advice, 1.0, tuple(others), sure=not others
    )


def _blank_stages(verdict: Verdict) -> tuple[Stage, ...]:
    """A picture of the background alone has lost its objects; any other colour was made up."""
    assert verdict.marking
    if not isinstance(verdict.scene, Scene):
        return ("framing", "hiding", "coverage", "depth", "output")
    if alike(verdict.marking.got.pixel(0, 0), verdict.marking.expected.pixel(0, 0)):
        return ("camera", "geometry", "diffuse", "output")
    return ("output", "camera", "geometry")
