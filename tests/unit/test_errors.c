// Bad calls are refused with a message that names what is wrong, and change nothing.
#include "support.h"

#include <string.h>

// A world with one of everything, which counts the refusals that its callback hears.
static struct {
    bw_world *world;
    bw_bullet_type_id type;
    bw_pattern_id pattern;
    bw_bullet_id bullet;
    bw_attack_id attack;
    bw_target_id target;
    bw_part_id part;
    uint64_t hash;
    bw_stats stats;
    uint32_t heard;
} scene;

static const float hostile[] = {NAN, INFINITY, -INFINITY, 2e9f};

static void hear(void *context, const bw_error *error) {
    (void)context;
    scene.heard += error->code != BW_OK;
}

static bw_world *make_scene(void) {
    bw_world_def def = world_def(64);
    def.on_error = hear;
    bw_world *world = make_world_from(&def);
    const bw_layer ring = bw_layer_ring(3, 5.0, 1.0);
    scene.world = world;
    scene.type = add_plain_type(world, 0.1f);
    scene.pattern = add_pattern(world, scene.type, &ring, 1);
    scene.bullet = shoot(world, scene.type, v3(9, 9, 9), v3(1, 0, 0));
    scene.attack = fire(world, scene.pattern);
    scene.target = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    scene.part = add_part(world, scene.target, bw_shape_sphere(1), v3(1, 0, 0));
    step(world, 0.1);
    scene.hash = bw_world_hash(world);
    scene.stats = bw_world_stats(world);
    scene.heard = 0;
    return world;
}

static void check_refusal(bool refused, bw_result code, const char *word, int line) {
    const bw_stats stats = bw_world_stats(scene.world);
    _assert_true(refused, "the call is refused", __FILE__, line);
    check_refused(scene.world, code, word, __FILE__, line);
    _assert_int_equal(scene.heard, 1, __FILE__, line);
    _assert_int_equal(bw_world_hash(scene.world), scene.hash, __FILE__, line);
    _assert_memory_equal(&stats, &scene.stats, sizeof stats, __FILE__, line);
    scene.heard = 0;
}

#define BAD_CALL(call, word)                                                                       \
    check_refusal((call) == BW_ERROR_ARGUMENT, BW_ERROR_ARGUMENT, word, __LINE__)
#define BAD_CREATE(call, word)                                                                     \
    check_refusal((call).generation == 0, BW_ERROR_ARGUMENT, word, __LINE__)
#define STALE_CALL(call, word)                                                                     \
    check_refusal((call) == BW_ERROR_STALE_ID, BW_ERROR_STALE_ID, word, __LINE__)
#define STALE_CREATE(call, word)                                                                   \
    check_refusal((call).generation == 0, BW_ERROR_STALE_ID, word, __LINE__)

// With `field` of a copy of `good` set to `value`, the `create` that takes `def` is refused.
#define BAD_FIELD(create, field, value, word)                                                      \
    (def = good, def.field = (value), BAD_CREATE(create, word))

static void numbers_that_are_not_finite_or_too_large_are_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    for (size_t i = 0; i < COUNT_OF(hostile); i++) {
        const bw_vec3 bad = {0, hostile[i], 0};
        const bw_filter filter = bw_filter_default();
        const bw_cast cast = bw_cast_default(bad, v3(0, 0, 0));
        bw_cast_hit hit;
        BAD_CALL(bw_world_step(world, (double)hostile[i]), "dt");
        BAD_CALL(bw_world_step_begin(world, (double)hostile[i]), "dt");
        BAD_CALL(bw_world_set_time_scale(world, (double)hostile[i]), "scale");
        BAD_CALL(bw_world_shift_origin(world, bad), "origin");
        BAD_CALL(bw_bullet_set_position(world, scene.bullet, bad), "position");
        BAD_CALL(bw_bullet_set_velocity(world, scene.bullet, bad), "velocity");
        BAD_CALL(bw_attack_move(world, scene.attack, at(bad)), "transform");
        BAD_CALL(bw_attack_attach(world, scene.attack, scene.target, scene.part, at(bad)),
                 "offset");
        BAD_CALL(bw_attack_set_time_scale(world, scene.attack, (double)hostile[i]), "scale");
        BAD_CALL(bw_target_move(world, scene.target, at(bad)), "transform");
        BAD_CALL(bw_target_teleport(world, scene.target, at(bad)), "transform");
        BAD_CALL(bw_part_move(world, scene.part, at(bad)), "transform");
        BAD_CALL(bw_world_cast(world, &cast, &hit), "from");
        BAD_CREATE(bw_bullets_nearest(world, &filter, bad), "point");
        BAD_CREATE(bw_parameter_create(world, "rank", (double)hostile[i]), "value");
    }
    BAD_CALL(bw_world_step(world, -0.25), "-0.25");
    BAD_CALL(bw_world_step(world, 3601), "3601");
    BAD_CALL(bw_target_set_health(world, scene.target, NAN), "health");
    BAD_CALL(bw_part_set_health(world, scene.part, NAN), "health");
    BAD_CALL(bw_target_move(world, scene.target, (bw_transform){0}), "rotation");
}

