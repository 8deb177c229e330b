"""A place in a ray tracer where a typo can be made, and those that hold vectors and numbers alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from purert.conventions import Stage
from purert.oracle.rays.suspect import Tracer, with_lights
from purert.oracle.slips import VECTOR_SLIPS, Exchange, NumberSlip, Slip
from purert.physics import ORIGIN, Light

AnySlip = Slip | Exchange | NumberSlip
FEW_BALLS = ("few objects", "ball")


class Site(NamedTuple):
    """A value, where it is used. The `needs` are traits of the pixels, without which it is idle."""

    stage: Stage
    subject: str
    change: Callable[[Any, Tracer], Tracer]  # it takes one of the slips
    needs: tuple[str, ...] = ()
    slips: Sequence[AnySlip] = VECTOR_SLIPS


def in_camera(field: str, slip: Callable[[Any], Any], tracer: Tracer) -> Tracer:
    camera = tracer.scene.camera
    slipped = slip(getattr(camera, field))
    if slipped == ORIGIN and field == "forward":  # the middle ray would have no direction
        return tracer
    return evolve(tracer, scene=evolve(tracer.scene, camera=evolve(camera, **{field: slipped})))


def in_beams(field: str, slip: Callable[[Any], Any], tracer: Tracer) -> Tracer:
    def change(light: Light) -> Light:
        spot = light.spot and evolve(light.spot, **{field: slip(getattr(light.spot, field))})
        return evolve(light, spot=spot)

    return with_lights(change, tracer)
