"""A scene as the open format's plain lists and records, and back. No number changes on the way."""

from collections.abc import Mapping

from attrs import asdict

from purert.camera import Camera, Lens
from purert.conventions import Conventions
from purert.errors import InvalidValue, Place, SceneError, quoted
from purert.physics import (
    BLACK,
    ORIGIN,
    WHITE,
    Chequer,
    Light,
    Material,
    Spot,
    Texture,
    Vector,
    as_triple,
    length,
)
from purert.scene_parser import placing, solids
from purert.scene_parser.json_schema import SCHEMA, VERSION, Json
from purert.shapes import Cone, Cylinder, Ellipsoid, Patch, Plane, Polygon, Shape, Sphere
from purert.shapes.transform import Transform, determinant
from purert.world_base import Object, PathScene, Scene

NAME = "json"


def scene_record(scene: Scene) -> Json:
    """A key that is left out means that the scene has no such thing."""
    choices = SCHEMA["properties"]["conventions"]["properties"]
    usual, chosen = asdict(Conventions()), asdict(scene.conventions)
    return without_none(
        version=VERSION,
        output=scene.output,
        size=scene.size,
        depth=scene.depth,
        camera={k: v for k, v in asdict(scene.camera).items() if v not in (None, "flat")},
        background=scene.background,
        sky=scene.sky,
        transparent=scene.transparent or None,
        exposure=scene.exposure,
        **{"paths" if isinstance(scene, PathScene) else "rays": scene.rays or None},
        scatters=scene.scatters or None,
        conventions={key: chosen[key] for key in choices if chosen[key] != usual[key]} or None,
        lights=list(map(_light_record, scene.lights)),
        objects=list(map(_object_record, scene.objects)),
    )


