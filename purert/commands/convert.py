"""`purert convert IN OUT [--to FORMAT]`"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import DONE, say
from purert.commands.options import scene_command, scene_named_in
from purert.commands.outputs import check_outputs, remember
from purert.loading.converting import as_seen_from, converted, format_for
from purert.loading.flags import flags_of
from purert.scene_parser import FORMATS
from purert.system.files import write_text
from purert.system.quoting import command_line


def parser() -> ArgumentParser:
    parser = scene_command("convert", "Write a scene in another format, such as json.")
    parser.usage = "purert convert IN OUT [--to FORMAT] [flags]"
    add = parser.add_argument
    add("scene", metavar="IN")
    add("out", metavar="OUT", help="a file, or - for standard output")
    add("--to", type=str.lower, choices=FORMATS, metavar="FORMAT", help="(default: by OUT's name)")
    return parser


def run(options: Namespace) -> int:
    scene, _, sources = scene_named_in(options)
    out = None if options.out == "-" else Path(options.out)
    check_outputs([*sources, options.conventions], {"scene": [out]})
    text, settings = converted(
        as_seen_from(out.parent if out else Path(), scene),
        options.to or (format_for(out) if out else "json"),
    )
    if out:
        write_text(out, text)
        remember(out)
    else:
        sys.stdout.write(text)
    if flags := flags_of(settings):
        say(f"{options.out}: for the same picture, draw it with {command_line(flags)}")
    return DONE
