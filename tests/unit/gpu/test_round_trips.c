// Meshes and host-resolved targets, which the CPU answers for.
#include "arena.h"

#include <stdlib.h>

/// The radius of the ball that the host's physics has inside each of its targets.
#define CORE 1.2

static bw_shape add_mesh(bw_world *world, const float *positions, uint32_t vertex_count,
                         const uint32_t *indices, uint32_t triangle_count) {
    bw_mesh_def def = bw_mesh_def_default();
    def.positions = positions;
    def.vertex_count = vertex_count;
    def.indices = indices;
    def.triangle_count = triangle_count;
    const bw_mesh_id mesh = bw_mesh_create(world, &def);
    assert_id(mesh);
    return bw_shape_mesh(mesh);
}

static bw_shape add_octahedron(bw_world *world) {
    static const float corners[] = {2, 0, 0, -2, 0, 0, 0, 1.5f, 0, 0, -1.5f, 0, 0, 0, 1, 0, 0, -1};
    static const uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                     2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
    return add_mesh(world, corners, 6, faces, 8);
}

/// A triangle of no thickness across the X axis.
static bw_shape add_sheet(bw_world *world) {
    static const float corners[] = {0, -30, -30, 0, 30, -30, 0, 0, 30};
    return add_mesh(world, corners, 3, NULL, 1);
}

static void cast_at_cores(void *world, bw_host_cast *casts, uint32_t count) {
    for (bw_host_cast *cast = casts; cast < casts + count; cast++) {
        const dvec3 center = widen(get_target(world, cast->target).transform.position);
        const dvec3 from = d3_sub(widen(cast->from), center);
        const dvec3 way = d3_sub(widen(cast->to), widen(cast->from));
        const double reach = CORE + (double)cast->radius;
        const double c = d3_dot(from, from) - reach * reach;
        const double b = d3_dot(from, way);
        const double room = b * b - d3_dot(way, way) * c;
        const double fraction = c <= 0 ? 0 : b < 0 && room >= 0 ? c / (sqrt(room) - b) : 2;
        const dvec3 normal = d3_unit(d3_add(from, d3_scale(way, fraction)));
        cast->hit = fraction <= 1;
        cast->fraction = (float)fraction;
        cast->point = narrow(d3_add(center, d3_scale(normal, CORE)));
        cast->normal = narrow(normal);
        cast->part_user_data = cast->target_user_data + 1;
    }
}

static void play_fleet(side *playing, uint32_t shots_a_step) {
    const bw_hooks hooks = {.cast = cast_at_cores, .context = playing->world};
    const bw_shape mesh = add_octahedron(playing->world);
    const bw_shape box = bw_shape_box(2, 1, 1);
    assert_ok(bw_world_set_hooks(playing->world, &hooks));
    arena scene = arena_open(playing, 6);
    for (int i = 0; i < 4; i++) {
        arena_add(&scene, mesh, NULL);
        arena_add(&scene, bw_shape_host(2), NULL);
        arena_add(&scene, mesh, &box);
        arena_add(&scene, bw_shape_sphere(1), &mesh);
        arena_add(&scene, box, NULL);
    }
    for (int i = 0; i < 30; i++) {
        arena_shoot(&scene, i < 15 ? shots_a_step : 0);
        arena_step(&scene);
    }
}

static void play_large_fleet(side *playing) {
    play_fleet(playing, 60);
}

static void check_caught_up(const side *gpu, uint32_t latency) {
    assert_int_equal(gpu->stalls, 0);
    assert_true(latency == 0 ? gpu->most_held == 0 : gpu->most_held > 0);
}

static void moving_meshes_and_host_shapes_match_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_large_fleet, 1024);
    tried.check = check_caught_up;
    tried.tolerance = 5e-3;
    tried.strays = 9;
    tried.least_hits = 300;
    run_trial(&tried);
}

static void play_small_fleet(side *playing) {
    play_fleet(playing, 8);
}

static void check_overflowed(const side *gpu, uint32_t latency) {
    assert_true(latency == 0 || gpu->most_candidates > 12);
}

static void a_full_candidate_buffer_delays_bullets_and_loses_no_hit(void **state) {
    (void)state;
    trial tried = trial_of(play_small_fleet, 128);
    tried.gpu.max_candidates = 12;
    tried.gpu.max_lag = 128;
    tried.check = check_overflowed;
    tried.tolerance = 5e-3;
    tried.strays = 1;
    tried.least_hits = 40;
    run_trial(&tried);
}

