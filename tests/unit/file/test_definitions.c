// Each key of a bullet or a layer means what docs/files.md says, in the units that it says.
#include "reading.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180.0)

static bw_bullet_def type_named(bw_world *world, const char *name) {
    bw_bullet_def def;
    assert_ok(bw_bullet_type_get(world, bw_bullet_type_find(world, name), &def));
    return def;
}

static void a_bullet_with_no_keys_has_the_documented_defaults(void **state) {
    (void)state;
    const bw_bullet_def orb = type_named(start_text(VERSION "bullets:\n  orb:\n").world, "orb");
    assert_true(orb.radius == 0.1F && orb.lifetime == 30.0 && orb.damage == 1.0F);
    assert_true(orb.hurts == BW_GROUP_ALL && orb.stopped_by == 0);
    assert_true(orb.pierce.count == 0 && orb.bounce.count == 0);
    assert_vec3(orb.size, 0.1, 0.1, 0.1, 1e-7);
}

static void keys_of_impacts(void **state) {
    (void)state;
    bw_world *world =
        start_text(VERSION "bullets:\n"
                           "  a:\n"
                           "    damage: 7\n"
                           "    lifetime: forever\n"
                           "    hurts: [x, default]\n"
                           "    stopped_by: y\n"
                           "    culling: after_entry\n"
                           "    sticks: true\n"
                           "    pierce: {count: 2, keep: 0.5, delay: 3, by_part: yes}\n"
                           "    bounce: {count: 4, keep: 0.25, scatter: 90, friction: 5}\n"
                           "    explosion: {radius: 6, damage: 8, edge: 1, on_impact: no}\n"
                           "  b: {pierce: 3, bounce: 1000000, hurts: []}\n")
            .world;
    const bw_bullet_def a = type_named(world, "a");
    assert_true(a.damage == 7 && a.lifetime >= BW_FOREVER && a.sticks);
    assert_int_equal(a.culling, BW_CULL_AFTER_ENTRY);
    assert_int_equal(a.hurts, bw_group_find(world, "x") | BW_GROUP_DEFAULT);
    assert_int_equal(a.stopped_by, bw_group_find(world, "y"));
    assert_true(a.pierce.count == 2 && a.pierce.keep == 0.5F && a.pierce.delay == 3);
    assert_true(a.pierce.by_part);
    assert_true(a.bounce.count == 4 && a.bounce.keep == 0.25F && a.bounce.friction == 5);
    assert_near(a.bounce.scatter, 90 * DEGREE, 1e-6);
    assert_true(a.explosion.radius == 6 && a.explosion.damage == 8 && a.explosion.edge == 1);
    assert_true(!a.explosion.on_impact && a.explosion.on_lifetime);
    const bw_bullet_def b = type_named(world, "b");
    assert_true(b.pierce.count == 3 && b.bounce.count == BW_UNLIMITED && b.hurts == 0);
}

static void keys_of_motion_and_children(void **state) {
    (void)state;
    bw_world *world =
        start_text(VERSION
                   "bullets:\n"
                   "  a:\n"
                   "    {acceleration: [1, 2], drag: 3, thrust: -4, min_speed: 5, max_speed: 6,\n"
                   "     turn: 30, homing: {turn: 60, groups: [x], range: 7}, children: [\n"
                   "       {pattern: p, delay: 40, every: 2},\n"
                   "       {pattern: p, trigger: hit, heading: target, groups: [y]}]}\n"
                   "patterns: {p: {bullet: a}}\n")
            .world;
    const bw_bullet_def a = type_named(world, "a");
    assert_vec3(a.acceleration, 1, 2, 0, 0);
    assert_true(a.drag == 3 && a.steering.thrust == -4 && a.steering.homing_range == 7);
    assert_true(a.steering.min_speed == 5 && a.steering.max_speed == 6);
    assert_near(a.steering.turn, 30 * DEGREE, 1e-6);
    assert_near(a.steering.homing, 60 * DEGREE, 1e-6);
    assert_int_equal(a.steering.homing_groups, bw_group_find(world, "x"));
    const bw_child *child = a.children;
    assert_int_equal(a.child_count, 2);
    assert_same_id(child->pattern, bw_pattern_find(world, "p"));
    assert_true(child->delay == 40 && child->every == 2 && child->count == BW_UNLIMITED);
    assert_true(child[1].trigger == BW_TRIGGER_HIT && child[1].heading == BW_HEADING_TARGET);
    assert_int_equal(child[1].groups, bw_group_find(world, "y"));
}

