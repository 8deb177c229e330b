"""Normals, lights, the diffuse term and the highlight."""

from collections.abc import Callable
from functools import partial

from attrs import evolve

from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Material,
    Spot,
    Vector,
    add_scaled,
    dot,
    negate,
    normalise,
    scale,
)
from purert.rules.bounces import before_a_mirror, mirroring
from purert.rules.geometry import ellipsoid
from purert.rules.kit import (
    LIGHTS,
    SHAPES,
    TOWARDS_EYE,
    Kit,
    alike_but,
    grey,
    with_light,
    with_lights,
    with_material,
    with_objects,
    with_shape,
)
from purert.rules.rule import Change, Experiment, Misreading, Rule, probing
from purert.scene_parser.document import Document
from purert.scene_parser.expressing import ratio
from purert.shapes import Cylinder, Patch, Polygon, Shape
from purert.world_base import Object, Scene


def glossy(kit: Kit, shape: Shape | None = None) -> Object:
    """Black but for a highlight. Where that weighs a mirror too, there is nothing to mirror."""
    return Object(
        shape or kit.surface(),
        Material(highlight=grey(kit.between(0.6, 0.9)), shine=kit.randint(4, 8)),
    )


def shining(kit: Kit) -> Scene:
    return kit.scene([glossy(kit)], [kit.light()])


def _dark(kit: Kit) -> Scene:
    """The surface without the one thing that gives it a colour."""
    if "mirror" in kit.cell:
        return before_a_mirror(kit)
    scene = shining(kit) if "highlight" in kit.cell else kit.lit()
    return with_material(scene, diffuse=BLACK, highlight=BLACK)


def _shaded(scene: Scene, kit: Kit) -> Scene:
    if "mirror" in kit.cell:
        return mirroring(scene, kit)
    if "highlight" in kit.cell:
        return with_material(scene, highlight=grey(kit.between(0.6, 0.9)))
    return with_material(scene, diffuse=kit.colour)


def _from_behind(kit: Kit, colour: Colour = WHITE) -> Light:
    return kit.light(colour, kit.tilted(negate(kit.normal), 20, 40), 7.0)


def _half_lit(kit: Kit) -> Scene:
    """On a triangle if there is one, since a sphere would hide the mistake in its own shadow."""
    scene = kit.lit(
        kit.pick("triangle-normal", "plane-normal", "sphere-normal").removesuffix("-normal")
    )
    if kit.pick("ambient", "lit") == "ambient":
        return with_lights(
            with_material(
                evolve(
                    scene, objects=[kit.glowing(scene.objects[0].shape, scale(0.5, kit.colour))]
                ),
                diffuse=scale(0.9, ratio(scale(0.5, kit.colour), kit.glow)),
            )
        )
    return with_lights(scene)


def _just_past_the_edge(scene: Scene, kit: Kit) -> Scene:
    """The light is just behind the surface, and yet near enough to the mirror direction to gleam."""
    sideways = normalise(add_scaled(kit.mirrored, -dot(kit.mirrored, kit.normal), kit.normal))
    return with_lights(scene, kit.light(way=normalise(add_scaled(sideways, -0.06, kit.normal))))


def _second_light(kind: int) -> Change:
    def change(scene: Scene, kit: Kit) -> Scene:
        other = kit.light(
            scale(0.55, kit.other_colour),
            kit.tilted(kit.normal, 10, 30),
            kind=LIGHTS[kind] if kind >= 0 else "",
        )
        return with_lights(scene, *scene.lights, other)

    return change


def _dimly_lit(kit: Kit, kind: str = "") -> Scene:
    return with_lights(kit.lit(), kit.light(grey(0.5), kind=kind))


def _many_lights(scene: Scene, kit: Kit) -> Scene:
    return with_lights(
        scene,
        *(kit.light(kit.triple(0.04, 0.09), kit.tilted(kit.normal, 0, 40)) for _ in range(17)),
    )


