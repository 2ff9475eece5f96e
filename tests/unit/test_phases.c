// Emitters that run other emitters, in sequence or side by side.
#include "emitting.h"
#include "support.h"

/// A gun whose volleys can be told from those of others by their height.
static bw_emitter_type_id add_gun(bw_world *world, int height, double every, uint32_t count) {
    bw_emitter_def def = gun(world, 1, every);
    def.offset = v3(0, 0, height);
    def.count = count;
    return add_emitter_type(world, &def);
}

static bw_emitter_def sequence(const bw_phase *phases, uint32_t count, uint32_t loops) {
    bw_emitter_def def = bw_emitter_def_default();
    def.phases = phases;
    def.phase_count = count;
    def.loops = loops;
    return def;
}

typedef struct expected_volley {
    double time;
    int height;
} expected_volley;

static void assert_volleys(const event_log *log, const expected_volley *expected, size_t count) {
    assert_int_equal(log->volley_count, count);
    for (size_t k = 0; k < count; k++) {
        assert_near(log->volleys[k].time, expected[k].time, 1e-6);
        assert_near(log->volleys[k].transform.position.z, expected[k].height, 1e-6);
    }
}

static void phases_end_by_time_by_count_or_by_themselves(void **state) {
    (void)state;
    const double rates[] = {0.5, 30, 144};
    for (size_t rate = 0; rate < COUNT_OF(rates); rate++) {
        bw_world *world = make_world(256);
        bw_phase phases[] = {
            bw_phase_default(add_gun(world, 1, 0.1, BW_UNLIMITED)),
            bw_phase_default((bw_emitter_type_id){0}),
            bw_phase_default(add_gun(world, 2, 0.07, BW_UNLIMITED)),
            bw_phase_default(add_gun(world, 3, 0.2, 1)),
        };
        phases[0].duration = 0.2;
        phases[1].duration = 0.16;
        phases[2].count = 2;
        const bw_emitter_def def = sequence(phases, COUNT_OF(phases), 2);
        const bw_emitter_id boss = start(world, &def);
        const expected_volley expected[] = {{0, 1},   {0.1, 1}, {0.36, 2}, {0.43, 2}, {0.5, 3},
                                            {0.7, 1}, {0.8, 1}, {1.06, 2}, {1.13, 2}, {1.2, 3}};
        assert_volleys(play(world, 2, rates[rate]), expected, COUNT_OF(expected));
        assert_false(bw_emitter_is_alive(world, boss));
        assert_int_equal(bw_world_stats(world).emitters, 0);
    }
}

static void phases_side_by_side_start_over_when_all_have_ended(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    const bw_phase phases[] = {bw_phase_default(add_gun(world, 1, 0.1, 2)),
                               bw_phase_default(add_gun(world, 2, 0.25, 2))};
    bw_emitter_def def = sequence(phases, 2, BW_UNLIMITED);
    def.together = true;
    def.delay = 0.05;
    def.offset = v3(0, 0, 10);
    def.angle = 1;
    const bw_emitter_id boss = start(world, &def);
    const event_log *log = play(world, 0.6, 60);
    const expected_volley expected[] = {{0.05, 11}, {0.05, 12}, {0.15, 11},
                                        {0.3, 12},  {0.55, 11}, {0.55, 12}};
    assert_volleys(log, expected, COUNT_OF(expected));
    assert_same_id(log->volleys[3].emitter, boss);
    assert_near(heading_of(&log->volleys[3]), 1, 1e-6);
    assert_int_equal(get_emitter(world, boss).loop, 1);
    assert_int_equal(get_emitter(world, boss).volleys, 6);
    assert_int_equal(bw_emitters_list(world, NULL, 0), 1);
    assert_ok(bw_emitter_stop(world, boss));
    assert_int_equal(bw_world_stats(world).emitters, 0);
}

static void a_count_covers_the_phases_inside_a_phase(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    const bw_phase inner[] = {bw_phase_default(add_gun(world, 1, 0.1, 1)),
                              bw_phase_default(add_gun(world, 2, 0.1, 1))};
    const bw_emitter_def alternate = sequence(inner, 2, BW_UNLIMITED);
    bw_phase outer[] = {bw_phase_default(add_emitter_type(world, &alternate)),
                        bw_phase_default(add_gun(world, 3, 1, 1))};
    outer[0].count = 3;
    const bw_emitter_def def = sequence(outer, 2, 1);
    start(world, &def);
    const expected_volley expected[] = {{0, 1}, {0.1, 2}, {0.2, 1}, {0.3, 3}};
    assert_volleys(play(world, 2, 60), expected, COUNT_OF(expected));
}

static void a_phase_lasts_until_a_parameter_crosses_its_threshold(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    const bw_parameter_id health = bw_parameter_create(world, "health", 1);
    bw_phase phases[3];
    for (int k = 0; k < 3; k++) {
        phases[k] = bw_phase_default(add_gun(world, k, 0.4, k == 0 ? 2 : BW_UNLIMITED));
        phases[k].until = BW_UNTIL_BELOW;
        phases[k].parameter = health;
        phases[k].threshold = 0.5 - 0.25 * k;
    }
    const bw_emitter_def def = sequence(phases, 3, BW_UNLIMITED);
    const bw_emitter_id boss = start(world, &def);
    assert_int_equal(play(world, 3, 60)->volley_count, 2);
    assert_int_equal(get_emitter(world, boss).phase, 0);

    assert_ok(bw_parameter_set(world, health, 0.25));
    assert_int_equal(step(world, 0).volley_count, 0);
    const expected_volley expected[] = {{0, 2}, {0.4, 2}};
    assert_volleys(play(world, 0.5, 60), expected, COUNT_OF(expected));
    assert_int_equal(get_emitter(world, boss).phase, 2);

    assert_ok(bw_parameter_set(world, health, 0));
    assert_int_equal(play(world, 1, 60)->volley_count, 0);
    assert_false(bw_emitter_is_alive(world, boss));
}

