"""The plain scene of the ray tracers' net, and the objects that it may have in its place.

The first object is the subject. It stands in the middle of a wide view, before three balls.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product
from math import cos, sin, tau

from attrs import evolve

from purert.physics import (
    BLACK,
    WHITE,
    Colour,
    Material,
    Point,
    add,
    add_scaled,
    cross,
    multiply,
    normalise,
    scale,
    subtract,
)
from purert.rules.bounces import NO_GLEAM
from purert.rules.electives import square_texture
from purert.rules.geometry import ellipsoid
from purert.rules.net import Option
from purert.rules.setup import TOWARDS_EYE, Setup, grey, with_material, with_objects
from purert.rules.shadows import in_the_way
from purert.shapes import Cone, Cylinder, Patch, Polygon, Shape, Sphere
from purert.shapes import transform as maps
from purert.world_base import Object, Scene, made_of

Shapes = Callable[[Setup], Iterable[Shape]]
GLOW = (0.2, 0.17, 0.23)
SIDE = 1.5  # about half the subject's width


def thing(setup: Setup, shape: Shape, colour: Colour) -> Object:
    ambient = multiply(GLOW, colour) if "ambient-and-light" in setup.works else BLACK
    return Object(shape, Material(ambient, scale(0.85, colour), shine=NO_GLEAM), colour=colour)


def plain(setup: Setup) -> Scene:
    setup.point = (0.0, 0.0, -3.2 if setup.has_lens else -1.7)
    subject = thing(setup, setup.surface("sphere", size=SIDE + 0.2), setup.colour)
    places = ((-0.55, 0.45), (0.6, 0.3), (0.0, -0.55)) if "nearest" in setup.works else ()
    balls = (Sphere(setup.in_view(*at, 11.0), 2.3 if setup.has_lens else 3.6) for at in places)
    scene = setup.scene(
        [subject, *(thing(setup, ball, setup.hue()) for ball in balls)],
        [setup.light(grey(0.8))],
        wide=True,
    )
    background = scale(0.4, setup.other_colour) if "background" in setup.works else BLACK
    return evolve(scene, size=(28, 28), depth=3, background=background)


def _sharing(mirror: float, glass: float, index: float, scene: Scene, setup: Setup) -> Scene:
    """The subject keeps the rest for its own colour. A mirror gets a ball to show."""
    own = scale(0.85 * (1.0 - mirror - glass), scene.objects[0].colour)
    scene = with_material(scene, diffuse=own, reflect=grey(mirror), transmit=grey(glass))
    if glass:
        return with_material(scene, index=index)
    ball = Sphere(setup.along(setup.tilted(setup.mirrored, 40, 50), 9.0), 3.5)
    return with_objects(scene, thing(setup, ball, setup.other_colour))


def _gleaming(scene: Scene, setup: Setup) -> Scene:
    dimmer = scale(0.4, scene.objects[0].colour)
    return with_material(scene, diffuse=dimmer, highlight=grey(0.5), shine=setup.between(1.2, 3.0))


def _textured(scene: Scene, setup: Setup) -> Scene:
    return with_material(scene, diffuse=WHITE, texture=square_texture(setup))


SURFACES = (
    Option("gleaming", "highlight", "a surface has a highlight", _gleaming, needs="shine"),
    Option(
        "mirroring", "reflection", "a surface is a mirror",
        partial(_sharing, 0.6, 0.0, 1.0), needs="mirror-and-diffuse mirror-anywhere",
    ),
    Option(
        "clear", "refraction", "a surface is glass",
        partial(_sharing, 0.0, 0.8, 1.5), needs="snell glass-and-diffuse total-reflection",
    ),
    Option(
        "clear-mirror", "refraction", "glass with an index of 1 is a mirror too",
        partial(_sharing, 0.35, 0.65, 1.0), needs="mirroring-glass",
    ),
    Option(
        "textured", "diffuse", "a surface has a texture",
        _textured, needs="map-sphere barycentric map-ends", when="texture",
    ),
)  # fmt: skip


def _pure_colour(scene: Scene, setup: Setup) -> Scene:
    subject, colour = scene.objects[0], (1.0, 0.0, 1.0)
    share = max(subject.material.diffuse) / max(subject.colour)
    ambient = multiply(GLOW, colour) if any(subject.material.ambient) else BLACK
    material = evolve(subject.material, ambient=ambient, diffuse=scale(min(1.0, share), colour))
    recoloured = evolve(subject, material=material, colour=colour)
    return scene if material.texture else evolve(scene, objects=(recoloured, *scene.objects[1:]))


def _one_bounce(scene: Scene, setup: Setup) -> Scene:
    return evolve(scene, depth=1 if any(scene.objects[0].material.transmit) else 0)


NUMBERS = (
    Option("pure-colour", "diffuse", "a colour's channels are 0 and 1", _pure_colour),
    Option("shallow", "reflection", "the depth is 0 or 1", _one_bounce, needs="depth"),
    Option(
        "exposed", "output", "there is an exposure",
        lambda scene, setup: evolve(scene, exposure=setup.between(1.5, 2.5)),
        needs="exposure-first exposure-once",
    ),
)  # fmt: skip


def _in_the_mirror(kind: str, scene: Scene, setup: Setup) -> Scene:
    """A plane leans away from the light, so as not to hide it."""
    if not any((own := scene.objects[0].material).reflect):
        rest = 1.0 - max(own.transmit)
        dimmer = own.diffuse if own.texture else scale(0.5, own.diffuse)
        scene = with_material(scene, diffuse=dimmer, reflect=grey(0.5 * rest))
    facing = normalise(subtract(setup.to_light, setup.mirrored))
    shape = (
        setup.surface(kind, setup.along(facing, -4.0), facing)
        if kind == "plane"
        else setup.surface(
            kind, setup.along(add_scaled(setup.mirrored, -0.5, facing), 7.5), facing, 6.0
        )
    )
    return with_objects(scene, thing(setup, shape, setup.hue()))


MIRRORED = tuple(
    Option(
        f"mirrored-{kind}", "reflection", f"a mirror shows a {kind}",
        partial(_in_the_mirror, kind), needs=f"mirror-and-diffuse mirror-anywhere {kind}-normal",
    )
    for kind in ("triangle", "plane")
)  # fmt: skip


def _shaped(shapes: Shapes, scene: Scene, setup: Setup) -> Scene:
    """Only spheres and triangles can wear a texture."""
    subject, *others = scene.objects

    def part(shape: Shape) -> Object:
        if subject.material.texture and isinstance(shape, Polygon):
            return evolve(subject, shape=shape, coordinates=((0.1, 0.1), (0.6, 0.2), (0.3, 0.7)))
        texture = subject.material.texture if isinstance(shape, Sphere) else None
        return made_of(evolve(subject, shape=shape), texture=texture)

    return evolve(scene, objects=(*map(part, shapes(setup)), *others))


def _two_triangles(a: Point, b: Point, c: Point, d: Point) -> list[Shape]:
    return [Polygon.through([a, b, c]), Polygon.through([a, c, d])]


def _rectangle(setup: Setup) -> list[Shape]:
    """Square to the z axis, so its two halves have one flat box."""
    corners = ((-1.03, -0.9), (0.96, -0.9), (0.96, 1.01), (-1.03, 1.01))
    return _two_triangles(*((SIDE * x, SIDE * y, setup.point[2]) for x, y in corners))


def _cube(setup: Setup) -> Iterator[Shape]:
    turn = maps.rotation(setup.between(25, 40), (0.8, 1.0, 0.3))
    middle = setup.along(TOWARDS_EYE, -1.3)
    for axis, way in product(range(3), (1, -1)):
        out, right, up = (maps.IDENTITY.matrix[(axis + k) % 3] for k in range(3))
        square = ((-1, -1), (1, -1), (1, 1), (-1, 1))[::way]
        corners = (add_scaled(add_scaled(scale(way, out), x, right), y, up) for x, y in square)
        yield from _two_triangles(*(add_scaled(middle, 1.1, maps.move(turn, p)) for p in corners))


def _star(middle: Point, size: float, setup: Setup) -> list[Shape]:
    """Square to the z axis, since rounding would warp it otherwise."""
    spokes = [(tau * (k + 0.3) / 8, size * (0.6 if k % 2 else 1.4)) for k in range(8)]
    return [Polygon.through([add(middle, (r * cos(a), r * sin(a), 0.0)) for a, r in spokes])]


def _smooth(setup: Setup) -> list[Shape]:
    flat = setup.surface("triangle", size=2.6)
    assert isinstance(flat, Polygon)
    return [Patch(flat, tuple(setup.tilted(setup.normal, 8, 16) for _ in range(3)))]


def _round(setup: Setup) -> list[Shape]:
    """Whichever of the round shapes the format has."""
    x, y, z = setup.along(TOWARDS_EYE, -1.2)
    if setup.has("ELLIPSOIDS"):
        return [ellipsoid(setup, setup.point, setup.normal, SIDE)]
    if setup.has("CONES"):
        return [Cone.between((x, y - 1.6, z), 1.7, (x, y + 1.6, z), 0.8)]
    return [Cylinder(x, z, 1.4, y - 1.6, y + 1.5)]


def _subject(id: str, says: str, needs: str, shapes: Shapes) -> Option:
    return Option(id, "geometry", f"the eye sees {says}", partial(_shaped, shapes), needs=needs)


SUBJECTS = (
    _subject("triangle", "a triangle", "triangle-normal", lambda s: [s.surface("triangle", size=2.6)]),
    _subject("rectangle", "a rectangle of two triangles", "triangle-normal mesh flat-boxes", _rectangle),
    _subject("cube", "a cube of twelve triangles", "triangle-normal triangle-depth two-sides", _cube),
    _subject("concave", "a concave polygon", "polygon triangle-normal", lambda s: _star(s.point, SIDE, s)),
    _subject("smooth", "a triangle with vertex normals", "smooth-normals", _smooth),
    _subject("plane", "a plane", "plane-normal", lambda setup: [setup.surface("plane")]),
    _subject("ellipsoid", "a stretched sphere", "ellipsoid-normal", _round),
    _subject("cylinder", "a cylinder", "cylinder-normal", _round),
    _subject("cone", "a cone", "cone", _round),
    _subject("dome", "a sphere from inside", "inner-normal", lambda _: [Sphere((0.4, 0.3, -1.0), 8.5)]),
)  # fmt: skip


def _blocked(shapes: Shapes, scene: Scene, setup: Setup) -> Scene:
    """A faint light beside the eye keeps the shadow from hiding all else."""
    blockers = [thing(setup, shape, setup.other_colour) for shape in shapes(setup)]
    filling = [setup.headlight(grey(0.3))] * ("shadow-of-one-light" in setup.works)
    return evolve(with_objects(scene, *blockers), lights=(*scene.lights, *filling))


def _blocker(kind: str, needs: str, shapes: Shapes | None = None) -> Option:
    change = partial(_blocked, shapes or (lambda setup: [in_the_way(setup, kind)]))
    return Option(f"{kind}-blocker", "shadow", f"a {kind} casts a shadow", change, needs=needs)


BLOCKERS = (
    _blocker("sphere", "shadow"),
    _blocker("triangle", "triangle-shadow"),
    _blocker("plane", "plane-shadow"),
    _blocker(
        "polygon", "polygon triangle-shadow",
        lambda setup: _star(setup.along(setup.to_light, 0.45 * setup.reach), 0.6, setup),
    ),
)  # fmt: skip


def _crowded(shapes: Shapes, scene: Scene, setup: Setup) -> Scene:
    return with_objects(scene, *(thing(setup, shape, setup.hue()) for shape in shapes(setup)))


def _concentric(setup: Setup) -> Iterator[Shape]:
    """No split by centres can part them. The largest is not the first."""
    middle = add(setup.point, (-0.5, -0.45, 0.0))
    return (Sphere(middle, 0.05 * (1 + 5 * k % 12)) for k in range(12))


def _one_box(setup: Setup) -> Iterator[Shape]:
    """Each triangle touches all six sides of it."""
    low = add(setup.point, (-0.2, -1.0, 0.15))
    for _ in range(6):
        x, y, z = setup.triple(0.0, 1.2)
        a, b, c = (add(low, at) for at in ((0.0, 0.0, z / 3), (1.2, y, 0.0), (x, 1.2, 0.4)))
        flat = Polygon.through([a, b, c])
        yield flat if flat.front[2] > 0.0 else Polygon.through([a, c, b])


def _spanning(setup: Setup) -> Iterator[Shape]:
    """Small balls all over the subject, which lies across any split among them."""
    side = normalise(cross(setup.normal, (0.0, 1.0, 0.0)))
    for across, up in product((-0.9, -0.3, 0.3, 0.9), repeat=2):
        place = add_scaled(add_scaled(setup.point, across, side), up, cross(side, setup.normal))
        yield Sphere(add_scaled(place, setup.between(0.15, 0.4), setup.normal), 0.17)


CROWDS = tuple(
    Option(id, "geometry", says, partial(_crowded, shapes), needs=f"nearest own-material {needs}")
    for id, says, shapes, needs in (
        ("equal-centres", "many spheres have one centre", _concentric, "crowd"),
        ("equal-boxes", "many triangles have one bounding box", _one_box, "mesh triangle-normal"),
        ("spanning", "a large object lies among many small ones", _spanning, "crowd"),
    )
)
