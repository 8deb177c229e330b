"""`purert shrink SCENE [OUT] --run CMD`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import DONE
from purert.commands.console import warn
from purert.commands.judging import check_files
from purert.commands.options import settings_of
from purert.commands.programs import program_command, shrink_to_file, tester_of
from purert.conformance.command import files_of
from purert.conformance.exercise import from_file
from purert.conformance.tester import Tester
from purert.errors import PurertError
from purert.loading.scenes import load_with_sources


def parser() -> ArgumentParser:
    parser = program_command(
        "shrink", "Cut a scene down to the least on which your renderer fails."
    )
    parser.usage = "purert shrink SCENE [OUT] --run CMD [flags]"
    parser.add_argument("scene", metavar="SCENE")
    parser.add_argument(
        "out", nargs="?", metavar="OUT", help="(default: SCENE's stem with -shrunk)"
    )
    return parser


def run(options: Namespace) -> int:
    with tester_of(options) as tester:
        return _shrink(options, tester)


def _shrink(options: Namespace, tester: Tester) -> int:
    source, settings = Path(options.scene), settings_of(options)
    document, sources = load_with_sources(source, settings.format)
    exercise = from_file(source, settings, source.name)
    warn(exercise.scene.warnings)
    target = Path(options.out or f"{source.stem}-shrunk{source.suffix}")
    check_files(options, [*sources, *files_of(tester.runner.program)], scene=[target])
    if shrink_to_file(tester, document, settings, target, options.quiet):
        return DONE
    if tester.examine([exercise], diagnosed=False).passed:
        raise PurertError(f"{source}: the program passes this scene, so there is nothing to shrink")
    raise PurertError(
        f"{source}: the program fails on this file, but passes a plain copy of it; "
        "look at how it reads comments, blanks, numbers and `read`, or pass a larger --size"
    )
