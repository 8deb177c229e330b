"""The rules of a path tracer, in the order of Ray Tracing in One Weekend. A feature is a chapter."""

from collections.abc import Callable
from functools import partial
from itertools import product

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Stage
from purert.physics import BLACK, Colour, Material, Vector, dot, mirror, multiply, refract, scale
from purert.rules.first import unchanged
from purert.rules.looks import WHOLE, WRITTEN, Look
from purert.rules.path_looks import BLENDED, COVERED, GRAINY, STATISTICAL, ByFormula
from purert.rules.path_scenes import NET, RED, ball, dark, quad, surface, under_the_sky, with_lens
from purert.rules.rule import Change, Experiment, Ladder, Rule, probing
from purert.rules.setup import Setup, grey, with_material, with_objects
from purert.scene_parser import Document
from purert.scene_parser.format import Format
from purert.shapes import Shape, Sphere
from purert.shapes.transform import view_axes
from purert.tracer.scattering import schlick, sky_colour
from purert.world_base import Object, PathScene, Scene

CHAPTERS = (
    "sky", "red-sphere", "normals", "antialiasing", "diffuse", "metal", "fuzz", "glass", "camera",
    "defocus", "quads", "lights",
)  # fmt: skip
MEAN_HEIGHT = {"cosine": 2 / 3, "hemisphere": 1 / 2, "ball": 4 / 5}  # of a scattered ray, along N
GLASS = surface("dielectric", index=1.5)


def _scattered(scene: PathScene, direction: Vector, normal: Vector) -> Colour:
    own = scene.objects[0].material
    is_metal = own.scatter == "metal"
    mean_height = MEAN_HEIGHT[scene.conventions.lobe] * normal[1]
    height = mirror(direction, normal)[1] if is_metal else mean_height
    return multiply(own.diffuse, sky_colour(scene, height)) if scene.depth > 1 else BLACK


def _not_absorbed(scene: PathScene, direction: Vector, normal: Vector) -> Colour:
    own = scene.objects[0].material
    h = min(1.0, -dot(direction, normal) / (own.roughness or 1e-9))
    share = 0.5 + 0.75 * h - 0.25 * h**3 if scene.conventions.fuzz == "ball" else 0.5 + 0.5 * h
    return scale(share, own.diffuse)


def _mirrored(scene: PathScene, direction: Vector, normal: Vector) -> Colour:
    ratio, cosine = 1.0 / scene.objects[0].material.index, -dot(direction, normal)
    return grey(schlick(cosine, ratio) if refract(direction, normal, ratio) else 1.0)


MIRRORED = ByFormula(
    _mirrored, "the share of the rays that are mirrored, as only those reach the sky", (2,)
)
SCATTERED = ByFormula(_scattered, "the surface's colour × the mean of the sky that its rays reach")
ITS_BLUE = ByFormula(_scattered, "the surface's own, as the sky's blue is 1 everywhere", (2,))
KEPT = ByFormula(_not_absorbed, "the surface's × the share of its rays that stay above it", (2,))


def _filled(kind: str, setup: Setup) -> Scene:
    """A sphere so near that the eye sees nothing else."""
    near = Sphere((0.0, 0.0, -setup.between(3.4, 3.55)), 3.0)
    return under_the_sky(setup, Object(near, surface(kind, setup.colour)))


def _adding(look: Look, *things: Callable[[Setup], list[Object]]) -> Experiment:
    changes = (lambda scene, setup, own=own: with_objects(scene, *own(setup)) for own in things)
    return probing(under_the_sky, *changes, look=look)


def _outline(*shapes: Callable[[Setup], Shape]) -> Experiment:
    return _adding(COVERED, *(lambda setup, own=own: [dark(setup, own(setup))] for own in shapes))


def _two_balls(setup: Setup) -> Scene:
    balls = (ball(setup, -1.1, 0.6, -2.0, 0.7), ball(setup, 0.9, -0.9, -2.5, 0.9))
    return under_the_sky(setup, *(dark(setup, each) for each in balls), side=36)


def _viewed(change: Change) -> Experiment:
    return probing(_two_balls, change, look=COVERED)


