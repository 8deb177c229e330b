"""Each format's rules, in the order in which to build a renderer."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from types import MappingProxyType

from attrs import evolve

from purert.camera import Camera
from purert.errors import PurertError, expected_one_of, quoted
from purert.rules import bounces, electives, first, geometry, lighting, reading, shadows, triangles
from purert.rules.rule import Rule
from purert.scene_parser import FORMATS, format_named, scn
from purert.scene_parser.format import AnyScene
from purert.shapes import Polygon
from purert.world_base import Scene

RAY_RULES = (
    *first.OPENING,
    *geometry.CAMERA,
    *reading.MATERIALS,
    *reading.SPELLINGS,
    *reading.TRANSFORMS,
    *geometry.HITS,
    *lighting.LIGHTING,
    *reading.LIT_TRANSFORMS,
    *first.FINISHING,
    *shadows.SHADOWS,
    *bounces.BOUNCES,
    shadows.GLASS_SHADOW,
    *reading.STATE,
    *electives.ELECTIVES,
)
CORE = ("sphere", "diffuse", "lit", "shadow")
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
# The root rules that the convention `without` leaves out.
LEFT_OUT = MappingProxyType(
    {
        "ambient": "ambient",
        "highlight": "highlight",
        "shadows": "shadow",
        "reflection": "mirror",
        "refraction": "glass",
    }
)


@cache
def rules_for(format: str) -> tuple[Rule, ...]:
    """Those that the format can express, and whose needs it can."""
    vocabulary = format_named(format).vocabulary
    if "TRIANGLES" in vocabulary:
        return triangles.TRIANGLES
    kept = [rule for rule in RAY_RULES if vocabulary.issuperset(rule.when)]
    while len(fewer := [r for r in kept if {each.id for each in kept}.issuperset(r.needs)]) < len(
        kept
    ):
        kept = fewer
    return tuple(kept)


def needed_by(rule: Rule, rules: Mapping[str, Rule]) -> set[str]:
    """Its needs, and theirs."""
    return set(rule.needs).union(*(needed_by(rules[need], rules) for need in rule.needs))


def features_named(word: str, format: str) -> set[str]:
    """PurertError if the word means nothing for this format."""
    rules, vocabulary = rules_for(format), format_named(format).vocabulary
    features = {rule.feature for rule in rules} - {""}
    if word == "core":
        return {*CORE, "distant" if "INVERSE_SQUARE" in vocabulary else "point"}
    if word == "shininess":  # it is the mirrored share in one course, and the power in another
        return {"mirror" if "SHARES" in vocabulary else "highlight"}
    found = {each for each in features if word in (each, *NAMES.get(each, "").lower().split())}
    known = {
        "core",
        *features,
        *(rule.id for rule in rules),
        *(k.lower() for k in format_named(format).keywords),
    }
    if not found and word not in known:
        raise PurertError(
            f"--implements: {format} has no {quoted(word)}; {expected_one_of(word, sorted(known))}"
        )
    return found | ({"diffuse", "lit"} if found & {"point", "distant"} else set())


def claimed(format: str, words: Iterable[str] | None) -> set[str]:
    """The rules that some words name, all that those need, and all that follow from them.

    No words at all stand for every rule that is tried unasked.
    """
    rules = {rule.id: rule for rule in rules_for(format)}
    if words is None:
        return {id for id, rule in rules.items() if not rule.on_request}
    words = [word.lower() for word in words]
    features = {feature for word in words for feature in features_named(word, format)}
    named = [
        rule for rule in rules.values() if rule.id in words or rule.feature in features - set(CORE)
    ]
    named = [rule for rule in named if rule.id in words or rule.id == rule.feature]
    features |= {rules[id].feature for rule in named for id in (rule.id, *needed_by(rule, rules))}
    if features & {"diffuse", "shadow", "highlight"}:
        features |= {"lit", "diffuse"} | (
            set() if features & {"point", "distant"} else features_named("core", format) - set(CORE)
        )
    return rules_within(features | {"sphere"}, rules.values())


def is_listed(elective: str, words: Iterable[str] | None, format: str) -> bool:
    """Whether some words name an elective itself, and not merely one that builds on it."""

    def features(word: str) -> set[str]:
        return features_named(word.lower(), format) - {"diffuse", "lit"}

    return words is None or any(features(elective) & features(word) for word in words)


def words_for(format: str, lacking: Collection[str]) -> list[str]:
    """What `--implements` takes for a program that has all but these rules, and what needs them."""
    rules = {rule.id: rule for rule in rules_for(format)}
    features = dict.fromkeys(
        rule.feature for rule in rules.values() if rule.id in claimed(format, None)
    )
    words: list[str] = []
    for word in filter(None, ("core", *features)):
        more = claimed(format, [*words, word])
        if more.isdisjoint(lacking) and (not words or more != claimed(format, words)):
            words.append(word)
    return words


def rules_within(features: Collection[str], rules: Iterable[Rule]) -> set[str]:
    """Those that use no other features, by themselves or through their needs."""
    by_id = {rule.id: rule for rule in rules}
    return {
        id
        for id, rule in by_id.items()
        if all(
            by_id[each].feature in features or not by_id[each].feature
            for each in (id, *needed_by(rule, by_id))
        )
    }


def features_of(scene: AnyScene, text: str) -> set[str]:
    """What a scene uses. In doubt, it does."""
    if not isinstance(scene, Scene):
        return set()
    shapes, materials = [o.shape for o in scene.objects], [o.material for o in scene.objects]
    kinds = {type(shape).__name__.lower() for shape in shapes}
    mirrors, glass = any(any(m.reflect) for m in materials), any(any(m.transmit) for m in materials)
    usual = (Camera(scene.camera.fov), evolve(scn.CAMERA, fov=scene.camera.fov))
    first_words = {word.lower() for word in re.findall(r"(?m)^\s*(\w+)", text)}
    has = {
        "sphere": bool(kinds & {"sphere", "ellipsoid"}),
        "triangle": bool(kinds & {"polygon", "patch"}),
        "polygon": any(isinstance(shape, Polygon) and len(shape.vertices) > 3 for shape in shapes),
        "camera": scene.camera not in usual or bool(first_words & {"lookat", "forward"}),
        "lit": bool(scene.lights) or mirrors or glass,
        "diffuse": bool(scene.lights),
        "point": not all(light.distant for light in scene.lights),
        "distant": any(light.distant for light in scene.lights),
        "lights": len(scene.lights) > 1,
        "attenuation": any(light.attenuation for light in scene.lights),
        "spot": any(
            light.spot and (light.spot.exponent or light.spot.cutoff < 360)
            for light in scene.lights
        ),
        "highlight": bool(scene.lights) and any(any(m.highlight) for m in materials),
        "shadow": bool(scene.lights),
        "mirror": mirrors,
        "depth": (mirrors or glass)
        and ("bounces" in first_words or "bounces" not in FORMATS[scene.format].vocabulary),
        "glass": glass,
        "exposure": scene.exposure is not None,
        "sky": scene.sky is not None,
        "emission": bool(re.search(r"(?m)^emission(?! 0 0 0$)", text)),
    }
    spelt = first_words & {"translate", "scale", "rotate", "read"}
    return (kinds - set(has)) | spelt | {feature for feature, is_there in has.items() if is_there}


RULE_IDS = frozenset(rule.id for rule in RAY_RULES)
