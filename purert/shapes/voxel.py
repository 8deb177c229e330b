"""The half-open cube that the octree is made of."""

from typing import Self

from attrs import frozen

from purert.physics import Point


@frozen
class Voxel:
    """The points p with low <= p < high on every axis.

    Both corners are stored, so that neighbours share a face exactly. With a corner and a size,
    rounding would leave points that belong to neither.
    """

    low: Point
    high: Point

    @classmethod
    def cube(cls, corner: Point, size: float) -> Self:
        """The handout's form: the lowest corner and the length of an edge."""
        x, y, z = corner
        return cls(corner, (x + size, y + size, z + size))

    @property
    def size(self) -> float:
        return self.high[0] - self.low[0]


def is_in_voxel(point: Point, voxel: Voxel) -> bool:
    (x, y, z), low, high = point, voxel.low, voxel.high
    return low[0] <= x < high[0] and low[1] <= y < high[1] and low[2] <= z < high[2]


def midpoint(voxel: Voxel) -> Point:
    """The corner that all eight octants share."""
    (x0, y0, z0), (x1, y1, z1) = voxel.low, voxel.high
    return (_halfway(x0, x1), _halfway(y0, y1), _halfway(z0, z1))


def _halfway(low: float, high: float) -> float:
    # Halving first cannot overflow, but it can round out of range among the tiniest floats.
    middle = low / 2.0 + high / 2.0
    return middle if low <= middle <= high else low