def without_none(**fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _light_record(light: Light) -> Json:
    if light.distant:
        return {"type": "distant", "direction": light.position, "colour": light.colour}
    return without_none(
        type="point",
        position=light.position,
        colour=light.colour,
        attenuation=light.attenuation,
        spot=light.spot and asdict(light.spot),
    )


def _object_record(obj: Object) -> Json:
    colour = None if obj.colour == WHITE else obj.colour
    texture = obj.material.texture
    own = asdict(obj.material, recurse=False) | {
        "roughness": obj.material.roughness or None,
        "texture": None,
        "scatter": None,
        "image": texture.name if isinstance(texture, Texture) else None,
        "chequer": asdict(texture) if isinstance(texture, Chequer) else None,
    }
    if (plain := obj.material).scatter:
        own = {"scatter": plain.scatter, "colour": plain.diffuse, "fuzz": plain.roughness or None}
        own["index"] = plain.index if plain.scatter == "dielectric" else None
    shape = _shape_record(obj.shape) | {"coordinates": obj.coordinates or None}
    return without_none(**shape, material=without_none(**own), colour=colour)


def _shape_record(shape: Shape) -> Json:
    match shape:
        case Sphere() | Cone() | Cylinder():
            fields = {key: value for key, value in asdict(shape).items() if value is not False}
            return {"type": type(shape).__name__.lower(), **fields}
        case Ellipsoid(centre, matrix):
            rows = [(*row, shift) for row, shift in zip(matrix, centre, strict=True)]
            return {"type": "sphere", "centre": ORIGIN, "radius": 1.0, "matrix": rows}
        case Plane(front, distance):
            return {"type": "plane", "normal": front, "distance": distance}
        case Polygon(vertices):
            return {"type": "polygon", "vertices": vertices}
        case Patch(polygon, normals):
            return {"type": "polygon", "vertices": polygon.vertices, "normals": normals}
    raise InvalidValue(f"the open format has no {type(shape).__name__}")


def scene_from(
    record: Json, place: Place, places: dict[str, list[Place]], textures: Mapping[str, Texture]
) -> Scene:
    """From a record that fits the schema. `places` has those of its lights and of its objects."""
    lights = [
        _light(*each, f"lights[{number}]")
        for number, each in enumerate(zip(record["lights"], places["lights"], strict=True))
    ]
    parts = [
        _part(*each, f"objects[{number}]", textures)
        for number, each in enumerate(zip(record["objects"], places["objects"], strict=True))
    ]
    lens = record["camera"].get("lens")
    camera = Camera(**_tuples(record["camera"]) | {"lens": lens and Lens(**lens)})
    if not determinant((camera.right, camera.up, camera.forward)):
        raise SceneError(
            place, "camera: right, up and forward lie in one plane; expected three axes"
        )
    is_paths = "paths" in record
    for part in (part for part in parts if bool(part.material.scatter) != is_paths):
        raise SceneError(
            part.place, "expected `scatter` in every material if there is `paths`, and else in none"
        )
    for key in ("lights", "rays", "scatters", "exposure", "transparent") if is_paths else ():
        if record.get(key):
            raise SceneError(
                place, f"`{key}` means nothing to a path tracer; expected none with `paths`"
            )
    try:
        return (PathScene if is_paths else Scene)(
            objects=solids.objects_of(parts),
            lights=lights,
            camera=camera,
            size=record["size"],
            background=record["background"],
            depth=int(record["depth"]),
            conventions=Conventions(**record.get("conventions", {})),
            format=NAME,
            output=record.get("output"),
            place=place,
            warnings=solids.warnings_of(parts),
            exposure=record.get("exposure"),
            transparent=record.get("transparent", False),
            sky=_tuples(record).get("sky"),
            rays=int(record.get("paths" if is_paths else "rays", 0)),
            scatters=int(record.get("scatters", 0)),
        )
    except InvalidValue as error:
        raise SceneError(place, str(error)) from None


def _tuples(record: Json) -> Json:
    return {key: tuple(each) if isinstance(each, list) else each for key, each in record.items()}


def _direction(given: Vector, name: str, place: Place) -> Vector:
    """One that has length 1 already keeps its last digits."""
    return as_triple(given) if abs(length(given) - 1.0) < 1e-14 else solids.unit(given, name, place)


def _light(record: Json, place: Place, path: str) -> Light:
    fields = _tuples(record)
    if record["type"] == "distant":
        way = _direction(fields["direction"], f"{path}.direction", place)
        return Light(way, fields["colour"], None, place, distant=True)
    if fields.get("attenuation") == BLACK:
        raise SceneError(place, f"{path}.attenuation is all zero; expected such as [1, 0, 0]")
    if spot := fields.get("spot"):
        way = _direction(spot["direction"], f"{path}.spot.direction", place)
        spot = Spot(way, spot["exponent"], spot["cutoff"])
    return Light(
        fields["position"], fields["colour"], spot, place, False, fields.get("attenuation")
    )


def _part(record: Json, place: Place, path: str, textures: Mapping[str, Texture]) -> solids.Part:
    try:
        solid, material = (
            _solid(_tuples(record), place),
            _material(record["material"], place, textures),
        )
    except SceneError as error:
        raise SceneError(place, f"{path}: {error.problem}") from None
    coordinates = tuple((u, v) for u, v in record.get("coordinates", ()))
    if coordinates and len(record["vertices"]) != 3:
        raise SceneError(place, f"{path}.coordinates are for a triangle; expected 3 vertices")
    colour = as_triple(record.get("colour", WHITE))
    return solids.Part(solid, material, place, colour, "matrix" in record, coordinates)


def _material(record: Json, place: Place, textures: Mapping[str, Texture]) -> Material:
    fields = _tuples(record)
    if kind := fields.get("scatter"):
        colour, fuzz, index = (
            fields.get("colour", WHITE),
            fields.get("fuzz", 0.0),
            fields.get("index", 1.0),
        )
        return Material(diffuse=colour, roughness=fuzz, index=index, scatter=kind)
    name, chequer = fields.pop("image", None), fields.pop("chequer", None)
    if name is not None and chequer:
        raise SceneError(place, "the material has an image and a chequer; expected one of them")
    if name is not None and name not in textures:
        raise SceneError(place, f"there is no file {quoted(name)}; expected it beside the scene")
    return Material(
        **fields, texture=Chequer(**_tuples(chequer)) if chequer else textures.get(name)
    )


def _solid(fields: Json, place: Place) -> solids.Solid:
    shape: Shape
    inward = fields.get("inward", False)
    match fields["type"]:
        case "sphere" if "matrix" in fields:
            if inward:
                raise SceneError(place, "a sphere with a matrix cannot be inward")
            a, b, c = fields["matrix"]
            linear = (as_triple(a[:3]), as_triple(b[:3]), as_triple(c[:3]))
            transform = Transform(linear, (a[3], b[3], c[3]))
            return placing.sphere(transform, fields["centre"], fields["radius"], place)
        case "sphere":
            shape = Sphere(fields["centre"], fields["radius"], inward)
        case "plane":
            shape = Plane(_direction(fields["normal"], "the normal", place), fields["distance"])
        case "polygon":
            vertices, normals = (
                [*map(as_triple, fields.get(k, ()))] for k in ("vertices", "normals")
            )
            if normals and len(normals) != len(vertices):
                raise SceneError(
                    place, f"there are {len(normals)} normals; expected one for each vertex"
                )
            return solids.polygon(vertices, place, normals)
        case "cone":
            sizes = fields["height"], fields["radius"], fields["slope"]
            shape = Cone(
                fields["base"], _direction(fields["axis"], "the axis", place), *sizes, inward
            )
        case _:
            if fields["bottom"] >= fields["top"]:
                raise SceneError(place, "the cylinder is empty; expected its bottom below its top")
            shape = Cylinder(*(fields[key] for key in ("x", "z", "radius", "bottom", "top")))
    return solids.Solid((shape,))
