"""What the commands that run a user's program share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from purert.commands.console import progress_bar
from purert.commands.options import add_allow, scene_command
from purert.conformance.outcomes import Examiner
from purert.conformance.program import parse_program
from purert.conformance.reduction import reduce_failure
from purert.loading.settings import Settings
from purert.reports.outcomes import describe_outcome
from purert.reports.words import counted
from purert.scene_parser import Document
from purert.system.files import write_whole
from purert.system.pool import usable_cores
from purert.world_base import Scene

EPILOG = """\
In CMD, {scene}, {out}, {width} and {height} are filled in. Without {out}, the picture is the file
that the scene names, or else standard output. CMD runs without a shell in a scratch folder, with
your own rights: that is no sandbox. The scene flags say what your program should draw."""


def program_command(name: str, description: str) -> ArgumentParser:
    parser = scene_command(name, description, EPILOG)
    add = parser.add_argument
    add("--run", required=True, metavar="CMD", help="such as './tracer {scene} {out}'")
    add("--timeout", type=_seconds, default=60.0, metavar="S", help="for each run (default: 60)")
    add_allow(parser)
    return parser


def _seconds(text: str) -> float:
    try:
        if 0.0 < (seconds := float(text)) <= 86_400.0:
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError("expected a number of seconds above 0, and at most a day")


def examiner_of(options: Namespace) -> Examiner:
    program = parse_program(options.run, options.timeout)
    return Examiner(program, options.jobs or usable_cores(), options.allow)


def shrink_to_file(
    examiner: Examiner, document: Document, settings: Settings, path: Path, quiet: bool
) -> bool:
    """Shrink a failing document, write it and say what it shows. False if it does not fail."""
    with progress_bar(None, "run", "shrinking", quiet) as progress:
        outcome = reduce_failure(examiner, document, settings, str(path), progress)
    if outcome is None:
        return False
    exercise, scene = outcome.exercise, outcome.exercise.scene
    write_whole(path, [exercise.files[exercise.file_name]])
    if isinstance(scene, Scene):
        left = f"{counted(len(scene.objects), 'object')} and {counted(len(scene.lights), 'light')}"
    else:
        left = counted(len(scene.triangles), "triangle")
    print(f"Wrote {path}, which still fails with {left}.")
    print(describe_outcome(outcome))
    return True
