"""`purert test --run CMD`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from attrs import evolve

from purert.commands import DONE, WRONG
from purert.commands.assignment import (
    add_rule_choice,
    add_scene_choice,
    assignment_of,
    for_writing,
    own_claims,
    pair_of,
    sources_of,
    staff_folders,
    write_course,
    write_scenes,
)
from purert.commands.console import progress_bar
from purert.commands.judging import check_files
from purert.commands.options import course_of, settings_of
from purert.commands.programs import program_command, tester_of
from purert.conformance.command import NoProgram, files_of
from purert.conformance.grading import Grade, Mark, rule_marks, scene_marks
from purert.conformance.outcomes import Result
from purert.conformance.tester import Tester
from purert.errors import PurertError
from purert.reports.grades import gradescope_record
from purert.reports.outcomes import describe_result, junit_text, result_page, result_record
from purert.reports.words import without_paths
from purert.system.files import write_text

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")


def parser() -> ArgumentParser:
    parser = program_command("test", "Find your renderer's bugs by experiment, rule by rule.")
    parser.usage = "purert test --run CMD [--format F] [flags]"
    add_scene_choice(parser)
    add_rule_choice(parser)
    add = parser.add_argument
    add("--fail-fast", action="store_true", help="stop at the first rule or scene that fails")
    add("--keep", metavar="DIR", help="write the pair of scenes of each rule that fails")
    add("--json", action="store_true", help="print JSON instead of text")
    add("--junit", metavar="FILE", help="write JUnit XML")
    add("--gradescope", metavar="FILE", help="write Gradescope's results.json")
    add("--visibility", choices=VISIBILITIES, help="when Gradescope shows students those results")
    add("--report", metavar="FILE.html", help="write a page with every picture")
    return parser


def run(options: Namespace) -> int:
    try:
        with tester_of(options) as tester:
            return _test(options, tester)
    except NoProgram as error:
        if options.gradescope:  # without the file, Gradescope shows a fault of its own
            check_files(options, [], results=[options.gradescope])
            record = {
                "score": 0,
                "output": without_paths(f"Nothing was tested: {error}", staff_folders(options)),
                "output_format": "text",
            }
            _write_results(options, record)
        raise


def _write_results(options: Namespace, record: dict[str, Any]) -> None:
    shown = {"visibility": options.visibility} if options.visibility else {}
    write_text(Path(options.gradescope), json.dumps(record | shown) + "\n")


def _test(options: Namespace, tester: Tester) -> int:
    if options.fail_fast and (options.gradescope or options.save_conventions):
        raise PurertError("marks and conventions come from every scene; expected no --fail-fast")
    settings = settings_of(options)
    tester = evolve(tester, terms=for_writing(options, tester.terms))
    ladders, exercises = assignment_of(options, settings, tester.terms)
    check_files(
        options,
        [*sources_of(exercises), *files_of(tester.runner.program)],
        junit=[options.junit],
        page=[options.report],
        results=[options.gradescope],
    )
    examine = tester.examine_to_first_failure if options.fail_fast else tester.examine
    result, marks = Result(()), list[Mark]()
    steps = None if ladders else len(exercises)
    with progress_bar(steps, "step", "testing", options.quiet) as progress:
        for trials, groups in ladders.items():
            claims = own_claims(options, trials.format.name)
            result += (own := tester.test(trials, claims, progress, options.fail_fast))
            marks += rule_marks(own, groups, claims.words)
        if exercises:
            result += (own := examine(exercises, progress))
            marks += scene_marks(own)
    if options.keep:
        pairs = (pair_of(bug.pair, bug.rule.rule.id) for bug in result.bugs if bug.rule)
        write_scenes(
            Path(options.keep), {n: data for pair in pairs for n, data in pair.items()}, options
        )
    if options.junit:
        write_text(Path(options.junit), junit_text(result))
    if options.report:
        write_text(Path(options.report), result_page(result))
    if options.gradescope:
        grade = Grade("", result, tuple(marks), course_of(options).cap)
        _write_results(options, gradescope_record(grade, staff_folders(options)))
    print(json.dumps(result_record(result)) if options.json else describe_result(result))
    if options.save_conventions:
        write_course(options, settings, result)
    return DONE if result.is_right else WRONG
