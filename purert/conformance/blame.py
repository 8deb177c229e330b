"""Which rules to blame, where several always act together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from purert.conformance.probes import Probe
from purert.conformance.rungs import (
    BLOCKED,
    BROKEN,
    HOLDS,
    MISSING,
    NOT_ASKED,
    SKIPPED,
    Rung,
)
from purert.rules.rule import Rule


class Failure(NamedTuple):
    """One way of trying some rules, which did not pass."""

    rules: list[Rule]
    probes: tuple[Probe, ...]  # first, the one that shows it best
    is_ignored: bool  # whether the change had no effect
    has_crashed: bool
    blocker: (
        str | None
    )  # a rule that may be to blame instead; "" if there must be one, but none is known
    helpers: list[Rule]  # later rules that this way leans on


def blamed(
    members: Sequence[Rule], failures: Sequence[Failure], known: Mapping[str, Rung]
) -> dict[str, Rung]:
    """A rung for each member that does not hold. The fewest rules that cover the failures take the blame."""
    found: dict[str, Rung] = {}
    telling = [f for f in failures if f.blocker is None and not (f.helpers and f.is_ignored)]
    for only_ignored in (True, False):  # a missing term says nothing against what it is used with
        suspects = [
            rule
            for rule in members
            if rule.id not in known
            and all(f.is_ignored or not only_ignored for f in telling if rule in f.rules)
        ]
        while rung := _worst(
            suspects, [f for f in telling if not any(rule.id in found for rule in f.rules)]
        ):
            found[rung.rule.id] = rung
    for failure in telling:  # each of its rules works with others, but they fail together
        if not failure.helpers and all(
            rule.id in known and rule.id not in found for rule in failure.rules
        ):
            rule = max(failure.rules, key=lambda rule: rule.stage in ("diffuse", "highlight"))
            ties = tuple(each for each in failure.rules if each is not rule)
            found[rule.id] = Rung(rule, BROKEN, probes=failure.probes, ties=ties)
    for rule in (rule for rule in members if rule.id not in known and rule.id not in found):
        own = [failure for failure in failures if rule in failure.rules]
        partners = [id for cell in rule.experiment.cells if rule.id in cell for id in cell]
        rungs = ({**known, **found}.get(id) for id in partners)
        blockers = [
            *(failure.blocker for failure in own if failure.blocker),
            *(rung.rule.id for rung in rungs if rung and rung.status not in (HOLDS, SKIPPED)),
            *(helper.id for failure in own for helper in failure.helpers),
        ]
        status, by = (BLOCKED, "".join(blockers[:1])) if own or blockers else (SKIPPED, NOT_ASKED)
        found[rule.id] = Rung(rule, status, by, own[0].probes if own else ())
    return found


def _worst(suspects: Sequence[Rule], failures: Sequence[Failure]) -> Rung | None:
    """Of the rules that cover the most failures, the first. A way that needs a helper only breaks ties."""

    def covered(rule: Rule, is_helped: bool) -> set[tuple[Rule, ...]]:
        return {
            tuple(f.rules) for f in failures if rule in f.rules and bool(f.helpers) == is_helped
        }

    def weight(rule: Rule) -> tuple[int, int]:
        covers_all = covered(rule, False) == {tuple(f.rules) for f in failures if not f.helpers}
        return len(covered(rule, False)), len(covered(rule, True)) * covers_all

    best = max(suspects, key=weight, default=None)
    if best is None or not any(weight(best)):
        return None
    own = sorted(
        (f for f in failures if best in f.rules), key=lambda failure: bool(failure.helpers)
    )
    is_missing = all(failure.is_ignored for failure in own)
    ties = [rule for rule in suspects if rule is not best and all(rule in f.rules for f in own)]
    return Rung(
        best, MISSING if is_missing else BROKEN, "", own[0].probes, (*ties, *own[0].helpers)
    )
