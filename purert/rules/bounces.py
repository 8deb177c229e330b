"""Mirror rays and refracted rays."""

from attrs import evolve

from purert.physics import (
    Material,
    Point,
    Vector,
    add_scaled,
    as_triple,
    dot,
    mirror,
    negate,
    normalise,
    refract,
    scale,
    subtract,
)
from purert.rules.kit import SHAPES, TOWARDS_EYE, Kit, alike_but, grey, with_material, with_objects
from purert.rules.rule import Change, Rule, probing
from purert.shapes import Sphere
from purert.world_base import Object, Scene

NO_GLEAM = 900.0  # so large a shine keeps a highlight out of the way, where a mirror must have one


def _dull(kit: Kit, kind: str) -> Scene:
    """Black, unless its own colour could tint the mirror."""
    kit.leans |= {"own-material", "nearest"}
    shape, is_tinted = (
        kit.surface(kind),
        kit.has("PLANES_BY_DISTANCE") and kit.pick("ambient", "lit") == "ambient",
    )
    own = kit.glowing(shape, scale(0.3, kit.colour)) if is_tinted else Object(shape)
    return with_material(kit.scene([own], []), shine=NO_GLEAM)


def with_target(
    scene: Scene,
    kit: Kit,
    start: Point,
    way: Vector,
    kind: str = "sphere",
    above: Vector | None = None,
) -> Scene:
    """With a small painted shape that a ray hits. If it must be lit, that is from `above` the ray."""
    point, sideways = add_scaled(start, 2.5, way), above or kit.across(way)
    sideways = normalise(add_scaled(sideways, -dot(sideways, way), way))
    normal = normalise(add_scaled(negate(way), 0.5 if kit.has_lens else 0.75, sideways))
    size = (1.7 if not kit.has_lens else 1.1 if "large" in kit.cell else 0.45) * (
        1.0 if kind == "sphere" else 1.5
    )
    target = kit.painted(kit.surface(kind, point, normal, size), kit.other_colour)
    target = evolve(target, material=evolve(target.material, shine=NO_GLEAM))
    lights = (
        [kit.light(way=sideways, reach=2.0, at=point)] if not any(target.material.ambient) else []
    )
    return evolve(with_objects(scene, target), lights=(*scene.lights, *lights))


def before_a_mirror(kit: Kit, kind: str = "", target: str = "sphere") -> Scene:
    """A black surface, and something for it to show."""
    scene = _dull(kit, kind)
    if (
        kit.pick("ambient", "background", "lit") == "background"
    ):  # a black ball, that the ray just misses
        beside = kit.along(kit.tilted(kit.mirrored, 13, 13), 3.0)
        return evolve(
            with_objects(scene, Object(Sphere(beside, 0.55))), background=kit.other_colour
        )
    return with_target(scene, kit, kit.point, kit.mirrored, target, kit.normal)


def mirroring(scene: Scene, kit: Kit) -> Scene:
    return with_material(scene, reflect=grey(kit.between(0.55, 0.85)))


def _targeted(kit: Kit, kind: str = "", target: str = "sphere") -> Scene:
    scene = _dull(kit, kind)
    return with_target(scene, kit, kit.point, kit.mirrored, target, kit.normal)


def _mirror(kit: Kit) -> Scene:
    return mirroring(_targeted(kit), kit)


def _lit_mirror(kit: Kit) -> Scene:
    """A matte surface before black, which is about to become a mirror as well."""
    return with_material(kit.lit(), diffuse=scale(0.4, kit.colour), shine=NO_GLEAM)


def _twice_mirrored(scene: Scene, kit: Kit) -> Scene:
    """The target's place is taken by a second mirror, which shows the target."""
    normal = normalise(add_scaled(negate(kit.mirrored), 0.6, kit.normal))
    point = kit.along(kit.mirrored, 1.2)
    mirrors = kit.scene(
        [scene.objects[0], alike_but(scene, kit.surface("sphere", point, normal, 1.0))], []
    )
    onward = mirror(kit.mirrored, normal)
    return with_target(mirrors, kit, point, onward, above=kit.normal)


