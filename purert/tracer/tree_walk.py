"""Walking a ray through the octree, front to back. This is the renderer's innermost loop."""

from collections.abc import Callable
from math import sqrt

from attrs import evolve

from purert.physics import DOUBLE_RES, ROUNDING_SHARE, Point, Vector, magnitude
from purert.world_base import Crossing, Index, Node, Object

# Given a crossing's time and object, and the ray's origin, direction and t_min: the latest time
# that is still of interest. None passes the crossing over, and a negative time makes it the only one.
Rule = Callable[[float, Object, Point, Vector, float], float | None]


def search_tree(
    index: Index, origin: Point, direction: Vector, t_min: float, t_max: float, rule: Rule
) -> list[Crossing]:
    """A ray's crossings in no order: all that the rule wants, and perhaps some later ones."""
    found = []
    ox, oy, oz = origin
    dx, dy, dz = direction
    astray = t_min > DOUBLE_RES * index.range and magnitude(origin) >= index.range
    for nx, ny, nz, height, obj in (
        evolve(index, loose=index.objects or ()).sided if astray else index.sided
    ):
        gap = height - (nx * ox + ny * oy + nz * oz)
        if abs(gap) <= ROUNDING_SHARE * t_min or gap * (nx * dx + ny * dy + nz * dz) < 0.0:
            continue
        for time in obj.shape.crossings(origin, direction, t_min, t_max):
            if (latest := rule(time, obj, origin, direction, t_min)) is not None:
                if latest < 0.0:
                    return [(time, obj)]
                found.append((time, obj))
                if latest < t_max:
                    t_max = latest
    if astray:
        return found

    # Cut the ray down to the part within the tree's bounds. 1e-300 stands in for a zero
    # component, so that no division fails. `first` is the octant that the ray would meet first,
    # and `past_x` what passing the middle plane across x adds to it.
    (x0, y0, z0), (x1, y1, z1) = index.bounds
    per_x, per_y, per_z = 1.0 / (dx or 1e-300), 1.0 / (dy or 1e-300), 1.0 / (dz or 1e-300)
    first, past_x, past_y, past_z = 0, 1, 2, 4
    if dx < 0.0:
        x0, x1, first, past_x = x1, x0, 1, -1
    if dy < 0.0:
        y0, y1, first, past_y = y1, y0, first + 2, -2
    if dz < 0.0:
        z0, z1, first, past_z = z1, z0, first + 4, -4
    enter, leave = 0.0, t_max + t_min
    if (time := (x0 - ox) * per_x) > enter:
        enter = time
    if (time := (x1 - ox) * per_x) < leave:
        leave = time
    if (time := (y0 - oy) * per_y) > enter:
        enter = time
    if (time := (y1 - oy) * per_y) < leave:
        leave = time
    if (time := (z0 - oz) * per_z) > enter:
        enter = time
    if (time := (z1 - oz) * per_z) < leave:
        leave = time
    if enter > leave:
        return found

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
                if u * u + v * v <= radius_squared and (key := id(obj)) not in seen:
                    seen.add(key)
                    for time in obj.shape.crossings(origin, direction, t_min, t_max):
                        if (latest := rule(time, obj, origin, direction, t_min)) is not None:
                            if latest < 0.0:
                                return [(time, obj)]
                            found.append((time, obj))
                            if latest < t_max:
                                t_max = latest
        if not later or t_max + t_min < leave:
            return found
        enter = leave
        tree, leave = later.pop()
