"""The mistakes of rasterisers with perspective that can be replayed."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from attrs import evolve

from purert.mistakes.mistake import Mistake, Replay, by_id, rewiring
from purert.physics import Texture
from purert.raster.fragments import over, texel
from purert.raster.model import RasterScene, Rgba


def _with(**steps: object) -> tuple[Replay]:
    return (rewiring(partial(evolve, **steps)),)


def _toggled(mode: str, is_on: bool = False) -> tuple[Replay]:
    return (lambda scene: evolve(scene, modes=scene.modes - {mode} | ({mode} if is_on else set())),)


def _transposed(scene: RasterScene) -> RasterScene:
    by_rows = (
        evolve(each, matrix=tuple(each.matrix[k % 4 * 4 + k // 4] for k in range(16)))
        for each in scene.primitives
    )
    return evolve(scene, primitives=tuple(by_rows))


def _wound_back(scene: RasterScene) -> RasterScene:
    return evolve(
        scene, primitives=tuple(evolve(p, vertices=p.vertices[::-1]) for p in scene.primitives)
    )


def _undivided(source: Rgba, destination: Rgba) -> Rgba:
    (red, green, blue), a = source[:3], source[3]
    r, g, b, below = destination
    return (
        a * red + (1 - a) * r,
        a * green + (1 - a) * g,
        a * blue + (1 - a) * b,
        a + below * (1 - a),
    )


def _own_alpha(source: Rgba, destination: Rgba) -> Rgba:
    return (*over(source, destination)[:3], source[3])


def _plain_mean(samples: Sequence[Rgba]) -> Rgba:
    red, green, blue, alpha = map(fmean, zip(*samples, strict=True))
    return red, green, blue, alpha


def _upside_down(texture: Texture, s: float, t: float, is_srgb: bool) -> Rgba:
    return texel(texture, s, 1.0 - t, is_srgb)


MISTAKES = by_id(
    Mistake(
        "no-srgb", "output", "The colours are linear. Encode them as sRGB last of all.", _toggled("sRGB"),
        term="sRGB",
    ),
    Mistake(
        "no-perspective-correction", "interpolation",
        "Attributes are linear on the screen. With `hyp`, blend each over w, and 1/w, and then divide.",
        _toggled("hyp"), term="hyp",
    ),
    Mistake(
        "always-hyp", "interpolation", "Without `hyp`, colours are linear on the screen.",
        _toggled("hyp", True),
    ),
    Mistake(
        "no-depth-test", "depth", "The later fragment always wins. Keep a depth for each sample.",
        _toggled("depth"), term="depth",
    ),
    Mistake(
        "farthest-wins", "depth", "Keep a fragment if its depth is less than the stored one.",
        _with(is_nearer=lambda z, stored: z > stored or stored > 1e300),
    ),
    Mistake(
        "no-culling", "hiding", "With `cull`, drop the triangles that run clockwise in the picture.",
        _toggled("cull"), term="cull",
    ),
    Mistake(
        "culling-reversed", "hiding", "The wrong side is culled. Remember that y runs down.", (_wound_back,),
    ),
    Mistake(
        "matrix-by-rows", "transform", "`uniformMatrix` lists its numbers column by column.", (_transposed,),
    ),
    Mistake(
        "premultiplied", "blending",
        "These colours are not premultiplied, so weigh the lower one by its alpha too, and divide by "
        "the new alpha.",
        _with(over=_undivided),
    ),
    Mistake(
        "alpha-not-stored", "blending", "Store the alpha of the blend, and not the fragment's own.",
        _with(over=_own_alpha),
    ),
    Mistake(
        "dark-fringes", "output", "Weigh each sample's colour by its alpha when you average them.",
        _with(resolve=_plain_mean),
    ),
    Mistake("texture-upside-down", "texture", "t = 0 is the texture's top row.", _with(texel=_upside_down)),
    Mistake(
        "texels-not-decoded", "texture",
        "A texture is stored in sRGB. Make each texel linear before you use it.",
        _with(texel=lambda texture, s, t, _: texel(texture, s, t, False)),
    ),
)  # fmt: skip
