// The step's shortcuts change no result: each world here has a twin that cannot take them.
#include "support.h"

enum { STEPS = SIZED(90, 30), BALLS = 12, MOST_BULLETS = 8192 };

static void assert_same_hits(bw_events a, bw_events b) {
    assert_int_equal(a.hit_count, b.hit_count);
    assert_int_equal(a.death_count, b.death_count);
    assert_int_equal(a.graze_count, b.graze_count);
    for (uint32_t i = 0; i < a.hit_count; i++) {
        assert_int_equal(a.hits[i].bullet.index, b.hits[i].bullet.index);
        assert_true(fabsf(a.hits[i].time - b.hits[i].time) < 1e-6f);
    }
}

typedef struct sky {
    bw_world *world;
    rng random;
    bw_target_id balls[BALLS];
} sky;

// A scale by 1 moves nothing, but no node under a scale is ever skipped.
static sky open_sky(uint32_t culling, bool is_scaled) {
    bw_world_def def = world_def(MOST_BULLETS);
    def.max_death_events = MOST_BULLETS;
    def.has_bounds = true;
    def.bounds_min = v3(-45, -45, -45);
    def.bounds_max = v3(45, 45, 45);
    sky made = {.world = make_world_from(&def), .random = {culling + 1}};
    bw_bullet_def type = bw_bullet_def_default();
    type.radius = 0.2f;
    type.culling = culling;
    const bw_layer layers[] = {
        bw_layer_scale(1.0, 0.0),
        bw_layer_rotate(BW_AXIS_Z, 0.8),
        bw_layer_ring(7, 4.0, 12.0),
        bw_layer_rotate(culling == BW_CULL_OUTSIDE ? BW_AXIS_X : BW_AXIS_Z, 2.0),
        bw_layer_ring(5, 2.0, 1.0),
        bw_layer_ring(20, 1.5, -2.0)};
    const uint32_t skip = is_scaled ? 0 : 1;
    const bw_pattern_id pattern =
        add_pattern(made.world, add_type(made.world, &type), layers + skip, 6 - skip);
    for (uint32_t i = 0; i < 10; i++) {
        bw_fire_def fired = bw_fire_def_default();
        fired.transform = random_transform(&made.random, 50);
        fire_from(made.world, pattern, &fired);
    }
    for (uint32_t i = 0; i < BALLS; i++) {
        bw_target_def ball = bw_target_def_default();
        ball.shape = i % 3 == 0 ? bw_shape_box(9, 1, 6) : bw_shape_sphere(3);
        ball.graze_radius = i % 4 == 0 ? 7.0f : 0.0f;
        ball.transform = random_transform(&made.random, 45);
        made.balls[i] = add_target_from(made.world, &ball);
    }
    return made;
}

// Now and then a ball crosses the whole sky in one step.
static bw_events step_sky(sky *own) {
    const bw_target_id ball = own->balls[random_below(&own->random, BALLS)];
    bw_transform to = get_target(own->world, ball).transform;
    to.position = random_point(&own->random, 45);
    if (random_chance(&own->random, 0.5)) {
        assert_ok(bw_target_move(own->world, ball, to));
    }
    return step(own->world, 2.0 / STEPS);
}

static void assert_same_matrices(bw_world *const worlds[2]) {
    static float matrices[2][MOST_BULLETS * 16];
    const size_t count = bw_world_write_instances(worlds[0], NULL, matrices[0], MOST_BULLETS);
    assert_int_equal(bw_world_write_instances(worlds[1], NULL, matrices[1], MOST_BULLETS), count);
    size_t wrong = 0;
    for (size_t i = 0; i < 16 * count; i++) {
        wrong += fabsf(matrices[0][i] - matrices[1][i]) < 1e-5f ? 0 : 1;
    }
    assert_int_equal(wrong, 0);
}

static void skipped_nodes_lose_no_hit_graze_or_cull(void **state) {
    (void)state;
    for (uint32_t culling = BW_CULL_OUTSIDE; culling <= BW_CULL_NEVER; culling++) {
        sky skipping = open_sky(culling, false);
        sky thorough = open_sky(culling, true);
        uint32_t hits = 0;
        for (uint32_t i = 0; i < STEPS; i++) {
            const bw_events events = step_sky(&skipping);
            assert_same_hits(events, step_sky(&thorough));
            assert_same_matrices((bw_world *[]){skipping.world, thorough.world});
            hits += events.hit_count;
        }
        assert_true(hits > 50);
    }
}

