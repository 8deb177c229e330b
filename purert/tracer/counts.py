"""How many rays of each kind a picture takes."""

from collections import Counter

from attrs import evolve

from purert.physics import Colour, Point, Vector
from purert.ray_trace import Crossing
from purert.tracer.picture import paint_row
from purert.tracer.shading import Bounce, Hit, Steps
from purert.world_base import Scene

KINDS = ("eye_rays", "eye_hits", "reflected", "refracted", "shadow")


def paint_and_count(plain: Steps, scene: Scene, row: int) -> tuple[bytes, Counter[str]]:
    """A row, and the rays that were cast for it."""
    counts: Counter[str] = Counter()
    kind = "eye_rays"  # of the ray being followed

    def nearest(scene: Scene, origin: Point, direction: Vector, zero: float) -> Crossing | None:
        crossing = plain.nearest(scene, origin, direction, zero)
        counts[kind] += 1
        counts["eye_hits"] += kind == "eye_rays" and crossing is not None
        return crossing

    def shadow(
        scene: Scene, origin: Point, direction: Vector, zero: float, distance: float
    ) -> list[Crossing]:
        counts["shadow"] += 1
        return plain.shadow(scene, origin, direction, zero, distance)

    def counting(name: str, term: Bounce) -> Bounce:
        def counted(steps: Steps, scene: Scene, hit: Hit, depth: int) -> Colour:
            nonlocal kind
            outer, kind = kind, name
            colour = term(steps, scene, hit, depth)
            kind = outer
            return colour

        return counted

    steps = evolve(
        plain,
        nearest=nearest,
        shadow=shadow,
        reflected=counting("reflected", plain.reflected),
        refracted=counting("refracted", plain.refracted),
    )
    return paint_row(steps, scene, row), counts
