"""The triangle pipeline. x runs to the right, y down, and z away from the viewer."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from attrs import evolve

from purert.conventions import Stage
from purert.physics import (
    BLACK,
    Colour,
    Point,
    Vector,
    add_scaled,
    as_triple,
    negate,
    normalise,
    scale,
)
from purert.rules.face_looks import FACE_COLOUR, FACE_SEEN, FACE_UNCHANGED, FRAMED, SILHOUETTE
from purert.rules.looks import WRITTEN, Look
from purert.rules.reading import respelt, with_exponent
from purert.rules.rule import Change, Experiment, Ladder, Rule, probing, showing
from purert.rules.setup import Setup, mesh
from purert.rules.triangle_net import NET
from purert.shapes import Polygon
from purert.zbuffer.model import Triangle, TriangleScene

RED, GREEN, BLUE = (220.0, 30.0, 60.0), (40.0, 210.0, 30.0), (30.0, 70.0, 230.0)
FROM_BEHIND: Vector = (0.0, 0.0, 1.0)  # a light that leaves every face in the ambient light alone


def _levels(colour: Colour) -> Colour:
    return as_triple(round(255 * part) for part in colour)


def _face(
    setup: Setup,
    colour: Colour = RED,
    at: Point = (200.0, 200.0, 200.0),
    normal: Vector = (0.0, 0.0, -1.0),
    size: float = 150.0,
) -> Triangle:
    shape = setup.surface("triangle", at, normal, size)
    assert isinstance(shape, Polygon)
    a, b, c = shape.vertices
    return Triangle((a, b, c), colour)


def _model(*faces: Triangle, light: Vector = FROM_BEHIND) -> TriangleScene:
    return TriangleScene(faces, light, size=(160, 120))


def _reversed(face: Triangle) -> Triangle:
    a, b, c = face.corners
    return evolve(face, corners=(a, c, b))


def _two_sided(*faces: Triangle) -> TriangleScene:
    """So that it is drawn even if the wrong side is hidden."""
    return _model(*faces, *map(_reversed, faces))


def _flat(*corners: tuple[float, float], colour: Colour = RED) -> Triangle:
    a, b, c = ((x, y, 100.0) for x, y in corners)
    return Triangle((a, b, c), colour)


def _plain(setup: Setup) -> TriangleScene:
    return _two_sided(_face(setup))


def _shown(*models: Callable[[Setup], TriangleScene], look: Look = SILHOUETTE) -> Experiment:
    return showing(_plain, *models, look=look)


def _tilted(setup: Setup, shrunk: float = 1.0) -> TriangleScene:
    """Lit from an angle, by a light of length 1."""
    face = _face(
        setup, _levels(scale(0.7, setup.colour)), normal=negate(setup.normal), size=150.0 * shrunk
    )
    return _model(face, light=negate(setup.to_light))


def _facing(setup: Setup) -> TriangleScene:
    return _model(_face(setup, _levels(scale(0.7, setup.colour))))


def _lit_from(way: Callable[[Setup], Vector]) -> Change:
    return lambda model, setup: evolve(model, light=way(setup))


def _stretched(across: float, down: float, setup: Setup) -> TriangleScene:
    face = _face(setup)
    a, b, c = ((x * across - 900.0, y * down + 700.0, z) for x, y, z in face.corners)
    return _two_sided(evolve(face, corners=(a, b, c)))


def _flat_edges(setup: Setup) -> TriangleScene:
    x = setup.between(60, 110)
    return _two_sided(
        _flat((0, 0), (x, 170), (180, 0)), _flat((200, 190), (380, 190), (200 + x, 20))
    )


def _sheet(setup: Setup) -> TriangleScene:
    corners = (each.vertices for each in mesh(setup, 5, (200.0, 200.0, 100.0), 300.0))
    return _two_sided(*(Triangle((a, b, c), RED) for a, b, c in corners))


def _scattered(setup: Setup) -> TriangleScene:
    """Sixteen of any shape, each in its own square, within a frame of two that must show."""
    squares = product(range(0, 400, 100), repeat=2)
    faces = (
        _flat(*((x + setup.between(5, 95), y + setup.between(5, 95)) for _ in range(3)))
        for x, y in squares
    )
    corners = _two_sided(
        _flat((-60, -60), (-5, -50), (-50, -5)), _flat((460, 460), (405, 450), (450, 405))
    )
    return _model(*corners.triangles, *faces)


def _stacked(depths: Sequence[float], setup: Setup) -> TriangleScene:
    """Flat faces that overlap, in this order."""
    places = ((170.0, 180.0), (240.0, 200.0), (200.0, 250.0))
    faces = zip((RED, GREEN, BLUE), places, depths, strict=False)
    return _model(*(_face(setup, colour, (x, y, z)) for colour, (x, y), z in faces))


def _cutting(slope: Vector, setup: Setup) -> TriangleScene:
    """Two faces that pass through each other."""
    normals = (normalise(add_scaled((0.0, 0.0, -1.0), way, slope)) for way in (0.6, -0.6))
    return _model(
        *(_face(setup, colour, normal=n) for colour, n in zip((RED, BLUE), normals, strict=True))
    )


_coloured = partial(probing, look=FACE_COLOUR)
RULES = (
    Rule(
        "picture", "output", "The program writes a picture of the size that is asked for.",
        _shown(_plain, look=WRITTEN),
    ),
    Rule(
        "face", "coverage", "A triangle is drawn.",
        probing(
            lambda _: _model(_flat((0, 0), (9, 9), (5, 5))), lambda _, setup: _plain(setup), look=FACE_SEEN,
        ),
        needs="picture", rivals=("framing", "hiding", "depth", "output"),
    ),
    Rule(
        "outline", "coverage",
        "A triangle covers the pixels within its edges, with x to the right and y down.",
        _shown(_plain, _plain, _plain),
        needs="face", rivals=("framing", "output"),
    ),
    Rule(
        "unlit-side", "diffuse", "A light that is behind a face adds nothing, and takes nothing away.",
        probing(
            lambda setup: _two_sided(_face(setup, _levels(setup.colour))),
            _lit_from(lambda setup: setup.to_light), look=FACE_UNCHANGED,
        ),
        needs="face", rivals=("normal",),
    ),
    Rule(
        "ambient", "ambient",
        "A face that the light does not reach has its colour × the ambient light ÷ 255.",
        _coloured(
            lambda setup: _two_sided(_face(setup, BLACK)),
            *[lambda _, setup: _two_sided(_face(setup, _levels(setup.colour)))] * 2,
        ),
        needs="face", rivals=("output", "diffuse"),
    ),
    Rule(
        "front-face", "hiding", "A triangle is shown if the z of (v2 − v1) × (v3 − v2) is below 0.",
        _shown(*[lambda setup: _model(_face(setup, normal=negate(setup.normal)))] * 3, look=FACE_SEEN),
        needs="face",
    ),
    Rule(
        "back-face", "hiding", "A triangle is hidden if the z of (v2 − v1) × (v3 − v2) is above 0.",
        _shown(*[lambda setup: _model(_face(setup, normal=setup.normal))] * 3, look=FACE_SEEN),
        needs="face",
    ),
    Rule(
        "any-face", "hiding", "Whether a triangle is shown depends on its winding, not on its shape.",
        _shown(_scattered), needs="outline front-face back-face", rivals=("coverage",),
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
        _shown(_sheet), needs="outline", uses="flat-edges any-face",
    ),
    Rule(
        "diffuse", "diffuse", "A face that looks straight at the light gains its colour × the light ÷ 255.",
        _coloured(_facing, *[_lit_from(lambda _: (0.0, 0.0, -1.0))] * 2),
        needs="face", rivals=("normal", "lights"),
    ),
    Rule(
        "light-direction", "lights",
        "The light's vector points towards it, and a face takes N·L of it.",
        _coloured(_facing, *[_lit_from(lambda setup: negate(setup.to_light))] * 2),
        needs="diffuse", rivals=("diffuse",),
    ),
    Rule(
        "normal", "normal", "A face's normal is (v2 − v1) × (v3 − v2), made unit.",
        _coloured(
            lambda setup: evolve(_facing(setup), light=negate(setup.to_light)),
            lambda _, setup: _tilted(setup),
            lambda _, setup: _tilted(setup),
            lambda _, setup: _tilted(setup, 0.02),
        ),
        needs="light-direction", rivals=("diffuse", "lights"),
    ),
    Rule(
        "long-light", "lights", "The light's vector may have any length, and is made unit.",
        _coloured(_tilted, _lit_from(lambda setup: scale(-setup.between(0.3, 0.6), setup.to_light))),
        needs="normal",
    ),
    Rule(
        "clamp", "output", "A channel above 255 is written as 255.",
        _coloured(
            lambda setup: evolve(_facing(setup), light=(0.0, 0.0, -1.0)),
            lambda _, setup: _model(_face(setup, (250.0, 90.0, 200.0)), light=(0.0, 0.0, -1.0)),
        ),
        needs="diffuse",
    ),
    Rule(
        "nearest", "depth",
        "Where faces overlap, the one with the smaller z is seen, whatever the order and the sign.",
        _shown(
            partial(_stacked, (300.0, 100.0, 200.0)),
            partial(_stacked, (-50.0, 4000.0, -300.0)),
            look=FRAMED,
        ),
        needs="outline",
    ),
    Rule(
        "depth-within-a-face", "depth",
        "z changes evenly along a face's edges, and across its rows.",
        _shown(partial(_cutting, (1.0, 0.2, 0.0)), partial(_cutting, (-0.2, 1.0, 0.0)), look=FRAMED),
        needs="nearest",
    ),
    Rule(
        "depth-ties", "depth",
        "Only a strictly nearer z paints, so of two faces at one depth the earlier is seen.",
        _shown(partial(_stacked, (100.0, 100.0)), look=FRAMED),
        needs="nearest",
    ),
    Rule(
        "crowd", "coverage", "A model of a thousand triangles is drawn whole.",
        _shown(
            lambda setup: _model(
                *(
                    Triangle((a, c, b), RED)
                    for a, b, c in (p.vertices for p in mesh(setup, 23, (0.0, 0.0, 50.0), 300.0))
                ),
            ),
        ),
        needs="shared-edges", uses="flat-edges",
        hint="Small models work, so look at an array of fixed size, or at very small triangles.",
    ),
    Rule(
        "exponents", "parsing", "A number may have an exponent, as 4.3e-15 has.",
        probing(_plain, respelt(r"-?\d+\.\d+", with_exponent), look=SILHOUETTE), needs="outline",
    ),
)  # fmt: skip
STAGES: tuple[Stage, ...] = (
    "framing", "hiding", "coverage", "depth", "normal", "ambient", "diffuse", "lights", "output", "parsing",
)  # fmt: skip
LADDER = Ladder(RULES, STAGES, NET)
