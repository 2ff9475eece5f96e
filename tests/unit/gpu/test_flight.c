// Free bullets, and the shapes that the GPU sweeps by itself.
#include "arena.h"

#include <stdlib.h>

static void play_arena(side *playing) {
    const bw_shape box = bw_shape_box(3, 1, 2);
    const bw_shape capsule = bw_shape_capsule(v3(-1.5, 0, 0), v3(1, 1, 0), 0.7f);
    arena scene = arena_open(playing, 1);
    for (int i = 0; i < 4; i++) {
        arena_add(&scene, bw_shape_sphere(1.5f), NULL);
        arena_add(&scene, box, NULL);
        arena_add(&scene, capsule, NULL);
        arena_add(&scene, (bw_shape){.kind = BW_SHAPE_NONE}, &box);
        arena_add(&scene, bw_shape_sphere(1), &capsule);
    }
    for (int i = 0; i < 30; i++) {
        arena_shoot(&scene, i < 15 ? 100 : 0);
        arena_step(&scene);
    }
}

static void check_lateness(const side *gpu, uint32_t latency) {
    for (size_t i = 0; i < gpu->hits.count; i++) {
        assert_int_equal(gpu->hits.items[i].lateness, latency);
        assert_true(i == 0 || gpu->hits.items[i].time >= gpu->hits.items[i - 1].time - 1e-6);
    }
    for (size_t i = 0; i < gpu->deaths.count; i++) {
        assert_int_equal(gpu->deaths.items[i].lateness, latency);
    }
    assert_int_equal(gpu->most_held, 0);
}

static void every_shape_and_response_matches_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_arena, 2048);
    tried.check = check_lateness;
    tried.tolerance = 5e-3;
    tried.strays = 7;
    tried.least_hits = 600;
    run_trial(&tried);
}

/// Every third shot misses the wall, and outlives several laps of the ring.
static void play_one_a_second(side *playing) {
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 9.1;
    const bw_bullet_type_id type = add_type(playing->world, &def);
    add_target(playing->world, bw_shape_box(0.01f, 4, 4), v3(10, 0, 0));
    playing->dt = 0.25;
    for (uint64_t second = 1; second <= 30; second++) {
        side_shoot_at(playing, type, second, v3(0, 0.01 * (double)second, 0),
                      v3(second % 3 == 0 ? -7 : 7, 0, 0));
        side_play(playing, 4);
    }
}

static void one_shot_a_second_reacts_across_the_wrap_of_the_ring(void **state) {
    (void)state;
    trial tried = trial_of(play_one_a_second, 7);
    tried.check = check_lateness;
    tried.least_hits = 19;
    run_trial(&tried);
}

enum { FLOOD = SIZED(100000, 5000), FLOOD_STEPS = 7, BATCH = 1000 };

/// One bullet in fifty outlives the flood, so that the ring has to step round it as it wraps.
static void play_flood(side *playing) {
    bw_bullet_def def = bw_bullet_def_default();
    const bw_bullet_type_id lasting = add_type(playing->world, &def);
    def.lifetime = 0.9 * DT;
    const bw_bullet_type_id fleeting = add_type(playing->world, &def);
    rng random = {2};
    for (int i = 0; i < 16; i++) {
        add_target(playing->world, bw_shape_sphere(4), random_point(&random, 40));
    }
    for (uint64_t name = 0; name < (uint64_t)FLOOD * FLOOD_STEPS;) {
        bw_shot shots[BATCH];
        for (size_t i = 0; i < BATCH; i++) {
            shots[i] = (bw_shot){.position = random_point(&random, 50), .user_data = ++name};
            shots[i].velocity = random_point(&random, 60);
        }
        side_shoot_many(playing, fleeting, shots, BATCH - BATCH / 50);
        side_shoot_many(playing, lasting, shots + BATCH - BATCH / 50, BATCH / 50);
        side_play(playing, name % FLOOD == 0);
    }
}

static void a_hundred_thousand_shots_a_step_match_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_flood, 4 * FLOOD + FLOOD / 5);
    tried.check = check_lateness;
    tried.strays = 3;
    tried.least_hits = FLOOD * 3 / 100;
    run_trial(&tried);
}

