"""`purert fuzz --run CMD --format F`"""

import shlex
from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path
from random import SystemRandom

from purert.commands import DONE, WRONG
from purert.commands.console import progress_bar
from purert.commands.options import settings_of, whole_number
from purert.commands.outputs import check_outputs
from purert.commands.programs import examiner_of, program_command, shrink_to_file
from purert.conformance.exercise import from_document
from purert.conformance.outcomes import Examiner
from purert.conformance.random_scenes import random_document, seeds_from
from purert.errors import PurertError
from purert.loading.flags import flags_of
from purert.loading.settings import Settings
from purert.reports.words import counted
from purert.scene_parser import extension_of

BATCH = 4  # scenes for each job, between looks at the outcomes


def parser() -> ArgumentParser:
    parser = program_command(
        "fuzz", "Run your renderer on random scenes; shrink the first failure."
    )
    parser.usage = "purert fuzz --run CMD --format F [--seed N] [flags]"
    add = parser.add_argument
    add("--seed", type=whole_number(0, 2**63), metavar="N", help="(default: a new one each time)")
    add("--count", type=whole_number(1, 10**9), default=100, metavar="N", help="(default: 100)")
    return parser


def run(options: Namespace) -> int:
    settings, examiner, format = settings_of(options), examiner_of(options), options.format
    if format is None:
        raise PurertError("fuzz needs --format, to know which kind of scene your program reads")
    seed = SystemRandom().randrange(10**6) if options.seed is None else options.seed
    check_outputs([], [_name(format, seed)])
    failure = _first_failure(examiner, settings, format, seed, options)
    if failure is None:
        print(f"Passed {counted(options.count, f'random {format} scene')} from seed {seed}.")
        return DONE
    number, failing = failure
    print(f"Scene {number} from seed {seed} fails.", flush=True)
    document, target = random_document(format, failing), _name(format, failing)
    if not shrink_to_file(examiner, document, settings, target, options.quiet):
        print("It passed when it was run again: the program does not always draw the same.")
    replay = ["purert", "fuzz", "--run", options.run, *flags_of(settings)]
    replay += ["--allow", str(options.allow)] * bool(options.allow)
    replay += ["--timeout", f"{options.timeout:g}", "--seed", str(failing), "--count", "1"]
    print(f"To replay: {shlex.join(replay)}")
    return WRONG


def _name(format: str, seed: int) -> Path:
    return Path(f"fuzz-{seed}{extension_of(format)}")


def _first_failure(
    examiner: Examiner, settings: Settings, format: str, first_seed: int, options: Namespace
) -> tuple[int, int] | None:
    """The number and the seed of the first scene that fails."""
    numbered = enumerate(islice(seeds_from(first_seed), options.count), 1)
    with progress_bar(options.count, "scene", f"seed {first_seed}", options.quiet) as progress:
        while batch := list(islice(numbered, BATCH * examiner.jobs)):
            exercises = [
                from_document(random_document(format, s), settings, str(_name(format, s)))
                for _, s in batch
            ]
            outcomes = examiner.examine(exercises, diagnosed=False)
            for entry, outcome in zip(batch, outcomes, strict=True):
                if not outcome.passed:
                    return entry
            progress(len(batch))
    return None
