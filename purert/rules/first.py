"""The first rules: a picture, something in it, and its bytes."""

from functools import partial
from math import asin, cos, sin, tau

from attrs import evolve

from purert.physics import BLACK, Light, add_scaled, cross, negate, normalise, scale
from purert.rules.geometry import nothing_in_view
from purert.rules.looks import ALPHA, EVEN, WHOLE, WRITTEN
from purert.rules.rule import Change, Draft, Experiment, Rule, probing, showing
from purert.rules.setup import PAINTS, SHAPES, TOWARDS_EYE, Setup, grey, with_lights, with_material
from purert.rules.spots import SEEN
from purert.shapes import Polygon, Sphere
from purert.world_base import Object, Scene, made_of


def unchanged(scene: Draft, setup: Setup) -> Draft:
    return scene


def _nothing_ahead(setup: Setup) -> Scene:
    return setup.scene(
        [Object(setup.aside())] * ("aside" in setup.cell), [Light((1.5, 2.5, 0.5))] * setup.has_lens
    )


def _margin(setup: Setup) -> float:
    """An angle that spans the middle of the picture."""
    return 0.03 if setup.has_lens else 0.13


def _at_the_edge(inside: bool, scene: Scene, setup: Setup) -> Scene:
    """The middle ray passes just inside the shape, or just outside it."""
    kind, margin = setup.pick(*SHAPES), _margin(setup) * (1 if inside else -1)
    distance, side = setup.between(2.6, 3.4), setup.across(TOWARDS_EYE)
    if kind == "sphere":
        radius = setup.between(1.2, 1.5)
        angle = asin(radius / distance) - margin
        centre = scale(distance, add_scaled(scale(sin(angle), side), -cos(angle), TOWARDS_EYE))
        return setup.silhouettes(Sphere(centre, radius))
    edge = (-margin * distance * side[0], -margin * distance * side[1], -distance)
    if kind == "plane":
        return setup.silhouettes(setup.surface(kind, edge if inside else negate(edge)))
    along = cross(TOWARDS_EYE, side)
    corners = [
        add_scaled(edge, 1.7, along),
        add_scaled(edge, -1.4, along),
        add_scaled(edge, 2.3, side),
    ]
    turn = setup.randrange(3)
    return setup.silhouettes(Polygon.through(corners[turn:] + corners[:turn]))


def _pinhole(scene: Scene, setup: Setup) -> Scene:
    """An edge cannot show a ray that strays along it. Here only the middle ray hits, or misses."""
    kind, margin = setup.pick(*SHAPES), _margin(setup)
    if kind != "plane":
        return setup.silhouettes(setup.surface(kind, (0.0, 0.0, -3.0), TOWARDS_EYE, 5.0 * margin))
    walls = (normalise((cos(k * tau / 3), sin(k * tau / 3), -margin)) for k in range(3))
    return setup.silhouettes(*(setup.surface(kind, negate(each), each) for each in walls))


def _filled(setup: Setup) -> Scene:
    """Where only a light could colour it, it stays black, as acne is another rule's matter."""
    scene = setup.silhouettes(Sphere((0.1, -0.2, -30.5), 30.0))
    return evolve(scene, lights=(), objects=scene.objects * (not any(scene.background)))


def _sized(width: int, height: int) -> Change:
    return lambda scene, setup: evolve(
        scene, size=(width, height if setup.has("OBLONG") else width)
    )


def _too_bright(scene: Scene, setup: Setup) -> Scene:
    if not setup.has("AMBIENT"):
        return with_material(scene, diffuse=scale(setup.between(1.7, 2.0), setup.colour))
    glowing = setup.glowing(scene.objects[0].shape, setup.colour)
    return evolve(scene, objects=[made_of(glowing, diffuse=glowing.colour)])


def _black_ball(setup: Setup) -> Scene:
    return setup.scene([Object(setup.surface("sphere"))], [])


def _coloured(scene: Scene, setup: Setup) -> Scene:
    gloss = grey(setup.between(0.4, 0.6))
    return with_material(scene, diffuse=setup.colour, highlight=gloss, reflect=gloss)


def lit_head_on(setup: Setup) -> Scene:
    return setup.scene([setup.matte(setup.surface(normal=TOWARDS_EYE))], [setup.headlight()])


