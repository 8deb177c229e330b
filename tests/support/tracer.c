/* A ray tracer as a student might write it in C. It shares no code with purert.
 *
 *     tracer FORMAT SCENE OUT [WIDTH HEIGHT [EPSILON]]
 *
 * A function whose name starts with a stage belongs to that stage, and `mutants.py` plants bugs in
 * those. Each has one statement to a line, which is what lets a statement be dropped.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { double x, y, z; } V;
typedef struct { double m[3][4]; } M;
typedef struct { V ka, kd, ks, kr, kt, own; double shine, index, rough; const unsigned char *texels; int side; } Look;
typedef enum { SPHERE, ELLIPSOID, PLANE, POLYGON, CYLINDER } Kind;
typedef struct { Kind kind; V at, normal, p[64], uv[3]; int count; double radius, d, low, high; M back; Look look; } Thing;
typedef struct { V at, colour, aim, fade; int distant, spot; double power, half; } Light;
typedef struct { double t; Thing *thing; } Hit;

static const char *format;
static Thing things[16384];
static Light lights[64];
static Look look = {.shine = 1, .index = 1};
static M stack[64] = {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
static V eye, right = {1, 0, 0}, up = {0, 1, 0}, ahead = {0, 0, -1}, sky, glow, fade = {1, 0, 0}, vertices[4096];
static V colour = {1, 1, 1}, mirrored_share, clear_share, own_ambient = {0.2, 0.2, 0.2}, emission;
static int thing_count, light_count, vertex_count, top, width = 300, height = 300, depth = 5;
static double fov = 60, epsilon = 1e-6, exposure;
/* Illinois's lenses, textures and random rays, which it has only if this is made 1. */
static int has_electives = 0;
static int fisheye, panorama, rays, scatters, sorted;
static double focus, lens;
static V texcoord, texcoords[4096], boxes[3][2048][2];

