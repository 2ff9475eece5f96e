// Instance matrices, with values worked out by hand: facing, stretch and interpolation.
#include "support.h"

typedef struct matrix {
    struct {
        bw_vec3 xyz;
        float w;
    } x, y, z, position;
} matrix;

// The matrix of the only active bullet.
static matrix draw(bw_world *world, const bw_view *view) {
    matrix instance;
    assert_int_equal(bw_world_write_instances(world, view, &instance, 1), 1);
    assert_near(fabsf(instance.x.w) + fabsf(instance.y.w) + fabsf(instance.z.w), 0, 0);
    assert_near(instance.position.w, 1, 0);
    return instance;
}

static bw_vec3 drawn_at(bw_world *world, float interpolation) {
    bw_view view = bw_view_default();
    view.interpolation = interpolation;
    return draw(world, &view).position.xyz;
}

// A type whose half-lengths are 3 forward, 2 sideways and 1 up.
static bw_bullet_type_id add_oblong(bw_world *world, bw_facing facing, float stretch) {
    bw_bullet_def def = bw_bullet_def_default();
    def.size = v3(3, 2, 1);
    def.facing = facing;
    def.stretch = stretch;
    return add_type(world, &def);
}

// The axes are at right angles, right-handed, and of these lengths.
static void assert_frame(matrix instance, double x, double y, double z) {
    assert_near(d3_length(widen(instance.x.xyz)), x, 1e-4);
    assert_near(d3_length(widen(instance.y.xyz)), y, 1e-4);
    assert_near(d3_length(widen(instance.z.xyz)), z, 1e-4);
    const dvec3 normal = d3_cross(widen(instance.x.xyz), widen(instance.y.xyz));
    assert_near(d3_dot(normal, widen(instance.z.xyz)), x * y * z, 1e-3);
}

static void a_matrix_maps_the_unit_sphere_onto_the_drawn_size(void **state) {
    bw_world *world = *state;
    const struct {
        float radius;
        bw_vec3 size, drawn;
    } cases[] = {{0.5f, {0, 0, 0}, {0.5f, 0.5f, 0.5f}},
                 {0.0f, {0, 0, 0}, {0.05f, 0.05f, 0.05f}},
                 {0.5f, {2, 0, 3}, {2, 0.5f, 3}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.radius = cases[i].radius;
        def.size = cases[i].size;
        const bw_bullet_id bullet = shoot(world, add_type(world, &def), v3(4, 5, 6), v3(0, 9, 0));
        const matrix instance = draw(world, NULL);
        assert_vec3(instance.x.xyz, cases[i].drawn.x, 0, 0, 0);
        assert_vec3(instance.y.xyz, 0, cases[i].drawn.y, 0, 0);
        assert_vec3(instance.z.xyz, 0, 0, cases[i].drawn.z, 0);
        assert_vec3(instance.position.xyz, 4, 5, 6, 0);
        assert_ok(bw_bullet_kill(world, bullet));
    }
}

static void a_leaf_is_turned_and_resized_with_its_node(void **state) {
    bw_world *world = *state;
    bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, PI / 2), bw_layer_ring(1, 5.0, 0.0),
                         bw_layer_scale(2.0, 0.0)};
    layers[2].resize = 1;
    fire(world, add_pattern(world, add_oblong(world, BW_FACING_NODE, 0), layers, 3));
    step(world, 1.0);
    const matrix instance = draw(world, NULL);
    assert_vec3(instance.x.xyz, 0, 6, 0, 1e-5);
    assert_vec3(instance.y.xyz, -4, 0, 0, 1e-5);
    assert_vec3(instance.z.xyz, 0, 0, 2, 1e-5);
    assert_vec3(instance.position.xyz, 0, 5, 0, 1e-5);
}

static void facing_the_velocity_keeps_the_bullet_level(void **state) {
    bw_world *world = *state;
    shoot(world, add_oblong(world, BW_FACING_VELOCITY, 0), v3(0, 0, 0), v3(0, 8, 6));
    const matrix instance = draw(world, NULL);
    assert_vec3(instance.x.xyz, 0, 2.4, 1.8, 1e-5);
    assert_vec3(instance.y.xyz, -2, 0, 0, 1e-5);
    assert_vec3(instance.z.xyz, 0, -0.6, 0.8, 1e-5);
}

