"""The C stand-ins, and bugs planted in them by rule, so that nobody has chosen them."""

import re
import shutil
import subprocess
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import pytest

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
# The order in which mutants are dealt out.
STAGES = (
    "camera", "framing", "geometry", "hiding", "coverage", "depth", "normal", "ambient", "diffuse",
    "lights", "highlight", "shadow", "reflection", "refraction", "output", "parsing",
)  # fmt: skip
HERE = Path(__file__).parent

SWAPS = {
    " + ": [" - ", " * "],
    " - ": [" + "],
    " * ": [" + ", " / "],
    " / ": [" * "],
    " < ": [" > ", " <= "],
    " > ": [" < "],
    " <= ": [" >= ", " < "],
    " && ": [" || "],
    " || ": [" && "],
    "add(": ["sub("],
    "sub(": ["add("],
    "fmin(": ["fmax("],
    "fmax(": ["fmin("],
    "sin(": ["cos("],
    "cos(": ["sin("],
    "tan(": ["sin("],
    "unit(": ["("],
    "sqrt(": ["("],
    "rad(": ["("],
    "ceil(": ["floor("],
    "-dot(": ["dot("],
    "width": ["height"],
    "height": ["width"],
}


class Mutant(NamedTuple):
    stage: str  # that of the function that it lies in; empty in a parser, or in the main loops
    kind: str
    line: int
    text: str


def source_for(format):
    own = {"triangles": "rasteriser.c", "weekend": "path_tracer.c", "illinois-raster": "gpu.c"}
    return (HERE / own.get(format, "tracer.c")).read_text()


def compiled(format, folder, mutant=None):
    """The program's path, or None if the mutant is no C."""
    lines = source_for(format).split("\n")
    if mutant:
        lines[mutant.line] = mutant.text
    return _built(lines, folder)


def rewritten(format, folder, changes):
    """The program with some pieces of its source, each of which stands once, replaced by others."""
    source = source_for(format)
    for old, new in changes:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return _built([source], folder)


def _built(lines, folder):
    program = Path(folder, "renderer")
    command = ["cc", "-w", "-O1", "-x", "c", "-", "-o", program, "-lm"]
    built = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True)
    return None if built.returncode else program


def _changes(line, names):
    """Each kind of change to a line, and the line after it."""

    def replaced(kind, pattern, options):
        for match in re.finditer(pattern, line):
            for option in options(match):
                yield kind, line[: match.start()] + option + line[match.end() :]

    for old, new in SWAPS.items():
        start = r"(?<!\w)" if old[0].isalpha() else ""
        yield from replaced("operator", start + re.escape(old), lambda _, new=new: new)
    yield from replaced("index", r"(?<=[.>])[xyz]\b", lambda m: set("xyz") - {m[0]})
    yield from replaced("index", r"(?<=\[)\d(?=\])", lambda m: {str(int(m[0]) + 1), "0"} - {m[0]})
    yield from replaced(
        "index", r"(?<=[nf] \+ )\d+|(?<=\[)\d\d(?=\])", lambda m: [str(int(m[0]) - 1), "0"]
    )
    yield from replaced("index", r"(?<=int [ik] = )0", lambda _: ["1"])
    yield from replaced(
        "constant",
        r"(?<![\w.])\d+\.\d+\b",
        lambda m: [str(2 * float(m[0]) or 0.3), str(float(m[0]) / 2 or -0.3)],
    )
    yield from replaced(
        "constant",
        r"(?<== )(?:shine|power|radius|d)(?=;)|(?<=rad\()\w+",
        lambda m: [f"(int){m[0]}"],
    )
    yield from replaced(
        "variable", r"(?<=k->)k[adsrt]", lambda m: {"ka", "kd", "ks", "kr"} - {m[0]}
    )
    for group in names:
        pattern = r"(?<![\w.>])(?<!double )(?<!V )(?:" + "|".join(group) + r")\b(?!\()"
        yield from (
            replaced("variable", pattern, lambda m, group=group: set(group) - {m[0]})
            if group
            else ()
        )
    if re.match(r"\s+(?!return|double |int |V |M |Hit |Thing |Light )\S.*;$", line):
        yield "statement", ""


def _bodies(format):
    """Each function's stage, its text, and its numbered lines."""
    source = source_for(format)
    for function in re.finditer(
        r"^(?:static )?\w+ ([a-z]+)\w*\(.*\{\n(?: .*\n)+\}", source, re.MULTILINE
    ):
        first = source.count("\n", 0, function.start())
        lines = list(enumerate(function[0].split("\n"), first))[1:]
        yield function[1] if function[1] in STAGES else "", function[0], lines


def mutants(format):
    """Every mutant of a stand-in, in one order."""
    found = []
    for stage, text, lines in _bodies(format):
        names = [re.findall(rf"\b{kind} (\w+)\b(?![(\[])", text) for kind in ("double", "V")]
        for number, line in lines:
            changes = sorted(set(_changes(line, names)))
            found += [Mutant(stage, kind, number, changed) for kind, changed in changes]
    return found


def shuffled(format, seed):
    """A list of mutants for each stage, so that no stage counts more for having more code.

    Seeds from 100 on draw from one half of the mutants, and the lower ones from the other half.
    """
    every = [m for m in mutants(format) if crc32(m.text.encode()) % 2 == (seed >= 100)]
    Random(f"{format} {seed}").shuffle(every)
    by_stage = [[m for m in every if m.stage == stage] for stage in STAGES]
    return [own for own in by_stage if own]


def lines_reached(format, folder, scenes):
    """The numbers of the lines that run for any of some pairs of a scene and a size."""
    lines = source_for(format).split("\n")
    unmarked = set()
    for number, line in (pair for _, _, body in _bodies(format) for pair in body):
        if line.strip().startswith(("else", "}")):
            unmarked.add(number)
        else:
            lines[number] = f'{{ static int seen; if (!seen++) puts("{number}"); }} {line}'
    program = _built(lines, folder)
    return unmarked | {
        int(number)
        for scene, size in scenes
        for number in subprocess.check_output(
            [program, format, scene, Path(folder, "out.ppm"), *map(str, size)]
        ).split()
    }


def picture(program, format, scene, size, epsilon=None, folder=None):
    """The bytes that it draws; empty if it crashes, hangs or writes elsewhere."""
    out = (folder or Path(program).parent) / "out.ppm"
    out.unlink(missing_ok=True)
    command = [program, format, scene, out, *map(str, size), *([str(epsilon)] if epsilon else [])]
    try:
        ended = subprocess.run(command, cwd=out.parent, capture_output=True, timeout=2).returncode
    except subprocess.TimeoutExpired:
        return b""
    return out.read_bytes() if ended == 0 and out.exists() else b""