def hall(kit: Kit, depth: int = 1) -> Scene:
    """Two mirrors face each other across the eye, and each adds a little of its own colour."""
    is_lit = kit.pick("ambient", "lit") == "lit"
    kit.leans |= {"behind-the-eye", "unlit-side"}
    weight = 0.7 if is_lit else 0.85
    gap, radius = (0.5, 3.0) if is_lit else (1.0, 60.0)
    balls = [Sphere((0.0, 0.0, way * (gap + radius)), radius) for way in (-1, 1)]
    own = scale(0.33 if is_lit else 0.16, kit.colour)
    objects = [
        evolve(o, material=evolve(o.material, reflect=grey(weight), shine=NO_GLEAM))
        for o in (kit.painted(b, own) for b in balls)
    ]
    way = add_scaled(scale(0.87, kit.across(TOWARDS_EYE)), 0.5, TOWARDS_EYE)
    scene = kit.scene(
        objects, [kit.light(way=way, reach=1.0, at=(0.0, 0.0, -gap))] if is_lit else []
    )
    return evolve(scene, depth=depth)


def _deep(depth: int) -> Change:
    return lambda scene, _: evolve(scene, depth=depth)


def _shadow_in_mirror(scene: Scene, kit: Kit) -> Scene:
    """A ball is put between the target and its light."""
    (lamp,), point = scene.lights, kit.along(kit.mirrored, 2.5)
    way = lamp.position if lamp.distant else normalise(subtract(lamp.position, point))
    return with_objects(
        scene, evolve(scene.objects[1], shape=Sphere(add_scaled(point, 1.2, way), 0.5))
    )


def _lit_in_mirror(kit: Kit) -> Scene:
    kit.cell = (*kit.cell, "lit", "large")  # so that its shading varies slowly
    return _mirror(kit)


def _bright_in_mirror(scene: Scene, kit: Kit) -> Scene:
    """Four lights make the target brighter than white."""
    return evolve(with_material(scene, reflect=grey(0.35)), lights=scene.lights * 4)


def _gleaming_in_mirror(scene: Scene, kit: Kit) -> Scene:
    target = scene.objects[1]
    return evolve(
        scene,
        objects=(scene.objects[0], Object(target.shape, Material(highlight=grey(0.8), shine=3.0))),
    )


def _glass(kit: Kit, index: float = 1.0) -> Scene:
    """A black ball, and a target where a ray that it bent would come out."""
    radius, way = 1.0, negate(TOWARDS_EYE)
    ball = Sphere(kit.along(kit.normal, -radius), radius)
    within = refract(way, kit.normal, 1.0 / index) or way
    leaving = add_scaled(kit.point, -2.0 * radius * dot(within, kit.normal), within)
    way = refract(within, normalise(subtract(ball.centre, leaving)), index) or within
    kit.leans |= {"own-material", "nearest", "sphere-normal", "inside-a-sphere", "own-normal"}
    return with_target(
        kit.scene([Object(ball, Material(index=index, shine=NO_GLEAM))], []), kit, leaving, way
    )


def _clear(scene: Scene, kit: Kit) -> Scene:
    return with_material(scene, transmit=grey(kit.between(0.7, 0.9)))


def _bent(kit: Kit) -> Scene:
    return _glass(kit, kit.between(1.55, 1.8))


def _thin_air(kit: Kit) -> Scene:
    """Into so low an index, the middle ray cannot be refracted at all."""
    return with_material(_targeted(kit, "sphere"), index=0.25)


def _mirror_of(kind: str) -> Rule:
    return Rule(
        f"{kind}-mirror", "reflection", f"A {kind} mirrors as a sphere does.",
        probing(lambda kit: before_a_mirror(kit, kind), mirroring),
        needs=f"mirror {kind}-normal", leans=f"{kind}-material",
    )  # fmt: skip


