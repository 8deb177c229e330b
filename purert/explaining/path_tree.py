"""A path tracer's pixel: its mean, its first path, and what is true of it."""

from collections.abc import Iterator

from attrs import evolve, frozen

from purert.conventions import CONVENTIONS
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


def _spelt(triple: Vector | None) -> str:
    return "({:.4g}, {:.4g}, {:.4g})".format(*triple or ())


def describe(pixel: PathPixel) -> Iterator[str]:
    yield f"Pixel ({pixel.x}, {pixel.y}) is the mean of {pixel.samples} random paths. The first:"
    for each in pixel.path:
        yield f"  from {_spelt(each.origin)} along {_spelt(each.direction)}"
        yield (
            f"    hits {each.surface} on line {each.line} at {_spelt(each.point)}: × {_spelt(each.colour)}"
            if each.surface
            else "    hits nothing: × the background"
        )
    yield f"  which gives {_spelt(pixel.first)}"
    yield "The mean is {}, or in bytes {} {} {}".format(_spelt(pixel.colour), *pixel.bytes)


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
