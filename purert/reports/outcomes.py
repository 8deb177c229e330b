"""The result of a test run as text, JSON, JUnit XML and a page."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from attrs import evolve

from purert.conformance.outcomes import HOLDS, Bug, Outcome, Result
from purert.conventions import spell_choice
from purert.reports.findings import finding_lines, finding_record, title
from purert.reports.ladder import (
    experiment_lines,
    experiment_section,
    heading,
    ladder_lines,
    ladder_table,
    ladder_tally,
    rule_record,
    status_of,
    stderr_lines,
)
from purert.reports.page import page, picture, preformatted, safe, section, verdict_body
from purert.reports.verdicts import details, examples, headline, verdict_record
from purert.reports.words import counted, printable, wrapped

_NONE: Mapping[str, str] = MappingProxyType({})


def tally(result: Result) -> str:
    """Of the scenes, where a failing rule counts as the one that shows it."""
    scenes = f"{result.passed} passed, {len(result.outcomes) - result.passed} failed"
    rules = f"{'PASS' if result.is_right else 'FAIL'}. {ladder_tally(result.rules)}."
    return scenes if not result.rules else f"{rules} Scenes: {scenes}" if result.scenes else rules


def label(outcome: Outcome, result: Result) -> str:
    """What to blame for a scene: the first bug that spoils it."""
    bugs = (bug.finding for bug in result.bugs if any(o is outcome for o in bug.scenes))
    return next((finding.cause or finding.stage for finding in bugs), outcome.cause)


def describe_result(result: Result) -> str:
    """A line for each finding, each with its worked pair, and then what could not be tried."""
    lines = [line for each in enumerate(result.bugs, 1) for line in _summary(*each)]
    lines += [line for bug in result.bugs for line in ("", *bug_lines(bug))] + [""] * bool(lines)
    lines += ladder_lines(result.rules)
    listed = [o for o in result.scenes if not (result.rules and o.passed)]
    names = [printable(outcome.exercise.name) for outcome in listed]
    width = max(map(len, names), default=0)
    for name, outcome in zip(names, listed, strict=True):
        state, blame = ("pass", "") if outcome.passed else ("FAIL", f" [{label(outcome, result)}]")
        lines.append(f"{state}  {name:<{width}} {(' ' + outcome.exercise.feature).rstrip()}{blame}")
    return "\n".join([*map(str.rstrip, lines), *remarks(result), tally(result)])


def _summary(number: int, bug: Bug) -> list[str]:
    finding, where = bug.finding, " or ".join(bug.finding.stages)
    named = f" It fits {finding.cause}." if finding.cause and finding.advice else ""
    if bug.rule and bug.scenes[0].verdict is not None:
        return [f"{number}. {bug.rule.rule.id} is {bug.rule.status} ({where}).{named}"]
    return [f"{number}. {finding.cause or where}, in {counted(len(bug.scenes), 'scene')}."]


def remarks(result: Result) -> Iterator[str]:
    spelt = (spell_choice(*each) for each in result.accepted)
    if unsaid := [each for each in spelt if not any(each in note for note in result.notes)]:
        yield from wrapped("Accepted: " + " ".join(unsaid), 0)
    for note in result.notes:
        yield from wrapped(note, 0)


def bug_lines(bug: Bug) -> Iterator[str]:
    finding, (first, *others) = bug.finding, bug.scenes
    if bug.rule:
        yield from (*wrapped(heading(bug), 0), *experiment_lines(bug), *stderr_lines(first))
        return
    stage = f" ({finding.stage})" if finding.cause and finding.advice else ""
    yield f"== {finding.cause or finding.stage}: {counted(len(bug.scenes), 'scene')}{stage}"
    yield f"{printable(first.exercise.name)}: {_headline(first)}"
    if first.verdict is not None:
        yield from finding_lines(finding, 2)
        yield from examples(first.verdict)
    yield from stderr_lines(first)
    if others:
        yield from wrapped("Also: " + ", ".join(printable(o.exercise.name) for o in others), 2)


def describe_outcome(outcome: Outcome) -> str:
    found = details(outcome.verdict) if outcome.verdict is not None else ()
    first = f"{printable(outcome.exercise.name)}: {_headline(outcome)}"
    return "\n".join([first, *found, *stderr_lines(outcome)])


def _headline(outcome: Outcome) -> str:
    if outcome.verdict is not None:
        return headline(outcome.verdict)
    return f"FAIL: {outcome.run.fault}. {printable(outcome.run.problem)}"


def bug_record(bug: Bug) -> dict[str, Any]:
    record = finding_record(bug.finding) | {"scenes": [o.exercise.name for o in bug.scenes]}
    if bug.rule:
        before, after = (each.text for each in bug.pair)
        record |= {"status": bug.rule.status, "says": bug.rule.rule.says, "ties": list(bug.ties)}
        record |= {"before": before if bug.before else None, "after": after}
    return record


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
        "rules": [rule_record(own) for own in result.rules],
    }


def junit_text(result: Result) -> str:
    outcomes, held = result.outcomes, [own for own in result.rules if not own.fails]
    totals = {
        "tests": str(len(outcomes) + len(held)),
        "failures": str(len(outcomes) - result.passed),
        "errors": "0",
        "skipped": str(sum(own.status != HOLDS for own in held)),
        "time": f"{sum(outcome.run.seconds for outcome in outcomes):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", {"name": "purert", **totals})
    for own in held:
        case = SubElement(
            suite, "testcase", classname="purert.rules", name=f"rules/{own.format}/{own.rule.id}"
        )
        if own.status != HOLDS:
            SubElement(case, "skipped", message=status_of(own))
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
    result: Result,
    captions: Mapping[str, str] = _NONE,
    prefix: str = "scene",
    in_full: bool = True,
    points: Mapping[str, str] = _NONE,
    lost: Mapping[str, str] = _NONE,
) -> Iterator[str]:
    """The bugs, a card for each scene, and the failures: all of them, or one for each bug."""
    yield from (
        experiment_section(bug, prefix, lost.get(bug.rule.rule.id, ""))
        for bug in result.bugs
        if bug.rule
    )
    result = evolve(
        result,
        outcomes=tuple(result.scenes),
        bugs=tuple(b for b in result.bugs if not b.rule),
    )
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
            f"{safe(finding.evidence)} {safe(finding.advice)}</li>"
        )
    yield (
        "</ol>"
        + "".join(f"<p>{safe(line)}</p>" for line in remarks(result))
        + '<div class="cards">'
    )
    for outcome in result.outcomes:
        exercise, verdict = outcome.exercise, outcome.verdict
        marking = None if verdict is None else verdict.marking
        thumbnail = (
            picture(marking.got, exercise.name, small=True)
            if marking
            else '<div class="blank"></div>'
        )
        link = f' href="#{anchors[id(outcome)]}"' if id(outcome) in anchors else ""
        caption = captions.get(exercise.name) or label(outcome, result) or "pass"
        state = "pass" if outcome.passed else "fail"
        yield (
            f'<a class="card {state}"{link}>{thumbnail}<b>{safe(caption)}</b>'
            f"{safe(exercise.name)}<br>{safe(exercise.feature)}</a>"
        )
    yield "</div>"
    for outcome in (outcome for outcome in result.outcomes if id(outcome) in anchors):
        body = "" if outcome.verdict is None else verdict_body(outcome.verdict, in_full)
        body += preformatted(stderr_lines(outcome))
        yield section(outcome.exercise.name, False, _headline(outcome), body, anchors[id(outcome)])
    yield ladder_table(result.rules, prefix, points)
