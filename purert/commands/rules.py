"""`purert rules --format F`"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from purert.commands import DONE
from purert.commands.options import scene_command, settings_of
from purert.commands.syllabus import (
    add_rule_choice,
    own_claims,
    pair_of,
    seed_of,
    write_scenes,
)
from purert.conformance.probes import Probes
from purert.conformance.rungs import HOLDS
from purert.errors import PurertError
from purert.rules.kit import CARRIERS, moving
from purert.rules.ladder import RULE_IDS, claimed, rules_for
from purert.rules.sources import readings_of, source_of
from purert.scene_parser import FORMATS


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
    rules = [rule for rule in rules_for(settings.format) if rule.id in wanted]
    if options.write:
        probes = Probes(settings, seed_of(options))
        standing = {id: HOLDS for id in CARRIERS if id in wanted}
        scenes: dict[str, bytes] = {}
        for number, rule in enumerate(rules, 1):
            usable = (
                c
                for c in rule.experiment.cells
                if all(id in wanted or id not in RULE_IDS for id in c)
            )
            cell = next((cell for cell in usable if rule.id in cell), ())
            for count, probe in enumerate(
                probes.of(rule, cell, standing, False, moving(settings.conventions, probes.format)),
                1,
            ):
                scenes |= pair_of(probe, f"{number:02}-{rule.id}-{count}")
        write_scenes(Path(options.write), scenes, options)
    format = FORMATS[settings.format]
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
    return DONE
