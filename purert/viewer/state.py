"""What the viewer shows, as a value, and how each thing that the user does changes it."""

from math import atan2, degrees, hypot, isqrt
from types import MappingProxyType

from attrs import evolve, frozen

from purert.conventions import Conventions, Levels, Value
from purert.loading.flags import flags_of
from purert.loading.settings import Settings, apply_settings
from purert.physics import BLACK, Vector, cos_sin
from purert.system.quoting import command_line
from purert.zbuffer.model import DistantLight, Placement, TriangleScene

NEW_LIGHT = DistantLight((1.0, 0.0, -1.0), (60.0, 90.0, 160.0))
# The pixels that can be drawn in about a twentieth of a second.
PIXELS_WHILE_MOVING = MappingProxyType({"flat": 100_000, "gouraud": 25_000, "phong": 15_000})


@frozen
class View:
    path: str
    model: TriangleScene  # as the file has it
    start: Settings  # as the command line has them
    rotation: tuple[float, float]
    ambient: Levels
    lights: tuple[DistantLight, ...]
    shading: str
    selected: int = 0


# The degrees by which each key moves the near side of the model, right and down.
KEYS = MappingProxyType(
    {
        **dict.fromkeys(("left", "a"), (-5.0, 0.0)),
        **dict.fromkeys(("right", "d"), (5.0, 0.0)),
        **dict.fromkeys(("up", "w"), (0.0, -5.0)),
        **dict.fromkeys(("down", "s"), (0.0, 5.0)),
    }
)


def first_view(path: str, model: TriangleScene, start: Settings) -> View:
    conventions = apply_settings(start, model).conventions
    lights = (DistantLight(model.light, conventions.intensity), *start.lights)
    rotation = start.rotate or (0.0, 0.0)
    return View(path, model, start, rotation, conventions.ambient, lights, conventions.shading)


def reset(view: View) -> View:
    return first_view(view.path, view.model, view.start)


def opened(view: View, path: str, model: TriangleScene) -> View:
    """A placement was made for the old model, and may put the new one out of sight."""
    return first_view(path, model, evolve(view.start, place=None))


def turned(view: View, right: float, down: float) -> View:
    about_x, about_y = view.rotation
    return evolve(view, rotation=(_wrapped(about_x + down), _wrapped(about_y - right)))


def with_new_light(view: View) -> View:
    return evolve(view, lights=(*view.lights, NEW_LIGHT), selected=len(view.lights))


def without_light(view: View) -> View:
    lights, at = view.lights, view.selected
    return evolve(view, lights=lights[:at] + lights[at + 1 :], selected=max(0, at - 1))


def with_light(view: View, **changes: Vector) -> View:
    """With the selected one changed, if there is any."""
    lights = (
        evolve(light, **changes) if at == view.selected else light
        for at, light in enumerate(view.lights)
    )
    return evolve(view, lights=tuple(lights))


def _wrapped(angle: float) -> float:
    return round((angle + 180.0) % 360.0 - 180.0, 6)


def direction_of(azimuth: float, elevation: float) -> Vector:
    """From degrees to the right of the viewer, and above, before the model is turned."""
    (ahead, right), (level, up) = cos_sin(azimuth), cos_sin(elevation)
    x, y, z = (round(part, 3) + 0.0 for part in (level * right, -up, -level * ahead))
    return x, y, z


def aim_of(light: DistantLight) -> tuple[float, float]:
    x, y, z = light.direction
    return degrees(atan2(x, -z)), degrees(atan2(-y, hypot(x, z)))


def settings_of(view: View) -> Settings:
    """The settings that draw a view. The file's light cannot be moved, only put out."""
    own = bool(view.lights) and view.lights[0].direction == view.model.light
    choices: dict[str, Value] = {
        **view.start.conventions,
        "ambient": view.ambient,
        "intensity": view.lights[0].colour if own else BLACK,
        "shading": view.shading,
    }
    return evolve(
        view.start,
        conventions={k: v for k, v in choices.items() if v != getattr(Conventions(), k)},
        rotate=view.rotation if any(view.rotation) else None,
        lights=view.lights[own:],
    )


def command_of(view: View) -> str:
    return command_line(["purert", view.path, *flags_of(settings_of(view))])


def coarseness(view: View) -> int:
    """How many pixels wide a sample is while the view is changing."""
    width, height = view.start.size or view.model.size
    return isqrt(width * height // PIXELS_WHILE_MOVING[view.shading]) + 1


def scene_of(view: View, coarse: int = 1) -> TriangleScene:
    """The scene to draw, with a pixel for every `coarse` by `coarse` of the full picture."""
    settings = settings_of(view)
    width, height = settings.size or view.model.size
    place = settings.place
    size = (-(-width // coarse), -(-height // coarse))
    place = place and Placement(place.scale / coarse, place.x / coarse, place.y / coarse)
    return apply_settings(evolve(settings, size=size, place=place), view.model)
