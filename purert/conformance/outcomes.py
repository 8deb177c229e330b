"""What comes of putting scenes to a program."""

import re
from typing import Self

from attrs import astuple, evolve, field, frozen

from purert.checking.accepting import Entry
from purert.conformance.exercise import Exercise
from purert.conformance.program import Run
from purert.conventions import Value
from purert.errors import NotInstalled, PurertError
from purert.limits import MAX_CHOSEN_PIXELS, MAX_PIXELS
from purert.loading.scenes import ready
from purert.pictures.files import decode_picture
from purert.pictures.ppm_reader import Broken, Candidate, wrong_size
from purert.pipelines import pipeline_of
from purert.rules.rule import Rule
from purert.verdict.cache import PictureCache
from purert.verdict.findings import Finding
from purert.verdict.judging import Judge
from purert.verdict.terms import Terms
from purert.verdict.verdict import NOT_JUDGED, Verdict

HOLDS, BROKEN, MISSING, BLOCKED, SKIPPED = "holds", "broken", "missing", "blocked", "skipped"
NOT_ASKED, NO_ALPHA = "not asked for", "this kind of file holds no alpha"
SMALLEST_SIDE = 16  # of a picture whose size the program may choose


@frozen
class Answer:
    """What a program drew for an exercise, and who is to judge it."""

    exercise: Exercise
    run: Run
    judge: Judge = field(repr=False)

    @classmethod
    def of(
        cls, exercise: Exercise, run: Run, terms: Terms, size_was_given: bool, cache: PictureCache
    ) -> Self:
        scene = ready(exercise.scene)
        scene = evolve(scene, size_is_free=False) if size_was_given else scene
        return cls(exercise, run, Judge(pipeline_of(scene), scene, terms, cache))

    def entry(self) -> Entry:
        return Entry(self.judge, self.candidate(), self.exercise.name)

    def candidate(self) -> Candidate | Broken:
        scene = self.judge.scene
        most = MAX_CHOSEN_PIXELS if scene.size_is_free else MAX_PIXELS
        try:
            candidate = decode_picture(
                self.run.picture, "its picture", self.judge.wanted_size, most
            )
        except NotInstalled:
            raise
        except PurertError as error:
            return Broken("unreadable-picture", str(error))
        if isinstance(candidate, Candidate) and candidate.maxval < 255:
            problem = f"With maxval {candidate.maxval}, wrong colours would pass; expected 255."
            return Broken(NOT_JUDGED, problem)
        mask = self.judge.terms.mask
        if isinstance(candidate, Candidate) and mask and mask.size != candidate.image.size:
            return wrong_size(candidate.image.size, mask.size)
        if isinstance(candidate, Candidate) and scene.size_is_free:
            size, usual = candidate.image.size, scene.size
            if min(size) < SMALLEST_SIDE:
                problem = (
                    f"So small a picture shows too little; expected {SMALLEST_SIDE} pixels a side."
                )
                return Broken(NOT_JUDGED, problem)
            if self.exercise.feature and size[0] * size[1] < usual[0] * usual[1]:
                note = (
                    "The program chose {}x{}, less than the {}x{} at which the suite's catch rate "
                    "was measured, so a bug may go unseen.".format(*size, *usual)
                )
                return evolve(candidate, notes=(*candidate.notes, note))
        return candidate


@frozen
class Outcome:
    exercise: Exercise
    run: Run
    verdict: Verdict | None  # None if the run had a fault
    judge: Judge = field(repr=False)

    @property
    def passed(self) -> bool:
        return self.verdict is not None and self.verdict.passed

    @property
    def cause(self) -> str:
        """The run's fault or the diagnosis's id; empty for a pass."""
        return self.run.fault if self.verdict is None else self.verdict.cause

    @property
    def findings(self) -> tuple[Finding, ...]:
        if self.verdict is None:
            return (Finding("output", self.run.fault, self.run.problem),)
        return self.verdict.findings


@frozen
class RuleStatus:
    """What is known of one rule, for one program."""

    rule: Rule
    format: str
    status: str
    by: str = ""  # the rule that blocks it, or why it is skipped

    @property
    def fails(self) -> bool:
        return self.status in (BROKEN, MISSING)


@frozen
class Bug:
    """One finding, for all the scenes that it spoils. It is told as the first of them shows it."""

    finding: Finding
    scenes: tuple[Outcome, ...]
    rule: RuleStatus | None = None  # if an experiment found it; its scene is then the changed one
    pair: tuple[Exercise, ...] = ()  # that experiment's scenes
    before: Outcome | None = None  # the first of them, if the program draws it rightly
    ties: tuple[str, ...] = ()  # other rules that would fail in the very same scenes


@frozen
class Result:
    outcomes: tuple[Outcome, ...]
    bugs: tuple[Bug, ...] = ()  # the first to mend first
    accepted: tuple[tuple[str, Value], ...] = ()  # the one value of each accepted convention
    rules: tuple[RuleStatus, ...] = ()
    together: tuple[bool, ...] = ()  # whether each pair of the net's features holds
    remarks: tuple[str, ...] = ()
    misread: tuple[str, ...] = ()  # what was wrong with the program's list of electives

    def __add__(self, other: "Result") -> "Result":
        return Result(
            *(
                a + b
                for a, b in zip(
                    astuple(self, recurse=False), astuple(other, recurse=False), strict=True
                )
            )
        )

    @property
    def scenes(self) -> list[Outcome]:
        """The outcomes, without the scenes of the rules."""
        probes = [bug.scenes[0] for bug in self.bugs if bug.rule]
        return [
            outcome for outcome in self.outcomes if not any(outcome is probe for probe in probes)
        ]

    @property
    def is_right(self) -> bool:
        return self.passed == len(self.outcomes)

    @property
    def passed(self) -> int:
        return sum(outcome.passed for outcome in self.outcomes)

    @property
    def notes(self) -> list[str]:
        """What is said of the pictures that pass, once for each kind of remark."""
        notes = (note for o in self.outcomes if o.passed and o.verdict for note in o.verdict.notes)
        kinds = {re.sub(r"\d", "", note): note for note in list(notes)[::-1]}
        return [*self.misread, *self.remarks, *kinds.values()]
