"""The open format, `json`, as text and as a document.

Each light, object and other field is a statement. Its numbers are taken out of it, so that they can
be shrunk like any others, and its text is the JSON that is left, with a 0 in each one's place.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from purert.errors import NOWHERE, Place, SceneError, quoted
from purert.limits import MAX_LIGHTS, MAX_SCENE_OBJECTS, MAX_STATEMENTS
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.format import CERTAIN, Format, Include
from purert.scene_parser.json_records import NAME, scene_from, scene_record
from purert.scene_parser.json_schema import FEATURES, SCHEMA, Json, problems
from purert.scene_parser.reader import Roles
from purert.world_base import Scene

LISTS = ("lights", "objects")
ROLES = Roles(
    ("sphere", "plane", "polygon", "cone", "cylinder"),
    ("point", "distant"),
    "size",
    "depth",
    "camera",
    frame=("version", "output", "background", "conventions"),
    whole_numbers=("rays", "paths", "scatters", "version", "conventions"),
)


_MOST = {
    '"type"': (MAX_SCENE_OBJECTS + MAX_LIGHTS, "objects and lights"),
    "{": (2 * MAX_SCENE_OBJECTS, "records"),
    "[": (MAX_STATEMENTS, "lists"),
    ",": (4 * MAX_STATEMENTS, "values"),
}


def parse(text: str, file: str, include: Include) -> Document:
    text = re.sub(r"\r\n?", "\n", text.rstrip("\x1a \t\r\n"))
    for mark, (most, what) in _MOST.items():  # before any of it takes memory
        if text.count(mark) > most:
            raise SceneError(Place(file), f"this is past the limit of {most:,} {what}")
    record = _loaded(text, file)
    places = _places(record, text, file)
    if isinstance(record, dict) and "version" in record:  # nothing else can be trusted without it
        record = {"version": record["version"], **record}
    for path, problem in problems(record):
        place = places.get(path.partition(".")[0], Place(file, 1))
        raise SceneError(place, f"{path or 'the scene'} {problem}")
    return Document(NAME, _statements(record, places), Place(file))


def _loaded(text: str, file: str) -> Json:
    def once_each(pairs: list[tuple[str, Json]]) -> Json:
        if len(record := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            twice = next(
                key for key, other in zip(keys, [*record, None], strict=False) if key != other
            )
            raise SceneError(
                Place(file), f"{quoted(twice)} is twice in one record; expected it once"
            )
        return record

    try:
        return json.loads(text, parse_int=float, object_pairs_hook=once_each)
    except json.JSONDecodeError as error:
        problem = (
            f"{error.msg.lower()} (column {error.colno}); expected JSON, which has no comments"
        )
        raise SceneError(Place(file, error.lineno), problem) from None
    except RecursionError:
        raise SceneError(
            Place(file), "lists or records nest past the limit; no scene needs ten"
        ) from None


def _places(record: Json, text: str, file: str) -> dict[str, Place]:
    """By path, the line of each field of the scene, and of each light's and object's `type`."""
    lines: dict[str, list[Place]] = defaultdict(list)
    line, start = 1, 0
    for key in re.finditer(
        rf'"({"|".join(map(re.escape, ["type", *SCHEMA["properties"]]))})"\s*:', text
    ):
        line, start = line + text.count("\n", start, key.start()), key.start()
        lines[key[1]].append(Place(file, line))
    lists = (
        [(key, each) for key, each in record.items() if key in LISTS]
        if isinstance(record, dict)
        else []
    )
    paths = (
        f"{key}[{n}]" for key, each in lists if isinstance(each, list) for n in range(len(each))
    )
    return {key: own[0] for key, own in lines.items()} | dict(
        zip(paths, lines["type"], strict=False)
    )


def _with_numbers(value: Json, change: Callable[[float], Json]) -> Json:
    if isinstance(value, dict):
        return {key: _with_numbers(each, change) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_with_numbers(each, change) for each in value]
    return value if isinstance(value, str | bool) else change(value)


def _statements(record: Json, places: dict[str, Place]) -> tuple[Statement, ...]:
    def statement(keyword: str, value: Json, path: str) -> Statement:
        def taken_out(number: float) -> int:
            numbers.append(float(number))
            return 0

        numbers: list[float] = []
        rest = json.dumps(_with_numbers(value, taken_out))
        return Statement(keyword, tuple(numbers), rest, places.get(path, NOWHERE))

    return (
        *(statement(key, value, key) for key, value in record.items() if key not in LISTS),
        *(
            statement(each["type"], each, f"{key}[{number}]")
            for key in LISTS
            for number, each in enumerate(record[key])
        ),
    )


_shape_of = lru_cache(64)(json.loads)


def _record(document: Document, spelt: Callable[[float], Json]) -> Json:
    def value(statement: Statement) -> Json:
        numbers = map(spelt, statement.numbers)
        return _with_numbers(_shape_of(statement.text), lambda _: next(numbers))

    listed = {key: document.every(*getattr(ROLES, key)) for key in LISTS}
    fields = {s.keyword: value(s) for s in document.every(*SCHEMA["properties"])}
    return fields | {key: list(map(value, own)) for key, own in listed.items()}


def build(document: Document) -> tuple[Scene, ...]:
    places = {key: [s.place for s in document.every(*getattr(ROLES, key))] for key in LISTS}
    return (scene_from(_record(document, float), document.place, places, document.textures),)


def _images(document: Document) -> list[tuple[str, Place]]:
    named = (s for s in document.every(*ROLES.objects) if '"image"' in s.text)
    return [(_shape_of(s.text)["material"]["image"], s.place) for s in named]


def write(document: Document) -> str:
    """A line for each field, light and object."""
    record = _record(document, lambda n: int(n) if n.is_integer() and abs(n) < 1e15 else n)
    lines = [
        f'  "{key}": [\n' + ",\n".join(f"    {json.dumps(each)}" for each in value) + "\n  ]"
        if key in LISTS and value
        else f'  "{key}": {json.dumps(value)}'
        for key, value in record.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


FORMAT = Format(
    name=NAME,
    extension=".json",
    recognise=lambda text, _: CERTAIN if re.match(r'\s*\{\s*"', text) else 0,
    parse=parse,
    build=build,
    write=write,
    express=lambda scene: _statements(scene_record(scene), {}),
    roles=ROLES,
    textures=_images,
    keywords=(*SCHEMA["properties"], *ROLES.objects, *ROLES.lights),
    features=FEATURES,
    says_all=True,
    pipelines=("rays", "paths"),
)