static void a_leaf_faces_its_velocity_and_not_its_node(void **state) {
    bw_world *world = *state;
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 1.0), bw_layer_ring(1, 5.0, 0.0)};
    fire(world, add_pattern(world, add_oblong(world, BW_FACING_VELOCITY, 0), layers, 2));
    assert_vec3(draw(world, NULL).x.xyz, 0, 3, 0, 0.03);
    play(world, 1.0, 240);
    assert_vec3(draw(world, NULL).x.xyz, -3 * sin(1), 3 * cos(1), 0, 0.03);
}

static void a_nose_lies_along_the_worlds_forward_axis(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.forward = v3(0, 0, -1);
    def.up = v3(0, 1, 0);
    bw_world *world = make_world_from(&def);
    const bw_bullet_id plain =
        shoot(world, add_oblong(world, BW_FACING_NODE, 0), v3(0, 0, 0), v3(7, 0, 0));
    matrix instance = draw(world, NULL);
    assert_vec3(instance.x.xyz, 2, 0, 0, 1e-6);
    assert_vec3(instance.y.xyz, 0, 1, 0, 1e-6);
    assert_vec3(instance.z.xyz, 0, 0, 3, 1e-6);

    assert_ok(bw_bullet_set_type(world, plain, add_oblong(world, BW_FACING_VELOCITY, 0)));
    instance = draw(world, NULL);
    assert_vec3(instance.x.xyz, 0, 0, 2, 1e-5);
    assert_vec3(instance.y.xyz, 0, 1, 0, 1e-5);
    assert_vec3(instance.z.xyz, -3, 0, 0, 1e-5);
}

static void a_sprite_turns_its_up_axis_to_the_camera(void **state) {
    bw_world *world = *state;
    shoot(world, add_oblong(world, BW_FACING_CAMERA, 0), v3(1, 1, 1), v3(5, 0, 0));
    bw_view view = bw_view_default();
    view.camera = v3(4, 5, 1);
    const matrix instance = draw(world, &view);
    assert_vec3(instance.z.xyz, 0.6, 0.8, 0, 1e-5);
    assert_frame(instance, 3, 2, 1);
}

static void stretch_adds_travel_behind_the_bullet(void **state) {
    bw_world *world = *state;
    shoot(world, add_oblong(world, BW_FACING_NODE, 0.5f), v3(1, 0, 0), v3(0, 8, 0));
    matrix instance = draw(world, NULL);
    assert_vec3(instance.x.xyz, 0, 5, 0, 1e-5);
    assert_vec3(instance.position.xyz, 1, -2, 0, 1e-5);
    assert_frame(instance, 5, 2, 1);

    bw_view view = bw_view_default();
    view.observer_velocity = v3(4, 8, 0);
    instance = draw(world, &view);
    assert_vec3(instance.x.xyz, -4, 0, 0, 1e-5);
    assert_vec3(instance.position.xyz, 2, 0, 0, 1e-5);
}

static void a_stretched_sprite_rolls_about_its_velocity_toward_the_camera(void **state) {
    bw_world *world = *state;
    shoot(world, add_oblong(world, BW_FACING_CAMERA, 0.5f), v3(0, 0, 0), v3(8, 0, 0));
    bw_view view = bw_view_default();
    view.camera = v3(20, -3, 4);
    const matrix instance = draw(world, &view);
    assert_vec3(instance.x.xyz, 5, 0, 0, 1e-5);
    assert_vec3(instance.z.xyz, 0, -0.6, 0.8, 1e-5);
    assert_frame(instance, 5, 2, 1);
}

static void no_velocity_or_camera_makes_a_matrix_degenerate(void **state) {
    bw_world *world = *state;
    const bw_vec3 vectors[] = {{0, 0, 0}, {0, 0, 4}, {0, 0, -4}, {-4, 0, 0}, {1e-30f, 0, 0}};
    for (uint32_t kind = 0; kind < 6; kind++) {
        const float stretch = kind < 3 ? 0.0f : 0.5f;
        const bw_bullet_type_id type = add_oblong(world, (bw_facing)(kind % 3), stretch);
        for (size_t i = 0; i < COUNT_OF(vectors) * COUNT_OF(vectors); i++) {
            const bw_vec3 velocity = vectors[i % COUNT_OF(vectors)];
            const bw_bullet_id bullet = shoot(world, type, v3(0, 0, 0), velocity);
            bw_view view = bw_view_default();
            view.camera = vectors[i / COUNT_OF(vectors)];
            const double travel = (double)stretch * d3_length(widen(velocity));
            assert_frame(draw(world, &view), 3 + travel / 2, 2, 1);
            assert_ok(bw_bullet_kill(world, bullet));
        }
    }
}

