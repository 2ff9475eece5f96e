// Free bullets: their flight, their lifetimes, their ids and the calls that change them.
#include "support.h"

#include <string.h>

static const double rates[] = {1, 30, 60, 144};

static void a_shot_reads_back_as_it_was_given(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.25f);
    bw_shot shot = bw_shot_default();
    shot.position = v3(1, 2, 3);
    shot.velocity = v3(4, 5, 6);
    shot.user_data = 0xFEDCBA9876543210u;
    shot.team = 65535;
    const bw_bullet_state bullet = get_bullet(world, bw_bullet_shoot(world, type, &shot));
    assert_same_id(bullet.type, type);
    assert_null_id(bullet.attack);
    assert_null_id(bullet.stuck_to);
    assert_int_equal(bullet.user_data, shot.user_data);
    assert_int_equal(bullet.team, 65535);
    assert_near(bullet.age, 0, 0);
    assert_near(bullet.radius, 0.25, 0);
    assert_near(bullet.rotation.w, 1, 0);
    assert_vec3(bullet.position, 1, 2, 3, 0);
    assert_vec3(bullet.velocity, 4, 5, 6, 0);
    assert_true(bullet.active);
}

static void acceleration_gives_the_same_parabola_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.acceleration = v3(0, 1, -10);
    const bw_bullet_type_id type = add_type(world, &def);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(1, 0, 0), v3(3, 0, 12));
        play(world, 2.0, rates[i]);
        assert_vec3(get_bullet(world, bullet).position, 7, 2, 4, 2e-4);
        assert_vec3(get_bullet(world, bullet).velocity, 3, 2, -8, 2e-4);
    }
}

// v = g / k + (v0 - g / k) e^(-kt)
static void drag_follows_its_closed_form_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.acceleration = v3(0, 0, -10);
    def.drag = 2.0f;
    const bw_bullet_type_id type = add_type(world, &def);
    const double left = exp(-4.0);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id id = shoot(world, type, v3(0, 0, 0), v3(20, 0, 0));
        play(world, 2.0, rates[i]);
        const bw_bullet_state bullet = get_bullet(world, id);
        assert_vec3(bullet.velocity, 20 * left, 0, -5 * (1 - left), 2e-4);
        assert_vec3(bullet.position, 10 * (1 - left), 0, -10 + 2.5 * (1 - left), 2e-4);
    }
}

static void drag_ends_at_zero_and_never_at_a_denormal(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.drag = 20.0f;
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(1, 0, 0));
    for (uint32_t i = 0; i < 600; i++) {
        step(world, 1.0 / 60);
        const float speed = get_bullet(world, bullet).velocity.x;
        assert_true(speed == 0.0f || speed > 1.2e-38f);
    }
    assert_vec3(get_bullet(world, bullet).velocity, 0, 0, 0, 0);
}

static void a_lifetime_ends_at_its_own_moment_in_a_step(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.71;
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(7.25, 0, 0));
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 0);
        assert_int_equal(log->death_count, 1);
        assert_same_id(log->deaths[0].bullet, bullet);
        assert_same_id(log->deaths[0].type, type);
        assert_int_equal(log->deaths[0].cause, BW_DEATH_LIFETIME);
        assert_near(log->deaths[0].time, 0.71, 1e-6);
        assert_vec3(log->deaths[0].position, 7.1, 0, 0, 1e-4);
    }
}

static void a_lifetime_that_ends_with_a_step_ends_in_it(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 1.0;
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(play(world, 59.0 / 60, 60)->death_count, 0);
    assert_int_equal(step(world, 1.0 / 60).death_count, 1);
}

static void a_bullet_may_live_for_ever(void **state) {
    bw_world *world = *state;
    const double lifetimes[] = {BW_FOREVER, (double)INFINITY};
    for (size_t i = 0; i < COUNT_OF(lifetimes); i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.lifetime = lifetimes[i];
        const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
        play(world, 3600e3, 1.0 / 3600);
        assert_near(get_bullet(world, bullet).age, 3600e3, 1e-6);
    }
}

