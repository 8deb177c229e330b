"""Walking a ray through the octree, front to back. This is the renderer's innermost loop."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, sqrt

from purert.physics import DOUBLE_RES, Point, Vector, magnitude
from purert.world_base import Index, Node, Object, Scene

# Some objects, and a time before which no object of a later batch is crossed.
Batch = tuple[Sequence[Object], float]


def candidates(
    scene: Scene, origin: Point, direction: Vector, zero: float, before: float
) -> Iterable[Batch]:
    """The objects that a ray may cross up to time `before`, each once, and the nearest first."""
    index = scene.index
    if zero > DOUBLE_RES * index.range and magnitude(origin) >= index.range:
        return ((scene.objects, inf),)

    # Cut the ray down to the part within the tree's bounds, an axis at a time: most rays miss.
    # 1e-300 stands in for a zero component, so that no division fails.
    ox, oy, oz = origin
    dx, dy, dz = direction
    (x0, y0, z0), (x1, y1, z1) = index.bounds
    per_x = 1.0 / (dx or 1e-300)
    per_y = 1.0 / (dy or 1e-300)
    if dx < 0.0:
        x0, x1 = x1, x0
    if dy < 0.0:
        y0, y1 = y1, y0
    enter = (x0 - ox) * per_x
    leave = (x1 - ox) * per_x
    if (time := (y0 - oy) * per_y) > enter:
        enter = time
    if (time := (y1 - oy) * per_y) < leave:
        leave = time
    if enter <= leave:
        per_z = 1.0 / (dz or 1e-300)
        if dz < 0.0:
            z0, z1 = z1, z0
        if (time := (z0 - oz) * per_z) > enter:
            enter = time
        if (time := (z1 - oz) * per_z) < leave:
            leave = time
        if enter < 0.0:
            enter = 0.0
        if leave > before:
            leave = before
        if enter <= leave:
            return _walk(index, ox, oy, oz, dx, dy, dz, per_x, per_y, per_z, enter, leave)
    return ((index.loose, inf),)


def _walk(
    index: Index,
    ox: float, oy: float, oz: float,
    dx: float, dy: float, dz: float,
    per_x: float, per_y: float, per_z: float,
    enter: float, leave: float,
) -> Iterator[Batch]:  # fmt: skip
    """The batches of the leaves that a ray passes between times `enter` and `leave`."""
    # The octant that the ray would meet first, and what passing each middle plane adds to it.
    first, past_x, past_y, past_z = 0, 1, 2, 4
    if dx < 0.0:
        first, past_x = 1, -1
    if dy < 0.0:
        first, past_y = first + 2, -2
    if dz < 0.0:
        first, past_z = first + 4, -4
    # Two unit axes square to the ray, u and v, measure how far it passes from an object's ball.
    vz = sqrt(dx * dx + dy * dy)
    ux, uy = (-dy / vz, dx / vz) if vz > 1e-100 else (1.0, 0.0)
    vx, vy = -dz * uy, dz * ux
    ray_u, ray_v = ox * ux + oy * uy, ox * vx + oy * vy + oz * vz

    if index.loose:
        yield index.loose, enter
    tree = index.tree
    later = []
    seen = set()
    batch = []
    while True:
        # Go down to the leaf that the ray is in just after `enter`, and note the rest for later.
        while type(tree) is Node:
            mx, my, mz = tree.middle
            octant = first
            until = leave
            if (time := (mx - ox) * per_x) <= enter:
                octant += past_x
            elif time < until:
                until = time
            if (time := (my - oy) * per_y) <= enter:
                octant += past_y
            elif time < until:
                until = time
            if (time := (mz - oz) * per_z) <= enter:
                octant += past_z
            elif time < until:
                until = time
            if until < leave:
                later.append((tree, leave))
                leave = until
            tree = tree.children[octant]

        for obj in tree.objects:  # type: ignore[union-attr]  # the loop above ends on a leaf
            x, y, z, radius_squared = obj.ball
            u = x * ux + y * uy - ray_u
            if u * u <= radius_squared:
                v = x * vx + y * vy + z * vz - ray_v
                if u * u + v * v <= radius_squared and id(obj) not in seen:
                    seen.add(id(obj))
                    batch.append(obj)
        if batch:
            yield batch, leave
            batch = []
        if not later:
            return
        enter = leave
        tree, leave = later.pop()
