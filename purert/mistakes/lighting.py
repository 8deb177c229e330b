"""Mistakes in the ambient, diffuse and highlight terms, and in lights and shadows."""

from collections.abc import Callable
from functools import partial, reduce
from itertools import product
from math import inf

from attrs import evolve

from purert.mistakes.mistake import Mistake, Replay, rewired, rewiring
from purert.mistakes.signs import acne
from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add,
    dot,
    length,
    multiply,
    negate,
    scale,
    subtract,
)
from purert.shapes import Sphere
from purert.tracer.materials import changing_materials, without
from purert.tracer.search import all_crossings
from purert.tracer.shading import Hit, Steps, highlight_factor, light_strength, spot_factor, way_to
from purert.world_base import Crossing, Object, Scene

Lit = Callable[[Steps, Steps, Scene, Hit, Light], Colour]  # a light term, given the plain steps too
Aim = Callable[
    [Point, Point], Point
]  # from a point and a light's position to where it is taken to be


def _lit_by(term: Callable[..., Colour], *arguments: object) -> Replay:
    return rewiring(_with_light_term, partial(term, *arguments))


def _with_light_term(term: Lit, plain: Steps) -> Steps:
    return evolve(plain, light=partial(term, plain))


def _ambient_for_each_light(coloured: bool, scene: Scene) -> Scene:
    total = reduce(add, (light.colour if coloured else WHITE for light in scene.lights), BLACK)

    def change(obj: Object, material: Material) -> Material:
        return evolve(material, ambient=multiply(total, material.ambient))

    return rewired(scene, partial(changing_materials, change=change))


def _faces(hit: Hit, light: Light) -> bool:
    return dot(hit.normal, way_to(light, hit.point)[0]) > 0.0


