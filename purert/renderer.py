"""Whole pictures from either pipeline, with their rows spread over a pool of processes."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from purert.pictures.image import Image
from purert.system.pool import Progress, Result, Starter, gathered, no_progress, usable_cores
from purert.tracer.counts import KINDS, paint_and_count
from purert.tracer.direction_map import with_direction_maps
from purert.tracer.picture import may_run_away, paint_row, pixel_colours, steps_for
from purert.tracer.sampling import samples_per_pixel
from purert.tracer.shading import Steps
from purert.world import indexed
from purert.world_base import Scene
from purert.zbuffer import pipeline
from purert.zbuffer.model import TriangleScene

# Below this many pixels, starting workers costs more than it saves.
POOL_PIXELS_RAYS = 2_000
POOL_PIXELS_SMOOTH = 200_000
POOL_PIXELS_FLAT = 1_000_000


def render(
    scene: Scene | TriangleScene,
    jobs: int | None = None,
    progress: Progress = no_progress,
    start_method: str | None = None,
) -> Image:
    """Draw a scene, by default on every usable core. The bytes never depend on how."""
    if isinstance(scene, Scene):
        scene = for_drawing(scene)
        start = partial(_row_task, paint_row, scene)
        return Image.from_rows(scene.size, trace_rows(start, scene, jobs, progress, start_method))
    frame = pipeline.prepare(scene)
    bands = pipeline.bands(frame)
    least = POOL_PIXELS_FLAT if pipeline.is_flat(scene) else POOL_PIXELS_SMOOTH
    jobs = _jobs(jobs, scene.size[0] * scene.size[1] >= least)
    painted = gathered(
        partial(_band_task, frame), bands, jobs, lambda band: progress(len(band[0])), start_method
    )
    return Image(scene.size, tuple(row for band in painted for row in band))


def render_counting(
    scene: Scene, jobs: int | None = None, progress: Progress = no_progress
) -> tuple[Image, dict[str, int]]:
    """Draw a scene, and count its rays by kind."""
    scene = for_drawing(scene)
    counted = trace_rows(partial(_row_task, paint_and_count, scene), scene, jobs, progress, None)
    total = sum((counts for _, counts in counted), Counter[str]())
    return Image.from_rows(scene.size, [row for row, _ in counted]), {
        kind: total[kind] for kind in (*KINDS, *["scattered"] * bool(scene.scatters))
    }


def for_drawing(scene: Scene) -> Scene:
    """The scene with every short cut that a whole picture of it repays."""
    return with_direction_maps(indexed(scene))


def trace_rows(
    start: Starter[int, Result],
    scene: Scene,
    jobs: int | None,
    progress: Progress,
    method: str | None,
) -> list[Result]:
    """What the task that `start` makes gives for each row of a ray scene."""
    width, height = scene.size
    if may_run_away(scene):  # try a coarse grid, so that the refusal does not come hours later
        steps = steps_for(scene)
        for row in sorted(range(0, height, 1 + height // 9), key=lambda row: abs(2 * row - height)):
            pixel_colours(steps, scene, range(width // 18, width, 1 + width // 9), row)
    big = width * height * samples_per_pixel(scene) >= POOL_PIXELS_RAYS
    return gathered(start, range(height), _jobs(jobs, big), lambda row: progress(1), method)


def _jobs(wanted: int | None, worthwhile: bool) -> int:
    if wanted is not None and wanted < 1:
        raise ValueError(f"jobs is {wanted}; expected at least 1")
    return (wanted or usable_cores()) if worthwhile else 1


def _row_task(
    paint: Callable[[Steps, Scene, int], Result], scene: Scene
) -> Callable[[int], Result]:
    return partial(paint, steps_for(scene), scene)


def _band_task(frame: pipeline.Frame) -> Callable[[pipeline.Band], list[bytes]]:
    return partial(pipeline.paint_band, frame)
