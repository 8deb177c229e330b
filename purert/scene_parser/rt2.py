"""The `.rt2` format: `NAME: values` fields, with a block for each spot light and each sphere."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import floor, frexp
from types import MappingProxyType

from purert.camera import Camera
from purert.conventions import every_value
from purert.errors import Place, SceneError
from purert.limits import MAX_LIGHTS, MAX_SCENE_OBJECTS
from purert.physics import (
    BLACK,
    Light,
    Material,
    Spot,
    approx_eq,
    length,
    normalise,
    scale,
    subtract,
)
from purert.scene_parser import solids
from purert.scene_parser.document import Document, Statement, spell_all
from purert.scene_parser.expressing import fov_across, no_such, point_lights, seen_by, split
from purert.scene_parser.format import Format, Include, by_keywords
from purert.scene_parser.reader import (
    DEPTH,
    FOV,
    INDEX,
    RADIUS,
    SHINE,
    SIZE,
    Field,
    Roles,
    Words,
    lines_of,
    read_statement,
    records_of,
    require_once,
    rgb,
    size_in,
    uncommented,
    weight,
    within_limits,
    xyz,
)
from purert.shapes import Sphere
from purert.world_base import Object, Scene

HEADER = MappingProxyType(
    {"RESOLUTION": SIZE, "FIELD_OF_VIEW": (FOV,), "BACKGROUND": rgb(), "MAX_BOUNCES": (DEPTH,)}
)
COUNTS = MappingProxyType(
    {
        "NUM_LIGHTS": (Field("count", 0, MAX_LIGHTS, True),),
        "NUM_SPHERES": (Field("count", 0, MAX_SCENE_OBJECTS, True),),
    }
)
# A block is one statement, with its fields' numbers in this order.
BLOCKS = MappingProxyType(
    {
        "LIGHT": {
            "POSITION": xyz(),
            "DIRECTION": xyz(),
            "INTENSITY": rgb(),
            "EXPONENT": (Field("power", 0.0),),
            "CUTOFF": (Field("angle", 0.0, 360.0),),
        },
        "SPHERE": {
            "CENTER": xyz(),
            "RADIUS": (RADIUS,),
            "DIFFUSE_COLOR": rgb(),
            "DIFFUSE_COEFFICIENT": (weight("value"),),
            "SPECULAR_COLOR": rgb(),
            "SPECULAR_COEFFICIENT": (weight("value"),),
            "SPECULAR_EXPONENT": (SHINE,),
            "TRANSMISSION_COLOR": rgb(),
            "TRANSMISSION_COEFFICIENT": (weight("value"),),
            "REFRACTION_INDEX": (INDEX,),
        },
    }
)
KEYWORDS = (*HEADER, *COUNTS, *(k for b in BLOCKS for k in (b, *BLOCKS[b], "END" + b)))


def parse(text: str, file: str, include: Include) -> Document:
    lines = ((uncommented(line).replace(":", " "), place) for line, place in lines_of(text, file))
    records = within_limits(records_of(lines, KEYWORDS), FORMAT.roles)
    statements = []
    for words in records:
        if words.keyword in BLOCKS:
            statements.append(_read_block(words, records))
        elif layout := HEADER.get(words.keyword) or COUNTS.get(words.keyword):
            statements.append(read_statement(words, layout))
        else:
            raise SceneError(
                words.place, f"{words.keyword} is outside a block; expected LIGHT or SPHERE first"
            )
    require_once(statements, (*HEADER, *COUNTS), Place(file, 1))
    found = Document(FORMAT.name, tuple(statements))
    for block in BLOCKS:
        count, blocks = found.only(f"NUM_{block}S"), len(found.every(block))
        if count.numbers[0] != blocks:
            raise SceneError(
                count.place,
                f"{count.keyword} is {count.numbers[0]:.0f}, but there are {blocks} {block} blocks",
            )
    ordered = (statement for keyword in (*HEADER, *BLOCKS) for statement in found.every(keyword))
    return Document(FORMAT.name, tuple(ordered), Place(file))


def _read_block(opening: Words, records: Iterator[Words]) -> Statement:
    block, layouts = opening.keyword, BLOCKS[opening.keyword]
    read_statement(opening, ())
    fields: list[Statement] = []
    for words in records:
        if words.keyword == "END" + block:
            read_statement(words, ())
            require_once(fields, layouts, opening.place)
            numbers = {field.keyword: field.numbers for field in fields}
            return Statement(
                block, tuple(n for name in layouts for n in numbers[name]), "", opening.place
            )
        if words.keyword not in layouts:
            raise SceneError(
                words.place,
                f"{words.keyword} is inside the {block} of line {opening.place.line}; "
                f"expected one of its fields or END{block}",
            )
        fields.append(read_statement(words, layouts[words.keyword]))
    raise SceneError(opening.place, f"this {block} never ends; expected END{block}")


def build(document: Document) -> tuple[Scene, ...]:
    parts = [_part(statement) for statement in document.every("SPHERE")]
    objects = solids.objects_of(parts)
    scene = Scene(
        objects=objects,
        lights=tuple(map(_light, document.every("LIGHT"))),
        camera=Camera(document.only("FIELD_OF_VIEW").numbers[0]),
        size=size_in(document.only("RESOLUTION")),
        background=document.only("BACKGROUND").triple(0),
        depth=int(document.only("MAX_BOUNCES").numbers[0]),
        conventions=FORMAT.conventions,
        format=FORMAT.name,
        place=document.only("MAX_BOUNCES").place,
        warnings=solids.warnings_of(parts) + _overlap_warning(objects),
    )
    return (scene,)


def _light(block: Statement) -> Light:
    direction = solids.unit(block.triple(3), "the light's DIRECTION", block.place)
    return Light(block.triple(0), block.triple(6), Spot(direction, *block.numbers[9:]), block.place)


def _part(block: Statement) -> solids.Part:
    numbers = block.numbers
    specular = scale(numbers[11], block.triple(8))
    material = Material(
        diffuse=scale(numbers[7], block.triple(4)),
        highlight=specular,
        reflect=specular,
        transmit=scale(numbers[16], block.triple(13)),
        shine=numbers[12],
    )
    material = solids.with_index(material, numbers[17], block.place)
    return solids.Part(solids.sphere(block.triple(0), numbers[3]), material, block.place)


def _overlap_warning(objects: Sequence[Object]) -> tuple[str, ...]:
    """Look for two glass spheres that overlap, largest first, in a grid for each size."""
    glass = [
        (obj.shape, obj.place)
        for obj in objects
        if obj.material.transmit != BLACK and isinstance(obj.shape, Sphere)
    ]
    grids: dict[float, dict[tuple[int, ...], list[tuple[Sphere, Place]]]] = {}
    for sphere, place in sorted(glass, key=lambda entry: -entry[0].radius):
        own_cell = 2.0 ** (frexp(sphere.radius)[1] + 2)
        grids.setdefault(own_cell, {})
        for cell, grid in grids.items():
            near = [{floor(c / cell - 0.5), floor(c / cell + 0.5)} for c in sphere.centre]
            for other, other_place in (
                entry for key in product(*near) for entry in grid.get(key, ())
            ):
                apart, touching = (
                    length(subtract(sphere.centre, other.centre)),
                    sphere.radius + other.radius,
                )
                if apart < touching and not approx_eq(apart / touching, 1.0):
                    return (
                        f"{place}: this transparent sphere overlaps the one of line "
                        f"{other_place.line}; each refracts as if it stood in air",
                    )
        key = tuple(floor(c / own_cell) for c in sphere.centre)
        grids[own_cell].setdefault(key, []).append((sphere, place))
    return ()


def write(document: Document) -> str:
    lines = [f"{keyword}: {spell_all(document.only(keyword).numbers)}" for keyword in HEADER]
    for block, layouts in BLOCKS.items():
        lines += ["", f"NUM_{block}S: {len(document.every(block))}"]
        for statement in document.every(block):
            numbers = iter(statement.numbers)
            lines.append(block)
            for name, layout in layouts.items():
                lines.append(f"  {name}: {spell_all([next(numbers) for _ in layout])}")
            lines.append("END" + block)
    return "\n".join(lines) + "\n"


def express(scene: Scene) -> Iterator[Statement]:
    yield Statement("RESOLUTION", scene.size)
    yield Statement("FIELD_OF_VIEW", (fov_across(scene, FORMAT.conventions.fov_axis),))
    yield Statement("BACKGROUND", scene.background)
    yield Statement("MAX_BOUNCES", (scene.depth,))
    scene = seen_by(Camera(), scene)
    for light in point_lights(scene):
        # One that shines every way is aimed at what is in view, in case the cutoff is ignored.
        ahead = normalise(subtract((0.0, 0.0, -4.0), light.position))
        spot = light.spot or Spot(ahead if any(ahead) else (0.0, 0.0, -1.0), 0.0, 360.0)
        beam = (*spot.direction, *light.colour, spot.exponent, spot.cutoff)
        yield Statement("LIGHT", light.position + beam)
    for obj in scene.objects:
        if not isinstance(shape := obj.shape, Sphere):
            raise no_such(shape)
        m = obj.material
        terms = (m.diffuse, m.highlight if any(m.highlight) else m.reflect, m.transmit)
        diffuse, specular, glass = ((*colour, weight) for colour, weight in map(split, terms))
        yield Statement(
            "SPHERE", (*shape.centre, shape.radius, *diffuse, *specular, m.shine, *glass, m.index)
        )


FORMAT = Format(
    name="rt2",
    extension=".rt2",
    recognise=by_keywords(KEYWORDS),
    parse=parse,
    build=build,
    write=write,
    roles=Roles(
        ("SPHERE",), ("LIGHT",), "RESOLUTION", "MAX_BOUNCES", "FIELD_OF_VIEW", ("BACKGROUND",)
    ),
    features="RAYS VIEW_ALONG_Z HIGHLIGHTS MIRRORS GLASS SPOT_LIGHTS OBLONG BACKGROUND LENS DEPTH "
    "INSIDE COLOURED_MIRRORS exponents comments blank-lines tabs",
    express=express,
    keywords=KEYWORDS,
    left_open={"glass_shadow": ("per_surface", "per_object"), **every_value("look")},
    in_default_suite=True,
)
