"""Scene files for the brute-force tracer. Like it, this shares no code with purert."""

import math
from pathlib import Path
from types import SimpleNamespace as Thing

IDENTITY = [[float(i == j) for j in range(4)] for i in range(4)]
USUAL = {
    "cli": "back_faces=hidden",
    "cli-2014": "pixel=span highlight_view=eye",
    "cli-2016": "pixel=corner",
    "cli-2017": "pixel=corner highlight=blinn clamp=every_ray",
    "cli-2018": "pixel=corner highlight=blinn clamp=every_ray last_ray=black",
    "ucsd": "fov_axis=y highlight=blinn",
    "illinois": "pixel=corner fov_axis=longer glass_shadow=opaque total_reflection=mirror "
    "last_ray=matte gamma=srgb",
}


def unit(v):
    size = math.sqrt(sum(x * x for x in v)) or 1.0
    return [x / size for x in v]


def cross(a, b):
    return [a[k - 2] * b[k - 1] - a[k - 1] * b[k - 2] for k in range(3)]


def times(k, v):
    return [k * x for x in v]


def product(a, b):
    return [[sum(a[i][k] * b[k][j] for k in range(4)) for j in range(4)] for i in range(4)]


def moved(m, p):
    return [m[i][0] * p[0] + m[i][1] * p[1] + m[i][2] * p[2] + m[i][3] for i in range(3)]


def inverse(m):
    """Gauss-Jordan elimination."""
    rows = [[*row, *ones] for row, ones in zip(m, IDENTITY, strict=True)]
    for i in range(4):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        rows[i] = times(1 / rows[i][i], rows[i])
        for j in set(range(4)) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return [row[4:] for row in rows]


def look(ka=(0, 0, 0), kd=(0, 0, 0), ks=(0, 0, 0), kr=(0, 0, 0), kt=(0, 0, 0), shine=1, index=1):
    return Thing(ka=ka, kd=kd, ks=ks, kr=kr, kt=kt, shine=shine, index=index, own=kd)


def read(path, bugs):
    path = Path(path)
    scene = Thing(objects=[], lights=[], eye=[0, 0, 0], ahead=-1, size=(300, 300), fov=60, depth=5)
    scene.background = [0, 0, 0]
    scene.right, scene.up, scene.forward, scene.exposure = [1, 0, 0], [0, 1, 0], None, None
    given = dict(word.split("=", 1) for word in bugs if "=" in word)
    scene.format = given.get("format") or {".test": "ucsd", ".txt": "illinois"}.get(
        path.suffix, path.suffix[1:]
    )
    usual = dict(word.split("=") for word in USUAL.get(scene.format, "").split())
    scene.switches = {*bugs, *(f"{key}={value}" for key, value in (usual | given).items())}
    readers = {"scn": _scn, "rt2": _rt2, "ucsd": _ucsd, "illinois": _illinois}
    readers.get(scene.format, _cli)(path, scene, scene.switches)
    return scene


def _lines(path):
    split = (line.replace(":", " ").split() for line in path.read_text().splitlines())
    return [words for words in split if words and not words[0].startswith("#")]


def _scn(path, scene, bugs):
    scene.eye, scene.ahead = [0, 0, 0 if "eye-at-origin" in bugs else -1], 1
    for word, *rest in _lines(path)[1:]:
        n = [float(x) for x in rest]
        if word in ("depth", "fov"):
            setattr(scene, word, n[0])
        elif word == "size":
            scene.size = int(n[0]), int(n[1])
        elif word == "ambient":
            ambient = n
        elif word == "light":
            scene.lights.append(Thing(at=n[:3], colour=n[3:], aim=None))
        else:
            colour = n[6:]
            lit = [a * c for a, c in zip(ambient, colour, strict=True)]
            lit = times(n[4], lit) if "ambient_weight=diffuse" in bugs else lit
            surface = look(
                ka=ambient if "ambient-uncoloured" in bugs else lit,
                kd=times(1 if "diffuse-coefficient-ignored" in bugs else n[4], colour),
                kr=times(n[5], colour if "reflect_tint=surface" in bugs else [1, 1, 1]),
            )
            if word == "sphere":
                scene.objects.append(Thing(kind=word, centre=n[:3], radius=n[3], look=surface))
            else:
                normal = n[1:4] if "plane-normal-as-given" in bugs else unit(n[1:4])
                distance = -n[0] if "plane_sign=minus" in bugs else n[0]
                scene.objects.append(Thing(kind=word, normal=normal, d=distance, look=surface))


