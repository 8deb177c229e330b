"""The net for one program: scenes that hold every pair of the features that work in it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, islice, product
from typing import Any

from attrs import evolve

from purert.conformance.exercise import Exercise
from purert.conformance.pairs import ScenePair
from purert.conformance.trials import Trials
from purert.conventions import choose
from purert.engine.blaming import unexplained
from purert.engine.combining import Combination, covering, least_of, narrowing, pairs_of
from purert.engine.holding import held
from purert.engine.trials import Choices, Observation, Plan, Trial
from purert.errors import PurertError
from purert.loading.scenes import scenes_of
from purert.pictures.film import Pixel
from purert.rules.setup import Setup
from purert.verdict.marks import distance
from purert.verdict.rays import USUAL_EPSILON

MOST_SCENES = 64
MOST_NARROWING = 60  # further scenes, in search of the least ones that fail
LATTICE = (0.25, 0.39, 0.5, 0.61, 0.75)  # across the picture and down it
PLAINLY = 6  # levels, by which a feature must change a pixel


class Netting:
    """For the programs in which these rules work."""

    def __init__(self, trials: Trials, works: frozenset[str], written: Choices) -> None:
        self.trials, self.works, self.written = trials, works, written
        self.net = trials.pipeline.ladder.net
        self.dimensions = self.net.within(trials.format, works)
        self.trial, self._exercise = cache(self._trial), cache(self._make_exercise)
        self._lattice = cache(self._make_lattice)
        self.scenes = covering(self.dimensions, self._shown, MOST_SCENES)

    def _setup(self) -> Setup:
        return self.trials.setup("net", (self.works, self.works, ()), self.written)

    def _make_lattice(self, combination: Combination) -> list[Pixel]:
        """Empty if the format cannot say it."""
        pipeline = self.trials.pipeline
        with suppress(PurertError):
            document, size = self.net.document(combination, self._setup())
            scene = evolve(scenes_of(document, self.trials.settings)[-1], size=size)
            pixel = pipeline.reference(pipeline.varied(scene, self.written), None, None).pixel
            (width, height), places = size, product(LATTICE, repeat=2)
            return [pixel(int(x * width), int(y * height)) for x, y in places]
        return []

    def _shown(self, combination: Combination) -> list[Combination]:
        """A pair counts if some pixel changes whichever half is taken away."""
        whole = self._lattice(combination)

        def changed_by(id: str) -> set[int]:
            if self.net.options[id].is_rewording or not whole:
                return {at for at, pixel in enumerate(whole) if max(pixel) >= PLAINLY}
            other = self._lattice(tuple(each for each in combination if each != id))
            differences = map(distance, whole, other)
            return {at for at, levels in enumerate(differences) if levels >= PLAINLY}

        changed = {id: changed_by(id) for id in combination}
        return [(a, b) for a, b in combinations(combination, 2) if changed[a] & changed[b]]

    def _make_exercise(self, combination: Combination) -> Exercise:
        """However small its objects, a program may keep the offset that suits the other scenes."""
        setup, name = self._setup(), "+".join(combination) or "plain"
        document, size = self.net.document(combination, setup)
        made = self.trials.exercise(document, name[:99], setup, size)
        scene: Any = made.scene
        if scene.conventions.epsilon == "automatic":
            scene = evolve(scene, conventions=choose(scene.conventions, {"epsilon": USUAL_EPSILON}))
        return evolve(made, scene=scene)

    def _trial(self, combination: Combination) -> Trial:
        """Its control lacks the last feature. If the format cannot say it, it passes unasked."""
        with suppress(PurertError):
            before, after = self._exercise(combination[:-1]), self._exercise(combination)
            needs = (need for id in combination for need in self.net.options[id].needs)
            pair = ScenePair(self.net.look, before, after, self.trials.views, (), frozenset(needs))
            return Trial((), (pair,), label=combination)
        return Trial((), (), label=combination)


def netting_for(trials: Trials, holding: Collection[str], under: Choices) -> Netting:
    net = trials.pipeline.ladder.net
    matter = {*net.needs, *net.extras, *(id for each in net.options.values() for id in each.needs)}
    works, written = frozenset(matter.intersection(holding)), trials.written(under)
    return trials.once((Netting, works, *written.items()), partial(Netting, trials, works, written))


def net_trials(
    trials: Trials, plan: Plan, seen: Sequence[Observation], under: Choices
) -> Iterator[Trial]:
    """First the covering scenes. Then, one at a time, those with ever fewer of a failure's features."""
    netting = netting_for(trials, held(plan, seen), under)
    fails = {each.trial.label: False for each in seen if not each.tests}
    fails |= {each.trial.label: True for each in unexplained(plan, seen) if not each.tests}
    yield from map(netting.trial, netting.scenes)
    if fails.keys() >= netting.scenes.keys() and len(fails) < len(netting.scenes) + MOST_NARROWING:
        failing = sorted(filter(fails.get, netting.scenes), key=len)
        yield from map(netting.trial, islice(narrowing(failing, fails), 1))


def pairs_held(trials: Trials, plan: Plan, seen: Sequence[Observation]) -> list[bool]:
    """For marks: a pair is a small rule, which holds if its halves do and it was not seen to fail."""
    net, format = trials.pipeline.ladder.net, trials.format
    working = {id for each in net.within(format, held(plan, seen)) for id in each}
    least = least_of([each.trial.label for each in unexplained(plan, seen) if not each.tests])
    return [
        working.issuperset(pair)
        and not any({*each} <= {*pair} or {*each} > {*pair} for each in least)
        for pair in pairs_of(net.within(format, plan.needs))
    ]
