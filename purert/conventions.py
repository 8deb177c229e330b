"""The choices that correct renderers make differently. Each is declared once, as a field."""

from collections.abc import Callable, Collection, Iterable, Mapping
from enum import Enum, auto
from functools import partial
from types import MappingProxyType
from typing import Any, Literal

from attrs import Attribute, Factory, evolve, field, fields, frozen

from purert.errors import InvalidValue, expected_one_of, quoted
from purert.limits import MAX_DEPTH, MAX_MAGNITUDE, MAX_SAMPLES, MAX_SIDE

Levels = tuple[float, float, float]  # red, green and blue on a scale of 0 to 255
Value = str | int | float | Levels

# The parts of a renderer in which a difference can lie.
Stage = Literal[
    "camera", "geometry", "normal", "ambient", "diffuse", "highlight", "lights", "shadow",
    "reflection", "refraction", "output", "framing", "hiding", "coverage", "depth", "parsing",
    "transform", "clipping", "interpolation", "texture", "blending",
]  # fmt: skip

TERMS = ("ambient", "highlight", "shadows", "reflection", "refraction")  # for `without`


Feature = str  # a word of a format's `vocabulary`


class Tried(Enum):
    """How `check` finds out that a picture has another value."""

    BY_REPLAY = auto()  # it draws pixels with each word and guess
    BY_FIT = auto()  # it works the value out from the picture, and then replays it
    BY_TOLERANCE = auto()  # the value changes no pixel, only what is let through
    BY_STATISTICS = auto()  # it judges a random picture again under each word
    NEVER = auto()


@frozen
class Numbers:
    """The numbers that a convention takes."""

    expected: str
    low: float
    high: float
    count: int = 1
    whole: bool = False

    def __call__(self, parts: list[str]) -> Value | None:
        try:
            numbers = [float(part) for part in parts]
        except ValueError:
            return None
        if len(numbers) != self.count or not all(self.low <= n <= self.high for n in numbers):
            return None
        if self.whole:
            return int(numbers[0]) if numbers[0].is_integer() else None
        return numbers[0] if self.count == 1 else (numbers[0], numbers[1], numbers[2])


@frozen
class SomeOf:
    """A list of words, which is kept in their declared order."""

    words: tuple[str, ...]

    @property
    def expected(self) -> str:
        return "some of " + ",".join(self.words)

    def __call__(self, parts: list[str]) -> Value | None:
        if not set(parts) <= set(self.words):
            return None
        return ",".join(word for word in self.words if word in parts)


@frozen
class Convention:
    """`needs` is the feature without which it means nothing; a single word may need another."""

    meaning: str
    stage: Stage
    advice: str = ""
    words: tuple[str, ...] = ()
    others: Numbers | SomeOf | None = None
    needs: Feature | None = "RAYS"
    word_needs: Mapping[str, Feature] = Factory(dict)
    tried: Tried = Tried.BY_REPLAY
    guesses: tuple[Value, ...] = ()
    rewrites: bool = False  # whether `test` writes its scenes in another way for it
    called: str = ""  # the name of the mistake that it is, where it is not allowed

    default: Value | None = None  # if it is not the first word

    def field(self) -> Any:
        default = self.words[0] if self.default is None else self.default
        return field(default=default, metadata={Convention: self})

    def applies(self, value: Value, features: Collection[Feature]) -> bool:
        needed = (self.needs, self.word_needs.get(str(value)))
        return all(feature is None or feature in features for feature in needed)

    def read(self, key: str, given: object) -> Value:
        """A value in its proper type, from text, a number or a list."""
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        text = text.strip().lower().replace("center", "centre")
        if text in self.words:
            return text
        if self.others and (value := self.others([p.strip() for p in text.split(",")])) is not None:
            return value
        expected = [self.others.expected, *self.words] if self.others else self.words
        raise InvalidValue(f"{key} is {quoted(text)}; expected {' or '.join(expected)}")


