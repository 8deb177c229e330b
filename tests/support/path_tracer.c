/* A path tracer as a reader of the book might write it in C. It shares no code with purert.
 *
 *     path_tracer weekend SCENE OUT
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { double x, y, z; } V;
typedef struct { char kind; V colour; double number; } Surface;
typedef struct { int is_quad; V at, a, b; double radius; Surface surface; } Thing;

static Thing things[4096];
static int count, width = 400, height = 225, samples = 100, depth = 50, has_background;
static V from, at = {0, 0, -1}, up = {0, 1, 0}, background;
static double fov = 90, angle, focus = 1;
static unsigned long long state = 88172645463325252ULL;

static V v(double x, double y, double z) { return (V){x, y, z}; }
static V add(V a, V b) { return v(a.x + b.x, a.y + b.y, a.z + b.z); }
static V sub(V a, V b) { return v(a.x - b.x, a.y - b.y, a.z - b.z); }
static V mul(V a, V b) { return v(a.x * b.x, a.y * b.y, a.z * b.z); }
static V times(double k, V a) { return v(k * a.x, k * a.y, k * a.z); }
static double dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static V cross(V a, V b) { return v(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x); }
static V unit(V a) { return times(1 / sqrt(dot(a, a)), a); }
static double chance(void) { state ^= state << 13, state ^= state >> 7, state ^= state << 17; return (state >> 11) / 9007199254740992.0; }
static double either(void) { return 2 * chance() - 1; }
static V in_ball(void) { V p; do p = v(either(), either(), either()); while (dot(p, p) > 1 || dot(p, p) < 1e-30); return p; }
static V in_disc(void) { V p; do p = v(either(), either(), 0); while (dot(p, p) > 1); return p; }
static V mirrored(V d, V n) { return sub(d, times(2 * dot(d, n), n)); }

static double time_to(const Thing *thing, V o, V d, double most) {
    double least = 0.001;
    V to = sub(thing->at, o);
    if (thing->is_quad) {
        V n = cross(thing->a, thing->b);
        double t = dot(n, to) / dot(n, d);
        V p = sub(times(t, d), to);
        double a = dot(n, cross(p, thing->b)) / dot(n, n), b = dot(n, cross(thing->a, p)) / dot(n, n);
        return t > least && t < most && a >= 0 && a <= 1 && b >= 0 && b <= 1 ? t : 0;
    }
    double a = dot(d, d), h = dot(d, to), square = h * h - a * (dot(to, to) - thing->radius * thing->radius);
    if (square < 0) return 0;
    double t = (h - sqrt(square)) / a;
    if (t <= least) t = (h + sqrt(square)) / a;
    return t > least && t < most ? t : 0;
}

static V through_glass(V d, V n, double ratio) {
    double c = fmin(-dot(d, n), 1), r0 = (1 - ratio) / (1 + ratio);
    r0 = r0 * r0;
    if (ratio * sqrt(1 - c * c) > 1) return mirrored(d, n);
    if (r0 + (1 - r0) * pow(1 - c, 5) > chance()) return mirrored(d, n);
    V across = times(ratio, add(d, times(c, n)));
    return sub(across, times(sqrt(fabs(1 - dot(across, across))), n));
}

static V colour(V o, V d, int left) {
    if (left <= 0) return v(0, 0, 0);
    const Thing *hit = NULL;
    double nearest = INFINITY, t;
    for (int i = 0; i < count; i++) if ((t = time_to(&things[i], o, d, nearest))) nearest = t, hit = &things[i];
    if (!hit) {
        double a = 0.5 * (unit(d).y + 1);
        return has_background ? background : add(times(1 - a, v(1, 1, 1)), times(a, v(0.5, 0.7, 1)));
    }
    V p = add(o, times(nearest, d));
    V n = hit->is_quad ? unit(cross(hit->a, hit->b)) : times(1 / hit->radius, sub(p, hit->at));
    int outside = dot(d, n) < 0;
    if (!outside) n = times(-1, n);
    Surface s = hit->surface;
    if (s.kind == 'i') return s.colour;
    if (s.kind == 'o') return times(0.5, add(n, v(1, 1, 1)));
    if (s.kind == 'a') {
        V onward = add(n, unit(in_ball()));
        return mul(s.colour, colour(p, onward, left - 1));
    }
    if (s.kind == 'e') {
        V onward = add(unit(mirrored(d, n)), times(fmin(s.number, 1), unit(in_ball())));
        if (dot(onward, n) <= 0) return v(0, 0, 0);
        V seen = colour(p, onward, left - 1);
        return mul(seen, s.colour);
    }
    return colour(p, through_glass(unit(d), n, outside ? 1 / s.number : s.number), left - 1);
}

static int byte(double c) { return 256 * fmin(sqrt(c), 0.999); }
static double number(FILE *file) { double n = 0; if (fscanf(file, "%lf", &n) != 1) exit(1); return n; }
static V triple(FILE *file) { V p; p.x = number(file), p.y = number(file), p.z = number(file); return p; }

#define ON(name) if (!strcmp(word, name))

int main(int argc, char **argv) {
    FILE *file = fopen(argv[2], "r");
    Surface surface = {'a', {0.5, 0.5, 0.5}};
    char word[64];
    if (getenv("TRACER_SEED")) state += 2654435761ULL * atol(getenv("TRACER_SEED"));
    while (fscanf(file, "%63s", word) == 1) {
        ON("image") width = number(file), height = number(file);
        ON("samples") samples = number(file);
        ON("depth") depth = number(file);
        ON("camera") from = triple(file), at = triple(file), up = triple(file), fov = number(file);
        ON("lens") angle = number(file), focus = number(file);
        ON("background") background = triple(file), has_background = 1;
        ON("lambertian") surface.kind = 'a', surface.colour = triple(file);
        ON("metal") surface.kind = 'e', surface.colour = triple(file), surface.number = number(file);
        ON("dielectric") surface.kind = 'd', surface.number = number(file);
        ON("light") surface.kind = 'i', surface.colour = triple(file);
        ON("normals") surface.kind = 'o';
        Thing *thing = &things[count];
        ON("sphere") thing->at = triple(file), thing->radius = number(file), things[count++].surface = surface;
        ON("quad") thing->is_quad = 1, thing->at = triple(file), thing->a = triple(file), thing->b = triple(file), things[count++].surface = surface;
    }
    V w = unit(sub(from, at)), u = unit(cross(up, w)), top = cross(w, u);
    double high = 2 * focus * tan(fov * M_PI / 360), wide = high * ((double)width / height), radius = focus * tan(angle * M_PI / 360);
    file = fopen(argv[3], "w");
    fprintf(file, "P3\n%d %d\n255\n", width, height);
    for (int j = 0; j < height; j++) for (int i = 0; i < width; i++) {
        V sum = v(0, 0, 0);
        for (int k = 0; k < samples; k++) {
            double x = (i + chance()) / width - 0.5, y = 0.5 - (j + chance()) / height;
            V target = add(sub(from, times(focus, w)), add(times(x * wide, u), times(y * high, top)));
            V spot = radius ? times(radius, in_disc()) : v(0, 0, 0), start = add(from, add(times(spot.x, u), times(spot.y, top)));
            V seen = colour(start, sub(target, start), depth);
            sum = add(sum, seen);
        }
        sum = times(1.0 / samples, sum);
        fprintf(file, "%d %d %d\n", byte(sum.x), byte(sum.y), byte(sum.z));
    }
    return fclose(file);
}
