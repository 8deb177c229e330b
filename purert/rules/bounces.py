"""Mirror rays and refracted rays."""

from collections.abc import Callable

from attrs import evolve

from purert.physics import (
    BLACK,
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
from purert.rules.looks import WHOLE
from purert.rules.rule import Change, Experiment, Rule, probing, showing
from purert.rules.setup import (
    SHAPES,
    TOWARDS_EYE,
    Setup,
    alike_but,
    grey,
    with_material,
    with_objects,
)
from purert.shapes import Sphere
from purert.world_base import Object, Scene, made_of

NO_GLEAM = 900.0  # so large a shine keeps a highlight out of the way, where a mirror must have one


def _dull(setup: Setup, kind: str) -> Scene:
    """Black, unless its own colour could tint the mirror."""
    shape, is_tinted = (
        setup.surface(kind),
        setup.has("PLANES_BY_DISTANCE") and setup.pick("ambient", "lit") == "ambient",
    )
    own = setup.glowing(shape, scale(0.3, setup.colour)) if is_tinted else Object(shape)
    return with_material(setup.scene([own], []), shine=NO_GLEAM)


def with_target(
    scene: Scene,
    setup: Setup,
    start: Point,
    way: Vector,
    kind: str = "sphere",
    above: Vector | None = None,
) -> Scene:
    """With a small painted shape that a ray hits. If it must be lit, that is from `above` the ray."""
    point, sideways = add_scaled(start, 2.5, way), above or setup.across(way)
    sideways = normalise(add_scaled(sideways, -dot(sideways, way), way))
    normal = normalise(add_scaled(negate(way), 0.5 if setup.has_lens else 0.75, sideways))
    size = (1.7 if not setup.has_lens else 1.1 if "large" in setup.cell else 0.45) * (
        1.0 if kind == "sphere" else 1.5
    )
    target = setup.painted(setup.surface(kind, point, normal, size), setup.other_colour)
    target = made_of(target, shine=NO_GLEAM)
    lights = (
        [setup.light(way=sideways, reach=2.0, at=point)] if not any(target.material.ambient) else []
    )
    return evolve(with_objects(scene, target), lights=(*scene.lights, *lights))


def before_a_mirror(setup: Setup, kind: str = "", target: str = "sphere") -> Scene:
    """A black surface, and something for it to show."""
    scene = _dull(setup, kind)
    if (
        setup.pick("ambient", "background", "lit") == "background"
    ):  # a black ball, that the ray just misses
        beside = setup.along(setup.tilted(setup.mirrored, 13, 13), 3.0)
        return evolve(
            with_objects(scene, Object(Sphere(beside, 0.55))), background=setup.other_colour
        )
    return with_target(scene, setup, setup.point, setup.mirrored, target, setup.normal)


def mirroring(scene: Scene, setup: Setup) -> Scene:
    return with_material(scene, reflect=grey(setup.between(0.55, 0.85)))


def _targeted(setup: Setup, kind: str = "", target: str = "sphere") -> Scene:
    scene = _dull(setup, kind)
    return with_target(scene, setup, setup.point, setup.mirrored, target, setup.normal)


def _mirror(setup: Setup) -> Scene:
    return mirroring(_targeted(setup), setup)


def _wide_mirror(setup: Setup) -> Scene:
    """A wide view of a large black ball, with another beside the eye for it to show."""
    ball, behind = Sphere(setup.in_view(0.1, 0.1, 9.0), 6.0), Sphere((2.6, 1.4, 1.5), 2.2)
    own = setup.painted(behind, setup.other_colour)
    objects = [made_of(o, shine=NO_GLEAM) for o in (Object(ball), own)]
    lights = [setup.light(way=negate(TOWARDS_EYE), reach=2.0, at=(0.0, 0.0, 0.0))]
    return setup.scene(objects, lights * (not any(own.material.ambient)), wide=True)


def _lit_mirror(setup: Setup) -> Scene:
    """A matte surface before black, which is about to become a mirror as well."""
    return with_material(setup.lit(), diffuse=scale(0.4, setup.colour), shine=NO_GLEAM)


def _twice_mirrored(scene: Scene, setup: Setup) -> Scene:
    """The target's place is taken by a second mirror, which shows the target."""
    normal = normalise(add_scaled(negate(setup.mirrored), 0.6, setup.normal))
    point = setup.along(setup.mirrored, 1.2)
    mirrors = setup.scene(
        [scene.objects[0], alike_but(scene, setup.surface("sphere", point, normal, 1.0))], []
    )
    onward = mirror(setup.mirrored, normal)
    return with_target(mirrors, setup, point, onward, above=setup.normal)


def hall(setup: Setup, depth: int = 1) -> Scene:
    """Two mirrors face each other across the eye, and each adds a little of its own colour."""
    is_lit = setup.pick("ambient", "lit") == "lit"
    weight = 0.7 if is_lit else 0.85
    gap, radius = (0.5, 3.0) if is_lit else (1.0, 60.0)
    balls = [Sphere((0.0, 0.0, way * (gap + radius)), radius) for way in (-1, 1)]
    own = scale(0.33 if is_lit else 0.16, setup.colour)
    objects = [made_of(setup.painted(b, own), reflect=grey(weight), shine=NO_GLEAM) for b in balls]
    way = add_scaled(scale(0.87, setup.across(TOWARDS_EYE)), 0.5, TOWARDS_EYE)
    scene = setup.scene(
        objects, [setup.light(way=way, reach=1.0, at=(0.0, 0.0, -gap))] if is_lit else []
    )
    return evolve(scene, depth=depth)


def _deep(depth: int) -> Change:
    return lambda scene, _: evolve(scene, depth=depth)


def _shadow_in_mirror(scene: Scene, setup: Setup) -> Scene:
    """A ball is put between the target and its light."""
    (lamp,), point = scene.lights, setup.along(setup.mirrored, 2.5)
    way = lamp.position if lamp.distant else normalise(subtract(lamp.position, point))
    return with_objects(
        scene, evolve(scene.objects[1], shape=Sphere(add_scaled(point, 1.2, way), 0.5))
    )


def _lit_in_mirror(setup: Setup) -> Scene:
    setup.cell = (*setup.cell, "lit", "large")  # so that its shading varies slowly
    return _mirror(setup)


def _bright_in_mirror(scene: Scene, setup: Setup) -> Scene:
    """Four lights make the target brighter than white."""
    return evolve(with_material(scene, reflect=grey(0.35)), lights=scene.lights * 4)


def _gleaming_in_mirror(scene: Scene, setup: Setup) -> Scene:
    target = scene.objects[1]
    return evolve(
        scene,
        objects=(scene.objects[0], Object(target.shape, Material(highlight=grey(0.8), shine=3.0))),
    )


def _glass(setup: Setup, index: float = 1.0) -> Scene:
    """A black ball, and a target where a ray that it bent would come out."""
    radius, way = 1.0, negate(TOWARDS_EYE)
    ball = Sphere(setup.along(setup.normal, -radius), radius)
    within = refract(way, setup.normal, 1.0 / index) or way
    leaving = add_scaled(setup.point, -2.0 * radius * dot(within, setup.normal), within)
    way = refract(within, normalise(subtract(ball.centre, leaving)), index) or within
    return with_target(
        setup.scene([Object(ball, Material(index=index, shine=NO_GLEAM))], []), setup, leaving, way
    )


def _clear(scene: Scene, setup: Setup) -> Scene:
    return with_material(scene, transmit=grey(setup.between(0.7, 0.9)))


def _bent(setup: Setup) -> Scene:
    return _glass(setup, setup.between(1.55, 1.8))


def _thin_air(setup: Setup) -> Scene:
    """Into so low an index, the middle ray cannot be refracted at all."""
    return with_material(_targeted(setup, "sphere"), index=0.25)


def _mirror_of(kind: str) -> Rule:
    return Rule(
        f"{kind}-mirror", "reflection", f"A {kind} mirrors as a sphere does.",
        probing(lambda setup: before_a_mirror(setup, kind), mirroring),
        needs=f"mirror {kind}-normal",
    )  # fmt: skip


def _alone(scene: Scene) -> Scene:
    return evolve(scene, objects=scene.objects[:1], background=BLACK)


def _aimed_at(made: Callable[[Setup], Scene]) -> Experiment:
    """From a surface alone to the same with something that its ray would show, if it cast one."""

    def dull(setup: Setup) -> Scene:
        """A wrong cosine would overflow under a large shine, and spoil even a highlight of 0."""
        return with_material(made(setup), shine=1.0)

    return showing(lambda setup: _alone(dull(setup)), dull)


NO_BOUNCES = (
    Rule(
        "matte", "reflection", "A surface whose mirror weight is 0 shows nothing of its surroundings.",
        _aimed_at(lambda setup: _targeted(setup, "sphere")), needs="sphere", when="MIRRORS",
    ),
    Rule(
        "opaque", "refraction", "A surface that is not glass shows nothing of what is behind it.",
        _aimed_at(_glass), needs="sphere", when="GLASS",
    ),
)  # fmt: skip
BOUNCES = (
    Rule(
        "mirror", "reflection", "A mirror adds its weight × the colour seen along D − 2(D·N)N.",
        probing(before_a_mirror, mirroring, lambda _, setup: _mirror(setup)),
        needs="sphere", when="MIRRORS", feature="mirror",
    ),
    Rule(
        "mirror-anywhere", "reflection", "A mirror turns a ray from any direction by the same law.",
        probing(_wide_mirror, mirroring, look=WHOLE), needs="mirror view", rivals=("normal",),
    ),
    Rule(
        "mirror-colour", "reflection",
        "A mirror's weight is a colour, and any channel of it may be 0.",
        probing(_mirror, lambda scene, setup: with_material(scene, reflect=(0.0, *setup.hue()[1:]))),
        needs="mirror", when="COLOURED_MIRRORS",
    ),
    Rule(
        "mirror-and-diffuse", "reflection",
        "A mirror keeps its own diffuse term, with the share that the format gives it.",
        probing(_lit_mirror, lambda scene, setup: with_material(scene, reflect=grey(0.55))),
        needs="mirror diffuse",
    ),
    *map(_mirror_of, SHAPES[1:]),
    Rule(
        "mirrored-background", "reflection",
        "A mirror ray that hits nothing brings back the background.",
        probing(
            lambda setup: mirroring(setup.scene([Object(setup.surface())], []), setup),
            lambda scene, setup: evolve(scene, background=setup.colour),
        ),
        needs="mirror background",
    ),
    Rule(
        "second-bounce", "reflection", "A mirror in a mirror turns the ray that has just arrived.",
        probing(_mirror, _twice_mirrored), needs="mirror",
    ),
    Rule(
        "depth", "reflection", "A depth of n allows n bounces. The eye ray is not one of them.",
        probing(lambda setup: hall(setup, 4), _deep(1), _deep(2)),
        needs="mirror", when="DEPTH", feature="depth",
    ),
    Rule(
        "shadow-in-mirror", "reflection", "What a mirror shows has its shadows.",
        probing(_lit_in_mirror, _shadow_in_mirror), needs="mirror shadow",
    ),
    Rule(
        "bright-in-mirror", "reflection",
        "A mirror weighs the colour that it sees, even where that is above 1.",
        probing(_lit_in_mirror, _bright_in_mirror),
        needs="mirror two-lights",
    ),
    Rule(
        "highlight-in-mirror", "highlight",
        "In a mirror, a highlight is worked out for the mirror ray, unless the course says otherwise.",
        probing(_lit_in_mirror, _gleaming_in_mirror),
        needs="mirror highlight",
    ),
    Rule(
        "glass", "refraction", "At each of its surfaces, glass adds its weight × the colour seen through it.",
        probing(_glass, _clear), needs="sphere", when="GLASS", feature="glass",
    ),
    Rule(
        "glass-and-diffuse", "refraction",
        "Glass keeps its own diffuse term, and adds it once at each surface.",
        probing(
            lambda setup: with_material(setup.lit("sphere"), diffuse=scale(0.4, setup.colour)),
            lambda scene, _: with_material(scene, transmit=grey(0.55)),
        ),
        needs="glass diffuse", uses="glass-shadow",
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
            lambda setup: _clear(_glass(setup), setup),
            lambda scene, setup: with_material(scene, transmit=as_triple(setup.sample((0.6, 0.8, 0.95), 3))),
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
            lambda setup: with_material(_glass(setup), transmit=grey(0.6)),
            lambda scene, _: with_material(scene, reflect=grey(0.3)),
        ),
        needs="glass mirror",
    ),
)  # fmt: skip


def clear_ball(setup: Setup) -> Scene:
    """Either default index would hit the target, so it is the shading that tells."""
    return _clear(_glass(setup, 1.46 if setup.has("ior") else 1.0), setup)
