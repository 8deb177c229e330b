"""One z-buffer picture, judged by the specification or by any theory of how it was drawn."""

from collections.abc import Iterator

from attrs import evolve

from purert.conventions import CHOICES
from purert.oracle.marks import WRONG, At, Marking, mark, some
from purert.oracle.theory import (
    Hypothesis,
    Predictor,
    Storage,
    Symptom,
    Theory,
    convention,
    gammas,
    picture_hypotheses,
)
from purert.oracle.triangles import light_fit
from purert.oracle.triangles.framing import recover
from purert.oracle.triangles.mistakes import frame_of, mistakes
from purert.oracle.triangles.symptoms import symptoms
from purert.oracle.triangles.tolerance import Judge, Layout, blend, window
from purert.physics import normalise
from purert.pictures.image import Image
from purert.zbuffer import NOTHING, TriangleScene
from purert.zbuffer.pipeline import Frame, bands, paint_band, prepare, rotated_lights

PATIENCE = 4000  # wrong pixels; far more than for rays, since each costs no more than a lookup
READINGS = 150


class TriangleCase:
    def __init__(self, scene: TriangleScene, got: Image, allow: int = 0) -> None:
        self._open_scene, self._got, self._allow = scene, got, allow
        self._framings: dict[Storage, tuple[Frame, Layout]] = {}
        self._drawn: dict[Storage, Image] = {}
        self.scene = self._judge(())[0].frame.scene

    def _judge(self, theory: Theory) -> tuple[Judge, Image]:
        """Framing is costly, and is done once for each way up that the picture could be."""
        storage = Storage.of(theory, self._got.size)
        if storage not in self._drawn:
            self._drawn[storage] = storage.undo(self._got)
        way_up = evolve(storage, channels=(0, 1, 2))
        if way_up not in self._framings:
            frame = prepare(recover(self._open_scene, way_up.undo(self._got)))
            self._framings[way_up] = frame, Layout.of(frame)
        frame, layout = self._framings[way_up]
        if self._open_scene.background is None and (seen := frame.scene.background):
            red, green, blue = (seen[storage.channels.index(channel)] for channel in range(3))
            frame = evolve(frame, scene=evolve(frame.scene, background=(red, green, blue)))
        return Judge(frame_of(frame, theory), layout), self._drawn[storage]

    def marking(self, theory: Theory) -> Marking:
        judge, drawn = self._judge(theory)
        rows = (row for band in bands(judge.frame) for row in paint_band(judge.frame, band))
        return mark(Image(drawn.size, tuple(rows)), drawn, judge.tolerates, self._allow + PATIENCE)

    def predictor(self, theory: Theory) -> Predictor:
        (judge, drawn), storage = self._judge(theory), Storage.of(theory, self._got.size)

        def predict(x: int, y: int) -> tuple[int, int, int]:
            at = storage.drawn_at(x, y)
            return storage.stored(judge.nearest_to(*at, drawn.pixel(*at)))

        return predict

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        judge, drawn = self._judge(theory)
        conventions = judge.frame.scene.conventions
        single = [
            convention("shading", name)
            for name in CHOICES["shading"]
            if name != conventions.shading
        ]
        single += [*picture_hypotheses(), *mistakes(judge.frame.scene)]
        single += [
            convention("gamma", g)
            for g in gammas(marking, some(marking.where(WRONG), 100), conventions.gamma)
        ]
        # Fits come last: where a named mistake draws the same, it is the better answer.
        return [(hypothesis,) for hypothesis in single] + list(dict.fromkeys(_fits(judge, drawn)))

    def symptoms(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Symptom]:
        return symptoms(self._judge(theory)[0], marking, wrong)


def _fits(judge: Judge, drawn: Image) -> Iterator[Theory]:
    scene = judge.frame.scene
    now = scene.conventions
    readings = _readings(judge, drawn)
    for ambient, intensity in light_fit.levels(
        readings, rotated_lights(scene)[0][0], now.ambient, now.intensity
    ):
        changed = [("ambient", ambient)] * (ambient != now.ambient) + [("intensity", intensity)] * (
            intensity != now.intensity
        )
        if changed:
            yield tuple(convention(key, value) for key, value in changed)
    if found := light_fit.direction(readings, now.ambient):
        direction, level = found
        detail = "The picture fits a light towards ({:.2f}, {:.2f}, {:.2f}).".format(*direction)
        misdirected = Hypothesis("light-misdirected", "light", direction, detail)
        yield (misdirected,)
        if level < 254.5:
            yield misdirected, convention("intensity", (float(round(level)),) * 3)


def _readings(judge: Judge, drawn: Image) -> list[light_fit.Reading]:
    """What the picture says about the light on its faces, away from their edges where possible."""
    frame, labels = judge.frame, judge.layout.labels
    scene, (width, height) = frame.scene, drawn.size
    if scene.show != "colour":
        return []
    places = [
        (x, y)
        for x, y in (divmod(n, height) for n in some(range(width * height), 20_000))
        if labels[y][x] != NOTHING
    ]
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
            if reflectance >= 20 and byte < 255:
                linear = 255.0 * ((byte + 0.5) / 255.0) ** scene.conventions.gamma
                readings.append(
                    light_fit.Reading(
                        normal, channel, 255.0 * linear / reflectance, 255.0 / reflectance
                    )
                )
    return some(readings, READINGS)
