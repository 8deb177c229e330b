"""Working back from a picture's colours to the light that would give them.

Each channel that is not clamped is one reading of ambient + intensity·max(0, N·L). Gaps and
wrong faces spoil some readings, so each reading or pair proposes levels, and all of them vote.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from purert.conventions import Value
from purert.physics import as_triple, dot, normalise
from purert.pictures.film import Pixel, uncorrected
from purert.pictures.image import Image
from purert.verdict.marks import Marking, anywhere, sample_of
from purert.verdict.triangles.tolerance import Facets, blend, window
from purert.zbuffer import TriangleScene
from purert.zbuffer.fill import NOTHING
from purert.zbuffer.pipeline import prepare, rotated_lights

READINGS, TRIED_PLACES = 150, 8000
LEAST_REFLECTANCE = 20  # a darker channel says little about the light
LEAST_INTENSITY = 16


Line = tuple[float, float]  # the ambient light and the intensity, in one channel


class Reading(NamedTuple):
    cosine: float
    channel: int
    level: float  # of the light that arrives, from 0 to 255 and beyond
    error: float  # how far off one level of the picture would put it


def _lines(readings: Sequence[Reading], usual: Line) -> list[Line]:
    """The best with another ambient light, with another intensity, and with both."""
    ambient, intensity = usual
    slopes = (
        (a, (a.level - b.level) / (a.cosine - b.cosine))
        for a, b in pairwise(readings)
        if a.cosine != b.cosine
    )
    proposals = (
        [(each.level - intensity * each.cosine, intensity) for each in readings],
        [(ambient, (each.level - ambient) / each.cosine) for each in readings if each.cosine],
        [(each.level - slope * each.cosine, slope) for each, slope in slopes],
    )

    def misfit(line: Line) -> float:
        errors = ((line[0] + line[1] * r.cosine - r.level) / r.error for r in readings)
        return sum(min(1.0, error * error) for error in errors)

    rounded = (sorted({(round(a, 0), round(b, 0)) for a, b in own}) for own in proposals)
    return [min([usual, *own], key=misfit) for own in rounded]


def readings_of(view: Facets, drawn: Image) -> list[Reading]:
    """What the picture says about the light on its faces, away from their edges where possible."""
    frame, labels = view.frame, view.layout.labels
    scene, light = frame.scene, rotated_lights(frame.scene)[0][0]
    if scene.show != "colour":
        return []
    places = [(x, y) for x, y in anywhere(drawn.size, TRIED_PLACES) if labels[y][x] != NOTHING]
    places = places[: 4 * READINGS]
    places.sort(key=lambda at: len(set(window(labels, at[0], at[1], 1))))
    del places[READINGS:]
    if scene.conventions.shading != "flat":
        frame = prepare(evolve(scene, conventions=evolve(scene.conventions, shading="phong")))
    readings = []
    for x, y in places:
        facet = frame.facets[labels[y][x]]
        smooth = blend(facet.corners, x + 0.5, y + 0.5)[1:]
        normal = normalise((smooth[0], smooth[1], smooth[2])) if smooth else facet.normal
        cosine, levels = max(0.0, dot(normal, light)), drawn.pixel(x, y)
        for channel, reflectance in enumerate(facet.reflectance):
            if reflectance >= LEAST_REFLECTANCE and levels[channel] < 255:
                linear = uncorrected(levels[channel] + 0.5, scene.conventions.gamma, 255.0)
                step = 255.0 / reflectance
                readings.append(Reading(cosine, channel, step * linear, step))
    return sample_of(readings, READINGS)


def fitted_levels(
    scene: TriangleScene, marking: Marking, backdrop: Pixel | None
) -> Iterator[dict[str, Value]]:
    """Other values of the conventions `ambient` and `intensity`: first greys, and then colours."""
    readings, now = readings_of(Facets.of(scene), marking.got), scene.conventions
    usual = list(zip(now.ambient, now.intensity, strict=True))
    greys = [_lines(readings, usual[0])] * 3
    colours = [_lines([r for r in readings if r.channel == k], usual[k]) for k in range(3)]
    for lines in (*zip(*greys, strict=True), *zip(*colours, strict=True)):
        ambient, intensity = map(as_triple, zip(*lines, strict=True))
        fitted = {"ambient": ambient, "intensity": intensity}
        changed: dict[str, Value] = {k: v for k, v in fitted.items() if v != getattr(now, k)}
        # A light that is all but out in some channel is nobody's choice.
        is_possible = min(ambient) >= 0 and min(intensity) >= LEAST_INTENSITY
        if changed and is_possible and max(ambient + intensity) <= 255:
            yield changed
