"""What only some renderers have: textures, other lenses, random rays, and a tree."""

from functools import partial
from math import cos, pi, sin, tau

from attrs import evolve

from purert.camera import Lens
from purert.physics import WHITE, Chequer, Light, Material, Texture, normalise, scale
from purert.rules.geometry import crowd, outline_of, with_camera
from purert.rules.looks import OUTLINE, SAMPLED, TIMED, WHOLE
from purert.rules.patchwork import patchwork
from purert.rules.rule import Change, Experiment, Rule, probing
from purert.rules.setup import TOWARDS_EYE, Setup, grey, with_material
from purert.shapes import Sphere
from purert.world_base import Object, Scene

PATCHES, PATCH = 8, 16  # a texture has so many flat patches a side, each of so many texels
FEW, MANY = 100, 10_000  # spheres, between whose times a tree shows


def _around(projection: str, scene: Scene, setup: Setup) -> Scene:
    return with_camera(scene, projection=projection)


def _balls_all_round(setup: Setup) -> Scene:
    behind = Sphere((-setup.between(2.0, 2.6), -setup.between(1.0, 1.6), 2.0), 1.5)
    scene = setup.silhouettes(outline_of(setup, "sphere", 0.55, 0.3), behind, wide=True)
    suns = [Light(way, distant=True) for way in (TOWARDS_EYE, normalise((0.7, 0.4, -0.6)))]
    is_dark = scene.lights and "alpha" not in setup.works  # then one sun is not enough
    return evolve(scene, size=(40, 40), lights=suns if is_dark else scene.lights)


def square_texture(setup: Setup, is_plain: bool = False) -> Texture:
    return patchwork(setup, (PATCHES, PATCHES), PATCH, is_plain=is_plain)


def _globe(setup: Setup) -> Scene:
    return setup.scene([setup.matte(setup.surface("sphere"))], [setup.headlight()])


def _papered(scene: Scene, setup: Setup, is_plain: bool = True) -> Scene:
    """The colour is left as it was, and must make no difference."""
    (obj,) = with_material(scene, diffuse=WHITE, texture=square_texture(setup, is_plain)).objects
    return evolve(scene, objects=[evolve(obj, colour=setup.colour)])


def _then_plain(scene: Scene, setup: Setup) -> Scene:
    aside = evolve(scene.objects[0], shape=Sphere((4.0, 3.0, -4.0), 0.5))
    return evolve(scene, objects=[aside, setup.matte(scene.objects[0].shape)])


def _turned_to(column: int, row: int) -> Change:
    """The spot lies in the middle of a patch, so many from the one that faces along +z."""

    def change(scene: Scene, setup: Setup) -> Scene:
        longitude, latitude = tau * (column + 0.5) / PATCHES, -pi * (row + 0.5) / PATCHES
        normal = (sin(longitude) * cos(latitude), sin(latitude), cos(longitude) * cos(latitude))
        globe = setup.matte(setup.surface("sphere", normal=normal))
        return _papered(evolve(scene, objects=[globe]), setup, is_plain=False)

    return change


def _mapped(shift: int, scene: Scene, setup: Setup) -> Scene:
    """The corners lie in three patches, and the spot in the middle of a fourth."""
    (triangle,) = _papered(scene, setup, is_plain=False).objects
    u, v = ((setup.randrange(3, 5) + 0.5) / PATCHES for _ in "uv")
    corners = ((x - setup.point[0], y - setup.point[1]) for x, y, _ in triangle.shape.vertices)  # type: ignore[attr-defined]
    coordinates = tuple((shift + u + 0.12 * x + 0.03 * y, v - shift - 0.13 * y) for x, y in corners)
    return evolve(scene, objects=[evolve(triangle, coordinates=coordinates)])


def _chequered(scene: Scene, setup: Setup) -> Scene:
    chequer = Chequer(setup.colour, setup.other_colour, setup.between(0.7, 0.9))
    return with_material(scene, diffuse=WHITE, texture=chequer)


def _ball(setup: Setup, x: float, y: float, z: float, radius: float, level: float = 1.0) -> Object:
    return setup.matte(Sphere((x + setup.between(-0.02, 0.02), y, z), radius), grey(level))


