"""Valid random scenes. The same format and seed always give the same one."""

from collections.abc import Iterator, Mapping
from math import cos, sin, tau
from random import Random

from purert.physics import Point, length, subtract
from purert.scene_parser import Document, Statement
from purert.scene_parser.cli_dialects import DIALECTS

Numbers = tuple[float, ...]
Ball = tuple[float, float, float, float]


class _Dice(Random):
    def between(self, low: float, high: float) -> float:
        return round(self.uniform(low, high), 2) + 0.0

    def several(self, count: int, low: float, high: float) -> Numbers:
        return tuple(self.between(low, high) for _ in range(count))

    def perhaps(self, low: float, high: float) -> float:
        return self.between(low, high) if self.random() < 0.5 else 0.0

    def whole(self, low: int, high: int) -> float:
        return float(self.randint(low, high))

    def size(self) -> Numbers:
        return self.whole(32, 64), self.whole(32, 48)

    def spot(self, ahead: float) -> Point:
        """Mostly in view of an eye near the origin that looks along z's sign; sometimes behind it."""
        depth = self.between(3.5, 9.0) * (ahead if self.random() < 0.92 else -ahead)
        return self.between(-3.0, 3.0), self.between(-2.0, 2.0), depth

    def balls(self, most: int, ahead: float, apart: bool) -> list[Ball]:
        found: list[Ball] = []
        for _ in range(self.randint(1, most)):
            centre, radius = self.spot(ahead), self.between(0.3, 1.5)
            if not apart or _is_clear(centre, radius, found):
                found.append((*centre, radius))
        return found

    def lamps(self, ahead: float, balls: list[Ball]) -> list[Point]:
        """One above the scene, and up to two more anywhere outside the balls."""
        above = (self.between(-6, 6), self.between(4.0, 7.0), self.between(-3, 3))
        among = (self.spot(ahead) for _ in range(self.randint(0, 2)))
        return [above, *(point for point in among if _is_clear(point, 0.1, balls))]


def _is_clear(centre: Point, radius: float, balls: list[Ball]) -> bool:
    return all(length(subtract(centre, ball[:3])) > radius + ball[3] + 0.05 for ball in balls)


def seeds_from(seed: int) -> Iterator[int]:
    """The seed itself and then others, each of which replays its scene when it is given first."""
    while True:
        yield seed
        seed = Random(seed).getrandbits(40)


def random_document(format: str, seed: int) -> Document:
    dice = _Dice(seed)
    if format in DIALECTS:
        return Document(format, tuple(_cli(dice, format)))
    make = {"scn": _scn, "rt2": _rt2, "nff": _nff, "triangles": _triangles}[format]
    return Document(format, tuple(make(dice)))


def _scn(dice: _Dice) -> Iterator[Statement]:
    def surface() -> Numbers:
        return dice.between(0.2, 1.0), dice.perhaps(0.1, 0.8), *dice.several(3, 0.1, 1.0)

    yield Statement("file", text="picture.ppm")
    yield Statement("depth", (dice.whole(0, 3),))
    yield Statement("fov", (dice.whole(40, 90),))
    yield Statement("size", dice.size())
    yield Statement("ambient", dice.several(3, 0.0, 0.3))
    balls = dice.balls(14, 1.0, apart=False)
    for lamp in dice.lamps(1.0, balls):
        yield Statement("light", (*lamp, *dice.several(3, 0.3, 1.0)))
    for ball in balls:
        yield Statement("sphere", (*ball, *surface()))
    if dice.random() < 0.7:  # the wall hides the horizon, where 32-bit floats give out
        tilt, stretch = dice.between(-0.05, 0.05), dice.between(1.0, 2.0)
        yield Statement("plane", (dice.between(-4.0, -3.0), tilt, stretch, 0.0, *surface()))
        yield Statement("plane", (dice.between(11.0, 14.0), tilt, 0.0, 1.0, *surface()))


def _rt2(dice: _Dice) -> Iterator[Statement]:
    yield Statement("RESOLUTION", dice.size())
    yield Statement("FIELD_OF_VIEW", (dice.whole(40, 90),))
    yield Statement("BACKGROUND", dice.several(3, 0.0, 0.6))
    yield Statement("MAX_BOUNCES", (dice.whole(0, 4),))
    balls = dice.balls(10, -1.0, apart=True)
    for lamp in dice.lamps(-1.0, balls):
        target = (dice.between(-2, 2), dice.between(-2, 2), -10.0)
        aim = (round(part, 2) for part in subtract(target, lamp))
        beam = dice.perhaps(0.5, 8.0), dice.whole(50, 180)
        yield Statement("LIGHT", (*lamp, *aim, *dice.several(3, 0.3, 1.0), *beam))
    for ball in balls:
        diffuse = *dice.several(3, 0.1, 1.0), dice.between(0.2, 1.0)
        specular = *dice.several(3, 0.3, 1.0), dice.perhaps(0.1, 0.7), dice.whole(1, 60)
        glass = *dice.several(3, 0.3, 1.0), dice.perhaps(0.3, 0.9), dice.between(0.8, 1.8)
        yield Statement("SPHERE", (*ball, *diffuse, *specular, *glass))