static void interpolation_runs_from_the_start_of_the_step_to_its_end(void **state) {
    bw_world *world = *state;
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_bullet_id bullet = shoot(world, type, v3(10, 0, 0), v3(4, 0, 0));
    play(world, 2.0, 1);
    assert_vec3(drawn_at(world, 0.0f), 14, 0, 0, 1e-5);
    assert_vec3(drawn_at(world, 0.25f), 15, 0, 0, 1e-5);
    assert_ok(bw_world_shift_origin(world, v3(100, 0, 0)));
    assert_vec3(drawn_at(world, 0.25f), -85, 0, 0, 1e-5);
    assert_ok(bw_bullet_kill(world, bullet));

    const bw_layer ring = bw_layer_ring(1, 10.0, 4.0);
    const bw_attack_id attack = fire(world, add_pattern(world, type, &ring, 1));
    step(world, 1.0);
    assert_ok(bw_attack_move(world, attack, at(v3(0, 8, 0))));
    step(world, 1.0);
    assert_vec3(drawn_at(world, 0.25f), 15, 2, 0, 1e-5);
}

static void a_new_bullet_is_drawn_where_it_was_born_even_in_a_reused_slot(void **state) {
    (void)state;
    bw_world *world = make_world(1);
    const bw_bullet_type_id type = add_plain_type(world, 0.1f);
    const bw_layer ring = bw_layer_ring(1, 30.0, 4.0);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);
    bw_bullet_id bullet = shoot(world, type, v3(-50, 0, 0), v3(0, 9, 0));
    step(world, 1.0);
    assert_ok(bw_bullet_kill(world, bullet));

    bullet = shoot(world, type, v3(10, 0, 0), v3(4, 0, 0));
    assert_vec3(drawn_at(world, 0.5f), 10, 0, 0, 1e-5);
    step(world, 1.0);
    assert_vec3(drawn_at(world, 0.5f), 12, 0, 0, 1e-5);
    assert_ok(bw_bullet_kill(world, bullet));

    fire(world, pattern);
    assert_vec3(drawn_at(world, 0.5f), 30, 0, 0, 1e-5);
}

static void a_bullet_born_inside_a_step_waits_at_its_birthplace(void **state) {
    bw_world *world = *state;
    const bw_layer ring = bw_layer_ring(1, 0.0, 8.0);
    const bw_child child =
        bw_child_default(add_pattern(world, add_plain_type(world, 0), &ring, 1), BW_TRIGGER_DEATH);
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.5;
    def.children = &child;
    def.child_count = 1;
    shoot(world, add_type(world, &def), v3(10, 0, 0), v3(2, 0, 0));
    step(world, 1.0);
    assert_vec3(drawn_at(world, 0.25f), 11, 0, 0, 1e-4);
    assert_vec3(drawn_at(world, 0.75f), 13, 0, 0, 1e-4);
}

static void a_teleport_or_a_new_velocity_leaves_no_streak(void **state) {
    bw_world *world = *state;
    const bw_bullet_id bullet = shoot(world, add_plain_type(world, 0), v3(0, 0, 0), v3(4, 0, 0));
    step(world, 1.0);
    assert_ok(bw_bullet_set_velocity(world, bullet, v3(0, 1000, 0)));
    assert_vec3(drawn_at(world, 0.5f), 3, 0, 0, 1.0001);
    assert_ok(bw_bullet_set_position(world, bullet, v3(50, 0, 0)));
    assert_vec3(drawn_at(world, 0.5f), 50, 0, 0, 1e-5);
    step(world, 0.01);
    assert_vec3(drawn_at(world, 0.5f), 50, 5, 0, 1e-4);
}

