"""Every mistake that has a name. Each is declared once, beside the code that replays it."""

from collections.abc import Mapping
from types import MappingProxyType

from purert.conventions import CONVENTIONS
from purert.diagnosis.mistakes import bounces, camera, coverage, hits, lighting, output
from purert.diagnosis.mistakes.mistake import Mistake
from purert.diagnosis.theory import Hypothesis

MISTAKES: Mapping[str, Mistake] = MappingProxyType(
    {
        mistake.id: mistake
        for module in (output, camera, lighting, bounces, hits, coverage)
        for mistake in module.MISTAKES
    }
)
COVERED = frozenset(id for mistake in MISTAKES.values() for id in mistake.covers)


def replayable(triangles: bool) -> list[Hypothesis]:
    return [h for mistake in MISTAKES.values() for h in mistake.hypotheses(triangles)]


def advice_for(id: str) -> str:
    """For a mistake's id, or a convention's `key=value`."""
    return MISTAKES[id].advice if id in MISTAKES else CONVENTIONS[id.partition("=")[0]].advice
