"""Objects, the octree that sorts them, and the scene that holds it all."""

from math import inf, isfinite

from attrs import Factory, field, frozen

from purert.camera import Camera, Size
from purert.conventions import Conventions
from purert.errors import NOWHERE, Place
from purert.physics import BLACK, ORIGIN, WHITE, Colour, Light, Material, Point, length
from purert.shapes import Box, Plane, Shape, Sphere
from purert.shapes.shape import centre_and_half, grow
from purert.shapes.voxel import Voxel, is_in_voxel, midpoint

__all__ = [
    "MARGIN",
    "MAX_OBJECTS",
    "Index",
    "Leaf",
    "Node",
    "Object",
    "OctTree",
    "Scene",
    "Voxel",
    "contains",
    "is_in_voxel",
]

MAX_OBJECTS = 8
# An object counts as this much thicker, times its reach, so that rounding never hides it from a ray.
MARGIN = 1e-9


@frozen
class Object:
    """A shape with a material. `order` is its position in the file, which settles ties."""

    shape: Shape
    material: Material = Factory(Material)
    order: int = 0
    colour: Colour = WHITE  # what `reflect_tint=surface` multiplies by
    place: Place = field(default=NOWHERE, eq=False)
    # Worked out once from the shape: its largest coordinate (at least 1), and a box and a ball
    # (x, y, z, radius²) around it, both with the margin.
    reach: float = field(init=False, eq=False, repr=False)
    box: Box = field(init=False, eq=False, repr=False)
    ball: tuple[float, float, float, float] = field(init=False, eq=False, repr=False)

    @reach.default
    def _reach(self) -> float:
        if isinstance(self.shape, Plane):
            return max(1.0, abs(self.shape.distance))
        (x0, y0, z0), (x1, y1, z1) = self.shape.bounds()
        return max(1.0, -x0, -y0, -z0, x1, y1, z1)

    @box.default
    def _box(self) -> Box:
        return grow(self.shape.bounds(), MARGIN * self.reach)

    @ball.default
    def _ball(self) -> tuple[float, float, float, float]:
        centre, half = centre_and_half(self.box)
        if not isfinite(half[0]):
            return (*ORIGIN, inf)
        radius = half[0] if isinstance(self.shape, Sphere) else length(half)
        return (*centre, radius * radius)


@frozen
class Leaf:
    voxel: Voxel
    objects: tuple[Object, ...]


@frozen
class Node:
    """A voxel split in eight. The children are in the order of their octant index."""

    voxel: Voxel
    children: "tuple[OctTree, ...]"
    middle: Point = field(init=False, eq=False, repr=False)

    @middle.default
    def _middle(self) -> Point:
        return midpoint(self.voxel)


OctTree = Leaf | Node


@frozen
class Index:
    """How rays find objects: most are in a tree, and the `loose` rest are tried by every ray.

    `bounds` is a box around all that is in the tree. The margins cover the rounding of any ray
    that starts within `range` of the origin.
    """

    tree: OctTree
    loose: tuple[Object, ...]
    bounds: Box
    range: float


NO_INDEX = Index(Leaf(Voxel.cube(ORIGIN, 1.0), ()), (), (ORIGIN, ORIGIN), 0.0)


@frozen
class Scene:
    """All that decides a ray-traced picture.

    Until `world.with_octree` gives it an index, every ray tries every object.
    """

    objects: tuple[Object, ...] = ()
    lights: tuple[Light, ...] = ()
    camera: Camera = Factory(Camera)
    size: Size = (300, 300)
    background: Colour = BLACK
    depth: int = 5
    conventions: Conventions = Factory(Conventions)
    show: str = "colour"
    format: str = "cli"
    size_is_free: bool = False  # neither the file nor the user gave a size
    output: str | None = None  # the picture's name, where the file gives one
    place: Place = field(default=NOWHERE, eq=False)
    warnings: tuple[str, ...] = field(default=(), eq=False)
    index: Index = field(default=NO_INDEX, eq=False, repr=False)

    @property
    def tree(self) -> OctTree:
        return self.index.tree


def contains(voxel: Voxel, obj: Object) -> bool:
    """Whether part of an object's surface is in a voxel. In doubt, yes."""
    (x0, y0, z0), (x1, y1, z1) = obj.box
    low, high = voxel.low, voxel.high
    if x0 > high[0] or y0 > high[1] or z0 > high[2] or x1 < low[0] or y1 < low[1] or z1 < low[2]:
        return False
    return obj.shape.touches(grow((voxel.low, voxel.high), MARGIN * obj.reach))
