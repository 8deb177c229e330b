"""The choices that correct renderers make differently, and each format's defaults."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from attrs import evolve, fields_dict, frozen

from purert.errors import PurertError, expected_one_of, quoted
from purert.limits import MAX_SAMPLES

Levels = tuple[float, float, float]  # red, green and blue on a scale of 0 to 255
Value = str | int | float | Levels


@frozen
class Conventions:
    pixel: str = "centre"
    fov_axis: str = "x"
    look: str = "-z"
    samples: int = 1
    highlight: str = "phong"
    highlight_view: str = "ray"
    falloff: str = "none"
    reflect_tint: str = "none"
    plane_sign: str = "plus"
    spot_cutoff: str = "full"
    back_faces: str = "lit"
    glass_shadow: str = "per_surface"
    clamp: str = "at_end"
    last_ray: str = "shaded"
    rounding: str = "floor"
    gamma: float = 1.0
    shading: str = "flat"
    ambient: Levels = (128.0, 128.0, 128.0)
    intensity: Levels = (255.0, 255.0, 255.0)


KEYS = tuple(fields_dict(Conventions))

CHOICES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "pixel": ("centre", "corner", "span"),
        "fov_axis": ("x", "y"),
        "look": ("+z", "-z"),
        "highlight": ("phong", "blinn"),
        "highlight_view": ("ray", "eye"),
        "falloff": ("none", "linear", "square"),
        "reflect_tint": ("none", "surface"),
        "plane_sign": ("plus", "minus"),
        "spot_cutoff": ("full", "half"),
        "back_faces": ("lit", "hidden"),
        "glass_shadow": ("per_surface", "per_object", "opaque"),
        "clamp": ("at_end", "every_ray"),
        "last_ray": ("shaded", "black"),
        "rounding": ("floor", "nearest"),
        "shading": ("flat", "gouraud", "phong"),
    }
)

_CLI_2017 = Conventions(pixel="corner", highlight="blinn", clamp="every_ray")
DEFAULTS: Mapping[str, Conventions] = MappingProxyType(
    {
        "scn": Conventions(look="+z"),
        "rt2": Conventions(),
        "cli": Conventions(back_faces="hidden"),
        "cli-2014": Conventions(pixel="span", highlight_view="eye"),
        "cli-2016": Conventions(pixel="corner"),
        "cli-2017": _CLI_2017,
        "cli-2018": evolve(_CLI_2017, last_ray="black"),
        "nff": Conventions(pixel="span"),
        "triangles": Conventions(),
    }
)


def applies(key: str, value: Value, format: str) -> bool:
    """Whether a choice means anything for a format."""
    if key in ("shading", "ambient", "intensity"):
        return format == "triangles"
    if format == "triangles":
        return key in ("pixel", "rounding", "gamma") and value != "span"
    if key in ("reflect_tint", "plane_sign"):
        return format == "scn"
    if key == "spot_cutoff":
        return format == "rt2"
    return key != "look" or format != "nff"


def choose(conventions: Conventions, choices: Mapping[str, Value]) -> Conventions:
    changes: dict[str, Any] = dict(choices)
    return evolve(conventions, **changes)


def parse_choice(key: str, given: object) -> tuple[str, Value]:
    """Check one choice, given as text or as a TOML value, and give it its proper type."""
    key = key.strip().lower().replace("-", "_")
    if key not in KEYS:
        raise PurertError(f"unknown convention {quoted(key)}; {expected_one_of(key, KEYS)}")
    text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    text = text.strip().lower()
    if key in CHOICES:
        text = "centre" if text == "center" else text
        if text not in CHOICES[key]:
            raise PurertError(f"{key} is {quoted(text)}; expected {' or '.join(CHOICES[key])}")
        return key, text
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    match key, numbers:
        case "samples", [n] if n.is_integer() and 1 <= n <= MAX_SAMPLES:
            return key, int(n)
        case "gamma", [g] if 0.01 <= g <= 100.0:
            return key, g
        case "ambient" | "intensity", [r, g, b] if all(0.0 <= n <= 255.0 for n in numbers):
            return key, (r, g, b)
    expected = {
        "samples": f"a whole number from 1 to {MAX_SAMPLES}",
        "gamma": "a number from 0.01 to 100",
    }.get(key, "three levels from 0 to 255, such as 128,128,128")
    raise PurertError(f"{key} is {quoted(text)}; expected {expected}")


def spell_choice(key: str, value: Value) -> str:
    """`key=value`, as `--set` takes it."""
    if isinstance(value, str):
        return f"{key}={value}"
    numbers = value if isinstance(value, tuple) else (value,)
    return f"{key}=" + ",".join(f"{number:.10g}" for number in numbers)