static void a_bouncing_bullet_is_never_drawn_behind_the_wall(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = 1;
    add_target(world, bw_shape_plane(v3(-1, 0, 0)), v3(6, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(8, 4, 0));
    step(world, 1.0);
    for (int i = 0; i <= 8; i++) {
        assert_true(drawn_at(world, (float)i / 8).x <= 6.0001f);
    }
    assert_vec3(drawn_at(world, 0.0f), 0, 0, 0, 1e-3);
    assert_vec3(drawn_at(world, 1.0f), 4, 4, 0, 1e-3);
}

static void a_stuck_bullet_leaves_no_streak_when_its_target_teleports(void **state) {
    bw_world *world = *state;
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.stopped_by = BW_GROUP_ALL;
    def.sticks = 1;
    const bw_target_id target = add_target(world, bw_shape_sphere(1), v3(5, 0, 0));
    shoot(world, add_type(world, &def), v3(0, 0, 0), v3(8, 0, 0));
    step(world, 1.0);
    assert_ok(bw_target_teleport(world, target, at(v3(100, 0, 0))));
    assert_ok(bw_target_move(world, target, at(v3(100, 2, 0))));
    step(world, 1.0);
    assert_vec3(drawn_at(world, 0.5f), 99, 1, 0, 1e-4);
}

static void a_leaf_is_turned_alike_at_any_stride_when_forward_is_y(void **state) {
    (void)state;
    bw_world_def def = world_def(8);
    def.forward = v3(0, 1, 0);
    bw_world *const world = make_world_from(&def);
    const bw_layer ahead = bw_layer_ring(1, 1, 0);
    fire(world,
         add_pattern(world, add_oblong(world, bw_bullet_def_default().facing, 0), &ahead, 1));
    step(world, 0.1);
    for (uint32_t stride = 64; stride <= 128; stride += 64) {
        matrix instances[16];
        bw_view view = bw_view_default();
        view.stride = stride;
        assert_int_equal(bw_world_write_instances(world, &view, instances, 8), 1);
        assert_vec3(instances[0].x.xyz, 2, 0, 0, 1e-5);
        assert_vec3(instances[0].y.xyz, 0, 3, 0, 1e-5);
    }
}

static void an_arrow_that_sticks_steeply_is_drawn_as_it_flew(void **state) {
    bw_bullet_def def = bw_bullet_def_default();
    def.size = v3(3, 2, 1);
    def.facing = BW_FACING_VELOCITY;
    def.stopped_by = 1;
    def.sticks = true;
    add_target(*state, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
    shoot(*state, add_type(*state, &def), v3(0, 0, 1), v3(0, 0.9, -10));
    step(*state, 0.2);
    assert_frame(draw(*state, NULL), 3, 2, 1);
    assert_vec3(draw(*state, NULL).y.xyz, -2, 0, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_WORLD(a_matrix_maps_the_unit_sphere_onto_the_drawn_size),
        TEST_IN_WORLD(a_leaf_is_turned_and_resized_with_its_node),
        TEST_IN_WORLD(facing_the_velocity_keeps_the_bullet_level),
        TEST_IN_WORLD(a_leaf_faces_its_velocity_and_not_its_node),
        WORLD_TEST(a_nose_lies_along_the_worlds_forward_axis),
        TEST_IN_WORLD(a_sprite_turns_its_up_axis_to_the_camera),
        TEST_IN_WORLD(stretch_adds_travel_behind_the_bullet),
        TEST_IN_WORLD(a_stretched_sprite_rolls_about_its_velocity_toward_the_camera),
        TEST_IN_WORLD(no_velocity_or_camera_makes_a_matrix_degenerate),
        TEST_IN_WORLD(interpolation_runs_from_the_start_of_the_step_to_its_end),
        WORLD_TEST(a_new_bullet_is_drawn_where_it_was_born_even_in_a_reused_slot),
        TEST_IN_WORLD(a_bullet_born_inside_a_step_waits_at_its_birthplace),
        TEST_IN_WORLD(a_teleport_or_a_new_velocity_leaves_no_streak),
        TEST_IN_WORLD(a_bouncing_bullet_is_never_drawn_behind_the_wall),
        TEST_IN_WORLD(a_stuck_bullet_leaves_no_streak_when_its_target_teleports),
        WORLD_TEST(a_leaf_is_turned_alike_at_any_stride_when_forward_is_y),
        TEST_IN_WORLD(an_arrow_that_sticks_steeply_is_drawn_as_it_flew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
