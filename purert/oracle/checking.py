"""Checking picture files against a scene file: the calls that `purert check` and tests share."""

import shlex
from collections.abc import Callable
from functools import lru_cache
from os import PathLike
from typing import Any

from attrs import asdict, evolve

from purert.camera import Size
from purert.conventions import DEFAULTS
from purert.loading.flags import flags_of
from purert.loading.scenes import load_scene
from purert.loading.settings import Settings
from purert.oracle.verdict import Verdict, judge
from purert.pictures.files import decode_picture, read_picture
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken, Candidate
from purert.renderer import render
from purert.scene_parser import AnyScene
from purert.world_base import Scene

Picture = str | PathLike[str] | bytes | Image


class Checker:
    """Judges any number of pictures of one scene, and traces it only once for each size.

    `path` and `settings` say how the scene was loaded, for the `explain` command of a verdict.
    """

    def __init__(
        self,
        scene: AnyScene,
        path: str,
        settings: Settings,
        allow: int = 0,
        jobs: int | None = None,
        draw: Callable[[AnyScene, int | None], Image] = render,
    ) -> None:
        self._scene, self._path, self._settings = scene, path, settings
        self._allow, self._jobs = allow, jobs

        @lru_cache(maxsize=8)
        def at_size(size: Size) -> Image:
            return draw(evolve(scene, size=size), jobs)

        self._at_size = at_size

    def check(self, candidate: Candidate | Broken, name: str, diagnosed: bool = True) -> Verdict:
        verdict = judge(
            self._scene,
            candidate,
            name,
            allow=self._allow,
            jobs=self._jobs,
            reference=lambda scene: self._at_size(scene.size),
            diagnosed=diagnosed,
        )
        if not verdict.worst:
            return verdict
        judged, settings, worst = verdict.scene, self._settings, verdict.worst[0]
        if judged.size != self._scene.size:
            settings = evolve(settings, size=judged.size)
        if not isinstance(judged, Scene):
            settings = evolve(settings, place=judged.placement, background=judged.background)
        words = ["purert", "explain", self._path, str(worst.x), str(worst.y), *flags_of(settings)]
        return evolve(verdict, explain_command=shlex.join(words))


def check(
    scene: str | PathLike[str] | AnyScene,
    picture: Picture,
    *,
    allow: int = 0,
    jobs: int | None = None,
    **settings: Any,
) -> Verdict:
    """Judge a picture: a file's path, a file's bytes or an `Image`. A passing verdict is true.

    `scene` is a loaded scene, or a path with the keywords of `load_scene`.
    """
    if isinstance(scene, str | PathLike):
        loaded = load_scene(scene, **settings)
        checker = Checker(loaded, str(scene), Settings(**settings), allow, jobs)
    elif settings:
        raise TypeError(f"{', '.join(settings)} must be given to load_scene, which made this scene")
    else:
        checker = Checker(scene, scene.place.file, _settings_behind(scene), allow, jobs)
    if isinstance(picture, Image):
        return checker.check(Candidate(picture), "picture")
    if isinstance(picture, bytes):
        return checker.check(decode_picture(picture, "picture"), "picture")
    return checker.check(read_picture(picture), str(picture))


def _settings_behind(scene: AnyScene) -> Settings:
    """Settings that turn a scene's file into this scene."""
    usual = asdict(DEFAULTS[scene.format], recurse=False)
    chosen = {k: v for k, v in asdict(scene.conventions, recurse=False).items() if v != usual[k]}
    shared = Settings(format=scene.format, size=scene.size, conventions=chosen, show=scene.show)
    if isinstance(scene, Scene):
        return evolve(shared, depth=scene.depth)
    return evolve(shared, rotate=scene.rotation, lights=scene.more_lights)
