"""What is known of one rule, for one program."""

from attrs import Factory, field, frozen

from purert.conformance.probes import Probe
from purert.rules.rule import Rule
from purert.verdict.choices import Choices

HOLDS, BROKEN, MISSING, BLOCKED, SKIPPED = "holds", "broken", "missing", "blocked", "skipped"
NOT_ASKED, NO_ALPHA = "not asked for", "this kind of file holds no alpha"


@frozen
class Rung:
    rule: Rule
    status: str
    by: str = ""  # the rule that blocks it, or why it is skipped
    probes: tuple[Probe, ...] = field(
        default=(), repr=False
    )  # if it fails; first, one that shows it
    ties: tuple[Rule, ...] = ()  # other rules that would fail the very same probes
    choices: Choices = Factory(dict)  # the conventions under which it would hold
    format: str = ""

    @property
    def fails(self) -> bool:
        return self.status in (BROKEN, MISSING)
