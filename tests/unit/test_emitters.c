// When emitters fire, and from where.
#include "emitting.h"
#include "support.h"

#include <stdlib.h>

static const double RATES[] = {30, 60, 144};

static bw_pattern_id add_ring(bw_world *world, uint32_t count, double speed) {
    const bw_layer ring = bw_layer_ring(count, 0, speed);
    return add_pattern(world, add_plain_type(world, 0.05f), &ring, 1);
}

static int by_x(const void *a, const void *b) {
    const bw_vec3 *left = a;
    const bw_vec3 *right = b;
    return (left->x > right->x) - (left->x < right->x);
}

static void a_thousand_volleys_a_second_lie_evenly_at_any_frame_rate(void **state) {
    (void)state;
    for (size_t run = 0; run < 2 * COUNT_OF(RATES); run++) {
        bw_world *world = make_world(8192);
        bw_emitter_def def = gun(world, 10, 0.001);
        if (run % 2 == 1) {
            def.bullet = (bw_bullet_type_id){0};
            def.pattern = add_ring(world, 1, 10);
        }
        start(world, &def);
        play(world, 1, RATES[run / 2]);

        static bw_vec3 positions[1001];
        const bw_filter all = bw_filter_default();
        assert_int_equal(bw_bullets_find(world, &all, NULL, positions, 1001), 1001);
        qsort(positions, 1001, sizeof positions[0], by_x);
        for (int k = 0; k <= 1000; k++) {
            assert_vec3(positions[k], 0.01 * k, 0, 0, 1e-4);
        }
    }
}

static void what_is_due_at_once_is_fired_by_the_start(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_emitter_def def = gun(world, 1, 1);
    def.count = 1;
    const bw_emitter_id emitter = start(world, &def);
    assert_int_equal(bw_world_stats(world).bullets, 1);
    assert_false(bw_emitter_is_alive(world, emitter));
    const bw_events events = step(world, 0);
    assert_int_equal(events.volley_count, 1);
    assert_same_id(events.volleys[0].emitter, emitter);
}

static void volleys_keep_their_delay_count_and_turn(void **state) {
    (void)state;
    for (size_t rate = 0; rate < COUNT_OF(RATES); rate++) {
        bw_world *world = make_world(64);
        bw_emitter_def def = gun(world, 2, 0.13);
        def.delay = 0.07;
        def.count = 5;
        def.angle = -0.5;
        def.turn = 0.3;
        const bw_emitter_id emitter = start(world, &def);
        const event_log *log = play(world, 1, RATES[rate]);
        assert_int_equal(log->volley_count, 5);
        for (uint32_t k = 0; k < 5; k++) {
            const double time = 0.07 + 0.13 * k;
            const double angle = -0.5 + 0.3 * k;
            const double reach = 2 * (1 - time);
            assert_near(log->volleys[k].time, time, 1e-6);
            assert_int_equal(log->volleys[k].volley, k);
            assert_vec3(get_bullet(world, log->volleys[k].bullet).position, reach * cos(angle),
                        reach * sin(angle), 0, 1e-4);
        }
        assert_false(bw_emitter_is_alive(world, emitter));
        assert_int_equal(bw_world_stats(world).emitters, 0);
    }
}

static void a_volley_at_the_very_end_of_a_step_belongs_to_it(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_emitter_def def = gun(world, 1, 0.5);
    def.delay = 0.5;
    start(world, &def);
    assert_int_equal(play(world, 29.0 / 60, 60)->volley_count, 0);
    const bw_events events = step(world, 1.0 / 60);
    assert_int_equal(events.volley_count, 1);
    assert_vec3(get_bullet(world, events.volleys[0].bullet).position, 0, 0, 0, 0);
    assert_int_equal(step(world, 0).volley_count, 0);
}

