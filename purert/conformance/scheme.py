"""How many points each rule has. It is settled before any program has run."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from purert.conformance.claims import (
    claimed,
    features_named,
    is_list,
    left_out_by,
    needs_of,
    rules_for,
)
from purert.errors import PurertError, expected_one_of, quoted
from purert.loading.course import Course
from purert.pipelines import pipeline_for
from purert.rules.rule import Rule
from purert.scene_parser import FORMATS

SUITE = "suite"  # marked like a rule: the share of the net's pairs that hold
REST = "rest"
# Light is most of the work of a renderer, and outlines alone should not reach half.
DOUBLE = ("normal", "diffuse", "lights", "highlight", "shadow", "reflection", "refraction")
# These take no work to pass.
FREE = ("picture", "empty-view", "no-light", "black-surface", "matte", "opaque")


class Group(NamedTuple):
    """Rules that share some points, by their usual ones."""

    name: str
    points: float
    usual: Mapping[str, float]
    is_elective: bool = False

    def shares(self, asked: Collection[str]) -> dict[str, float]:
        """An elective can be earned in full without the other electives that it may meet."""
        own = {id: weight for id, weight in self.usual.items() if id in asked}
        counted = own if self.is_elective and any(own.values()) else self.usual
        total = sum(counted.values()) or 1.0
        return {id: self.points * counted.get(id, 0.0) / total for id in self.usual}


def usual_points(rule: Rule) -> float:
    return 0.0 if rule.id in FREE else 2.0 if rule.stage in DOUBLE else 1.0


def groups_for(
    format: str, course: Course, implements: Sequence[str], without: str = ""
) -> list[Group]:
    """Only what the whole class is asked for is on offer. A list of one's own takes nothing off."""
    rules = rules_for(format)
    words = implements if implements and not any(map(is_list, implements)) else None
    # What is tried only on request is on offer only where the course gives it points.
    given = {**(course.rules or {}), **course.electives}
    on_request = {id for id, rule in rules.items() if rule.feature in map(str.lower, given)}
    offered = (claimed(format, words) | (set() if words else on_request)) - left_out_by(
        without, format
    )
    usual = {id: usual_points(rule) for id, rule in rules.items() if id in offered}
    usual |= {SUITE: 1.0}
    nearness = {name: _nearness(name, format, rules, name in course.electives) for name in given}
    members: dict[str, dict[str, float]] = {name: {} for name in (*given, "")}
    for id, points in usual.items():
        name = max(
            (n for n in given if id in nearness[n]), key=lambda n: nearness[n][id], default=""
        )
        members[name][id] = points
    for name, own in members.items():
        if name and not any(
            own.values()
        ):  # staff have given points to rules that usually have none
            members[name] = dict.fromkeys(own, 1.0)
    return [
        Group(name or REST, given.get(name, sum(own.values())), own, name in course.electives)
        for name, own in members.items()
        if own
    ]


def _nearness(
    name: str, format: str, rules: Mapping[str, Rule], is_elective: bool
) -> dict[str, int]:
    """The rules that a name fits. Of several names, a rule goes to the one with the highest number.

    That is its own id, then the latest feature on the ladder that it needs, its stage, and the core.
    """
    word, order = name.lower(), list(rules)
    stages = pipeline_for(format).ladder.stages_for(FORMATS[format])
    if word == REST:
        return dict.fromkeys((*rules, SUITE), -3)
    if word == "core":
        return dict.fromkeys((*claimed(format, [word]), SUITE), -2)
    if word in stages and not is_elective:
        return {id: -1 for id, rule in rules.items() if rule.stage == word}
    if word in (*rules, SUITE) and not is_elective:
        return {word: len(rules)}
    try:
        features = features_named(word, format)
    except PurertError:
        features = set()
    roots = {id: order.index(id) for id, rule in rules.items() if rule.feature in features}
    if not roots:
        known = ["core", REST, *stages, *rules]
        raise PurertError(
            f"points: {format} has no rules called {quoted(name)}; {expected_one_of(name, known)}"
        )
    used = {id: {id, *needs_of(rule, rules)} & set(roots) for id, rule in rules.items()}
    return {id: max(roots[root] for root in own) for id, own in used.items() if own}
