"""The choices that a program has made, and the mistakes that would give its very output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from purert.engine.blaming import Fault, blame
from purert.engine.observing import Progress, observe
from purert.engine.searching import best_choices, without
from purert.engine.trials import Choices, Observation, Plan, Runs

Allows = Callable[[str, Any], bool]


def fit(plan: Plan, runs: Runs, allows: Allows) -> Progress:
    """All the runs, under the choices that suit them best. Those that are allowed are preferred.

    It starts afresh each time, as a choice that shows late changes what an early run means.
    """

    def offers(chosen: Choices) -> Iterator[Choices]:
        seen = observe(plan, runs, chosen).seen
        for failure in (fault.shown_by for fault in blame(plan, seen)):
            assert failure.evidence
            for offer in failure.evidence.offers(runs, failure.under):
                if chosen.keys().isdisjoint(offer) and _mends(offer, failure, seen, runs):
                    yield offer

    def misfit(choices: Choices) -> float:
        passes = sum(not each.failed for each in observe(plan, runs, choices).seen)
        return sum(not allows(*each) for each in choices.items()) / (len(choices) + 1) - passes

    chosen = best_choices(offers, misfit)
    known = observe(plan, runs, chosen)
    # A choice may have won only because the runs without it stop early. If it is in doubt, go on.
    for key in () if known.wanted else chosen:
        failures = (each for each in known.seen if each.failed)
        in_doubt = any(each.trial.is_right(runs, without(each.under, key)) for each in failures)
        if in_doubt and (wanted := observe(plan, runs, without(chosen, key)).wanted):
            return known._replace(wanted=wanted)
    return known


def _mends(offer: Choices, failure: Observation, seen: Sequence[Observation], runs: Runs) -> bool:
    """Without spoiling a pass, and without hiding the very change that a trial is about."""

    def is_right(each: Observation) -> bool:
        return each.trial.is_right(runs, {**each.under, **offer})

    def is_hidden(each: Observation) -> bool:
        return each.trial.shows(each.under) and not each.trial.shows({**each.under, **offer})

    return (
        is_right(failure)
        and not is_hidden(failure)
        and all(is_right(each) for each in reversed(seen) if not each.failed)
        and not any(
            is_right(each) and is_hidden(each) for each in seen if each.outcome == "unchanged"
        )
    )


def departures(progress: Progress, runs: Runs, allows: Allows) -> Iterator[tuple[str, Observation]]:
    """Each choice that is not allowed, with the first pass that is owed to it."""
    for key in (key for key, value in progress.under.items() if not allows(key, value)):
        for each in (each for each in progress.seen if not each.failed and key in each.under):
            if key in each.trial.assumes or not each.trial.is_right(runs, without(each.under, key)):
                yield key, each
                break


def replays_of(
    fault: Fault, suspects: Iterable[Choices], seen: Sequence[Observation], runs: Runs
) -> list[Choices]:
    """The suspects that give the program's output wherever this fault shows, and spoil no pass."""
    checks = [(pair, fault.shown_by.under) for pair in fault.shown_by.trial.pairs]
    others = (*fault.failures, *(each for each in seen if not each.failed))
    checks += [
        (pair, each.under) for each in others for pair in each.trial.pairs if not pair.is_costly
    ]
    fitting: list[Choices] = []
    for suspect in suspects:
        is_new = all(suspect.keys() != other.keys() for other in fitting)
        if is_new and all(pair.is_right(runs, {**under, **suspect}) for pair, under in checks):
            fitting.append(suspect)
    return fitting
