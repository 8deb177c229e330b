"""The flags that every command that reads a scene shares."""

import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from glob import glob
from pathlib import Path
from typing import NoReturn

from purert import __version__
from purert.camera import Size, parse_size
from purert.commands.console import warn
from purert.conventions import CONVENTIONS, parse_choice
from purert.errors import PurertError, quoted
from purert.limits import MAX_JOBS
from purert.loading.course import Course, load_course
from purert.loading.scenes import load_with_sources, scene_of
from purert.loading.settings import Settings
from purert.reports.words import printable
from purert.scene_parser import FORMATS, AnyScene
from purert.tracer.picture import SHOWS

_RGB = ("R", "G", "B")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


def scene_command(name: str, description: str, epilog: str = "") -> ArgumentParser:
    parser = _Parser(
        prog=f"purert {name}".strip(),
        description=description,
        epilog=epilog,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,  # so that a later flag cannot break a script
    )
    # argparse takes -1e-3 for a flag unless it is told better.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument("--version", action="version", version=f"purert {__version__}")
    add = parser.add_argument_group("the scene").add_argument
    add("--format", type=str.lower, choices=FORMATS, metavar="F", help=", ".join(FORMATS))
    add("--size", type=_size, metavar="WxH", help="the picture's size")
    add("--depth", type=int, metavar="N", help="how many bounces to follow")
    add(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="choose a convention: " + ", ".join(CONVENTIONS),
    )
    add("--conventions", metavar="FILE.toml", help="read conventions from a file; --set wins")
    add("--show", choices=SHOWS, default="colour", help="draw this instead of colour")
    add("--strict", action="store_true", help="treat warnings as errors")
    add(
        "--jobs",
        type=whole_number(1, MAX_JOBS),
        metavar="N",
        help="processes to use (default: all cores)",
    )
    add("--quiet", action="store_true", help="show no progress")
    add = parser.add_argument_group("triangle files (colours run from 0 to 255)").add_argument
    add("--rotate", type=float, nargs=2, metavar=("X", "Y"), help="degrees about x, then y")
    add(
        "--place", type=float, nargs=3, metavar=("S", "TX", "TY"), help="pixel = S*model + (TX, TY)"
    )
    add("--ambient", type=float, nargs=3, metavar=_RGB, help="the ambient light (default: 128)")
    add("--background", type=float, nargs=3, metavar=_RGB, help="(default: 128)")
    add("--intensity", type=float, nargs=3, metavar=_RGB, help="the file's light (default: 255)")
    add(
        "--light",
        type=float,
        nargs=6,
        action="append",
        default=[],
        metavar=("X", "Y", "Z", *_RGB),
        help="add a light",
    )
    add("--shading", choices=CONVENTIONS["shading"].words, help="(default: flat)")
    return parser


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return read


def _size(text: str) -> Size:
    try:
        return parse_size(text)
    except PurertError:
        raise ArgumentTypeError("expected WIDTHxHEIGHT, such as 640x480") from None


def expanded(names: Iterable[str]) -> list[str]:
    """Windows leaves `*.ppm` to the program. A file that really has such a name is itself."""
    return [
        found
        for name in names
        for found in ([] if os.path.lexists(name) else sorted(glob(name))) or [name]
    ]


def scene_named_in(options: Namespace) -> tuple[AnyScene, Settings, list[Path]]:
    """The SCENE argument under the flags, with its warnings printed, and the files that it is in."""
    settings = settings_of(options)
    document, sources = load_with_sources(options.scene, settings.format)
    scene = scene_of(document, settings)
    warn(scene.warnings)
    return scene, settings, sources


def course_of(options: Namespace) -> Course:
    """The file is read only once, as it may be a pipe."""
    if "course" not in options:
        options.course = load_course(options.conventions) if options.conventions else Course()
    course: Course = options.course
    return course


def settings_of(options: Namespace) -> Settings:
    course = course_of(options)
    choices = dict(course.conventions)
    for assignment in options.set:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise PurertError(f"--set {quoted(assignment)} has no value; expected KEY=VALUE")
        choices.update([parse_choice(key, value)])
    for key in ("ambient", "intensity", "shading"):
        if given := getattr(options, key):
            choices.update([parse_choice(key, given)])
    return Settings(
        format=options.format or course.format,
        size=options.size or course.size,
        depth=course.depth if options.depth is None else options.depth,
        conventions=choices,
        show=options.show,
        strict=options.strict,
        rotate=options.rotate,
        place=options.place,
        background=options.background,
        lights=options.light,
    )
