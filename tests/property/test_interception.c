// Bullets hit those that a slow reference finds them touching, when it does.
//
// The reference is the same scene with nothing shootable, stepped finely, with every pair measured.
// No bullet dies of a hit, so both scenes have the same paths and ids.
#include "support.h"

enum { VICTIMS = 2, DECOYS = 4, WALLS = 8, KINDS = 8, MOST = 160, SAMPLES = 1500 };

#define SECONDS 1.5
/// How far a swept path may be from the true one, and a sample from the nearest approach.
#define SLACK 0.012

/// What the reference has found of one bullet against another.
typedef struct approach {
    double grazes, overlaps; ///< The first moments within SLACK of touching, and deeper than that.
} approach;

static bw_bullet_def random_def(rng *random, int kind, bw_change *change,
                                bw_bullet_traits *traits) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = (float)random_between(random, 0.05, 0.4);
    def.lifetime = random_between(random, 0.6, 2);
    def.pierce.count = BW_UNLIMITED;
    def.traits = traits;
    def.hitbox_length = random_chance(random, 0.3) ? 1.0f : 0.0f;
    *change = bw_change_default(BW_TRIGGER_TIME);
    change->at = random_between(random, 0.1, 0.5);
    change->effects.turn = 2;
    switch (kind) {
    case 1:
        def.acceleration = v3(0, -6, 0);
        break;
    case 2:
        def.steering.turn = 3;
        break;
    case 3:
        def.drag = 1;
        break;
    case 4:
        def.changes = change;
        def.change_count = 1;
        break;
    case 5:
        def.stopped_by = WALLS;
        def.bounce.count = BW_UNLIMITED;
        def.hitbox_length = 0;
        break;
    case 6:
        traits->edges.wrap = BW_SIDES_X;
        traits->edges.reflect = BW_SIDES_Y;
        break;
    default:
        break;
    }
    return def;
}

static void populate(bw_world *world, rng *random, bw_bullet_type_id type, double depth) {
    bw_fire_def from = bw_fire_def_default();
    for (int i = 0; i < 8; i++) {
        const bw_vec3 place = random_point(random, 5);
        const bw_vec3 velocity = random_point(random, 7);
        from.transform.position = v3(place.x, place.y, depth * (double)place.z);
        shoot(world, type, from.transform.position,
              v3(velocity.x, velocity.y, depth * (double)velocity.z));
    }
    const bw_layer flower[] = {bw_layer_rotate(BW_AXIS_Z, random_chance(random, 0.5) ? 1.5 : 0),
                               bw_layer_ring(4, 0.5, 3)};
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.pattern = add_pattern(world, type, flower, 2);
    emitter.every = random_between(random, 0.3, 0.5);
    emitter.count = 3;
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
}

/// Types 0 and 1 are shot at by 2, which is shootable itself and so looks for them, and by 3, which
/// leaves that to them.
static bw_world *make_scene(uint64_t seed, bool is_shootable) {
    rng random = {seed};
    bw_world_def world_settings = world_def(MOST);
    world_settings.has_bounds = true;
    world_settings.bounds_min = v3(-6, -6, -6);
    world_settings.bounds_max = v3(6, 6, 6);
    bw_world *world = make_world_from(&world_settings);
    add_target_in(world, WALLS, bw_shape_box(40, 2, 40), v3(0, 6.6, 0));
    const double depth = seed % 2 == 0 ? 0 : 0.1;
    for (uint32_t i = 0; i < 4; i++) {
        bw_change change;
        bw_bullet_traits traits = bw_bullet_traits_default();
        bw_bullet_def def =
            random_def(&random, (int)random_below(&random, KINDS), &change, &traits);
        def.hurts = i < 2 ? 0 : VICTIMS;
        traits.shootable = (bw_shootable){!is_shootable || i == 3 ? 0
                                          : i < 2                 ? VICTIMS
                                                                  : DECOYS,
                                          1000};
        populate(world, &random, add_type(world, &def), depth);
    }
    return world;
}

static dvec3 on_axis(const bw_bullet_state *bullet, double along) {
    return d3_add(widen(bullet->position),
                  d3_scale(widen(bullet->heading), along * (double)bullet->hitbox_length));
}

static double to_axis(const bw_bullet_state *bullet, dvec3 point) {
    const double along = d3_dot(d3_sub(point, widen(bullet->position)), widen(bullet->heading));
    return d3_distance(point, on_axis(bullet, fmin(fmax(along, -0.5), 0.5)));
}