static int is(const char *name) { return !strcmp(format, name); }
static V v(double x, double y, double z) { return (V){x, y, z}; }
static V of(const double *n) { return v(n[0], n[1], n[2]); }
static V grey(double k) { return v(k, k, k); }
static V add(V a, V b) { return v(a.x + b.x, a.y + b.y, a.z + b.z); }
static V sub(V a, V b) { return v(a.x - b.x, a.y - b.y, a.z - b.z); }
static V mul(V a, V b) { return v(a.x * b.x, a.y * b.y, a.z * b.z); }
static V times(double k, V a) { return v(k * a.x, k * a.y, k * a.z); }
static double dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static V cross(V a, V b) { return v(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
static double norm(V a) { return sqrt(dot(a, a)); }
static V unit(V a) { return times(1 / norm(a), a); }
static int any(V a) { return a.x || a.y || a.z; }
static double rad(double degrees) { return degrees * M_PI / 180; }
static V row(M a, int i) { return of(a.m[i]); }
static V turned(M a, V p) { return v(dot(row(a, 0), p), dot(row(a, 1), p), dot(row(a, 2), p)); }
static V moved(M a, V p) { return add(turned(a, p), v(a.m[0][3], a.m[1][3], a.m[2][3])); }
static M rows(V a, V b, V c, V t) { return (M){{{a.x, a.y, a.z, t.x}, {b.x, b.y, b.z, t.y}, {c.x, c.y, c.z, t.z}}}; }
static M transposed(M a) { return rows(v(a.m[0][0], a.m[1][0], a.m[2][0]), v(a.m[0][1], a.m[1][1], a.m[2][1]), v(a.m[0][2], a.m[1][2], a.m[2][2]), grey(0)); }
static double determinant(M a) { return dot(row(a, 0), cross(row(a, 1), row(a, 2))); }
static M product(M a, M b) { M t = transposed(b); return rows(turned(t, row(a, 0)), turned(t, row(a, 1)), turned(t, row(a, 2)), moved(a, moved(b, grey(0)))); }
static M inverse(M a) {
    double k = 1 / determinant(a);
    M r = transposed(rows(times(k, cross(row(a, 1), row(a, 2))), times(k, cross(row(a, 2), row(a, 0))), times(k, cross(row(a, 0), row(a, 1))), grey(0)));
    return rows(row(r, 0), row(r, 1), row(r, 2), times(-1, turned(r, moved(a, grey(0)))));
}
static Thing *new_thing(Kind kind) { Thing *t = &things[thing_count++]; t->kind = kind; t->look = look; return t; }
static Light *new_light(void) { Light *l = &lights[light_count++]; l->fade = fade; return l; }
static V trace(V o, V d, int left);
static double between(double low, double high) { return low + (high - low) * drand48(); }
static double gaussian(void) { return sqrt(-2 * log(1 - drand48())) * sin(between(0, 2 * M_PI)); }
static V in_ball(void) { V p; do p = v(between(-1, 1), between(-1, 1), between(-1, 1)); while (dot(p, p) > 1); return p; }
static V in_disc(void) { V p; do p = v(between(-1, 1), between(-1, 1), 0); while (dot(p, p) > 1); return p; }
static double linear(int level) { return level < 11 ? level / 255.0 / 12.92 : pow((level / 255.0 + 0.055) / 1.055, 2.4); }

/* A large crowd of spheres is sorted along a Z curve, and has a box round each run of 8, 64 and 512. */
static long z_order(const Thing *t) { long key = 0; for (int b = 0; b < 12; b++) key |= ((long)(2048 + 999 * t->at.x / t->at.z) >> b & 1) << 2 * b | ((long)(2048 + 999 * t->at.y / t->at.z) >> b & 1) << (2 * b + 1); return key; }
static int by_z_order(const void *a, const void *b) { return (z_order(a) > z_order(b)) - (z_order(a) < z_order(b)); }
static V least(V a, V b) { return v(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)); }
static V most(V a, V b) { return v(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)); }
static void widen(V *box, V at, double radius, int first) { box[0] = least(sub(at, grey(radius)), first ? at : box[0]), box[1] = most(add(at, grey(radius)), first ? at : box[1]); }
static void make_boxes(void) { qsort(things, thing_count, sizeof *things, by_z_order); for (int i = 0; i < thing_count; i++) for (int k = 0; k < 3; k++) widen(boxes[k][i >> (3 * k + 3)], things[i].at, things[i].radius, i % (8 << 3 * k) == 0); }
static int misses(const V *box, V o, V d) { V per = v(1 / d.x, 1 / d.y, 1 / d.z), a = mul(sub(box[0], o), per), b = mul(sub(box[1], o), per), in = least(a, b), out = most(a, b); return fmax(fmax(in.x, in.y), fmax(in.z, 0)) > fmin(fmin(out.x, out.y), out.z); }
static int next_thing(int i, V o, V d) { for (int k = 2; sorted && k >= 0 && i < thing_count; k--) if (i % (8 << 3 * k) == 0 && misses(boxes[k][i >> (3 * k + 3)], o, d)) i += 8 << 3 * k, k = 3; return i; }

/* Only the square, uncompressed PNGs that purert's own probes have. */
static void read_texture(const char *name) { FILE *file = fopen(name, "rb"); unsigned char *data = malloc(1 << 16); look.texels = file && fread(data, 1, 1 << 16, file) ? data + 48 : NULL; look.side = data[19]; }
static double area(V a, V b, V c) { return norm(cross(sub(b, a), sub(c, a))); }
static V blended(const V *p, const V *of, V at) { return times(1 / area(p[0], p[1], p[2]), add(times(area(at, p[1], p[2]), of[0]), add(times(area(p[0], at, p[2]), of[1]), times(area(p[0], p[1], at), of[2])))); }
static V texel(const Thing *thing, V point, V n) {
    V uv = thing->kind == POLYGON ? blended(thing->p, thing->uv, point) : v(.5 + atan2(-n.z, n.x) / 2 / M_PI, acos(n.y) / M_PI, 0);
    int side = thing->look.side, column = lround(uv.x * side) & (side - 1), line = lround(uv.y * side) & (side - 1);
    const unsigned char *at = thing->look.texels + line * (3 * side + 1) + 1 + 3 * column;
    return v(linear(at[0]), linear(at[1]), linear(at[2]));
}

static V scattered(V point, V n, int left) {
    V towards = unit(add(n, in_ball()));
    scatters--;
    V arrived = trace(add(point, times(1e-6, n)), towards, left);
    scatters++;
    return arrived;
}