HIT = Experiment(
    lambda setup: setup.silhouettes(),
    (partial(_at_the_edge, True), partial(_at_the_edge, False), _pinhole),
    SEEN,
    # Lit from the eye, planes are dark where a ray grazes them, so they cannot pin it.
    tuple(
        (*["eye-ray"] * ((shape, paint) != ("plane", "lit")), shape, paint)
        for paint in PAINTS
        for shape in SHAPES
    ),
)
PAINT = Experiment(
    lambda setup: setup.head_on(BLACK),
    (
        lambda _, setup: setup.head_on(setup.colour),
        lambda _, setup: setup.head_on((setup.between(0.01, 0.04), 0.0, setup.between(0.85, 0.9))),
    ),
    cells=(
        ("bytes", "ambient"),
        ("bytes", "background"),
        ("bytes", "lit", "diffuse"),
        ("bytes", "tinted", "diffuse"),
        ("bytes", "lit", "diffuse", "triangle"),
    ),
)
OPENING = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        probing(lambda setup: setup.silhouettes(setup.surface("sphere")), unchanged, look=WRITTEN),
    ),
    Rule(
        "empty-view", "output", "Where a ray hits nothing, the pixel is the background: here, black.",
        Experiment(_nothing_ahead, (unchanged,), cells=(("empty-view",), ("empty-view", "aside"))),
        needs="picture",
    ),
    Rule(
        "eye-ray", "camera", "The middle pixel shows what lies straight ahead of the eye.",
        HIT, needs="picture", rivals=("geometry", "output"),
    ),
    Rule(
        "sphere", "geometry", "A ray hits a sphere if it passes within the radius of its centre.",
        HIT, needs="picture", feature="sphere",
    ),
    Rule(
        "triangle", "geometry", "A ray hits a triangle if it meets its plane within all three edges.",
        HIT, needs="picture", when="POLYGONS", feature="triangle",
    ),
    Rule(
        "plane", "geometry", "A ray hits a plane that lies ahead of it, and not one behind it.",
        HIT, needs="picture", uses="eye-ray", when="PLANES", feature="plane",
    ),
    Rule(
        "ambient", "ambient", "With no light, a surface has its ambient colour.",
        PAINT, needs="eye-ray", when="AMBIENT",
    ),
    Rule(
        "no-light", "ambient", "With no light, a surface's other colours add nothing.",
        probing(_black_ball, _coloured),
        needs="sphere", when="AMBIENT",
    ),
    Rule(
        "black-surface", "diffuse", "A light adds nothing to a surface whose colours are all 0.",
        probing(
            _black_ball,
            lambda scene, setup: with_lights(scene, setup.light()),
        ),
        needs="sphere", rivals=("highlight",),
    ),
    Rule(
        "bytes", "output", "A colour is written as red, green and blue, each from 0 to 255 after any gamma.",
        PAINT, needs="eye-ray", rivals=("diffuse",),
    ),
    Rule(
        "background", "output", "A ray that hits nothing has the background's colour.",
        PAINT, needs="eye-ray", when="BACKGROUND",
    ),
    Rule(
        "alpha", "output", "Alpha is 255 where the eye ray hits something, and 0 elsewhere.",
        showing(
            nothing_in_view,
            lambda setup: setup.silhouettes(Sphere(setup.in_view(0.2, 0.1), 2.0), wide=True),
            look=ALPHA,
        ),
        needs="sphere", when="ALPHA",
    ),
    Rule(
        "every-pixel", "output", "Every pixel is drawn, up to the last row and column.",
        probing(_filled, _sized(37, 29), _sized(50, 43), look=EVEN),
        needs="eye-ray",
        hint="Look at the bounds of your pixel loops, and at where each pixel is stored.",
    ),
)  # fmt: skip
FINISHING = (
    Rule(
        "clamp", "output", "A channel above 1 is written as 255, and the others stay as they are.",
        probing(lit_head_on, _too_bright), needs="diffuse",
    ),
    Rule(
        "exposure", "output", "With an exposure v, each channel c becomes 1 − e^(−v·c).",
        probing(lit_head_on, lambda scene, setup: evolve(scene, exposure=setup.between(1.7, 2.9))),
        needs="diffuse", when="EXPOSURE", feature="exposure",
    ),
    Rule(
        "exposure-first", "output",
        "The exposure comes before the clamp, so it tells bright colours apart.",
        probing(
            lambda setup: evolve(lit_head_on(setup), exposure=setup.between(0.5, 0.8)),
            lambda scene, setup: with_material(scene, diffuse=scale(4.0, setup.colour)),
        ),
        needs="exposure",
    ),
    Rule(
        "exposure-once", "output", "The exposure is applied once, to the sum of all the lights.",
        probing(
            lambda setup: evolve(lit_head_on(setup), exposure=setup.between(1.7, 2.4)),
            lambda scene, setup: with_lights(scene, setup.headlight(grey(0.5)), setup.light(grey(0.6))),
        ),
        needs="exposure two-lights",
    ),
    Rule(
        "sky", "output", "A sky blends the background with its own colour, by the ray's height.",
        probing(
            lambda setup: evolve(setup.scene((), (), wide=True), background=setup.colour),
            lambda scene, setup: evolve(scene, sky=setup.other_colour),
            look=WHOLE,
        ),
        needs="background view", when="sky", feature="sky",
    ),
)  # fmt: skip