static void keys_for_the_host(void **state) {
    (void)state;
    const show playing = start_text(
        VERSION "bullets:\n"
                "  a: {size: [3, 2], radius: 1, facing: camera, stretch: 0.5, trail: 4,\n"
                "      color: '#ff5a8c', user_data: 1e12,\n"
                "      user: {sprite: rice, frames: [1, .5, 'a\"b', {loop: true}]}}\n"
                "  b: {size: 2, color: '#1238'}\n");
    const bw_bullet_def a = type_named(playing.world, "a");
    assert_vec3(a.size, 3, 2, 1, 0);
    assert_true(a.facing == BW_FACING_CAMERA && a.stretch == 0.5F && a.trail == 4);
    assert_true(a.color == 0xFF5A8CFF && a.user_data == 1000000000000);
    assert_vec3(type_named(playing.world, "b").size, 2, 2, 2, 0);
    assert_int_equal(bw_file_find_bullet(playing.file, "b")->color, 0x11223388);
    assert_string_equal(bw_file_name(playing.file, BW_FILE_BULLETS, 1), "b");
    assert_string_equal(bw_file_user_value(playing.file, "a", "sprite"), "rice");
    assert_string_equal(bw_file_user_value(playing.file, "a", "frames"),
                        "[1,\".5\",\"a\\\"b\",{\"loop\":true}]");
    assert_null(bw_file_user_value(playing.file, "b", "sprite"));
}

/// One bullet, a length of 1 along X.
#define ARM ", ring: {count: 1, radius: 1}"
#define CORNER ", linear: {paths: [start: [1, 1, 1]]}"

/// After two seconds, `layers` have `count` bullets, and the last lies at `last`.
static const struct {
    const char *layers;
    size_t count;
    double last[3];
} shapes[] = {
    {"rotate: {angle: 30, speed: 20, accel: 10}" ARM, 1, {0, 1, 0}},
    {"rotate: {axis: [0, 5, 0], angle: 90}" ARM, 1, {0, 0, -1}},
    {"rotate: {speed: 45, ease: {speed: 135, time: 2}}" ARM, 1, {-1, 0, 0}},
    {"rotate: {wave: {amplitude: 180, period: 2, phase: 30}}" ARM, 1, {0, 1, 0}},
    {"rotate: {keys: [{time: 0, value: 0}, {time: 4, value: 360, ease: in}]}" ARM, 1, {0, 1, 0}},
    {"rotate: {angle: {base: 30, per_parameter: {rank: 20}}}" ARM, 1, {0, 1, 0}},
    {"scale: {speed: 1}" CORNER, 1, {3, 3, 3}},
    {"scale: {factor: [2, 3], speed: [1, 0], accel: [0, 1]}" CORNER, 1, {4, 5, 1}},
    {"scale: {keys: [{time: 0, value: 4}]}" CORNER, 1, {4, 4, 4}},
    {"linear: {paths: [{}, {start: [1, 0], direction: [0, 2]}], distance: 1, speed: 1}",
     2,
     {1, 6, 0}},
    {"ring: {count: 4, radius: 1, speed: 1}" ARM, 4, {0, -4, 0}},
    {"ring: {count: {base: 1, per_parameter: {rank: 1}}, radius: 1}", 4, {0, -1, 0}},
    {"ring: {count: 1, speed: 1, wait: 0.5}", 1, {1.5, 0, 0}},
    {"ring: {count: 1, speed: 1, loop: 1.25}", 1, {0.75, 0, 0}},
    {"ring: {count: 2, speed: 1, ramp: [1, 3]}", 2, {-6, 0, 0}},
    {"ring: {count: 2, radius: 1, active: [2]}", 2, {-1, 0, 0}},
    {"ring: {count: 2, active: [1, 2]}", 0, {0}},
    {"arc: {count: 3, spread: 180, speed: 1}", 3, {0, 2, 0}},
    {"arc: {count: 1, spread: 90, speed: 1}", 1, {2, 0, 0}},
    {"spiral: {count: 4, spread: 270, radius: 2}", 4, {0, -2, 0}},
    {"cone: {count: 2, spread: 60, radius: 2}", 2, {1.7320508, -1, 0}},
    {"sphere: {count: 7}", 7, {0, 0, 0}},
    {"line: {count: 3, length: 4}", 3, {0, 2, 0}},
    {"line: {count: 3, axis: [0, 0, 1], speed: 1}", 3, {0, 0, 1}},
    {"grid: {cells: [2, 3], spacing: 2}", 6, {1, 2, 0}},
    {"polygon: {sides: 4, count: 8, radius: 2}", 8, {1, -1, 0}},
    {"jitter: {offset: [5, 5], spread: 90, strength: 0}" ARM, 1, {1, 0, 0}},
};

