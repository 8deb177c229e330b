"""`purert test` on a compiled stand-in, with each format's scenes made only once."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from purert.conformance.claims import Claims
from purert.conformance.command import Program
from purert.conformance.program import Runner
from purert.conformance.tester import Tester
from purert.conformance.trials import Trials
from purert.loading.settings import Settings
from purert.verdict.terms import Terms
from tests.support import mutants
from tests.support.planted import BUGS, WITH_ELECTIVES, changes_of

WITHOUT_ELECTIVES = (
    "core",
    "triangle",
    "plane",
    "camera",
    "bulb",
    "suns",
    "exposure",
    "reflect",
    "refract",
)


@lru_cache(maxsize=12)
def trials_of(format, seed=0, conventions=()):
    return Trials(Settings(format=format, conventions=dict(conventions)), seed, Terms())


def examined(program, format, seed=0, implements=None, conventions=(), more=""):
    """The result, and how many runs it took."""
    words = (str(program), format, "{scene}", "{out}", "{width}", "{height}", *more.split())
    with TemporaryDirectory() as home, Runner(Program(words, 5.0, Path(home))) as runner:
        result = Tester(runner).test(trials_of(format, seed, conventions), Claims(implements))
        return result, len(runner.runs)


def with_changes(format, changes, **options):
    if format == "illinois" and WITH_ELECTIVES[0] not in changes:
        options.setdefault("implements", WITHOUT_ELECTIVES)
    with TemporaryDirectory() as folder:
        return examined(mutants.rewritten(format, folder, changes), format, **options)[0]


def with_bugs(format, names, **options):
    return with_changes(format, changes_of(names), **options)


def pointed_at(bug, names):
    """Those of some planted bugs that a finding is true of."""
    rules = {bug.finding.rule, *bug.ties}
    return [name for name in names if rules & set(BUGS[name].rules.split())]


def mended_in_turn(format, names, seed=0, runs=3, **options):
    """Mend what each run finds, as a student would. Gives the true findings, the false, and the bugs left."""
    left, true, false = list(names), [], []
    for _ in range(runs):
        bugs = with_bugs(format, left, seed=seed, **options).bugs
        found = {name for bug in bugs for name in pointed_at(bug, left)}
        for bug in bugs:
            (true if pointed_at(bug, left) else false).append(bug.finding.rule)
        left = [name for name in left if name not in found]
        if not found or not any(BUGS[name].rules for name in left):
            break
    return true, false, [name for name in left if BUGS[name].rules]
