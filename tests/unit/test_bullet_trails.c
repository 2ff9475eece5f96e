// Trails behind bullets whose time, type or surroundings change.
#include "companions.h"
#include "support.h"

#define TOLERANCE 1e-3

/// A world within 10 of the origin, and trails that outlast the test.
typedef struct stage {
    bw_world *world;
    bw_trails *trails;
    bw_trail_mesh mesh;
} stage;

static stage make_stage(uint32_t max_trails, float spacing) {
    bw_world_def def = world_def(1024);
    def.has_bounds = true;
    def.bounds_min = v3(-10, -10, -10);
    def.bounds_max = v3(10, 10, 10);
    return (stage){make_world_from(&def), make_trails(max_trails, spacing, 99.0f), make_mesh(256)};
}

static bw_bullet_def trailed(void) {
    bw_bullet_def def = bw_bullet_def_default();
    def.trail = 1;
    return def;
}

static bw_bullet_type_id add_trailed(const stage *s) {
    const bw_bullet_def def = trailed();
    return add_type(s->world, &def);
}

static bw_bullet_type_id add_edged(const stage *s, bw_bullet_def def, uint32_t wrap,
                                   uint32_t reflect) {
    bw_bullet_traits traits = bw_bullet_traits_default();
    traits.edges.wrap = wrap;
    traits.edges.reflect = reflect;
    def.traits = &traits;
    return add_type(s->world, &def);
}

static void add_time_field(const stage *s, bw_shape shape, float x, float time_scale) {
    bw_field_def def = bw_field_def_default();
    def.shape = shape;
    def.transform = bw_transform_at(x, 0, 0);
    def.time_scale = time_scale;
    assert_int_not_equal(bw_field_create(s->world, &def).generation, 0);
}

static bw_attack_id fire_one(const stage *s, double speed, double time_scale) {
    const bw_layer ring = bw_layer_ring(1, 0.0, speed);
    const bw_attack_id attack = fire(s->world, add_pattern(s->world, add_trailed(s), &ring, 1));
    assert_ok(bw_attack_set_time_scale(s->world, attack, time_scale));
    return attack;
}

static void show(const stage *s, double dt) {
    assert_ok(bw_trails_follow(s->trails, s->world));
    update_trails(s->trails, dt, &s->mesh);
}

static void frame(const stage *s, double dt) {
    step(s->world, dt);
    show(s, dt);
}

/// Frames that each take a step, roll it back and take it again.
static void rolled_frames(const stage *s, int count, double dt) {
    static unsigned char checkpoint[1 << 18];
    for (int i = 0; i < count; i++) {
        const size_t size = bw_world_checkpoint(s->world, checkpoint, sizeof checkpoint);
        step(s->world, dt);
        assert_ok(bw_world_roll_back(s->world, checkpoint, size));
        frame(s, dt);
    }
}

/// There are `count` trails, and along X the first starts at `tail` and the last ends at `head`.
#define assert_trails(s, count, tail, head)                                                        \
    do {                                                                                           \
        const bw_trail_stats stats = bw_trails_stats((s)->trails);                                 \
        assert_int_equal(stats.trails, count);                                                     \
        assert_near(mesh_point(&(s)->mesh, 0).x, tail, TOLERANCE);                                 \
        assert_near(mesh_point(&(s)->mesh, stats.vertices / 2 - 1).x, head, TOLERANCE);            \
    } while (0)

static void a_trail_in_scaled_time_goes_on_across_rollbacks(void **state) {
    (void)state;
    static const float scales[] = {0.0f, 0.5f, 3.0f};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const stage s = make_stage(16, 0.25f);
        add_time_field(&s, (bw_shape){0}, 0, scales[i]);
        shoot(s.world, add_trailed(&s), v3(0, 0, 0), v3(3, 0, 0));
        show(&s, 0.0);
        rolled_frames(&s, 4, 0.25);
        assert_trails(&s, 1, 0, 3 * scales[i]);
    }
}

