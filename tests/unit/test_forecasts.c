// Forecasts at their edges, with values worked out by hand.
#include "digest.h"
#include "everything.h"
#include "support.h"

#include <string.h>

enum { ENEMY = 1, WALL = 2 };

static bw_path_point points[16];

static bw_forecast_def ahead(bw_world *world, double seconds) {
    static unsigned char memory[1 << 22];
    const size_t size = bw_forecast_memory_size(world);
    assert_in_range(size, 1, sizeof memory);
    // At the end of its array, so that a sanitizer sees any overrun.
    bw_forecast_def def = bw_forecast_def_default(memory + sizeof memory - size, size);
    def.seconds = seconds;
    return def;
}

static size_t trace(bw_world *world, bw_bullet_type_id type, const bw_shot *shot, double seconds) {
    const bw_forecast_def def = ahead(world, seconds);
    return bw_shot_forecast(world, &def, type, shot, points, COUNT_OF(points));
}

/// How many bullets will touch a sphere of radius 0.1.
static size_t count_touches(bw_world *world, bw_vec3 position, double seconds) {
    const bw_forecast_def def = ahead(world, seconds);
    const bw_filter all = bw_filter_default();
    const bw_forecast_shape shape = bw_forecast_shape_default(bw_shape_sphere(0.1f), position);
    return bw_bullets_forecast(world, &def, &all, &shape, NULL, 0);
}

/// Of all that a host can see without a step.
static uint64_t digest_of_views(bw_world *world) {
    static union {
        float instances[1 << 14][16];
        bw_debug_line lines[1 << 14];
        unsigned char snapshot[1 << 21];
    } seen;
    const bw_stats stats = bw_world_stats(world);
    uint64_t digest = digest_events(bw_world_restore_count(world), world);
    digest = digest_bytes(digest, &stats, sizeof stats);
    digest = digest_bytes(digest, bw_world_last_error(world), sizeof(bw_error));
    bw_view view = bw_view_default();
    for (int half = 0; half <= 2; half++) {
        view.interpolation = (float)half / 2;
        const size_t count =
            bw_world_write_instances(world, &view, seen.instances, COUNT_OF(seen.instances));
        assert_in_range(count, 0, COUNT_OF(seen.instances));
        digest = digest_bytes(digest, seen.instances, count * sizeof seen.instances[0]);
    }
    const size_t lines =
        bw_world_write_debug_lines(world, BW_DEBUG_ALL, seen.lines, COUNT_OF(seen.lines));
    assert_in_range(lines, 0, COUNT_OF(seen.lines));
    digest = digest_bytes(digest, seen.lines, lines * sizeof seen.lines[0]);
    return digest_bytes(digest, seen.snapshot,
                        bw_world_snapshot(world, seen.snapshot, sizeof seen.snapshot));
}

static void a_forecast_counts_as_no_restore_and_changes_nothing_that_is_seen(void **state) {
    (void)state;
    const bw_world_def def = everything_world_def();
    bw_world *world = make_world_from(&def);
    everything scene;
    assert_true(everything_begin(&scene, world));
    const bw_shot shot = {.velocity = {9, 3, 0}};
    for (uint32_t frame = 0; frame < 80; frame++) {
        if (frame % 2 == 0) {
            everything_act(&scene, world);
        } else {
            everything_step(&scene, world);
        }
        const uint64_t before = digest_of_views(world);
        (void)count_touches(world, v3(0, 0, 0), 0.2);
        assert_true(trace(world, scene.types[frame % SCENE_BULLET_TYPES], &shot, 0.2) >= 2);
        assert_int_equal(bw_world_restore_count(world), 0);
        assert_int_equal(digest_of_views(world), before);
    }
}

static void the_ids_of_a_load_can_still_be_asked_for_after_a_forecast(void **state) {
    (void)state;
    bw_world *const large = make_world(64);
    bw_world *const small = make_world(4);
    const bw_bullet_type_id type = add_plain_type(large, 0.1f);
    add_plain_type(small, 0.1f);
    add_target(large, bw_shape_plane(v3(-1, 0, 0)), v3(5, 0, 0));
    bw_bullet_id saved[3];
    for (int i = 0; i < 40; i++) {
        assert_ok(bw_bullet_kill(large, shoot(large, type, v3(0, 0, 0), v3(0, 0, 0))));
    }
    for (int i = 0; i < 3; i++) {
        saved[i] = shoot(large, type, v3(0, i, 0), v3(10, 0, 0));
    }
    step(large, 0.1);
    static unsigned char save[1 << 16];
    bw_load_report report;
    assert_ok(bw_world_load(small, save, bw_world_save(large, save, sizeof save), &report));
    assert_true(report.renumbered);
    assert_int_equal(count_touches(small, v3(3, 1, 0), 1), 1);
    for (int i = 0; i < 3; i++) {
        const bw_bullet_id loaded = bw_world_loaded_bullet(small, saved[i]);
        assert_vec3(get_bullet(small, loaded).position, 1, i, 0, 1e-6);
    }
}

