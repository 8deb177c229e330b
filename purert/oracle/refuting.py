"""What a picture says of a hypothesis that came from another picture of the same program."""

from collections.abc import Iterable
from enum import Enum, auto
from statistics import mode

from purert.errors import SceneError
from purert.oracle.marks import NOT_JUDGED, WRONG, Marking, alike, anywhere, distance
from purert.oracle.search import NEARLY_ALL, mended_share
from purert.oracle.theory import Case, Theory

SAMPLES = 150
LEAST_SPOILT, CLEARLY = 3, 4  # pixels, and levels
AGAINST_SHARE = 0.5  # of the pixels that it changes; fewer may be right by chance, or be on edges
HELP = 0.1  # of the pixels that are left wrong


class Bearing(Enum):
    NONE = auto()  # it changes nothing here
    ON_WRONG_PIXELS = auto()
    AGAINST = auto()  # it would spoil what the program has right


def bearings(case: Case, marking: Marking, hypotheses: Theory) -> list[Bearing]:
    places = [
        at for at in anywhere(marking.got.size, SAMPLES) if marking.mark_at(*at) != NOT_JUDGED
    ]
    right = {at for at in places if alike(marking.expected.pixel(*at), marking.got.pixel(*at))}
    if marking.count(WRONG) and right:  # a fault that loses things leaves the background right
        usual = mode(marking.got.pixel(*at) for at in places)
        right = {at for at in right if marking.got.pixel(*at) != usual}
    found = []
    for hypothesis in hypotheses:
        predict = case.predictor((hypothesis,))
        try:
            changed = {
                at
                for at in places
                if distance(predict(*at), marking.expected.pixel(*at)) >= CLEARLY
            }
        except (SceneError, RecursionError):
            changed = set()
        if len(changed & right) >= max(LEAST_SPOILT, AGAINST_SHARE * len(changed)):
            found.append(Bearing.AGAINST)
        else:
            found.append(Bearing.ON_WRONG_PIXELS if len(changed) >= LEAST_SPOILT else Bearing.NONE)
    return found


def could_help(case: Case, marking: Marking, own: Theory, others: Iterable[Theory]) -> bool:
    """Whether what was found in other pictures mends pixels that this one's own theory does not."""
    wrong = marking.some_wrong(SAMPLES // 2)
    mended = mended_share(case, own, marking, (), wrong)
    taken = {hypothesis.replay.aspect for hypothesis in own}
    joined = (own + tuple(h for h in other if h.replay.aspect not in taken) for other in others)
    return any(
        mended_share(case, theory, marking, (), wrong) - mended >= HELP * (1.0 - mended)
        for theory in {frozenset(each): each for each in joined}.values()
        if theory != own
    )


def mends(case: Case, marking: Marking, theory: Theory) -> bool:
    return mended_share(case, theory, marking, (), marking.some_wrong(SAMPLES)) >= NEARLY_ALL