static V panorama_ray(double x, double y) { return add(times(sin(M_PI * y), sub(times(-sin(2 * M_PI * x), right), times(cos(2 * M_PI * x), ahead))), times(cos(M_PI * y), up)); }

static V camera_ray(double column, double row) {
    double side = is("ucsd") ? height : is("illinois") ? fmax(width, height) : width;
    double half = is("illinois") || is("cli-2016") || is("cli-2017") || is("cli-2018") ? 0.0 : 0.5;
    double step = 2.0 * tan(rad(fov) / 2.0) / (side - is("cli-2014"));
    double across = (column + half - width / 2.0) * step;
    double rise = (height / 2.0 - row - half) * step;
    if (panorama) return panorama_ray(column / width, row / height);
    V d = add(times(fisheye ? sqrt(1 - across * across - rise * rise) : 1, ahead), times(across, right));
    d = add(d, times(rise, up));
    d = unit(d);
    return d;
}

static void camera_axes(V forward, V upward) {
    ahead = unit(forward);
    right = unit(cross(ahead, upward));
    up = cross(right, ahead);
}

static M geometry_translation(const double *n) {
    return rows(v(1, 0, 0), v(0, 1, 0), v(0, 0, 1), v(n[0], n[1], n[2]));
}

static M geometry_scaling(const double *n) {
    return rows(v(n[0], 0, 0), v(0, n[1], 0), v(0, 0, n[2]), grey(0));
}

static M geometry_rotation(double degrees, V axis) {
    V a = unit(axis);
    double c = cos(rad(degrees));
    double s = sin(rad(degrees));
    double k = 1.0 - c;
    V first = v(k * a.x * a.x + c, k * a.x * a.y - s * a.z, k * a.x * a.z + s * a.y);
    V second = v(k * a.x * a.y + s * a.z, k * a.y * a.y + c, k * a.y * a.z - s * a.x);
    V third = v(k * a.x * a.z - s * a.y, k * a.y * a.z + s * a.x, k * a.z * a.z + c);
    return rows(first, second, third, grey(0));
}

static M geometry_lookat(const double *n) {
    V back = unit(sub(of(n), of(n + 3)));
    V side = unit(cross(of(n + 6), back));
    M turn = rows(side, cross(back, side), back, grey(0));
    return rows(side, cross(back, side), back, times(-1, turned(turn, of(n))));
}

static void geometry_read_sphere(V centre, double radius) {
    int plain = !memcmp(&stack[top], &stack[63], sizeof(M));
    Thing *t = new_thing(plain ? SPHERE : ELLIPSOID);
    t->at = v(centre.x, centre.y, centre.z);
    t->radius = radius;
    t->back = inverse(stack[top]);
}

static void geometry_read_plane(V normal, double d) {
    Thing *t = new_thing(PLANE);
    t->normal = unit(normal);
    t->d = d;
}

static void read_polygon(const V *p, int count) {
    Thing *t = new_thing(POLYGON);
    for (int i = 0; i < count; i++) t->p[i] = p[i], t->normal = add(t->normal, cross(p[i], p[(i + 1) % count]));
    t->count = count;
    t->normal = times(determinant(stack[top]) < 0 ? -1 : 1, unit(t->normal));
    t->d = dot(t->normal, p[0]);
}

static int geometry_sphere(V centre, double radius, V o, V d, double *t) {
    V to = sub(o, centre);
    double a = dot(d, d);
    double b = 2.0 * dot(to, d);
    double c = dot(to, to) - radius * radius;
    double disc = b * b - 4.0 * a * c;
    if (disc <= 0.0) return 0;
    t[0] = (-b - sqrt(disc)) / (2.0 * a);
    t[1] = (-b + sqrt(disc)) / (2.0 * a);
    return 2;
}

