"""Which objects lie along a ray, nearest first. This is the renderer's innermost loop."""

from collections.abc import Iterator, Sequence
from math import inf, sqrt

from purert.physics import DOUBLE_RES, Point, Vector, magnitude
from purert.world_base import Node, Object, Scene

_TINY = 1e-300  # stands in for a zero component, so that no division fails


def candidates(
    scene: Scene, origin: Point, direction: Vector, zero: float, before: float
) -> Iterator[tuple[Sequence[Object], float]]:
    """Batches of the objects that a ray may cross up to time `before`, each object once.

    With each batch comes a time: no object of a later batch is crossed before it.
    """
    index = scene.index
    if zero > DOUBLE_RES * index.range and magnitude(origin) >= index.range:
        yield scene.objects, inf
        return
    if index.loose:
        yield index.loose, 0.0

    # Cut the ray down to the part within the bounds. `flip` is the octant that it would meet first.
    ox, oy, oz = origin
    dx, dy, dz = direction
    (x0, y0, z0), (x1, y1, z1) = index.bounds
    per_x, per_y, per_z = 1.0 / (dx or _TINY), 1.0 / (dy or _TINY), 1.0 / (dz or _TINY)
    flip = 0
    if dx < 0.0:
        x0, x1, flip = x1, x0, 1
    if dy < 0.0:
        y0, y1, flip = y1, y0, flip + 2
    if dz < 0.0:
        z0, z1, flip = z1, z0, flip + 4
    enter, leave = 0.0, before
    if (time := (x0 - ox) * per_x) > enter:
        enter = time
    if (time := (y0 - oy) * per_y) > enter:
        enter = time
    if (time := (z0 - oz) * per_z) > enter:
        enter = time
    if (time := (x1 - ox) * per_x) < leave:
        leave = time
    if (time := (y1 - oy) * per_y) < leave:
        leave = time
    if (time := (z1 - oz) * per_z) < leave:
        leave = time
    if enter > leave:
        return

    # Two unit axes square to the ray, u and v, measure how far it passes from an object's ball.
    vz = sqrt(dx * dx + dy * dy)
    ux, uy = (-dy / vz, dx / vz) if vz > 1e-100 else (1.0, 0.0)
    vx, vy = -dz * uy, dz * ux
    ray_u, ray_v = ox * ux + oy * uy, ox * vx + oy * vy + oz * vz

    tree = index.tree
    later = []
    seen = set()
    while True:
        # Go down to the leaf that the ray is in just after `enter`, and note the rest for later.
        while type(tree) is Node:
            mx, my, mz = tree.middle
            octant, until = flip, leave
            if (time := (mx - ox) * per_x) <= enter:
                octant ^= 1
            elif time < until:
                until = time
            if (time := (my - oy) * per_y) <= enter:
                octant ^= 2
            elif time < until:
                until = time
            if (time := (mz - oz) * per_z) <= enter:
                octant ^= 4
            elif time < until:
                until = time
            if until < leave:
                later.append((tree, leave))
                leave = until
            tree = tree.children[octant]

        batch = []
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
        if not later:
            return
        enter = leave
        tree, leave = later.pop()