static void null_pointers_are_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const bw_cast cast = bw_cast_default(v3(0, 0, 0), v3(1, 0, 0));
    bw_cast_hit hit;
    BAD_CREATE(bw_bullet_type_create(world, NULL), "def");
    BAD_CREATE(bw_pattern_define(world, NULL), "def");
    BAD_CREATE(bw_pattern_create(world, scene.type, NULL, 2), "layers");
    BAD_CREATE(bw_mesh_create(world, NULL), "def");
    BAD_CREATE(bw_target_create(world, NULL), "def");
    BAD_CREATE(bw_part_create(world, scene.target, NULL), "def");
    BAD_CREATE(bw_attack_fire(world, scene.pattern, NULL), "def");
    BAD_CREATE(bw_bullet_shoot(world, scene.type, NULL), "shot");
    BAD_CREATE(bw_parameter_create(world, NULL, 1.0), "name");
    BAD_CALL(bw_bullets_shoot(world, scene.type, NULL, 1, NULL), "shot");
    BAD_CALL(bw_bullet_get(world, scene.bullet, NULL), "state");
    BAD_CALL(bw_attack_get(world, scene.attack, NULL), "state");
    BAD_CALL(bw_target_get(world, scene.target, NULL), "state");
    BAD_CALL(bw_part_get(world, scene.part, NULL), "state");
    BAD_CALL(bw_pattern_get(world, scene.pattern, 0, NULL), "info");
    BAD_CALL(bw_bullet_type_get(world, scene.type, NULL), "def");
    BAD_CALL(bw_targets_move(world, &scene.target, 1, NULL, 0, NULL, 0), "positions");
    BAD_CALL(bw_world_cast(world, NULL, &hit), "cast");
    BAD_CALL(bw_world_cast(world, &cast, NULL), "hit");
    BAD_CALL(bw_set_begin(world, NULL), "name");
    BAD_CALL(bw_set_remove(world, NULL), "name");
    check_refusal(bw_bullets_cancel(world, NULL) == 0, BW_ERROR_ARGUMENT, "filter", __LINE__);
    check_refusal(bw_group_create(world, NULL) == 0, BW_ERROR_ARGUMENT, "name", __LINE__);
}

