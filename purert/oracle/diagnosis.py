"""From a failed marking to its causes."""

from attrs import frozen

from purert.conventions import Value
from purert.oracle.advice import advice_for
from purert.oracle.marks import WRONG, At, Marking, distance
from purert.oracle.search import MOST_CAUSES, Trial, best_additions, least_gain
from purert.oracle.theory import Case, Theory, choices_of

THICKEST_BORDER = 2


@frozen
class Cause:
    id: str
    explains: float  # the share of the wrong pixels that it accounts for
    advice: str


@frozen
class Diagnosis:
    causes: tuple[Cause, ...] = ()
    # Conventions under which the picture passes, if conventions alone explain it.
    choices: tuple[tuple[str, Value], ...] = ()
    unexplained: int = 0  # wrong pixels that no cause accounts for


def diagnose(case: Case, first: Marking, allow: int = 0) -> Diagnosis:
    """Grow a theory while a whole render confirms each step; then test what is left for symptoms."""
    total = first.count(WRONG)
    theory: Theory = ()
    causes: list[Cause] = []
    rivals: list[Theory] = []
    marking = first
    border = unwritten_border(marking)
    while (left := marking.count(WRONG) - len(border)) and len(theory) < MOST_CAUSES:
        fitting = best_additions(case, theory, marking, border)
        if not fitting:
            break
        addition = fitting[0].addition
        after = case.marking(theory + addition)
        border_after = unwritten_border(after)
        gain = left - (after.count(WRONG) - len(border_after))
        if gain < least_gain(left):
            break
        causes += [
            Cause(h.id, credit * gain / total, advice_for(h.id, h.detail))
            for h, credit in zip(addition, fitting[0].credits, strict=True)
        ]
        rivals = [theory + rival for rival in _as_good(fitting)]
        causes += [
            Cause(h.id, gain / total, advice_for(h.id, f"It fits as well as {addition[0].id}."))
            for *_, h in rivals
        ]
        theory, marking, border = theory + addition, after, border_after

    wrong = [at for at in marking.where(WRONG) if at not in border]
    if border:
        causes.append(
            Cause("unwritten-border", len(border) / total, advice_for("unwritten-border"))
        )
    symptoms = case.symptoms(theory, marking, wrong) if wrong else []
    causes += [
        Cause(s.id, min(1.0, s.share * len(wrong) / total), advice_for(s.id)) for s in symptoms
    ]
    unexplained = round(len(wrong) * max(0.0, 1.0 - sum(symptom.share for symptom in symptoms)))
    choices: dict[str, Value] = {}
    if marking.count(WRONG) <= allow:
        for option in (theory, *rivals):
            conventional = all(hypothesis.choice for hypothesis in option)
            if conventional and (option is theory or case.marking(option).count(WRONG) <= allow):
                choices = choices_of(option)
                break
    causes.sort(key=lambda cause: -cause.explains)
    return Diagnosis(tuple(causes), tuple(choices.items()), unexplained)


def _as_good(fitting: list[Trial]) -> list[Theory]:
    """Other single causes that draw every sampled pixel as the best one does."""
    best = fitting[0]
    twins = {
        trial.addition[0].id: trial.addition
        for trial in fitting
        if len(trial.addition) == len(best.addition) == 1 and trial.predictions == best.predictions
    }
    return [addition for id, addition in twins.items() if id != best.addition[0].id]


def unwritten_border(marking: Marking) -> frozenset[At]:
    """The wrong pixels of outer rows and columns that are all one colour, unlike those within."""
    width, height = marking.got.size
    depths = range(THICKEST_BORDER + 1)
    if min(width, height) <= 2 * THICKEST_BORDER:
        return frozenset()
    sides = [
        [[(x, y) for x in range(width)] for y in rows]
        for rows in (depths, [height - 1 - d for d in depths])
    ]
    sides += [
        [[(x, y) for y in range(height)] for x in columns]
        for columns in (depths, [width - 1 - d for d in depths])
    ]
    found: set[At] = set()
    for lines in sides:
        blank = marking.got.pixel(*lines[0][0])
        for depth in range(THICKEST_BORDER):
            if any(marking.got.pixel(*at) != blank for at in lines[depth]):
                break
            pairs = zip(lines[depth], lines[depth + 1], strict=True)
            within = [inner for outer, inner in pairs if marking.is_wrong(*outer)]
            drawn = sum(distance(marking.got.pixel(*at), blank) > 1 for at in within)
            if drawn >= max(3.0, 0.8 * len(within)):
                found.update(
                    at for line in lines[: depth + 1] for at in line if marking.is_wrong(*at)
                )
                break
    return frozenset(found)
