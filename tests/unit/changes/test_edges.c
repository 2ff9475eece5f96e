// Bullets that wrap or reflect at the world's bounds.
#include "flock.h"

/// Flat, and 10 by 6 about the origin.
static bw_world *make_arena(void) {
    bw_world_def def = flock_world_def();
    def.has_bounds = true;
    def.bounds_min = v3(-5, -3, 0);
    def.bounds_max = v3(5, 3, 0);
    return make_world_from(&def);
}

static bw_bullet_type_id add_edged(bw_world *world, bw_bullet_def def, bw_edges edges) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges = edges;
    def.traits = &traits;
    return add_type(world, &def);
}

static const bw_edges wraps = {BW_SIDES_X | BW_SIDES_Y, 0, BW_UNLIMITED};
static const bw_edges reflects = {0, BW_SIDES_X | BW_SIDES_Y, BW_UNLIMITED};

static void a_bullet_wraps_many_times_in_a_step(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    const flock *const f = launch_shot(world, add_edged(world, plain_def(), wraps),
                                       &(bw_shot){.velocity = {123, -61, 0}});
    fly(world, 1);
    assert_flock(f, 3, -1, 123, -61, 2e-2);
    assert_null_id(first_of(f).attack);
}

static void both_sides_of_a_corner_count(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        bw_world *const world = make_arena();
        const flock *const f =
            launch_shot(world, add_edged(world, plain_def(), i ? reflects : wraps),
                        &(bw_shot){.velocity = {5, 3, 0}});
        fly(world, 1.5);
        const double sign = i ? -1 : 1;
        assert_flock(f, -2.5 * sign, -1.5 * sign, 5 * sign, 3 * sign, 1e-3);
    }
}

static void a_wrap_sweeps_both_sides_of_the_seam_and_nothing_between(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    const bw_target_id before = add_ball(world, SHIPS, 0.05, 4.8, 0);
    const bw_target_id after = add_ball(world, SHIPS, 0.05, -4.8, 0);
    const bw_target_id between = add_ball(world, SHIPS, 0.5, -2, 0);
    const bw_target_id outside = add_ball(world, SHIPS, 0.5, 6, 0);
    bw_bullet_def def = plain_def();
    def.pierce.count = 1;
    const flock *const f = launch(world, add_edged(world, def, wraps), 900);
    assert_vec3(fly(world, 0.25)->deaths[0].position, -4.95, 0, 0, 1e-3);
    assert_near(get_target(world, before).damage, f->count, 0);
    assert_near(get_target(world, after).damage, f->count, 0);
    assert_near(get_target(world, between).damage + get_target(world, outside).damage, 0, 0);
}

static void a_reflection_sweeps_the_way_out_and_back(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    add_ball(world, SHIPS, 0.1, 4, 2.4);
    const flock *const f = launch_shot(world, add_edged(world, plain_def(), reflects),
                                       &(bw_shot){.velocity = {500, 200, 0}});
    const event_log *const log = fly(world, 0.25);
    assert_int_equal(log->hit_count, f->count);
    assert_near(log->hits[0].time, 6.0 / 500 - 0.2 / hypot(500, 200), 1e-5);
}

static void it_leaves_by_other_sides_and_after_its_count(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    const bw_bullet_type_id type = add_edged(world, plain_def(), (bw_edges){0, BW_SIDES_X, 1});
    const flock *const f = launch(world, type, 16);
    const event_log *log = fly(world, 1);
    assert_int_equal(log->death_count, f->count);
    assert_int_equal(log->deaths[0].cause, BW_DEATH_BOUNDS);
    assert_near(log->deaths[0].time, 15.0 / 16, 1e-5);
    launch_shot(world, type, &(bw_shot){.velocity = {0, 4, 0}});
    log = fly(world, 1);
    assert_vec3(log->deaths[0].position, 0, 3, 0, 1e-4);
}

static void a_bullet_flies_in_before_its_edges_hold_it(void **state) {
    (void)state;
    for (uint32_t culling = BW_CULL_AFTER_ENTRY; culling <= BW_CULL_NEVER; culling++) {
        bw_world *const world = make_arena();
        bw_bullet_def def = plain_def();
        def.culling = culling;
        const bw_shot shot = {.position = {-20, 0, 0}, .velocity = {156, 0, 0}};
        const flock *const f = launch_shot(world, add_edged(world, def, reflects), &shot);
        fly(world, 0.25);
        assert_flock(f, -1, 0, 156, 0, 1e-2);
    }
}