def _moved(scene: Scene, setup: Setup) -> Scene:
    eye = (setup.between(0.8, 1.1), setup.between(1.6, 1.9), -0.6)
    return evolve(
        scene, camera=Camera(90.0, eye, *view_axes(eye, (0.0, 0.0, -2.2), (0.3, 1.0, 0.0)))
    )


def _tilted_up(scene: Scene, setup: Setup) -> Document:
    """The file's `up` is neither square to the view nor of length 1."""
    document = setup.document(_moved(scene, setup))
    return document.changed("camera", lambda view: (*view.numbers[:6], 0.3, 1.0, 0.0, 90.0))


def _overlapping(order: int, setup: Setup) -> list[Object]:
    kind = "lambertian" if "diffuse" in setup.asked else "light"
    near, far = ball(setup, 0.2, 0.1, -1.5, 0.7), ball(setup, -0.3, 0.0, -4.0, 2.2)
    return [Object(near, surface(kind, RED)), Object(far, surface(kind, (0.0, 0.9, 0.2)))][::order]


def _specks(scene: Scene, setup: Setup) -> Scene:
    """Each covers about half of a pixel."""
    places = product((-0.75, -0.25, 0.25, 0.75), repeat=2)
    specks = [dark(setup, Sphere((4.0 * x, 4.0 * y, -4.0), 0.7)) for x, y in places]
    return evolve(scene, objects=specks, size=(8, 8), rays=200)


def _metal_wall(setup: Setup) -> Scene:
    """In so broad a view, the eye rays differ much in their length and in their angle."""
    wall = Object(Sphere((0.0, 0.0, -1001.0), 1000.0), surface("metal", setup.colour))
    return evolve(under_the_sky(setup, wall), size=(54, 15))


def _another_material(scene: Scene, setup: Setup) -> Scene:
    aside = Object(Sphere((9.0, 9.0, 60.0), 0.1), surface("lambertian", setup.other_colour))
    return with_objects(scene, aside)


def _glazed(glass: Material, scene: Scene, setup: Setup) -> Scene:
    """A black wall behind glass, seen at every angle."""
    centre = (0.0, 0.0, -1001.0)
    wall = [Object(Sphere(centre, 1000.0), glass), dark(setup, Sphere(centre, 999.8))]
    return evolve(scene, objects=wall, size=(120, 12))


def _beside_black(material: Material, setup: Setup) -> list[Object]:
    ground = dark(setup, Sphere((25.0, -99.0, -1.0), 100.0))
    return [Object(ball(setup, 0.0, 0.0, -1.5, 1.0), material), ground]


def _hollow(setup: Setup) -> list[Object]:
    return [*_beside_black(GLASS, setup), Object(Sphere((0.0, 0.0, -1.5), 0.7, True), GLASS)]


def _lit_by_a_lamp(scene: Scene, setup: Setup) -> Scene:
    lamp = Object(Sphere((0.0, 0.0, 2.5), 1.6), surface("light", (4.0, 3.0, 2.0)))
    return with_objects(with_material(scene, diffuse=(0.3, 0.3, 0.3)), lamp)


