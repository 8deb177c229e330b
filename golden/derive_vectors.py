"""Write vectors.json: inputs and answers for single functions.

Nothing here imports purert. The answers come from the documented rules, in exact fractions or in
50-digit decimals, and a case on which those rules are silent or rounding could decide is refused.
"""

import json
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from itertools import product
from math import floor
from pathlib import Path
from typing import Any

Json = Any
Numbers = Sequence[Any]
Exact = list[Fraction]

VERSION, TOLERANCE, MAX_OBJECTS = 1, 1e-9, 8
CLEAR = Fraction(1, 10**6)  # how near to a boundary an inexact answer may lie


def exact(numbers: Numbers) -> Exact:
    return [Fraction(number) for number in numbers]


def root(square: Fraction) -> Fraction:
    digits = Context(prec=50)
    return Fraction(digits.sqrt(digits.divide(Decimal(square.numerator), square.denominator)))


def dot(a: Numbers, b: Numbers) -> Fraction:
    return sum((p * q for p, q in zip(exact(a), exact(b), strict=True)), Fraction(0))


def along(a: Numbers, k: Any, b: Numbers) -> Exact:
    return [p + k * q for p, q in zip(exact(a), exact(b), strict=True)]


def unit(v: Numbers) -> Exact:
    return along([0, 0, 0], 1 / root(dot(v, v)), v)


def case(note: str, expected: Json, **given: Json) -> Json:
    return {"note": note, "input": given, "expected": expected}


def voxel(corner: Numbers, size: float) -> Json:
    return {"corner": list(corner), "size": size}


def sphere(centre: Numbers, radius: float) -> Json:
    return {"shape": "sphere", "centre": list(centre), "radius": radius}


def plane(normal: Numbers, distance: float) -> Json:
    return {"shape": "plane", "normal": list(normal), "distance": distance}


def ray(origin: Numbers, way: Numbers) -> Json:
    return {"origin": list(origin), "direction": [float(n) for n in unit(way)]}


# The octree


def octants(cube: Json) -> list[Json]:
    half = cube["size"] / 2
    corners = (
        along(cube["corner"], Fraction(half), (x, y, z)) for z, y, x in product((0, 1), repeat=3)
    )
    return [voxel(corner, half) for corner in corners]


def holds(cube: Json, point: Numbers) -> bool:
    pairs = zip(exact(cube["corner"]), exact(point), strict=True)
    return all(low <= p < low + Fraction(cube["size"]) for low, p in pairs)


def contains(cube: Json, thing: Json) -> bool:
    corners = [along(cube["corner"], Fraction(cube["size"]), c) for c in product((0, 1), repeat=3)]
    if thing["shape"] == "plane":
        sides = [dot(thing["normal"], corner) - Fraction(thing["distance"]) for corner in corners]
    else:
        centre = exact(thing["centre"])
        nearest = [
            min(max(c, a), b) for c, a, b in zip(centre, corners[0], corners[7], strict=True)
        ]
        offsets = [along(point, -1, centre) for point in (nearest, *corners)]
        sides = [dot(offset, offset) - Fraction(thing["radius"]) ** 2 for offset in offsets]
    assert min(abs(min(sides)), abs(max(sides))) > CLEAR, "tangent"
    return min(sides) < 0 < max(sides)


def tree_of(cube: Json, things: list[Json]) -> Json:
    inside = [number for number, thing in enumerate(things) if contains(cube, thing)]
    if len(inside) <= MAX_OBJECTS:
        return {"voxel": cube, "objects": inside}
    return {"voxel": cube, "children": [tree_of(octant, things) for octant in octants(cube)]}


def leaves(tree: Json) -> list[Json]:
    return (
        [leaf for child in tree["children"] for leaf in leaves(child)]
        if "children" in tree
        else [tree]
    )


