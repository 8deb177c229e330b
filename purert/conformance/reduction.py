"""Shrinking a scene against a real program."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache

from attrs import evolve

from purert.conformance.exercise import from_document
from purert.conformance.outcomes import Outcome
from purert.conformance.shrinking import shrink
from purert.conformance.tester import Tester
from purert.conventions import Stage, Value
from purert.errors import PurertError
from purert.loading.settings import Settings
from purert.scene_parser import Document
from purert.system.pool import Progress

# A failure may not fade to a stray pixel or two, which could be something else altogether.
LEAST_WRONG = 8


def with_accepted(
    tester: Tester, settings: Settings, shown: Iterable[tuple[str, Value]]
) -> tuple[Tester, Settings]:
    """From here on the program must keep the values that it has shown."""
    values = dict(shown)
    still_open = tuple(key for key in tester.terms.accept if key not in values)
    return (
        evolve(tester, terms=tester.terms._replace(accept=still_open)),
        evolve(settings, conventions={**settings.conventions, **values}),
    )


def reduce_failure(
    tester: Tester,
    document: Document,
    settings: Settings,
    path: str,
    progress: Progress,
    keep: Callable[[Document], object],
) -> Outcome | None:
    """The outcome of the least document that fails in the same way. None if it does not fail.

    `path` is the name that the result will have, `progress` hears of each run, and `keep` of each
    smaller document that still fails.
    """

    def attempt(document: Document, diagnosed: bool = False, is_first: bool = False) -> Outcome:
        exercise = from_document(document, settings, path)
        if not is_first:  # the program's readings are known by now, and need no more search
            exercise = evolve(exercise, scene=evolve(exercise.scene, left_open=()))
        hasty = evolve(tester, terms=tester.terms._replace(is_hasty=not (diagnosed or is_first)))
        (outcome,) = hasty.examine([exercise], diagnosed=diagnosed).outcomes
        progress(1)
        return outcome

    first = attempt(document, is_first=True)
    if first.passed:
        return None
    if first.verdict:
        tester, settings = with_accepted(tester, settings, first.verdict.accepted)

    @cache
    def fails(smaller: Document) -> bool:
        try:
            warnings = from_document(smaller, settings, path).scene.warnings
        except PurertError:
            return False
        return len(warnings) <= len(first.exercise.scene.warnings) and _alike(
            attempt(smaller), first
        )

    @cache
    def told(smaller: Document) -> Outcome:
        return attempt(smaller, diagnosed=True)

    def is_the_same_failure(smaller: Document) -> bool:
        return fails(smaller) and _origin(told(smaller)) == _origin(told(document))

    # Diagnosing each step is slow, so first go by the verdict alone. If that ends at another
    # failure, go back to the last step that had the first one.
    steps = [document]

    def step_to(smaller: Document) -> None:
        steps.append(smaller)
        keep(smaller)

    kept = shrink(document, fails, step_to)
    if not is_the_same_failure(kept):
        last_good = bisect_left(steps, True, key=lambda step: not is_the_same_failure(step)) - 1
        kept = shrink(steps[max(0, last_good)], is_the_same_failure, keep)
    return None if told(kept).passed else told(kept)


def _origin(outcome: Outcome) -> tuple[Stage, str | None] | None:
    return next(((finding.stage, finding.cause) for finding in outcome.findings), None)


def _alike(outcome: Outcome, first: Outcome) -> bool:
    if outcome.passed or outcome.cause != first.cause:
        return False
    if outcome.verdict is None or first.verdict is None:
        return outcome.run.fault != "crash" or outcome.run.problem == first.run.problem
    return outcome.verdict.pixels.wrong >= min(LEAST_WRONG, first.verdict.pixels.wrong)
