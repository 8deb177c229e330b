"""Rasterisers with perspective, clipping, textures and blending."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.conventions import CONVENTIONS
from purert.explaining import fragment_list
from purert.physics import Texture
from purert.pictures.image import Image, Row
from purert.pipeline import Pipeline
from purert.raster.bands import Band, bands_of
from purert.raster.fragments import paint, steps_for
from purert.raster.model import RasterScene
from purert.scene_parser.illinois_raster import check_samples
from purert.system.pool import Progress, gathered
from purert.verdict.raster import reference
from purert.verdict.straightness import ragged

POOL_SAMPLES = 40_000  # with fewer, starting workers costs more than it saves


def _draw(scene: RasterScene, jobs: int | None, progress: Progress, method: str | None) -> Image:
    jobs = jobs if scene.size[0] * scene.size[1] * scene.fsaa**2 >= POOL_SAMPLES else 1
    bands = bands_of(scene)
    start = partial(_band_task, evolve(scene, primitives=()), bands)
    painted = gathered(
        start, range(len(bands)), jobs, lambda at: progress(len(bands[at][0])), method
    )
    return Image.from_rows(scene.size, [row for band in painted for row in band])


def _band_task(scene: RasterScene, bands: list[Band]) -> Callable[[int], list[Row]]:
    steps, columns = steps_for(scene), range(scene.size[0])
    return lambda at: paint(steps, scene, bands[at][1], columns, bands[at][0])


def _matters(scene: RasterScene, key: str) -> bool:
    if key in ("depth_tie", "depth_start"):
        return "depth" in scene.modes
    if key == "negative_texel":
        return bool(scene.textures)
    return key in ("pixel", "gamma", "rounding", "border") or key not in CONVENTIONS


def _with_textures(scene: RasterScene, change: Callable[[Texture], Texture]) -> RasterScene:
    changed = (
        evolve(each, texture=each.texture and change(each.texture)) for each in scene.primitives
    )
    return evolve(scene, primitives=tuple(changed))


PIPELINE = Pipeline(
    name="rasterisers with perspective",
    module=__name__,
    settings={},
    check=check_samples,
    draw=_draw,
    census=lambda scene: {"primitive": len(scene.primitives)},
    with_textures=_with_textures,
    trace=fragment_list.trace_pixel,
    describe=fragment_list.describe,
    reference=reference,
    objection=ragged,
    matters=_matters,
    facts=fragment_list.facts_of,
)
