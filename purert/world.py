"""Building and searching the octree, and the checks that a scene must pass."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import inf, nextafter
from operator import itemgetter

from attrs import evolve

from purert.conventions import Conventions
from purert.errors import SceneError
from purert.physics import ORIGIN, Point, dot, length, negate, subtract, zero_time
from purert.shapes import Box, Plane, Sphere
from purert.shapes.shape import box_around, grow, longest_side, overlaps
from purert.shapes.voxel import Voxel, is_in_voxel, midpoint
from purert.world_base import (
    MARGIN,
    MAX_OBJECTS,
    Index,
    Leaf,
    Node,
    Object,
    OctTree,
    Scene,
    contains,
)

# Splitting lists an object in several leaves. It stops before the lists, all together, are longer
# than the larger of these, which keeps time and memory in proportion whatever the scene.
COPIES_PER_OBJECT = 24
COPIES_IN_ANY_TREE = 60_000
# Objects that a voxel this many times smaller than any of them has not parted do meet in it.
FINEST_SPLIT = 64.0


def get_octant_index(point: Point, voxel: Voxel) -> int:
    """x + 2y + 4z, where each is 1 if the point is in the upper half on that axis."""
    (x, y, z), (mx, my, mz) = point, midpoint(voxel)
    return (x >= mx) + 2 * (y >= my) + 4 * (z >= mz)


def get_octants(voxel: Voxel) -> tuple[Voxel, ...]:
    """The eight voxels that tile a voxel, in the order of their index."""
    xs, ys, zs = (
        ((low, middle), (middle, high))
        for low, middle, high in zip(voxel.low, midpoint(voxel), voxel.high, strict=True)
    )
    return tuple(
        [Voxel((x0, y0, z0), (x1, y1, z1)) for z0, z1 in zs for y0, y1 in ys for x0, x1 in xs]
    )


def leaves(tree: OctTree) -> Iterator[Leaf]:
    if isinstance(tree, Leaf):
        yield tree
    else:
        for child in tree.children:
            yield from leaves(child)


def find_min_size(tree: OctTree) -> float:
    """The edge of the smallest leaf."""
    return min(leaf.voxel.size for leaf in leaves(tree))


def get_leaf_containing(point: Point, scene: Scene) -> Leaf:
    """The leaf that holds a point. Beyond the root, it is a leaf of just that point."""
    tree = scene.tree
    if not is_in_voxel(point, tree.voxel):
        x, y, z = (nextafter(coordinate, inf) for coordinate in point)
        tree = Leaf(Voxel(point, (x, y, z)), ())
    while isinstance(tree, Node):
        tree = tree.children[get_octant_index(point, tree.voxel)]
    return with_loose_objects(tree, scene)


def with_loose_objects(leaf: Leaf, scene: Scene) -> Leaf:
    """A leaf with all that its voxel contains, also of what the index keeps beside the tree."""
    listed = set(map(id, leaf.objects))
    more = [obj for obj in scene.index.loose if id(obj) not in listed and contains(leaf.voxel, obj)]
    if not more:
        return leaf
    return Leaf(leaf.voxel, tuple(sorted((*leaf.objects, *more), key=lambda obj: obj.order)))


def get_region_beyond(point: Point, scene: Scene) -> Leaf:
    """The root's faces cut the space around it into 26 endless boxes; this one holds the point."""
    root = scene.tree.voxel
    (x0, x1), (y0, y1), (z0, z1) = (
        (-inf, low) if at < low else (low, high) if at < high else (high, inf)
        for at, low, high in zip(point, root.low, root.high, strict=True)
    )
    return Leaf(Voxel((x0, y0, z0), (x1, y1, z1)), scene.index.loose)


def mk_oct_tree(voxel: Voxel, objects: Sequence[Object]) -> OctTree:
    """Split a voxel until no leaf holds more than MAX_OBJECTS, or splitting no longer helps."""
    inside = [obj for obj in objects if contains(voxel, obj)]
    return _split(voxel, inside, max(COPIES_PER_OBJECT * len(inside), COPIES_IN_ANY_TREE))


def _split(voxel: Voxel, objects: list[Object], allowance: float) -> OctTree:
    if len(objects) <= MAX_OBJECTS or _inseparable(voxel, objects):
        return Leaf(voxel, tuple(objects))
    octants = get_octants(voxel)
    shares = _share_out(objects, octants)
    copies = sum(map(len, shares))
    if not 0 < copies <= allowance:
        return Leaf(voxel, tuple(objects))
    children = [
        _split(octant, share, allowance * len(share) / copies)
        for octant, share in zip(octants, shares, strict=True)
    ]
    return Node(voxel, tuple(children))


def _inseparable(voxel: Voxel, objects: list[Object]) -> bool:
    """Whether the objects are one shape many times over, or all dwarf the voxel."""
    if all(obj.shape == objects[0].shape for obj in objects):
        return True
    finest = FINEST_SPLIT * voxel.size
    return all(finest < min(longest_side(obj.box), obj.reach) for obj in objects)