def _with_converters(_: type, attributes: "list[Attribute[Any]]") -> "list[Attribute[Any]]":
    def converter(attribute: "Attribute[Any]") -> Callable[[object], Value]:
        return partial(attribute.metadata[Convention].read, attribute.name)

    return [attribute.evolve(converter=converter(attribute)) for attribute in attributes]


_LEVELS = Numbers("three levels from 0 to 255, such as 128,128,128", 0.0, 255.0, count=3)


@frozen(field_transformer=_with_converters)
class Conventions:
    pixel: str = Convention(
        "where a ray passes: `corner` is the pixel's top left and `lower_corner` its bottom "
        "left; `span` divides by W − 1, which puts the outer centres on the edges of the view",
        "camera",
        "Edges are off by a fraction of a pixel. Your rays go through another point of each "
        "pixel. Look at the half that is added to the column and row, and at width against "
        "width - 1.",
        ("centre", "corner", "lower_corner", "span"),
        needs=None,
        word_needs={"span": "RAYS", "lower_corner": "RAYS"},
    ).field()
    fov_axis: str = Convention(
        "the side that the field of view spans",
        "camera",
        "The zoom is off by the picture's aspect ratio. Your field of view spans the other "
        "side of the picture. Look at whether the film is divided by the width or the height.",
        ("x", "y", "longer"),
    ).field()
    look: str = Convention(
        "the way that the eye looks; x stays to the right",
        "camera",
        "The picture shows what is behind the eye. Your camera looks the other way along z. "
        "Look at the sign of z in the eye ray.",
        ("-z", "+z"),
        needs="VIEW_ALONG_Z",
        rewrites=True,
    ).field()
    samples: int | str = Convention(
        "n×n rays a pixel, in a grid around the sample point, averaged before clamping; `any` "
        "draws as 1, and tolerates whatever an average of rays through that square could give",
        "camera",
        "Edges are smoothed differently. You cast another number of rays for each pixel. Look "
        "at your anti-aliasing.",
        ("any",),
        Numbers(f"a whole number from 1 to {MAX_SAMPLES}", 1, MAX_SAMPLES, whole=True),
        guesses=(1, 2, 3, 4),
        default=1,
    ).field()
    highlight: str = Convention(
        "(R·L)^shine, or (N·H)^shine with H halfway between L and the view",
        "highlight",
        "Highlights have the wrong size. Phong's are (R.L)^shine and Blinn's are (N.H)^shine, "
        "and you use the other. Look at your specular term.",
        ("phong", "blinn"),
        needs="HIGHLIGHTS",
    ).field()
    highlight_view: str = Convention(
        "`eye` aims highlights at the camera even inside a reflection",
        "highlight",
        "Highlights within reflections are in other places. They can be worked out along the "
        "ray or towards the camera. Look at the view vector in your specular term.",
        ("ray", "eye"),
        needs="HIGHLIGHTS",
    ).field()
    falloff: str = Convention(
        "light is divided by 1, the distance, or its square",
        "lights",
        "Brightness changes differently with the distance from a light. You use another law "
        "of fading. Look at what you divide the light by.",
        ("none", "linear", "square"),
        rewrites=True,
    ).field()
    reflect_tint: str = Convention(
        "whether a mirror takes its object's colour",
        "reflection",
        "Reflections have another hue. The mirror term may or may not be multiplied by the "
        "surface's colour. Look at the weight of the recursive call.",
        ("none", "surface"),
        needs="COEFFICIENTS",
    ).field()
    plane_sign: str = Convention(
        "n·p = distance, or −distance",
        "geometry",
        "Planes are on the other side of the origin. A plane is n.p = distance or n.p = "
        "-distance. Look at the sign in your plane intersection.",
        ("plus", "minus"),
        needs="PLANES_BY_DISTANCE",
        rewrites=True,
    ).field()
    spot_cutoff: str = Convention(
        "whether `CUTOFF` is the whole cone or the angle from its axis",
        "lights",
        "Spot lights have the wrong width. CUTOFF may be the cone's full angle or half of it. "
        "Look at the comparison in your spot light.",
        ("full", "half"),
        needs="SPOT_LIGHTS",
    ).field()
    back_faces: str = Convention(
        "whether an opaque surface is lit from behind too, is not seen, or is shaded with the "
        "normal of its front",
        "normal",
        "Surfaces that are met from behind are treated differently. They may be lit or not "
        "seen at all. Look at what you do when the normal points away from the ray.",
        ("lit", "hidden", "unturned"),
    ).field()
    glass_shadow: str = Convention(
        "how often glass filters a shadow ray",
        "shadow",
        "The shadows of transparent objects are too light or too dark. Glass may filter at "
        "each surface, once, or block the light. Look at your shadow loop.",
        ("per_surface", "per_object", "opaque"),
        needs="GLASS",
    ).field()
    clamp: str = Convention(
        "clamp a pixel's colour, each eye ray's before averaging, or each ray's before use",
        "output",
        "Reflections or edges of bright places differ. A colour may be clamped at the end, "
        "for each sample or after every ray. Look at where you clamp.",
        ("at_end", "every_sample", "every_ray"),
    ).field()
    last_ray: str = Convention(
        "what a hit gives when no bounces are left; `matte` shades it as if it had no "
        "mirrored or refracted share",
        "reflection",
        "The deepest reflections differ. A ray with no bounces left may be shaded as usual, "
        "shaded in the object's full colour, or black. Look at the base case of your recursion.",
        ("shaded", "black", "matte"),
        word_needs={"matte": "SHARES"},
    ).field()
    rounding: str = Convention(
        "how a colour becomes a byte; either is within the tolerance",
        "output",
        words=("floor", "nearest"),
        needs=None,
        tried=Tried.NEVER,
    ).field()
    gamma: float | str = Convention(
        "the clamped colour c is raised to 1/g; `srgb` is 12.92·c up to 0.0031308, and then "
        "1.055·c^(1/2.4) − 0.055",
        "output",
        "Mid-tones are too light or too dark, while black and white are right. You raise "
        "colours to another power before writing them. Look at where a colour becomes a byte.",
        ("srgb",),
        Numbers("a number from 0.01 to 100", 0.01, 100.0),
        needs=None,
        guesses=(2.2, 2.0, 1.0, 0.4545),
        default=1.0,
    ).field()
    shading: str = Convention(
        "one colour for a face, or colours or normals blended between its corners",
        "normal",
        "Faces are shaded in another way: flat, or smoothed between their corners. Look at "
        "which mode your program was in.",
        ("flat", "gouraud", "phong"),
        needs="TRIANGLES",
    ).field()
    ambient: Levels = Convention(
        "the ambient light, from 0 to 255",
        "ambient",
        "All faces, even unlit ones, are lighter or darker. Your ambient light has another "
        "level. If you did not choose that, look at how ambient light is scaled.",
        others=_LEVELS,
        needs="TRIANGLES",
        tried=Tried.BY_FIT,
        default=(128.0, 128.0, 128.0),
    ).field()
    intensity: Levels = Convention(
        "the colour of the file's light, from 0 to 255",
        "lights",
        "Lit faces are lighter or darker, while unlit ones are right. Your light has another "
        "level. If you did not choose that, look at how the diffuse term is scaled.",
        others=_LEVELS,
        needs="TRIANGLES",
        tried=Tried.BY_FIT,
        default=(255.0, 255.0, 255.0),
    ).field()
    total_reflection: str = Convention(
        "where a ray cannot be refracted, `mirror` lets `transmit` weigh the mirror ray",
        "refraction",
        "Glass differs where a ray cannot be refracted. That ray may give nothing, or be "
        "mirrored instead. Look at what you do when the root in Snell's law is negative.",
        ("black", "mirror"),
        needs="GLASS",
    ).field()
    ambient_weight: str = Convention(
        "whether the ambient term is multiplied by the diffuse coefficient too",
        "ambient",
        "Unlit places are lighter or darker, by each object's diffuse coefficient. It may or "
        "may not weigh the ambient light too. Look at your ambient term.",
        ("none", "diffuse"),
        needs="COEFFICIENTS",
    ).field()
    early_up: str = Convention(
        "whether `up` is made square to `forward` after each of their lines, or only at the end",
        "camera",
        "The view is rolled about its axis. An `up` that comes before `forward` is made square "
        "to the forward of that moment, or else kept as written. Look at when you orthogonalise.",
        ("flattened", "kept"),
        needs="CAMERA_IN_STEPS",
    ).field()
    without: str = Convention(
        "terms that a milestone leaves out; `check` names their absence as a mistake, and "
        "never offers this as a way to pass",
        "output",
        words=("nothing",),
        others=SomeOf(TERMS),
        tried=Tried.NEVER,
    ).field()
    epsilon: float | str = Convention(
        "the largest offset or least time of the program's secondary rays, which changes only "
        "what is tolerated; `automatic` is 0.001, and less where the objects are small",
        "shadow",
        "The edges of shadows and reflections have moved a little. Your rays start further "
        "from the surface than is tolerated. A smaller offset mends that.",
        ("automatic",),
        Numbers("a number from 0", 0.0, MAX_MAGNITUDE),
        tried=Tried.BY_TOLERANCE,
    ).field()
    border: int = Convention(
        "the outer n rows and columns are not judged",
        "output",
        "An outermost row or column is one flat colour. It was never drawn: a loop starts at 1, "
        "stops one short, or writes to height - y. Look at the bounds of your pixel loops.",
        others=Numbers("a whole number from 0", 0, MAX_SIDE, whole=True),
        called="unwritten-border",
        needs=None,
        tried=Tried.BY_TOLERANCE,
        default=0,
    ).field()

    texel: str = Convention(
        "which of a texture's w columns u takes: round(u·w), floor(u·w), round(u·(w − 1)), "
        "floor(u·(w − 1)), or a blend of two; and likewise its rows",
        "diffuse",
        "A texture is in place, but its edges are a texel off. Look at how you round u and v.",
        ("nearest", "floor", "span", "span_floor", "blended"),
        needs="TEXTURES",
    ).field()
    jitter: str = Convention(
        "whether the square of a pixel's random rays lies round its sample point, or right of and below it",
        "camera",
        "The picture is half a pixel off. Look at the range of the offsets that you add to x and y.",
        ("centred", "inside"),
        needs="SAMPLING",
        tried=Tried.BY_STATISTICS,
    ).field()
    lens: str = Convention(
        "where rays start on a lens: evenly over a disc or a square, or at an evenly random radius",
        "camera",
        "The blur has another shape. Look at how you pick a point on the lens.",
        ("disc", "square", "radius"),
        needs="SAMPLING",
        tried=Tried.BY_STATISTICS,
    ).field()
    focus: str = Convention(
        "whether what is sharp is a sphere round the eye, or a plane",
        "camera",
        "The corners are sharp at another distance. Look at whether the ray is made unit before "
        "it is multiplied by the focal distance.",
        ("sphere", "plane"),
        needs="SAMPLING",
        tried=Tried.BY_STATISTICS,
    ).field()
    rough_turn: str = Convention(
        "whether a normal is turned to face the ray after its random change, or only before",
        "normal",
        "Rough surfaces differ where they are seen aslant. Look at when you turn the normal.",
        ("after", "before"),
        needs="SAMPLING",
        tried=Tried.BY_STATISTICS,
    ).field()
    gi_weight: str = Convention(
        "whether the light of a diffuse bounce is multiplied by N·L",
        "diffuse",
        "Indirect light is dimmer or brighter. Its direction may or may not be weighed by N·L.",
        ("none", "cosine"),
        needs="SAMPLING",
        tried=Tried.BY_STATISTICS,
    ).field()
    noise: int = Convention(
        "the seed of purert's own random rays",
        "output",
        others=Numbers("a whole number from 0", 0, 2**31, whole=True),
        needs=None,
        tried=Tried.NEVER,
        default=0,
    ).field()

    back_shadows: str = Convention(
        "whether an opaque surface stops a shadow ray that meets it from behind",
        "shadow",
        "Some flat surfaces cast no shadow. Your shadow rays pass through their backs.",
        ("cast", "none"),
    ).field()
    highlight_behind: str = Convention(
        "whether a light that is behind a flat surface can still give it a highlight",
        "highlight",
        "Highlights show where the surface faces away from the light. Look at whether your "
        "test of N.L guards the highlight too.",
        ("none", "shown"),
        needs="HIGHLIGHTS",
    ).field()
    own_share: str = Convention(
        "what is multiplied by 1 − reflect − transmit: nothing, the diffuse term, or all of a "
        "surface's own colour",
        "reflection",
        "Mirrors and glass are too dark. Their own colour is dimmed by the share that they "
        "pass on. Look at how you add up the terms.",
        ("whole", "diffuse_dimmed", "all_dimmed"),
        needs="MIRRORS",
    ).field()
    texture_edge: str = Convention(
        "whether a texture repeats beyond 0 and 1, or keeps the colour of its edge",
        "diffuse",
        "A texture is smeared out. Look at what you do with u and v outside 0 to 1.",
        ("repeat", "clamp"),
        needs="TEXTURES",
    ).field()
    fisheye_fit: str = Convention(
        "the side of an oblong picture that a fisheye's circle spans, or `both` for an oval",
        "camera",
        "The fisheye's circle has another size. Look at what you divide x and y by.",
        ("longer", "shorter", "both"),
        needs="SAMPLING",
    ).field()
    default_depth: int | str = Convention(
        "the number of bounces, in a format that has no word for it",
        "reflection",
        "Reflections end sooner or later. Look at the limit of your recursion.",
        ("course",),
        Numbers(f"a whole number from 0 to {MAX_DEPTH}", 0, MAX_DEPTH, whole=True),
        needs="UNSAID_DEPTH",
        guesses=(*range(2, 13), 15, 16, 20),
    ).field()
    default_index: float = Convention(
        "the refractive index of a surface that gives none",
        "refraction",
        "Glass with no index bends rays. Look at the value that you start it with.",
        others=Numbers("a number from 0.01 to 100", 0.01, 100.0),
        needs="UNSAID_STATE",
        guesses=(1.0, 1.1, 1.3, 1.33, 1.5, 1.52),
        default=1.0,
    ).field()
    light_matrix: str = Convention(
        "whether a light is moved by the matrix, as a vertex is",
        "lights",
        "Lights are in other places. Look at whether you multiply them by the top matrix.",
        ("applied", "ignored"),
        needs="UNSAID_STATE",
    ).field()
    after_write: str = Convention(
        "whether `write` leaves the scene as it is, or clears its objects, or its lights too",
        "parsing",
        "A second picture lacks what the first one had. Look at what `write` resets.",
        ("kept", "no_objects", "empty"),
        needs="UNSAID_STATE",
    ).field()

    syntax: str = Convention(
        "whether the files that `test` writes may have comments and exponents",
        "parsing",
        words=("full", "plain"),
        needs="UNSAID_DEPTH",
        tried=Tried.NEVER,
        rewrites=True,
    ).field()
    triangle_word: str = Convention(
        "the name for a triangle in the files that `test` writes; `trif` is the older one",
        "parsing",
        words=("tri", "trif"),
        needs="CAMERA_IN_STEPS",
        tried=Tried.NEVER,
        rewrites=True,
    ).field()

    lobe: str = Convention(
        "where a diffuse surface sends a ray: along N + a unit vector, evenly over the hemisphere, "
        "or along N + a point in the unit ball",
        "diffuse",
        "Diffuse surfaces are shaded differently. Look at the direction of the scattered ray.",
        ("cosine", "hemisphere", "ball"),
        needs="PATHS",
        tried=Tried.BY_STATISTICS,
    ).field()
    fuzz: str = Convention(
        "whether a metal's fuzz scales a unit vector, or a point in the unit ball",
        "reflection",
        "Fuzzy metal is blurred by another amount. Look at the vector that you add to the ray.",
        ("sphere", "ball"),
        needs="PATHS",
        tried=Tried.BY_STATISTICS,
    ).field()
    film: str = Convention(
        "whether pixels tile the film, or column i and row j from the bottom lie at "
        "(i + random)/(W − 1) and (j + random)/(H − 1)",
        "camera",
        "The picture is a pixel too wide and too high. Look at what you divide the column by.",
        ("tiled", "third_edition"),
        needs="PATHS",
        tried=Tried.BY_STATISTICS,
    ).field()
    aim: str = Convention(
        "whether a path aims at a random point of its pixel, or always at its centre",
        "camera",
        "Edges are not smoothed. Look at whether each sample gets a random offset.",
        ("jittered", "centre"),
        needs="PATHS",
        tried=Tried.BY_STATISTICS,
    ).field()

    depth_tie: str = Convention(
        "which of two fragments at one depth is kept",
        "depth",
        "Surfaces in one plane hide each other differently. Look at < against <=.",
        ("earlier", "later"),
        needs="RASTER",
    ).field()
    depth_start: str = Convention(
        "the depth that each sample starts with",
        "depth",
        "What lies beyond z = w is lost. Look at what you clear the depth buffer to.",
        ("infinity", "one"),
        needs="RASTER",
    ).field()

    negative_texel: str = Convention(
        "whether a negative texel index wraps round the texture, or first round 2³², as an "
        "unsigned integer does",
        "texture",
        "Where s or t is negative, the texture is a few texels off. Look at how you wrap them.",
        ("wrapped", "unsigned"),
        needs="RASTER",
    ).field()

    @property
    def grid(self) -> int:
        """How many samples are drawn across a pixel."""
        return self.samples if isinstance(self.samples, int) else 1


