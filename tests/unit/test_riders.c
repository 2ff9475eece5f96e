// What rides on a target or a part, when that breaks or jumps; and what its motion does to aim.
#include "emitting.h"
#include "support.h"

static bw_target_id add_frail(bw_world *world, bw_vec3 position) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(1);
    def.transform = at(position);
    def.health = 1;
    return add_target_from(world, &def);
}

static void a_broken_turret_holds_its_fire_and_its_beam_ends(void **state) {
    static const double rates[] = {2, 60, 240};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *world = make_world(64);
        bw_fire_def from = bw_fire_def_default();
        from.shooter = from.attach_to = add_frail(world, v3(0, 0, 0));
        const bw_emitter_def turret = gun(world, 5, 0.1);
        start_from(world, &turret, &from);
        const bw_beam_def laser = bw_beam_def_default();
        const bw_beam_id beam = bw_beam_fire(world, &laser, &from);
        shoot(world, add_plain_type(world, 0), v3(0, 3.5, 0), v3(0, -10, 0));
        assert_int_equal(play(world, 0.5, rates[i])->volley_count, 3); // It breaks at 0.25 s.
        assert_int_equal(play(world, 0.5, rates[i])->volley_count, 0);
        assert_false(bw_beam_is_alive(world, beam));
    }
}

static void a_teleport_sweeps_no_part_that_was_moved(void **state) {
    bw_world *world = *state;
    const bw_target_def def = bw_target_def_default();
    const bw_target_id ship = add_target_from(world, &def);
    const bw_part_id arm = add_part(world, ship, bw_shape_sphere(1), v3(0, -5, 0));
    shoot(world, add_plain_type(world, 0.1f), v3(20, 0, 0), v3(0, 0, 0));
    step(world, 0.1);
    assert_ok(bw_part_move(world, arm, at(v3(0, 5, 0))));
    assert_ok(bw_target_teleport(world, ship, at(v3(20, 0, 0))));
    assert_int_equal(step(world, 0.1).hit_count, 0);
    assert_ok(bw_part_move(world, arm, at(v3(0, -5, 0))));
    assert_int_equal(step(world, 0.1).hit_count, 1);
}

static void a_lead_hits_when_shooter_and_target_both_drift_fast(void **state) {
    bw_world *world = *state;
    const bw_target_id ships[] = {add_target(world, bw_shape_sphere(0.1f), v3(0, 0, 0)),
                                  add_target(world, bw_shape_sphere(0.1f), v3(10, 0, 0))};
    bw_emitter_def def = gun(world, 20, 0.13);
    def.aim = BW_AIM_LEAD;
    def.inherit = 1;
    def.count = 3;
    bw_fire_def from = bw_fire_def_default();
    from.shooter = from.attach_to = ships[0];
    from.target = ships[1];
    start_from(world, &def, &from);
    uint32_t hits = 0;
    for (uint32_t frame = 1; frame <= 45; frame++) {
        const double t = frame / 30.0;
        assert_ok(bw_target_move(world, ships[0], at(v3(0, 300 * t, 0))));
        assert_ok(bw_target_move(world, ships[1], at(v3(10, 304 * t, 0))));
        hits += step(world, 1.0 / 30).hit_count;
    }
    assert_int_equal(hits, 3);
}

static void a_bullet_that_has_been_stuck_far_out_can_be_restored(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(50), v3(60, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.stopped_by = BW_GROUP_ALL;
    def.sticks = 1;
    const bw_bullet_id mine = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(20, 0, 0));
    assert_int_equal(step(world, 1).hits[0].outcome, BW_OUTCOME_STUCK);
    assert_ok(bw_bullet_set_velocity(world, mine, v3(-1, 0, 0)));
    static unsigned char snapshot[4096];
    assert_ok(
        bw_world_restore(world, snapshot, bw_world_snapshot(world, snapshot, sizeof snapshot)));
}

/// An emitter that drifts, and whose bullets follow it.
static bw_emitter_id start_drifting(bw_world *world, bw_fire_def from, float speed) {
    bw_bullet_def harmless = bw_bullet_def_default();
    harmless.hurts = 0;
    const bw_layer here = bw_layer_ring(1, 0, 0);
    bw_emitter_def def = bw_emitter_def_default();
    def.pattern = add_pattern(world, add_type(world, &harmless), &here, 1);
    def.follow = true;
    def.every = 0.25;
    from.velocity.x = speed;
    return start_from(world, &def, &from);
}

