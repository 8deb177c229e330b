"""The triangle pipeline. Each step is a function of immutable values, in the order of the steps.

Space has x to the right, y down and z away from the viewer. Colours run from 0 to 255.
"""

from purert.zbuffer.edge_lists import EdgeList, edge_list
from purert.zbuffer.fill import NOTHING, ZBuffer, fill
from purert.zbuffer.geometry import face_normal, fit, is_hidden, place, rotate
from purert.zbuffer.lighting import light_level, shade, vertex_normals
from purert.zbuffer.model import DistantLight, Placement, Triangle, TriangleScene

__all__ = [
    "NOTHING",
    "DistantLight",
    "EdgeList",
    "Placement",
    "Triangle",
    "TriangleScene",
    "ZBuffer",
    "edge_list",
    "face_normal",
    "fill",
    "fit",
    "is_hidden",
    "light_level",
    "place",
    "rotate",
    "shade",
    "vertex_normals",
]
