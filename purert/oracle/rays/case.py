"""One ray-traced picture, judged by the specification or by any theory of how it was drawn."""

from collections.abc import Callable, Sequence
from functools import partial

from attrs import frozen

from purert.conventions import CHOICES, Value, applies, choose
from purert.oracle.marks import WRONG, At, Marking, mark, some
from purert.oracle.rays.mistakes import SCENE_ASPECTS, mistakes
from purert.oracle.rays.symptoms import symptoms
from purert.oracle.rays.tolerance import tolerance
from purert.oracle.theory import (
    Predictor,
    Storage,
    Symptom,
    Theory,
    choices_of,
    convention,
    gammas,
    how,
    picture_hypotheses,
)
from purert.pictures.film import Pixel, corrected, encode
from purert.pictures.image import Image
from purert.renderer import no_progress, trace_rows
from purert.tracer.picture import pixel_colours, steps_for
from purert.tracer.shading import Steps
from purert.world import with_conventions
from purert.world_base import Scene


@frozen
class Suspect:
    """The tracer that a theory describes."""

    scene: Scene
    steps: Steps
    wraps: bool

    @classmethod
    def of(cls, scene: Scene, theory: Theory) -> "Suspect":
        scene = with_conventions(scene, choose(scene.conventions, choices_of(theory)))
        changes = [hypothesis for hypothesis in theory if callable(hypothesis.how)]
        for hypothesis in changes:
            scene = hypothesis.how(scene) if hypothesis.aspect in SCENE_ASPECTS else scene
        steps = steps_for(scene)
        for hypothesis in changes:
            steps = steps if hypothesis.aspect in SCENE_ASPECTS else hypothesis.how(steps)
        return cls(scene, steps, how(theory, "wraps", False))

    def run(self, steps: Steps, columns: Sequence[float], row: float) -> bytes:
        colours = pixel_colours(steps, self.scene, columns, row)
        if self.wraps:
            half = 0.5 * (self.scene.conventions.rounding == "nearest")
            channels = (corrected(c, self.scene.conventions.gamma) for rgb in colours for c in rgb)
            return bytes(int(255 * c + half) % 256 if abs(c) < 1e6 else 0 for c in channels)
        return encode(colours, self.scene.conventions)

    def paint(self, steps: Steps, x: float, y: float) -> Pixel:
        red, green, blue = self.run(steps, (x,), y)
        return red, green, blue


def draw(scene: Scene, theory: Theory, jobs: int | None = None) -> Image:
    """The picture that a theory's tracer draws, before it is stored."""
    return Image(
        scene.size,
        tuple(trace_rows(partial(_row_task, scene, theory), scene, jobs, no_progress, None)),
    )


def _row_task(scene: Scene, theory: Theory) -> Callable[[int], bytes]:
    suspect = Suspect.of(scene, theory)
    return partial(suspect.run, suspect.steps, range(scene.size[0]))


@frozen
class RayCase:
    scene: Scene
    reference: Image
    got: Image
    allow: int = 0
    jobs: int | None = None

    def marking(self, theory: Theory) -> Marking:
        suspect = Suspect.of(self.scene, theory)
        same = (
            not choices_of(theory)
            and not suspect.wraps
            and not any(callable(h.how) for h in theory)
        )
        expected = self.reference if same else draw(self.scene, theory, self.jobs)
        # A wrong pixel costs some fifty rays, so this keeps their cost under a fifth of a render.
        patience = self.allow + max(40, self.scene.size[0] * self.scene.size[1] // 400)
        drawn = Storage.of(theory, self.scene.size).undo(self.got)
        return mark(expected, drawn, tolerance(suspect.steps, suspect.paint), patience)

    def predictor(self, theory: Theory) -> Predictor:
        suspect, storage = Suspect.of(self.scene, theory), Storage.of(theory, self.scene.size)
        return lambda x, y: storage.stored(suspect.paint(suspect.steps, *storage.drawn_at(x, y)))

    def proposals(self, theory: Theory, marking: Marking) -> list[Theory]:
        scene = with_conventions(self.scene, choose(self.scene.conventions, choices_of(theory)))
        options: list[tuple[str, Value]] = [
            (key, value) for key in CHOICES for value in CHOICES[key]
        ]
        options += [("samples", n) for n in (1, 2, 3, 4)]
        options += [
            ("gamma", g)
            for g in gammas(marking, some(marking.where(WRONG), 100), scene.conventions.gamma)
        ]
        conventions = [
            convention(key, value)
            for key, value in options
            if applies(key, value, scene.format)
            and key != "rounding"
            and value != getattr(scene.conventions, key)
        ]
        # Against a black background last_ray=black is one bounce too few, which is far more common.
        found = [*conventions, *picture_hypotheses(), *mistakes(scene)]
        return [(h,) for h in sorted(found, key=lambda h: h.id == "last_ray=black")]

    def symptoms(self, theory: Theory, marking: Marking, wrong: list[At]) -> list[Symptom]:
        suspect = Suspect.of(self.scene, theory)
        return symptoms(suspect.scene, suspect.steps, suspect.paint, marking, wrong)
