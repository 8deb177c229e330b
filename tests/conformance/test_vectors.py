import json
import runpy

import pytest
from attrs import asdict

from purert import physics, ray_trace, world, zbuffer
from purert.camera import Camera, eye_directions
from purert.conventions import Conventions
from purert.physics import Light, Material, Ray, Spot
from purert.ppm_writer import Image, write_ppm
from purert.shapes import Plane, Sphere
from purert.tracer import shading
from purert.world_base import MAX_OBJECTS, Index, Leaf, Node, Object, Scene, Voxel
from tests.support.corpus import ROOT
from tests.support.scenes import SURFACE, from_text, numbered

FILE = ROOT / "golden" / "vectors.json"
VECTORS = json.loads(FILE.read_text())
UNIT = Sphere((0.0, 0.0, 0.0), 1.0)


def read(key, value):
    """An input, as purert takes it."""
    match key, value:
        case "voxel", _:
            return Voxel.cube(tuple(value["corner"]), value["size"])
        case "tree", {"children": children}:
            return Node(read("voxel", value["voxel"]), tuple(read("tree", c) for c in children))
        case "tree", _:
            objects = tuple(Object(UNIT, order=number) for number in value["objects"])
            return Leaf(read("voxel", value["voxel"]), objects)
        case "objects", _:
            return numbered(read("shape", shape) for shape in value)
        case "shape", {"shape": "sphere"}:
            return Sphere(tuple(value["centre"]), value["radius"])
        case "shape", _:
            return Plane(tuple(value["normal"]), value["distance"])
        case "ray", _:
            return Ray(tuple(value["origin"]), tuple(value["direction"]))
        case _, list():
            return tuple(read("", part) for part in value)
    return value


def written(value):
    match value:
        case Voxel():
            return {"corner": value.low, "size": value.size}
        case Node():
            return {"voxel": written(value.voxel), "children": written(value.children)}
        case Leaf():
            return {"voxel": written(value.voxel), "objects": [o.order for o in value.objects]}
        case (Object() as obj, time, normal):
            return {"object": obj.order, "time": time, "normal": normal}
        case tuple() | list():
            return [written(part) for part in value]
    return value


def scene_of(tree, objects=()):
    """As purert builds it: planes stay outside the tree, since they reach beyond any voxel."""
    planes = tuple(obj for obj in objects if isinstance(obj.shape, Plane))
    return Scene(objects, index=Index(tree, planes, (tree.voxel.low, tree.voxel.high), 1e6))


def first_intersect(objects, voxel, ray):
    scene = scene_of(world.mk_oct_tree(voxel, objects), objects)
    return ray_trace.first_intersect(scene, world.get_leaf_containing(ray.origin, scene), ray)


def ppm(size, columns):
    write_ppm("a.ppm", Image.from_columns(size, columns))
    with open("a.ppm", "rb") as file:
        header = b"".join(file.readline() for _ in range(3))
        return {"header": header.decode().split(), "raster": list(file.read())}


def edge_list(corners):
    edges = zbuffer.edge_list(corners)
    pairs = enumerate(zip(edges.left, edges.right, strict=True), edges.first_row)
    return [{"row": row, "left": left, "right": right} for row, (left, right) in pairs]


def highlight(kind, direction, normal, toLight, shine):
    hit = shading.Hit(None, Material(shine=shine), (0, 0, 0), normal, direction, True, 0.0)
    scene = Scene(conventions=Conventions(highlight=kind))
    return shading.highlight_factor(scene, hit, toLight)


def after(commands, line):
    lines = [" ".join(map(str, command)) for command in (*commands, line)]
    return from_text(SURFACE + "\n".join(lines), "a.cli")


def matrix_stack(commands, point):
    return after(commands, ("light", *point)).lights[0].position


def transformed_normal(commands, point):
    (obj,) = after(commands, ("sphere", 0, 0, 0, 1)).objects
    return obj.shape.normal(matrix_stack(commands, point))


FUNCTIONS = {
    "eyeRay": lambda fov, size, column, row: eye_directions(
        Camera(fov), size, Conventions(), [column], row
    )[0],
    "mirror": physics.mirror,
    "refract": physics.refract,
    "spot": lambda toLight, **spot: shading.spot_factor(Spot(**spot), toLight, Conventions()),
    "highlight": highlight,
    "matrixStack": matrix_stack,
    "transformedNormal": transformed_normal,
    "getOctantIndex": world.get_octant_index,
    "getOctants": world.get_octants,
    "mkOctTree": world.mk_oct_tree,
    "findMinSize": world.find_min_size,
    "getLeafContaining": lambda point, tree: world.get_leaf_containing(point, scene_of(tree)),
    "intersectsInVoxel": ray_trace.intersects_in_voxel,
    "firstIntersect": first_intersect,
    "checkShadowIntersect": lambda objects, voxel, point, light, ray: (
        ray_trace.check_shadow_intersect(
            scene_of(world.mk_oct_tree(voxel, objects), objects), point, Light(light), ray
        )
    ),
    "writePpm": ppm,
    "rotate": lambda point, degrees: zbuffer.rotate(point, *degrees),
    "fit": lambda points, size: asdict(zbuffer.fit(points, size)),
    "place": lambda point, placement: zbuffer.place(point, zbuffer.Placement(**placement)),
    "isHidden": zbuffer.is_hidden,
    "shade": lambda lights, **rest: zbuffer.shade(
        lights=[zbuffer.DistantLight(**light) for light in lights], **rest
    ),
    "vertexNormals": zbuffer.vertex_normals,
    "edgeList": edge_list,
    "fill": lambda triangles, size: (
        zbuffer.fill(
            zbuffer.ZBuffer.empty(size[0], range(size[1])),
            enumerate(map(zbuffer.edge_list, triangles)),
        ).labels
    ),
}


def near(expected):
    match expected:
        case dict():
            return {key: near(part) for key, part in expected.items()}
        case list():
            return [near(part) for part in expected]
        case float() | int() if not isinstance(expected, bool):
            return pytest.approx(expected, abs=VECTORS["tolerance"])
    return expected


@pytest.mark.parametrize("name", VECTORS["functions"])
def test_purert_gives_every_answer(name, folder):
    for case in VECTORS["functions"][name]:
        answer = FUNCTIONS[name](**{key: read(key, value) for key, value in case["input"].items()})
        assert json.loads(json.dumps(written(answer))) == near(case["expected"]), case["note"]


def test_the_file_is_what_exact_arithmetic_derives():
    assert runpy.run_path(str(ROOT / "golden" / "derive_vectors.py"))["text"]() == FILE.read_text()
    assert (VECTORS["version"], VECTORS["maxObjects"]) == (1, MAX_OBJECTS)
    assert set(VECTORS["functions"]) == set(FUNCTIONS)
