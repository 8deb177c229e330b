"""Growing a theory of how a picture was drawn, while drawing it again confirms each step."""

from collections.abc import Callable
from functools import cache, partial

from attrs import frozen

from purert.diagnosis.search import (
    NEARLY_ALL,
    Propose,
    Trial,
    best_additions,
    least_gain,
    mended_share,
)
from purert.diagnosis.theory import Case, Theory
from purert.verdict.border import Border, unwritten_border
from purert.verdict.marks import WRONG, Marking, is_one_colour

# Where more than this share stays unexplained, a step stands only on strong evidence: it is right
# about nearly all that it changes, in several colours.
MOST_LEFT_OVER, SURE_PRECISION, SURE_VARIETY = 0.1, 0.9, 6
LATER_CARE = 0.4  # of the usual sample, where only what other scenes have shown is tried
FRINGE_SHARE = 0.03  # of the wrong pixels
FRINGE, PLAIN_FRINGE = 8, 100  # its least and its most, in pixels
MOST_DOUBTS = 2  # with more weak causes, nearly any picture can be imitated
CLOSE_SCORE = 0.9  # of the best; the sample may have missed the pixels that tell such rivals apart
BETTER_ON_THE_REST = 0.8  # the share of what the best left wrong that a rival must get right
REST_SAMPLES, TIE_SAMPLES, FEW_TIE_SAMPLES = 20, 500, 60
SMALL_PICTURE = 20_000  # pixels; up to here, a tie is settled by drawing all of them
TIE_MARGIN = 0.004  # of the mended pixels; so few may be rounding along edges


@frozen
class Hints:
    """What other scenes have shown of the same program."""

    known: Theory = ()  # tried first
    searching: bool = True  # whether to try all else, if what is known does not explain the picture


@frozen
class Step:
    """A theory so far, the picture as judged by it, and what the last addition did."""

    theory: Theory
    marking: Marking
    border: Border
    trial: Trial | None = None
    equals: tuple[Theory, ...] = ()  # other additions that fit as well
    doubts: int = 0  # how many causes so far stand on weak evidence

    @property
    def left(self) -> int:
        return self.marking.count(WRONG) - len(self.border.pixels)


def grow(
    case: Case,
    first: Marking,
    hints: Hints,
    allow: int = 0,
) -> list[Step]:
    """The steps from no theory to the best one."""
    known: list[Theory] = [(h,) for h in hints.known]
    fringe = max(FRINGE, min(PLAIN_FRINGE, FRINGE_SHARE * first.count(WRONG)))

    def everything(marking: Marking, theory: Theory) -> list[Theory]:
        return known + case.proposals(theory, marking)

    def grown_by(propose: Callable[[Marking, Theory], list[Theory]]) -> list[Step]:
        steps = [Step((), first, unwritten_border(first))]
        while steps[-1].doubts <= MOST_DOUBTS and (
            further := _grown(
                case, steps[-1], cache(partial(propose, steps[-1].marking)), hints, fringe
            )
        ):
            steps.append(further)
        # Something unknown is at work, and a weak step may only have soaked up a little of it.
        if steps[-1].doubts > MOST_DOUBTS or (
            steps[-1].doubts
            and _unaccounted(case, steps[-1]) > max(allow, MOST_LEFT_OVER * first.count(WRONG))
        ):
            return [step for step in steps if not step.doubts]
        return steps

    by_known = grown_by(lambda *_: known)
    return grown_by(everything) if hints.searching and by_known[-1].left > allow else by_known


def _unaccounted(case: Case, step: Step) -> float:
    """How many of the pixels that are left bear no sign of a known fault."""
    rest = step.marking.some_wrong(TIE_SAMPLES, step.border.pixels)
    signs = case.signs(step.theory, step.marking, rest) if rest else {}
    return step.left * (1.0 - sum(signs.values()))


def _grown(case: Case, step: Step, propose: Propose, hints: Hints, fringe: float) -> Step | None:
    theory = step.theory
    # A guess with no name may be nearly right, and any cause could mend a pixel that it leaves.
    if step.left <= (0 if all(hypothesis.id for hypothesis in theory) else fringe):
        return None
    care = 1.0 if hints.searching else LATER_CARE
    fitting = best_additions(case, theory, step.marking, step.border.pixels, propose, care)
    if not fitting:
        return None
    best = fitting[0]
    close = [trial for trial in fitting if trial.score >= CLOSE_SCORE * best.score]
    after = case.marking(theory + best.addition)
    rest = after.some_wrong(REST_SAMPLES)
    for rival in close[1:] if rest else ():
        share = mended_share(case, theory + rival.addition, after, theory + best.addition, rest)
        if len(rival.addition) <= len(best.addition) and share >= BETTER_ON_THE_REST:
            rivals_marking = case.marking(theory + rival.addition)
            if rivals_marking.count(WRONG) < after.count(WRONG):
                best, after = rival, rivals_marking
            break
    border = unwritten_border(after)
    gain = step.left - (after.count(WRONG) - len(border.pixels))
    # Many a fault draws nothing, so to draw nothing is no evidence of any.
    if gain < least_gain(step.left) or is_one_colour(after.expected):
        return None
    sure = best.precision >= SURE_PRECISION and best.variety >= SURE_VARIETY
    equals = _equals(case, step, best, close, after if hints.searching else None)
    # To leave a term out is plain to see, even in a picture of few colours.
    doubts = 0 if sure else max(1, sum(not (h.absence or h.choice) for h in best.addition))
    return Step(theory + best.addition, after, border, best, equals, step.doubts + doubts)


def _equals(
    case: Case, step: Step, best: Trial, close: list[Trial], after: Marking | None
) -> tuple[Theory, ...]:
    """The additions with other causes that fit as well as the best, on many more pixels.

    Given the marking `after` the best, they must do so on all the pixels of a small picture.
    """
    names = _names(best.addition)
    rivals = [
        trial.addition
        for trial in close
        if trial.score >= NEARLY_ALL * best.score
        and len(trial.addition) == len(best.addition)
        and _names(trial.addition) != names
        # A number that was chosen to suit the picture is no rival to a cause that needs none.
        and sum(h.fitted for h in trial.addition) <= sum(h.fitted for h in best.addition)
    ]
    if not rivals:
        return ()
    places = step.marking.some_wrong(TIE_SAMPLES if after else FEW_TIE_SAMPLES, step.border.pixels)

    def mended(addition: Theory) -> float:
        return mended_share(case, step.theory + addition, step.marking, step.theory, places)

    least = mended(best.addition) - TIE_MARGIN
    rivals = [rival for rival in rivals if mended(rival) >= least]
    if after is None or len(after.marks) > SMALL_PICTURE:
        return tuple(rivals)
    most = after.count(WRONG) + TIE_MARGIN * step.left
    one_of_each = {frozenset(_names(rival)): rival for rival in reversed(rivals)}
    return tuple(
        r
        for r in reversed(one_of_each.values())
        if case.marking(step.theory + r).count(WRONG) <= most
    )


def _names(addition: Theory) -> set[str]:
    """Two values of one convention are not two causes."""
    return {h.choice[0] if h.choice else h.id or h.key for h in addition}
