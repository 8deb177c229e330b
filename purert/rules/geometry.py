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
    negate,
    normalise,
    scale,
    subtract,
)
from purert.rules.looks import OUTLINE
from purert.rules.rule import Experiment, Rule, probing, showing
from purert.rules.setup import SHAPES, TOWARDS_EYE, Setup, mesh, with_objects
from purert.rules.spots import CHANGED, SEEN
from purert.scene_parser.document import Document
from purert.shapes import Cone, Cylinder, Ellipsoid, Plane, Polygon, Shape, Sphere
from purert.shapes import transform as maps
from purert.shapes.transform import view_axes
from purert.world_base import Scene


def outline_of(setup: Setup, kind: str = "", across: float = 0.25, up: float = 0.3) -> Shape:
    """Off the middle, so that a picture that is turned or flipped looks different."""
    kind = kind or setup.pick(*(f"{shape}-outline" for shape in SHAPES[:2])).removesuffix(
        "-outline"
    )
    size = 1.0 if setup.has_lens else 1.6
    if kind == "sphere":
        return Sphere(setup.in_view(across, up * 1.5), size * setup.between(1.1, 1.4))
    return setup.surface(kind, setup.in_view(across, up), size=2.2 * size)


def nothing_in_view(setup: Setup) -> Scene:
    return setup.silhouettes(wide=True)


def outlined(setup: Setup) -> Scene:
    return setup.silhouettes(outline_of(setup), wide=True)


def outlining(
    shapes: Callable[[Setup], Iterable[Shape]], start: Callable[[Setup], Scene] = nothing_in_view
) -> Experiment:
    return showing(start, lambda setup: setup.silhouettes(*shapes(setup), wide=True), look=OUTLINE)


def with_camera(scene: Scene, **changes: Any) -> Scene:
    return evolve(scene, camera=evolve(scene.camera, **changes))


def _turned(rolled: bool, scene: Scene, setup: Setup) -> Document:
    """Where the two have lines of their own, only one of `forward` and `up` is written."""
    target = add((0.0, 0.0, -1.0), scale(0.22, setup.across(TOWARDS_EYE)))
    up = (setup.choice((-1, 1)) * setup.between(0.5, 0.9), 1.0, 0.0) if rolled else (0.0, 1.0, 0.0)
    right, top, forward = view_axes(ORIGIN, (0.0, 0.0, -1.0) if rolled else target, up)
    document = setup.document(with_camera(scene, right=right, up=top, forward=forward))
    return document.without("forward" if rolled else "up") if setup.has("forward") else document


def _concave(setup: Setup) -> Iterator[Shape]:
    spokes = [(tau * (k + 0.3) / 7, setup.between(2.0, 2.6) if k % 2 else 0.8) for k in range(7)]
    yield Polygon.through(
        [(reach * cos(angle), reach * sin(angle), -5.0) for angle, reach in spokes]
    )


def crowd(setup: Setup, count: int = 1000) -> Iterator[Shape]:
    """Spheres, each before a patch of its own, in no order."""
    side = ceil(sqrt(count))
    for place in setup.sample(range(side * side), count):
        (y, x), distance = divmod(place, side), setup.between(4.0, 9.0)
        half = distance * (0.577 if setup.has_lens else 1.0)
        across, up = 2 * (x + setup.random()) / side - 1, 2 * (y + setup.random()) / side - 1
        yield Sphere((half * across, half * up, -distance), half * setup.between(0.5, 1.0) / side)


def _sheet(setup: Setup) -> Document:
    """With few digits, an edge may run just through a row of samples, where any rounding cracks it."""
    triangles = mesh(setup, 10, setup.in_view(0, 0), 4.5 if setup.has_lens else 7.0)
    return setup.document(setup.silhouettes(*triangles, wide=True), digits=5)