static void what_followed_a_drifting_emitter_on_a_spinning_target_drifts_on_straight(void **state) {
    bw_fire_def from = bw_fire_def_default();
    from.attach_to = add_target(*state, bw_shape_sphere(0.1f), v3(0, 0, 0));
    const bw_emitter_id emitter = start_drifting(*state, from, 4);
    for (int frame = 1; frame <= 10; frame++) {
        bw_transform spun = bw_transform_at(0, 0, 0);
        spun.rotation = bw_quat_from_axis_angle(v3(0, 0, 1), 0.3f * (float)frame);
        assert_ok(bw_target_move(*state, from.attach_to, spun));
        step(*state, 0.1);
        if (frame == 3) {
            assert_ok(bw_emitter_stop(*state, emitter));
        }
    }
    const bw_filter all = bw_filter_default();
    bw_vec3 places[2];
    assert_int_equal(bw_bullets_find(*state, &all, NULL, places, 2), 2);
    assert_vec3(places[0], 4, 0, 0, 1e-5);
    assert_vec3(places[1], 4, 0, 0, 1e-5);
}

static void a_world_restores_to_the_same_hash_as_a_drifting_emitter_is_stopped(void **state) {
    (void)state;
    static unsigned char bytes[1 << 16];
    for (int i = 0; i < 100; i++) {
        bw_world *const world = make_world(8);
        bw_fire_def from = bw_fire_def_default();
        from.transform.position.x = 0.37f * (float)(i % 10) - 2;
        const bw_emitter_id emitter = start_drifting(world, from, 1 + 0.037f * (float)i);
        play(world, 0.7, 10);
        assert_ok(bw_emitter_stop(world, emitter));
        const uint64_t hash = bw_world_hash(world);
        assert_ok(bw_world_restore(world, bytes, bw_world_snapshot(world, bytes, sizeof bytes)));
        assert_int_equal(bw_world_hash(world), hash);
        free_world(world);
    }
}

static void a_follower_drifts_from_where_its_delayed_emitter_starts(void **state) {
    (void)state;
    for (int hz = 4; hz <= 256; hz *= 8) {
        bw_world *const world = make_world(8);
        add_target(world, bw_shape_sphere(0.1f), v3(0.5, 0, 0));
        const bw_layer still = bw_layer_ring(1, 0, 0);
        bw_emitter_def def = bw_emitter_def_default();
        def.pattern = add_pattern(world, add_plain_type(world, 0.1f), &still, 1);
        def.follow = true;
        def.every = 10;
        bw_fire_def from = bw_fire_def_default();
        from.velocity = v3(20, 0, 0);
        assert_id(bw_emitter_start_after(world, add_emitter_type(world, &def), &from, 0.1));
        const event_log *const log = play(world, 0.5, hz);
        assert_int_equal(log->hit_count, 1);
        assert_near(log->hits[0].time, 0.1 + 0.3 / 20, 1e-5);
    }
}

static void a_first_volley_inherits_the_turn_of_a_ship_and_the_slide_of_a_part(void **state) {
    (void)state;
    for (int slides = 0; slides < 2; slides++) {
        bw_world *const world = make_world(8);
        bw_fire_def from = bw_fire_def_default();
        from.attach_to = add_target(world, bw_shape_sphere(0.1f), v3(0, 0, 0));
        from.attach_part = add_part(world, from.attach_to, bw_shape_sphere(0.1f), v3(0, 0, 0));
        bw_emitter_def def = gun(world, 0, 10);
        def.inherit = 1;
        def.offset = v3(2, 0, 0);
        for (int i = 1; i <= 4; i++) {
            assert_ok(
                slides ? bw_part_move(world, from.attach_part, at(v3(0, 4.0 * i / 60, 0)))
                       : bw_target_move(world, from.attach_to, turned(v3(0, 0, 0), 2.0 * i / 60)));
            step(world, 1.0 / 60);
            if (i == 3) {
                start_from(world, &def, &from);
            }
        }
        const bw_filter all = bw_filter_default();
        bw_bullet_id bullet;
        assert_int_equal(bw_bullets_find(world, &all, &bullet, NULL, 1), 1);
        assert_near(d3_length(widen(get_bullet(world, bullet).velocity)), 4, 1e-2);
    }
}