static void a_null_world_is_refused_by_every_kind_of_call(void **state) {
    (void)state;
    make_scene();
    const bw_shot shot = bw_shot_default();
    const bw_fire_def fired = bw_fire_def_default();
    const bw_bullet_def type = bw_bullet_def_default();
    const bw_filter filter = bw_filter_default();
    assert_int_equal(bw_world_step(NULL, 0.1), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_step_end(NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_bullet_kill(NULL, scene.bullet), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_attack_implode(NULL, scene.attack), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_target_remove(NULL, scene.target), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_set_commit(NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_world_set_hooks(NULL, NULL), BW_ERROR_ARGUMENT);
    assert_null_id(bw_bullet_shoot(NULL, scene.type, &shot));
    assert_null_id(bw_attack_fire(NULL, scene.pattern, &fired));
    assert_null_id(bw_bullet_type_create(NULL, &type));
    assert_null_id(bw_bullet_type_find(NULL, "orb"));
    assert_false(bw_bullet_is_alive(NULL, scene.bullet));
    assert_false(bw_attack_is_alive(NULL, scene.attack));
    assert_false(bw_target_is_alive(NULL, scene.target));
    assert_int_equal(bw_bullets_cancel(NULL, &filter), 0);
    assert_int_equal(bw_targets_list(NULL, NULL, 0), 0);
    assert_int_equal(bw_bullet_types_list(NULL, NULL, 0), 0);
    assert_int_equal(bw_group_find(NULL, "default"), 0);
    assert_int_equal(bw_world_write_instances(NULL, NULL, NULL, 0), 0);
    assert_int_equal(bw_world_instance_ranges(NULL).count, 0);
    assert_int_equal(bw_world_events(NULL).hit_count, 0);
    assert_int_equal(bw_world_stats(NULL).bullets, 0);
    assert_int_equal(bw_world_hash(NULL), 0);
    assert_near(bw_world_time(NULL), 0, 0);
    assert_non_null(bw_world_last_error(NULL));
}

static void ids_that_were_never_given_out_are_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const bw_shot shot = bw_shot_default();
    const bw_fire_def fired = bw_fire_def_default();
    const bw_part_id no_part = {0};
    const uint32_t made_up[][2] = {{0, 0}, {0, 99}, {5, 1}, {5, 2}, {0xFFFFFFFFu, 1}};
    for (size_t i = 0; i < COUNT_OF(made_up); i++) {
#define FAKE(type) ((type){made_up[i][0], made_up[i][1]})
        STALE_CALL(bw_bullet_kill(world, FAKE(bw_bullet_id)), "bullet");
        STALE_CALL(bw_attack_release(world, FAKE(bw_attack_id)), "attack");
        STALE_CALL(bw_attack_detach(world, FAKE(bw_attack_id)), "attack");
        STALE_CALL(bw_target_set_enabled(world, FAKE(bw_target_id), 1), "target");
        STALE_CALL(bw_part_remove(world, FAKE(bw_part_id)), "part");
        STALE_CALL(bw_parameter_set(world, FAKE(bw_parameter_id), 1.0), "parameter");
        STALE_CALL(bw_bullet_set_type(world, scene.bullet, FAKE(bw_bullet_type_id)), "type");
        STALE_CALL(
            bw_attack_attach(world, scene.attack, FAKE(bw_target_id), no_part, fired.transform),
            "target");
        STALE_CREATE(bw_bullet_shoot(world, FAKE(bw_bullet_type_id), &shot), "type");
        STALE_CREATE(bw_attack_fire(world, FAKE(bw_pattern_id), &fired), "pattern");
        bw_target_def def = bw_target_def_default();
        def.shape = bw_shape_mesh(FAKE(bw_mesh_id));
        STALE_CREATE(bw_target_create(world, &def), "mesh");
    }
}

static void a_bad_bullet_type_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const bw_bullet_def good = bw_bullet_def_default();
    bw_bullet_def def;
#define BAD_TYPE(field, value, word)                                                               \
    BAD_FIELD(bw_bullet_type_create(world, &def), field, value, word)
    for (size_t i = 0; i < COUNT_OF(hostile); i++) {
        BAD_TYPE(radius, hostile[i], "radius");
        BAD_TYPE(damage, hostile[i], "damage");
        BAD_TYPE(acceleration.z, hostile[i], "acceleration");
        BAD_TYPE(drag, hostile[i], "drag");
        BAD_TYPE(size.x, hostile[i], "size");
        BAD_TYPE(stretch, hostile[i], "stretch");
        BAD_TYPE(pierce.keep, hostile[i], "keep");
        BAD_TYPE(bounce.keep, hostile[i], "keep");
        BAD_TYPE(bounce.scatter, hostile[i], "scatter");
        BAD_TYPE(bounce.friction, hostile[i], "friction");
        BAD_TYPE(steering.thrust, hostile[i], "thrust");
        BAD_TYPE(steering.turn, hostile[i], "turn");
        BAD_TYPE(steering.homing, hostile[i], "homing");
        BAD_TYPE(explosion.radius, hostile[i], "radius");
        BAD_TYPE(explosion.edge, hostile[i], "edge");
    }
    BAD_TYPE(radius, -1.0f, "radius");
    BAD_TYPE(drag, -1.0f, "drag");
    BAD_TYPE(lifetime, -1.0, "lifetime");
    BAD_TYPE(lifetime, (double)NAN, "lifetime");
    BAD_TYPE(pierce.delay, -1.0, "delay");
    BAD_TYPE(facing, 3, "facing");
    BAD_TYPE(culling, 3, "culling");
    BAD_TYPE(child_count, 1, "children");
    BAD_TYPE(child_count, BW_MAX_CHILDREN + 1, "child");

    bw_child child = bw_child_default(scene.pattern, BW_TRIGGER_TIME);
    child.count = 2;
    def = good;
    def.children = &child;
    def.child_count = 1;
    BAD_CREATE(bw_bullet_type_create(world, &def), "every");
    child = bw_child_default(scene.pattern, BW_TRIGGER_HIT);
    child.heading = 4;
    BAD_CREATE(bw_bullet_type_create(world, &def), "heading");
    child = bw_child_default((bw_pattern_id){0}, BW_TRIGGER_HIT);
    STALE_CREATE(bw_bullet_type_create(world, &def), "pattern");
}

