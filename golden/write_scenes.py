"""Write the scenes of `sketches.txt` in each format, and enter them in the manifest.

A sketch is a heading, `= name | formats | what it tests`, and then lines of these:

    size W H, fov DEGREES, depth N, bg R G B      kept by the formats that can say them
    view EYE TARGET UP, zoom                      a camera of its own; `zoom` insists on the fov
    flat                                          each object shows its own colour, unshaded
    light XYZ RGB                                 a point light or, in illinois, a sun
    lamp XYZ RGB, sun XYZ RGB                     always a point light; always a distant one
    spot XYZ RGB DIRECTION EXPONENT CUTOFF
    look RGB [ambient RGB] [gloss RGB SHINE] [mirror SHARE] [glass SHARE INDEX]
    ball XYZ R, tri XYZ XYZ XYZ, plane A B C D, floor Y, cylinder R X Z YMIN YMAX
    push, pop, translate XYZ, scale XYZ, rotate DEGREES AXIS
    FORMAT LINE                                   a line in that format's own words

A format that lacks something that a sketch needs does not get the sketch; `?` marks a line, or a
part of a look, that it may do without. Run `rewrite.py` afterwards, to draw the pictures.
"""

import json
import re
from contextlib import suppress
from math import dist, hypot, radians, tan
from pathlib import Path
from typing import ClassVar

from purert.scene_parser import FORMATS, Document, Statement, write_document
from purert.scene_parser.cli_dialects import DIALECTS

ROOT = Path(__file__).parents[1]
COURSES = ("cli-2014", "cli-2016", "cli-2017", "cli-2018", "ucsd", "illinois")
FIRST_NUMBERS = {"scn": 27, "rt2": 29, "cli": 33}  # the scenes before these have no sketch
MIDDLE = (0.0, 0.0, -5.0)  # of every sketch
NO_COLOUR = [0.0, 0.0, 0.0]


class LackingError(Exception):
    pass


class Writer:
    """A method for each word of a sketch that a format can express."""

    parts: ClassVar = ("ambient",)  # of a look
    default_size = (80, 60)

    def __init__(self, format, name):
        self.format, self.name, self.body = format, name, []
        self.given = {"size": self.default_size, "fov": [60.0], "bg": NO_COLOUR, "depth": None}
        self.is_flat = False

    def add(self, keyword, *numbers, text=""):
        self.body.append(Statement(keyword, tuple(round(n, 4) + 0.0 for n in numbers), text))

    def read(self, line):
        word, *rest = line.split()
        if word.startswith("?"):
            with suppress(LackingError):
                self.read(line[1:])
        elif word in FORMATS:
            self.add(rest[0], *map(float, rest[1:]))
        elif word in self.given:
            self.given[word] = list(map(float, rest))
        elif word == "look":
            self.look(self.parsed_look(line))
        elif method := getattr(self, word, None):
            method(*map(float, rest))
        else:
            raise LackingError

    def parsed_look(self, line):
        look = {}
        for optional, part, numbers in re.findall(r"(\??)([a-z]+)([^a-z?]+)", line):
            if part in ("look", *self.parts):
                look[part] = list(map(float, numbers.split()))
            elif not optional and part != "ambient":
                raise LackingError
        if self.is_flat and "ambient" in self.parts:
            return {"look": NO_COLOUR, "ambient": look["look"]}
        return look

    def flat(self):
        self.is_flat = True

    def zoom(self):
        pass

    def lamp(self, *numbers):
        self.light(*numbers)

    def floor(self, y):
        self.tri(-9, y, -1.5, 9, y, -1.5, 9, y, -12)
        self.tri(-9, y, -1.5, 9, y, -12, -9, y, -12)

    def document(self):
        body, self.body = self.body, []
        self.head(self.given["size"], *self.given["fov"], self.given["depth"], body)
        return Document(self.format, (*self.body, *body, *self.foot()))

    def foot(self):
        return []


class Scn(Writer):
    """Its eye is at z = -1 and looks along +z."""

    parts: ClassVar = ("ambient", "mirror")

    def head(self, size, fov, depth, body):
        self.add("file", text=f"{self.name}.ppm")
        self.add("depth", *(depth or [0]))
        self.add("fov", fov)
        self.add("size", *size)
        is_lit = any(statement.keyword == "light" for statement in body)
        self.add("ambient", *((0.19, 0.13, 0.16) if is_lit else (0.43, 0.38, 0.35)))

    def look(self, look):
        diffuse = min(1.0, max(look["look"]) + 0.08)
        self.surface = [
            diffuse,
            *look.get("mirror", [0]),
            *(round(c / diffuse, 2) for c in look["look"]),
        ]

    def light(self, x, y, z, *colour):
        self.add("light", x, y, -z - 1, *colour)

    def ball(self, x, y, z, radius):
        self.add("sphere", x, y, -z - 1, radius, *self.surface)

    def plane(self, a, b, c, d):
        self.add("plane", round((c - d) / hypot(a, b, c), 2), a, b, -c, *self.surface)

    def floor(self, y):
        self.add("plane", y, 0, 1, 0, *self.surface)
        self.add("plane", -12.5, 0, 0, -1, *self.surface)  # a wall hides the horizon


