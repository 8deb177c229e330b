"""Drawing in the background, so that the window never waits and stale views are never drawn."""

import threading
from contextlib import suppress
from queue import SimpleQueue

from purert.pictures.image import Image
from purert.renderer import render
from purert.viewer.state import View, coarseness, scene_of

SETTLING_SECONDS = 0.12  # longer than the gap between the repeats of a held key

Painting = tuple[View, int, Image]  # the view, the coarseness, the picture


class _StaleError(Exception):
    pass


class Painter:
    """Draws the newest view coarsely at once, and in full when no newer one has come."""

    def __init__(self) -> None:
        self._wanted: View | None = None
        self._changed = threading.Event()
        self._done: SimpleQueue[Painting] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def want(self, view: View | None) -> None:
        """None ends the thread."""
        self._wanted = view
        self._changed.set()

    def newest(self) -> Painting | None:
        painting = None
        while not self._done.empty():
            painting = self._done.get()
        return painting

    def _work(self) -> None:
        while self._changed.wait():
            self._changed.clear()
            if (view := self._wanted) is None:
                return
            coarse = coarseness(view)
            self._done.put((view, coarse, render(scene_of(view, coarse), jobs=1)))
            if not self._changed.wait(SETTLING_SECONDS):
                with suppress(_StaleError):
                    self._done.put((view, 1, render(scene_of(view), 1, self._give_way)))

    def _give_way(self, rows: int) -> None:
        if self._changed.is_set():
            raise _StaleError
