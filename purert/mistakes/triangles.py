"""All the named mistakes of the triangle pipeline."""

from functools import partial

from attrs import evolve

from purert.conventions import Levels
from purert.mistakes import lighting, output
from purert.mistakes.mistake import Mistake, by_id, rewired, rewiring
from purert.physics import Vector, add_scaled, as_triple, length, multiply, negate, subtract
from purert.pictures.film import Pixel
from purert.verdict.marks import Marking, alike
from purert.verdict.triangles.tolerance import REACH, Facets, window
from purert.zbuffer import NOTHING, TriangleScene, rotate
from purert.zbuffer.pipeline import Shader

SAMPLES, GAP_SHARE = 100, 0.25  # of the wrong pixels
UNLIT: Vector = (0.0, 0.0, 0.0)  # as a normal


def _with_lit_part(part: str, factor: float, plain: Shader) -> Shader:
    """A shader that adds so much more of the light from in front, or of that from behind."""

    def shader(normal: Vector, reflectance: Levels) -> Levels:
        lit = plain(normal if part == "front" else negate(normal), reflectance)
        return add_scaled(
            plain(normal, reflectance), factor, subtract(lit, plain(UNLIT, reflectance))
        )

    return shader


def _light_as_given(scene: TriangleScene) -> TriangleScene:
    return rewired(scene, partial(_with_lit_part, "front", length(scene.light) - 1.0))


def _tinted(plain: Shader) -> Shader:
    def shader(normal: Vector, reflectance: Levels) -> Levels:
        lit = subtract(plain(normal, reflectance), ambient := plain(UNLIT, reflectance))
        return add_scaled(ambient, 1 / 255, multiply(lit, reflectance))

    return shader


def _wrapping(scene: TriangleScene) -> TriangleScene:
    def change(plain: Shader) -> Shader:
        wrap = partial(output.wrapped, gamma=scene.conventions.gamma, white=255.0)
        return lambda normal, reflectance: as_triple(map(wrap, plain(normal, reflectance)))

    return rewired(scene, change)


def _light_not_turned(scene: TriangleScene) -> TriangleScene:
    about_x, about_y = scene.rotation
    return evolve(scene, light=rotate(rotate(scene.light, 0.0, -about_y), -about_x, 0.0))


def _axes_times(signs: Vector, scene: TriangleScene) -> TriangleScene:
    turned = multiply(signs, rotate(scene.light, *scene.rotation))
    return _light_not_turned(evolve(scene, light=turned))


def _gaps(scene: TriangleScene, marking: Marking, backdrop: Pixel | None) -> str:
    """Thin lines well within the model that show the background, or a face that lies behind."""
    view, sample = Facets.of(scene), marking.some_wrong(SAMPLES)

    def is_gap(x: int, y: int) -> bool:
        got, around = marking.got.pixel(x, y), window(view.layout.labels, x, y, REACH)
        is_seam = len(set(around)) > 1 and any(True for _ in view.facets_like(x, y, got))
        return NOTHING not in around and (alike(got, view.background) or is_seam)

    share = sum(marking.is_thin(*at) and is_gap(*at) for at in sample) / len(sample)
    words = f"{share:.0%} of the wrong pixels are thin gaps that show what lies behind a surface."
    return words if share >= GAP_SHARE else ""


_SIGNS = ((-1.0, -1.0, -1.0), (1.0, -1.0, 1.0), (1.0, 1.0, -1.0))
MISTAKES = by_id(
    evolve(
        lighting.NEGATIVE_DIFFUSE,
        replays=tuple(rewiring(_with_lit_part, "behind", sign) for sign in (-1.0, 1.0)),
    ),
    evolve(lighting.LIGHT_NOT_NORMALISED, stage="lights", also_in=(), replays=(_light_as_given,)),
    evolve(
        lighting.LIGHT_MISDIRECTED,
        replays=(_light_not_turned, *(partial(_axes_times, signs) for signs in _SIGNS)),
        also_in=("normal",),
    ),
    Mistake(
        "surface-colour-as-light",
        "diffuse",
        "Lit faces are too dark and too saturated. The surface's colour is used as the light's "
        "colour too, so it counts twice. Look at the arguments that you pass to your shading "
        "function.",
        (rewiring(_tinted),),
    ),
    Mistake(
        "gaps",
        "coverage",
        "There are holes or cracks in solid surfaces. Neighbouring faces disagree about the "
        "pixels on their shared edge, or a row is skipped. Look at the rounding in your edge "
        "lists, at their first and last rows, and at horizontal edges.",
        sign=_gaps,
    ),
    evolve(output.WRAPS, replays=(_wrapping,)),
    *output.OF_STORING,
)
