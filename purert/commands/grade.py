"""`purert grade FOLDER... --run CMD` or `--pictures PATTERN`"""

import json
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from attrs import evolve

from purert.commands import DONE, WRONG
from purert.commands.assignment import (
    add_rule_choice,
    add_scene_choice,
    assignment_of,
    for_writing,
    implements_of,
    sources_of,
    staff_folders,
    write_course,
)
from purert.commands.console import progress_bar, warn
from purert.commands.judging import check_files, terms_of
from purert.commands.options import course_of, expanded, settings_of
from purert.commands.outputs import make_folder
from purert.commands.programs import build_of, command_of, program_command, timeout_of
from purert.conformance.classes import Assignment, grade_class, picture_path
from purert.conformance.command import Program, check_installed, class_program, files_of
from purert.conformance.exercise import Exercise
from purert.errors import PurertError, expected_one_of
from purert.reports.class_page import class_page_parts, feedback_page, student_section
from purert.reports.grades import Row, describe_class, grade_record, grades_csv, row_of
from purert.system.files import identity, write_text, write_whole
from purert.system.pool import usable_cores

PICTURE_NAMES = ("folder", "stem", "output")
LONGEST_NAME = 80  # characters of a feedback page's name


def parser() -> ArgumentParser:
    parser = program_command("grade", "Give marks to a whole class.")
    parser.usage = (
        "purert grade FOLDER... (--conventions FILE | --run CMD | --pictures PATTERN) [flags]"
    )
    add = parser.add_argument
    add("folders", nargs="+", metavar="FOLDER", help="one for each student; it is {folder} in CMD")
    add("--pictures", metavar="PATTERN", help='judge files instead, such as "{folder}/{stem}.png"')
    add_scene_choice(parser)
    add_rule_choice(parser)
    add("--json", action="store_true", help="print a line of JSON for each student")
    add("--csv", metavar="FILE", help="write a row for each student")
    add("--report", metavar="FILE.html", help="write one page for the class")
    add("--feedback", metavar="DIR", help="write a page for each student")
    return parser


def run(options: Namespace) -> int:
    settings, folders = settings_of(options), _folders(options)
    program = _program(options)
    terms = for_writing(options, terms_of(options))
    ladders, exercises = assignment_of(options, settings, terms, can_run=program is not None)
    if ladders and options.seed is None and course_of(options).seed is None:
        warn(["--seed: none is set, so students could know the rules' scenes beforehand"])
    pages = _feedback_pages(options.feedback, folders)
    inputs = [*sources_of(exercises), *_handed_in(options, program, folders, exercises)]
    check_files(options, inputs, csv=[options.csv], page=[options.report, *pages.values()])
    assignment = Assignment(
        ladders,
        exercises,
        terms,
        implements_of(options),
        course_of(options).cap,
        program,
        build_of(options) if program else None,
        options.pictures,
    )
    if first := assignment.build or program:
        check_installed(first, list(map(Path, folders)))
    rows: list[Row] = []
    with ExitStack() as stack:
        # The students' parts of the page wait on disk, so that memory stays flat.
        sections = stack.enter_context(TemporaryFile())
        stack.callback(_publish, options, rows, sections)  # also after Ctrl-C
        progress = stack.enter_context(
            progress_bar(len(folders), "student", "grading", options.quiet)
        )
        grades = grade_class(folders, assignment, options.jobs or usable_cores())
        for grade in stack.enter_context(closing(grades)):
            if options.report:
                sections.write(
                    student_section(grade, len(rows)).encode("utf-8", "backslashreplace")
                )
            rows.append(row_of(grade))
            if pages:
                write_text(pages[grade.folder], feedback_page(grade, staff_folders(options)))
            if options.json:
                print(json.dumps(grade_record(grade)), flush=True)
            progress(1)
    if options.save_conventions:
        write_course(options, settings, grade.result)
        return DONE if grade.result.is_right else WRONG
    return DONE


def _publish(options: Namespace, rows: list[Row], sections: IO[bytes]) -> None:
    if not rows:
        return
    if options.csv:
        write_text(Path(options.csv), grades_csv(rows))
    if options.report:
        sections.seek(0)
        write_whole(
            Path(options.report),
            class_page_parts(rows, iter(partial(sections.read, 2**20), b"")),
        )
    if not options.json:
        print(describe_class(rows))


def _folders(options: Namespace) -> list[str]:
    """`handins/*` may take in a stray file too, and one folder may be named twice."""
    folders: dict[object, str] = {}
    for name in expanded(options.folders):
        if os.path.isdir(name):
            folders.setdefault(identity(name), name)
        elif os.path.lexists(name):
            warn([f"{name}: this is no folder, so it is not graded"])
        else:
            raise PurertError(f"{name}: there is no such folder; expected one for each student")
    if not folders or (options.save_conventions and len(folders) > 1):
        wanted = "just the staff solution's" if folders else "one for each student"
        raise PurertError(f"there are {len(folders)} folders; expected {wanted}")
    return list(folders.values())


def _program(options: Namespace) -> Program | None:
    """None if pictures were handed in."""
    (command, staff), text = command_of(options, "run"), options.pictures
    if (command is None and text is None) or (options.run is not None and text is not None):
        raise PurertError("grade needs either --run or --pictures, and not both")
    if text is None:
        return evolve(class_program(str(command), timeout_of(options), staff), user=options.user)
    if "{folder}" not in text:
        raise PurertError(
            "--pictures: {folder} is missing, so every student would get the same mark"
        )
    for name in set(re.findall(r"\{(\w+)\}", text)) - set(PICTURE_NAMES):
        raise PurertError(
            f"--pictures: {{{name}}} is unknown; {expected_one_of(name, PICTURE_NAMES)}"
        )
    return None


def _handed_in(
    options: Namespace,
    program: Program | None,
    folders: Sequence[str],
    exercises: Sequence[Exercise],
) -> Iterator[str | Path]:
    for folder in map(Path, folders):
        if program:
            yield from files_of(evolve(program, home=folder))
        else:
            yield from (picture_path(options.pictures, folder, exercise) for exercise in exercises)


def _feedback_pages(where: str | None, folders: Sequence[str]) -> dict[str, Path]:
    """Each is named for as much of its folder's path as tells it from the others."""
    if where is None:
        return {}
    make_folder(Path(where))
    paths = [Path(os.path.abspath(folder)) for folder in folders]
    shared = Path(os.path.commonpath([path.parent for path in paths]))
    pages: dict[str, Path] = {}
    taken: set[str] = set()
    for folder, path in zip(folders, paths, strict=True):
        stem = re.sub(r"[^\w. -]", "_", "-".join(path.relative_to(shared).parts)).strip(". ")
        stem = stem.encode()[:LONGEST_NAME].decode(errors="ignore") or "student"
        names = (f"{stem}{suffix}.html" for suffix in chain([""], (f"-{n}" for n in count(2))))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        pages[folder] = Path(where) / name
    return pages
