"""The result of a test run as text, JSON, JUnit XML and a page."""

from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from purert.conformance.outcomes import Bug, Outcome, Result
from purert.conventions import spell_choice
from purert.oracle.mistakes import MISTAKES
from purert.reports.findings import finding_lines, finding_record, title
from purert.reports.page import page, picture, preformatted, safe, section, verdict_body
from purert.reports.verdicts import details, examples, headline, verdict_record
from purert.reports.words import counted, printable, wrapped


def tally(result: Result) -> str:
    return f"{result.passed} passed, {len(result.outcomes) - result.passed} failed"


def label(outcome: Outcome, result: Result) -> str:
    """What to blame for a scene: the first bug that spoils it."""
    bugs = (bug.finding for bug in result.bugs if any(o is outcome for o in bug.scenes))
    return next((finding.cause or finding.stage for finding in bugs), outcome.cause)


def describe_result(result: Result) -> str:
    """Each bug with the scene that shows it best, and then a line for each scene."""
    lines = [line for bug in result.bugs for line in (*bug_lines(bug), "")]
    names = [printable(outcome.exercise.name) for outcome in result.outcomes]
    width = max(map(len, names))
    for name, outcome in zip(names, result.outcomes, strict=True):
        state, blame = ("pass", "") if outcome.passed else ("FAIL", f" [{label(outcome, result)}]")
        lines.append(f"{state}  {name:<{width}} {(' ' + outcome.exercise.feature).rstrip()}{blame}")
    return "\n".join([*map(str.rstrip, lines), "", *remarks(result), tally(result)])


def remarks(result: Result) -> Iterator[str]:
    if result.accepted:
        yield from wrapped(
            "Accepted: " + " ".join(spell_choice(*each) for each in result.accepted), 0
        )
    for note in result.notes:
        yield from wrapped(note, 0)


def bug_lines(bug: Bug) -> Iterator[str]:
    finding, (first, *others) = bug.finding, bug.scenes
    stage = f" ({finding.stage})" if finding.cause in MISTAKES or finding.is_choice else ""
    yield f"== {finding.cause or finding.stage}: {counted(len(bug.scenes), 'scene')}{stage}"
    yield f"{printable(first.exercise.name)}: {_headline(first)}"
    if first.verdict is not None:
        yield from finding_lines(finding, 2)
        yield from examples(first.verdict)
    yield from _tail(first)
    if others:
        yield from wrapped("Also: " + ", ".join(printable(o.exercise.name) for o in others), 2)


def describe_outcome(outcome: Outcome) -> str:
    found = details(outcome.verdict) if outcome.verdict is not None else ()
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


def bug_record(bug: Bug) -> dict[str, Any]:
    return finding_record(bug.finding) | {"scenes": [o.exercise.name for o in bug.scenes]}


def result_record(result: Result) -> dict[str, Any]:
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
        for outcome in result.outcomes
    ]
    return {
        "findings": [bug_record(bug) for bug in result.bugs],
        "passed": result.passed,
        "failed": len(scenes) - result.passed,
        "accepted": dict(result.accepted),
        "notes": result.notes,
        "scenes": scenes,
    }


def junit_text(result: Result) -> str:
    outcomes = result.outcomes
    totals = {
        "tests": str(len(outcomes)),
        "failures": str(len(outcomes) - result.passed),
        "errors": "0",
        "time": f"{sum(outcome.run.seconds for outcome in outcomes):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", {"name": "purert", **totals})
    for outcome in outcomes:
        case = SubElement(
            suite,
            "testcase",
            classname=f"purert.{outcome.exercise.scene.format}",
            name=printable(outcome.exercise.name),
            time=f"{outcome.run.seconds:.3f}",
        )
        if not outcome.passed:
            found = [b.finding for b in result.bugs if any(o is outcome for o in b.scenes)]
            lead = [f"{title(finding)}. {printable(finding.evidence)}" for finding in found]
            message = lead[0] if lead else f"{outcome.cause}: {_headline(outcome)}"
            failure = SubElement(case, "failure", type=outcome.cause, message=message)
            failure.text = "\n".join([*lead, describe_outcome(outcome)])
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def result_page(result: Result) -> str:
    return page(tally(result), result_parts(result))


def result_parts(
    result: Result, captions: Sequence[str] = (), prefix: str = "scene", in_full: bool = True
) -> Iterator[str]:
    """The bugs, a card for each scene, and the failures: all of them, or one for each bug."""
    told = [bug.scenes[0] for bug in result.bugs]
    anchors = {
        id(outcome): f"{prefix}-{number}"
        for number, outcome in enumerate(result.outcomes)
        if not outcome.passed and (in_full or any(outcome is each for each in told))
    }
    yield '<ol class="bugs">'
    for bug in result.bugs:
        finding, first = bug.finding, bug.scenes[0]
        yield (
            f"<li><b>{safe(title(finding))}</b>, in {counted(len(bug.scenes), 'scene')}, such as "
            f'<a href="#{anchors[id(first)]}">{safe(first.exercise.name)}</a>. '
            f"{safe(finding.evidence)} {safe(finding.further_advice)}</li>"
        )
    yield (
        "</ol>"
        + "".join(f"<p>{safe(line)}</p>" for line in remarks(result))
        + '<div class="cards">'
    )
    for number, outcome in enumerate(result.outcomes):
        exercise, verdict = outcome.exercise, outcome.verdict
        marking = None if verdict is None else verdict.marking
        thumbnail = (
            picture(marking.got, exercise.name, small=True)
            if marking
            else '<div class="blank"></div>'
        )
        link = f' href="#{anchors[id(outcome)]}"' if id(outcome) in anchors else ""
        caption = captions[number] if captions else label(outcome, result) or "pass"
        state = "pass" if outcome.passed else "carried" if caption.startswith("carried") else "fail"
        yield (
            f'<a class="card {state}"{link}>{thumbnail}<b>{safe(caption)}</b>'
            f"{safe(exercise.name)}<br>{safe(exercise.feature)}</a>"
        )
    yield "</div>"
    for outcome in (outcome for outcome in result.outcomes if id(outcome) in anchors):
        body = "" if outcome.verdict is None else verdict_body(outcome.verdict, in_full)
        body += preformatted(_tail(outcome))
        yield section(outcome.exercise.name, False, _headline(outcome), body, anchors[id(outcome)])
