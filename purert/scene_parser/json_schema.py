"""The JSON Schema of the open format, and the check of a value against it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from purert import limits
from purert.camera import PROJECTIONS
from purert.conventions import CONVENTIONS
from purert.errors import expected_one_of, quoted

Json = Any
VERSION = 1
FEATURES = (
    "RAYS HIGHLIGHTS MIRRORS GLASS SPOT_LIGHTS COEFFICIENTS SHARES CAMERA OBLONG BACKGROUND "
    "AMBIENT PLANES POLYGONS MANY_SIDES SMOOTH ELLIPSOIDS CYLINDERS CONES SUNS ATTENUATION "
    "EXPOSURE TEXTURES SAMPLING PATHS CHEQUERS LENS DEPTH INSIDE COLOURED_MIRRORS UNBOUNDED "
    "NEGATIVE"
)


def _number(low: float = -limits.MAX_MAGNITUDE, high: float = limits.MAX_MAGNITUDE) -> Json:
    return {"type": "number", "minimum": low, "maximum": high}


def _whole(low: int, high: int) -> Json:
    return {"type": "integer", "minimum": low, "maximum": high}


def _list(item: Json, least: int, most: int) -> Json:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def _record(required: dict[str, Json], **optional: Json) -> Json:
    return {
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


def _named(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def _object(kind: str, required: dict[str, Json], **optional: Json) -> Json:
    fields = {"type": {"const": kind}, **required, "material": _named("material")}
    return _record(fields, **optional, colour=_TRIPLE)


_TRIPLE, _WEIGHTS, _FLAG = _named("triple"), _list(_number(-100, 100), 3, 3), {"type": "boolean"}
_LENGTH, _CORNERS = _number(limits.MIN_LENGTH), _list(_TRIPLE, 3, limits.MAX_STATEMENTS)
_NAME = {"type": "string", "pattern": r"^[^\u0000\ud800-\udfff]*$"}
_SPOT = _record({"direction": _TRIPLE, "exponent": _number(0), "cutoff": _number(0, 360)})
_LIGHTS = [
    _record(
        {"type": {"const": "point"}, "position": _TRIPLE, "colour": _TRIPLE},
        attenuation=_list(_number(0), 3, 3),
        spot=_SPOT,
    ),
    _record({"type": {"const": "distant"}, "direction": _TRIPLE, "colour": _TRIPLE}),
]
_OBJECTS = [
    _object(
        "sphere",
        {"centre": _TRIPLE, "radius": _LENGTH},
        matrix=_list(_list(_number(), 4, 4), 3, 3),
        inward=_FLAG,
    ),
    _object("plane", {"normal": _TRIPLE, "distance": _number()}),
    _object(
        "polygon",
        {"vertices": _CORNERS},
        normals=_CORNERS,
        coordinates=_list(_list(_number(-1e9, 1e9), 2, 2), 3, 3),
    ),
    _object(
        "cone",
        {
            "base": _TRIPLE,
            "axis": _TRIPLE,
            "height": _LENGTH,
            "radius": _number(0),
            "slope": _number(),
        },
        inward=_FLAG,
    ),
    _object(
        "cylinder",
        {"x": _number(), "z": _number(), "radius": _LENGTH, "bottom": _number(), "top": _number()},
    ),
]
_MATERIAL = _record(
    dict.fromkeys(("ambient", "diffuse", "highlight"), _TRIPLE)
    | {
        "shine": _number(0),
        "reflect": _WEIGHTS,
        "transmit": _WEIGHTS,
        "index": _number(1e-30, 1e6),
    },
    roughness=_number(0, 1e6),
    image=_NAME,
    chequer=_record({"even": _TRIPLE, "odd": _TRIPLE, "side": _LENGTH}),
)
SCATTERS = ("lambertian", "metal", "dielectric", "light", "normals")
_SURFACE = _record(
    {"scatter": {"enum": list(SCATTERS)}},
    colour=_list(_number(0, 1e6), 3, 3),
    fuzz=_number(0),
    index=_number(1e-6, 1e6),
)
_CAMERA = dict.fromkeys(("eye", "right", "up", "forward"), _TRIPLE) | {"fov": _number(1e-30, 180)}
_CHOICES = {
    key: {"type": ["string", "number"]} if each.others else {"enum": list(each.words)}
    for key, each in CONVENTIONS.items()
    if each.needs is None or each.needs in FEATURES.split()
}
SCHEMA: Json = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A purert scene",
    **_record(
        {
            "version": {"const": VERSION},
            "size": _list(_whole(1, limits.MAX_SIDE), 2, 2),
            "depth": _whole(0, limits.MAX_DEPTH),
            "camera": _record(
                _CAMERA,
                projection={"enum": list(PROJECTIONS)},
                lens=_record({"focus": _LENGTH, "radius": _number(0)}),
            ),
            "background": _TRIPLE,
            "lights": _list({"oneOf": _LIGHTS}, 0, limits.MAX_LIGHTS),
            "objects": _list({"oneOf": _OBJECTS}, 0, limits.MAX_SCENE_OBJECTS),
        },
        **{"$schema": {"type": "string"}},
        output=_NAME,
        paths=_whole(1, limits.MAX_PATHS),
        sky=_TRIPLE,
        transparent=_FLAG,
        exposure=_number(),
        rays=_whole(1, limits.MAX_RANDOM_RAYS),
        scatters=_whole(0, limits.MAX_SCATTERS),
        conventions=_record({}, **_CHOICES),
    ),
    "$defs": {"triple": _list(_number(), 3, 3), "material": {"anyOf": [_MATERIAL, _SURFACE]}},
}
_KINDS = {
    "object": (dict, "a record in { }"),
    "array": (list, "a list in [ ]"),
    "string": (str, "a text in quotes"),
    "boolean": (bool, "true or false"),
    "number": (float, "a number"),
    "integer": (float, "a whole number"),
}


def problems(value: Json, schema: Json = SCHEMA, path: str = "") -> Iterator[tuple[str, str]]:
    """Where a value, whose numbers are all floats, departs from a schema, and how."""
    if "$ref" in schema:
        schema = SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]]
    if "anyOf" in schema:
        schema = schema["anyOf"][isinstance(value, dict) and "scatter" in value]
    if "oneOf" in schema:
        by_type = {each["properties"]["type"]["const"]: each for each in schema["oneOf"]}
        given = value.get("type") if isinstance(value, dict) else None
        if not isinstance(given, str) or given not in by_type:
            yield f"{path}.type", f"is {_shown(given)}; {expected_one_of(str(given), by_type)}"
            return
        schema = by_type[given]
    if expected := _expected(value, schema):
        yield path, f"is {_shown(value)}; expected {expected}"
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from problems(item, schema["items"], f"{path}[{number}]")
    elif isinstance(value, dict):
        known, prefix = schema["properties"], f"{path}." if path else ""
        for key, item in value.items():
            if key in known:
                yield from problems(item, known[key], prefix + key)
            else:
                yield prefix + key[:40], f"is unknown; {expected_one_of(key, known)}"
        yield from ((prefix + key, "is missing") for key in schema["required"] if key not in value)


def _expected(value: Json, schema: Json) -> str:
    """What should stand in a value's place, its contents apart; empty if it will do."""
    if "type" not in schema:
        allowed = schema.get("enum") or [schema["const"]]
        return (
            "" if value in allowed and value is not True else " or ".join(map(json.dumps, allowed))
        )
    kinds = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    words = " or ".join(_KINDS[kind][1] for kind in kinds)
    if not any(isinstance(value, _KINDS[kind][0]) for kind in kinds):
        return words
    if "pattern" in schema:
        return "" if re.match(schema["pattern"], value) else "a file's name, in plain letters"
    if "minimum" in schema:
        low, high = schema["minimum"], schema["maximum"]
        fits = low <= value <= high and (value.is_integer() or "number" in kinds)
        return "" if fits else f"{words} from {low:g} to {high:g}"
    least, most = schema.get("minItems"), schema.get("maxItems")
    if least is None or least <= len(value) <= most:
        return ""
    return f"{least} items" if least == most else f"{least} to {most:,} items"


def _shown(value: Json) -> str:
    if isinstance(value, list | dict):
        return f"a {'list' if isinstance(value, list) else 'record'} of {len(value):,}"
    if isinstance(value, float):
        return f"{value:g}"
    return quoted(value) if isinstance(value, str) else json.dumps(value)
