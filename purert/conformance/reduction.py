"""Shrinking a scene against a real program."""

from functools import cache

from purert.conformance.exercise import from_document
from purert.conformance.outcomes import Examiner, Outcome
from purert.conformance.shrinking import shrink
from purert.errors import PurertError
from purert.loading.settings import Settings
from purert.oracle.verdict import UNEXPLAINED
from purert.renderer import Progress
from purert.scene_parser import Document

# A failure may not fade to a stray pixel or two, which could be something else altogether.
LEAST_WRONG = 8


def reduce_failure(
    examiner: Examiner, document: Document, settings: Settings, path: str, progress: Progress
) -> Outcome | None:
    """The outcome of the least document that fails in the same way. None if it does not fail.

    `path` is the name that the result will have, and `progress` hears of each run.
    """

    def attempt(document: Document, diagnosed: bool = False) -> Outcome:
        exercise = from_document(document, settings, path)
        (outcome,) = examiner.examine([exercise], diagnosed=diagnosed)
        progress(1)
        return outcome

    first = attempt(document)
    if first.passed:
        return None

    @cache
    def fails(smaller: Document) -> bool:
        try:
            warnings = from_document(smaller, settings, path).scene.warnings
        except PurertError:
            return False
        return len(warnings) <= len(first.exercise.scene.warnings) and _alike(
            attempt(smaller), first
        )

    cause = attempt(document, diagnosed=True).cause
    least = attempt(shrink(document, fails), diagnosed=True)
    if cause not in (UNEXPLAINED, least.cause):
        # So little is left that it no longer points to the cause. Diagnosing each step is slower.
        telling = shrink(document, lambda d: fails(d) and attempt(d, diagnosed=True).cause == cause)
        least = attempt(telling, diagnosed=True)
    return None if least.passed else least


def _alike(outcome: Outcome, first: Outcome) -> bool:
    if outcome.passed or outcome.cause != first.cause:
        return False
    if outcome.verdict is None or first.verdict is None:
        return outcome.run.fault != "crash" or outcome.run.problem == first.run.problem
    return outcome.verdict.pixels.wrong >= min(LEAST_WRONG, first.verdict.pixels.wrong)
