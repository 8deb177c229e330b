"""What the commands that judge pictures share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve

from purert.commands.options import course_of, whole_number
from purert.commands.outputs import Names, check_outputs
from purert.conventions import Value, parse_accepted
from purert.limits import MAX_PIXELS
from purert.loading.course import Course, save_course
from purert.oracle.checking import read_mask
from purert.oracle.theory import Terms


def add_terms(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("what passes").add_argument
    add(
        "--allow",
        type=whole_number(0, MAX_PIXELS),
        default=0,
        metavar="N",
        help="let N wrong pixels through",
    )
    add(
        "--accept",
        action="append",
        default=[],
        metavar="KEY[,KEY...]",
        help="pass any value of these conventions",
    )
    add("--mask", metavar="FILE", help="a picture that is white where nothing is to be judged")


def terms_of(options: Namespace) -> Terms:
    accept = parse_accepted([*course_of(options).accept, *options.accept])
    return Terms(options.allow, read_mask(options.mask) if options.mask else None, accept)


def check_files(options: Namespace, inputs: Names, texts: Names, pictures: Names = ()) -> None:
    """`--save-conventions` may add to the conventions file, and nothing else may touch it."""
    saved = getattr(options, "save_conventions", None)
    inputs = [*inputs, options.mask]
    check_outputs(inputs, [saved])
    kept = None if saved is None or not Path(saved).is_file() else saved
    check_outputs([*inputs, options.conventions, kept], [*texts, None if kept else saved], pictures)


def save_conventions(options: Namespace, course: Course, choices: Mapping[str, Value]) -> None:
    """`course` is what the conventions file held, with whatever else is to be kept."""
    accept = parse_accepted([*course.accept, *options.accept])
    save_course(options.save_conventions, evolve(course, conventions=choices, accept=accept))
