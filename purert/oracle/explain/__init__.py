"""How one pixel comes about, as plain data. `purert.reports.explanation` puts it into words."""

from purert.errors import PurertError
from purert.oracle.explain.coverage import CoveredPixel, cover_pixel
from purert.oracle.explain.ray_tree import TracedPixel, trace_pixel
from purert.scene_parser import AnyScene
from purert.world_base import Scene

Explanation = TracedPixel | CoveredPixel


def explain(scene: AnyScene, x: int, y: int) -> Explanation:
    """All that goes into the pixel in column x and row y, counted from 0 at the top left."""
    width, height = scene.size
    if not (0 <= x < width and 0 <= y < height):
        raise PurertError(
            f"pixel ({x}, {y}) is outside the picture; "
            f"expected x from 0 to {width - 1} and y from 0 to {height - 1}"
        )
    return trace_pixel(scene, x, y) if isinstance(scene, Scene) else cover_pixel(scene, x, y)
