"""The engine's plan for one program: which trials to make, and in which order."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from purert.conformance.claims import needs_of
from purert.conformance.netting import net_trials
from purert.conformance.trials import Trials
from purert.conventions import CONVENTIONS
from purert.engine.holding import absent, cleared, held
from purert.engine.trials import Choices, Observation, Plan, Round, Trial
from purert.rules.rule import Cell, Experiment
from purert.rules.setup import PARTS
from purert.rules.sources import rules_about


def plan_for(trials: Trials, asked: Collection[str]) -> Plan:
    """The experiments that decide what later scenes are made of come first, one after another."""
    rules = {id: rule for id, rule in trials.rules.items() if id in asked}
    plan = Plan(
        {id: frozenset(needs_of(rule, trials.rules)) for id, rule in rules.items()},
        masks={masked: id for id, rule in rules.items() for masked in rule.masks},
    )
    experiments = dict.fromkeys(rule.experiment for rule in rules.values())
    early = dict.fromkeys(
        rule.experiment
        for rule in rules.values()
        if not rule.needs or rule.id in PARTS or len(rule.experiment.cells) > 1
    )
    groups = [*([each] for each in early), [each for each in experiments if each not in early]]
    rounds: list[Round] = [partial(_next_trials, trials, plan, group) for group in groups]
    return Plan(plan.needs, (*rounds, partial(net_trials, trials, plan)), plan.masks)


def what_works(plan: Plan, seen: Sequence[Observation]) -> frozenset[str]:
    shown = (
        f"shown-{word}"
        for each in seen
        if each.tests and not each.failed
        for word in each.trial.label
    )
    return PARTS.intersection(held(plan, seen)).union(shown)


def cells_of(experiment: Experiment, trials: Trials, asked: Collection[str]) -> list[Cell]:
    """Those whose rules are all asked for. A word that is no rule is another kind of part."""
    every = {rule.id for rule in trials.pipeline.ladder.rules}
    return [cell for cell in experiment.cells if all(w in asked or w not in every for w in cell)]


def _next_trials(
    trials: Trials,
    plan: Plan,
    experiments: list[Experiment],
    seen: Sequence[Observation],
    under: Choices,
) -> Iterator[Trial]:
    """A rule holds if any cell of its experiment passes, so the cells are tried one at a time."""
    holding, lacking, works = cleared(seen), absent(seen), what_works(plan, seen)
    tried = {(each.tests, each.trial.label) for each in seen}
    failing = {id for each in seen for id in each.tests} - holding

    def is_ready(id: str, experiment: Experiment) -> bool:
        needs = plan.needs[id]
        if experiment.look.needs_a_clear_run:
            return needs <= holding
        return lacking.isdisjoint(need for need in needs if plan.masks.get(need) != id)

    for experiment in experiments:
        members = [id for id in plan.needs if trials.rules[id].experiment is experiment]
        every = cells_of(experiment, trials, plan.needs)
        # A cell that is built on a failing rule could pass by that very fault.
        sound = [cell for cell in every if failing.intersection(cell) <= set(members)]
        cells = {
            cell: tests
            for cell in sound or every
            if (tests := tuple(id for id in members if id in cell or not cell))
            if not holding.issuperset(tests) and all(is_ready(id, experiment) for id in tests)
        }
        make = partial(trials.of, experiment, asked=plan.needs, works=works, under=under)
        if untried := [cell for cell, tests in cells.items() if (tests, cell) not in tried]:
            yield make(untried[0])
            continue
        for assumes, rules in _other_writings(trials, under):
            fitting = [cell for cell, tests in cells.items() if set(tests) - holding & set(rules)]
            # The cell with the most parts that have been seen to work.
            fitting.sort(key=lambda cell: -sum(f"shown-{word}" in works for word in cell))
            yield from (make(cell, assumes=assumes) for cell in fitting[:1])


def _other_writings(trials: Trials, under: Choices) -> Iterator[tuple[Choices, list[str]]]:
    """The conventions that no picture shows until scenes are written for them, with their rules."""
    format, given = trials.format, trials.settings.conventions
    for key, convention in CONVENTIONS.items():
        for value in convention.words if convention.rewrites and key not in under else ():
            is_other = value != given.get(key, getattr(format.conventions, key))
            if is_other and convention.applies(value, format.vocabulary):
                yield {key: value}, rules_about(key)
