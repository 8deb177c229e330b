"""What students and staff wait for: a failing `test`, and a class to be graded."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import unseen
from benchmarks.timing import Row, purert_cost, seconds
from tests.support import mutants

ARGUMENTS = "{scene} {out} {width} {height}"


def _program(folder: Path, format: str, mutant: mutants.Mutant | None) -> Path:
    folder.mkdir(parents=True)
    return mutants.compiled(format, folder, mutant)


def own_cpu(folder: Path, *arguments: str | Path) -> float:
    """The stand-ins' own time is in it too, and is small."""
    return purert_cost(folder, *arguments, "--jobs", "1").cpu


def failing_test(folder: Path) -> Iterator[Row]:
    for format in ("scn", "cli"):
        planted = [None, *(case.mutant for case in unseen.cases(format, unseen.SEED, 8))]
        programs = [_program(folder / f"{format}-{n}", format, m) for n, m in enumerate(planted)]
        passing, *failing = (
            min(
                own_cpu(
                    folder, "test", "--format", format, "--run", f"{program} {format} {ARGUMENTS}"
                )
                for _ in range(1 if mutant else 3)
            )
            for program, mutant in zip(programs, planted, strict=True)
        )
        for name, time in (("median", median(failing)), ("worst", max(failing))):
            measure = f"{format}: CPU time of a failing test over a passing one, {name} of 8"
            yield Row(measure, time / passing, "<= 2", seconds(time, passing))


def grading(folder: Path) -> Iterator[Row]:
    """A third of the hand-ins have a bug, and the larger class has the same ones ten times over."""
    planted = [case.mutant for case in unseen.cases("scn", unseen.SEED, 3)]
    kinds = [_program(folder / f"kind-{n}", "scn", m) for n, m in enumerate([*planted, None])]
    costs = []
    for count in (10, 100):
        students = [folder / f"class-{count}" / f"{n:03}" for n in range(count)]
        for number, student in enumerate(students):
            student.mkdir(parents=True)
            shutil.copy(kinds[number // 3 % 3 if number % 3 == 1 else -1], student)
        flags = ["--format", "scn", "--run", f"{{folder}}/renderer scn {ARGUMENTS}"]
        costs.append(
            purert_cost(folder, "grade", *students, *flags, "--csv", "m.csv", "--report", "r.html")
        )
    few, many = costs
    right, *buggy = (own_cpu(folder, "grade", kind.parent, *flags) for kind in kinds[::-1])
    worst = max(buggy)
    yield Row(
        "the costliest buggy hand-in over a right one",
        worst / right,
        "<= 1.5",
        seconds(worst, right),
    )
    yield Row(
        "time for 100 hand-ins over 10", many.wall / few.wall, "<= 11", seconds(many.wall, few.wall)
    )
    detail = f"{many.megabytes:.0f} and {few.megabytes:.0f} MB"
    yield Row("memory for 100 hand-ins over 10", many.megabytes / few.megabytes, "<= 1.5", detail)
