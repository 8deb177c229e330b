"""`purert test` finds bugs by experiment."""

import json
import re
import sys

import pytest

from purert import check
from purert.conformance.claims import claimed, claims_of, needs_of, rules_for
from purert.conventions import CONVENTIONS
from purert.pipelines import pipeline_for
from purert.scene_parser import FORMATS
from tests.support import mutants, path_bugs
from tests.support.corpus import ROOT
from tests.support.experiments import examined, pointed_at, with_bugs, with_changes
from tests.support.mutants import needs_cc
from tests.support.planted import BUGS, PROGRAMS, REPORTED

pytestmark = needs_cc
NO_ATTENUATION = ('ON("attenuation") fade = of(n);', "")


def statuses(result):
    return {each.rule.id: each.status for each in result.rules}


@pytest.mark.parametrize("format", FORMATS)
def test_a_rule_comes_after_what_it_needs(format):
    rules, stages = rules_for(format), pipeline_for(format).ladder.stages_for(FORMATS[format])
    order = list(rules)
    for id, rule in rules.items():
        assert all(order.index(need) < order.index(id) for need in needs_of(rule, rules))
        assert rule.stage in stages


def test_every_word_that_is_asked_of_a_format_is_in_some_vocabulary():
    ladders = {pipeline_for(format).ladder for format in FORMATS}
    askers = (asker for each in ladders for asker in (*each.rules, *each.net.options.values()))
    asked = {word for asker in askers for word in asker.when}
    asked |= {
        need for each in CONVENTIONS.values() for need in (each.needs, *each.word_needs.values())
    }
    assert asked - {None} <= set().union(*(format.vocabulary for format in FORMATS.values()))


@pytest.mark.parametrize("format", ["scn", "rt2", "cli", "cli-2016", "nff", "ucsd"])
def test_every_keyword_stands_in_some_scene(format, purert_command, folder, monkeypatch):
    monkeypatch.setattr("purert.conformance.netting.MOST_SCENES", 0)
    everything = ",".join(rules_for(format))
    purert_command("rules", "--format", format, "--implements", everything, "--write", "all")
    text = "\n".join(path.read_text() for path in folder.glob("all/*"))
    assert set(FORMATS[format].keywords) <= set(re.findall(r"(?m)^\s*(\w+)", text))


@pytest.mark.parametrize("format", ["rt2", "cli", "ucsd", "illinois"])
def test_a_right_program_holds_every_rule(format):
    result = with_changes(format, [])
    assert result.is_right and set(statuses(result).values()) - {"skipped"} == {"holds"}


@pytest.mark.parametrize("name", REPORTED)
def test_a_reported_bug_is_one_true_finding(name):
    format, rules, pieces, _ = REPORTED[name]
    (bug,) = with_changes(format, list(zip(pieces[::2], pieces[1::2], strict=True))).bugs
    assert {rules_for(format)[id].stage for id in rules.split()} >= {bug.finding.stage}
    assert ("seems to ignore" in bug.finding.evidence) == (name == "forward-ignored")


@pytest.mark.parametrize("letter", "d")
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
        ("ucsd", "exponent-dropped", "parsing", None),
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
        found = with_bugs(format, [bug], implements=BUGS[bug].rules.split()).bugs[0]
        return pointed_at(found, [bug]), found.finding.stage, found.finding.cause

    pointed, own_stage, own_cause = first(format, bug)
    assert (pointed, own_stage) == ([bug], stage) and cause in (None, own_cause)


@pytest.mark.parametrize(
    ("format", "words", "old", "new", "rule"),
    [
        ("ucsd", "core", "k->kd.z * arriving.z", "k->kd.z + arriving.z", "black-surface"),
        ("scn", "core plane", "half - width / 2.0", "half + width / 2.0", "eye-ray"),
        ("illinois", "core plane", "half - width / 2.0", "half - width", "eye-ray"),
        ("ucsd", "core", "(-b + sqrt(disc)) / (2.0 * a)", "(-b + sqrt(disc)) / a", "far-side"),
        ("rt2", "core", "n = times(-1.0, n)", "n = times(-0.5, n)", "inner-normal"),
        ("ucsd", "core", "share.x * through.x", "share.x * o.x", "shadow-anywhere"),
        ("cli", "core translate", "out = sub(moved(", "out = add(moved(", "moved-normal"),
    ],
)
def test_a_bug_that_spares_the_middle_of_a_lit_sphere_is_still_one_finding(
    format, words, old, new, rule
):
    (bug,) = with_changes(format, [(old, new)], implements=words.split()).bugs
    assert bug.finding.rule == rule


def test_a_lost_channel_is_not_blamed_on_the_normal():
    found = with_bugs("ucsd", ["no-red"], implements=["diffuse", "highlight", "mirror"]).bugs
    assert found[0].finding.rule == "diffuse" and not any(
        "normal" in b.finding.stages for b in found
    )


def test_what_is_absent_is_missing_and_vouches_for_nothing():
    """An ignored bulb leaves the surface as black as its shadow would."""
    absent = ["no-bulbs", "no-shadows", "no-triangles"]
    result = with_bugs("illinois", absent, implements=["core", "bulb", "triangle"])
    found = {bug.finding.rule: bug.rule.status for bug in result.bugs}
    assert found == dict.fromkeys(("triangle", "point-light", "shadow"), "missing")


def test_a_convention_that_mends_one_rule_by_chance_is_dropped_when_it_breaks_another():
    """With this seed, acne darkens the ball just as a gamma of 1 would."""
    result = with_changes("weekend", path_bugs.BUGS["acne"][1], seed=710, implements=["metal"])
    assert [bug.finding.rule for bug in result.bugs] == ["no-acne"] and not result.accepted


def test_lights_that_add_nothing_get_no_name(c_program):
    """A reversed light would give the same black, but so would many other faults."""
    program = c_program("ucsd", "    return share;", "    return grey(0);")
    bugs = examined(program, "ucsd", implements=["diffuse"])[0].bugs
    assert [bug.finding.cause for bug in bugs] == [None]
    scene = ROOT / "scenes" / "scn" / "26-everything.scn"
    picture = mutants.picture(program, "scn", scene, (48, 36))
    (finding,) = check(scene, picture, size=(48, 36), jobs=1).findings
    assert finding.cause is None and "shadow" in finding.stages


@pytest.mark.parametrize(
    ("format", "seed", "epsilon"), [("rt2", 308, 0.01), ("illinois", 310, 1e-6)]
)
def test_a_large_offset_or_a_low_sun_is_no_bug(format, seed, epsilon, c_program):
    told = (("epsilon", epsilon),)
    result, _ = examined(c_program(format), format, seed, ["core", "mirror"], told, str(epsilon))
    assert result.is_right


def test_single_precision_is_no_bug_in_a_mesh():
    single = [("#include <string.h>", "#include <string.h>\n#define double float")]
    result = with_changes("illinois", single, seed=623, implements=["mesh"], more="0.001")
    assert result.is_right and "blocked" not in statuses(result).values()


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


def test_the_example_tracer_reads_the_rules_scenes(purert_command):
    command = f'"{sys.executable}" -S "{ROOT / "examples" / "own_tracer.py"}" {{scene}} {{out}}'
    flags = ("--format", "json", "--implements", "sphere")
    status, text, _ = purert_command("test", "--run", command, *flags)
    assert (status, text[:4]) == (0, "PASS")
