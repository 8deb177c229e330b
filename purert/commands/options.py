"""The flags that every command that reads a scene shares."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable

from purert import __version__
from purert.camera import Size
from purert.commands.console import warn
from purert.conventions import CHOICES, KEYS, parse_choice
from purert.errors import PurertError, quoted
from purert.limits import MAX_PIXELS
from purert.loading.course import load_conventions
from purert.loading.scenes import load_document, scene_of
from purert.loading.settings import Settings
from purert.scene_parser import FORMATS, AnyScene
from purert.tracer.picture import SHOWS
from purert.zbuffer.model import DistantLight, Placement

MAX_JOBS = 1024
_RGB = ("R", "G", "B")


def scene_command(name: str, description: str, epilog: str = "") -> ArgumentParser:
    parser = ArgumentParser(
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
        help="choose a convention: " + ", ".join(KEYS),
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
    add("--shading", choices=CHOICES["shading"], help="(default: flat)")
    return parser


def add_allow(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--allow",
        type=whole_number(0, MAX_PIXELS),
        default=0,
        metavar="N",
        help="let N wrong pixels through",
    )


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise ArgumentTypeError(f"expected a whole number from {low} to {high}")
        return int(text)

    return read


def _size(text: str) -> Size:
    match = re.fullmatch(r"(\d{1,12})\s*[xX\u00d7]\s*(\d{1,12})", text.strip())
    if not match:
        raise ArgumentTypeError("expected WIDTHxHEIGHT, such as 640x480")
    return int(match[1]), int(match[2])


def scene_named_in(options: Namespace) -> tuple[AnyScene, Settings]:
    """The SCENE argument, loaded under the flags, with its warnings printed."""
    settings = settings_of(options)
    scene = scene_of(load_document(options.scene, settings.format), settings)
    warn(scene.warnings)
    return scene, settings


def settings_of(options: Namespace) -> Settings:
    choices = load_conventions(options.conventions) if options.conventions else {}
    for assignment in options.set:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise PurertError(f"--set {quoted(assignment)} has no value; expected KEY=VALUE")
        choices.update([parse_choice(key, value)])
    for key in ("ambient", "intensity", "shading"):
        if given := getattr(options, key):
            choices.update([parse_choice(key, given)])
    return Settings(
        format=options.format,
        size=options.size,
        depth=options.depth,
        conventions=choices,
        show=options.show,
        strict=options.strict,
        rotate=options.rotate and tuple(options.rotate),
        place=options.place and Placement(*options.place),
        background=options.background and tuple(options.background),
        lights=tuple(DistantLight((x, y, z), (r, g, b)) for x, y, z, r, g, b in options.light),
    )
