// Free bullets that change their own speed, turn and home.
#include "support.h"

enum { PREY = 2 };

static const double rates[] = {4, 30, 144};

static bw_bullet_def homing(float rate, uint32_t groups) {
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.homing = rate;
    def.steering.homing_groups = groups;
    return def;
}

static bw_target_id add_prey(bw_world *world, bw_vec3 position) {
    return add_target_in(world, PREY, bw_shape_sphere(1), position);
}

static void thrust_stops_at_the_speed_limits_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.thrust = 5.0f;
    def.steering.min_speed = 2.0f;
    def.steering.max_speed = 8.0f;
    const bw_bullet_type_id rocket = add_type(world, &def);
    def.steering.thrust = -5.0f;
    const bw_bullet_type_id brake = add_type(world, &def);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id fast = shoot(world, rocket, v3(0, 0, 0), v3(0, 5, 0));
        const bw_bullet_id slow = shoot(world, brake, v3(0, 0, 0), v3(0, 0, 5));
        play(world, 1.0, rates[i]);
        assert_vec3(get_bullet(world, fast).velocity, 0, 8, 0, 1e-4);
        assert_vec3(get_bullet(world, fast).position, 0, 6.5 * 0.6 + 8 * 0.4, 0, 1e-3);
        assert_vec3(get_bullet(world, slow).velocity, 0, 0, 2, 1e-4);
        assert_vec3(get_bullet(world, slow).position, 0, 0, 3.5 * 0.6 + 2 * 0.4, 1e-3);
    }
}

static void a_bullet_that_brakes_to_a_halt_stays_there(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.thrust = -4.0f;
    def.steering.turn = 0.0f;
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(4, 0, 0));
    play(world, 3.0, 60);
    assert_vec3(get_bullet(world, bullet).position, 2, 0, 0, 1e-3);
    assert_vec3(get_bullet(world, bullet).velocity, 0, 0, 0, 0);
}

static void a_turning_bullet_flies_a_circle_about_the_worlds_up(void **state) {
    (void)state;
    bw_world_def y_up = world_def(16);
    y_up.up = v3(0, 1, 0);
    bw_world *world = make_world_from(&y_up);
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.turn = (float)(PI / 2);
    const bw_bullet_type_id type = add_type(world, &def);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(PI, 1, 0));
        play(world, 1.0, rates[i]);
        assert_vec3(get_bullet(world, bullet).velocity, 0, 1, -PI, 1e-3);
        assert_vec3(get_bullet(world, bullet).position, 2, 1, -2, 1e-3);
    }
}

static void homing_turns_no_faster_than_its_rate_and_keeps_its_speed(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = homing(0.5f, 0);
    const bw_shot shot = {.velocity = {3, 0, 0}, .target = add_prey(world, v3(0, 0, 1000))};
    const bw_bullet_id bullet = bw_bullet_shoot(world, add_type(world, &def), &shot);
    play(world, 1.0, 60);
    assert_vec3(get_bullet(world, bullet).velocity, 3 * cos(0.5), 0, 3 * sin(0.5), 1e-3);
}

static void a_homing_bullet_reaches_a_target_right_behind_it(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = homing(4.0f, 0);
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(8, 0, 0));
    assert_ok(bw_bullet_set_target(world, bullet, add_prey(world, v3(-10, 0, 0))));
    assert_int_equal(play(world, 4.0, 60)->hit_count, 1);
}

static void it_homes_on_the_nearest_of_its_groups_within_range(void **state) {
    bw_world *world = *state;
    add_target(world, bw_shape_sphere(1), v3(0, 0, 5));
    assert_ok(bw_target_set_enabled(world, add_prey(world, v3(0, 0, -5)), 0));
    add_prey(world, v3(0, -30, 0));
    const bw_target_id nearest = add_prey(world, v3(0, 20, 0));
    bw_bullet_def def = homing(10.0f, PREY);
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    def.steering.homing_range = 10.0f;
    const bw_bullet_id blind = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));

    const event_log *log = play(world, 3.0, 60);
    assert_int_equal(log->hit_count, 1);
    assert_same_id(log->hits[0].target, nearest);
    assert_vec3(get_bullet(world, blind).position, 30, 0, 0, 1e-3);
}