static double gap_between(const bw_bullet_state *a, const bw_bullet_state *b) {
    const dvec3 apart = d3_sub(widen(a->position), widen(b->position));
    if (d3_dot(apart, apart) > 4) {
        return 1;
    }
    double low = -0.5;
    double high = 0.5;
    while (a->hitbox_length > 0 && high - low > 1e-3) {
        const double third = (high - low) / 3;
        if (to_axis(b, on_axis(a, low + third)) < to_axis(b, on_axis(a, high - third))) {
            high -= third;
        } else {
            low += third;
        }
    }
    return to_axis(b, on_axis(a, low)) - (double)a->radius - (double)b->radius;
}

static void measure_all(bw_world *world, double time, approach found[MOST][MOST]) {
    const bw_filter all = bw_filter_default();
    bw_bullet_id ids[MOST];
    bw_bullet_state states[MOST];
    const size_t count = bw_bullets_find(world, &all, ids, NULL, MOST);
    for (size_t i = 0; i < count; i++) {
        states[i] = get_bullet(world, ids[i]);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < count && states[i].type.index >= 2; k++) {
            approach *const pair = &found[ids[i].index][ids[k].index];
            if (states[k].type.index < 2 && pair->overlaps > time) {
                const double gap = gap_between(&states[i], &states[k]);
                pair->grazes = gap < SLACK ? fmin(pair->grazes, time) : pair->grazes;
                pair->overlaps = gap < -SLACK ? time : pair->overlaps;
            }
        }
    }
}

static void run_reference(uint64_t seed, approach found[MOST][MOST]) {
    bw_world *world = make_scene(seed, false);
    for (size_t i = 0; i < (size_t)MOST * MOST; i++) {
        found[i / MOST][i % MOST] = (approach){HUGE_VAL, HUGE_VAL};
    }
    for (int sample = 0; sample <= SAMPLES; sample++) {
        measure_all(world, bw_world_time(world), found);
        step(world, SECONDS / SAMPLES);
    }
    free_world(world);
}

/// Returns the hits. A bullet that is born, turns or dies while it just touches another may do so
/// between two samples, so a few of them can be `unseen`.
static uint32_t check_run(uint64_t seed, int steps, approach found[MOST][MOST], uint32_t *unseen) {
    static double times[MOST][MOST];
    bw_world *world = make_scene(seed, true);
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)MOST * MOST; i++) {
        times[i / MOST][i % MOST] = HUGE_VAL;
    }
    for (int frame = 0; frame < steps; frame++) {
        const double start = bw_world_time(world);
        const bw_events events = step(world, SECONDS / steps);
        for (uint32_t i = 0; i < events.hit_count; i++) {
            const bw_hit_event *hit = &events.hits[i];
            if (hit->victim.generation != 0) {
                assert_true(isinf(times[hit->bullet.index][hit->victim.index]));
                times[hit->bullet.index][hit->victim.index] = start + (double)hit->time;
                count++;
            }
        }
    }
    for (size_t i = 0; i < (size_t)MOST * MOST; i++) {
        const approach pair = found[i / MOST][i % MOST];
        const double time = times[i / MOST][i % MOST];
        *unseen += time < pair.grazes - 1.01 * SECONDS / SAMPLES ? 1 : 0;
        if (time > pair.overlaps + 1e-5) {
            fail_msg("seed %u in %d steps: bullet %u hits %u at %g, but overlaps it at %g",
                     (unsigned)seed, steps, (unsigned)(i / MOST), (unsigned)(i % MOST), time,
                     pair.overlaps);
        }
    }
    free_world(world);
    return count;
}

static void pairs_meet_when_the_reference_finds_them_touching(void **state) {
    (void)state;
    static approach found[MOST][MOST];
    static const int steps[] = {1, 11, 90};
    uint32_t hits = 0;
    uint32_t unseen = 0;
    for (uint64_t seed = 1; seed <= SIZED(24, 3); seed++) {
        run_reference(seed, found);
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            hits += check_run(seed, steps[i], found, &unseen);
        }
    }
    assert_in_range(hits, 100 * SIZED(24, 3), UINT32_MAX);
    assert_in_range(unseen, 0, hits / 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(pairs_meet_when_the_reference_finds_them_touching)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