class Rt2(Writer):
    parts: ClassVar = ("gloss", "mirror", "glass")

    def head(self, size, fov, depth, body):
        self.add("RESOLUTION", *size)
        self.add("FIELD_OF_VIEW", fov)
        self.add("BACKGROUND", *self.given["bg"])
        self.add("MAX_BOUNCES", *(depth or [0]))

    def look(self, look):
        def split(colour):
            weight = min(1.0, max(colour) + 0.08)
            return [*(round(c / weight, 2) for c in colour), weight]

        *gloss, shine = look.get("gloss", [*NO_COLOUR, 1])
        share, index = look.get("glass", [0, 1])
        specular = split(gloss) if any(gloss) else [1, 1, 1, 0]
        self.surface = [*split(look["look"]), *specular, shine, 0.93, 0.81, 0.72, share, index]

    def light(self, *numbers):
        self.spot(*numbers, *(to - at for to, at in zip(MIDDLE, numbers, strict=False)), 0, 360)

    def spot(self, *numbers):
        self.add("LIGHT", *numbers[:3], *numbers[6:9], *numbers[3:6], *numbers[9:])

    def ball(self, *numbers):
        self.add("SPHERE", *numbers, *self.surface)

    def floor(self, y):
        self.ball(0, y - 14, -5, 14)


class Cli(Writer):
    def __init__(self, format, name):
        self.commands = DIALECTS[format].commands
        self.default_size = (
            (80, 60) if format == "cli" else (72, 72)
        )  # the later courses' are square
        super().__init__(format, name)
        fields = {f.name for layouts in self.commands.values() for fs in layouts for f in fs}
        optional = {"gloss": "shine", "mirror": "Refl", "glass": "Trans"}
        self.parts = ("ambient", *(part for part, field in optional.items() if field in fields))

    def read(self, line):
        word, *rest = line.split()
        if word in ("push", "pop", "translate", "scale", "rotate", "cylinder"):
            if word not in self.commands:
                raise LackingError
            self.add(word, *map(float, rest))
        else:
            super().read(line)

    def command(self, keywords, names, numbers):
        keyword = next(word for word in keywords.split() if word in self.commands)
        values = dict(zip(names, numbers, strict=True))
        self.add(keyword, *(values[field.name] for field in self.commands[keyword][-1]))

    def head(self, size, fov, depth, body):
        self.add("fov", fov)
        self.command("bg background", ("red", "green", "blue"), self.given["bg"])

    def foot(self):
        return [Statement("write", text=self.name + (".ppm" if self.format == "cli" else ".png"))]

    def look(self, look):
        names = [f"{k} {c}" for k in ("Ka", "Kd", "Ks") for c in ("red", "green", "blue")]
        numbers = [*look["ambient"], *look["look"], *look.get("gloss", [*NO_COLOUR, 1])]
        numbers += [*look.get("mirror", [0]), *look.get("glass", [0, 1])]
        self.command("surface diffuse", [*names, "shine", "Refl", "Trans", "index"], numbers)

    def light(self, *numbers):
        self.command("light point_light", ("x", "y", "z", "red", "green", "blue"), numbers)

    def ball(self, *numbers):
        self.command("sphere", ("x", "y", "z", "radius"), numbers)

    def tri(self, *numbers):
        self.add("begin")
        for start in (0, 3, 6):
            self.add("vertex", *numbers[start : start + 3])
        self.add("end")


class Listing(Writer):
    """Its triangles come from a list of vertices."""

    def __init__(self, format, name):
        super().__init__(format, name)
        self.vertices, self.camera = [], None

    def indices(self, keyword, points):
        for point in points:
            if point not in self.vertices:
                self.vertices.append(point)
                self.add(keyword, *point)
        return [self.vertices.index(point) for point in points]

    def view(self, *numbers):
        self.camera = numbers


class Ucsd(Listing):
    parts: ClassVar = ("ambient", "gloss", "mirror")

    def head(self, size, fov, depth, body):
        self.add("size", *size)
        if depth:
            self.add("maxdepth", *depth)
        self.add("output", text=f"{self.name}.png")
        self.add("camera", *(self.camera or (0, 0, 0, *MIDDLE, 0, 1, 0)), fov)
        if self.vertices:
            self.add("maxverts", len(self.vertices))

    def look(self, look):
        """One colour is both the highlight and the mirror."""
        *gloss, shine = look.get("gloss", [*NO_COLOUR, 30])
        mirror = (
            [round(look["mirror"][0] * k, 2) for k in (1, 0.9, 0.75)] if "mirror" in look else None
        )
        self.add("ambient", *look["ambient"])
        self.add("diffuse", *look["look"])
        self.add("specular", *(mirror or gloss))
        self.add("shininess", shine)

    def light(self, *numbers):
        self.add("point", *numbers)

    def sun(self, *numbers):
        self.add("directional", *numbers)

    def ball(self, *numbers):
        self.add("sphere", *numbers)

    def tri(self, *numbers):
        self.add("tri", *self.indices("vertex", [numbers[:3], numbers[3:6], numbers[6:]]))

    def push(self):
        self.add("pushTransform")

    def pop(self):
        self.add("popTransform")

    def translate(self, *numbers):
        self.add("translate", *numbers)

    def scale(self, *numbers):
        self.add("scale", *numbers)

    def rotate(self, degrees, *axis):
        self.add("rotate", *axis, degrees)


