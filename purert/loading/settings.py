"""What a user asks for on top of a scene file, and how that changes the scene."""

from collections.abc import Iterable, Mapping
from typing import Any, overload

from attrs import Factory, evolve, frozen

from purert.camera import Size
from purert.conventions import Levels, Value, applies, choose, parse_choice, spell_choice
from purert.errors import PurertError, expected_one_of, quoted
from purert.limits import MAX_DEPTH, MAX_LIGHTS, MAX_MAGNITUDE, MIN_LENGTH, check_size
from purert.physics import magnitude
from purert.scene_parser import FORMATS, AnyScene
from purert.tracer.picture import SHOWS
from purert.world import check_scene, with_conventions
from purert.world_base import Scene
from purert.zbuffer.model import DistantLight, Placement, TriangleScene


@frozen(kw_only=True)
class Settings:
    """None leaves a thing as the file or its format has it. The last four are for triangles."""

    format: str | None = None
    size: Size | None = None
    depth: int | None = None
    conventions: Mapping[str, Value] = Factory(dict)
    show: str = "colour"
    strict: bool = False
    rotate: tuple[float, float] | None = None
    place: Placement | None = None
    background: Levels | None = None
    lights: tuple[DistantLight, ...] = ()

    def __attrs_post_init__(self) -> None:
        for name, given, known in (("format", self.format, FORMATS), ("show", self.show, SHOWS)):
            if given is not None and given not in known:
                raise PurertError(
                    f"unknown {name} {quoted(given)}; {expected_one_of(given, known)}"
                )
        if self.size is not None:
            check_size(*self.size)
        _check_range("depth", [self.depth or 0], 0, MAX_DEPTH)
        _check_range("rotate", self.rotate or ())
        _check_range("background", self.background or (), 0, 255)
        _check_range("the number of lights", [len(self.lights)], 0, MAX_LIGHTS)
        if self.place:
            _check_range("the scale of place", [self.place.scale], MIN_LENGTH)
            _check_range("place", [self.place.x, self.place.y])
        for light in self.lights:
            _check_range("a light's direction", light.direction)
            _check_range("a light's colour", light.colour, 0, 255)
            if magnitude(light.direction) < MIN_LENGTH:
                raise PurertError("a light's direction is (0, 0, 0); expected a direction")


def _check_range(
    name: str, numbers: Iterable[float], low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE
) -> None:
    for number in numbers:
        if not low <= number <= high:
            raise PurertError(f"{name} is {number}; expected a number from {low:g} to {high:g}")


@overload
def apply_settings(settings: Settings, scene: Scene) -> Scene: ...
@overload
def apply_settings(settings: Settings, scene: TriangleScene) -> TriangleScene: ...
def apply_settings(settings: Settings, scene: AnyScene) -> AnyScene:
    choices = dict(parse_choice(*choice) for choice in settings.conventions.items())
    fitting = {key: value for key, value in choices.items() if applies(key, value, scene.format)}
    idle = [spell_choice(key, value) for key, value in choices.items() if key not in fitting]
    conventions = choose(scene.conventions, fitting)
    changes: dict[str, Any] = {"show": settings.show}
    if settings.size:
        changes |= {"size": settings.size, "size_is_free": False}
    if isinstance(scene, Scene):
        scene = with_conventions(scene, conventions)
        changes["depth"] = scene.depth if settings.depth is None else settings.depth
        for_triangles = {
            "--rotate": settings.rotate,
            "--place": settings.place,
            "--background": settings.background,
            "--light": settings.lights,
        }
        idle += [flag for flag, given in for_triangles.items() if given]
        if scene.format == "scn":
            check_scene(scene)
    else:
        changes |= {
            "conventions": conventions,
            "rotation": settings.rotate or (0.0, 0.0),
            "placement": settings.place,
            "background": settings.background,
            "more_lights": settings.lights,
        }
        idle += ["--depth"] * (settings.depth is not None)
    notes = (
        f"{scene.place.file}: {name} has no effect on the {scene.format} format" for name in idle
    )
    return evolve(scene, warnings=(*scene.warnings, *notes), **changes)