ROOT = voxel((-4, -4, -4), 8)
SPREAD = [sphere(centre, 0.7) for centre in product((-2.1, 2.1), repeat=3)]
CLUSTER = [sphere(centre, 0.3) for centre in product((0.9, 3.1), repeat=3)]
WORLDS = {
    "no objects": [],
    "eight objects stay in one leaf": SPREAD,
    "an object outside the voxel does not count": [*SPREAD, sphere((9, 0, 0), 1)],
    "a voxel wholly inside a sphere does not contain it": [*SPREAD, sphere((0, 0, 0), 9)],
    "a ninth object splits it, and lies in all eight octants": [*SPREAD, sphere((0, 0, 0), 0.5)],
    "a plane is in the octants that it cuts": [*SPREAD, plane((0, 1, 0), -0.5)],
    "a sphere's box reaches an octant, but its surface does not": [
        *SPREAD,
        sphere((0.8, 0.8, -2), 1),
    ],
    "only a crowded octant splits again": [*CLUSTER, sphere((2.2, 2.2, 2.2), 0.45), SPREAD[0]],
}


def octree_vectors() -> Iterator[tuple[str, Json]]:
    points = [(f"inside octant {k}", p[::-1]) for k, p in enumerate(product((-1.5, 2.5), repeat=3))]
    points += [
        ("the lowest corner", (-4, -4, -4)),
        ("the middle belongs to the upper half on every axis", (0, 0, 0)),
        ("on the middle plane of x", (0, -1, -1)),
        ("on the middle plane of y", (-1, 0, -1)),
        ("on the middle plane of z", (-1, -1, 0)),
        ("minus zero is zero", (-0.0, -0.0, -1)),
        ("just below the middle", (-(2**-20), 2**-20, -(2**-20))),
        ("just inside the highest corner", (4 - 2**-20,) * 3),
    ]
    shifted = voxel((1, -3, 10), 0.5)
    for note, point, cube in [
        *((n, p, ROOT) for n, p in points),
        ("away from the origin", (1.25, -3, 10.4), shifted),
    ]:
        (index,) = (k for k, octant in enumerate(octants(cube)) if holds(octant, point))
        yield "getOctantIndex", case(note, index, point=point, voxel=cube)
    for note, cube in (
        ("about the origin", ROOT),
        ("small", shifted),
        ("odd size", voxel((0, 0, 0), 3)),
    ):
        yield "getOctants", case(note, octants(cube), voxel=cube)
    trees = {note: tree_of(ROOT, things) for note, things in WORLDS.items()}
    for note, things in WORLDS.items():
        yield "mkOctTree", case(note, trees[note], voxel=ROOT, objects=things)
    lone, *_, split, _, deep = trees.values()
    for note, tree in (("one leaf", lone), ("one split", split), ("the smallest is last", deep)):
        least = min(leaf["voxel"]["size"] for leaf in leaves(tree))
        yield "findMinSize", case(note, least, tree=tree)
    for note, point in [*points[7:], ("on an inner middle plane", (2, 1, 2))]:
        (leaf,) = (leaf for leaf in leaves(deep) if holds(leaf["voxel"], point))
        yield "getLeafContaining", case(note, leaf, point=point, tree=deep)


# Rays


def hits(things: list[Json], given: Json) -> list[Json]:
    """Every crossing after time zero, the earliest first."""
    origin, way, found = given["origin"], given["direction"], []
    for number, thing in enumerate(things):
        if thing["shape"] == "plane":
            closing = dot(thing["normal"], way)
            gap = Fraction(thing["distance"]) - dot(thing["normal"], origin)
            times = [gap / closing] if closing else []
        else:
            offset = along(origin, -1, thing["centre"])
            a, b = dot(way, way), dot(offset, way)
            discriminant = b * b - a * (dot(offset, offset) - Fraction(thing["radius"]) ** 2)
            assert abs(discriminant) > CLEAR, "tangent"
            times = [(-b + sign * root(discriminant)) / a for sign in (-1, 1) if discriminant > 0]
        for time in times:
            assert not Fraction(1, 10**14) < abs(time) < CLEAR, "nearly zero"
            if time > CLEAR:
                normal = thing.get("normal") or unit(
                    along(along(origin, time, way), -1, thing["centre"])
                )
                found.append({"object": number, "time": time, "normal": normal})
    return sorted(found, key=lambda hit: hit["time"])