static void it_never_homes_on_its_shooter_or_its_team(void **state) {
    bw_world *world = *state;
    bw_target_def ally = bw_target_def_default();
    ally.shape = bw_shape_sphere(1);
    ally.groups = PREY;
    ally.team = 1;
    add_target_from(world, &ally);
    const bw_bullet_def def = homing(10.0f, PREY);
    const bw_shot shot = {
        .velocity = {10, 0, 0}, .shooter = add_prey(world, v3(0, 2, 0)), .team = 1};
    add_prey(world, v3(0, -20, 0));
    assert_id(bw_bullet_shoot(world, add_type(world, &def), &shot));
    assert_int_equal(play(world, 3.0, 60)->hit_count, 1);
}

static void once_its_target_is_gone_it_flies_straight_or_picks_another(void **state) {
    (void)state;
    bw_world_def one_target = world_def(16);
    one_target.max_targets = 1;
    bw_world *world = make_world_from(&one_target);
    const bw_bullet_def loyal = homing(10.0f, 0);
    const bw_bullet_def fickle = homing(10.0f, PREY);
    const bw_shot shot = {.velocity = {10, 0, 0}, .target = add_prey(world, v3(100, 0, 0))};
    const bw_bullet_id straight = bw_bullet_shoot(world, add_type(world, &loyal), &shot);
    const bw_bullet_id turning = bw_bullet_shoot(world, add_type(world, &fickle), &shot);
    play(world, 1.0, 60);

    assert_ok(bw_target_remove(world, shot.target));
    assert_int_equal(add_prey(world, v3(10, 15, 0)).index, shot.target.index);
    const event_log *log = play(world, 2.0, 60);
    assert_int_equal(log->hit_count, 1);
    assert_same_id(log->hits[0].bullet, turning);
    assert_vec3(get_bullet(world, straight).position, 30, 0, 0, 1e-3);
}

static void a_pickup_at_rest_flies_to_the_player(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = homing(20.0f, PREY);
    def.steering.thrust = 8.0f;
    def.radius = 0.0f;
    add_prey(world, v3(0, -10, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 0));
    const event_log *log = play(world, 2.0, 60);
    assert_int_equal(log->hit_count, 1);
    assert_near(log->hits[0].time, 1.5, 0.02);
}

static void a_tree_holds_its_bullets_until_release_and_then_they_home(void **state) {
    bw_world *world = *state;
    const bw_bullet_def missile = homing(10.0f, 0);
    const bw_layer ring = bw_layer_ring(4, 0.0, 5.0);
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.bullet = add_type(world, &missile);
    pattern.layers = &ring;
    pattern.layer_count = 1;
    pattern.release = 1.5;
    bw_fire_def def = bw_fire_def_default();
    def.target = add_prey(world, v3(0, 0, 10));
    const bw_attack_id attack = fire_from(world, bw_pattern_define(world, &pattern), &def);
    play(world, 1.0, 60);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, 5, 0, 0, 1e-5);
    assert_int_equal(play(world, 4.0, 60)->hit_count, 4);
}

static void a_turning_bullet_is_followed_among_targets_through_a_very_long_step(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.steering.turn = 0.1f;
    def.lifetime = BW_FOREVER;
    add_target(world, bw_shape_sphere(0.9f), v3(0, 20, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(1, 0, 0));
    const bw_events events = step(world, 100);
    assert_int_equal(events.hit_count, 1);
    assert_near(events.hits[0].time, 10 * PI - 1, 0.01); // Half way round, less the radii.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(thrust_stops_at_the_speed_limits_at_any_rate),
        TEST_IN_WORLD(a_bullet_that_brakes_to_a_halt_stays_there),
        WORLD_TEST(a_turning_bullet_flies_a_circle_about_the_worlds_up),
        TEST_IN_WORLD(homing_turns_no_faster_than_its_rate_and_keeps_its_speed),
        TEST_IN_WORLD(a_homing_bullet_reaches_a_target_right_behind_it),
        TEST_IN_WORLD(it_homes_on_the_nearest_of_its_groups_within_range),
        TEST_IN_WORLD(it_never_homes_on_its_shooter_or_its_team),
        WORLD_TEST(once_its_target_is_gone_it_flies_straight_or_picks_another),
        TEST_IN_WORLD(a_pickup_at_rest_flies_to_the_player),
        TEST_IN_WORLD(a_tree_holds_its_bullets_until_release_and_then_they_home),
        TEST_IN_WORLD(a_turning_bullet_is_followed_among_targets_through_a_very_long_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