static void a_tap_of_the_trigger_fires_from_a_moving_ship(void **state) {
    (void)state;
    enum { STOP, HOLD, SWITCH, CALLS };
    for (int call = 0; call < CALLS; call++) {
        bw_world *const world = make_world(8);
        bw_fire_def from = bw_fire_def_default();
        from.attach_to = add_target(world, bw_shape_sphere(0.1f), v3(0, 0, 0));
        step(world, 0.25);
        assert_ok(bw_target_move(world, from.attach_to, at(v3(0, 1, 0))));
        step(world, 0.25);
        bw_emitter_def def = gun(world, 10, 1);
        def.inherit = 1;
        const bw_emitter_id emitter = start_from(world, &def, &from);
        def.delay = 1;
        assert_ok(call == STOP ? bw_emitter_stop(world, emitter)
                  : call == HOLD
                      ? bw_emitter_set_time_scale(world, emitter, 0)
                      : bw_emitter_switch(world, emitter, add_emitter_type(world, &def)));
        const bw_filter all = bw_filter_default();
        bw_bullet_id bullet;
        assert_int_equal(bw_bullets_find(world, &all, &bullet, NULL, 1), 1);
        assert_vec3(get_bullet(world, bullet).velocity, 10, 4, 0, 1e-5);
    }
}

static void a_delayed_attack_on_a_target_has_its_whole_drift_at_once(void **state) {
    static const double rates[] = {10, 60, 240};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *const world = make_world(16);
        bw_fire_def from = bw_fire_def_default();
        from.shooter = from.attach_to = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
        from.velocity = v3(0, 10, 0);
        const bw_layer ahead = bw_layer_ring(1, 0, 5);
        bw_pattern_def pattern = bw_pattern_def_default();
        pattern.bullet = add_plain_type(world, 0.1f);
        pattern.layers = &ahead;
        pattern.layer_count = 1;
        pattern.release = 0;
        assert_id(bw_attack_fire_after(world, bw_pattern_define(world, &pattern), &from, 0.09));
        play(world, 1, rates[i]);
        const bw_filter all = bw_filter_default();
        bw_vec3 place;
        assert_int_equal(bw_bullets_find(world, &all, NULL, &place, 1), 1);
        assert_vec3(place, 5 * 0.91, 10 * 0.91, 0, 1e-3);
    }
}

static void no_time_scale_of_an_attack_acts_on_the_drift_of_its_emitter(void **state) {
    const bw_emitter_id emitter = start_drifting(*state, bw_fire_def_default(), 4);
    const bw_filter all = bw_filter_default();
    bw_bullet_id bullet;
    assert_int_equal(bw_bullets_find(*state, &all, &bullet, NULL, 1), 1);
    const bw_attack_id attack = get_bullet(*state, bullet).attack;
    assert_ok(bw_attack_set_time_scale(*state, attack, 0));
    play(*state, 0.2, 10);
    assert_ok(bw_emitter_stop(*state, emitter));
    play(*state, 0.3, 10);
    assert_vec3(get_bullet(*state, bullet).position, 2, 0, 0, 1e-5);
    assert_ok(bw_attack_set_time_scale(*state, attack, 3));
    play(*state, 0.5, 10);
    assert_vec3(get_bullet(*state, bullet).position, 4, 0, 0, 1e-5);
    assert_vec3(get_bullet(*state, bullet).velocity, 4, 0, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_broken_turret_holds_its_fire_and_its_beam_ends),
        TEST_IN_WORLD(a_teleport_sweeps_no_part_that_was_moved),
        TEST_IN_WORLD(a_lead_hits_when_shooter_and_target_both_drift_fast),
        TEST_IN_WORLD(a_bullet_that_has_been_stuck_far_out_can_be_restored),
        TEST_IN_WORLD(what_followed_a_drifting_emitter_on_a_spinning_target_drifts_on_straight),
        WORLD_TEST(a_world_restores_to_the_same_hash_as_a_drifting_emitter_is_stopped),
        WORLD_TEST(a_follower_drifts_from_where_its_delayed_emitter_starts),
        WORLD_TEST(a_first_volley_inherits_the_turn_of_a_ship_and_the_slide_of_a_part),
        WORLD_TEST(a_tap_of_the_trigger_fires_from_a_moving_ship),
        TEST_IN_WORLD(a_delayed_attack_on_a_target_has_its_whole_drift_at_once),
        TEST_IN_WORLD(no_time_scale_of_an_attack_acts_on_the_drift_of_its_emitter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
