// Attacks that bullets fire.
#include "support.h"

static const double rates[] = {1, 30, 144};

// One harmless bullet that flies forward at 2 a second.
static bw_pattern_id add_spark(bw_world *world) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = 0;
    const bw_layer ring = bw_layer_ring(1, 0.0, 2.0);
    return add_pattern(world, add_type(world, &def), &ring, 1);
}

static bw_bullet_def parent_of(const bw_child *child) {
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.children = child;
    def.child_count = 1;
    return def;
}

static bw_vec3 spark_position(bw_world *world, bw_volley_event volley) {
    return get_bullet(world, get_leaf(world, volley.attack, 0)).position;
}

static void timed_children_are_born_at_their_own_moments_at_any_rate(void **state) {
    bw_world *world = *state;
    bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_TIME);
    child.delay = 0.21;
    child.every = 0.2;
    child.count = 3;
    child.heading = BW_HEADING_WORLD;
    const bw_bullet_def def = parent_of(&child);
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer layers[] = {bw_layer_arc(1, 0.0, 0.0, 10.0)};
    const bw_pattern_id pattern = add_pattern(world, type, layers, 1);
    bw_fire_def along_y = bw_fire_def_default();
    along_y.transform = turned(v3(0, 0, 0), PI / 2);

    for (size_t i = 0; i < 2 * COUNT_OF(rates); i++) {
        const bw_bullet_id parent = i % 2 == 0
                                        ? shoot(world, type, v3(0, 0, 0), v3(0, 10, 0))
                                        : get_leaf(world, fire_from(world, pattern, &along_y), 0);
        const event_log *log = play(world, 1.0, rates[i / 2]);
        assert_int_equal(log->volley_count, 3);
        for (uint32_t k = 0; k < 3; k++) {
            const bw_volley_event volley = log->volleys[k];
            const double time = 0.21 + 0.2 * k;
            assert_same_id(volley.parent, parent);
            assert_same_id(volley.pattern, child.pattern);
            assert_int_equal(volley.volley, k);
            assert_near(volley.time, time, 1e-6);
            assert_vec3(volley.transform.position, 0, 10 * time, 0, 1e-4);
            assert_vec3(spark_position(world, volley), 2 * (1 - time), 10 * time, 0, 1e-4);
        }
    }
}

static void a_child_with_no_delay_is_fired_once(void **state) {
    bw_world *world = *state;
    const bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_TIME);
    const bw_bullet_def def = parent_of(&child);
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(0, 0, 1));
    const event_log *log = play(world, 1.0, 10);
    assert_int_equal(log->volley_count, 1);
    assert_vec3(spark_position(world, log->volleys[0]), 0, 0, 2, 1e-4);
}

static void a_timer_stops_when_its_bullet_dies_within_the_step(void **state) {
    bw_world *world = *state;
    bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_TIME);
    child.delay = 0.1;
    child.every = 0.1;
    child.count = BW_UNLIMITED;
    bw_bullet_def def = parent_of(&child);
    def.lifetime = 0.55;
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_sphere(1), v3(4.5, 0, 0));
    shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
    assert_int_equal(step(world, 1.0).volley_count, 3);
    shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_int_equal(step(world, 1.0).volley_count, 5);
}

static void a_hit_fires_along_the_normal_each_time(void **state) {
    bw_world *world = *state;
    bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_HIT);
    child.heading = BW_HEADING_NORMAL;
    bw_bullet_def def = parent_of(&child);
    def.pierce.count = 1;
    add_target(world, bw_shape_sphere(1), v3(2.8, -0.6, 0));
    add_target(world, bw_shape_box(2, 2, 2), v3(8, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(10, 0, 0));
    const event_log *log = play(world, 1.0, 4);
    assert_int_equal(log->volley_count, 2);
    assert_vec3(spark_position(world, log->volleys[0]), 2 - 1.6 * 0.8, 1.6 * 0.6, 0, 1e-3);
    assert_vec3(spark_position(world, log->volleys[1]), 6.4, 0, 0, 1e-3);
}

