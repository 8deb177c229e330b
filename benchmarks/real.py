"""Pictures that other people's programs drew."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.timing import Row, each
from purert import Verdict, check
from tests.outside.test_comp261 import STUDENTS, is_judged_truly
from tests.outside.test_courses import is_random, share_within_a_level
from tests.outside.test_gatech import PICTURES, pixels_off
from tests.support.corpus import CORPUS, student_pictures, student_settings


def _verdicts(entry: dict[str, Any]) -> dict[str, Any]:
    pair = CORPUS / entry["scene"], CORPUS / entry["picture"]
    told = check(*pair, jobs=1, **student_settings(entry))
    unaided = check(*pair, jobs=1, format=entry["format"]) if entry["conventions"] else told
    offered = {f"{key}={value}" for key, value in unaided.choices}
    offered |= {"border=1"} if "unwritten-border" in {f.cause for f in unaided.findings} else set()
    remarks = " ".join([*unaided.notes, *(finding.evidence for finding in unaided.findings)])

    def is_located(verdict: Verdict) -> bool:
        return bool(verdict.findings) and bool({*verdict.findings[0].stages} & {*entry["stages"]})

    return {
        "passed": told.passed,
        "found": all(c in offered or c in remarks for c in entry["conventions"]),
        "located": is_located(told),
        "located unaided": is_located(unaided),
        "named": any(finding.cause for finding in told.findings),
        "false": any(f.cause and not {*f.stages} & {*entry["stages"]} for f in told.findings),
    }


def students(folder: Path) -> Iterator[Row]:
    entries = student_pictures()
    results = list(zip(entries, each(_verdicts, entries), strict=True))
    for verdict, measure, key, wanted, goal in (
        ("right", "right pictures that pass under their conventions", "passed", True, ">= 100"),
        ("right", "... whose conventions are found unaided", "found", True, ">= 100"),
        ("wrong", "wrong pictures that fail under their conventions", "passed", False, ">= 100"),
        ("wrong", "... with a labelled stage in the first finding", "located", True, ">= 85"),
        ("wrong", "... the same, with no convention given", "located unaided", True, ""),
        ("wrong", "... with a cause named", "named", True, ""),
        ("wrong", "... with no cause outside the labelled stages", "false", False, ""),
    ):
        own = [(entry, found) for entry, found in results if entry["verdict"] == verdict]
        missed = [entry["picture"].split("/", 1)[1] for entry, found in own if found[key] != wanted]
        detail = f"{len(own) - len(missed)} of {len(own)}; not " + " ".join(missed[:6])
        yield Row(
            f"{measure}, %", 100 - 100 * len(missed) / len(own), goal, detail.removesuffix("; not ")
        )


def rasterising_students(folder: Path) -> Iterator[Row]:
    judged = each(is_judged_truly, STUDENTS)
    yield Row(
        "COMP261 pictures with a false name, or no true stage first",
        judged.count(False),
        "<= 0",
        f"of {len(judged)}",
    )


def gatech(folder: Path) -> Iterator[Row]:
    off = each(lambda path: pixels_off(path, 1), PICTURES)
    yield Row(
        "the most pixels of a picture that are over a level off",
        max(off),
        "<= 18",
        f"of {len(off)}",
    )


def courses(folder: Path) -> Iterator[Row]:
    for course, pattern, goal in (("ucsd", "*.test", ">= 99.99"), ("illinois", "*.txt", ">= 98.5")):
        mask = CORPUS / course / "mask.png"
        paths = sorted((CORPUS / course).glob(pattern))
        random = list(filter(is_random, paths))
        found = [
            share_within_a_level(p, mask if mask.exists() else None)
            for p in paths
            if p not in random
        ]
        scores = [check(path, path.with_suffix(".png")).score.score for path in random]
        if scores:
            yield Row(
                f"{course}: the highest score of a random picture",
                max(scores),
                "<= 6",
                f"of {len(scores)}",
            )
        yield Row(
            f"{course}: the least share within one level, %",
            100 * min(s for s, _ in found),
            goal,
            "",
        )
        yield Row(
            f"{course}: pictures that fail",
            sum(not ok for _, ok in found),
            "<= 0",
            f"of {len(found)}",
        )
