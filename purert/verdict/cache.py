"""The right pictures of one scene, each drawn only once."""

from collections.abc import Callable

from attrs import evolve

from purert.camera import Size
from purert.conventions import Conventions
from purert.pictures.image import Image
from purert.renderer import render
from purert.scene_parser import AnyScene
from purert.verdict.estimate import Estimate, Sampling, estimate
from purert.verdict.statistics import picture_of
from purert.verdict.tracer import sampling_of
from purert.world_base import Scene

MOST_PIXELS = 2**23  # that are kept, besides the first picture and the newest

Key = tuple[Size, Conventions]


class Gallery:
    """Call it with the scene at any size and under any conventions."""

    def __init__(
        self,
        jobs: int | None,
        draw: Callable[[AnyScene, int | None], Image] = render,
        sample: Callable[[Sampling, int | None], Estimate] = estimate,
    ) -> None:
        self.jobs, self._draw, self._sample = jobs, draw, sample
        self._estimates: dict[Key, Estimate] = {}
        self.pictures: dict[Key, Image] = {}

    def __call__(self, scene: AnyScene) -> Image:
        if isinstance(scene, Scene) and scene.is_random:
            return picture_of(sampling_of(scene), self.estimate(scene))
        if (key := _key(scene)) not in self.pictures:
            self.keep(key, self._draw(scene, self.jobs))
        return self.pictures[key]

    def estimate(self, scene: Scene) -> Estimate:
        if (key := _key(scene)) not in self._estimates:
            self._estimates[key] = self._sample(sampling_of(scene), self.jobs)
        return self._estimates[key]

    def keep(self, key: Key, picture: Image) -> None:
        self.pictures[key] = picture
        between = list(self.pictures)[1:-1]
        while between and sum(w * h for (w, h), _ in between) > MOST_PIXELS:
            del self.pictures[between.pop(0)]


def _key(scene: AnyScene) -> Key:
    """Some conventions change what is tolerated, and no pixel."""
    conventions = scene.conventions
    return scene.size, evolve(conventions, border=0, epsilon="automatic", samples=conventions.grid)
