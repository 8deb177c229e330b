"""Every name that the docs of release 098137b offer, called with its released arguments."""

import inspect
from importlib import import_module

import attrs
import pytest

import purert
from purert import physics, ppm_writer, ray_trace, scene_parser, shapes, world, world_base, zbuffer
from tests.support.scenes import SCN, TRIANGLES

# The leading parameters of each callable. Later releases may only add ones with defaults.
PARAMETERS = {
    "load_scene": "path settings",
    "load_conventions": "path",
    "render": "scene jobs progress start_method",
    "save_image": "path image",
    "check": "scene picture allow jobs",
    "assert_picture": "scene picture options",
    "explain": "scene x y",
    "Image": "size rows",
    "SceneError": "place problem",
    "Verdict": "image passed pixels scene worst diagnosis choices unexplained notes marking "
    "explain_command",
    "errors.Place": "file line",
    "camera.Camera": "fov eye right up forward",
    "conventions.Conventions": "pixel fov_axis look samples highlight highlight_view falloff "
    "reflect_tint plane_sign spot_cutoff back_faces glass_shadow clamp last_ray rounding gamma "
    "shading ambient intensity",
    "physics.Ray": "origin direction",
    "physics.Light": "position colour spot place",
    "physics.Spot": "direction exponent cutoff",
    "physics.Material": "ambient diffuse highlight reflect transmit shine index",
    "physics.approx_eq": "a b",
    "shapes.Sphere": "centre radius inward",
    "shapes.Plane": "front distance",
    "world_base.Voxel": "low high",
    "world_base.Object": "shape material order colour place",
    "world_base.Leaf": "voxel objects",
    "world_base.Node": "voxel children",
    "world_base.Index": "tree loose bounds range",
    "world_base.Scene": "objects lights camera size background depth conventions show format "
    "size_is_free output place warnings index",
    "world_base.is_in_voxel": "point voxel",
    "world_base.contains": "voxel obj",
    "world.get_octant_index": "point voxel",
    "world.get_octants": "voxel",
    "world.find_min_size": "tree",
    "world.get_leaf_containing": "point scene",
    "world.mk_oct_tree": "voxel objects",
    "world.check_scene": "scene",
    "world.with_octree": "scene",
    "ray_trace.intersects_in_voxel": "objects voxel ray",
    "ray_trace.first_intersect": "scene leaf ray",
    "ray_trace.check_shadow_intersect": "scene point light ray",
    "ppm_writer.write_ppm": "path image",
    "renderer.render": "scene jobs progress start_method",
    "testing.assert_picture": "scene picture options",
    "scene_parser.parse_document": "text file format include",
    "scene_parser.build_scenes": "document",
    "scene_parser.Document": "format statements place warnings",
    "scene_parser.Statement": "keyword numbers text place",
    "zbuffer.rotate": "point about_x about_y",
    "zbuffer.fit": "points size fill",
    "zbuffer.place": "point placement",
    "zbuffer.is_hidden": "corners",
    "zbuffer.shade": "normal reflectance ambient lights",
    "zbuffer.vertex_normals": "triangles",
    "zbuffer.edge_list": "corners pixel rows",
    "zbuffer.fill": "buffer labelled pixel",
    "zbuffer.EdgeList": "first_row left right bottom",
    "zbuffer.ZBuffer": "rows depths labels",
    "zbuffer.Placement": "scale x y",
    "zbuffer.DistantLight": "direction colour",
    "zbuffer.Triangle": "corners reflectance place",
    "zbuffer.TriangleScene": "triangles light more_lights rotation placement size background "
    "conventions show format size_is_free output place warnings",
}


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters_keep_their_names_and_order(name):
    module, _, last = f"purert.{name}".rpartition(".")
    parameters = list(inspect.signature(getattr(import_module(module), last)).parameters.values())
    released = PARAMETERS[name].split()
    assert [p.name for p in parameters[: len(released)]] == released
    added = parameters[len(released) :]
    assert all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in added)


def has(record, names):
    return all(hasattr(record, name) for name in names.split())


