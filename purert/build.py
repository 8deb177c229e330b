"""Constructors for scenes that are kept in code. Each value is checked as a JSON file's would be."""

import json
from collections.abc import Iterable, Mapping, Sequence

from purert.errors import InvalidValue
from purert.loading.textures import with_textures
from purert.physics import BLACK, WHITE, as_triple, negate
from purert.scene_parser import json_text, parse_document, write_document
from purert.scene_parser.json_records import without_none
from purert.scene_parser.json_schema import VERSION, Json
from purert.shapes.transform import view_axes
from purert.world import indexed
from purert.world_base import Scene

__all__ = ["camera", "light", "material", "plane", "polygon", "scene", "sphere", "sun", "surface"]

Triple = Sequence[float]
Weight = float | Triple


def material(
    colour: Triple = WHITE,
    *,
    ambient: Weight = 0.1,
    diffuse: Weight = 0.9,
    highlight: Weight = 0.0,
    shine: float = 50.0,
    reflect: Weight = 0.0,
    transmit: Weight = 0.0,
    index: float = 1.0,
    **more: Json,
) -> Json:
    """A number for `ambient` or `diffuse` scales `colour`, and for the others white. Or give a colour.

    `roughness`, `image` and `chequer` are keywords too, as the open format has them.
    """

    def weighed(weight: Weight, base: Triple = WHITE) -> list[float]:
        return [weight * part for part in base] if isinstance(weight, int | float) else list(weight)

    return {
        "ambient": weighed(ambient, colour),
        "diffuse": weighed(diffuse, colour),
        "highlight": weighed(highlight),
        "shine": shine,
        "reflect": weighed(reflect),
        "transmit": weighed(transmit),
        "index": index,
        **more,
    }


def surface(scatter: str, colour: Triple = WHITE, **more: float) -> Json:
    """A material for a scene with `paths`: lambertian, metal (`fuzz`), dielectric (`index`) or light."""
    return {"scatter": scatter, "colour": colour, **more}


def _object(kind: str, look: Json, **fields: Json) -> Json:
    return {"type": kind, **without_none(**fields), "material": look or material()}


def sphere(
    centre: Triple, radius: float, material: Json = None, matrix: Sequence[Triple] | None = None
) -> Json:
    """`matrix` has three or four rows of four, and is applied to the whole sphere."""
    return _object("sphere", material, centre=centre, radius=radius, matrix=matrix and matrix[:3])


def plane(normal: Triple, distance: float, material: Json = None) -> Json:
    """The points p with n·p = distance, where n is the normal made unit."""
    return _object("plane", material, normal=normal, distance=distance)


def polygon(
    vertices: Sequence[Triple], material: Json = None, normals: Sequence[Triple] | None = None
) -> Json:
    return _object("polygon", material, vertices=vertices, normals=normals)


def light(position: Triple, colour: Triple = WHITE, attenuation: Triple | None = None) -> Json:
    return without_none(type="point", position=position, colour=colour, attenuation=attenuation)


def sun(direction: Triple, colour: Triple = WHITE) -> Json:
    """A light that is infinitely far away in this direction."""
    return {"type": "distant", "direction": direction, "colour": colour}


def camera(
    eye: Triple = (0, 0, 0),
    target: Triple = (0, 0, -1),
    up: Triple = (0, 1, 0),
    fov: float = 60.0,
    left_handed: bool = False,
) -> Json:
    """`fov` is in degrees, across the width unless the convention `fov_axis` says otherwise."""
    try:
        right, top, forward = view_axes(as_triple(eye), as_triple(target), as_triple(up))
    except ValueError as error:
        raise InvalidValue(f"camera: {error}") from None
    right = negate(right) if left_handed else right
    return {"eye": eye, "right": right, "up": top, "forward": forward, "fov": fov}


def scene(
    objects: Iterable[Json],
    lights: Iterable[Json] = (),
    view: Json = None,
    *,
    size: tuple[int, int] = (320, 240),
    depth: int = 5,
    background: Triple = BLACK,
    conventions: Mapping[str, object] | None = None,
    **more: Json,
) -> Scene:
    """`view` is a `camera`. Any other field of the open format, such as `sky`, is a keyword too."""
    record = without_none(
        version=VERSION,
        size=size,
        depth=depth,
        camera=view or camera(),
        background=background,
        conventions=conventions and dict(conventions),
        **more,
        lights=list(lights),
        objects=list(objects),
    )
    # Laid out as `save_scene` would, its lines are the ones that findings and `explain` name.
    given = parse_document(json.dumps(record, default=list), format=json_text.FORMAT.name)
    laid_out = parse_document(write_document(given), format=json_text.FORMAT.name)
    (built,) = json_text.build(with_textures(laid_out))
    return indexed(built)
