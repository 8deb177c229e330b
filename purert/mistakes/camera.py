"""Mistakes in where the rays go, and in where a model is placed."""

from functools import partial
from math import atan, degrees, radians, tan

from attrs import evolve

from purert.diagnosis.mistakes.mistake import Mistake, in_scene
from purert.diagnosis.theory import Replay
from purert.physics import (
    scale,
)
from purert.world_base import Scene


def _angle_times(factor: float, scene: Scene) -> Scene:
    return evolve(scene, camera=evolve(scene.camera, fov=factor * scene.camera.fov))


def _film_times(factor: float, scene: Scene) -> Scene:
    film = factor * tan(radians(scene.camera.fov) / 2.0)
    return evolve(scene, camera=evolve(scene.camera, fov=2.0 * degrees(atan(film))))


def _stretched(spanned: int, other: int, scene: Scene) -> Scene:
    """Each axis times a power of the aspect ratio: the one that the fov spans, and the other."""
    camera, (width, height), axis = scene.camera, scene.size, scene.conventions.fov_axis
    if axis == "x" or (axis == "longer" and width >= height):
        across, down = (width / height) ** spanned, (width / height) ** other
    else:
        across, down = (height / width) ** other, (height / width) ** spanned
    return evolve(
        scene, camera=evolve(camera, right=scale(across, camera.right), up=scale(down, camera.up))
    )


def _zoomed(factor: float) -> tuple[Replay, ...]:
    return tuple(in_scene("fov", partial(change, factor)) for change in (_angle_times, _film_times))


MISTAKES = (
    Mistake(
        "fov-halved",
        "camera",
        "Everything is too large, as through a zoom lens. The field of view is halved twice. The "
        "film is 2*tan(fov/2) wide at distance 1; look at where you work out the step between "
        "pixels.",
        _zoomed(0.5),
    ),
    Mistake(
        "fov-doubled",
        "camera",
        "Everything is too small. The field of view is the full angle, but it is used as the half "
        "angle. The film is 2*tan(fov/2) wide at distance 1; look at where you work out the step "
        "between pixels.",
        _zoomed(2.0),
    ),
    Mistake(
        "fov-in-radians",
        "camera",
        "The zoom is wildly off, and may be upside down. The field of view is in degrees, but tan "
        "takes radians. Multiply by pi/180 where you set up the camera.",
        (in_scene("fov", partial(_angle_times, degrees(1.0))),),
    ),
    Mistake(
        "aspect-ignored",
        "camera",
        "Circles come out as ovals. Pixels are square, so one step serves both directions, but "
        "yours differ. Look at where width and height enter the ray's direction.",
        tuple(
            in_scene("aspect", partial(_stretched, *powers))
            for powers in ((0, 1), (0, 2), (1, 2), (0, -1), (-1, 0))
        ),
    ),
    Mistake(
        "model-too-small",
        "framing",
        "The model is a speck in the picture. Its bounding box is too large, as when the least "
        "and greatest coordinates start at 0, or it is never scaled. If that size is meant, pass "
        "--place.",
    ),
    Mistake(
        "model-off-picture",
        "framing",
        "Most of the model lies outside the picture. It is not moved to the middle, or is moved "
        "before it is scaled. If that place is meant, pass --place.",
    ),
)