BOUNCES = (
    Rule(
        "mirror", "reflection", "A mirror adds its weight × the colour seen along D − 2(D·N)N.",
        probing(before_a_mirror, mirroring, lambda _, kit: _mirror(kit)),
        needs="sphere", leans="sphere-normal", when="MIRRORS", feature="mirror",
    ),
    Rule(
        "mirror-colour", "reflection",
        "A mirror's weight is a colour, and any channel of it may be 0.",
        probing(_mirror, lambda scene, kit: with_material(scene, reflect=(0.0, *kit.hue()[1:]))),
        needs="mirror", when="COLOURED_MIRRORS",
    ),
    Rule(
        "mirror-and-diffuse", "reflection",
        "A mirror keeps its own diffuse term, with the share that the format gives it.",
        probing(_lit_mirror, lambda scene, kit: with_material(scene, reflect=grey(0.55))),
        needs="mirror diffuse",
    ),
    *map(_mirror_of, SHAPES[1:]),
    Rule(
        "mirrored-background", "reflection",
        "A mirror ray that hits nothing brings back the background.",
        probing(
            lambda kit: mirroring(kit.scene([Object(kit.surface())], []), kit),
            lambda scene, kit: evolve(scene, background=kit.colour),
        ),
        needs="mirror background",
    ),
    Rule(
        "second-bounce", "reflection", "A mirror in a mirror turns the ray that has just arrived.",
        probing(_mirror, _twice_mirrored), needs="mirror", leans="no-acne",
    ),
    Rule(
        "depth", "reflection", "A depth of n allows n bounces. The eye ray is not one of them.",
        probing(lambda kit: hall(kit, 4), _deep(1), _deep(2)),
        needs="mirror", leans="second-bounce mirror-and-diffuse", when="DEPTH", feature="depth",
    ),
    Rule(
        "shadow-in-mirror", "reflection", "What a mirror shows has its shadows.",
        probing(_lit_in_mirror, _shadow_in_mirror), needs="mirror shadow",
    ),
    Rule(
        "bright-in-mirror", "reflection",
        "A mirror weighs the colour that it sees, even where that is above 1.",
        probing(_lit_in_mirror, _bright_in_mirror),
        needs="mirror two-lights", leans="no-acne many-lights",
    ),
    Rule(
        "highlight-in-mirror", "highlight",
        "In a mirror, a highlight is worked out for the mirror ray, unless the course says otherwise.",
        probing(_lit_in_mirror, _gleaming_in_mirror),
        needs="mirror highlight", leans="shine point-highlight own-shine",
    ),
    Rule(
        "glass", "refraction", "At each of its surfaces, glass adds its weight × the colour seen through it.",
        probing(_glass, _clear), needs="sphere", leans="inside-a-sphere", when="GLASS", feature="glass",
    ),
    Rule(
        "snell", "refraction",
        "A ray is bent by Snell's law: by 1/index on the way in, and by index on the way out.",
        probing(_bent, _clear, _clear),
        needs="glass",
    ),
    Rule(
        "glass-colour", "refraction", "Glass may pass each channel by a different share.",
        probing(
            lambda kit: _clear(_glass(kit), kit),
            lambda scene, kit: with_material(scene, transmit=as_triple(kit.sample((0.6, 0.8, 0.95), 3))),
        ),
        needs="glass", when="COLOURED_MIRRORS",
    ),
    Rule(
        "total-reflection", "refraction",
        "A ray that cannot be refracted gives black, or is mirrored if the course says so.",
        probing(_thin_air, _clear),
        needs="snell",
    ),
    Rule(
        "mirroring-glass", "refraction", "Glass that also mirrors adds both terms.",
        probing(
            lambda kit: with_material(_glass(kit), transmit=grey(0.6)),
            lambda scene, _: with_material(scene, reflect=grey(0.3)),
        ),
        needs="glass mirror",
    ),
)  # fmt: skip


def clear_ball(kit: Kit) -> Scene:
    """Either default index would hit the target, so it is the shading that tells."""
    return _clear(_glass(kit, 1.46 if kit.has("ior") else 1.0), kit)
