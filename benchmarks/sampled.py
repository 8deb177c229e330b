"""The statistical verdict, and the rules of Illinois's electives."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, each
from benchmarks.unseen import SEED
from purert import check, load_scene
from tests.support import mutants
from tests.support.experiments import examined
from tests.support.planted import ELECTIVE_BUGS, STRATIFIED, WITH_ELECTIVES, changes_of

TRIALS, SEEDS, PICTURES_PER_SEED = 1000, 2, 5
BALLS = "sun .3 .4 1;sphere -.4 .1 -1 .3;color 1 .3 .1;sphere .3 0 -1.5 .5;color 2 2 2;sphere 0 -51 -1 50.5"
SCENES = (
    "aa 9",
    "aa 4;dof 1.5 .2",
    "roughness .3;shininess .4",
    "aa 4;gi 2;expose 1.5",
    "dof 1 .1;fisheye",
)


def false_alarms(folder: Path) -> Iterator[Row]:
    """Each trial has its own picture and its own reference. Every other picture is stratified."""
    programs = []
    for name, changes in (("plain", []), ("stratified", STRATIFIED)):
        (folder / name).mkdir()
        programs.append(mutants.rewritten("illinois", folder / name, WITH_ELECTIVES + changes))

    def score(trial: int) -> float:
        os.environ["TRACER_SEED"] = str(seed := SEED * TRIALS + trial)
        with TemporaryDirectory() as own:
            lines = f"png 20 16 a.png;{SCENES[trial % len(SCENES)]};{BALLS}"
            (path := Path(own, "a.txt")).write_text(lines.replace(";", "\n"))
            picture = mutants.picture(
                programs[trial % 2], "illinois", path, (20, 16), folder=Path(own)
            )
            fixed = {"noise": seed, "jitter": "centred", "lens": "disc", "focus": "sphere"}
            return check(load_scene(path, conventions=fixed), picture, jobs=1).score.score

    scores = each(score, range(TRIALS))
    detail = f"of {TRIALS:,}; the highest score is {max(scores):.1f}"
    yield Row("right random pictures that fail", sum(s > 6 for s in scores), "<= 1", detail)


def electives(folder: Path) -> Iterator[Row]:
    """A fair reading counts as caught if it is named in a note, and nothing fails."""
    programs = {}
    for name in ELECTIVE_BUGS:
        (folder / name).mkdir()
        programs[name] = mutants.rewritten("illinois", folder / name, changes_of([name]))

    def caught(seed: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        for name, bug in ELECTIVE_BUGS.items():
            for trial in range(1 if name == "no-tree" else PICTURES_PER_SEED):
                os.environ["TRACER_SEED"] = str(1000 * seed + trial)
                result, _ = examined(programs[name], "illinois", seed, [bug.rules])
                noted, found = (
                    [f"{k}={v}" for k, v in result.accepted],
                    [b.finding.rule for b in result.bugs],
                )
                counts[name] += (
                    (noted, found) == ([name], []) if "=" in name else found[:1] == [bug.rules]
                )
        return counts

    counts = sum(each(caught, range(SEED, SEED + SEEDS)), Counter[str]())
    shares = {
        n: counts[n] / SEEDS / (1 if n == "no-tree" else PICTURES_PER_SEED) for n in ELECTIVE_BUGS
    }
    short = {name: share for name, share in shares.items() if share < 1}
    detail = (
        f"{len(shares)} mistakes, {SEEDS * PICTURES_PER_SEED} trials each; short of all: {short}"
    )
    yield Row(
        "the least share of trials with the right rule, %",
        100 * min(shares.values()),
        ">= 95",
        detail,
    )
