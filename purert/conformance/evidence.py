"""What an experiment showed, in words and numbers that can be checked by hand."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from textwrap import shorten

from purert.conformance.exercise import Exercise
from purert.conformance.outcomes import Outcome
from purert.conformance.pairs import ScenePair, marked
from purert.engine.trials import Choices, Observation, Runs
from purert.verdict.judging import Judge
from purert.verdict.verdict import unusable, verdict_on

MOST_QUOTED, LONGEST_QUOTE = 4, 90  # lines, and characters in each


def _changes(pair: ScenePair) -> tuple[list[str], list[tuple[int, str]]]:
    """The lines that have gone, and the new ones with their numbers."""
    before, after = pair.before.text.splitlines(), pair.after.text.splitlines()
    steps = [
        step for step in SequenceMatcher(None, before, after).get_opcodes() if step[0] != "equal"
    ]
    gone = [line.strip() for _, start, end, _, _ in steps for line in before[start:end]]
    return gone, [
        (at + 1, after[at].strip()) for *_, start, end in steps for at in range(start, end)
    ]


def changed_lines(pair: ScenePair) -> list[int]:
    return [number for number, _ in _changes(pair)[1]]


def _quoted(lines: Sequence[str]) -> str:
    lines = [line for line in lines if line] or [""]
    shown = ", ".join(
        f'"{shorten(line, LONGEST_QUOTE, placeholder=" ...")}"' for line in lines[:MOST_QUOTED]
    )
    return shown + (
        f" and {len(lines) - MOST_QUOTED:,} more lines" if len(lines) > MOST_QUOTED else ""
    )


def evidence_of(
    pair: ScenePair,
    runs: Runs,
    under: Choices,
    is_fair: bool,
    is_missing: bool,
    seen: Sequence[Observation],
) -> str:
    """`is_fair` says that the program draws the scene rightly without the change."""
    gone, added = _changes(pair)[0], [line for _, line in _changes(pair)[1]]
    change = (
        "Draw it, and" if not is_fair
        else f"Change {_quoted(gone)} to {_quoted(added)}, and" if gone and added
        else f"Add {_quoted(added)}, and" if added
        else f"Take out {_quoted(gone)}, and" if gone
        else "Draw it at {}x{}, and".format(*pair.after.scene.size)
    )  # fmt: skip
    if not (shots := pair.shots(runs, under)):
        problems = (getattr(runs[each].candidate, "problem", "") for each in pair.inputs)
        return f"{change} the picture is of no use. {next(filter(None, problems))}"
    if pair.is_right(runs, under):
        return "Your program draws it rightly only when it is written in this other way."
    evidence = f"{change} {pair.look.evidence(shots[0], shots[1:])}"
    if not is_missing:
        return evidence
    passing = (
        each for own in seen if not own.failed for each in own.trial.pairs if own.trial.shows(under)
    )
    known = pair.before.keywords.union(
        *(p.after.keywords for p in passing if isinstance(p, ScenePair))
    )
    unknown = pair.after.keywords - known
    ignored = f", so your program seems to ignore `{min(unknown)}`" if len(unknown) == 1 else ""
    return f"{evidence} That is as it is without the change{ignored}."


def outcome_of(pair: ScenePair, exercise: Exercise, runs: Runs, under: Choices) -> Outcome:
    """With its two pictures side by side."""
    (run, candidate, _), shot = runs[exercise], pair.shot(exercise, runs, under)
    if shot is None:
        verdict = None if run.fault else unusable(exercise.scene, exercise.name, candidate)
        return Outcome(exercise, run, verdict, Judge(pair.views.pipeline, exercise.scene))
    verdict = verdict_on(exercise.name, *marked(shot), shot.view.backdrop)
    return Outcome(exercise, run, verdict, shot.view.judge)
