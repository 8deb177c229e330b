"""What stands between a surface and a light."""

from functools import partial

from attrs import evolve

from purert.physics import Material, mirror, negate, normalise, scale
from purert.rules.geometry import ellipsoid
from purert.rules.lighting import lit_by, shining
from purert.rules.looks import EVEN, SCENE
from purert.rules.rule import Change, Experiment, Rule, probing
from purert.rules.setup import (
    LIGHTS,
    SHAPES,
    TOWARDS_EYE,
    Setup,
    alike_but,
    grey,
    with_lights,
    with_material,
    with_objects,
)
from purert.shapes import Shape, Sphere
from purert.world_base import Object, Scene


def in_the_way(
    setup: Setup, kind: str = "sphere", share: float = 0.45, facing: float = 1.0
) -> Shape:
    """A small shape on the line to the light, at a share of the distance."""
    near_side = setup.along(setup.to_light, share * setup.reach)
    if kind == "ellipsoid":
        return ellipsoid(setup, near_side, negate(setup.to_light), 0.3)
    normal = scale(-facing, setup.to_light)
    if kind == "plane":  # beside the view, so that the eye is on the spot's side of it
        normal = scale(facing, normalise((-setup.to_light[0], -setup.to_light[1], 0.0)))
    return setup.surface(kind, near_side, normal, 0.4 if kind == "sphere" else 0.7)


def blocked(
    kind: str = "sphere", share: float = 0.45, facing: float = 1.0, first: bool = False
) -> Change:
    def change(scene: Scene, setup: Setup) -> Scene:
        return with_objects(
            scene, alike_but(scene, in_the_way(setup, kind, share, facing)), first=first
        )

    return change


def _grazed(setup: Setup) -> Scene:
    """A surface that fills the view, in nearly one shade."""
    return setup.scene(
        [setup.matte(setup.surface(normal=setup.tilted(TOWARDS_EYE, 5, 9), size=25.0), grey(0.9))],
        [],
    )


def _wide_ball(setup: Setup) -> Scene:
    """The spot lies on the z axis, where x and y are 0, but the rest of this ball does not."""
    return setup.scene([setup.matte(setup.surface("sphere"))], [setup.light()], wide=True)


def _eclipsed(scene: Scene, setup: Setup) -> Scene:
    near_side = setup.along(setup.to_light, 0.45 * setup.reach)
    ball = setup.surface("sphere", near_side, negate(setup.to_light), 0.2 * setup.reach)
    return with_objects(scene, alike_but(scene, ball))


def _one_of_two(is_first: bool, scene: Scene, setup: Setup) -> Scene:
    """The other light comes from across the normal, and is not blocked."""
    other = setup.light(
        scale(0.5, setup.other_colour), mirror(negate(setup.to_light), setup.normal)
    )
    own = setup.light(grey(0.5))
    return blocked()(with_lights(scene, *((own, other) if is_first else (other, own))), setup)  # type: ignore[return-value]


def _behind_the_surface(scene: Scene, setup: Setup) -> Scene:
    return with_objects(scene, alike_but(scene, Sphere(setup.along(setup.to_light, -9.0), 1.3)))


def _large_one(share: float, scene: Scene, setup: Setup) -> Scene:
    shape = ellipsoid(
        setup, setup.along(setup.to_light, share * setup.reach), negate(setup.to_light), 1.9
    )
    return with_objects(scene, alike_but(scene, shape))


def _glass_in_the_way(scene: Scene, setup: Setup) -> Scene:
    through = setup.hue() if setup.has("COLOURED_MIRRORS") else grey(setup.between(0.55, 0.75))
    glass = Material(transmit=through, index=1.3)
    return with_objects(scene, Object(in_the_way(setup), glass))


def _lit_and_glowing(setup: Setup) -> Scene:
    dim = setup.glowing(setup.surface(), scale(0.4, setup.colour))
    return with_material(setup.scene([dim], [setup.light()]), diffuse=dim.colour)