static void shrapnel_as_large_as_its_parent_leaves_the_surface_that_was_hit(void **state) {
    bw_world *world = *state;
    const bw_shape shapes[] = {bw_shape_plane(v3(-1, 0.2, 0)), bw_shape_box(2, 20, 20),
                               bw_shape_sphere(3), bw_shape_capsule(v3(0, -5, 0), v3(1, 5, 0), 1),
                               bw_shape_mesh(add_box_mesh(world, v3(2, 20, 20)))};
    const bw_filter everything = bw_filter_default();
    const bw_layer fan = bw_layer_arc(5, 2.0, 0.0, 20.0);
    for (uint32_t is_ray = 0; is_ray < 2; is_ray++) {
        const bw_bullet_type_id shard = add_plain_type(world, is_ray ? 0.0f : 0.25f);
        bw_child child = bw_child_default(add_pattern(world, shard, &fan, 1), BW_TRIGGER_DEATH);
        child.heading = BW_HEADING_NORMAL;
        bw_bullet_def def = parent_of(&child);
        def.radius = is_ray ? 0.0f : 0.25f;
        const bw_bullet_type_id shell = add_type(world, &def);
        for (uint32_t i = 0; i < 40 * COUNT_OF(shapes); i++) {
            const double x = i % 2 == 0 ? 0.013 * i : 37.0 * i;
            const bw_target_id wall =
                add_target(world, shapes[i % COUNT_OF(shapes)], v3(x + 5, 0, 0));
            assert_ok(bw_target_move(world, wall,
                                     turned(v3(x + 5 - 0.5 * (i % 3), 0, 0), 0.1 * (i % 3))));
            shoot(world, shell, v3(x, 0, 0), v3(10, 0.01 * i, 0));
            assert_int_equal(step(world, 1.0).hit_count, 1);
            assert_int_equal(bw_bullets_cancel(world, &everything), 5);
            assert_ok(bw_target_remove(world, wall));
        }
    }
}

static void a_death_fires_unless_the_host_caused_it(void **state) {
    bw_world *world = *state;
    bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_DEATH);
    child.heading = BW_HEADING_TARGET;
    child.groups = 2;
    bw_bullet_def def = parent_of(&child);
    def.lifetime = 0.5;
    const bw_bullet_type_id type = add_type(world, &def);
    add_target(world, bw_shape_sphere(1), v3(5, 3, 0));
    add_target_in(world, 2, bw_shape_sphere(1), v3(5, 0, 20));

    shoot(world, type, v3(0, 0, 0), v3(10, 0, 0));
    const event_log *log = play(world, 1.0, 3);
    assert_int_equal(log->volley_count, 1);
    assert_vec3(spark_position(world, log->volleys[0]), 5, 0, 1, 1e-4);

    shoot(world, type, v3(0, 3, 0), v3(10, 0, 0));
    assert_int_equal(play(world, 1.0, 3)->volley_count, 1);

    assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(1, 0, 0))));
    shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    const bw_filter everything = bw_filter_default();
    assert_true(bw_bullets_cancel(world, &everything) > 0);
    assert_int_equal(play(world, 1.0, 3)->volley_count, 0);
}

static void a_child_inherits_its_side_and_hits_in_the_step_of_its_birth(void **state) {
    bw_world *world = *state;
    const bw_layer ring = bw_layer_ring(1, 0.0, 20.0);
    const bw_child child =
        bw_child_default(add_pattern(world, add_plain_type(world, 0), &ring, 1), BW_TRIGGER_DEATH);
    bw_bullet_def def = parent_of(&child);
    def.lifetime = 0.5;
    bw_target_def ally = bw_target_def_default();
    ally.shape = bw_shape_sphere(1);
    ally.transform = at(v3(5, 0, 0));
    ally.team = 2;
    add_target_from(world, &ally);
    const bw_target_id enemy = add_target(world, bw_shape_sphere(1), v3(9, 0, 0));
    const bw_shot shot = {.velocity = {2, 0, 0},
                          .user_data = 66,
                          .shooter = add_target(world, bw_shape_sphere(1), v3(2, 0, 0)),
                          .team = 2};
    assert_id(bw_bullet_shoot(world, add_type(world, &def), &shot));

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_same_id(events.hits[0].target, enemy);
    assert_int_equal(events.hits[0].user_data, 66);
    assert_near(events.hits[0].time, 0.85, 1e-5);
    assert_int_equal(events.volleys[0].user_data, 66);
}

static void timers_follow_their_attacks_time_scale(void **state) {
    bw_world *world = *state;
    bw_child child = bw_child_default(add_spark(world), BW_TRIGGER_TIME);
    child.delay = 1.0;
    const bw_bullet_def def = parent_of(&child);
    const bw_attack_id attack = fire(world, add_pattern(world, add_type(world, &def), NULL, 0));
    assert_ok(bw_attack_set_time_scale(world, attack, 0.4));
    const event_log *log = play(world, 4.0, 3);
    assert_int_equal(log->volley_count, 1);
    assert_near(log->volleys[0].time, 2.5, 1e-5);
}

