"""The facts that set a picture's wrong pixels apart from its right ones."""

from collections import Counter
from collections.abc import Iterator
from math import sqrt

from purert.conventions import Stage
from purert.pipeline import Fact, Pipeline
from purert.scene_parser import FORMATS
from purert.verdict.findings import Finding
from purert.verdict.marks import EXACT, TOLERATED, WRONG, At, Marking
from purert.verdict.verdict import Verdict

SAMPLES = 80  # of the wrong pixels, and as many right ones
MOST_STAGES = 3
NEXT_STAGE = 0.85  # what a fact says for each of its stages, as a share of the one before
TYING = 0.5  # a stage with this share of the best one's score is listed too
NEARLY_ALL = 0.8
TINTED = Fact(
    "are right in one channel, and wrong in another",
    clears=("camera", "framing", "geometry", "coverage", "hiding", "depth", "normal"),
)


def by_facts(pipeline: Pipeline, verdict: Verdict) -> Finding:
    """Each fact gets Ochiai's score: 1 if every wrong pixel has it and no right one does."""
    marking, scene = verdict.marking, verdict.scene
    assert marking
    facts, has = (
        pipeline.facts(scene, verdict.backdrop),
        pipeline.ladder.stages_for(FORMATS[scene.format]),
    )
    wrong, right = marking.some_wrong(SAMPLES), marking.some_right(SAMPLES)

    def of_wrong_pixel(at: At) -> Iterator[Fact]:
        got = None if verdict.score else marking.got.pixel(*at)
        yield from facts(*at, got)
        yield from [TINTED] * bool(got and is_tinted(marking, at))

    of_wrong = _shares([dict.fromkeys(of_wrong_pixel(at)) for at in wrong])
    cleared = {stage for fact in of_wrong if of_wrong[fact] >= NEARLY_ALL for stage in fact.clears}
    has = tuple(stage for stage in has if stage not in cleared)
    of_right = _shares([dict.fromkeys(facts(*at, None)) for at in right])
    odds = (marking.count(EXACT) + marking.count(TOLERATED)) / max(1, marking.count(WRONG))

    def score(fact: Fact) -> float:
        share = of_wrong[fact]
        if fact.telling:  # no right pixel can have a symptom, so it is not set against them
            return share / (share + fact.telling) * 2.0
        # One cause lies behind all of the wrong pixels, so it counts twice to have a share in them.
        return share * share / sqrt(share + odds * of_right.get(fact, 0.0))

    ranked = sorted((f for f in of_wrong if set(f.stages) & set(has)), key=score, reverse=True)
    scores: dict[Stage, float] = {}
    for fact in ranked:
        for number, stage in enumerate(stage for stage in fact.stages if stage in has):
            scores[stage] = max(scores.get(stage, 0.0), score(fact) * NEXT_STAGE**number)
    stages = sorted(scores, key=scores.__getitem__, reverse=True) or ["output"]
    tying = [stage for stage in stages[1:MOST_STAGES] if scores[stage] >= TYING * scores[stages[0]]]
    words = " ".join(
        _in_words(fact, of_wrong[fact], of_right.get(fact, 0.0)) for fact in ranked[:1]
    )
    lines = [fact.line for fact in ranked[:1]]
    return Finding(stages[0], None, words, lines, suspects=tuple(tying))


def is_tinted(marking: Marking, at: At) -> bool:
    channels = zip(marking.expected.pixel(*at), marking.got.pixel(*at), strict=True)
    return any(own == level and 8 < level < 255 for level, own in channels)


def _shares(pixels: list[dict[Fact, None]]) -> dict[Fact, float]:
    counts = Counter(fact for facts in pixels for fact in facts if fact.words)
    return {fact: count / len(pixels) for fact, count in counts.items()}


def _in_words(fact: Fact, of_wrong: float, of_right: float) -> str:
    def amount(share: float) -> str:
        return "all" if share == 1.0 else f"{min(max(share, 0.01), 0.99):.0%}" if share else "none"

    if of_wrong == of_right == 1.0:
        return f"The wrong pixels {fact.words}, as the right ones do."
    against = "." if fact.telling else f", and {amount(of_right)} of the right ones do."
    return f"In a sample, {amount(of_wrong)} of the wrong pixels {fact.words}{against}"