def _fading(kit: Kit) -> Vector:
    return kit.between(0.4, 0.8), kit.between(0.08, 0.15), kit.between(0.02, 0.05)


def lit_by(kind: str) -> Callable[[Kit], Scene]:
    return lambda kit: with_lights(kit.lit(), kit.light(kind=kind))


def _after_a_fading_light(scene: Scene, kit: Kit) -> Scene:
    return with_lights(
        scene, evolve(kit.light(BLACK, kind="point-light"), attenuation=_fading(kit)), *scene.lights
    )


def _faded_suns(document: Document) -> Document:
    """With no distance to go by, programs use the length of its direction, which is 1 here."""
    law = document.last("attenuation")
    divisor = sum(law.numbers) if law else 1.0
    statements = (
        evolve(s, numbers=s.triple(0) + scale(1.0 / divisor, s.triple(3)))
        if s.keyword == "directional"
        else s
        for s in document.statements
    )
    return evolve(document, statements=tuple(statements))


def _beam(off_axis: float, exponent: float, cutoff: float) -> Change:
    def change(scene: Scene, kit: Kit) -> Scene:
        aim = scale(kit.between(1.5, 3.0), kit.tilted(negate(kit.to_light), off_axis, off_axis))
        return with_light(scene, spot=Spot(aim, exponent, cutoff))

    return change


def _back_of(kind: str, scene: Scene, kit: Kit) -> Scene:
    return with_shape(
        scene,
        kit.surface(
            kit.pick(f"{kind}-normal", "triangle-normal").removesuffix("-normal"),
            normal=negate(kit.normal),
        ),
    )


def _before_smoothing(kit: Kit) -> Scene:
    """What a program would draw that ignored the normals' lines: a flat triangle, or none."""
    return kit.lit("triangle") if kit.has("normal") else kit.scene([], [kit.light()])


def _smooth(scene: Scene, kit: Kit) -> Scene:
    scene = scene if scene.objects else kit.lit("triangle")
    flat = scene.objects[0].shape
    assert isinstance(flat, Polygon)
    leaning = normalise(add_scaled(kit.normal, -0.6, kit.to_light))
    return with_shape(scene, Patch(flat, tuple(kit.tilted(leaning, 10, 20) for _ in range(3))))


def _tube(scene: Scene, kit: Kit) -> Scene:
    x, _, z = normalise((kit.normal[0], 0.0, kit.normal[2]))
    return with_shape(scene, Cylinder(-1.5 * x, kit.point[2] - 1.5 * z, 1.5, -1.2, 0.9))


