// Every pool and every event array, filled in turn.
#include "emitting.h"
#include "support.h"

static bw_pattern_id add_ring(bw_world *world, uint32_t count) {
    const bw_layer ring = bw_layer_ring(count, 1.0, 1.0);
    return add_pattern(world, add_plain_type(world, 0.1f), &ring, 1);
}

static void assert_firing_is_refused(bw_world *world, bw_pattern_id pattern, const char *pool) {
    const bw_fire_def def = bw_fire_def_default();
    const uint64_t hash = bw_world_hash(world);
    assert_null_id(bw_attack_fire(world, pattern, &def));
    assert_refused(world, BW_ERROR_CAPACITY, pool);
    assert_int_equal(bw_world_hash(world), hash);
}

static void a_full_pool_refuses_by_default(void **state) {
    (void)state;
    bw_world *world = make_world(100);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_pattern_id burst = add_ring(world, 500);
    const bw_pattern_id pair = add_ring(world, 2);
    bw_bullet_id last = {0};
    for (uint32_t i = 0; i < 100; i++) {
        last = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    }
    const bw_shot shot = bw_shot_default();
    assert_null_id(bw_bullet_shoot(world, type, &shot));
    assert_refused(world, BW_ERROR_CAPACITY, "max_bullets");
    assert_firing_is_refused(world, burst, "max_bullets");
    assert_ok(bw_bullet_kill(world, last));
    assert_firing_is_refused(world, pair, "max_bullets");
    assert_id(bw_bullet_shoot(world, type, &shot));
    assert_int_equal(step(world, 1.0).death_count, 1);
}

static void recycling_takes_the_oldest_of_any_type_or_tree(void **state) {
    (void)state;
    bw_world_def def = world_def(100);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id types[] = {add_plain_type(world, 0), add_plain_type(world, 1)};
    const bw_pattern_id ten = add_ring(world, 10);
    for (uint64_t round = 0; round < 50; round++) {
        bw_fire_def fired = bw_fire_def_default();
        fired.user_data = round;
        const bw_shot shot = {.user_data = round};
        for (uint32_t i = 0; i < 10 && round % 3 != 0; i++) {
            assert_id(bw_bullet_shoot(world, types[i % 2], &shot));
        }
        if (round % 3 == 0) {
            fire_from(world, ten, &fired);
        }
        const bw_events events = step(world, 0.1);
        assert_int_equal(events.death_count, round < 10 ? 0 : 10);
        for (uint32_t i = 0; i < events.death_count; i++) {
            assert_int_equal(events.deaths[i].cause, BW_DEATH_RECYCLED);
            assert_int_equal(events.deaths[i].user_data, round - 10);
        }
    }
    assert_firing_is_refused(world, add_ring(world, 500), "max_bullets");
    assert_int_equal(bw_world_stats(world).bullets, 100);
}

static void recycling_goes_by_age_and_not_by_the_place_in_the_ring(void **state) {
    (void)state;
    bw_world_def def = world_def(3);
    def.when_full = BW_FULL_RECYCLE;
    bw_world *world = make_world_from(&def);
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_bullet_id oldest = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    const bw_bullet_id brief = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    const bw_bullet_id third = shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_ok(bw_bullet_kill(world, brief));
    shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_false(bw_bullet_is_alive(world, oldest));
    shoot(world, type, v3(0, 0, 0), v3(0, 0, 0));
    assert_false(bw_bullet_is_alive(world, third));
}

static void attacks_and_nodes_run_out_by_name_and_come_back(void **state) {
    (void)state;
    bw_world_def def = world_def(100);
    def.max_attacks = 2;
    def.max_nodes = 30;
    bw_world *world = make_world_from(&def);
    const bw_pattern_id small = add_ring(world, 3);
    const bw_pattern_id large = add_ring(world, 28);
    const bw_attack_id first = fire(world, small);
    assert_firing_is_refused(world, large, "max_nodes");
    const bw_attack_id second = fire(world, small);
    assert_firing_is_refused(world, small, "max_attacks");
    assert_ok(bw_attack_implode(world, first));
    assert_ok(bw_attack_implode(world, second));
    fire(world, large);
}

