"""`purert test --run CMD`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from attrs import evolve

from purert.commands import DONE, WRONG
from purert.commands.console import progress_bar
from purert.commands.judging import check_files
from purert.commands.options import settings_of
from purert.commands.programs import examiner_of, program_command
from purert.commands.syllabus import (
    add_rule_choice,
    add_scene_choice,
    exercises_of,
    for_writing,
    own_claims,
    pair_of,
    sources_of,
    syllabuses_of,
    write_course,
    write_scenes,
)
from purert.conformance.command import NoProgram, files_of
from purert.conformance.examiner import Examiner
from purert.conformance.grading import graded
from purert.conformance.outcomes import Result
from purert.errors import PurertError
from purert.reports.grades import gradescope_record
from purert.reports.outcomes import describe_result, junit_text, result_page, result_record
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
        with examiner_of(options) as examiner:
            return _test(options, examiner)
    except NoProgram as error:
        if options.gradescope:  # without the file, Gradescope shows a fault of its own
            check_files(options, [], results=[options.gradescope])
            record = {
                "score": 0,
                "output": f"Nothing was tested: {error}.",
                "output_format": "text",
            }
            _write_results(options, record)
        raise


def _write_results(options: Namespace, record: dict[str, Any]) -> None:
    shown = {"visibility": options.visibility} if options.visibility else {}
    write_text(Path(options.gradescope), json.dumps(record | shown) + "\n")


def _test(options: Namespace, examiner: Examiner) -> int:
    if options.fail_fast and (options.gradescope or options.save_conventions):
        raise PurertError("marks and conventions come from every scene; expected no --fail-fast")
    settings = settings_of(options)
    examiner = evolve(examiner, terms=for_writing(options, examiner.terms))
    syllabuses = syllabuses_of(options, settings)
    exercises = [] if syllabuses else exercises_of(options, settings)
    check_files(
        options,
        [*sources_of(exercises), *files_of(examiner.runner.program)],
        junit=[options.junit],
        page=[options.report],
        results=[options.gradescope],
    )
    examine = examiner.examine_to_first_failure if options.fail_fast else examiner.examine
    result = Result(())
    with progress_bar(2 * len(exercises) or None, "step", "testing", options.quiet) as progress:
        for syllabus in syllabuses:
            claims = own_claims(options, syllabus.probes.format.name)
            result += examiner.climb(syllabus, claims, progress, options.fail_fast)
        if exercises:
            result += examine(exercises, progress)
    if options.keep:
        pairs = (pair_of(rung.probes[0], rung.rule.id) for rung in result.rungs if rung.fails)
        write_scenes(
            Path(options.keep), {n: data for pair in pairs for n, data in pair.items()}, options
        )
    if options.junit:
        write_text(Path(options.junit), junit_text(result))
    if options.report:
        write_text(Path(options.report), result_page(result))
    if options.gradescope:
        _write_results(options, gradescope_record(graded("", result)))
    print(json.dumps(result_record(result)) if options.json else describe_result(result))
    if options.save_conventions:
        write_course(options, settings, result)
    return DONE if result.is_right else WRONG
