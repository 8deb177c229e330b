"""The z-buffer pipeline of flat, lit triangles."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from attrs import evolve

from purert.explaining import coverage_words
from purert.explaining.coverage import cover_pixel
from purert.physics import Point
from purert.pictures.image import Image
from purert.pipeline import Pipeline
from purert.system.pool import Progress, gathered
from purert.verdict.triangles import facts, framing, light_fit, ties
from purert.zbuffer.geometry import rotate
from purert.zbuffer.model import TriangleScene
from purert.zbuffer.pipeline import Band, Frame, bands, is_flat, paint_band, prepare

if TYPE_CHECKING:
    from purert.loading.settings import Settings

# Below this many pixels, starting workers costs more than it saves.
POOL_PIXELS_SMOOTH, POOL_PIXELS_FLAT = 200_000, 1_000_000


def _turned_back(model: TriangleScene, settings: "Settings") -> TriangleScene:
    """So that it looks as it was meant to, once the program has turned it."""
    about_x, about_y = settings.rotate or (0.0, 0.0)

    def back(point: Point) -> Point:
        return rotate(rotate(point, 0.0, -about_y), -about_x, 0.0)

    faces = (
        evolve(t, corners=(back(t.corners[0]), back(t.corners[1]), back(t.corners[2])))
        for t in model.triangles
    )
    return evolve(model, triangles=tuple(faces), light=back(model.light))


def _draw(scene: TriangleScene, jobs: int | None, progress: Progress, method: str | None) -> Image:
    frame, least = prepare(scene), POOL_PIXELS_FLAT if is_flat(scene) else POOL_PIXELS_SMOOTH
    jobs = jobs if scene.size[0] * scene.size[1] >= least else 1
    start = partial(_band_task, frame)
    painted = gathered(start, bands(frame), jobs, lambda band: progress(len(band[0])), method)
    return Image(scene.size, tuple(row for band in painted for row in band))


def _band_task(frame: Frame) -> Callable[[Band], list[bytes]]:
    return partial(paint_band, frame)


PIPELINE = Pipeline(
    name="the triangle pipeline",
    module=__name__,
    settings={
        "show": "show",
        "rotate": "rotation",
        "place": "placement",
        "background": "background",
        "lights": "more_lights",
    },
    draw=_draw,
    census=lambda scene: {"triangle": len(scene.triangles)},
    trace=cover_pixel,
    describe=coverage_words.describe,
    working=coverage_words.working,
    framed=framing.recover,
    framing=lambda scene: {"place": scene.placement, "background": scene.background},
    reference=ties.reference,
    matters=lambda _, key: key != "pixel",  # a pixel's corner is within the tolerance
    offers=light_fit.fitted_levels,
    facts=facts.facts_of,
    presented=_turned_back,
)
