// Bullets that pass through a target's outer ring without hitting it.
#include "support.h"

static const double rates[] = {1, 30, 240};

static bw_target_id add_player(bw_world *world, bw_vec3 position) {
    bw_target_def def = bw_target_def_default();
    def.shape = bw_shape_sphere(1);
    def.transform.position = position;
    def.graze_radius = 4.5f;
    def.user_data = 11;
    def.team = 1;
    return add_target_from(world, &def);
}

static void a_near_miss_is_one_graze_as_the_bullet_leaves(void **state) {
    bw_world *world = *state;
    const bw_target_id player = add_player(world, v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.5f);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(-10, 3, 0), v3(20, 0, 0));
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 0);
        assert_int_equal(log->graze_count, 1);
        assert_same_id(log->grazes[0].bullet, bullet);
        assert_same_id(log->grazes[0].target, player);
        assert_int_equal(log->grazes[0].target_user_data, 11);
        assert_vec3(log->grazes[0].position, 4, 3, 0, 1e-3);
        assert_near(log->grazes[0].time, 0.7, 1e-4);
    }
}

static void hits_wide_misses_and_harmless_bullets_do_not_graze(void **state) {
    bw_world *world = *state;
    add_player(world, v3(0, 0, 0));
    const bw_bullet_type_id plain = add_plain_type(world, 0.5f);
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = 1;
    const bw_bullet_type_id piercing = add_type(world, &def);
    def.hurts = 2;
    const bw_bullet_type_id harmless = add_type(world, &def);
    const bw_shot friendly = {.position = {-10, 3, 0}, .velocity = {20, 0, 0}, .team = 1};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        shoot(world, plain, v3(-10, 0, 0), v3(20, 0, 0));
        shoot(world, piercing, v3(-10, 0, 0), v3(20, 0, 0));
        shoot(world, plain, v3(-10, 5.1, 0), v3(20, 0, 0));
        shoot(world, harmless, v3(-10, 3, 0), v3(20, 0, 0));
        assert_id(bw_bullet_shoot(world, plain, &friendly));
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 2);
        assert_int_equal(log->graze_count, 0);
    }
}

static void a_bullet_that_dies_inside_the_ring_does_not_graze(void **state) {
    bw_world *world = *state;
    add_player(world, v3(0, 0, 0));
    add_target(world, bw_shape_sphere(0.5f), v3(2, 3, 0));
    shoot(world, add_plain_type(world, 0.5f), v3(-10, 3, 0), v3(20, 0, 0));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_int_equal(events.graze_count, 0);
}

static void a_player_grazes_by_moving_unless_disabled(void **state) {
    bw_world *world = *state;
    const bw_target_id player = add_player(world, v3(-20, 0, 0));
    const bw_layer row = bw_layer_line(2, 6.0, 0.0);
    fire(world, add_pattern(world, add_plain_type(world, 0.5f), &row, 1));
    assert_ok(bw_target_move(world, player, at(v3(20, 0, 0))));
    assert_int_equal(step(world, 1.0).graze_count, 2);
    assert_ok(bw_target_set_enabled(world, player, 0));
    assert_ok(bw_target_move(world, player, at(v3(-20, 0, 0))));
    assert_int_equal(step(world, 1.0).graze_count, 0);
}

static void nothing_grazes_a_ship_once_the_only_part_that_it_hurts_has_broken(void **state) {
    (void)state;
    bw_world *const world = make_world(16);
    bw_target_def hull = bw_target_def_default();
    hull.graze_radius = 3;
    hull.graze_on_entry = true;
    bw_part_def core = bw_part_def_default();
    core.shape = bw_shape_sphere(0.5f);
    core.groups = 2;
    core.health = 1;
    assert_id(bw_part_create(world, add_target_from(world, &hull), &core));
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 2;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_bullet_id first = shoot(world, type, v3(-1, 0, 0), v3(10, 0, 0));
    shoot(world, type, v3(0, 5, 0), v3(0, -10, 0));
    const bw_events events = step(world, 0.25);
    assert_int_equal(events.break_count, 1);
    assert_int_equal(events.graze_count, 1);
    assert_same_id(events.grazes[0].bullet, first);
}

static void one_bullet_grazes_two_players(void **state) {
    bw_world *world = *state;
    add_player(world, v3(0, 0, 0));
    add_player(world, v3(1, 6, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0.5f);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        shoot(world, type, v3(-10, 3, 0), v3(20, 0, 0));
        assert_int_equal(play(world, 1.0, rates[i])->graze_count, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_near_miss_is_one_graze_as_the_bullet_leaves),
        TEST_IN_WORLD(hits_wide_misses_and_harmless_bullets_do_not_graze),
        TEST_IN_WORLD(a_bullet_that_dies_inside_the_ring_does_not_graze),
        TEST_IN_WORLD(a_player_grazes_by_moving_unless_disabled),
        WORLD_TEST(nothing_grazes_a_ship_once_the_only_part_that_it_hurts_has_broken),
        TEST_IN_WORLD(one_bullet_grazes_two_players),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
