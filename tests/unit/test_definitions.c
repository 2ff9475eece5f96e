// Names, groups, parameters, replacement and sets.
#include "support.h"

#include <stdio.h>
#include <string.h>

static bw_bullet_type_id define_orb(bw_world *world, float radius) {
    bw_bullet_def def = bw_bullet_def_default();
    def.name = "orb";
    def.radius = radius;
    def.lifetime = 1.0;
    return add_type(world, &def);
}

static bw_pattern_id define_ring(bw_world *world, const char *name, bw_bullet_type_id type,
                                 uint32_t count, double speed) {
    const bw_layer ring = bw_layer_ring(count, 0.0, speed);
    bw_pattern_def def = bw_pattern_def_default();
    def.name = name;
    def.bullet = type;
    def.layers = &ring;
    def.layer_count = 1;
    const bw_pattern_id pattern = bw_pattern_define(world, &def);
    assert_id(pattern);
    return pattern;
}

static bw_mesh_id define_wall(bw_world *world, float x) {
    const float corners[] = {x, -9, -9, x, 9, -9, x, 0, 9};
    bw_mesh_def def = bw_mesh_def_default();
    def.name = "wall";
    def.positions = corners;
    def.vertex_count = 3;
    def.triangle_count = 1;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    assert_id(mesh);
    return mesh;
}

static void each_kind_has_its_own_names_which_are_copied(void **state) {
    bw_world *world = *state;
    char name[] = "orb";
    const bw_bullet_type_id type = define_orb(world, 0.5f);
    const bw_pattern_id pattern = define_ring(world, name, type, 3, 1.0);
    name[0] = 'x';
    assert_same_id(bw_bullet_type_find(world, "orb"), type);
    assert_same_id(bw_pattern_find(world, "orb"), pattern);
    assert_null_id(bw_pattern_find(world, name));
    assert_null_id(bw_pattern_find(world, "or"));
    assert_null_id(bw_pattern_find(world, NULL));
    assert_null_id(bw_mesh_find(world, "orb"));

    bw_pattern_info info;
    assert_ok(bw_pattern_get(world, pattern, 0, &info));
    assert_string_equal(info.name, "orb");
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(world, type, &def));
    assert_string_equal(def.name, "orb");
    assert_vec3(def.size, 0.5, 0.5, 0.5, 0);
    bw_bullet_type_id listed;
    assert_int_equal(bw_bullet_types_list(world, &listed, 1), 1);
    assert_same_id(listed, type);
}

static void a_name_may_be_as_long_as_the_limit_and_no_longer(void **state) {
    bw_world *world = *state;
    char name[BW_MAX_NAME + 2] = {0};
    memset(name, 'a', BW_MAX_NAME);
    bw_bullet_def def = bw_bullet_def_default();
    def.name = name;
    const bw_bullet_type_id type = add_type(world, &def);
    assert_same_id(bw_bullet_type_find(world, name), type);
    name[BW_MAX_NAME] = 'a';
    assert_null_id(bw_bullet_type_find(world, name));
    assert_null_id(bw_bullet_type_create(world, &def));
    assert_refused(world, BW_ERROR_ARGUMENT, "name");
}

static void groups_take_the_lowest_free_bit_until_there_is_none(void **state) {
    bw_world *world = *state;
    assert_int_equal(bw_group_find(world, "default"), BW_GROUP_DEFAULT);
    assert_int_equal(bw_group_find(world, "group 1"), 0);
    for (uint32_t bit = 1; bit < 32; bit++) {
        char name[32];
        (void)snprintf(name, sizeof name, "group %u", (unsigned)bit);
        assert_int_equal(bw_group_create(world, name), 1u << bit);
    }
    assert_int_equal(bw_group_create(world, "group 3"), 8);
    assert_int_equal(bw_group_create(world, "one more"), 0);
    assert_refused(world, BW_ERROR_CAPACITY, "group");
}

