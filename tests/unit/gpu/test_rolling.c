// Spheres and capsules that land, roll and are pushed, against the CPU.
#include "arena.h"

static bw_bullet_def marble(float friction) {
    bw_bullet_def def = bw_bullet_def_default();
    def.hurts = SHIPS;
    def.stopped_by = WALLS;
    def.acceleration = v3(0, 0, -10);
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 0.3f, .friction = friction};
    return def;
}

static bw_bullet_def knife(void) {
    bw_bullet_def def = marble(0.5f);
    def.hitbox_length = 1;
    return def;
}

static bw_target_id add_floor(const side *playing) {
    return add_target_in(playing->world, WALLS, bw_shape_plane(v3(0, 0, 1)), v3(0, 0, 0));
}

/// Sets a bullet down just over the floor, moving along +X.
static void bowl(side *playing, uint64_t name, const bw_bullet_def *def, double speed) {
    side_shoot_at(playing, add_type(playing->world, def), name, v3(0, 0, 0.101), v3(speed, 0, 0));
}

static void compare(void (*scene)(side *playing)) {
    trial tried = trial_of(scene, 16);
    tried.tolerance = 2e-3;
    tried.least_hits = 1;
    run_trial(&tried);
}

static bw_bullet_state only_bullet(const side *gpu) {
    bw_gpu_bullet bullet;
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, &bullet, 1), 1);
    return bullet.state;
}

static void play_falling_knives(side *playing) {
    add_floor(playing);
    const bw_bullet_def def = knife();
    const bw_bullet_type_id type = add_type(playing->world, &def);
    for (uint64_t name = 1; name <= 4; name++) {
        side_shoot_at(playing, type, name, v3(0, 0, 0.7), v3(0, 0.4 * (double)(name - 1), -1));
    }
    side_play(playing, 60);
    // A change of speed alone shows the heading that each has kept.
    const bw_filter all = bw_filter_default();
    bw_effects nudge = bw_effects_default();
    nudge.speed = 1;
    (void)bw_bullets_change(playing->world, &all, &nudge);
    side_play(playing, 3);
}

static void a_capsule_that_lands_lies_down_and_keeps_its_heading(void **state) {
    (void)state;
    compare(play_falling_knives);
}

/// A valley along Y, with slopes of 1 in 2.
static void add_valley(bw_world *world, bool is_mesh) {
    if (is_mesh) {
        add_target_in(world, WALLS, bw_shape_mesh(add_valley_mesh(world)), v3(0, 0, 0));
    } else {
        add_target_in(world, WALLS, bw_shape_plane(v3(1, 0, 2)), v3(0, 0, 0));
        add_target_in(world, WALLS, bw_shape_plane(v3(-1, 0, 2)), v3(0, 0, 0));
    }
}

/// Each lands on its tip near the bottom, where lying down would take it through the other slope.
static void play_valley(side *playing, bool is_mesh) {
    add_valley(playing->world, is_mesh);
    bw_bullet_def def = knife();
    def.bounce.keep = 0;
    def.bounce.friction = 0.2f;
    for (uint64_t name = 1; name <= 6; name++) {
        def.radius = name % 2 == 0 ? 0.02f : 0.1f;
        side_shoot_at(playing, add_type(playing->world, &def), name,
                      v3(0.02 * (double)name - 0.6, 3, 0.65), v3(5, 0, -4));
    }
    side_play(playing, 12);
}

static void a_capsule_that_lies_down_in_a_valley_stays_above_it(void **state) {
    (void)state;
    for (int is_mesh = 0; is_mesh <= 1; is_mesh++) {
        const bw_world_def world = world_def(16);
        const bw_gpu_def def = gpu_def(16, 0);
        side *const cpu = open_side(&world, NULL);
        side *const gpu = open_side(&world, &def);
        play_valley(cpu, is_mesh);
        play_valley(gpu, is_mesh);
        assert_same_play(cpu, gpu, 5e-3, 0);
    }
}

static void a_trailing_tail_catches_on_no_edge_of_a_mesh(void **state) {
    (void)state;
    enum { KNIVES = 64 };
    side *const gpu = open_gpu(gpu_def(KNIVES, 0));
    add_target_in(gpu->world, WALLS, bw_shape_mesh(add_box_mesh(gpu->world, v3(7, 7, 6))),
                  v3(0, 0, 0));
    bw_bullet_def def = knife();
    def.hitbox_length = 2;
    def.acceleration = v3(0, 0, 0);
    def.bounce = (bw_bounce){.count = BW_UNLIMITED, .keep = 1, .scatter = 0.5f};
    const bw_bullet_type_id type = add_type(gpu->world, &def);
    for (int i = 1; i <= KNIVES; i++) {
        side_shoot_at(gpu, type, (uint64_t)i, v3(0, 0, 0), v3(50 * cos(i), 50 * sin(i), 0));
    }
    side_play(gpu, 40);
    assert_in_range(gpu->hits.count, 4 * KNIVES, SIZE_MAX);
    bw_gpu_bullet knives[KNIVES];
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, knives, KNIVES), KNIVES);
    for (size_t i = 0; i < KNIVES; i++) {
        const bw_vec3 place = knives[i].state.position;
        assert_true(fabsf(place.x) < 3.5f && fabsf(place.y) < 3.5f && fabsf(place.z) < 1e-3f);
    }
}