static void an_odd_interval_has_not_drifted_after_ten_hours(void **state) {
    (void)state;
    bw_world *world = make_world(1024);
    bw_bullet_def brief = bw_bullet_def_default();
    brief.lifetime = 0.01;
    bw_emitter_def def = gun(world, 1, 0.3141592653589793);
    def.bullet = add_type(world, &brief);
    def.turn = 1;
    start(world, &def);
    for (int k = 0; k < 3600; k++) {
        step(world, 10);
    }
    const bw_events events = step(world, 0.4);
    const double k = ceil(36000 / def.every);
    assert_int_equal(events.volleys[0].volley, (uint32_t)k);
    assert_near(events.volleys[0].time, k * def.every - 36000, 1e-7);
    assert_near(heading_of(&events.volleys[0]), remainder(k, 2 * PI), 1e-5);
}

static void bursts_are_followed_by_a_rest(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_emitter_def def = gun(world, 1, 0.05);
    def.burst = 3;
    def.rest = 0.25;
    def.count = 7;
    start(world, &def);
    const event_log *log = play(world, 1, 30);
    const double times[] = {0, 0.05, 0.1, 0.4, 0.45, 0.5, 0.8};
    assert_int_equal(log->volley_count, COUNT_OF(times));
    for (size_t k = 0; k < COUNT_OF(times); k++) {
        assert_near(log->volleys[k].time, times[k], 1e-6);
    }
}

static void emitters_fire_in_order_of_time(void **state) {
    (void)state;
    bw_world *world = make_world(256);
    for (int k = 0; k < 5; k++) {
        const bw_emitter_def def = gun(world, 1, 0.11 + 0.03 * k);
        start(world, &def);
    }
    const bw_events events = step(world, 1);
    assert_int_equal(events.volley_count, 10 + 8 + 6 + 6 + 5);
    for (uint32_t k = 1; k < events.volley_count; k++) {
        assert_true(events.volleys[k - 1].time <= events.volleys[k].time);
    }
}

static void numbers_vary_with_the_volley_and_with_parameters(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_parameter_id rank = bw_parameter_create(world, "rank", 2);
    const bw_variation variations[] = {
        {.field = BW_FIELD_SPEED, .per_volley = 1, .cycle = 3},
        {.field = BW_FIELD_EVERY, .per_parameter = -0.05, .parameter = rank},
        {.field = BW_FIELD_COUNT, .per_parameter = 1.5, .parameter = rank},
        {.field = BW_FIELD_TURN, .per_volley = 0.1},
    };
    bw_emitter_def def = gun(world, 4, 0.2);
    def.count = 2;
    def.variations = variations;
    def.variation_count = COUNT_OF(variations);
    start(world, &def);
    const event_log *log = play(world, 1, 60);
    assert_int_equal(log->volley_count, 5);
    for (uint32_t k = 0; k < 5; k++) {
        const bw_vec3 velocity = get_bullet(world, log->volleys[k].bullet).velocity;
        assert_near(log->volleys[k].time, 0.1 * k, 1e-6);
        assert_near(d3_length(widen(velocity)), 4 + k % 3, 1e-5);
        assert_near(heading_of(&log->volleys[k]), 0.05 * k * (k - 1.0), 1e-5);
    }
}

static void chance_follows_the_seed_and_not_the_frame_rate(void **state) {
    (void)state;
    double headings[3][20];
    for (size_t run = 0; run < 3; run++) {
        bw_world_def settings = world_def(64);
        settings.seed = run == 2 ? 8 : 7;
        bw_world *world = make_world_from(&settings);
        const bw_variation spray = {.field = BW_FIELD_START, .random = 0.5};
        bw_emitter_def def = gun(world, 1, 0.05);
        def.variations = &spray;
        def.variation_count = 1;
        start(world, &def);
        const event_log *log = play(world, 1, RATES[run]);
        for (size_t k = 0; k < 20; k++) {
            headings[run][k] = heading_of(&log->volleys[k]);
            assert_near(headings[run][k], 0, 0.5);
        }
    }
    assert_memory_equal(headings[0], headings[1], sizeof headings[0]);
    assert_true(fabs(headings[0][3] - headings[2][3]) > 1e-4);
    assert_true(fabs(headings[0][3] - headings[0][4]) > 1e-4);
}

