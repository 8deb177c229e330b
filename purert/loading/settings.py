"""What a user asks for on top of a scene file, and how that changes the scene."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, TypeVar

from attrs import evolve, field, frozen
from attrs.converters import optional

from purert.camera import Size, as_size
from purert.conventions import Levels, Value, applying, parse_choice, spell_choice
from purert.errors import InvalidValue, expected_one_of, quoted
from purert.limits import MAX_DEPTH, MAX_LIGHTS, MAX_MAGNITUDE, MIN_LENGTH
from purert.physics import magnitude
from purert.pipelines import pipeline_of
from purert.scene_parser import FORMATS, AnyScene, format_named
from purert.tracer.picture import SHOWS
from purert.zbuffer.model import DistantLight, Placement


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


OneKind = TypeVar("OneKind", bound=AnyScene)
# The settings that only some pipelines have, with their flags.
_OWN_FLAGS = {"lights": "--light"} | {
    name: f"--{name}" for name in ("depth", "show", "rotate", "place", "background")
}


def apply_settings(settings: Settings, scene: OneKind) -> OneKind:
    format, pipeline = FORMATS[scene.format], pipeline_of(scene)
    choices = settings.conventions.items()
    fitting = applying(settings.conventions, format.vocabulary)
    # A file may spell out every default, and that is no reason for a warning.
    idle = [
        spell_choice(key, value)
        for key, value in choices
        if key not in fitting and value != getattr(scene.conventions, key)
    ]
    given = [name for name in _OWN_FLAGS if getattr(settings, name) != getattr(Settings(), name)]
    idle += [_OWN_FLAGS[name] for name in given if name not in pipeline.settings]
    notes = (
        f"{scene.place.file}: {name} has no effect on the {scene.format} format" for name in idle
    )
    settled = {*fitting, *["default_depth"] * ("depth" in given)}
    configured: OneKind = evolve(
        pipeline.under(scene, fitting),
        left_open=tuple(key for key in format.left_open if key not in settled),
        warnings=(*scene.warnings, *notes),
        size=settings.size or scene.size,
        size_is_free=scene.size_is_free and not settings.size,
        **{
            own: getattr(settings, name) for name, own in pipeline.settings.items() if name in given
        },
    )
    pipeline.check(configured)
    return configured


def framed(settings: Settings, scene: AnyScene) -> Settings:
    """With what `check` has taken from a picture."""
    return evolve(settings, **pipeline_of(scene).framing(scene))
