"""Ray tracers."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.explaining import ray_facts, ray_words
from purert.explaining.ray_tree import trace_pixel
from purert.physics import Texture
from purert.pictures.image import Image
from purert.pipeline import Pipeline
from purert.scene_parser import FORMATS, rereading
from purert.system.pool import Progress, Result, gathered
from purert.tracer.counts import KINDS, paint_and_count
from purert.tracer.direction_map import for_drawing
from purert.tracer.picture import may_run_away, paint_row, pixel_colours, steps_for
from purert.tracer.sampling import samples_per_pixel
from purert.tracer.shading import Steps
from purert.verdict import rays
from purert.verdict.shift import shifted
from purert.verdict.tracer import sampling_of
from purert.world import indexed
from purert.world_base import Object, Scene, made_of

POOL_SAMPLES = 2_000  # with fewer, starting workers costs more than it saves


def _draw(scene: Scene, jobs: int | None, progress: Progress, method: str | None) -> Image:
    return Image.from_rows(scene.size, _rows(paint_row, scene, jobs, progress, method))


def _draw_counting(
    scene: Scene, jobs: int | None, progress: Progress
) -> tuple[Image, dict[str, int]]:
    counted = _rows(paint_and_count, scene, jobs, progress, None)
    total = sum((counts for _, counts in counted), Counter[str]())
    kinds = (*KINDS, *["scattered"] * bool(scene.scatters))
    return Image.from_rows(scene.size, [row for row, _ in counted]), {k: total[k] for k in kinds}


def _rows(
    paint: Callable[[Steps, Scene, int], Result],
    scene: Scene,
    jobs: int | None,
    progress: Progress,
    method: str | None,
) -> list[Result]:
    scene, (width, height) = for_drawing(scene), scene.size
    if may_run_away(scene):  # try a coarse grid, so that the refusal does not come hours later
        steps = steps_for(scene)
        for row in sorted(range(0, height, 1 + height // 9), key=lambda row: abs(2 * row - height)):
            pixel_colours(steps, scene, range(width // 18, width, 1 + width // 9), row)
    jobs = jobs if width * height * samples_per_pixel(scene) >= POOL_SAMPLES else 1
    start = partial(_row_task, paint, evolve(scene, document=None))
    return gathered(start, range(height), jobs, lambda _: progress(1), method)


def _row_task(
    paint: Callable[[Steps, Scene, int], Result], scene: Scene
) -> Callable[[int], Result]:
    return partial(paint, steps_for(scene), scene)


def _with_textures(scene: Scene, change: Callable[[Texture], Texture]) -> Scene:
    def changed(obj: Object) -> Object:
        if not isinstance(texture := obj.material.texture, Texture):
            return obj
        return made_of(obj, texture=change(texture))

    return evolve(scene, objects=map(changed, scene.objects))


PIPELINE = Pipeline(
    name="ray tracers",
    module=__name__,
    settings={"depth": "depth", "show": "show"},
    check=lambda scene: FORMATS[scene.format].check(scene),
    under=rereading.under,
    prepare=indexed,
    draw=_draw,
    draw_counting=_draw_counting,
    census=lambda scene: {"object": len(scene.objects), "light": len(scene.lights)},
    with_textures=_with_textures,
    trace=trace_pixel,
    describe=ray_words.describe,
    working=ray_words.working,
    reference=rays.reference,
    objection=shifted,
    sampling=lambda scene: sampling_of(scene) if scene.is_random else None,
    matters=ray_facts.matters,
    offers=rays.wider_tolerances,
    facts=ray_facts.facts_of,
)
