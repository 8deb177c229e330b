"""The matrix stack, and what it does to points, spheres and polygons."""

from collections.abc import Sequence

from purert.errors import Place, SceneError
from purert.limits import MAX_MAGNITUDE, MIN_LENGTH
from purert.physics import Point, Vector, length, magnitude
from purert.scene_parser import solids
from purert.shapes.transform import IDENTITY, Transform, compose, determinant, move

MOST_STRETCH = 1e12  # between a transform's longest and shortest axis


def then(top: Transform, inner: Transform, place: Place) -> Transform:
    """The top matrix multiplied on the right."""
    transform = compose(top, inner)
    _check_range(max(map(magnitude, (*transform.matrix, transform.offset))), place)
    return transform


def check_pop(height: int, push: str, pop: str, place: Place) -> None:
    if height == 1:
        raise SceneError(place, f"{pop} would remove the last matrix; expected a {push} before it")


def moved(transform: Transform, point: Point, place: Place) -> Point:
    point = move(transform, point)
    _check_range(magnitude(point), place)
    return point


def sphere(transform: Transform, centre: Point, radius: float, place: Place) -> solids.Solid:
    if transform is not IDENTITY:
        moved(transform, centre, place)
        longest = max(map(length, transform.matrix))
        _check_range(longest * abs(radius), place)
        volume = abs(determinant(transform.matrix))
        if longest < MIN_LENGTH or volume < longest**3 / MOST_STRETCH:
            raise SceneError(
                place, "the transform is singular and flattens this sphere; expected no scale of 0"
            )
        if longest * abs(radius) < MIN_LENGTH:
            return solids.NO_RADIUS
    return solids.sphere(centre, radius, transform)


def keeping_the_front(transform: Transform, corners: Sequence[Vector]) -> list[Vector]:
    """A mirroring transform reverses the turn of a polygon's corners, but not its front."""
    is_mirror = transform is not IDENTITY and determinant(transform.matrix) < 0.0
    return [*corners[:1], *corners[:0:-1]] if is_mirror else list(corners)


def _check_range(largest: float, place: Place) -> None:
    if largest > MAX_MAGNITUDE:
        raise SceneError(place, f"the transformed numbers are past the limit of {MAX_MAGNITUDE:g}")