def _share_out(objects: list[Object], octants: tuple[Voxel, ...]) -> list[list[Object]]:
    """The objects that each octant contains, given that their parent contains them all."""
    mx, my, mz = octants[0].high
    shares: list[list[Object]] = [[] for _ in octants]
    for obj in objects:
        (x0, y0, z0), (x1, y1, z1) = obj.box
        first = (x0 >= mx) + 2 * (y0 >= my) + 4 * (z0 >= mz)
        last = (x1 >= mx) + 2 * (y1 >= my) + 4 * (z1 >= mz)
        if first == last:
            shares[first].append(obj)
            continue
        for index in range(first, last + 1):
            if index & first == first and index | last == last:
                octant = octants[index]
                if obj.shape.touches(grow((octant.low, octant.high), MARGIN * obj.reach)):
                    shares[index].append(obj)
    return shares


def with_octree(scene: Scene) -> Scene:
    """The same scene, with an index that lets a ray pass over most objects."""
    loose, held = _set_aside_giants(scene.objects)
    bounds = _box_of(held) if held else (ORIGIN, ORIGIN)
    root = Voxel.cube(bounds[0], (1.0 + MARGIN) * longest_side(bounds) or 1.0)
    # The margin is a million times what a float of the same size can lose to rounding, and more.
    trusted = 1e6 * min((obj.reach for obj in held), default=inf)
    index = Index(mk_oct_tree(root, held), tuple(loose), bounds, trusted, scene.objects)
    return evolve(scene, index=index)


def indexed(scene: Scene) -> Scene:
    """The scene with an octree: the one that it has, or else a new one."""
    return scene if scene.index.range else with_octree(scene)


def _set_aside_giants(objects: Sequence[Object]) -> tuple[list[Object], list[Object]]:
    """Part the planes, and a few objects that dwarf all the others, from the rest.

    A floor in the tree would swell the root, and every ray would pay for the extra levels.
    """
    by_size = sorted(objects, key=lambda obj: longest_side(obj.box), reverse=True)
    giants = planes = sum(isinstance(obj.shape, Plane) for obj in objects)
    if (most := min(MAX_OBJECTS, len(objects) - planes - 2)) > 0:
        rest = _box_of(by_size[planes + most :])
        for last in reversed(range(planes, planes + most)):
            if longest_side(by_size[last].box) > 2.0 * longest_side(rest):
                giants = last + 1
                break
            rest = box_around((*rest, *by_size[last].box))
    return by_size[:giants], by_size[giants:]


def _box_of(objects: Sequence[Object]) -> Box:
    (x0, y0, z0), (x1, y1, z1) = objects[0].box
    for obj in objects:
        (a, b, c), (d, e, f) = obj.box
        if a < x0 or b < y0 or c < z0 or d > x1 or e > y1 or f > z1:
            x0, y0, z0 = min(x0, a), min(y0, b), min(z0, c)
            x1, y1, z1 = max(x1, d), max(y1, e), max(z1, f)
    return (x0, y0, z0), (x1, y1, z1)


def with_conventions(scene: Scene, conventions: Conventions) -> Scene:
    """The scene under other conventions. `look` and `plane_sign` move things."""
    changed = evolve(scene, conventions=conventions)
    if conventions.look != scene.conventions.look:
        changed = evolve(changed, camera=evolve(scene.camera, forward=negate(scene.camera.forward)))
    if conventions.default_depth not in ("course", scene.conventions.default_depth):
        changed = evolve(changed, depth=int(conventions.default_depth))
    if conventions.plane_sign != scene.conventions.plane_sign:
        moved = {id(obj): _across_origin(obj) for obj in scene.objects}
        objects = tuple(moved[id(obj)] for obj in scene.objects)
        loose = tuple(moved[id(obj)] for obj in scene.index.loose)
        index = evolve(scene.index, loose=loose, objects=objects)
        changed = evolve(changed, objects=objects, index=index)
    return changed


def _across_origin(obj: Object) -> Object:
    if isinstance(obj.shape, Plane):
        return evolve(obj, shape=Plane(obj.shape.front, -obj.shape.distance))
    return obj


def check_scene(scene: Scene) -> None:
    """Raise SceneError if the eye or a light is inside or on a sphere, or on a plane."""
    points = [scene.camera.eye, *(light.position for light in scene.lights)]
    names = ["the eye", *(f"the light of line {light.place.line}" for light in scene.lights)]
    distinct = list(dict.fromkeys(points))
    by_axis = [sorted(distinct, key=itemgetter(axis)) for axis in range(3)]
    coordinates = [[point[axis] for point in by_axis[axis]] for axis in range(3)]
    around = box_around(points)
    for obj in (obj for obj in scene.objects if overlaps(obj.box, around)):
        # Only the points between the object's sides are tried, along the axis that has the fewest.
        spans = [
            range(bisect_left(along, low), bisect_right(along, high))
            for along, low, high in zip(coordinates, *obj.box, strict=True)
        ]
        axis = min(range(3), key=lambda axis: len(spans[axis]))
        for point in (by_axis[axis][at] for at in spans[axis]):
            if where := _overlap(point, obj):
                x, y, z = point
                raise SceneError(
                    obj.place,
                    f"{names[points.index(point)]}, at ({x:g}, {y:g}, {z:g}), is {where}; "
                    "expected it clear of every object",
                )


def _overlap(point: Point, obj: Object) -> str:
    match obj.shape:
        case Sphere(centre, radius):
            gap, where = length(subtract(point, centre)) - radius, "inside or on this sphere"
        case Plane(front, distance):
            gap, where = abs(dot(front, point) - distance), "on this plane"
        case _:
            return ""
    return where if gap <= zero_time(point, obj.reach) else ""
