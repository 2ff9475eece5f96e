// Ricochets, grenades that roll and rest, and bullets that stick.
#include "support.h"

static bw_bullet_def bouncing(uint32_t count) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.5f;
    def.hurts = 0;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = count;
    return def;
}

static bw_bullet_type_id add_grenade(bw_world *world, float friction) {
    bw_bullet_def def = bouncing(BW_UNLIMITED);
    def.acceleration = v3(0, 0, -10);
    def.bounce.keep = 0.5f;
    def.bounce.friction = friction;
    def.lifetime = BW_FOREVER;
    return add_type(world, &def);
}

// Walls that keep the centre of a bullet of radius 0.5 within 2 of the Z axis, in x and in y.
static void add_walls(bw_world *world) {
    const bw_vec3 normals[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (size_t i = 0; i < COUNT_OF(normals); i++) {
        add_target(world, bw_shape_plane(normals[i]), narrow(d3_scale(widen(normals[i]), -2.5)));
    }
}

// Where a straight flight ends up when it is mirrored at -2 and at 2.
static double fold(double x) {
    const double phase = x + 2 - 8 * floor((x + 2) / 8);
    return phase < 4 ? phase - 2 : 6 - phase;
}

static void a_bounce_reflects_keeps_a_share_and_runs_out(void **state) {
    bw_world *world = *state;
    add_walls(world);
    bw_bullet_def def = bouncing(1);
    def.bounce.keep = 0.5f;
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(4, 0, 2));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.hits[0].outcome, BW_OUTCOME_BOUNCED);
    assert_vec3(events.hits[0].point, 2.5, 0, 1, 1e-4);
    assert_vec3(events.hits[0].velocity, 4, 0, 2, 1e-5);
    assert_vec3(get_bullet(world, bullet).position, 1, 0, 1.5, 1e-3);
    assert_vec3(get_bullet(world, bullet).velocity, -2, 0, 1, 1e-5);
    assert_int_equal(get_bullet(world, bullet).bounces, 1);

    const event_log *log = play(world, 2.0, 10);
    assert_int_equal(log->hit_count, 1);
    assert_int_equal(log->hits[0].outcome, BW_OUTCOME_DIED);
    assert_near(log->deaths[0].time, 1.5, 1e-3);
}

static void a_path_round_a_box_is_the_same_at_any_rate_and_into_corners(void **state) {
    bw_world *world = *state;
    add_walls(world);
    const bw_bullet_def def = bouncing(BW_UNLIMITED);
    const bw_bullet_type_id type = add_type(world, &def);
    const double rates[] = {1, 30, 240};
    const bw_vec3 velocities[] = {{13, 7, 0}, {9, 9, 0}, {-11, 11.001f, 0}, {31, 0.1f, 0}};
    for (size_t i = 0; i < COUNT_OF(rates) * COUNT_OF(velocities); i++) {
        const dvec3 velocity = widen(velocities[i / COUNT_OF(rates)]);
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), narrow(velocity));
        play(world, 3.0, rates[i % COUNT_OF(rates)]);
        assert_vec3(get_bullet(world, bullet).position, fold(3 * velocity.x), fold(3 * velocity.y),
                    0, 0.01);
    }
}

static void a_bullet_out_of_rounds_waits_out_the_substep_at_its_last_contact(void **state) {
    (void)state;
    bw_world_def limited = world_def(8);
    limited.max_rounds = 3;
    bw_world *world = make_world_from(&limited);
    add_walls(world);
    const bw_bullet_def def = bouncing(BW_UNLIMITED);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10000, 0, 0));
    assert_int_equal(step(world, 1.0 / 240).hit_count, 3);
    assert_int_equal(bw_world_stats(world).waiting, 1);
    assert_vec3(get_bullet(world, bullet).position, -2, 0, 0, 0.01);
    assert_int_equal(step(world, 0.0001).hit_count, 1);
    assert_vec3(get_bullet(world, bullet).position, -1, 0, 0, 0.01);
}

static void rounds_do_not_run_out_sooner_in_a_long_step(void **state) {
    bw_world *world = *state;
    add_walls(world);
    const bw_bullet_def def = bouncing(BW_UNLIMITED);
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(1000, 0, 0));
    assert_int_equal(step(world, 1.0).hit_count, 250);
    assert_int_equal(bw_world_stats(world).waiting, 0);
}

static void a_moving_surface_adds_its_own_velocity(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bouncing(1);
    def.bounce.keep = 0.5f;
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(4, 0, 0), v3(-2, 0, 0));
    const bw_target_id bat = add_target(world, bw_shape_box(1, 9, 9), v3(0, 0, 0));
    assert_ok(bw_target_move(world, bat, at(v3(4, 0, 0))));
    assert_int_equal(step(world, 1.0).hit_count, 1);
    assert_vec3(get_bullet(world, bullet).velocity, 7, 0, 0, 1e-4);
    assert_vec3(get_bullet(world, bullet).position, 6.5, 0, 0, 1e-3);
}