static void a_trail_goes_on_across_a_rollback_in_which_it_crosses_a_field(void **state) {
    (void)state;
    const stage s = make_stage(16, 0.25f);
    add_time_field(&s, bw_shape_box(1, 9, 9), 2.5f, 0.5f);
    shoot(s.world, add_trailed(&s), v3(0, 0, 0), v3(4, 0, 0));
    show(&s, 0.0);
    rolled_frames(&s, 2, 1.0);
    assert_trails(&s, 1, 0, 7);
}

static void a_trail_of_a_scaled_attack_goes_on_across_rollbacks(void **state) {
    (void)state;
    const stage s = make_stage(16, 0.25f);
    const bw_attack_id attack = fire_one(&s, 4, 0.5);
    show(&s, 0.0);
    rolled_frames(&s, 4, 0.25);
    assert_ok(bw_attack_set_time_scale(s.world, attack, 1.0));
    rolled_frames(&s, 4, 0.25);
    assert_trails(&s, 1, 0, 6);
}

static void a_trail_goes_on_across_a_rollback_during_or_after_a_become(void **state) {
    (void)state;
    for (int plain_frames = 1; plain_frames <= 2; plain_frames++) {
        const stage s = make_stage(16, 0.25f);
        bw_change change = bw_change_default(BW_TRIGGER_TIME);
        change.at = 0.4;
        change.effects.become = add_trailed(&s);
        bw_bullet_def def = trailed();
        def.changes = &change;
        def.change_count = 1;
        shoot(s.world, add_type(s.world, &def), v3(0, 0, 0), v3(4, 0, 0));
        for (int i = 0; i < plain_frames; i++) {
            frame(&s, 0.25);
        }
        rolled_frames(&s, 4 - plain_frames, 0.25);
        assert_trails(&s, 1, 0, 4);
    }
}

static void a_trail_turns_wraps_and_ends_in_a_frame_with_a_rollback(void **state) {
    (void)state;
    stage s = make_stage(16, 0.25f);
    shoot(s.world, add_edged(&s, trailed(), 0, BW_SIDES_X), v3(5, 0, 0), v3(4, 0, 0));
    rolled_frames(&s, 2, 1.0);
    assert_trails(&s, 1, 5, 7);

    s = make_stage(16, 0.25f);
    shoot(s.world, add_edged(&s, trailed(), BW_SIDES_X, 0), v3(5, 0, 0), v3(4, 0, 0));
    rolled_frames(&s, 2, 1.0);
    assert_trails(&s, 2, 5, -7);
    assert_near(mesh_point(&s.mesh, 32).x, 13, TOLERANCE);

    s = make_stage(16, 0.25f);
    shoot(s.world, add_trailed(&s), v3(5, 0, 0), v3(4, 0, 0));
    rolled_frames(&s, 2, 1.0);
    assert_trails(&s, 1, 5, 10);
}

static void a_forecast_is_no_rollback(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    const bw_bullet_type_id type = add_trailed(&s);
    const bw_bullet_id bullet = shoot(s.world, type, v3(-8, 0, 0), v3(0, 0, 0));
    frame(&s, 1.0);
    const size_t size = bw_forecast_memory_size(s.world);
    const bw_forecast_def def = bw_forecast_def_default(dirty_block(size), size);
    const bw_shot shot = bw_shot_default();
    bw_path_point points[8];
    assert_true(bw_shot_forecast(s.world, &def, type, &shot, points, COUNT_OF(points)) > 0);
    assert_int_equal(bw_world_restore_count(s.world), 0);
    assert_ok(bw_bullet_set_position(s.world, bullet, v3(8, 0, 0)));
    frame(&s, 1.0);
    assert_trails(&s, 1, -8, 8);
}

static void bullets_keep_their_trails_when_newcomers_find_no_room(void **state) {
    (void)state;
    enum { NEWCOMERS = 600 };
    const stage s = make_stage(1, 1.0f);
    const bw_layer ring = bw_layer_ring(1, 0.0, 2.0);
    const bw_bullet_type_id type = add_trailed(&s);
    fire(s.world, add_pattern(s.world, type, &ring, 1));
    frame(&s, 1.0);
    for (int i = 0; i < NEWCOMERS; i++) {
        shoot(s.world, type, v3(-5, 0, 0), v3(0, 1, 0));
    }
    frame(&s, 1.0);
    assert_trails(&s, 1, 0, 4);
    assert_int_equal(bw_trails_stats(s.trails).refused, NEWCOMERS);
}