def _receiver(kind: str) -> Rule:
    return Rule(
        f"shadow-on-{kind}", "shadow", f"A {kind} takes a shadow as a sphere does.",
        probing(lambda setup: setup.lit(kind), blocked()), needs=f"shadow {kind}-normal",
    )  # fmt: skip


def _blocker(kind: str) -> Rule:
    return Rule(
        f"{kind}-shadow", "shadow",
        f"A {kind} casts a shadow, whichever of its sides faces the light.",
        probing(Setup.lit, blocked(kind), blocked(kind, facing=-1.0)),
        needs=f"shadow {kind}",
    )  # fmt: skip


SHADOWS = (
    Rule(
        "shadow", "shadow",
        "A light adds nothing where an object stands between it and the surface.",
        Experiment(
            Setup.lit, (blocked(), blocked(first=True, share=0.15)),
            cells=tuple(("shadow", light) for light in LIGHTS),
        ),
        needs="diffuse sphere", masks="diffuse", feature="shadow",
    ),
    Rule(
        "no-acne", "shadow", "A surface does not shadow itself by a rounding error.",
        probing(
            _grazed,
            lambda scene, setup: with_lights(scene, setup.light(reach=40.0)),
            lambda scene, setup: with_lights(scene, setup.light(reach=40.0)),
            look=EVEN,
        ),
        needs="shadow",
    ),
    Rule(
        "shadow-anywhere", "shadow", "A shadow has its outline, and is as dark all over.",
        probing(_wide_ball, _eclipsed, look=SCENE), needs="shadow normal-anywhere",
    ),
    Rule(
        "far-shadow", "shadow", "Anything on the way to a distant light casts a shadow, however far away.",
        probing(lit_by("distant-light"), blocked(share=4.0)), needs="shadow distant-light",
    ),
    Rule(
        "shadow-up-to-the-light", "shadow", "An object just short of a point light casts a shadow.",
        probing(lit_by("point-light"), blocked(share=0.7)), needs="shadow point-light",
    ),
    Rule(
        "past-the-light", "shadow", "What lies beyond a point light casts no shadow.",
        probing(lit_by("point-light"), blocked(share=1.12), blocked(share=2.5)),
        needs="shadow point-light",
    ),
    Rule(
        "behind-the-surface", "shadow",
        "What lies behind the surface, as seen from the light, casts no shadow on it.",
        probing(Setup.lit, _behind_the_surface),
        needs="shadow",
    ),
    Rule(
        "shadow-of-one-light", "shadow", "Each light has its own shadow, and the others still shine there.",
        probing(Setup.lit, partial(_one_of_two, True), partial(_one_of_two, False)),
        needs="shadow two-lights",
    ),
    Rule(
        "ambient-in-shadow", "shadow", "A shadow leaves the ambient term as it is.",
        probing(_lit_and_glowing, blocked()), needs="shadow ambient-and-light",
    ),
    Rule(
        "highlight-in-shadow", "shadow", "A shadow takes the highlight away too.",
        probing(
            lambda setup: evolve(shining(setup), depth=4),
            lambda scene, setup: with_objects(
                scene,
                Object(
                    setup.surface("sphere", setup.along(setup.to_light, 2.0), negate(setup.to_light), 0.25),
                ),
                first=True,
            ),
        ),
        needs="shadow highlight",
    ),
    *map(_blocker, SHAPES[1:]),
    *map(_receiver, SHAPES[1:]),
    Rule(
        "ellipsoid-shadow", "shadow",
        "A scaled sphere casts a shadow if, measured in the world, it is nearer than the light.",
        probing(lit_by("point-light"), blocked("ellipsoid", 0.6), partial(_large_one, 1.15)),
        needs="past-the-light ellipsoid",
    ),
)  # fmt: skip
GLASS_SHADOW = Rule(
    "glass-shadow", "shadow",
    "Glass between a surface and a light filters the light, or blocks it if the course says so.",
    probing(Setup.lit, _glass_in_the_way),
    needs="shadow glass",
)  # fmt: skip
