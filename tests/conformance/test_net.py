"""Features that each work alone are tried together."""

import pytest

from purert.conformance.claims import claimed
from purert.conformance.netting import netting_for
from purert.engine.combining import pairs_of
from tests.support import pair_bugs
from tests.support.experiments import examined, trials_of, with_bugs, with_changes
from tests.support.marks import grade_of
from tests.support.mutants import needs_cc
from tests.support.planted import COMBINED

pytestmark = [needs_cc, pytest.mark.net]


@pytest.mark.parametrize("format", ["scn", "triangles"])
def test_a_right_program_passes_in_few_runs(format, c_program):
    result, runs = examined(c_program(format), format)
    assert result.is_right and all(result.together) and runs <= 250


def test_nearly_every_pair_is_covered():
    nettings = [netting_for(trials_of("scn", n, ()), claimed("scn", None), {}) for n in range(3)]
    covered = sum(len(pairs) for each in nettings for pairs in each.scenes.values())
    assert covered >= 0.95 * sum(len(pairs_of(each.dimensions)) for each in nettings)


@pytest.mark.parametrize("name", ["planes-never-shadow-planes"])
def test_a_reported_bug_is_narrowed_to_its_features(name):
    format, features, pieces, _ = COMBINED[name]
    changes = list(zip(pieces[::2], pieces[1::2], strict=True))
    (bug,) = with_changes(format, changes, seed=1).bugs
    assert features in bug.finding.rule.split("+") and bug.before


def test_a_failing_pair_is_told_as_that_pair_and_costs_a_little():
    result = with_changes("scn", pair_bugs.planted("tall", "huge"))
    (bug,) = result.bugs
    assert bug.finding.rule == "tall+huge" and "not with both at once" in bug.rule.rule.says
    assert result.together.count(False) == 1 and 0.99 < grade_of("scn", result).score < 1


def test_a_broken_rule_leaves_the_rest_of_the_net_in_place():
    result = with_bugs("scn", ["no-mirrors"])
    assert len(result.bugs) == 1 and 0.5 < sum(result.together) / len(result.together) < 1


def test_a_scene_that_fails_in_a_stage_already_blamed_is_no_second_finding():
    starting_inside = [
        ("add(point, times(epsilon, n)), unit", "add(point, times(epsilon, d)), unit")
    ]
    result = with_changes(
        "cli", starting_inside, implements=["core", "mirror", "glass", "triangle"]
    )
    assert len(result.bugs) == 1 and not all(result.together)
    assert any("Some other scenes fail too" in note for note in result.notes)
