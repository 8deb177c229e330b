"""Some official pictures of UCSD and Illinois. `python -m benchmarks courses` has them all."""

import pytest

from purert import check, load_scene, render
from purert.pictures.files import read_picture
from tests.support.corpus import CORPUS, needs_corpus
from tests.support.scenes import far_apart, some_rows

pytestmark = needs_corpus


def share_within_a_level(path, mask=None):
    scene = load_scene(path)
    verdict = check(scene, path.with_suffix(".png"), mask=mask)
    ours, theirs = verdict.marking.expected, verdict.marking.got
    if mask is None:  # alpha is counted apart
        ours, theirs = render(scene), read_picture(path.with_suffix(".png")).image
    hidden = read_picture(mask).image.rows if mask else [bytes(len(row)) for row in ours.rows]
    off = sum(
        len(
            {
                at // 3
                for at, (a, b) in enumerate(zip(one, other, strict=True))
                if abs(a - b) > 1 and not white[at]
            }
        )
        for one, other, white in zip(ours.rows, theirs.rows, hidden, strict=True)
        if one != other
    )
    return 1 - off / (scene.size[0] * scene.size[1]), verdict.passed


def is_random(path):
    return load_scene(path).is_random


ILLINOIS = sorted(CORPUS.glob("illinois/*.txt"))
SLOW = ("mpray_redchair", "ray-gi", "mpray_rough", "mpray_dof", "ray-rough", "ray-dof", "ray-aa")


@pytest.mark.parametrize("path", [p for p in ILLINOIS if p.stem not in SLOW], ids=lambda p: p.stem)
def test_illinois(path):
    assert check(path, path.with_suffix(".png"), jobs=1).passed


@pytest.mark.parametrize("name", ["scene4-specular"])
def test_ucsd(name):
    path = CORPUS / "ucsd" / f"{name}.test"
    pictures = (
        read_picture(each).image for each in (path.with_suffix(".png"), path.with_name("mask.png"))
    )
    (ours, theirs), (_, mask) = (some_rows(load_scene(path), each, 24) for each in pictures)
    assert len([at for at in far_apart(ours, theirs) if at[1] and not any(mask.pixel(*at))]) <= 1


@pytest.mark.parametrize(
    ("name", "key", "omitted", "rule"),
    [("ray-bounces", "last_ray", "shaded", "matte"), ("ray-view", "early_up", "kept", "flattened")],
)
def test_the_rules_that_the_handout_omits_are_named(name, key, omitted, rule):
    path = CORPUS / "illinois" / f"{name}.txt"
    assert (
        check(path, path.with_suffix(".png"), conventions={key: omitted}).cause == f"{key}={rule}"
    )
