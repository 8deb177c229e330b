"""The matrix stack, and what it does to points, spheres and polygons."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from purert.camera import Camera
from purert.errors import Place, SceneError
from purert.limits import MAX_MAGNITUDE, MIN_LENGTH
from purert.physics import Point, Vector, length, magnitude
from purert.scene_parser import solids
from purert.scene_parser.document import Statement
from purert.scene_parser.reader import Roles
from purert.shapes import transform as maps
from purert.shapes.transform import IDENTITY, Transform, compose, determinant, move

MOST_STRETCH = 1e12  # between a transform's longest and shortest axis


Stack = tuple[Transform, "Stack | None"]  # the top matrix, and those below it


def restacked(stack: Stack, line: Statement, roles: Roles) -> Stack:
    """After a push, a pop or a transform, which multiplies the top matrix on the right."""
    (top, below), (push, pop) = stack, roles.stack
    if line.keyword == push:
        return top, stack
    if line.keyword != pop:
        top = compose(top, _transform(line, roles))
        _check_range(max(map(magnitude, (*top.matrix, top.offset))), line.place)
        return top, below
    if below is None:
        problem = f"{pop} would remove the last matrix; expected a {push} before it"
        raise SceneError(line.place, problem)
    return below


def _transform(line: Statement, roles: Roles) -> Transform:
    match line.keyword:
        case "translate":
            return maps.translation(line.triple(0))
        case "scale":
            return maps.scaling(line.triple(0))
        case "rotate":
            axis, angle = (1, 0) if roles.is_angle_first else (0, 3)
            unit = solids.unit(line.triple(axis), "the axis of rotation", line.place)
            return maps.rotation(line.numbers[angle], unit)
    with located(line):
        return maps.look_at(line.triple(0), line.triple(3), line.triple(6))


def rotation_line(roles: Roles, axis: Vector, degrees: float) -> Statement:
    return Statement("rotate", (degrees, *axis) if roles.is_angle_first else (*axis, degrees))


def camera(line: Statement) -> Camera:
    """From an eye, a target, an up and a field of view."""
    with located(line):
        axes = maps.view_axes(line.triple(0), line.triple(3), line.triple(6))
    return Camera(line.numbers[9], line.triple(0), *axes)


@contextmanager
def located(line: Statement) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SceneError(line.place, f"{line.keyword}: {error}") from None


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
