"""`purert test --run CMD`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import DONE, WRONG
from purert.commands.console import progress_bar, warn
from purert.commands.options import settings_of
from purert.commands.outputs import check_outputs
from purert.commands.programs import examiner_of, program_command
from purert.conformance.suite import folder_exercises, suite_exercises
from purert.reports.outcomes import describe_outcomes, junit_text, outcomes_page, outcomes_record
from purert.system.files import write_text


def parser() -> ArgumentParser:
    parser = program_command("test", "Run your renderer on many scenes, and judge each picture.")
    parser.usage = "purert test --run CMD [--format F] [flags]"
    add = parser.add_argument
    add("--scenes", metavar="DIR", help="use these scenes instead of purert's suite")
    add("--json", action="store_true", help="print JSON instead of text")
    add("--junit", metavar="FILE", help="write JUnit XML")
    add("--report", metavar="FILE.html", help="write a page with every picture")
    return parser


def run(options: Namespace) -> int:
    settings, examiner = settings_of(options), examiner_of(options)
    if options.scenes is None:
        exercises = suite_exercises(settings)
    else:
        exercises = folder_exercises(Path(options.scenes), settings)
    # A flag that has no effect on a format would otherwise be reported for every scene.
    warn({w.partition(": ")[2]: w for e in exercises[::-1] for w in e.scene.warnings}.values())
    check_outputs([exercise.path for exercise in exercises], [options.junit, options.report])
    with progress_bar(
        2 * len(exercises), "step", "running, then judging", options.quiet
    ) as progress:
        outcomes = examiner.examine(exercises, progress)
    if options.junit:
        write_text(Path(options.junit), junit_text(outcomes))
    if options.report:
        write_text(Path(options.report), outcomes_page(outcomes))
    print(json.dumps(outcomes_record(outcomes)) if options.json else describe_outcomes(outcomes))
    return DONE if all(outcome.passed for outcome in outcomes) else WRONG
