"""The instructors' pictures of four Georgia Tech courses."""

import pytest

from purert import check, load_scene, render
from purert.pictures.files import read_picture
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.scenes import far_apart

pytestmark = needs_corpus
GATECH = CORPUS / "gatech"


@pytest.mark.parametrize(
    "path", sorted(GATECH.glob("*/*.png")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_within_one_level_of_the_instructors_picture(path):
    dialect, theirs = path.parent.name, read_picture(path).image
    off = far_apart(render(load_scene(path.with_suffix(".cli"), format=dialect)), theirs)
    if dialect != "cli-2014":  # their top row was never drawn
        off = [(x, y) for x, y in off if y > 0]
    if (dialect, path.stem) == ("cli-2016", "t07"):  # acne: lit pixels that show only ambient
        off = [at for at in off if theirs.pixel(*at) != (51, 51, 51)]
    assert len(off) <= 0.0002 * 300 * 300


def test_the_faults_of_the_pictures_themselves_are_named():
    verdict = check(GATECH / "cli-2016/t07.cli", GATECH / "cli-2016/t07.png")
    assert verdict.cause == "shadow-acne"


def test_other_conventions_lead_back_to_the_courses():
    wrong = {"highlight": "phong", "pixel": "centre"}
    verdict = check(
        GATECH / "cli-2017/i5.cli", GATECH / "cli-2017/i5.png", format="cli-2017", conventions=wrong
    )
    assert {cause.id for cause in verdict.diagnosis} - {"unwritten-border"} == {
        "highlight=blinn",
        "pixel=corner",
    }
