"""The properties that make a mark defensible, over the stand-in's bugs."""

from random import Random

import pytest

from purert import Image, check, load_scene, render
from purert.conformance.grading import likeness
from purert.conformance.scheme import groups_for
from purert.errors import PurertError
from purert.loading.course import Course, load_course
from tests.support.corpus import ROOT
from tests.support.experiments import with_bugs
from tests.support.marks import grade_of, score
from tests.support.mutants import needs_cc
from tests.support.planted import BUGS, can_be_planted
from tests.support.scenes import SCENES

pytestmark = needs_cc
LEFT_OUT = (
    "blank",
    "looks-black",
    "flat-colours",
    "one-bounce-too-few",
)  # the last cancels another


def some_bugs(format, seed, count):
    dice = Random(seed)
    usable = [n for n, bug in BUGS.items() if format in bug.formats.split() and n not in LEFT_OUT]
    while not can_be_planted(format, names := tuple(dice.sample(usable, count))):
        pass
    return names


@pytest.mark.parametrize(("format", "seed"), [("scn", 1)])
def test_mending_a_bug_never_lowers_a_mark(format, seed):
    def marks(format, seed):
        names = some_bugs(format, seed, 3)
        return [score(format, names[mended:]) for mended in range(len(names))]

    assert (found := marks(format, seed)) == sorted(found) and found[0] < 1


@pytest.mark.parametrize(
    ("bug", "deletion"),
    [
        ("acne", "no-shadows"),
        ("one-bounce-too-many", "no-mirrors"),
        ("planes-cast-no-shadow", "no-planes"),
    ],
)
def test_deleting_a_faulty_feature_never_raises_a_mark(bug, deletion):
    faulty, without = (score("scn", (bug,)), score("scn", (deletion,)))
    assert without < faulty < 1


@pytest.mark.parametrize(
    ("bug", "least", "most"),
    [
        *((bug, 0.75, 0.99) for bug in ("ambient-red-for-green", "acne", "stray-pixel")),
        *((bug, 0.0, 0.49) for bug in ("looks-black", "flat-colours")),
        ("blank", 0.0, 0.0),
    ],
)
def test_a_mark_fits_the_fault(bug, least, most):
    assert least <= score("scn", (bug,)) <= most


def test_two_bugs_that_break_the_same_rules_cost_the_same():
    assert score("scn", ("long-shadow-ray",)) == score("scn", ("beyond-the-light",)) < 1


def test_a_missing_feature_earns_nothing_for_its_rules():
    grade = grade_of("scn", with_bugs("scn", ["no-mirrors"]), Course(rules={"reflection": 40}))
    mirrors = [mark for mark in grade.marks if mark.group == "reflection"]
    assert sum(mark.points for mark in mirrors) == pytest.approx(40)
    assert not any(mark.earned for mark in mirrors)


def test_electives_stop_at_the_cap():
    course = Course(rules={"core": 8, "rest": 0}, electives={"plane": 3, "mirror": 4}, cap=5)
    result = with_bugs("scn", ["no-planes"], implements=["core", "mirror"])
    grade = grade_of("scn", result, course)
    assert (grade.earned, grade.points) == pytest.approx((8 + 4, 8 + 5))


def test_illinois_offers_its_published_points():
    course = load_course(ROOT / "courses" / "illinois.toml")
    groups = groups_for("illinois", course, course.implements)
    assert sum(g.points for g in groups if not g.is_elective) == 8
    assert sum(g.points for g in groups if g.is_elective) == 26


def test_points_for_no_rule_are_refused():
    with pytest.raises(PurertError, match="did you mean 'shadow'"):
        groups_for("scn", Course(rules={"shadwo": 1}), ())


def test_a_picture_that_is_further_off_is_less_alike():
    scene = load_scene(SCENES / "scn" / "13-shadow.scn")
    right = render(scene, 1)

    def dimmed(share):
        rows = [bytes(round(level * share) for level in row) for row in right.rows]
        return likeness(check(scene, Image(right.size, rows), jobs=1).marking)

    assert dimmed(1) == 1 > dimmed(0.9) > dimmed(0.8) > dimmed(0.02) == 0