static void a_batch_is_shot_whole_or_not_at_all(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    static bw_shot shots[1500];
    static bw_bullet_id ids[1500];
    for (uint32_t i = 0; i < COUNT_OF(shots); i++) {
        shots[i] = bw_shot_default();
        shots[i].velocity = v3(i, 0, 0);
        shots[i].user_data = i;
    }
    assert_ok(bw_bullets_shoot(world, type, shots, COUNT_OF(shots), ids));
    assert_ok(bw_bullets_shoot(world, type, shots, COUNT_OF(shots), NULL));
    assert_int_equal(bw_bullets_shoot(world, type, shots, COUNT_OF(shots), NULL),
                     BW_ERROR_CAPACITY);
    shots[9].position.y = NAN;
    assert_int_equal(bw_bullets_shoot(world, type, shots, 10, NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_stats(world).bullets, 3000);

    step(world, 0.5);
    for (uint32_t i = 0; i < COUNT_OF(ids); i++) {
        assert_int_equal(get_bullet(world, ids[i]).user_data, i);
        assert_vec3(get_bullet(world, ids[i]).position, i * 0.5, 0, 0, 0);
    }
}

static void the_ring_wraps_round_an_old_bullet(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id old = shoot(world, type, v3(7, 7, 7), v3(0, 0, 0));
    for (uint32_t i = 0; i < 100; i++) {
        const bw_bullet_id young = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        assert_int_equal(young.index, (old.index + 1 + i % 7) % 8);
        assert_ok(bw_bullet_kill(world, young));
        step(world, 0.01);
    }
    assert_vec3(get_bullet(world, old).position, 7, 7, 7, 0);
}

static void a_stale_id_never_reaches_the_slots_next_bullet(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id stale = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_kill(world, stale));
    const bw_bullet_id fresh = shoot(world, type, v3(1, 2, 3), v3(0, 0, 0));
    assert_int_equal(fresh.index, stale.index);

    bw_bullet_state read;
    const bw_target_id nobody = {0};
    assert_false(bw_bullet_is_alive(world, stale));
    assert_int_equal(bw_bullet_get(world, stale, &read), BW_ERROR_STALE_ID);
    assert_int_equal(bw_bullet_kill(world, stale), BW_ERROR_STALE_ID);
    assert_int_equal(bw_bullet_set_position(world, stale, v3(0, 0, 0)), BW_ERROR_STALE_ID);
    assert_int_equal(bw_bullet_set_velocity(world, stale, v3(1, 0, 0)), BW_ERROR_STALE_ID);
    assert_int_equal(bw_bullet_set_type(world, stale, type), BW_ERROR_STALE_ID);
    assert_int_equal(bw_bullet_set_target(world, stale, nobody), BW_ERROR_STALE_ID);
    assert_refused(world, BW_ERROR_STALE_ID, "bullet");
    step(world, 1.0);
    assert_vec3(get_bullet(world, fresh).position, 1, 2, 3, 0);
}

static void the_bullet_that_touches_a_wall_reacts_across_the_wrap(void **state) {
    (void)state;
    bw_world *world = make_world(5);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    add_target(world, bw_shape_box(1, 100, 1), v3(4, 0, 0));
    bw_bullet_id bullets[40];
    for (uint32_t i = 0; i < COUNT_OF(bullets); i++) {
        bullets[i] = shoot(world, type, v3(0, i, 0), v3(1, 0, 0));
        const event_log *log = play(world, 1.0, 10);
        assert_int_equal(log->hit_count, i >= 3);
        if (i >= 3) {
            assert_same_id(log->hits[0].bullet, bullets[i - 3]);
            assert_same_id(log->deaths[0].bullet, bullets[i - 3]);
            assert_vec3(log->hits[0].point, 3.5, i - 3, 0, 1e-4);
        }
    }
}

static void a_kill_leads_the_next_steps_events_even_in_a_pause(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.5;
    const bw_bullet_type_id type = add_type(world, &def);
    shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    const bw_bullet_id first = shoot(world, type, v3(1, 2, 3), v3(1, 0, 0));
    const bw_bullet_id second = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_kill(world, first));
    assert_false(bw_bullet_is_alive(world, first));

    bw_events events = step(world, 0.0);
    assert_int_equal(events.death_count, 1);
    assert_int_equal(events.deaths[0].cause, BW_DEATH_KILLED);
    assert_vec3(events.deaths[0].position, 1, 2, 3, 0);

    assert_ok(bw_bullet_kill(world, second));
    events = step(world, 1.0);
    assert_int_equal(events.death_count, 2);
    assert_same_id(events.deaths[0].bullet, second);
    assert_near(events.deaths[0].time, 0, 0);
    assert_int_equal(step(world, 1.0).death_count, 0);
}

static void events_stay_put_while_the_host_kills_and_fires(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(8, 0.0, 5.0);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);
    add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    for (uint32_t round = 0; round < 3; round++) {
        fire(world, pattern);
        const bw_events events = step(world, 0.1);
        assert_int_equal(events.hit_count, 8);
        bw_hit_event hits[8];
        bw_death_event deaths[8];
        memcpy(hits, events.hits, sizeof hits);
        memcpy(deaths, events.deaths, sizeof deaths);
        const bw_attack_end_event end = events.attack_ends[0];

        for (uint32_t i = 0; i < 8; i++) {
            assert_ok(bw_bullet_kill(world, shoot(world, type, v3(i, 0, 0), v3(0, 0, 0))));
            assert_ok(bw_attack_implode(world, fire(world, pattern)));
        }
        assert_memory_equal(hits, events.hits, sizeof hits);
        assert_memory_equal(deaths, events.deaths, sizeof deaths);
        assert_memory_equal(&end, events.attack_ends, sizeof end);
        assert_int_equal(bw_world_events(world).death_count, events.death_count);
    }
}

