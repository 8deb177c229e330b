"""Climbing the ladder: the status of each rule, from experiments alone."""

from collections.abc import Collection, Sequence
from functools import partial

from attrs import evolve

from purert.conformance.bench import Bench, Remake, brightest
from purert.conformance.blame import Failure, blamed
from purert.conformance.exercise import Exercise
from purert.conformance.probes import Probe
from purert.conformance.rungs import (
    BLOCKED,
    BROKEN,
    HOLDS,
    MISSING,
    NO_ALPHA,
    NOT_ASKED,
    SKIPPED,
    Rung,
)
from purert.conventions import CONVENTIONS, Value
from purert.loading.settings import under
from purert.physics import WHITE, clamp
from purert.rules.first import head_on
from purert.rules.kit import CARRIERS
from purert.rules.ladder import RULE_IDS, claimed, features_of, rules_for, rules_within
from purert.rules.rule import Cell, Experiment, How, Rule
from purert.rules.sight import BRIGHT
from purert.tracer.picture import exposed, pixel_colours, steps_for
from purert.verdict.marks import distance
from purert.world_base import Scene

TWIN_LEVELS = 4  # two spots that are meant to be alike may each be off a little
DIM = 0.2  # a colour below this may rightly be written as a low level
SHAPE_FEATURES = frozenset({"sphere", "triangle", "plane"})
_ALONE = (How.PICTURE, How.EVEN, How.ALPHA)  # these say what is wrong without a simpler scene