// A leaf that is set free leaves a dead row among its siblings, which are placed a vector at a
// time.
static void a_freed_leaf_disturbs_none_of_its_siblings(void **state) {
    (void)state;
    sky freeing = open_sky(BW_CULL_NEVER, false);
    sky killing = open_sky(BW_CULL_NEVER, false);
    const bw_filter all = bw_filter_default();
    for (uint32_t i = 0; i < 20; i++) {
        bw_bullet_id bullets[400];
        assert_true(bw_bullets_find(freeing.world, &all, bullets, NULL, 400) > 400);
        assert_ok(bw_bullet_set_velocity(freeing.world, bullets[19 * i], v3(3, 4, 5)));
        assert_ok(bw_bullet_kill(freeing.world, bullets[19 * i]));
        assert_ok(bw_bullet_kill(killing.world, bullets[19 * i]));
        const bw_events events = step_sky(&freeing);
        assert_same_hits(events, step_sky(&killing));
        assert_same_matrices((bw_world *[]){freeing.world, killing.world});
    }
}

// Only a target's own mesh is sifted, so the twin has it as a part.
static bw_target_id add_rubble(bw_world *world, double offset, bool is_part) {
    enum { CORNERS = 3 * 700 };
    static bw_vec3 corners[CORNERS];
    rng random = {3};
    for (uint32_t i = 0; i < CORNERS; i++) {
        const dvec3 base =
            i % 3 == 0 ? widen(random_point(&random, 20)) : widen(corners[i - i % 3]);
        corners[i] = narrow(d3_add(base, widen(random_point(&random, 2))));
    }
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = &corners[0].x;
    def.vertex_count = CORNERS;
    def.triangle_count = CORNERS / 3;
    const bw_shape mesh = bw_shape_mesh(bw_mesh_create(world, &def));
    bw_target_def target = bw_target_def_default();
    target.transform = (bw_transform){v3(offset, 0, 0), random_rotation(&random)};
    target.shape = is_part ? target.shape : mesh;
    const bw_target_id id = add_target_from(world, &target);
    if (is_part) {
        add_part(world, id, mesh, v3(0, 0, 0));
    }
    const bw_bullet_type_id types[] = {add_plain_type(world, 0), add_plain_type(world, 0.3f)};
    for (uint32_t i = 0; i < 3000; i++) {
        const dvec3 position = d3_add(d3(offset, 0, 0), widen(random_point(&random, 25)));
        shoot(world, types[i % 2], narrow(position), random_point(&random, i % 50 == 0 ? 900 : 20));
    }
    return id;
}

static void a_sifted_mesh_loses_no_hit_as_it_slides(void **state) {
    (void)state;
    for (int far = 0; far < 2; far++) {
        bw_world *const worlds[2] = {make_world(4096), make_world(4096)};
        const bw_target_id meshes[2] = {add_rubble(worlds[0], far * 10000.0, false),
                                        add_rubble(worlds[1], far * 10000.0, true)};
        uint32_t hits = 0;
        for (uint32_t i = 0; i < 12; i++) {
            bw_events events[2];
            for (size_t k = 0; k < 2; k++) {
                bw_transform to = get_target(worlds[k], meshes[k]).transform;
                to.position.y += i % 2 == 0 ? 0.0f : 1.5f;
                assert_ok(bw_target_move(worlds[k], meshes[k], to));
                events[k] = step(worlds[k], 1.0 / 30);
            }
            assert_same_hits(events[0], events[1]);
            assert_true(bw_world_stats(worlds[0]).candidates <
                        bw_world_stats(worlds[1]).candidates);
            hits += events[0].hit_count;
        }
        assert_true(hits > 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(skipped_nodes_lose_no_hit_graze_or_cull),
        WORLD_TEST(a_freed_leaf_disturbs_none_of_its_siblings),
        WORLD_TEST(a_sifted_mesh_loses_no_hit_as_it_slides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