def ray_vectors() -> Iterator[tuple[str, Json]]:
    ball, far, floor_ = sphere((0, 0, 0), 1), sphere((0.5, 0, 2.5), 1), plane((0, 1, 0), -1.5)
    ahead = ray((0, 0, -3), (0, 0, 1))
    crowd = [*CLUSTER, sphere((2.2, 2.2, 2.2), 0.45), plane((0, 0.6, -0.8), -2.3)]
    shots = {
        "a miss": ([ball], ray((0, 2, -3), (0, 0, 1))),
        "through a sphere": ([ball], ahead),
        "the nearer object is listed last": ([far, ball], ahead),
        "a slanted ray": ([ball, floor_], ray((-2, 1, -3), (2, -1.25, 3))),
        "from inside a sphere": ([ball], ray((0, 0.5, 0), (1, 0, 0))),
        "the sphere is behind the ray": ([ball], ray((0, 0, 3), (0, 0, 1))),
        "leaving a surface: time zero is no hit": ([ball, far], ray((0, 0, 1), (0, 0, 1))),
        "entering a sphere from its surface": ([ball], ray((0, 0, -1), (0, 0, 1))),
        "parallel to a plane": ([floor_], ahead),
        "a plane from below keeps its own normal": ([floor_], ray((0, -3, 0), (0, 3, 4))),
        "the plane is in the voxel, but is hit beyond it": ([floor_], ray((0, 0, 0), (0, -1, 9))),
        "a sphere that sticks out of the voxel": ([sphere((0, 0, 3.75), 1)], ahead),
        "along the middle planes, with minus zero": (
            [*SPREAD, ball],
            {"origin": [0, 0, 3.5], "direction": [-0.0, 0.0, -1]},
        ),
        "the plane shares a leaf with the ray, but a sphere in a later one is nearer": (
            crowd,
            ray((0.9, 0.9, -3), (0, 0, 1)),
        ),
    }
    for note, (things, given) in shots.items():
        found = hits(things, given)
        points = [along(given["origin"], hit["time"], given["direction"]) for hit in found]
        inside = [hit for hit, point in zip(found, points, strict=True) if holds(ROOT, point)]
        world = {"objects": things, "voxel": ROOT, "ray": given}
        yield "intersectsInVoxel", case(note, inside, **world)
        yield "firstIntersect", case(note, found[0] if found else None, **world)
    for note, things, point, light in (
        ("nothing between", [ball], (0, 1, 0), (0, 3.5, 0)),
        ("a sphere between", [ball, floor_], (0, -1.5, 0), (0, 3.5, 0)),
        ("a sphere beyond the light", [ball, floor_], (0, -1.5, 0), (0, -1.25, 0)),
        ("a sphere behind the point", [ball, far], (0, 0, -1), (0, 0, -3)),
        ("a plane between", [ball, floor_], (0, -1, 0), (1, -3, 0)),
        ("the point's own sphere is in the way", [ball], (0, 0, -1), (0, 0, 3)),
        ("a light outside the voxel", [ball, floor_], (0, -1.5, 2), (0, 15, -20)),
        ("the surface that the ray leaves at a flat angle", [floor_], (0, -1.5, 0), (3, -1.499, 0)),
    ):
        way = along(light, -1, point)
        given = ray(point, way)
        blocked = any(hit["time"] < root(dot(way, way)) for hit in hits(things, given))
        world = {"objects": things, "voxel": ROOT, "point": point, "light": light, "ray": given}
        yield "checkShadowIntersect", case(note, blocked, **world)


