"""The stage in which a ray tracer's fault lies, from evidence that needs no knowledge of the fault.

The questions are asked in order, and the first that has an answer gives the finding.
"""

from purert.oracle.findings import Finding
from purert.oracle.marks import At, Marking
from purert.oracle.rays import locate_colour, locate_cosine, locate_light, locate_shape
from purert.oracle.rays.descriptions import describe
from purert.oracle.rays.evidence import Evidence
from purert.oracle.rays.suspect import Tracer

QUESTIONS = (
    locate_shape.is_smeared,
    locate_shape.is_one_colour_map,
    locate_shape.is_slightly_shifted,
    locate_shape.is_a_term_wrong_in_place,
    locate_shape.have_outlines_moved,
    locate_shape.is_something_missing,
    locate_shape.is_background_wrong,
    locate_shape.is_only_on_edges,
    locate_colour.is_only_where_clamped,
    locate_light.are_lights_switched,
    locate_light.is_only_in_shadow,
    locate_cosine.is_only_on_back_faces,
    locate_colour.is_ambient_wrong,
    locate_shape.is_a_stray_mark,
    locate_colour.is_highlight_wrong,
    locate_colour.is_a_bounce_wrong,
    locate_light.is_unlit_side_lit,
    locate_light.is_diffuse_scaled,
    locate_cosine.what_does_shading_follow,
)


def locate(tracer: Tracer, marking: Marking, wrong: list[At]) -> Finding:
    evidence = Evidence(tracer, marking, wrong)
    lead = next(lead for question in QUESTIONS if (lead := question(evidence)))
    stage, *suspects = lead.stages
    words, lines = lead.words, set(lead.lines)
    where = describe(evidence.wrong, evidence.right, evidence.wrong_count, evidence.right_count)
    if where and stage not in ("camera", "geometry"):
        words = f"{words} {where}"
        lines |= {trait.line for trait in where.traits}
    return Finding(stage, None, words, lines, suspects=tuple(suspects), sure=lead.sure)
