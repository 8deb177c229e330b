"""One ray-traced picture, judged by the specification or by any theory of how it was drawn."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from purert.conventions import choose
from purert.oracle.findings import Finding
from purert.oracle.marks import At, Marking, distance, mark, unjudged
from purert.oracle.mistakes import COVERED, replayable
from purert.oracle.rays.fitting import fitted_weights, missing_objects
from purert.oracle.rays.locate import locate
from purert.oracle.rays.mix_ups import mix_ups
from purert.oracle.rays.readings import read_all
from purert.oracle.rays.signs import signs
from purert.oracle.rays.suspect import Tracer
from purert.oracle.rays.tolerance import across_the_pixel, automatic_epsilon, tolerance
from purert.oracle.rays.typos import typos
from purert.oracle.theory import (
    Hypothesis,
    Predictor,
    Sign,
    Terms,
    Theory,
    choices_of,
    convention,
    other_conventions,
    storage_of,
)
from purert.pictures.film import Pixel
from purert.pictures.image import Image, flattened
from purert.renderer import for_drawing, no_progress, trace_rows
from purert.tracer.picture import steps_for
from purert.world import with_conventions
from purert.world_base import Scene

# A wrong pixel costs some sixty rays, so this keeps their cost under a fifth of a render.
LEAST_PATIENCE, PIXELS_PER_PATIENCE = 12, 400
FITTING_SAMPLES, ALLOWANCE_SAMPLES = 80, 12
LARGER_EPSILONS = (2, 5, 10, 20)  # times the automatic one
# A picture is smoothed if this share of its wrong pixels on sharp edges has a colour of no one ray.
SHARP_EDGE, BLENDED, BLENDED_SHARE = 40, 4, 0.5


def tracer_of(scene: Scene, theory: Theory, backdrop: Pixel | None) -> Tracer:
    if choices := choices_of(theory):
        scene = with_conventions(scene, choose(scene.conventions, choices))
    tracer = Tracer(scene, steps_for(scene), backdrop=backdrop)
    for hypothesis in theory:
        tracer = hypothesis.replay.rays(tracer) if hypothesis.replay.rays else tracer
    return tracer


def _row_task(scene: Scene, theory: Theory, backdrop: Pixel | None) -> Callable[[int], bytes]:
    return partial(tracer_of(scene, theory, backdrop).row, range(scene.size[0]))


class RayCase:
    objection = None

    def __init__(
        self,
        scene: Scene,
        got: Image,
        terms: Terms,
        draw: Callable[[Scene], Image],
        jobs: int | None,
        backdrop: Pixel | None,
    ) -> None:
        self.scene, self._got, self._terms = scene, got, terms
        self._draw, self._jobs, self._backdrop = draw, jobs, backdrop
        self._drawn: dict[Theory, Image] = {}

    @cached_property
    def _epsilon(self) -> float:
        return automatic_epsilon(self.scene)

    def _tracer(self, theory: Theory) -> Tracer:
        return tracer_of(self.scene, theory, self._backdrop)

    def _expected(self, theory: Theory) -> Image:
        if not any(hypothesis.replay.rays for hypothesis in theory):
            return flattened(self._draw(self._tracer(theory).scene), self._backdrop)
        drawing = tuple(h for h in theory if h.replay.rays or h.changes_pixels)
        if drawing not in self._drawn:
            start = partial(_row_task, for_drawing(self.scene), drawing, self._backdrop)
            rows = trace_rows(start, self.scene, self._jobs, no_progress, None)
            self._drawn[drawing] = Image(self.scene.size, rows)
        return self._drawn[drawing]

    def marking(self, theory: Theory) -> Marking:
        tracer, (allow, mask, _) = self._tracer(theory), self._terms
        width, height = size = self.scene.size
        storage = storage_of(theory, size)
        patience = allow + max(LEAST_PATIENCE, width * height // PIXELS_PER_PATIENCE)
        left_out = unjudged(size, tracer.scene.conventions.border, mask and storage.undo(mask))
        tolerates = tolerance(tracer, self._epsilon)
        return mark(self._expected(theory), storage.undo(self._got), tolerates, patience, left_out)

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
            *mix_ups(marking),
            *typos(tracer, marking, readings),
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
        tracer, few = self._tracer(theory), wrong[:ALLOWANCE_SAMPLES]
        conventions = tracer.scene.conventions
        larger = [float(f"{times * self._epsilon:.2g}") for times in LARGER_EPSILONS]
        least = 0.0 if isinstance(conventions.epsilon, str) else conventions.epsilon
        options = [convention("epsilon", epsilon) for epsilon in larger if epsilon > least]
        if conventions.samples == 1 and _is_smoothed(tracer, marking, wrong):
            options.append(convention("samples", "any"))

        def tolerates_all(option: Hypothesis) -> bool:
            tolerates = tolerance(self._tracer((*theory, option)), self._epsilon)
            return all(tolerates(*at, marking.got.pixel(*at)) for at in few)

        return list(filter(tolerates_all, options))

    def signs(self, theory: Theory, marking: Marking, wrong: list[At]) -> Mapping[Sign, float]:
        return signs(self._tracer(theory), marking, wrong)

    def locate(self, theory: Theory, marking: Marking, wrong: list[At]) -> Finding:
        return locate(self._tracer(theory), marking, wrong)


def _is_smoothed(tracer: Tracer, marking: Marking, wrong: list[At]) -> bool:
    """A shifted picture, or one with cracks, would pass under samples=any too, but has no blends."""
    expected = marking.expected
    on_edges = [
        (x, y)
        for x, y in wrong
        if any(
            distance(expected.pixel(x, y), expected.pixel(*at)) >= SHARP_EDGE
            for at in marking.around(x, y)
        )
    ][:ALLOWANCE_SAMPLES]
    blended = sum(
        all(
            distance(marking.got.pixel(*at), ray) > BLENDED
            for ray in across_the_pixel(tracer, *at, (4,))
        )
        for at in on_edges
    )
    return blended >= max(3, BLENDED_SHARE * len(on_edges))
