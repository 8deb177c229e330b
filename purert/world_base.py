"""Objects, the octree that sorts them, and the scene that holds it all."""

from collections.abc import Callable, Iterable, Mapping
from math import inf, isfinite
from typing import Any, ClassVar

from attrs import Factory, evolve, field, frozen

from purert.camera import Camera, Size, as_size
from purert.conventions import Conventions
from purert.errors import NOWHERE, Place
from purert.physics import (
    BLACK,
    ORIGIN,
    WHITE,
    Colour,
    Light,
    Material,
    Point,
    Texture,
    Vector,
    add_scaled,
    as_triple,
    dot,
    length,
)
from purert.shapes import Box, Plane, Polygon, Shape, Sphere
from purert.shapes.shape import centre_and_half, grow, overlaps
from purert.shapes.voxel import Voxel, is_in_voxel, midpoint

__all__ = [
    "MARGIN",
    "MAX_OBJECTS",
    "Crossing",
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
    transformed: bool = field(default=False, eq=False)  # by a matrix of the file
    coordinates: tuple[tuple[float, float], ...] = ()  # in its texture, of a triangle's corners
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


def made_of(obj: Object, **changes: Any) -> Object:
    """The object with some of its material changed."""
    return evolve(obj, material=evolve(obj.material, **changes))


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


Crossing = tuple[float, Object]  # when a ray crosses an object


@frozen
class Footprint:
    """How near an object comes to a point, and the slopes between which it shows from there."""

    nearest: float
    left: float
    right: float
    bottom: float
    top: float
    obj: Object


@frozen
class Face:
    """A grid over the slopes at which anything shows. Each cell lists footprints, nearest first."""

    left: float
    right: float
    bottom: float
    top: float
    columns_per_slope: float
    rows_per_slope: float
    rows: tuple[tuple[tuple[Footprint, ...], ...], ...]


DirectionMap = tuple[Face, ...]  # towards +x, -x, +y, -y, +z and -z; see `tracer.direction_map`


@frozen
class Index:
    """How rays find `objects`: most are in a tree, and the `loose` rest are tried by every ray.

    `bounds` is a box around all that is in the tree. The margins cover the rounding of any ray
    that starts within `range` of the origin.
    """

    tree: OctTree
    loose: tuple[Object, ...]
    bounds: Box
    range: float
    objects: tuple[Object, ...] | None = None  # None until a scene takes it
    maps: Mapping[Point | None, DirectionMap] = Factory(dict)
    # Each loose object after its plane, n·p = height, so that a ray that leaves it costs no call.
    sided: tuple[tuple[float, float, float, float, Object], ...] = field(
        init=False, eq=False, repr=False
    )

    @sided.default
    def _sided(self) -> tuple[tuple[float, float, float, float, Object], ...]:
        def plane_of(shape: Shape) -> tuple[float, float, float, float]:
            if isinstance(shape, Polygon) and not shape.warp:
                return (*shape.front, dot(shape.front, shape.vertices[0]))
            # No ray is found to leave the last of these.
            return (*shape.front, shape.distance) if isinstance(shape, Plane) else (*ORIGIN, 1e300)

        return tuple((*plane_of(obj.shape), obj) for obj in self.loose)


NO_INDEX = Index(Leaf(Voxel.cube(ORIGIN, 1.0), ()), (), (ORIGIN, ORIGIN), 0.0, ())


def _objects(given: Iterable[Object]) -> tuple[Object, ...]:
    return tuple(given)


def _lights(given: Iterable[Light]) -> tuple[Light, ...]:
    return tuple(given)


@frozen
class Scene:
    """All that decides a ray-traced picture.

    Until `world.with_octree` gives it an index, every ray tries every object. An index that was
    made for other objects is dropped.
    """

    objects: tuple[Object, ...] = field(default=(), converter=_objects)
    lights: tuple[Light, ...] = field(default=(), converter=_lights)
    camera: Camera = Factory(Camera)
    size: Size = field(default=(300, 300), converter=as_size)
    background: Colour = field(default=BLACK, converter=as_triple)
    depth: int = 5
    conventions: Conventions = Factory(Conventions)
    show: str = "colour"
    format: str = "cli"
    size_is_free: bool = False  # neither the file nor the user gave a size
    output: str | None = None  # the picture's name, where the file gives one
    place: Place = field(default=NOWHERE, eq=False)
    warnings: tuple[str, ...] = field(default=(), eq=False)
    index: Index = field(default=NO_INDEX, eq=False, repr=False)
    exposure: float | None = None  # v, if a channel c becomes 1 - e^(-v·c)
    transparent: bool = False  # where the eye sees nothing
    document: Any = field(default=None, eq=False, repr=False)  # that it was built from, if any
    sky: Colour | None = None  # straight up; the background is then the colour straight down
    left_open: tuple[str, ...] = ()  # conventions that neither the course nor the user has settled
    rays: int = 0  # for each pixel, at random places in it; 0 for one, at its sample point
    scatters: int = 0  # the diffuse bounces that a ray may take, besides its `depth`

    rewiring: tuple[Callable[[Any], Any], ...] = ()  # changes to the tracer's steps, as in a replay
    pipeline: ClassVar[str] = "rays"

    def __attrs_post_init__(self) -> None:
        index = self.index
        if index.objects is self.objects:
            return
        fitting = index if index.objects is None else evolve(NO_INDEX, loose=self.objects)
        object.__setattr__(self, "index", evolve(fitting, objects=self.objects))

    @property
    def is_random(self) -> bool:
        """Whether right programs give different pictures of it."""
        is_blurred = self.camera.lens is not None and self.camera.lens.radius > 0.0
        is_rough = any(obj.material.roughness for obj in self.objects)
        return self.show == "colour" and bool(self.rays or self.scatters or is_blurred or is_rough)

    @property
    def textures(self) -> tuple[Texture, ...]:
        used = (obj.material.texture for obj in self.objects)
        return tuple({each.name: each for each in used if isinstance(each, Texture)}.values())

    @property
    def is_blended(self) -> bool:
        """Whether a pixel may be the mean of several rays, of which only some hit."""
        return self.rays > 1 or self.conventions.samples != 1

    @property
    def tree(self) -> OctTree:
        return self.index.tree


@frozen
class PathScene(Scene):
    """It has no lights but its surfaces. `rays` counts a pixel's paths, and `depth` a path's rays."""

    pipeline: ClassVar[str] = "paths"


def in_order(crossings: Iterable[Crossing]) -> list[Crossing]:
    return sorted(crossings, key=lambda crossing: (crossing[0], crossing[1].order))


def is_opaque_back(obj: Object, origin: Point, direction: Vector, time: float) -> bool:
    """Whether a ray meets an opaque surface from behind."""
    if obj.material.transmit != BLACK:
        return False
    return dot(obj.shape.normal(add_scaled(origin, time, direction)), direction) > 0.0


def contains(voxel: Voxel, obj: Object) -> bool:
    """Whether part of an object's surface is in a voxel. In doubt, yes."""
    box = (voxel.low, voxel.high)
    return overlaps(obj.box, box) and obj.shape.touches(grow(box, MARGIN * obj.reach))
