"""The Tk window: it turns input into changes of the view, and shows the result."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tkinter import filedialog, messagebox, ttk

from attrs import evolve

from purert.conventions import CONVENTIONS
from purert.errors import PurertError
from purert.pictures.files import check_image_path, save_image
from purert.pictures.image import ppm_parts
from purert.renderer import render
from purert.viewer import state
from purert.viewer.painter import Painter, Painting
from purert.zbuffer.model import TriangleScene

DEGREES_PER_PIXEL = 0.5
POLL_MILLISECONDS = 15
_CHANNELS = (("Red", 0, 255), ("Green", 0, 255), ("Blue", 0, 255))


class Sliders:
    """Labelled sliders that report all their values when the user moves one."""

    def __init__(
        self, parent: tk.Misc, ranges: Sequence[tuple[str, int, int]], moved: Callable[..., None]
    ) -> None:
        self._values = [tk.DoubleVar(parent) for _ in ranges]
        self._readouts = []
        self.scales = []
        for (name, low, high), value in zip(ranges, self._values, strict=True):
            row = ttk.Frame(parent)
            row.pack(fill="x")
            ttk.Label(row, text=name, width=9).pack(side="left")
            scale = ttk.Scale(row, from_=low, to=high, variable=value, length=150, takefocus=False)
            scale.configure(command=lambda _: moved(*(float(round(v.get())) for v in self._values)))
            scale.pack(side="left")
            readout = ttk.Label(row, width=4, anchor="e")
            readout.pack(side="left")
            self.scales.append(scale)
            self._readouts.append(readout)

    def show(self, numbers: Sequence[float]) -> None:
        for value, readout, number in zip(self._values, self._readouts, numbers, strict=True):
            value.set(number)
            readout.configure(text=str(round(number)))


class Window:
    def __init__(self, root: tk.Tk, view: state.View, load: Callable[[str], TriangleScene]) -> None:
        self.root, self.view, self._load = root, view, load
        self.painting: Painting | None = None
        self._painter = Painter()
        self._pointer = (0, 0)
        self.command = tk.StringVar(root)
        self._shading = tk.StringVar(root)
        self._lay_out()
        self.canvas.bind("<Key>", self._key)
        self.canvas.bind("<Button-1>", self._press)
        self.canvas.bind("<B1-Motion>", self._drag)
        self.canvas.bind("<Enter>", lambda _: self.canvas.focus_set())
        self.canvas.bind("<Destroy>", self._closed)
        self.canvas.focus_set()
        self._show_view()
        self._poll()

    def _lay_out(self) -> None:
        footer = ttk.Frame(self.root, padding=6)
        footer.pack(side="bottom", fill="x")
        ttk.Button(footer, text="Copy", command=self._copy, takefocus=False).pack(side="right")
        ttk.Entry(footer, textvariable=self.command, state="readonly").pack(fill="x", expand=True)
        panel = ttk.Frame(self.root, padding=6)
        panel.pack(side="right", fill="y")
        width, height = state.scene_of(self.view).size
        self.canvas = tk.Canvas(self.root, width=width, height=height, highlightthickness=0)
        self.canvas.pack(side="left", anchor="n")
        self._picture = self.canvas.create_image(0, 0, anchor="nw")
        self.buttons: dict[str, ttk.Button] = {}

        def section(title: str) -> ttk.LabelFrame:
            frame = ttk.LabelFrame(panel, text=title, padding=6)
            frame.pack(fill="x", pady=4)
            return frame

        def buttons(parent: tk.Misc, actions: dict[str, Callable[[], None]]) -> None:
            row = ttk.Frame(parent)
            row.pack(fill="x", pady=4)
            for text, action in actions.items():
                self.buttons[text] = ttk.Button(row, text=text, command=action, takefocus=False)
                self.buttons[text].pack(side="left", expand=True, fill="x")

        change = self.change
        buttons(
            panel, {"Open": self._open, "Save": self._save, "Reset": lambda: change(state.reset)}
        )
        frame = section("Shading")
        for name in CONVENTIONS["shading"].words:
            choice = ttk.Radiobutton(frame, text=name.title(), value=name, variable=self._shading)
            choice.configure(command=lambda: change(evolve, shading=self._shading.get()))
            choice.pack(side="left", expand=True)
        self.ambient = Sliders(section("Ambient"), _CHANNELS, lambda *c: change(evolve, ambient=c))
        frame = section("Lights")
        self.lights = tk.Listbox(frame, height=5, exportselection=False, takefocus=False)
        self.lights.pack(fill="x")
        self.lights.bind("<<ListboxSelect>>", self._select)
        actions = {"Add": state.with_new_light, "Remove": state.without_light}
        buttons(frame, {name: partial(change, action) for name, action in actions.items()})
        angles = (("Azimuth", -180, 180), ("Elevation", -90, 90))
        self.aim = Sliders(frame, angles, self._aim)
        self.colour = Sliders(frame, _CHANNELS, lambda *c: change(state.with_light, colour=c))
        ttk.Label(panel, text="Turn with the arrows, WASD or the mouse.").pack(pady=6)

    def change(self, how: Callable[..., state.View], *given: object, **named: object) -> None:
        self.view = how(self.view, *given, **named)
        self._show_view()
        self.canvas.focus_set()

    def _aim(self, azimuth: float, elevation: float) -> None:
        self.change(state.with_light, direction=state.direction_of(azimuth, elevation))
        self.aim.show((azimuth, elevation))  # read back from a rounded direction, they would jitter

    def _show_view(self) -> None:
        view = self.view
        self._painter.want(view)
        self.root.title(f"purert: {Path(view.path).name}")
        self.command.set(state.command_of(view))
        self._shading.set(view.shading)
        self.ambient.show(view.ambient)
        self.lights.delete(0, "end")
        for number, light in enumerate(view.lights, 1):
            self.lights.insert("end", "Light {}: {:g}, {:g}, {:g}".format(number, *light.colour))
        for scale in self.aim.scales + self.colour.scales:
            scale.state(["!disabled" if view.lights else "disabled"])
        if view.lights:
            self.lights.selection_set(view.selected)
            self.lights.see(view.selected)
            self.aim.show(state.aim_of(view.lights[view.selected]))
            self.colour.show(view.lights[view.selected].colour)

    def _poll(self) -> None:
        if painting := self._painter.newest():
            self.painting = _, coarse, image = painting
            photo = tk.PhotoImage(master=self.root, data=b"".join(ppm_parts(image)), format="ppm")
            self._photo = photo.zoom(coarse)  # Tk drops a picture that Python does not hold
            self.canvas.itemconfigure(self._picture, image=self._photo)
        self._polling = self.root.after(POLL_MILLISECONDS, self._poll)

    def _closed(self, _: object) -> None:
        self.root.after_cancel(self._polling)
        self._painter.want(None)

    def _key(self, event: "tk.Event[tk.Canvas]") -> None:
        if turn := state.KEYS.get(event.keysym.lower()):
            self.change(state.turned, *turn)

    def _press(self, event: "tk.Event[tk.Canvas]") -> None:
        self._pointer = event.x, event.y

    def _drag(self, event: "tk.Event[tk.Canvas]") -> None:
        (x, y), self._pointer = self._pointer, (event.x, event.y)
        self.change(state.turned, *(DEGREES_PER_PIXEL * n for n in (event.x - x, event.y - y)))

    def _select(self, _: object) -> None:
        for number in range(len(self.view.lights)):
            if self.lights.selection_includes(number):
                self.change(evolve, selected=number)
                return

    def _copy(self) -> None:
        self.root.clipboard_clear()
        self.root.clipboard_append(self.command.get())

    def _open(self) -> None:
        if path := filedialog.askopenfilename(initialdir=Path(self.view.path).parent):
            try:
                self.change(state.opened, path, self._load(path))
            except PurertError as error:
                messagebox.showerror("Cannot open it", str(error))

    def _save(self) -> None:
        name = Path(self.view.path).stem + ".ppm"
        if path := filedialog.asksaveasfilename(initialfile=name, defaultextension=".ppm"):
            try:
                check_image_path(Path(path))
                save_image(path, render(state.scene_of(self.view), jobs=1))
            except PurertError as error:
                messagebox.showerror("Cannot save it", str(error))
