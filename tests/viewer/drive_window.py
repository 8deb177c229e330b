"""Uses the real window as a person would. It is a program, as Tk ends any process whose screen goes."""

import sys
import time
import tkinter
from tkinter import filedialog, messagebox

from attrs import evolve

from purert import load_scene, render
from purert.loading.settings import Settings
from purert.viewer import state
from purert.viewer.window import Window


def main(first, second, saved):
    root = tkinter.Tk()
    window = Window(
        root, state.first_view(first, load_scene(first), Settings(size=(240, 240))), load_scene
    )

    def settle():
        deadline = time.monotonic() + 60
        while window.painting is None or window.painting[:2] != (window.view, 1):
            assert time.monotonic() < deadline
            root.update()
            time.sleep(0.01)
        on_screen = window.canvas.itemcget("all", "image")
        expected = render(state.scene_of(window.view), jobs=1)
        for at in range(0, 240, 20):
            assert tuple(root.tk.call(on_screen, "get", at, at)) == expected.pixel(at, at)

    settle()
    window.canvas.focus_force()
    root.update()
    for key in ["Right"] * 3 + ["w"]:
        window.canvas.event_generate(f"<KeyPress-{key}>")
    window.canvas.event_generate("<Button-1>", x=10, y=10)
    window.canvas.event_generate("<B1-Motion>", x=30, y=50)
    assert window.view.rotation == (15, -25)
    window.ambient.scales[0].set(40)
    window.buttons["Add"].invoke()
    window.aim.scales[0].set(-90)
    window.colour.scales[2].set(255)
    window.change(evolve, shading="phong")
    settle()
    print(window.command.get())

    filedialog.asksaveasfilename = lambda **_: saved
    window.buttons["Save"].invoke()
    window.buttons["Remove"].invoke()
    assert len(window.view.lights) == window.lights.size() == 1
    window.buttons["Reset"].invoke()
    assert window.view.rotation == (0, 0)

    complaints = []
    messagebox.showerror = lambda title, message: complaints.append(message)
    for path in (saved, second):
        filedialog.askopenfilename = lambda path=path, **_: path
        window.buttons["Open"].invoke()
    assert len(complaints) == 1 and "this is an image" in complaints[0]
    assert window.view.path == second
    settle()
    root.destroy()


if __name__ == "__main__":
    main(*sys.argv[1:])
