"""`purert test` on programs as people leave them: unfinished, and with several bugs at once."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from benchmarks.timing import Row, each
from benchmarks.unseen import SEED
from purert.conformance.outcomes import MISSING, Bug
from tests.support import mutants
from tests.support.experiments import examined, mended_in_turn, pointed_at, with_bugs
from tests.support.planted import BUGS, PROGRAMS, WITH_ELECTIVES, can_be_planted

FORMATS = ("scn", "rt2", "cli", "ucsd", "illinois")
RANDOM_SETS, UNFINISHED, SEEDS = 40, 15, 20
SINGLE_PRECISION = [
    ("#include <string.h>", "#include <string.h>\n#define double float"),
    (
        "high) < 1e-9 || fabs(p.y - thing->low) < 1e-9",
        "high) < 1e-4 || fabs(p.y - thing->low) < 1e-4",
    ),
    ("thing->low > 1e-9", "thing->low > 1e-4"),
]
Planting = tuple[str, list[str]]


def _random_set(number: int, only_absences: bool) -> Planting:
    dice, format = Random(f"{SEED} {number}"), FORMATS[number % len(FORMATS)]
    usable = [name for name, bug in BUGS.items() if format in bug.formats.split() and bug.rules]
    usable = [name for name in usable if BUGS[name].is_absence or not only_absences]
    while True:
        names = dice.sample(usable, min(len(usable), dice.randint(2, 6)))
        if can_be_planted(format, names):
            return format, names


def _mended(what: str, plantings: Sequence[Planting]) -> Iterator[Row]:
    results = each(lambda planting: mended_in_turn(*planting, SEED), plantings)
    true, false, left = (
        [word for found in part for word in found] for part in zip(*results, strict=True)
    )
    planted = sum(bool(BUGS[name].rules) for _, names in plantings for name in names)
    findings = len(true) + len(false)
    yield Row(
        f"{what}: true findings, %",
        100 * len(true) / findings,
        ">= 90",
        f"of {findings}; not {false}",
    )
    yield Row(
        f"{what}: bugs found within three runs, %",
        100 - 100 * len(left) / planted,
        ">= 90",
        f"of {planted}; not {left}",
    )


def _false_findings(planting: Planting) -> list[str]:
    def is_true(bug: Bug) -> bool:
        """What is absent is called missing, if a program may lack it."""
        is_told_so = bug.rule.status == MISSING or not bug.rule.rule.feature
        return bool(pointed_at(bug, planting[1])) and is_told_so

    false = (bug for bug in with_bugs(*planting, seed=SEED).bugs if not is_true(bug))
    return [bug.finding.rule or bug.finding.stage for bug in false]


def several_bugs(folder: Path) -> Iterator[Row]:
    yield from _mended("twelve programs", [(f, names.split()) for f, names in PROGRAMS.values()])
    yield from _mended("random sets", [_random_set(n, False) for n in range(RANDOM_SETS)])
    found = each(_false_findings, [_random_set(n, True) for n in range(UNFINISHED)])
    false = [rule for own in found for rule in own]
    yield Row("unfinished programs: false findings", len(false), "<= 0", f"in {UNFINISHED} {false}")


def right_programs(folder: Path) -> Iterator[Row]:
    """Odd seeds get a program that works in single precision, and every fourth a large epsilon."""
    programs = {}
    for format, kind in (("scn", "double"), ("scn", "float"), ("triangles", "double")):
        (own := folder / f"{format}-{kind}").mkdir()
        changes = SINGLE_PRECISION * (kind == "float") + WITH_ELECTIVES * (format != "triangles")
        programs[format == "triangles", kind] = mutants.rewritten(format, own, changes)

    def sat(case: tuple[str, int]) -> tuple[list[str], int]:
        format, seed = case
        is_single = seed % 2 and format != "triangles"
        program = programs[format == "triangles", "float" if is_single else "double"]
        epsilon = (
            "" if format == "triangles" else "0.001" if is_single else "" if seed % 4 else "0.01"
        )
        told = (("epsilon", 0.01),) if epsilon == "0.01" else ()
        result, runs = examined(program, format, seed, conventions=told, more=epsilon)
        return [bug.finding.rule for bug in result.bugs], runs

    cases = [(format, SEED + n) for n in range(SEEDS) for format in (*FORMATS, "triangles")]
    found, runs = zip(*each(sat, cases), strict=True)
    failed = [(*case, *rules) for case, rules in zip(cases, found, strict=True) if rules]
    yield Row("right programs that fail `test`", len(failed), "<= 0", f"of {len(cases)} {failed}")
    yield Row("the most runs of a right program", max(runs), "<= 250", "")
