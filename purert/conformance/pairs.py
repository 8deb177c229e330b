"""A rule's scenes as the engine sees them: one that should work already, and one with a change."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from attrs import Factory, evolve, field, frozen

from purert.camera import Size
from purert.conformance.exercise import Exercise, at_size
from purert.conformance.program import Run
from purert.conventions import CONVENTIONS
from purert.engine.trials import Choices, Runs
from purert.errors import SceneError
from purert.pictures.film import Pixel
from purert.pictures.image import flattened
from purert.pictures.ppm_reader import Broken, Candidate
from purert.pipeline import Frozen, Pipeline
from purert.rules.looks import BACKDROP, Look, Shot, View
from purert.rules.rule import Rule
from purert.scene_parser import AnyScene
from purert.system.pool import no_progress
from purert.verdict.alpha import all_or_nothing
from purert.verdict.cache import PictureCache
from purert.verdict.choices import fitted_values, listed_values
from purert.verdict.judging import Judge
from purert.verdict.marks import Marking, mark
from purert.verdict.terms import Terms

READING_SIZE = (2, 2)  # at which a run takes only the time to read its scene


class Output(NamedTuple):
    run: Run
    candidate: Candidate | Broken
    judged: dict[object, Any]  # so that no pair is compared twice under the same choices


class Views:
    """What each scene should look like. All the programs of a class share it."""

    def __init__(self, pipeline: Pipeline, terms: Terms, rules: dict[str, Rule]) -> None:
        self.pipeline, self.terms, self.rules = pipeline, terms, rules
        self._caches = lru_cache(maxsize=2000)(lambda _: PictureCache())
        self._matters = lru_cache(maxsize=20_000)(
            lambda each, key: pipeline.matters(each.scene, key)
        )
        self._made = lru_cache(maxsize=3000)(self._make)

    def of(self, exercise: Exercise, size: Size, backdrop: Pixel | None, under: Choices) -> View:
        return self._made(exercise, size, backdrop, self.showing(exercise, under))

    def showing(self, exercise: Exercise, under: Choices) -> Frozen:
        return tuple(each for each in under.items() if self._matters(exercise, each[0]))

    def _make(self, exercise: Exercise, size: Size, backdrop: Pixel | None, under: Frozen) -> View:
        scene = evolve(exercise.scene, size=size, size_is_free=False)
        judge = Judge(self.pipeline, scene, self.terms, self._caches(exercise))
        return View(judge.under(dict(under)), backdrop)


@frozen(eq=False, slots=False)
class ScenePair:
    look: Look
    before: Exercise
    after: Exercise
    views: Views = field(repr=False)
    compared_with: tuple[Exercise, ...] = ()
    also_uses: frozenset[str] = Factory(frozenset)

    @cached_property
    def _reading(self) -> dict[Exercise, Exercise]:
        timed = (self.after, *self.compared_with) if self.look.is_timed else ()
        return {each: at_size(each, READING_SIZE) for each in timed}

    @property
    def inputs(self) -> tuple[Exercise, ...]:
        return (self.after, *self.compared_with, *self._reading.values())

    @property
    def control(self) -> Exercise:
        return self.before

    @property
    def is_costly(self) -> bool:
        return self.look.is_costly

    @cached_property
    def uses(self) -> frozenset[str]:
        """All that purert's own rays meet where it is looked at, and that the look could see."""
        met = set[str]()
        for scene in dict.fromkeys((self.after, self.before)):
            facts = self.views.pipeline.facts(scene.scene, None)
            found = (fact for at in self.look.places(scene.scene.size) for fact in facts(*at, None))
            met.update(rule for fact in found for rule in fact.rules.split())
        rules = (self.views.rules[id] for id in met if id in self.views.rules)
        return self.also_uses.union(
            rule.id for rule in rules if self.look.blind.isdisjoint((rule.id, rule.stage))
        )

    def ideal_views(self, under: Choices) -> tuple[View, View]:
        before, after = (
            self.views.of(
                each, each.scene.size, BACKDROP if each.scene.transparent else None, under
            )
            for each in (self.before, self.after)
        )
        return before, after

    def shows(self, under: Choices) -> bool:
        return self.look.shows(*self.ideal_views(under))

    def has_output(self, runs: Runs) -> bool:
        return isinstance(runs[self.after].candidate, Candidate)

    def shot(self, exercise: Exercise, runs: Runs, under: Choices) -> Shot | None:
        """An alpha that is nearly right counts as right here, as it has a rule of its own."""
        run, candidate, _ = runs[exercise]
        if isinstance(candidate, Broken):
            return None
        image, backdrop = candidate.image, None
        if exercise.scene.transparent and candidate.could_be_clear:
            view = self.views.of(exercise, image.size, BACKDROP, under)
            corners = ((x, y) for x in (0, image.size[0] - 1) for y in (0, image.size[1] - 1))
            if image.alpha or all(view.pixel(*at) != BACKDROP for at in corners):
                image, backdrop = (
                    image if view.judge.scene.is_blended else all_or_nothing(image),
                    BACKDROP,
                )
        got = self.views.pipeline.restored(flattened(image, backdrop), under)
        reading = runs[self._reading[exercise]].run.seconds if exercise in self._reading else 0.0
        view = self.views.of(exercise, image.size, backdrop, under)
        return Shot(view, got, candidate, max(0.0, run.seconds - reading))

    def shots(self, runs: Runs, under: Choices) -> Sequence[Shot]:
        """The changed scene's, and those that it is compared with. None, if one of them is no picture."""
        shots = [self.shot(each, runs, under) for each in (self.after, *self.compared_with)]
        return [shot for shot in shots if shot] if all(shots) else ()

    def is_right(self, runs: Runs, under: Choices) -> bool:
        judged, key = runs[self.after].judged, (self, self.views.showing(self.after, under))
        if key not in judged:
            try:
                shots = self.shots(runs, under)
                judged[key] = bool(shots) and self.look.is_right(shots[0], shots[1:])
            except (SceneError, ArithmeticError):  # a guess may lead past the limits
                judged[key] = False
        is_right: bool = judged[key]
        return is_right

    def is_fair(self, runs: Runs, under: Choices) -> bool:
        if self.before is self.after:
            return True
        judged, key = runs[self.before].judged, (self.look, self.views.showing(self.before, under))
        if key not in judged:
            shot = self.shot(self.before, runs, under)
            judged[key] = self.look.stands_alone or (shot is not None and self.look.is_fair(shot))
        is_fair: bool = judged[key]
        return is_fair

    def is_unchanged(self, runs: Runs) -> bool:
        before, after = (self.shot(each, runs, {}) for each in (self.before, self.after))
        return bool(before and after and self.look.is_unchanged(before.got, after.got))

    def promising(
        self, guesses: Iterable[Choices], runs: Runs, under: Choices
    ) -> Iterator[Choices]:
        wrong = self.shot(self.after, runs, under)
        for guess in guesses:
            with suppress(SceneError, ArithmeticError):
                shot = self.shot(self.after, runs, {**under, **guess})
                if wrong and shot and self.look.is_promising(wrong, shot):
                    yield guess

    def offers(self, runs: Runs, under: Choices) -> Iterator[Choices]:
        shot, pipeline = self.shot(self.after, runs, under), self.views.pipeline
        if shot is None or (
            self.look.needs_a_clear_run and self.look.compares and self.is_unchanged(runs)
        ):
            return
        scene, judged = shot.view.judge.scene, runs[self.after].judged
        if (key := (self, "offers", self.views.showing(self.after, under))) not in judged:
            framed, marking = marked(shot)
            fitted = fitted_values(pipeline, framed, marking, shot.view.backdrop)
            judged[key] = [*self.promising(listed_values(pipeline, scene), runs, under), *fitted]
        for offer in judged[key]:
            declared = [CONVENTIONS[each] for each in offer]
            if not any(each.rewrites or each.stage in self.look.blind for each in declared):
                yield offer


def marked(shot: Shot) -> tuple[AnyScene, Marking]:
    """The scene with any framing that the picture shows, and where the two differ. No tolerance is tried."""
    judge = shot.view.judge
    scene = judge.pipeline.framed(judge.scene, shot.got)[0]
    is_plain = scene is judge.scene
    right = judge.picture() if is_plain else judge.pipeline.draw(scene, 1, no_progress, None)
    return scene, mark(flattened(right, shot.view.backdrop), shot.got, lambda *_: False, 1)