static void a_fragmented_pool_never_refuses_an_attack_that_fits(void **state) {
    bw_world *world = *state;
    const bw_pattern_id pattern = add_ring(world, 64);
    static bw_bullet_id bullets[4096];
    for (size_t i = 0; i < 64; i++) {
        assert_int_equal(bw_attack_bullets(world, fire(world, pattern), bullets + 64 * i, 64), 64);
    }
    for (size_t i = 0; i < 4096; i++) {
        if (i % 64 != i / 64) {
            assert_ok(bw_bullet_kill(world, bullets[i]));
        }
    }
    fire(world, add_ring(world, 4096 - 64));
    step(world, 1.0);
    for (size_t i = 0; i < 64; i++) {
        const double angle = 2 * PI * (double)i / 64;
        assert_vec3(get_bullet(world, bullets[65 * i]).position, 2 * cos(angle), 2 * sin(angle), 0,
                    1e-5);
    }
}

static void default_capacities_hold_a_pool_full_of_ordinary_attacks(void **state) {
    (void)state;
    const bw_layer layers[] = {bw_layer_ring(3, 1.0, 1.0), bw_layer_rotate(BW_AXIS_Z, 1.0),
                               bw_layer_ring(4, 1.0, 0.0)};
    bw_world *world = make_world(120000);
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0.1f), layers, 3);
    for (uint32_t i = 0; i < 10000; i++) {
        fire(world, pattern);
    }
    step(world, 0.1);
    assert_int_equal(bw_world_stats(world).bullets, 120000);
}

static void many_types_with_few_bullets_each_fill_the_pool(void **state) {
    (void)state;
    bw_world_def def = world_def(1500);
    def.max_bullet_types = 500;
    def.max_patterns = 500;
    def.max_attacks = 500;
    bw_world *world = make_world_from(&def);
    const bw_layer ring = bw_layer_ring(2, 1.0, 1.0);
    for (uint32_t i = 0; i < 500; i++) {
        const bw_bullet_type_id type = add_plain_type(world, 0.1f);
        shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
        fire(world, add_pattern(world, type, &ring, 1));
    }
    step(world, 1.0);
    static float matrices[1500][16];
    assert_int_equal(bw_world_write_instances(world, NULL, matrices, 1500), 1500);
    assert_int_equal(bw_world_instance_ranges(world).count, 500);
}

static void a_full_pool_can_change_type_and_leave_its_trees(void **state) {
    bw_world *world = *state;
    static bw_bullet_id bullets[4096];
    const bw_attack_id attack = fire(world, add_ring(world, 4096));
    assert_int_equal(bw_attack_bullets(world, attack, bullets, 4096), 4096);
    assert_ok(bw_attack_release(world, attack));
    const bw_bullet_type_id types[] = {add_plain_type(world, 0), add_plain_type(world, 1)};
    rng random = {4};
    for (uint32_t i = 0; i < 100000; i++) {
        assert_ok(bw_bullet_set_type(world, bullets[random_below(&random, 4096)], types[i % 2]));
    }
    step(world, 1.0);
    assert_vec3(get_bullet(world, bullets[1024]).position, 0, 2, 0, 1e-3);
}

static void targets_and_parts_run_out_by_name_and_come_back(void **state) {
    (void)state;
    bw_world_def limited = world_def(8);
    limited.max_targets = 1;
    limited.max_parts = 1;
    bw_world *world = make_world_from(&limited);
    const bw_target_def target_def = bw_target_def_default();
    bw_part_def part_def = bw_part_def_default();
    part_def.shape = bw_shape_sphere(1);
    for (uint32_t i = 0; i < 3; i++) {
        const bw_target_id target = add_target_from(world, &target_def);
        assert_null_id(bw_target_create(world, &target_def));
        assert_refused(world, BW_ERROR_CAPACITY, "max_targets");
        assert_id(bw_part_create(world, target, &part_def));
        assert_null_id(bw_part_create(world, target, &part_def));
        assert_refused(world, BW_ERROR_CAPACITY, "max_parts");
        assert_ok(bw_target_remove(world, target));
    }
}

