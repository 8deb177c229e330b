"""`weekend`: the scenes of Ray Tracing in One Weekend, as words and numbers between white space."""

from collections.abc import Iterator
from math import atan, degrees, radians, tan
from types import MappingProxyType

from attrs import evolve

from purert import limits
from purert.camera import Lens
from purert.conventions import Conventions, every_value
from purert.errors import Place, SceneError
from purert.physics import WHITE, Material, add, cross, length, subtract
from purert.scene_parser import placing
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.expressing import Inexpressible, fov_across, no_such, right_handed
from purert.scene_parser.format import CERTAIN, Format, Include
from purert.scene_parser.json_schema import SCATTERS
from purert.scene_parser.reader import (
    DEPTH,
    FOV,
    RADIUS,
    SIZE,
    Field,
    Roles,
    lines_of,
    read_statement,
    records_of,
    rgb,
    size_in,
    uncommented,
    within_limits,
    xyz,
)
from purert.scene_parser.weekend_chapters import CHAPTERS, EDITIONS, UNJUDGED
from purert.shapes import Polygon, Shape, Sphere
from purert.world_base import Object, PathScene

NAME, SKY = "weekend", (0.5, 0.7, 1.0)
_GLOW = rgb(high=1e6)
LAYOUTS = MappingProxyType(
    {
        "image": SIZE,
        "samples": (Field("count", 1, limits.MAX_PATHS, True),),
        "depth": (DEPTH,),
        "camera": (*xyz("from "), *xyz("at "), *xyz("up "), FOV),
        "lens": (Field("angle", 0.0, 179.0), Field("focus distance", 1e-6)),
        "background": _GLOW,
        "lambertian": rgb(),
        "metal": (*rgb(), Field("fuzz", 0.0)),
        "dielectric": (Field("index", 1e-6, 1e6),),
        "light": _GLOW,
        "normals": (),
        "sphere": (*xyz(), RADIUS),
        "quad": (*xyz("corner "), *xyz("first side "), *xyz("second side ")),
    }
)
SETTINGS = MappingProxyType(
    {
        "image": (400, 225),
        "samples": (100,),
        "depth": (50,),
        "camera": (0, 0, 0, 0, 0, -1, 0, 1, 0, 90),
        "lens": (0, 1),
    }
)
ROLES = Roles(("sphere", "quad"), (), "image", "depth", "camera", whole_numbers=("samples",))
CONVENTIONS = Conventions(fov_axis="y", gamma=2.0)


def _recognise(text: str, words: list[str]) -> int:
    own = {"image", "samples", "lambertian", "metal", "dielectric", "normals", "quad"}
    return CERTAIN * (not own.isdisjoint(words) and set(words) <= LAYOUTS.keys())


def parse(text: str, file: str, include: Include) -> Document:
    lines = ((uncommented(line), place) for line, place in lines_of(text, file))
    records = within_limits(records_of(lines, LAYOUTS), ROLES)
    statements = (read_statement(words, LAYOUTS[words.keyword]) for words in records)
    return Document(NAME, tuple(statements), Place(file))


def _material(statement: Statement) -> Material:
    kind, numbers = statement.keyword, statement.numbers
    colour = statement.triple(0) if len(numbers) >= 3 else WHITE
    fuzz, index = (
        numbers[3] if kind == "metal" else 0.0,
        numbers[0] if kind == "dielectric" else 1.0,
    )
    return Material(diffuse=colour, roughness=fuzz, index=index, scatter=kind)


def _shape(statement: Statement) -> Shape:
    corner = statement.triple(0)
    if statement.keyword == "sphere":
        if abs(radius := statement.numbers[3]) < limits.MIN_LENGTH:
            raise SceneError(statement.place, "the sphere's radius is 0; expected another number")
        return Sphere(corner, abs(radius), radius < 0.0)
    first, second = statement.triple(3), statement.triple(6)
    if length(cross(first, second)) <= 1e-12 * length(first) * length(second):
        raise SceneError(statement.place, "the quad's sides lie on one line; expected an area")
    return Polygon.through(
        [corner, add(corner, first), add(add(corner, first), second), add(corner, second)]
    )


def build(document: Document) -> tuple[PathScene]:
    objects, material = list[Object](), Material(diffuse=(0.5, 0.5, 0.5), scatter="lambertian")
    for each in document.statements:
        if each.keyword in SCATTERS:
            material = _material(each)
        elif each.keyword in ROLES.objects:
            objects.append(Object(_shape(each), material, len(objects), place=each.place))
    image, samples, depth, view, lens = (
        document.last(key) or Statement(key, numbers, place=document.place)
        for key, numbers in SETTINGS.items()
    )
    (angle, focus), background = lens.numbers, document.last("background")
    opening = Lens(focus, focus * tan(radians(angle) / 2.0)) if angle else None
    scene = PathScene(
        objects,
        camera=evolve(placing.camera(view), lens=opening),
        size=size_in(image),
        background=background.triple(0) if background else WHITE,
        sky=None if background else SKY,
        depth=int(depth.numbers[0]),
        rays=int(samples.numbers[0]),
        conventions=CONVENTIONS,
        format=NAME,
        size_is_free=not document.last("image"),
        place=document.place,
    )
    with placing.located(samples):
        limits.check_paths(scene.size, scene.rays)
    return (scene,)


def express(scene: PathScene) -> Iterator[Statement]:
    written = right_handed(scene)
    camera, lens = written.camera, scene.camera.lens
    view = (*camera.eye, *add(camera.eye, camera.forward), *camera.up, fov_across(scene, "y"))
    opening = (2.0 * degrees(atan(lens.radius / lens.focus)), lens.focus) if lens else (0.0, 1.0)
    settings = (scene.size, (scene.rays,), (scene.depth,), view, opening)
    yield from map(Statement, SETTINGS, settings)
    if scene.sky is None:
        yield Statement("background", scene.background)
    elif (scene.background, scene.sky) != (WHITE, SKY):
        raise Inexpressible("its sky has fixed colours")
    material = None
    for obj in written.objects:
        if material != (material := obj.material):
            own = {
                "metal": (*material.diffuse, material.roughness),
                "dielectric": (material.index,),
            }
            numbers = own.get(material.scatter, material.diffuse) * (material.scatter != "normals")
            yield Statement(material.scatter, numbers)
        match obj.shape:
            case Sphere(centre, radius, inward):
                yield Statement("sphere", (*centre, -radius if inward else radius))
            case Polygon((a, b, _, d)):
                yield Statement("quad", (*a, *subtract(b, a), *subtract(d, a)))
            case shape:
                raise no_such(shape)


FORMAT = Format(
    name=NAME,
    extension=".weekend",
    recognise=_recognise,
    parse=parse,
    build=build,
    express=express,
    roles=ROLES,
    keywords=tuple(LAYOUTS),
    features="PATHS CAMERA OBLONG",
    pipelines=("paths",),
    conventions=CONVENTIONS,
    left_open={**every_value("lobe", "fuzz", "film", "aim"), "gamma": (1.0, 2.0, 2.2, "srgb")},
    fixed=("gamma",),
    remarks=EDITIONS,
    shipped=CHAPTERS,
    edition_of=lambda name: f"as the book's {'third' if '@' in name else 'current'} edition has it",
    unshipped=UNJUDGED,
)
