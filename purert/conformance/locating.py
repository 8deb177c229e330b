"""Where a fault lies, when its wrong pixels say more than the rules that fail."""

from attrs import evolve

from purert.checking.facts import SAMPLES, TINTED, by_facts, is_tinted
from purert.conformance.evidence import outcome_of
from purert.conformance.pairs import ScenePair
from purert.conformance.trials import Trials
from purert.engine.blaming import Fault
from purert.engine.trials import Observation, Runs
from purert.rules.rule import Rule
from purert.verdict.verdict import Verdict

MOST_STAGES = 2
MOST_FEATURES = 4  # in a finding's name


def _verdict_on(failure: Observation, runs: Runs) -> Verdict | None:
    """If it has wrong pixels."""
    pair = failure.evidence
    assert isinstance(pair, ScenePair)
    verdict = outcome_of(pair, pair.after, runs, failure.under).verdict
    return verdict if verdict is not None and verdict.pixels.wrong else None


def by_its_channels(trials: Trials, fault: Fault, runs: Runs) -> Fault:
    """Of rules that fail together, one that knows nothing of colour cannot spoil just one channel."""
    together = (id for id in fault.shown_by.tests if id in fault.blocks)
    other = next((id for id in together if trials.rules[id].stage not in TINTED.clears), None)
    if other and trials.rules[fault.rule].stage in TINTED.clears:
        verdict = _verdict_on(fault.shown_by, runs)
        marking = None if verdict is None else verdict.marking
        if marking and all(is_tinted(marking, at) for at in marking.some_wrong(SAMPLES)):
            return evolve(fault, rule=other, ties=(), blocks=fault.blocks ^ {other, fault.rule})
    return fault


def joint_rule(trials: Trials, failure: Observation, runs: Runs) -> Rule:
    """The small rule that some things which each work also work together."""
    first = next(iter(trials.rules.values()))
    label = failure.trial.label if len(failure.trial.label) <= MOST_FEATURES else ()
    if failure.tests:
        stages = [trials.rules[id].stage for id in failure.tests]
        says = f"{' and '.join(failure.tests)} hold in other scenes, but not in this one."
    else:
        options = [trials.pipeline.ladder.net.options[id] for id in label]
        stages, clauses = [each.stage for each in options], [each.says for each in options]
        when = " or when ".join(clauses)
        says = (
            f"All is well when {when}, but not with {'both' if len(clauses) == 2 else 'all'} at once."
            if len(clauses) > 1
            else f"The rules hold one by one, but a whole scene is wrong{f' when {when}' * bool(when)}."
        )
    id = "+".join(failure.tests or label) or "whole-scene"
    # One feature, or very many, say less of the stage than the wrong pixels do.
    stages = stages if len(stages) <= MOST_STAGES else []
    if failure.failed and (verdict := _verdict_on(failure, runs)) is not None:
        stages += by_facts(trials.pipeline, verdict).stages
    stage, *rivals = stages or [first.stage]
    return Rule(
        id + "-here" * (id in trials.rules), stage, says, first.experiment, rivals=tuple(rivals)
    )
