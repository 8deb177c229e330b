"""The mistakes of the book's readers, as changes to `path_tracer.c`, under their stages."""

_BOUNCE, _ZERO = "V onward = add(n, unit(in_ball()));", "v(0, 0, 0)"
_BY_STAGE = {
    "camera": {
        "aspect-by-whole-division": ("((double)width / height)", "(width / height)"),
        "field-of-view-scaled": ("tan(fov * M_PI / 360)", "tan(fov * M_PI / 400)"),
        "u-not-unit": ("u = unit(cross(up, w))", "u = cross(up, w)"),
        "lens-doubled": ("radius = focus * tan", "radius = 2 * focus * tan"),
        "lens-rays-parallel": ("sub(target, start)", "sub(target, from)"),
        "no-jitter": (
            "(i + chance()) / width - 0.5, y = 0.5 - (j + chance())",
            "(i + .5) / width - 0.5, y = 0.5 - (j + .5)",
        ),
    },
    "geometry": {
        "no-far-root": ("if (t <= least) t = (h + sqrt(square)) / a;", ""),
        "last-hit-wins": ("time_to(&things[i], o, d, nearest)", "time_to(&things[i], o, d, INFINITY)"),
        "normal-not-unit": ("times(1 / hit->radius, sub(p, hit->at))", "sub(p, hit->at)"),
        "normal-not-turned": ("if (!outside) n = times(-1, n);", ""),
        "acne": ("least = 0.001", "least = 0"),
        "late-start": ("least = 0.001", "least = 0.1"),
        "quad-as-rectangle": (
            "a = dot(n, cross(p, thing->b)) / dot(n, n), b = dot(n, cross(thing->a, p)) / dot(n, n)",
            "a = dot(p, thing->a) / dot(thing->a, thing->a), b = dot(p, thing->b) / dot(thing->b, thing->b)",
        ),
        "quad-one-sided": ("&& a >= 0 &&", "&& dot(n, d) < 0 && a >= 0 &&"),
    },
    "diffuse": {
        "point-as-direction": (_BOUNCE, "V onward = add(p, add(n, unit(in_ball())));"),
        "one-octant": (_BOUNCE, "V onward = add(n, unit(v(chance(), chance(), chance())));"),
        "second-cosine": ("mul(s.colour, colour", "mul(times(dot(unit(onward), n), s.colour), colour"),
        "fixed-half": ("mul(s.colour, colour", "times(0.5, colour"),
        "last-material": ("s = hit->surface", "s = things[count - 1].surface"),
        "reseeded": (f"V sum = {_ZERO};", f"V sum = {_ZERO}; state = 88172645463325252ULL;"),
        "depth-off-by-one": ("if (left <= 0)", "if (left < 0)"),
        "white-out-of-depth": (f"if (left <= 0) return {_ZERO}", "if (left <= 0) return v(1, 1, 1)"),
    },
    "reflection": {
        "no-two": ("unit(mirrored(d, n)), times", "unit(sub(d, times(dot(d, n), n))), times"),
        "mirror-not-unit": ("unit(mirrored(d, n)), times", "mirrored(d, n), times"),
        "fuzz-halved": ("fmin(s.number, 1)", "fmin(s.number, 1) / 2"),
        "nothing-absorbed": (f"if (dot(onward, n) <= 0) return {_ZERO};", ""),
        "no-tint": ("return mul(seen, s.colour);", "return seen;"),
    },
    "refraction": {
        "ratio-inverted": ("outside ? 1 / s.number", "!outside ? 1 / s.number"),
        "always-entering": ("outside ? 1 / s.number", "1 ? 1 / s.number"),
        "no-total-reflection": ("if (ratio * sqrt(1 - c * c) > 1) return mirrored(d, n);", ""),
        "no-schlick": ("pow(1 - c, 5) > chance()", "pow(1 - c, 5) > 9"),
        "r0-not-squared": ("r0 = r0 * r0;", ""),
        "wrong-power": ("pow(1 - c, 5)", "pow(1 - c, 4)"),
        "no-root": ("sqrt(fabs(1 - dot(across, across)))", "fabs(1 - dot(across, across))"),
        "absorbs-blue": (
            "    return colour(p, through", "    return mul(v(1, 1, 0), colour(p, through",
            ": s.number), left - 1);", ": s.number), left - 1));",
        ),
    },
    "output": {
        "sky-not-unit": ("unit(d).y + 1", "d.y + 1"),
        "sky-upside-down": ("unit(d).y + 1", "1 - unit(d).y"),
        "gamma-before-the-mean": (
            "sum = add(sum, seen);", "sum = add(sum, v(sqrt(seen.x), sqrt(seen.y), sqrt(seen.z)));",
            "fmin(sqrt(c), 0.999)", "fmin(c, 0.999)",
        ),
        "squared-for-rooted": ("fmin(sqrt(c), 0.999)", "fmin(c * c, 0.999)"),
        "divided-by-one-more": ("1.0 / samples", "1.0 / (samples + 1)"),
        "light-clamped": (
            "'i') return s.colour;",
            "'i') return v(fmin(s.colour.x, 1), fmin(s.colour.y, 1), fmin(s.colour.z, 1));",
        ),
        "bytes-wrap": ("256 * fmin(sqrt(c), 0.999)", "(int)(255.999 * sqrt(c)) & 255"),
    },
}  # fmt: skip
BUGS = {
    name: (stage, list(zip(pieces[::2], pieces[1::2], strict=True)))
    for stage, own in _BY_STAGE.items()
    for name, pieces in own.items()
}
THIRD_EDITION = [
    ("add(n, unit(in_ball()))", "add(n, in_ball())"),
    ("1), unit(in_ball()))", "1), in_ball())"),
    ("(i + chance()) / width - 0.5, y = 0.5 - (j + chance()) / height",
     "(i + chance()) / (width - 1) - 0.5, y = (height - 1 - j + chance()) / (height - 1) - 0.5"),
]  # fmt: skip
