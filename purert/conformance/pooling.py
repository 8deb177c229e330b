"""Which scenes: one finding for each bug, from all that it spoils and all that it leaves right."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from attrs import evolve

from purert.conformance.outcomes import Bug, Outcome
from purert.conventions import Stage
from purert.oracle.findings import MENDING_ORDER, Finding
from purert.oracle.mistakes import MISTAKES
from purert.oracle.mistakes.output import BLANK_PICTURE

# What a scene's finding counts for its own stage if it is unsure, and for the first of its suspects.
UNSURE_VOTE, SUSPECT_VOTE = 0.6, 0.35
CANNOT_SHOW = 0.8  # counts against a stage that leaves no mark on a scene that fails
SIMPLEST_WEIGHT = 2.0  # of the simplest failure, against 1 for the fullest
LEAST_FAILING = 0.4  # what is left of a stage's votes if nearly all the scenes that show it pass


class Clue(NamedTuple):
    position: int
    finding: Finding


def pooled(outcomes: Sequence[Outcome], shown: Sequence[frozenset[Stage]]) -> tuple[Bug, ...]:
    """`shown` has the stages that leave a mark on each scene's right picture."""
    clues = [Clue(at, f) for at, outcome in enumerate(outcomes) for f in outcome.findings]
    named: dict[str, list[Clue]] = defaultdict(list)
    for clue in clues:
        if clue.finding.cause and not _is_by_chance(clue, clues):
            named[clue.finding.cause].append(clue)
    groups = [(group[0].finding, group) for group in named.values()]
    taken = {id(clue) for group in named.values() for clue in group}
    rest = [clue for clue in clues if id(clue) not in taken]

    def can_show(stage: Stage, clue: Clue) -> bool:
        # A shadow test can fail where there is no shadow, and a normal matters to every bounce.
        needs = {"shadow": {"lights"}, "normal": {"normal", "reflection", "refraction"}}
        return stage in _stages(clue) or bool(needs.get(stage, {stage}) & shown[clue.position])

    def merit(stage: Stage) -> float:
        votes = sum(
            (_vote(clue, stage) if can_show(stage, clue) else -CANNOT_SHOW)
            * (SIMPLEST_WEIGHT - (SIMPLEST_WEIGHT - 1.0) * rank / len(rest))
            for rank, clue in enumerate(rest)
        )
        showing = [o.passed for o, stages in zip(outcomes, shown, strict=True) if stage in stages]
        cleared = sum(showing) / len(showing) if showing else 0.0
        return votes * (1.0 - (1.0 - LEAST_FAILING) * cleared) if votes > 0.0 else votes

    for finding, group in groups:
        if _is_of_the_drawing(finding):
            near = [c for c in rest if finding.stage in _stages(c) or _is_blank(c)]
            group += near
            rest = [clue for clue in rest if clue not in near]
    while rest:
        stage = max(dict.fromkeys(s for clue in rest for s in _stages(clue)), key=merit)
        group = _spoilt_by(stage, [clue for clue in rest if can_show(stage, clue)])
        rest = [clue for clue in rest if clue not in group]
        explained = {clue.position for _, others in groups for clue in others}
        # One doubtful remark on a scene that already has a bug is more likely that bug's fringe.
        if len(group) > 1 or group[0].position not in explained or group[0].finding.replayed:
            groups.append((_told(stage, group, outcomes, shown), group))
    bugs = [
        Bug(finding, tuple(outcomes[at] for at in _positions(finding, group)))
        for finding, group in groups
    ]
    first = {id(outcome): at for at, outcome in enumerate(outcomes)}
    return tuple(sorted(bugs, key=lambda bug: _urgency(bug, min(first[id(o)] for o in bug.scenes))))


def _stages(clue: Clue) -> tuple[Stage, ...]:
    return (clue.finding.stage, *clue.finding.suspects)


def _is_blank(clue: Clue) -> bool:
    return clue.finding.cause == BLANK_PICTURE.id


def _is_of_the_drawing(finding: Finding) -> bool:
    """As against a crash, a broken file, or a choice that is all of the difference."""
    return finding.cause in MISTAKES and finding.cause != BLANK_PICTURE.id and not finding.is_choice


def _is_by_chance(clue: Clue, clues: Sequence[Clue]) -> bool:
    """A blank picture or a sign in a few scenes, where most failures have no name at all."""
    finding = clue.finding
    if finding.replayed or finding.is_choice or finding.cause not in MISTAKES:
        return False
    same = {c.position for c in clues if c.finding.cause == finding.cause}
    others = {
        c.position for c in clues if not c.finding.cause or (_is_blank(clue) and c.finding.replayed)
    }
    return len(others - same) > (0 if _is_blank(clue) else len(same))


def _vote(clue: Clue, stage: Stage) -> float:
    finding = clue.finding
    if _is_blank(clue) or stage not in _stages(clue):
        return 0.0
    if stage == finding.stage:
        return 1.0 if finding.sure else UNSURE_VOTE
    return SUSPECT_VOTE / sqrt(_stages(clue).index(stage))


def _spoilt_by(stage: Stage, clues: list[Clue]) -> list[Clue]:
    """From each scene, the clues that point to a stage or, if none does, its first."""
    pointing = {clue.position for clue in clues if stage in _stages(clue)}
    firsts = {clue.position: clue for clue in reversed(clues)}
    return [
        c
        for c in clues
        if stage in _stages(c) or (c.position not in pointing and firsts[c.position] is c)
    ]


def _told(
    stage: Stage, group: list[Clue], outcomes: Sequence[Outcome], shown: Sequence[frozenset[Stage]]
) -> Finding:
    """The clearest clue, with what the other scenes add to it."""
    best = max(group, key=lambda clue: (_vote(clue, stage), clue.finding.replayed)).finding
    spoilt = len({clue.position for clue in group})
    pointing = len({clue.position for clue in group if stage in _stages(clue)})
    without = [o.passed for o, stages in zip(outcomes, shown, strict=True) if stage not in stages]
    evidence = best.evidence
    if spoilt > 1:
        evidence += f" Of the {spoilt} scenes that it spoils, {pointing} point to this stage."
    if without and all(without):
        evidence += f" All {len(without)} in which the stage plays no part are right."
    return evolve(best, stage=stage, cause=None, advice="", evidence=evidence, pixels=best.pixels)


def _positions(finding: Finding, group: list[Clue]) -> list[int]:
    """The scene that the finding is told of, and then the rest in order."""
    told = next(c.position for c in group if finding.evidence.startswith(c.finding.evidence))
    return list(dict.fromkeys([told, *sorted(clue.position for clue in group)]))


def _urgency(bug: Bug, simplest: int) -> tuple[bool, int, int]:
    """The simplest scene that fails has the fewest stages to doubt, so its bug is mended first."""
    return bug.finding.is_choice, simplest, MENDING_ORDER.index(bug.finding.stage)