static void nothing_tunnels_at_any_speed(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    add_target(gpu->world, bw_shape_box(0.01f, 2, 2), v3(100, 0, 0));
    const bw_target_id ship = add_target(gpu->world, bw_shape_sphere(0.5f), v3(-3, 50, 0));
    side_shoot_at(gpu, type, 1, v3(0, 0, 0), v3(10000, 0, 0));
    side_shoot_at(gpu, type, 2, v3(0, 50, 0), v3(0, 0, 0));
    assert_ok(bw_target_move(gpu->world, ship, at(v3(-3 + 500 * DT, 50, 0))));
    side_play(gpu, 3);
    assert_int_equal(gpu->hits.count, 2);
    assert_near(gpu->hits.items[0].time, 2.5 / 500, 1e-7);
    assert_vec3(gpu->hits.items[0].point, 0, 50, 0, 1e-5);
    assert_near(gpu->hits.items[1].time, 99.995 / 10000, 1e-7);
    assert_vec3(gpu->hits.items[1].point, 99.995, 0, 0, 1e-4);
    assert_vec3(gpu->hits.items[1].normal, -1, 0, 0, 1e-6);
}

static void a_bouncing_bullet_never_leaves_its_box(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(64, 1));
    bw_bullet_def def = bw_bullet_def_default();
    def.radius = 0.0f;
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = BW_UNLIMITED;
    def.bounce.scatter = 0.3f;
    const bw_bullet_type_id type = add_type(gpu->world, &def);
    for (int i = 0; i < 6; i++) {
        const dvec3 out = d3_scale(d3(i / 2 == 0, i / 2 == 1, i / 2 == 2), i % 2 ? 1 : -1);
        const bw_shape slab =
            bw_shape_box(i / 2 == 0 ? 0.02f : 3, i / 2 == 1 ? 0.02f : 3, i / 2 == 2 ? 0.02f : 3);
        add_target(gpu->world, slab, narrow(d3_scale(out, 1.01)));
    }
    rng random = {3};
    for (uint64_t name = 1; name <= 32; name++) {
        const double speed = name <= 2 ? 20000 : 200;
        side_shoot_at(gpu, type, name, v3(0, 0, 0),
                      name % 8 == 1 ? v3(speed, speed, speed) : random_vector(&random, speed));
    }
    side_play(gpu, 12);
    side_drain(gpu);
    size_t count = 0;
    sighting *const bullets = side_bullets(gpu, &count);
    assert_int_equal(count, 32);
    for (size_t i = 0; i < count; i++) {
        const bw_vec3 p = bullets[i].state.position;
        assert_true(fabsf(p.x) <= 1 && fabsf(p.y) <= 1 && fabsf(p.z) <= 1);
        // The fastest use all their rounds in every step, and wait for the rest of it.
        assert_in_range(bullets[i].state.bounces, i < 2 ? 12 * 64 : 15, 12 * 64);
    }
    free(bullets);
}

static void play_bounds(side *playing) {
    rng random = {4};
    for (uint64_t name = 1; name <= 60; name++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.culling = (uint32_t)(name % 3);
        const bw_vec3 position = random_vector(&random, name % 2 ? 2 : 8);
        side_shoot_at(playing, add_type(playing->world, &def), name, position,
                      narrow(d3_scale(widen(position), -9)));
    }
    side_play(playing, 30);
}

static void bounds_cull_as_each_type_says(void **state) {
    (void)state;
    trial tried = trial_of(play_bounds, 64);
    tried.world.has_bounds = true;
    tried.world.bounds_min = v3(-4, -4, -4);
    tried.world.bounds_max = v3(4, 4, 4);
    run_trial(&tried);
}