def _flat_boxes(setup: Setup) -> Iterator[Shape]:
    """Triangles that are square to an axis, so that a box round each has no thickness."""
    for number in range(24):
        centre = setup.in_view(number % 5 * 0.38 - 0.8, number // 5 * 0.38 - 0.8)
        axis = max(range(2), key=lambda k: abs(centre[k])) if number % 2 else 2
        normal = scale(-copysign(1.0, centre[axis]), maps.IDENTITY.matrix[axis])
        yield setup.surface("triangle", centre, normal, 0.7)


def _one_before_another(
    kind: str, nearer_first: bool, gap: float, scene: Scene, setup: Setup
) -> Scene:
    shape = setup.surface(kind or "sphere", setup.along(TOWARDS_EYE, -gap), TOWARDS_EYE, 1.1)
    return with_objects(
        scene, setup.painted(shape, setup.other_colour), first=nearer_first == (gap < 0)
    )


def ball_ahead(setup: Setup) -> Scene:
    return setup.flat(setup.painted(setup.surface("sphere", normal=TOWARDS_EYE)))


def dome(setup: Setup, gap: float = 0.0, normal: Vector = TOWARDS_EYE) -> Shape:
    """Round the eye. Its far side lies so far behind the spot, with this inward normal there."""
    far_side = setup.along(TOWARDS_EYE, -gap)
    return setup.surface("sphere", far_side, negate(normal), setup.between(4.0, 5.0))


def _under_a_dome(gap: float, scene: Scene, setup: Setup) -> Scene:
    return with_objects(scene, setup.painted(dome(setup, gap), setup.other_colour))


def _long_plane(gap: float, scene: Scene, setup: Setup) -> Scene:
    """A plane just before the sphere, or just behind its front."""
    longer, point = setup.between(1.6, 2.4), setup.along(TOWARDS_EYE, -gap)
    plane = Plane(scale(longer, setup.normal), longer * dot(setup.normal, point))
    return with_objects(scene, setup.painted(plane, setup.other_colour))


def ellipsoid(setup: Setup, point: Point, normal: Vector, size: float) -> Ellipsoid:
    """A stretched and turned sphere through a point, with this normal there."""
    turn = maps.rotation(setup.between(25, 65), setup.across(TOWARDS_EYE))
    factors = [size * setup.between(0.5, 0.65), size, size * setup.between(1.3, 1.5)]
    matrix = maps.compose(turn, maps.scaling(as_triple(setup.sample(factors, 3)))).matrix
    on_sphere = normalise(maps.apply(maps.transpose(matrix), normal))
    return Ellipsoid(subtract(point, maps.apply(matrix, on_sphere)), matrix)


def _stretched_before(size: float, gap: float, scene: Scene, setup: Setup) -> Scene:
    shape = ellipsoid(setup, setup.along(TOWARDS_EYE, -gap), TOWARDS_EYE, size)
    return with_objects(scene, setup.painted(shape, setup.other_colour))


VIEW = Experiment(
    nothing_in_view,
    (
        lambda _, setup: outlined(setup),
        lambda _, setup: setup.silhouettes(outline_of(setup, "", -0.5, -0.2), wide=True),
    ),
    OUTLINE,
    (("view", "sphere-outline"), ("view", "triangle-outline")),
)
CAMERA = (
    Rule(
        "view", "camera", "Columns run to the right and rows down, evenly over a film of 2·tan(fov/2).",
        VIEW, needs="eye-ray", rivals=("output",),
    ),
    Rule(
        "sphere-outline", "geometry", "A sphere has its outline wherever it stands in the picture.",
        VIEW, needs="sphere",
    ),
    Rule(
        "triangle-outline", "geometry", "A triangle has all three of its edges in place.",
        VIEW, needs="triangle",
    ),
    Rule(
        "field-of-view", "camera", "The field of view may be any angle, and zooms the picture.",
        probing(
            outlined,
            lambda scene, setup: with_camera(scene, fov=setup.randint(40, 44) + 0.9),
            look=OUTLINE,
        ),
        needs="view", when="LENS",
    ),
    Rule(
        "aspect", "camera", "Pixels are square, also in a picture that is wider or higher.",
        probing(
            outlined,
            lambda scene, _: evolve(scene, size=(48, 30)),
            lambda scene, _: evolve(scene, size=(28, 44)),
            look=OUTLINE,
        ),
        needs="view", when="OBLONG",
    ),
    Rule(
        "odd-size", "camera", "Half of an odd width or height is no whole number.",
        probing(outlined, lambda scene, _: evolve(scene, size=(37, 37)), look=OUTLINE), needs="view",
        hint="Even sizes work, so look for a division of whole numbers, as in width / 2.",
    ),
    Rule(
        "eye", "camera", "Rays start at the eye, wherever that is put.",
        probing(
            outlined,
            lambda scene, setup: with_camera(scene, eye=add(setup.triple(0.5, 0.9), (0.0, -1.4, 0.0))),
            look=OUTLINE,
        ),
        needs="view", when="CAMERA", feature="camera",
    ),
    Rule(
        "forward", "camera", "The camera looks the way that it is pointed.",
        probing(outlined, partial(_turned, False), look=OUTLINE),
        needs="view", when="CAMERA", feature="camera",
    ),
    Rule(
        "up", "camera", "The top of the picture is towards the camera's up.",
        probing(outlined, partial(_turned, True), look=OUTLINE),
        needs="view", when="CAMERA", feature="camera",
    ),
    Rule(
        "zoom", "camera", "A longer forward vector zooms in.",
        probing(outlined, lambda scene, setup: with_camera(scene, fov=setup.between(58, 68)), look=OUTLINE),
        needs="forward", when="CAMERA_IN_STEPS",
    ),
)  # fmt: skip
HITS = (
    Rule(
        "behind-the-eye", "geometry", "What lies behind the eye is not seen.",
        probing(
            lambda setup: setup.silhouettes(),
            lambda _, setup: setup.silhouettes(Sphere(add((0.0, 0.0, 4.0), setup.triple(-0.3, 0.3)), 1.7)),
            lambda _, setup: setup.silhouettes(
                setup.surface(
                    setup.pick("triangle", "plane", "sphere"), (0.1, 0.1, 2.5), negate(setup.normal),
                ),
            ),
            look=SEEN,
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
            look=CHANGED,
        ),
        needs="sphere",
    ),
    Rule(
        "triangle-depth", "geometry",
        "A triangle hides what is behind it, and is hidden by what is before it.",
        probing(
            ball_ahead,
            partial(_one_before_another, "triangle", True, 0.15),
            partial(_one_before_another, "triangle", True, -0.15),
            look=CHANGED,
        ),
        needs="triangle nearest",
    ),
    Rule(
        "plane-depth", "geometry", "A plane lies at the distance that the file gives.",
        probing(
            ball_ahead,
            partial(_one_before_another, "plane", True, 0.15),
            partial(_one_before_another, "plane", True, -0.15),
            look=CHANGED,
        ),
        needs="plane nearest",
    ),
    Rule(
        "long-plane-normal", "geometry", "A plane's normal may have any length, and is made unit.",
        probing(ball_ahead, partial(_long_plane, 0.15), partial(_long_plane, -0.15), look=CHANGED),
        needs="plane-depth",
    ),
    Rule(
        "inside-a-sphere", "geometry", "A ray that starts inside a sphere hits its far side.",
        probing(
            lambda setup: setup.silhouettes(),
            lambda _, setup: setup.silhouettes(Sphere(setup.triple(-0.5, 0.5), 3.0)),
            look=SEEN,
        ),
        needs="sphere", when="INSIDE",
    ),
    Rule(
        "far-side", "geometry", "A sphere's far side is at the larger root, and hides what is behind that.",
        probing(ball_ahead, partial(_under_a_dome, 0.15), partial(_under_a_dome, -0.15), look=CHANGED),
        needs="inside-a-sphere nearest", when="LENS",
    ),
    Rule(
        "tiny-and-distant", "geometry",
        "A tiny object nearby and a huge one far away are hit like any other.",
        outlining(
            lambda setup: [
                Sphere(setup.in_view(-0.4, 0.3, 0.06), 0.012),
                Sphere(setup.in_view(0.4, -0.3, 3000.0), 700.0),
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
            lambda setup: [
                Cylinder(setup.between(-1.3, -1), -5.0, 0.9, -2.4, -0.9),
                Cylinder(1.1, -5.5, setup.between(0.7, 1), 0.8, 2.1),
            ],
        ),
        needs="view", when="CYLINDERS", feature="cylinder",
    ),
    Rule(
        "cone", "geometry", "A cone is open at both ends.",
        outlining(
            lambda setup: [Cone.between(setup.in_view(-0.2, -0.3), 1.5, setup.in_view(0.1, 0.1, 7.0), 0.7)],
        ),
        needs="view", when="CONES", feature="cone",
    ),
    Rule(
        "ellipsoid", "geometry", "A sphere under a matrix is an ellipsoid.",
        outlining(lambda setup: [ellipsoid(setup, setup.in_view(0.1, 0.1), TOWARDS_EYE, 1.6)]),
        needs="sphere-outline view",
        when="ELLIPSOIDS", feature="ellipsoid",
    ),
    Rule(
        "ellipsoid-depth", "geometry", "The time of a hit on a scaled sphere is measured in the world.",
        probing(
            ball_ahead, partial(_stretched_before, 0.4, -0.3), partial(_stretched_before, 2.5, 0.3),
            look=CHANGED,
        ),
        needs="ellipsoid nearest",
        hint="If you normalise the ray in the sphere's own space, scale the time back.",
    ),
    Rule(
        "crowd", "geometry", "A thousand objects are all drawn.",
        outlining(crowd, outlined), needs="sphere-outline view",
        hint="Small scenes work, so look at your tree of boxes or voxels, or at an array of fixed size.",
    ),
    Rule(
        "mesh", "geometry", "A mesh of many triangles has no holes and no cracks.",
        showing(outlined, _sheet, look=OUTLINE),
        needs="triangle-outline view",
        hint="One triangle works, so look at your tree, at an array of fixed size, or at edges.",
    ),
    Rule(
        "flat-boxes", "geometry", "Triangles that are square to an axis are drawn like any other.",
        outlining(_flat_boxes, outlined), needs="triangle-outline view", uses="mesh crowd",
        hint="The box round such a triangle has no thickness. Look at < against <= in your box test.",
    ),
)  # fmt: skip
