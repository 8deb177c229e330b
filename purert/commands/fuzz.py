"""`purert fuzz --run CMD --format F`"""

from argparse import ArgumentParser, Namespace
from itertools import islice
from pathlib import Path
from random import SystemRandom

from purert.commands import DONE, WRONG
from purert.commands.console import progress_bar
from purert.commands.judging import check_files
from purert.commands.options import settings_of, whole_number
from purert.commands.programs import (
    command_of,
    program_command,
    shrink_to_file,
    tester_of,
    timeout_of,
)
from purert.conformance.command import files_of
from purert.conformance.exercise import from_document
from purert.conformance.reduction import with_accepted
from purert.conformance.tester import Tester
from purert.conventions import Value, spell_choice
from purert.errors import PurertError
from purert.loading.flags import flags_of
from purert.loading.settings import Settings
from purert.pipelines import random_document
from purert.reports.words import counted, printable
from purert.scene_parser import FORMATS
from purert.scene_parser.dice import seeds_from
from purert.system.quoting import command_line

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
    with tester_of(options) as tester:
        return _fuzz(options, tester)


def _fuzz(options: Namespace, tester: Tester) -> int:
    settings = settings_of(options)
    if (format := settings.format) is None:
        raise PurertError("fuzz needs --format, to know which kind of scene your program reads")
    seed = SystemRandom().randrange(10**6) if options.seed is None else options.seed
    inputs = files_of(tester.runner.program)
    check_files(options, inputs, scene=[_name(format, seed)])
    failure, seen = _first_failure(tester, settings, format, seed, options)
    accepted = (
        [f"Accepted: {' '.join(spell_choice(*each) for each in seen.items())}"] if seen else []
    )
    if failure is None:
        print(
            *accepted,
            f"Passed {counted(options.count, f'random {format} scene')} from seed {seed}.",
            sep="\n",
        )
        return DONE
    number, failing = failure
    print(*accepted, f"Scene {number} from seed {seed} fails.", sep="\n", flush=True)
    tester, settings = with_accepted(tester, settings, seen.items())
    document, target = random_document(format, failing), _name(format, failing)
    check_files(options, inputs, scene=[target])
    if not shrink_to_file(tester, document, settings, target, options.quiet):
        print("It passed when it was run again: the program does not always draw the same.")
    replay = ["purert", "fuzz", "--run", str(command_of(options, "run")[0]), *flags_of(settings)]
    replay += ["--build", build] if (build := command_of(options, "build")[0]) else []
    given = {
        "--allow": options.allow,
        "--mask": options.mask,
        "--accept": ",".join(tester.terms.accept),
    }
    replay += [word for flag, value in given.items() if value for word in (flag, str(value))]
    replay += ["--in-place"] if options.in_place else []
    replay += ["--timeout", f"{timeout_of(options):g}", "--seed", str(failing), "--count", "1"]
    print(f"To replay: {printable(command_line(replay))}")
    return WRONG


def _name(format: str, seed: int) -> Path:
    return Path(f"fuzz-{seed}{FORMATS[format].extension}")


def _first_failure(
    tester: Tester, settings: Settings, format: str, first_seed: int, options: Namespace
) -> tuple[tuple[int, int] | None, dict[str, Value]]:
    """The number and the seed of the first scene that fails, and the accepted values so far."""
    numbered = enumerate(islice(seeds_from(first_seed), options.count), 1)
    values: dict[str, Value] = {}
    with progress_bar(options.count, "scene", f"seed {first_seed}", options.quiet) as progress:
        while batch := list(islice(numbered, BATCH * tester.jobs)):
            exercises = [
                from_document(random_document(format, s), settings, str(_name(format, s)))
                for _, s in batch
            ]
            result = tester.examine(exercises, diagnosed=False)
            values |= result.accepted
            given = exercises[0].scene.conventions
            if shown := [(key, v) for key, v in result.accepted if v != getattr(given, key)]:
                # The program must keep these values, in the scenes that it has passed too.
                tester, settings = with_accepted(tester, settings, shown)
                numbered = enumerate(islice(seeds_from(first_seed), options.count), 1)
                progress(1 - batch[0][0])
                continue
            for entry, outcome in zip(batch, result.outcomes, strict=True):
                if not outcome.passed:
                    return entry, values
            progress(len(batch))
    return None, values