static void an_attack_keeps_the_parameter_that_it_was_fired_with(void **state) {
    bw_world *world = *state;
    const bw_parameter_id rank = bw_parameter_create(world, "rank", 1.0);
    assert_same_id(bw_parameter_create(world, "rank", 9.0), rank);
    assert_same_id(bw_parameter_find(world, "rank"), rank);
    assert_near(bw_parameter_get(world, rank), 1, 0);
    const bw_variation variations[] = {
        {.field = BW_FIELD_COUNT, .per_parameter = 2, .parameter = rank},
        {.field = BW_FIELD_SPEED, .per_parameter = 3, .parameter = rank}};
    bw_layer ring = bw_layer_ring(4, 0.0, 1.0);
    ring.variations = variations;
    ring.variation_count = 2;
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0), &ring, 1);

    const bw_attack_id easy = fire(world, pattern);
    assert_ok(bw_parameter_set(world, rank, 2.0));
    const bw_attack_id hard = fire(world, pattern);
    assert_ok(bw_parameter_set(world, rank, -50.0));
    assert_int_equal(get_attack(world, fire(world, pattern)).bullets, 1);
    step(world, 1.0);
    assert_int_equal(get_attack(world, easy).bullets, 6);
    assert_int_equal(get_attack(world, hard).bullets, 8);
    assert_vec3(get_bullet(world, get_leaf(world, easy, 3)).position, -4, 0, 0, 1e-5);
    assert_vec3(get_bullet(world, get_leaf(world, hard, 2)).position, 0, 7, 0, 1e-5);
}

static void bullets_in_flight_finish_as_the_version_they_began_with(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id orb = define_orb(world, 0.25f);
    const bw_pattern_id ring = define_ring(world, "ring", orb, 3, 2.0);
    const bw_attack_id old = fire(world, ring);
    const bw_bullet_id old_shot = shoot(world, orb, v3(0, 0, 0), v3(0, 0, 0));
    step(world, 0.25);

    assert_same_id(define_orb(world, 0.5f), orb);
    assert_near(get_bullet(world, get_leaf(world, fire(world, ring), 0)).radius, 0.5, 0);
    assert_same_id(define_ring(world, "ring", orb, 5, 8.0), ring);
    const bw_attack_id fresh = fire(world, ring);
    step(world, 0.25);
    assert_near(get_bullet(world, old_shot).radius, 0.25, 0);
    assert_near(get_bullet(world, get_leaf(world, old, 0)).radius, 0.25, 0);
    assert_vec3(get_bullet(world, get_leaf(world, old, 0)).position, 1, 0, 0, 1e-5);
    assert_vec3(get_bullet(world, get_leaf(world, fresh, 0)).position, 2, 0, 0, 1e-5);
    assert_int_equal(get_attack(world, fresh).bullets, 5);
    assert_int_equal(bw_world_stats(world).bullet_types, 2);
    assert_int_equal(bw_world_stats(world).patterns, 2);

    bw_filter filter = bw_filter_default();
    filter.type = orb;
    assert_int_equal(bw_bullets_find(world, &filter, NULL, NULL, 0), 12);
    play(world, 2.0, 4);
    assert_int_equal(bw_world_stats(world).bullet_types, 1);
    assert_int_equal(bw_world_stats(world).patterns, 1);
}

static void a_target_keeps_the_mesh_that_it_was_made_with(void **state) {
    bw_world *world = *state;
    const bw_mesh_id wall = define_wall(world, 2);
    const bw_target_id old = add_target(world, bw_shape_mesh(wall), v3(0, 0, 0));
    assert_same_id(define_wall(world, 7), wall);
    add_target(world, bw_shape_mesh(wall), v3(0, 0, 0));
    const bw_cast cast = bw_cast_default(v3(0, 0, 0), v3(10, 0, 0));
    bw_cast_hit hit;
    assert_ok(bw_world_cast(world, &cast, &hit));
    assert_near(hit.fraction, 0.2, 1e-6);
    assert_int_equal(bw_world_stats(world).meshes, 2);

    assert_ok(bw_target_remove(world, old));
    assert_ok(bw_world_cast(world, &cast, &hit));
    assert_near(hit.fraction, 0.7, 1e-6);
    step(world, 0.1);
    assert_int_equal(bw_world_stats(world).meshes, 1);
}

