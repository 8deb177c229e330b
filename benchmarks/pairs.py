"""Bugs that need two features at once: how many `test` catches, and tells as that pair."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.timing import Row, each
from benchmarks.unseen import SEED
from purert.conformance.claims import claimed
from purert.engine.combining import pairs_of
from tests.support.experiments import WITHOUT_ELECTIVES, trials_of, with_changes
from tests.support.pair_bugs import FEATURES, planted
from tests.support.planted import COMBINED

COUNTS = {"scn": 8, "rt2": 8, "cli": 12, "ucsd": 12, "illinois": 12}
Case = tuple[str, tuple[str, ...]]


def cases(seed: int) -> Iterator[Case]:
    """Drawn from all of a format's pairs, whether the net covers them or not."""
    for format, count in COUNTS.items():
        trials = trials_of(format, seed, ())
        rules = claimed(format, WITHOUT_ELECTIVES if format == "illinois" else None)
        pairs = pairs_of(trials.pipeline.ladder.net.within(trials.format, rules))
        known = [pair for pair in pairs if FEATURES.keys() >= set(pair)]
        yield from ((format, pair) for pair in Random(seed).sample(known, count))


def reported(case: Case) -> list[str]:
    format, pair = case
    bugs = with_changes(format, planted(*pair), seed=SEED).bugs
    return [name for bug in bugs for name in (bug.finding.rule, *bug.ties)]


def pair_bugs(folder: Path) -> Iterator[Row]:
    every = list(cases(SEED))
    found = dict(zip(every, each(reported, every), strict=True))
    missed = [f"{format}: {'+'.join(pair)}" for (format, pair), own in found.items() if not own]
    told = sum("+".join(pair) in own for (_, pair), own in found.items())
    detail = f"of {len(every)}, seed {SEED}; missed: {', '.join(missed)}"
    yield Row("pair bugs that are caught, %", 100 - 100 * len(missed) / len(every), ">= 95", detail)
    yield Row("pair bugs that are told as that pair, %", 100 * told / len(every), ">= 80", "")


def reported_bugs(folder: Path) -> Iterator[Row]:
    """Those from public reports. They guided the net's design."""

    def is_told(name: str) -> bool:
        format, features, pieces, _ = COMBINED[name]
        bugs = with_changes(format, list(zip(pieces[::2], pieces[1::2], strict=True))).bugs
        return any(
            {*features.split(), "mesh"} & {*str(bug.finding.rule).split("+")} for bug in bugs
        )

    missed = each(is_told, list(COMBINED)).count(False)
    yield Row(
        "reported bugs of two features that are missed", missed, "<= 0", f"of {len(COMBINED)}"
    )
