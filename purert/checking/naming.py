"""The mistakes and conventions with which purert draws the program's very picture."""

from collections.abc import Sequence
from itertools import islice

from purert.checking.samples import GLANCE, STRAY, Sample, fitted, unique, wrong_count
from purert.conventions import CONVENTIONS, TERMS
from purert.engine.searching import without
from purert.mistakes.mistake import Mistake, as_mistake, distinct, every_replay
from purert.pipeline import Choices
from purert.scene_parser import FORMATS
from purert.verdict.findings import Finding
from purert.verdict.marks import At

MOST_ROUNDS = 3
# A replay is put to the verdict on so many pixels: all of a small picture's, and a large one's share.
LEAST_PIXELS, PIXEL_SHARE = 2500, 0.15


def replayed(sample: Sample) -> tuple[Choices, list[Finding]]:
    """Choices under which the picture passes, each with its finding. Nothing, if there are none."""
    mistakes = sample.judge.pipeline.mistakes
    offers = unique((*sample.conventions(), *every_replay(mistakes)))
    # Many a mistake can look like the absence of some terms, which is then the humbler name.
    absences = [offer for offer in offers if all(k in mistakes and mistakes[k].term for k in offer)]
    for _ in range(MOST_ROUNDS):
        chosen = fitted([sample], offers)
        if not chosen or wrong_count([sample], chosen) > min(STRAY, wrong_count([sample], {}) // 2):
            break
        conventions = [{key: value} for key, value in chosen.items() if key in CONVENTIONS]
        humbler = fitted([sample], absences + conventions)
        if wrong_count([sample], humbler) <= wrong_count([sample], chosen):
            chosen = humbler
        if not (left := _still_wrong(sample, chosen)):
            named = [key for key in chosen if not sample.judge.allows(key, chosen[key])]
            return chosen, [_finding(sample, chosen, key, offers) for key in named]
        sample.places[:0] = left
    return {}, []


def _still_wrong(sample: Sample, chosen: Choices) -> list[At]:
    marking, allow = sample.marking, sample.judge.terms.allow
    count = round(max(LEAST_PIXELS, PIXEL_SHARE * len(marking.marks)))
    places = marking.some_wrong(count // 2)
    places += marking.some_right(count - len(places))
    left = list(islice((at for at in places if not sample.is_right(chosen, *at)), allow + GLANCE))
    return left if len(left) > allow else []


def _finding(sample: Sample, chosen: Choices, key: str, offers: Sequence[Choices]) -> Finding:
    """A cause is named only if no other would do as well in its place."""
    judge, others = sample.judge, without(chosen, key)
    mistakes, format = judge.pipeline.mistakes, FORMATS[judge.scene.format]
    mended = [at for at in sample.places if not sample.error(chosen, at)]
    mended.sort(key=lambda at: not sample.error(others, at))
    rivals = [
        as_mistake(mistakes, *next(iter(offer.items())))
        for offer in offers
        if len(offer) == 1 and offer.keys().isdisjoint(chosen)
        if not any(sample.error({**others, **offer}, at) for at in mended)
    ]
    equals = distinct([own := as_mistake(mistakes, key, chosen[key]), *rivals])
    has = judge.pipeline.ladder.stages_for(format)
    stage, *suspects = dict.fromkeys(
        s for each in equals for s in (each.stage, *each.also_in) if s in has
    )
    share = min(1.0, wrong_count([sample], others) / wrong_count([sample], {}))
    matches = "Your picture matches" if len(chosen) == 1 else "With the other causes, it matches"
    evidence = f"{matches} one drawn with {' or '.join(each.id for each in equals)}"
    if len(equals) > 1 or not equals[0].advice:
        evidence += "; this scene cannot tell which." if equals[1:] else "."
        return Finding(stage, None, evidence, share=share, suspects=tuple(suspects[:2]))
    is_choice = equals == [own] and key in CONVENTIONS and format.may_have(key, chosen[key])
    (found,) = equals
    return Finding(
        stage, found.id, f"{evidence}.", (), found.advice, share, (*suspects,), is_choice
    )


def milestone_note(mistakes: Sequence[Mistake], already: str) -> tuple[str, ...]:
    if not (missing := {mistake.term for mistake in mistakes} & set(TERMS)):
        return ()
    lacking = ", ".join(term for term in TERMS if term in missing)
    terms = ",".join(term for term in TERMS if term in missing or term in already)
    return (
        f"The picture has no {lacking}. If that is not asked for yet, whoever set the task can "
        f"leave it out with --set without={terms}.",
    )
