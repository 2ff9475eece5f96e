// Bullets that pass through what they hurt.
#include "support.h"

static const double rates[] = {1, 30, 240};

static bw_bullet_def piercing(uint32_t count) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.pierce.count = count;
    return def;
}

static void a_bullet_survives_its_count_of_hits_in_path_order(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(2);
    const bw_bullet_type_id type = add_type(world, &def);
    for (int i = 4; i >= 1; i--) {
        add_target(world, bw_shape_sphere(0.5f), v3(2 * i, 0, 0));
    }
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 3);
        for (uint32_t k = 0; k < 3; k++) {
            assert_vec3(log->hits[k].point, 1.5 + 2 * k, 0, 0, 1e-4);
            assert_int_equal(log->hits[k].outcome, k < 2 ? BW_OUTCOME_PIERCED : BW_OUTCOME_DIED);
        }
        assert_int_equal(log->death_count, 1);
    }
}

static void many_steps_inside_any_shape_are_one_hit(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(BW_UNLIMITED);
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer ring = bw_layer_ring(1, 0.0, 10.0);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);
    const bw_shape shapes[] = {
        bw_shape_sphere(2), bw_shape_box(4, 4, 4), bw_shape_capsule(v3(-1, 0, 0), v3(1, 0, 0), 1),
        bw_shape_plane(v3(-1, 0, 0)), bw_shape_mesh(add_box_mesh(world, v3(4, 4, 4)))};
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(rates); i++) {
        const bw_target_id target = add_target(world, shapes[i / COUNT_OF(rates)], v3(5, 0, 0));
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
        const bw_attack_id attack = fire(world, pattern);
        assert_int_equal(play(world, 1.0, rates[i % COUNT_OF(rates)])->hit_count, 2);
        assert_int_equal(get_bullet(world, bullet).pierces, 1);
        assert_vec3(get_bullet(world, bullet).position, 10, 0, 0, 1e-3);
        assert_ok(bw_bullet_kill(world, bullet));
        assert_ok(bw_attack_implode(world, attack));
        assert_ok(bw_target_remove(world, target));
    }
}

static void a_bullet_that_comes_round_again_hits_again(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(BW_UNLIMITED);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2 * PI), bw_layer_ring(1, 5.0, 0.0)};
    fire(world, add_pattern(world, add_type(world, &def), layers, 2));
    add_target(world, bw_shape_sphere(1), v3(-5, 0, 0));
    assert_int_equal(play(world, 3.0, 60)->hit_count, 3);
}

static void a_passage_ends_with_the_shape_and_not_its_bounding_sphere(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(BW_UNLIMITED);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2 * PI), bw_layer_ring(1, 5.0, 0.0)};
    fire(world, add_pattern(world, add_type(world, &def), layers, 2));
    add_target(world, bw_shape_box(1, 40, 1), v3(0, 0, 0));
    assert_int_equal(play(world, 2.0, 60)->hit_count, 4);
}

static void overlapping_targets_are_hit_once_each(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(BW_UNLIMITED);
    for (uint32_t i = 0; i < 3 * 4; i++) {
        const uint32_t cluster = i / 4;
        add_target(world, bw_shape_sphere(2), v3(5 + 10 * cluster, 0, 0));
    }
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(play(world, 4.0, 60)->hit_count, 3 * 4);
}

static void more_targets_than_passages_are_still_hit_once_in_one_step(void **state) {
    bw_world *world = *state;
    const bw_bullet_def def = piercing(BW_UNLIMITED);
    for (uint32_t i = 0; i < 10; i++) {
        add_target(world, bw_shape_sphere(3), v3(5 + 0.1 * i, 0, 0));
    }
    const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(0, 0, 0), v3(20, 0, 0));
    assert_int_equal(step(world, 1.0).hit_count, 10);
    assert_vec3(get_bullet(world, bullet).position, 20, 0, 0, 1e-4);
}

static void two_parts_are_one_hit_unless_the_type_pierces_by_part(void **state) {
    bw_world *world = *state;
    const bw_target_def ship_def = bw_target_def_default();
    const bw_target_id ship = add_target_from(world, &ship_def);
    const bw_part_id engine = add_part(world, ship, bw_shape_sphere(1), v3(7, 0, 0));
    const bw_part_id armour = add_part(world, ship, bw_shape_box(1, 3, 3), v3(3, 0, 0));
    for (uint32_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        bw_bullet_def def = piercing(5);
        def.pierce.by_part = i % 2;
        shoot(world, add_type(world, &def), v3(0, 0, 0), v3(20, 0, 0));
        const event_log *log = play(world, 1.0, rates[i / 2]);
        assert_int_equal(log->hit_count, 1 + def.pierce.by_part);
        assert_same_id(log->hits[0].part, armour);
    }
    const size_t shots = COUNT_OF(rates);
    assert_near(get_part(world, engine).damage, (double)shots, 0);
}

static void a_slowed_bullet_leaves_its_tree_and_uses_the_rest_of_the_step(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = piercing(1);
    def.pierce.keep = 0.5f;
    const bw_layer ring = bw_layer_ring(1, 0.0, 10.0);
    const bw_pattern_id pattern = add_pattern(world, add_type(world, &def), &ring, 1);
    add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        const bw_bullet_id bullet = get_leaf(world, fire(world, pattern), 0);
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 1);
        assert_int_equal(log->attack_end_count, 1);
        assert_vec3(get_bullet(world, bullet).position, 7, 0, 0, 2e-3);
        assert_vec3(get_bullet(world, bullet).velocity, 5, 0, 0, 2e-3);
    }
}

static void a_delay_lets_it_hit_again_on_time_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = piercing(BW_UNLIMITED);
    def.pierce.delay = 0.22;
    def.lifetime = 1.0;
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_box(8, 2, 2), v3(5, 0, 0));
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
        const event_log *log = play(world, 1.0, rates[i]);
        assert_int_equal(log->hit_count, 4);
        for (uint32_t k = 0; k < 4; k++) {
            assert_near(log->hits[k].time, 0.1 + 0.22 * k, 1e-4);
        }
    }
}

static void a_new_bullet_inherits_no_passage_from_its_slot(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    const bw_bullet_def def = piercing(1);
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    for (uint32_t i = 0; i < 3; i++) {
        const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
        assert_int_equal(play(world, 1.0, 5)->hit_count, 1);
        assert_ok(bw_bullet_kill(world, bullet));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_bullet_survives_its_count_of_hits_in_path_order),
        TEST_IN_WORLD(many_steps_inside_any_shape_are_one_hit),
        TEST_IN_WORLD(a_bullet_that_comes_round_again_hits_again),
        TEST_IN_WORLD(a_passage_ends_with_the_shape_and_not_its_bounding_sphere),
        TEST_IN_WORLD(overlapping_targets_are_hit_once_each),
        TEST_IN_WORLD(more_targets_than_passages_are_still_hit_once_in_one_step),
        TEST_IN_WORLD(two_parts_are_one_hit_unless_the_type_pierces_by_part),
        TEST_IN_WORLD(a_slowed_bullet_leaves_its_tree_and_uses_the_rest_of_the_step),
        TEST_IN_WORLD(a_delay_lets_it_hit_again_on_time_at_any_rate),
        WORLD_TEST(a_new_bullet_inherits_no_passage_from_its_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
