"""What the commands that run a user's program share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from attrs import evolve

from purert.commands import say
from purert.commands.console import progress_bar, warn
from purert.commands.judging import add_terms, terms_of
from purert.commands.options import course_of, scene_command
from purert.commands.outputs import remember
from purert.conformance.building import built
from purert.conformance.command import (
    NoProgram,
    Program,
    class_program,
    find_program,
    for_hand_ins,
    own_program,
    words_of,
)
from purert.conformance.exercise import from_document
from purert.conformance.program import Runner
from purert.conformance.reduction import reduce_failure
from purert.conformance.tester import Tester
from purert.conformance.workspace import own_files
from purert.errors import PurertError
from purert.loading.settings import Settings
from purert.pipelines import pipeline_of
from purert.reports.outcomes import describe_outcome
from purert.reports.words import counted, printable
from purert.scene_parser import FORMATS, Document
from purert.system.files import write_whole
from purert.system.pool import usable_cores
from purert.system.processes import why_not_as

SECONDS = 60.0
TOO_LARGE = "this is too large to copy, so the program runs without it; --in-place would keep it"
EPILOG = """\
In CMD, {scene}, {out}, {width} and {height} are filled in. Without {out}, the picture is the file
that the scene names, or else standard output. CMD runs without a shell, in a private copy of
this folder (for grade, of the hand-in), and with your own rights: that is no sandbox. The scene flags say
what your program should draw."""


def program_command(name: str, description: str) -> ArgumentParser:
    parser = scene_command(name, description, EPILOG)
    add = parser.add_argument
    add(
        "--run",
        type=_command,
        metavar="CMD",
        help='such as "./tracer {scene} {out}"',
    )
    add("--build", type=_command, metavar="CMD", help='such as "make"; it is run once, in a copy')
    add("--timeout", type=_seconds, metavar="S", help=f"for each run (default: {SECONDS:g})")
    add("--in-place", action="store_true", help="run in this very folder, as a build tool may need")
    add("--user", type=_account, metavar="NAME", help="as root, run the program under this account")
    add_terms(parser)
    return parser


def _command(text: str) -> str:
    if text.startswith("'") and text.count("'") == 1:
        raise ArgumentTypeError("cmd.exe does not know single quotes; expected double ones")
    return text


def _account(name: str) -> str:
    if problem := why_not_as(name):
        raise ArgumentTypeError(problem)
    return name


def _seconds(text: str) -> float:
    try:
        if 0.0 < (seconds := float(text)) <= 86_400.0:
            return seconds
    except ValueError:
        pass
    raise ArgumentTypeError("expected a number of seconds above 0, and at most a day")


def timeout_of(options: Namespace) -> float:
    timeout: float = options.timeout or course_of(options).timeout or SECONDS
    return timeout


def command_of(options: Namespace, key: str) -> tuple[str | None, Path]:
    """`run` or `build`, and the staff's folder for it: where it was typed, or the course file's."""
    if (typed := getattr(options, key)) is not None or not options.conventions:
        return typed, Path.cwd()
    return getattr(course_of(options), key), Path(options.conventions).absolute().parent


def build_of(options: Namespace, is_own: bool = False) -> Program | None:
    command, staff = command_of(options, "build")
    if command is None:
        return None
    words = words_of(command, "--build", ("folder",))
    if is_own and "{folder}" not in command:
        return Program(tuple(words), timeout_of(options), staff, is_hand_in=True)
    return for_hand_ins(words, timeout_of(options), staff)


@contextmanager
def tester_of(options: Namespace) -> Iterator[Tester]:
    """For the program in this folder, which a course's command takes for a hand-in."""
    (command, staff), timeout = command_of(options, "run"), timeout_of(options)
    if command is None:
        raise PurertError('--run is missing; expected such as --run "./tracer {scene} {out}"')
    build = build_of(options, is_own=True)
    if build and options.in_place:
        raise PurertError("--build works in a copy; expected no --in-place with it")
    if options.run is None and "{folder}" in command:
        program = evolve(class_program(command, timeout, staff), home=Path.cwd())
    else:
        program = own_program(command, timeout, options.in_place)
    jobs = options.jobs or usable_cores()
    with built(evolve(program, user=options.user), build, Event()) as (program, run):
        if run.fault:
            raise NoProgram("\n".join([run.problem, *map(printable, run.stderr.splitlines())]))
        if not program.is_hand_in:
            find_program(program.words[0], program.home)
            left_out = [] if program.in_place else own_files(program)[1]
            warn(f"{path.name}: {TOO_LARGE}" for path in left_out)
        with Runner(program, jobs) as runner:
            yield Tester(runner, jobs, terms_of(options))


def shrink_to_file(
    tester: Tester, document: Document, settings: Settings, path: Path, quiet: bool
) -> bool:
    """Shrink a failing document, write it and say what it shows. False if it does not fail."""
    objects = FORMATS[document.format].roles.objects
    fewest = len(document.every(*objects))

    def keep(smaller: Document) -> None:
        """So that Ctrl-C leaves the best so far."""
        nonlocal fewest
        write_whole(path, [from_document(smaller, settings, str(path)).source])
        remember(path)
        if (count := len(smaller.every(*objects))) <= fewest // 2 and not quiet:
            fewest = count or -1
            say(f"{path}: it still fails with {counted(count, 'object')}")

    with progress_bar(None, "run", "shrinking", quiet) as progress:
        outcome = reduce_failure(tester, document, settings, str(path), progress, keep)
    if outcome is None:
        return False
    exercise = outcome.exercise
    write_whole(path, [exercise.source])
    remember(path)
    for texture in (each for each in exercise.scene.textures if not each.path):  # made up by `fuzz`
        write_whole(path.parent / texture.name, [texture.file])
    left = [
        counted(n, noun) for noun, n in pipeline_of(exercise.scene).census(exercise.scene).items()
    ]
    print(f"Wrote {printable(str(path))}, which still fails with {' and '.join(left)}.")
    print(describe_outcome(outcome))
    return True
