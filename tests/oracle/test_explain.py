import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purert import explain, render
from purert.limits import MAX_DEPTH
from purert.loading.scenes import scene_of
from purert.loading.settings import Settings
from purert.pipelines import random_document
from purert.scene_parser import FORMATS
from tests.support.scenes import SCENES, SCN_HEADER, SURFACE, from_text

VARIANTS = [
    {},
    {"conventions": {"samples": 2, "gamma": 2.2, "shading": "gouraud"}},
    {"conventions": {"pixel": "corner", "shading": "phong", "falloff": "linear"}},
    {"show": "normal"},
    {"show": "depth"},
]


@cache
def drawn(format, seed, variant):
    scene = scene_of(random_document(format, seed), Settings(size=(12, 9), **VARIANTS[variant]))
    return scene, render(scene)


def adds_up(ray):
    if ray.hit is None:
        return True
    terms = [ray.hit.ambient, *(term.colour for term in (*ray.lights, *ray.bounces))]
    further = [bounce for bounce in ray.bounces if bounce.ray]
    return ray.colour == pytest.approx(
        [sum(channel) for channel in zip(*terms, strict=True)]
    ) and all(
        adds_up(b.ray)
        and b.colour == tuple(w * c for w, c in zip(b.weight, b.ray.colour, strict=True))
        for b in further
    )


@settings(max_examples=40)
@given(st.sampled_from(list(FORMATS)), st.integers(0, 30), st.integers(0, 4))
def test_it_always_equals_the_rendered_pixel(format, seed, variant):
    scene, image = drawn(format, seed, variant)
    for x, y in ((x, y) for x in range(1, 12, 2) for y in range(0, 9, 2)):
        pixel = explain(scene, x, y)
        assert pixel.bytes == image.pixel(x, y)
        if format in ("scn", "rt2", "cli", "nff") and variant < 3:
            assert all(map(adds_up, pixel.rays))


def test_a_ray_tree_worked_out_by_hand(purert_command, folder):
    lights = "light 0 0 0 0.5 0.5 0.5\nlight 0 4 0\nlight 0 0 -9\n"
    (folder / "a.cli").write_text(f"{lights}{SURFACE}sphere 0 0 -4 1\nsphere 0 2 -1.5 0.5\n")
    words = ["explain", "a.cli", 0, 0, "--size", "1x1"]
    pixel = json.loads(purert_command(*words, "--json")[1])
    (ray,) = pixel["rays"]
    assert ray["hit"]["object"] == {"shape": "sphere", "file": "a.cli", "line": 5, "time": 3}
    assert (ray["hit"]["point"], ray["hit"]["normal"]) == ([0, 0, -3], [0, 0, 1])
    lit, blocked, behind = ray["lights"]
    assert (lit["colour"], blocked["cosine"], behind["cosine"]) == (
        [0.4, 0.25, 0.125],
        pytest.approx(0.6),
        -1,
    )
    assert [(b["line"], b["time"]) for b in blocked["blocked_by"]] == [(6, pytest.approx(2))]
    assert pixel["bytes"] == [127, 89, 57]
    text = purert_command(*words)[1]
    assert "blocked by sphere a.cli:6 at time 2\n" in text and text.endswith("bytes 127 89 57\n")
    assert purert_command("explain", "a.cli", 300, 0)[0] == 2


def test_every_triangle_over_a_pixel_is_listed(purert_command):
    text = purert_command("explain", SCENES / "triangles" / "13-hidden-faces.txt", 300, 250)[1]
    assert "13-hidden-faces.txt:2 at depth -135: hidden" in text  # 540 pixels for 200 units
    assert "at depth 0: shown" in text and text.endswith("bytes 45 225 75\n")


def test_total_internal_reflection_is_named(purert_command):
    assert (
        "total internal reflection"
        in purert_command("explain", SCENES / "rt2" / "24-bubble.rt2", 60, 30)[1]
    )


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_the_greatest_depth_between_two_mirrors(flags, purert_command, folder):
    text = SCN_HEADER + "plane 2 0 0 1 0 1 0.01 0 0\nplane -2 0 0 1 0 1 0.01 0 0\n"
    (folder / "a.scn").write_text(text)
    assert purert_command("explain", "a.scn", 8, 6, "--depth", MAX_DEPTH, *flags)[0] == 0
    assert explain(from_text(text, depth=100), 8, 6).colour[0] == pytest.approx(101 * 0.002)
