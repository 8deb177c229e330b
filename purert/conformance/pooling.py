"""Which scenes: one finding for each bug, from all that it spoils and all that it leaves right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from math import comb, log, sqrt
from statistics import mode
from typing import NamedTuple

from attrs import evolve

from purert.conformance.outcomes import Bug, Outcome
from purert.conventions import Stage
from purert.oracle.findings import MENDING_ORDER, Finding
from purert.oracle.mistakes import MISTAKES
from purert.oracle.mistakes.output import BLANK_PICTURE
from purert.oracle.pipeline import pipeline_of

# What a scene's finding counts for its own stage if it is unsure, and for the first of its suspects.
UNSURE_VOTE, SUSPECT_VOTE = 0.6, 0.45
BLANK_VOTE, BLANK_SUSPECT_VOTE, EQUAL_VOTE = 0.2, 0.17, 0.55
SIMPLEST_WEIGHT = 2.0  # of the simplest failure, against 1 for the fullest
LEAST_VOTE = 0.1  # that any stage has, so that the pattern of failures can speak alone
# Scenes are much alike, so the pattern of failures counts for less than if each spoke for itself.
PATTERN_POWER = 0.15
STRAY_FAILURE = 0.1  # the chance that a fault spoils a scene on which its stage leaves no mark
SECOND_BUG = 0.35  # the chance of one, which a scene needs if it fails and points elsewhere
ONE_KIND = 0.3  # the chance that a fault is in one kind of shape, light or camera
FEW_SCENES = 3
MOST_OF_IT = 0.9  # of a scene's wrong pixels
# A test runs, and so can go wrong, where it has nothing to reject. Shadow rays meet shapes too,
# a matte highlight is worked out before its weight hides it, and a mirror ray may see nothing.
_RUNS_WITH: Mapping[Stage, tuple[Stage, ...]] = {
    "shadow": ("lights",),
    "geometry": ("lights",),
    "highlight": ("lights",),
    "reflection": ("highlight",),
    "hiding": ("coverage",),
    "depth": ("coverage",),
}


class Clue(NamedTuple):
    position: int
    finding: Finding


class Pattern(NamedTuple):
    """How well the scenes that fail match those in which a stage plays a part."""

    fit: float  # the logarithm of the chance that a fault in it would spoil just these
    kind: str  # the one kind of thing that it takes, if that fits better
    cleared: int  # the scenes in which it plays no part, if all of those are right


def _pattern(
    stage: Stage,
    outcomes: Sequence[Outcome],
    shown: Sequence[frozenset[Stage]],
    failing: set[int],
    hidden: set[int],
) -> Pattern:
    """The scenes in `hidden` are spoilt by another bug, and say nothing of this one."""
    kinds = [pipeline_of(outcome.exercise.scene).kinds(stage) for outcome in outcomes]
    parts = {stage, *_RUNS_WITH.get(stage, ())}
    options = []
    for kind, part in product(["", *sorted(set().union(*kinds))], sorted(parts)):
        own = {at for at, s in enumerate(shown) if part in s and (not kind or kind in kinds[at])}
        own -= hidden
        others = [o for at, o in enumerate(outcomes) if at not in own]
        cleared = len(others) if part == stage and all(o.passed for o in others) else 0
        # Whatever share of its own scenes a fault spoils, it could as well have been any others.
        fit = -log((len(own) + 1) * comb(len(own), len(own & failing)))
        fit += len(failing - own) * log(STRAY_FAILURE) + (log(ONE_KIND) if kind else 0.0)
        fit *= PATTERN_POWER
        if any(f.stage != stage for at in failing - own for f in outcomes[at].findings[:1]):
            fit += log(SECOND_BUG)
        options.append(Pattern(fit, kind, cleared))
    return max(options, key=lambda pattern: pattern.fit)


def pooled(outcomes: Sequence[Outcome], shown: Sequence[frozenset[Stage]]) -> tuple[Bug, ...]:
    """`shown` has the stages that leave a mark on each scene's right picture."""
    clues = [Clue(at, f) for at, outcome in enumerate(outcomes) for f in outcome.findings]
    named: dict[str, list[Clue]] = defaultdict(list)
    for clue in clues:
        if clue.finding.cause and not _is_by_chance(clue, clues):
            named[clue.finding.cause].append(clue)
    groups = [(_typical(group), group) for group in named.values()]
    taken = {id(clue) for group in named.values() for clue in group}
    rest = [clue for clue in clues if id(clue) not in taken]

    def can_show(stage: Stage, clue: Clue) -> bool:
        parts = {stage, *_RUNS_WITH.get(stage, ())}
        return stage in _stages(clue) or bool(parts & shown[clue.position])

    def merit(patterns: Mapping[Stage, Pattern], stage: Stage) -> float:
        weights = [
            SIMPLEST_WEIGHT - (SIMPLEST_WEIGHT - 1.0) * n / len(rest) for n in range(len(rest))
        ]
        votes = sum(w * _vote(clue, stage) for w, clue in zip(weights, rest, strict=True))
        return log(LEAST_VOTE + votes / sum(weights)) + patterns[stage].fit

    for finding, group in groups:
        if _is_of_the_drawing(finding):
            near = [c for c in rest if _could_be(c, finding, group) or _is_blank(c)]
            group += near
            rest = [clue for clue in rest if clue not in near]
    while rest:
        failing = {clue.position for clue in rest}
        hidden = {c.position for c in clues if not c.finding.replayed} - failing
        patterns = {s: _pattern(s, outcomes, shown, failing, hidden) for s in MENDING_ORDER}
        suspected = [stage for clue in rest for stage in _stages(clue)]
        stage = max(
            dict.fromkeys(suspected + [s for s in patterns if patterns[s].kind]),
            key=partial(merit, patterns),
        )
        group = _spoilt_by(stage, [clue for clue in rest if can_show(stage, clue)])
        group = group or rest[:1]
        rest = [clue for clue in rest if clue not in group]
        explained = {clue.position for _, others in groups for clue in others}
        # One doubtful remark on a scene that already has a bug is more likely that bug's fringe.
        if len(group) > 1 or group[0].position not in explained or group[0].finding.replayed:
            groups.append((_told(stage, group, patterns[stage]), group))
    bugs = [
        Bug(finding, tuple(outcomes[at] for at in _positions(finding, group)))
        for finding, group in groups
    ]
    first = {id(outcome): at for at, outcome in enumerate(outcomes)}
    return tuple(sorted(bugs, key=lambda bug: _urgency(bug, min(first[id(o)] for o in bug.scenes))))