static void play_approach(side *playing) {
    bw_world *const world = playing->world;
    const bw_target_id ship = add_target(world, add_sheet(world), v3(10, 0, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.acceleration = v3(0, 0, -10);
    const bw_bullet_type_id type = add_type(world, &def);
    rng random = {7};
    for (uint64_t name = 1; name <= 50; name++) {
        const bw_vec3 position = random_point(&random, 2);
        side_shoot_at(playing, type, name, position, v3(random_between(&random, 20, 40), 0, 0));
    }
    for (int i = 1; i <= 35; i++) {
        assert_ok(bw_target_move(world, ship, at(v3(10 - 0.002 * i * i, 0, 0))));
        side_play(playing, 1);
    }
}

static void check_in_time(const side *gpu, uint32_t latency) {
    assert_int_equal(gpu->most_held, 0);
    assert_int_equal(gpu->hits.count, 50);
    for (size_t i = 0; i < gpu->hits.count; i++) {
        assert_int_equal(gpu->hits.items[i].lateness, latency);
    }
    assert_int_equal(gpu->waits, latency == 0 ? gpu->step : 0);
}

static void a_bullet_that_is_seen_coming_is_never_held(void **state) {
    (void)state;
    trial tried = trial_of(play_approach, 64);
    tried.check = check_in_time;
    run_trial(&tried);
}

/// Rays start on the near side of a sheet that jumps among them and then rushes at them.
static void play_ambush(side *playing) {
    bw_world *const world = playing->world;
    const bw_target_id ship = add_target(world, add_sheet(world), v3(1000, 0, 0));
    const bw_bullet_type_id type = add_plain_type(world, 0);
    rng random = {8};
    for (uint64_t name = 1; name <= 60; name++) {
        const bw_vec3 position = random_point(&random, 4);
        side_shoot_at(playing, type, name, position, v3(name % 3 == 0 ? 0 : 10, 0, 0));
    }
    side_play(playing, 4);
    assert_ok(bw_target_teleport(world, ship, at(v3(6, 0, 0))));
    side_shoot_at(playing, type, 100, v3(5.9, 0, 0), v3(10000, 0, 0));
    for (int i = 1; i <= 24; i++) {
        assert_ok(bw_target_move(world, ship, at(v3(6 - 0.5 * i, 0, 0))));
        side_play(playing, 1);
    }
}

static void a_ship_that_passes_over_held_bullets_is_hit_by_them(void **state) {
    (void)state;
    trial tried = trial_of(play_ambush, 64);
    tried.least_hits = 61;
    run_trial(&tried);
}

static void check_stalled(const side *gpu, uint32_t latency) {
    assert_true(latency == 0 ? gpu->stalls == 0 : gpu->stalls > 0);
}

static void time_stands_still_rather_than_lose_a_hit(void **state) {
    (void)state;
    trial tried = trial_of(play_ambush, 64);
    tried.gpu.max_candidates = 1;
    tried.gpu.max_lag = 16;
    tried.check = check_stalled;
    tried.least_hits = 61;
    run_trial(&tried);
}

static void no_bullet_is_ever_seen_beyond_a_mesh(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(256, 3));
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = BW_UNLIMITED;
    const bw_bullet_type_id type = add_type(gpu->world, &def);
    const bw_shape sheet = add_sheet(gpu->world);
    add_target(gpu->world, sheet, v3(-1, 0, 0));
    add_target(gpu->world, sheet, v3(1, 0, 0));
    rng random = {9};
    // They rattle between the sheets, many of them faster than round trips come.
    for (uint64_t name = 1; name <= 80; name++) {
        const bw_vec3 position = random_point(&random, 0.99);
        side_shoot_at(gpu, type, name, position, v3(random_between(&random, -300, 300), 1, 2));
        side_play(gpu, 1);
        size_t count = 0;
        sighting *const bullets = side_bullets(gpu, &count);
        assert_int_equal(count, name);
        for (size_t i = 0; i < count; i++) {
            assert_true(fabsf(bullets[i].state.position.x) < 1.0f);
        }
        free(bullets);
    }
    assert_int_equal(gpu->stalls, 0);
    assert_true(gpu->hits.count > 300);
}

static void a_mesh_that_is_removed_lets_held_bullets_go(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 3));
    assert_ok(bw_set_begin(gpu->world, "ships"));
    const bw_shape sheet = add_sheet(gpu->world);
    assert_ok(bw_set_commit(gpu->world));
    const bw_target_id ship = add_target(gpu->world, sheet, v3(0.5, 0, 0));
    side_shoot_at(gpu, add_plain_type(gpu->world, 0.1f), 1, v3(0, 0, 0), v3(60, 0, 0));
    side_play(gpu, 2);
    assert_ok(bw_target_remove(gpu->world, ship));
    assert_ok(bw_set_remove(gpu->world, "ships"));
    side_play(gpu, 4);
    bw_gpu_bullet bullet;
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, &bullet, 1), 1);
    assert_vec3(bullet.state.position, 6, 0, 0, 1e-5);
}

static void a_gpu_that_falls_behind_as_it_likes_plays_the_same(void **state) {
    (void)state;
    const bw_world_def world = world_def(1024);
    bw_gpu_def def = gpu_def(1024, 1);
    def.max_lag = 256;
    side *const cpu = open_side(&world, NULL);
    side *const gpu = open_untimed(&world, &def);
    play_large_fleet(cpu);
    play_large_fleet(gpu);
    assert_int_equal(gpu->waits, 0);
    assert_same_play(cpu, gpu, 5e-3, 9);
}

int run_round_trip_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(moving_meshes_and_host_shapes_match_the_cpu),
        GPU_TEST(a_full_candidate_buffer_delays_bullets_and_loses_no_hit),
        GPU_TEST(a_bullet_that_is_seen_coming_is_never_held),
        GPU_TEST(a_ship_that_passes_over_held_bullets_is_hit_by_them),
        GPU_TEST(time_stands_still_rather_than_lose_a_hit),
        GPU_TEST(no_bullet_is_ever_seen_beyond_a_mesh),
        GPU_TEST(a_mesh_that_is_removed_lets_held_bullets_go),
        GPU_TEST(a_gpu_that_falls_behind_as_it_likes_plays_the_same),
    };
    return cmocka_run_group_tests_name("round trips", tests, NULL, NULL);
}
