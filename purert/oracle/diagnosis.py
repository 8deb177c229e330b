"""From a failed marking to its causes."""

from attrs import evolve, frozen

from purert.conventions import Value
from purert.oracle.advice import advice_for
from purert.oracle.marks import WRONG, At, Marking, distance
from purert.oracle.search import MOST_CAUSES, Trial, best_additions, better_on_the_rest, least_gain
from purert.oracle.theory import Case, Theory, choices_of

THICKEST_BORDER = 2
# Where more than this share stays unexplained, a cause is named only on strong evidence: it is
# right about nearly all that it changes, in several colours.
MOST_LEFT_OVER, SURE_PRECISION, SURE_VARIETY = 0.15, 0.9, 6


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


@frozen
class _Stage:
    """A theory so far, and the picture as judged by it."""

    theory: Theory
    marking: Marking
    border: frozenset[At]
    causes: tuple[Cause, ...] = ()
    rivals: tuple[Theory, ...] = ()  # theories that fit as well
    sure: bool = True

    @property
    def left(self) -> int:
        return self.marking.count(WRONG) - len(self.border)


def diagnose(case: Case, first: Marking, allow: int = 0) -> Diagnosis:
    """Grow a theory while a whole render confirms each step; then test what is left for symptoms."""
    total = first.count(WRONG)
    stages = [_Stage((), first, unwritten_border(first))]
    while further := _grown(case, stages[-1], total):
        stages.append(further)
    found = _concluded(case, stages[-1], total, allow)
    last_sure = [stage for stage in stages if stage.sure][-1]
    # Something unknown is at work, and a weak cause may only have soaked up a little of it.
    if found.unexplained > MOST_LEFT_OVER * total and last_sure is not stages[-1]:
        return _concluded(case, last_sure, total, allow)
    return found


def _grown(case: Case, stage: _Stage, total: int) -> _Stage | None:
    theory = stage.theory
    if not stage.left or len(theory) >= MOST_CAUSES:
        return None
    fitting = best_additions(case, theory, stage.marking, stage.border)
    if not fitting:
        return None
    best = fitting[0]
    after = case.marking(theory + best.addition)
    if rival := better_on_the_rest(case, theory, fitting, after):
        rivals_marking = case.marking(theory + rival.addition)
        if rivals_marking.count(WRONG) < after.count(WRONG):
            best, after, fitting = rival, rivals_marking, [rival]
    grown = _Stage(theory + best.addition, after, unwritten_border(after))
    gain = stage.left - grown.left
    if gain < least_gain(stage.left):
        return None
    causes = [
        Cause(h.id, credit * gain / total, advice_for(h.id, h.detail))
        for h, credit in zip(best.addition, best.credits, strict=True)
    ]
    twins = _as_good(fitting)
    also = f"It fits as well as {best.addition[0].id}."
    causes += [Cause(h.id, gain / total, advice_for(h.id, also)) for (h,) in twins]
    return evolve(
        grown,
        causes=(*stage.causes, *causes),
        rivals=tuple(theory + twin for twin in twins),
        sure=stage.sure and best.precision >= SURE_PRECISION and best.variety >= SURE_VARIETY,
    )


def _concluded(case: Case, stage: _Stage, total: int, allow: int) -> Diagnosis:
    theory, marking, causes = stage.theory, stage.marking, list(stage.causes)
    if stage.border:
        share = len(stage.border) / total
        causes.append(Cause("unwritten-border", share, advice_for("unwritten-border")))
    wrong = [at for at in marking.where(WRONG) if at not in stage.border]
    symptoms = case.symptoms(theory, marking, wrong) if wrong else []
    causes += [
        Cause(s.id, min(1.0, s.share * len(wrong) / total), advice_for(s.id)) for s in symptoms
    ]
    unexplained = round(len(wrong) * max(0.0, 1.0 - sum(symptom.share for symptom in symptoms)))
    choices: dict[str, Value] = {}
    if marking.count(WRONG) <= allow:
        for option in (theory, *stage.rivals):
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
