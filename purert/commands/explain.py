"""`purert explain SCENE X Y`"""

import json
from argparse import ArgumentParser, Namespace

from purert.commands import DONE
from purert.commands.options import scene_command, scene_named_in
from purert.reports.explanation import describe_pixel, pixel_record


def parser() -> ArgumentParser:
    parser = scene_command("explain", "Show how one pixel is worked out, down to its bytes.")
    parser.usage = "purert explain SCENE X Y [flags]"
    parser.add_argument("scene", metavar="SCENE")
    parser.add_argument("x", type=int, metavar="X", help="the column, from 0 at the left")
    parser.add_argument("y", type=int, metavar="Y", help="the row, from 0 at the top")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    return parser


def run(options: Namespace) -> int:
    pixel = scene_named_in(options)[0], options.x, options.y
    print(json.dumps(pixel_record(*pixel)) if options.json else describe_pixel(*pixel))
    return DONE
