"""One ray-traced picture, judged by any theory of how it was drawn."""

import re
from collections.abc import Mapping

from purert.diagnosis.mistakes import COVERED, replayable
from purert.diagnosis.rays.fitting import fitted_weights, missing_objects
from purert.diagnosis.rays.locate import locate
from purert.diagnosis.rays.readings import read_all
from purert.diagnosis.rays.signs import signs
from purert.diagnosis.theory import (
    Hypothesis,
    Predictor,
    Sign,
    Theory,
    choices_of,
    convention,
    other_conventions,
    storage_of,
)
from purert.loading.settings import under
from purert.pictures.film import Pixel
from purert.pictures.image import Image
from purert.verdict.findings import Finding
from purert.verdict.marks import At, Marking, anywhere, unjudged
from purert.verdict.rays import ray_marking, wider_tolerances
from purert.verdict.terms import Terms
from purert.verdict.tracer import Tracer, tracer_for
from purert.world_base import Scene

FITTING_SAMPLES = 80
# Of a picture with more pixels, only some tiles are drawn again: most round wrong pixels.
MOST_PIXELS, TILE, WRONG_TILES, OTHER_TILES = 12_000, 7, 70, 30


def tracer_of(scene: Scene, theory: Theory, backdrop: Pixel | None) -> Tracer:
    tracer = tracer_for(under(scene, choices_of(theory)), backdrop)
    for hypothesis in theory:
        tracer = hypothesis.replay.rays(tracer) if hypothesis.replay.rays else tracer
    return tracer


def _beyond_the_tiles(marking: Marking) -> bytes:
    width, height = size = marking.got.size
    if width * height <= MOST_PIXELS:
        return bytes(width * height)
    beyond = bytearray(b"\1") * (width * height)
    for x, y in (*marking.some_wrong(WRONG_TILES), *anywhere(size, OTHER_TILES)):
        left, right = max(0, x - TILE // 2), min(width, x + TILE // 2 + 1)
        for row in range(max(0, y - TILE // 2), min(height, y + TILE // 2 + 1)):
            beyond[row * width + left : row * width + right] = bytes(right - left)
    return bytes(beyond)


class RayCase:
    def __init__(self, scene: Scene, whole: Marking, terms: Terms, backdrop: Pixel | None) -> None:
        self.scene, self._whole, self._terms, self._backdrop = scene, whole, terms, backdrop
        self._beyond = _beyond_the_tiles(whole)

    def _tracer(self, theory: Theory) -> Tracer:
        return tracer_of(self.scene, theory, self._backdrop)

    def marking(self, theory: Theory) -> Marking:
        tracer, (allow, mask, _) = self._tracer(theory), self._terms
        width, _ = size = self.scene.size
        storage, rows = storage_of(theory, size), list(self._whole.expected.rows)
        beyond = storage.undo_mask(self._beyond)
        for y in range(len(rows)) if any(h.replay.rays or h.changes_pixels for h in theory) else ():
            for run in re.finditer(b"\0+", beyond[y * width : (y + 1) * width]):
                start, end = run.span()
                rows[y] = (
                    rows[y][: 3 * start] + tracer.row(range(start, end), y) + rows[y][3 * end :]
                )
        unasked = unjudged(size, tracer.scene.conventions.border, mask and storage.undo(mask))
        left_out = (int.from_bytes(beyond) | int.from_bytes(unasked)).to_bytes(len(beyond))
        return ray_marking(
            tracer, Image(size, rows), storage.undo(self._whole.got), left_out, allow
        )

    def predictor(self, theory: Theory) -> Predictor:
        tracer, storage = self._tracer(theory), storage_of(theory, self.scene.size)
        if not any(hypothesis.replay.storage for hypothesis in theory):
            return tracer.pixel
        return lambda x, y: storage.stored(tracer.pixel(*storage.drawn_at(x, y)))

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        tracer = self._tracer(theory)
        readings = read_all(tracer, marking, marking.some_wrong(FITTING_SAMPLES))
        found = [
            *other_conventions(tracer.scene, marking),
            *replayable(triangles=False),
            *fitted_weights(tracer.scene, readings),
            *missing_objects(readings),
        ]
        # Of equals the first is taken, so a cause comes before any that it covers.
        found.sort(key=lambda h: (not h.absence, h.id in COVERED))
        gloss = tuple(
            h for h in found if h.absence and h.id and h.stage in ("highlight", "reflection")
        )
        return [*((h,) for h in found), gloss]  # one colour often weighs both of those

    def allowances(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Hypothesis]:
        return [
            convention(*each) for each in wider_tolerances(self._tracer(theory), marking, wrong)
        ]

    def signs(self, theory: Theory, marking: Marking, wrong: list[At]) -> Mapping[Sign, float]:
        return signs(self._tracer(theory), marking if theory else self._whole, wrong)

    def locate(self, theory: Theory, marking: Marking, wrong: list[At]) -> Finding:
        return locate(self._tracer(theory), marking if theory else self._whole, wrong)