static void the_host_can_jump_to_a_phase(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    const bw_phase phases[] = {bw_phase_default(add_gun(world, 1, 1, BW_UNLIMITED)),
                               bw_phase_default(add_gun(world, 2, 0.3, BW_UNLIMITED))};
    const bw_emitter_def def = sequence(phases, 2, 1);
    const bw_emitter_id boss = start(world, &def);
    play(world, 0.9, 60);
    assert_ok(bw_emitter_set_phase(world, boss, 1));
    const expected_volley expected[] = {{0, 2}, {0.3, 2}};
    assert_volleys(play(world, 0.5, 60), expected, COUNT_OF(expected));
    assert_int_equal(bw_emitter_set_phase(world, boss, 2), BW_ERROR_ARGUMENT);
    assert_refused(world, BW_ERROR_ARGUMENT, "phase");
}

static void a_pause_with_no_limit_waits_for_the_host(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    const bw_phase phases[] = {bw_phase_default((bw_emitter_type_id){0}),
                               bw_phase_default(add_gun(world, 1, 1, 1))};
    const bw_emitter_def def = sequence(phases, 2, 1);
    const bw_emitter_id boss = start(world, &def);
    assert_int_equal(step(world, 3600).volley_count, 0);
    assert_ok(bw_emitter_set_phase(world, boss, 1));
    assert_int_equal(step(world, 0).volley_count, 1);
}

static void a_change_follows_on_time_when_guns_side_by_side_use_up_a_count(void **state) {
    (void)state;
    for (int hz = 4; hz <= 256; hz *= 8) {
        bw_world *const world = make_world(16);
        add_target(world, bw_shape_sphere(0.1f), v3(2.1, 0, 0));
        const bw_emitter_def one = gun(world, 10, 0.05);
        const bw_phase side = bw_phase_default(add_emitter_type(world, &one));
        const bw_phase sides[] = {side, side};
        bw_emitter_def both = sequence(sides, 2, 1);
        both.together = true;
        bw_effects freeze = bw_effects_default();
        freeze.speed = 0;
        bw_phase phases[] = {bw_phase_default(add_emitter_type(world, &both)),
                             bw_phase_default((bw_emitter_type_id){0, 0})};
        phases[0].count = 6;
        phases[1].change = &freeze;
        bw_emitter_def def = sequence(phases, 2, 1);
        def.delay = 0.24;
        start(world, &def);
        assert_int_equal(play(world, 1, hz)->hit_count, 0);
        const bw_filter all = bw_filter_default();
        bw_vec3 places[6];
        assert_int_equal(bw_bullets_find(world, &all, NULL, places, 6), 6);
        assert_vec3(places[0], 1.5, 0, 0, 1e-4);
    }
}

static void an_emitter_that_contains_itself_is_bounded(void **state) {
    (void)state;
    for (int together = 0; together < 2; together++) {
        bw_world *world = make_world(256);
        assert_ok(bw_set_begin(world, "cycle"));
        bw_phase phases[BW_MAX_PHASES];
        for (size_t k = 0; k < COUNT_OF(phases); k++) {
            phases[k] = bw_phase_default(bw_emitter_type_declare(world, "self"));
        }
        bw_emitter_def def = sequence(phases, BW_MAX_PHASES, BW_UNLIMITED);
        def.name = "self";
        def.together = (bw_bool)together;
        const bw_emitter_type_id type = add_emitter_type(world, &def);
        assert_ok(bw_set_commit(world));

        const bw_fire_def from = bw_fire_def_default();
        const bw_emitter_id emitter = bw_emitter_start(world, type, &from);
        assert_id(emitter);
        step(world, 1);
        assert_true(bw_world_stats(world).refused > 0);
        bw_emitter_stop(world, emitter);
        assert_int_equal(bw_world_stats(world).emitters, 0);
    }
}

static void bad_phases_are_refused(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_phase phase = bw_phase_default(add_gun(world, 1, 1, 1));
    bw_emitter_def def = sequence(&phase, 1, 0);
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "loops");
    def.loops = 1;
    phase.duration = -1;
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "duration");
    phase.duration = 1;
    phase.until = BW_UNTIL_ABOVE;
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_STALE_ID, "parameter");
    phase.until = BW_UNTIL_NONE;
    def.bullet = add_plain_type(world, 1);
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "phases");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(phases_end_by_time_by_count_or_by_themselves),
        WORLD_TEST(phases_side_by_side_start_over_when_all_have_ended),
        WORLD_TEST(a_count_covers_the_phases_inside_a_phase),
        WORLD_TEST(a_phase_lasts_until_a_parameter_crosses_its_threshold),
        WORLD_TEST(the_host_can_jump_to_a_phase),
        WORLD_TEST(a_pause_with_no_limit_waits_for_the_host),
        WORLD_TEST(a_change_follows_on_time_when_guns_side_by_side_use_up_a_count),
        WORLD_TEST(an_emitter_that_contains_itself_is_bounded),
        WORLD_TEST(bad_phases_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