class Climb:
    """It tries the rules that are claimed, by default all, and that no milestone has `left_out`."""

    def __init__(
        self, bench: Bench, claims: Sequence[str] | None, left_out: Collection[str]
    ) -> None:
        self.bench, self._left_out, self._has_claims = bench, left_out, claims is not None
        self.rules = {rule.id: rule for rule in rules_for(bench.probes.format.name)}
        wanted = claimed(bench.probes.format.name, claims)
        unwanted = (rule for id, rule in self.rules.items() if id not in wanted or id in left_out)
        self.rungs = {rule.id: Rung(rule, SKIPPED, NOT_ASKED) for rule in unwanted}
        self._begun: set[Experiment] = set()
        self._shown_by: dict[str, tuple[Cell, dict[str, str]]] = {}

    def to_the_top(self, fail_fast: bool = False) -> tuple[Rung, ...]:
        # Outlines come last, so that they can be drawn with whatever has been seen to work.
        for rule in sorted(self.rules.values(), key=lambda r: r.experiment.how is How.OUTLINE):
            failed = [id for id, rung in self.rungs.items() if rung.fails]
            if fail_fast and failed:
                self.rungs.setdefault(rule.id, Rung(rule, BLOCKED, failed[0]))
            self._reach(rule)
        self._look_back()
        for id, (cell, standing) in list(self._shown_by.items()):
            self._try_whole_picture(self.rules[id], cell, standing)
        return tuple(
            evolve(self.rungs[id], format=self.bench.probes.format.name) for id in self.rules
        )

    def _look_back(self) -> None:
        """What was tried early may have failed for a reason that was only found later."""
        outlines = {id for id, rung in self.rungs.items() if rung.fails and id.endswith("-outline")}
        for id, rung in self.rungs.items():
            is_spot = rung.fails and rung.rule.experiment.how is How.SPOT
            if is_spot and (shapes := outlines & rung.probes[0].leans):
                self.rungs[id] = Rung(rung.rule, BLOCKED, min(shapes))
        failing = [id for id in self.rules if self.rungs[id].fails]
        for id, rung in ((id, self.rungs[id]) for id in self.rules):
            if rung.status == BLOCKED:
                # Even its simpler scene is wrong. If nothing else fails, there is only this to report.
                by = self._culprit(rung.by, even_choices=True) or "".join(failing[:1])
                self.rungs[id] = evolve(
                    rung, status=BLOCKED if by or not rung.probes else BROKEN, by=by
                )
                failing += [] if by else [id]

    def obstacle_to(self, exercise: Exercise) -> Rung | None:
        """The first rule that a scene uses, and that is not known to hold."""
        features = features_of(
            exercise.scene, b"\n".join(exercise.files.values()).decode(errors="replace")
        )
        used = rules_within(features, self.rules.values())
        # What was found broken on one kind of shape may well be broken on the others.
        # So may a wrong count of bounces, whether or not the scene sets one.
        miscounts = (
            {"depth"} if "depth" in self.rungs and self.rungs["depth"].status == BROKEN else set()
        )
        normals = {"diffuse"} if "lit" in features else set()  # these rules are tried with a light
        in_doubt = rules_within(
            features | SHAPE_FEATURES | miscounts | normals, self.rules.values()
        )
        lacking = [
            rung
            for rung in (self.rungs[id] for id in self.rules)
            if rung.rule.id
            in (in_doubt if rung.fails and rung.rule.feature not in SHAPE_FEATURES else used)
            if rung.status != HOLDS and rung.by != NO_ALPHA and rung.rule.id not in self._left_out
        ]
        return min(lacking, key=lambda rung: rung.status != SKIPPED, default=None)

    def _reach(self, rule: Rule) -> None:
        if rule.id in self.rungs or rule.experiment in self._begun:
            return
        self._begun.add(rule.experiment)
        members = [
            r
            for r in self.rules.values()
            if r.experiment is rule.experiment and r.id not in self.rungs
        ]
        for member in members:
            for id in (*member.needs, *member.leans):
                if id in self.rules:
                    self._reach(self.rules[id])
            for need in (self.rungs[id] for id in member.needs):
                culprit = self.rungs.get(self._culprit(need.rule.id))
                if need.status == SKIPPED:
                    self.rungs[member.id] = Rung(member, SKIPPED, need.by)
                elif culprit and (
                    culprit.status == MISSING or culprit.rule.experiment.how is How.PICTURE
                ):
                    self.rungs.setdefault(member.id, Rung(member, BLOCKED, culprit.rule.id))
        if members := [member for member in members if member.id not in self.rungs]:
            self._cross(members)

    def _culprit(self, id: str, even_choices: bool = False) -> str:
        """The failing rule behind this one. Another convention is none, as the rest is judged under it."""
        rung = self.rungs.get(id)
        if rung is None or rung.status in (HOLDS, SKIPPED) or (rung.choices and not even_choices):
            return ""
        return id if rung.fails else self._culprit(rung.by, even_choices=True)

    def _standing(self) -> dict[str, str]:
        rungs = {id: self.rungs.get(id) for id in (*CARRIERS, "alpha") if id in self.rules}
        # A paint that is only written wrongly can still show an outline.
        return {
            id: ""
            if rung is None
            else HOLDS
            if rung.choices
            else BROKEN
            if rung.by == "bytes"
            else rung.status
            for id, rung in rungs.items()
        }

    def _cross(self, members: list[Rule]) -> None:
        """A rule holds if any way to try it passes."""
        ids, standing = {rule.id for rule in members}, self._standing()
        failures: list[Failure] = []
        for cell in members[0].experiment.cells:
            own = [rule for rule in members if rule.id in cell or not cell]
            others = [id for id in cell if id in RULE_IDS and id not in ids]
            is_usable = all(
                id in self.rules and standing.get(id, "") in ("", HOLDS, BROKEN) for id in others
            )
            is_usable &= not any(
                self.rungs[id].status in (SKIPPED, BLOCKED) for id in others if id in self.rungs
            )
            if not is_usable or all(rule.id in self.rungs for rule in own):
                continue
            probes = self.bench.probes_of(own[0], cell, standing)
            taken = sorted(frozenset().union(*(probe.leans for probe in probes)) - ids)
            taken += ["bytes"] * (
                probes[0].how in (How.SPOT, How.WHOLE, How.SAMPLED) and "bytes" not in ids
            )
            taken += ["every-pixel"] * (probes[0].how is How.OUTLINE)
            taken += ["alpha"] * (probes[0].how is How.SAMPLED)
            behind = (
                *(self._culprit(id) for rule in own for id in rule.needs),
                *(self._culprit(id, even_choices=True) for rule in own for id in rule.leans),
                *(
                    self._culprit(id)
                    for id in taken
                    if not id.endswith("-outline") or own[0].experiment.how is How.OUTLINE
                ),
            )
            culprits = list(dict.fromkeys(filter(None, behind)))
            if self._holds(
                own, probes, culprits, partial(self.bench.probes_of, own[0], cell, standing)
            ):
                self._shown_by.setdefault(own[0].id, (cell, standing))
                failures = [failure for failure in failures if failure.rules != own]
            elif own[0].id not in self.rungs or len(own) > 1:
                helpers = [
                    self.rules[id] for id in others if id not in CARRIERS and id not in self.rungs
                ]
                failures.append(self._failure(own, probes, culprits, helpers))
        self.rungs |= blamed(members, failures, self.rungs)

    def _holds(
        self,
        rules: list[Rule],
        probes: list[Probe],
        culprits: list[str],
        remade: Remake | None = None,
    ) -> bool:
        bench, choices = self.bench, dict[str, Value]()
        if probes[0].how is How.ALPHA and not getattr(
            bench.drawn(probes[0].after)[1], "could_be_clear", True
        ):
            self.rungs[rules[0].id] = Rung(rules[0], SKIPPED, NO_ALPHA)
            return False
        if culprits and probes[0].how is How.SAMPLED and not self._has_claims:
            return False  # it is not worth the rays, unless it is claimed
        if not (bench.passes(probes) or bench.passes_in_other_words(probes)):
            if culprits and not (
                culprits == ["bytes"] and self._match_their_twins(rules[0], probes)
            ):
                return False
            if not culprits and not (choices := bench.other_convention(probes, remade)):
                return False
        stages = [CONVENTIONS[key].stage for key in choices]
        own = next((rule for rule in rules if rule.stage in stages), rules[0])
        if not all(bench.admits(*choice) for choice in choices.items()):
            self.rungs[own.id] = Rung(own, BROKEN, probes=tuple(probes), choices=choices)
        for rule in rules:
            self.rungs.setdefault(rule.id, Rung(rule, HOLDS))
        return True

    def _match_their_twins(self, rule: Rule, probes: list[Probe]) -> bool:
        """Where bytes are wrong: whether each spot comes out as its colour does, given outright."""
        bench = self.bench
        for probe in probes:
            scene = under(probe.after.scene, bench.choices)
            if probe.how is not How.SPOT or not isinstance(scene, Scene):
                return False
            (colour,) = exposed(
                pixel_colours(steps_for(scene), scene, [scene.size[0] // 2], scene.size[1] // 2),
                scene,
            )
            kit = bench.probes.plain_kit(dict.fromkeys(self._standing(), HOLDS), bench.moved())
            kit.glow = WHITE
            twin = bench.probes.exercise(head_on(kit, clamp(colour)), f"{rule.id}-twin", kit)
            own, plain = bench.picture(probe.after), bench.picture(twin)
            if (
                own is None
                or plain is None
                or distance(brightest(own), brightest(plain)) > TWIN_LEVELS
            ):
                return False
            # In a picture that is all but black, everything would match.
            shows = probe.before if max(colour) < DIM and bench.should_show(probe) else probe.after
            if max(brightest(bench.picture(shows) or own)) < BRIGHT:
                return False
            if bench.should_show(probe) and bench.ignores(probe):
                return False
        return True

    def _failure(
        self, rules: list[Rule], probes: list[Probe], culprits: list[str], helpers: list[Rule]
    ) -> Failure:
        bench = self.bench
        is_sampled = probes[0].how is How.SAMPLED  # it has one probe, which is costly to judge
        wrong = [p for p in probes if is_sampled or not bench.is_right(p.how, p.after)]
        wrong = wrong or probes  # if all are right, they were too slow
        meant = list(filter(bench.should_show, probes))
        bench.run(probe.before for probe in (*meant, *wrong[:1]))
        is_ignored = bool(meant) and all(map(bench.ignores, meant))
        # The experiment is fair only if the program draws the simpler scene rightly.
        fair = (
            p
            for p in wrong
            if p.before is p.after or p.how in _ALONE or bench.is_right(p.how, p.before)
        )
        shown = None if culprits else next(fair, None)
        blocker = culprits[0] if culprits else None if shown else ""
        ordered = sorted(probes, key=lambda probe: (probe is not shown, probe not in wrong))
        has_crashed = bench.picture(wrong[0].after) is None
        return Failure(rules, tuple(ordered), is_ignored, has_crashed, blocker, helpers)

    def _try_whole_picture(self, rule: Rule, cell: Cell, standing: dict[str, str]) -> None:
        """A spot can pass by luck. A whole picture is asked for only where all else in it holds."""
        if (
            rule.experiment.how is not How.SPOT
            or not rule.experiment.in_full
            or rule.stage == "parsing"
            or "TRIANGLES" in self.bench.probes.format.vocabulary
        ):
            return
        if len(rule.experiment.changes) > 1 and not rule.feature:
            return  # it has had several probes, and a whole picture of what it needs
        probes = self.bench.probes_of(rule, cell, standing, whole=True)
        if self.rungs[rule.id].status != HOLDS or self.obstacle_to(probes[0].after):
            return
        if not self._holds([rule], probes, []) and self.bench.is_right(How.WHOLE, probes[0].before):
            self.rungs[rule.id] = Rung(rule, BROKEN, probes=tuple(probes))
