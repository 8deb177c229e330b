"""Checking pictures against a scene file: the calls that `purert check` and tests share."""

from collections.abc import Callable, Iterable
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import asdict, evolve

from purert.camera import Size
from purert.checking.accepting import Entry, accepted
from purert.checking.choosing import best_scene, noted
from purert.checking.diagnosing import diagnosed
from purert.conventions import parse_accepted
from purert.errors import PurertError
from purert.loading.flags import flags_of
from purert.loading.scenes import load_with_sources, ready, scene_of, scenes_named
from purert.loading.settings import Settings, framed
from purert.pictures.files import decode_picture, read_picture
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken, Candidate
from purert.pipelines import pipeline_of
from purert.scene_parser import FORMATS, AnyScene
from purert.system.quoting import command_line
from purert.verdict.cache import Bar, PictureCache, no_bar
from purert.verdict.judging import Judge
from purert.verdict.terms import Terms
from purert.verdict.verdict import Verdict

Picture = str | PathLike[str] | bytes | Image


def checked(
    judge: Judge, candidate: Candidate | Broken, name: str, told: Callable[[Verdict], object] = bool
) -> Verdict:
    """A picture's verdict with its findings. `told` hears of the verdict as soon as it is known."""
    entry = Entry(judge, candidate, name)
    chosen, (verdict,) = accepted([entry])
    if not (verdict.passed or verdict.score or chosen.keys() <= set(judge.terms.accept)):
        # A fair reading may mimic part of a bug, so it counts only if it makes the picture pass.
        chosen = {key: value for key, value in chosen.items() if key in judge.terms.accept}
        verdict = entry.under(chosen).verdict()
    told(verdict)
    return diagnosed(entry.under(chosen), verdict)


def with_explain_command(verdict: Verdict, path: str, settings: Settings, size: Size) -> Verdict:
    """`path` and `settings` load the scene, at this size."""
    if not verdict.worst:
        return verdict
    if verdict.scene.size != size:
        settings = evolve(settings, size=verdict.scene.size)
    settings = evolve(settings, conventions={**settings.conventions, **dict(verdict.accepted)})
    flags, worst = flags_of(framed(settings, verdict.scene)), verdict.worst[0]
    words = ["purert", "explain", path, str(worst.x), str(worst.y), *flags]
    return evolve(verdict, explain_command=command_line(words))


def check(
    scene: str | PathLike[str] | AnyScene,
    picture: Picture,
    *,
    allow: int = 0,
    jobs: int | None = None,
    accept: str | Iterable[str] = (),
    mask: Picture | None = None,
    **settings: Any,
) -> Verdict:
    """Judge a picture: a file's path, a file's bytes or an `Image`. A passing verdict is true.

    `scene` is a loaded scene, or a path with the keywords of `load_scene`. Any value of the
    conventions in `accept` passes, and what is white in `mask` is not judged.
    """
    terms = Terms(allow, None if mask is None else read_mask(mask), parse_accepted(accept))
    if isinstance(scene, str | PathLike):
        return Checker(str(scene), Settings(**settings), terms, jobs).verdict(picture)
    if settings:
        raise TypeError(f"{', '.join(settings)} must be given to load_scene, which made this scene")
    judge = Judge(pipeline_of(scene), ready(scene), terms, PictureCache(jobs))
    verdict = checked(judge, *_candidate(picture, judge.wanted_size))
    return with_explain_command(verdict, scene.place.file, _settings_behind(scene), scene.size)


class Checker:
    """Pictures of the scene that a name stands for. Its right picture is drawn only once."""

    def __init__(
        self, name: str, settings: Settings, terms: Terms, jobs: int | None, bar: Bar = no_bar
    ) -> None:
        self.name, self.settings = name, settings

        @cache
        def judge_of(path: str) -> tuple[Judge, list[Path]]:
            document, sources = load_with_sources(path, settings.format)
            scene = scene_of(document, settings)
            return Judge(pipeline_of(scene), scene, terms, PictureCache(jobs, bar)), sources

        self._judge_of = judge_of
        self.first, self.sources = judge_of(scenes_named(name)[0])

    def verdict(self, picture: Picture, told: Callable[[Verdict], object] = bool) -> Verdict:
        candidate, name = _candidate(picture, self.first.wanted_size)
        path = best_scene(self.name, candidate, self.settings)
        verdict = noted(checked(self._judge_of(path)[0], candidate, name, told), self.name, path)
        return with_explain_command(verdict, path, self.settings, self.first.scene.size)


def explain(scene: AnyScene, x: int, y: int) -> Any:
    """All that goes into the pixel in column x and row y, counted from 0 at the top left."""
    width, height = scene.size
    if not (0 <= x < width and 0 <= y < height):
        raise PurertError(
            f"pixel ({x}, {y}) is outside the picture; "
            f"expected x from 0 to {width - 1} and y from 0 to {height - 1}"
        )
    return pipeline_of(scene).trace(scene, x, y)


def read_mask(picture: Picture) -> Image:
    candidate, name = _candidate(picture)
    if isinstance(candidate, Broken):
        raise PurertError(f"{name}: this is no mask. {candidate.problem}")
    return candidate.image


def _candidate(picture: Picture, size: Size | None = None) -> tuple[Candidate | Broken, str]:
    if isinstance(picture, Image):
        return Candidate(picture), "picture"
    if isinstance(picture, bytes):
        return decode_picture(picture, "picture", size), "picture"
    return read_picture(picture, size), str(picture)


def _settings_behind(scene: AnyScene) -> Settings:
    """Settings that turn a scene's file into this scene."""
    usual = asdict(FORMATS[scene.format].conventions, recurse=False)
    chosen = {k: v for k, v in asdict(scene.conventions, recurse=False).items() if v != usual[k]}
    own = {name: getattr(scene, field) for name, field in pipeline_of(scene).settings.items()}
    return Settings(format=scene.format, size=scene.size, conventions=chosen, **own)