def _wide(
    setup: Setup, size: tuple[int, int], sun: tuple[float, float, float], *objects: Object
) -> Scene:
    scene = setup.scene(objects, [setup.light(way=normalise(sun), kind="distant-light")])
    return evolve(with_camera(scene, fov=90.0), size=size)


def _edges(setup: Setup) -> Scene:
    """Bright balls, little wider than a pixel, before nothing and before a dark one."""
    balls = (
        (-0.55, 0.1, -1, 0.25),
        (0.2, 0.2, -1, 0.17),
        (0.6, 0.05, -1, 0.17),
        (0.9, 0.3, -2.2, 1.1, 0.02),
    )
    return _wide(setup, (16, 12), TOWARDS_EYE, *(_ball(setup, *each) for each in balls))


def _in_the_lens(setup: Setup) -> Scene:
    """A ball so near that each pixel's alpha is the share of the lens that it covers."""
    return evolve(_wide(setup, (8, 8), TOWARDS_EYE, _ball(setup, 0, 0, -0.65, 0.6)), rays=768)


def _in_the_corners(setup: Setup) -> Scene:
    """Small balls, all at distance 2 from the eye."""
    ways = ((0.75, 0.75, -1), (-0.75, 0.5, -1), (-0.5, -0.75, -1), (0.75, -0.625, -1))
    balls = (_ball(setup, *scale(2.0, normalise(way)), 0.17) for way in ways)
    return evolve(_wide(setup, (16, 16), TOWARDS_EYE, *balls), rays=24)


def _blurred(focus: float) -> Change:
    return lambda scene, setup: with_camera(scene, lens=Lens(focus, setup.between(0.95, 1.05)))


def _rough(least: float) -> Change:
    return lambda scene, setup: with_material(scene, roughness=setup.between(least, 1.15 * least))


def _wall_in_low_sun(setup: Setup) -> Scene:
    return _wide(setup, (112, 84), (1, 0, 0.05), _ball(setup, 0, 0, -101, 100, 1.5))


def _mirror_before_a_ball(setup: Setup) -> Scene:
    """The ball is just behind the eye, so only the mirror shows it."""
    mirror = Object(Sphere((0, 0, -101), 100), Material(reflect=WHITE))
    return _wide(setup, (48, 36), (1, 0, -0.001), mirror, _ball(setup, 0, 0, 1.0, 0.9, 1.4))


def _wall_before_a_ball(size: tuple[int, int], sun_height: float, setup: Setup) -> Scene:
    """The ball is behind the eye, and lit from the side."""
    wall = _ball(setup, 0, 0, -1001, 1000, 0.5 if sun_height else 1.0)
    return _wide(setup, size, (1, 0, sun_height), wall, _ball(setup, 0, 0, 4, 3.8, 1.8))


def _scattering(count: int) -> Change:
    return lambda scene, _: evolve(scene, scatters=count)


def _crowded(count: int, setup: Setup) -> Scene:
    return evolve(setup.silhouettes(*crowd(setup, count), wide=True), size=(160, 160))


