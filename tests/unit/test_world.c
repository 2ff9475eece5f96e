// A world's memory, clock, pauses, bounds and origin.
#include "support.h"

#include <stdlib.h>
#include <string.h>

static uint64_t play_a_little(bw_world *world) {
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(50, 0.0, 5.0);
    fire(world, add_pattern(world, type, &ring, 1));
    shoot(world, type, v3(0, 1, 0), v3(3, 0, 0));
    add_target(world, bw_shape_box(1, 4, 1), v3(2, 0, 0));
    assert_true(play(world, 1.0, 30)->hit_count > 1);
    return bw_world_hash(world);
}

static void memory_may_be_dirty_and_at_any_alignment(void **state) {
    (void)state;
    const bw_world_def def = world_def(100);
    const size_t size = bw_world_memory_size(&def);
    const uint64_t expected = play_a_little(make_world_from(&def));
    const size_t offsets[] = {0, 1, 2, 3, 7, 8, 17, 33, 63, 4095};
    const size_t guard = 64;
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        const unsigned char dirt = (unsigned char)(i * 255 / (COUNT_OF(offsets) - 1));
        unsigned char *block = test_malloc(offsets[i] + size + guard);
        memset(block, dirt, offsets[i] + size + guard);
        bw_world *world = bw_world_init(&def, block + offsets[i], size);
        assert_non_null(world);
        assert_int_equal(play_a_little(world), expected);
        for (size_t k = 0; k < offsets[i]; k++) {
            assert_int_equal(block[k], dirt);
        }
        for (size_t k = 0; k < guard; k++) {
            assert_int_equal(block[offsets[i] + size + k], dirt);
        }
        test_free(block);
    }
}

static void a_million_bullets_take_at_most_the_bytes_that_the_manual_gives(void **state) {
    (void)state;
    bw_world_def def = world_def(1u << 20);
    def.max_hit_events = 1;
    def.max_death_events = 1;
    def.max_other_events = 1;
    assert_in_range(bw_world_memory_size(&def), 1, (size_t)673 << 20);
    // With no room for every bullet to split or to be inside a target at once.
    def.max_attacks = def.max_bullets / 11;
    def.max_nodes = def.max_bullets / 4 * 5;
    def.max_passages = 65536;
    def.max_fading = 0;
    assert_in_range(bw_world_memory_size(&def), 1, (size_t)446 << 20);
}

static void remember_error(void *context, const bw_error *error) {
    *(bw_error *)context = *error;
}

static void too_little_memory_is_refused_with_a_reason(void **state) {
    (void)state;
    bw_error heard = {0};
    bw_world_def def = world_def(100);
    def.on_error = remember_error;
    def.error_context = &heard;
    const size_t size = bw_world_memory_size(&def);
    void *block = test_malloc(size);
    assert_null(bw_world_init(&def, block, size - 1));
    assert_non_null(strstr(heard.message, "size"));
    assert_null(bw_world_init(&def, NULL, size));
    assert_non_null(strstr(heard.message, "memory"));
    assert_null(bw_world_init(NULL, block, size));
    test_free(block);
}

