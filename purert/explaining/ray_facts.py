"""What is true of a ray-traced pixel, from the rays that purert itself casts for it."""

from collections.abc import Iterator

from purert.camera import Camera
from purert.explaining.ray_tree import LightTerm, TracedRay, trace_pixel
from purert.physics import BLACK, Colour, add, magnitude, multiply, scale, subtract
from purert.pictures.film import Pixel, encode
from purert.pipeline import FEW, MOST, Fact, Facts
from purert.shapes import Plane
from purert.tracer.picture import exposed
from purert.world_base import Scene

VISIBLE = 2 / 255  # a term that adds less could not make a pixel wrong
GRAZING = 0.3  # a cosine below which a dim light cannot be told from none
CROWD = 30  # objects
_SHAPES = {
    "sphere": "sphere sphere-outline",
    "ellipsoid": "sphere sphere-outline ellipsoid ellipsoid-depth ellipsoid-normal",
    "polygon": "triangle triangle-outline triangle-depth triangle-material polygon",
    "patch": "triangle triangle-outline triangle-depth triangle-material smooth-normals",
    "plane": "plane plane-depth plane-material",
    "cylinder": "cylinder cylinder-normal",
    "cone": "cone",
}
_SHORT = {"ellipsoid": "sphere", "polygon": "triangle", "patch": "triangle"}  # as rules call them
_KEYWORDS = {
    "translate": "translate later-transform moved-normal",
    "scale": "scale transform-order",
    "rotate": "rotate transform-order",
    "pop": "stack material-outlives-pop",
    "popTransform": "stack material-outlives-pop",
    "lookat": "eye forward up translate",
    "forward": "forward zoom",
    "up": "up",
}
ANY = Fact("lie anywhere in the picture", ("output", "camera"), "picture empty-view bytes")
MISSES = Fact("show the background", ("output",), "background sky")
HITS = Fact("show an object", ("diffuse", "output"), "eye-ray matte opaque no-light")
AMBIENT = Fact("have an ambient term", ("ambient", "output"), "ambient emission")
FACING = Fact("face a light", ("normal", "diffuse", "shadow"), "light normal no-acne black-surface")
AVERTED = Fact("face away from a light", ("diffuse", "normal", "lights"), "unlit-side")
DIFFUSE = Fact("are lit", ("diffuse", "lights", "normal"), "diffuse light-colour")
HIGHLIGHT = Fact("have a highlight", ("highlight", "normal"), "highlight shine highlight-colour")
GLOSSY = Fact("face a light, on a glossy surface", ("highlight",), "highlight")
SHADOWED = Fact("lie in a shadow", ("shadow", "geometry"), "shadow shadow-anywhere")
FILTERED = Fact("are lit through glass", ("shadow", "refraction"), "glass-shadow shadow-anywhere")
BACK = Fact(
    "show the back of a surface",
    ("normal", "geometry"),
    "two-sides inside-a-sphere far-side inner-normal",
)
BRIGHT = Fact("are brighter than white", ("output",), "clamp")
OFF_AXIS = Fact("", rules="light-anywhere normal-anywhere")
BOUNCES = {
    "reflected": Fact(
        "look into a mirror", ("reflection", "normal"), "mirror mirror-and-diffuse mirror-anywhere"
    ),
    "refracted": Fact("look through glass", ("refraction", "normal"), "glass snell"),
    "scattered": Fact("have indirect light", ("diffuse",), "global"),
}
EXTRA = Fact("differ where the background should be", ("geometry", "camera", "output"), telling=FEW)
LOST = Fact(
    "show the background where an object should be",
    ("geometry", "camera", "output"),
    telling=FEW,
)
SWITCHED = Fact(
    "look just as if a light were wrongly blocked, or wrongly let through",
    ("shadow", "normal", "lights"),
    telling=MOST,
)


