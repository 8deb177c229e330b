"""How the net's scenes may be lit, looked at, moved and written."""

from collections.abc import Callable
from functools import partial
from itertools import product

from attrs import evolve

from purert.camera import Camera
from purert.physics import (
    ORIGIN,
    WHITE,
    Light,
    Spot,
    Vector,
    add,
    add_scaled,
    negate,
    normalise,
    scale,
)
from purert.rules import net_objects as objects
from purert.rules.geometry import with_camera
from purert.rules.looks import SCENE
from purert.rules.net import Net, Option
from purert.rules.reading import before_the_objects, lights_last, turn
from purert.rules.setup import Setup, with_light, with_lights, with_objects
from purert.scene_parser import Document, Statement
from purert.scene_parser.expressing import moved, resized, seen_by
from purert.shapes import Polygon
from purert.shapes import transform as maps
from purert.world_base import Scene, made_of

SPECK, SPECK_DISTANCE = 8e-4, 0.012  # the side of a tiny triangle, and how near it is to the eye


def _relit(kind: str, scene: Scene, setup: Setup) -> Scene:
    """A distant light's direction is long."""
    light = setup.light(setup.hue(), kind=kind)
    light = evolve(light, position=scale(7.0, light.position)) if light.distant else light
    return with_lights(scene, light, *scene.lights[1:])


def _fading(scene: Scene, setup: Setup) -> Scene:
    return with_light(_relit("point-light", scene, setup), attenuation=(0.0, 0.2, 0.02))


def _beam(scene: Scene, setup: Setup) -> Scene:
    return with_light(scene, spot=Spot(setup.tilted(negate(setup.to_light), 8, 12), 9.0, 50.0))


def _another(colour: Vector, scene: Scene, setup: Setup) -> Scene:
    return with_lights(
        scene, *scene.lights, setup.light(colour, setup.tilted(setup.normal, 20, 40))
    )


def _from_above(scene: Scene, setup: Setup) -> Scene:
    """Its rays run along two axes' planes."""
    return with_lights(scene, Light((0.0, 1.0, 1.0), distant=True), *scene.lights[1:])


LIGHTS = (
    Option(
        "point", "lights", "a point light has a colour", partial(_relit, "point-light"),
        needs="point-light light-colour",
    ),
    Option(
        "distant", "lights", "a distant light has a long vector", partial(_relit, "distant-light"),
        needs="long-direction light-colour",
    ),
    Option("axial", "lights", "a distant light's x is 0", _from_above, needs="long-direction"),
    Option("fading", "lights", "a light fades", _fading, needs="attenuation"),
    Option("spot", "lights", "a light is a spot light", _beam, needs="spot-cutoff spot-exponent"),
    Option(
        "second", "lights", "there is a second light", partial(_another, (0.5, 0.3, 0.0)),
        needs="two-lights light-colour",
    ),
    Option(
        "negative", "lights", "a light is negative", partial(_another, (-0.3, -0.1, -0.5)),
        needs="negative-light",
    ),
)  # fmt: skip


def _lens(id: str, says: str, needs: str, **changes: object) -> Option:
    return Option(id, "camera", says, lambda scene, _: with_camera(scene, **changes), needs=needs)


def _sized(id: str, says: str, size: tuple[int, int]) -> Option:
    return Option(
        id,
        "camera",
        says,
        lambda scene, _: evolve(scene, size=size),
        needs="aspect odd-size",
        when="OBLONG",
    )


LENSES = (
    _lens("wide-angle", "the field of view is over 90 degrees", "field-of-view", fov=95.0),
    _lens("zoomed", "`forward` is long", "zoom", fov=55.0),
    _lens("fisheye", "the lens is a fisheye", "fisheye", projection="fisheye"),
    _lens("panorama", "the picture is a panorama", "panorama", projection="panorama"),
    _sized("tall", "the picture is tall, with odd sides", (23, 33)),
    _sized("broad", "the picture is broad, with odd sides", (35, 21)),
)


def _specks(scene: Scene, setup: Setup) -> Scene:
    def corner(x: int, y: int) -> Vector:
        camera = scene.camera
        ahead = add_scaled(camera.eye, SPECK_DISTANCE, camera.forward)
        return add_scaled(
            add_scaled(ahead, SPECK * (x - 3.9), camera.right), SPECK * (y - 0.9), camera.up
        )

    cells = (
        [corner(x, y), corner(x + 1, y), corner(x + 1, y + 1), corner(x, y + 1)]
        for x, y in product(range(4), range(3))
    )
    halves = (Polygon.through(half) for a, b, c, d in cells for half in ([a, b, c], [a, c, d]))
    return with_objects(scene, *(objects.thing(setup, half, setup.other_colour) for half in halves))


SIZES = (
    Option("tiny", "geometry", "the scene is tiny", lambda scene, _: resized(scene, 0.1), is_rewording=True),
    Option("huge", "geometry", "the scene is huge", lambda scene, _: resized(scene, 12.0), is_rewording=True),
)  # fmt: skip


