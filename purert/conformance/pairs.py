"""A rule's probes as files: a scene that should work already, and the same with one change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from threading import Lock

from attrs import evolve, frozen

from purert.camera import Size
from purert.conformance.exercise import Exercise, from_texts
from purert.errors import SceneError
from purert.loading.scenes import ready
from purert.loading.settings import Settings
from purert.physics import Point
from purert.rules.kit import Kit
from purert.rules.rule import Cell, Draft, Experiment, How, Rule
from purert.rules.sight import STEADY, Sights
from purert.scene_parser import FORMATS, write_document
from purert.scene_parser.document import Document
from purert.verdict.choices import Choices
from purert.verdict.gallery import Gallery
from purert.verdict.marks import distance
from purert.world_base import Scene
from purert.zbuffer.geometry import rotate
from purert.zbuffer.model import TriangleScene

MOST_TRIES = 12  # for numbers in general position
CLEAR_CHANGE = 8  # the levels by which a change must show


@frozen(eq=False)
class Probe:
    how: How
    before: Exercise
    after: Exercise
    leans: frozenset[str]  # the rules that its parts were taken from


class Probes:
    """Makes each probe once, for however many programs it is put to."""

    def __init__(self, settings: Settings, seed: int) -> None:
        assert settings.format
        self.settings, self.seed, self.format = settings, seed, FORMATS[settings.format]
        self.sights = Sights()
        self.galleries: dict[str, Gallery] = defaultdict(partial(Gallery, 1))  # by a scene's text
        self.tracing = Lock()  # so that two programs never have the same random rays traced
        self._made: dict[object, Probe] = {}
        self._exercises: dict[object, Exercise] = {}

    def of(
        self, rule: Rule, cell: Cell, standing: Mapping[str, str], whole: bool, moved: Choices
    ) -> list[Probe]:
        """The arguments are a `Kit`'s. A whole picture is made with the first change alone."""

        def made(number: int) -> Probe:
            key = (rule.experiment, cell, number, whole, *standing.items(), *moved.items())
            if key not in self._made:
                name = f"{'+'.join(cell) or rule.id}-{'whole' if whole else number + 1}"
                seeds = (f"{self.seed} {name} {n}" for n in range(MOST_TRIES))
                kits = (Kit(self.format, seed, standing, cell, whole, moved) for seed in seeds)
                self._made[key] = self._clear_one(rule.experiment, number, name, kits)
            return self._made[key]

        return [made(number) for number in range(1 if whole else len(rule.experiment.changes))]

    def _clear_one(
        self, experiment: Experiment, number: int, name: str, kits: Iterable[Kit]
    ) -> Probe:
        """Numbers that happen to make an invalid scene, or a change that hardly shows, are drawn again."""
        probe = None
        for kit in kits:
            with suppress(SceneError):
                start = experiment.start(kit)
                before = self.exercise(start, f"{name}-before", kit)
                after = self.exercise(
                    experiment.changes[number](start, kit), f"{name}-after", kit, before.scene.size
                )
                probe = Probe(
                    How.WHOLE if kit.is_whole else experiment.how,
                    before,
                    after,
                    frozenset(kit.leans),
                )
                if self._is_clear(probe, kit.moved):
                    break
        assert probe, name
        return probe

    def plain_kit(self, standing: Mapping[str, str], moved: Choices) -> Kit:
        return Kit(self.format, "", standing, (), False, moved)

    def _is_clear(self, probe: Probe, moved: Choices) -> bool:
        scenes = [
            each.scene for each in (probe.before, probe.after) if isinstance(each.scene, Scene)
        ]
        if probe.how is not How.SPOT or not scenes:
            return True
        before, after = (self.sights.of(each, None, None, moved).window for each in scenes)
        middle = len(after) // 2
        change = distance(before[middle], after[middle])
        return (
            not 1 < change < CLEAR_CHANGE
            and sum(distance(p, after[middle]) <= STEADY for p in after) > middle
        )

    def exercise(self, draft: Draft, name: str, kit: Kit, size: Size | None = None) -> Exercise:
        """`size` is what to ask for, where the format has no way to say it."""
        size = draft.size if isinstance(draft, Scene) else size
        if isinstance(draft, TriangleScene) and (turn := self.settings.rotate):
            draft = _turned_back(draft, *turn)
        if isinstance(draft, Scene | TriangleScene):
            draft = kit.document(draft)
        textures = draft.textures if isinstance(draft, Document) else {}
        texts = write_document(draft) if isinstance(draft, Document) else draft
        texts = {"": texts} if isinstance(texts, str) else texts
        if (key := (size, *texts.items(), *textures.values())) not in self._exercises:
            files = {file or name + self.format.extension: text for file, text in texts.items()}
            made = from_texts(
                files,
                self.settings,
                f"rules/{self.format.name}/{name}{self.format.extension}",
                textures,
            )
            scene = (
                evolve(made.scene, size=size) if size and made.scene.size_is_free else made.scene
            )
            self._exercises[key] = evolve(made, scene=ready(scene))
        return self._exercises[key]


def _turned_back(model: TriangleScene, about_x: float, about_y: float) -> TriangleScene:
    """So that it looks as it was meant to, once the program has turned it."""

    def back(point: Point) -> Point:
        return rotate(rotate(point, 0.0, -about_y), -about_x, 0.0)

    faces = (
        evolve(t, corners=(back(t.corners[0]), back(t.corners[1]), back(t.corners[2])))
        for t in model.triangles
    )
    return evolve(model, triangles=tuple(faces), light=back(model.light))
