"""The right pictures of one scene, each drawn only once."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from threading import RLock
from typing import Any

from attrs import evolve

from purert.pictures.image import Image
from purert.pipeline import Pipeline
from purert.scene_parser import AnyScene
from purert.system.pool import Progress, no_progress
from purert.verdict.estimate import Estimate, estimate
from purert.verdict.statistics import picture_of

MOST_PIXELS = 2**23  # that are kept, besides the first picture and the newest
Key = tuple[Any, ...]  # it starts with the size


Bar = Callable[[int], AbstractContextManager[Progress]]  # given a count of rows


def no_bar(rows: int) -> AbstractContextManager[Progress]:
    return nullcontext(no_progress)


class PictureCache:
    """Ask it for the scene at any size and under any conventions."""

    def __init__(self, jobs: int | None = 1, bar: Bar = no_bar) -> None:
        self.jobs, self._bar = jobs, bar
        self.pictures: dict[Key, Image] = {}
        self._estimates: dict[Key, Estimate] = {}

    def picture(self, pipeline: Pipeline, scene: AnyScene) -> Image:
        if sampling := pipeline.sampling(scene):
            return picture_of(sampling, self.estimate(pipeline, scene))
        if (key := key_of(scene)) not in self.pictures:
            with self._bar(scene.size[1]) as progress:
                self.keep(key, pipeline.draw(scene, self.jobs, progress, None))
        return self.pictures[key]

    def estimate(self, pipeline: Pipeline, scene: AnyScene) -> Estimate:
        sampling = pipeline.sampling(scene)
        assert sampling
        key = key_of(evolve(scene, conventions=evolve(scene.conventions, gamma=1.0)))
        with _SAMPLING:
            if key not in self._estimates:
                with self._bar(scene.size[1]) as progress:
                    self._estimates[key] = estimate(sampling, self.jobs, progress)
        return self._estimates[key]

    def keep(self, key: Key, picture: Image) -> None:
        self.pictures[key] = picture
        between = list(self.pictures)[1:-1]
        while between and sum(w * h for (w, h), *_ in between) > MOST_PIXELS:
            del self.pictures[between.pop(0)]


_SAMPLING = RLock()  # so that two students' threads never have the same random rays traced


def key_of(scene: AnyScene) -> Key:
    """Some conventions change what is tolerated, and no pixel."""
    conventions = scene.conventions
    return scene.size, evolve(conventions, border=0, epsilon="automatic", samples=conventions.grid)