static void play_crowded(side *playing) {
    bw_bullet_def def = bw_bullet_def_default();
    def.pierce.count = BW_UNLIMITED;
    const bw_bullet_type_id type = add_type(playing->world, &def);
    for (int i = 0; i < 7; i++) {
        add_target(playing->world, bw_shape_sphere(2), v3(3 + 0.1 * i, 0, 0));
    }
    for (uint64_t name = 1; name <= 40; name++) {
        side_shoot_at(playing, type, name, v3(0, 0.02 * (double)name, 0), v3(20, 0, 0));
    }
    side_play(playing, 20);
}

static void check_held(const side *gpu, uint32_t latency) {
    (void)latency;
    assert_true(gpu->most_held > 0);
}

static void small_event_arrays_delay_events_and_lose_none(void **state) {
    (void)state;
    trial tried = trial_of(play_crowded, 64);
    tried.gpu.max_hit_events = 12;
    tried.gpu.max_queued_hits = 20;
    tried.gpu.max_death_events = 1;
    tried.check = check_held;
    tried.least_hits = 280;
    run_trial(&tried);
}

static void late_hits_wear_targets_down_and_break_them_once(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(64, 2));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    const bw_target_id ship = add_target(gpu->world, bw_shape_sphere(1), v3(0, 0, 0));
    assert_ok(bw_target_set_health(gpu->world, ship, 3));
    // Bullet k arrives in the middle of step k.
    for (uint64_t k = 1; k <= 8; k++) {
        side_shoot_at(gpu, type, k, v3(0.5 + (double)k, 0, 0), v3(-60, 0, 0));
    }
    side_play(gpu, 5);
    const bw_events events = bw_gpu_events(gpu->gpu);
    assert_int_equal(events.break_count, 1);
    assert_int_equal(events.breaks[0].step, 3);
    assert_near(events.breaks[0].time, 0.5 * DT, 1e-6);
    side_play(gpu, 10);
    // The fourth passed the ship before the break was heard of.
    assert_int_equal(gpu->hits.count, 3);
    assert_int_equal(gpu->breaks, 1);
    assert_near(get_target(gpu->world, ship).damage, 3, 0);
}

static void hits_on_a_removed_target_are_left_out(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    const bw_target_id ship = add_target(gpu->world, bw_shape_sphere(1), v3(0, 0, 0));
    side_shoot_at(gpu, add_plain_type(gpu->world, 0), 1, v3(0, 0, 0), v3(0, 0, 0));
    side_play(gpu, 1);
    assert_ok(bw_target_remove(gpu->world, ship));
    const bw_target_id heir = add_target(gpu->world, bw_shape_sphere(1), v3(9, 0, 0));
    side_play(gpu, 2);
    assert_int_equal(gpu->hits.count, 0);
    assert_int_equal(gpu->deaths.count, 1);
    assert_near(get_target(gpu->world, heir).damage, 0, 0);
}

static void a_kill_ends_the_id_at_once_and_frees_the_slot_later(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(1, 1));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0.1f);
    const bw_shot shot = bw_shot_default();
    const bw_bullet_id first = side_shoot_at(gpu, type, 1, v3(0, 0, 0), v3(60, 0, 0));
    assert_false(bw_bullet_is_alive(gpu->world, first));
    assert_false(
        bw_gpu_bullet_is_alive(gpu->gpu, shoot(gpu->world, type, v3(0, 0, 0), v3(0, 0, 0))));
    side_play(gpu, 2);
    assert_ok(bw_gpu_bullet_kill(gpu->gpu, first));
    assert_int_equal(bw_gpu_bullet_kill(gpu->gpu, first), BW_ERROR_STALE_ID);
    assert_null_id(bw_gpu_bullet_shoot(gpu->gpu, type, &shot));
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "max_bullets");
    side_play(gpu, 2);
    assert_int_equal(gpu->deaths.count, 1);
    assert_int_equal(gpu->deaths.items[0].result, BW_DEATH_KILLED);
    assert_int_equal(gpu->deaths.items[0].step, 3);
    assert_vec3(gpu->deaths.items[0].point, 2, 0, 0, 1e-6);
    const bw_bullet_id second = side_shoot(gpu, type, &shot);
    assert_int_equal(second.index, first.index);
    assert_true(bw_gpu_bullet_is_alive(gpu->gpu, second));
    assert_false(bw_gpu_bullet_is_alive(gpu->gpu, first));
}