static void a_bad_layer_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    bw_layer good = bw_layer_arc(3, 1.0, 1.0, 1.0);
    bw_layer def;
#define BAD_LAYER(field, value, word)                                                              \
    BAD_FIELD(bw_pattern_create(world, scene.type, &def, 1), field, value, word)
    for (size_t i = 0; i < COUNT_OF(hostile); i++) {
        BAD_LAYER(amount.start, (double)hostile[i], "start");
        BAD_LAYER(amount.speed, (double)hostile[i], "speed");
        BAD_LAYER(amount.accel, (double)hostile[i], "accel");
        BAD_LAYER(spread, (double)hostile[i], "spread");
        BAD_LAYER(ramp_last, hostile[i], "ramp_last");
    }
    BAD_LAYER(kind, BW_LAYER_CURVE + 1, "kind");
    BAD_LAYER(count, 0, "count");
    BAD_LAYER(amount.loop, -1.0, "loop");
    BAD_LAYER(amount.wave_amplitude, 1.0, "wave_period");
    BAD_LAYER(amount.key_count, 2, "keys");
    BAD_LAYER(active_from, (double)NAN, "active_from");
    BAD_LAYER(active_to, -1.0, "active_to");
    BAD_LAYER(bullet_count, 1, "bullets");
    BAD_LAYER(variation_count, 1, "variations");

    const bw_key backward[] = {{.time = 2}, {.time = 1}};
    good.amount.key_count = 2;
    BAD_LAYER(amount.keys, backward, "time");
    good = bw_layer_rotate(BW_AXIS_Z, 1.0);
    BAD_LAYER(axis.z, 0.0f, "axis");
    good = bw_layer_polygon(3, 6, 1.0, 0.0);
    BAD_LAYER(sides, 0, "sides");
    good = bw_layer_scale(1.0, 0.0);
    const bw_variation of_count = {.field = BW_FIELD_COUNT};
    good.variations = &of_count;
    BAD_LAYER(variation_count, 1, "cannot vary");
    good.stretch.x = 1.0f;
    BAD_LAYER(resize, 1, "resize");
    BAD_LAYER(scatter, 0.5f, "scatter");
    const float starts[] = {0, 0, 0, 1, NAN, 0};
    good = bw_layer_mesh(starts, NULL, 0, 1, 1.0);
    BAD_LAYER(starts, NULL, "starts");
    BAD_LAYER(stride, 8, "stride");
    BAD_LAYER(count, 2, "starts");
}

static void a_pattern_past_a_limit_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    bw_layer layers[BW_MAX_LAYERS + 1];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        layers[i] = bw_layer_ring(1, 1.0, 0.0);
    }
    BAD_CREATE(bw_pattern_create(world, scene.type, layers, BW_MAX_LAYERS + 1), "layer");
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        layers[i].count = 256;
    }
    BAD_CREATE(bw_pattern_create(world, scene.type, layers, 4), "counts");
    BAD_CREATE(bw_pattern_create(world, scene.type, layers, 8), "counts");
    layers[0] = bw_layer_grid(65536, 65536, 1, 1.0, 0.0);
    BAD_CREATE(bw_pattern_create(world, scene.type, layers, 1), "cells");

    bw_pattern_def arms[BW_MAX_BRANCHES + 1];
    for (size_t i = 0; i < COUNT_OF(arms); i++) {
        arms[i] = bw_pattern_def_default();
    }
    bw_pattern_def def = bw_pattern_def_default();
    def.bullet = scene.type;
    def.fork = arms;
    def.fork_count = BW_MAX_BRANCHES + 1;
    BAD_CREATE(bw_pattern_define(world, &def), "fork");
    def.fork = &def;
    def.fork_count = 1;
    BAD_CREATE(bw_pattern_define(world, &def), "fork");
}

static void a_bad_shot_or_firing_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const bw_shot shots[] = {
        {.position = {NAN, 0, 0}}, {.velocity = {2e9f, 0, 0}}, {.team = 65536}};
    BAD_CREATE(bw_bullet_shoot(world, scene.type, &shots[0]), "position");
    BAD_CREATE(bw_bullet_shoot(world, scene.type, &shots[1]), "velocity");
    BAD_CREATE(bw_bullet_shoot(world, scene.type, &shots[2]), "65536");

    const bw_fire_def good = bw_fire_def_default();
    bw_fire_def def;
