"""Working back from a picture's colours to the light that would give them.

Each channel that is not clamped is one reading of ambient + intensity·max(0, N·L). Gaps and
wrong faces spoil some readings, so fits are made from a few at a time and then put to the vote.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from attrs import evolve

from purert.conventions import Levels, Value
from purert.physics import Vector, dot, normalise
from purert.pictures.film import Pixel, uncorrected
from purert.pictures.image import Image
from purert.verdict.marks import Marking, anywhere, sample_of
from purert.verdict.triangles.tolerance import Facets, blend, window
from purert.zbuffer import TriangleScene
from purert.zbuffer.fill import NOTHING
from purert.zbuffer.pipeline import prepare, rotated_lights

TRIES = 150
READINGS, TRIED_PLACES = 150, 8000
LEAST_REFLECTANCE = 20  # a darker channel says little about the light
LEAST_INTENSITY = 16


class Reading(NamedTuple):
    normal: Vector
    channel: int
    level: float  # of the light that arrives, from 0 to 255 and beyond
    error: float  # how far off one level of the picture would put it


Model = Callable[[Reading], float]


def _agreeing(model: Model, readings: Sequence[Reading]) -> list[Reading]:
    return [reading for reading in readings if abs(model(reading) - reading.level) <= reading.error]


def levels(
    readings: Sequence[Reading], light: Vector, ambient: Levels, intensity: Levels
) -> Iterator[tuple[Levels, Levels]]:
    """Ambient and intensity that fit: one changed or both, first as greys and then in colour."""
    for channels in (((0, 1, 2),), ((0,), (1,), (2,))):
        for free in ("ambient", "intensity", "both"):
            fitted: dict[int, tuple[float, float]] = {}
            for group in channels:
                own = [reading for reading in readings if reading.channel in group]
                line = _line(own, light, ambient[group[0]], intensity[group[0]], free)
                fitted |= dict.fromkeys(group, line)
            (ar, ir), (ag, ig), (ab, ib) = (fitted[channel] for channel in range(3))
            if all(0.0 <= level <= 255.0 for level in (ar, ag, ab, ir, ig, ib)):
                yield (ar, ag, ab), (ir, ig, ib)


def _line(
    readings: Sequence[Reading], light: Vector, ambient: float, intensity: float, free: str
) -> tuple[float, float]:
    def cosine(reading: Reading) -> float:
        return max(0.0, dot(reading.normal, light))

    def least_squares(some: Sequence[Reading]) -> tuple[float, float]:
        n = x = y = xx = xy = 0.0
        for reading in some:
            w, c = reading.error**-2, cosine(reading)
            n, x, y, xx, xy = (
                n + w,
                x + w * c,
                y + w * reading.level,
                xx + w * c * c,
                xy + w * c * reading.level,
            )
        if free == "both" and n * xx - x * x > 1e-4 * n * n:
            slope = (n * xy - x * y) / (n * xx - x * x)
            return (y - slope * x) / n, slope
        if free == "intensity":
            return ambient, (xy - ambient * x) / xx if xx else intensity
        return (y - intensity * x) / n if n else ambient, intensity

    def voters(line: tuple[float, float]) -> list[Reading]:
        return _agreeing(lambda reading: line[0] + line[1] * cosine(reading), readings)

    rng = Random(0)
    lines = [
        least_squares(rng.choices(readings, k=2)) for _ in range(TRIES // 6 if readings else 0)
    ]
    best = max(
        (ambient, intensity), *lines, (ambient, intensity), key=lambda line: len(voters(line))
    )
    if best == (ambient, intensity):
        return best
    fitted = least_squares(voters(best))
    # Prefer the old value, and then a round one, where it fits as well.
    options = [
        (a, b)
        for a in (ambient, round(fitted[0]), round(fitted[0], 2))
        for b in (intensity, round(fitted[1]), round(fitted[1], 2))
    ]
    a, b = max(options, key=lambda line: len(voters(line)))
    return float(a), float(b)


def readings_of(view: Facets, drawn: Image) -> list[Reading]:
    """What the picture says about the light on its faces, away from their edges where possible."""
    frame, labels = view.frame, view.layout.labels
    scene = frame.scene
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
        for channel, (byte, reflectance) in enumerate(
            zip(drawn.pixel(x, y), facet.reflectance, strict=True)
        ):
            if reflectance >= LEAST_REFLECTANCE and byte < 255:
                linear = uncorrected(byte + 0.5, scene.conventions.gamma, 255.0)
                readings.append(
                    Reading(normal, channel, 255.0 * linear / reflectance, 255.0 / reflectance)
                )
    return sample_of(readings, READINGS)


def fitted_levels(
    scene: TriangleScene, marking: Marking, backdrop: Pixel | None
) -> Iterator[dict[str, Value]]:
    """Other values of the conventions `ambient` and `intensity` that the picture may have."""
    readings = readings_of(Facets.of(scene), marking.got)
    now, light = scene.conventions, rotated_lights(scene)[0][0]
    for ambient, intensity in levels(readings, light, now.ambient, now.intensity):
        fitted = {"ambient": ambient, "intensity": intensity}
        changed: dict[str, Value] = {k: v for k, v in fitted.items() if v != getattr(now, k)}
        # A light that is all but out in some channel is nobody's choice.
        if changed and min(intensity) >= LEAST_INTENSITY:
            yield changed
