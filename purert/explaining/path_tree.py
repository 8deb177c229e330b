"""A path tracer's pixel: its mean, its first path, and what is true of it."""

from collections.abc import Iterator

from attrs import evolve, frozen

from purert.conventions import CONVENTIONS
from purert.explaining.words import in_brackets
from purert.physics import Colour, Point, Vector, add_scaled
from purert.pictures.film import Pixel
from purert.pipeline import Fact, Facts
from purert.tracer.paths import aim_of, encode, mean_of, paths_of, steps_for
from purert.tracer.scattering import T_MIN
from purert.world_base import Crossing, PathScene

ANY = Fact(
    "lie anywhere in the picture", ("output", "camera"), "picture sky view aspect mean-first"
)
SKY = Fact("show the sky", ("output", "camera"))
OF_SURFACE = {
    "lambertian": Fact(
        "show a diffuse surface", ("diffuse", "geometry"), "diffuse no-acne own-material"
    ),
    "metal": Fact("show metal", ("reflection", "geometry"), "metal fuzz blur no-acne"),
    "dielectric": Fact("show glass", ("refraction", "geometry"), "glass schlick no-acne inside"),
    "light": Fact("show a light", ("output", "geometry"), "light"),
    "normals": Fact("show normals", ("geometry", "output"), "normals"),
}


@frozen
class Segment:
    """One ray of a path. `surface` is empty if it hits nothing."""

    origin: Point
    direction: Vector
    surface: str = ""
    line: int = 0
    point: Point | None = None
    colour: Colour | None = None


@frozen
class PathPixel:
    x: int
    y: int
    samples: int
    colour: Colour  # the mean
    bytes: Pixel
    first: Colour
    path: tuple[Segment, ...]  # the first one


def trace_pixel(scene: PathScene, x: int, y: int) -> PathPixel:
    steps, path = steps_for(scene), list[Segment]()

    def nearest(origin: Point, direction: Vector, t_min: float) -> Crossing | None:
        segment = Segment(origin, direction)
        if crossing := steps.nearest(origin, direction, t_min):
            point, own = add_scaled(origin, crossing[0], direction), crossing[1].material
            segment = Segment(
                origin, direction, own.scatter, crossing[1].place.line, point, own.diffuse
            )
        path.append(segment)
        return crossing

    (first,) = paths_of(scene, 0, evolve(steps, nearest=nearest))(x, y, 1)
    mean = mean_of(paths_of(scene)(x, y, scene.rays))
    red, green, blue = encode(scene, [mean])
    return PathPixel(x, y, scene.rays, mean, (red, green, blue), first, tuple(path))


def describe(pixel: PathPixel) -> Iterator[str]:
    yield f"it is the mean of {pixel.samples} random paths; here is the first of them"
    for each in pixel.path:
        yield f"  from {in_brackets(each.origin)} along {in_brackets(each.direction)}"
        if each.point and each.colour:
            where = f"on line {each.line} at {in_brackets(each.point)}"
            yield f"    hits {each.surface} {where}: × {in_brackets(each.colour)}"
        else:
            yield "    hits nothing: × the background"
    yield f"  which gives {in_brackets(pixel.first)}"
    yield f"colour {in_brackets(pixel.colour)}, from all of its paths"


def facts_of(scene: PathScene, backdrop: Pixel | None) -> Facts:
    """A path may go anywhere, so any of the scene's materials could spoil it."""
    steps, aim = steps_for(scene), aim_of(scene)
    kinds = {obj.material.scatter for obj in scene.objects}
    rules = ["sphere", *(OF_SURFACE[kind].rules for kind in kinds)]
    rules += ["nearest"] * (len(scene.objects) > 1) + ["background"] * (scene.sky is None)
    of_scene = Fact("", rules=" ".join(rules))

    def facts(x: int, y: int, got: Pixel | None) -> Iterator[Fact]:
        crossing = steps.nearest(*aim(x + 0.5, y + 0.5, lambda: 0.0), T_MIN)
        yield from (ANY, of_scene, OF_SURFACE[crossing[1].material.scatter] if crossing else SKY)

    return facts


def matters(scene: PathScene, convention: str) -> bool:
    materials = [obj.material for obj in scene.objects]
    if convention == "lobe":
        return any(each.scatter == "lambertian" and any(each.diffuse) for each in materials)
    if convention == "fuzz":
        return any(each.roughness for each in materials)
    return convention in ("gamma", "film", "aim") or convention not in CONVENTIONS
