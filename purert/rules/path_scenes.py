"""The parts of a path tracer's scenes, and what its net can vary."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.camera import Camera, Lens
from purert.conventions import Stage
from purert.physics import BLACK, WHITE, Colour, Material, Point, Vector, add, scale
from purert.rules.net import Net, Option
from purert.rules.path_looks import STATISTICAL
from purert.rules.setup import Setup, with_material, with_objects, with_shape
from purert.scene_parser.expressing import resized, seen_by
from purert.scene_parser.weekend import SKY
from purert.shapes import Polygon, Shape, Sphere
from purert.shapes.transform import view_axes
from purert.world_base import Object, PathScene, Scene

RED = (1.0, 0.0, 0.0)


def surface(kind: str, colour: Colour = WHITE, fuzz: float = 0.0, index: float = 1.0) -> Material:
    return Material(diffuse=colour, roughness=fuzz, index=index, scatter=kind)


def under_the_sky(setup: Setup, *objects: Object, side: int = 20) -> Scene:
    usual = setup.format.conventions
    return PathScene(objects, (), Camera(90.0), (side, side), WHITE, 50, usual, sky=SKY, rays=100)


def ball(setup: Setup, x: float, y: float, z: float, radius: float) -> Sphere:
    return Sphere(add((x, y, z), scale(abs(radius), setup.triple(-0.08, 0.08))), radius)


def quad(corner: Point, first: Vector, second: Vector) -> Polygon:
    far = add(add(corner, first), second)
    return Polygon.through([corner, add(corner, first), far, add(corner, second)])


def dark(setup: Setup, shape: Shape) -> Object:
    """With no blue in it. Before there are materials, a sphere is simply red."""
    is_early = "diffuse" not in setup.asked
    return Object(shape, surface("light", RED) if is_early else surface("lambertian", BLACK))


def _plain(setup: Setup) -> Scene:
    subject = Object(ball(setup, 0.0, 0.0, -1.6, 0.9), surface("lambertian", setup.colour))
    ground = Object(Sphere((0.0, -101.0, -1.0), 100.0), surface("lambertian", setup.other_colour))
    return under_the_sky(setup, subject, ground, side=14)


def _made_of(id: str, stage: Stage, says: str, needs: str, **fields: object) -> Option:
    return Option(id, stage, says, lambda scene, _: with_material(scene, **fields), needs=needs)


def _beside(material: Material, scene: Scene, setup: Setup) -> Scene:
    return with_objects(scene, Object(ball(setup, 0.75, 0.45, -0.9, 0.4), material))


def _shaped(shape: Callable[[Setup], Shape]) -> Callable[[Scene, Setup], Scene]:
    return lambda scene, setup: with_shape(scene, shape(setup))


def _hollowed(scene: Scene, setup: Setup) -> Scene:
    return with_objects(scene, evolve(scene.objects[0], shape=Sphere((0.0, 0.0, -1.6), 0.6, True)))


def _turned(scene: Scene, setup: Setup) -> Scene:
    eye = (5.0, 2.0, -3.0)
    return seen_by(Camera(90.0, eye, *view_axes(eye, (4.6, 1.5, -2.2), (0.4, 1.0, 0.0))), scene)


def with_lens(scene: Scene, focus: float, radius: float) -> Scene:
    return evolve(scene, camera=evolve(scene.camera, lens=Lens(focus, radius)))


NET = Net(
    _plain,
    {
        "material": (
            _made_of("shiny", "reflection", "a surface is metal", "metal", scatter="metal"),
            _made_of("fuzzy", "reflection", "a fuzz is above 1", "blur", scatter="metal", roughness=1.4),
            _made_of(
                "clear", "refraction", "a surface is glass", "schlick total-reflection",
                scatter="dielectric", diffuse=WHITE, index=1.5,
            ),
        ),
        "shape": (
            Option(
                "flat", "geometry", "the eye sees a quad",
                _shaped(lambda _: quad((-1.0, -0.7, -1.2), (1.8, 0.0, -0.6), (0.3, 1.6, -0.4))), needs="quad",
            ),
            Option("hollowed", "geometry", "a radius is negative", _hollowed, needs="hollow"),
        ),
        "neighbour": (
            Option(
                "lamp", "output", "there is a light", partial(_beside, surface("light", (2.0, 1.5, 0.5))),
                needs="bright-light",
            ),
            Option(
                "marble", "refraction", "there is a glass ball",
                partial(_beside, surface("dielectric", index=1.4)), needs="schlick",
            ),
        ),
        "surroundings": (
            Option(
                "coloured", "output", "the background has a colour",
                lambda scene, _: evolve(scene, sky=None, background=(0.9, 0.5, 0.2)), needs="background",
            ),
            Option(
                "shallow", "diffuse", "the depth is 3", lambda scene, _: evolve(scene, depth=3),
                needs="depth",
            ),
        ),
        "lens": (
            Option(
                "blurred", "camera", "the lens is open", lambda scene, _: with_lens(scene, 3.0, 0.25),
                needs="defocus",
            ),
            Option(
                "tall", "camera", "the picture is tall", lambda scene, _: evolve(scene, size=(11, 17)),
                needs="aspect",
            ),
        ),
        "place": (
            Option("turned", "camera", "the camera is moved and turned", _turned, needs="camera"),
            Option(
                "huge", "geometry", "the scene is huge", lambda scene, _: resized(scene, 30.0),
                is_rewording=True,
            ),
        ),
    },
    STATISTICAL,
    needs="view diffuse nearest own-material mean-first",
)  # fmt: skip