def _rt2(path, scene, bugs):
    f = {}
    for word, *rest in _lines(path):
        f[word] = [float(x) for x in rest]
        if word == "ENDLIGHT":
            aim = f["DIRECTION"] if "spot-direction-as-given" in bugs else unit(f["DIRECTION"])
            half = f["CUTOFF"][0] / (1 if "spot_cutoff=half" in bugs else 2)
            beam = {"aim": aim, "power": f["EXPONENT"][0], "half": math.radians(half)}
            scene.lights.append(Thing(at=f["POSITION"], colour=f["INTENSITY"], **beam))
        elif word == "ENDSPHERE":
            kd, ks, kt = (
                times(f[name + "_COEFFICIENT"][0], f[name + "_COLOR"])
                for name in ("DIFFUSE", "SPECULAR", "TRANSMISSION")
            )
            kd = f["DIFFUSE_COLOR"] if "diffuse-coefficient-ignored" in bugs else kd
            kr = f["SPECULAR_COEFFICIENT"] * 3 if "mirror-uncoloured" in bugs else ks
            surface = look(
                (0, 0, 0), kd, ks, kr, kt, *f["SPECULAR_EXPONENT"], *f["REFRACTION_INDEX"]
            )
            ball = Thing(kind="sphere", centre=f["CENTER"], radius=f["RADIUS"][0], look=surface)
            scene.objects.append(ball)
    scene.size, scene.background = tuple(map(int, f["RESOLUTION"])), f["BACKGROUND"]
    (scene.fov,), (scene.depth,) = f["FIELD_OF_VIEW"], f["MAX_BOUNCES"]


def _expanded(path):
    for words in _lines(path):
        if words[0] == "read":
            yield from _expanded(path.with_name(words[1]).with_suffix(".cli"))
        elif words[0] != "write":
            yield words[0], [float(x) for x in words[1:]]


def _matrix(word, n, bugs):
    if word == "translate":
        return [[*IDENTITY[i][:3], n[i]] for i in range(3)] + IDENTITY[3:]
    if word == "scale":
        return [times(k, row) for k, row in zip([*n, 1], IDENTITY, strict=True)]
    if word == "lookat":
        back = unit([a - b for a, b in zip(n[:3], n[3:6], strict=True)])
        right = unit(cross([0, 1, 0] if "up-ignored" in bugs else n[6:], back))
        rows = [[*axis, 0] for axis in (right, cross(back, right), back)] + IDENTITY[3:]
        return product(rows, _matrix("translate", times(-1, n[:3]), bugs))
    backwards = "rotation-clockwise" in bugs or ("x-rotation-clockwise" in bugs and not any(n[2:]))
    half = math.radians(n[0]) / (-2 if backwards else 2)
    w, (x, y, z) = (
        math.cos(half),
        times(math.sin(half), n[1:] if "axis-as-given" in bugs else unit(n[1:])),
    )
    return [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), 0],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), 0],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), 0],
        IDENTITY[3],
    ]


def _follow_stack(stack, word, n, bugs):
    top = stack[-1]
    if word.startswith("push"):
        stack.append(IDENTITY if "push-starts-afresh" in bugs else top)
    elif word.startswith("pop"):
        del stack[-2 if "pop-keeps-the-top" in bugs else -1]
    elif word in ("translate", "scale", "rotate", "lookat"):
        pair = top, _matrix(word, n, bugs)
        stack[-1] = product(*pair[:: -1 if "multiplied-on-the-left" in bugs else 1])


def _sphere(n, top, surface):
    if top == IDENTITY:
        return Thing(kind="sphere", centre=n[:3], radius=n[3], look=surface)
    m = product(top, product(_matrix("translate", n, ()), _matrix("scale", [n[3]] * 3, ())))
    return Thing(kind="ellipsoid", m=m, back=inverse(m), look=surface)


def _cli(path, scene, bugs):
    stack, year = [IDENTITY], scene.format[4:]
    scene.depth = {"2017": 20, "2018": 9}.get(year, 5)
    for word, n in _expanded(path):
        top = stack[-1]
        _follow_stack(stack, word, n, bugs)
        if word == "fov":
            scene.fov = n[0]
        elif word in ("bg", "background"):
            scene.background = n
        elif word.endswith("light"):
            n = n[3:] + n[:3] if year == "2018" else n
            at = n[:3] if "light-not-moved" in bugs else moved(top, n)
            scene.lights.append(Thing(at=at, colour=n[3:] or [1, 1, 1], aim=None))
        elif word in ("surface", "diffuse"):
            n = n if year in ("", "2018") else n[3:6] + n[:3] + n[6:]
            n += [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0][len(n) :]
            surface = look(n[:3], n[3:6], n[6:9], [n[10]] * 3, [n[11]] * 3, n[9], *n[12:])
        elif word == "sphere":
            scene.objects.append(
                _sphere(n if year in ("", "2018") else n[1:] + n[:1], top, surface)
            )
        elif word == "cylinder":
            can = {"centre": [n[1], 0, n[2]], "radius": n[0], "ends": n[3:]}
            scene.objects.append(Thing(kind=word, look=surface, **can))
        elif word == "begin":
            points = []
        elif word == "vertex":
            points.append(moved(top, n))
        elif word == "end":
            scene.objects.append(_polygon(points, top, surface, bugs))


