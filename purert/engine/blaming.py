"""The fewest rules that explain every failure."""

from collections.abc import Collection, Mapping, Sequence

from attrs import frozen

from purert.engine.combining import least_of
from purert.engine.holding import absent, cleared
from purert.engine.trials import Observation, Plan, RuleId


@frozen
class Fault:
    """One thing to mend."""

    rule: RuleId
    ties: tuple[RuleId, ...]  # the others that would explain as much
    shown_by: Observation
    failures: tuple[Observation, ...]  # all that it explains, and no other fault does
    blocks: frozenset[RuleId]  # the rules that fail for its sake
    is_missing: bool = False
    parts: tuple[str, ...] = ()  # if it is no rule's: the things that each work, but not together


def blame(plan: Plan, seen: Sequence[Observation]) -> tuple[Fault, ...]:
    """The most basic first."""
    holding, lacking = cleared(seen), absent(seen)
    rank = {rule: number for number, rule in enumerate(plan.needs)}
    # A rule only seems to be missing if the one that can switch it off does something.
    active = {rule for each in seen if each.outcome == "wrong" for rule in each.tests} - holding
    masked = {rule: mask for rule, mask in plan.masks.items() if rule in lacking and mask in active}
    suspects = {each: _suspects(plan, each, masked) - holding for each in seen if each.failed}

    leant_on = {rule for each in suspects if each.is_fair for rule in suspects[each]}

    def urgency(failure: Observation) -> tuple[bool, bool, int]:
        """One whose control is wrong too comes last, unless it would explain another."""
        own = [rule for rule in failure.tests if rule not in holding]
        is_mask = any(rule in masked.values() for rule in failure.tests)
        is_telling = failure.is_fair or not leant_on.isdisjoint(own)
        return not is_mask, not is_telling, min(map(rank.__getitem__, own), default=len(rank))

    failures = sorted(suspects, key=urgency)
    roots, shown_by = _roots(failures, suspects, holding)
    for rule in list(shown_by):  # an early failure may have been the symptom of a later one
        causes = (roots.get(each, rule) for each in sorted(suspects[shown_by[rule]]))
        if other := next((cause for cause in causes if cause != rule), None):
            roots = {each: other if root == rule else root for each, root in roots.items()}
            del shown_by[rule]

    def causes_of(failure: Observation) -> set[RuleId]:
        return {roots[each] for each in suspects[failure] if each in roots}

    faults = [
        Fault(
            rule,
            _ties(plan, rule, own, suspects),
            own,
            tuple(each for each in failures if causes_of(each) == {rule}),
            frozenset(each for each, root in roots.items() if root == rule) - {rule},
            is_missing=rule in lacking and own.outcome == "unchanged",
        )
        for rule, own in shown_by.items()
    ]
    return (*faults, *_joint_faults(unexplained(plan, seen), bool(faults)))


def unexplained(plan: Plan, seen: Sequence[Observation]) -> list[Observation]:
    """The failures in which only rules that hold take part."""
    holding = cleared(seen)
    return [each for each in seen if each.failed and _suspects(plan, each, {}) <= holding]


def _joint_faults(failures: Sequence[Observation], has_others: bool) -> list[Fault]:
    """The least combinations that fail are one fault, as nothing shows that they are several."""
    by_parts = {each.tests or each.trial.label: each for each in reversed(failures)}
    least = [p for p in least_of(list(by_parts)[::-1]) if by_parts[p].is_fair or not has_others]
    if not least:
        return []
    (name, *others), failure = map("+".join, least), by_parts[least[0]]
    return [Fault(name, tuple(others), failure, (failure,), frozenset(), parts=least[0])]


def _suspects(
    plan: Plan, failure: Observation, masked: Mapping[RuleId, RuleId]
) -> frozenset[RuleId]:
    assert failure.evidence
    needs = (need for rule in failure.tests for need in plan.needs.get(rule, ()))
    own = frozenset((*failure.tests, *needs, *failure.evidence.uses.intersection(plan.needs)))
    return own.union(masked[rule] for rule in own if rule in masked)


def _roots(
    failures: Sequence[Observation],
    suspects: Mapping[Observation, frozenset[RuleId]],
    holding: Collection[RuleId],
) -> tuple[dict[RuleId, RuleId], dict[RuleId, Observation]]:
    """For each rule that fails, the one to blame; and for each of those, the failure that shows it."""
    roots: dict[RuleId, RuleId] = {}
    shown_by: dict[RuleId, Observation] = {}
    for failure in failures:
        own = [rule for rule in failure.tests if rule not in holding]
        root = next((root for rule, root in roots.items() if rule in suspects[failure]), None)
        if root is None and not failure.is_fair:  # even its control is wrong, so the fault is older
            root = next(iter(shown_by), None)
        if root is None and own:
            root = max(own, key=lambda rule: sum(rule in other.tests for other in failures))
            shown_by[root], roots[root] = failure, root
        for rule in own if root else ():
            # One of several that are tried together may have a fault of its own, in another trial.
            others = (other for other in failures if rule in other.tests and other is not failure)
            if len(own) == 1 or all(roots.keys() & suspects[other] for other in others):
                roots.setdefault(rule, str(root))
    return roots, shown_by


def _ties(
    plan: Plan,
    rule: RuleId,
    shown_by: Observation,
    suspects: Mapping[Observation, frozenset[RuleId]],
) -> tuple[RuleId, ...]:
    """Those that fail too, and that take part in every failure of this rule's own."""
    own = [suspects[each] for each in suspects if rule in each.tests]
    failing = dict.fromkeys(
        (*shown_by.tests, *(other for each in suspects for other in each.tests))
    )
    return tuple(
        other
        for other in failing
        if other != rule
        and rule not in plan.needs.get(other, ())
        and all(other in each for each in own)
    )