// A ring of three, each of whose bullets fires that ring again.
static bw_pattern_id add_breeder(bw_world *world, bw_trigger trigger, double lifetime) {
    assert_ok(bw_set_begin(world, "breeder"));
    const bw_child child = bw_child_default(bw_pattern_declare(world, "brood"), trigger);
    bw_bullet_def def = parent_of(&child);
    def.lifetime = lifetime;
    def.stopped_by = def.hurts; // Or a child would pass through what its parent has hit.
    const bw_layer ring = bw_layer_ring(3, 0.0, 1.0);
    bw_pattern_def pattern = bw_pattern_def_default();
    pattern.name = "brood";
    pattern.bullet = add_type(world, &def);
    pattern.layers = &ring;
    pattern.layer_count = 1;
    assert_same_id(bw_pattern_define(world, &pattern), child.pattern);
    assert_ok(bw_set_commit(world));
    return child.pattern;
}

static void a_pattern_that_feeds_itself_is_bounded_and_never_hangs(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 6; i++) {
        bw_world_def def = world_def(500);
        def.when_full = i / 3;
        bw_world *world = make_world_from(&def);
        add_target(world, bw_shape_sphere(100), v3(0, 0, i % 3 == BW_TRIGGER_HIT ? 0 : 1000));
        fire(world, add_breeder(world, (bw_trigger)(i % 3), 1e-4));
        uint32_t volleys = 0;
        for (uint32_t k = 0; k < 20; k++) {
            volleys += step(world, 1.0 / 60).volley_count;
            assert_in_range(bw_world_stats(world).bullets, 0, 500);
        }
        assert_true(volleys > 100);
        assert_ok(bw_set_remove(world, "breeder"));
        play(world, 1.0, 60);
        assert_int_equal(bw_world_stats(world).bullets, 0);
        assert_int_equal(bw_world_stats(world).patterns, 0);
        assert_int_equal(bw_world_stats(world).bullet_types, 0);
    }
}

static void a_child_that_does_not_fit_is_counted_and_dropped(void **state) {
    (void)state;
    bw_world *world = make_world(8);
    const bw_layer ring = bw_layer_ring(5, 0.0, 1.0);
    bw_child child =
        bw_child_default(add_pattern(world, add_plain_type(world, 0), &ring, 1), BW_TRIGGER_TIME);
    child.delay = 0.5;
    const bw_bullet_def def = parent_of(&child);
    const bw_bullet_type_id type = add_type(world, &def);
    shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    assert_int_equal(step(world, 1.0).volley_count, 1);
    assert_int_equal(bw_world_stats(world).refused, 1);
    assert_int_equal(bw_world_stats(world).bullets, 7);
    assert_int_equal(step(world, 1.0).volley_count, 0);
}

static void a_cascade_gets_a_small_share_of_a_step_and_says_so(void **state) {
    (void)state;
    bw_world *world = make_world(65536);
    fire(world, add_breeder(world, BW_TRIGGER_DEATH, 1e-4));
    // Four generations of 3, 9, 27 and 81 attacks, then 512 for each of five substeps.
    assert_int_equal(step(world, 1.0 / 60).volley_count, 120 + 5 * 512);
    assert_refused(world, BW_ERROR_CAPACITY, "feed themselves");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(timed_children_are_born_at_their_own_moments_at_any_rate),
        TEST_IN_WORLD(a_child_with_no_delay_is_fired_once),
        TEST_IN_WORLD(a_timer_stops_when_its_bullet_dies_within_the_step),
        TEST_IN_WORLD(a_hit_fires_along_the_normal_each_time),
        TEST_IN_WORLD(shrapnel_as_large_as_its_parent_leaves_the_surface_that_was_hit),
        TEST_IN_WORLD(a_death_fires_unless_the_host_caused_it),
        TEST_IN_WORLD(a_child_inherits_its_side_and_hits_in_the_step_of_its_birth),
        TEST_IN_WORLD(timers_follow_their_attacks_time_scale),
        WORLD_TEST(a_pattern_that_feeds_itself_is_bounded_and_never_hangs),
        WORLD_TEST(a_child_that_does_not_fit_is_counted_and_dropped),
        WORLD_TEST(a_cascade_gets_a_small_share_of_a_step_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
