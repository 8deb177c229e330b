"""A format's experiments as trials. Each is made once, for however many programs it is put to."""

from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from attrs import evolve

from purert.camera import Size
from purert.conformance.exercise import Exercise, from_texts
from purert.conformance.pairs import ScenePair, Views
from purert.conventions import CONVENTIONS, Value, applying, choose
from purert.engine.trials import Choices, Trial
from purert.errors import SceneError
from purert.loading.scenes import ready
from purert.loading.settings import Settings
from purert.pipelines import pipeline_for
from purert.rules.rule import Cell, Draft, Experiment
from purert.rules.setup import PARTS, Setup
from purert.scene_parser import FORMATS, Document, write_document
from purert.verdict.terms import Terms

MOST_TRIES = 12  # for numbers in general position
Made = TypeVar("Made")
MadeOf = tuple[Collection[str], Collection[str], Cell]  # what is asked, what works, and the cell


class Trials:
    def __init__(self, settings: Settings, seed: int, terms: Terms) -> None:
        assert settings.format
        self.settings, self.seed, self.format = settings, seed, FORMATS[settings.format]
        self.pipeline = pipeline_for(settings.format)
        self.rules = self.pipeline.ladder.rules_for(self.format)
        self.views = Views(self.pipeline, terms, self.rules)
        self._made: dict[Hashable, Any] = {}

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        made: Made = self._made[key] if key in self._made else self._made.setdefault(key, make())
        return made

    def of(
        self,
        experiment: Experiment,
        cell: Cell,
        asked: Collection[str],
        works: frozenset[str],
        under: Choices,
        assumes: Choices | None = None,
    ) -> Trial:
        """`asked` and `works` are as a `Setup` has them."""
        own = (id for id, rule in self.rules.items() if rule.experiment is experiment)
        tests = tuple(id for id in own if id in cell or not cell)
        written = self.written({**under, **(assumes or {})})
        parts = PARTS.intersection(asked)

        def make() -> Trial:
            name, numbers = "+".join(cell) or tests[0], range(len(experiment.changes))
            pairs = (
                self._pair(experiment, n, f"{name}-{n + 1}", tests, (parts, works, cell), written)
                for n in numbers
            )
            return Trial(tests, tuple(pairs), assumes or {}, cell)

        return self.once((experiment, cell, parts, works, *written.items(), bool(assumes)), make)

    def example(self) -> Exercise:
        first, setup = next(iter(self.rules.values())), self.setup("", (self.rules, (), ()), {})
        return self.exercise(first.experiment.start(setup), "example", setup)

    def allows(self, key: str, value: Value) -> bool:
        is_fair = key not in self.settings.conventions and value in self.format.left_open.get(
            key, ()
        )
        is_given = key == "default_depth" and self.settings.depth is not None
        return key in self.views.terms.accept or (is_fair and not is_given)

    def accepted(self, under: Choices) -> dict[str, Value]:
        """The value of each convention that may have any, and of each that the course leaves open."""
        usual = self.setup("", ((), (), ()), {}).conventions
        values = {key: getattr(usual, key) for key in self.views.terms.accept}
        values |= {key: value for key, value in under.items() if self.allows(key, value)}
        return applying(values, self.format.vocabulary)

    def written(self, under: Choices) -> dict[str, Value]:
        """Those of the choices that change how scenes are written."""
        return {key: value for key, value in under.items() if CONVENTIONS[key].rewrites}

    def setup(self, name: str, parts: MadeOf, written: Choices) -> Setup:
        choices = applying({**self.settings.conventions, **written}, self.format.vocabulary)
        conventions = choose(self.format.conventions, choices)
        return Setup(self.format, f"{self.seed} {name}", *parts, conventions)

    def _pair(
        self,
        experiment: Experiment,
        number: int,
        name: str,
        tests: tuple[str, ...],
        parts: MadeOf,
        written: Choices,
    ) -> ScenePair:
        """Numbers that happen to make an invalid scene, or a change that hardly shows, are drawn again."""
        pair, uses = None, frozenset(id for test in tests for id in self.rules[test].uses)
        for attempt in range(MOST_TRIES):
            setup, look = self.setup(f"{name} {attempt}", parts, written), experiment.look
            with suppress(SceneError):
                before = self.exercise(start := experiment.start(setup), f"{name}-before", setup)
                changed = experiment.changes[number](start, setup)
                after = self.exercise(changed, f"{name}-after", setup, before.scene.size)
                others = (before,) * look.compares
                if instead := look.instead(setup, self.pipeline.varied(after.scene, written)):
                    look, others = instead[0], (self.exercise(instead[1], f"{name}-plain", setup),)
                pair = ScenePair(look, before, after, self.views, others, uses)
                if look.is_clear(*pair.ideal_views(written)):
                    break
        assert pair, name
        return pair

    def exercise(self, draft: Draft, name: str, setup: Setup, size: Size | None = None) -> Exercise:
        """`size` is what to ask for, where the format has no way to say it."""
        if not isinstance(draft, Document | str | Mapping):
            draft, size = self.pipeline.presented(draft, self.settings), draft.size
            draft = setup.document(draft)
        textures = draft.textures if isinstance(draft, Document) else {}
        texts = write_document(draft) if isinstance(draft, Document) else draft
        texts = {"": texts} if isinstance(texts, str) else texts
        name += self.format.extension

        def make() -> Exercise:
            files = {file or name: text for file, text in texts.items()}
            made = from_texts(
                files, self.settings, f"rules/{self.format.name}/{name}", textures, size
            )
            return evolve(made, scene=ready(made.scene))

        return self.once((size, *texts.items(), *textures.values()), make)