static void play_bombs(side *playing) {
    const bw_bullet_type_id types[] = {add_plain_type(playing->world, 0.1f),
                                       add_plain_type(playing->world, 0.8f)};
    const bw_shape regions[] = {bw_shape_sphere(4),
                                bw_shape_box(9, 3, 5),
                                bw_shape_capsule(v3(-4, 0, 0), v3(4, 1, 0), 2),
                                bw_shape_plane(v3(1, 0, 0)),
                                {.kind = BW_SHAPE_NONE}};
    bw_layer ring = bw_layer_ring(16, 2, 5);
    ring.active_from = 0.03;
    const bw_pattern_id pattern = add_pattern(playing->world, types[1], &ring, 1);
    const bw_fire_def from = bw_fire_def_default();
    rng random = {11};
    for (uint32_t i = 0; i < COUNT_OF(regions); i++) {
        side_play(playing, 1);
        side_fire(playing, pattern, &from);
        for (uint32_t k = 0; k < 100; k++) {
            bw_shot shot = {
                .position = random_point(&random, 6), .user_data = 1 + 100 * i + k, .team = k % 3};
            shot.velocity = random_point(&random, 30);
            side_shoot(playing, types[k % 2], &shot);
        }
        bw_filter filter = bw_filter_default();
        filter.region = regions[i];
        filter.transform = random_transform(&random, 2);
        filter.type = i == 3 ? types[1] : filter.type;
        filter.types = types;
        filter.type_count = i == 1 ? 2 : i == 2;
        filter.team = i == 4 ? 1 : 0;
        filter.except_team = i == 1 ? 2 : 0;
        filter.include_inactive = i == 2;
        const size_t count = bw_bullets_cancel(playing->world, &filter);
        assert_true(playing->gpu != NULL ? count == 0 : count > 5);
    }
    side_play(playing, 1);
}

static void a_cancel_reaches_the_gpu(void **state) {
    (void)state;
    const trial tried = trial_of(play_bombs, 1024);
    run_trial(&tried);
}

static void a_pause_moves_and_hits_nothing(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0.1f);
    add_target(gpu->world, bw_shape_sphere(1), v3(0, 5, 0));
    side_shoot_at(gpu, type, 1, v3(0, 0, 0), v3(60, 0, 0));
    side_play(gpu, 1);
    side_shoot_at(gpu, type, 2, v3(0, 5, 0), v3(0, 0, 0));
    for (int i = 0; i < 40; i++) {
        assert_ok(bw_gpu_step(gpu->gpu, 0));
        assert_int_equal(bw_gpu_events(gpu->gpu).hit_count, 0);
    }
    side_play(gpu, 1);
    side_drain(gpu);
    assert_int_equal(gpu->hits.count, 1);
    assert_int_equal(gpu->hits.items[0].step, 2);
    bw_gpu_bullet bullet;
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, &bullet, 1), 1);
    assert_vec3(bullet.state.position, 2, 0, 0, 1e-6);
}

int run_flight_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_shape_and_response_matches_the_cpu),
        GPU_TEST(one_shot_a_second_reacts_across_the_wrap_of_the_ring),
        GPU_TEST(a_hundred_thousand_shots_a_step_match_the_cpu),
        GPU_TEST(nothing_tunnels_at_any_speed),
        GPU_TEST(a_bouncing_bullet_never_leaves_its_box),
        GPU_TEST(bounds_cull_as_each_type_says),
        GPU_TEST(small_event_arrays_delay_events_and_lose_none),
        GPU_TEST(late_hits_wear_targets_down_and_break_them_once),
        GPU_TEST(hits_on_a_removed_target_are_left_out),
        GPU_TEST(a_kill_ends_the_id_at_once_and_frees_the_slot_later),
        GPU_TEST(a_cancel_reaches_the_gpu),
        GPU_TEST(a_pause_moves_and_hits_nothing),
    };
    return cmocka_run_group_tests_name("flight", tests, NULL, NULL);
}
