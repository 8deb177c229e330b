import shlex

import pytest
from attrs import evolve

from purert import load_scene, render
from purert.loading.settings import Settings
from purert.pictures.image import ppm_parts
from purert.viewer import state
from purert.zbuffer import rotate
from tests.support.scenes import SCENES

PATH = str(SCENES / "solids.txt")
START = state.first_view(PATH, load_scene(PATH), Settings(size=(40, 30)))


ADDED = state.with_new_light(START)


def aimed(view, *angles):
    return state.with_light(view, direction=state.direction_of(*angles))


@pytest.mark.parametrize(
    ("keys", "axis", "sign"),
    [("right d", 0, 1), ("left a", 0, -1), ("down s", 1, 1), ("up w", 1, -1)],
)
def test_keys_move_the_near_side_their_own_way(keys, axis, sign):
    for key in keys.split():
        assert rotate((0, 0, -1), *state.turned(START, *state.KEYS[key]).rotation)[axis] * sign > 0


@pytest.mark.parametrize(
    "view",
    [
        START,
        evolve(state.turned(START, 200.5, -30), ambient=(10.0, 200.0, 30.0), shading="phong"),
        aimed(state.with_light(ADDED, colour=(255.0, 0.0, 0.0)), -60, 20),
        state.with_new_light(aimed(START, 30, 10)),
        state.with_light(START, colour=(0.0, 99.0, 0.0)),
        aimed(state.without_light(state.without_light(START)), 1, 1),
    ],
)
def test_the_command_line_draws_the_view(view, purert_command, folder):
    assert purert_command(*shlex.split(state.command_of(view))[1:]) == (0, "", "")
    image = render(state.scene_of(view))
    assert (folder / "solids.ppm").read_bytes() == b"".join(ppm_parts(image))
    assert (image == render(state.scene_of(START))) == (view is START)


def test_lights_are_added_aimed_and_removed():
    view = state.without_light(evolve(aimed(ADDED, 90, 0), selected=0))
    assert [light.direction for light in view.lights] == [(1, 0, 0)]
    assert state.aim_of(view.lights[0]) == (90, 0)


def test_reset_undoes_everything():
    assert state.reset(evolve(state.turned(ADDED, 5, 5), shading="phong")) == START
