/* A z-buffer renderer with edge lists, as a student might write it in C. It shares no code with
 * purert, takes the same arguments as tracer.c, and names its functions by stage in the same way.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { double x, y, z; } V;
typedef struct { V colour, p[3]; } Face;
typedef struct { double left, right, near, far; } Span;

static Face faces[8192];
static Span spans[4096];
static V light, *colours;
static double *depths;
static int face_count, width = 600, height = 600;

static V v(double x, double y, double z) { return (V){x, y, z}; }
static V add(V a, V b) { return v(a.x + b.x, a.y + b.y, a.z + b.z); }
static V sub(V a, V b) { return v(a.x - b.x, a.y - b.y, a.z - b.z); }
static V times(double k, V a) { return v(k * a.x, k * a.y, k * a.z); }
static V unit(V a) { return times(1 / sqrt(a.x * a.x + a.y * a.y + a.z * a.z), a); }

static V framing_place(V p, V low, V high) {
    double across = width / (high.x - low.x);
    double down = height / (high.y - low.y);
    double scale = 0.9 * fmin(across, down);
    double x = scale * (p.x - (low.x + high.x) / 2.0) + width / 2.0;
    double y = scale * (p.y - (low.y + high.y) / 2.0) + height / 2.0;
    return v(x, y, p.z);
}

static void framing_grow(V p, V *low, V *high) {
    low->x = fmin(low->x, p.x);
    low->y = fmin(low->y, p.y);
    high->x = fmax(high->x, p.x);
    high->y = fmax(high->y, p.y);
}

static int hiding_test(V a, V b, V c) {
    double turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
    if (turn > 0.0) return 1;
    return 0;
}

static V normal_of(V a, V b, V c) {
    V e = sub(b, a);
    V f = sub(c, b);
    V n = v(e.y * f.z - e.z * f.y, e.z * f.x - e.x * f.z, e.x * f.y - e.y * f.x);
    n = unit(n);
    return n;
}

static V lights_way(void) {
    V way = v(light.x, light.y, light.z);
    way = unit(way);
    return way;
}

static V ambient_term(V colour) {
    double level = 128.0 / 255.0;
    return v(level * colour.x, level * colour.y, level * colour.z);
}

static V diffuse_term(V colour, V n, V way) {
    double cosine = n.x * way.x + n.y * way.y + n.z * way.z;
    cosine = fmax(cosine, 0.0);
    return v(cosine * colour.x, cosine * colour.y, cosine * colour.z);
}

static double depth_on_edge(V a, V b, int row) {
    double share = (row + 0.5 - a.y) / (b.y - a.y);
    return a.z + share * (b.z - a.z);
}

static double depth_on_span(Span s, int column) {
    double share = (column + 0.5 - s.left) / (s.right - s.left);
    return s.near + share * (s.far - s.near);
}

static void keep_depths(V a, V b, int row, double x) {
    if (x < spans[row].left) spans[row].near = depth_on_edge(a, b, row);
    if (x > spans[row].right) spans[row].far = depth_on_edge(a, b, row);
}

static void depth_test(int at, double z, V colour) {
    if (z < depths[at]) {
        depths[at] = z;
        colours[at] = colour;
    }
}

static void coverage_edge(V a, V b) {
    int first = fmax(0, ceil(a.y - 0.5));
    int stop = fmin(height, ceil(b.y - 0.5));
    for (int row = first; row < stop; row++) {
        double share = (row + 0.5 - a.y) / (b.y - a.y);
        double x = a.x + share * (b.x - a.x);
        keep_depths(a, b, row, x);
        if (x < spans[row].left) spans[row].left = x;
        if (x > spans[row].right) spans[row].right = x;
    }
}

static void coverage_span(int row, Span s, V colour) {
    int first = fmax(0, ceil(s.left - 0.5));
    int stop = fmin(width, ceil(s.right - 0.5));
    for (int column = first; column < stop; column++) {
        depth_test(row * width + column, depth_on_span(s, column), colour);
    }
}

static int output_byte(double level) {
    level = fmin(level, 255.0);
    return (int)level;
}

static void output_pixel(V c, FILE *file) {
    fputc(output_byte(c.x), file);
    fputc(output_byte(c.y), file);
    fputc(output_byte(c.z), file);
}

int main(int argc, char **argv) {
    FILE *file = fopen(argv[2], "r");
    V low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    if (argc > 5) width = atoi(argv[4]), height = atoi(argv[5]);
    if (!file || fscanf(file, "%d", &face_count) != 1) return 1;
    for (Face *f = faces; f < faces + face_count; f++) {
        if (fscanf(file, "%lf,%lf,%lf", &f->colour.x, &f->colour.y, &f->colour.z) != 3) return 1;
        for (V *p = f->p; p < f->p + 3 && fscanf(file, ",%lf,%lf,%lf", &p->x, &p->y, &p->z) == 3; p++) framing_grow(*p, &low, &high);
    }
    if (fscanf(file, "%lf,%lf,%lf", &light.x, &light.y, &light.z) != 3) return 1;
    colours = malloc(width * height * sizeof *colours), depths = malloc(width * height * sizeof *depths);
    for (int at = 0; at < width * height; at++) colours[at] = v(128, 128, 128), depths[at] = INFINITY;
    for (Face *f = faces; f < faces + face_count; f++) {
        if (hiding_test(f->p[0], f->p[1], f->p[2])) continue;
        V colour = add(ambient_term(f->colour), diffuse_term(f->colour, normal_of(f->p[0], f->p[1], f->p[2]), lights_way()));
        for (int row = 0; row < height; row++) spans[row] = (Span){INFINITY, -INFINITY, 0, 0};
        for (int k = 0; k < 3; k++) {
            V a = framing_place(f->p[k], low, high), b = framing_place(f->p[(k + 1) % 3], low, high);
            if (a.y != b.y) a.y < b.y ? coverage_edge(a, b) : coverage_edge(b, a);
        }
        for (int row = 0; row < height; row++) if (spans[row].left < spans[row].right) coverage_span(row, spans[row], colour);
    }
    file = fopen(argv[3], "wb");
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int at = 0; at < width * height; at++) output_pixel(colours[at], file);
    return fclose(file);
}
