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
from purert.rules.geometry import dome, ellipsoid
from purert.rules.looks import WHOLE
from purert.rules.rule import Change, Experiment, Rule, probing
from purert.rules.setup import (
    LIGHTS,
    SHAPES,
    TOWARDS_EYE,
    Setup,
    alike_but,
    grey,
    with_light,
    with_lights,
    with_material,
    with_objects,
    with_shape,
)
from purert.shapes import Cylinder, Patch, Polygon, Shape, Sphere
from purert.world_base import Object, Scene, made_of


def glossy(setup: Setup, shape: Shape | None = None) -> Object:
    """Black but for a highlight. Where that weighs a mirror too, there is nothing to mirror."""
    return Object(
        shape or setup.surface(),
        Material(highlight=grey(setup.between(0.6, 0.9)), shine=setup.randint(4, 8)),
    )


def shining(setup: Setup) -> Scene:
    return setup.scene([glossy(setup)], [setup.light()])


def _dark(setup: Setup) -> Scene:
    """The surface without the one thing that gives it a colour."""
    if "mirror" in setup.cell:
        return before_a_mirror(setup)
    scene = shining(setup) if "highlight" in setup.cell else setup.lit()
    return with_material(scene, diffuse=BLACK, highlight=BLACK)


def _shaded(scene: Scene, setup: Setup) -> Scene:
    if "mirror" in setup.cell:
        return mirroring(scene, setup)
    if "highlight" in setup.cell:
        return with_material(scene, highlight=grey(setup.between(0.6, 0.9)))
    return with_material(scene, diffuse=setup.colour)


def _shaded_again(scene: Scene, setup: Setup) -> Scene:
    """A mirror that shows the background might be sending its ray anywhere, so now it must not."""
    if "mirror" in setup.cell and any(scene.background):
        ball = Object(Sphere(setup.along(setup.mirrored, 3.0), 0.55))
        return mirroring(evolve(scene, objects=(scene.objects[0], ball)), setup)
    return _shaded(scene, setup)


def _wall(setup: Setup) -> Scene:
    return setup.scene([setup.matte(setup.surface("triangle"))], [], wide=True)


def _ball(setup: Setup) -> Scene:
    ball = Sphere(setup.in_view(0.2, -0.15, 6.0), 2.3)
    return setup.scene([setup.matte(ball)], [], wide=True)


def _from_behind(setup: Setup, colour: Colour = WHITE) -> Light:
    return setup.light(colour, setup.tilted(negate(setup.normal), 20, 40), 7.0)


def _half_lit(setup: Setup) -> Scene:
    """On a triangle if there is one, since a sphere would hide the mistake in its own shadow."""
    scene = setup.lit(setup.lit_shape("triangle", "plane", "sphere"))
    if setup.pick("ambient", "lit") == "ambient":
        glowing = setup.glowing(scene.objects[0].shape, scale(0.5, setup.colour))
        scene = evolve(scene, objects=[made_of(glowing, diffuse=scale(0.9, glowing.colour))])
    return with_lights(scene)


def _grazing(kind: str, setup: Setup) -> Scene:
    shape = setup.surface(setup.lit_shape(kind, "sphere"))
    return with_material(setup.scene([glossy(setup, shape)], []), shine=1.0)


def _just_past_the_edge(kind: str, scene: Scene, setup: Setup) -> Scene:
    """The light is just behind the surface, and yet near enough to the mirror direction to gleam."""
    scene = _grazing(kind, setup)
    sideways = normalise(
        add_scaled(setup.mirrored, -dot(setup.mirrored, setup.normal), setup.normal)
    )
    return with_lights(scene, setup.light(way=normalise(add_scaled(sideways, -0.06, setup.normal))))


def _second_light(scene: Scene, setup: Setup, kind: str = "") -> Scene:
    colour, way = scale(0.55, setup.other_colour), setup.tilted(setup.normal, 10, 30)
    return with_lights(scene, *scene.lights, setup.light(colour, way, kind=kind))