def test_the_handouts_functions(folder):
    ball = world_base.Object(shapes.Sphere((0, 0, 5), 1), physics.Material())
    wall = world_base.Object(shapes.Plane((0, 0, -1), -9))
    light = physics.Light((0, 0, 8), (1, 1, 1))
    scene = world.with_octree(world_base.Scene(objects=(ball, wall), lights=(light,)))
    ray, voxel = physics.Ray((0, 0, 0), (0, 0, 1)), world_base.Voxel.cube((-8, -8, -8), 16)
    assert physics.approx_eq(1, 1 + physics.DOUBLE_RES / 2) and world_base.MAX_OBJECTS == 8
    assert world_base.is_in_voxel((0, 0, 0), voxel) and world_base.contains(voxel, ball)
    assert world.get_octant_index((1, -1, 1), voxel) == 5
    assert world.get_octants(voxel)[7] == world_base.Voxel((0, 0, 0), (8, 8, 8))
    tree = world.mk_oct_tree(voxel, [ball])
    assert tree == world_base.Leaf(voxel, (ball,)) and world.find_min_size(tree) == 16
    assert world.check_scene(scene) is None
    assert world.get_leaf_containing((99, 0, 0), scene).objects == ()
    assert [t for _, t, _ in ray_trace.intersects_in_voxel([ball], voxel, ray)] == [4, 6]
    for leaf in (world.get_leaf_containing(ray.origin, scene), scene.tree, tree):
        assert ray_trace.first_intersect(scene, leaf, ray) == (ball, 4, (0, 0, -1))
    assert ray_trace.check_shadow_intersect(scene, ray.origin, light, ray) is True
    ppm_writer.write_ppm("a.ppm", ppm_writer.Image.from_columns((1, 1), [[(1, 0, 0.5)]]))
    assert (folder / "a.ppm").read_bytes() == b"P6\n1 1\n255\n\xff\x00\x7f"
    (built,) = scene_parser.build_scenes(scene_parser.parse_document(SCN))
    assert purert.render(built).size == (16, 12)


def test_the_top_level_calls(folder):
    (folder / "a.scn").write_text(SCN)
    settings = {"format": "scn", "size": (24, 18), "depth": 1, "show": "colour", "strict": True}
    scene = purert.load_scene("a.scn", conventions={"gamma": 2.2}, **settings)
    image = purert.render(scene, 1)
    purert.save_image("a.ppm", image)
    pixel = purert.explain(scene, 12, 9)
    assert pixel.bytes == image.pixel(12, 9) and scene.warnings == ()
    assert has(pixel.rays[0], "origin direction bounces_left hit lights bounces colour")
    for picture in ("a.ppm", (folder / "a.ppm").read_bytes(), image):
        assert purert.check(scene, picture, allow=0, jobs=1).passed
    verdict = purert.check("a.scn", "a.ppm", **settings)
    assert (bool(verdict), verdict.cause) == (False, "gamma=2.2")
    assert (verdict.choices, verdict.passes_with) == ((("gamma", 2.2),), ("--set", "gamma=2.2"))
    assert attrs.astuple(verdict.pixels)[0] == 24 * 18
    assert has(verdict.pixels, "total exact tolerated wrong")
    assert has(verdict.diagnosis[0], "id explains advice")
    assert has(verdict.worst[0], "x y expected got")
    assert has(verdict.marking, "expected got marks count where is_wrong")
    with pytest.raises(AssertionError, match="gamma"):
        purert.assert_picture("a.scn", "a.ppm", **settings)
    with pytest.raises(purert.SceneError) as raised:
        scene_parser.parse_document("depth x", "b.scn")
    assert isinstance(raised.value, purert.PurertError) and raised.value.place.line == 1


def test_the_triangle_settings(folder):
    (folder / "a.txt").write_text(TRIANGLES)
    scene = purert.load_scene(
        "a.txt",
        size=(20, 20),
        rotate=(0, 0),
        place=zbuffer.Placement(1, 5, 5),
        background=(1, 2, 3),
        lights=(zbuffer.DistantLight((0, 0, -1), (9, 9, 9)),),
    )
    assert purert.render(scene).pixel(0, 0) == (1, 2, 3)
    assert purert.explain(scene, 6, 6).triangles[0].state == "shown"
