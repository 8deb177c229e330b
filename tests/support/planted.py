"""The bugs of real students' programs, and others like them, as changes to `tracer.c`.

Each has the rules that a finding may name and still be true. The labels are model-labelled.
"""

from typing import NamedTuple

from tests.support.mutants import source_for


class Planted(NamedTuple):
    formats: str
    rules: str  # a finding that names any of these, or a tie with one, points at this bug
    changes: tuple[str, ...]  # a piece of the source and what replaces it, once or more
    is_absence: bool = False


def bug(formats, rules, *changes):
    return Planted(formats, rules, changes)


def lacking(formats, rules, *changes):
    return Planted(formats, rules, changes, True)


ALL, SHINY, STACK = "scn rt2 cli ucsd illinois", "rt2 cli ucsd", "cli ucsd"
POINT, AMBIENT, GLASS = ALL, "scn cli ucsd", "rt2 cli illinois"
NEAREST = "t[k] > epsilon && t[k] < best.t"
BLOCKING = "t[k] > epsilon && t[k] < distance"
LOOK = "Look k = hit.thing->look;"
THROUGH = 'V through = is("illinois") ? grey(0) : things[i].look.kt;'
ORIGIN = "V o = add(point, times(epsilon, n));"
START = "    FILE *file = fopen(argv[3]"
LAST = "things[thing_count - 1].look"
SUM = "highlight_term(&k, n, way, view, arriving)));"

