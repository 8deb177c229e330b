"""The stage in which a ray tracer's fault lies, from evidence that needs no knowledge of the fault.

The questions are asked in order, and the first that has an answer gives the finding.
"""

from functools import reduce
from itertools import product

from purert.conventions import Stage
from purert.diagnosis.rays import locate_shape
from purert.diagnosis.rays.evidence import MOST, Evidence, Lead, lines_seen, share_of
from purert.diagnosis.rays.readings import Reading, stages_of
from purert.physics import BLACK, add, negate, subtract
from purert.verdict.findings import Finding
from purert.verdict.marks import At, Marking
from purert.verdict.tracer import Tracer

MOST_LIGHTS = 4  # that are switched on and off, in every combination


def are_lights_switched(evidence: Evidence) -> Lead | None:
    """Whole lights that are put on or out are what a shadow ray decides."""

    def is_switched(reading: Reading) -> bool:
        facing = [share for share in reading.shares if any(share.unshadowed)][:MOST_LIGHTS]
        options = ((negate(s.colour), subtract(s.unshadowed, s.colour)) for s in facing)
        return any(reading.allows(reduce(add, each, BLACK)) for each in product(*options))

    direct = [reading for reading in evidence.on_objects if not reading.shows_bounce]
    if len(direct) < len(evidence.wrong) / 4 or share_of(direct, is_switched) < MOST:
        return None
    words = "Where the picture is wrong, whole lights are on that should be off, or the other way."
    if any("lights" in stages_of(reading) for reading in evidence.right):
        return Lead(("shadow", "geometry", "lights"), words, lines_seen(direct))
    return Lead(("diffuse", "lights", "normal", "shadow"), words, lines_seen(direct), sure=False)


# What the wrong pixels may have in common, the narrowest first, and where the fault may then lie.
_TRAITS: tuple[tuple[Stage, str, tuple[Stage, ...]], ...] = (
    ("refraction", "show something through glass", ("normal",)),
    ("highlight", "have a highlight", ("normal", "lights")),
    ("reflection", "show something in a mirror", ("normal",)),
    ("shadow", "lie in a shadow", ("ambient", "lights")),
    ("diffuse", "are lit by a light", ("normal", "lights", "highlight")),
    ("ambient", "have an ambient term", ("diffuse", "normal", "lights", "output")),
)


def what_do_they_share(evidence: Evidence) -> Lead:
    """Of the terms that nearly all the wrong pixels show, the one that the fewest right ones do."""
    wrong = evidence.on_objects or evidence.wrong

    def showing(stage: Stage, readings: list[Reading]) -> float:
        return share_of(readings, lambda reading: stage in stages_of(reading))

    shared = [trait for trait in _TRAITS if showing(trait[0], wrong) >= MOST]
    if not shared:
        stages: tuple[Stage, ...] = ("normal", "diffuse", "reflection", "geometry", "output")
        return Lead(
            stages, "The wrong pixels have no one term in common.", lines_seen(wrong), False
        )
    stage, words, others = min(shared, key=lambda trait: showing(trait[0], evidence.right))
    words = f"{showing(stage, wrong):.0%} of the wrong pixels on objects {words}."
    return Lead((stage, *others), words, lines_seen(wrong), sure=False)


QUESTIONS = (
    locate_shape.is_smeared,
    locate_shape.is_a_line_unwritten,
    locate_shape.is_slightly_shifted,
    locate_shape.is_a_term_wrong_in_place,
    locate_shape.is_only_on_transformed_objects,
    locate_shape.have_outlines_moved,
    locate_shape.is_something_missing,
    locate_shape.is_background_wrong,
    locate_shape.is_only_on_edges,
    are_lights_switched,
    locate_shape.is_a_stray_mark,
    what_do_they_share,
)


def locate(tracer: Tracer, marking: Marking, wrong: list[At]) -> Finding:
    evidence = Evidence(tracer, marking, wrong)
    lead = next(lead for question in QUESTIONS if (lead := question(evidence)))
    stage, *suspects = lead.stages
    return Finding(stage, None, lead.words, lead.lines, suspects=tuple(suspects), sure=lead.sure)