static int geometry_inside(const Thing *polygon, V point) {
    V u = unit(sub(polygon->p[1], polygon->p[0]));
    V w = cross(polygon->normal, u);
    int inside = 0;
    for (int i = 0; i < polygon->count; i++) {
        V a = sub(polygon->p[i], point);
        V b = sub(polygon->p[(i + 1) % polygon->count], point);
        double ay = dot(a, w);
        double by = dot(b, w);
        if (norm(cross(a, b)) < 1e-9 && dot(a, b) <= 0.0) return 1;
        if ((ay > 0.0) != (by > 0.0) && dot(a, u) + (dot(b, u) - dot(a, u)) * ay / (ay - by) > 0.0) inside = !inside;
    }
    return inside;
}

static int geometry_flat(const Thing *thing, V o, V d, double *t) {
    double slope = dot(thing->normal, d);
    if (fabs(slope) < 1e-12) return 0;
    t[0] = (thing->d - dot(thing->normal, o)) / slope;
    return thing->kind == PLANE || geometry_inside(thing, add(o, times(t[0], d)));
}

static int geometry_cylinder(const Thing *c, V o, V d, double *t) {
    if (!geometry_sphere(c->at, c->radius, v(o.x, 0, o.z), v(d.x, 0, d.z), t)) return 0;
    double bottom = (c->low - o.y) / d.y;
    double lid = (c->high - o.y) / d.y;
    t[0] = fmax(t[0], fmin(bottom, lid));
    t[1] = fmin(t[1], fmax(bottom, lid));
    return t[0] < t[1] ? 2 : 0;
}

static int roots(const Thing *thing, V o, V d, double *t) {
    if (thing->kind == SPHERE) return geometry_sphere(thing->at, thing->radius, o, d, t);
    if (thing->kind == ELLIPSOID) return geometry_sphere(thing->at, thing->radius, moved(thing->back, o), turned(thing->back, d), t);
    return thing->kind == CYLINDER ? geometry_cylinder(thing, o, d, t) : geometry_flat(thing, o, d, t);
}

static V normal_of_sphere(const Thing *thing, V point) {
    V out = v(point.x - thing->at.x, point.y - thing->at.y, point.z - thing->at.z);
    out = times(1.0 / thing->radius, out);
    return out;
}

static V normal_of_ellipsoid(const Thing *thing, V point) {
    V out = sub(moved(thing->back, point), thing->at);
    out = turned(transposed(thing->back), out);
    out = unit(out);
    return out;
}

static V normal_of_flat(const Thing *thing) {
    return v(thing->normal.x, thing->normal.y, thing->normal.z);
}

static V front_of(const Thing *thing, V p) {
    if (thing->kind == SPHERE) return normal_of_sphere(thing, p);
    if (thing->kind == ELLIPSOID) return normal_of_ellipsoid(thing, p);
    if (thing->kind != CYLINDER) return normal_of_flat(thing);
    if (fabs(p.y - thing->high) < 1e-9 || fabs(p.y - thing->low) < 1e-9) return v(0, p.y - thing->low > 1e-9 ? 1 : -1, 0);
    return unit(v(p.x - thing->at.x, 0, p.z - thing->at.z));
}

static V normal_facing(V n, V d) {
    if (dot(n, d) > 0.0) n = times(-1.0, n);
    return n;
}

static int is_unseen(const Thing *thing, V point, V d) {
    if (!is("cli") || any(thing->look.kt)) return 0;
    V inward = thing->kind == POLYGON ? thing->normal : turned(transposed(thing->back), sub(moved(thing->back, point), thing->at));
    return dot(inward, d) > 0;
}

static Hit geometry_nearest(V o, V d) {
    Hit best = {INFINITY, NULL};
    double t[2];
    for (int i = next_thing(0, o, d); i < thing_count; i = next_thing(i + 1, o, d)) {
        int count = roots(&things[i], o, d, t);
        for (int k = 0; k < count; k++) {
            if (t[k] > epsilon && t[k] < best.t && !is_unseen(&things[i], add(o, times(t[k], d)), d)) {
                best.t = t[k];
                best.thing = &things[i];
            }
        }
    }
    return best;
}

static V shadow_share(V point, V n, V way, double distance) {
    V o = add(point, times(epsilon, n));
    V share = grey(1.0);
    double t[2];
    for (int i = next_thing(0, o, way); i < thing_count; i = next_thing(i + 1, o, way)) {
        int count = roots(&things[i], o, way, t);
        V through = is("illinois") ? grey(0) : things[i].look.kt;
        for (int k = 0; k < count; k++) {
            if (t[k] > epsilon && t[k] < distance) share = v(share.x * through.x, share.y * through.y, share.z * through.z);
        }
    }
    return share;
}

