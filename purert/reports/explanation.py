"""A pixel's explanation as readable text."""

from collections.abc import Iterator
from pathlib import PurePath

from purert.checking import Explanation
from purert.explaining.coverage import Cover, CoveredPixel
from purert.explaining.ray_tree import LightTerm, Meeting, Surface, TracedPixel, TracedRay
from purert.physics import BLACK
from purert.reports.words import in_brackets, printable

_STATES = {"shown": "shown", "behind": "behind another", "hidden": "hidden, as it faces away"}


def describe_pixel(pixel: Explanation) -> str:
    body = _traced(pixel) if isinstance(pixel, TracedPixel) else _covered(pixel)
    lines = [f"pixel ({pixel.x}, {pixel.y})", *body, "bytes {} {} {}".format(*pixel.bytes)]
    return "\n".join(map(printable, lines))


def _traced(pixel: TracedPixel) -> Iterator[str]:
    if noise := pixel.noise:
        yield (
            f"its rays are random: over {noise.samples:,} samples the mean is {in_brackets(noise.mean)}, "
            f"the spread is {in_brackets(noise.spread)}, and {noise.hits:.0%} are opaque"
        )
        yield "here is the first of them"
    for ray in pixel.rays:
        yield from _ray("eye", ray, "")
    if not pixel.rays:
        yield "there is no ray, as it lies outside the fisheye"
    mean = f", the mean of {len(pixel.rays)} samples" if len(pixel.rays) > 1 else ""
    yield f"colour {in_brackets(pixel.colour)}{', from all of its own samples' if noise else mean}"


def _ray(kind: str, ray: TracedRay, margin: str) -> Iterator[str]:
    yield (
        f"{margin}{kind} ray from {in_brackets(ray.origin)} along {in_brackets(ray.direction)}, "
        f"bounces left: {ray.bounces_left}"
    )
    margin += "| "
    if ray.hit is None:
        yield f"{margin}hits nothing, so it has the background {in_brackets(ray.colour)}"
        return
    hit = ray.hit
    yield f"{margin}hits the {'front' if hit.front else 'back'} of {_met(hit.object)}"
    yield f"{margin}point {in_brackets(hit.point)}, normal {in_brackets(hit.normal)}"
    yield f"{margin}+ {in_brackets(hit.ambient)} ambient"
    for light in ray.lights:
        yield from (margin + line for line in _light(light, hit))
    for bounce in ray.bounces:
        start = f"{margin}+ {in_brackets(bounce.colour)} {bounce.kind}: "
        if bounce.ray:
            yield f"{start}{in_brackets(bounce.weight)} times the colour of"
            yield from _ray(bounce.kind, bounce.ray, margin + "  ")
        else:
            yield start + ("total internal reflection" if any(bounce.weight) else "no weight")
    yield f"{margin}= {in_brackets(ray.colour)}"


def _light(term: LightTerm, hit: Surface) -> Iterator[str]:
    start = f"+ {in_brackets(term.colour)} light {_at(term.file, term.line)}"
    if term.cosine <= 0.0:
        yield f"{start}, which is behind the surface: N.L = {term.cosine:.6g}"
    elif term.shadow == BLACK:
        yield f"{start}, blocked by " + " and ".join(map(_met, term.blocked_by))
    else:
        yield f"{start}, L = {in_brackets(term.to_light)}, distance {term.distance:.6g}"
        factors = f"light {in_brackets(term.light)}"
        for name, factor in (("spot", term.spot), ("fading", term.fading)):
            factors += f" * {name} {factor:.6g}" if factor != 1.0 else ""
        factors += f" * shadow {in_brackets(term.shadow)}" if term.blocked_by else ""
        terms = f"diffuse {in_brackets(hit.diffuse)} * N.L {term.cosine:.6g}"
        if hit.highlight != BLACK:
            terms = f"[{terms} + highlight {in_brackets(hit.highlight)} * {term.highlight:.6g}]"
        yield f"    {factors} * {terms}"
        yield from (f"    filtered by {_met(blocker)}" for blocker in term.blocked_by)


def _met(meeting: Meeting) -> str:
    return f"{meeting.shape} {_at(meeting.file, meeting.line)} at time {meeting.time:.9g}"


def _at(file: str, line: int) -> str:
    return f"{PurePath(file).name}:{line}"


def _covered(pixel: CoveredPixel) -> Iterator[str]:
    place = pixel.placement
    yield f"placed at {place.scale:.6g} * model + {in_brackets((place.x, place.y))}"
    for cover in pixel.triangles:
        at = _at(cover.file, cover.line)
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
