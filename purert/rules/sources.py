"""Where each rule comes from, and which conventions give its other fair readings."""

from collections.abc import Mapping
from types import MappingProxyType

from purert.scene_parser.format import Format

HANDOUT, PICTURE, OURS = "handout", "picture", "ours"
# The rules that each convention bears on directly.
_ABOUT: Mapping[str, str] = MappingProxyType(
    {
        "look": "eye-ray",
        "falloff": "point-light",
        "reflect_tint": "mirror",
        "plane_sign": "plane",
        "back_faces": "two-sides back-of-a-plane inner-normal",
        "back_shadows": "triangle-shadow plane-shadow",
        "glass_shadow": "glass-shadow",
        "clamp": "bright-in-mirror",
        "last_ray": "depth",
        "ambient": "ambient",
        "ambient_weight": "ambient",
        "total_reflection": "total-reflection",
        "early_up": "early-up",
        "texel": "map",
        "texture_edge": "map-wraps",
        "fisheye_fit": "oblong-fisheye",
        "jitter": "antialias",
        "lens": "focus",
        "focus": "focal-distance",
        "rough_turn": "rough-turn",
        "gi_weight": "global",
        "highlight_behind": "unlit-highlight",
        "own_share": "mirror-and-diffuse",
        "default_depth": "default-depth",
        "default_index": "default-index",
        "light_matrix": "moved-light",
        "after_write": "write-twice",
        "lobe": "diffuse",
        "fuzz": "fuzz",
        "depth_tie": "depth-tie",
        "negative_texel": "texture-wraps",
        "syntax": "comments exponents",
        "triangle_word": "triangle",
    }
)
# The rules that no handout states, but that the course's own pictures settle.
_OF_GATECH = "view highlight highlight-in-mirror bright-in-mirror two-sides default-depth"
_PICTURED: Mapping[str, str] = MappingProxyType(
    {
        **dict.fromkeys(("cli-2014", "cli-2016", "cli-2017", "cli-2018"), _OF_GATECH),
        "illinois": "depth early-up map map-sphere antialias focus focal-distance rough-turn global",
    }
)
# Our own choices, of which we know no other fair reading.
_CHOSEN: Mapping[str, str] = MappingProxyType(
    {"scn": "empty-view", "rt2": "spot-exponent", "triangles": "fit"}
)


def rules_about(convention: str) -> list[str]:
    return _ABOUT.get(convention, "").split()


def readings_of(rule: str, format: Format) -> tuple[str, ...]:
    """The conventions by which a program may read this rule in another way, and lose nothing."""
    return tuple(key for key in format.left_open if rule in rules_about(key))


def source_of(rule: str, format: Format) -> str:
    """The handout also stands for the textbook model that it takes for granted."""
    if rule in _PICTURED.get(format.name, "").split():
        return PICTURE
    is_chosen = (
        set(readings_of(rule, format)) - {"triangle_word"}
        or rule in _CHOSEN.get(format.name, "").split()
    )
    return OURS if is_chosen else HANDOUT