static void a_cancelled_set_leaves_the_world_as_it_was(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id orb = define_orb(world, 0.25f);
    const bw_stats before = bw_world_stats(world);
    const uint64_t hash = bw_world_hash(world);

    assert_ok(bw_set_begin(world, "level"));
    const bw_pattern_id ring = define_ring(world, "ring", define_orb(world, 0.5f), 3, 1.0);
    assert_same_id(bw_pattern_find(world, "ring"), ring);
    define_wall(world, 1);
    assert_int_equal(bw_group_create(world, "walls"), 2);
    assert_id(bw_parameter_create(world, "rank", 1.0));
    assert_int_equal(bw_world_step(world, 0.1), BW_ERROR_STATE);
    assert_int_equal(bw_set_begin(world, "another"), BW_ERROR_STATE);
    assert_ok(bw_set_cancel(world));

    assert_int_equal(bw_world_hash(world), hash);
    assert_int_equal(bw_world_stats(world).definition_bytes, before.definition_bytes);
    assert_null_id(bw_pattern_find(world, "ring"));
    assert_null_id(bw_mesh_find(world, "wall"));
    assert_null_id(bw_parameter_find(world, "rank"));
    assert_int_equal(bw_group_find(world, "walls"), 0);
    assert_near(get_bullet(world, shoot(world, orb, v3(0, 0, 0), v3(0, 0, 0))).radius, 0.25, 0);
    assert_int_equal(bw_set_cancel(world), BW_ERROR_STATE);
    assert_int_equal(bw_set_commit(world), BW_ERROR_STATE);
}

static void a_name_that_is_declared_and_never_created_cancels_the_set(void **state) {
    bw_world *world = *state;
    assert_ok(bw_set_begin(world, "level"));
    define_orb(world, 0.5f);
    assert_id(bw_pattern_declare(world, "ghost"));
    const bw_result result = bw_set_commit(world);
    assert_int_not_equal(result, BW_OK);
    assert_refused(world, result, "ghost");
    assert_null_id(bw_bullet_type_find(world, "orb"));
    assert_int_equal(bw_world_stats(world).definition_bytes, 0);
    step(world, 0.1);
}

static void a_reloaded_set_drops_what_it_no_longer_defines(void **state) {
    bw_world *world = *state;
    assert_ok(bw_set_begin(world, "level"));
    const bw_pattern_id kept = define_ring(world, "kept", define_orb(world, 0.5f), 3, 1.0);
    const bw_pattern_id gone = define_ring(world, "gone", bw_bullet_type_find(world, "orb"), 3, 1);
    assert_ok(bw_set_commit(world));
    const bw_pattern_id outside = define_ring(world, "outside", add_plain_type(world, 0), 1, 1.0);
    const bw_attack_id attack = fire(world, gone);

    assert_ok(bw_set_begin(world, "level"));
    assert_same_id(define_ring(world, "kept", define_orb(world, 0.5f), 4, 1.0), kept);
    assert_ok(bw_set_commit(world));
    const bw_fire_def def = bw_fire_def_default();
    assert_null_id(bw_attack_fire(world, gone, &def));
    assert_refused(world, BW_ERROR_STALE_ID, "pattern");
    assert_same_id(bw_pattern_find(world, "outside"), outside);
    step(world, 0.5);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, 0.5, 0, 0, 1e-5);
}