def _typical(group: list[Clue]) -> Finding:
    """One cause may lie in several stages; the first finding in the commonest stands for all."""
    stage = mode(clue.finding.stage for clue in group)
    return next(clue.finding for clue in group if clue.finding.stage == stage)


def _stages(clue: Clue) -> tuple[Stage, ...]:
    return (clue.finding.stage, *clue.finding.suspects)


def _is_blank(clue: Clue) -> bool:
    return clue.finding.cause == BLANK_PICTURE.id


def _could_be(clue: Clue, named: Finding, group: list[Clue]) -> bool:
    """Whether a clue may be a named bug in another guise, and not a bug of its own."""
    if clue.finding.sure and all(clue.position != other.position for other in group):
        return named.stage == clue.finding.stage
    return named.stage in _stages(clue)


def _is_of_the_drawing(finding: Finding) -> bool:
    """As against a crash, a broken file, or a choice that is all of the difference."""
    return finding.cause in MISTAKES and finding.cause != BLANK_PICTURE.id and not finding.is_choice


def _is_by_chance(clue: Clue, clues: Sequence[Clue]) -> bool:
    """A blank picture or a cause in a few scenes, where most failures have no name at all."""
    finding = clue.finding
    if not finding.is_choice and finding.cause not in MISTAKES:
        return False
    same = {c.position for c in clues if c.finding.cause == finding.cause}
    unnamed = {c.position for c in clues if not c.finding.cause} - same
    if _is_blank(clue):
        return bool(unnamed) or any(
            c.position not in same and (c.finding.replayed or c.finding.stage in _stages(clue))
            for c in clues
            if not _is_blank(c) and c.finding.cause in MISTAKES
        )
    if finding.replayed:
        whole = sum(
            c.finding.cause == finding.cause and c.finding.share >= MOST_OF_IT for c in clues
        )
        return (len(same) < FEW_SCENES or not whole) and len(unnamed) > FEW_SCENES * len(same)
    return len(unnamed) >= max(FEW_SCENES, len(same) + 1)


def _vote(clue: Clue, stage: Stage) -> float:
    finding = clue.finding
    if stage not in _stages(clue):
        return 0.0
    if _is_blank(clue):
        return BLANK_VOTE if stage == finding.stage else BLANK_SUSPECT_VOTE
    if stage == finding.stage:
        return 1.0 if finding.sure else UNSURE_VOTE
    if finding.replayed and not finding.sure:  # the others draw the very same picture
        return EQUAL_VOTE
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


def _told(stage: Stage, group: list[Clue], pattern: Pattern) -> Finding:
    """The clearest clue, with what the other scenes add to it."""
    best = max(group, key=lambda clue: (_vote(clue, stage), clue.finding.replayed)).finding
    spoilt = len({clue.position for clue in group})
    pointing = len({clue.position for clue in group if stage in _stages(clue)})
    evidence = best.evidence
    if spoilt > 1:
        evidence += f" Of the {spoilt} scenes that it spoils, {pointing} point to this stage."
    if pattern.cleared > 1 and pattern.kind:
        evidence += f" Each that fails has {pattern.kind}; {pattern.cleared} others are right."
    elif pattern.cleared > 1:
        evidence += f" All {pattern.cleared} in which the stage plays no part are right."
    suspects = tuple(other for other in (best.stage, *best.suspects) if other != stage)
    return evolve(best, stage=stage, cause=None, advice="", evidence=evidence, suspects=suspects)


def _positions(finding: Finding, group: list[Clue]) -> list[int]:
    """The scene that the finding is told of, and then the rest in order."""
    told = next(c.position for c in group if finding.evidence.startswith(c.finding.evidence))
    return list(dict.fromkeys([told, *sorted(clue.position for clue in group)]))


def _urgency(bug: Bug, simplest: int) -> tuple[bool, bool, int, int]:
    """The simplest scene that fails has the fewest stages to doubt, so its bug is mended first."""
    finding = bug.finding
    is_doubt = len(bug.scenes) == 1 and not (finding.cause or finding.replayed)
    return finding.is_choice, is_doubt, simplest, MENDING_ORDER.index(finding.stage)
