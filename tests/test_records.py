"""A record cannot be wrong, and each convention and diagnosis is declared only once."""

import re

import attrs
import pytest

from purert import PurertError, check, load_scene, render
from purert.conventions import CONVENTIONS, Conventions
from purert.pipelines import pipeline_for
from purert.scene_parser import FORMATS
from purert.zbuffer import DistantLight, Placement
from tests.support.corpus import ROOT
from tests.support.scenes import SCENES, SCN, TRIANGLES, from_text, pixels_of


def test_a_scene_with_other_objects_draws_those():
    scene = from_text(SCN)
    assert set(pixels_of(render(attrs.evolve(scene, objects=())))) == {(0, 0, 0)}
    floor_only = from_text(SCN.replace("sphere", "# sphere"))
    assert render(attrs.evolve(scene, objects=scene.objects[1:])) == render(floor_only)


@pytest.mark.parametrize(
    "wrong",
    [
        {"falloff": "lineal"},
        {"samples": 0},
        {"gamma": -1},
        {"ambient": (1, 2)},
        {"without": "light"},
    ],
)
def test_a_convention_cannot_have_an_unknown_value(wrong):
    with pytest.raises(PurertError, match=f"{next(iter(wrong))} is .*; expected"):
        Conventions(**wrong)


def test_lists_and_tuples_serve_for_sizes_places_and_lights():
    path = SCENES / "scn" / "01-first-sphere.scn"
    assert check(path, ROOT / "golden" / "scn" / "01-first-sphere.ppm", size=[64, 64])
    lamp = DistantLight((1, 0, -1), (9, 8, 7))
    records = from_text(TRIANGLES, place=Placement(2, 0, 0), lights=(lamp, lamp))
    assert (
        from_text(TRIANGLES, place=(2, 0, 0), lights=[((1, 0, -1), [9, 8, 7]), (1, 0, -1, 9, 8, 7)])
        == records
    )


@pytest.mark.parametrize(
    "wrong",
    [{"size": (1.5, 2)}, {"size": 7}, {"place": (1, 2)}, {"lights": [("a", 1, 2)]}, {"depth": 1.5}],
)
def test_other_settings_are_refused_in_words(wrong):
    with pytest.raises(PurertError, match="expected"):
        load_scene(SCENES / "solids.txt", **wrong)


def test_a_convention_that_cannot_apply_gets_a_warning():
    (warning,) = from_text(SCN, conventions={"highlight": "blinn"}).warnings
    assert "highlight=blinn has no effect on the scn format" in warning


def test_the_table_of_conventions_is_that_of_the_declarations():
    page = (ROOT / "docs" / "conventions.md").read_text("utf-8")
    rows = {
        key: rest
        for key, *rest in re.findall(r"^\| `(\w+)` \| (.*) \| (.*) \| (.*) \|$", page, re.M)
    }
    assert list(rows) == list(CONVENTIONS)
    for key, (values, meaning, formats) in rows.items():
        convention = CONVENTIONS[key]
        assert set(convention.words) <= set(re.findall(r"`(.+?)`", values))
        assert meaning == convention.meaning
        usual = getattr(Conventions(), key)
        having = {
            name for name, format in FORMATS.items() if convention.applies(usual, format.vocabulary)
        }
        named = {
            "all": set(FORMATS),
            "rays": {n for n in FORMATS if FORMATS[n].pipelines[0] == "rays"},
        }
        included, _, excluded = formats.partition(" but ")
        listed = named.get(included) or set(re.findall(r"`(.+?)`", included))
        assert listed - set(re.findall(r"`(.+?)`", excluded)) == having, key


def test_the_docs_list_every_id_under_its_stage():
    page = (ROOT / "docs" / "findings.md").read_text("utf-8")
    rows = dict(re.findall(r"^\| `(\w+)` \| .* \| (.*) \|$", page, re.M))
    pipelines = set(map(pipeline_for, FORMATS))
    assert set(rows) == {stage for each in pipelines for stage in each.ladder.stages}
    for mistake in (mistake for each in pipelines for mistake in each.mistakes.values()):
        assert (f"`{mistake.id}`" in rows[mistake.stage]) == bool(mistake.advice)


def test_no_file_but_a_formats_own_tests_its_name():
    names = "|".join(map(re.escape, FORMATS))
    for path in (ROOT / "purert").rglob("*.py"):
        assert not re.search(
            rf'(==|!=|in \(|startswith\() ?"({names})"', path.read_text("utf-8")
        ), path