#define BAD_FIRING(field, value, word)                                                             \
    BAD_FIELD(bw_attack_fire(world, scene.pattern, &def), field, value, word)
    BAD_FIRING(transform.position.x, INFINITY, "transform");
    BAD_FIRING(transform.rotation.w, 0.0f, "rotation");
    BAD_FIRING(velocity.x, NAN, "velocity");
    BAD_FIRING(age, -1.0, "age");
    BAD_FIRING(team, 65536, "team");
}

static void a_degenerate_shape_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const bw_target_def good = bw_target_def_default();
    bw_target_def def;
#define BAD_TARGET(field, value, word) BAD_FIELD(bw_target_create(world, &def), field, value, word)
    BAD_TARGET(shape, bw_shape_sphere(-1), "radius");
    BAD_TARGET(shape, bw_shape_sphere(NAN), "radius");
    BAD_TARGET(shape, bw_shape_host(INFINITY), "radius");
    BAD_TARGET(shape, bw_shape_box(1, -1, 1), "size");
    BAD_TARGET(shape, bw_shape_capsule(v3(0, 0, 0), (bw_vec3){NAN, 0, 0}, 1), "to");
    BAD_TARGET(shape, bw_shape_plane(v3(0, 0, 0)), "normal");
    BAD_TARGET(shape.kind, 7, "kind");
    BAD_TARGET(health, NAN, "health");
    BAD_TARGET(graze_radius, -1.0f, "graze_radius");
    BAD_TARGET(team, 65536, "team");

    const bw_shape not_for_parts[] = {good.shape, bw_shape_plane(v3(0, 0, 1)), bw_shape_host(1)};
    for (size_t i = 0; i < COUNT_OF(not_for_parts); i++) {
        bw_part_def part = bw_part_def_default();
        part.shape = not_for_parts[i];
        BAD_CREATE(bw_part_create(world, scene.target, &part), "shape");
    }
    bw_filter filter = bw_filter_default();
    filter.region = bw_shape_host(1);
    check_refusal(bw_bullets_cancel(world, &filter) == 0, BW_ERROR_ARGUMENT, "region", __LINE__);
}

static void a_bad_mesh_is_refused(void **state) {
    (void)state;
    bw_world *world = make_scene();
    const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const float broken[] = {0, 0, 0, 1, 0, 0, 0, NAN, 0};
    const uint32_t past_the_end[] = {0, 1, 3};
    const bw_mesh_def good = {.positions = corners, .vertex_count = 3, .triangle_count = 1};
    bw_mesh_def def;
#define BAD_MESH(field, value, word) BAD_FIELD(bw_mesh_create(world, &def), field, value, word)
    BAD_MESH(indices, past_the_end, "indices");
    BAD_MESH(positions, broken, "positions");
    const uint32_t on_a_line[] = {0, 1, 1};
    BAD_MESH(indices, on_a_line, "area");
    BAD_MESH(positions, NULL, "positions");
    BAD_MESH(stride, 4, "stride");
    BAD_MESH(triangle_count, 2, "vertex_count is 3, but 2 triangles with no indices need 6");
    BAD_MESH(triangle_count, BW_MAX_TRIANGLES + 1, "triangle_count");
}

static void a_part_of_another_target_cannot_carry_an_attack(void **state) {
    bw_world *world = *state;
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    bw_fire_def def = bw_fire_def_default();
    def.attach_to = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    def.attach_part = add_part(world, ship, bw_shape_sphere(1), v3(0, 0, 0));
    const bw_pattern_id pattern = add_pattern(world, add_plain_type(world, 0), NULL, 0);
    assert_null_id(bw_attack_fire(world, pattern, &def));
    assert_non_null(strstr(bw_world_last_error(world)->message, "part"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(numbers_that_are_not_finite_or_too_large_are_refused),
        WORLD_TEST(null_pointers_are_refused),
        WORLD_TEST(a_null_world_is_refused_by_every_kind_of_call),
        WORLD_TEST(ids_that_were_never_given_out_are_refused),
        WORLD_TEST(a_bad_bullet_type_is_refused),
        WORLD_TEST(a_bad_layer_is_refused),
        WORLD_TEST(a_pattern_past_a_limit_is_refused),
        WORLD_TEST(a_bad_shot_or_firing_is_refused),
        WORLD_TEST(a_degenerate_shape_is_refused),
        WORLD_TEST(a_bad_mesh_is_refused),
        TEST_IN_WORLD(a_part_of_another_target_cannot_carry_an_attack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