static void a_trail_ends_at_the_death_wherever_the_origin_shifts(void **state) {
    (void)state;
    for (int shifts_before = 0; shifts_before <= 2; shifts_before++) {
        const stage s = make_stage(16, 1.0f);
        bw_bullet_def def = trailed();
        def.lifetime = 1.5;
        shoot(s.world, add_type(s.world, &def), v3(0, 0, 0), v3(2, 0, 0));
        frame(&s, 1.0);
        for (int i = 0; i <= 2; i++) {
            if (i == shifts_before) {
                step(s.world, 1.0);
            }
            if (i < 2) {
                assert_ok(bw_world_shift_origin(s.world, v3(500, 0, 0)));
                assert_ok(bw_trails_shift_origin(s.trails, v3(500, 0, 0)));
            }
        }
        show(&s, 1.0);
        assert_trails(&s, 1, -1000, -997);
    }
}

static void a_fast_bullet_that_dies_at_the_bounds_has_not_wrapped(void **state) {
    (void)state;
    for (int wraps = 0; wraps < 2; wraps++) {
        const stage s = make_stage(16, 1.0f);
        const bw_bullet_type_id wrapping = add_edged(&s, trailed(), BW_SIDE_MIN_X, 0);
        shoot(s.world, wraps ? wrapping : add_trailed(&s), v3(-9, 0, 0), v3(30, 0, 0));
        show(&s, 0.0);
        frame(&s, 1.0);
        assert_trails(&s, 1, -9, 10);
    }
}

static void a_teleport_is_joined_whether_or_not_its_type_wraps(void **state) {
    (void)state;
    for (int wraps = 0; wraps < 2; wraps++) {
        const stage s = make_stage(16, 1.0f);
        const bw_bullet_type_id wrapping = add_edged(&s, trailed(), BW_SIDES_X, 0);
        const bw_bullet_id bullet =
            shoot(s.world, wraps ? wrapping : add_trailed(&s), v3(-8, 0, 0), v3(1, 0, 0));
        frame(&s, 1.0);
        assert_ok(bw_bullet_set_position(s.world, bullet, v3(8, 0, 0)));
        frame(&s, 1.0);
        assert_trails(&s, 1, -8, 9);
    }
}

static void a_trail_breaks_where_its_bullet_wraps_and_becomes_one_that_does_not(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    bw_change change = bw_change_default(BW_TRIGGER_EDGE);
    change.effects.become = add_trailed(&s);
    bw_bullet_def def = trailed();
    def.changes = &change;
    def.change_count = 1;
    shoot(s.world, add_edged(&s, def, BW_SIDES_X, 0), v3(5, 0, 0), v3(4, 0, 0));
    frame(&s, 1.0);
    frame(&s, 1.0);
    assert_trails(&s, 2, 5, -7);
}

static void fast_time_is_not_taken_for_a_wrap(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    add_time_field(&s, (bw_shape){0}, 0, 8.0f);
    shoot(s.world, add_edged(&s, trailed(), BW_SIDES_X, 0), v3(-8, 0, 0), v3(2, 0, 0));
    show(&s, 0.0);
    frame(&s, 1.0);
    assert_trails(&s, 1, -8, 8);
}

static void bullets_of_a_removed_type_keep_and_get_trails(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    bw_bullet_def def = trailed();
    def.name = "rocket";
    assert_ok(bw_set_begin(s.world, "level"));
    const bw_bullet_type_id type = add_type(s.world, &def);
    assert_ok(bw_set_commit(s.world));
    shoot(s.world, type, v3(0, 0, 0), v3(2, 0, 0));
    frame(&s, 1.0);
    shoot(s.world, type, v3(-5, 0, 0), v3(2, 0, 0));
    assert_ok(bw_set_remove(s.world, "level"));
    frame(&s, 1.0);
    assert_trails(&s, 2, 0, -3);
    assert_near(mesh_point(&s.mesh, 4).x, 4, TOLERANCE);
}

