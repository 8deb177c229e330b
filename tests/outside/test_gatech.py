"""The instructors' pictures of four Georgia Tech courses. The benchmark `gatech` has every row."""

import pytest

from purert import check, load_scene
from purert.pictures.files import read_picture
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.scenes import far_apart, some_rows

pytestmark = needs_corpus
GATECH = CORPUS / "gatech"


PICTURES = sorted(GATECH.glob("*/*.png"))


def pixels_off(path, step):
    dialect, scene = path.parent.name, load_scene(path.with_suffix(".cli"), format=path.parent.name)
    ours, theirs = some_rows(scene, read_picture(path).image, step)
    off = far_apart(ours, theirs)
    if dialect != "cli-2014":  # their top row was never drawn
        off = [(x, y) for x, y in off if y * step != scene.size[1] - 1]
    if (dialect, path.stem) == ("cli-2016", "t07"):  # acne: lit pixels that show only ambient
        off = [at for at in off if theirs.pixel(*at) != (51, 51, 51)]
    return len(off)


@pytest.mark.parametrize("path", PICTURES, ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_within_one_level_of_the_instructors_picture(path):
    assert pixels_off(path, 12) <= 2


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