static void play_wind(side *playing) {
    add_floor(playing);
    bw_field_def wind = bw_field_def_default();
    wind.shape = bw_shape_box(1, 4, 4);
    wind.acceleration.x = 8;
    assert_id(bw_field_create(playing->world, &wind));
    const bw_bullet_def def = marble(0.1f);
    bowl(playing, 1, &def, 0);
    side_play(playing, 40);
}

static void wind_blows_a_landed_bullet_along(void **state) {
    (void)state;
    compare(play_wind);
}

static void play_gravity(side *playing) {
    add_floor(playing);
    bw_field_def gravity = bw_field_def_default();
    gravity.acceleration.z = -10;
    assert_id(bw_field_create(playing->world, &gravity));
    bw_bullet_def def = marble(0.4f);
    def.acceleration.z = 0;
    bowl(playing, 1, &def, 2);
    side_play(playing, 40);
}

static void the_gravity_of_a_field_lands_a_bullet_and_brakes_it(void **state) {
    (void)state;
    compare(play_gravity);
}

static void play_slow_rolling(side *playing) {
    add_floor(playing);
    bw_field_def slow = bw_field_def_default();
    slow.time_scale = 0.25f;
    assert_id(bw_field_create(playing->world, &slow));
    const bw_bullet_def def = marble(0.2f);
    bowl(playing, 1, &def, 4);
    playing->age_tolerance = 1e-4;
    side_play(playing, 30);
}

static void slow_time_slows_rolling_and_ageing(void **state) {
    (void)state;
    compare(play_slow_rolling);
}

static void play_driven(side *playing) {
    add_floor(playing);
    bw_change brake = bw_change_default(BW_TRIGGER_TIME);
    brake.at = 0.1;
    brake.effects.speed = 0;
    brake.effects.over = 0.25f;
    bw_bullet_def defs[] = {marble(0), marble(0), marble(0), marble(0.1f)};
    defs[0].changes = &brake;
    defs[0].change_count = 1;
    defs[1].steering.thrust = 2;
    defs[2].steering.turn = 2;
    defs[3].drag = 2;
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        bowl(playing, 1 + i, &defs[i], 2);
    }
    side_play(playing, 40);
}

static void a_landed_bullet_eases_thrusts_turns_and_drags(void **state) {
    (void)state;
    compare(play_driven);
}

static void play_lift(side *playing) {
    const bw_target_id lift = add_floor(playing);
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.2;
    change.effects.speed = 3;
    change.effects.over = 1;
    bw_bullet_def def = marble(0);
    def.changes = &change;
    def.change_count = 1;
    bowl(playing, 1, &def, 3);
    for (int frame = 1; frame <= 78; frame++) {
        assert_ok(bw_target_move(playing->world, lift, at(v3(0, 0, frame * DT))));
        side_play(playing, 1);
    }
}

static void a_lift_takes_a_bullet_no_faster_than_it_eases_to(void **state) {
    (void)state;
    compare(play_lift);
}

/// How often it bounces in the closing crease depends on rounding, so this goes by geometry.
static void a_wall_pushes_a_bullet_up_a_ramp_without_a_flood_of_hits(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 0));
    bw_world *const world = gpu->world;
    add_target_in(world, WALLS, bw_shape_plane(v3(sin(0.3), 0, cos(0.3))), v3(0, 0, 0));
    const bw_target_id wall =
        add_target_in(world, WALLS, bw_shape_plane(v3(-1, 0, 0)), v3(2, 0, 0));
    const bw_bullet_def def = marble(0.4f);
    side_shoot_at(gpu, add_type(world, &def), 1, v3(0, 0, 0.2), v3(0, 0, 0));
    for (int frame = 1; frame <= 120; frame++) {
        assert_ok(bw_target_move(world, wall, at(v3(2 - 3 * frame * DT, 0, 0))));
        side_play(gpu, 1);
    }
    assert_in_range(gpu->hits.count, 2, 20);
    assert_vec3(only_bullet(gpu).position, -4.1, 0, 4.1 * tan(0.3) + 0.1 / cos(0.3), 1e-3);
    assert_vec3(only_bullet(gpu).velocity, -3, 0, 3 * tan(0.3), 1e-2);
}

static void play_turn_on_the_ground(side *playing) {
    add_floor(playing);
    bw_change change = bw_change_default(BW_TRIGGER_TIME);
    change.at = 0.2;
    change.effects.turn = 1;
    bw_bullet_def def = marble(0);
    def.changes = &change;
    def.change_count = 1;
    bowl(playing, 1, &def, 2);
    side_play(playing, 30);
}

static void a_turn_along_the_ground_is_no_second_landing(void **state) {
    (void)state;
    compare(play_turn_on_the_ground);
}

int run_rolling_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(a_capsule_that_lands_lies_down_and_keeps_its_heading),
        GPU_TEST(a_capsule_that_lies_down_in_a_valley_stays_above_it),
        GPU_TEST(a_trailing_tail_catches_on_no_edge_of_a_mesh),
        GPU_TEST(wind_blows_a_landed_bullet_along),
        GPU_TEST(the_gravity_of_a_field_lands_a_bullet_and_brakes_it),
        GPU_TEST(slow_time_slows_rolling_and_ageing),
        GPU_TEST(a_landed_bullet_eases_thrusts_turns_and_drags),
        GPU_TEST(a_lift_takes_a_bullet_no_faster_than_it_eases_to),
        GPU_TEST(a_wall_pushes_a_bullet_up_a_ramp_without_a_flood_of_hits),
        GPU_TEST(a_turn_along_the_ground_is_no_second_landing),
    };
    return cmocka_run_group_tests_name("rolling", tests, NULL, NULL);
}
