"""Which rules hold. Marks come from here alone, so more passes never earn less."""

from collections.abc import Sequence

from purert.engine.trials import Observation, Plan, RuleId


def cleared(seen: Sequence[Observation]) -> frozenset[RuleId]:
    return frozenset(rule for each in seen if not each.failed for rule in each.tests)


def absent(seen: Sequence[Observation]) -> frozenset[RuleId]:
    """The rules of which the program shows nothing: it ignores their changes, or stops at them."""
    shown = {rule for each in seen if each.outcome in ("right", "wrong") for rule in each.tests}
    return frozenset(rule for each in seen for rule in each.tests) - shown


def held(plan: Plan, seen: Sequence[Observation]) -> frozenset[RuleId]:
    """A pass says nothing if the rule needs one that is absent: what is never done is never overdone."""
    lacking = absent(seen)
    return frozenset(rule for rule in cleared(seen) if lacking.isdisjoint(plan.needs.get(rule, ())))
