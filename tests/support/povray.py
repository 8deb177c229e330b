"""Seeded random scenes, each written twice: for purert and for POV-Ray.

Both texts come from the same random numbers, and neither goes through purert's geometry.
Where POV-Ray's model differs, the scenes avoid the difference; docs/trust.md lists how.
"""

import math
import random
import shutil
import subprocess
from functools import partial

import pytest

needs_povray = pytest.mark.skipif(not shutil.which("povray"), reason="povray is not installed")


def vector(values):
    return "<" + ",".join(map(repr, values)) + ">"


def words(*values):
    return " ".join(f"{value:.10f}" for value in values)


def preamble(depth, background, eye, right, up, forward):
    """`right` and `up` span the whole film, which lies one `forward` from the eye."""
    return [
        "#version 3.7;",
        f"global_settings {{ assumed_gamma 1 adc_bailout 0 max_trace_level {depth + 1} }}",
        f"background {{ rgb {vector(background)} }}",
        f"camera {{ location {vector(eye)} right {vector(right)} up {vector(up)} "
        f"direction {vector(forward)} }}",
    ]


def light(position, colour):
    return f"light_source {{ {vector(position)} rgb {vector(colour)} }}"


def texture(colour, ambient, diffuse, highlight=0, shine=1, reflect=0, transmit=0, index=1):
    return (
        f"pigment {{ rgbt {vector((*colour, transmit))} }} finish {{ ambient {ambient} "
        f"diffuse {diffuse} phong {highlight} phong_size {shine} reflection {reflect} }} "
        f"interior {{ ior {index} }}"
    )


def polygon(vertices):
    return f"polygon {{ {len(vertices) + 1} " + " ".join(map(vector, [*vertices, vertices[0]]))


def command(size):
    """From scene.pov to pov.ppm, on one thread and with no anti-aliasing."""
    flags = [f"+W{size[0]}", f"+H{size[1]}", "-A", "-D", "+FP", "+WT1", "File_Gamma=1.0"]
    return ["povray", "+Iscene.pov", "+Opov.ppm", *flags]


def run(source, size, folder):
    (folder / "scene.pov").write_text(source)
    subprocess.run(
        command(size), cwd=folder, check=True, capture_output=True, stdin=subprocess.DEVNULL
    )
    return folder / "pov.ppm"


def _between(rng, low, high, count=None):
    if count is None:
        return round(rng.uniform(low, high), 3)
    return [_between(rng, low, high) for _ in range(count)]


def _film(fov, size):
    width = 2 * math.tan(math.radians(fov) / 2)
    return (width, 0, 0), (0, width * size[1] / size[0], 0)


def random_scn(seed, size):
    """Spheres, planes, shadows and mirrors."""
    rng = random.Random(seed)
    between = partial(_between, rng)
    fov, ambient = between(40, 80), between(0.05, 0.25)
    ours = [
        "file a.ppm",
        "depth 4",
        f"fov {fov}",
        "size {} {}".format(*size),
        "ambient " + words(*[ambient] * 3),
    ]
    theirs = preamble(4, (0, 0, 0), (0, 0, -1), *_film(fov, size), (0, 0, 1))
    for _ in range(2):
        position, colour = (between(-6, 6), between(4, 8), between(-3, 4)), between(0.3, 0.8, 3)
        ours.append("light " + words(*position, *colour))
        theirs.append(light(position, colour))
    for number in range(16):
        colour, diffuse, mirror = (
            between(0.1, 1, 3),
            between(0.3, 1),
            rng.choice([0, between(0.1, 0.7)]),
        )
        look = texture(colour, ambient, diffuse, reflect=mirror)
        if number < 2:
            normal = (
                (between(-0.2, 0.2), 1, between(-0.1, 0.1))
                if number
                else (between(-0.3, 0.3), 0, -1)
            )
            distance = -2 if number else -12
            ours.append("plane " + words(distance, *normal, diffuse, mirror, *colour))
            theirs.append(f"plane {{ vnormalize({vector(normal)}), {distance} {look} }}")
        else:
            centre, radius = (between(-3, 3), between(-2, 2), between(3, 8)), between(0.2, 0.9)
            ours.append("sphere " + words(*centre, radius, diffuse, mirror, *colour))
            theirs.append(f"sphere {{ {vector(centre)}, {radius} {look} }}")
    return "\n".join(ours), "\n".join(theirs)


def random_cli(seed, size):
    """Ellipsoids, concave polygons, highlights, mirrors and glass. Draw with back_faces=lit."""
    rng = random.Random(seed)
    between = partial(_between, rng)
    fov, background = between(50, 70), between(0, 0.5, 3)
    ours = [f"fov {fov}", "bg " + words(*background)]
    theirs = preamble(5, background, (0, 0, 0), *_film(fov, size), (0, 0, -1))
    for _ in range(2):
        position, colour = (between(-7, 7), between(4, 8), between(-4, 4)), between(0.3, 0.8, 3)
        ours.append("light " + words(*position, *colour))
        theirs.append(light(position, colour))

    def surface(glass=False):
        colour, ambient, diffuse = between(0.1, 1, 3), between(0, 0.2), between(0.3, 0.9)
        highlight, shine, reflect = (
            between(0, 0.7),
            between(3, 60),
            rng.choice([0, between(0.1, 0.4)]),
        )
        transmit, index = (between(0.5, 0.9), between(1.1, 1.7)) if glass else (0, 1)
        # POV-Ray dims a surface's own colour by what it transmits.
        own = [c * k * (1 - transmit) for k in (ambient, diffuse) for c in colour]
        ours.append("surface " + words(*own, *[highlight] * 3, shine, reflect, transmit, index))
        return texture(colour, ambient, diffuse, highlight, shine, reflect, transmit, index)

    floor = [(-9, -3.1, 1), (9, -3.1, 1), (9, -3.1, -14), (-9, -3.1, -14)]
    theirs.append(f"{polygon(floor)} {surface()} }}")
    ours += ["begin", *("vertex " + words(*vertex) for vertex in floor), "end"]
    # One object to a cell, so that no glass overlaps anything.
    cells = [(x, y) for x in (-2.2, 0, 2.2) for y in (-2, 0.1, 2.2)]
    rng.shuffle(cells)
    for number, (x, y) in enumerate(cells):
        kind = ("glass", "ellipsoid", "polygon")[number % 3]
        look = surface(glass=kind == "glass")
        place, (about_x, about_y, about_z) = (x, y, between(-8, -5)), between(-70, 70, 3)
        stretch = [between(0.6, 1)] * 3 if kind == "glass" else between(0.3, 1, 3)
        ours += [
            "push",
            "translate " + words(*place),
            f"rotate {about_z} 0 0 1",
            f"rotate {about_y} 0 1 0",
        ]
        ours += [f"rotate {about_x} 1 0 0", "scale " + words(*stretch)]
        if kind == "polygon":
            turns = [(k * math.pi / 4, 1 if k % 2 else between(0.3, 0.6)) for k in range(8)]
            star = [(round(r * math.cos(a), 3), round(r * math.sin(a), 3), 0) for a, r in turns]
            ours += ["begin", *("vertex " + words(*vertex) for vertex in star), "end", "pop"]
            shape = polygon(star)
        else:
            ours += ["sphere 0 0 0 1", "pop"]
            shape = "sphere { 0, 1"
        turned = vector((about_x, about_y, about_z))
        theirs.append(
            f"{shape} {look} scale {vector(stretch)} rotate {turned} translate {vector(place)} }}"
        )
    return "\n".join(ours), "\n".join(theirs)
