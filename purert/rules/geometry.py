"""Where the eye rays go, and what they hit."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import ceil, copysign, cos, sin, sqrt, tau
from typing import Any

from attrs import evolve

from purert.physics import (
    ORIGIN,
    Point,
    Vector,
    add,
    as_triple,
    dot,
    length,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.rules.kit import SHAPES, TOWARDS_EYE, Kit, with_objects
from purert.rules.rule import Experiment, How, Misreading, Rule, probing
from purert.scene_parser.document import Document
from purert.scene_parser.random_scenes import mesh
from purert.shapes import Cone, Cylinder, Ellipsoid, Plane, Polygon, Shape, Sphere
from purert.shapes import transform as maps
from purert.shapes.transform import view_axes
from purert.world_base import Scene


def outline_of(kit: Kit, kind: str = "", across: float = 0.25, up: float = 0.3) -> Shape:
    """Off the middle, so that a picture that is turned or flipped looks different."""
    kind = kind or kit.pick(*(f"{shape}-outline" for shape in SHAPES[:2])).removesuffix("-outline")
    size = 1.0 if kit.has_lens else 1.6
    if kind == "sphere":
        kit.leans.add(kind)
        return Sphere(kit.in_view(across, up * 1.5), size * kit.between(1.1, 1.4))
    return kit.surface(kind, kit.in_view(across, up), size=2.2 * size)


def outlined(kit: Kit) -> Scene:
    return kit.silhouettes(outline_of(kit), wide=True)


def outlining(
    shapes: Callable[[Kit], Iterable[Shape]], start: Callable[[Kit], Scene] | None = None
) -> Experiment:
    """From an empty view to one of these shapes."""
    return probing(
        start or (lambda kit: kit.silhouettes(wide=True)),
        lambda _, kit: kit.silhouettes(*shapes(kit), wide=True),
        how=How.OUTLINE,
    )


def with_camera(scene: Scene, **changes: Any) -> Scene:
    return evolve(scene, camera=evolve(scene.camera, **changes))


def _turned(rolled: bool, scene: Scene, kit: Kit) -> Scene:
    target = add((0.0, 0.0, -1.0), scale(0.22, kit.across(TOWARDS_EYE)))
    up = (kit.choice((-1, 1)) * kit.between(0.5, 0.9), 1.0, 0.0) if rolled else (0.0, 1.0, 0.0)
    right, top, forward = view_axes(ORIGIN, (0.0, 0.0, -1.0) if rolled else target, up)
    return with_camera(scene, right=right, up=top, forward=forward)


def _concave(kit: Kit) -> Iterator[Shape]:
    spokes = [(tau * (k + 0.3) / 7, kit.between(2.0, 2.6) if k % 2 else 0.8) for k in range(7)]
    yield Polygon.through(
        [(reach * cos(angle), reach * sin(angle), -5.0) for angle, reach in spokes]
    )


def crowd(kit: Kit, count: int = 1000) -> Iterator[Shape]:
    """Spheres, each before a patch of its own, in no order."""
    side = ceil(sqrt(count))
    for place in kit.sample(range(side * side), count):
        (y, x), distance = divmod(place, side), kit.between(4.0, 9.0)
        half = distance * (0.577 if kit.has_lens else 1.0)
        across, up = 2 * (x + kit.random()) / side - 1, 2 * (y + kit.random()) / side - 1
        yield Sphere((half * across, half * up, -distance), half * kit.between(0.5, 1.0) / side)


def _flat_boxes(kit: Kit) -> Iterator[Shape]:
    """Triangles that are square to an axis, so that a box round each has no thickness."""
    for number in range(24):
        centre = kit.in_view(number % 5 * 0.38 - 0.8, number // 5 * 0.38 - 0.8)
        axis = max(range(2), key=lambda k: abs(centre[k])) if number % 2 else 2
        normal = scale(-copysign(1.0, centre[axis]), maps.IDENTITY.matrix[axis])
        yield kit.surface("triangle", centre, normal, 0.7)


def _one_before_another(kind: str, nearer_first: bool, gap: float, scene: Scene, kit: Kit) -> Scene:
    shape = kit.surface(kind or "sphere", kit.along(TOWARDS_EYE, -gap), TOWARDS_EYE, 1.1)
    return with_objects(
        scene, kit.painted(shape, kit.other_colour), first=nearer_first == (gap < 0)
    )


def ball_ahead(kit: Kit) -> Scene:
    return kit.flat(kit.painted(kit.surface("sphere", normal=TOWARDS_EYE)))


def _long_plane(gap: float, scene: Scene, kit: Kit) -> Scene:
    """A plane just before the sphere, or just behind its front."""
    longer, point = kit.between(1.6, 2.4), kit.along(TOWARDS_EYE, -gap)
    plane = Plane(scale(longer, kit.normal), longer * dot(kit.normal, point))
    return with_objects(scene, kit.painted(plane, kit.other_colour))


def _normal_taken_as_unit(document: Document) -> Document:
    """In `scn`, whose distance comes first, that moves the plane nearer."""
    statements = (
        evolve(s, numbers=(s.numbers[0] / length(s.triple(1)), *s.numbers[1:]))
        if s.keyword == "plane" and len(s.numbers) > 4
        else evolve(s, numbers=(*normalise(s.triple(0)), s.numbers[3]))
        if s.keyword == "plane"
        else s
        for s in document.statements
    )
    return evolve(document, statements=tuple(statements))


def ellipsoid(kit: Kit, point: Point, normal: Vector, size: float) -> Ellipsoid:
    """A stretched and turned sphere through a point, with this normal there."""
    turn = maps.rotation(kit.between(25, 65), kit.across(TOWARDS_EYE))
    factors = [size * kit.between(0.5, 0.65), size, size * kit.between(1.3, 1.5)]
    matrix = maps.compose(turn, maps.scaling(as_triple(kit.sample(factors, 3)))).matrix
    on_sphere = normalise(maps.apply(maps.transpose(matrix), normal))
    return Ellipsoid(subtract(point, maps.apply(matrix, on_sphere)), matrix)


def _stretched_before(size: float, gap: float, scene: Scene, kit: Kit) -> Scene:
    shape = ellipsoid(kit, kit.along(TOWARDS_EYE, -gap), TOWARDS_EYE, size)
    return with_objects(scene, kit.painted(shape, kit.other_colour))


OUTLINE = Experiment(
    lambda kit: kit.silhouettes(wide=True),
    (
        lambda _, kit: outlined(kit),
        lambda _, kit: kit.silhouettes(outline_of(kit, "", -0.5, -0.2), wide=True),
    ),
    How.OUTLINE,
    (("view", "sphere-outline"), ("view", "triangle-outline")),
)
PLANE_NOT_UNIT = Misreading(
    "plane-normal-not-unit",
    "The plane's normal is taken to have length 1. Normalise it when you read it, "
    "and see that the plane stays where it is.",
    _normal_taken_as_unit,
)
CAMERA = (
    Rule(
        "view", "camera", "Columns run to the right and rows down, evenly over a film of 2·tan(fov/2).",
        OUTLINE, needs="eye-ray", leans="every-pixel", rivals=("output",),
    ),
    Rule(
        "sphere-outline", "geometry", "A sphere has its outline wherever it stands in the picture.",
        OUTLINE, needs="sphere", leans="every-pixel",
    ),
    Rule(
        "triangle-outline", "geometry", "A triangle has all three of its edges in place.",
        OUTLINE, needs="triangle", leans="every-pixel",
    ),
    Rule(
        "field-of-view", "camera", "The field of view may be any angle, and zooms the picture.",
        probing(
            outlined,
            lambda scene, kit: with_camera(scene, fov=kit.randint(40, 44) + 0.9),
            how=How.OUTLINE,
        ),
        needs="view", when="LENS",
    ),
    Rule(
        "aspect", "camera", "Pixels are square, also in a picture that is wider or higher.",
        probing(
            outlined,
            lambda scene, _: evolve(scene, size=(47, 29)),
            lambda scene, _: evolve(scene, size=(27, 44)),
            how=How.OUTLINE,
        ),
        needs="view", when="OBLONG",
    ),
    Rule(
        "eye", "camera", "Rays start at the eye, wherever that is put.",
        probing(
            outlined,
            lambda scene, kit: with_camera(scene, eye=add(kit.triple(0.5, 0.9), (0.0, -1.4, 0.0))),
            how=How.OUTLINE,
        ),
        needs="view", when="CAMERA", feature="camera",
    ),
    Rule(
        "forward", "camera", "The camera looks the way that it is pointed.",
        probing(outlined, partial(_turned, False), how=How.OUTLINE),
        needs="view", when="CAMERA", feature="camera",
    ),
    Rule(
        "up", "camera", "The top of the picture is towards the camera's up.",
        probing(outlined, partial(_turned, True), how=How.OUTLINE),
        needs="view", leans="forward", when="CAMERA", feature="camera",
    ),
    Rule(
        "zoom", "camera", "A longer forward vector zooms in.",
        probing(outlined, lambda scene, kit: with_camera(scene, fov=kit.between(58, 68)), how=How.OUTLINE),
        needs="forward", when="CAMERA_IN_STEPS",
    ),
)  # fmt: skip
HITS = (
    Rule(
        "behind-the-eye", "geometry", "What lies behind the eye is not seen.",
        probing(
            lambda kit: kit.silhouettes(),
            lambda _, kit: kit.silhouettes(Sphere(add((0.0, 0.0, 4.0), kit.triple(-0.3, 0.3)), 1.7)),
            lambda _, kit: kit.silhouettes(
                kit.surface(kit.pick("triangle", "plane", "sphere"), (0.1, 0.1, 2.5), negate(kit.normal)),
            ),
            how=How.SEEN,
        ),
        needs="sphere",
    ),
    Rule(
        "nearest", "geometry",
        "Of all that a ray hits, the nearest is seen, whatever the order in the file.",
        probing(
            ball_ahead,
            partial(_one_before_another, "", True, 0.4),
            partial(_one_before_another, "", False, 0.4),
            partial(_one_before_another, "", False, -0.2),
        ),
        needs="sphere", leans="own-material",
    ),
    Rule(
        "triangle-depth", "geometry",
        "A triangle hides what is behind it, and is hidden by what is before it.",
        probing(
            ball_ahead,
            partial(_one_before_another, "triangle", True, 0.15),
            partial(_one_before_another, "triangle", True, -0.15),
        ),
        needs="triangle nearest", leans="triangle-material",
    ),
    Rule(
        "plane-depth", "geometry", "A plane lies at the distance that the file gives.",
        probing(
            ball_ahead,
            partial(_one_before_another, "plane", True, 0.15),
            partial(_one_before_another, "plane", True, -0.15),
        ),
        needs="plane nearest", leans="plane-material",
    ),
    Rule(
        "long-plane-normal", "geometry", "A plane's normal may have any length, and is made unit.",
        probing(ball_ahead, partial(_long_plane, 0.15), partial(_long_plane, -0.15)),
        needs="plane-depth", leans="plane-normal own-normal", misreadings=(PLANE_NOT_UNIT,),
    ),
    Rule(
        "inside-a-sphere", "geometry", "A ray that starts inside a sphere hits its far side.",
        probing(
            lambda kit: kit.silhouettes(),
            lambda _, kit: kit.silhouettes(Sphere(kit.triple(-0.5, 0.5), 3.0)),
            how=How.SEEN,
        ),
        needs="sphere", when="INSIDE",
    ),
    Rule(
        "tiny-and-distant", "geometry",
        "A tiny object nearby and a huge one far away are hit like any other.",
        outlining(
            lambda kit: [
                Sphere(kit.in_view(-0.4, 0.3, 0.06), 0.012),
                Sphere(kit.in_view(0.4, -0.3, 3000.0), 700.0),
            ],
        ),
        needs="sphere-outline view",
    ),
    Rule(
        "polygon", "geometry", "A polygon may have many sides, and may be concave.",
        outlining(_concave), needs="triangle-outline view", when="MANY_SIDES", feature="polygon",
    ),
    Rule(
        "cylinder", "geometry", "A cylinder stands upright, and has a cap at each end.",
        outlining(
            lambda kit: [
                Cylinder(kit.between(-1.3, -1), -5.0, 0.9, -2.4, -0.9),
                Cylinder(1.1, -5.5, kit.between(0.7, 1), 0.8, 2.1),
            ],
        ),
        needs="view", when="CYLINDERS", feature="cylinder",
    ),
    Rule(
        "cone", "geometry", "A cone is open at both ends.",
        outlining(lambda kit: [Cone.between(kit.in_view(-0.2, -0.3), 1.5, kit.in_view(0.1, 0.1, 7.0), 0.7)]),
        needs="view", when="CONES", feature="cone",
    ),
    Rule(
        "ellipsoid", "geometry", "A sphere under a matrix is an ellipsoid.",
        outlining(lambda kit: [ellipsoid(kit, kit.in_view(0.1, 0.1), TOWARDS_EYE, 1.6)]),
        needs="sphere-outline view", leans="translate scale rotate transform-order stack",
        when="ELLIPSOIDS", feature="ellipsoid",
    ),
    Rule(
        "ellipsoid-depth", "geometry", "The time of a hit on a scaled sphere is measured in the world.",
        probing(ball_ahead, partial(_stretched_before, 0.4, -0.3), partial(_stretched_before, 2.5, 0.3)),
        needs="ellipsoid nearest",
        hint="If you normalise the ray in the sphere's own space, scale the time back.",
    ),
    Rule(
        "crowd", "geometry", "A thousand objects are all drawn.",
        outlining(crowd, outlined), needs="sphere-outline view", leans="nearest tiny-and-distant",
        hint="Small scenes work, so look at your tree of boxes or voxels, or at an array of fixed size.",
    ),
    Rule(
        "mesh", "geometry", "A mesh of many triangles has no holes and no cracks.",
        outlining(lambda kit: mesh(kit, 10, kit.in_view(0, 0), 4.5 if kit.has_lens else 7.0), outlined),
        needs="triangle-outline view", leans="crowd",
        hint="One triangle works, so look at your tree, at an array of fixed size, or at edges.",
    ),
    Rule(
        "flat-boxes", "geometry", "Triangles that are square to an axis are drawn like any other.",
        outlining(_flat_boxes, outlined), needs="triangle-outline view", leans="mesh crowd",
        hint="The box round such a triangle has no thickness. Look at < against <= in your box test.",
    ),
)  # fmt: skip