static V lights_way(const Light *light, V point) {
    if (light->distant) return light->at;
    return v(light->at.x - point.x, light->at.y - point.y, light->at.z - point.z);
}

static V lights_arriving(const Light *light, V way, double distance) {
    double strength = 1.0;
    if (!light->distant) strength = 1.0 / (light->fade.x + light->fade.y * distance + light->fade.z * distance * distance);
    if (light->spot) {
        double c = -dot(light->aim, way);
        if (acos(fmin(1, c)) > light->half) return grey(0);
        strength = strength * pow(fmax(c, 0.0), light->power);
    }
    return v(strength * light->colour.x, strength * light->colour.y, strength * light->colour.z);
}

static void lights_read(V at, V rgb, int distant) {
    Light *light = new_light();
    light->at = distant ? v(at.x, at.y, at.z) : moved(stack[top], v(at.x, at.y, at.z));
    light->colour = v(rgb.x, rgb.y, rgb.z);
    light->distant = distant;
}

static void lights_read_spot(V aim, double power, double cutoff) {
    Light *light = &lights[light_count - 1];
    light->spot = 1;
    light->aim = unit(aim);
    light->power = power;
    light->half = rad(cutoff) / 2.0;
}

static V ambient_term(const Look *k) {
    V total = v(k->ka.x, k->ka.y, k->ka.z);
    if (is("scn")) total = v(total.x * glow.x, total.y * glow.y, total.z * glow.z);
    return total;
}

static V diffuse_term(const Look *k, V n, V way, V arriving) {
    double cosine = n.x * way.x + n.y * way.y + n.z * way.z;
    cosine = fmax(cosine, 0.0);
    V tint = v(k->kd.x * arriving.x, k->kd.y * arriving.y, k->kd.z * arriving.z);
    return times(cosine, tint);
}

static void diffuse_read(const double *rgb, double weight) {
    look.kd = v(weight * rgb[0], weight * rgb[1], weight * rgb[2]);
}

static V highlight_term(const Look *k, V n, V way, V d, V arriving) {
    double facing = dot(n, way);
    if (facing <= 0.0) return grey(0);
    V bounced = sub(times(2.0 * facing, n), way);
    double c = -dot(bounced, d);
    if (is("ucsd") || is("cli-2017") || is("cli-2018")) c = dot(n, unit(sub(way, d)));
    c = fmax(c, 0.0);
    double gleam = pow(c, k->shine);
    return v(gleam * k->ks.x * arriving.x, gleam * k->ks.y * arriving.y, gleam * k->ks.z * arriving.z);
}

static void highlight_read(const double *rgb, double weight, double shine) {
    look.ks = v(weight * rgb[0], weight * rgb[1], weight * rgb[2]);
    look.shine = shine;
}

static V reflection_term(const Look *k, V point, V n, V d, int left) {
    if (left <= 0 || !any(k->kr)) return grey(0);
    double twice = 2.0 * dot(d, n);
    V way = v(d.x - twice * n.x, d.y - twice * n.y, d.z - twice * n.z);
    V seen = trace(add(point, times(epsilon, n)), unit(way), left - 1);
    return v(k->kr.x * seen.x, k->kr.y * seen.y, k->kr.z * seen.z);
}

static V refraction_term(const Look *k, V point, V n, V d, int entering, int left) {
    if (left <= 0 || !any(k->kt)) return grey(0);
    double ratio = entering ? 1.0 / k->index : k->index;
    double c = -dot(d, n);
    double rest = 1.0 - ratio * ratio * (1.0 - c * c);
    if (rest < 0.0 && is("illinois")) return mul(k->kt, trace(add(point, times(epsilon, n)), add(d, times(2 * c, n)), left - 1));
    if (rest < 0.0) return grey(0);
    V way = add(times(ratio, d), times(ratio * c - sqrt(rest), n));
    V seen = trace(sub(point, times(epsilon, n)), unit(way), left - 1);
    return v(k->kt.x * seen.x, k->kt.y * seen.y, k->kt.z * seen.z);
}

