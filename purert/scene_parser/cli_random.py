"""The `.cli` format's random scenes, in any dialect."""

from collections.abc import Iterator, Mapping

from purert.scene_parser.cli_dialects import Dialect
from purert.scene_parser.dice import Dice, Numbers
from purert.scene_parser.document import Statement


def random_statements(dialect: Dialect, dice: Dice) -> Iterator[Statement]:
    commands = dialect.commands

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
            outline = dice.outline((x, y, z), dialect.most_vertices)
            yield Statement("begin")
            yield from (Statement("vertex", vertex) for vertex in outline)
            yield Statement("end")
        if moved:
            yield Statement("pop")
    yield Statement("write", text="picture.ppm")
