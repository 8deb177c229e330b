"""`purert test` on a compiled stand-in, with each format's scenes made only once."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from purert.conformance.claims import Claims
from purert.conformance.command import Program
from purert.conformance.examiner import Examiner
from purert.conformance.program import Runner
from purert.conformance.sitting import Syllabus
from purert.conformance.suite import suite_exercises
from purert.loading.settings import Settings
from tests.support import mutants
from tests.support.planted import BUGS, changes_of


@lru_cache(maxsize=8)
def syllabus(format, seed=0, conventions=(), suite=True):
    settings = Settings(format=format, conventions=dict(conventions))
    return Syllabus(settings, seed, suite_exercises(settings, or_none=True) if suite else [])


def examined(program, format, seed=0, implements=None, conventions=(), more="", suite=True):
    """The result, and how many runs it took."""
    words = (str(program), format, "{scene}", "{out}", "{width}", "{height}", *more.split())
    with TemporaryDirectory() as home, Runner(Program(words, 5.0, Path(home))) as runner:
        result = Examiner(runner).climb(
            syllabus(format, seed, conventions, suite), Claims(implements)
        )
        return result, len(runner.runs)


def with_bugs(format, names, **options):
    with TemporaryDirectory() as folder:
        return examined(mutants.rewritten(format, folder, changes_of(names)), format, **options)[0]


def pointed_at(bug, names):
    """Those of some planted bugs that a finding is true of."""
    rules = {bug.rung.rule.id, *(tie.id for tie in bug.rung.ties)} if bug.rung else set()
    return [name for name in names if rules & set(BUGS[name].rules.split())]


def mended_in_turn(format, names, seed=0, runs=3):
    """Mend what each run finds, as a student would. Gives the true findings, the false, and the bugs left."""
    left, true, false = list(names), [], []
    for _ in range(runs):
        bugs = with_bugs(format, left, seed=seed).bugs
        found = {name for bug in bugs for name in pointed_at(bug, left)}
        for bug in bugs:
            (true if pointed_at(bug, left) else false).append(bug.finding.rule or bug.finding.stage)
        left = [name for name in left if name not in found]
        if not found or not any(BUGS[name].rules for name in left):
            break
    return true, false, [name for name in left if BUGS[name].rules]