static V trace(V o, V d, int left) {
    Hit hit = geometry_nearest(o, d);
    if (!hit.thing) return sky;
    if (is("cli-2018") && left == 0) return grey(0);
    Look k = hit.thing->look;
    if (is("illinois") && left == 0) k.kd = k.own;
    V point = add(o, times(hit.t, d)), front = front_of(hit.thing, point), n = normal_facing(front, d);
    if (k.texels) k.kd = mul(k.kd, texel(hit.thing, point, front));
    if (k.rough) front = unit(add(front, times(k.rough, v(gaussian(), gaussian(), gaussian())))), n = normal_facing(front, d);
    V total = ambient_term(&k), view = is("cli-2014") ? unit(sub(point, eye)) : d;
    for (int i = 0; i < light_count; i++) {
        V way = lights_way(&lights[i], point);
        double distance = lights[i].distant ? INFINITY : norm(way);
        way = unit(way);
        V arriving = lights_arriving(&lights[i], way, distance);
        if (dot(n, way) > 0) arriving = mul(arriving, shadow_share(point, n, way, distance));
        total = add(total, add(diffuse_term(&k, n, way, arriving), highlight_term(&k, n, way, view, arriving)));
    }
    if (scatters) total = add(total, mul(k.kd, scattered(point, n, left)));
    total = add(total, reflection_term(&k, point, n, d, left));
    total = add(total, refraction_term(&k, point, n, d, dot(front, d) <= 0, left));
    return is("cli-2017") || is("cli-2018") ? v(fmin(total.x, 1), fmin(total.y, 1), fmin(total.z, 1)) : total;
}

static int output_byte(double c) {
    if (exposure) c = 1.0 - exp(-exposure * c);
    c = fmin(c, 1.0);
    c = fmax(c, 0.0);
    if (is("illinois")) c = c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1.0 / 2.4) - 0.055;
    return (int)(255.0 * c);
}

static void output_pixel(V c, FILE *file) {
    fputc(output_byte(c.x), file);
    fputc(output_byte(c.y), file);
    fputc(output_byte(c.z), file);
}

/* For illinois the file is a TGA, which has alpha, and blue first. */
static void draw_pixel(int column, int row, FILE *file) {
    V c = grey(0);
    int hits = 0, count = rays ? rays : 1;
    for (int ray = 0; ray < count; ray++) {
        double x = column + (rays ? between(-.5, .5) : 0), y = row + (rays ? between(-.5, .5) : 0);
        V d = camera_ray(x, y), start = eye, spot = times(lens, in_disc());
        if (lens) start = add(eye, add(times(spot.x, right), times(spot.y, up))), d = unit(sub(add(eye, times(focus, d)), start));
        if (!is("illinois") || (!isnan(d.x) && geometry_nearest(start, d).thing)) hits++, c = add(c, trace(start, d, depth));
    }
    if (hits) c = times(1.0 / hits, c);
    output_pixel(is("illinois") ? v(c.z, c.y, c.x) : c, file);
    if (is("illinois")) fputc(255 * hits / count, file);
}

#define ON(name) if (!strcmp(word, name))

static void read_scn(const char *word, const double *n) {
    ON("depth") depth = n[0];
    ON("size") width = n[0], height = n[1];
    ON("ambient") glow = of(n);
    ON("light") lights_read(of(n), of(n + 3), 0);
    look.ka = of(n + 6), look.kr = grey(n[5]), diffuse_read(n + 6, n[4]);
    ON("sphere") geometry_read_sphere(of(n), n[3]);
    ON("plane") geometry_read_plane(of(n + 1), n[0]);
}

