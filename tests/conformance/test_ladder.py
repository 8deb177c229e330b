"""`purert test` finds bugs by experiment."""

import json
import re
import sys

import pytest
from purert.rules.kit import CARRIERS
from purert.rules.ladder import claimed, needed_by, rules_for

from purert.conformance.claims import claims_of
from purert.scene_parser import FORMATS
from tests.support.corpus import ROOT
from tests.support.experiments import examined, pointed_at, syllabus, with_bugs
from tests.support.mutants import needs_cc
from tests.support.planted import BUGS, PROGRAMS

pytestmark = needs_cc
NO_ATTENUATION = ('ON("attenuation") fade = of(n);', "")


def statuses(result):
    return {rung.rule.id: rung.status for rung in result.rungs}


@pytest.mark.parametrize("format", FORMATS)
def test_a_rule_comes_after_what_it_needs(format):
    rules = {rule.id: rule for rule in rules_for(format)}
    order = list(rules)
    assert len(rules) == len(rules_for(format))
    for id, rule in rules.items():
        assert all(order.index(need) < order.index(id) for need in needed_by(rule, rules))
        assert rule.stage in FORMATS[format].stages()


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("json", "triangles")])
def test_every_keyword_stands_in_some_probe(format):
    def unused(format):
        probes, ids = syllabus(format).probes, {rule.id for rule in rules_for(format)}
        standing = dict.fromkeys(ids & set(CARRIERS), "holds")
        text = "\n".join(
            probe.after.text
            for rule in rules_for(format)
            for cell in rule.experiment.cells
            if all(id in ids or id not in CARRIERS for id in cell)
            for probe in probes.of(rule, cell, standing, False, {})
        )
        others = (*FORMATS[format].synonyms.values(), *FORMATS[format].when_textured.values())
        used = {*re.findall(r"(?m)^\s*(\w+)", text), *others}
        return set(FORMATS[format].keywords) - used

    assert unused(format) == set()


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("json", "nff")])
def test_a_right_program_holds_every_rule(format, c_program):
    programs = {name: c_program(name) for name in FORMATS}

    def sat(format):
        result, runs = examined(programs[format], format)
        return (
            result.is_right,
            {r.status for r in result.rungs if not r.rule.optional},
            len(result.not_run),
            runs,
        )

    is_right, seen, not_run, runs = sat(format)
    assert is_right and seen - {"skipped"} == {"holds"} and not not_run and runs <= 200


@pytest.mark.parametrize("letter", "adhjl")
def test_each_finding_for_a_real_program_is_true_and_none_is_left_out(letter):
    def misses(letter):
        format, names = PROGRAMS[letter][0], PROGRAMS[letter][1].split()
        result = with_bugs(format, names)
        found = {name for bug in result.bugs for name in pointed_at(bug, names)}
        blocked = {id for id, status in statuses(result).items() if status == "blocked"}
        unseen = [n for n in names if n not in found and BUGS[n].rules]
        false = [bug.finding.rule for bug in result.bugs if not pointed_at(bug, names)]
        return false, [n for n in unseen if not blocked & set(BUGS[n].rules.split())]

    assert misses(letter) == ([], [])


@pytest.mark.parametrize(
    ("format", "bug", "stage", "cause"),
    [
        ("scn", "exponent-dropped", "parsing", None),
        ("cli", "time-in-object-space", "geometry", None),
        ("scn", "normal-of-last-hit", "normal", None),
        ("scn", "gaps-between-tiles", "output", None),
        ("scn", "last-material", "parsing", "last-material"),
        ("ucsd", "default-ambient-zero", "ambient", "default-ambient-zero"),
        ("ucsd", "suns-fade", "lights", "directional-light-fades"),
        ("illinois", "plane-normal-as-unit", "geometry", "plane-normal-not-unit"),
        ("illinois", "clamp-before-exposure", "output", "clamp-before-exposure"),
    ],
)
def test_common_bugs_come_first_and_by_name(format, bug, stage, cause):
    def first(format, bug):
        found = with_bugs(format, [bug]).bugs[0]
        return pointed_at(found, [bug]), found.finding.stage, found.finding.cause

    pointed, own_stage, own_cause = first(format, bug)
    assert (pointed, own_stage) == ([bug], stage) and cause in (None, own_cause)


