"""A picture whose rays are all off the same way, by too little for any one pixel to be wrong."""

from itertools import product

from purert.pictures.film import Pixel
from purert.pictures.ppm_reader import Broken
from purert.verdict.marks import TOLERATED, At, Marking, alike, is_between, sample_of
from purert.verdict.rays import NEARBY, epsilon_of
from purert.verdict.tracer import changing_hits, lifted, tracer_for
from purert.world_base import Scene

SAMPLES, AGREEING = 24, 22  # pixels. Rounding would send each one either way.
TIE = 1 / 1024  # of a pixel: enough to settle a ray that falls just on an edge
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def shifted(scene: Scene, marking: Marking, backdrop: Pixel | None) -> Broken | None:
    expected, got = marking.expected, marking.got
    off = [at for at in marking.where(TOLERATED) if not alike(expected.pixel(*at), got.pixel(*at))]
    if len(off) < SAMPLES or scene.conventions.samples == "any":
        return None
    tracer, height = tracer_for(scene, backdrop), epsilon_of(scene)
    offset = changing_hits(tracer.steps, lifted(height), lifted(height), lifted(-height))

    def is_rounding(x: int, y: int) -> bool:
        ties = (tracer.pixel(x + a, y + b) for a, b in product((-TIE, TIE), repeat=2))
        return is_between(
            got.pixel(x, y), [expected.pixel(x, y), tracer.pixel(x, y, offset), *ties]
        )

    def lies(at: At, way: At) -> bool:
        beside = (
            tracer.pixel(at[0] + k * way[0], at[1] + k * way[1]) for k in (NEARBY / 2, NEARBY)
        )
        return is_between(got.pixel(*at), [expected.pixel(*at), *beside])

    sample = [at for at in sample_of(off, 4 * SAMPLES) if not is_rounding(*at)][:SAMPLES]
    for name, way in WAYS.items():
        if len(sample) == SAMPLES and sum(lies(at, way) for at in sample) >= AGREEING:
            problem = f"The rays all pass a little too far {name}, by up to 1/16 of a pixel."
            return Broken(
                "shifted", f"{problem} Look at what you add to the column and row.", "camera"
            )
    return None