static void read_rt2(const char *word, const double *n) {
    static double f[32];
    const char *fields[] = {"POSITION", "DIRECTION", "INTENSITY", "CENTER", "DIFFUSE_COLOR", "SPECULAR_COLOR", "TRANSMISSION_COLOR"};
    const char *numbers[] = {"EXPONENT", "CUTOFF", "RADIUS", "DIFFUSE_COEFFICIENT", "SPECULAR_COEFFICIENT", "SPECULAR_EXPONENT", "TRANSMISSION_COEFFICIENT", "REFRACTION_INDEX"};
    for (int i = 0; i < 7; i++) ON(fields[i]) memcpy(f + 3 * i, n, 3 * sizeof *n);
    for (int i = 0; i < 8; i++) ON(numbers[i]) f[21 + i] = n[0];
    ON("RESOLUTION") width = n[0], height = n[1];
    ON("FIELD_OF_VIEW") fov = n[0];
    ON("BACKGROUND") sky = of(n);
    ON("MAX_BOUNCES") depth = n[0];
    ON("ENDLIGHT") lights_read(of(f), of(f + 6), 0), lights_read_spot(of(f + 3), f[21], f[22]);
    ON("ENDSPHERE") {
        diffuse_read(f + 12, f[24]), highlight_read(f + 15, f[25], f[26]);
        look.kr = times(f[25], of(f + 15)), look.kt = times(f[27], of(f + 18)), look.index = f[28];
        geometry_read_sphere(of(f + 9), f[23]);
    }
}

static void read_stack(const char *word, const double *n) {
    if (!strncmp(word, "push", 4)) stack[top + 1] = stack[top], top++;
    if (!strncmp(word, "pop", 3)) top--;
    ON("translate") stack[top] = product(stack[top], geometry_translation(n));
    ON("scale") stack[top] = product(stack[top], geometry_scaling(n));
    ON("lookat") stack[top] = product(stack[top], geometry_lookat(n));
    ON("rotate") stack[top] = product(stack[top], is("ucsd") ? geometry_rotation(n[3], of(n)) : geometry_rotation(n[0], of(n + 1)));
}

static void read_cli(const char *word, const double *n, int count) {
    int old = is("cli"), ambient_first = old || is("cli-2018");
    if (!strcmp(word, "bg") || !strcmp(word, "background")) sky = of(n);
    if (strstr(word, "light")) is("cli-2018") ? lights_read(of(n + 3), of(n), 0) : lights_read(of(n), count > 3 ? of(n + 3) : grey(1), 0);
    if (!strcmp(word, "surface") || !strcmp(word, "diffuse")) {
        look.ka = of(n + 3 * !ambient_first), diffuse_read(n + 3 * ambient_first, 1), highlight_read(n + 6, 1, count > 9 ? n[9] : 1);
        look.kr = grey(n[10]), look.kt = grey(n[11]), look.index = count > 12 ? n[12] : 1;
    }
    ON("sphere") ambient_first ? geometry_read_sphere(of(n), n[3]) : geometry_read_sphere(of(n + 1), n[0]);
    ON("cylinder") { Thing *t = new_thing(CYLINDER); t->radius = n[0], t->at = v(n[1], 0, n[2]), t->low = n[3], t->high = n[4]; }
    ON("begin") vertex_count = 0;
    ON("vertex") vertices[vertex_count++] = moved(stack[top], of(n));
    ON("end") read_polygon(vertices, vertex_count);
}

static void read_triangle(const double *n, int first) {
    V p[3];
    for (int i = 0; i < 3; i++) p[i] = moved(stack[top], vertices[(int)n[i] < 0 ? vertex_count + (int)n[i] : (int)n[i] - first]);
    read_polygon(p, 3);
    for (int i = 0; i < 3; i++) things[thing_count - 1].uv[i] = texcoords[(int)n[i] < 0 ? 0 : (int)n[i] - first];
}

static void read_ucsd(const char *word, const double *n) {
    ON("size") width = n[0], height = n[1];
    ON("maxdepth") depth = n[0];
    ON("camera") eye = of(n), camera_axes(sub(of(n + 3), eye), of(n + 6)), fov = n[9];
    ON("attenuation") fade = of(n);
    ON("point") lights_read(of(n), of(n + 3), 0);
    ON("directional") lights_read(of(n), of(n + 3), 1);
    ON("ambient") own_ambient = of(n);
    ON("emission") emission = of(n);
    ON("diffuse") diffuse_read(n, 1);
    ON("specular") look.kr = of(n);
    ON("shininess") colour.x = n[0];
    look.ka = add(own_ambient, emission), highlight_read(&look.kr.x, 1, colour.x);
    ON("sphere") geometry_read_sphere(of(n), n[3]);
    ON("vertex") vertices[vertex_count++] = of(n);
    ON("tri") read_triangle(n, 0);
}

