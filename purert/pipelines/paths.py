"""Path tracers."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from attrs import evolve

from purert.explaining import path_tree
from purert.limits import check_paths
from purert.pictures.film import Pixel, uncorrected
from purert.pictures.image import Image
from purert.pipeline import Pipeline, Reference
from purert.system.pool import Progress, gathered
from purert.tracer.paths import aim_of, encode, paths_of, row_painter, steps_for
from purert.tracer.scattering import path_colour
from purert.verdict.estimate import POOL_SAMPLES, Sampling
from purert.verdict.marks import is_between
from purert.world import indexed
from purert.world_base import PathScene

ACROSS = [k / 6 for k in range(7)]  # of a pixel


def _draw(scene: PathScene, jobs: int | None, progress: Progress, method: str | None) -> Image:
    width, height = scene.size
    jobs = jobs if width * height * scene.rays >= POOL_SAMPLES else 1
    start = partial(row_painter, evolve(scene, index=indexed(scene).index, document=None))
    return Image(scene.size, gathered(start, range(height), jobs, lambda _: progress(1), method))


def _reference(scene: PathScene, got: Image | None, backdrop: Pixel | None) -> Reference:
    """For where only the aim is left to chance: a pixel may be any mean of the paths through it."""
    steps, aim = steps_for(scene), aim_of(scene)

    def at(x: float, y: float) -> Pixel:
        colour = path_colour(steps, scene, *aim(x, y, lambda: 0.3), lambda: 0.3)
        red, green, blue = encode(scene, [colour])
        return red, green, blue

    def row(columns: Sequence[int], y: int) -> bytes:
        return bytes(level for x in columns for level in at(x + 0.5, y + 0.5))

    def tolerates(x: int, y: int, own: Pixel) -> bool:
        grids = (product(ACROSS[::step], repeat=2) for step in (6, 1))
        return any(is_between(own, [at(x + a, y + b) for a, b in grid]) for grid in grids)

    return Reference(row, tolerates, 12)


def _decoded(scene: PathScene, level: float) -> float:
    return uncorrected(level, scene.conventions.gamma)


PIPELINE = Pipeline(
    name="path tracers",
    module=__name__,
    settings={"depth": "depth"},
    check=lambda scene: check_paths(scene.size, scene.rays),
    prepare=indexed,
    draw=_draw,
    census=lambda scene: {"object": len(scene.objects)},
    trace=path_tree.trace_pixel,
    describe=path_tree.describe,
    reference=_reference,
    sampling=lambda scene: Sampling(
        scene.size,
        None,
        partial(paths_of, scene, 1),
        partial(encode, scene),
        partial(_decoded, scene),
    ),
    matters=path_tree.matters,
    facts=path_tree.facts_of,
    replays_at_random=True,
)
