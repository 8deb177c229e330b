"""The engine on made-up rules, with no renderer at all."""

import re
from itertools import combinations
from typing import get_args

from attrs import frozen
from hypothesis import given
from hypothesis import strategies as st

from purert.conventions import Stage
from purert.engine.blaming import blame
from purert.engine.combining import covering, narrowing, pairs_of
from purert.engine.fitting import departures, fit
from purert.engine.holding import held
from purert.engine.searching import fewest
from purert.engine.trials import Plan, Trial
from purert.pipelines import pipeline_for
from purert.scene_parser import FORMATS
from tests.support.corpus import ROOT


@frozen(eq=False)
class Probe:
    """An input is the set of rules that it leans on. The output is those of them that are faulty."""

    control: frozenset
    changed: frozenset
    is_costly = False

    inputs = property(lambda self: (self.changed,))
    uses = property(lambda self: self.changed)

    def shows(self, under):
        return True

    def has_output(self, runs):
        return True

    def is_right(self, runs, under):
        return runs[self.changed] <= under.keys()

    def is_fair(self, runs, under):
        return runs[self.control] <= under.keys()

    def is_unchanged(self, runs):
        return False

    def offers(self, runs, under):
        return [{rule: True} for rule in runs[self.changed] if rule.endswith("?")]


@st.composite
def plans(draw, mark=""):
    """Each rule needs some earlier ones, and its trial happens to use some more."""
    needs, trials = {}, []
    for number in range(draw(st.integers(1, 8))):
        earlier = st.sets(st.sampled_from(list(needs))) if needs else st.just(set())
        rule, own, used = f"rule {number}{mark}", draw(earlier), draw(earlier)
        needs[rule] = frozenset(own).union(*(needs[each] for each in own))
        control = needs[rule].union(used, *(needs[each] for each in used))
        trials.append(Trial((rule,), (Probe(control, control | {rule}),)))
    return Plan(needs, (lambda seen, under: trials,))


def sat(plan, faulty, allows=lambda *_: False):
    runs = {}
    while (known := fit(plan, runs, allows)).wanted:
        runs |= {each: each & faulty for each in known.wanted}
    return known, runs


def some_of(plan, data, **sizes):
    return data.draw(st.sets(st.sampled_from(list(plan.needs)), **sizes))


@given(plans(), st.data())
def test_one_fault_gives_one_finding(plan, data):
    faulty = some_of(plan, data, min_size=1, max_size=1)
    assert {fault.rule for fault in blame(plan, sat(plan, faulty)[0].seen)} == faulty


@given(plans(), st.data())
def test_only_faulty_rules_are_blamed_and_some_one_always_is(plan, data):
    faulty = some_of(plan, data)
    blamed = {fault.rule for fault in blame(plan, sat(plan, faulty)[0].seen)}
    assert blamed <= faulty and bool(blamed) == bool(faulty)


@given(plans(), st.data())
def test_more_passes_never_earn_less(plan, data):
    faulty, mended = some_of(plan, data), some_of(plan, data)
    before, after = (held(plan, sat(plan, each)[0].seen) for each in (faulty, faulty - mended))
    assert before <= after and before.isdisjoint(faulty)


@given(plans("?"), st.data(), st.booleans())
def test_a_choice_is_fitted_and_is_a_departure_unless_it_is_allowed(plan, data, is_allowed):
    chosen = some_of(plan, data, max_size=2)
    known, runs = sat(plan, chosen, lambda *_: is_allowed)
    assert set(known.under) == chosen and not blame(plan, known.seen)
    told = {key for key, _ in departures(known, runs, lambda *_: is_allowed)}
    assert told == (set() if is_allowed else chosen)


dimensions = st.lists(st.integers(0, 4), min_size=2, max_size=6).map(
    lambda sizes: [[f"{at}.{n}" for n in range(size)] for at, size in enumerate(sizes)]
)


@given(dimensions)
def test_every_pair_that_can_show_is_covered(dimensions):
    def shown(combination):  # one feature hides all the others
        return [] if "0.0" in combination else list(combinations(combination, 2))

    covered = set().union(*covering(dimensions, shown, 999).values())
    assert covered == {pair for pair in pairs_of(dimensions) if "0.0" not in pair}


@given(st.sets(st.sampled_from("abcdefghij"), max_size=3))
def test_narrowing_ends_at_the_features_that_fail_together(cause):
    fails = {(whole := tuple("abcdefghij")): True}
    while (fewer := next(narrowing([whole], fails), None)) is not None:
        fails[fewer] = cause <= set(fewer)
    assert set(min(filter(fails.get, fails), key=len)) == cause
    assert set(fewest(whole, lambda items: cause <= set(items))) == cause


def test_the_engine_names_no_rule_stage_shape_or_format():
    ladders = {pipeline_for(format).ladder for format in FORMATS}
    names = {*get_args(Stage), *FORMATS, *(rule.id for each in ladders for rule in each.rules)}
    for path in (ROOT / "purert" / "engine").glob("*.py"):
        text = path.read_text("utf-8")
        assert names.isdisjoint(re.findall(r'"([\w-]+)"', text)), path
        assert not re.search(r"\b(sphere|triangle|polygon|pixel|ray|scene)s?\b", text), path
        assert set(re.findall(r"from purert\.(\w+)", text)) <= {"engine"}, path