static void a_turning_surface_adds_its_velocity_at_the_contact(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = bouncing(1);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(5, 1.01, 0), v3(0, 0, 0));
    const bw_target_id bat = add_target(world, bw_shape_box(20, 1, 1), v3(0, 0, 0));
    assert_ok(bw_target_move(world, bat, turned(v3(0, 0, 0), 0.02)));
    assert_int_equal(step(world, 0.01).hit_count, 1);
    assert_vec3(get_bullet(world, bullet).velocity, 0, 20, 0, 0.1);
}

static void a_bullet_that_bounces_leaves_its_tree(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(3.5, 0, 0));
    const bw_bullet_def def = bouncing(1);
    const bw_layer ring = bw_layer_ring(2, 0.0, 4.0);
    const bw_attack_id attack = fire(world, add_pattern(world, add_type(world, &def), &ring, 1));
    const bw_bullet_id bullet = get_leaf(world, attack, 0);
    play(world, 2.0, 7);
    assert_int_equal(get_attack(world, attack).bullets, 1);
    assert_null_id(get_bullet(world, bullet).attack);
    assert_vec3(get_bullet(world, bullet).position, -2, 0, 0, 2e-3);
    assert_near(get_bullet(world, bullet).age, 2, 1e-8);
}

static void scatter_fills_its_cone_and_never_enters_the_wall(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
    bw_bullet_def def = bouncing(1);
    def.bounce.scatter = 0.3f;
    const bw_bullet_type_id type = add_type(world, &def);
    bw_bullet_id steep[200];
    bw_bullet_id shallow[200];
    for (size_t i = 0; i < COUNT_OF(steep); i++) {
        steep[i] = shoot(world, type, v3(0, 0, 1), v3(0, 0, -10));
        shallow[i] = shoot(world, type, v3(0, 0, 1), v3(100, 0, -1));
    }
    play(world, 1.0, 10);
    double widest = 0.0;
    dvec3 sum = d3(0, 0, 0);
    for (size_t i = 0; i < COUNT_OF(steep); i++) {
        const dvec3 velocity = widen(get_bullet(world, steep[i]).velocity);
        assert_near(d3_length(velocity), 10, 1e-3);
        widest = fmax(widest, acos(d3_unit(velocity).z));
        sum = d3_add(sum, velocity);
        assert_true(get_bullet(world, shallow[i]).velocity.z >= 0.0f);
    }
    assert_near(widest, 0.29, 0.0101);
    assert_dvec3(d3_unit(sum), d3(0, 0, 1), 0.04);
}

static void a_grenade_comes_to_rest_without_sinking_jitter_or_events(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_grenade(world, 0.5f);
    const bw_shape floors[] = {bw_shape_plane(v3(0, 0, 1)), bw_shape_box(90, 90, 2),
                               bw_shape_mesh(add_box_mesh(world, v3(90, 90, 2)))};
    const double rates[] = {30, 60, 240};
    for (size_t i = 0; i < COUNT_OF(floors) * COUNT_OF(rates); i++) {
        const double rate = rates[i % COUNT_OF(rates)];
        const size_t kind = i / COUNT_OF(rates);
        const bw_target_id floor = add_target(world, floors[kind], v3(0, 0, kind == 0 ? 0 : -1));
        const bw_bullet_id grenade = shoot(world, type, v3(0, -1, 3), v3(3, 4, 0));
        const event_log *log = play(world, 5.0, rate);
        assert_in_range(log->hit_count, 3, 20);
        assert_int_equal(log->hits[log->hit_count - 1].outcome, BW_OUTCOME_LANDED);

        const bw_bullet_state rest = get_bullet(world, grenade);
        assert_true(rest.landed);
        assert_near(rest.position.z, 0.5, 2e-3);
        assert_vec3(rest.velocity, 0, 0, 0, 0);
        assert_int_equal(play(world, 10.0, rate)->hit_count, 0);
        assert_dvec3(widen(get_bullet(world, grenade).position), widen(rest.position), 0);
        assert_ok(bw_bullet_kill(world, grenade));
        assert_ok(bw_target_remove(world, floor));
    }
}

