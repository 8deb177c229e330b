"""A rasteriser whose shading may have mistakes."""

from functools import partial

from attrs import evolve, frozen

from purert.conventions import Levels
from purert.physics import Vector, cross, multiply, negate, scale, subtract
from purert.pictures.film import corrected, uncorrected
from purert.zbuffer import TriangleScene, light_level
from purert.zbuffer.lighting import UnitLight
from purert.zbuffer.pipeline import Facet, Frame, Shader, prepare, rotated_lights


@frozen
class Rasteriser:
    scene: TriangleScene
    direction: Vector | None = None  # of the file's light, as it is used after turning
    light_length: float = 1.0
    from_behind: float = 0.0  # the weight of a negative cosine's size
    tinted: bool = False  # whether the light takes the surface's colour
    wraps: bool = False
    long_normals_in: str = ""  # "model" or "screen" space, if they are not normalised

    def frame(self, plain: Frame) -> Frame:
        """What this program would fill, given the right frame at the same placement."""
        scene, shader = self.scene, self._shader()
        # Only Gouraud's corners hold colours, so no other frame needs to be prepared again.
        if scene.conventions.shading == plain.scene.conventions.shading != "gouraud":
            frame = evolve(plain, scene=scene, shader=shader)
        else:
            frame = prepare(scene, shader)
        if self.long_normals_in:
            unit = 1.0 if self.long_normals_in == "screen" else frame.placement.scale**-2
            frame = evolve(frame, facets=tuple(_with_long_normal(f, unit) for f in frame.facets))
        return frame

    def _shader(self) -> Shader:
        (direction, colour), *others = rotated_lights(self.scene)
        lights = [(self.direction or direction, scale(self.light_length, colour)), *others]
        if self.from_behind:
            # A light from the opposite side supplies just the part that max(0, ·) cuts.
            lights += [(negate(way), scale(self.from_behind, colour)) for way, colour in lights]
        conventions = self.scene.conventions
        shader = partial(_level, conventions.ambient, lights, self.tinted)
        return partial(_wrapped, shader, conventions.gamma) if self.wraps else shader


def _with_long_normal(facet: Facet, unit: float) -> Facet:
    a, b, c = ((corner[0], corner[1], corner[2]) for corner in facet.corners)
    return evolve(facet, normal=scale(unit, cross(subtract(b, a), subtract(c, b))))


def _level(
    ambient: Levels, lights: list[UnitLight], tint: bool, normal: Vector, reflectance: Levels
) -> Levels:
    if tint:
        lights = [(way, multiply(colour, scale(1 / 255, reflectance))) for way, colour in lights]
    return light_level(ambient, lights, normal, reflectance)


def _wrapped(shader: Shader, gamma: float | str, normal: Vector, reflectance: Levels) -> Levels:
    """It is the byte that wraps, after gamma. The film applies gamma again, so undo it here."""
    red, green, blue = (
        uncorrected(corrected(level, gamma, 255.0) % 256.0, gamma, 255.0)
        for level in shader(normal, reflectance)
    )
    return red, green, blue