static void definitions_run_out_by_name(void **state) {
    (void)state;
    bw_world_def limited = world_def(8);
    limited.max_bullet_types = 1;
    limited.max_patterns = 1;
    limited.max_meshes = 1;
    limited.max_definition_bytes = 16384;
    bw_world *world = make_world_from(&limited);
    const bw_bullet_def def = bw_bullet_def_default();
    const bw_bullet_type_id type = add_type(world, &def);
    assert_null_id(bw_bullet_type_create(world, &def));
    assert_refused(world, BW_ERROR_CAPACITY, "max_bullet_types");

    static const float cloud[3 * 5000];
    const bw_layer huge = bw_layer_mesh(cloud, NULL, 0, 5000, 1.0);
    assert_null_id(bw_pattern_create(world, type, &huge, 1));
    assert_refused(world, BW_ERROR_CAPACITY, "max_definition_bytes");
    const bw_pattern_id pattern = add_pattern(world, type, NULL, 0);
    assert_null_id(bw_pattern_create(world, type, NULL, 0));
    assert_refused(world, BW_ERROR_CAPACITY, "max_patterns");

    add_box_mesh(world, v3(1, 1, 1));
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const bw_mesh_def mesh = {.positions = corners, .vertex_count = 3, .triangle_count = 1};
    assert_null_id(bw_mesh_create(world, &mesh));
    assert_refused(world, BW_ERROR_CAPACITY, "max_meshes");

    for (uint32_t i = 0; i <= BW_MAX_PARAMETERS; i++) {
        const char name[] = {(char)('a' + i / 10), (char)('0' + i % 10), 0};
        assert_int_equal(bw_parameter_create(world, name, 0).generation != 0,
                         i < BW_MAX_PARAMETERS);
    }
    assert_refused(world, BW_ERROR_CAPACITY, "parameter");
    fire(world, pattern);
}

static uint32_t event_total(bw_events events) {
    return events.hit_count + events.death_count + events.attack_end_count + events.volley_count +
           events.graze_count + events.explosion_count + events.break_count;
}

// Ten lanes, in each of which one step brings every kind of event.
static bw_events play_lanes(bw_world *world) {
    const bw_child child = bw_child_default(add_ring(world, 1), BW_TRIGGER_DEATH);
    bw_bullet_def def = bw_bullet_def_default();
    def.explosion.radius = 1.0f;
    def.children = &child;
    def.child_count = 1;
    const bw_layer ring = bw_layer_ring(1, 0.0, 20.0);
    const bw_pattern_id pattern = add_pattern(world, add_type(world, &def), &ring, 1);
    for (uint32_t lane = 0; lane < 10; lane++) {
        bw_target_def target = bw_target_def_default();
        target.shape = bw_shape_sphere(0.5f);
        target.health = 1.0f;
        target.graze_radius = 2.0f;
        target.transform = at(v3(5, 10 * lane + 1, 0));
        add_target_from(world, &target);
        target.transform = at(v3(15, 10 * lane, 0));
        add_target_from(world, &target);
        bw_fire_def fired = bw_fire_def_default();
        fired.transform = at(v3(0, 10 * lane, 0));
        fire_from(world, pattern, &fired);
        assert_ok(bw_attack_implode(world, fire_from(world, pattern, &fired)));
    }
    return step(world, 0.75);
}

static void small_event_arrays_change_nothing_but_the_missed_count(void **state) {
    bw_world *roomy = *state;
    const bw_events all = play_lanes(roomy);
    assert_int_equal(all.missed, 0);
    assert_int_equal(event_total(all), 90);
    for (uint32_t i = 0; i < 6; i++) {
        bw_world_def def = world_def(4096);
        uint32_t *const capacities[] = {&def.max_hit_events, &def.max_death_events,
                                        &def.max_other_events};
        *capacities[i % 3] = i / 3 * 4;
        bw_world *world = make_world_from(&def);
        const bw_events some = play_lanes(world);
        // Each target is hit once here, and its last hit always has room.
        assert_int_equal(some.hit_count, all.hit_count);
        assert_true(some.missed > 0 || i % 3 == 0);
        assert_refused(world, BW_ERROR_CAPACITY, "_events is");
        assert_int_equal(event_total(some) + some.missed, event_total(all));
        assert_int_equal(bw_world_hash(world), bw_world_hash(roomy));
        assert_int_equal(step(world, 0.0).missed, 0);
    }
}

