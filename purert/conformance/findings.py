"""What the engine has worked out, as each rule's status and a finding for each fault."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from purert.checking.diagnosing import by_signs
from purert.conformance.claims import Claims, words_for
from purert.conformance.evidence import changed_lines, evidence_of, outcome_of
from purert.conformance.locating import MOST_STAGES, by_its_channels, joint_rule
from purert.conformance.netting import pairs_held
from purert.conformance.outcomes import (
    BLOCKED,
    BROKEN,
    HOLDS,
    MISSING,
    NO_ALPHA,
    NOT_ASKED,
    SKIPPED,
    Bug,
    Result,
    RuleStatus,
)
from purert.conformance.pairs import ScenePair
from purert.conformance.plan import cells_of
from purert.conformance.trials import Trials
from purert.conventions import CONVENTIONS, Stage, spell_choice
from purert.engine.blaming import Fault, blame
from purert.engine.fitting import departures, replays_of
from purert.engine.holding import absent, held
from purert.engine.observing import Progress, observed
from purert.engine.searching import without
from purert.engine.trials import Observation, Plan, Runs
from purert.mistakes.mistake import Mistake, as_mistake, distinct, every_replay
from purert.pictures.ppm_reader import Broken
from purert.rules.looks import ALPHA, DARK
from purert.rules.rule import Rule
from purert.verdict.findings import Finding


def result_of(trials: Trials, plan: Plan, known: Progress, runs: Runs, claims: Claims) -> Result:
    faults = [by_its_channels(trials, fault, runs) for fault in blame(plan, known.seen)]
    bugs = [_bug(trials, fault, known.seen, runs) for fault in faults]
    is_broken = any(not fault.is_missing for fault in faults)
    for key, shown_by in departures(known, runs, trials.allows):
        if shown_by.tests or not is_broken:  # it may only have soaked up the fault in a net's scene
            bugs.append(_of_a_convention(trials, key, shown_by, known.seen, runs))
    missing = {bug.finding.rule for bug in bugs if bug.rule and bug.rule.status == MISSING}
    bugs.sort(key=lambda bug: (bug.finding.rule in missing, bug.finding.rule not in trials.rules))
    echoes = [bug for at, bug in enumerate(bugs) if _is_told_already(trials, bug, bugs[:at])]
    bugs = [bug for bug in bugs if bug not in echoes]
    lacking = [
        id
        for id in absent(known.seen)
        if trials.rules[id].feature and id in {f.rule for f in faults}
    ]
    words = words_for(trials.format.name, lacking) if lacking and claims.words is None else []
    accepted = trials.accepted(known.under)
    remarks = [
        trials.format.note_on(key, value, "your program")
        for key, value in accepted.items()
        if key not in trials.views.terms.accept
    ]
    if any(bug.finding.rule not in trials.rules for bug in echoes):
        remarks.append(
            "Some other scenes fail too, perhaps for the same reasons. Mend these first."
        )
    remarks += [f"To test only what it has so far, add --implements {','.join(words)}"] * bool(
        words
    )
    return Result(
        tuple(bug.scenes[0] for bug in bugs),
        tuple(bugs),
        tuple(accepted.items()),
        tuple(_statuses(trials, plan, known.seen, runs, faults, bugs)),
        tuple(pairs_held(trials, plan, known.seen)),
        tuple(remarks),
        claims.remarks,
    )


def _is_told_already(trials: Trials, bug: Bug, earlier: Sequence[Bug]) -> bool:
    """One mistake may break two rules that know nothing of each other, or a rule and a whole scene."""
    assert bug.rule
    own, rule = bug.finding, bug.rule.rule
    if own.advice and own.cause:
        return any(own.cause == each.finding.cause for each in earlier)
    blamed = {each.finding.stage for each in earlier if each.rule and each.rule.status == BROKEN}
    return rule.id not in trials.rules and not blamed.isdisjoint((rule.stage, *rule.rivals))


def _statuses(
    trials: Trials,
    plan: Plan,
    seen: Sequence[Observation],
    runs: Runs,
    faults: Sequence[Fault],
    bugs: Sequence[Bug],
) -> Iterator[RuleStatus]:
    holding, format = held(plan, seen), trials.format.name
    failing = {bug.rule.rule.id: bug.rule for bug in bugs if bug.rule}
    roots = {id: fault.rule for fault in faults for id in (fault.rule, *fault.blocks)}
    pairs = (pair for each in seen for pair in each.trial.pairs if isinstance(pair, ScenePair))
    has_no_alpha = any(
        p.look is ALPHA and not getattr(runs[p.after].candidate, "could_be_clear", True)
        for p in pairs
    )
    for id, rule in trials.rules.items():
        if id in failing:
            yield failing[id]
        elif id not in plan.needs or not cells_of(rule.experiment, trials, plan.needs):
            yield RuleStatus(rule, format, SKIPPED, NOT_ASKED)
        elif has_no_alpha and rule.experiment.look is ALPHA:
            yield RuleStatus(rule, format, SKIPPED, NO_ALPHA)
        elif id in holding:
            yield RuleStatus(rule, format, HOLDS)
        else:
            behind = (roots[each] for each in (id, *sorted(plan.needs[id])) if each in roots)
            yield RuleStatus(rule, format, BLOCKED, next(behind, faults[0].rule if faults else ""))


def _bug(trials: Trials, fault: Fault, seen: Sequence[Observation], runs: Runs) -> Bug:
    if fault.parts or not fault.shown_by.tests:
        rule, ties = joint_rule(trials, fault.shown_by, runs), []
    else:
        rule, ties = trials.rules[fault.rule], [trials.rules[id] for id in fault.ties]
    # A change that does something, if the wrong thing, has not merely been switched off.
    failing = (*fault.ties, *(fault.blocks if fault.shown_by.outcome == "wrong" else ()))
    tried_with = (trials.rules[id].stage for id in fault.shown_by.tests if id in failing)
    stages = (rule.stage, *tried_with, *rule.rivals, *(tie.stage for tie in ties))
    return _told(trials, rule, stages, fault, _mistakes(trials, fault, seen, runs), seen, runs)


def _of_a_convention(
    trials: Trials, key: str, passed: Observation, seen: Sequence[Observation], runs: Runs
) -> Bug:
    """The rest is judged under it, so that it costs one rule. Here it is left out, to show the fault."""
    value, stage = passed.under[key], CONVENTIONS[key].stage
    failure = observed(passed.trial, runs, without(passed.under, key))
    failure = failure if failure.failed else evolve(failure, evidence=passed.trial.pairs[0])
    rules = [trials.rules[id] for id in passed.tests] or [joint_rule(trials, passed, runs)]
    rule = next((each for each in rules if each.stage == stage), rules[0])
    fault = Fault(rule.id, (), failure, (), frozenset())
    others = [evolve(each, under=without(each.under, key)) for each in seen if each is not passed]
    others = [each for each in others if not each.failed and each.trial.is_right(runs, each.under)]
    mistake = as_mistake({}, key, value)
    if is_choice := trials.format.may_have(key, value):
        allowed = f" If your course allows it, add --set {spell_choice(key, value)}."
        mistake = evolve(mistake, advice=mistake.advice + allowed)
    equals = distinct([mistake, *_mistakes(trials, fault, others, runs)])
    bug = _told(trials, rule, [stage, *(each.stage for each in equals)], fault, equals, seen, runs)
    return evolve(bug, finding=evolve(bug.finding, is_choice=is_choice and equals == [mistake]))


def _mistakes(
    trials: Trials, fault: Fault, seen: Sequence[Observation], runs: Runs
) -> list[Mistake]:
    """Those whose replay gives the program's pictures."""
    pair, mistakes = fault.shown_by.evidence, trials.pipeline.mistakes
    assert isinstance(pair, ScenePair)
    if not (pair.has_output(runs) and pair.look.can_replay):
        return []
    # Many a mistake makes a change do nothing, so then the absence of a term is the humblest name.
    seeable = {id: each for id, each in mistakes.items() if each.stage not in pair.look.blind}
    suspects = pair.promising(every_replay(seeable), runs, fault.shown_by.under)
    fitting = [mistakes[id] for each in replays_of(fault, suspects, seen, runs) for id in each]
    equals = distinct([each for each in fitting if each.term and fault.is_missing] or fitting)
    return equals if all(each.advice for each in equals) else []


