"""Bugs in `tracer.c` that need two features at once.

The tracer works out for itself, from its file and its rays, whether a pixel has each feature.
"""

from pathlib import Path

NOTING = Path(__file__).with_suffix(".h").read_text()
FEATURES = {
    "gleaming": "any(s->look.ks) && s->look.shine < 4",
    "mirroring": "s->look.kr.x > 0.55 && !any(s->look.kt)",
    "clear": "any(s->look.kt) && s->look.index > 1",
    "clear-mirror": "any(s->look.kt) && any(s->look.kr)",
    "pure-colour": "s->look.ka.y + s->look.kd.y == 0 && s->look.ka.x + s->look.kd.x > 0",
    "shallow": "depth < 2",
    "exposed": "exposure",
    "mirrored-triangle": "m && m->kind == POLYGON && alike(m) == 1",
    "mirrored-plane": "m && m->kind == PLANE",
    "triangle": "s->kind == POLYGON && s->count == 3 && alike(s) == 1",
    "rectangle": "s->kind == POLYGON && alike(s) == 2",
    "cube": "s->kind == POLYGON && alike(s) == 12",
    "concave": "s->kind == POLYGON && s->count > 3",
    "plane": "s->kind == PLANE",
    "ellipsoid": "s->kind == ELLIPSOID && s->radius == 1",
    "dome": "BALL(s) && dot(front, d) > 0",
    "sphere-blocker": "SHADOW(BALL(t) && alike(t) == 1)",
    "triangle-blocker": "SHADOW(t->kind == POLYGON && t->count == 3)",
    "plane-blocker": "SHADOW(t->kind == PLANE)",
    "polygon-blocker": "SHADOW(t->kind == POLYGON && t->count > 3)",
    "equal-centres": "THING(BALL(t) && t > things && !memcmp(&t->at, &t[-1].at, sizeof(V))) > 8",
    "equal-boxes": "THING(t->kind == POLYGON && alike(t) == 1) > 5 && thing_count < 90",
    "spanning": "THING(BALL(t) && t > things && t->radius == t[-1].radius) > 12 && thing_count < 90",
    "point": "LIGHT(!l->distant && l->fade.y == 0 && l->colour.x != l->colour.y && l->colour.z > 0)",
    "distant": "LIGHT(l->distant && norm(l->at) > 3)",
    "axial": "LIGHT(l->distant && l->at.x * l->at.x + pow(l->at.y - l->at.z, 2) == 0)",
    "fading": "LIGHT(l->fade.y > 0)",
    "spot": "LIGHT(l->spot && l->power > 0)",
    "second": "light_count > 1 && LIGHT(l->colour.z == 0 && l->colour.x > 0)",
    "negative": "LIGHT(l->colour.x < 0)",
    "wide-angle": "fov > 91",
    "zoomed": "fov < 70",
    "tall": "height > width",
    "broad": "width > height && width % 2",
    "tiny": "far > 0.05 && far < 0.4",
    "huge": "far > 15 && far < 200",
    "specks": "THING(t->kind == POLYGON && norm(sub(t->p[0], t->p[1])) < 0.002)",
    "moved": "norm(view_from) > 5",
    "turned": "view_along.y > 0.5",
    "reversed": "view_along.z > 0.5",
    "translated": "has_shift",
    "rotated": "has_turn",
    "stretched": "has_stretch",
    "lights-after": "is_late",
    "short-light": "has_short_light",
    "short-surface": "has_short_surface",
}
PIXEL = "/* For illinois the file is a TGA"
SHADE = "c = add(c, trace(start, d, depth));"
WORD = '        ON("fov") fov = n[0];'


def planted(*features):
    """The changes that make a pixel with all of these features too pale."""
    both = " && ".join(f"({FEATURES[each]})" for each in features)
    return [
        (PIXEL, NOTING.replace("BOTH", both) + PIXEL),
        (SHADE, "c = add(c, add(trace(start, d, depth), grey(0.15 * is_spoilt(start, d))));"),
        (WORD, f"note(word, n, count);\n{WORD}"),
    ]
