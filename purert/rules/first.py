"""The first rungs: a picture, something in it, and its bytes."""

from functools import partial
from math import asin, cos, sin

from attrs import evolve

from purert.physics import BLACK, WHITE, Colour, Light, Material, add_scaled, cross, negate, scale
from purert.rules.kit import SHAPES, TOWARDS_EYE, Kit, grey, with_lights, with_material
from purert.rules.rule import Change, Draft, Experiment, How, Rule, probing
from purert.scene_parser.expressing import ratio
from purert.shapes import Polygon, Shape, Sphere
from purert.world_base import Object, Scene

PAINTS = ("background", "ambient", "lit")


def unchanged(scene: Draft, kit: Kit) -> Draft:
    return scene


def _aside(kit: Kit) -> Shape:
    return Sphere((kit.between(2.5, 3.0), kit.between(2.1, 2.4), -kit.between(3.1, 3.6)), 0.55)


def _nothing_ahead(kit: Kit) -> Scene:
    return kit.scene(
        [Object(_aside(kit))] * ("aside" in kit.cell), [Light((1.5, 2.5, 0.5))] * kit.has_lens
    )


def _at_the_edge(inside: bool, scene: Scene, kit: Kit) -> Scene:
    """The middle ray passes just inside the shape, or just outside it."""
    kind, margin = kit.pick(*SHAPES), (0.03 if kit.has_lens else 0.13) * (1 if inside else -1)
    distance, side = kit.between(2.6, 3.4), kit.across(TOWARDS_EYE)
    if kind == "sphere":
        radius = kit.between(1.2, 1.5)
        angle = asin(radius / distance) - margin
        centre = scale(distance, add_scaled(scale(sin(angle), side), -cos(angle), TOWARDS_EYE))
        return kit.silhouettes(Sphere(centre, radius))
    edge = (-margin * distance * side[0], -margin * distance * side[1], -distance)
    if kind == "plane":
        return kit.silhouettes(kit.surface(kind, edge if inside else negate(edge)))
    along = cross(TOWARDS_EYE, side)
    corners = [
        add_scaled(edge, 1.7, along),
        add_scaled(edge, -1.4, along),
        add_scaled(edge, 2.3, side),
    ]
    turn = kit.randrange(3)
    return kit.silhouettes(Polygon.through(corners[turn:] + corners[:turn]))


def head_on(kit: Kit, colour: Colour) -> Scene:
    """A colour that no arithmetic has touched, by whatever carries one."""
    paint = kit.pick("ambient", "background", "lit", "tinted")
    if paint == "background":
        return evolve(kit.scene([Object(_aside(kit))], []), background=colour)
    shape = kit.surface(kit.pick(*SHAPES), normal=TOWARDS_EYE)
    if paint == "ambient":
        return kit.scene([kit.glowing(shape, colour)], [])
    surface, light = (WHITE, colour) if paint == "tinted" else (colour, WHITE)
    return kit.scene([kit.matte(shape, surface)], [kit.headlight(light)])


def _filled(kit: Kit) -> Scene:
    """Where only a light could colour it, it stays black, as acne is another rule's matter."""
    scene = kit.silhouettes(Sphere((0.1, -0.2, -30.5), 30.0))
    return evolve(scene, lights=(), objects=scene.objects * (not any(scene.background)))


def _sized(width: int, height: int) -> Change:
    return lambda scene, kit: evolve(scene, size=(width, height if kit.has("OBLONG") else width))


def _too_bright(scene: Scene, kit: Kit) -> Scene:
    if not kit.has("AMBIENT"):
        return with_material(scene, diffuse=scale(kit.between(1.7, 2.0), kit.colour))
    return evolve(
        scene,
        objects=[
            evolve(
                kit.glowing(scene.objects[0].shape, kit.colour),
                material=Material(kit.colour, ratio(kit.colour, kit.glow)),
            )
        ],
    )


def lit_head_on(kit: Kit) -> Scene:
    return kit.scene([kit.matte(kit.surface(normal=TOWARDS_EYE))], [kit.headlight()])


