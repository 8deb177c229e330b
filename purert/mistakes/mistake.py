"""A mistake that has a name, as one record."""

from collections.abc import Callable, Iterator
from functools import partial

from attrs import evolve, frozen

from purert.conventions import Stage
from purert.diagnosis.theory import Hypothesis, Replay, Sign
from purert.tracer.shading import Steps
from purert.verdict.tracer import Tracer
from purert.world_base import Scene


@frozen
class Mistake:
    """`advice` is what a teaching assistant would say: what is seen, why, and where to look.

    A mistake is replayed, in each of the ways that it can be made, or else known by its `sign`.
    """

    id: str
    stage: Stage
    advice: str
    replays: tuple[Replay, ...] = ()
    sign: Sign | None = None
    triangle_stage: Stage | None = None  # where that is not `stage`
    term: str = (
        ""  # the one that `without` would leave out, in a milestone that does not ask for it
    )
    covers: tuple[str, ...] = ()  # ids that, where they fit equally, are only this by another name

    def stage_in(self, triangles: bool) -> Stage:
        return (triangles and self.triangle_stage) or self.stage

    def hypotheses(self, triangles: bool) -> Iterator[Hypothesis]:
        for number, replay in enumerate(self.replays):
            if replay.storage or (replay.triangles if triangles else replay.rays):
                key, stage = f"{self.id}/{number}", replay.stage or self.stage_in(triangles)
                yield Hypothesis(key, self.id, stage, replay, absence=bool(self.term))


def in_steps(aspect: str, change: Callable[[Steps], Steps], stage: Stage | None = None) -> Replay:
    return Replay(aspect, rays=partial(_with_steps, change), stage=stage)


def in_scene(aspect: str, change: Callable[[Scene], Scene], detail: str = "") -> Replay:
    return Replay(aspect, rays=partial(_with_scene, change), detail=detail)


def _with_steps(change: Callable[[Steps], Steps], tracer: Tracer) -> Tracer:
    return evolve(tracer, steps=change(tracer.steps))


def _with_scene(change: Callable[[Scene], Scene], tracer: Tracer) -> Tracer:
    return evolve(tracer, scene=change(tracer.scene))
