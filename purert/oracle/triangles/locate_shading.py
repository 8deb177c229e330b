"""The stage in which a rasteriser's fault lies, if its faces are in place but wrongly coloured."""

from collections.abc import Callable
from math import inf, isfinite
from statistics import median

from purert.conventions import Levels, Stage
from purert.oracle import linear
from purert.oracle.colour_map import ceiling, colour_map
from purert.oracle.intervals import (
    most_shared,
    multiples,
    multiples_of_colour,
    plainest,
    smooth_share,
)
from purert.oracle.marks import Marking, alike, anywhere
from purert.oracle.triangles.tolerance import Judge
from purert.physics import as_triple, dot, length, scale
from purert.pictures.film import Pixel
from purert.zbuffer.pipeline import rotated_lights

SAMPLES = 1500
NEARLY_ALL = 0.92
SAME_LEVEL = 6  # of light, from 0 to 255
LEAST_FACES = 4  # some law fits fewer
UNIT = 0.03  # how near 1 a fitted light's length must be

Lead = tuple[tuple[Stage, ...], str, bool]  # the stages, the evidence, and whether it is sure


def shading_fault(judge: Judge, marking: Marking, colours: dict[int, Pixel]) -> Lead:
    frame = judge.frame
    (light, _), *_ = rotated_lights(frame.scene)
    cosines = {label: dot(frame.facets[label].normal, light) for label in colours}
    off = {
        label for label, colour in colours.items() if not alike(colour, judge.colour(label, 0, 0))
    }
    unlit = {label for label in colours if cosines[label] <= 0.0}
    counts = f"{len(off)} of {len(colours)} faces have a wrong colour"
    if off and all(255 in judge.colour(label, 0, 0) for label in off) and off != set(colours):
        return ("output", "diffuse"), f"{counts}, and only those that are clamped.", True
    places = [
        at
        for at in anywhere(marking.got.size, SAMPLES)
        if colours.get(judge.layout.labels[at[1]][at[0]]) == marking.got.pixel(*at)
    ]
    if words := ceiling(marking, places):
        return ("output",), f"Wherever it stands, {words}.", True
    if (not unlit or unlit & off) and (words := colour_map(marking, places)):
        return ("output", "ambient"), f"Wherever it stands, {words}.", bool(unlit)
    if unlit and unlit <= off and off != unlit:
        levels = [
            255 * colours[label][k] / frame.facets[label].reflectance[k]
            for label in unlit
            for k in range(3)
            if frame.facets[label].reflectance[k] >= 40
        ]
        same = {(frame.facets[label].reflectance, colours[label]) for label in unlit}
        if len(same) == len({reflectance for reflectance, _ in same}) and levels:
            words = f"{counts}, those that no light reaches too: they have a level of {median(levels):.0f}."
            return ("ambient", "output", "diffuse"), words, len(unlit) > 1
    if off and off <= unlit:
        return (
            ("diffuse", "normal"),
            f"{counts}, and only those that look away from the light.",
            True,
        )
    by_face = {
        label: (cosines[label], 255 * colour[k] / reflectance, 400 / reflectance)
        for label, colour in colours.items()
        for reflectance, k in [
            max((r * (colour[k] < 255), k) for k, r in enumerate(frame.facets[label].reflectance))
        ]
        if reflectance
    }
    points, now = list(by_face.values()), frame.scene.conventions
    extras = [
        _extra_light(frame.facets[label].reflectance, colours[label], judge.colour(label, 0, 0))
        for label in off
    ]
    if 2 * extras.count(None) >= len(extras) > 0:
        words = f"{counts}, and it is their hue that is off."
        return (
            ("diffuse", "ambient", "output") if unlit else ("ambient", "diffuse", "output"),
            words,
            bool(unlit),
        )
    levels = sorted(extra for extra in extras if extra is not None and isfinite(extra))
    if off == set(colours) and len(levels) > 1 and levels[-1] - levels[0] < SAME_LEVEL:
        return (
            ("ambient", "diffuse"),
            f"{counts}, each by {median(levels):+.0f} levels of light.",
            True,
        )
    if lead := _plain_law(points, max(now.ambient), max(now.intensity), counts):
        return lead
    if (
        len({round(cosine, 2) for cosine, _, _ in points}) >= LEAST_FACES
        and smooth_share(points) >= NEARLY_ALL
    ):
        return (
            ("diffuse", "ambient", "lights"),
            f"{counts}; it follows N.L, but by another law.",
            True,
        )
    ambient, strength = (max(each) for each in (now.ambient, now.intensity))
    implied = {
        tuple(round(part, 2) for part in frame.facets[label].normal): linear.Point(
            frame.facets[label].normal, (level - ambient) / strength, slack / strength
        )
        for label, (_, level, slack) in by_face.items()
    }
    return _what_it_follows(list(implied.values()), counts)