_NO_ACNE = Experiment(
    under_the_sky,
    (lambda scene, setup: _filled("metal" if "metal" in setup.cell else "lambertian", setup),),
    ITS_BLUE,
    (("no-acne", "metal"), ("no-acne", "diffuse")),
)
_matte, _shiny = partial(_filled, "lambertian"), partial(_filled, "metal")
_SLANTED = ((-1.3, -1.0, -2.0), (1.6, 0.3, 0.0), (1.1, 1.7, -0.4))
RULES = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        probing(under_the_sky, unchanged, look=WRITTEN),
    ),
    Rule(
        "sky", "output",
        "A ray that hits nothing blends white with 0.5 0.7 1, by (y + 1)/2 of its unit direction.",
        probing(lambda setup: evolve(under_the_sky(setup), rays=3), unchanged, look=WHOLE), needs="picture",
        rivals=("camera",), feature="sky",
    ),
    Rule(
        "view", "camera", "The eye looks along -z, with x to the right and y up, over 90 degrees of height.",
        probing(partial(under_the_sky, side=36), lambda _, setup: _two_balls(setup), look=COVERED),
        needs="picture", rivals=("geometry",), feature="spheres",
    ),
    Rule(
        "aspect", "camera", "Pixels are square, so a wider picture shows more at the sides.",
        _viewed(lambda scene, _: evolve(scene, size=(55, 31))), needs="view",
    ),
    Rule(
        "light", "output", "A light has its own colour, and ends the path.",
        _adding(
            WHOLE, lambda setup: [Object(ball(setup, 0.0, 0.0, -1.5, 0.9), surface("light", setup.colour))],
        ),
        needs="view", feature="red-sphere",
    ),
    Rule(
        "sphere", "geometry", "A sphere is hit at any t above 0.001, and not behind the eye.",
        _outline(
            lambda setup: ball(setup, 0.0, 0.0, -0.04, 0.02), lambda setup: ball(setup, 0.0, 0.0, 2.0, 1.0),
        ),
        needs="view", feature="hits",
    ),
    Rule(
        "inside", "geometry", "From inside a sphere, its far root is the hit.",
        _outline(lambda setup: ball(setup, 0.0, 0.0, -1.0, 3.0)), needs="sphere",
    ),
    Rule(
        "normals", "geometry", "A normal has length 1 and faces the ray. `normals` shows (N + 1)/2.",
        _adding(
            WHOLE,
            lambda setup: [Object(ball(setup, 0.0, 0.0, -1.0, 0.6), surface("normals"))],
            lambda setup: [Object(ball(setup, 0.0, 0.0, -1.0, 3.0), surface("normals"))],
        ),
        needs="inside", feature="normals",
    ),
    Rule(
        "nearest", "geometry", "The nearest hit counts, whatever the order of the objects.",
        _adding(STATISTICAL, partial(_overlapping, 1), partial(_overlapping, -1)), needs="sphere",
    ),
    Rule(
        "antialiasing", "camera", "Each path aims at a random point of its pixel.",
        probing(_two_balls, unchanged, look=BLENDED), needs="view", feature="antialiasing",
    ),
    Rule(
        "mean-first", "output", "The mean of a pixel's paths is taken first, and then its square root.",
        probing(under_the_sky, _specks, look=STATISTICAL), needs="antialiasing",
    ),
    Rule(
        "no-acne", "geometry", "A scattered ray does not hit the surface that it leaves.",
        _NO_ACNE, needs="view", uses="normals", rivals=("diffuse",), feature="diffuse",
        hint="Ignore hits before t = 0.001.",
    ),
    Rule(
        "diffuse", "diffuse",
        "A diffuse surface sends a ray on along N + a random unit vector, times its colour.",
        probing(under_the_sky, lambda _, setup: _matte(setup), look=SCATTERED),
        needs="view", uses="normals", feature="diffuse",
    ),
    Rule(
        "chance", "diffuse", "Each pixel has random numbers of its own.",
        probing(
            _matte, lambda scene, _: evolve(with_material(scene, diffuse=(1.0, 1.0, 1.0)), rays=1),
            look=GRAINY,
        ),
        needs="diffuse", hint="Seed your generator once, and not for each pixel.",
    ),
    Rule(
        "own-material", "diffuse", "Each object keeps the material that was current at its own line.",
        probing(_matte, _another_material, look=SCATTERED), needs="diffuse",
    ),
    Rule(
        "depth", "diffuse",
        "A path has at most `depth` rays, the eye's included, and is black if it needs more.",
        probing(_matte, *(lambda scene, _, n=n: evolve(scene, depth=n) for n in (1, 2)), look=SCATTERED),
        needs="diffuse",
    ),
    Rule(
        "metal", "reflection", "Metal sends a ray on along D − 2(D·N)N, times its colour.",
        probing(under_the_sky, lambda _, setup: _shiny(setup), look=SCATTERED),
        needs="view", uses="normals", feature="metal",
    ),
    Rule(
        "fuzz", "reflection",
        "Fuzz × a random unit vector is added to the unit mirror direction. A ray that then points "
        "inwards is lost.",
        probing(
            _metal_wall, lambda scene, setup: with_material(scene, roughness=setup.between(0.9, 1.0)),
            look=KEPT,
        ),
        needs="metal", feature="fuzz",
    ),
    Rule(
        "blur", "reflection", "The fuzz says how blurred a reflection is.",
        _adding(STATISTICAL, partial(_beside_black, surface("metal", fuzz=0.7))), needs="fuzz",
    ),
    Rule(
        "glass", "refraction",
        "Glass absorbs nothing, and bends a ray by Snell's law: by 1/index on the way in.",
        _adding(STATISTICAL, partial(_beside_black, GLASS)), needs="inside", uses="normals", feature="glass",
    ),
    Rule(
        "schlick", "refraction",
        "Glass mirrors with the chance R₀ + (1 − R₀)(1 − cos)⁵, where R₀ = ((1 − η)/(1 + η))².",
        probing(under_the_sky, partial(_glazed, GLASS), look=MIRRORED),
        needs="glass",
    ),
    Rule(
        "total-reflection", "refraction", "A ray that cannot be refracted is mirrored.",
        probing(under_the_sky, partial(_glazed, surface("dielectric", index=0.6)), look=MIRRORED),
        needs="glass", uses="schlick",
    ),
    Rule(
        "hollow", "geometry", "A negative radius turns a sphere's outward normal inwards.",
        _adding(STATISTICAL, _hollow), needs="schlick total-reflection", feature="negative-radius",
        on_request=True,
    ),
    Rule(
        "field-of-view", "camera", "The film is 2·tan(fov/2) high at distance 1.",
        _viewed(lambda scene, setup: evolve(scene, camera=Camera(setup.randint(55, 65)))),
        needs="view", feature="camera",
    ),
    Rule(
        "camera", "camera", "The axes are w = unit(from − at), u = unit(up × w) and v = w × u.",
        _viewed(_tilted_up), needs="view", feature="camera",
    ),
    Rule(
        "defocus", "camera",
        "A path starts on a disc of radius f·tan(angle/2), and aims at the film at distance f.",
        probing(
            lambda setup: evolve(_two_balls(setup), size=(20, 20)),
            lambda scene, _: with_lens(scene, 1.8, 0.9), lambda scene, _: with_lens(scene, 6.0, 0.5),
            look=STATISTICAL,
        ),
        needs="view", feature="defocus",
    ),
    Rule(
        "quad", "geometry",
        "A quad is the parallelogram of its two sides, and is seen from both of its faces.",
        _outline(lambda _: quad(*_SLANTED), lambda _: quad(_SLANTED[0], *_SLANTED[:0:-1])),
        needs="view", feature="quads",
    ),
    Rule(
        "background", "output", "`background` takes the sky's place.",
        probing(
            under_the_sky, lambda scene, setup: evolve(scene, sky=None, background=setup.colour), look=WHOLE,
        ),
        needs="picture", feature="lights",
    ),
    Rule(
        "clamp", "output", "A channel above 1 is written as 255.",
        _adding(
            WHOLE,
            lambda setup: [Object(ball(setup, 0.0, 0.0, -1.5, 0.9), surface("light", (1.6, 3.0, 0.5)))],
        ),
        needs="light", feature="lights",
    ),
    Rule(
        "bright-light", "output", "A light may be brighter than 1, and lights other surfaces by all of it.",
        probing(_matte, _lit_by_a_lamp, look=STATISTICAL), needs="clamp diffuse nearest own-material",
    ),
)  # fmt: skip
STAGES: tuple[Stage, ...] = ("camera", "geometry", "diffuse", "reflection", "refraction", "output")


def _words(format: Format) -> dict[str, tuple[str, ...]]:
    same = {"lambertian": "diffuse", "dielectric": "glass", "lens": "defocus", "quad": "quads"}
    return {word: (chapter,) for word, chapter in same.items()} | {"core": ("diffuse",)}


def _completed(features: set[str], format: Format) -> set[str]:
    """A chapter brings those before it. The red sphere and the normals go once there are materials."""
    last = max((CHAPTERS.index(each) for each in features if each in CHAPTERS), default=0)
    earlier = set(CHAPTERS[: last + 1]) | set(("spheres", "hits")[:last])
    gone = {"red-sphere", "normals"} if "diffuse" in earlier else set()
    return features | (earlier - gone) | ({"red-sphere"} if "lights" in earlier else set())


LADDER = Ladder(RULES, STAGES, NET, _words, _completed)