static void a_teleport_hits_nothing_on_the_way(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    const bw_bullet_id bullet = shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(1, 0, 0));
    step(world, 1.0);
    assert_ok(bw_bullet_set_position(world, bullet, v3(10, 0, 0)));
    assert_int_equal(step(world, 1.0).hit_count, 0);
    assert_vec3(get_bullet(world, bullet).position, 11, 0, 0, 1e-6);
    assert_near(get_bullet(world, bullet).age, 2, 0);
}

static void velocities_are_set_together_or_not_at_all_and_pass_over_the_dead(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(1, 0.0, 3.0);
    const bw_bullet_id bullets[] = {
        shoot(world, type, v3(0, 0, 0), v3(1, 0, 0)), shoot(world, type, v3(0, 0, 0), v3(0, 0, 0)),
        get_leaf(world, fire(world, add_pattern(world, type, &ring, 1)), 0)};
    bw_vec3 velocities[] = {v3(0, 1, 0), v3(0, 2, 0), v3(0, 2e9, 0)};
    assert_int_equal(bw_bullets_set_velocities(world, bullets, velocities, 3), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bullets_set_velocities(world, NULL, velocities, 1), BW_ERROR_ARGUMENT);
    step(world, 1.0);
    assert_ok(bw_bullet_kill(world, bullets[1]));
    velocities[2] = v3(0, 0, 4);
    assert_ok(bw_bullets_set_velocities(world, bullets, velocities, 3));
    step(world, 1.0);
    assert_vec3(get_bullet(world, bullets[0]).position, 1, 1, 0, 1e-6);
    assert_vec3(get_bullet(world, bullets[2]).position, 3, 0, 4, 1e-5);
}

static void velocities_set_together_give_what_a_call_for_each_does(void **state) {
    (void)state;
    enum { COUNT = 400, CALLS = 450 };
    bw_world *const worlds[] = {make_world(COUNT), make_world(COUNT)};
    bw_bullet_id ids[CALLS];
    for (int k = 0; k < 2; k++) {
        bw_bullet_def defs[] = {bw_bullet_def_default(), bw_bullet_def_default(),
                                bw_bullet_def_default()};
        defs[1].acceleration.y = -3;
        defs[2].drag = 1;
        const bw_bullet_type_id types[] = {add_type(worlds[k], &defs[0]),
                                           add_type(worlds[k], &defs[1]),
                                           add_type(worlds[k], &defs[2])};
        for (int i = 0; i < COUNT; i++) {
            ids[i] = shoot(worlds[k], types[i < 300 ? 0 : i % 3], v3(i, 1, 2), v3(1, 0.1 * i, -1));
        }
    }
    for (int i = COUNT; i < CALLS; i++) {
        ids[i] = ids[COUNT - 1 - (i - COUNT) / 2 * 7];
    }
    // Some rounds have no step between them.
    for (int round = 0; round < 6; round++) {
        bw_vec3 velocities[CALLS];
        for (int i = 0; i < CALLS; i++) {
            velocities[i] = (i + round) % 150 == 0 ? v3(0, 0, 0) : v3(0.3 * round, 7 - 0.1 * i, 1);
            assert_ok(bw_bullet_set_velocity(worlds[0], ids[i], velocities[i]));
        }
        assert_ok(bw_bullets_set_velocities(worlds[1], ids, velocities, CALLS));
        assert_int_equal(bw_world_hash(worlds[0]), bw_world_hash(worlds[1]));
        for (int k = 0; k < 2 * (round % 3); k++) {
            step(worlds[k % 2], 0.07);
        }
    }
}

static void a_setter_takes_a_bullet_out_of_its_tree(void **state) {
    bw_world *world = *state;
    bw_layer ring = bw_layer_ring(2, 0.0, 3.0);
    ring.active_from = 20.0;
    const bw_attack_id attack = fire(world, add_pattern(world, add_plain_type(world, 0), &ring, 1));
    const bw_bullet_id first = get_leaf(world, attack, 0);
    const bw_bullet_id second = get_leaf(world, attack, 1);
    step(world, 1.0);

    assert_ok(bw_bullet_set_velocity(world, first, v3(0, 0, 2)));
    assert_int_equal(get_attack(world, attack).bullets, 1);
    assert_ok(bw_bullet_set_position(world, second, v3(0, 9, 0)));
    assert_false(bw_attack_is_alive(world, attack));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.attack_end_count, 1);
    assert_int_equal(events.death_count, 0);
    assert_vec3(get_bullet(world, first).position, 3, 0, 2, 1e-5);
    assert_vec3(get_bullet(world, second).position, -3, 9, 0, 1e-3);
    assert_near(get_bullet(world, first).age, 2, 1e-9);
    assert_true(get_bullet(world, first).active);
    assert_null_id(get_bullet(world, first).attack);
}

