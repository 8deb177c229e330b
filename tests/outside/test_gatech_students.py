"""Pictures by six students' own ray tracers. `python -m benchmarks students` diagnoses them all."""

import pytest

from purert import check, load_scene
from purert.pictures.files import read_picture
from tests.support import bugs
from tests.support.corpus import CORPUS, needs_corpus, student_pictures, student_settings

pytestmark = needs_corpus
# One scene of deep mirrors is as slow as ten others.
QUICK = [each for each in student_pictures() if "i10" not in each["picture"]]


@pytest.mark.parametrize("each", QUICK[::48], ids=lambda each: each["picture"][16:])
def test_the_verdict_is_that_of_the_label(each):
    scene = load_scene(CORPUS / each["scene"], **student_settings(each))
    assert bugs.passes(scene, read_picture(CORPUS / each["picture"])) == (
        each["verdict"] == "right"
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("e/c1", "pixel=lower_corner"),
        ("f/i6-a", "no-ambient"),
    ],
)
def test_what_is_named_unaided(name, cause):
    def named(name):
        (each,) = (each for each in QUICK if each["picture"].endswith(f"{name}.png"))
        return check(
            CORPUS / each["scene"], CORPUS / each["picture"], format=each["format"], jobs=1
        ).cause

    assert named(name) == cause