static void a_moving_emitter_fires_on_its_way_and_leaves_its_volleys_behind(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_emitter_def def = bw_emitter_def_default();
    def.pattern = add_ring(world, 1, 2);
    def.every = 0.25;
    const bw_emitter_id emitter = start(world, &def);
    assert_ok(bw_emitter_move(world, emitter, bw_transform_at(0, 8, 0)));
    const event_log *log = play(world, 1, 1);
    for (uint32_t k = 0; k <= 4; k++) {
        const bw_bullet_id leaf = get_leaf(world, log->volleys[k].attack, 0);
        assert_vec3(get_bullet(world, leaf).position, 2 - 0.5 * k, 2 * k, 0, 1e-5);
    }
}

static void volleys_follow_their_emitter_when_told_to(void **state) {
    (void)state;
    for (int attached = 0; attached < 2; attached++) {
        bw_world *world = make_world(64);
        bw_fire_def from = bw_fire_def_default();
        from.shooter = add_target(world, bw_shape_sphere(0.5f), v3(0, 0, 0));
        from.attach_to = attached ? from.shooter : (bw_target_id){0};
        bw_emitter_def def = bw_emitter_def_default();
        def.pattern = add_ring(world, 1, 2);
        def.delay = 0.5;
        def.every = 10;
        def.offset = v3(1, 0, 0);
        def.follow = true;
        const bw_emitter_id emitter = start_from(world, &def, &from);
        bw_attack_id attack = {0};
        for (int k = 1; k <= 2; k++) {
            const bw_transform pose = turned(v3(0, 3 * k, 0), k * PI / 4);
            assert_ok(attached ? bw_target_move(world, from.shooter, pose)
                               : bw_emitter_move(world, emitter, pose));
            const bw_events events = step(world, 1);
            attack = k == 1 ? events.volleys[0].attack : attack;
        }
        assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, 0, 6 + 1 + 3, 0, 1e-4);
    }
}

static void followers_keep_the_drift_and_the_target_of_an_emitter_that_has_ended(void **state) {
    (void)state;
    for (size_t run = 0; run < 2 * COUNT_OF(RATES); run++) {
        const double hz = RATES[run / 2];
        const bool attached = run % 2 == 1;
        bw_world *world = make_world(64);
        bw_fire_def from = bw_fire_def_default();
        from.shooter = add_target(world, bw_shape_sphere(0.5f), v3(0, 0, 0));
        from.attach_to = attached ? from.shooter : (bw_target_id){0};
        from.velocity = v3(0, 3, 0);
        const bw_beam_def laser = bw_beam_def_default();
        bw_emitter_def def = bw_emitter_def_default();
        def.delay = 0.11;
        def.every = 0.2;
        def.count = 2;
        def.follow = true;
        def.beam = &laser;
        start_from(world, &def, &from);
        def.beam = NULL;
        def.pattern = add_ring(world, 1, 2);
        start_from(world, &def, &from);
        assert_id(bw_attack_fire_after(world, def.pattern, &from, 0.51));

        bw_volley_event volleys[5] = {0};
        size_t count = 0;
        for (int k = 1; k <= hz; k++) {
            assert_ok(bw_target_move(world, from.shooter, at(v3(0, 0, 5 * k / hz))));
            const bw_events events = step(world, 1 / hz);
            for (uint32_t i = 0; i < events.volley_count && count < 5; i++) {
                volleys[count++] = events.volleys[i];
            }
        }
        assert_int_equal(count, 5);
        assert_int_equal(bw_world_stats(world).emitters, 0);
        const double z = attached ? 5 : 0;
        for (size_t k = 0; k < 2; k++) {
            assert_vec3(get_beam(world, volleys[2 * k].beam).from, 0, 3, z, 1e-5);
            const bw_bullet_id leaf = get_leaf(world, volleys[2 * k + 1].attack, 0);
            assert_vec3(get_bullet(world, leaf).position, 2 * (0.89 - 0.2 * (double)k), 3, z, 1e-5);
        }
        const bw_bullet_id late = get_leaf(world, volleys[4].attack, 0);
        assert_vec3(get_bullet(world, late).position, 2 * 0.49, 3 * 0.49, z, 1e-5);
    }
}

