"""The parts of a rule's scenes: seeded numbers in general position, and whatever the program can draw.

The eye is at the origin and looks along -z. Shading is judged at one spot, straight ahead.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from math import cos, radians, sin, tau
from typing import Any

from attrs import evolve

from purert.camera import Camera
from purert.conventions import Conventions
from purert.physics import (
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Vector,
    add_scaled,
    as_triple,
    cross,
    dot,
    mirror,
    negate,
    normalise,
    scale,
    subtract,
)
from purert.scene_parser import build_scenes, made_up
from purert.scene_parser.dice import Dice
from purert.scene_parser.document import Document
from purert.scene_parser.expressing import ratio, resized
from purert.scene_parser.format import AnyScene, Format
from purert.shapes import Plane, Polygon, Shape, Sphere
from purert.world import with_conventions
from purert.world_base import Object, Scene, made_of

TOWARDS_EYE: Vector = (0.0, 0.0, 1.0)
NARROW = 6.28  # degrees. Even a program that takes them for radians has a narrow lens.
SHAPES = ("sphere", "triangle", "plane")
LIGHTS = ("distant-light", "point-light")
PAINTS = ("background", "ambient", "lit")  # what can make a shape show
# The rules whose outcome decides what later scenes are made of.
PARTS = frozenset(
    (
        *("background", "ambient", "bytes", "alpha", "diffuse", *LIGHTS, *SHAPES),
        *(f"{shape}-{part}" for shape in SHAPES for part in ("normal", "outline")),
    )
)
NEAR = 0.25  # where light fades by the distance, scenes are made so much smaller


class Setup(Dice):
    """A scene is made of the parts that its `cell` names, or else of those that the program has.

    `asked` has the rules that are to be tried. `works` has the parts among them that hold and, as
    "shown-" and a word, all that stands in a cell which has passed.
    """

    def __init__(
        self,
        format: Format,
        seed: str,
        asked: Collection[str],
        works: Collection[str],
        cell: Sequence[str],
        conventions: Conventions,
    ) -> None:
        super().__init__(seed)
        self.format, self.asked, self.works, self.cell = format, asked, works, cell
        self.conventions = conventions
        # Where the lens is an elective, the eye comes near the surface instead.
        self.has_lens = not self.has("CAMERA_IN_STEPS")
        self.point = (0.0, 0.0, -self.between(3.0, 4.5) if self.has_lens else -0.5)
        self.radius, self.reach = self.between(1.6, 2.6), self.between(3.0, 6.0)
        self.colour, self.other_colour = self.hue(), self.hue()
        while max(map(abs, subtract(self.colour, self.other_colour))) < 0.25:
            self.other_colour = self.hue()
        self.glow = self.triple(0.91, 0.99)  # the ambient light, in a format that has one
        while True:
            self.normal = self.tilted(TOWARDS_EYE, 18, 32)
            self.mirrored = mirror(negate(TOWARDS_EYE), self.normal)
            self.to_light = self.tilted(self.mirrored, 15, 35)
            is_aslant = self.to_light[2] < 0.8 and 0.5 < dot(self.normal, self.to_light) < 0.9
            if is_aslant and _is_general(self.normal) and _is_general(self.to_light):
                break

    def has(self, word: str) -> bool:
        return word in self.format.vocabulary

    def pick(self, *parts: str) -> str:
        """A part that is no rule, such as `lit`, is taken only if no rule before it holds."""
        named = (each for each in parts if each in self.cell)
        sound = (each for each in parts if each in self.works or each not in PARTS)
        return next(chain(named, sound, (each for each in parts if each in self.asked), parts))

    def lit_shape(self, *kinds: str) -> str:
        return self.pick(*(f"{kind}-normal" for kind in kinds)).removesuffix("-normal")

    def hue(self) -> Colour:
        """Three channels that cannot be taken for one another."""
        parts = [self.between(0.3, 0.42), self.between(0.53, 0.65), self.between(0.76, 0.88)]
        self.shuffle(parts)
        return as_triple(parts)

    def across(self, axis: Vector) -> Vector:
        """A unit vector square to this one."""
        first, angle = normalise(cross(axis, (0.48, 0.6, 0.64))), self.uniform(0.0, tau)
        return add_scaled(scale(cos(angle), first), sin(angle), cross(axis, first))

    def tilted(self, axis: Vector, least: float, most: float) -> Vector:
        angle = radians(self.uniform(least, most))
        return add_scaled(scale(cos(angle), axis), sin(angle), self.across(axis))

    def along(self, way: Vector, distance: float) -> Point:
        return add_scaled(self.point, distance, way)

    def surface(
        self,
        kind: str = "",
        point: Point | None = None,
        normal: Vector | None = None,
        size: float = 0.0,
    ) -> Shape:
        """A shape through a point, with its front that way; by default, through the spot."""
        kind = kind or self.lit_shape(*SHAPES)

        point, normal, size = point or self.point, normal or self.normal, size or self.radius
        if kind == "sphere":
            return Sphere(add_scaled(point, -size, normal), size)
        if kind == "plane":
            return Plane(normal, dot(normal, point))
        first = self.across(normal)
        angles = (tau * (k + self.uniform(-0.1, 0.1)) / 3 for k in range(3))
        spokes = (add_scaled(scale(cos(a), first), sin(a), cross(normal, first)) for a in angles)
        return Polygon.through(
            [add_scaled(point, size * self.uniform(0.8, 1.1), way) for way in spokes]
        )

    def light(
        self,
        colour: Colour = WHITE,
        way: Vector | None = None,
        reach: float = 0.0,
        kind: str = "",
        at: Point | None = None,
    ) -> Light:
        """One that arrives at the spot with this colour. By default it is of a kind that works."""
        kind = kind or self.pick(*(LIGHTS if self.has("INVERSE_SQUARE") else LIGHTS[::-1]))
        way, reach = way or self.to_light, reach or self.reach

        if kind == "distant-light":
            return Light(way, colour, distant=True)
        place = add_scaled(at or self.point, reach, way)
        if self.has("INVERSE_SQUARE"):
            return Light(place, scale(reach * reach, colour), attenuation=(0.0, 0.0, 1.0))
        return Light(place, colour)

    def headlight(self, colour: Colour = WHITE) -> Light:
        return self.light(colour, TOWARDS_EYE, 0.1 - self.point[2])

    def matte(self, shape: Shape, colour: Colour | None = None, **more: Any) -> Object:

        return Object(shape, Material(diffuse=colour or self.colour, **more))

    def glowing(self, shape: Shape, colour: Colour, glow: Colour | None = None) -> Object:
        """Under `ambient_weight=diffuse` it would be black without a diffuse coefficient."""
        own = ratio(colour, glow or self.glow)
        diffuse = scale(0.9 * self.has("PLANES_BY_DISTANCE"), own)
        return Object(shape, Material(colour, diffuse), colour=own)

    def painted(self, shape: Shape, colour: Colour | None = None) -> Object:
        """In one colour: its ambient term or, if that does not work, lit from straight ahead."""
        if self.pick("ambient", "lit") == "ambient":
            return self.glowing(shape, colour or self.colour)
        return self.matte(shape, colour)

    def flat(self, *objects: Object) -> Scene:
        """A scene of painted objects."""
        return self.scene(
            objects, [self.headlight()] if self.pick("ambient", "lit") == "lit" else []
        )

    def silhouettes(self, *shapes: Shape, wide: bool = False) -> Scene:
        """Shapes that can be told from the background, even if their colours are wrong."""
        shown = (each for each in PAINTS if each in self.cell or f"shown-{each}" in self.works)
        paint = min(shown, key=lambda each: each not in self.cell, default="")
        paint = paint or next(each for each in PAINTS if each in self.asked or each == "lit")
        colour, scene = (0.85, 0.8, 0.75), self.scene((), (), wide)
        if paint == "background":
            return evolve(scene, objects=map(Object, shapes), background=colour)
        if paint == "ambient":
            return evolve(scene, objects=(self.glowing(shape, colour) for shape in shapes))
        objects = [self.matte(shape, colour) for shape in shapes]
        return evolve(scene, objects=objects, lights=[self.headlight()])

    def aside(self) -> Shape:
        return Sphere(
            (self.between(2.5, 3.0), self.between(2.1, 2.4), -self.between(3.1, 3.6)), 0.55
        )

    def head_on(self, colour: Colour) -> Scene:
        """A colour that no arithmetic has touched, by whatever can carry one."""
        paint = self.pick("ambient", "background", "lit", "tinted")
        paint = (
            "ambient"
            if paint == "lit" and "lit" not in self.cell and self.has("AMBIENT")
            else paint
        )
        if paint == "background":
            return evolve(self.scene([Object(self.aside())], []), background=colour)
        shape = self.surface(self.pick(*SHAPES), normal=TOWARDS_EYE)
        if paint == "ambient":
            glow = self.glow if max(colour) < min(self.glow) else WHITE
            return self.scene([self.glowing(shape, colour, glow)], [])
        surface, light = (WHITE, colour) if paint == "tinted" else (colour, WHITE)
        return self.scene([self.matte(shape, surface)], [self.headlight(light)])

    def lit(self, kind: str = "", **more: Any) -> Scene:
        """One matte surface under one white light."""
        return self.scene([self.matte(self.surface(kind), **more)], [self.light()])

    def scene(
        self, objects: Iterable[Object], lights: Iterable[Light], wide: bool = False
    ) -> Scene:
        size = (48, 48) if self.has_lens else (80, 80)
        fov = 90.0 if not self.has_lens else 60.0 if wide else NARROW
        conventions = evolve(self.format.conventions, triangle_word=self.conventions.triangle_word)
        return Scene(
            objects,
            lights,
            Camera(fov),
            (36, 36) if wide else size,
            depth=4,
            conventions=conventions,
        )

    def in_view(self, across: float, up: float, distance: float = 5.0) -> Point:
        """Near a place in a wide picture, whose sides are at -1 and 1."""
        half = distance * (0.577 if self.has_lens else 1.0)
        jitter = self.triple(-0.06, 0.06)
        return (half * (across + jitter[0]), half * (up + jitter[1]), -distance * (1.0 + jitter[2]))

    def document(self, scene: AnyScene, digits: int = 3) -> Document:
        """Written so that the program, with its own conventions, sees what is meant."""
        usual, own, name = self.format.conventions, self.conventions, self.format.name
        if isinstance(scene, Scene) and own.falloff != usual.falloff:
            scene = resized(scene, NEAR)
        document = made_up(scene, name, digits)
        if (own.look, own.plane_sign) == (usual.look, usual.plane_sign):
            return document
        (read,) = build_scenes(document)  # each of the two undoes itself
        assert isinstance(read, Scene)
        return made_up(
            with_conventions(read, evolve(usual, look=own.look, plane_sign=own.plane_sign)),
            name,
            digits,
        )


def _is_general(way: Vector) -> bool:
    """Whether no coordinate could be left out, or taken for another, unseen."""
    return all(abs(a - b) > 0.15 for a, b in combinations((0.0, *way), 2))


def with_objects(scene: Scene, *objects: Object, first: bool = False) -> Scene:
    return evolve(
        scene, objects=(*objects, *scene.objects) if first else (*scene.objects, *objects)
    )


def with_lights(scene: Scene, *lights: Light) -> Scene:
    return evolve(scene, lights=lights)


def with_light(scene: Scene, **changes: Any) -> Scene:
    return with_lights(scene, evolve(scene.lights[0], **changes), *scene.lights[1:])


def with_shape(scene: Scene, shape: Shape) -> Scene:
    return evolve(scene, objects=(evolve(scene.objects[0], shape=shape), *scene.objects[1:]))


def with_material(scene: Scene, **changes: Any) -> Scene:
    """Of the first object."""
    return evolve(scene, objects=(made_of(scene.objects[0], **changes), *scene.objects[1:]))


def alike_but(scene: Scene, shape: Shape) -> Object:
    """Another object of the first one's material, so that no mix-up of materials can matter."""
    return evolve(scene.objects[0], shape=shape)


def grey(level: float) -> Colour:
    return (level, level, level)


def mesh(dice: Dice, cells: int, centre: Point, side: float) -> Iterator[Polygon]:
    """A crumpled square sheet that faces +z, with two triangles to a cell."""
    step = side / cells

    def shaken(*place: float) -> Point:
        return add_scaled(centre, step, as_triple(n + dice.uniform(-0.2, 0.2) for n in place))

    places = product(range(cells + 1), repeat=2)
    corner = {(i, j): shaken(i - cells / 2, j - cells / 2, 0.0) for i, j in places}
    for i, j in product(range(cells), repeat=2):
        yield Polygon.through([corner[i, j], corner[i + 1, j], corner[i + 1, j + 1]])
        yield Polygon.through([corner[i, j], corner[i + 1, j + 1], corner[i, j + 1]])
