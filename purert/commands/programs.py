"""What the commands that run a user's program share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from purert.commands.console import progress_bar
from purert.commands.judging import add_terms, terms_of
from purert.commands.options import scene_command
from purert.conformance.command import Program, parse_program
from purert.conformance.examiner import Examiner
from purert.conformance.reduction import reduce_failure
from purert.loading.settings import Settings
from purert.oracle.pipeline import pipeline_of
from purert.reports.outcomes import describe_outcome
from purert.reports.words import counted, printable
from purert.scene_parser import Document
from purert.system.files import write_whole
from purert.system.pool import usable_cores

EPILOG = """\
In CMD, {scene}, {out}, {width} and {height} are filled in. Without {out}, the picture is the file
that the scene names, or else standard output. CMD runs without a shell, in a scratch folder with
links to all that this one holds, and with your own rights: that is no sandbox. The scene flags say
what your program should draw."""


def program_command(name: str, description: str, needs_run: bool = True) -> ArgumentParser:
    parser = scene_command(name, description, EPILOG)
    add = parser.add_argument
    add(
        "--run",
        required=needs_run,
        type=_command,
        metavar="CMD",
        help='such as "./tracer {scene} {out}"',
    )
    add("--timeout", type=_seconds, default=60.0, metavar="S", help="for each run (default: 60)")
    add("--in-place", action="store_true", help="run in this very folder, as a build tool may need")
    add_terms(parser)
    return parser


def _command(text: str) -> str:
    if text.startswith("'") and text.count("'") == 1:
        raise ArgumentTypeError("cmd.exe does not know single quotes; expected double ones")
    return text


def _seconds(text: str) -> float:
    try:
        if 0.0 < (seconds := float(text)) <= 86_400.0:
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError("expected a number of seconds above 0, and at most a day")


def examiner_of(options: Namespace) -> Examiner:
    program = parse_program(options.run, options.timeout, options.in_place)
    return Examiner(program, options.jobs or usable_cores(), terms_of(options))


def files_of(program: Program) -> list[str]:
    """The program, and the scripts and archives that its command names."""
    words = program.filled({})
    parts = (part for word in words for part in word.rpartition("=")[2].split(os.pathsep))
    modules = (f"{w.replace('.', os.sep)}{end}" for w in words for end in (".py", ".class"))
    return [name for name in (*words, *parts, *modules) if os.path.isfile(name)]


def shrink_to_file(
    examiner: Examiner, document: Document, settings: Settings, path: Path, quiet: bool
) -> bool:
    """Shrink a failing document, write it and say what it shows. False if it does not fail."""
    with progress_bar(None, "run", "shrinking", quiet) as progress:
        outcome = reduce_failure(examiner, document, settings, str(path), progress)
    if outcome is None:
        return False
    exercise = outcome.exercise
    write_whole(path, [exercise.files[exercise.file_name]])
    left = (counted(n, noun) for noun, n in pipeline_of(exercise.scene).contents().items())
    print(f"Wrote {printable(str(path))}, which still fails with {' and '.join(left)}.")
    print(describe_outcome(outcome))
    return True