static void assert_def_is_refused(const bw_world_def *def, const char *word) {
    bw_error error = {0};
    assert_int_equal(bw_world_def_check(def, &error), BW_ERROR_ARGUMENT);
    if (strstr(error.message, word) == NULL) {
        fail_msg("\"%s\" does not name %s", error.message, word);
    }
    assert_int_equal(bw_world_def_check(def, NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_memory_size(def), 0);
}

static void a_bad_def_is_refused_by_the_name_of_its_field(void **state) {
    (void)state;
    bw_world_def def = world_def(0);
    assert_def_is_refused(&def, "max_bullets");
    def = world_def((1u << 26) + 1);
    assert_def_is_refused(&def, "max_bullets");
    def = world_def(10);
    def.max_nodes = BW_AUTO - 1;
    assert_def_is_refused(&def, "max_nodes");
    def = world_def(10);
    def.when_full = 2;
    assert_def_is_refused(&def, "when_full");
    def = world_def(10);
    def.forward = v3(0, 0, 0);
    assert_def_is_refused(&def, "forward");
    def = world_def(10);
    def.up = def.forward;
    assert_def_is_refused(&def, "up");
    def = world_def(10);
    def.has_bounds = 1;
    def.bounds_min = v3(1, 0, 0);
    def.bounds_max = v3(-1, 1, 1);
    assert_def_is_refused(&def, "bounds");
}

static void a_simd_level_that_is_missing_is_refused(void **state) {
    (void)state;
    assert_true(bw_simd_is_available(BW_SIMD_SCALAR));
    bw_world_def def = world_def(10);
    def.simd = bw_simd_is_available(BW_SIMD_NEON) ? BW_SIMD_AVX2 : BW_SIMD_NEON;
    assert_int_equal(bw_world_def_check(&def, NULL), BW_ERROR_UNSUPPORTED);
}

static void the_def_reads_back_with_what_was_chosen(void **state) {
    const bw_world_def def = bw_world_get_def(*state);
    assert_int_equal(def.max_bullets, 4096);
    assert_in_range(def.max_nodes, 4096, BW_AUTO - 1);
    assert_in_range(def.max_attacks, 1, BW_AUTO - 1);
    assert_in_range(def.max_death_events, 1, BW_AUTO - 1);
    assert_int_not_equal(def.simd, BW_SIMD_BEST);
    assert_int_equal(bw_world_last_error(*state)->code, BW_OK);
    assert_int_equal(bw_version(),
                     BW_VERSION_MAJOR * 10000 + BW_VERSION_MINOR * 100 + BW_VERSION_PATCH);
}

static void the_clock_is_exact_at_common_frame_rates(void **state) {
    (void)state;
    const double rates[] = {24, 30, 50, 60, 90, 120, 144, 240};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        bw_world *world = make_world(1);
        play(world, 10.0, rates[i]);
        assert_near(bw_world_time(world), 10.0, 0.0);
    }
}

static void a_pause_moves_and_hits_nothing_and_leaves_no_trace(void **state) {
    (void)state;
    uint64_t hashes[2];
    for (uint32_t paused = 0; paused < 2; paused++) {
        bw_world *world = make_world(16);
        const bw_bullet_type_id type = add_plain_type(world, 0.5f);
        const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
        const bw_bullet_id flying = shoot(world, type, v3(0, 5, 0), v3(1, 0, 0));
        step(world, 0.25);
        shoot(world, type, v3(1.5, 0, 0), v3(-1, 0, 0));
        assert_ok(bw_target_move(world, target, at(v3(0, 0, 0.01))));
        for (uint32_t i = 0; i < 100 * paused; i++) {
            const bw_events events = step(world, 0.0);
            assert_int_equal(events.hit_count + events.death_count, 0);
        }
        assert_vec3(get_bullet(world, flying).position, 0.25, 5, 0, 0);
        assert_near(get_bullet(world, flying).age, 0.25, 0);
        assert_int_equal(step(world, 0.25).hit_count, 1);
        hashes[paused] = bw_world_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void the_time_scale_multiplies_dt(void **state) {
    bw_world *world = *state;
    const bw_bullet_id bullet = shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(8, 0, 0));
    assert_ok(bw_world_set_time_scale(world, 0.25));
    play(world, 1.0, 60);
    assert_ok(bw_world_set_time_scale(world, 0.0));
    play(world, 1.0, 60);
    assert_near(bw_world_time(world), 0.25, 1e-12);
    assert_vec3(get_bullet(world, bullet).position, 2, 0, 0, 1e-5);
}

static void changes_are_refused_between_begin_and_end(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(0, 9, 0));
    assert_ok(bw_bullet_kill(world, shoot(world, type, v3(0, 0, 0), v3(0, 0, 0))));
    assert_int_equal(bw_world_step_end(world), BW_ERROR_STATE);

    assert_ok(bw_world_step_begin(world, 1.0));
    const bw_shot shot = bw_shot_default();
    assert_null_id(bw_bullet_shoot(world, type, &shot));
    assert_refused(world, BW_ERROR_STATE, "step");
    assert_int_equal(bw_bullet_kill(world, bullet), BW_ERROR_STATE);
    assert_int_equal(bw_target_remove(world, target), BW_ERROR_STATE);
    assert_int_equal(bw_world_step(world, 1.0), BW_ERROR_STATE);
    assert_int_equal(bw_world_step_begin(world, 1.0), BW_ERROR_STATE);
    assert_int_equal(bw_set_begin(world, "late"), BW_ERROR_STATE);
    assert_true(bw_bullet_is_alive(world, bullet));
    assert_int_equal(bw_world_events(world).death_count, 0);
    assert_ok(bw_world_step_end(world));

    assert_int_equal(bw_world_events(world).death_count, 1);
    assert_vec3(get_bullet(world, bullet).position, 1, 0, 0, 1e-6);
}

