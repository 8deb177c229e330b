"""The right pictures of one scene, each drawn only once."""

from collections.abc import Callable

from attrs import evolve

from purert.camera import Size
from purert.conventions import Conventions
from purert.pictures.image import Image
from purert.renderer import render
from purert.scene_parser import AnyScene

MOST_PIXELS = 2**23  # that are kept, besides the first picture and the newest

Key = tuple[Size, Conventions]


class Gallery:
    """Call it with the scene at any size and under any conventions."""

    def __init__(
        self, jobs: int | None, draw: Callable[[AnyScene, int | None], Image] = render
    ) -> None:
        self.jobs, self._draw = jobs, draw
        self.pictures: dict[Key, Image] = {}

    def __call__(self, scene: AnyScene) -> Image:
        # These conventions change what is tolerated, and no pixel.
        drawn = evolve(
            scene.conventions, border=0, epsilon="automatic", samples=scene.conventions.grid
        )
        if (key := (scene.size, drawn)) not in self.pictures:
            self.keep(key, self._draw(scene, self.jobs))
        return self.pictures[key]

    def keep(self, key: Key, picture: Image) -> None:
        self.pictures[key] = picture
        between = list(self.pictures)[1:-1]
        while between and sum(w * h for (w, h), _ in between) > MOST_PIXELS:
            del self.pictures[between.pop(0)]