def facts_of(scene: Scene, backdrop: Pixel | None) -> Facts:
    of_scene = Fact("", rules=" ".join(_rules_of(scene)))

    def facts(x: int, y: int, got: Pixel | None) -> Iterator[Fact]:
        pixel = trace_pixel(scene, x, y, with_noise=False)
        yield from (ANY, of_scene, *[BRIGHT] * (max(pixel.colour) > 1.0))
        if (x, y) != (scene.size[0] // 2, scene.size[1] // 2):
            yield from [OFF_AXIS] * bool(scene.lights)
        for ray in pixel.rays[:1]:
            yield from _of_ray(ray, 1.0, 0)
            yield from _symptoms(scene, ray, got, backdrop) if got else ()

    return facts


def _rules_of(scene: Scene) -> Iterator[str]:
    """What could spoil any pixel of it."""
    (width, height), camera, objects = scene.size, scene.camera, scene.objects
    keywords = (
        {statement.keyword for statement in scene.document.statements} if scene.document else ()
    )
    yield from (_KEYWORDS[keyword] for keyword in keywords if keyword in _KEYWORDS)
    is_turned = (camera.right, camera.up) != (Camera().right, Camera().up)
    has = {
        "view field-of-view every-pixel": True,
        "aspect": width != height,
        "odd-size": width % 2 or height % 2,
        "forward up": is_turned,
        "eye": camera.eye[:2] != (0.0, 0.0),
        camera.projection: True,
        "nearest own-normal behind-the-eye": len(objects) > 1,
        "own-material own-shine": len({obj.material for obj in objects}) > 1,
        "crowd tiny-and-distant": len(objects) > CROWD,
        "two-lights ambient-once": len(scene.lights) > 1,
        "exposure exposure-first exposure-once": scene.exposure,
        "alpha antialias": scene.rays,
        "focus": camera.lens,
        "rough": any(obj.material.roughness for obj in objects),
        "map map-sphere": scene.textures,
    }
    yield from (rules for rules, is_there in has.items() if is_there)


def _of_ray(ray: TracedRay, weight: float, bounces: int) -> Iterator[Fact]:
    def shows(colour: Colour) -> bool:
        return weight * magnitude(colour) >= VISIBLE

    if (hit := ray.hit) is None:
        yield from [MISSES] if shows(ray.colour) or not bounces else ()
        return
    shape = hit.object.shape
    yield from (HITS, *[AMBIENT] * shows(hit.ambient), *[BACK] * (not hit.front))
    words = f"show {'an' if shape[0] in 'aeiou' else 'a'} {shape}"
    yield Fact(words, ("normal", "geometry"), _SHAPES[shape])

    if ray.lights or ray.bounces:
        yield Fact("", rules=f"normal {_SHORT.get(shape, shape)}-normal")
    for light in ray.lights:
        arriving = scale(light.spot * light.fading, multiply(light.light, light.shadow))
        yield from _of_light(light)
        yield from [DIFFUSE] * shows(scale(max(0.0, light.cosine), multiply(arriving, hit.diffuse)))
        gleam = scale(light.highlight * (light.cosine > 0.0), multiply(arriving, hit.highlight))
        yield from [HIGHLIGHT] * shows(gleam)
        yield from [GLOSSY] * (any(hit.highlight) and light.cosine > 0.0)
        yield Fact("", rules="diffuse" * any(hit.diffuse) + " highlight" * any(hit.highlight))
    for bounce in ray.bounces:
        yield from (BOUNCES[bounce.kind], OFF_AXIS)
        yield Fact("", rules="second-bounce depth" * bool(bounces))
        if bounce.ray:
            yield from _of_ray(bounce.ray, weight * magnitude(bounce.weight), bounces + 1)
    if not bounces and (line := hit.object.line):  # last, so that it loses a tie
        yield Fact(f"show the {shape} on line {line}", ("geometry", "normal"), line=line)


def _of_light(light: LightTerm) -> Iterator[Fact]:
    if light.cosine <= 0.0:
        yield AVERTED
        return
    is_distant = light.distance == float("inf")
    kind, shadows = ("distant", "far-shadow") if is_distant else ("point", "past-the-light")
    yield from (FACING, Fact(f"face a {kind} light", ("lights",), f"{kind}-light {shadows}"))
    if light.spot != 1.0:
        yield Fact("face a spot light", ("lights",), "spot-cutoff spot-exponent")
    if light.fading != 1.0:
        yield Fact("face a light that fades", ("lights",), "attenuation")
    for blocker in light.blocked_by:
        yield SHADOWED if light.shadow == BLACK else FILTERED
        name = _SHORT.get(blocker.shape, blocker.shape)
        yield Fact(
            "",
            rules=f"{_SHAPES[blocker.shape]} {name}-shadow"
            + " shadow-up-to-the-light" * (not is_distant),
        )


def _symptoms(scene: Scene, ray: TracedRay, got: Pixel, backdrop: Pixel | None) -> Iterator[Fact]:
    def is_like(colour: Colour) -> bool:
        levels = encode(exposed([colour], scene), scene.conventions)
        return all(abs(a - b) <= 1 for a, b in zip(levels, got, strict=True))

    if ray.hit is None:
        yield EXTRA
        return
    hit, lit = ray.hit, [light for light in ray.lights if light.cosine > 0.0]
    # Black may also be a surface that gets no light.
    if got == backdrop or (not backdrop and is_like(scene.background) and any(got + hit.ambient)):
        yield LOST
    dark = ray.colour
    for light in lit if any(each.cosine > GRAZING for each in lit) else ():
        weights = add(scale(light.cosine, hit.diffuse), scale(light.highlight, hit.highlight))
        whole = scale(light.spot * light.fading, multiply(light.light, weights))
        dark = subtract(dark, light.colour)
        unlit = subtract(ray.colour, light.colour)
        if any(map(is_like, (dark, unlit, add(unlit, whole)))):
            yield SWITCHED


def matters(scene: Scene, convention: str) -> bool:
    """Whether another value of it could change the picture. In doubt, it could."""
    materials = [obj.material for obj in scene.objects]
    match convention:
        case "highlight" | "highlight_view" | "highlight_behind":
            return any(any(each.highlight) for each in materials)
        case "glass_shadow" | "total_reflection" | "default_index":
            return any(any(each.transmit) for each in materials)
        case "reflect_tint" | "own_share" | "default_depth" | "last_ray":
            return not scene.depth or any(any(each.reflect + each.transmit) for each in materials)
        case "plane_sign":
            return any(isinstance(obj.shape, Plane) for obj in scene.objects)
        case "texel" | "texture_edge":
            return bool(scene.textures)
        case "fov_axis":
            return scene.size[0] != scene.size[1]
        case "fisheye_fit":
            return scene.camera.projection == "fisheye"
        case "early_up":
            return bool(scene.document and scene.document.last("forward"))
        case "jitter":
            return bool(scene.rays)
        case "lens" | "focus":
            return scene.camera.lens is not None
        case "rough_turn":
            return any(each.roughness for each in materials)
        case "gi_weight":
            return bool(scene.scatters)
    return convention not in ("syntax", "triangle_word", "lobe", "fuzz", "film", "aim")
