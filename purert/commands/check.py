"""`purert check SCENE IMAGE...`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import COULD_NOT, DONE, WRONG
from purert.commands.console import progress_bar
from purert.commands.options import add_allow, scene_command, scene_named_in
from purert.commands.outputs import check_outputs
from purert.conventions import Value
from purert.errors import PurertError
from purert.loading.course import save_conventions
from purert.oracle.checking import Checker
from purert.oracle.verdict import Verdict, unusable
from purert.pictures.files import read_picture, save_image
from purert.pictures.image import Image
from purert.pictures.ppm_reader import Broken
from purert.renderer import render
from purert.reports.difference import difference
from purert.reports.page import page, verdict_section
from purert.reports.verdicts import csv_row, csv_text, describe_verdict, verdict_record
from purert.reports.words import printable
from purert.scene_parser import AnyScene
from purert.system.files import write_text

NOT_JUDGED = "not-judged"


def parser() -> ArgumentParser:
    parser = scene_command("check", "Say whether pictures of a scene are right and, if not, why.")
    parser.usage = "purert check SCENE IMAGE... [flags]"
    add = parser.add_argument
    add("scene", metavar="SCENE")
    add("images", nargs="+", metavar="IMAGE", help="PPM, PNG, TIFF or BMP")
    add("--json", action="store_true", help="print a line of JSON for each image")
    add("--csv", metavar="FILE", help="write a row for each image")
    add("--diff", metavar="FILE", help="mark the pixels that differ (numbered, for several images)")
    add("--report", metavar="FILE.html", help="write a page to zoom into")
    add_allow(parser)
    add("--save-conventions", metavar="FILE.toml", help="keep the conventions that make it pass")
    return parser


def run(options: Namespace) -> int:
    scene, settings = scene_named_in(options)
    diffs = _diff_paths(options.diff, len(options.images))
    texts = [options.csv, options.report, options.save_conventions]
    check_outputs([options.scene, *options.images], texts, diffs)

    def draw(scene: AnyScene, jobs: int | None) -> Image:
        with progress_bar(scene.size[1], "row", "reference", options.quiet) as progress:
            return render(scene, jobs, progress)

    checker = Checker(scene, options.scene, settings, options.allow, options.jobs, draw)
    statuses, rows, sections, needed = [], [], [], []
    for name, diff in zip(options.images, diffs, strict=True):
        verdict, status = _judged(checker, scene, name)
        if options.json:
            print(json.dumps(verdict_record(verdict)), flush=True)
        elif status != COULD_NOT:
            print(describe_verdict(verdict), flush=True)
        if diff and verdict.marking:
            save_image(diff, difference(verdict.marking))
        if options.report:
            sections.append(verdict_section(verdict))
        statuses.append(status)
        rows.append(csv_row(verdict))
        needed.append(dict(verdict.choices) if verdict.passed or verdict.choices else None)

    summary = f"{statuses.count(DONE)} of {len(statuses)} passed"
    if len(statuses) > 1 and not options.json:
        print(summary)
    if options.csv:
        write_text(Path(options.csv), csv_text(rows))
    if options.report:
        write_text(Path(options.report), page(f"{options.scene}: {summary}", sections))
    if options.save_conventions:
        _save(options.save_conventions, dict(settings.conventions), needed)
    return max(statuses)


def _judged(checker: Checker, scene: AnyScene, name: str) -> tuple[Verdict, int]:
    try:
        candidate = read_picture(name)
    except PurertError as error:
        print(printable(str(error)), file=sys.stderr)
        return unusable(scene, name, Broken(NOT_JUDGED, str(error))), COULD_NOT
    verdict = checker.check(candidate, name)
    return verdict, DONE if verdict.passed else WRONG


def _diff_paths(name: str | None, count: int) -> list[Path | None]:
    if name is None or count == 1:
        return [None if name is None else Path(name)] * count
    path = Path(name)
    return [path.parent / f"{path.stem}-{number}{path.suffix}" for number in range(1, count + 1)]


def _save(path: str, given: dict[str, Value], needed: list[dict[str, Value] | None]) -> None:
    """`needed` holds, for each picture, the further choices under which it passes, if any do."""
    if needed[0] is not None and needed.count(needed[0]) == len(needed):
        save_conventions(path, given | needed[0])
    else:
        print(
            f"{path}: not written, as no one set of conventions makes every picture pass",
            file=sys.stderr,
        )
