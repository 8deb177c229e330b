import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from purert import load_scene
from purert.loading.settings import Settings
from purert.viewer import painter, state
from tests.support.scenes import SCENES

MODEL = SCENES / "solids.txt"


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_the_real_window_on_a_virtual_screen(folder, purert_command):
    pytest.importorskip("tkinter")
    driver = [
        sys.executable,
        Path(__file__).with_name("drive_window.py"),
        MODEL,
        SCENES / "blocks.txt",
        "saved.ppm",
    ]
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": ":" + screen.stdout.readline().strip()}
            run = subprocess.run(
                driver, env=os.environ | display, capture_output=True, text=True, timeout=120
            )
        finally:
            screen.terminate()
    assert (run.returncode, run.stderr) == (0, "")
    assert (
        "--rotate 15 -25 --light -1 0 0 60 90 255 --ambient 40 128 128 --shading phong"
        in run.stdout
    )
    purert_command(*shlex.split(run.stdout)[1:])
    assert (folder / "saved.ppm").read_bytes() == (folder / "solids.ppm").read_bytes()


def test_stale_views_are_never_drawn(monkeypatch):
    drawn = []
    artist = painter.Painter()
    views = [state.first_view("m", load_scene(MODEL), Settings(rotate=(k, 0))) for k in range(50)]

    def render(scene, *_, **__):
        drawn.append((scene.rotation[0], scene.size))
        if len(drawn) == 1:  # a key is held while the first frame is drawn
            for view in views[1:]:
                artist.want(view)

    monkeypatch.setattr(painter, "render", render)
    artist.want(views[0])
    for _ in range(3000):
        if len(drawn) < 3:
            time.sleep(0.01)
    artist.want(None)
    assert drawn == [(0, (300, 300)), (49, (300, 300)), (49, (600, 600))]


def test_without_tk_it_says_so(purert_command, monkeypatch):
    monkeypatch.setitem(sys.modules, "tkinter", None)
    status, _, errors = purert_command("view", MODEL)
    assert status == 2 and "needs Tk" in errors


@pytest.mark.skipif(sys.platform != "linux", reason="only X11 can be without a display")
def test_without_a_display_it_says_so(purert_command, monkeypatch):
    pytest.importorskip("tkinter")
    monkeypatch.delenv("DISPLAY", raising=False)
    status, _, errors = purert_command("view", MODEL)
    assert status == 2 and "needs a display" in errors
