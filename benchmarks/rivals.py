"""The programs that purert is measured against."""

import sys
from importlib.resources import files

from purert.camera import Camera, pixel_step
from purert.conventions import Conventions
from purert.physics import Light, Material, Vector, scale
from purert.shapes import Plane, Polygon, Sphere
from purert.shapes.transform import view_axes
from purert.world import with_octree
from purert.world_base import Object, Scene
from tests.support import povray


def pyperformance_command(side: int) -> list[str]:
    script = files("pyperformance") / "data-files/benchmarks/bm_raytrace/run_benchmark.py"
    code = (
        f"import runpy; runpy.run_path({str(script)!r})['bench_raytrace'](1, {side}, {side}, None)"
    )
    return [sys.executable, "-c", code]


def pyperformance_scene(size: tuple[int, int], polygon_floor: bool) -> Scene:
    """The same spheres, floor, lights, view and bounces."""

    def paint(colour: Vector) -> Material:
        return Material(scale(0.2, colour), scale(0.6, colour), reflect=(0.2, 0.2, 0.2))

    objects = [Object(Sphere((1.0, 3.0, -10.0), 2.0), paint((1.0, 1.0, 0.0)))]
    for k in range(6):
        ball = Sphere((-3.0 - 0.4 * k, 2.3, -5.0), 0.4)
        objects.append(Object(ball, paint((k / 6, 1 - k / 6, 0.5)), k + 1))
    corners = [(x, 0.0, z) for x, z in ((-1e3, 1e3), (1e3, 1e3), (1e3, -1e3), (-1e3, -1e3))]
    floor = Polygon.through(corners) if polygon_floor else Plane((0.0, 1.0, 0.0), 0.0)
    objects.append(Object(floor, paint((1.0, 1.0, 1.0)), 7))
    eye = (0.0, 1.8, 10.0)
    right, up, forward = view_axes(eye, (0.0, 3.0, 0.0), (0.0, 1.0, 0.0))
    return with_octree(
        Scene(
            objects=tuple(objects),
            lights=(Light((30.0, 30.0, 10.0)), Light((-10.0, 100.0, 30.0))),
            camera=Camera(45.0, eye, right, up, forward),
            size=size,
            depth=3,
            conventions=Conventions(pixel="span"),
        )
    )


def povray_source(scene: Scene) -> str:
    """An NFF scene of opaque spheres and polygons, in POV-Ray's language."""
    camera, step = scene.camera, pixel_step(scene.camera.fov, scene.size, scene.conventions)
    film = scale(step * scene.size[0], camera.right), scale(step * scene.size[1], camera.up)
    lines = povray.preamble(scene.depth, scene.background, camera.eye, *film, camera.forward)
    lines += [povray.light(light.position, light.colour) for light in scene.lights]
    names: dict[Material, str] = {}
    for obj in scene.objects:
        m = obj.material
        if m not in names:
            names[m] = f"Look{len(names)}"
            lines.append(
                f"#declare {names[m]} = texture {{ pigment {{ rgb {povray.vector(m.diffuse)} }} "
                f"finish {{ ambient {m.ambient[0] / m.diffuse[0]} diffuse 1 phong {m.highlight[0]} "
                f"phong_size {m.shine} reflection {m.reflect[0]} }} }}"
            )
        match obj.shape:
            case Sphere(centre, radius):
                shape = f"sphere {{ {povray.vector(centre)}, {radius}"
            case Polygon(vertices):
                shape = povray.polygon(vertices)
            case other:
                raise ValueError(f"cannot write {other}")
        lines.append(f"{shape} texture {{ {names[m]} }} }}")
    return "\n".join(lines)
