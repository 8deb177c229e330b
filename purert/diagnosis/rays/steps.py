"""Changes to a tracer's steps that several mistakes share."""

from attrs import evolve

from purert.physics import (
    BLACK,
    Colour,
    Point,
    Vector,
    normalise,
)
from purert.tracer.shading import Steps
from purert.world_base import Crossing, Scene


def showing(crossing: Crossing | None, plain: Steps) -> Steps:
    """Steps in which the eye sees this crossing, whatever stands before it."""

    def nearest(scene: Scene, origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        if origin is scene.camera.eye:
            return crossing
        return plain.nearest(scene, origin, direction, t_min)

    return evolve(plain, nearest=nearest)


def with_unit_rays(plain: Steps) -> Steps:
    """Steps that can follow a ray of any length, such as a wrong normal gives."""

    def colour(
        steps: Steps, scene: Scene, origin: Point, direction: Vector, t_min: float, depth: int
    ) -> Colour:
        unit = normalise(direction)
        return plain.colour(steps, scene, origin, unit, t_min, depth) if any(unit) else BLACK

    return evolve(plain, colour=colour)