SHADING = Experiment(
    _dark,
    (_shaded, _shaded),
    cells=(
        *(
            (term, light, f"{shape}-normal")
            for term in ("diffuse", "highlight")
            for light in LIGHTS
            for shape in SHAPES
        ),
        ("mirror", "sphere-normal"),
    ),
)
FADING_SUN = Misreading(
    "directional-light-fades",
    "The attenuation is applied to directional lights too. They have no distance, and never fade.",
    _faded_suns,
)
_MATERIALS = "triangle-material plane-material"
LIGHTING = (
    Rule(
        "diffuse", "diffuse", "A light adds its colour × the diffuse colour × N·L.",
        SHADING, needs="eye-ray", feature="diffuse", rivals=("shadow",),
    ),
    Rule(
        "point-light", "lights", "A point light shines from its place: L points from the surface to it.",
        SHADING, needs="eye-ray", feature="point", rivals=("shadow",),
    ),
    Rule(
        "distant-light", "lights", "A distant light shines from one direction, the same everywhere.",
        SHADING, needs="eye-ray", when="SUNS", feature="distant",
    ),
    Rule(
        "sphere-normal", "normal", "A sphere's normal points from its centre to the hit, with length 1.",
        SHADING, needs="sphere", feature="lit",
    ),
    Rule(
        "triangle-normal", "normal", "A triangle's normal is square to its edges, with length 1.",
        SHADING, needs="triangle", leans="triangle-material", feature="lit",
    ),
    Rule(
        "plane-normal", "normal", "A plane is shaded with its own normal.",
        SHADING, needs="plane", leans="plane-material", feature="lit",
    ),
    Rule(
        "highlight", "highlight",
        "A light adds its colour × the highlight's colour × a cosine to the power shine.", SHADING,
        needs="eye-ray", when="HIGHLIGHTS", feature="highlight",
    ),
    Rule(
        "light-colour", "lights",
        "Each channel of a light is multiplied by the same channel of the surface.",
        probing(
            Kit.lit,
            lambda scene, kit: with_lights(scene, kit.light(kit.other_colour)),
            lambda scene, kit: with_lights(scene, kit.light((0.0, *kit.hue()[1:]))),
        ),
        needs="diffuse",
    ),
    Rule(
        "unlit-side", "diffuse", "A light behind the surface adds nothing, and takes nothing away.",
        probing(_half_lit, lambda scene, kit: with_lights(scene, _from_behind(kit))),
        needs="diffuse", leans="ambient-and-light",
    ),
    Rule(
        "two-lights", "lights", "The terms of several lights add up.",
        probing(_dimly_lit, _second_light(-1)), needs="diffuse", leans="light-colour", feature="lights",
    ),
    Rule(
        "ambient-and-light", "ambient", "The ambient term is added once, whatever the lights are.",
        probing(_half_lit, lambda scene, kit: with_lights(scene, kit.light(scale(0.6, kit.other_colour)))),
        needs="ambient diffuse", leans="light-colour",
    ),
    Rule(
        "ambient-once", "ambient", "With two lights, the ambient term still counts once.",
        probing(lambda kit: with_lights(_half_lit(kit), kit.light(grey(0.3))), _second_light(-1)),
        needs="ambient-and-light two-lights",
    ),
    Rule(
        "mixed-lights", "lights", "A point light and a distant one add up.",
        probing(partial(_dimly_lit, kind="point-light"), _second_light(0)),
        needs="two-lights point-light distant-light",
    ),
    Rule(
        "many-lights", "lights", "Seventeen lights add up as two do.",
        probing(Kit.lit, _many_lights, in_full=False), needs="two-lights", leans="no-acne",
        hint="Two lights work, so look at an array of fixed size, or at rounding in the sum.",
    ),
    Rule(
        "long-direction", "lights",
        "A distant light's direction may have any length, and is made unit.",
        probing(
            lit_by("distant-light"),
            lambda scene, kit: with_light(scene, position=scale(kit.between(0.3, 0.6), kit.to_light)),
        ),
        needs="diffuse distant-light",
    ),
    Rule(
        "strong-light", "lights", "A light's colour may be above 1, and is not clamped.",
        probing(
            lambda kit: with_material(kit.lit(), diffuse=scale(0.3, kit.colour)),
            lambda scene, kit: with_lights(scene, kit.light(scale(4.0, kit.other_colour))),
        ),
        needs="light-colour", when="UNBOUNDED",
    ),
    Rule(
        "negative-light", "lights",
        "A light with a negative colour takes light away, down to black.",
        probing(
            Kit.lit,
            lambda scene, kit: with_lights(
                scene, *scene.lights,
                kit.light((-0.4, -2.5, -0.2), kit.tilted(kit.normal, 10, 30)),
            ),
        ),
        needs="two-lights point-light", leans="clamp", when="NEGATIVE",
    ),
    Rule(
        "attenuation", "lights", "A point light at distance d is divided by a + b·d + c·d².",
        probing(
            lit_by("point-light"),
            lambda scene, kit: with_light(scene, attenuation=_fading(kit)),
            lambda scene, kit: with_light(scene, attenuation=(0.0, 0.0, kit.between(0.15, 0.25))),
        ),
        needs="diffuse point-light", when="ATTENUATION", feature="attenuation",
    ),
    Rule(
        "suns-do-not-fade", "lights", "A distant light never fades, whatever the attenuation.",
        probing(lit_by("distant-light"), _after_a_fading_light),
        needs="diffuse distant-light attenuation", leans="mixed-lights", misreadings=(FADING_SUN,),
    ),
    Rule(
        "spot-cutoff", "lights", "A spot light shines only within half of its cutoff from its axis.",
        probing(lit_by("point-light"), _beam(24, 0, 43.5), _beam(24, 0, 52.5)),
        needs="diffuse point-light", when="SPOT_LIGHTS", feature="spot",
    ),
    Rule(
        "spot-exponent", "lights",
        "A spot light is dimmed by the cosine from its axis, to the power of its exponent.",
        probing(lit_by("point-light"), _beam(38, 2.6, 170)),
        needs="diffuse point-light", leans="spot-cutoff", when="SPOT_LIGHTS", feature="spot",
    ),
    Rule(
        "two-sides", "normal",
        "From behind, a triangle is lit with its normal turned, or is unseen if it has one side.",
        probing(lambda kit: kit.lit("triangle"), partial(_back_of, "triangle")),
        needs="diffuse triangle-normal",
    ),
    Rule(
        "back-of-a-plane", "normal", "A normal is turned to face the ray, so a plane is lit on both sides.",
        probing(lambda kit: kit.lit("plane"), partial(_back_of, "plane")),
        needs="diffuse plane-normal", leans="two-sides",
    ),
    Rule(
        "own-normal", "normal",
        "The nearest object is shaded with its own normal, whatever else the ray hits.",
        probing(
            Kit.lit,
            lambda scene, kit: with_objects(
                scene,
                alike_but(scene, kit.surface("sphere", (0.0, 0.0, -14.0), kit.tilted(TOWARDS_EYE, 40, 50))),
            ),
        ),
        needs="diffuse nearest",
    ),
    Rule(
        "ellipsoid-normal", "normal",
        "An ellipsoid's normal goes through the transposed inverse of its matrix.",
        probing(
            lambda kit: kit.lit("sphere"),
            lambda scene, kit: with_shape(scene, ellipsoid(kit, kit.point, kit.normal, 1.7)),
        ),
        needs="diffuse sphere-normal ellipsoid", leans="ellipsoid-depth",
    ),
    Rule(
        "cylinder-normal", "normal", "A cylinder's normal points away from its axis.",
        probing(Kit.lit, _tube), needs="diffuse cylinder",
    ),
    Rule(
        "smooth-normals", "normal", "The normals at a triangle's corners are blended, and made unit.",
        probing(_before_smoothing, _smooth, in_full=False),
        needs="diffuse triangle-normal", when="SMOOTH", feature="patch", on_request=True,
    ),
    Rule(
        "shine", "highlight", "The shine may be any power, small or large, and need not be whole.",
        probing(
            shining,
            lambda scene, kit: with_material(scene, shine=kit.between(1.7, 1.95)),
            lambda scene, kit: with_material(scene, shine=kit.between(14, 20)),
        ),
        needs="highlight",
    ),
    Rule(
        "highlight-colour", "highlight",
        "The highlight has a colour of its own, times the light's, and is added to the diffuse term.",
        probing(
            shining,
            lambda scene, kit: with_lights(
                with_material(scene, highlight=scale(0.7, kit.hue()), diffuse=scale(0.4, kit.colour)),
                kit.light(kit.other_colour),
            ),
        ),
        needs="highlight diffuse", leans="light-colour",
    ),
    Rule(
        "point-highlight", "highlight",
        "The highlight of a point light is worked out from unit vectors.",
        probing(
            lambda kit: with_lights(shining(kit), kit.light(kind="distant-light")),
            lambda scene, kit: with_lights(scene, kit.light(kind="point-light")),
        ),
        needs="highlight point-light distant-light",
    ),
    Rule(
        "unlit-highlight", "highlight", "There is no highlight from a light that is behind the surface.",
        probing(lambda kit: with_lights(with_material(shining(kit), shine=1.0)), _just_past_the_edge),
        needs="highlight", leans="unlit-side",
    ),
)  # fmt: skip
