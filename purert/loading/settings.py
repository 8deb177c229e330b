"""What a user asks for on top of a scene file, and how that changes the scene."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, overload

from attrs import evolve, field, frozen
from attrs.converters import optional

from purert.camera import Size, as_size
from purert.conventions import CONVENTIONS, Levels, Value, choose, parse_choice, spell_choice
from purert.errors import InvalidValue, expected_one_of, quoted
from purert.limits import MAX_DEPTH, MAX_LIGHTS, MAX_MAGNITUDE, MIN_LENGTH
from purert.physics import magnitude
from purert.scene_parser import FORMATS, AnyScene, format_named, rereading
from purert.tracer.picture import SHOWS
from purert.world_base import Scene
from purert.zbuffer.model import DistantLight, Placement, TriangleScene


def _numbers(
    name: str, given: object, count: int, low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE
) -> tuple[Any, ...]:
    numbers = tuple(given) if isinstance(given, Iterable) else ()
    if len(numbers) != count or not all(isinstance(number, Real) for number in numbers):
        raise InvalidValue(f"{name} is {quoted(str(given))}; expected {count} numbers")
    for number in numbers:
        if not low <= number <= high:
            raise InvalidValue(f"{name} is {number}; expected a number from {low:g} to {high:g}")
    return numbers


def _format(name: str) -> str:
    return format_named(name).name


def _depth(depth: int) -> int:
    if depth not in range(MAX_DEPTH + 1):
        raise InvalidValue(f"depth is {depth!r}; expected a whole number from 0 to {MAX_DEPTH}")
    return int(depth)


def _choices(given: Mapping[str, object]) -> dict[str, Value]:
    return dict(parse_choice(*choice) for choice in given.items())


def _show(show: str) -> str:
    if show not in SHOWS:
        raise InvalidValue(f"unknown show {quoted(show)}; {expected_one_of(show, SHOWS)}")
    return show


def _rotation(given: Sequence[float]) -> tuple[float, float]:
    return _numbers("rotate", given, 2)


def _background(given: Sequence[float]) -> Levels:
    return _numbers("background", given, 3, 0, 255)


def _placement(given: Placement | Sequence[float]) -> Placement:
    numbers = (given.scale, given.x, given.y) if isinstance(given, Placement) else given
    placement = Placement(*_numbers("place", numbers, 3))
    _numbers("the scale of place", [placement.scale], 1, MIN_LENGTH)
    return placement


def _light(given: DistantLight | Sequence[Any]) -> DistantLight:
    """From a light, a direction, a direction and a colour, or the six numbers of `--light`."""
    match given:
        case DistantLight(direction, colour) | [direction, colour]:
            pass
        case [x, y, z, red, green, blue]:
            direction, colour = (x, y, z), (red, green, blue)
        case _:
            direction, colour = given, (255.0, 255.0, 255.0)
    light = DistantLight(
        _numbers("a light's direction", direction, 3),
        _numbers("a light's colour", colour, 3, 0, 255),
    )
    if magnitude(light.direction) < MIN_LENGTH:
        raise InvalidValue("a light's direction is (0, 0, 0); expected a direction")
    return light


def _lights(given: Iterable[DistantLight | Sequence[Any]]) -> tuple[DistantLight, ...]:
    lights = tuple(map(_light, given))
    _numbers("the number of lights", [len(lights)], 1, 0, MAX_LIGHTS)
    return lights


@frozen(kw_only=True)
class Settings:
    """None leaves a thing as the file or its format has it. The last four are for triangles."""

    format: str | None = field(default=None, converter=optional(_format))
    size: Size | None = field(default=None, converter=optional(as_size))
    depth: int | None = field(default=None, converter=optional(_depth))
    conventions: Mapping[str, Value] = field(factory=dict, converter=_choices)
    show: str = field(default="colour", converter=_show)
    strict: bool = False
    rotate: tuple[float, float] | None = field(default=None, converter=optional(_rotation))
    place: Placement | None = field(default=None, converter=optional(_placement))
    background: Levels | None = field(default=None, converter=optional(_background))
    lights: tuple[DistantLight, ...] = field(default=(), converter=_lights)


@overload
def apply_settings(settings: Settings, scene: Scene) -> Scene: ...
@overload
def apply_settings(settings: Settings, scene: TriangleScene) -> TriangleScene: ...
def apply_settings(settings: Settings, scene: AnyScene) -> AnyScene:
    format = FORMATS[scene.format]
    choices = settings.conventions.items()
    fitting = {k: v for k, v in choices if CONVENTIONS[k].applies(v, format.features)}
    # A file may spell out every default, and that is no reason for a warning.
    idle = [
        spell_choice(key, value)
        for key, value in choices
        if key not in fitting and value != getattr(scene.conventions, key)
    ]
    conventions = choose(scene.conventions, fitting)
    changes: dict[str, Any] = {"show": settings.show}
    settled = {*fitting, *["default_depth"] * (settings.depth is not None)}
    changes["left_open"] = tuple(key for key in format.left_open if key not in settled)
    if settings.size:
        changes |= {"size": settings.size, "size_is_free": False}
    if isinstance(scene, Scene):
        scene = rereading.under(scene, fitting)
        changes["depth"] = scene.depth if settings.depth is None else settings.depth
        unused: dict[str, object] = {
            "--rotate": settings.rotate,
            "--place": settings.place,
            "--background": settings.background,
            "--light": settings.lights or None,
        }
        if format.check:
            format.check(scene)
    else:
        changes |= {
            "conventions": conventions,
            "rotation": settings.rotate or (0.0, 0.0),
            "placement": settings.place,
            "background": settings.background,
            "more_lights": settings.lights,
        }
        unused = {"--depth": settings.depth}
    idle += [flag for flag, given in unused.items() if given is not None]
    notes = (
        f"{scene.place.file}: {name} has no effect on the {scene.format} format" for name in idle
    )
    return evolve(scene, warnings=(*scene.warnings, *notes), **changes)


@overload
def under(scene: Scene, choices: Mapping[str, Value]) -> Scene: ...
@overload
def under(scene: TriangleScene, choices: Mapping[str, Value]) -> TriangleScene: ...
def under(scene: AnyScene, choices: Mapping[str, Value]) -> AnyScene:
    """The scene with some of its conventions changed."""
    if not choices:
        return scene
    conventions = choose(scene.conventions, choices)
    if isinstance(scene, Scene):
        return rereading.under(scene, choices)
    return evolve(scene, conventions=conventions)


def framed(settings: Settings, scene: AnyScene) -> Settings:
    """With what `check` takes from a triangle picture."""
    if isinstance(scene, Scene):
        return settings
    return evolve(settings, place=scene.placement, background=scene.background)