static bw_world *two_seconds_of(const char *pattern) {
    const show playing = start_text(text_of(VERSION "parameters: {rank: 3}\n"
                                                    "bullets: {orb: {}, big: {radius: 2}}\n"
                                                    "patterns: {p: {bullet: orb, %s}}",
                                            pattern));
    run(playing, 2.0);
    return playing.world;
}

static void layers_place_their_bullets(void **state) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        bw_bullet_state bullets[8];
        const double *last = shapes[i].last;
        const size_t count = shapes[i].count;
        bw_world *world = two_seconds_of(text_of("layers: [%s]", shapes[i].layers));
        assert_int_equal(list_bullets(world, bullets, 8), count);
        if (count > 0) {
            check_point(widen(bullets[count - 1].position), d3(last[0], last[1], last[2]), 1e-5,
                        shapes[i].layers, __FILE__, __LINE__);
        }
        free_readings(state);
    }
}

static void layers_and_forks_choose_and_resize_bullets(void **state) {
    (void)state;
    bw_bullet_state bullets[2];
    list_bullets(two_seconds_of("layers: [ring: {count: 2, bullets: [big, orb]}]"), bullets, 2);
    assert_true(bullets[0].radius == 2.0F && bullets[1].radius == 0.1F);
    list_bullets(two_seconds_of("layers: [scale: {speed: 1, resize: true}]"), bullets, 2);
    assert_near(bullets[0].radius, 0.3, 1e-6);

    bw_world *world =
        two_seconds_of("fork: [bullet: big, {release: 1, layers: [ring: {count: 1, accel: 2}]}]");
    assert_int_equal(list_bullets(world, bullets, 2), 2);
    assert_true(bullets[0].radius == 2.0F && bullets[1].radius == 0.1F);
    assert_vec3(bullets[1].position, 3, 0, 0, 1e-2);
    assert_null_id(bullets[1].attack);
}

static void scatter_and_jitter_stay_within_their_ranges(void **state) {
    (void)state;
    bw_bullet_state bullets[100];
    list_bullets(
        two_seconds_of("layers: [line: {count: 100}, ring: {count: 1, radius: 4, scatter: 0.5},"
                       "jitter: {offset: [0, 3]}]"),
        bullets, 100);
    float widest_x = 0.0F;
    float widest_y = 0.0F;
    for (size_t i = 0; i < 100; i++) {
        widest_x = fmaxf(widest_x, fabsf(bullets[i].position.x - 4.0F));
        widest_y = fmaxf(widest_y, fabsf(bullets[i].position.y));
    }
    assert_near(widest_x, 1.8, 0.2);
    assert_near(widest_y, 2.7, 0.3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FILE_TEST(a_bullet_with_no_keys_has_the_documented_defaults),
        FILE_TEST(keys_of_impacts),
        FILE_TEST(keys_of_motion_and_children),
        FILE_TEST(keys_for_the_host),
        FILE_TEST(layers_place_their_bullets),
        FILE_TEST(layers_and_forks_choose_and_resize_bullets),
        FILE_TEST(scatter_and_jitter_stay_within_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
