"""Settings written out as the command-line flags that give them."""

from collections.abc import Iterable

from attrs import astuple

from purert.conventions import choice_flags
from purert.loading.settings import Settings
from purert.scene_parser.document import spell


def flags_of(settings: Settings) -> list[str]:
    flags = ["--format", settings.format] if settings.format else []
    if settings.size:
        flags += ["--size", "{}x{}".format(*settings.size)]
    if settings.depth is not None:
        flags += ["--depth", str(settings.depth)]
    if settings.show != "colour":
        flags += ["--show", settings.show]
    flags += _numbers("--rotate", settings.rotate)
    flags += _numbers("--place", astuple(settings.place) if settings.place else None)
    flags += _numbers("--background", settings.background)
    for light in settings.lights:
        flags += _numbers("--light", light.direction + light.colour)
    for key, value in settings.conventions.items():
        flags += choice_flags(key, value)
    return flags


def _numbers(flag: str, numbers: Iterable[float] | None) -> list[str]:
    return [] if numbers is None else [flag, *map(spell, numbers)]
