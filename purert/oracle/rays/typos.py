"""Typos, tried at each place where a ray tracer works with a vector or a number.

There are hundreds, so only those that mend the first few wrong pixels are proposed.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from purert.errors import SceneError
from purert.oracle.marks import Marking, alike
from purert.oracle.rays import number_typos, vector_typos
from purert.oracle.rays.readings import Reading
from purert.oracle.rays.site import AnySlip, Site
from purert.oracle.rays.suspect import Tracer
from purert.oracle.theory import Hypothesis, Replay
from purert.physics import BLACK, Colour, Point, Vector
from purert.shapes import Ellipsoid, Plane, Sphere
from purert.tracer.shading import Steps
from purert.world_base import Scene

FIRST_PIXELS, PIXELS = 2, 6  # it must mend one of the first, and half of all
MOST_OBJECTS = 40  # a typo in a shape is replayed without the tree
# Of those that draw the same, the likelier comes first.
SITES = (*vector_typos.SITES, *number_typos.SITES)


def typos(tracer: Tracer, marking: Marking, wrong: Sequence[Reading]) -> Iterator[Hypothesis]:
    # Many a typo leaves a pixel unlit or empty, so the rarest colours tell most.
    colours = [marking.got.pixel(*reading.at) for reading in wrong]
    ranked = sorted(zip(colours, wrong, strict=True), key=lambda pair: colours.count(pair[0]))
    pixels = [(reading.at, colour) for colour, reading in ranked[:PIXELS]]
    traits = _traits(tracer.scene, wrong)

    def mends(changed: Tracer) -> bool:
        mended = 0
        for tried, (at, got) in enumerate(pixels, 1):
            mended += alike(changed.pixel(*at), got)
            if (tried == FIRST_PIXELS and not mended) or 2 * (tried - mended) > len(pixels):
                return False
        return bool(pixels)

    for number, site in enumerate(SITES):
        for slip in site.slips if traits.issuperset(site.needs) else ():
            change = partial(with_typo, site, slip)
            try:
                if not mends(change(tracer)):
                    continue
            except SceneError:
                continue
            detail = slip.told_of(site.subject)
            replay = Replay("typo", change, detail=detail)
            yield Hypothesis(f"typo {number} {detail}", "", site.stage, replay, fitted=True)


def with_typo(site: Site, slip: AnySlip, tracer: Tracer) -> Tracer:
    """A typo can divide by zero. A program's NaN mostly comes out black."""
    changed = site.change(slip, tracer)
    plain = changed.steps.colour

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        try:
            return plain(steps, scene, origin, direction, t_min, depth)
        except ArithmeticError:
            return BLACK

    return evolve(changed, steps=evolve(changed.steps, colour=colour))


def _traits(scene: Scene, wrong: Sequence[Reading]) -> set[str]:
    balls = {isinstance(obj.shape, Sphere | Ellipsoid) for obj in scene.objects[:MOST_OBJECTS]}
    has = {
        "few objects": len(scene.objects) <= MOST_OBJECTS,
        "ball": True in balls,
        "flat": False in balls,
        "plane": any(isinstance(obj.shape, Plane) for obj in scene.objects[:MOST_OBJECTS]),
        "falloff": scene.conventions.falloff != "none" or any(x.attenuation for x in scene.lights),
        "spot": any(light.spot for light in scene.lights),
        "hit": 2 * sum(reading.hit is not None for reading in wrong) > len(wrong),
        "gloss": any(reading.hit and any(reading.hit.material.highlight) for reading in wrong),
    }
    return {trait for trait, is_so in has.items() if is_so}.union(*(r.events for r in wrong))