def _diffuse_from_behind(
    sign: float, shadows: bool, plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    if _faces(hit, light):
        return plain.light(steps, scene, hit, light)
    turned = hit._replace(normal=negate(hit.normal), material=evolve(hit.material, highlight=BLACK))
    return scale(
        sign, plain.light(steps if shadows else without("shadows", steps), scene, turned, light)
    )


def _highlight_from_behind(
    shadows: bool, plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    if _faces(hit, light) or hit.material.highlight == BLACK:
        return plain.light(steps, scene, hit, light)
    to_light, distance = way_to(light, hit.point)
    crossings = all_crossings(scene, hit.point, to_light, hit.t_min, True) if shadows else []
    if not any(to_light) or any(time < distance and obj is not hit.obj for time, obj in crossings):
        return BLACK
    strength = light_strength(light, to_light, distance, scene.conventions)
    gleam = strength * highlight_factor(scene, hit, to_light)
    return scale(gleam, multiply(light.colour, hit.material.highlight))


def _too_long(
    highlight: bool, plain: Steps, steps: Steps, scene: Scene, hit: Hit, light: Light
) -> Colour:
    material = hit.material
    distance = length(light.position if light.distant else subtract(light.position, hit.point))
    gleam = min(distance, 1e100 ** (1.0 / max(1.0, material.shine))) ** material.shine
    material = evolve(
        material,
        diffuse=scale(distance, material.diffuse),
        highlight=scale(gleam if highlight else 1.0, material.highlight),
    )
    return plain.light(steps, scene, hit._replace(material=material), light)


def _reversed(point: Point, position: Point) -> Point:
    return add(point, subtract(point, position))


def _mirrored_in_z(point: Point, position: Point) -> Point:
    return position[0], position[1], -position[2]


def _misdirected(
    aim: Aim,
    only_in_shading: bool,
    plain: Steps,
    steps: Steps,
    scene: Scene,
    hit: Hit,
    light: Light,
) -> Colour:
    if only_in_shading:
        way, distance = way_to(light, hit.point)
        blockers = (
            steps.shadow(scene, hit.point, way, hit.t_min, distance, None) if any(way) else []
        )
        steps = evolve(steps, shadow=lambda *_: blockers)
        if light.spot:
            beam = spot_factor(light.spot, way, scene.conventions)
            light = evolve(light, colour=scale(beam, light.colour), spot=None)
    position = aim(BLACK if light.distant else hit.point, light.position)
    return plain.light(steps, scene, hit, evolve(light, position=position))


def _beams_reversed(scene: Scene) -> Scene:
    lights = (
        evolve(
            light, spot=light.spot and evolve(light.spot, direction=negate(light.spot.direction))
        )
        for light in scene.lights
    )
    return evolve(scene, lights=lights)


def _inverted_shadows(plain: Steps) -> Steps:
    blocker = [(0.0, Object(Sphere(BLACK, 1.0)))]
    return evolve(plain, shadow=lambda *ray: [] if plain.shadow(*ray) else blocker)


def _endless_shadows(plain: Steps) -> Steps:
    def shadow(
        scene: Scene, origin: Point, way: Vector, t_min: float, *_: object
    ) -> list[Crossing]:
        return plain.shadow(scene, origin, way, t_min, inf, None)

    return evolve(plain, shadow=shadow)


LIGHT_MISDIRECTED = Mistake(
    "light-misdirected",
    "lights",
    "The shading comes from the wrong side. The vector to the light is not what it should be. "
    "It points from the surface to the light; a direction turns with the scene, but is never "
    "moved or scaled with it. Look at where you work it out.",
    (
        *(
            _lit_by(_misdirected, *way)
            for way in product((_reversed, add, _mirrored_in_z), (False, True))
        ),
        _beams_reversed,
    ),
    also_in=("diffuse",),
)
NEGATIVE_DIFFUSE = Mistake(
    "negative-diffuse",
    "diffuse",
    "Surfaces that face away from a light are wrongly shaded. The cosine N.L is used where it "
    "is negative. Skip the light, or use max(0, N.L), in the diffuse term.",
    tuple(_lit_by(_diffuse_from_behind, *way) for way in product((-1.0, 1.0), (False, True))),
)
LIGHT_NOT_NORMALISED = Mistake(
    "light-not-normalised",
    "diffuse",
    "Lit surfaces are too bright or too dim by the light vector's length. N.L is a cosine "
    "only for unit vectors. Normalise the vector to the light before you use it.",
    tuple(_lit_by(_too_long, highlight) for highlight in (False, True)),
    also_in=("lights",),
)
MISTAKES = (
    Mistake(
        "no-ambient",
        "ambient",
        "Unlit places are black, and all else is too dark by the same amount. The ambient term is "
        "never added. It counts once for each hit, whatever the lights do.",
        (rewiring(without, "ambient"),),
        term="ambient",
    ),
    Mistake(
        "ambient-per-light",
        "ambient",
        "Surfaces are off by one colour, even in shadow. The ambient term is in the loop over "
        "lights. Add it once, before the loop, and without any light's colour.",
        tuple(partial(_ambient_for_each_light, coloured) for coloured in (False, True)),
    ),
    Mistake(
        "no-shadows",
        "shadow",
        "Places that should be in shadow are lit. No shadow ray is cast, or it never finds "
        "anything. Look at the test before each light is added, and at the ray's direction and "
        "range.",
        (rewiring(without, "shadows"),),
        term="shadows",
    ),
    Mistake(
        "shadow-inverted",
        "shadow",
        "Lit surfaces are black, and shadowed ones are lit. The shadow test is the wrong way "
        "round: add a light only if its ray hits nothing.",
        (rewiring(_inverted_shadows),),
    ),
    Mistake(
        "shadow-acne",
        "shadow",
        "Smooth surfaces are speckled, mostly with dark pixels. A ray that leaves a surface hits "
        "that same surface again at a time that is only rounding. Ignore times below a small "
        "epsilon, or start just off the surface, for shadow and mirror rays alike.",
        sign=acne,
    ),
    Mistake(
        "shadow-past-light",
        "shadow",
        "There are shadows with nothing to cast them. Objects beyond the light are counted as "
        "blocking it. In the shadow test, accept only hits that are nearer than the light.",
        (rewiring(_endless_shadows),),
    ),
    Mistake(
        "no-lights", "lights", "", (partial(evolve, lights=()),), also_in=("shadow", "diffuse")
    ),
    NEGATIVE_DIFFUSE,
    LIGHT_NOT_NORMALISED,
    LIGHT_MISDIRECTED,
    Mistake(
        "no-highlight",
        "highlight",
        "Shiny surfaces lack their bright spots. The highlight is not added, or it is always 0 "
        "because one of its vectors points the wrong way. The mirrored view and the vector to the "
        "light must both lead away from the surface.",
        (rewiring(without, "highlight"),),
        term="highlight",
        covers=("mirror-direction",),
    ),
    Mistake(
        "highlight-unlit-side",
        "highlight",
        "Highlights show where the surface faces away from the light. The test of N.L guards only "
        "the diffuse term. Skip the whole light where N.L <= 0.",
        tuple(_lit_by(_highlight_from_behind, shadows) for shadows in (False, True)),
        covers=("highlight_behind=shown",),
    ),
)