// On a slope of tangent 3/4 it gains g (0.6 - 0.8 friction) a second, if that is positive.
static void a_grenade_rolls_down_a_slope_only_if_it_is_too_steep(void **state) {
    bw_world *world = *state;
    const dvec3 normal = d3(0.6, 0, 0.8);
    add_target(world, bw_shape_plane(narrow(normal)), v3(0, 0, 0));
    const bw_vec3 start = narrow(d3_scale(normal, 0.501));
    const bw_bullet_id rolling = shoot(world, add_grenade(world, 0.25f), start, v3(0, 0, 0));
    const bw_bullet_id resting = shoot(world, add_grenade(world, 0.8f), start, v3(0, 0, 0));
    play(world, 1.0, 60);
    const dvec3 before = widen(get_bullet(world, rolling).velocity);
    assert_int_equal(play(world, 2.0, 60)->hit_count, 0);

    const bw_bullet_state after = get_bullet(world, rolling);
    assert_dvec3(d3_sub(widen(after.velocity), before), d3(6.4, 0, -4.8), 0.05);
    assert_near(d3_dot(widen(after.position), normal), 0.5, 2e-3);
    assert_vec3(get_bullet(world, resting).velocity, 0, 0, 0, 0);
    assert_dvec3(widen(get_bullet(world, resting).position), widen(start), 0.05);
}

static void a_grenade_settles_in_a_gutter(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_plane(v3(0.6, 0, 0.8)), v3(0, 0, 0));
    add_target(world, bw_shape_plane(v3(-0.6, 0, 0.8)), v3(0, 0, 0));
    const bw_bullet_id grenade = shoot(world, add_grenade(world, 0.2f), v3(2, 0, 4), v3(0, 0, 0));
    play(world, 15.0, 60);
    const bw_vec3 rest = get_bullet(world, grenade).position;
    assert_vec3(rest, 0, 0, 0.625, 5e-3);
    for (uint32_t i = 0; i < 100; i++) {
        assert_int_equal(step(world, 1.0 / 60).hit_count, 0);
        assert_dvec3(widen(get_bullet(world, grenade).position), widen(rest), 1e-4);
    }
}

static void a_grenade_falls_when_it_rolls_off_or_its_floor_goes(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_box(4, 4, 2), v3(0, 0, -1));
    const bw_target_id trapdoor = add_target(world, bw_shape_box(4, 4, 2), v3(0, 10, -1));
    const bw_bullet_id rolling =
        shoot(world, add_grenade(world, 0.0f), v3(0, 0, 0.501), v3(2, 0, 0));
    const bw_bullet_id resting =
        shoot(world, add_grenade(world, 1.0f), v3(0, 10, 0.6), v3(0, 0, 0));
    play(world, 5.0, 60);
    assert_true(get_bullet(world, rolling).position.z < -5.0f);
    assert_false(get_bullet(world, rolling).landed);
    assert_true(get_bullet(world, resting).landed);

    assert_ok(bw_target_remove(world, trapdoor));
    play(world, 1.0, 60);
    assert_vec3(get_bullet(world, resting).position, 0, 10, -4.5, 0.01);
    assert_false(get_bullet(world, resting).landed);
}

static void a_grenade_rides_a_lift(void **state) {
    bw_world *world = *state;
    const bw_target_id lift = add_target(world, bw_shape_box(9, 9, 2), v3(0, 0, -1));
    const bw_bullet_id grenade = shoot(world, add_grenade(world, 1.0f), v3(0, 0, 0.6), v3(0, 0, 0));
    play(world, 2.0, 60);
    uint32_t hits = 0;
    for (uint32_t i = 1; i <= 240; i++) {
        assert_ok(bw_target_move(world, lift, at(v3(i / 120.0, 0, i / 120.0 - 1))));
        hits += step(world, 1.0 / 60).hit_count;
    }
    assert_in_range(hits, 0, 8);
    assert_near(get_bullet(world, grenade).position.z, 2.5, 5e-3);
    assert_vec3(get_bullet(world, grenade).velocity, 0.5, 0, 0.5, 0.01);
}

static void a_stuck_bullet_rides_its_target_until_that_is_removed(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bouncing(0);
    def.hurts = BW_GROUP_ALL;
    def.sticks = 1;
    def.lifetime = 4.0;
    const bw_target_id target = add_target(world, bw_shape_box(2, 2, 2), v3(5, 0, 0));
    const bw_bullet_id dart = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(7, 0, 0));
    assert_ok(bw_target_move(world, target, at(v3(5, 1, 0))));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.hits[0].outcome, BW_OUTCOME_STUCK);
    assert_same_id(get_bullet(world, dart).stuck_to, target);
    assert_vec3(get_bullet(world, dart).position, 3.5, 0.5, 0, 1e-3);

    assert_ok(bw_target_move(world, target, turned(v3(0, 20, 0), PI / 2)));
    assert_int_equal(play(world, 1.0, 10)->hit_count, 0);
    assert_vec3(get_bullet(world, dart).position, 0.5, 18.5, 0, 1e-3);
    assert_near(get_target(world, target).damage, 1, 0);

    assert_ok(bw_target_remove(world, target));
    step(world, 1.0);
    assert_null_id(get_bullet(world, dart).stuck_to);
    const event_log *log = play(world, 2.0, 10);
    assert_int_equal(log->deaths[0].cause, BW_DEATH_LIFETIME);
    assert_vec3(log->deaths[0].position, 0.5, 18.5, 0, 1e-3);
}