static void a_path_has_a_point_where_a_waiting_shot_sets_off(void **state) {
    bw_change launch = bw_change_default(BW_TRIGGER_TIME);
    launch.at = 1;
    launch.effects.speed = 10;
    bw_bullet_def def = bw_bullet_def_default();
    def.changes = &launch;
    def.change_count = 1;
    const bw_shot shot = {.position = v3(1, 1, 0)};
    assert_int_equal(trace(*state, add_type(*state, &def), &shot, 2), 3);
    assert_near(points[1].time, 1, 1e-6);
    assert_vec3(points[1].position, 1, 1, 0, 1e-6);
    assert_vec3(points[1].velocity, 10, 0, 0, 1e-5);
}

static void a_shot_with_an_age_sets_off_in_the_past(void **state) {
    bw_world *world = *state;
    const bw_target_id wall = add_target_in(world, WALL, bw_shape_plane(v3(-1, 0, 0)), v3(5, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.stopped_by = WALL;
    def.bounce.count = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_shot shot = {.velocity = {10, 4, 0}, .age = 0.7f};
    for (int seconds = 0; seconds < 2; seconds++) {
        // It bounces at x = 4.9, after 0.49 s of its age.
        assert_int_equal(trace(world, type, &shot, seconds), 3);
        assert_near(points[0].time, -0.7, 1e-6);
        assert_vec3(points[0].position, 0, 0, 0, 0);
        assert_same_id(points[1].target, wall);
        assert_near(points[1].time, 0.49 - 0.7, 1e-5);
        assert_near(points[2].time, seconds, 1e-6);
        assert_vec3(points[2].position, 2.8 - 10 * seconds, 4 * (0.7 + seconds), 0, 1e-3);
    }
}

static void a_forecast_shorter_than_a_step_does_not_hurry_the_moves_of_targets(void **state) {
    bw_world *world = *state;
    const bw_target_id gate = add_target_in(world, WALL, bw_shape_box(0.2f, 1, 1), v3(1, 0, 0));
    step(world, 0.1);
    bw_bullet_def def = bw_bullet_def_default();
    def.stopped_by = WALL;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_shot shot = {.velocity = {30, 0, 0}};
    assert_id(bw_bullet_shoot(world, type, &shot));
    // The shot reaches the gate after 0.8/30 s, when that has risen by 0.48 and is still in the
    // way.
    assert_ok(bw_target_move(world, gate, bw_transform_at(1, 1.8f, 0)));
    assert_int_equal(count_touches(world, v3(1.4f, 0, 0), 1), 0);
    assert_int_equal(count_touches(world, v3(1.4f, 0, 0), 0.05), 0);
    assert_int_equal(trace(world, type, &shot, 0.05), 2);
    assert_same_id(points[1].target, gate);
    assert_near(points[1].time, 0.8 / 30, 1e-6);

    // Nothing is told of the rest of that step. A touch at x = 0.8 comes after 0.02 s.
    assert_int_equal(count_touches(world, v3(0.8f, 0, 0), 0.021), 1);
    assert_int_equal(count_touches(world, v3(0.8f, 0, 0), 0.019), 0);
    assert_int_equal(trace(world, type, &shot, 0.02), 2);
    assert_null_id(points[1].target);
    assert_near(points[1].time, 0.02, 1e-7);
    assert_vec3(points[1].position, 0.6, 0, 0, 1e-6);
}

static void a_shot_that_starts_inside_several_targets_has_a_point_for_each_hit(void **state) {
    bw_world *world = *state;
    for (int i = 0; i < 3; i++) {
        add_target_in(world, ENEMY, bw_shape_sphere(1), v3(0.1 * i, 0, 0));
    }
    const bw_shot shot = {.velocity = {10, 0, 0}};
    bw_bullet_def def = bw_bullet_def_default();
    for (def.pierce.count = 1; def.pierce.count <= 3; def.pierce.count++) {
        // One more hit than it can pierce ends it. The muzzle comes before the hits.
        const size_t hits = def.pierce.count < 3 ? def.pierce.count + 1 : 3;
        const bool lives = def.pierce.count == 3;
        const bw_bullet_type_id type = add_type(world, &def);
        assert_int_equal(trace(world, type, &shot, 1), 1 + hits + lives);
        assert_vec3(points[hits + lives].position, lives ? 10 : 0, 0, 0, 1e-5);
        assert_id(bw_bullet_shoot(world, type, &shot));
        const bw_events events = step(world, 1);
        assert_int_equal(events.hit_count, hits);
        for (size_t i = 0; i < hits; i++) {
            assert_same_id(points[1 + i].target, events.hits[i].target);
            assert_near(points[1 + i].time, 0, 1e-7);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_forecast_counts_as_no_restore_and_changes_nothing_that_is_seen),
        WORLD_TEST(the_ids_of_a_load_can_still_be_asked_for_after_a_forecast),
        TEST_IN_WORLD(a_path_has_a_point_where_a_waiting_shot_sets_off),
        TEST_IN_WORLD(a_shot_with_an_age_sets_off_in_the_past),
        TEST_IN_WORLD(a_forecast_shorter_than_a_step_does_not_hurry_the_moves_of_targets),
        TEST_IN_WORLD(a_shot_that_starts_inside_several_targets_has_a_point_for_each_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
