"""One z-buffer picture, judged by the specification or by any theory of how it was drawn."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from math import dist

from attrs import evolve

from purert.conventions import Stage, choose
from purert.oracle.findings import Finding
from purert.oracle.marks import At, Marking, anywhere, mark, sample_of, unjudged
from purert.oracle.mistakes import replayable
from purert.oracle.mistakes.lighting import LIGHT_MISDIRECTED
from purert.oracle.slips import VECTOR_SLIPS, Slip, slips_in
from purert.oracle.storage import Storage
from purert.oracle.theory import (
    Hypothesis,
    Predictor,
    Replay,
    Sign,
    Terms,
    Theory,
    choices_of,
    convention,
    other_conventions,
    storage_of,
)
from purert.oracle.triangles import light_fit
from purert.oracle.triangles.framing import Objection, recover
from purert.oracle.triangles.locate import locate
from purert.oracle.triangles.signs import signs
from purert.oracle.triangles.suspect import Rasteriser
from purert.oracle.triangles.ties import with_noisy_ties
from purert.oracle.triangles.tolerance import Judge, Layout, blend, window
from purert.physics import Vector, normalise, scale
from purert.pictures.film import uncorrected
from purert.pictures.image import Image
from purert.zbuffer import NOTHING, TriangleScene
from purert.zbuffer.pipeline import Frame, prepare, rotated_lights

# In wrong pixels; far more than for rays, since each costs no more than a few lookups.
LEAST_PATIENCE, MOST_PATIENCE, PIXELS_PER_PATIENCE = 400, 4000, 40
LEAST_INTENSITY = 16
SAME_LENGTH = 0.015  # of a unit vector, or of its components
READINGS, TRIED_PLACES = 150, 8000
LEAST_REFLECTANCE = 20  # a darker channel says little about the light


# It has no name, and is always tried: a named cause must do better than it does.
_NO_LIGHT = Hypothesis(
    "no light",
    "",
    "normal",
    Replay(
        "light length",
        triangles=partial(evolve, light_length=0.0),
        detail="The light adds nothing.",
    ),
    absence=True,
    suspects=("diffuse", "lights"),
)


def rasteriser_of(scene: TriangleScene, theory: Theory) -> Rasteriser:
    rasteriser = Rasteriser(
        evolve(scene, conventions=choose(scene.conventions, choices_of(theory)))
    )
    for hypothesis in theory:
        change = hypothesis.replay.triangles
        rasteriser = change(rasteriser) if change else rasteriser
    return rasteriser


class TriangleCase:
    def __init__(
        self, scene: TriangleScene, got: Image, terms: Terms, framed: TriangleScene | None
    ) -> None:
        self._open_scene, self._got, self._terms = scene, got, terms
        self._framings: dict[Storage, tuple[Frame, Layout, Objection | None]] = {}
        self._drawn: dict[Storage, Image] = {}
        if framed:
            self._frame(Storage(got.size), framed, None)
        self.scene = self._judge(())[0].frame.scene
        self.objection = self._framings[Storage(got.size)][2]

    def _frame(self, way_up: Storage, scene: TriangleScene, objection: Objection | None) -> None:
        frame = prepare(scene)
        self._framings[way_up] = frame, Layout.of(frame), objection

    def _judge(self, theory: Theory) -> tuple[Judge, Image]:
        """Framing is costly, and is done once for each way up that the picture could be."""
        storage = storage_of(theory, self._got.size)
        if storage not in self._drawn:
            self._drawn[storage] = storage.undo(self._got)
        way_up = evolve(storage, channels=(0, 1, 2))
        if way_up not in self._framings:
            thorough = way_up == Storage(way_up.size)
            self._frame(way_up, *recover(self._open_scene, way_up.undo(self._got), thorough))
        frame, layout, _ = self._framings[way_up]
        if self._open_scene.background is None and (seen := frame.scene.background):
            red, green, blue = (seen[storage.channels.index(channel)] for channel in range(3))
            frame = evolve(frame, scene=evolve(frame.scene, background=(red, green, blue)))
        return Judge(rasteriser_of(frame.scene, theory).frame(frame), layout), self._drawn[storage]

    def marking(self, theory: Theory) -> Marking:
        (judge, drawn), (allow, mask, _) = self._judge(theory), self._terms
        expected = Image(drawn.size, judge.rows())
        mask = mask and storage_of(theory, drawn.size).undo(mask)
        left_out = unjudged(drawn.size, judge.frame.scene.conventions.border, mask)
        earned = drawn.size[0] * drawn.size[1] // PIXELS_PER_PATIENCE
        patience = allow + min(MOST_PATIENCE, max(LEAST_PATIENCE, earned))
        return mark(expected, drawn, with_noisy_ties(judge, drawn), patience, left_out)

    def predictor(self, theory: Theory) -> Predictor:
        (judge, drawn), storage = self._judge(theory), storage_of(theory, self._got.size)

        def predict(x: int, y: int) -> tuple[int, int, int]:
            at = storage.drawn_at(x, y)
            return storage.stored(judge.nearest_to(*at, drawn.pixel(*at)))

        return predict

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        judge, drawn = self._judge(theory)
        # The corner of a pixel is within the tolerance here.
        others = [h for h in other_conventions(judge.frame.scene, marking) if h.stage != "camera"]
        single: list[Theory] = [(h,) for h in (*others, *replayable(triangles=True))]
        return [
            (_NO_LIGHT,),
            *single,
            *_slipped(marking),
            *_typos(),
            *dict.fromkeys(_fits(judge, drawn)),
        ]

    def allowances(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Hypothesis]:
        return []

    def signs(self, theory: Theory, marking: Marking, wrong: list[At]) -> Mapping[Sign, float]:
        return signs(self._judge(theory)[0], marking, wrong)

    def locate(self, theory: Theory, marking: Marking, wrong: list[At]) -> Finding:
        return locate(self._judge(theory)[0], marking, wrong)


def _slipped(marking: Marking) -> Iterator[Theory]:
    subjects: dict[Stage, str] = {
        "diffuse": "Your diffuse term",
        "ambient": "Your ambient term",
        "output": "Each pixel",
    }
    for slip, (stage, subject) in product(slips_in(marking), subjects.items()):
        detail = slip.told_of(subject)
        replay = Replay(f"{stage} slip", triangles=partial(_with_slip, stage, slip), detail=detail)
        yield (Hypothesis(detail, "", stage, replay),)


def _typos() -> Iterator[Theory]:
    """Where two draw the same, the first is taken."""
    sites: tuple[tuple[Stage, str, Callable[[Slip, Rasteriser], Rasteriser]], ...] = (
        ("lights", "The light", partial(_with_light_slip, True)),
        ("diffuse", "In N.L, L", partial(_with_light_slip, False)),
        ("diffuse", "In N.L, N", partial(_with_slip, "cosine")),
        ("normal", "The normal", partial(_with_slip, "normal")),
    )
    for (stage, subject, change), slip in product(sites, VECTOR_SLIPS):
        detail = slip.told_of(subject)
        replay = Replay("light", triangles=partial(change, slip), detail=detail)
        yield (Hypothesis(detail, "", stage, replay, fitted=True),)


def _with_light_slip(unit: bool, slip: Slip, rasteriser: Rasteriser) -> Rasteriser:
    way = slip(rotated_lights(rasteriser.scene)[0][0])
    return evolve(rasteriser, direction=normalise(way) if unit else way)


def _with_slip(stage: str, slip: Slip, rasteriser: Rasteriser) -> Rasteriser:
    return evolve(rasteriser, slips=(*rasteriser.slips, (stage, slip)))


def _fits(judge: Judge, drawn: Image) -> Iterator[Theory]:
    scene = judge.frame.scene
    now = scene.conventions
    readings = _readings(judge, drawn)
    for ambient, intensity in light_fit.levels(
        readings, rotated_lights(scene)[0][0], now.ambient, now.intensity
    ):
        fitted = {"ambient": ambient, "intensity": intensity}
        changed = [(key, value) for key, value in fitted.items() if value != getattr(now, key)]
        # A light that is all but out in some channel is nobody's choice.
        if changed and min(intensity) >= LEAST_INTENSITY:
            yield tuple(convention(key, value, fitted=True) for key, value in changed)
    if found := light_fit.direction(readings, now.ambient):
        direction, level = found
        towards = "({:.2f}, {:.2f}, {:.2f})".format(*direction)
        replay = Replay(
            "light",
            triangles=partial(evolve, direction=direction),
            detail=f"The picture fits a light towards {towards}.",
        )
        mistake, strongest = LIGHT_MISDIRECTED, max(*now.intensity, 1.0)
        misdirected = Hypothesis(towards, mistake.id, mistake.stage, replay, fitted=True)
        yield (misdirected,)
        right, size = rotated_lights(scene)[0][0], level / strongest
        if min(abs(size - 1.0), dist(direction, right)) <= SAME_LENGTH:
            return
        # A slip in N.L leaves some of the light vector's components right.
        if any(abs(size * a - b) < SAME_LENGTH for a, b in zip(direction, right, strict=True)):
            yield (_not_a_cosine(direction, size, right),)
        elif round(level) < 255:
            yield misdirected, convention("intensity", (float(round(level)),) * 3, fitted=True)


def _not_a_cosine(direction: Vector, size: float, right: Vector) -> Hypothesis:
    detail = "The diffuse term is N.({:.2f}, {:.2f}, {:.2f}), but L is ({:.2f}, {:.2f}, {:.2f})."
    detail = detail.format(*scale(size, direction), *right)
    change = partial(evolve, direction=direction, light_length=size)
    replay = Replay("light", triangles=change, detail=detail)
    return Hypothesis(detail, "", "diffuse", replay, fitted=True, suspects=("lights",))


def _readings(judge: Judge, drawn: Image) -> list[light_fit.Reading]:
    """What the picture says about the light on its faces, away from their edges where possible."""
    frame, labels = judge.frame, judge.layout.labels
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
                    light_fit.Reading(
                        normal, channel, 255.0 * linear / reflectance, 255.0 / reflectance
                    )
                )
    return sample_of(readings, READINGS)
