// Random fights of nested phases: at any frame rate, and with numbers at their limits.
#include "emitting.h"
#include "support.h"

enum { TYPES = 6 };

/// Draws a size: an ordinary one, or if `is_extreme` often one at a limit.
typedef struct dice {
    rng random;
    bool is_extreme;
} dice;

static double size_up_to(dice *d, double ordinary) {
    static const double limits[] = {0, 1e-30, 1e-9, BW_MAX_MAGNITUDE};
    return d->is_extreme && random_chance(&d->random, 0.3)
               ? limits[random_below(&d->random, COUNT_OF(limits))]
               : random_between(&d->random, 0, ordinary);
}

static bw_vec3 point_up_to(dice *d, double ordinary) {
    const double extent = size_up_to(d, ordinary);
    return random_point(&d->random, extent);
}

static bw_beam_def random_beam(dice *d) {
    bw_beam_def def = bw_beam_def_default();
    def.warning = size_up_to(d, 0.1);
    def.duration = size_up_to(d, 0.3);
    def.tail = size_up_to(d, 0.3);
    def.turn = size_up_to(d, 3);
    def.length = (float)size_up_to(d, 30);
    def.radius = (float)size_up_to(d, 1);
    def.stopped_by = random_below(&d->random, 4);
    return def;
}

static bw_emitter_type_id random_gun(bw_world *world, dice *d) {
    const bw_beam_def beam = random_beam(d);
    bw_variation variation = {.field = BW_FIELD_EVERY};
    variation.random = size_up_to(d, 0.02);
    bw_emitter_def def = gun(world, 1, 0);
    def.speed = fmax(size_up_to(d, 20), 1e-30);
    def.every = fmax(size_up_to(d, 0.3), 0.05);
    def.delay = size_up_to(d, 0.2);
    def.turn = size_up_to(d, 1);
    def.offset = point_up_to(d, 2);
    def.inherit = (float)size_up_to(d, 1);
    def.burst = 1 + random_below(&d->random, 3);
    def.count = 1 + random_below(&d->random, 6);
    def.aim = random_below(&d->random, 3);
    def.aim_groups = BW_GROUP_ALL;
    def.follow = random_below(&d->random, 2);
    def.variations = &variation;
    def.variation_count = 1;
    const uint32_t kind = random_below(&d->random, 4);
    if (kind == 0) {
        const bw_layer ring = bw_layer_ring(3, 0, 2);
        def.pattern = add_pattern(world, def.bullet, &ring, 1);
    }
    def.bullet = kind < 2 ? (bw_bullet_type_id){0} : def.bullet;
    def.beam = kind % 2 == 1 ? &beam : NULL;
    return add_emitter_type(world, &def);
}

/// Half of the types are guns, and each of the rest runs earlier ones.
static bw_emitter_type_id random_fight(bw_world *world, dice *d) {
    bw_emitter_type_id types[TYPES];
    for (uint32_t k = 0; k < TYPES / 2; k++) {
        types[k] = random_gun(world, d);
    }
    for (uint32_t k = TYPES / 2; k < TYPES; k++) {
        bw_phase phases[2];
        for (size_t i = 0; i < COUNT_OF(phases); i++) {
            phases[i] = bw_phase_default(types[random_below(&d->random, k)]);
            phases[i].duration = random_chance(&d->random, 0.5) ? size_up_to(d, 1) : BW_FOREVER;
            phases[i].count = 1 + random_below(&d->random, 8);
        }
        bw_emitter_def def = bw_emitter_def_default();
        def.phases = phases;
        def.phase_count = COUNT_OF(phases);
        def.together = random_below(&d->random, 2);
        def.loops = 1 + random_below(&d->random, 3);
        types[k] = add_emitter_type(world, &def);
    }
    return types[TYPES - 1];
}

static bw_emitter_id start_fight(bw_world *world, dice *d, bw_target_id carrier) {
    const bw_emitter_type_id type = random_fight(world, d);
    bw_fire_def from = bw_fire_def_default();
    from.velocity = point_up_to(d, 3);
    from.age = size_up_to(d, 0.3);
    from.attach_to = carrier;
    const bw_emitter_id emitter = bw_emitter_start_after(world, type, &from, size_up_to(d, 0.2));
    assert_id(emitter);
    const double scale = fmin(size_up_to(d, 3), 1000);
    assert_true(!bw_emitter_is_alive(world, emitter) ||
                bw_emitter_set_time_scale(world, emitter, scale) == BW_OK);
    return emitter;
}

static event_log log_of_fight(uint64_t seed, double hz) {
    bw_world *world = make_world(1024);
    dice d = {{seed}, false};
    add_target(world, bw_shape_sphere(1), v3(9, 4, 1));
    start_fight(world, &d, (bw_target_id){0});
    const event_log log = *play(world, 2, hz);
    free_world(world);
    return log;
}

static void a_fight_fires_the_same_volleys_in_one_step_as_in_hundreds(void **state) {
    (void)state;
    uint32_t volleys = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        const event_log coarse = log_of_fight(seed, 0.5);
        const event_log fine = log_of_fight(seed, 144);
        assert_int_equal(coarse.volley_count, fine.volley_count);
        for (uint32_t k = 0; k < coarse.volley_count && k < LOG_CAPACITY; k++) {
            const bw_transform expected = fine.volleys[k].transform;
            assert_near(coarse.volleys[k].time, fine.volleys[k].time, 1e-6);
            assert_dvec3(to_world(coarse.volleys[k].transform, d3(1, 1, 1)),
                         to_world(expected, d3(1, 1, 1)), 1e-5);
        }
        volleys += coarse.volley_count;
    }
    assert_true(volleys > 500);
}

static void assert_finite(bw_world *world, bw_events events) {
    static bw_debug_line lines[4096];
    const size_t count = bw_world_write_debug_lines(world, BW_DEBUG_ALL, lines, COUNT_OF(lines));
    for (size_t k = 0; k < count && k < COUNT_OF(lines); k++) {
        assert_true(isfinite(d3_distance(widen(lines[k].from), widen(lines[k].to))));
    }
    for (uint32_t k = 0; k < events.hit_count; k++) {
        assert_true(isfinite(d3_length(widen(events.hits[k].point))));
        assert_true(isfinite(events.hits[k].damage));
    }
    for (uint32_t k = 0; k < events.volley_count; k++) {
        assert_true(isfinite(d3_length(to_world(events.volleys[k].transform, d3(1, 1, 1)))));
    }
}

static void numbers_at_their_limits_leave_everything_finite(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 100; seed++) {
        bw_world *world = make_world(256);
        dice d = {{seed}, true};
        add_target_in(world, 2, bw_shape_plane(v3(0, 1, 0)), v3(0, -9, 0));
        const bw_target_id ship = add_target(world, bw_shape_box(1, 2, 3), v3(5, 0, 0));
        const bw_emitter_id emitter = start_fight(world, &d, seed % 2 ? ship : (bw_target_id){0});
        for (int k = 0; k < 12; k++) {
            bw_transform pose = random_transform(&d.random, 1);
            pose.position = point_up_to(&d, 9);
            assert_ok(bw_target_move(world, ship, pose));
            assert_finite(world, step(world, fmin(size_up_to(&d, 0.2), 3600)));
        }
        bw_emitter_stop(world, emitter);
        assert_int_equal(bw_world_stats(world).emitters, 0);
        free_world(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_fight_fires_the_same_volleys_in_one_step_as_in_hundreds),
        WORLD_TEST(numbers_at_their_limits_leave_everything_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
