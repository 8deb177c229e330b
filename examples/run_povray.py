"""Rewrite one of purert's JSON scenes for POV-Ray, and run that on it.

    python run_povray.py SCENE.json OUT.ppm

A scene that POV-Ray's model cannot draw is refused, with the reason.
"""

import json
import subprocess
import sys
from math import radians, tan
from pathlib import Path
from typing import Any

Record = dict[str, Any]
FAR = 1e5  # where a distant light is put
FAINT = 1e-4  # POV-Ray's ambient term is a multiple of the pigment, so that is never quite black


def vector(numbers: list[float], times: float = 1.0) -> str:
    return "<" + ", ".join(repr(times * number) for number in numbers) + ">"


def grey(colour: list[float], name: str) -> float:
    if len(set(colour)) > 1:
        sys.exit(f"POV-Ray has no coloured {name}")
    return colour[0]


def camera(view: Record, width: int, height: int) -> str:
    film = 2 * tan(radians(view["fov"]) / 2)
    return (
        f"camera {{ location {vector(view['eye'])} direction {vector(view['forward'])} "
        f"right {vector(view['right'], film)} up {vector(view['up'], film * height / width)} }}"
    )


def light(lamp: Record) -> str:
    if "attenuation" in lamp:
        sys.exit("POV-Ray's lights fade by another law")
    if lamp["type"] == "distant":
        far = FAR / max(map(abs, lamp["direction"]))
        return f"light_source {{ {vector(lamp['direction'], far)} rgb {vector(lamp['colour'])} }}"
    beam = ""
    if spot := lamp.get("spot"):
        beam = (
            f"spotlight point_at {vector(lamp['position'])} + {vector(spot['direction'])} "
            f"radius {spot['cutoff'] / 2} falloff {spot['cutoff'] / 2} tightness {spot['exponent']}"
        )
    return f"light_source {{ {vector(lamp['position'])} rgb {vector(lamp['colour'])} {beam} }}"


def shape(thing: Record) -> str:
    match thing:
        case {"type": "sphere", "centre": centre, "radius": radius}:
            columns = [n for column in zip(*thing.get("matrix", ()), strict=True) for n in column]
            return f"sphere {{ {vector(centre)}, {radius}" + f" matrix {vector(columns)}" * bool(
                columns
            )
        case {"type": "plane", "normal": normal, "distance": distance}:
            return f"plane {{ vnormalize({vector(normal)}), {distance}"
        case {"vertices": [_, _, _] as corners, "normals": normals}:
            pairs = (f"{vector(a)}, {vector(b)}" for a, b in zip(corners, normals, strict=True))
            return "smooth_triangle { " + ", ".join(pairs)
        case {"vertices": [_, _, _] as corners}:
            return "triangle { " + ", ".join(map(vector, corners))
        case {"vertices": corners}:
            return f"polygon {{ {len(corners) + 1} " + " ".join(map(vector, [*corners, corners[0]]))
        case {"type": "cylinder", "x": x, "z": z, "radius": radius}:
            ends = vector([x, thing["bottom"], z]), vector([x, thing["top"], z])
            return f"cylinder {{ {ends[0]}, {ends[1]}, {radius}"
    base, radius, height = vector(thing["base"]), thing["radius"], thing["height"]
    apex = f"{base} + {height} * vnormalize({vector(thing['axis'])})"
    return f"cone {{ {base}, {radius}, {apex}, {radius + height * thing['slope']} open"


def look(material: Record) -> str:
    clear = grey(material["transmit"], "glass")
    # POV-Ray dims a surface's own colour by what it transmits.
    pigment = [max(part, FAINT) / (1 - clear) for part in material["diffuse"]]
    glow = [
        a / max(d, FAINT) for a, d in zip(material["ambient"], material["diffuse"], strict=True)
    ]
    return (
        f"pigment {{ rgbt {vector([*pigment, clear])} }} finish {{ ambient 0 emission rgb {vector(glow)} "
        f"diffuse 1 phong {grey(material['highlight'], 'highlight')} phong_size {material['shine']} "
        f"reflection {{ rgb {vector(material['reflect'])} }} }} interior {{ ior {material['index']} }}"
    )


def source(scene: Record) -> str:
    if unknown := {"exposure", "conventions", "transparent"} & set(scene):
        sys.exit(f"this script does not translate {', '.join(unknown)}")
    below = vector(scene["background"])
    above = vector(scene["sky"]) if "sky" in scene else below
    return "\n".join(
        [
            "#version 3.7;",
            f"global_settings {{ assumed_gamma 1 adc_bailout 0 max_trace_level {scene['depth'] + 1} }}",
            "sky_sphere { pigment { gradient y scale 2.00001 translate -1.000005 * y "
            f"colour_map {{ [0 rgb {below}] [1 rgb {above}] }} }} }}",
            camera(scene["camera"], *scene["size"]),
            *map(light, scene["lights"]),
            *(f"{shape(thing)} {look(thing['material'])} }}" for thing in scene["objects"]),
        ]
    )


if __name__ == "__main__":
    scene, out = json.loads(Path(sys.argv[1]).read_text("utf-8")), Path(sys.argv[2])
    out.with_suffix(".pov").write_text(source(scene))
    size = "+W{} +H{}".format(*scene["size"]).split()
    flags = [
        f"+I{out.stem}.pov",
        f"+O{out.name}",
        *size,
        "-A",
        "-D",
        "+FP",
        "+WT1",
        "File_Gamma=1.0",
    ]
    sys.exit(subprocess.run(["povray", *flags], cwd=out.parent, check=False).returncode)