@pytest.mark.parametrize(
    ("format", "seed", "epsilon"), [("rt2", 308, 0.01), ("illinois", 310, 1e-6)]
)
def test_a_large_offset_or_a_low_sun_is_no_bug(format, seed, epsilon, c_program):
    told = (("epsilon", epsilon),)
    result, _ = examined(
        c_program(format), format, seed, ["core", "mirror"], told, str(epsilon), False
    )
    assert result.is_right


def test_an_ignored_command_is_missing_and_shown_with_its_sums(purert_command, c_command, folder):
    run = ("test", "--format", "ucsd", "--run", c_command("ucsd", *NO_ATTENUATION))
    status, text, _ = purert_command(*run, "--implements", "attenuation,distant", "--keep", "kept")
    words = " ".join(text.split())
    assert status == 1 and "seems to ignore `attenuation`" in words
    colour, cosine, divisor, share, level = map(
        float, re.search(r"be (\S+) × (\S+) ÷ (\S+) = (\S+), or (\d+)", words).groups()
    )
    assert colour * cosine / divisor == pytest.approx(share, abs=0.01)
    assert level == pytest.approx(255 * share, abs=2)
    assert "blocked by attenuation: suns-do-not-fade" in text
    before, after = (
        folder.joinpath(f"kept/attenuation-{w}.test").read_text() for w in ("before", "after")
    )
    assert [line.split()[0] for line in set(after.splitlines()) - set(before.splitlines())] == [
        "attenuation"
    ]


def test_the_json_has_each_rule_and_the_rule_of_each_finding(purert_command, c_command):
    command = c_command("scn", "    return share;", "    return grey(1);")
    flags = ("--format", "scn", "--implements", "core", "--json")
    record = json.loads(purert_command("test", "--run", command, *flags)[1])
    rules = {rule["id"]: rule["status"] for rule in record["rules"]}
    assert [(f["rule"], f["stage"]) for f in record["findings"]] == [("shadow", "shadow")]
    wanted = {
        "diffuse": "holds",
        "shadow": "missing",
        "past-the-light": "blocked",
        "mirror": "skipped",
    }
    assert wanted.items() <= rules.items()


def test_the_core_of_illinois_needs_only_spheres_and_one_sun(purert_command, folder):
    purert_command("rules", "--format", "illinois", "--implements", "core", "--write", "core")
    texts = [path.read_text() for path in folder.glob("core/*.txt")]
    assert {word for text in texts for word in re.findall(r"(?m)^\s*([a-z]+)", text)} == {
        *("png", "color", "sphere", "sun")
    }
    assert max(text.count("sun") for text in texts) == 1 and list(
        folder.glob("core/*-shadow-1-after*")
    )


def test_another_seed_gives_other_numbers(purert_command, folder):
    for name, seed in (("a", 0), ("b", 0), ("c", 1)):
        purert_command(
            "rules", "--format=scn", "--implements=diffuse", "--write", name, "--seed", seed
        )
    a, b, c = (next(folder.glob(f"{name}/*-diffuse-1-after.scn")).read_text() for name in "abc")
    assert a == b != c


def test_a_list_of_electives_is_read_as_students_write_it(folder):
    (folder / "implemented.txt").write_bytes(
        b"\xef\xbb\xbfPlane \t\r\n\r\nmpray_shine1.txt\r\nshadow-suns\nfoo"
    )
    claims = claims_of(["implemented.txt"], folder, "illinois")
    assert (
        claims.words == ("core", "plane", "reflect", "suns")
        and "implemented.txt:5" in claims.remarks[0]
    )
    rules = claimed("illinois", claims.words)
    assert {"plane-mirror", "two-lights"} <= rules and not {"triangle", "glass", "eye"} & rules


def test_an_unknown_word_is_refused_with_the_nearest(purert_command):
    status, _, errors = purert_command("rules", "--format", "scn", "--implements", "miror")
    assert status == 2 and "mirror" in errors


def test_the_example_tracer_passes_as_its_page_says(purert_command):
    command = f'"{sys.executable}" -S "{ROOT / "examples" / "own_tracer.py"}" {{scene}} {{out}}'
    flags = ("--format", "json", "--implements", "core,plane,highlight,mirror,camera")
    status, text, _ = purert_command("test", "--run", command, *flags)
    assert status == 0 and "highlight-in-mirror" in text.partition("skipped")[0]
