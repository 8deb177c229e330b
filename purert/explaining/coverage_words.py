"""The triangles that cover a pixel as text, and as a sum."""

from collections.abc import Iterator

from purert.explaining.coverage import Cover, CoveredPixel, cover_pixel
from purert.explaining.words import at_line, in_brackets
from purert.zbuffer import TriangleScene

_STATES = {"shown": "shown", "behind": "behind another", "hidden": "hidden, as it faces away"}


def describe(pixel: CoveredPixel) -> Iterator[str]:
    place = pixel.placement
    yield f"placed at {place.scale:.6g} * model + {in_brackets((place.x, place.y))}"
    for cover in pixel.triangles:
        at = at_line(cover.file, cover.line)
        yield f"triangle {at} at depth {cover.depth:.9g}: {_STATES[cover.state]}"
        if cover.state != "hidden":
            yield from ("| " + line for line in _shading(pixel, cover))
    if not any(cover.state == "shown" for cover in pixel.triangles):
        yield "no triangle that faces the viewer covers it, so it has the background"


def _shading(pixel: CoveredPixel, cover: Cover) -> Iterator[str]:
    yield f"reflectance {in_brackets(cover.reflectance)}, normal {in_brackets(cover.normal)}"
    yield f"ambient {in_brackets(pixel.ambient)}"
    for light in cover.lights:
        yield (
            f"light {in_brackets(light.light)} towards {in_brackets(light.to_light)}, "
            f"N.L = {light.cosine:.6g}"
        )
    if cover.corner_colours:
        yield "corner colours " + ", ".join(map(in_brackets, cover.corner_colours))
    yield f"= {in_brackets(cover.colour)} under {pixel.shading} shading"


def working(scene: TriangleScene, x: int, y: int, channel: int) -> str:
    pixel = cover_pixel(scene, x, y)
    for face in (face for face in pixel.triangles if face.state == "shown"):
        lit = (f"{each.light[channel]:g} × {max(0.0, each.cosine):.2f}" for each in face.lights)
        light = " + ".join([f"{pixel.ambient[channel]:g}", *lit])
        return f"{face.reflectance[channel]:g} × ({light}) ÷ 255, or"
    return ""