static void more_contacts_than_one_batch_holds_are_all_resolved(void **state) {
    (void)state;
    bw_world_def def = world_def(2000);
    def.max_contacts = 7;
    def.max_hit_events = 2000;
    bw_world *world = make_world_from(&def);
    const bw_target_id target = add_target(world, bw_shape_sphere(5), v3(0, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0);
    fire(world, add_ring(world, 1000));
    for (uint32_t i = 0; i < 1000; i++) {
        shoot(world, type, v3(-10, 0, 0), v3(10, 0, 0));
    }
    assert_int_equal(step(world, 1.0).hit_count, 2000);
    assert_near(get_target(world, target).damage, 2000, 0);
}

static void child_attacks_past_their_capacity_are_counted(void **state) {
    (void)state;
    bw_world_def limited = world_def(100);
    limited.max_child_attacks = 4;
    bw_world *world = make_world_from(&limited);
    const bw_child child = bw_child_default(add_ring(world, 1), BW_TRIGGER_DEATH);
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.5;
    def.children = &child;
    def.child_count = 1;
    const bw_layer ring = bw_layer_ring(10, 1.0, 1.0);
    fire(world, add_pattern(world, add_type(world, &def), &ring, 1));
    const uint32_t fired = step(world, 1.0).volley_count;
    assert_in_range(fired, 4, 10);
    assert_int_equal(fired + bw_world_stats(world).refused, 10);
}

static void emitters_and_their_types_run_out_by_name_and_come_back(void **state) {
    (void)state;
    bw_world_def limited = world_def(100);
    limited.max_emitters = 2;
    limited.max_emitter_types = 1;
    bw_world *world = make_world_from(&limited);
    const bw_emitter_def def = gun(world, 1, 1);
    const bw_emitter_type_id type = add_emitter_type(world, &def);
    assert_null_id(bw_emitter_type_create(world, &def));
    assert_refused(world, BW_ERROR_CAPACITY, "max_emitter_types");

    const bw_fire_def from = bw_fire_def_default();
    const bw_shot shot = bw_shot_default();
    assert_id(bw_emitter_start(world, type, &from));
    assert_id(bw_bullet_shoot_after(world, def.bullet, &shot, 0.25));
    const uint64_t hash = bw_world_hash(world);
    assert_null_id(bw_emitter_start(world, type, &from));
    assert_refused(world, BW_ERROR_CAPACITY, "max_emitters");
    assert_null_id(bw_bullet_shoot_after(world, def.bullet, &shot, 0.25));
    assert_int_equal(bw_world_hash(world), hash);
    step(world, 0.5);
    assert_id(bw_emitter_start(world, type, &from));
    step(world, 1.25);
    assert_int_equal(bw_world_stats(world).bullets, 2 + 1 + 2);
}

static void a_volley_of_beams_that_does_not_fit_is_counted_and_the_next_is_fired(void **state) {
    (void)state;
    bw_world_def limited = world_def(8);
    limited.max_beams = 1;
    bw_world *world = make_world_from(&limited);
    bw_beam_def beam = bw_beam_def_default();
    beam.warning = 0.0;
    beam.duration = 1.5;
    bw_emitter_def def = bw_emitter_def_default();
    def.beam = &beam;
    def.count = 3;
    start(world, &def);
    assert_int_equal(step(world, 1.25).volley_count, 1);
    assert_int_equal(bw_world_stats(world).refused, 1);
    const event_log *log = play(world, 2.5, 10);
    assert_int_equal(log->volley_count, 1);
    assert_near(log->volleys[0].time, 0.75, 1e-6);
    assert_int_equal(bw_world_stats(world).beams, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_full_pool_refuses_by_default),
        WORLD_TEST(recycling_takes_the_oldest_of_any_type_or_tree),
        WORLD_TEST(recycling_goes_by_age_and_not_by_the_place_in_the_ring),
        WORLD_TEST(attacks_and_nodes_run_out_by_name_and_come_back),
        TEST_IN_WORLD(a_fragmented_pool_never_refuses_an_attack_that_fits),
        WORLD_TEST(default_capacities_hold_a_pool_full_of_ordinary_attacks),
        WORLD_TEST(many_types_with_few_bullets_each_fill_the_pool),
        TEST_IN_WORLD(a_full_pool_can_change_type_and_leave_its_trees),
        WORLD_TEST(targets_and_parts_run_out_by_name_and_come_back),
        WORLD_TEST(definitions_run_out_by_name),
        TEST_IN_WORLD(small_event_arrays_change_nothing_but_the_missed_count),
        WORLD_TEST(more_contacts_than_one_batch_holds_are_all_resolved),
        WORLD_TEST(child_attacks_past_their_capacity_are_counted),
        WORLD_TEST(emitters_and_their_types_run_out_by_name_and_come_back),
        WORLD_TEST(a_volley_of_beams_that_does_not_fit_is_counted_and_the_next_is_fired),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
