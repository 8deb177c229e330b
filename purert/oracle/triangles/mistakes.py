"""The mistakes of triangle shading that can be replayed, as changes to the lights or the shader."""

from collections.abc import Iterator
from functools import partial

from attrs import evolve

from purert.conventions import Levels, choose
from purert.oracle.theory import Hypothesis, Theory, choices_of, how
from purert.physics import Vector, cross, length, multiply, negate, normalise, scale, subtract
from purert.pictures.film import corrected
from purert.zbuffer import TriangleScene, light_level
from purert.zbuffer.lighting import UnitLight
from purert.zbuffer.pipeline import Facet, Frame, Shader, prepare, rotated_lights


def mistakes(scene: TriangleScene) -> Iterator[Hypothesis]:
    yield Hypothesis("negative-diffuse", "cosine", -1.0)
    yield Hypothesis("negative-diffuse", "cosine", 1.0, "Its absolute value is no cure.")
    yield Hypothesis("light-not-normalised", "light length", length(scene.light))
    yield Hypothesis("surface-colour-as-light", "tint", True)
    for in_pixels in (False, True):
        yield Hypothesis("normal-not-normalised", "normal", in_pixels)
    x, y, z = light = rotated_lights(scene)[0][0]
    for detail, direction in (
        ("It is reversed.", negate(light)),
        ("It was not turned with the model.", normalise(scene.light)),
        ("Its y is negated.", (x, -y, z)),
        ("Its z is negated.", (x, y, -z)),
    ):
        yield Hypothesis("light-misdirected", "light", direction, detail)


def frame_of(plain: Frame, theory: Theory) -> Frame:
    """The frame that a theory's program would fill."""
    scene = evolve(plain.scene, conventions=choose(plain.scene.conventions, choices_of(theory)))
    shader = _shader(scene, theory)
    # Only Gouraud's corners hold colours, so no other frame needs to be prepared again.
    if scene.conventions.shading == plain.scene.conventions.shading != "gouraud":
        frame = evolve(plain, scene=scene, shader=shader)
    else:
        frame = prepare(scene, shader)
    if (in_pixels := how(theory, "normal")) is not None:
        unit = 1.0 if in_pixels else frame.placement.scale**-2
        frame = evolve(
            frame, facets=tuple(_with_long_normal(facet, unit) for facet in frame.facets)
        )
    return frame


def _with_long_normal(facet: Facet, unit: float) -> Facet:
    a, b, c = ((corner[0], corner[1], corner[2]) for corner in facet.corners)
    return evolve(facet, normal=scale(unit, cross(subtract(b, a), subtract(c, b))))


def _shader(scene: TriangleScene, theory: Theory) -> Shader:
    (direction, colour), *others = rotated_lights(scene)
    lights = [
        (how(theory, "light", direction), scale(how(theory, "light length", 1.0), colour)),
        *others,
    ]
    if sign := how(theory, "cosine"):
        # A light from the opposite side supplies just the part of the cosine that max(0, ·) cuts.
        lights += [(negate(direction), scale(sign, colour)) for direction, colour in lights]
    shader = partial(_level, scene.conventions.ambient, lights, how(theory, "tint", False))
    return partial(_wrapped, shader, scene.conventions.gamma) if how(theory, "wraps") else shader


def _level(
    ambient: Levels, lights: list[UnitLight], tint: bool, normal: Vector, reflectance: Levels
) -> Levels:
    if tint:
        lights = [(way, multiply(colour, scale(1 / 255, reflectance))) for way, colour in lights]
    return light_level(ambient, lights, normal, reflectance)


def _wrapped(shader: Shader, gamma: float, normal: Vector, reflectance: Levels) -> Levels:
    """It is the byte that wraps, after gamma. The film applies gamma again, so undo it here."""
    red, green, blue = (
        corrected(corrected(level, gamma, 255.0) % 256.0, 1.0 / gamma, 255.0)
        for level in shader(normal, reflectance)
    )
    return red, green, blue
