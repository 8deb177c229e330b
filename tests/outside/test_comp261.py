"""The models and pictures of Victoria University of Wellington's COMP261, and five students'."""

import pytest

from purert import check, load_scene, render
from purert.pictures.files import read_picture
from purert.zbuffer import Placement
from tests.support.corpus import CORPUS, COURSE_PICTURES, needs_corpus
from tests.support.scenes import far_apart, pixels_of

pytestmark = needs_corpus
COURSE = CORPUS / "comp261"

# Model-labelled, from each program's source and by measurement.
FAULTS = {
    "a": {"gaps": "coverage"},
    "b": {"gaps": "coverage"},
    "c": {"surface-colour-as-light": "diffuse", "wrong-depth": "depth", "gaps": "coverage"},
    "d": {"negative-diffuse": "diffuse", "gaps": "coverage", "back-faces-shown": "hiding"},
    "e": {"light-misdirected": "lights", "intensity": "lights"},
}


@pytest.mark.parametrize("path", sorted(COURSE.glob("comma/*")), ids=lambda path: path.stem)
def test_both_layouts_give_the_same_bytes(path):
    assert render(load_scene(path)) == render(load_scene(COURSE / "space" / path.name))


@pytest.mark.parametrize("name", COURSE_PICTURES)
def test_the_courses_pictures_differ_only_along_edges(name):
    side, ambient, rotate, place = COURSE_PICTURES[name]
    settings = {"size": (side, side), "rotate": rotate, "place": Placement(*place)}
    model = COURSE / "comma" / f"{name}.txt"
    theirs = read_picture(COURSE / "pictures" / f"{name}.png").image
    ours = render(
        load_scene(
            model, conventions={"ambient": [ambient] * 3}, background=theirs.pixel(0, 0), **settings
        )
    )
    palette = set(pixels_of(ours))
    for colour in set(pixels_of(theirs)):
        assert any(
            all(abs(a - b) <= 1 for a, b in zip(colour, own, strict=True)) for own in palette
        )
    faces = render(load_scene(model, show="object", **settings))
    for x, y in far_apart(ours, theirs):
        near = [(a, b) for a in range(x - 5, x + 6) for b in range(y - 2, y + 3)]
        assert len({faces.pixel(a, b) for a, b in near if 0 <= a < side and 0 <= b < side}) > 1


@pytest.mark.parametrize("name", ["tetras", "shapes"])
def test_the_courses_pictures_pass(name):
    ambient = {"ambient": [COURSE_PICTURES[name][1]] * 3}
    assert check(
        COURSE / "comma" / f"{name}.txt", COURSE / "pictures" / f"{name}.png", conventions=ambient
    )


STUDENTS = sorted(COURSE.glob("students/*/*.png"))


def is_judged_truly(path):
    verdict = check(COURSE / "comma" / f"{path.stem}.txt", path, jobs=1)
    if (path.parent.name, path.stem) == ("b", "tetras"):
        return verdict.passed
    faults, causes = FAULTS[path.parent.name], (each.cause for each in verdict.findings)
    has_no_false_name = all(cause.partition("=")[0] in faults for cause in causes if cause)
    return has_no_false_name and any({*f.stages} & {*faults.values()} for f in verdict.findings[:1])


# `python -m benchmarks comp261` has them all.
@pytest.mark.parametrize(
    "path", [p for p in STUDENTS if p.stem == "tetras"][1:], ids=lambda p: p.parent.name
)
def test_students_fail_for_true_causes(path):
    assert is_judged_truly(path)