def _dimly_lit(setup: Setup, kind: str = "") -> Scene:
    return with_lights(setup.lit(), setup.light(grey(0.5), kind=kind))


def _many_lights(scene: Scene, setup: Setup) -> Scene:
    ways = (setup.tilted(setup.normal, 0, 40) for _ in range(17))
    return with_lights(scene, *(setup.light(setup.triple(0.04, 0.09), way) for way in ways))


def _fading(setup: Setup) -> Vector:
    return setup.between(0.4, 0.8), setup.between(0.08, 0.15), setup.between(0.02, 0.05)


def lit_by(kind: str) -> Callable[[Setup], Scene]:
    return lambda setup: with_lights(setup.lit(), setup.light(kind=kind))


def _after_a_fading_light(scene: Scene, setup: Setup) -> Scene:
    return with_lights(
        scene,
        evolve(setup.light(BLACK, kind="point-light"), attenuation=_fading(setup)),
        *scene.lights,
    )


def _beam(off_axis: float, exponent: float, cutoff: float) -> Change:
    def change(scene: Scene, setup: Setup) -> Scene:
        aim = scale(
            setup.between(1.5, 3.0), setup.tilted(negate(setup.to_light), off_axis, off_axis)
        )
        return with_light(scene, spot=Spot(aim, exponent, cutoff))

    return change


def _back_of(kind: str, scene: Scene, setup: Setup) -> Scene:
    back = setup.surface(setup.lit_shape(kind, "triangle"), normal=negate(setup.normal))
    return with_shape(scene, back)


def _lit_from_near(setup: Setup) -> Scene:
    return with_lights(setup.lit("sphere"), setup.light(reach=2.0, kind="point-light"))


def _before_smoothing(setup: Setup) -> Scene:
    """What a program would draw that ignored the normals' lines: a flat triangle, or none."""
    return setup.lit("triangle") if setup.has("normal") else setup.scene([], [setup.light()])


def _smooth(scene: Scene, setup: Setup) -> Scene:
    scene = scene if scene.objects else setup.lit("triangle")
    flat = scene.objects[0].shape
    assert isinstance(flat, Polygon)
    leaning = normalise(add_scaled(setup.normal, -0.6, setup.to_light))
    return with_shape(scene, Patch(flat, tuple(setup.tilted(leaning, 10, 20) for _ in range(3))))


def _tube(scene: Scene, setup: Setup) -> Scene:
    x, _, z = normalise((setup.normal[0], 0.0, setup.normal[2]))
    return with_shape(scene, Cylinder(-1.5 * x, setup.point[2] - 1.5 * z, 1.5, -1.2, 0.9))


