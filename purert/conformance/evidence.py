"""What an experiment showed, in words and numbers that can be checked by hand."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from attrs import evolve

from purert.conformance.bench import Bench, brightest
from purert.conformance.probes import Probe
from purert.conformance.rungs import MISSING, Rung
from purert.explaining.ray_tree import TracedRay, trace_pixel
from purert.loading.settings import under
from purert.physics import dot
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken
from purert.renderer import render
from purert.rules.electives import FEW, MANY
from purert.rules.rule import How
from purert.rules.sight import BACKDROP, Sight, face_colour
from purert.verdict.choices import Choices
from purert.verdict.statistics import score_words
from purert.verdict.tracer import sampling_of
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene
from purert.zbuffer.pipeline import prepare, rotated_lights

CHANNELS = ("red", "green", "blue")
MOST_QUOTED = 4  # lines


def _changes(probe: Probe) -> tuple[list[str], list[tuple[int, str]]]:
    """The lines that have gone, and the new ones with their numbers."""
    before, after = probe.before.text.splitlines(), probe.after.text.splitlines()
    steps = [
        step for step in SequenceMatcher(None, before, after).get_opcodes() if step[0] != "equal"
    ]
    gone = [line.strip() for _, start, end, _, _ in steps for line in before[start:end]]
    return gone, [
        (at + 1, after[at].strip()) for *_, start, end in steps for at in range(start, end)
    ]


def changed_lines(probe: Probe) -> list[int]:
    return [number for number, _ in _changes(probe)[1]]


def _quoted(lines: Sequence[str]) -> str:
    lines = [line for line in lines if line] or [""]
    shown = ", ".join(f'"{line}"' for line in lines[:MOST_QUOTED])
    return shown + (
        f" and {len(lines) - MOST_QUOTED:,} more lines" if len(lines) > MOST_QUOTED else ""
    )


def evidence_of(rung: Rung, bench: Bench, choices: Choices, is_fair: bool) -> str:
    """`is_fair` says that the program draws the scene rightly without the change."""
    probe = rung.probes[0]
    shown = evolve(probe, before=bench.spelt(probe.before), after=bench.spelt(probe.after))
    gone, new = _changes(shown)
    added = [line for _, line in new]
    size = "{}x{}".format(*probe.after.scene.size)
    change = (
        "Draw it, and" if not is_fair
        else f"Change {_quoted(gone)} to {_quoted(added)}, and" if gone and added
        else f"Add {_quoted(added)}, and" if added
        else f"Take out {_quoted(gone)}, and" if gone
        else f"Draw it at {size}, and"
    )  # fmt: skip
    candidate, got = bench.drawn(probe.after)[1], bench.picture(probe.after)
    if probe.how is How.TIMED and rung.status == MISSING:
        few, many = bench.times(probe)
        return (
            f"Tracing {FEW} spheres takes your program {few:.2f} s, and {MANY:,} take "
            f"{'over ' * (got is None)}{many:.2f} s. So each ray seems to be tried on every sphere."
        )
    fault = bench.alpha_fault(probe.after) if probe.how is How.ALPHA else candidate
    if got is None or probe.how is How.ALPHA:
        assert isinstance(fault, Broken)
        return (
            f"{change} the picture is of no use. {fault.problem}" if got is None else fault.problem
        )
    scene = under(evolve(probe.after.scene, size=got.size), {**bench.choices, **choices})
    if probe.how is How.SAMPLED:
        score = bench.by_statistics(probe.after, choices).score
        should = "the picture should differ from purert's only by chance."
        yours = score_words(score, sampling_of(scene)) if score and isinstance(scene, Scene) else ""
    elif isinstance(scene, Scene):
        should, yours = _of_rays(
            probe.how, scene, bench.sight(probe.after, got.size, choices), got, bench
        )
    else:
        should, yours = _of_faces(probe.how, scene, got)
    if rung.status == MISSING:
        keywords = {line.split()[0].strip(":") for line in added if line}
        ignored = f"`{keywords.pop()}`" if len(keywords) == 1 and not gone and is_fair else "this"
        yours += f" That is as it was before, so your program seems to ignore {ignored}."
    return f"{change} {should} {yours}"


def _levels(pixel: Pixel | None) -> str:
    return (
        "nothing" if pixel is None else "clear" if pixel == BACKDROP else "{} {} {}".format(*pixel)
    )


def _of_rays(how: How, scene: Scene, sight: Sight, got: Image, bench: Bench) -> tuple[str, str]:
    right, own = sight.window[len(sight.window) // 2], brightest(got)
    if how is How.SEEN:
        should = (
            "should show nothing"
            if sight.is_empty(right) == (not any(scene.background))
            else "should show the object"
        )
        return f"the middle pixel {should}.", f"Yours is {_levels(own)}."
    if how is How.SPOT:
        return _at_pixel("the middle pixel", scene, got.size[0] // 2, got.size[1] // 2, right, own)
    wrong = list(sight.wrong(how, got, bench.left_out(scene, got.size))) or [(0, 0)]
    x, y = wrong[len(wrong) // 2]
    count = f"{len(wrong):,} pixels" if len(wrong) > 1 else "one pixel"
    if how is How.WHOLE:
        should, yours = _at_pixel(
            f"pixel ({x}, {y})", scene, x, y, sight.tracer.pixel(x, y), got.pixel(x, y)
        )
        return (
            should,
            f"{yours} In all, {count} of the picture are wrong, though its middle is right in other scenes.",
        )
    if how is How.EVEN:
        return (
            "the whole picture should be nearly one colour.",
            f"Yours is {_levels(own)} in the middle, but differs in {count}, "
            f"such as ({x}, {y}), which is {_levels(got.pixel(x, y))}.",
        )
    is_object = sight.is_empty(sight.tracer.pixel(x, y)) == any(scene.background)
    return (
        f"pixel ({x}, {y}) should show {'an object' if is_object else 'the background'}.",
        f"Yours does not, and its outline is wrong in {count}.",
    )


def _at_pixel(name: str, scene: Scene, x: int, y: int, right: Pixel, own: Pixel) -> tuple[str, str]:
    if BACKDROP in (right, own):
        return f"{name} should be {_levels(right)}.", f"Yours is {_levels(own)}."
    channel = max(range(3), key=lambda k: abs(right[k] - own[k]))
    pixel = trace_pixel(scene, x, y)
    value, working = f"{pixel.colour[channel]:.2f}", _working(pixel.rays[0], channel)
    steps = ["after the exposure"] * bool(scene.exposure) + ["with gamma"] * (
        scene.conventions.gamma != 1.0
    )
    sums = value if working in ("", value) or len(pixel.rays) > 1 else f"{working} = {value}"
    return (
        f"the {CHANNELS[channel]} of {name} should be {sums}, "
        f"or {' and '.join(steps)} {right[channel]}.".replace("  ", " "),
        f"Yours is {own[channel]}. (The whole pixel should be {_levels(right)}, and is {_levels(own)}.)",
    )


def _working(ray: TracedRay, channel: int) -> str:
    """The sum for one channel, with a term for the ambient, each light and each bounce."""

    def product_of(*factors: float) -> str:
        return " × ".join(f"{factor:.2f}" for factor in factors if abs(factor - 1.0) > 0.005) or "1"

    if ray.hit is None:
        return ""
    terms = [product_of(ray.hit.ambient[channel])] if ray.hit.ambient[channel] else []
    for light in (light for light in ray.lights if light.colour[channel]):
        arriving = (light.light[channel], light.spot, light.shadow[channel])
        fading = f" ÷ {1 / light.fading:.2f}" if light.fading != 1.0 else ""
        for weight, share in (
            (ray.hit.diffuse, light.cosine),
            (ray.hit.highlight, light.highlight),
        ):
            terms += [product_of(*arriving, weight[channel], share) + fading] * (
                abs(weight[channel] * share) > 0.005
            )
    terms += [
        product_of(b.weight[channel], b.ray.colour[channel])
        for b in ray.bounces
        if b.ray and b.colour[channel]
    ]
    return " + ".join(terms if len(terms) <= MOST_QUOTED else [*terms[:2], "..."])


def _of_faces(how: How, scene: TriangleScene, got: Image) -> tuple[str, str]:
    right, own = (
        face_colour(render(evolve(scene, size=(40, 40), placement=None), 1)),
        face_colour(got),
    )
    if how is How.SEEN or (how is How.SPOT and not (right and own)):
        return (
            f"{'the face' if right else 'nothing'} should be drawn.",
            f"Yours shows {'it' if own else 'nothing'}.",
        )
    if how is not How.SPOT or not (right and own):
        should = (
            "every face should have its outline."
            if how is How.OUTLINE
            else "the nearest face should be seen at each pixel."
        )
        return should, "In yours that is not so, at any scale and place."
    channel = max(range(3), key=lambda k: abs(right[k] - own[k]))
    face = next(facet for facet in prepare(scene).facets if not facet.hidden)
    cosine = max(0.0, dot(face.normal, rotated_lights(scene)[0][0]))
    ambient, light = scene.conventions.ambient[channel], scene.conventions.intensity[channel]
    sums = f"{face.reflectance[channel]:g} × ({ambient:g} + {light:g} × {cosine:.2f}) ÷ 255"
    return (
        f"the face's {CHANNELS[channel]} should be {sums}, or {right[channel]}.",
        f"Yours is {own[channel]}.",
    )
