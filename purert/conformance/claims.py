"""What a program is said to implement, and the rules that follow from that."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from purert.conformance.hand_ins import handed_in
from purert.errors import PurertError, expected_one_of, quoted
from purert.pipelines import pipeline_for
from purert.rules.rule import Rule
from purert.scene_parser import FORMATS
from purert.system.files import read_text

MOST_BYTES, MOST_REMARKS = 2**16, 5
# Some lists name a course's scenes, and not its electives.
_AROUND_A_SCENE = re.compile(r"^(.*/)?(mp)?(ray|rast)[-_]|shadow-|\d*(\.txt|\.png)?$")
_SCENES = {"view": "camera", "neglight": "bulb", "shine": "reflect", "trans": "refract"}
_CORE_SCENES = ("overlap", "behind", "basic")


_TERMS = {"shadows": "shadow", "reflection": "mirror", "refraction": "glass"}  # as rules


class Claims(NamedTuple):
    words: tuple[str, ...] | None = None  # None claims everything
    remarks: tuple[str, ...] = ()


def is_list(word: str) -> bool:
    return word.lower().endswith(".txt")


def claims_of(
    words: Sequence[str], folder: Path, format: str, find: Callable[[Path, Path], Path] = handed_in
) -> Claims:
    """A word that ends in .txt is a file in `folder`, which lists what there is besides the core."""
    if not words:
        return Claims()
    claimed, remarks = [word for word in words if not is_list(word)], []
    for name in filter(is_list, words):
        claimed.append("core")
        try:
            text = read_text(find(folder, folder / name), MOST_BYTES)
        except PurertError as error:
            why = str(error).rpartition(": ")[2].partition(";")[0]
            remarks.append(f"{name} claims nothing, as {why}.")
            continue
        for number, line in enumerate(text.lower().splitlines(), 1):
            for given in re.findall(r"\w[\w./-]*", line.partition("#")[0]):
                word = _AROUND_A_SCENE.sub("", given.rstrip("."))
                word = "core" if word in _CORE_SCENES else _SCENES.get(word, word)
                try:
                    features_named(word, format)
                    claimed.append(word)
                except PurertError:
                    remarks.append(
                        f"{name}:{number}: {quoted(given)} is no elective, so it is left out."
                    )
    return Claims(tuple(claimed), tuple(remarks[:MOST_REMARKS]))


@cache
def rules_for(format: str) -> Mapping[str, Rule]:
    return pipeline_for(format).ladder.rules_for(FORMATS[format])


def needs_of(rule: Rule, rules: Mapping[str, Rule]) -> set[str]:
    """Its needs, and theirs."""
    return set(rule.needs).union(*(needs_of(rules[need], rules) for need in rule.needs))


def features_named(word: str, format: str) -> set[str]:
    """PurertError if the word means nothing for this format."""
    rules, words = rules_for(format), pipeline_for(format).ladder.words(FORMATS[format])
    features = {rule.feature for rule in rules.values()} - {""}
    found = features & {word, *words.get(word, ())}
    known = {"core", *features, *rules, *map(str.lower, FORMATS[format].keywords)}
    if not found and word not in known:
        nearest = expected_one_of(word, sorted(known))
        raise PurertError(f"--implements: {format} has no {quoted(word)}; {nearest}")
    return found


def claimed(format: str, words: Iterable[str] | None) -> set[str]:
    """The rules that some words name, all that those need, and all that follow from them.

    No words at all stand for every rule that is tried unasked.
    """
    rules = rules_for(format)
    if words is None:
        return {id for id, rule in rules.items() if not rule.on_request}
    words = [word.lower() for word in words]
    features = {feature for word in words for feature in features_named(word, format)}
    firsts = {rule.feature: rule for rule in reversed(list(rules.values()))}
    named = [*(rules[word] for word in words if word in rules), *map(firsts.__getitem__, features)]
    features |= {rules[id].feature for rule in named for id in (rule.id, *needs_of(rule, rules))}
    features = pipeline_for(format).ladder.completed(features, FORMATS[format]) | {""}
    return {
        id
        for id, rule in rules.items()
        if all(rules[each].feature in features for each in (id, *needs_of(rule, rules)))
    }


def left_out_by(terms: str, format: str) -> set[str]:
    """The rules of the terms that the convention `without` names."""
    rules = rules_for(format)
    roots = {_TERMS.get(term, term) for term in terms.split(",")}
    return {id for id, rule in rules.items() if roots & {id, *needs_of(rule, rules)}}


def is_listed(elective: str, words: Iterable[str] | None, format: str) -> bool:
    """Whether some words name an elective itself, and not merely one that builds on it."""
    own = features_named(elective.lower(), format)
    return words is None or any(own & features_named(word.lower(), format) for word in words)


def words_for(format: str, lacking: Collection[str]) -> list[str]:
    """What `--implements` takes for a program that has all but these rules, and what needs them."""
    features = dict.fromkeys(
        rule.feature for rule in rules_for(format).values() if not rule.on_request
    )
    words: list[str] = []
    for word in filter(None, ("core", *features)):
        more = claimed(format, [*words, word])
        if more.isdisjoint(lacking) and (not words or more != claimed(format, words)):
            words.append(word)
    return words