def _outline(dice: _Dice, centre: Point) -> list[Point]:
    """Vertices round a point, anticlockwise as seen from +z, and sometimes concave."""
    count = dice.randint(3, 7)
    x, y, z = centre
    spokes = [(tau * k / count, dice.between(0.6, 2.0)) for k in range(count)]
    return [(round(x + r * cos(a), 2) + 0.0, round(y + r * sin(a), 2) + 0.0, z) for a, r in spokes]


def _cli(dice: _Dice, dialect: str) -> Iterator[Statement]:
    commands = DIALECTS[dialect].commands

    def command(keywords: str, values: Mapping[str, float]) -> Statement:
        """Whichever of the keywords this dialect has, with the values in the dialect's order."""
        keyword = next(keyword for keyword in keywords.split() if keyword in commands)
        return Statement(keyword, tuple(values[field.name] for field in commands[keyword][-1]))

    def named(names: str, numbers: Numbers, prefix: str = "") -> dict[str, float]:
        return {prefix + name: n for name, n in zip(names.split(), numbers, strict=True)}

    def colour(low: float, high: float, prefix: str = "") -> dict[str, float]:
        return named("red green blue", dice.several(3, low, high), prefix)

    yield Statement("fov", (dice.whole(40, 90),))
    yield command("bg background", colour(0.0, 0.6))
    balls = dice.balls(7, -1.0, apart=True)
    for lamp in dice.lamps(-1.0, balls):
        yield command("light point_light", named("x y z", lamp) | colour(0.3, 1.0))
    if "lookat" in commands and dice.random() < 0.5:
        yield Statement("lookat", (*dice.several(3, -1, 1), *dice.several(2, -1, 1), -6, 0, 1, 0))
    for x, y, z, radius in balls:
        rest = (
            dice.whole(1, 60),
            dice.perhaps(0.1, 0.5),
            dice.perhaps(0.2, 0.8),
            dice.between(1, 1.7),
        )
        weights = colour(0.0, 0.2, "Ka ") | colour(0.1, 0.9, "Kd ") | colour(0.0, 0.6, "Ks ")
        yield command("surface diffuse", weights | named("shine Refl Trans index", rest))
        if moved := "push" in commands and dice.random() < 0.7:
            yield Statement("push")
            yield Statement("translate", (x, y, z))
            yield Statement("rotate", (dice.whole(-70, 70), *dice.several(2, -1, 1), 0.5))
            yield Statement("scale", (dice.choice((-1, 1, 1, 1)), *dice.several(2, 0.4, 1.0)))
            x = y = z = 0.0
        if dice.random() < 0.6:
            yield command("sphere", named("x y z radius", (x, y, z, radius)))
        else:
            yield Statement("begin")
            yield from (Statement("vertex", vertex) for vertex in _outline(dice, (x, y, z)))
            yield Statement("end")
        if moved:
            yield Statement("pop")
    yield Statement("write", text="picture.ppm")


def _nff(dice: _Dice) -> Iterator[Statement]:
    yield Statement("v")
    yield Statement("from", dice.several(3, -1, 1))
    yield Statement("at", (0.0, 0.0, -6.0))
    yield Statement("up", (0.0, 1.0, 0.0))
    yield Statement("angle", (dice.whole(40, 90),))
    yield Statement("hither", (0.01,))
    yield Statement("resolution", dice.size())
    yield Statement("b", dice.several(3, 0.0, 0.6))
    balls = dice.balls(10, -1.0, apart=True)
    yield from (Statement("l", lamp) for lamp in dice.lamps(-1.0, balls))
    for x, y, z, radius in balls:
        gloss = dice.perhaps(0.1, 0.5), dice.whole(1, 60), dice.perhaps(0.2, 0.8)
        yield Statement("f", (*dice.several(4, 0.2, 1.0), *gloss, dice.between(1.0, 1.7)))
        outline = _outline(dice, (x, y, z))
        apex = round(x + 0.5, 2), round(y + 1.5, 2), z, dice.perhaps(0.1, 1.0)
        yield dice.choice(
            (
                Statement("s", (x, y, z, radius)),
                Statement("c", (x, y, z, radius, *apex)),
                Statement("p", (len(outline), *(n for vertex in outline for n in vertex))),
            )
        )


def _triangles(dice: _Dice) -> Iterator[Statement]:
    """Closed solids that cut through one another, each an octahedron with its corners shaken."""
    for _ in range(dice.randint(1, 4)):
        centre = dice.several(3, 100.0, 200.0)
        tips = {
            (axis, way): tuple(
                round(at + dice.between(-25, 25) + way * dice.between(50, 110) * (k == axis), 2)
                for k, at in enumerate(centre)
            )
            for axis in range(3)
            for way in (-1, 1)
        }
        for x, y, z in ((x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)):
            a, b, c = tips[0, x], tips[1, y], tips[2, z]
            colour = (dice.whole(10, 255) for _ in range(3))
            yield Statement("triangle", (*colour, *(a + b + c if x * y * z > 0 else a + c + b)))
    yield Statement("light", (*dice.several(2, -1.0, 1.0), dice.between(-1.0, -0.2)))
