"""What a model of the triangle pipeline can vary. The plain one is a closed solid."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

from attrs import evolve

from purert.physics import Point, add, add_scaled, as_triple, multiply, negate, scale
from purert.rules.face_looks import FRAMED
from purert.rules.net import Net, Option
from purert.rules.setup import Setup, mesh
from purert.shapes import transform as maps
from purert.zbuffer.model import Triangle, TriangleScene

MIDDLE = (200.0, 200.0, 200.0)


def _solid(setup: Setup, centre: Point = MIDDLE, size: float = 1.0) -> Iterator[Triangle]:
    """An octahedron with its corners shaken."""
    tips = {
        (axis, way): add_scaled(
            add_scaled(centre, size, setup.triple(-25, 25)),
            way * size * setup.between(80, 110),
            along,
        )
        for axis, along in enumerate(maps.IDENTITY.matrix)
        for way in (-1, 1)
    }
    for x, y, z in product((-1, 1), repeat=3):
        a, b, c = tips[0, x], tips[1, y], tips[2, z]
        colour = as_triple(setup.randint(10, 200) for _ in range(3))
        yield Triangle((a, b, c) if x * y * z > 0 else (a, c, b), colour)


def _plain(setup: Setup) -> TriangleScene:
    return TriangleScene(tuple(_solid(setup)), negate(setup.to_light), size=(96, 96))


def _with(
    faces: Callable[[Setup], Iterable[Triangle]], model: TriangleScene, setup: Setup
) -> TriangleScene:
    return evolve(model, triangles=(*model.triangles, *faces(setup)))


def _swarm(setup: Setup) -> Iterator[Triangle]:
    for _ in range(30):
        yield from _solid(setup, add(MIDDLE, setup.triple(-90, 90)), 0.25)


def _sheet(setup: Setup) -> Iterator[Triangle]:
    for a, b, c in (each.vertices for each in mesh(setup, 4, (200.0, 200.0, 150.0), 170.0)):
        yield Triangle((a, c, b), (60.0, 190.0, 90.0))


def _square(setup: Setup) -> Iterator[Triangle]:
    a, b, c, d = (
        (x, y, 60.0) for x, y in ((150.0, 150.0), (150.0, 230.0), (230.0, 230.0), (230.0, 150.0))
    )
    yield from (Triangle((a, b, c), (200.0, 40.0, 90.0)), Triangle((a, c, d), (40.0, 90.0, 200.0)))


def _mapped(factors: Point, shift: Point, model: TriangleScene, setup: Setup) -> TriangleScene:
    def moved(face: Triangle) -> Triangle:
        a, b, c = (add(multiply(factors, corner), shift) for corner in face.corners)
        return evolve(face, corners=(a, b, c))

    return evolve(model, triangles=tuple(map(moved, model.triangles)))


def _extremes(model: TriangleScene, setup: Setup) -> TriangleScene:
    colours = ((255.0, 0.0, 255.0), (0.0, 255.0, 1.0), (255.0, 255.0, 0.0))
    faces = (evolve(face, reflectance=colours[n % 3]) for n, face in enumerate(model.triangles))
    return evolve(model, triangles=tuple(faces))


def _lit(id: str, says: str, way: Callable[[Point], Point], needs: str) -> Option:
    return Option(
        id, "lights", says, lambda model, _: evolve(model, light=way(model.light)), needs=needs
    )


def _placed(id: str, says: str, factors: Point, shift: Point = (0.0, 0.0, 0.0)) -> Option:
    return Option(
        id, "framing", says, partial(_mapped, factors, shift), needs="fit", is_rewording=True
    )


NET = Net(
    _plain,
    {
        "model": (
            Option(
                "crossing", "depth", "two solids cut through each other",
                partial(_with, lambda setup: _solid(setup, (230.0, 180.0, 170.0))),
                needs="depth-within-a-face",
            ),
            Option("swarm", "depth", "there are many small solids", partial(_with, _swarm), needs="crowd"),
            Option("sheet", "coverage", "a mesh cuts a solid", partial(_with, _sheet), needs="shared-edges"),
            Option(
                "square", "coverage", "edges are level and upright", partial(_with, _square),
                needs="flat-edges",
            ),
        ),
        "colour": (Option("extremes", "diffuse", "channels are 0 and 255", _extremes, needs="clamp"),),
        "light": (
            _lit("axial", "the light lies along z", lambda _: (0.0, 0.0, -1.0), "diffuse"),
            _lit("sideways", "the light's z is 0", lambda way: (way[0], way[1], 0.0), "long-light"),
            _lit("long", "the light's vector is long", partial(scale, 40.0), "long-light"),
        ),
        "size": (
            _placed("tiny", "the model is tiny", (0.002, 0.002, 0.002)),
            _placed("huge", "the model is huge", (60.0, 60.0, 60.0)),
            _placed("negative", "all coordinates are negative", (1.0, 1.0, 1.0), (-900.0, -700.0, -2000.0)),
            _placed("tall", "the model is tall", (0.6, 1.0, 1.0)),
        ),
        "order": (
            Option(
                "backwards", "depth", "the faces come in the reverse order",
                lambda model, _: evolve(model, triangles=model.triangles[::-1]), is_rewording=True,
            ),
        ),
    },
    FRAMED,
    needs="any-face ambient normal nearest",
)  # fmt: skip
