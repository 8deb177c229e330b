"""The outcomes of a test run as text, JSON, JUnit XML and a page."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from purert.conformance.outcomes import Outcome
from purert.reports.page import page, picture, safe, section, verdict_body
from purert.reports.verdicts import findings, headline, verdict_record
from purert.reports.words import counted, printable, wrapped


def tally(outcomes: Sequence[Outcome]) -> str:
    passed = sum(outcome.passed for outcome in outcomes)
    return f"{passed} passed, {len(outcomes) - passed} failed"


def describe_outcomes(outcomes: Sequence[Outcome]) -> str:
    """A line for each scene, and then each cause with the simplest scene that shows it."""
    names = [printable(outcome.exercise.name) for outcome in outcomes]
    width = max(map(len, names))
    lines = []
    groups: dict[str, list[Outcome]] = {}
    for name, outcome in zip(names, outcomes, strict=True):
        cause = "" if outcome.passed else f" [{outcome.cause}]"
        state = "pass" if outcome.passed else "FAIL"
        lines.append(f"{state}  {name:<{width}} {(' ' + outcome.exercise.feature).rstrip()}{cause}")
        if not outcome.passed:
            groups.setdefault(outcome.cause, []).append(outcome)
    for cause, group in groups.items():
        # The first that names this cause before any other, as the reader is about to be told so.
        simplest = next(
            (o for o in group if o.verdict is None or o.verdict.cause == cause), group[0]
        )
        others = [outcome for outcome in group if outcome is not simplest]
        lines += [
            "",
            f"== {cause}: {counted(1 + len(others), 'scene')}",
            describe_outcome(simplest),
        ]
        if others:
            lines += wrapped("Also: " + ", ".join(printable(o.exercise.name) for o in others), 2)
    return "\n".join([*map(str.rstrip, lines), "", tally(outcomes)])


def describe_outcome(outcome: Outcome) -> str:
    found = findings(outcome.verdict) if outcome.verdict is not None else ()
    first = f"{printable(outcome.exercise.name)}: {_headline(outcome)}"
    return "\n".join([first, *found, *_tail(outcome)])


def _headline(outcome: Outcome) -> str:
    if outcome.verdict is not None:
        return headline(outcome.verdict)
    return f"FAIL: {outcome.run.fault}. {printable(outcome.run.problem)}"


def _tail(outcome: Outcome) -> Iterator[str]:
    if outcome.run.stderr and not outcome.passed:
        yield "  Its standard error ends:"
        yield from (
            f"    {printable(line.expandtabs())}" for line in outcome.run.stderr.split("\n")
        )


def outcomes_record(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    passed = sum(outcome.passed for outcome in outcomes)
    scenes = [
        {
            "scene": outcome.exercise.name,
            "path": outcome.exercise.path,
            "format": outcome.exercise.scene.format,
            "feature": outcome.exercise.feature,
            "verdict": "pass" if outcome.passed else "fail",
            "cause": outcome.cause,
            "problem": outcome.run.problem,
            "stderr": outcome.run.stderr,
            "seconds": round(outcome.run.seconds, 3),
            "check": None if outcome.verdict is None else verdict_record(outcome.verdict),
        }
        for outcome in outcomes
    ]
    return {"passed": passed, "failed": len(outcomes) - passed, "scenes": scenes}


def junit_text(outcomes: Sequence[Outcome]) -> str:
    root = Element("testsuites")
    failures = sum(not outcome.passed for outcome in outcomes)
    counts = {"tests": str(len(outcomes)), "failures": str(failures), "errors": "0"}
    suite = SubElement(root, "testsuite", {"name": "purert", **counts})
    for outcome in outcomes:
        case = SubElement(
            suite,
            "testcase",
            classname=f"purert.{outcome.exercise.scene.format}",
            name=printable(outcome.exercise.name),
            time=f"{outcome.run.seconds:.3f}",
        )
        if not outcome.passed:
            message = f"{outcome.cause}: {_headline(outcome).removeprefix('FAIL: ')}"
            failure = SubElement(case, "failure", type=outcome.cause, message=message)
            failure.text = describe_outcome(outcome)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def outcomes_page(outcomes: Sequence[Outcome]) -> str:
    cards, sections = [], []
    for number, outcome in enumerate(outcomes):
        exercise, verdict = outcome.exercise, outcome.verdict
        marking = None if verdict is None else verdict.marking
        thumbnail = picture(marking.got, exercise.name) if marking else '<div class="blank"></div>'
        state, link = ("pass", "") if outcome.passed else ("fail", f' href="#scene-{number}"')
        cards.append(
            f'<a class="card {state}"{link}>{thumbnail}<b>{safe(outcome.cause or "pass")}</b>'
            f"{safe(exercise.name)}<br>{safe(exercise.feature)}</a>"
        )
        if not outcome.passed:
            tail = "\n".join(_tail(outcome))
            body = "" if verdict is None else verdict_body(verdict)
            body += f"<pre>{safe(tail)}</pre>" * bool(tail)
            sections.append(
                section(exercise.name, False, _headline(outcome), body, f"scene-{number}")
            )
    return page(tally(outcomes), [f'<div class="cards">{"".join(cards)}</div>', *sections])