def _told(
    trials: Trials,
    rule: Rule,
    stages: Sequence[Stage],
    fault: Fault,
    equals: Sequence[Mistake],
    seen: Sequence[Observation],
    runs: Runs,
) -> Bug:
    """`equals` are the mistakes that fit. One is named only if it is alone."""
    failure, pair, format = fault.shown_by, fault.shown_by.evidence, trials.format
    assert isinstance(pair, ScenePair)
    name = f"rules/{format.name}/{rule.id}{format.extension}"
    outcome = outcome_of(pair, pair.after, runs, failure.under)
    outcome = evolve(outcome, exercise=evolve(pair.after, name=name, path=name, feature=rule.says))
    is_missing = fault.is_missing and (len(equals) != 1 or bool(equals[0].term))
    is_fair = pair.before in runs and pair.before is not pair.after and not pair.look.stands_alone
    is_fair = is_fair and pair.is_fair(runs, failure.under)
    cause, advice = None, rule.hint
    if isinstance(candidate := runs[pair.after].candidate, Broken):
        cause = candidate.id
    elif len(equals) == 1:
        cause, advice, stages = (
            equals[0].id,
            equals[0].advice,
            (equals[0].stage, *equals[0].also_in),
        )
    elif 0 < (level := max(map(max, candidate.image.rows))) <= DARK and rule.id == "eye-ray":
        advice, stages = (
            f"No level is above {level}. Is each channel multiplied by 255?",
            ("output",),
        )
    elif (
        outcome.verdict is not None
        and pair.look.shows_signs
        and (signs := by_signs(trials.pipeline, outcome.verdict))
    ):
        cause, advice = signs[0].cause, f"{signs[0].evidence} {signs[0].advice}"
    has = trials.pipeline.ladder.stages_for(format)
    stage, *others = [each for each in dict.fromkeys(stages) if each in has][:MOST_STAGES]
    is_ignored = is_missing and bool(rule.feature)
    evidence = evidence_of(pair, runs, failure.under, is_fair, is_ignored, seen)
    finding = Finding(
        stage, cause, evidence, changed_lines(pair), advice, suspects=tuple(others), rule=rule.id
    )
    if outcome.verdict is not None:
        outcome = evolve(outcome, verdict=outcome.verdict.with_findings(finding))
    status = RuleStatus(rule, format.name, MISSING if is_ignored else BROKEN)
    before = outcome_of(pair, pair.before, runs, failure.under) if is_fair else None
    ties = () if cause and not fault.parts else fault.ties
    return Bug(finding, (outcome,), status, (pair.before, pair.after), before, ties)
