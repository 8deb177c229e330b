"""Whole pictures, with their rows spread over a pool of processes."""

from purert.pictures.image import Image
from purert.pipelines import pipeline_of
from purert.scene_parser import AnyScene
from purert.system.pool import Progress, no_progress


def render(
    scene: AnyScene,
    jobs: int | None = None,
    progress: Progress = no_progress,
    start_method: str | None = None,
) -> Image:
    """Draw a scene, by default on every usable core. The bytes never depend on how."""
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs is {jobs}; expected at least 1")
    return pipeline_of(scene).draw(scene, jobs, progress, start_method)