static void a_bullet_of_a_replaced_type_keeps_its_trail(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    bw_bullet_def def = trailed();
    def.name = "rocket";
    shoot(s.world, add_type(s.world, &def), v3(0, 0, 0), v3(2, 0, 0));
    frame(&s, 1.0);
    def.trail = 0;
    shoot(s.world, add_type(s.world, &def), v3(-5, 0, 0), v3(2, 0, 0));
    frame(&s, 1.0);
    assert_trails(&s, 1, 0, 4);
}

static void a_trail_starts_at_the_muzzle_in_fast_time(void **state) {
    (void)state;
    stage s = make_stage(16, 1.0f);
    add_time_field(&s, (bw_shape){0}, 0, 3.0f);
    shoot(s.world, add_trailed(&s), v3(0, 0, 0), v3(2, 0, 0));
    frame(&s, 1.0);
    assert_trails(&s, 1, 0, 6);

    // It leaves the field after a quarter of the step.
    s = make_stage(16, 1.0f);
    add_time_field(&s, bw_shape_sphere(2), 0, 4.0f);
    shoot(s.world, add_trailed(&s), v3(0, 0, 0), v3(2, 0, 0));
    frame(&s, 1.0);
    assert_trails(&s, 1, 0, 3.5);
}

static void a_trail_of_a_scaled_attack_starts_at_the_muzzle(void **state) {
    (void)state;
    static const double scales[] = {0.0, 0.5, 3.0};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const stage s = make_stage(16, 1.0f);
        fire_one(&s, 2, scales[i]);
        frame(&s, 1.0);
        assert_trails(&s, 1, 0, 2 * scales[i]);
    }
}

static void a_bullet_that_reflects_at_once_has_no_muzzle_beyond_the_bounds(void **state) {
    (void)state;
    const stage s = make_stage(16, 1.0f);
    shoot(s.world, add_edged(&s, trailed(), 0, BW_SIDES_X), v3(9, 0, 0), v3(4, 0, 0));
    frame(&s, 1.0);
    assert_trails(&s, 1, 7, 7);
}

static int free_everything(void **state) {
    return free_worlds(state) + free_companions(state);
}

#define STAGE_TEST(test) cmocka_unit_test_teardown(test, free_everything)

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_trail_in_scaled_time_goes_on_across_rollbacks),
        STAGE_TEST(a_trail_goes_on_across_a_rollback_in_which_it_crosses_a_field),
        STAGE_TEST(a_trail_of_a_scaled_attack_goes_on_across_rollbacks),
        STAGE_TEST(a_trail_goes_on_across_a_rollback_during_or_after_a_become),
        STAGE_TEST(a_trail_turns_wraps_and_ends_in_a_frame_with_a_rollback),
        STAGE_TEST(a_forecast_is_no_rollback),
        STAGE_TEST(bullets_keep_their_trails_when_newcomers_find_no_room),
        STAGE_TEST(a_trail_ends_at_the_death_wherever_the_origin_shifts),
        STAGE_TEST(a_fast_bullet_that_dies_at_the_bounds_has_not_wrapped),
        STAGE_TEST(a_teleport_is_joined_whether_or_not_its_type_wraps),
        STAGE_TEST(a_trail_breaks_where_its_bullet_wraps_and_becomes_one_that_does_not),
        STAGE_TEST(fast_time_is_not_taken_for_a_wrap),
        STAGE_TEST(bullets_of_a_removed_type_keep_and_get_trails),
        STAGE_TEST(a_bullet_of_a_replaced_type_keeps_its_trail),
        STAGE_TEST(a_trail_starts_at_the_muzzle_in_fast_time),
        STAGE_TEST(a_trail_of_a_scaled_attack_starts_at_the_muzzle),
        STAGE_TEST(a_bullet_that_reflects_at_once_has_no_muzzle_beyond_the_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