static void a_volley_inherits_a_share_of_the_muzzles_velocity(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_fire_def from = bw_fire_def_default();
    from.attach_to = add_target(world, bw_shape_sphere(0.5f), v3(0, 0, 0));
    from.shooter = from.attach_to;
    from.transform = bw_transform_at(1, 0, 0);
    bw_emitter_def def = gun(world, 3, 10);
    def.delay = 0.5;
    def.inherit = 0.5f;
    const bw_emitter_id emitter = start_from(world, &def, &from);
    assert_ok(bw_target_move(world, from.attach_to, bw_transform_at(0, 4, 0)));
    const bw_bullet_state bullet = get_bullet(world, step(world, 1).volleys[0].bullet);
    assert_vec3(bullet.velocity, 3, 2, 0, 1e-5);
    assert_vec3(bullet.position, 2.5, 3, 0, 1e-5);

    assert_ok(bw_target_remove(world, from.attach_to));
    step(world, 1);
    assert_vec3(get_emitter(world, emitter).transform.position, 1, 4, 0, 1e-6);
    assert_null_id(get_emitter(world, emitter).attached_to);
}

static void an_emitter_rides_a_part_until_it_is_detached(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(10, 0, 0));
    const bw_part_id wing = add_part(world, ship, bw_shape_sphere(0.2f), v3(2, 0, 0));
    const bw_emitter_def def = gun(world, 1, 100);
    const bw_emitter_id emitter = start(world, &def);
    assert_ok(bw_emitter_attach(world, emitter, ship, wing, bw_transform_at(1, 0, 0)));
    assert_ok(bw_target_move(world, ship, turned(v3(10, 0, 0), PI / 2)));
    step(world, 0.1);
    assert_vec3(get_emitter(world, emitter).transform.position, 10, 3, 0, 1e-5);
    assert_ok(bw_emitter_detach(world, emitter));
    assert_ok(bw_target_move(world, ship, bw_transform_at(0, 0, 0)));
    assert_ok(bw_world_shift_origin(world, v3(4, 0, 0)));
    step(world, 0.1);
    assert_vec3(get_emitter(world, emitter).transform.position, 6, 3, 0, 1e-5);
}

static void a_turning_ring_stays_level_in_a_y_up_world(void **state) {
    (void)state;
    bw_world_def settings = world_def(256);
    settings.forward = v3(0, 0, -1);
    settings.up = v3(0, 1, 0);
    bw_world *world = make_world_from(&settings);
    bw_emitter_def def = bw_emitter_def_default();
    def.pattern = add_ring(world, 5, 1);
    def.every = 0.25;
    def.turn = PI / 2;
    def.offset = v3(0, 0, 2);
    start(world, &def);
    const event_log *log = play(world, 1, 60);
    for (uint32_t k = 0; k < 25; k++) {
        const bw_bullet_id leaf = get_leaf(world, log->volleys[k / 5].attack, k % 5);
        assert_near(get_bullet(world, leaf).position.y, 2, 1e-5);
    }
    const bw_bullet_id first = get_leaf(world, log->volleys[1].attack, 0);
    assert_vec3(get_bullet(world, first).position, -0.75, 2, 0, 1e-5);
}

static void delayed_calls_act_at_their_exact_moment(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_emitter_def def = gun(world, 1, 10);
    const bw_beam_def laser = bw_beam_def_default();
    bw_fire_def from = bw_fire_def_default();
    from.velocity = v3(0, 1, 0);
    bw_shot shot = bw_shot_default();
    shot.velocity = v3(0, 0, 10);
    shot.user_data = 77;
    const bw_emitter_id emitter =
        bw_emitter_start_after(world, add_emitter_type(world, &def), &from, 0.11);
    assert_id(bw_attack_fire_after(world, add_ring(world, 1, 4), &from, 0.22));
    assert_id(bw_bullet_shoot_after(world, def.bullet, &shot, 0.33));
    assert_id(bw_beam_fire_after(world, &laser, &from, 0.44));
    assert_ok(bw_emitter_stop(world, bw_bullet_shoot_after(world, def.bullet, &shot, 0.1)));
    assert_near(get_emitter(world, emitter).age, -0.11, 1e-9);
    assert_int_equal(bw_world_stats(world).bullets, 0);

    const event_log *log = play(world, 1, 30);
    assert_int_equal(log->volley_count, 4);
    assert_vec3(get_bullet(world, log->volleys[0].bullet).position, 0.89, 0, 0, 1e-5);
    assert_vec3(get_emitter(world, emitter).transform.position, 0, 0.89, 0, 1e-5);
    const bw_bullet_id leaf = get_leaf(world, log->volleys[1].attack, 0);
    assert_vec3(get_bullet(world, leaf).position, 4 * 0.78, 0.78, 0, 1e-5);
    assert_vec3(get_bullet(world, log->volleys[2].bullet).position, 0, 0, 6.7, 1e-4);
    assert_int_equal(log->volleys[2].user_data, 77);
    assert_vec3(get_beam(world, log->volleys[3].beam).from, 0, 0.56, 0, 1e-5);
    assert_int_equal(bw_world_stats(world).emitters, 1);
}