static bw_world *make_bounded_world(void) {
    bw_world_def def = world_def(64);
    def.has_bounds = 1;
    def.bounds_min = v3(-10, -10, -10);
    def.bounds_max = v3(10, 10, 10);
    return make_world_from(&def);
}

static void bounds_cull_free_bullets_and_those_in_trees(void **state) {
    (void)state;
    bw_world *world = make_bounded_world();
    const bw_bullet_type_id type = add_plain_type(world, 3.0f);
    const bw_layer ring = bw_layer_ring(4, 0.0, 4.0);
    fire(world, add_pattern(world, type, &ring, 1));
    shoot(world, type, v3(0, 0, 0), v3(0, 0, -4));
    assert_int_equal(play(world, 2.0, 1)->death_count, 0);

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.death_count, 5);
    assert_int_equal(events.attack_end_count, 1);
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(events.deaths[i].cause, BW_DEATH_BOUNDS);
        assert_near(d3_length(widen(events.deaths[i].position)), 10, 1e-4);
        assert_near(events.deaths[i].time, 0.5, 1e-5);
    }
}

static void a_bullet_born_outside_may_fly_in_if_its_type_says_so(void **state) {
    (void)state;
    bw_world *world = make_bounded_world();
    bw_bullet_id bullets[3];
    bw_bullet_id leaves[3];
    for (uint32_t culling = 0; culling < 3; culling++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.culling = culling;
        const bw_bullet_type_id type = add_type(world, &def);
        const bw_layer ring = bw_layer_ring(1, -15.5, 1.0);
        bullets[culling] = shoot(world, type, v3(-15.5, 0, 0), v3(1, 0, 0));
        leaves[culling] = get_leaf(world, fire(world, add_pattern(world, type, &ring, 1)), 0);
    }
    const uint32_t last_second[] = {0, 25, 29};
    for (uint32_t second = 1; second < 30; second++) {
        step(world, 1.0);
        for (uint32_t i = 0; i < 3; i++) {
            assert_int_equal(bw_bullet_is_alive(world, bullets[i]), second <= last_second[i]);
            assert_int_equal(bw_bullet_is_alive(world, leaves[i]), second <= last_second[i]);
        }
    }
}

static void shifting_the_origin_moves_everything_alike(void **state) {
    (void)state;
    bw_world *world = make_bounded_world();
    const bw_bullet_type_id type = add_plain_type(world, 0);
    const bw_layer ring = bw_layer_ring(1, 0.0, 2.0);
    const bw_bullet_id leaf = get_leaf(world, fire(world, add_pattern(world, type, &ring, 1)), 0);
    const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(0, 4, 0));
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(6, 0, 0));
    step(world, 1.0);

    assert_ok(bw_world_shift_origin(world, v3(100, 0, 0)));
    assert_vec3(get_bullet(world, leaf).position, -98, 0, 0, 1e-5);
    assert_vec3(get_bullet(world, bullet).position, -100, 4, 0, 1e-5);
    assert_vec3(get_target(world, target).transform.position, -94, 0, 0, 1e-5);
    assert_int_equal(step(world, 1.0).death_count, 0);

    const bw_events events = step(world, 1.0);
    assert_int_equal(events.hit_count, 1);
    assert_vec3(events.hits[0].point, -95, 0, 0, 1e-4);
    assert_near(events.hits[0].time, 0.5, 1e-4);
    assert_false(bw_bullet_is_alive(world, bullet));
}

static uint64_t tick(void *context) {
    return *(uint64_t *)context += 1000;
}

static void stats_count_what_is_alive_and_what_the_step_did(void **state) {
    bw_world *world = *state;
    uint64_t now = 0;
    const bw_hooks hooks = {.clock = tick, .context = &now};
    assert_ok(bw_world_set_hooks(world, &hooks));
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(4, 50.0, 1.0);
    fire(world, add_pattern(world, type, &ring, 1));
    shoot(world, type, v3(0, 0, 0), v3(9, 0, 0));
    add_part(world, add_target(world, bw_shape_sphere(1), v3(5, 0, 0)), bw_shape_sphere(1),
             v3(1, 0, 0));
    step(world, 1.0);

    const bw_stats stats = bw_world_stats(world);
    assert_int_equal(stats.bullets, 4);
    assert_int_equal(stats.attacks, 1);
    assert_int_equal(stats.targets, 1);
    assert_int_equal(stats.parts, 1);
    assert_int_equal(stats.bullet_types, 1);
    assert_int_equal(stats.patterns, 1);
    assert_int_equal(stats.moved, 5);
    assert_in_range(stats.candidates, 1, 5);
    assert_int_equal(stats.contacts, 1);
    assert_true(stats.prepare_ns > 0 && stats.motion_ns > 0 && stats.resolve_ns > 0);
}

