"""The surfaces that a ray can hit, one to a file. `Shape` says what each of them offers."""

from purert.shapes.cone import Cone
from purert.shapes.cylinder import Cylinder
from purert.shapes.ellipsoid import Ellipsoid
from purert.shapes.patch import Patch
from purert.shapes.plane import Plane
from purert.shapes.polygon import Polygon
from purert.shapes.shape import Box, Shape
from purert.shapes.sphere import Sphere

__all__ = ["Box", "Cone", "Cylinder", "Ellipsoid", "Patch", "Plane", "Polygon", "Shape", "Sphere"]