static void an_emitter_that_starts_aged_has_fired_its_earlier_volleys(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_emitter_def def = gun(world, 2, 0.4);
    bw_fire_def from = bw_fire_def_default();
    from.age = 1;
    start_from(world, &def, &from);
    const bw_events events = step(world, 0);
    assert_int_equal(events.volley_count, 3);
    for (uint32_t k = 0; k < 3; k++) {
        const bw_bullet_state bullet = get_bullet(world, events.volleys[k].bullet);
        assert_vec3(bullet.position, 2 * (1 - 0.4 * k), 0, 0, 1e-5);
        assert_near(bullet.age, 1 - 0.4 * k, 1e-6);
    }
    assert_near(step(world, 0.5).volleys[0].time, 0.2, 1e-6);
}

static void time_scales_stretch_the_schedule(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_emitter_def def = gun(world, 1, 0.3);
    const bw_emitter_id emitter = start(world, &def);
    assert_ok(bw_emitter_set_time_scale(world, emitter, 0));
    assert_int_equal(play(world, 1, 60)->volley_count, 1);
    assert_ok(bw_emitter_set_time_scale(world, emitter, 2));
    const event_log *log = play(world, 0.5, 60);
    assert_int_equal(log->volley_count, 3);
    assert_near(log->volleys[1].time, 0.3, 1e-6);
    assert_ok(bw_world_set_time_scale(world, 0.25));
    assert_int_equal(play(world, 1, 60)->volley_count, 2);
    assert_near(get_emitter(world, emitter).age, 1.5, 1e-9);
}

static void a_full_pool_skips_volleys_and_a_huge_step_ends(void **state) {
    (void)state;
    bw_world *world = make_world(16);
    const bw_emitter_def def = gun(world, 0, BW_MIN_INTERVAL);
    const bw_emitter_id emitter = start(world, &def);
    step(world, 0.01);
    assert_int_equal(bw_world_stats(world).bullets, 16);
    assert_int_equal(bw_world_stats(world).refused, 101 - 16);
    assert_ok(bw_world_set_time_scale(world, 1000));
    step(world, 3600);
    assert_in_range(get_emitter(world, emitter).volleys, 102, 101 + BW_MAX_EMITTER_ACTIONS);
}

static void a_running_emitter_keeps_its_schedule_through_reloads(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    bw_emitter_def def = gun(world, 1, 0.5);
    def.name = "turret";
    const bw_emitter_id emitter = start(world, &def);
    const bw_emitter_type_id type = bw_emitter_type_find(world, "turret");
    def.every = 0.01;
    for (int k = 0; k < 1000; k++) {
        const bw_emitter_type_id again = add_emitter_type(world, &def);
        assert_same_id(again, type);
    }
    assert_int_equal(play(world, 1, 60)->volley_count, 3);
    assert_int_equal(bw_world_stats(world).emitter_types, 2);
    assert_ok(bw_emitter_switch(world, emitter, type));
    assert_int_equal(play(world, 0.1, 60)->volley_count, 11);
    assert_int_equal(bw_world_stats(world).emitter_types, 1);
}

static void assert_bad_def(bw_world *world, bw_emitter_def def, const char *word) {
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, word);
}

