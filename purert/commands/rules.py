"""`purert rules --format F`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import DONE
from purert.commands.assignment import (
    add_rule_choice,
    own_claims,
    pair_of,
    seed_of,
    write_scenes,
)
from purert.commands.options import scene_command, settings_of
from purert.conformance.claims import claimed
from purert.conformance.netting import netting_for
from purert.conformance.pairs import ScenePair
from purert.conformance.plan import cells_of
from purert.conformance.trials import Trials
from purert.engine.combining import pairs_of
from purert.errors import PurertError
from purert.rules.rule import Rule
from purert.rules.setup import PAINTS, PARTS
from purert.rules.sources import readings_of, source_of
from purert.scene_parser import FORMATS
from purert.verdict.terms import Terms


def parser() -> ArgumentParser:
    parser = scene_command(
        "rules", "List a format's rules, in the order in which to build a renderer."
    )
    parser.usage = "purert rules --format F [--write DIR] [flags]"
    parser.add_argument("--write", metavar="DIR", help="write each rule's scenes into this folder")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")
    add_rule_choice(parser)
    return parser


def run(options: Namespace) -> int:
    settings = settings_of(options)
    if settings.format is None:
        raise PurertError(f"rules needs --format; expected one of {', '.join(FORMATS)}")
    wanted = claimed(settings.format, own_claims(options, settings.format).words)
    trials = Trials(settings, seed_of(options), Terms())
    rules, format = [rule for id, rule in trials.rules.items() if id in wanted], trials.format
    if options.write:
        write_scenes(Path(options.write), _scenes(trials, rules), options)
    records = [
        {
            "id": rule.id,
            "stage": rule.stage,
            "says": rule.says,
            "needs": rule.needs,
            "source": source_of(rule.id, format),
            "open": readings_of(rule.id, format),
        }
        for rule in rules
    ]
    if options.json:
        print(json.dumps(records))
        return DONE
    width = max(len(rule.id) for rule in rules)
    for number, rule in enumerate(rules, 1):
        source, readings = source_of(rule.id, format), readings_of(rule.id, format)
        others = f" Left open: {', '.join(readings)}." * bool(readings)
        print(
            f"{number:>3}  {rule.id:<{width}}  {rule.stage:<10}  {source:<7}  {rule.says}{others}"
        )
    netting = netting_for(trials, wanted, {})
    covered = sum(map(len, netting.scenes.values()))
    print(
        f"The features that these rules allow make {len(pairs_of(netting.dimensions)):,} pairs. "
        f"The net shows {covered:,} of them, in {len(netting.scenes)} scenes."
    )
    return DONE


def _scenes(trials: Trials, rules: list[Rule]) -> dict[str, bytes]:
    """As a program would get them that has passed all that went before."""
    asked, scenes = [rule.id for rule in rules], dict[str, bytes]()
    paint = next((each for each in PAINTS if each in asked), PAINTS[-1])
    works = PARTS.intersection(asked) | {f"shown-{paint}"}
    for number, rule in enumerate(rules, 1):
        cells = cells_of(rule.experiment, trials, asked)
        cell = next((cell for cell in cells if rule.id in cell), ())
        for count, pair in enumerate(trials.of(rule.experiment, cell, asked, works, {}).pairs, 1):
            assert isinstance(pair, ScenePair)
            scenes |= pair_of((pair.before, pair.after), f"{number:02}-{rule.id}-{count}")
    return scenes
