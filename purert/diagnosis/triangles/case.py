"""One z-buffer picture, judged by the specification or by any theory of how it was drawn."""

from collections.abc import Iterator, Mapping
from functools import partial

from attrs import evolve

from purert.conventions import choose
from purert.diagnosis.mistakes import replayable
from purert.diagnosis.mistakes.lighting import LIGHT_MISDIRECTED
from purert.diagnosis.storage import Storage
from purert.diagnosis.theory import (
    Hypothesis,
    Predictor,
    Replay,
    Sign,
    Theory,
    choices_of,
    convention,
    other_conventions,
    storage_of,
)
from purert.diagnosis.triangles.locate import locate
from purert.diagnosis.triangles.signs import signs
from purert.diagnosis.triangles.suspect import Rasteriser
from purert.pictures.image import Image
from purert.verdict.findings import Finding
from purert.verdict.marks import At, Marking, unjudged
from purert.verdict.terms import Terms
from purert.verdict.triangles import light_fit
from purert.verdict.triangles.framing import recover
from purert.verdict.triangles.ties import triangle_marking
from purert.verdict.triangles.tolerance import Facets
from purert.zbuffer import TriangleScene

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
    """`scene` has the framing that was recovered from the picture, and `open_scene` does not."""

    def __init__(
        self, open_scene: TriangleScene, scene: TriangleScene, got: Image, terms: Terms
    ) -> None:
        self.scene, self._open_scene, self._got, self._terms = scene, open_scene, got, terms
        self._framings = {Storage(got.size): Facets.of(scene)}
        self._drawn: dict[Storage, Image] = {}

    def _view(self, theory: Theory) -> tuple[Facets, Image]:
        """Framing is costly, and is done once for each way up that the picture could be."""
        storage = storage_of(theory, self._got.size)
        if storage not in self._drawn:
            self._drawn[storage] = storage.undo(self._got)
        way_up = evolve(storage, channels=(0, 1, 2))
        if way_up not in self._framings:
            framed, _ = recover(self._open_scene, way_up.undo(self._got), thorough=False)
            self._framings[way_up] = Facets.of(framed)
        frame, layout = self._framings[way_up].frame, self._framings[way_up].layout
        if self._open_scene.background is None and (seen := frame.scene.background):
            red, green, blue = (seen[storage.channels.index(channel)] for channel in range(3))
            frame = evolve(frame, scene=evolve(frame.scene, background=(red, green, blue)))
        return Facets(rasteriser_of(frame.scene, theory).frame(frame), layout), self._drawn[storage]

    def marking(self, theory: Theory) -> Marking:
        (view, drawn), (allow, mask, _) = self._view(theory), self._terms
        mask = mask and storage_of(theory, drawn.size).undo(mask)
        left_out = unjudged(drawn.size, view.frame.scene.conventions.border, mask)
        return triangle_marking(view, drawn, left_out, allow)

    def predictor(self, theory: Theory) -> Predictor:
        (view, drawn), storage = self._view(theory), storage_of(theory, self._got.size)

        def predict(x: int, y: int) -> tuple[int, int, int]:
            at = storage.drawn_at(x, y)
            return storage.stored(view.nearest_to(*at, drawn.pixel(*at)))

        return predict

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        view, drawn = self._view(theory)
        # The corner of a pixel is within the tolerance here.
        others = [h for h in other_conventions(view.frame.scene, marking) if h.stage != "camera"]
        single: list[Theory] = [(h,) for h in (*others, *replayable(triangles=True))]
        return [
            (_NO_LIGHT,),
            *single,
            *dict.fromkeys(_fits(view, drawn)),
        ]

    def allowances(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Hypothesis]:
        return []

    def signs(self, theory: Theory, marking: Marking, wrong: list[At]) -> Mapping[Sign, float]:
        return signs(self._view(theory)[0], marking, wrong)

    def locate(self, theory: Theory, marking: Marking, wrong: list[At]) -> Finding:
        return locate(self._view(theory)[0], marking, wrong)


def _fits(view: Facets, drawn: Image) -> Iterator[Theory]:
    readings, now = light_fit.readings_of(view, drawn), view.frame.scene.conventions
    for changed in light_fit.fitted_levels(view, readings):
        yield tuple(convention(key, value, fitted=True) for key, value in changed.items())
    if found := light_fit.direction(readings, now.ambient):
        direction, level = found
        towards = "({:.2f}, {:.2f}, {:.2f})".format(*direction)
        detail = f"The picture fits a light towards {towards}."
        replay = Replay("light", triangles=partial(evolve, direction=direction), detail=detail)
        mistake = LIGHT_MISDIRECTED
        misdirected = Hypothesis(towards, mistake.id, mistake.stage, replay, fitted=True)
        yield (misdirected,)
        if round(level) < 255:
            yield misdirected, convention("intensity", (float(round(level)),) * 3, fitted=True)
