import shlex

import pytest

from purert import load_scene, render
from purert.loading.settings import Settings
from purert.pictures.image import ppm_parts
from purert.viewer import state
from purert.zbuffer import rotate
from tests.support.scenes import SCENES

PATH = str(SCENES / "solids.txt")
START = state.first_view(PATH, load_scene(PATH), Settings(size=(40, 30)))


def after(*events):
    view = START
    for event in events:
        view = state.update(view, event)
    return view


@pytest.mark.parametrize(
    ("keys", "axis", "sign"),
    [("right d", 0, 1), ("left a", 0, -1), ("down s", 1, 1), ("up w", 1, -1)],
)
def test_keys_move_the_near_side_their_own_way(keys, axis, sign):
    for key in keys.split():
        assert rotate((0, 0, -1), *after(state.KEYS[key]).rotation)[axis] * sign > 0


@pytest.mark.parametrize(
    "events",
    [
        [],
        [state.Turn(200.5, -30), state.SetAmbient((10.0, 200.0, 30.0)), state.SetShading("phong")],
        [state.AddLight(), state.ColourLight((255.0, 0.0, 0.0)), state.AimLight(-60, 20)],
        [state.AimLight(30, 10), state.AddLight()],
        [state.ColourLight((0.0, 99.0, 0.0))],
        [state.RemoveLight(), state.RemoveLight(), state.AimLight(1, 1), state.SelectLight(4)],
    ],
)
def test_the_command_line_draws_the_view(events, purert_command, folder):
    view = after(*events)
    assert purert_command(*shlex.split(state.command_of(view))[1:]) == (0, "", "")
    image = render(state.scene_of(view))
    assert (folder / "solids.ppm").read_bytes() == b"".join(ppm_parts(image))
    assert (image == render(state.scene_of(START))) == (not events)


def test_lights_are_added_aimed_and_removed():
    view = after(state.AddLight(), state.AimLight(90, 0), state.SelectLight(0), state.RemoveLight())
    assert [light.direction for light in view.lights] == [(1, 0, 0)]
    assert state.aim_of(view.lights[0]) == state.AimLight(90, 0)


def test_reset_undoes_everything():
    assert (
        after(state.Turn(5, 5), state.AddLight(), state.SetShading("phong"), state.Reset()) == START
    )
