"""Mistakes of rasterisers, as changes to `gpu.c`, under their stages. The stages are model-labelled."""

_OVER = "below[i] = alpha ? (source[3] * source[i] + rest * below[i]) / alpha : 0;"
_BY_STAGE = {
    "parsing": {
        "first-ignored": ("for (int i = n[0]; i + 2 < n[0] + n[1];", "for (int i = 0; i + 2 < n[1];"),
        "count-is-the-end": ("i + 2 < n[0] + n[1];", "i + 2 < n[1];"),
        "offset-ignored": ("i = n[1]; i + 2 < n[1] + n[0]", "i = 0; i + 2 < n[0]"),
        "first-buffer-stays": ("if (buffer) buffer", "if (buffer && !buffer->size) buffer"),
        "w-is-two": ("given[4] = {0, 0, 0, 1}", "given[4] = {0, 0, 0, 2}"),
    },
    "transform": {
        "matrix-by-rows": ("matrix[4 * k + row]", "matrix[4 * row + k]"),
        "first-matrix-stays": ('"uniformMatrix") memcpy', '"uniformMatrix") if (matrix[0] == 1) memcpy'),
    },
    "clipping": {
        "no-far-plane": ("plane < 6", "plane < 5"),
        "quad-loses-half": ("i < count; i++) scan", "i < count && i < 3; i++) scan"),
        "cut-keeps-its-colour": (
            "= mix(a, b, of_a / (of_a - of_b));",
            "= mix(a, b, of_a / (of_a - of_b)), memcpy(next[kept - 1].n + R, a.n + R, 48);",
        ),
        "always-clipped": ("frustum && plane < 6", "plane < 6"),
    },
    "framing": {
        "y-up": ("(p.n[Y] / w + 1)", "(1 - p.n[Y] / w)"),
        "square-picture": ("+ 1) * height * fsaa", "+ 1) * width * fsaa"),
        "x-not-divided": ("(p.n[X] / w + 1)", "(p.n[X] + 1)"),
    },
    "hiding": {"wrong-side-culled": ("turn > 0", "turn < 0"), "always-culled": ("cull && turn > 0", "turn < 0")},
    "coverage": {
        "no-step-to-a-whole-x": ("x = ceil(a.n[X])", "x = floor(a.n[X])"),
        "no-step-to-a-whole-y": ("y = ceil(p[0].n[Y])", "y = floor(p[0].n[Y])"),
        "closed-span": ("x < b.n[X]; x++", "x <= b.n[X]; x++"),
        "closed-rows": ("y < p[2].n[Y]; y++)", "y <= p[2].n[Y]; y++)", "y < p[1].n[Y] ?", "y < p[1].n[Y] || p[1].n[Y] == p[2].n[Y] ?"),
        "wraps-round-the-side": ("if (x < 0 || y < 0 || x >= width * fsaa ||", "if (y < 0 || x + y * width < 0 ||"),
        "point-is-a-radius": ("side = pointsize.n[index]", "side = 2 * pointsize.n[index]"),
    },
    "interpolation": {
        "colours-start-at-the-edge": ("(x - a.n[X]) / (b", "(x - ceil(a.n[X])) / (b"),
        "always-hyp": ('"png") {', '"png") { hyp = 1;'),
        "hyp-not-undone": ("if (hyp) for (int i = R; i <= T; i++) p.n[i] /= p.n[W];", ""),
        "hyp-skips-st": ("i <= T; i++) p.n[i] /= w;", "i <= A; i++) p.n[i] /= w;", "i <= T; i++) p.n[i] /= p.n[W];", "i <= A; i++) p.n[i] /= p.n[W];"),
    },
    "depth": {
        "farthest-wins": ("!(p.n[Z] < held[4])", "p.n[Z] < held[4] && held[4] < INFINITY"),
        "z-not-divided": ("p.n[Z] /= w;", ""),
        "depth-starts-at-zero": ("[at][4] = INFINITY", "[at][4] = 0"),
        "always-tested": ("depth && !(", "!("),
    },
    "texture": {
        "texture-upside-down": ("wrapped(p.n[T], high)", "wrapped(1 - p.n[T], high)"),
        "texels-not-decoded": ("i < 3 && srgb ?", "0 ?"),
        "texel-alpha-decoded": ("i < 3 && srgb ?", "srgb ?"),
        "wrapped-before-blending": ("    return p;\n}\n\nstatic void point", "    p.n[S] -= floor(p.n[S]), p.n[T] -= floor(p.n[T]);\n    return p;\n}\n\nstatic void point"),
        "decal-under": ("over(seen, own); else", "over(own, seen), own = seen; else"),
    },
    "blending": {
        "premultiplied": (_OVER, "below[i] = source[3] * source[i] + (1 - source[3]) * below[i];"),
        "alpha-not-stored": ("below[3] = alpha;", "below[3] = source[3];"),
        "alpha-encoded": ("byte(sum[3] / fsaa / fsaa)", "byte(srgb ? encoded(sum[3] / fsaa / fsaa) : sum[3] / fsaa / fsaa)"),
        "one-colour-in-srgb": ("rest * below[i])", "rest * (srgb ? encoded(below[i]) : below[i]))"),
        "bytes-between-blends": ("    over(own, held);", "    over(own, held); for (int i = 0; i < 3; i++) held[i] = (int)(255 * held[i]) / 255.0;"),
    },
    "output": {
        "gamma-for-srgb": ("c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055", "sqrt(c)"),
        "bytes-wrap": ("255 * fmin(1, fmax(0, c))", "(int)(255 * c) & 255"),
        "unweighted-samples": ("sum[3] ? sum[i] / sum[3] : 0", "fsaa > 1 ? sum[i] / fsaa / fsaa : sum[3] ? sum[i] / sum[3] : 0"),
    },
}  # fmt: skip
BUGS = {
    name: (stage, list(zip(pieces[::2], pieces[1::2], strict=True)))
    for stage, own in _BY_STAGE.items()
    for name, pieces in own.items()
}
ONLY_CORE = [("only_core = 0", "only_core = 1")]