def _plain_law(
    points: list[tuple[float, float, float]], ambient: float, strength: float, counts: str
) -> Lead | None:
    """One factor, or one cosine for all, needs fewer faces to show than any other law."""
    if len({round(cosine, 2) for cosine, _, _ in points if cosine > 0.0}) < 2:
        return None
    laws: tuple[tuple[tuple[Stage, ...], str, Callable[[float], float]], ...] = (
        (
            ("lights", "diffuse", "normal"),
            "the light is {:.2f} times as strong",
            lambda c: max(0.0, c),
        ),
        (("diffuse", "normal"), "N.L is {:.2f} for each of them", lambda _: 1.0),
    )
    for stages, words, law in laws:
        found, agreeing = most_shared(
            multiples(level - ambient - slack, level - ambient + slack, strength * law(cosine))
            for cosine, level, slack in points
        )
        if agreeing >= NEARLY_ALL * len(points) and (value := plainest(found)) > 0.0:
            return stages, f"{counts}: {words.format(value)}.", True
    return None


def _what_it_follows(points: list[linear.Point], counts: str) -> Lead:
    """Each point is a normal and the cosine that it was given. Three that are lit fix one light."""
    lit = sum(point.value > point.slack for point in points)
    if lit < 3:
        return (
            ("normal", "lights", "diffuse", "ambient"),
            f"{counts}; too few are lit to say why.",
            False,
        )
    (x, y, z), share = linear.fit(points)
    if share >= NEARLY_ALL and abs(length((x, y, z)) - 1.0) <= UNIT:
        words = f"{counts}, as if they were lit from ({x:.2f}, {y:.2f}, {z:.2f})."
        return ("lights", "normal", "diffuse"), words, False
    raised = [point._replace(features=(*point.features, 1.0)) for point in points]
    if (lit > 3 and share >= NEARLY_ALL) or (lit > 4 and linear.fit(raised)[1] >= NEARLY_ALL):
        words = f"{counts}; it is a sum over the right normal's components, but not N.L."
        return ("diffuse", "lights", "ambient"), words, True
    words = f"{counts}, which follows neither N.L nor another light."
    return ("normal", "diffuse", "lights"), words, lit > LEAST_FACES


def _extra_light(reflectance: Levels, got: Pixel, expected: Pixel) -> float | None:
    """How much more white light a face has than it should. None if no white light gives its hue."""
    low, high = (
        [
            (-inf if level == 0 else level - 2.0) - right
            for level, right in zip(got, expected, strict=True)
        ],
        [
            (inf if level == 255 else level + 2.0) - right
            for level, right in zip(got, expected, strict=True)
        ],
    )
    # A channel that is clamped in the right picture may hide any excess.
    low = [-inf if right == 255 else each for each, right in zip(low, expected, strict=True)]
    found = multiples_of_colour(as_triple(low), as_triple(high), scale(1 / 255, reflectance))
    return found and (found[0] + found[1]) / 2