HIT = Experiment(
    lambda kit: kit.silhouettes(),
    (partial(_at_the_edge, True), partial(_at_the_edge, False)),
    How.SEEN,
    tuple(("eye-ray", shape, paint) for paint in PAINTS for shape in SHAPES),
)
PAINT = Experiment(
    lambda kit: head_on(kit, BLACK),
    (
        lambda _, kit: head_on(kit, kit.colour),
        lambda _, kit: head_on(kit, (kit.between(0.01, 0.04), 0.0, kit.between(0.85, 0.9))),
    ),
    cells=(
        ("bytes", "ambient"),
        ("bytes", "background"),
        ("bytes", "lit", "diffuse"),
        ("bytes", "tinted", "diffuse"),
    ),
)
OPENING = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        probing(lambda kit: kit.silhouettes(kit.surface("sphere")), unchanged, how=How.PICTURE),
    ),
    Rule(
        "empty-view", "output", "Where a ray hits nothing, the pixel is the background: here, black.",
        Experiment(_nothing_ahead, (unchanged,), cells=(("empty-view",), ("empty-view", "aside"))),
        needs="picture",
    ),
    Rule(
        "eye-ray", "camera", "The middle pixel shows what lies straight ahead of the eye.",
        HIT, needs="picture", leans="empty-view", rivals=("geometry", "output"),
    ),
    Rule(
        "sphere", "geometry", "A ray hits a sphere if it passes within the radius of its centre.",
        HIT, needs="picture", leans="empty-view", feature="sphere",
    ),
    Rule(
        "triangle", "geometry", "A ray hits a triangle if it meets its plane within all three edges.",
        HIT, needs="picture", leans="empty-view", when="POLYGONS", feature="triangle",
    ),
    Rule(
        "plane", "geometry", "A ray hits a plane that lies ahead of it, and not one behind it.",
        HIT, needs="picture", leans="empty-view", when="PLANES", feature="plane",
    ),
    Rule(
        "ambient", "ambient", "With no light, a surface has its ambient colour.",
        PAINT, needs="eye-ray", when="AMBIENT",
    ),
    Rule(
        "bytes", "output", "A colour is written as red, green and blue, each from 0 to 255 after any gamma.",
        PAINT, needs="eye-ray",
    ),
    Rule(
        "background", "output", "A ray that hits nothing has the background's colour.",
        PAINT, needs="eye-ray", when="BACKGROUND",
    ),
    Rule(
        "alpha", "output", "Alpha is 255 where the eye ray hits something, and 0 elsewhere.",
        probing(
            lambda kit: kit.silhouettes(wide=True),
            lambda _, kit: kit.silhouettes(Sphere(kit.in_view(0.2, 0.1), 2.0), wide=True),
            how=How.ALPHA,
        ),
        needs="sphere", when="ALPHA",
    ),
    Rule(
        "every-pixel", "output", "Every pixel is drawn, up to the last row and column.",
        probing(_filled, _sized(37, 29), _sized(50, 43), how=How.EVEN),
        needs="eye-ray", leans="sphere",
        hint="Look at the bounds of your pixel loops, and at where each pixel is stored.",
    ),
)  # fmt: skip
FINISHING = (
    Rule(
        "clamp", "output", "A channel above 1 is written as 255, and the others stay as they are.",
        probing(lit_head_on, _too_bright), needs="diffuse", leans="ambient ambient-and-light",
    ),
    Rule(
        "exposure", "output", "With an exposure v, each channel c becomes 1 − e^(−v·c).",
        probing(lit_head_on, lambda scene, kit: evolve(scene, exposure=kit.between(1.7, 2.9))),
        needs="diffuse", when="EXPOSURE", feature="exposure",
    ),
    Rule(
        "exposure-first", "output",
        "The exposure comes before the clamp, so it tells bright colours apart.",
        probing(
            lambda kit: evolve(lit_head_on(kit), exposure=kit.between(0.5, 0.8)),
            lambda scene, kit: with_material(scene, diffuse=scale(4.0, kit.colour)),
        ),
        needs="exposure", leans="clamp",
    ),
    Rule(
        "exposure-once", "output", "The exposure is applied once, to the sum of all the lights.",
        probing(
            lambda kit: evolve(lit_head_on(kit), exposure=kit.between(1.7, 2.4)),
            lambda scene, kit: with_lights(scene, kit.headlight(grey(0.5)), kit.light(grey(0.6))),
        ),
        needs="exposure two-lights",
    ),
    Rule(
        "sky", "output", "A sky blends the background with its own colour, by the ray's height.",
        probing(
            lambda kit: evolve(kit.scene((), (), wide=True), background=kit.colour),
            lambda scene, kit: evolve(scene, sky=kit.other_colour),
            how=How.WHOLE,
        ),
        needs="background view", when="sky", feature="sky",
    ),
)  # fmt: skip