def ppm_vectors() -> Iterator[tuple[str, Json]]:
    for note, columns in (
        ("black and white", [[(0, 0, 0)], [(1, 1, 1)]]),
        ("clamped at both ends", [[(1.5, -0.25, 300)]]),
        ("floored, not rounded", [[(0.5, 0.999, 0.003)]]),
        ("bytes 10, 13 and 26 are written as they are", [[(0.04, 0.052, 0.103)]]),
        ("the lists are columns", [[(x / 4, y / 8, 0.75) for y in range(2)] for x in range(3)]),
    ):
        size = [len(columns), len(columns[0])]
        channels = (
            c for row in zip(*columns, strict=True) for colour in row for c in exact(colour)
        )
        raster = [floor(255 * min(max(c, Fraction(0)), Fraction(1))) for c in channels]
        expected = {"header": ["P6", *map(str, size), "255"], "raster": raster}
        yield "writePpm", case(note, expected, size=size, columns=columns)


# Eye rays, shading and transforms

COS_SIN = {
    0: (1, 0),
    30: (root(Fraction(3, 4)), Fraction(1, 2)),
    45: (root(Fraction(1, 2)), root(Fraction(1, 2))),
    -45: (root(Fraction(1, 2)), -root(Fraction(1, 2))),
    60: (Fraction(1, 2), root(Fraction(3, 4))),
    90: (0, 1),
    180: (-1, 0),
}


def cross(a: Numbers, b: Numbers) -> Exact:
    u, v = exact(a), exact(b)
    return [u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)]


def mirrored(way: Numbers, normal: Numbers) -> Exact:
    return along(way, -2 * dot(way, normal), normal)


