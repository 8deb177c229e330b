"""Mistakes in where the rays go."""

from functools import partial
from math import atan, degrees, radians, tan

from attrs import evolve

from purert.mistakes.mistake import Mistake, Replay
from purert.physics import scale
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
    return tuple(partial(change, factor) for change in (_angle_times, _film_times))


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
        (partial(_angle_times, degrees(1.0)),),
    ),
    Mistake(
        "aspect-ignored",
        "camera",
        "Circles come out as ovals. Pixels are square, so one step serves both directions, but "
        "yours differ. Look at where width and height enter the ray's direction.",
        tuple(
            partial(_stretched, *powers) for powers in ((0, 1), (0, 2), (1, 2), (0, -1), (-1, 0))
        ),
    ),
)