static void a_new_type_keeps_the_id_and_the_age(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id plain = add_plain_type(world, 0.1f);
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 3.0;
    def.acceleration = v3(0, 0, -2);
    const bw_bullet_type_id falling = add_type(world, &def);
    const bw_bullet_id early = shoot(world, plain, v3(0, 0, 0), v3(1, 0, 0));
    const bw_bullet_id late = shoot(world, plain, v3(0, 0, 0), v3(0, 0, 0));
    step(world, 1.0);

    assert_ok(bw_bullet_set_type(world, early, falling));
    assert_same_id(get_bullet(world, early).type, falling);
    const event_log *log = play(world, 4.0, 10);
    assert_int_equal(log->death_count, 1);
    assert_near(log->deaths[0].time, 2, 1e-5);
    assert_vec3(log->deaths[0].position, 3, 0, -4, 1e-4);

    assert_ok(bw_bullet_set_type(world, late, falling));
    const bw_events events = step(world, 0.1);
    assert_int_equal(events.death_count, 1);
    assert_near(events.deaths[0].time, 0, 0);
}

static void a_bullet_that_changes_type_still_dies_on_time_among_younger_ones(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 3.0;
    const bw_bullet_type_id brief = add_type(world, &def);
    const bw_bullet_id old = shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(0, 0, 0));
    step(world, 2.0);
    shoot(world, brief, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_set_type(world, old, brief));
    const event_log *log = play(world, 4.0, 10);
    assert_int_equal(log->death_count, 2);
    assert_same_id(log->deaths[0].bullet, old);
    assert_near(log->deaths[0].time, 1, 1e-5);
    assert_near(log->deaths[1].time, 3, 1e-5);
}

static void a_velocity_of_the_heading_speed_turns_a_bullet_at_rest(void **state) {
    const bw_bullet_id bullet = shoot(*state, add_plain_type(*state, 1), v3(0, 0, 0), v3(1, 0, 0));
    assert_ok(bw_bullet_set_velocity(*state, bullet, v3(0, (double)BW_HEADING_SPEED, 0)));
    assert_vec3(get_bullet(*state, bullet).heading, 0, 1, 0, 1e-6);
    assert_ok(bw_bullet_set_velocity(*state, bullet, v3(0, 0, 0)));
    assert_vec3(get_bullet(*state, bullet).heading, 0, 1, 0, 1e-6);
    assert_vec3(get_bullet(*state, bullet).velocity, 0, 0, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_shot_reads_back_as_it_was_given),
        TEST_IN_WORLD(acceleration_gives_the_same_parabola_at_any_rate),
        TEST_IN_WORLD(drag_follows_its_closed_form_at_any_rate),
        TEST_IN_WORLD(drag_ends_at_zero_and_never_at_a_denormal),
        TEST_IN_WORLD(a_lifetime_ends_at_its_own_moment_in_a_step),
        TEST_IN_WORLD(a_lifetime_that_ends_with_a_step_ends_in_it),
        TEST_IN_WORLD(a_bullet_may_live_for_ever),
        TEST_IN_WORLD(a_batch_is_shot_whole_or_not_at_all),
        WORLD_TEST(the_ring_wraps_round_an_old_bullet),
        WORLD_TEST(a_stale_id_never_reaches_the_slots_next_bullet),
        WORLD_TEST(the_bullet_that_touches_a_wall_reacts_across_the_wrap),
        TEST_IN_WORLD(a_kill_leads_the_next_steps_events_even_in_a_pause),
        TEST_IN_WORLD(events_stay_put_while_the_host_kills_and_fires),
        TEST_IN_WORLD(a_teleport_hits_nothing_on_the_way),
        TEST_IN_WORLD(velocities_are_set_together_or_not_at_all_and_pass_over_the_dead),
        TEST_IN_WORLD(velocities_set_together_give_what_a_call_for_each_does),
        TEST_IN_WORLD(a_setter_takes_a_bullet_out_of_its_tree),
        TEST_IN_WORLD(a_new_type_keeps_the_id_and_the_age),
        TEST_IN_WORLD(a_bullet_that_changes_type_still_dies_on_time_among_younger_ones),
        TEST_IN_WORLD(a_velocity_of_the_heading_speed_turns_a_bullet_at_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
