/* What `pair_bugs.py` adds to tracer.c. BOTH stands for the test of two features. */
static int is_late, has_short_light, has_short_surface, has_shift, has_turn, has_stretch;
static V view_from, view_along = {0, 0, -1};
static void note(const char *word, const double *n, int count) {
    int is_light = strstr(" light point directional sun bulb ", word) && strlen(word) > 2;
    is_late |= is_light && thing_count;
    has_short_light |= !strcmp(word, "light") && count == 3 && light_count;
    has_short_surface |= !strcmp(word, "surface") && count == 12 && thing_count;
    has_shift |= !strcmp(word, "translate") && top < 2 && n[2] > 2;
    has_turn |= !strcmp(word, "rotate") && fmax(n[0], n[3]) > 100 && norm(of(n + !is("ucsd"))) > 2;
    has_stretch |= !strcmp(word, "scale") && !thing_count && n[0] > 1.2 && n[1] < 0.9 && n[2] > 1 && n[2] < 1.11;
    if (!strcmp(word, "lookat") || !strcmp(word, "camera")) view_from = of(n),
    view_along = unit(sub(of(n + 3), of(n)));
    if (!strcmp(word, "eye")) view_from = of(n);
    if (!strcmp(word, "forward")) view_along = unit(of(n));
}
static int alike(const Thing *s) {
    int count = 0;
    for (Thing *t = things; t < things + thing_count; t++) count += t->kind == s->kind && !memcmp(&t->look, &s->look, 5 * sizeof(V));
    return count;
}
#define SOME(list, size, x, test) ({ int found = 0; for (__typeof__(&list[0]) x = list; x < list + size; x++) found += !!(test); found; })
#define LIGHT(test) SOME(lights, light_count, l, test)
#define THING(test) SOME(things, thing_count, t, test)
#define BALL(t) (t->kind == SPHERE || t->kind == ELLIPSOID)
static int blocks(Thing *t, Light *l, V p) {
    V way = lights_way(l, p);
    double at[2];
    int count = roots(t, p, unit(way), at);
    return count && at[count - 1] > 1e-4 && (l->distant || at[0] < norm(way));
}
#define SHADOW(test) THING(t != s && (test) && blocks(t, &lights[0], p) + blocks(t, &lights[light_count - 1], p))
static int is_spoilt(V o, V d) {
    Hit h = geometry_nearest(o, d);
    if (!h.thing || !light_count) return 0;
    Thing *s = h.thing;
    V p = add(o, times(h.t, d)), front = front_of(s, p), n = normal_facing(front, d);
    Thing *m = any(s->look.kr) ? geometry_nearest(add(p, times(1e-6, n)), sub(d, times(2 * dot(d, n), n))).thing : NULL;
    double far = geometry_nearest(eye, ahead).t;
    return BOTH;
}