#define ASSERT_BAD_FIELD(field, value)                                                             \
    bad = good;                                                                                    \
    bad.field = (value);                                                                           \
    assert_bad_def(world, bad, #field)

static void bad_defs_and_stale_ids_are_refused(void **state) {
    (void)state;
    bw_world *world = make_world(64);
    const bw_emitter_def good = gun(world, 1, 1);
    const bw_pattern_id ring = add_ring(world, 3, 1);
    const bw_emitter_id stale = start(world, &good);
    assert_ok(bw_emitter_stop(world, stale));
    const bw_emitter_id live = start(world, &good);
    const uint64_t hash = bw_world_hash(world);

    bw_emitter_def bad;
    ASSERT_BAD_FIELD(every, 0);
    ASSERT_BAD_FIELD(every, (double)NAN);
    ASSERT_BAD_FIELD(delay, -1);
    ASSERT_BAD_FIELD(turn, (double)INFINITY);
    ASSERT_BAD_FIELD(count, 0);
    ASSERT_BAD_FIELD(burst, 0);
    ASSERT_BAD_FIELD(aim, 3);
    ASSERT_BAD_FIELD(offset, v3(0, (double)NAN, 0));
    ASSERT_BAD_FIELD(pattern, ring);
    bad = good;
    bad.variation_count = 1;
    assert_bad_def(world, bad, "variations");
    assert_bad_def(world, bw_emitter_def_default(), "bullet");
    assert_null_id(bw_emitter_type_create(world, NULL));
    assert_null_id(bw_emitter_type_create(NULL, &good));

    const bw_fire_def from = bw_fire_def_default();
    assert_null_id(bw_attack_fire_after(world, ring, &from, -1));
    assert_refused(world, BW_ERROR_ARGUMENT, "delay");
    assert_null_id(bw_emitter_start(world, (bw_emitter_type_id){0}, &from));
    assert_int_equal(bw_emitter_stop(world, stale), BW_ERROR_STALE_ID);
    assert_int_equal(bw_emitter_detach(world, stale), BW_ERROR_STALE_ID);
    assert_int_equal(bw_emitter_get(world, live, NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_emitter_set_phase(world, live, 0), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_emitter_set_time_scale(world, live, -1), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_emitter_move(world, live, at(v3((double)NAN, 0, 0))), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_hash(world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_thousand_volleys_a_second_lie_evenly_at_any_frame_rate),
        WORLD_TEST(what_is_due_at_once_is_fired_by_the_start),
        WORLD_TEST(volleys_keep_their_delay_count_and_turn),
        WORLD_TEST(a_volley_at_the_very_end_of_a_step_belongs_to_it),
        WORLD_TEST(an_odd_interval_has_not_drifted_after_ten_hours),
        WORLD_TEST(bursts_are_followed_by_a_rest),
        WORLD_TEST(emitters_fire_in_order_of_time),
        WORLD_TEST(numbers_vary_with_the_volley_and_with_parameters),
        WORLD_TEST(chance_follows_the_seed_and_not_the_frame_rate),
        WORLD_TEST(a_moving_emitter_fires_on_its_way_and_leaves_its_volleys_behind),
        WORLD_TEST(volleys_follow_their_emitter_when_told_to),
        WORLD_TEST(followers_keep_the_drift_and_the_target_of_an_emitter_that_has_ended),
        WORLD_TEST(a_volley_inherits_a_share_of_the_muzzles_velocity),
        WORLD_TEST(an_emitter_rides_a_part_until_it_is_detached),
        WORLD_TEST(a_turning_ring_stays_level_in_a_y_up_world),
        WORLD_TEST(delayed_calls_act_at_their_exact_moment),
        WORLD_TEST(an_emitter_that_starts_aged_has_fired_its_earlier_volleys),
        WORLD_TEST(time_scales_stretch_the_schedule),
        WORLD_TEST(a_full_pool_skips_volleys_and_a_huge_step_ends),
        WORLD_TEST(a_running_emitter_keeps_its_schedule_through_reloads),
        WORLD_TEST(bad_defs_and_stale_ids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