static void a_bullet_that_flies_in_and_pierces_within_one_step_lives_on(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    const bw_target_id target = add_target(world, bw_shape_sphere(0.5f), v3(-3, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.culling = BW_CULL_AFTER_ENTRY;
    def.pierce.count = 1;
    const bw_bullet_id id = shoot(world, add_type(world, &def), v3(-6, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(world, 1).death_count, 0);
    assert_near(get_target(world, target).damage, 1, 0);
    assert_vec3(get_bullet(world, id).position, 4, 0, 0, 1e-5);
    assert_near(step(world, 1).deaths[0].time, 0.1, 1e-5);
}

static void a_bullet_that_curves_in_is_not_culled_on_its_way(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    bw_bullet_def def = plain_def();
    def.culling = BW_CULL_AFTER_ENTRY;
    def.steering.turn = 0.25f;
    const bw_bullet_type_id type = add_type(world, &def);
    for (int i = 0; i < 30; i++) {
        shoot(world, type, v3(5.2 + 0.0137 * i, -2.5, 0), v3(-4, 4, 0));
    }
    assert_int_equal(fly(world, 0.5)->death_count, 0);
}

/// Launches from `x` at 10 a second, as a type that is not culled and becomes another after 0.2 s.
static const flock *launch_to_become(bw_world *world, double x, uint32_t culling, bw_edges edges) {
    bw_bullet_def def = plain_def();
    def.culling = culling;
    bw_change change = change_at(0.2);
    change.effects.become = add_edged(world, def, edges);
    def.culling = BW_CULL_NEVER;
    def.changes = &change;
    def.change_count = 1;
    return launch_shot(world, add_type(world, &def),
                       &(bw_shot){.position = v3(x, 0, 0), .velocity = {10, 0, 0}});
}

static void a_new_type_meets_the_bounds_only_from_where_it_begins(void **state) {
    (void)state;
    static const struct {
        double x;
        uint32_t culling, reflect;
    } cases[] = {
        {-6, BW_CULL_OUTSIDE, 0}, {4, BW_CULL_AFTER_ENTRY, 0}, {4, BW_CULL_NEVER, BW_SIDES_X}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bw_world *const world = make_arena();
        const flock *const f = launch_to_become(world, cases[i].x, cases[i].culling,
                                                (bw_edges){0, cases[i].reflect, BW_UNLIMITED});
        assert_int_equal(fly(world, 0.5)->death_count, 0);
        assert_flock(f, cases[i].x + 5, 0, 10, 0, 1e-3);
    }
}

static void an_edge_sets_off_changes_and_children(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    const bw_child child = bw_child_default(add_spark(world, 0), BW_TRIGGER_EDGE);
    bw_change change = bw_change_default(BW_TRIGGER_EDGE);
    change.effects.speed = 2;
    bw_bullet_def def = plain_def();
    def.changes = &change;
    def.children = &child;
    def.change_count = def.child_count = 1;
    const flock *const f = launch(world, add_edged(world, def, wraps), 12.5);
    const event_log *const log = fly(world, 1);
    assert_flock(f, -3.8, 0, 2, 0, 1e-3);
    assert_int_equal(log->volley_count, f->count);
    assert_vec3(log->volleys[0].transform.position, -5, 0, 0, 1e-4);
}

static void a_falling_bullet_keeps_its_height_off_the_floor(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    bw_bullet_def def = plain_def();
    def.acceleration.y = -24;
    const flock *const f = launch_free(world, add_edged(world, def, reflects), 1);
    fly(world, 3);
    assert_flock(f, 3, 0, 1, 0, 1e-2);
}

static void a_bullet_that_is_pressed_against_a_side_slides_along_it(void **state) {
    (void)state;
    bw_world *const world = make_arena();
    bw_bullet_def def = plain_def();
    def.acceleration.y = -10;
    const bw_shot shot = {.position = {0, -3, 0}, .velocity = {4, 0, 0}};
    const bw_bullet_id bullet = bw_bullet_shoot(world, add_edged(world, def, reflects), &shot);
    fly(world, 1);
    assert_vec3(get_bullet(world, bullet).position, 4, -3, 0, 1e-2);
}

static void bad_edges_are_refused(void **state) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    bw_bullet_def def = plain_def();
    def.traits = &traits;
    traits.edges = (bw_edges){BW_SIDES_X, BW_SIDE_MAX_X, 1};
    assert_null_id(bw_bullet_type_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "share");
    traits.edges = (bw_edges){64, 0, 1};
    assert_null_id(bw_bullet_type_create(*state, &def));
    assert_refused(*state, BW_ERROR_ARGUMENT, "edges.wrap");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_bullet_wraps_many_times_in_a_step),
        WORLD_TEST(both_sides_of_a_corner_count),
        WORLD_TEST(a_wrap_sweeps_both_sides_of_the_seam_and_nothing_between),
        WORLD_TEST(a_reflection_sweeps_the_way_out_and_back),
        WORLD_TEST(it_leaves_by_other_sides_and_after_its_count),
        WORLD_TEST(a_bullet_flies_in_before_its_edges_hold_it),
        WORLD_TEST(a_bullet_that_flies_in_and_pierces_within_one_step_lives_on),
        WORLD_TEST(a_bullet_that_curves_in_is_not_culled_on_its_way),
        WORLD_TEST(a_new_type_meets_the_bounds_only_from_where_it_begins),
        WORLD_TEST(an_edge_sets_off_changes_and_children),
        WORLD_TEST(a_falling_bullet_keeps_its_height_off_the_floor),
        WORLD_TEST(a_bullet_that_is_pressed_against_a_side_slides_along_it),
        FLOCK_TEST(bad_edges_are_refused),
    };
    return run_for_flocks(tests, COUNT_OF(tests));
}
