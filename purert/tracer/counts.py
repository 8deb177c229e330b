"""How many rays of each kind a picture takes."""

from collections import Counter

from attrs import evolve

from purert.physics import Colour, Point, Vector
from purert.pictures.image import Row
from purert.tracer.picture import paint_row
from purert.tracer.shading import Bounce, Hit, Steps
from purert.world_base import Crossing, Scene

KINDS = ("eye_rays", "eye_hits", "reflected", "refracted", "shadow")


def paint_and_count(plain: Steps, scene: Scene, row: int) -> tuple[Row, Counter[str]]:
    """A row, and the rays that were cast for it."""
    counts: Counter[str] = Counter()
    kind = "eye_rays"  # of the ray being followed

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        counts[kind] += 1
        if kind == "eye_rays" and plain.nearest(scene, origin, direction, t_min):
            counts["eye_hits"] += 1
        return plain.colour(steps, scene, origin, direction, t_min, depth)

    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, distance: float, end: Point | None
    ) -> list[Crossing]:
        counts["shadow"] += 1
        return plain.shadow(scene, origin, way, t_min, distance, end)

    def counting(name: str, term: Bounce) -> Bounce:
        def counted(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            nonlocal kind
            outer, kind = kind, name
            seen = term(steps, scene, hit, depth)
            kind = outer
            return seen

        return counted

    steps = evolve(
        plain,
        colour=colour,
        shadow=shadow,
        reflected=counting("reflected", plain.reflected),
        refracted=counting("refracted", plain.refracted),
        scattered=counting("scattered", plain.scattered),
    )
    return paint_row(steps, scene, row), counts