static void a_bullet_sticks_to_a_part_after_its_bounces_and_a_setter_frees_it(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bouncing(1);
    def.sticks = 1;
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(2, 0, 0));
    const bw_target_def ship = bw_target_def_default();
    const bw_part_id part =
        add_part(world, add_target_from(world, &ship), bw_shape_sphere(1), v3(-4, 0, 0));
    const bw_bullet_id dart = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(play(world, 1.0, 10)->hits[1].outcome, BW_OUTCOME_STUCK);
    assert_ok(bw_part_move(world, part, at(v3(-4, 0, 3))));
    step(world, 0.1);
    assert_vec3(get_bullet(world, dart).position, -2.5, 0, 3, 1e-3);

    assert_ok(bw_bullet_set_velocity(world, dart, v3(1, 0, 0)));
    assert_null_id(get_bullet(world, dart).stuck_to);
    assert_int_equal(step(world, 1.0).hit_count, 0);
    assert_vec3(get_bullet(world, dart).position, -1.5, 0, 3, 1e-3);
}

static void a_stuck_bullet_that_is_pulled_out_does_not_stick_again(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bouncing(0);
    def.sticks = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    for (uint32_t i = 0; i < 100; i++) {
        const bw_shape shape = i % 2 == 0 ? bw_shape_box(1, 9, 9) : bw_shape_sphere(3);
        const bw_target_id wall = add_target(world, shape, v3(5 + 0.013 * i, 0, 0));
        const bw_bullet_id dart = shoot(world, type, v3(0, 0, 0), v3(10, 0.01 * i, 0));
        assert_int_equal(step(world, 1.0).hit_count, 1);
        assert_ok(bw_bullet_set_velocity(world, dart, v3(-5, 0, 0)));
        assert_int_equal(step(world, 1.0).hit_count, 0);
        assert_ok(bw_bullet_kill(world, dart));
        assert_ok(bw_target_remove(world, wall));
    }
}

static void a_level_ricochet_scatters_flat_only_in_the_plane_of_the_origin(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(1, 0, 0));
    bw_bullet_def def = bouncing(1);
    def.bounce.scatter = 0.5f;
    const bw_bullet_type_id type = add_type(world, &def);
    for (uint32_t i = 0; i < 20; i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 2.0 * (i % 2)), v3(9, 0, 0));
        step(world, 0.5);
        assert_int_equal(get_bullet(world, bullet).velocity.z != 0, i % 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_bounce_reflects_keeps_a_share_and_runs_out),
        TEST_IN_WORLD(a_path_round_a_box_is_the_same_at_any_rate_and_into_corners),
        WORLD_TEST(a_bullet_out_of_rounds_waits_out_the_substep_at_its_last_contact),
        TEST_IN_WORLD(rounds_do_not_run_out_sooner_in_a_long_step),
        TEST_IN_WORLD(a_moving_surface_adds_its_own_velocity),
        TEST_IN_WORLD(a_turning_surface_adds_its_velocity_at_the_contact),
        TEST_IN_WORLD(a_bullet_that_bounces_leaves_its_tree),
        TEST_IN_WORLD(scatter_fills_its_cone_and_never_enters_the_wall),
        TEST_IN_WORLD(a_grenade_comes_to_rest_without_sinking_jitter_or_events),
        TEST_IN_WORLD(a_grenade_rolls_down_a_slope_only_if_it_is_too_steep),
        TEST_IN_WORLD(a_grenade_settles_in_a_gutter),
        TEST_IN_WORLD(a_grenade_falls_when_it_rolls_off_or_its_floor_goes),
        TEST_IN_WORLD(a_grenade_rides_a_lift),
        TEST_IN_WORLD(a_stuck_bullet_rides_its_target_until_that_is_removed),
        TEST_IN_WORLD(a_bullet_sticks_to_a_part_after_its_bounces_and_a_setter_frees_it),
        TEST_IN_WORLD(a_stuck_bullet_that_is_pulled_out_does_not_stick_again),
        TEST_IN_WORLD(a_level_ricochet_scatters_flat_only_in_the_plane_of_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
