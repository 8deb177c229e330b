"""A format's own syntax and state: spellings, defaults, the matrix stack, and what must not leak."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from attrs import evolve

from purert.physics import WHITE, Material, Vector, as_triple, scale, subtract
from purert.rules.bounces import clear_ball, hall
from purert.rules.geometry import ball_ahead, outline_of, outlined
from purert.rules.lighting import shining
from purert.rules.looks import OUTLINE
from purert.rules.rule import Change, Draft, Experiment, Rule, probing
from purert.rules.setup import (
    SHAPES,
    TOWARDS_EYE,
    Setup,
    alike_but,
    grey,
    with_light,
    with_objects,
    with_shape,
)
from purert.rules.spots import CHANGED, SEEN
from purert.scene_parser import write_document
from purert.scene_parser.document import Document, Statement
from purert.scene_parser.format import AnyScene
from purert.scene_parser.placing import rotation_line
from purert.shapes import Polygon, Sphere
from purert.shapes import transform as maps
from purert.world_base import Object, Scene


def _leaving_out(*keywords: str) -> Change:
    return lambda scene, setup: setup.document(scene).without(*keywords)


def _cut_short(keyword: str, count: int) -> Change:
    return lambda scene, setup: setup.document(scene).changed(keyword, lambda s: s.numbers[:count])


def respelt(pattern: str, spelling: str | Callable[[re.Match[str]], str]) -> Change:
    def change(scene: AnyScene, setup: Setup) -> str:
        first, _, rest = write_document(setup.document(scene)).partition("\n")
        return f"{first}\n{re.sub(pattern, spelling, rest)}"

    return change


def _unless_plain(change: Change) -> Change:
    return lambda scene, setup: (
        scene if setup.conventions.syntax == "plain" else change(scene, setup)
    )


def with_exponent(number: re.Match[str]) -> str:
    return f"{float(number[0]):.6e}"


def _another_material(first: bool, scene: Scene, setup: Setup) -> Scene:
    aside = Sphere((setup.between(5.5, 6.0), 0.5, -3.5), 0.6)
    return with_objects(scene, setup.painted(aside, setup.other_colour), first=first)


def _own_shine(scene: Scene, setup: Setup) -> Scene:
    """The other sphere lies behind, where it is neither seen nor mirrored."""
    other = Object(Sphere((0.5, 0.5, -15.0), 0.6), Material(highlight=grey(0.3), shine=45.0))
    return with_objects(scene, other)


def _material_of(kind: str) -> Rule:
    return Rule(
        f"{kind}-material", "parsing", f"A {kind} takes its colour from the file as a sphere does.",
        probing(ball_ahead, lambda scene, setup: with_shape(scene, setup.surface(kind, normal=TOWARDS_EYE))),
        needs=kind, rivals=("normal",),
    )  # fmt: skip


def _emitting(scene: Scene, setup: Setup) -> Document:
    document = setup.document(scene)
    emission = Statement("emission", setup.triple(0.15, 0.4))
    return document.inserted(document.position("diffuse"), emission)


def lights_last(document: Document, setup: Setup) -> Document:
    """Each takes along the colour or the attenuation that it had. No transform reaches them."""
    roles, (push, pop) = setup.format.roles, map(Statement, setup.format.roles.stack)
    is_its_own = ("color", "attenuation", *roles.lights)
    end = max(at for at, each in enumerate(document.statements) if each.keyword in roles.lights)
    lights = [each for each in document.statements[: end + 1] if each.keyword in is_its_own]
    others = document.without(*roles.lights)
    if push.keyword:
        at = others.position("translate", "rotate", "scale", "vertex", push.keyword, *roles.objects)
        others, lights = others.inserted(at, push), [pop, *lights]
    white = [Statement("color", WHITE)] * setup.has("color")
    return document.saying((*others.statements, *white, *lights))


def turn(setup: Setup, axis: Vector, degrees: float) -> Statement:
    return rotation_line(setup.format.roles, axis, degrees)


def _both_shapes(setup: Setup) -> Scene:
    """Whichever of a sphere and a triangle work."""
    kinds = [kind for kind in SHAPES[:2] if f"{kind}-outline" in setup.works]
    shapes = (
        outline_of(setup, kind, 0.45 - 0.9 * n, 0.25 - 0.5 * n)
        for n, kind in enumerate(kinds or [""])
    )
    return setup.silhouettes(*shapes, wide=True)


def before_the_objects(draft: Scene | Document, setup: Setup, *statements: Statement) -> Document:
    document = draft if isinstance(draft, Document) else setup.document(draft)
    starts = ("vertex", setup.format.roles.stack[0], *setup.format.roles.objects)
    return document.inserted(document.position(*starts), *statements)


def _transformed(*lines: Callable[[Setup], Iterable[Statement]]) -> Experiment:
    def change(made: Callable[[Setup], Iterable[Statement]]) -> Change:
        return lambda scene, setup: before_the_objects(scene, setup, *made(setup))

    return probing(_both_shapes, *map(change, lines), look=OUTLINE)


def _shift(setup: Setup) -> Statement:
    return Statement(
        "translate",
        (setup.between(-0.8, -0.5), setup.between(0.3, 0.45), setup.between(-1.6, -1.1)),
    )


def _stretch(setup: Setup) -> Statement:
    return Statement(
        "scale", (setup.between(1.3, 1.5), setup.between(0.55, 0.7), setup.between(1.1, 1.2))
    )


def _pushed_and_popped(setup: Setup) -> Iterator[Statement]:
    push, pop = map(Statement, setup.format.roles.stack)
    yield from (_shift(setup), push, Statement("translate", (3.0, 2.0, 1.0)), pop, push)


def _later_transform(scene: Scene, setup: Setup) -> Document:
    document = setup.document(scene)
    end = len(document.statements) - bool(setup.format.roles.picture)
    return document.inserted(end, _shift(setup))


def _moved_triangle(scene: Scene, setup: Setup) -> Document:
    """The same triangle as before, but written in a frame that is turned and stretched."""
    axis, degrees, stretch = (
        rounded(setup.across(TOWARDS_EYE)),
        setup.randint(30, 60),
        _stretch(setup),
    )
    back = maps.invert(
        maps.compose(maps.rotation(degrees, axis), maps.scaling(stretch.triple(0))).matrix
    )
    flat = scene.objects[0].shape
    assert isinstance(flat, Polygon)
    scene = with_shape(
        scene, Polygon.through([maps.apply(back, vertex) for vertex in flat.vertices])
    )
    return before_the_objects(scene, setup, turn(setup, axis, degrees), stretch)


def _moved_sphere(scene: Scene, setup: Setup) -> Document:
    shift = _shift(setup)
    ball = setup.surface("sphere", subtract(setup.point, shift.triple(0)))
    return before_the_objects(with_shape(scene, ball), setup, shift)


def rounded(vector: Vector) -> Vector:
    return as_triple(round(part, 3) for part in vector)


def _moved_light(scene: Scene, setup: Setup) -> Document:
    shift, roles = _shift(setup), setup.format.roles
    document = setup.document(
        with_light(scene, position=subtract(scene.lights[0].position, scale(2.0, shift.triple(0))))
    )
    at, (push, pop) = document.position(*roles.lights), map(Statement, roles.stack)
    return document.inserted(at + 1, pop).inserted(at, push, shift, shift)


def _material_before_a_pop(scene: Scene, setup: Setup) -> Document:
    document, (push, pop) = setup.document(scene), map(Statement, setup.format.roles.stack)
    document = document.inserted(document.position("sphere"), pop)
    return document.inserted(document.position("ambient", "surface", "diffuse"), push)


def _counted_from_the_end(scene: Scene, setup: Setup) -> Document:
    """More vertices follow, so it matters when they are counted."""
    document = setup.document(scene)
    at = document.position("tri", "trif")
    later = (Statement("xyz", setup.triple(5.0, 9.0)) for _ in range(3))
    counted = evolve(document.statements[at], numbers=(-3, -2, -1))
    return document.saying((*document.statements[:at], counted, *later))


def _up_before_forward(scene: Scene, setup: Setup) -> Document:
    up = Statement("up", (setup.between(0.3, 0.5), 1.0, setup.between(2.0, 3.0)))
    forward = Statement("forward", (0.3, setup.between(0.1, 0.2), -1.0))
    return setup.document(scene).inserted(1, up, forward)


def _read_from_a_file(scene: Scene, setup: Setup) -> Mapping[str, str]:
    document = setup.document(scene)
    at = document.position("sphere")
    main = (*document.statements[:at], Statement("read", text="part.cli"), document.statements[-1])
    parts = {"": main, "part.cli": document.statements[at:-1]}
    return {name: write_document(document.saying(own)) for name, own in parts.items()}


def _written_twice(scene: Scene, setup: Setup) -> Document:
    document = setup.document(
        with_objects(scene, alike_but(scene, outline_of(setup, "", -0.5, -0.3)))
    )
    return document.inserted(len(setup.document(scene).statements) - 1, document.statements[-1])


def _without_index(scene: Scene, setup: Setup) -> Draft:
    return (_leaving_out("ior") if setup.has("ior") else _cut_short("surface", 12))(scene, setup)


MATERIALS = (
    Rule(
        "own-material", "parsing",
        "Each object keeps the material that was current at its own line.",
        probing(
            ball_ahead, partial(_another_material, False), partial(_another_material, True), look=CHANGED,
        ),
        needs="sphere",
    ),

    Rule(
        "emission", "ambient", "The emission is added to the ambient colour.",
        probing(
            lambda setup: setup.flat(
                setup.glowing(setup.surface("sphere"), scale(0.6, setup.colour))
            ),
            _emitting,
        ),
        needs="ambient sphere", when="emission", feature="emission",
    ),
    Rule(
        "default-ambient", "ambient",
        "Until the file sets it, the ambient colour is 0.2 0.2 0.2, and there is no emission.",
        probing(ball_ahead, _leaving_out("ambient", "emission")),
        needs="ambient sphere", when="emission",
    ),
)  # fmt: skip
OTHER_MATERIALS = tuple(map(_material_of, SHAPES[1:]))
SPELLINGS = tuple(
    Rule(id, "parsing", says, probing(ball_ahead, change, look=CHANGED), needs="sphere", when=id)
    for id, says, change in (
        (
            "exponents",
            "A number may have an exponent, as 8.3e-01 has.",
            _unless_plain(respelt(r"-?\d+\.\d+", with_exponent)),
        ),
        (
            "bare-points",
            "A number may start with its point, as .5 and -.5 do.",
            respelt(r"\b0\.", "."),
        ),
        (
            "comments",
            "A line that starts with # is ignored.",
            _unless_plain(respelt(r"(?m)^(?=.)", "# sphere 0 0 -1 9\n")),
        ),
        ("blank-lines", "Blank lines are ignored.", respelt(r"\n", "\n\n")),
        (
            "tabs",
            "Tabs, or several blanks, may part the fields.",
            respelt(r"(?<=\S) (?=[-\d])", " \t "),
        ),
    )
)
TRANSFORMS = (
    Rule(
        "translate", "geometry", "translate moves the objects that follow.",
        _transformed(lambda setup: [_shift(setup)]), needs="view", when="translate", feature="translate",
    ),
    Rule(
        "scale", "geometry", "scale stretches the objects that follow, along each axis.",
        _transformed(lambda setup: [_stretch(setup)]),
        needs="view", when="scale", feature="scale",
    ),
    Rule(
        "rotate", "geometry",
        "rotate turns anticlockwise, as seen from the tip of its axis, which may have any length.",
        _transformed(
            lambda setup: [turn(setup, axis, setup.randint(7, 12)) for axis in maps.IDENTITY.matrix],
            lambda setup: [
                turn(
                    setup, (setup.between(0.9, 1.2), setup.between(-1.5, -1.2), 6.0), setup.between(50, 70),
                ),
            ],
        ),
        needs="view", when="rotate", feature="rotate",
    ),
    Rule(
        "transform-order", "geometry",
        "Each transform multiplies on the right, so the last one written acts first.",
        _transformed(lambda setup: [_stretch(setup), Statement("translate", (-0.5, 1.5, -1.0))]),
        needs="translate scale",
    ),
    Rule(
        "stack", "geometry", "A push copies the top matrix, and a pop goes back to the one before.",
        _transformed(_pushed_and_popped), needs="translate",
    ),
    Rule(
        "later-transform", "parsing", "A transform does not move the objects that came before it.",
        probing(_both_shapes, _later_transform, look=OUTLINE), needs="translate",
    ),
    Rule(
        "material-outlives-pop", "parsing", "The stack holds no material, so a pop leaves the colours alone.",
        probing(ball_ahead, _material_before_a_pop), needs="stack sphere",
    ),
)  # fmt: skip
LIT_TRANSFORMS = (
    Rule(
        "transformed-normal", "normal",
        "A transformed triangle is shaded with the normal of where it ends up.",
        probing(lambda setup: setup.lit("triangle"), _moved_triangle),
        needs="diffuse triangle-normal scale rotate",
    ),
    Rule(
        "moved-normal", "normal", "A moved sphere's normal points away from its new centre.",
        probing(lambda setup: setup.lit("sphere"), _moved_sphere), needs="diffuse sphere-normal translate",
    ),
    Rule(
        "moved-light", "lights", "A light is moved by the matrix as a vertex is.",
        probing(Setup.lit, _moved_light), needs="diffuse stack", when="lookat",
    ),
)  # fmt: skip
STATE = (
    Rule(
        "own-shine", "parsing", "Each object keeps its own highlight and shine.",
        probing(shining, _own_shine), needs="highlight",
    ),
    Rule(
        "lights-last", "parsing", "A light shines on the objects that came before it in the file, too.",
        probing(Setup.lit, lambda scene, setup: lights_last(setup.document(scene), setup)), needs="diffuse",
        when="any-order",
    ),
    Rule(
        "default-colour", "parsing", "Until the file sets a colour, objects and lights are white.",
        probing(Setup.lit, _leaving_out("color")), needs="diffuse", when="color",
    ),
    Rule(
        "default-light", "lights", "A light that gives no colour is white.",
        probing(lambda setup: with_light(setup.lit(), colour=setup.hue()), _cut_short("light", 3)),
        needs="light-colour", when="lookat",
    ),
    Rule(
        "default-depth", "reflection",
        "Where the file gives no depth, the course's own number of bounces is followed.",
        probing(
            lambda setup: hall(setup, 4 if setup.has("bounces") else 2), _leaving_out("maxdepth", "bounces"),
        ),
        needs="mirror", when="default-depth",
    ),
    Rule(
        "default-index", "refraction", "Where the file gives no index, the course's own is used.",
        probing(clear_ball, _without_index),
        needs="snell", when="default-index",
    ),
    Rule(
        "negative-indices", "parsing", "Index −1 is the latest vertex so far.",
        probing(lambda setup: setup.silhouettes(setup.surface("triangle")), _counted_from_the_end, look=SEEN),
        needs="triangle", when="xyz",
    ),
    Rule(
        "early-up", "camera", "up need not be square to forward, and may come before it.",
        probing(outlined, _up_before_forward, look=OUTLINE), needs="forward up", when="CAMERA_IN_STEPS",
    ),
    Rule(
        "read", "parsing", "read runs another file on the same state.",
        probing(ball_ahead, _read_from_a_file), needs="sphere", when="read", feature="read",
    ),
    Rule(
        "write-twice", "parsing",
        "write clears nothing, so a second picture has the first one's objects too.",
        probing(outlined, _written_twice, look=OUTLINE),
        needs="view", when="lookat",
    ),
)  # fmt: skip
