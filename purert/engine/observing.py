"""From what has been run to what it shows, and to the runs that are still wanted."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from purert.engine.blaming import blame
from purert.engine.holding import cleared
from purert.engine.trials import Choices, Observation, Plan, Runs, Trial


class Progress(NamedTuple):
    seen: tuple[Observation, ...]
    under: Choices  # with what the trials that passed have assumed
    wanted: tuple[Hashable, ...] = ()  # the inputs to run next; none once all is known


def observe(plan: Plan, runs: Runs, under: Choices) -> Progress:
    """Go through the plan from its start, as far as the runs reach."""
    seen: list[Observation] = []
    for propose in plan.rounds:
        start, tried = len(seen), set[Trial]()
        while trials := [trial for trial in propose(seen, under) if trial not in tried]:
            inputs = (each for trial in trials for pair in trial.pairs for each in pair.inputs)
            if wanted := _not_run(inputs, runs):
                return Progress(tuple(seen), under, wanted)
            tried.update(trials)
            for trial in trials:
                observation = observed(trial, runs, {**under, **trial.assumes})
                if trial.assumes and not observation.failed:
                    # What has failed in this round was written for another program.
                    seen[start:] = [each for each in seen[start:] if not each.failed]
                    under, tried = observation.under, {each.trial for each in seen} | {trial}
                if not (trial.assumes and observation.failed):
                    seen.append(observation)
        if wanted := _not_run(_controls(plan, seen), runs):
            return Progress(tuple(seen), under, wanted)
    return Progress(tuple(seen), under)


def observed(trial: Trial, runs: Runs, under: Choices) -> Observation:
    """Until the controls have been run, a failure is only known to be wrong."""
    wrong = [pair for pair in trial.pairs if not pair.is_right(runs, under)]
    if not wrong:
        return Observation(trial, under, "right")
    has_controls = all(pair.control in runs for pair in trial.pairs)
    fair = [pair for pair in wrong if not has_controls or pair.is_fair(runs, under)]
    evidence = (fair or wrong)[0]
    if not any(pair.has_output(runs) for pair in trial.pairs):
        return Observation(trial, under, "crashed", evidence, bool(fair))
    meant = [pair for pair in trial.pairs if has_controls and pair.shows(under)]
    is_unchanged = meant and all(pair.is_unchanged(runs) for pair in meant)
    return Observation(trial, under, "unchanged" if is_unchanged else "wrong", evidence, bool(fair))


def _controls(plan: Plan, seen: Sequence[Observation]) -> Iterable[Hashable]:
    """Of the failures that are to be reported, and of those whose absence would void a pass."""
    holding, faults = cleared(seen), blame(plan, seen)
    telling = {rule for fault in faults for rule in fault.shown_by.tests}
    telling |= {need for rule in holding for need in plan.needs.get(rule, ())}
    telling |= {mask for rule, mask in plan.masks.items() if rule in telling - holding}
    shown = {fault.shown_by for fault in faults}
    failures = (e for e in seen if e.failed and (e in shown or telling.intersection(e.tests)))
    return (pair.control for each in failures for pair in each.trial.pairs)


def _not_run(inputs: Iterable[Hashable], runs: Runs) -> tuple[Hashable, ...]:
    return tuple(each for each in dict.fromkeys(inputs) if each not in runs)
