"""The ladder of ray tracers, and the words for its features."""

from types import MappingProxyType

from purert.conventions import Stage
from purert.rules import bounces, electives, first, geometry, lighting, reading, shadows
from purert.rules.net_views import NET
from purert.rules.rule import Ladder
from purert.scene_parser.format import Format

STAGES: tuple[Stage, ...] = (
    "camera", "geometry", "normal", "ambient", "diffuse", "highlight", "lights", "shadow",
    "reflection", "refraction", "output", "parsing",
)  # fmt: skip
RULES = (
    *first.OPENING,
    *geometry.CAMERA,
    *reading.MATERIALS,
    *bounces.NO_BOUNCES,
    *reading.SPELLINGS,
    *reading.TRANSFORMS,
    *geometry.HITS,
    *reading.OTHER_MATERIALS,
    *lighting.LIGHTING,
    *reading.LIT_TRANSFORMS,
    *first.FINISHING,
    *shadows.SHADOWS,
    *bounces.BOUNCES,
    shadows.GLASS_SHADOW,
    *reading.STATE,
    *electives.ELECTIVES,
)

# The features that a format's keywords, and a course's names for its parts, stand for.
NAMES = MappingProxyType(
    {
        "triangle": "triangle tri trif xyz vertex begin end maxverts",
        "polygon": "begin",
        "patch": "trinormal vertexnormal maxvertnorms normal pp",
        "point": "bulb light point_light LIGHT l",
        "distant": "sun directional",
        "lights": "suns light point directional point_light LIGHT l",
        "highlight": "specular SPECULAR_COLOR SPECULAR_EXPONENT",
        "mirror": "reflect reflection specular SPECULAR_COLOR maxdepth bounces depth MAX_BOUNCES",
        "depth": "reflect reflection mirror maxdepth bounces MAX_BOUNCES",
        "glass": "refract refraction transparency ior TRANSMISSION_COLOR REFRACTION_INDEX",
        "camera": "eye forward up lookat",
        "exposure": "expose",
        "fisheye": "lenses",
        "panorama": "lenses",
        "map": "texture tex image",
        "barycentric": "texcoord trit",
        "antialias": "aa rays",
        "focus": "dof",
        "rough": "roughness",
        "global": "gi scatters",
        "bvh": "many",
        "shadow": "shadows",
        "spot": "CUTOFF EXPONENT DIRECTION",
        "ellipsoid": "scale",
        "translate": "push pop pushTransform popTransform",
    }
)


def _usual_light(format: Format) -> str:
    return "distant" if "INVERSE_SQUARE" in format.vocabulary else "point"


def _words(format: Format) -> dict[str, list[str]]:
    words = {"core": ["sphere", "diffuse", "lit", "shadow", _usual_light(format)]}
    for feature, names in NAMES.items():
        for name in (feature, *names.lower().split()):
            words.setdefault(name, []).append(feature)
    # It is the mirrored share in one course, and the power in another.
    return words | {"shininess": ["mirror" if "SHARES" in format.vocabulary else "highlight"]}


def _completed(features: set[str], format: Format) -> set[str]:
    """Every program has spheres, and nothing is lit without a light."""
    lights = features & {"point", "distant"}
    if lights or features & {"diffuse", "shadow", "highlight"}:
        features = features | {"lit", "diffuse"} | (lights or {_usual_light(format)})
    return features | {"sphere"}


LADDER = Ladder(RULES, STAGES, NET, _words, _completed)