def _aim(scene, forward, up):
    scene.forward = unit(forward)
    scene.right = unit(cross(forward, up))
    scene.up = cross(scene.right, scene.forward)


def _ucsd(path, scene, bugs):
    stack, points = [IDENTITY], []
    f = dict.fromkeys(("emission", "diffuse", "specular"), (0, 0, 0))
    f |= {"ambient": [0.2] * 3, "shininess": [1], "attenuation": [1, 0, 0]}
    for word, *rest in (words for words in _lines(path) if words[0] != "output"):
        f[word] = n = [float(x) for x in rest]
        _follow_stack(stack, word, n[3:] + n[:3], bugs)
        ka = [
            a + e * ("no-emission" not in bugs)
            for a, e in zip(f["ambient"], f["emission"], strict=True)
        ]
        surface = look(ka, f["diffuse"], f["specular"], f["specular"], shine=f["shininess"][0])
        if word in ("point", "directional"):
            fade = None if "attenuation-ignored" in bugs else f["attenuation"]
            scene.lights.append(
                Thing(at=n[:3], colour=n[3:], aim=None, fade=fade, distant=word != "point")
            )
        elif word == "vertex":
            points.append(n)
        elif word == "tri":
            corners = [moved(stack[-1], points[int(k)]) for k in n]
            scene.objects.append(_polygon(corners, stack[-1], surface, bugs))
        elif word == "sphere":
            scene.objects.append(_sphere(n, stack[-1], surface))
    n = f["camera"]
    scene.eye, scene.fov, scene.size = n[:3], n[9], tuple(map(int, f["size"]))
    scene.depth = f.get("maxdepth", [5])[0]
    _aim(
        scene,
        [b - a for a, b in zip(n[:3], n[3:6], strict=True)],
        [0, 1, 0] if "up-ignored" in bugs else n[6:9],
    )


def _illinois(path, scene, bugs):
    (_, width, height, _), *lines = _lines(path)
    f = {"color": [1, 1, 1], "shininess": [0], "transparency": [0], "ior": [1.458], "bounces": [4]}
    f |= {"forward": [0, 0, -1], "up": [0, 1, 0], "eye": [0, 0, 0]}
    points = []
    for word, *rest in lines:
        f[word] = n = [float(x) for x in rest]
        if word in ("forward", "up") and "early_up=kept" not in bugs:
            f["up"] = cross(cross(f["forward"], f["up"]), f["forward"])
        mirror, clear = ((f[name] * 3)[:3] for name in ("shininess", "transparency"))
        kt = [(1 - s) * t for s, t in zip(mirror, clear, strict=True)]
        kd = [(1 - s - t) * c for s, t, c in zip(mirror, kt, f["color"], strict=True)]
        surface = look(kd=kd, kr=mirror, kt=kt, index=f["ior"][0])
        surface.own = f["color"]
        if word in ("sun", "bulb"):
            fade = None if "attenuation-ignored" in bugs else (0, 0, 1)
            scene.lights.append(
                Thing(at=n, colour=f["color"], aim=None, fade=fade, distant=word == "sun")
            )
        elif word == "xyz":
            points.append(n)
        elif word == "tri":
            corners = [points[int(k) - (k > 0)] for k in n]
            scene.objects.append(_polygon(corners, IDENTITY, surface, bugs))
        elif word == "sphere":
            scene.objects.append(_sphere(n, IDENTITY, surface))
        elif word == "plane":
            d = -n[3] / (1 if "plane-normal-as-given" in bugs else math.hypot(*n[:3]))
            scene.objects.append(Thing(kind=word, normal=unit(n[:3]), d=d, look=surface))
    scene.eye, scene.size, scene.depth = f["eye"], (int(width), int(height)), f["bounces"][0]
    scene.fov = 2 * math.degrees(math.atan(1 / math.hypot(*f["forward"])))
    scene.exposure = None if "no-exposure" in bugs else f.get("expose")
    _aim(scene, f["forward"], [0, 1, 0] if "up-ignored" in bugs else f["up"])


def _polygon(points, top, surface, bugs):
    edges = list(zip(points, points[1:] + points[:1], strict=True))
    area = [sum(cross(a, b)[k] for a, b in edges) for k in range(3)]  # Newell's normal
    mirrored = (
        sum(a * b for a, b in zip(top[0][:3], cross(top[1][:3], top[2][:3]), strict=True)) < 0
    )
    area = times(-1, area) if mirrored and "mirror-turns-the-front" not in bugs else area
    normal = unit(area)
    u, v, _ = sorted(range(3), key=lambda k: abs(normal[k]))
    flat = [(a[u], a[v], b[u], b[v]) for a, b in edges]
    d = sum(a * b for a, b in zip(normal, points[0], strict=True))
    return Thing(kind="polygon", normal=normal, d=d, axes=(u, v), edges=flat, look=surface)