static void the_hash_tells_different_states_apart(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(4, 5.0, 1.0);
    uint64_t hashes[8];
    const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), v3(1, 0, 0));
    hashes[0] = bw_world_hash(world);
    assert_ok(bw_bullet_set_velocity(world, bullet, v3(1, 1e-6, 0)));
    hashes[1] = bw_world_hash(world);
    assert_ok(bw_bullet_set_position(world, bullet, v3(0, 0, 1e-6)));
    hashes[2] = bw_world_hash(world);
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(50, 0, 0));
    hashes[3] = bw_world_hash(world);
    assert_ok(bw_target_set_health(world, target, 5));
    hashes[4] = bw_world_hash(world);
    const bw_attack_id attack = fire(world, add_pattern(world, type, &ring, 1));
    hashes[5] = bw_world_hash(world);
    assert_ok(bw_attack_set_time_scale(world, attack, 2));
    hashes[6] = bw_world_hash(world);
    assert_ok(bw_bullet_kill(world, get_leaf(world, attack, 2)));
    hashes[7] = bw_world_hash(world);
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        for (size_t k = 0; k < i; k++) {
            assert_int_not_equal(hashes[i], hashes[k]);
        }
    }
}

static void axis_and_angle_give_a_right_handed_rotation(void **state) {
    (void)state;
    for (int i = -400; i <= 400; i++) {
        const double angle = i * 0.37;
        const bw_quat rotation = bw_quat_from_axis_angle(v3(0, 0, 7), angle);
        assert_dvec3(d3_rotate(rotation, d3(1, 0, 0)), d3(cos(angle), sin(angle), 0), 5e-7);
    }
    assert_near(bw_quat_from_axis_angle(v3(0, 0, 0), 1.0).w, 0, 0);
    assert_near(bw_quat_from_axis_angle(v3(0, 0, 1), (double)NAN).w, 0, 0);
}

static void shifting_the_origin_moves_what_waits_for_the_next_step(void **state) {
    (void)state;
    bw_world *world = make_world(8);
    const bw_pattern_id single = add_pattern(world, add_plain_type(world, 0), NULL, 0);
    const bw_attack_id attack = fire(world, single);
    assert_ok(bw_attack_move(world, attack, at(v3(0, 8, 0))));
    bw_fire_def from = bw_fire_def_default();
    from.transform = at(v3(0, 0, 5));
    assert_id(bw_attack_fire_after(world, single, &from, 0.0));
    assert_ok(bw_world_shift_origin(world, v3(100, 0, 0)));
    const bw_events events = step(world, 1.0);
    assert_int_equal(events.volley_count, 1);
    assert_vec3(events.volleys[0].transform.position, -100, 0, 5, 0);
    assert_vec3(get_bullet(world, get_leaf(world, attack, 0)).position, -100, 8, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(memory_may_be_dirty_and_at_any_alignment),
        WORLD_TEST(a_million_bullets_take_at_most_the_bytes_that_the_manual_gives),
        WORLD_TEST(too_little_memory_is_refused_with_a_reason),
        WORLD_TEST(a_bad_def_is_refused_by_the_name_of_its_field),
        WORLD_TEST(a_simd_level_that_is_missing_is_refused),
        TEST_IN_WORLD(the_def_reads_back_with_what_was_chosen),
        WORLD_TEST(the_clock_is_exact_at_common_frame_rates),
        WORLD_TEST(a_pause_moves_and_hits_nothing_and_leaves_no_trace),
        TEST_IN_WORLD(the_time_scale_multiplies_dt),
        TEST_IN_WORLD(changes_are_refused_between_begin_and_end),
        WORLD_TEST(bounds_cull_free_bullets_and_those_in_trees),
        WORLD_TEST(a_bullet_born_outside_may_fly_in_if_its_type_says_so),
        WORLD_TEST(shifting_the_origin_moves_everything_alike),
        TEST_IN_WORLD(stats_count_what_is_alive_and_what_the_step_did),
        TEST_IN_WORLD(the_hash_tells_different_states_apart),
        WORLD_TEST(axis_and_angle_give_a_right_handed_rotation),
        WORLD_TEST(shifting_the_origin_moves_what_waits_for_the_next_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