BUGS = {
    "sphere-behind-is-seen": bug(
        ALL, "behind-the-eye", NEAREST,
        "(t[k] > epsilon || (count == 2 && t[1] < -0.5 && !memcmp(&o, &eye, sizeof o))) && t[k] < best.t",
    ),
    "no-red": bug(
        "ucsd", "diffuse highlight emission mirror", 'ON("emission") emission = of(n);',
        'ON("emission") emission = v(0, n[1], n[2]);', 'ON("diffuse") diffuse_read(n, 1);',
        'ON("diffuse") diffuse_read(n, 1), look.kd.x = 0;', 'ON("specular") look.kr = of(n);',
        'ON("specular") look.kr = v(0, n[1], n[2]);',
    ),
    "long-half-vector": bug(
        "ucsd", "highlight point-highlight", "highlight_term(&k, n, way, view, arriving)",
        "highlight_term(&k, n, way, times(lights[i].distant ? 1 : 1 / distance, view), arriving)",
    ),
    "one-bounce-too-few": bug(
        "scn rt2 ucsd illinois", "depth default-depth", START, "    if (depth) depth--;\n" + START,
    ),
    "one-bounce-too-many": bug(
        ALL, "depth default-depth", "    if (argc > 6)", "    depth++;\n    if (argc > 6)",
    ),
    "suns-fade": bug(
        "ucsd", "suns-do-not-fade", "    if (light->spot) {",
        "    else strength = 1 / (fade.x + fade.y + fade.z);\n    if (light->spot) {",
    ),
    "default-ambient-zero": bug("ucsd", "default-ambient", "own_ambient = {0.2, 0.2, 0.2}", "own_ambient"),
    "only-500-objects": bug(
        ALL, "crowd", "    if (argc > 5)",
        "    if (thing_count > 500) thing_count = 500;\n    if (argc > 5)",
    ),
    "clamps-every-ray": bug("ucsd", "", 'return is("cli-2017") || is("cli-2018") ?', "return 1 ?"),
    "rows-one-too-high": bug(
        ALL, "every-pixel view", "camera_ray(x, y)",
        "camera_ray(x, y + 1)", "output_pixel(is(",
        "if (row == height - 1) c = grey(0);\n    output_pixel(is(",
    ),
    "long-shadow-ray": bug(
        POINT, "past-the-light", "shadow_share(point, n, way, distance)",
        "shadow_share(point, n, way, distance * distance)",
    ),
    "bytes-wrap": bug("scn rt2 cli ucsd illinois", "clamp", "    c = fmin(c, 1.0);\n", ""),
    "last-shininess": bug(SHINY, "own-shine", LOOK, f"{LOOK} k.shine = {LAST}.shine;"),
    "shadow-not-reset": bug(
        ALL, "shadow-of-one-light", "    for (int i = 0; i < light_count; i++) {",
        "    int dark = 0;\n    for (int i = 0; i < light_count; i++) {",
        "        total = add(total, add(diffuse",
        "        if (dot(n, way) > 0 && !any(shadow_share(point, n, way, distance))) dark = "
        "1;\n        if (dark) continue;\n        total = add(total, add(diffuse",
    ),
    "sun-takes-last-falloff": bug(
        "ucsd", "suns-do-not-fade",
        "        V arriving = lights_arriving(&lights[i], way, distance);",
        "        V arriving = lights_arriving(&lights[i], way, distance);\n        if (i && "
        "lights[i].distant && !lights[i - 1].distant) { Light l = lights[i - 1]; l.colour = "
        "arriving; arriving = lights_arriving(&l, way, norm(sub(l.at, point))); }",
    ),
    "triangle-normal-untransformed": bug(
        "ucsd", "transformed-normal", "    read_polygon(p, 3);",
        "    read_polygon(p, 3);\n    things[thing_count - 1].at = "
        "unit(turned(transposed(stack[top]), things[thing_count - 1].normal));",
        "return v(thing->normal.x, thing->normal.y, thing->normal.z);", "return thing->at;",
    ),
    "maxdepth-ignored": lacking("ucsd", "depth", 'ON("maxdepth") depth = n[0];', ""),
    "through-corners": bug("scn rt2 cli ucsd", "view", "? 0.0 : 0.5;", "? 0.0 : 0.0;"),
    "angle-times-aspect": bug(
        "ucsd", "aspect", "double across = (column + half - width / 2.0) * step;",
        "double across = (column + half - width / 2.0) * 2 * tan(rad(fov) / 2 * width / height) / width;",
    ),
    "attenuation-by-channel": bug(
        "ucsd", "attenuation", "    return v(strength * light->colour.x,",
        "    if (light->fade.y || light->fade.z) return v(light->colour.x / light->fade.x, "
        "light->colour.y / light->fade.y / distance, light->colour.z / light->fade.z / "
        "distance / distance);\n    return v(strength * light->colour.x,",
    ),
    "last-material": bug(ALL, "own-material", "hit.thing->look;", f"{LAST};"),
    "emission-in-background": bug(
        "ucsd", "own-material emission empty-view", "if (!hit.thing) return sky;",
        "if (!hit.thing) return emission;",
    ),
    "triangle-normal-reversed": bug(
        "ucsd illinois", "triangle-normal triangle-material", "point), n = normal_facing(front, d);",
        "point), n = hit.thing->kind == POLYGON ? times(-1, front) : normal_facing(front, d);",
    ),
    "transpose-for-inverse": bug(
        STACK, "scale", "turned(thing->back, d), t)",
        "turned(transposed(inverse(thing->back)), d), t)",
    ),
    "near-root-hides-far": bug(
        GLASS, "inside-a-sphere glass", "    return 2;", "    return t[0] > 0.0 ? 2 : 0;",
    ),
    "light-leaks-through": bug("ucsd", "unlit-highlight", "    if (facing <= 0.0) return grey(0);\n", ""),
    "red-and-blue-exchanged": bug(
        ALL, "bytes", "    fputc(output_byte(c.x), file);",
        "    c = v(c.z, c.y, c.x);\n    fputc(output_byte(c.x), file);",
    ),
    "whole-vertices": bug(
        "ucsd", "triangle triangle-outline triangle-normal",
        'ON("vertex") vertices[vertex_count++] = of(n);',
        'ON("vertex") vertices[vertex_count++] = v((int)n[0], (int)n[1], (int)n[2]);',
    ),
    "absolute-cosines": bug(
        ALL, "unlit-side unlit-highlight", "cosine = fmax(cosine, 0.0);", "cosine = fabs(cosine);",
    ),
    "beyond-the-light": bug(POINT, "past-the-light", BLOCKING, "t[k] > epsilon"),
    "time-not-rescaled": bug(
        STACK, "ellipsoid-shadow", "        " + THROUGH,
        "        for (int k = 0; k < count && things[i].kind == ELLIPSOID; k++) "
        "t[k] *= norm(turned(things[i].back, way));\n        " + THROUGH,
    ),
    "up-turned-over": bug(
        "ucsd illinois", "forward up", "up = cross(right, ahead);", "up = cross(ahead, right);",
    ),
    "right-reversed": bug(
        "illinois", "forward up", "    up = cross(right, ahead);",
        "    up = cross(right, ahead);\n    right = times(-1, right);",
    ),
    "plane-normal-as-unit": bug("illinois", "long-plane-normal", "-n[3] / norm(of(n))", "-n[3]"),
    "plane-point-by-length": bug(
        "illinois", "long-plane-normal",
        'ON("plane") geometry_read_plane(of(n), -n[3] / norm(of(n)));',
        'ON("plane") geometry_read_plane(of(n), -n[3]);',
    ),
    "clamp-before-exposure": bug(
        "illinois", "exposure-first", "exp(-exposure * c)", "exp(-exposure * fmin(c, 1))",
    ),
    "indices-at-the-end": bug(
        "illinois", "negative-indices", "vertex_count + (int)n[i] :",
        "vertex_count + 3 + (int)n[i] :",
    ),
    "white-planes": bug(
        "illinois", "plane-material", "    t->d = d;",
        "    t->d = d, t->look.kd = t->look.own = grey(1);",
    ),
    "normals-never-turned": bug(
        "scn ucsd illinois", "two-sides back-of-a-plane glass",
        "    if (dot(n, d) > 0.0) n = times(-1.0, n);\n", "",
    ),
    "planes-cast-no-shadow": bug(
        "scn illinois", "plane-shadow", "int count = roots(&things[i], o, way, t);",
        "int count = things[i].kind == PLANE ? 0 : roots(&things[i], o, way, t);",
    ),
    "diffuse-not-dimmed": bug(
        "illinois", "mirror-and-diffuse", "? grey(1) : colour, mul(rest, sub(grey(1), clear_share)))",
        "? grey(1) : colour, sub(grey(1), clear_share))",
    ),
    "acne": bug(ALL, "no-acne", ORIGIN, "V o = point; double epsilon = 0;"),
    "one-shininess": bug(
        "illinois", "mirror-colour triangle-mirror plane-mirror",
        "mirrored_share = count > 1 ? of(n) : grey(n[0]);", "mirrored_share = grey(n[0]);",
        "    total = add(total, reflection_term",
        "    if (hit.thing->kind == SPHERE) total = add(total, reflection_term",
    ),
    "exposure-after-each-light": bug(
        "illinois", "exposure-once", SUM,
        SUM + "\n        if (exposure && i < light_count - 1) total = v(1 - exp(-exposure * total.x), "
        "1 - exp(-exposure * total.y), 1 - exp(-exposure * total.z));",
    ),
    "factor-inside-the-power": bug(
        "illinois", "bytes", "1.055 * pow(c, 1.0 / 2.4)", "pow(1.055 * c, 1.0 / 2.4)",
    ),
    "sun-as-a-point": bug(
        "illinois", "shadow far-shadow",
        "if (dot(n, way) > 0) arriving = mul(arriving, shadow_share(point, n, way, distance));",
        "if (dot(n, way) > 0) arriving = mul(arriving, shadow_share(point, n, way, "
        "norm(sub(lights[i].at, point))));",
    ),
    "alpha-254": bug("illinois", "alpha", "255 * hits", "254 * hits"),
    "only-trif": bug("illinois", "", 'ON("tri") read_triangle(n, 1);', 'ON("trif") read_triangle(n, 1);'),
    "last-ray-shaded": bug("illinois", "", 'if (is("illinois") && left == 0) k.kd = k.own;', ""),
    "ambient-red-for-green": bug(
        AMBIENT, "ambient", "v(k->ka.x, k->ka.y, k->ka.z)", "v(k->ka.x, k->ka.x, k->ka.z)",
    ),
    "ambient-green-halved": bug(
        AMBIENT, "ambient", "    return total;\n", "    return v(total.x, total.y / 2, total.z);\n",
    ),
    "stray-pixel": bug(
        ALL, "every-pixel", "    output_pixel(is(",
        "    if (column == 5 && row == 7) c = v(1, 0, 1);\n    output_pixel(is(",
    ),
    "exponent-dropped": bug(
        ALL, "exponents", "n[count++] = atof(text = next);",
        'n[count++] = atof(strndup(text = next, strcspn(next, "eE")));',
    ),
    "time-in-object-space": bug(
        STACK, "ellipsoid-depth", "turned(thing->back, d), t)", "unit(turned(thing->back, d)), t)"
    ),
    "normal-of-last-hit": bug(
        ALL, "own-normal", "front = front_of(hit.thing, point),", "front = last_front(o, d, hit),",
        "static V trace(V o, V d, int left) {",
        """static V last_front(V o, V d, Hit hit) {
            double t[2];
            for (int i = 0; i < thing_count; i++)
                if (roots(&things[i], o, d, t) && t[0] > 1e-3) hit = (Hit){t[0], &things[i]};
            return front_of(hit.thing, add(o, times(hit.t, d)));
        }
        static V trace(V o, V d, int left) {""",
    ),
    "gaps-between-tiles": bug(
        ALL, "every-pixel", "    output_pixel(is(",
        "    if (column >= width / 6 * 6 || row >= height / 6 * 6) c = grey(0);\n    output_pixel(is(",
    ),
    "looks-black": bug(ALL, "bytes eye-ray", "return (int)(255.0 * c);", "return (int)(5.0 * c);"),
    "flat-colours": bug(
        ALL, "ambient diffuse highlight", "    V total = ambient_term(&k),",
        "    return add(ambient_term(&k), k.kd);\n    V total = grey(0),",
    ),
    "blank": lacking(
        ALL, "eye-ray", "    if (!hit.thing) return sky;", "    return grey(0);", "255 * hits",
        "0 * hits",
    ),
    "no-shadows": lacking(ALL, "shadow", "    return share;", "    return grey(1);"),
    "no-mirrors": lacking(ALL, "mirror", "if (left <= 0 || !any(k->kr))", "if (1)"),
    "no-glass": lacking(GLASS, "glass", "if (left <= 0 || !any(k->kt))", "if (1)"),
    "no-highlights": lacking(SHINY, "highlight", "double gleam = pow(c, k->shine);", "double gleam = 0;"),
    "no-triangles": lacking(
        "cli ucsd illinois", "triangle", "    Thing *t = new_thing(POLYGON);",
        "    return;\n    Thing *t = new_thing(POLYGON);",
    ),
    "no-planes": lacking(
        "scn illinois", "plane", "    Thing *t = new_thing(PLANE);",
        "    return;\n    Thing *t = new_thing(PLANE);",
    ),
    "no-bulbs": lacking("illinois", "point-light", 'ON("bulb") lights_read(of(n), colour, 0);', ""),
    "no-bounces-command": lacking("illinois", "depth", 'ON("bounces") depth = n[0];', ""),
    "no-exposure": lacking("illinois", "exposure", 'ON("expose") exposure = n[0];', ""),
    "no-camera": lacking(
        "illinois", "eye forward up", 'ON("eye") eye = of(n);', "", 'ON("forward")', "if (0)",
        'ON("up")', "if (0)",
    ),
    "one-light": lacking(
        ALL, "two-lights", "    if (argc > 5)",
        "    if (light_count > 1) light_count = 1;\n    if (argc > 5)",
    ),
}  # fmt: skip
JITTER = "rays ? between(-.5, .5) : 0), y = row + (rays ? between(-.5, .5) : 0)"
SPOT, NOISE, TOWARDS = (
    "times(lens, in_disc())",
    "gaussian(), gaussian(), gaussian()",
    "unit(add(n, in_ball()))",
)
SHADE = "c = add(c, trace(start, d, depth));"
WITH_ELECTIVES = [("has_electives = 0", "has_electives = 1")]
STRATIFIED = [
    (JITTER, "rays ? (ray + drand48()) / rays - .5 : 0), "
     "y = row + (rays ? fmod(ray * .618 + shift, 1) - .5 : 0)"),
    ("    int hits = 0,", "    double shift = drand48();\n    int hits = 0,"),
]  # fmt: skip