SHADING = Experiment(
    _dark,
    (_shaded, _shaded_again),
    cells=(
        *(
            (term, light, f"{shape}-normal", "light", "normal")
            for term in ("diffuse", "highlight")
            for light in LIGHTS
            for shape in SHAPES
        ),
        ("mirror", "sphere-normal", "normal"),
    ),
)
LIGHTING = (
    Rule(
        "diffuse", "diffuse", "A light adds its colour × the diffuse colour × N·L.",
        SHADING, needs="eye-ray", feature="diffuse", rivals=("shadow",),
    ),
    Rule(
        "light", "lights", "A light reaches each surface that faces it.",
        SHADING, needs="eye-ray", feature="lit", rivals=("shadow",),
    ),
    Rule(
        "normal", "normal", "A surface is shaded with its normal, which has length 1 and faces the ray.",
        SHADING, needs="eye-ray", feature="lit", rivals=("geometry",),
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
        SHADING, needs="sphere", uses="triangle-depth plane-depth", feature="lit", rivals=("geometry",),
    ),
    Rule(
        "triangle-normal", "normal", "A triangle's normal is square to its edges, with length 1.",
        SHADING, needs="triangle", feature="lit",
    ),
    Rule(
        "plane-normal", "normal", "A plane is shaded with its own normal.",
        SHADING, needs="plane", feature="lit",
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
            Setup.lit,
            lambda scene, setup: with_lights(scene, setup.light(setup.other_colour)),
            lambda scene, setup: with_lights(scene, setup.light((0.0, *setup.hue()[1:]))),
        ),
        rivals=("diffuse",),
        needs="diffuse",
    ),
    Rule(
        "light-anywhere", "lights", "L is worked out for each hit, wherever in the picture it lies.",
        probing(_wall, lambda scene, setup: with_lights(scene, setup.light()), look=WHOLE),
        needs="diffuse triangle-normal view", rivals=("diffuse",),
    ),
    Rule(
        "normal-anywhere", "normal", "A sphere's normal is right all over it, up to its rim.",
        probing(_ball, lambda scene, setup: with_lights(scene, setup.light()), look=WHOLE),
        needs="diffuse sphere-normal view", rivals=("lights",),
    ),
    Rule(
        "unlit-side", "diffuse", "A light behind the surface adds nothing, and takes nothing away.",
        probing(_half_lit, lambda scene, setup: with_lights(scene, _from_behind(setup))),
        needs="diffuse",
    ),
    Rule(
        "two-lights", "lights", "The terms of several lights add up.",
        probing(_dimly_lit, _second_light), needs="diffuse", feature="lights",
    ),
    Rule(
        "ambient-and-light", "ambient", "The ambient term is added once, whatever the lights are.",
        probing(
            _half_lit, lambda scene, setup: with_lights(scene, setup.light(scale(0.6, setup.other_colour))),
        ),
        needs="ambient diffuse",
    ),
    Rule(
        "ambient-once", "ambient", "With two lights, the ambient term still counts once.",
        probing(lambda setup: with_lights(_half_lit(setup), setup.light(grey(0.3))), _second_light),
        needs="ambient-and-light two-lights",
    ),
    Rule(
        "mixed-lights", "lights", "A point light and a distant one add up.",
        probing(partial(_dimly_lit, kind="point-light"), partial(_second_light, kind="distant-light")),
        needs="two-lights point-light distant-light",
    ),
    Rule(
        "many-lights", "lights", "Seventeen lights add up as two do.",
        probing(Setup.lit, _many_lights), needs="two-lights",
        hint="Two lights work, so look at an array of fixed size, or at rounding in the sum.",
    ),
    Rule(
        "long-direction", "lights",
        "A distant light's direction may have any length, and is made unit.",
        probing(
            lit_by("distant-light"),
            lambda scene, setup: with_light(scene, position=scale(setup.between(0.3, 0.6), setup.to_light)),
        ),
        needs="diffuse distant-light",
    ),
    Rule(
        "strong-light", "lights", "A light's colour may be above 1, and is not clamped.",
        probing(
            lambda setup: with_material(setup.lit(), diffuse=scale(0.3, setup.colour)),
            lambda scene, setup: with_lights(scene, setup.light(scale(4.0, setup.other_colour))),
        ),
        needs="light-colour", when="UNBOUNDED",
    ),
    Rule(
        "negative-light", "lights",
        "A light with a negative colour takes light away, down to black.",
        probing(
            Setup.lit,
            lambda scene, setup: with_lights(
                scene, *scene.lights,
                setup.light((-0.4, -2.5, -0.2), setup.tilted(setup.normal, 10, 30)),
            ),
        ),
        needs="two-lights point-light", when="NEGATIVE", rivals=("output",),
    ),
    Rule(
        "attenuation", "lights", "A point light at distance d is divided by a + b·d + c·d².",
        probing(
            lit_by("point-light"),
            lambda scene, setup: with_light(scene, attenuation=_fading(setup)),
            lambda scene, setup: with_light(scene, attenuation=(0.0, 0.0, setup.between(0.15, 0.25))),
        ),
        needs="diffuse point-light", when="ATTENUATION", feature="attenuation",
    ),
    Rule(
        "suns-do-not-fade", "lights", "A distant light never fades, whatever the attenuation.",
        probing(lit_by("distant-light"), _after_a_fading_light),
        needs="diffuse distant-light attenuation",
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
        needs="diffuse point-light", when="SPOT_LIGHTS", feature="spot",
    ),
    Rule(
        "two-sides", "normal",
        "From behind, a triangle is lit with its normal turned, or is unseen if it has one side.",
        probing(lambda setup: setup.lit("triangle"), partial(_back_of, "triangle")),
        needs="diffuse triangle-normal",
    ),
    Rule(
        "back-of-a-plane", "normal", "A normal is turned to face the ray, so a plane is lit on both sides.",
        probing(lambda setup: setup.lit("plane"), partial(_back_of, "plane")),
        needs="diffuse plane-normal",
    ),
    Rule(
        "inner-normal", "normal", "From inside, a sphere is lit with its normal turned inwards.",
        probing(_lit_from_near, lambda scene, setup: with_shape(scene, dome(setup, 0.0, setup.normal))),
        needs="diffuse sphere-normal point-light inside-a-sphere", rivals=("geometry",),
    ),
    Rule(
        "own-normal", "normal",
        "The nearest object is shaded with its own normal, whatever else the ray hits.",
        probing(
            Setup.lit,
            lambda scene, setup: with_objects(
                scene,
                alike_but(
                    scene, setup.surface("sphere", (0.0, 0.0, -14.0), setup.tilted(TOWARDS_EYE, 40, 50)),
                ),
            ),
        ),
        needs="diffuse nearest",
    ),
    Rule(
        "ellipsoid-normal", "normal",
        "An ellipsoid's normal goes through the transposed inverse of its matrix.",
        probing(
            lambda setup: setup.lit("sphere"),
            lambda scene, setup: with_shape(scene, ellipsoid(setup, setup.point, setup.normal, 1.7)),
        ),
        needs="diffuse sphere-normal ellipsoid",
    ),
    Rule(
        "cylinder-normal", "normal", "A cylinder's normal points away from its axis.",
        probing(Setup.lit, _tube), needs="diffuse cylinder",
    ),
    Rule(
        "smooth-normals", "normal", "The normals at a triangle's corners are blended, and made unit.",
        probing(_before_smoothing, _smooth),
        needs="diffuse triangle-normal", when="SMOOTH", feature="patch", on_request=True,
    ),
    Rule(
        "shine", "highlight", "The shine may be any power, small or large, and need not be whole.",
        probing(
            shining,
            lambda scene, setup: with_material(scene, shine=setup.between(1.7, 1.95)),
            lambda scene, setup: with_material(scene, shine=setup.between(14, 20)),
        ),
        needs="highlight",
    ),
    Rule(
        "highlight-colour", "highlight",
        "The highlight has a colour of its own, times the light's, and is added to the diffuse term.",
        probing(
            shining,
            lambda scene, setup: with_lights(
                with_material(scene, highlight=scale(0.7, setup.hue()), diffuse=scale(0.4, setup.colour)),
                setup.light(setup.other_colour),
            ),
        ),
        needs="highlight diffuse",
    ),
    Rule(
        "point-highlight", "highlight",
        "The highlight of a point light is worked out from unit vectors.",
        probing(
            lambda setup: with_lights(shining(setup), setup.light(kind="distant-light")),
            lambda scene, setup: with_lights(scene, setup.light(kind="point-light")),
        ),
        needs="highlight point-light distant-light",
    ),
    Rule(
        "unlit-highlight", "highlight", "There is no highlight from a light that is behind the surface.",
        probing(partial(_grazing, "sphere"), *(partial(_just_past_the_edge, kind) for kind in SHAPES[:2])),
        needs="highlight",
    ),
)  # fmt: skip
