"""Findings as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from purert.reports.words import printable, wrapped
from purert.verdict.findings import Finding, on_lines


def title(finding: Finding) -> str:
    return f"{finding.stage}: {finding.cause}" if finding.cause else finding.stage


def finding_lines(finding: Finding, indent: int) -> Iterator[str]:
    """The evidence, and then what to look at."""
    yield from wrapped(printable(finding.evidence), indent)
    if finding.lines and "line" not in finding.evidence:
        yield from wrapped(f"It concerns {on_lines(finding.lines)} of the scene.", indent)
    if finding.suspects:
        hint = "" if finding.rule or finding.cause else " `purert test` can narrow it down."
        yield from wrapped(f"It could also lie in: {', '.join(finding.suspects)}.{hint}", indent)
    yield from wrapped(printable(finding.advice), indent)


def finding_record(finding: Finding) -> dict[str, Any]:
    return {
        "stage": finding.stage,
        "cause": finding.cause,
        "evidence": finding.evidence,
        "lines": list(finding.lines),
        "rule": finding.rule,
        "stages": list(finding.stages),
        "advice": finding.advice,
    }
