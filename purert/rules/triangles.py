"""The triangle pipeline. x runs to the right, y down, and z away from the viewer."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import evolve

from purert.physics import Colour, Point, Vector, add_scaled, as_triple, negate, normalise, scale
from purert.rules.kit import Kit
from purert.rules.reading import respelt, with_exponent
from purert.rules.rule import Change, Experiment, How, Rule, probing
from purert.scene_parser.random_scenes import mesh
from purert.shapes import Polygon
from purert.zbuffer.model import Triangle, TriangleScene

RED, GREEN, BLUE = (220.0, 30.0, 60.0), (40.0, 210.0, 30.0), (30.0, 70.0, 230.0)
FROM_BEHIND: Vector = (0.0, 0.0, 1.0)  # a light that leaves every face in the ambient light alone


def _levels(colour: Colour) -> Colour:
    return as_triple(round(255 * part) for part in colour)


def _face(
    kit: Kit,
    colour: Colour = RED,
    at: Point = (200.0, 200.0, 200.0),
    normal: Vector = (0.0, 0.0, -1.0),
    size: float = 150.0,
) -> Triangle:
    shape = kit.surface("triangle", at, normal, size)
    assert isinstance(shape, Polygon)
    a, b, c = shape.vertices
    return Triangle((a, b, c), colour)


def _model(*faces: Triangle, light: Vector = FROM_BEHIND) -> TriangleScene:
    return TriangleScene(faces, light)


def _reversed(face: Triangle) -> Triangle:
    a, b, c = face.corners
    return evolve(face, corners=(a, c, b))


def _two_sided(*faces: Triangle) -> TriangleScene:
    """So that it is drawn even if the wrong side is hidden."""
    return _model(*faces, *map(_reversed, faces))


def _flat(*corners: tuple[float, float], colour: Colour = RED) -> Triangle:
    a, b, c = ((x, y, 100.0) for x, y in corners)
    return Triangle((a, b, c), colour)


def _plain(kit: Kit) -> TriangleScene:
    return _two_sided(_face(kit))


def _shown(*models: Callable[[Kit], TriangleScene], how: How = How.OUTLINE) -> Experiment:
    return probing(_plain, *(lambda _, kit, model=model: model(kit) for model in models), how=how)


def _tilted(kit: Kit, shrunk: float = 1.0) -> TriangleScene:
    """Lit from an angle, by a light of length 1."""
    face = _face(
        kit, _levels(scale(0.7, kit.colour)), normal=negate(kit.normal), size=150.0 * shrunk
    )
    return _model(face, light=negate(kit.to_light))


def _facing(kit: Kit) -> TriangleScene:
    return _model(_face(kit, _levels(scale(0.7, kit.colour))))


def _lit_from(way: Callable[[Kit], Vector]) -> Change:
    return lambda model, kit: evolve(model, light=way(kit))


def _stretched(across: float, down: float, kit: Kit) -> TriangleScene:
    face = _face(kit)
    a, b, c = ((x * across - 900.0, y * down + 700.0, z) for x, y, z in face.corners)
    return _two_sided(evolve(face, corners=(a, b, c)))


def _flat_edges(kit: Kit) -> TriangleScene:
    x = kit.between(60, 110)
    return _two_sided(
        _flat((0, 0), (x, 170), (180, 0)), _flat((200, 190), (380, 190), (200 + x, 20))
    )


def _sheet(kit: Kit) -> TriangleScene:
    corners = (each.vertices for each in mesh(kit, 5, (200.0, 200.0, 100.0), 300.0))
    return _two_sided(*(Triangle((a, b, c), RED) for a, b, c in corners))


def _stacked(depths: Sequence[float], kit: Kit) -> TriangleScene:
    """Flat faces that overlap, in this order."""
    places = ((170.0, 180.0), (240.0, 200.0), (200.0, 250.0))
    faces = zip((RED, GREEN, BLUE), places, depths, strict=False)
    return _model(*(_face(kit, colour, (x, y, z)) for colour, (x, y), z in faces))


def _cutting(slope: Vector, kit: Kit) -> TriangleScene:
    """Two faces that pass through each other."""
    normals = (normalise(add_scaled((0.0, 0.0, -1.0), way, slope)) for way in (0.6, -0.6))
    return _model(
        *(_face(kit, colour, normal=n) for colour, n in zip((RED, BLUE), normals, strict=True))
    )


TRIANGLES = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        _shown(_plain, how=How.PICTURE),
    ),
    Rule(
        "face", "coverage", "A triangle is drawn.",
        probing(lambda _: _model(_flat((0, 0), (9, 9), (5, 5))), lambda _, kit: _plain(kit), how=How.SEEN),
        needs="picture", rivals=("framing", "hiding", "depth", "output"),
    ),
    Rule(
        "ambient", "ambient",
        "A face that the light does not reach has its colour × the ambient light ÷ 255.",
        probing(_plain, *[lambda _, kit: _two_sided(_face(kit, _levels(kit.colour)))] * 2),
        needs="face", leans="front-face back-face", rivals=("output", "diffuse"),
    ),
    Rule(
        "front-face", "hiding", "A triangle is shown if the z of (v2 − v1) × (v3 − v2) is below 0.",
        _shown(*[lambda kit: _model(_face(kit, normal=negate(kit.normal)))] * 3, how=How.SEEN), needs="face",
    ),
    Rule(
        "back-face", "hiding", "A triangle is hidden if the z of (v2 − v1) × (v3 − v2) is above 0.",
        _shown(*[lambda kit: _model(_face(kit, normal=kit.normal))] * 3, how=How.SEEN),
        needs="face", leans="front-face", cause="back-faces-shown",
    ),
    Rule(
        "outline", "coverage",
        "A triangle covers the pixels within its edges, with x to the right and y down.",
        _shown(_plain, _plain, _plain),
        needs="face", rivals=("framing", "output"),
    ),
    Rule(
        "fit", "framing", "A model of any size, anywhere, is scaled evenly into the picture.",
        _shown(partial(_stretched, 9.0, 3.0), partial(_stretched, 0.004, 0.009)),
        needs="outline", rivals=("coverage",),
    ),
    Rule(
        "flat-edges", "coverage", "A triangle with a level top or bottom edge is drawn whole.",
        _shown(_flat_edges), needs="outline",
    ),
    Rule(
        "shared-edges", "coverage", "Triangles that share an edge leave no gap between them.",
        _shown(_sheet), needs="outline", leans="flat-edges",
    ),
    Rule(
        "diffuse", "diffuse", "A face that looks straight at the light gains its colour × the light ÷ 255.",
        probing(_facing, *[_lit_from(lambda _: (0.0, 0.0, -1.0))] * 2),
        needs="face", leans="ambient front-face", rivals=("normal", "lights"),
    ),
    Rule(
        "light-direction", "lights",
        "The light's vector points towards it, and a face takes N·L of it.",
        probing(_facing, *[_lit_from(lambda kit: negate(kit.to_light))] * 2),
        needs="diffuse", rivals=("diffuse",),
    ),
    Rule(
        "normal", "normal", "A face's normal is (v2 − v1) × (v3 − v2), made unit.",
        probing(
            lambda kit: evolve(_facing(kit), light=negate(kit.to_light)),
            lambda _, kit: _tilted(kit),
            lambda _, kit: _tilted(kit),
            lambda _, kit: _tilted(kit, 0.02),
        ),
        needs="light-direction", rivals=("diffuse", "lights"),
    ),
    Rule(
        "long-light", "lights", "The light's vector may have any length, and is made unit.",
        probing(_tilted, _lit_from(lambda kit: scale(-kit.between(0.3, 0.6), kit.to_light))), needs="normal",
    ),
    Rule(
        "clamp", "output", "A channel above 255 is written as 255.",
        probing(
            lambda kit: evolve(_facing(kit), light=(0.0, 0.0, -1.0)),
            lambda _, kit: _model(_face(kit, (250.0, 90.0, 200.0)), light=(0.0, 0.0, -1.0)),
        ),
        needs="diffuse",
    ),
    Rule(
        "nearest", "depth",
        "Where faces overlap, the one with the smaller z is seen, whatever the order and the sign.",
        _shown(
            partial(_stacked, (300.0, 100.0, 200.0)),
            partial(_stacked, (-50.0, 4000.0, -300.0)),
            how=How.WHOLE,
        ),
        needs="outline", leans="ambient front-face fit",
    ),
    Rule(
        "depth-within-a-face", "depth",
        "z changes evenly along a face's edges, and across its rows.",
        _shown(partial(_cutting, (1.0, 0.2, 0.0)), partial(_cutting, (-0.2, 1.0, 0.0)), how=How.WHOLE),
        needs="nearest", leans="ambient",
    ),
    Rule(
        "depth-ties", "depth",
        "Only a strictly nearer z paints, so of two faces at one depth the earlier is seen.",
        _shown(partial(_stacked, (100.0, 100.0)), how=How.WHOLE),
        needs="nearest", leans="ambient",
    ),
    Rule(
        "crowd", "coverage", "A model of a thousand triangles is drawn whole.",
        _shown(
            lambda kit: _model(
                *(
                    Triangle((a, c, b), RED)
                    for a, b, c in (p.vertices for p in mesh(kit, 23, (0.0, 0.0, 50.0), 300.0))
                ),
            ),
        ),
        needs="shared-edges", leans="front-face",
        hint="Small models work, so look at an array of fixed size, or at very small triangles.",
    ),
    Rule(
        "exponents", "parsing", "A number may have an exponent, as 4.3e-15 has.",
        probing(_plain, respelt(r"-?\d+\.\d+", with_exponent), how=How.OUTLINE), needs="outline",
    ),
)  # fmt: skip
