"""One program, the pictures that it has drawn of probes, and the conventions that it was seen to have."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import inf

from attrs import evolve

from purert.camera import Size
from purert.conformance.exercise import Exercise, at_size
from purert.conformance.outcomes import Answer
from purert.conformance.probes import Probe, Probes
from purert.conformance.program import Run, Runner
from purert.conventions import CONVENTIONS, Value
from purert.loading.settings import under
from purert.pictures.film import Pixel
from purert.pictures.image import Image, flattened
from purert.pictures.ppm_reader import Broken, Candidate
from purert.renderer import render
from purert.rules.kit import MOVING, moving
from purert.rules.rule import Cell, How, Rule
from purert.rules.sight import BACKDROP, STEADY, Sight, face_colour, middle_of, model_shows
from purert.scene_parser import textures_of
from purert.scene_parser.format import AnyScene
from purert.system.pool import Progress
from purert.verdict.alpha import all_or_nothing, alpha_of
from purert.verdict.choices import Admits, Choices, other_samplings, other_values
from purert.verdict.gallery import Gallery
from purert.verdict.judging import Judge
from purert.verdict.marks import alike, distance, unjudged
from purert.verdict.settling import MUCH_NEARER
from purert.verdict.terms import Terms
from purert.verdict.verdict import Verdict
from purert.world_base import Scene
from purert.zbuffer.model import TriangleScene

# Besides those that change pixels, these are tried on a probe that fails.
_TOLERANCES = (
    ("border", 1),
    ("border", 2),
    ("epsilon", 0.005),
    ("epsilon", 0.02),
    ("samples", "any"),
)
# A hundred times the spheres take a hundred times as long without a tree, and about four times with one.
MOST_SLOWING, SLACK_SECONDS = 15.0, 0.15
_OF_OUTLINES = ("camera", "geometry")
Remake = Callable[..., list[Probe]]  # the same probes, for `more` conventions


class Bench:
    def __init__(
        self, probes: Probes, runner: Runner, terms: Terms, admits: Admits, progress: Progress
    ) -> None:
        self.admits = admits
        self.probes, self.runner, self.terms, self._progress = probes, runner, terms, progress
        self.choices: dict[str, Value] = {}
        self.spellings: dict[str, str] = {}  # the keywords that the program knows by another name
        self.writes_alpha = False
        self._runs: dict[object, tuple[Run, Candidate | Broken]] = {}
        self._verdicts: dict[object, Verdict] = {}
        self.passed: list[tuple[How, Exercise]] = []

    def probes_of(
        self,
        rule: Rule,
        cell: Cell,
        standing: Mapping[str, str],
        whole: bool = False,
        more: Choices | None = None,
    ) -> list[Probe]:
        return self.probes.of(rule, cell, standing, whole, self.moved() | dict(more or {}))

    def moved(self) -> dict[str, Value]:
        return moving({**self.probes.settings.conventions, **self.choices}, self.probes.format)

    def spelt(self, exercise: Exercise) -> Exercise:
        files = dict(exercise.files)
        for usual, other in self.spellings.items():
            if textures_of(exercise.scene):
                other = self.probes.format.when_textured.get(other, other)
            name = exercise.file_name
            files[name] = re.sub(rb"(?m)^%b\b" % usual.encode(), other.encode(), files[name])
        return evolve(exercise, files=files) if self.spellings else exercise

    def run(self, exercises: Iterable[Exercise]) -> None:
        """All at once, and each only once."""
        spelt = {_key(each): each for each in map(self.spelt, exercises)}
        new = [each for key, each in spelt.items() if key not in self._runs]
        for exercise, run in zip(new, self.runner(new, self._progress), strict=True):
            answer = self.answer(exercise, run)
            candidate = Broken(run.fault, run.problem) if run.fault else answer.candidate()
            if isinstance(candidate, Candidate):
                self.writes_alpha |= bool(candidate.image.alpha)
                if candidate.image.size != (answer.judge.wanted_size or candidate.image.size):
                    candidate = answer.judge.wrong_size(
                        Image(candidate.image.size, candidate.image.rows)
                    )
            self._runs[_key(exercise)] = evolve(run, picture=b""), candidate

    def answer(self, exercise: Exercise, run: Run, gallery: Gallery | None = None) -> Answer:
        exercise = evolve(exercise, scene=under(exercise.scene, self.choices))
        return Answer.of(
            exercise, run, self.terms, self.runner.program.is_told_the_size, gallery or Gallery(1)
        )

    def drawn(self, exercise: Exercise) -> tuple[Run, Candidate | Broken]:
        if (key := _key(self.spelt(exercise))) not in self._runs:
            self.run([exercise])
        return self._runs[key]

    def backdrop(self, exercise: Exercise) -> Pixel | None:
        return (
            BACKDROP
            if self.writes_alpha and getattr(exercise.scene, "transparent", False)
            else None
        )

    def picture(self, exercise: Exercise) -> Image | None:
        """With no alpha. An alpha that is nearly right counts as right; it has a rule of its own."""
        if isinstance(candidate := self.drawn(exercise)[1], Broken):
            return None
        image, is_blended = (
            candidate.image,
            self.choices.get("samples", exercise.scene.conventions.samples) != 1,
        )
        return flattened(image if is_blended else all_or_nothing(image), self.backdrop(exercise))

    def sight(self, exercise: Exercise, size: Size, more: Choices | None = None) -> Sight:
        assert isinstance(exercise.scene, Scene)
        return self.probes.sights.of(
            exercise.scene, self.backdrop(exercise), size, self.choices | dict(more or {})
        )

    def left_out(self, scene: AnyScene, size: Size) -> bytes:
        mask = self.terms.mask
        return unjudged(
            size, scene.conventions.border, mask if mask and mask.size == size else None
        )

    def is_right(self, how: How, exercise: Exercise, more: Choices | None = None) -> bool:
        """Under the conventions so far, and perhaps some `more`."""
        if (got := self.picture(exercise)) is None or how is How.PICTURE:
            return got is not None
        if how is How.SAMPLED and getattr(exercise.scene, "is_random", False):
            return bool((score := self.by_statistics(exercise, more).score) and score.passes)
        how = {How.TIMED: How.OUTLINE, How.SAMPLED: How.WHOLE}.get(how, how)
        if how is How.ALPHA:
            return self.alpha_fault(exercise) is None
        if isinstance(exercise.scene, TriangleScene):
            return model_shows(
                how,
                under(exercise.scene, self.choices | dict(more or {})),
                got,
                self.terms._replace(accept=()),
            )
        sight = self.sight(exercise, got.size, more)
        return sight.shows(how, got, self.left_out(sight.tracer.scene, got.size), self.terms.allow)

    def by_statistics(
        self, exercise: Exercise, more: Choices | None = None, drawn: Exercise | None = None
    ) -> Verdict:
        """The verdict on the picture of this scene, or of another that was `drawn`."""
        # What no such probe can show is left out, so that a whole class shares its reference rays.
        unseen = ("last_ray", "early_up", "texel")
        choices = {k: v for k, v in (self.choices | dict(more or {})).items() if k not in unseen}
        judge = Judge(
            under(exercise.scene, choices), self.terms, self.probes.galleries[exercise.text]
        )
        candidate = self.drawn(drawn or exercise)[1]
        assert isinstance(judge.scene, Scene) and isinstance(candidate, Candidate)
        if (key := (id(exercise), id(candidate), *choices.items())) not in self._verdicts:
            with self.probes.tracing:
                self._verdicts[key] = judge.by_statistics(judge.scene, candidate, exercise.name)
        return self._verdicts[key]

    def times(self, probe: Probe) -> tuple[float, float]:
        """The seconds that tracing each scene takes: those of its run, less those of reading it."""

        def tracing(exercise: Exercise) -> float:
            run = self.drawn(exercise)[0]
            return max(0.0, run.seconds - self.drawn(at_size(exercise, (2, 2)))[0].seconds)

        return tracing(probe.before), tracing(probe.after)

    def _is_quick(self, probe: Probe) -> bool:
        few, many = self.times(probe)
        return many <= MOST_SLOWING * few + SLACK_SECONDS

    def alpha_fault(self, exercise: Exercise) -> Broken | None:
        candidate = self.drawn(exercise)[1]
        if isinstance(candidate, Broken):
            return candidate
        scene = under(exercise.scene, self.choices)
        return alpha_of(
            candidate, render(evolve(scene, size=(12, 12)), 1), scene.conventions.samples != 1
        ).fault

    def _looks_unsampled(self, probe: Probe) -> bool:
        """Whether the picture is that of the scene before the change, where that has no random rays."""
        got = self.picture(probe.after)
        if got is None or getattr(probe.before.scene, "is_random", False):
            return False
        return self.sight(probe.before, got.size).shows(How.WHOLE, got, b"", 0)

    def passes(self, probes: Sequence[Probe]) -> bool:
        self.run(probe.after for probe in probes)
        if probes[0].how is How.SAMPLED and self._looks_unsampled(probes[0]):
            return False  # which saves tracing the reference
        is_right = all(self.is_right(probe.how, probe.after) for probe in probes)
        if probes[0].how is How.TIMED:
            return is_right and self._is_quick(probes[0])
        self.passed += [(p.how, p.after) for p in probes if is_right and p.how is not How.SAMPLED]
        # A convention that is not allowed was only a guess at a bug, and may not reach this far.
        usual = probes[0].after.scene.conventions
        undone = {
            k: getattr(usual, k)
            for k, v in self.choices.items()
            if k not in MOVING and not self.admits(k, v)
        }
        return is_right or (
            bool(undone) and all(self.is_right(p.how, p.after, undone) for p in probes)
        )

    def passes_in_other_words(self, probes: Sequence[Probe]) -> bool:
        """If so, the other name for a keyword is kept for all that follows."""
        for usual, other in self.probes.format.synonyms.items():
            if usual not in self.spellings and any(
                usual in probe.after.keywords for probe in probes
            ):
                self.spellings[usual] = other
                if not any(usual in each.keywords for _, each in self.passed) and self.passes(
                    probes
                ):
                    return True
                del self.spellings[usual]
        return False

    def other_convention(self, probes: Sequence[Probe], remade: Remake | None) -> dict[str, Value]:
        """A value under which these probes pass, and all that have passed so far. It is kept."""
        if probes[0].how is How.SAMPLED:
            return self._other_sampling(probes[0])
        wrong = [probe for probe in probes if not self.is_right(probe.how, probe.after)]
        for choice in self._other_choices(wrong[0]) if wrong else ():
            own, earlier = [*wrong, *probes], self.passed[::-1]
            if set(choice) & set(MOVING):  # the scenes must be written anew, to stay in view
                if not remade or probes[0].how is not How.SEEN:
                    continue
                own, earlier = remade(more=choice), []
            if not all(self.is_right(probe.how, probe.after, choice) for probe in own):
                continue
            # Under some values a change would not show at all, and any program that ignores it would pass.
            hides = any(
                self.should_show(p) and not self.should_show(p, choice) for p in probes if p in own
            )
            is_allowed = all(self.admits(*each) for each in choice.items())
            if (is_allowed or not hides) and all(self.is_right(*each, choice) for each in earlier):
                self.choices |= choice
                return dict(choice)
        return {}

    def _other_sampling(self, probe: Probe) -> dict[str, Value]:
        """Up to two values, the second on top of the one that comes nearest."""
        scene, chosen = under(probe.after.scene, self.choices), dict[str, Value]()
        assert isinstance(scene, Scene)
        if self.picture(probe.after) is None or self._looks_unsampled(probe):
            return {}

        def score(choice: Choices) -> float:
            found = self.by_statistics(probe.after, choice).score
            return found.score if found else inf

        for _ in range(2):
            offers = [
                chosen | o for o in other_samplings(scene) if not set(o) & {*chosen, *self.choices}
            ]
            if found := next((o for o in offers if self.is_right(probe.how, probe.after, o)), None):
                self.choices |= found
                return found
            nearest = min(offers, key=score, default=chosen)
            if score(nearest) > MUCH_NEARER * score(chosen):
                break
            chosen = nearest
        return {}

    def _other_choices(self, probe: Probe) -> Iterator[Choices]:
        scene, got = under(probe.after.scene, self.choices), self.picture(probe.after)
        if got is None or probe.how in (How.PICTURE, How.ALPHA):
            return
        if isinstance(scene, TriangleScene):
            yield from _light_levels(scene, got) if probe.how is How.SPOT else ()
        values = other_values(scene) if probe.how is not How.EVEN else ()
        for key, value in (*values, *(_TOLERANCES if probe.how is not How.SPOT else ())):
            stage = CONVENTIONS[key].stage
            if key in self.choices or not CONVENTIONS[key].applies(
                value, self.probes.format.features
            ):
                continue
            if (
                probe.how in (How.SEEN, How.OUTLINE)
                and stage not in _OF_OUTLINES
                and key != "border"
            ):
                continue
            if probe.how in (How.SEEN, How.SPOT) and stage == "camera" and key not in MOVING:
                continue
            # A shifted outline would pass as a smoothed one too, but it has no blended pixels.
            colours = (
                {row[at : at + 3] for row in got.rows for at in range(0, len(row), 3)}
                if value == "any"
                else ()
            )
            if value != "any" or (
                probe.how is How.OUTLINE and len(colours) > 2 and not getattr(scene, "lights", ())
            ):
                yield {key: value}

    def ignores(self, probe: Probe) -> bool:
        """Whether the change leaves the program's picture as it was, in what the probe looks at."""
        before, after = self.picture(probe.before), self.picture(probe.after)
        if before is None or after is None:
            return False
        if probe.how is How.TIMED:
            return self.is_right(probe.how, probe.after)  # so it was only too slow
        if probe.how is How.SAMPLED and before != after:
            if not getattr(probe.before.scene, "is_random", False):
                return self._looks_unsampled(probe)
            return self.by_statistics(probe.before, drawn=probe.after).passed
        if probe.how not in (How.SEEN, How.SPOT):
            return before == after
        if isinstance(probe.after.scene, TriangleScene):
            return face_colour(before) == face_colour(after)
        return alike(brightest(before), brightest(after))

    def should_show(self, probe: Probe, more: Choices | None = None) -> bool:
        """Whether the change is meant to be seen. Some rules say that a thing makes no difference."""
        if probe.how in (How.SAMPLED, How.TIMED):
            return True
        scenes = [
            under(each.scene, self.choices | dict(more or {}))
            for each in (probe.before, probe.after)
        ]
        if isinstance(scenes[0], TriangleScene) or probe.how not in (How.SEEN, How.SPOT):
            return (
                render(scenes[0], 1) != render(scenes[1], 1) if probe.how is not How.EVEN else False
            )
        before, after = (
            self.sight(each, each.scene.size, more).window for each in (probe.before, probe.after)
        )
        return not alike(before[len(before) // 2], after[len(after) // 2])


def brightest(image: Image) -> Pixel:
    """The pixel nearest the middle that neither acne has darkened nor a stray write brightened."""
    places = middle_of(image.size)
    (x, y), ranked = places[len(places) // 2], sorted((image.pixel(*at) for at in places), key=sum)
    bright = (at for at in places if distance(image.pixel(*at), ranked[-2:][0]) <= 2 * STEADY)
    return image.pixel(*min(bright, key=lambda at: abs(at[0] - x) + abs(at[1] - y)))


def _key(exercise: Exercise) -> object:
    return (exercise.scene.size, *exercise.files.values())


def _light_levels(scene: TriangleScene, got: Image) -> Iterator[Choices]:
    """The grey ambient or light that would give a face the colour that it has."""
    own, face = face_colour(got), max(scene.triangles[0].reflectance)
    right = face_colour(render(evolve(scene, size=(40, 40), placement=None), 1))
    for key in ("ambient", "intensity") if own and right else ():
        level = round(
            getattr(scene.conventions, key)[0] + 255 * (max(own or ()) - max(right or ())) / face
        )
        near = (level + step for step in (0, 1, -1, 2, -2))
        yield from ({key: (float(each),) * 3} for each in near if 16 <= each <= 255)
