"""A pixel's rays as text, and as a sum."""

from collections.abc import Iterator

from purert.explaining.ray_tree import (
    LightTerm,
    Meeting,
    Surface,
    TracedPixel,
    TracedRay,
    trace_pixel,
)
from purert.explaining.words import at_line, in_brackets
from purert.physics import BLACK
from purert.world_base import Scene

MOST_TERMS = 4


def describe(pixel: TracedPixel) -> Iterator[str]:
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
    start = f"+ {in_brackets(term.colour)} light {at_line(term.file, term.line)}"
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
    return f"{meeting.shape} {at_line(meeting.file, meeting.line)} at time {meeting.time:.9g}"


def working(scene: Scene, x: int, y: int, channel: int) -> str:
    """The sum for one channel, with a term for the ambient, each light and each bounce."""
    pixel = trace_pixel(scene, x, y)
    value, terms = (
        f"{pixel.colour[channel]:.2f}",
        [t for ray in pixel.rays for t in _terms(ray, channel)],
    )
    sums = " + ".join(terms if len(terms) <= MOST_TERMS else [*terms[:2], "..."])
    curves = ["the exposure"] * bool(scene.exposure) + ["gamma"] * (scene.conventions.gamma != 1.0)
    total = value if sums in ("", value) or len(pixel.rays) > 1 else f"{sums} = {value}"
    return f"{total}, or" + f" after {' and '.join(curves)}" * bool(curves)


def _terms(ray: TracedRay, channel: int) -> Iterator[str]:
    def product(*factors: float) -> str:
        return " × ".join(f"{factor:.2f}" for factor in factors if abs(factor - 1.0) > 0.005) or "1"

    if ray.hit is None:
        return
    if ray.hit.ambient[channel]:
        yield product(ray.hit.ambient[channel])
    for light in (light for light in ray.lights if light.colour[channel]):
        arriving = (light.light[channel], light.spot, light.shadow[channel])
        fading = f" ÷ {1 / light.fading:.2f}" if light.fading != 1.0 else ""
        for weight, share in (
            (ray.hit.diffuse, light.cosine),
            (ray.hit.highlight, light.highlight),
        ):
            if abs(weight[channel] * share) > 0.005:
                yield product(*arriving, weight[channel], share) + fading
    for bounce in ray.bounces:
        if bounce.ray and bounce.colour[channel]:
            yield product(bounce.weight[channel], bounce.ray.colour[channel])