static void a_removed_set_is_freed_when_its_last_bullet_ends(void **state) {
    bw_world *world = *state;
    assert_ok(bw_set_begin(world, "level"));
    const bw_bullet_type_id orb = define_orb(world, 0.5f);
    const bw_pattern_id ring = define_ring(world, "ring", orb, 3, 1.0);
    assert_int_equal(bw_group_create(world, "walls"), 2);
    assert_ok(bw_set_commit(world));
    const bw_pattern_id orphan = define_ring(world, NULL, orb, 3, 1.0);
    fire(world, ring);

    assert_ok(bw_set_remove(world, "level"));
    const bw_shot shot = bw_shot_default();
    const bw_fire_def fired = bw_fire_def_default();
    assert_null_id(bw_bullet_shoot(world, orb, &shot));
    assert_null_id(bw_attack_fire(world, orphan, &fired));
    assert_refused(world, BW_ERROR_STALE_ID, "bullet");
    assert_null_id(bw_bullet_type_find(world, "orb"));
    assert_int_equal(bw_group_find(world, "walls"), 2);
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(world, orb, &def));

    const event_log *log = play(world, 2.0, 4);
    assert_int_equal(log->death_count, 3);
    assert_same_id(log->deaths[0].type, orb);
    assert_int_equal(bw_bullet_type_get(world, orb, &def), BW_ERROR_STALE_ID);
    assert_int_equal(bw_world_stats(world).bullet_types, 0);
    assert_int_equal(bw_world_stats(world).patterns, 1);
}

static void a_thousand_reloads_in_play_leak_nothing(void **state) {
    bw_world *world = *state;
    for (uint32_t i = 0; i < 1000; i++) {
        assert_ok(bw_set_begin(world, "level"));
        const bw_bullet_type_id orb = define_orb(world, 0.5f);
        const bw_pattern_id ring = define_ring(world, "ring", orb, 1 + i * 7 % 100, 1.0);
        define_ring(world, NULL, orb, 3, 1.0);
        const bw_mesh_id wall = define_wall(world, 50);
        if (i % 10 == 5) {
            assert_ok(bw_set_cancel(world));
            continue;
        }
        assert_ok(bw_set_commit(world));
        const bw_target_id target = add_target(world, bw_shape_mesh(wall), v3(0, 0, 0));
        fire(world, ring);
        shoot(world, orb, v3(0, 0, 0), v3(1, 0, 0));
        step(world, 0.3);
        assert_ok(bw_target_remove(world, target));
    }
    assert_ok(bw_set_remove(world, "level"));
    play(world, 2.0, 4);
    const bw_stats stats = bw_world_stats(world);
    assert_int_equal(stats.bullet_types + stats.patterns + stats.meshes, 0);
    assert_int_equal(stats.definition_bytes, 0);
}

static void only_an_open_set_can_declare_what_does_not_exist(void **state) {
    (void)state;
    bw_world *world = make_world(8);
    assert_null_id(bw_pattern_declare(world, "burst"));
    assert_refused(world, BW_ERROR_STATE, "no set is open");
    bw_pattern_def def = bw_pattern_def_default();
    def.name = "burst";
    def.bullet = add_plain_type(world, 0);
    const bw_pattern_id defined = bw_pattern_define(world, &def);
    const bw_pattern_id declared = bw_pattern_declare(world, "burst");
    assert_id(declared);
    assert_same_id(declared, defined);
    assert_int_equal(bw_set_remove(world, "level"), BW_ERROR_ARGUMENT);
    assert_refused(world, BW_ERROR_ARGUMENT, "level");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(each_kind_has_its_own_names_which_are_copied),
        TEST_IN_WORLD(a_name_may_be_as_long_as_the_limit_and_no_longer),
        TEST_IN_WORLD(groups_take_the_lowest_free_bit_until_there_is_none),
        TEST_IN_WORLD(an_attack_keeps_the_parameter_that_it_was_fired_with),
        TEST_IN_WORLD(bullets_in_flight_finish_as_the_version_they_began_with),
        TEST_IN_WORLD(a_target_keeps_the_mesh_that_it_was_made_with),
        TEST_IN_WORLD(a_cancelled_set_leaves_the_world_as_it_was),
        TEST_IN_WORLD(a_name_that_is_declared_and_never_created_cancels_the_set),
        TEST_IN_WORLD(a_reloaded_set_drops_what_it_no_longer_defines),
        TEST_IN_WORLD(a_removed_set_is_freed_when_its_last_bullet_ends),
        TEST_IN_WORLD(a_thousand_reloads_in_play_leak_nothing),
        WORLD_TEST(only_an_open_set_can_declare_what_does_not_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
