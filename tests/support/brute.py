"""A ray tracer as a student might write it, with bugs to switch on. It shares no code with purert.

    python brute.py SCENE OUT [WIDTHxHEIGHT] [BUG...]

Among the switches, "float32" rounds every vector and every product of vectors to 32 bits, and
"lift" or "late-start" keeps rays off the surface in another way than a tiny epsilon.
"""

import math
import sys
from array import array
from random import Random

if __package__:
    from .brute_film import stored
    from .brute_scene import Thing, read, unit
else:
    from brute_film import stored
    from brute_scene import Thing, read, unit

BLACK = (0.0, 0.0, 0.0)
CELL = 1.5  # of the grid that stands in for a faulty octree


class Tracer:
    def __init__(self, path, bugs=(), size=None):
        self.scene = read(path, bugs)
        self.bugs = bugs = frozenset(self.scene.switches)
        given = dict(word.split("=", 1) for word in bugs if "=" in word)
        self.size = size or self.scene.size
        single = "float32" in bugs or "shadow-acne" in bugs
        self.vector = (lambda *v: array("f", v)) if single else (lambda *v: v)
        self.number = (lambda x: array("f", (x,))[0]) if single else float
        self.lift = 1e-4 if "lift" in bugs else 1e-3 if "high-lift" in bugs else 0.0
        self.epsilon = 1e-3 if "late-start" in bugs else 0.0 if "shadow-acne" in bugs else 1e-7
        self.lift = float(given.get("lift", given.get("epsilon", self.lift)))
        self.epsilon = float(given.get("late-start", self.epsilon))
        self.bugs |= {f"no-{term}" for term in given.get("without", "").split(",")}
        self.bugs |= {"unwritten-border"} if "border=1" in bugs else set()

    def dot(self, a, b):
        return self.number(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])

    def along(self, a, k, b):
        return self.vector(a[0] + k * b[0], a[1] + k * b[1], a[2] + k * b[2])

    def unit(self, v):
        return self.along(BLACK, 1 / (math.sqrt(self.dot(v, v)) or 1.0), v)

    def mapped(self, m, v, w):
        return self.vector(*(r[0] * v[0] + r[1] * v[1] + r[2] * v[2] + r[3] * w for r in m[:3]))

    def roots(self, thing, o, d):
        if thing.kind in ("plane", "polygon"):
            slope = self.dot(thing.normal, d)
            if not slope:
                return ()
            t = self.number((thing.d - self.dot(thing.normal, o)) / slope)
            return (t,) if thing.kind == "plane" or self.inside(thing, self.along(o, t, d)) else ()
        if thing.kind == "cylinder":
            tube = Thing(kind="sphere", centre=thing.centre, radius=thing.radius)
            within = self.roots(tube, (o[0], 0, o[2]), (d[0], 0, d[2]))
            between = sorted((y - o[1]) / (d[1] or 1e-30) for y in thing.ends)
            times = within and (max(within[0], between[0]), min(within[1], between[1]))
            return times if times and times[0] < times[1] else ()
        if thing.kind == "sphere":
            o, square = self.along(o, -1, thing.centre), thing.radius**2
            square = thing.radius if "radius-not-squared" in self.bugs else square
        else:
            o, d, square = self.mapped(thing.back, o, 1), self.mapped(thing.back, d, 0), 1.0
        a, b, c = self.dot(d, d), self.dot(o, d), self.number(self.dot(o, o) - square)
        discriminant = self.number(self.number(b * b) - self.number(a * c))
        if discriminant <= 0:
            return ()
        root = math.sqrt(discriminant)
        return self.number((-b - root) / a), self.number((-b + root) / a)

    def inside(self, polygon, point):
        x, y = (point[axis] for axis in polygon.axes)
        sides = [(c - a) * (y - b) - (d - b) * (x - a) for a, b, c, d in polygon.edges]
        if "convex-only" in self.bugs:
            return min(sides) >= 0 or max(sides) <= 0
        if "edges-left-out" in self.bugs and min(map(abs, sides)) < 1e-9:
            return False
        pairs = zip(polygon.edges, sides, strict=True)
        return (
            sum((b > y) != (d > y) and (s > 0) == (d > b) and s != 0 for (_, b, _, d), s in pairs)
            % 2
        )

    def normal(self, thing, point):
        if thing.kind == "sphere":
            out = self.along(point, -1, thing.centre)
            return out if "normal-not-normalised" in self.bugs else self.unit(out)
        if thing.kind == "cylinder":
            out = (point[0] - thing.centre[0], 0, point[2] - thing.centre[2])
            gaps = [abs(point[1] - y) for y in thing.ends]
            on_cap = min(gaps) < abs(math.hypot(*out) - thing.radius)
            return (0, 1 if gaps[1] < gaps[0] else -1, 0) if on_cap else self.unit(out)
        if thing.kind != "ellipsoid":
            return thing.normal
        local = self.mapped(thing.back, point, 1)
        wrong = "normal-not-transformed" in self.bugs
        return self.unit(
            self.mapped(thing.m if wrong else list(zip(*thing.back, strict=True)), local, 0)
        )

    def nearest(self, o, d):
        bugs, hits = self.bugs, []
        for thing in self.scene.objects:
            roots = self.roots(thing, o, d)
            for t in (
                roots[::-1] if "far-root" in bugs else roots[: 1 if "near-root-only" in bugs else 2]
            ):
                if t <= self.epsilon and not ("hit-behind-ray" in bugs and o is self.scene.eye):
                    continue
                point = self.along(o, t, d)
                if not self.is_skipped(thing, point, d):
                    hits.append((t, thing))
                    break
        if "not-nearest-hit" in bugs:
            return hits[-1] if hits else None
        if "hit-outside-voxel" in bugs and len(hits) > 1:
            return self.first_listed(hits, o, d)
        return min(hits, key=lambda hit: hit[0], default=None)

    def is_skipped(self, thing, point, d):
        if "cut-at-voxel-faces" in self.bugs and thing.kind == "sphere":
            # It is listed only in the cell of its centre.
            pairs = zip(point, thing.centre, strict=True)
            if any((p + 0.4) // CELL != (c + 0.4) // CELL for p, c in pairs):
                return True
        one_sided = (
            "back_faces=hidden" in self.bugs
            and not any(thing.look.kt)
            and not {"far-root", "normal-not-transformed"} & set(self.bugs)
        )
        return one_sided and self.dot(self.normal(thing, point), d) > 0

    def first_listed(self, hits, o, d):
        """The nearest hit of the objects in the first cell that lists any, in that cell or not."""
        for step in range(80):
            middle = [(p // CELL + 0.5) * CELL for p in self.along(o, 0.25 * step, d)]
            listed = [hit for hit in hits if self.reaches(hit[1], middle)] if step > 12 else []
            if listed:
                return min(listed, key=lambda hit: hit[0])
        return min(hits, key=lambda hit: hit[0])

    def reaches(self, thing, middle):
        if thing.kind == "plane":
            spread = CELL / 2 * sum(map(abs, thing.normal))
            return abs(self.dot(thing.normal, middle) - thing.d) <= spread
        return all(
            abs(m - c) <= CELL / 2 + thing.radius for m, c in zip(middle, thing.centre, strict=True)
        )

    def shadow(self, o, d, distance):
        bugs, share = self.bugs, (1.0, 1.0, 1.0)
        far = math.inf if "shadow-past-light" in bugs else distance
        for thing in self.scene.objects if "no-shadows" not in bugs else ():
            crossed = [t for t in self.roots(thing, o, d) if self.epsilon < t < far]
            crossed = (
                [] if "flat-things-cast-no-shadow" in bugs and hasattr(thing, "d") else crossed
            )
            for _ in crossed[: 1 if "glass_shadow=per_object" in bugs else 2]:
                if "glass-casts-no-shadow" in bugs and any(thing.look.kt):
                    continue
                if "glass_shadow=opaque" in bugs or not any(thing.look.kt):
                    return BLACK
                share = [a * b for a, b in zip(share, thing.look.kt, strict=True)]
        return share

    def spot(self, light, to_light):
        if light.aim is None:
            return 1.0
        cosine = -self.dot(light.aim, to_light)
        if (
            math.acos(max(-1, min(1, cosine))) > light.half
            and "spot-cutoff-ignored" not in self.bugs
        ):
            return 0.0
        return 1.0 if "spot-exponent-ignored" in self.bugs else max(cosine, 0.0) ** light.power

    def mirrored(self, d, n):
        return self.along(d, -2 * self.dot(d, n), n)

    def lit(self, light, look, point, n, d, is_eye_ray):
        bugs = self.bugs
        distant = getattr(light, "distant", False)
        way = light.at if distant else self.along(light.at, -1, point)
        distance, to_light = math.sqrt(self.dot(way, way)), self.unit(way)
        misdirected = self.along(BLACK, -1, light.at) if distant else light.at
        shading_way = self.unit(misdirected) if "light-misdirected" in bugs else to_light
        cosine = self.dot(n, way if "light-not-normalised" in bugs else shading_way)
        strength = self.spot(light, to_light)
        if distant:
            distance = math.inf
        else:
            a, b, c = getattr(light, "fade", None) or (1, 0, 0)
            strength /= a + b * distance + c * distance**2
            strength /= distance ** (("falloff=linear" in bugs) + 2 * ("falloff=square" in bugs))
        colour = (1, 1, 1) if "light-colour-ignored" in bugs else light.colour
        is_behind = cosine <= 0
        if is_behind and "highlight-unlit-side" not in bugs:
            wrong = cosine * strength * ("negative-diffuse" in bugs)
            return [wrong * c * k for c, k in zip(colour, look.kd, strict=True)]
        start, cosine = self.along(point, self.lift, n), max(cosine, 0.0)
        share = (1, 1, 1) if is_behind else self.shadow(start, to_light, distance)
        if "no-shadows-in-mirrors" in bugs and not is_eye_ray:
            share = (1, 1, 1)
        view = (
            self.unit(self.along(point, -1, self.scene.eye)) if "highlight_view=eye" in bugs else d
        )
        if "highlight=blinn" in bugs:
            gleam = self.dot(n, self.unit(self.along(shading_way, -1, view)))
        else:
            gleam = self.dot(self.mirrored(view, n), shading_way)
        gleam = abs(gleam) if "highlight-unclamped" in bugs else max(gleam, 0.0)
        gleam = gleam ** (
            (int if "whole-shine" in bugs else float)(look.shine)
            * (2 if "shine-doubled" in bugs else 1)
        ) * ("no-highlight" not in bugs)
        gleam *= cosine if "highlight-times-cosine" in bugs else 1
        cosine *= cosine if "cosine-squared" in bugs else 1
        ks = (
            [a * b for a, b in zip(look.ks, look.kd, strict=True)]
            if "highlight-tinted" in bugs
            else look.ks
        )
        gleam_share = (1, 1, 1) if "highlight-in-shadow" in bugs else share
        return [
            strength * colour[k] * (share[k] * look.kd[k] * cosine + gleam_share[k] * ks[k] * gleam)
            for k in range(3)
        ]

    def colour(self, o, d, depth):
        bugs, is_eye_ray = self.bugs, o is self.scene.eye
        hit = self.nearest(o, d)
        if hit is None:
            return (
                BLACK if "no-sky-in-mirrors" in bugs and not is_eye_ray else self.scene.background
            )
        if depth <= 0 and "last_ray=black" in bugs:
            return BLACK
        t, thing = hit
        point, look = self.along(o, t, d), thing.look
        if depth <= 0 and "last_ray=matte" in bugs:
            look = Thing(**vars(look) | {"kd": look.own})
        n = self.normal(thing, point)
        entering = self.dot(n, d) <= 0
        if not entering and "normal-never-turned" not in bugs:
            n = self.along(BLACK, -1, n)
        lights = self.scene.lights[: 1 if "first-light-only" in bugs else None]
        terms = [self.lit(light, look, point, n, d, is_eye_ray) for light in lights]
        in_the_dark = "no-ambient-in-shadow" in bugs and lights and not any(map(any, terms))
        copies = len(lights) if "ambient-per-light" in bugs else "no-ambient" not in bugs
        terms += [look.ka] * (copies and not in_the_dark and copies)
        if "own-colour-dimmed-by-mirror" in bugs:
            terms = [[(1 - w) * c for w, c in zip(look.kr, term, strict=True)] for term in terms]
        if "lights-averaged" in bugs:
            terms[: len(lights)] = [
                [c / len(lights) for c in term] for term in terms[: len(lights)]
            ]
        if depth > 0:
            for weight, ray in self.bounces(look, point, n, d, entering):
                seen = self.colour(*ray, depth - 1)
                terms.append([w * c for w, c in zip(weight, seen, strict=True)])
        total = [sum(term[k] for term in terms) for k in range(3)]
        return [min(1.0, max(0.0, c)) for c in total] if "clamp=every_ray" in bugs else total

    def bounces(self, look, point, n, d, entering):
        bugs = self.bugs
        above, below = self.along(point, self.lift, n), self.along(point, -self.lift, n)
        from_eye = self.unit(self.along(point, -1, self.scene.eye))
        mirror = self.unit(self.mirrored(from_eye if "mirrors-eye-vector" in bugs else d, n))
        if "mirror-direction" in bugs:
            mirror = self.unit(self.along(d, -self.dot(d, n), n))
        if (
            any(look.kr)
            and "no-reflection" not in bugs
            and (entering or "no-mirror-inside" not in bugs)
        ):
            yield (
                [w * w for w in look.kr] if "mirror-weight-squared" in bugs else look.kr,
                (above, mirror),
            )
        if any(look.kt) and "no-refraction" not in bugs:
            ratio = 1 / look.index if entering or "index-not-inverted" in bugs else look.index
            ratio, cosine = 1.0 if "no-bending" in bugs else ratio, -self.dot(d, n)
            left = 1 - ratio * ratio * (1 - cosine * cosine)
            weight = (1, 1, 1) if "glass-filters-once" in bugs and not entering else look.kt
            if left >= 0 or "critical-angle-ignored" in bugs:
                bent = self.along(
                    self.along(BLACK, ratio, d), ratio * cosine - math.sqrt(abs(left)), n
                )
                yield weight, (below, self.unit(bent))
            elif "total_reflection=mirror" in bugs:
                yield weight, (above, mirror)

    def sample(self, x, y):
        bugs, scene, (width, height) = self.bugs, self.scene, self.size
        fov = scene.fov * (0.5 if "fov-halved" in bugs else 2 if "fov-doubled" in bugs else 1)
        half = fov / 2 if "fov-in-radians" in bugs else math.radians(fov) / 2
        film = 2 * (math.sin(half) if "sine-for-tangent" in bugs else math.tan(half))
        side = (
            height
            if "fov_axis=y" in bugs
            else max(self.size)
            if "fov_axis=longer" in bugs
            else width
        )
        step = film / (side - ("pixel=span" in bugs))
        right, down = (
            (0, 0)
            if "pixel=corner" in bugs
            else (0, 1)
            if "pixel=lower_corner" in bugs
            else (0.5, 0.5)
        )
        steps = (film / width, film / height) if "aspect-ignored" in bugs else (step, step)
        across, up = (x + right - width / 2) * steps[0], (height / 2 - y - down) * steps[1]
        ahead = 1 if "look=+z" in bugs else -1 if "look=-z" in bugs else scene.ahead
        axes = zip(scene.forward or (0, 0, ahead), scene.right, scene.up, strict=True)
        direction = unit([f + across * r + up * u for f, r, u in axes])
        depth = scene.depth + ("depth-too-deep" in bugs) - ("depth-too-shallow" in bugs)
        return self.colour(scene.eye, self.vector(*direction), depth)

    def pixel(self, x, y):
        bugs = self.bugs
        shifts = (-0.25, 0.25) if "samples=2" in bugs else (0.0,)
        places = [(a, b) for a in shifts for b in shifts]
        if "samples=any" in bugs:
            jitter = Random(1000 * y + x).uniform
            places = [(jitter(-0.5, 0.5), jitter(-0.5, 0.5)) for _ in range(5)]
        samples = [self.sample(x + a, y + b) for a, b in places]
        if "clamp=every_sample" in bugs:
            samples = [[min(1.0, c) for c in sample] for sample in samples]
        mean = [sum(channel) / len(samples) for channel in zip(*samples, strict=True)]
        exposure = self.scene.exposure
        return [255 * (1 - math.exp(-exposure[0] * c) if exposure else c) for c in mean]

    def ppm(self):
        return stored(self.pixel, self.size, self.bugs)


if __name__ == "__main__":
    scene_file, out, *switches = sys.argv[1:]
    sizes = [tuple(map(int, word.split("x"))) for word in switches if word[0].isdigit()]
    with open(out, "wb") as file:
        file.write(Tracer(scene_file, switches, *sizes).ppm())