def _seen_along(forward: Vector, up: Vector, scene: Scene, setup: Setup) -> Scene:
    axes = maps.view_axes(ORIGIN, add(forward, setup.triple(-0.05, 0.05)), up)
    return seen_by(Camera(60.0, ORIGIN, *axes), scene)


def _upright(document: Document, setup: Setup) -> Document:
    """Where `up` has a line of its own, the default one is left to the program."""
    return document.without("up") if setup.has("forward") else document


CAMERAS = (
    Option(
        "turned", "camera", "the camera is turned far to the side and up",
        partial(_seen_along, (0.6, 0.6, -0.53), (0.0, 1.0, 0.0)), _upright,
        needs="forward", is_rewording=True,
    ),
    Option(
        "reversed", "camera", "the camera looks backwards, and is rolled",
        partial(_seen_along, (-0.3, -0.2, 1.0), (0.8, -0.5, 0.3)),
        needs="forward up", is_rewording=True,
    ),
)  # fmt: skip


def _under(
    id: str, says: str, undone: maps.Transform, line: Callable[[Setup], Statement]
) -> Option:
    """The objects are written so that the transform puts them back in their places."""

    def change(scene: Scene, setup: Setup) -> Scene:
        return evolve(
            scene, objects=(evolve(o, shape=moved(undone, o.shape)) for o in scene.objects)
        )

    def rewrite(document: Document, setup: Setup) -> Document:
        return before_the_objects(document, setup, line(setup))

    needs = f"{id.removesuffix('d')} transform-order stack moved-normal"
    return Option(id, "geometry", says, change, rewrite, needs, is_rewording=True)


_AXIS, _SHIFT = (2.0, -3.0, 1.5), (3.0, -2.0, 5.0)
# Far from the origin, 32-bit floats could not hold the tiniest triangles, so these exclude each other.
PLACES = (
    Option(
        "specks", "geometry", "some triangles are under 0.001 across", _specks, needs="mesh triangle-normal",
    ),
    Option(
        "moved", "camera", "the eye is far from the origin",
        lambda scene, _: seen_by(evolve(scene.camera, eye=(7.0, -4.0, 9.0)), scene),
        needs="eye", is_rewording=True,
    ),
    _under(
        "translated", "the objects are under a `translate`",
        maps.translation(negate(_SHIFT)), lambda _: Statement("translate", _SHIFT),
    ),
)  # fmt: skip
TRANSFORMS = (
    _under(
        "rotated", "the objects are turned by 130 degrees about a long axis",
        maps.rotation(-130.0, normalise(_AXIS)), lambda setup: turn(setup, _AXIS, 130.0),
    ),
    Option(
        "stretched", "geometry", "the objects are under an uneven `scale`",
        rewrite=lambda document, setup: before_the_objects(
            document, setup, Statement("scale", (1.25, 0.8, 1.1)),
        ),
        needs="ellipsoid-normal transformed-normal transform-order stack",
    ),
)  # fmt: skip


def _cut_after_the_first(keyword: str, count: int, document: Document, setup: Setup) -> Document:
    first = document.only(keyword)
    return document.changed(keyword, lambda line: line.numbers[: None if line is first else count])


def _index_first(scene: Scene, setup: Setup) -> Scene:
    *others, last = scene.objects
    return evolve(scene, objects=(made_of(last, index=1.8), *others))


ORDERS = (
    Option(
        "backwards", "parsing", "the objects come in the reverse order",
        lambda scene, _: evolve(scene, objects=scene.objects[::-1], lights=scene.lights[::-1]),
        needs="nearest own-material", is_rewording=True,
    ),
    Option(
        "lights-after", "parsing", "the lights come after the objects",
        rewrite=lights_last, needs="lights-last", is_rewording=True,
    ),
    Option(
        "short-light", "parsing", "a light gives no colour, after one that does",
        partial(_another, WHITE), partial(_cut_after_the_first, "light", 3),
        needs="default-light two-lights",
    ),
    Option(
        "short-surface", "parsing", "a surface gives no index, after one that does",
        _index_first, partial(_cut_after_the_first, "surface", 12),
        needs="default-index", when="surface", is_rewording=True,
    ),
)  # fmt: skip

NET = Net(
    objects.plain,
    {
        "surface": objects.SURFACES,
        "number": objects.NUMBERS,
        "seen in a mirror": objects.MIRRORED,
        "shape": objects.SUBJECTS,
        "shadow": objects.BLOCKERS,
        "crowd": objects.CROWDS,
        "light": LIGHTS,
        "lens": LENSES,
        "size": SIZES,
        "camera": CAMERAS,
        "place": PLACES,
        "transform": TRANSFORMS,
        "order": ORDERS,
    },
    SCENE,
    needs="view sphere-outline sphere-normal diffuse",
    extras="ambient-and-light background nearest shadow-of-one-light point-light distant-light",
)