sampling = partial(probing, look=SAMPLED)
ELECTIVES = (
    Rule(
        "fisheye", "camera",
        "A fisheye's ray is sx·right + sy·up + √(1 − sx² − sy²)·forward, if there is one.",
        probing(_balls_all_round, partial(_around, "fisheye"), look=OUTLINE),
        needs="view sphere-outline", when="SAMPLING", feature="fisheye",
    ),
    Rule(
        "oblong-fisheye", "camera", "In an oblong picture, a fisheye's circle spans the longer side.",
        probing(
            lambda setup: _around("fisheye", _balls_all_round(setup), setup),
            lambda scene, _: evolve(scene, size=(48, 32)),
            look=OUTLINE,
        ),
        needs="fisheye",
    ),
    Rule(
        "panorama", "camera", "A panorama has 360° across and 180° down, with forward in its middle.",
        probing(
            lambda setup: evolve(_balls_all_round(setup), size=(48, 36)), partial(_around, "panorama"),
            look=OUTLINE,
        ),
        needs="view sphere-outline", when="SAMPLING", feature="panorama",
    ),
    Rule(
        "map", "diffuse", "A texture's bytes are decoded from sRGB, and take the place of the colour.",
        probing(_globe, _papered), needs="diffuse sphere", when="TEXTURES", feature="map",
    ),
    Rule(
        "map-ends", "parsing", "An object with no texture has its colour, also after one that has.",
        probing(lambda setup: _papered(_globe(setup), setup), _then_plain), needs="map own-material",
    ),
    Rule(
        "map-sphere", "diffuse",
        "On a sphere with normal n, u = ½ + atan2(−n.z, n.x)/2π, and v = acos(n.y)/π from the top row.",
        probing(lambda setup: _papered(_globe(setup), setup), _turned_to(0, -2), _turned_to(-1, 0)),
        needs="map", when="TEXTURES",
    ),
    Rule(
        "barycentric", "diffuse", "On a triangle, u and v are blended from those of its corners.",
        probing(lambda setup: setup.lit("triangle"), partial(_mapped, 0)),
        needs="map triangle-normal", when="TEXTURES", feature="barycentric",
    ),
    Rule(
        "map-wraps", "diffuse", "Beyond 0 and 1, a texture repeats.",
        probing(lambda setup: _mapped(0, setup.lit("triangle"), setup), partial(_mapped, 1)),
        needs="barycentric",
    ),
    Rule(
        "chequer", "diffuse",
        "A chequer's colour is by whether the floors of x, y and z ÷ side sum to an even number.",
        probing(lambda setup: evolve(setup.lit("sphere"), size=(26, 26)), _chequered, look=WHOLE),
        needs="diffuse view", when="CHEQUERS", feature="chequer",
    ),
    Rule(
        "antialias", "camera",
        "A pixel's rays go through random places in it. Those that hit are averaged, before sRGB.",
        sampling(_edges, lambda scene, _: evolve(scene, rays=160)),
        needs="view diffuse", when="SAMPLING", feature="antialias",
    ),
    Rule(
        "focus", "camera", "Rays start at random places on a lens of the given radius.",
        sampling(_in_the_lens, _blurred(60.0)), needs="antialias", when="SAMPLING", feature="focus",
    ),
    Rule(
        "focal-distance", "camera",
        "All of a pixel's rays meet at the focal distance, along its own direction.",
        sampling(_in_the_corners, _blurred(2.0)),
        needs="focus",
    ),
    Rule(
        "rough", "normal",
        "Each coordinate of a rough normal gets Gaussian noise, and it is made unit again.",
        sampling(_wall_in_low_sun, _rough(0.2)),
        needs="view diffuse", when="SAMPLING", feature="rough",
    ),
    Rule(
        "rough-turn", "normal", "A rough normal is turned to face the ray, however large the noise.",
        sampling(
            lambda setup: _wide(setup, (48, 48), TOWARDS_EYE, _ball(setup, 0, 0, -1.4, 1.0)), _rough(2.5),
        ),
        needs="rough",
    ),
    Rule(
        "rough-mirror", "reflection", "A rough mirror turns its rays by the rough normal.",
        sampling(_mirror_before_a_ball, _rough(0.2)), needs="rough mirror",
    ),
    Rule(
        "global", "diffuse",
        "A hit adds its diffuse colour × what it sees along N + a random point of the unit ball.",
        sampling(partial(_wall_before_a_ball, (176, 132), 0.0), _scattering(1)),
        needs="view shadow", when="SAMPLING",
        feature="global",
    ),
    Rule(
        "global-depth", "diffuse", "A ray takes as many diffuse bounces as the file says.",
        sampling(
            lambda setup: evolve(_wall_before_a_ball((72, 54), 0.25, setup), scatters=1), _scattering(2),
        ),
        needs="global",
    ),
    Rule(
        "bvh", "geometry", f"With a tree of boxes, {MANY:,} spheres take a few times as long as {FEW}.",
        Experiment(partial(_crowded, FEW), (lambda _, setup: _crowded(MANY, setup),), TIMED),
        needs="crowd", when="BVH", feature="bvh", on_request=True,
    ),
)  # fmt: skip
