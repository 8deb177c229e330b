"""Judging all of one program's pictures together: one set of conventions, and shared diagnoses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import compress, permutations
from typing import TypeVar

from attrs import evolve

from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Answer, Outcome, Result
from purert.conformance.pooling import pooled
from purert.conventions import Stage, Value
from purert.loading.scenes import ready
from purert.oracle.checking import with_explain_command
from purert.oracle.growth import Hints
from purert.oracle.pipeline import pipeline_of
from purert.oracle.refuting import Bearing, bearings, could_help, mends
from purert.oracle.theory import Hypothesis, Theory
from purert.oracle.verdict import Verdict
from purert.renderer import Progress, no_progress
from purert.system.pool import spread

Item = TypeVar("Item")
Found = TypeVar("Found")
Sheet = tuple[Answer, Verdict]

# Every cause is searched for in the simplest failures, and then in a few of those that their
# causes leave unexplained. The other scenes only try what those have shown.
FIRST_SEARCHES, LATER_SEARCHES = 2, 4
TRIED_AGAIN = 4
# Many causes at once are those that every scene needs. They show in the simplest, and there are
# none if a fair share of the scenes pass.
FEW_AT_ONCE, NARROW = 2, 0.25
PROBES, TRIED_VALUES = 6, 3  # scenes that are asked for accepted values, and answers tried on all
WELL_SUPPORTED = 4  # scenes; a cause that mends so many stands, even where another bug hides it
LEAST_HELPED = 0.2  # but a mistake must also mend so many for each scene that it fails to
OUTVOTING = 12  # scenes that a cause mends, against one in which the program makes it another way


def judge_all(
    answers: Sequence[Answer], jobs: int, diagnosed: bool = True, progress: Progress = no_progress
) -> Result:
    """`progress` hears of each answer when it is first judged."""
    drawn = [answer for answer in answers if not answer.run.fault]
    progress(len(answers) - len(drawn))
    sheets = list(zip(drawn, _each(_verdict, drawn, jobs, progress), strict=True))
    accepted: dict[str, Value] = {}
    verdicts: dict[int, Verdict] = {}
    for format in dict.fromkeys(answer.exercise.scene.format for answer in drawn):
        own = _settled([s for s in sheets if s[0].exercise.scene.format == format], jobs)
        accepted = dict(own[0][0].judge.accepted) | accepted
        for answer, verdict in _diagnosed(own, jobs) if diagnosed else own:
            verdicts[id(answer.exercise)] = _with_command(answer, verdict)
    outcomes = tuple(
        Outcome(a.exercise, evolve(a.run, picture=b""), verdicts.get(id(a.exercise)))
        for a in answers
    )
    if not diagnosed or all(outcome.passed for outcome in outcomes):
        return Result(outcomes, (), tuple(accepted.items()))
    shown = _each(stages_shown_by, [answer.exercise for answer in answers], jobs)
    return Result(outcomes, pooled(outcomes, shown), tuple(accepted.items()))


def stages_shown_by(exercise: Exercise) -> frozenset[Stage]:
    return exercise.stages or pipeline_of(ready(exercise.scene)).stages_shown()


def _each(
    task: Callable[[Item], Found],
    items: Sequence[Item],
    jobs: int,
    progress: Progress = no_progress,
) -> list[Found]:
    results = {}
    with closing(spread(partial(_as_it_is, task), items, jobs)) as arriving:
        for position, result in arriving:
            results[position] = result
            progress(1)
    return [results[position] for position in range(len(items))]


def _as_it_is(task: Callable[[Item], Found]) -> Callable[[Item], Found]:
    return task


def _verdict(answer: Answer) -> Verdict:
    return answer.judge.verdict(answer.candidate(), answer.exercise.name)


def _with_command(answer: Answer, verdict: Verdict) -> Verdict:
    exercise = answer.exercise
    settings = exercise.settings
    settings = (
        evolve(settings, size=exercise.scene.size) if exercise.scene.size_is_free else settings
    )
    return with_explain_command(verdict, exercise.path, settings, exercise.scene.size)


def _spaced(items: Sequence[Item], count: int) -> list[Item]:
    """Some from all along the list, and always the first."""
    return (
        [items[at] for at in sorted({n * len(items) // count for n in range(count)})]
        if items
        else []
    )


def _is_open(verdict: Verdict) -> bool:
    return not verdict.passed and verdict.marking is not None and not verdict.findings


def _accepted_values(sheet: Sheet) -> tuple[tuple[str, Value], ...]:
    answer, verdict = sheet
    return tuple(answer.judge.accepted_values(verdict).items())


def _merit(sheets: Iterable[Sheet]) -> float:
    """A point for each pass; and for a failure up to half of one, the fewer pixels are wrong."""
    return sum(
        1.0 if v.passed else 0.5 - 0.5 * (v.pixels.wrong / v.pixels.total) ** 0.25
        for _, v in sheets
    )


def _settled(sheets: list[Sheet], jobs: int) -> list[Sheet]:
    """The sheets under the one set of accepted values that suits them best."""
    tried: set[int] = set()
    while sheets[0][0].judge.open:
        failing = [sheet for sheet in sheets if _is_open(sheet[1])]
        untried = [sheet for sheet in failing if id(sheet[0].exercise) not in tried]
        probes = _spaced(untried, PROBES)
        seen = Counter(filter(None, _each(_accepted_values, probes, jobs)))
        options = [sheets]
        for values, _ in seen.most_common(TRIED_VALUES):
            answers = [evolve(a, judge=a.judge.under(dict(values))) for a, _ in sheets]
            options.append(list(zip(answers, _each(_verdict, answers, jobs), strict=True)))
            if all(verdict.passed for _, verdict in options[-1]):
                break
        if (best := max(options, key=_merit)) is not sheets:
            sheets = best
        elif len(tried) >= 2 * PROBES or len(untried) <= PROBES:
            break
        else:
            tried.update(id(answer.exercise) for answer, _ in probes)
    return sheets


def _diagnose(hints: Hints, sheet: Sheet) -> Verdict:
    answer, verdict = sheet
    return answer.judge.diagnosed(verdict, hints)


def _bearings(theory: Theory, sheet: Sheet) -> list[Bearing]:
    answer, verdict = sheet
    if verdict.marking is None:
        return [Bearing.NONE] * len(theory)
    return bearings(answer.judge.case_of(verdict), verdict.marking, theory)


def _could_help(theories: list[Theory], sheet: Sheet) -> bool:
    answer, verdict = sheet
    assert verdict.marking
    return could_help(answer.judge.case_of(verdict), verdict.marking, verdict.best, theories)


def _is_mended_by(theory: Theory, sheet: Sheet) -> bool:
    answer, verdict = sheet
    assert verdict.marking
    return mends(answer.judge.case_of(verdict), verdict.marking, theory)


def _diagnosed(sheets: list[Sheet], jobs: int) -> list[Sheet]:
    failing = [at for at, (_, verdict) in enumerate(sheets) if _is_open(verdict)]
    found: dict[int, Verdict] = {}
    table: dict[Hypothesis, Sequence[Bearing]] = {}  # a bearing for each sheet

    def known() -> Theory:
        return tuple(dict.fromkeys(h for verdict in found.values() for h in verdict.theory))

    def diagnose(positions: Sequence[int], hints: Hints) -> None:
        verdicts = _each(partial(_diagnose, hints), [sheets[at] for at in positions], jobs)
        found.update(zip(positions, verdicts, strict=True))

    def unmended() -> list[int]:
        return [at for at in failing if not found[at].mended]

    def weigh() -> None:
        new = tuple(h for h in known() if h not in table and (not h.choice or h.changes_pixels))
        if new and len(sheets) > 1:
            rows = _each(partial(_bearings, new), sheets, jobs)
            table.update(zip(new, zip(*rows, strict=True), strict=True))

    searched = failing[:FIRST_SEARCHES]
    is_narrow = sum(verdict.passed for _, verdict in sheets) >= NARROW * len(sheets)
    diagnose(searched, Hints(at_once=FEW_AT_ONCE) if is_narrow else Hints())
    first = known()
    diagnose(failing[FIRST_SEARCHES:], Hints(first, searching=False))
    later = _worth_searching({at: found[at] for at in unmended()}, searched)
    shared = len({hypothesis.replay.aspect for hypothesis in first})
    diagnose(later, Hints(first, at_once=1 if is_narrow else FEW_AT_ONCE + shared))
    weigh()
    refuted = {h for h, row in table.items() if row.count(Bearing.AGAINST) > 1}
    news = [
        (hypothesis, *(h for h in found[at].best if h.replay.aspect != hypothesis.replay.aspect))
        for at in later
        for hypothesis in found[at].theory
        if hypothesis not in first and hypothesis not in refuted
    ]
    others = [at for at in unmended() if at not in later] if news else []
    helped = _each(partial(_could_help, news), [(sheets[at][0], found[at]) for at in others], jobs)
    # A true cause mends whole pictures, so a few show whether the rest are worth the time.
    again = list(compress(others, helped))
    diagnose(again[:TRIED_AGAIN], Hints(known(), searching=False))
    if 2 * sum(found[at].mended for at in again[:TRIED_AGAIN]) >= TRIED_AGAIN:
        diagnose(again[TRIED_AGAIN:], Hints(known(), searching=False))
    # One cause that mends the simplest scenes and a later one is likelier than two causes.
    simpler = [
        found[at].theory
        for at in later
        if first
        and found[at].mended
        and len(found[at].best) == 1
        and found[at].best[0] not in first
        if all(_is_mended_by(found[at].best, sheets[one]) for one in searched)
    ]
    standing = [h for h, row in table.items() if _stands(h, row, found)]
    kept = [h for theory in simpler for h in theory if h not in refuted]
    dropped = {*table} - {*standing} | {*first} if kept else {*table} - {*standing}
    dropped = (dropped - {*kept}) | _outdone([h for h in standing if h not in dropped], found)
    if ruled_out := frozenset(hypothesis.key for hypothesis in dropped):
        again = [at for at in failing if any(h.key in ruled_out for h in found[at].theory)]
        diagnose(again, Hints(known(), ruled_out, searching=False))
    return [(answer, found.get(at, verdict)) for at, (answer, verdict) in enumerate(sheets)]


def _worth_searching(unmended: dict[int, Verdict], searched: Sequence[int]) -> list[int]:
    """The simplest scenes for each stage that is left wrong, as more would show the same fault."""
    by_stage: dict[Stage | None, list[int]] = defaultdict(list)
    for at, verdict in unmended.items():
        by_stage[next((f.stage for f in verdict.findings if not f.replayed), None)].append(at)
    ranked = sorted(pair for own in by_stage.values() for pair in enumerate(own[:FIRST_SEARCHES]))
    return [at for _, at in ranked if at not in searched][:LATER_SEARCHES]


def _stands(hypothesis: Hypothesis, row: Sequence[Bearing], found: dict[int, Verdict]) -> bool:
    """What fits one scene by chance would spoil a pixel that another has right, or mends no other."""
    uses = {at for at, verdict in found.items() if hypothesis in verdict.theory}
    others = [bearing for at, bearing in enumerate(row) if at not in uses]
    if sum(found[at].mended for at in uses) < OUTVOTING * others.count(Bearing.AGAINST):
        return False
    unhelped = others.count(Bearing.ON_WRONG_PIXELS)
    enough = WELL_SUPPORTED if hypothesis.choice else max(WELL_SUPPORTED, LEAST_HELPED * unhelped)
    return len(uses) >= min(enough, unhelped)


def _outdone(standing: Sequence[Hypothesis], found: dict[int, Verdict]) -> set[Hypothesis]:
    """Those that only ever tie with another, which mends further scenes too."""
    uses = {h: {at for at, verdict in found.items() if h in verdict.theory} for h in standing}
    alone = {at for at, verdict in found.items() if verdict.mended and len(verdict.best) == 1}
    return {
        h
        for h, rival in permutations(standing, 2)
        if uses[h] < uses[rival]
        and (uses[rival] - uses[h]) & alone
        and not any(h in verdict.best and rival in verdict.best for verdict in found.values())
    }