def eye_vectors() -> Iterator[tuple[str, Json]]:
    for note, fov, (width, height), column, row in (
        ("the middle pixel looks straight ahead", 60, (5, 3), 2, 1),
        ("row 0 is the top, and column 0 the left", 90, (4, 4), 0, 0),
        ("the last pixel's centre is half a pixel inside", 90, (4, 4), 3, 3),
        ("the angle is halved, and in degrees", 60, (4, 4), 3, 1),
        ("a wide picture has square pixels", 60, (8, 2), 7, 0),
        ("in a tall picture the angle is still across the width", 120, (2, 8), 1, 7),
    ):
        cosine, sine = COS_SIN[fov // 2]
        step = 2 * sine / cosine / width
        x, y = Fraction(2 * column + 1 - width, 2), Fraction(height - 2 * row - 1, 2)
        given = {"fov": fov, "size": (width, height), "column": column, "row": row}
        yield "eyeRay", case(note, unit([x * step, y * step, -1]), **given)


def bounce_vectors() -> Iterator[tuple[str, Json]]:
    up, slanted, down = (0, 1, 0), unit((2, 3, 6)), (0.6, -0.8, 0)
    for note, way, normal in (
        ("head-on, it turns back", (0, -1, 0), up),
        ("the part along the surface is kept", down, up),
        ("a slanted normal", unit((1, -2, -2)), slanted),
    ):
        yield "mirror", case(note, mirrored(way, normal), direction=way, normal=normal)
    for note, way, normal, ratio in (
        ("head-on, it goes straight", (0, -1, 0), up, Fraction(2, 3)),
        ("equal indices do not bend it", down, up, 1),
        ("into glass, it bends towards the normal", down, up, Fraction(2, 3)),
        ("out of glass, it bends away", down, up, Fraction(3, 2)),
        ("total reflection", (0.8, -0.6, 0), up, Fraction(3, 2)),
        ("a slanted normal", unit((1, -2, -2)), slanted, Fraction(3, 4)),
    ):
        cosine, bent = -dot(way, normal), None
        if (square := 1 - ratio**2 * (1 - cosine**2)) > 0:
            bent = along(along((0, 0, 0), ratio, way), ratio * cosine - root(square), normal)
        assert abs(square) > CLEAR, "the critical angle"
        yield "refract", case(note, bent, direction=way, normal=normal, ratio=ratio)


def light_vectors() -> Iterator[tuple[str, Json]]:
    beam = (0, -1, 0)
    for note, exponent, cutoff, way in (
        ("on the axis", 5, 60, (0, 1, 0)),
        ("inside the beam, it is a power of the cosine", 3, 90, (0.6, 0.8, 0)),
        ("the cutoff is the full angle, so this is outside", 3, 60, (0.6, 0.8, 0)),
        ("exponent 0 is an even beam", 0, 120, (0, 0.6, 0.8)),
        ("behind the light", 2, 180, (0.6, -0.8, 0)),
    ):
        cosine = -dot(beam, way)
        share = cosine**exponent if cosine > COS_SIN[cutoff // 2][0] else 0
        given = {"direction": beam, "exponent": exponent, "cutoff": cutoff, "toLight": way}
        yield "spot", case(note, share, **given)
    up, way = (0, 1, 0), (0.6, -0.8, 0)
    for kind, (note, light, shine) in product(
        ("phong", "blinn"),
        (
            ("the light is in the mirror direction", (0.6, 0.8, 0), 50),
            ("the light is overhead", up, 3),
            ("the light is to one side", unit((1, 2, 2)), 7),
            ("a negative cosine gives 0, even to an even power", (-0.96, 0.28, 0), 2),
        ),
    ):
        halfway = unit(along(light, -1, way))
        cosine = dot(mirrored(way, up), light) if kind == "phong" else dot(up, halfway)
        given = {"kind": kind, "direction": way, "normal": up, "toLight": light, "shine": shine}
        yield "highlight", case(note, max(cosine, 0) ** shine, **given)


def transformed(commands: Numbers, point: Numbers) -> Exact:
    """The commands that are still in force act on a point from the last to the first."""
    levels: list[list[Numbers]] = [[]]
    for command in commands:
        if command[0] == "push":
            levels.append([])
        elif command[0] == "pop":
            levels.pop()
        else:
            levels[-1].append(command)
    for word, *numbers in reversed([command for level in levels for command in level]):
        if word == "translate":
            point = along(point, 1, numbers)
        elif word == "scale":
            point = [p * k for p, k in zip(exact(point), exact(numbers), strict=True)]
        else:
            (cosine, sine), axis = COS_SIN[numbers[0]], unit(numbers[1:])
            kept = along((0, 0, 0), (1 - cosine) * dot(axis, point), axis)
            point = along(along(kept, cosine, point), sine, cross(axis, point))
    return exact(point)


def transform_vectors() -> Iterator[tuple[str, Json]]:
    shift, stretch, turn = ["translate", 5, -1, 2], ["scale", 2, 0.5, 3], ["rotate", 30, 0, 0, 1]
    point, on_sphere = (1, 2, 3), unit((2, 3, 6))
    for note, commands in (
        ("a translation moves points, and no normal", [shift]),
        ("a scale", [stretch]),
        ("anticlockwise about z", [turn]),
        ("anticlockwise about x", [["rotate", 90, 1, 0, 0]]),
        ("anticlockwise about y", [["rotate", 90, 0, 1, 0]]),
        ("an axis of any length", [["rotate", 60, 1, 2, 2]]),
        ("the last command acts first", [shift, turn, stretch]),
        ("the same in the other order", [stretch, turn, shift]),
        ("push keeps the matrix", [stretch, ["push"], turn]),
        ("pop undoes one level", [shift, ["push"], turn, ["push"], shift, ["pop"], stretch]),
        ("in a mirror image the normal still points out", [["scale", -2, 1, 1]]),
    ):
        image = transformed(commands, point)
        yield "matrixStack", case(note, image, commands=commands, point=point)
        # The normal is square to the images of two tangents, so no inverse is needed.
        tangents = (first := cross(on_sphere, (1, 0, 0))), cross(on_sphere, first)
        centre = transformed(commands, (0, 0, 0))
        u, v, out = (along(transformed(commands, p), -1, centre) for p in (*tangents, on_sphere))
        normal = unit(along((0, 0, 0), dot(cross(u, v), out), cross(u, v)))
        yield "transformedNormal", case(note, normal, commands=commands, point=on_sphere)


# Triangles


def face(corners: Numbers) -> Exact:
    return cross(along(corners[1], -1, corners[0]), along(corners[2], -1, corners[1]))


def ends_at(corners: Numbers, y: Fraction) -> list[Exact]:
    """The left and right (x, z) at which a row meets a triangle."""
    meets = [
        along(a, (y - a[1]) / (b[1] - a[1]), along(b, -1, a))[::2]
        for a, b in product(map(exact, corners), repeat=2)
        if a[1] <= y <= b[1] and a[1] != b[1]
    ]
    return [min(meets), max(meets)] if meets else []


def filled(triangles: Numbers, size: Numbers) -> list[list[int]]:
    rows = []
    for y in (row + Fraction(1, 2) for row in range(size[1])):
        best: list[tuple[Any, int]] = [(float("inf"), -1)] * size[0]
        for label, corners in enumerate(triangles):
            if (ends := ends_at(corners, y)) and y < max(corner[1] for corner in corners):
                (x0, z0), (x1, z1) = ends
                for column in range(size[0]):
                    if x0 <= (x := column + Fraction(1, 2)) < x1:
                        z = z0 + (x - x0) / (x1 - x0) * (z1 - z0)
                        best[column] = min(best[column], (z, label))
        rows.append([label for _, label in best])
    return rows


def placing_vectors() -> Iterator[tuple[str, Json]]:
    for about_x, about_y in ((0, 0), (90, 0), (0, 90), (90, 90), (180, 0), (30, -45)):
        (cx, sx), (cy, sy), (x, y, z) = COS_SIN[about_x], COS_SIN[about_y], (1, 2, 3)
        y, z = y * cx - z * sx, y * sx + z * cx
        turned = [x * cy + z * sy, y, z * cy - x * sy]
        yield "rotate", case("about x, then y", turned, point=[1, 2, 3], degrees=[about_x, about_y])
    for note, points, size in (
        ("the width is tighter", [(0, 0, 0), (40, 10, 5)], (100, 100)),
        ("the height is tighter", [(-3, 7, 0), (1, 9, -99), (0, 15, 0)], (200, 80)),
    ):
        spans = [(min(axis), max(axis)) for axis in map(exact, list(zip(*points, strict=True))[:2])]
        scale = min(
            Fraction(9, 10) * side / (b - a) for side, (a, b) in zip(size, spans, strict=True)
        )
        x, y = ((side - scale * (a + b)) / 2 for side, (a, b) in zip(size, spans, strict=True))
        placement = {"scale": scale, "x": x, "y": y}
        yield "fit", case(note, placement, points=points, size=size)
        placed = along((x, y, 0), scale, points[1])
        yield "place", case("z is scaled too", placed, point=points[1], placement=placement)
    for note, corners in (
        ("faces the viewer", [(0, 0, 0), (0, 4, 0), (4, 0, 0)]),
        ("faces away", [(0, 0, 0), (4, 0, 0), (0, 4, 0)]),
        ("edge-on is not hidden, but covers nothing", [(0, 0, 0), (2, 2, 5), (4, 4, 0)]),
        ("only just faces away", [(0, 0, 0), (4, 0, 9), (8, 2**-10, 0)]),
    ):
        yield "isHidden", case(note, face(corners)[2] > 0, corners=corners)


def drawing_vectors() -> Iterator[tuple[str, Json]]:
    white = (255, 255, 255)
    for note, reflectance, lights in (
        ("ambient alone", (200, 100, 50), []),
        ("head-on", (160, 100, 50), [((0, 0, -1), white)]),
        ("a light of any length", (200, 100, 50), [((0, 12, -5), white)]),
        ("a light behind adds nothing", (200, 100, 50), [((3, 0, 4), white)]),
        ("clamped at 255", (250, 200, 10), [((0, 0, -1), white)]),
        (
            "coloured lights add",
            (200, 100, 50),
            [((3, 0, -4), (90, 0, 0)), ((0, 4, -3), (0, 200, 70))],
        ),
    ):
        arriving = exact((128, 128, 128))
        for way, colour in lights:
            arriving = along(arriving, max(0, dot((0, 0, -1), unit(way))), colour)
        levels = [r * light / 255 for r, light in zip(reflectance, arriving, strict=True)]
        assert all(CLEAR < level % 1 < 1 - CLEAR for level in levels), "on a step"
        lamps = [{"direction": way, "colour": colour} for way, colour in lights]
        given = {
            "normal": (0, 0, -1),
            "reflectance": reflectance,
            "ambient": [128] * 3,
            "lights": lamps,
        }
        yield "shade", case(note, [min(255, floor(level)) for level in levels], **given)
    roof = [[(0, 0, 0), (0, 4, 0), (3, 0, -4)], [(0, 0, 0), (-24, 0, -10), (0, 4, 0)]]
    normals = [unit(face(corners)) for corners in roof]
    shared = unit(along(normals[0], 1, normals[1]))
    expected = [[shared, shared, normals[0]], [shared, normals[1], shared]]
    yield (
        "vertexNormals",
        case("each face counts once, whatever its size", expected, triangles=roof),
    )
    shapes = {
        "a general triangle": [(1, 0.25, 0), (0.25, 3, 4), (5, 4.75, 10)],
        "a flat top on a sample row": [(0, 0.5, 0), (2, 4, 8), (5, 0.5, 2)],
        "a flat bottom on a sample row is listed, but not painted": [
            (2, 0, 0),
            (0, 3.5, 7),
            (5, 3.5, 1),
        ],
        "a sliver that holds one row": [(0, 1.25, 0), (3, 1.75, 2), (6, 1.375, 4)],
        "a sliver between two rows": [(0, 1.625, 0), (3, 2.375, 0), (6, 1.75, 0)],
    }
    for note, corners in shapes.items():
        rows = [(row, ends_at(corners, row + Fraction(1, 2))) for row in range(6)]
        listed = [{"row": row, "left": ends[0], "right": ends[1]} for row, ends in rows if ends]
        yield "edgeList", case(note, listed, corners=corners)
    a, b, c, d = (0.5, 0.5, 1), (4.5, 0.5, 1), (4.5, 4.5, 1), (0.5, 4.5, 1)
    for note, triangles in (
        *((note, [corners]) for note, corners in shapes.items()),
        ("left and top edges are in; a shared diagonal is painted once", [[a, c, b], [a, d, c]]),
        ("on a tie the earlier stays", [[a, d, b], [a, c, b]]),
        ("they cut each other", [[a, d, b], [(0, 0, -3), (0, 6, -3), (6, 0, 9)]]),
        ("what falls outside is cut", [[(-9, -2, 0), (2, 20, 0), (4, -2, 0)]]),
    ):
        yield "fill", case(note, filled(triangles, (6, 6)), triangles=triangles, size=(6, 6))


def text() -> str:
    functions: dict[str, list[str]] = {}
    for group in (
        *(octree_vectors, ray_vectors, ppm_vectors, placing_vectors, drawing_vectors),
        *(eye_vectors, bounce_vectors, light_vectors, transform_vectors),
    ):
        for name, entry in group():
            functions.setdefault(name, []).append(json.dumps(entry, default=float))
    parts = ",\n".join(
        f'"{name}": [\n' + ",\n".join(cases) + "\n]" for name, cases in functions.items()
    )
    head = f'"version": {VERSION},\n"tolerance": {TOLERANCE},\n"maxObjects": {MAX_OBJECTS}'
    return f'{{\n{head},\n"functions": {{\n{parts}\n}}\n}}\n'


if __name__ == "__main__":
    Path(__file__).with_name("vectors.json").write_text(text(), encoding="utf-8", newline="\n")