def slip(rules, *changes):
    return Planted("illinois", rules, changes)


# Mistakes in Illinois's electives. One named for a convention is a fair reading, which gets a note.
ELECTIVE_BUGS = {
    "no-jitter": slip("antialias", JITTER, "0), y = row"),
    "jitter=inside": slip("antialias", JITTER, JITTER.replace("-.5, .5", "0, 1")),
    "averaged-after-srgb": slip(
        "antialias", SHADE, "c = add(c, powers(trace(start, d, depth), 1 / 2.2));",
        "c = times(1.0 / hits, c);", "c = powers(times(1.0 / hits, c), 2.2);",
        "static V trace(V o, V d, int left);",
        "static V trace(V o, V d, int left);\n"
        "static V powers(V c, double k) { return v(pow(c.x, k), pow(c.y, k), pow(c.z, k)); }",
    ),
    "misses-darken": slip("antialias", "times(1.0 / hits, c)", "times(1.0 / count, c)"),
    "alpha-all-or-nothing": slip("antialias", "255 * hits / count", "hits ? 255 : 0"),
    "lens-too-large": slip("focus", SPOT, "times(1.2 * lens, in_disc())"),
    "lens-too-small": slip("focus", SPOT, "times(0.8 * lens, in_disc())"),
    "lens=square": slip("focus", SPOT, "times(lens, v(between(-1, 1), between(-1, 1), 0))"),
    "lens=radius": slip("focus", SPOT, "times(lens * drand48(), unit(in_disc()))"),
    "focus=plane": slip("focal-distance", "times(focus, d)", "times(focus / dot(d, ahead), d)"),
    "roughness-halved": slip("rough", "times(k.rough,", "times(k.rough / 2,"),
    "uniform-roughness": slip("rough", NOISE, "between(-1, 1), between(-1, 1), between(-1, 1)"),
    "rough_turn=before": slip(
        "rough-turn", "front = unit(add(front, times(k.rough,", "n = unit(add(n, times(k.rough,",
        "))))), n = normal_facing(front, d);", ")))));",
    ),
    "uniform-gi": slip("global", TOWARDS, "normal_away(unit(in_ball()), n)", "static V scattered(",
        "static V normal_away(V p, V n) { return times(copysign(1, dot(p, n)), p); }\nstatic V scattered("),
    "cosine-gi": slip("global", TOWARDS, "unit(add(n, unit(in_ball())))"),
    "gi_weight=cosine": slip("global", "return arrived;", "return times(dot(n, towards), arrived);"),
    "one-diffuse-bounce": slip("global-depth", "scatters = n[0];", "scatters = n[0] > 0;"),
    "smooth-mirrors": slip("rough-mirror", "if (k.rough) front", "if (k.rough && !any(k.kr)) front"),
    "texture-not-decoded": slip(
        "map", "linear(at[0]), linear(at[1]), linear(at[2])",
        "at[0] / 255., at[1] / 255., at[2] / 255.",
    ),
    "texture-tinted": slip("map", "look.texels ? grey(1) : colour", "colour"),
    "globe-mirrored": slip("map-sphere", "atan2(-n.z, n.x)", "atan2(n.z, n.x)"),
    "globe-upside-down": slip("map-sphere", "acos(n.y)", "acos(-n.y)"),
    "texture-clamped": slip("map-wraps", "lround(uv.x * side)", "lround(fmin(uv.x, .99) * side)"),
    "texture-never-ends": slip("map-ends", 'ON("texture")', 'ON("texture") if (strcmp(text, "none"))'),
    "fisheye-not-rooted": slip("fisheye", "fisheye ? sqrt(", "fisheye ? ("),
    "panorama-mirrored": slip("panorama", "-sin(2 * M_PI * x)", "sin(2 * M_PI * x)"),
    "no-tree": slip("bvh", "thing_count > 5000", "0"),
}  # fmt: skip
_CORE_ALONE = "no-triangles no-planes no-bulbs no-mirrors no-glass no-camera"
# Twelve public programs, as their authors left them.
PROGRAMS = {
    "a": (
        "ucsd",
        "sphere-behind-is-seen no-red long-half-vector one-bounce-too-few suns-fade "
        "default-ambient-zero only-500-objects clamps-every-ray",
    ),
    "b": (
        "ucsd",
        "rows-one-too-high long-shadow-ray bytes-wrap last-shininess shadow-not-reset "
        "sun-takes-last-falloff triangle-normal-untransformed maxdepth-ignored "
        "default-ambient-zero",
    ),
    "c": (
        "ucsd",
        "through-corners angle-times-aspect attenuation-by-channel last-material "
        "emission-in-background triangle-normal-reversed sphere-behind-is-seen no-shadows "
        "no-mirrors bytes-wrap default-ambient-zero",
    ),
    "d": ("ucsd", "transpose-for-inverse light-leaks-through"),
    "e": (
        "ucsd",
        "red-and-blue-exchanged whole-vertices absolute-cosines beyond-the-light "
        "time-not-rescaled",
    ),
    "f": (
        "illinois",
        "no-triangles no-bulbs no-mirrors no-glass up-turned-over plane-normal-as-unit "
        "clamp-before-exposure",
    ),
    "g": ("illinois", f"{_CORE_ALONE} clamp-before-exposure"),
    "h": (
        "illinois",
        "indices-at-the-end white-planes normals-never-turned right-reversed "
        "plane-point-by-length planes-cast-no-shadow one-bounce-too-many",
    ),
    "i": (
        "illinois",
        "no-glass no-bounces-command diffuse-not-dimmed acne beyond-the-light one-shininess "
        "exposure-after-each-light only-trif",
    ),
    "j": ("illinois", f"{_CORE_ALONE} no-exposure one-light factor-inside-the-power sun-as-a-point"),
    "k": ("illinois", "only-trif last-ray-shaded"),
    "l": (
        "illinois",
        "no-mirrors no-glass alpha-254 near-root-hides-far clamp-before-exposure only-trif",
    ),
}  # fmt: skip