static void read_illinois(const char *word, const double *n, int count) {
    ON("png") width = n[0], height = n[1], depth = 4, fov = 90, look.index = 1.458, fade = v(0, 0, 1);
    ON("eye") eye = of(n);
    ON("forward") camera_axes(of(n), up), fov = 2 * atan(1 / norm(of(n))) / rad(1);
    ON("up") camera_axes(ahead, of(n));
    ON("bounces") depth = n[0];
    ON("expose") exposure = n[0];
    ON("color") colour = of(n);
    ON("shininess") mirrored_share = count > 1 ? of(n) : grey(n[0]);
    ON("transparency") clear_share = count > 1 ? of(n) : grey(n[0]);
    ON("ior") look.index = n[0];
    ON("fisheye") fisheye = 1;
    ON("panorama") panorama = 1;
    ON("aa") rays = n[0];
    ON("dof") focus = n[0], lens = n[1];
    ON("gi") scatters = n[0];
    ON("roughness") look.rough = n[0];
    ON("texcoord") texcoord = of(n);
    texcoords[vertex_count] = texcoord;
    V rest = sub(grey(1), mirrored_share), own = mul(look.texels ? grey(1) : colour, mul(rest, sub(grey(1), clear_share)));
    look.own = look.texels ? grey(1) : colour, look.kr = mirrored_share, look.kt = mul(rest, clear_share), diffuse_read(&own.x, 1);
    ON("sun") lights_read(of(n), colour, 1);
    ON("bulb") lights_read(of(n), colour, 0);
    ON("sphere") geometry_read_sphere(of(n), n[3]);
    ON("plane") geometry_read_plane(of(n), -n[3] / norm(of(n)));
    ON("xyz") vertices[vertex_count++] = of(n);
    ON("tri") read_triangle(n, 1);
}

static int is_elective(const char *word) { char padded[1030]; sprintf(padded, " %s ", word); return !!strstr(" fisheye panorama aa dof gi roughness texture ", padded); }

static void read_scene(const char *path) {
    FILE *file = fopen(path, "r");
    char line[1024], other[2048];
    if (!file) perror(path), exit(1);
    while (fgets(line, sizeof line, file)) {
        char *word = strtok(line, " :\t\r\n"), *text = NULL, *next;
        double n[16] = {0};
        int count = 0;
        while (word && count < 16 && (next = strtok(NULL, " \t\r\n"))) n[count++] = atof(text = next);
        if (!word || *word == '#') continue;
        if (!has_electives && is("illinois") && is_elective(word)) continue;
        ON("fov") fov = n[0];
        ON("texture") read_texture(text);
        ON("read") {
            const char *slash = strrchr(path, '/');
            sprintf(other, "%.*s%s%s", slash ? (int)(slash - path + 1) : 0, path, text, strchr(text, '.') ? "" : ".cli");
            read_scene(other);
        }
        read_stack(word, n);
        if (is("scn")) read_scn(word, n);
        else if (is("rt2")) read_rt2(word, n);
        else if (is("ucsd")) read_ucsd(word, n);
        else if (is("illinois")) read_illinois(word, n, count);
        else read_cli(word, n, count);
    }
}

int main(int argc, char **argv) {
    format = argv[1], stack[63] = stack[0];
    if (is("scn")) eye = v(0, 0, -1), ahead = v(0, 0, 1);
    depth = is("cli-2017") ? 20 : is("cli-2018") ? 9 : 5;
    read_scene(argv[2]);
    srand48(getenv("TRACER_SEED") ? atol(getenv("TRACER_SEED")) : 1);
    if ((sorted = thing_count > 5000)) make_boxes();
    if (argc > 5) width = atoi(argv[4]), height = atoi(argv[5]);
    if (argc > 6) epsilon = atof(argv[6]);
    FILE *file = fopen(argv[3], "wb");
    unsigned char tga[18] = {0, 0, 2, [12] = width, width >> 8, height, height >> 8, 32, 40};
    if (is("illinois")) fwrite(tga, 1, 18, file);
    else fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) draw_pixel(column, row, file);
    return fclose(file);
}