CONVENTIONS: Mapping[str, Convention] = MappingProxyType(
    {attribute.name: attribute.metadata[Convention] for attribute in fields(Conventions)}
)


def every_value(*keys: str) -> dict[str, tuple[Value, ...]]:
    return {key: (*CONVENTIONS[key].words, *CONVENTIONS[key].guesses) for key in keys}


def applying(choices: Mapping[str, Value], features: Collection[Feature]) -> dict[str, Value]:
    return {k: v for k, v in choices.items() if CONVENTIONS[k].applies(v, features)}


def choose(conventions: Conventions, choices: Mapping[str, Value]) -> Conventions:
    changes: dict[str, Any] = dict(choices)
    return evolve(conventions, **changes) if changes else conventions


def parse_key(key: str) -> str:
    key = key.strip().lower().replace("-", "_")
    if key not in CONVENTIONS:
        raise InvalidValue(f"unknown convention {quoted(key)}; {expected_one_of(key, CONVENTIONS)}")
    return key


def parse_choice(key: str, given: object) -> tuple[str, Value]:
    """Check one choice, given as text or as a TOML value, and give it its proper type."""
    key = parse_key(key)
    return key, CONVENTIONS[key].read(key, given)


def parse_accepted(given: str | Iterable[str]) -> tuple[str, ...]:
    """The keys for `--accept`, from a list or from text with commas."""
    lists = [given] if isinstance(given, str) else given
    keys = [parse_key(key) for text in lists for key in str(text).split(",") if key.strip()]
    if "without" in keys:
        raise InvalidValue(
            "without cannot be accepted, as a picture that lacks every term would pass; "
            "expected the terms by name, such as --set without=shadows"
        )
    return tuple(dict.fromkeys(keys))


def spell_choice(key: str, value: Value) -> str:
    """`key=value`, as `--set` takes it."""
    if isinstance(value, str):
        return f"{key}={value}"
    numbers = value if isinstance(value, tuple) else (value,)
    return f"{key}=" + ",".join(f"{number:.10g}" for number in numbers)


def choice_flags(key: str, value: Value) -> list[str]:
    """The same as the words of a command line."""
    if isinstance(value, tuple):
        return [f"--{key}", *(f"{number:.10g}" for number in value)]
    return ["--shading", str(value)] if key == "shading" else ["--set", spell_choice(key, value)]