class Illinois(Listing):
    """Its field of view is 90 degrees unless it has a camera, so everything is brought nearer."""

    parts: ClassVar = ("mirror", "glass")
    nearer, shares = 1.9, (0, 0)

    def head(self, size, fov, depth, body):
        self.add("png", *size, text=f"{self.name}.png")
        if depth:
            self.add("bounces", *depth)
        if self.camera:
            eye, target, up = (self.camera[start : start + 3] for start in (0, 3, 6))
            zoom = 1 / tan(radians(fov) / 2) / dist(eye, target)
            self.add("eye", *eye)
            self.add(
                "forward", *(round(zoom * (b - a), 2) for a, b in zip(eye, target, strict=True))
            )
            self.add("up", *up)

    def view(self, *numbers):
        self.camera, self.nearer = numbers, 0.0

    def zoom(self):
        self.view(0, 0, 0, *MIDDLE, 0, 1, 0)

    def flat(self):
        self.add("sun", 0, 0.5, 1)

    def look(self, look):
        self.add("color", *look["look"])
        shares = look.get("mirror", [0])[0], look.get("glass", [0])[0]
        for keyword, share, before in zip(
            ("shininess", "transparency"), shares, self.shares, strict=True
        ):
            if share != before:
                self.add(keyword, share)
        if "glass" in look:
            self.add("ior", look["glass"][1])
        self.shares = shares

    def light(self, *numbers):
        self.add("color", *numbers[3:])
        self.add("sun", *(at - middle for at, middle in zip(numbers, MIDDLE, strict=False)))

    def lamp(self, x, y, z, *colour):
        self.add("color", *(round(c * dist((x, y, z), MIDDLE) ** 2, 1) for c in colour))
        self.add("bulb", x, y, z + self.nearer)

    def ball(self, x, y, z, radius):
        self.add("sphere", x, y, z + self.nearer, radius)

    def plane(self, a, b, c, d):
        self.add("plane", a, b, c, round(d - c * self.nearer, 2))

    def floor(self, y):
        self.plane(0, 1, 0, -y)

    def tri(self, *numbers):
        points = [(*numbers[at : at + 2], numbers[at + 2] + self.nearer) for at in (0, 3, 6)]
        found = self.indices("xyz", points)
        from_the_end = sum(statement.keyword == "tri" for statement in self.body) % 2
        self.add("tri", *(at - len(self.vertices) if from_the_end else at + 1 for at in found))


WRITERS = {"scn": Scn, "rt2": Rt2, "ucsd": Ucsd, "illinois": Illinois}


def scenes():
    """For each scene: its path, its format, what it tests, its size and its text."""
    sketches = (ROOT / "golden" / "sketches.txt").read_text().split("\n= ")[1:]
    for format in (*FIRST_NUMBERS, *COURSES):
        number = FIRST_NUMBERS.get(format, 1)
        for heading, *lines in map(str.splitlines, sketches):
            name, formats, feature = heading.split(" | ")
            if format not in formats.replace("courses", " ".join(COURSES)).split():
                continue
            writer = WRITERS.get(format, Cli)(format, f"{number:02}-{name}")
            try:
                for line in filter(None, lines):
                    writer.read(line)
            except LackingError:
                continue
            path = f"scenes/{format}/{writer.name}{FORMATS[format].extension}"
            size = [int(side) for side in writer.given["size"]]
            yield path, format, feature, size, write_document(writer.document())
            number += 1


def is_from_a_sketch(entry):
    number = int(Path(entry["scene"]).name[:2])
    return entry["format"] in COURSES or number >= FIRST_NUMBERS.get(entry["format"], 100)


def main():
    manifest = json.loads((ROOT / "golden" / "manifest.json").read_text())
    entries = [entry for entry in manifest["scenes"] if not is_from_a_sketch(entry)]
    for entry in filter(is_from_a_sketch, manifest["scenes"]):
        for part in ("scene", "picture"):
            (ROOT / entry[part]).unlink(missing_ok=True)
    for path, format, feature, size, text in scenes():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(text, newline="\n")
        picture = f"golden/{format}/{Path(path).stem}.ppm"
        keys = ("scene", "format", "feature", "size", "conventions", "picture", "sha256")
        entries.append(dict(zip(keys, (path, format, feature, size, {}, picture, ""), strict=True)))
    order = list(dict.fromkeys(entry["format"] for entry in entries))
    manifest["scenes"] = sorted(entries, key=lambda entry: order.index(entry["format"]))
    (ROOT / "golden" / "manifest.json").write_text(json.dumps(manifest))


if __name__ == "__main__":
    main()