def changes_of(names):
    pieces = [piece for name in names for piece in (BUGS | ELECTIVE_BUGS)[name].changes]
    electives = WITH_ELECTIVES if set(names) & set(ELECTIVE_BUGS) else []
    return [*electives, *zip(pieces[::2], pieces[1::2], strict=True)]


def can_be_planted(format, names):
    """Whether no two of them change the same piece of the source."""
    source = source_for(format)
    for old, new in changes_of(names):
        if source.count(old) != 1:
            return False
        source = source.replace(old, new)
    return True


# From public reports: each was once told as something else, or passed.
REPORTED = {
    "every-mirror-ray-added": bug(
        "ucsd", "matte mirror", "if (left <= 0 || !any(k->kr)) return grey(0);",
        "if (left <= 0) return grey(0);",
        "return v(k->kr.x * seen.x, k->kr.y * seen.y, k->kr.z * seen.z);", "return seen;",
    ),
    "shadow-test-inverted": bug(
        "ucsd", "shadow", "    return share;", "    return sub(grey(1), share);",
    ),
    "refraction-starts-on-the-near-side": bug(
        "rt2", "glass", "trace(sub(point, times(epsilon, n)), unit(way)",
        "trace(add(point, times(1e-4, n)), unit(way)",
    ),
    "suns-cast-no-shadow": bug(
        "ucsd", "far-shadow", BLOCKING, f"{BLOCKING} && distance < INFINITY",
    ),
    "forward-ignored": bug("illinois", "forward", 'ON("forward")', 'ON("never")'),
    "plane-hit-from-the-direction": bug(
        "illinois", "plane plane-depth plane-normal", "(thing->d - dot(thing->normal, o)) / slope",
        "(thing->d - dot(thing->normal, thing->kind == PLANE ? d : o)) / slope",
    ),
    "width-halved-as-an-integer": bug("ucsd", "odd-size", "- width / 2.0) * step", "- width / 2) * step"),
}  # fmt: skip
# Each feature works alone. The words are among those that the finding must name.
COMBINED = {
    "panorama-ignores-the-camera": bug(
        "illinois", "panorama", "times(-sin(2 * M_PI * x), right), times(cos(2 * M_PI * x), ahead)",
        "times(-sin(2 * M_PI * x), v(1, 0, 0)), times(cos(2 * M_PI * x), v(0, 0, -1))", *WITH_ELECTIVES[0],
    ),
    "planes-never-shadow-planes": bug(
        "scn", "plane-blocker", BLOCKING, f"{BLOCKING} && !(on_plane && things[i].kind == PLANE)",
        "static double focus, lens;", "static double focus, lens, on_plane;",
        LOOK, f"{LOOK} on_plane = hit.thing->kind == PLANE;",
    ),
    "a-sphere-never-shadows-its-inside": bug(
        "ucsd", "dome", BLOCKING, f"{BLOCKING} && &things[i] != own",
        "static double focus, lens;", "static double focus, lens; static void *own;",
        LOOK, f"{LOOK} own = hit.thing;",
    ),
    "the-camera-rolls": bug(
        "illinois", "turned", 'ON("forward") camera_axes(of(n), up),',
        'ON("forward") camera_axes(of(n), n[1] > 0.4 && n[2] < 0 ? cross(v(1, 0, 0), of(n)) : up),',
    ),
    "a-small-determinant-is-a-miss": bug(
        "ucsd", "specks", "if (fabs(slope) < 1e-12) return 0;",
        "if (fabs(slope) * area(thing->p[0], thing->p[1], thing->p[2]) < 1e-6) return 0;",
    ),
    "wrong-ratio-after-a-total-reflection": bug(
        "illinois", "cube", "static double focus, lens;", "static double focus, lens, was_total;",
        "double ratio = entering ?", "double ratio = entering || was_total ?",
        'if (rest < 0.0 && is("illinois")) return',
        'if ((was_total = rest < 0.0 && !entering), rest < 0.0) return',
        "    V c = grey(0);\n    int hits", "    V c = grey(was_total = 0);\n    int hits",
    ),
    "one-of-two-triangles-with-one-box": bug(
        "ucsd", "rectangle equal-boxes", "    t->count = count;",
        "    t->count = count; if (thing_count > 1 && t[-1].kind == POLYGON"
        " && !norm(sub(least(p[0], least(p[1], p[2])), least(t[-1].p[0], least(t[-1].p[1], t[-1].p[2]))))"
        " && !norm(sub(most(p[0], most(p[1], p[2])), most(t[-1].p[0], most(t[-1].p[1], t[-1].p[2])))))"
        " thing_count--;",
    ),
}  # fmt: skip
