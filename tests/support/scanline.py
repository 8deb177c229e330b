"""A z-buffer renderer as a student might write it, with bugs to switch on.

It shares no code with purert, and fills by edge functions rather than by edge lists. Among the
switches, "truncate" cuts the corners to whole pixels, and "full" and "small" frame it otherwise.
"""

import math
from array import array
from pathlib import Path

from .brute_film import stored
from .brute_scene import cross, times, unit


def minus(a, b):
    return [p - q for p, q in zip(a, b, strict=True)]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def normal_of(a, b, c):
    return cross(minus(b, a), minus(c, b))


class Rasteriser:
    def __init__(self, path, bugs=(), size=(600, 600), turn=(0, 0)):
        self.bugs, self.size, self.turn = frozenset(bugs), size, turn
        _, *rows, light = (
            [float(n) for n in row.split(",")] for row in Path(path).read_text().split()
        )
        self.light = light if "light-not-turned" in bugs else self.turned(light)
        faces = [(row[:3], [self.turned(row[k : k + 3]) for k in (3, 6, 9)]) for row in rows]
        self.smooth = {}
        for _, corners in faces:
            for corner in corners:
                sofar = self.smooth.get(corner, (0, 0, 0))
                self.smooth[corner] = minus(sofar, times(-1, unit(normal_of(*corners))))
        self.place = self.fitted([corner for _, corners in faces for corner in corners])
        self.depths, self.colours = {}, {}
        if "sorted-by-depth" in bugs:
            faces.sort(key=lambda face: -sum(corner[2] for corner in face[1]))
        for reflectance, corners in faces[: -1 if "last-triangle-lost" in bugs else None]:
            away = normal_of(*corners)[2] * (-1 if "hiding-reversed" in bugs else 1) > 0
            if not away or "back-faces-shown" in bugs:
                self.fill(reflectance, corners)

    def turned(self, point):
        x, y, z = point
        a, b = (math.radians(-t if "rotation-reversed" in self.bugs else t) for t in self.turn)
        for axis in "yx" if "y-before-x" in self.bugs else "xy":
            if axis == "x":
                y, z = y * math.cos(a) - z * math.sin(a), y * math.sin(a) + z * math.cos(a)
            else:
                x, z = x * math.cos(b) + z * math.sin(b), z * math.cos(b) - x * math.sin(b)
        return tuple(array("f", (x, y, z))) if "float32" in self.bugs else (x, y, z)

    def fitted(self, points):
        bugs = self.bugs
        share = 1.0 if "full" in bugs else 0.6 if "small" in bugs else 0.9
        points = [*points, (0, 0)] if "box-starts-at-zero" in bugs else points
        spans = [(min(p[k] for p in points), max(p[k] for p in points)) for k in (0, 1)]
        scales = [
            share * side / (high - low) for side, (low, high) in zip(self.size, spans, strict=True)
        ]
        scales = (
            scales if "stretched" in bugs else [(max if "overflowing" in bugs else min)(scales)] * 2
        )

        def place(point):
            x, y = (
                scales[k] * (point[k] - spans[k][0]) + 3
                if "small" in bugs
                else scales[k] * (point[k] - sum(spans[k]) / 2) + self.size[k] / 2
                for k in (0, 1)
            )
            if "never-moved" in bugs:
                x, y = scales[0] * point[0], scales[1] * point[1]
            return (int(x), int(y), point[2]) if "truncate" in bugs else (x, y, point[2])

        return place

    def shaded(self, reflectance, normal):
        bugs = self.bugs
        light = self.light if "light-not-normalised" in bugs else unit(self.light)
        cosine = dot(normal, light) * (-1 if "light-misdirected" in bugs else 1)
        cosine = cosine if "negative-diffuse" in bugs else max(0.0, cosine)
        cosine = cosine * cosine if "cosine-squared" in bugs else cosine
        ambient = next((int(b[8:].split(",")[0]) for b in bugs if b.startswith("ambient=")), 128)
        white = 180 if "intensity=180,180,180" in bugs else 255
        lights = reflectance if "surface-colour-as-light" in bugs else [white] * 3
        if "ambient-uncoloured" in bugs:
            return [ambient + r * cosine for r in reflectance]
        return [r * (ambient + i * cosine) / 255 for r, i in zip(reflectance, lights, strict=True)]

    def painter(self, reflectance, corners):
        """The colour at barycentric weights."""
        normals = [unit(self.smooth[corner]) for corner in corners]
        if "shading=phong" in self.bugs:
            return lambda w: self.shaded(
                reflectance, unit([dot(w, k) for k in zip(*normals, strict=True)])
            )
        if "shading=gouraud" in self.bugs:
            ends = [[min(255, c) for c in self.shaded(reflectance, n)] for n in normals]
            return lambda w: [dot(w, channel) for channel in zip(*ends, strict=True)]
        normal = normal_of(*corners)
        flat = self.shaded(
            reflectance, normal if "normal-not-normalised" in self.bugs else unit(normal)
        )
        return lambda w: flat

    def fill(self, reflectance, corners):
        bugs, (width, height) = self.bugs, self.size
        a, b, c = screen = [self.place(corner) for corner in corners]
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        xs, ys, zs = zip(*screen, strict=True)
        if not area or ("flat-tops-lost" in bugs and ys.count(min(ys)) > 1):
            return
        if "slivers-lost" in bugs and max(ys) - min(ys) < 2:
            return
        paint = self.painter(reflectance, corners)
        for y in range(max(0, int(min(ys))), min(height, int(max(ys)) + 1)):
            span = []
            for x in range(max(0, int(min(xs))), min(width, int(max(xs)) + 1)):
                px, py = x + 0.5, y + 0.5
                w = [
                    ((p[0] - px) * (q[1] - py) - (p[1] - py) * (q[0] - px)) / area
                    for p, q in ((b, c), (c, a), (a, b))
                ]
                if min(w) >= -1e-12:
                    span.append((x, w))
            if span and "stray-pixels" in bugs and y % 9 == 0:
                span.append((0, span[0][1]))
            for x, w in span[: -1 if "gaps" in bugs else None]:
                w_of_z = span[0][1] if "wrong-depth" in bugs else w
                z = zs[0] + w_of_z[1] * (zs[1] - zs[0]) + w_of_z[2] * (zs[2] - zs[0])
                z = -z if "farthest-wins" in bugs else zs[0] if "depth-of-one-corner" in bugs else z
                start = 0.0 if "depth-starts-at-zero" in bugs else math.inf
                old = math.inf if "sorted-by-depth" in bugs else self.depths.get((x, y), start)
                if z < old or (z == old and "later-wins-a-tie" in bugs):
                    self.depths[x, y], self.colours[x, y] = z, paint(w)

    def pixel(self, x, y):
        return self.colours.get(
            (x, y), (255, 255, 255) if "white" in self.bugs else (128, 128, 128)
        )

    def ppm(self):
        return stored(self.pixel, self.size, self.bugs)
