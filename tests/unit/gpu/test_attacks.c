// Layered attacks and emitters.
#include "sides.h"

#include <stdlib.h>

static const bw_key keys[] = {{0.05, 0, BW_EASE_LINEAR, 0},
                              {0.11, 1, BW_EASE_IN, 0},
                              {0.23, 0.5, BW_EASE_OUT, 0},
                              {0.37, 2, BW_EASE_IN_OUT, 0},
                              {0.44, 1, BW_EASE_LINEAR, 0}};
static const bw_path paths[] = {{{1, 0, 0}, {0, 1, 0}}, {{0, 0, 1}, {2, 0, -1}}};
static const float vertices[] = {1, 0, 0, 0, 2, 0, -1, -1, 1};

static bw_layer layer_of(uint32_t kind, rng *random) {
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2),
                               bw_layer_scale(1, 0.5),
                               bw_layer_linear(paths, 2, 3),
                               bw_layer_mesh(vertices, NULL, 0, 3, 4),
                               bw_layer_ring(4, 0.5, 6),
                               bw_layer_arc(3, 1, 0.2, 8),
                               bw_layer_spiral(4, 5, 1, 3),
                               bw_layer_cone(3, 1, 0, 7),
                               bw_layer_sphere(5, 1, 5),
                               bw_layer_line(3, 1, 4),
                               bw_layer_grid(2, 1, 2, 1, 2),
                               bw_layer_polygon(3, 5, 1, 4),
                               bw_layer_jitter(v3(0.5, 0.2, 0.3), 1)};
    bw_layer layer = layers[kind];
    if (kind == BW_LAYER_SCALE) {
        layer.resize = random_chance(random, 0.5);
        layer.stretch_speed = layer.resize ? v3(0, 0, 0) : v3(1, 0, -0.5);
        layer.stretch_accel = layer.resize ? v3(0, 0, 0) : v3(0, 2, 0);
    } else if (random_chance(random, 0.4)) {
        layer.ramp_first = 0.5f;
        layer.scatter = 0.3f;
        layer.axis = random_vector(random, 1);
    }
    return layer;
}

/// Amounts with no corner, at which the two sides may find different velocities.
static void bend_amount(bw_amount *amount, rng *random) {
    amount->accel = random_between(random, -2, 2);
    if (random_chance(random, 0.3)) {
        amount->final_speed = 1;
        amount->ease_time = 0.3;
    }
    if (random_chance(random, 0.3)) {
        amount->wave_amplitude = 0.2;
        amount->wave_period = 0.9;
        amount->wave_phase = 1;
    }
}

static bw_world_def y_up(uint32_t max_bullets) {
    bw_world_def def = world_def(max_bullets);
    def.forward = v3(0, 0, -1);
    def.up = v3(0, 1, 0);
    def.seed = 5;
    return def;
}

static void play_layers(side *playing) {
    bw_world *const world = playing->world;
    rng random = {5};
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.47;
    bw_bullet_type_id types[2] = {add_type(world, &def)};
    def.lifetime = 5;
    def.acceleration = v3(0, -9, 0);
    def.stopped_by = BW_GROUP_ALL;
    def.bounce.count = 1;
    types[1] = add_type(world, &def);
    for (int i = 0; i < 12; i++) {
        add_target(world, bw_shape_sphere(1.5f), random_point(&random, 7));
    }
    const bw_variation more = {.field = BW_FIELD_COUNT, .per_volley = 0.2, .random = 1};
    for (uint32_t i = 0; i < 39; i++) {
        bw_layer layers[3];
        for (uint32_t k = 0; k < 3; k++) {
            layers[k] = layer_of((i + k * (1 + i / 13 * 3)) % 13, &random);
            bend_amount(&layers[k].amount, &random);
        }
        layers[1].bullets = types;
        layers[1].bullet_count = i % 3;
        layers[2].active_from = i % 4 == 0 ? 0.11 : 0;
        layers[2].active_to = i % 8 == 0 ? 0.39 : BW_FOREVER;
        layers[0].variations = &more;
        layers[0].variation_count = layers[0].kind == BW_LAYER_RING;
        bw_pattern_def arms[2] = {bw_pattern_def_default(), bw_pattern_def_default()};
        arms[0].layers = &layers[2];
        arms[0].layer_count = 1;
        arms[1].release = 0.21;
        bw_pattern_def pattern = bw_pattern_def_default();
        pattern.layers = layers;
        pattern.layer_count = i % 2 == 0 ? 3 : 2;
        pattern.fork = arms;
        pattern.fork_count = i % 2 == 0 ? 0 : 2;
        pattern.bullet = types[i / 2 % 2];
        pattern.release = i % 5 == 0 ? 0.29 : BW_FOREVER;
        bw_fire_def from = bw_fire_def_default();
        from.transform = random_transform(&random, 5);
        from.velocity = random_vector(&random, i % 3 == 0 ? 4 : 0);
        from.age = i % 7 == 0 ? 0.1 : 0;
        from.volley = i;
        side_fire(playing, bw_pattern_define(world, &pattern), &from);
        side_play(playing, i % 4 == 0);
    }
    side_play(playing, 22);
}

static void every_layer_matches_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_layers, 4096);
    tried.world = y_up(4096);
    tried.tolerance = 1e-2;
    tried.strays = 6;
    tried.least_hits = 100;
    run_trial(&tried);
}

static void play_curves(side *playing) {
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = BW_FOREVER;
    const bw_bullet_type_id type = add_type(playing->world, &def);
    bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 3), bw_layer_ring(3, 2, 0)};
    layers[1].amount.keys = keys;
    layers[1].amount.key_count = COUNT_OF(keys);
    layers[1].amount.wait = 0.07;
    layers[1].amount.loop = 0.5;
    const bw_pattern_id pattern = add_pattern(playing->world, type, layers, 2);
    // Each is clear of the keys' corners, and half of them are ten hours old.
    const double ages[] = {0.01, 0.08, 0.13, 0.22, 0.35, 0.46, 0.53};
    for (size_t i = 0; i < 2 * COUNT_OF(ages); i++) {
        bw_fire_def from = bw_fire_def_default();
        from.age = ages[i / 2] + (i % 2 == 0 ? 0 : 36000);
        side_fire(playing, pattern, &from);
    }
    side_play(playing, 1);
}

static void keyframes_and_loops_are_exact_after_ten_hours(void **state) {
    (void)state;
    trial tried = trial_of(play_curves, 64);
    tried.tolerance = 2e-3;
    run_trial(&tried);
}

static void play_pruning(side *playing) {
    bw_world *const world = playing->world;
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 0.42;
    const bw_layer layers[] = {bw_layer_ring(4, 0, 20), bw_layer_rotate(BW_AXIS_Z, 1),
                               bw_layer_ring(3, 0.3, 0)};
    const bw_pattern_id pattern = add_pattern(world, add_type(world, &def), layers, 3);
    add_target(world, bw_shape_box(1, 2, 2), v3(3, 0, 0));
    const bw_fire_def from = bw_fire_def_default();
    for (int i = 0; i < 8; i++) {
        const bw_attack_id attack = side_fire(playing, pattern, &from);
        side_play(playing, 5);
        if (i % 3 == 1 && playing->gpu != NULL) {
            assert_ok(bw_gpu_attack_implode(playing->gpu, attack));
            assert_false(bw_gpu_attack_is_alive(playing->gpu, attack));
        } else if (i % 3 == 1) {
            assert_ok(bw_attack_implode(world, attack));
        }
    }
    side_play(playing, 1);
}

static void trees_prune_from_deaths_and_end_their_attacks(void **state) {
    (void)state;
    trial tried = trial_of(play_pruning, 128);
    tried.least_hits = 12;
    run_trial(&tried);
}

/// Attacks are moved, attached and led by emitters, past a mesh that holds their bullets.
static void play_carriage(side *playing) {
    static const float sheet[] = {4, -30, -30, 4, 30, -30, 4, 0, 30};
    bw_world *const world = playing->world;
    bw_mesh_def mesh = bw_mesh_def_default();
    mesh.positions = sheet;
    mesh.vertex_count = 3;
    mesh.triangle_count = 1;
    add_target(world, bw_shape_mesh(bw_mesh_create(world, &mesh)), v3(0, 0, 0));
    const bw_target_id ship = add_target_in(world, 0, bw_shape_sphere(1), v3(0, 3, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.drag = 1;
    const bw_bullet_type_id type = add_type(world, &def);
    const bw_layer ring = bw_layer_ring(7, 1, 6);
    const bw_pattern_id pattern = add_pattern(world, type, &ring, 1);

    bw_fire_def from = bw_fire_def_default();
    from.velocity = v3(1, 0, 2);
    const bw_attack_id moved = side_fire(playing, pattern, &from);
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.every = 0.07;
    emitter.turn = 0.3;
    emitter.count = 4;
    emitter.pattern = pattern;
    emitter.follow = true;
    const bw_emitter_id leader =
        bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from);
    from.attach_to = ship;
    from.transform = turned(v3(1, 0, 0), 1);
    side_fire(playing, pattern, &from);
    assert_id(bw_attack_fire_after(world, pattern, &from, 0.13));
    emitter.pattern = (bw_pattern_id){0, 0};
    emitter.bullet = type;
    emitter.speed = 25;
    emitter.count = BW_UNLIMITED;
    from.age = 0.1;
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));

    for (int i = 1; i <= 30; i++) {
        const bw_transform pose = turned(v3(0.1 * i, 3, 0), -0.04 * i);
        assert_ok(bw_target_move(world, ship, pose));
        if (i > 3 && bw_emitter_is_alive(world, leader)) {
            assert_ok(bw_emitter_move(world, leader, pose));
        }
        if (i % 10 > 4) {
            assert_ok(playing->gpu != NULL ? bw_gpu_attack_move(playing->gpu, moved, pose)
                                           : bw_attack_move(world, moved, pose));
        }
        side_play(playing, 1);
    }
    assert_int_equal(playing->gpu != NULL, bw_world_stats(world).bullets == 0);
}

static void moving_attacks_and_emitters_match_the_cpu(void **state) {
    (void)state;
    trial tried = trial_of(play_carriage, 128);
    tried.tolerance = 1e-2;
    tried.least_hits = 15;
    run_trial(&tried);
}

static void an_attack_in_flight_keeps_the_definitions_that_it_was_fired_with(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    const bw_fire_def from = bw_fire_def_default();
    for (int version = 1; version <= 2; version++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.name = "orb";
        def.radius = (float)version;
        def.lifetime = 0.1;
        const bw_layer ring = bw_layer_ring(1, 10 * version, 0);
        bw_pattern_def pattern = bw_pattern_def_default();
        pattern.name = "dot";
        pattern.layers = &ring;
        pattern.layer_count = 1;
        pattern.bullet = add_type(gpu->world, &def);
        side_fire(gpu, bw_pattern_define(gpu->world, &pattern), &from);
        side_play(gpu, 1);
    }
    bw_gpu_bullet bullets[2];
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, bullets, 2), 2);
    for (int i = 0; i < 2; i++) {
        assert_near(bullets[i].state.radius, i + 1, 0);
        assert_vec3(bullets[i].state.position, 10 * (i + 1), 0, 0, 1e-5);
    }
    assert_int_equal(bw_world_stats(gpu->world).patterns, 2);
    side_play(gpu, 8);
    assert_int_equal(bw_world_stats(gpu->world).patterns, 1);
    assert_int_equal(bw_world_stats(gpu->world).bullet_types, 1);
}

static void an_attack_that_does_not_fit_is_refused_whole(void **state) {
    (void)state;
    const char *const names[] = {"max_bullets", "max_attacks",        "max_branches",
                                 "max_nodes",   "max_moving_attacks", "max_pattern_bytes"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bw_gpu_def def = gpu_def(64, 1);
        uint32_t *const capacities[] = {&def.max_bullets,        &def.max_attacks,
                                        &def.max_branches,       &def.max_nodes,
                                        &def.max_moving_attacks, &def.max_pattern_bytes};
        def.max_moving_attacks = 1;
        *capacities[i] = i == 0 || i == 3 ? 7 : 0;
        side *const gpu = open_gpu(def);
        const bw_layer ring = bw_layer_ring(8, 1, 0);
        const bw_pattern_id pattern =
            add_pattern(gpu->world, add_plain_type(gpu->world, 1), &ring, 1);
        bw_fire_def from = bw_fire_def_default();
        from.attach_to = add_target(gpu->world, bw_shape_sphere(1), v3(0, 0, 0));
        assert_null_id(bw_gpu_attack_fire(gpu->gpu, pattern, &from));
        assert_refused(gpu->world, BW_ERROR_CAPACITY, names[i]);
        assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, 0);
        assert_int_equal(bw_gpu_stats(gpu->gpu).attacks, 0);
        close_side(gpu);
    }
}

int run_attack_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_layer_matches_the_cpu),
        GPU_TEST(keyframes_and_loops_are_exact_after_ten_hours),
        GPU_TEST(trees_prune_from_deaths_and_end_their_attacks),
        GPU_TEST(moving_attacks_and_emitters_match_the_cpu),
        GPU_TEST(an_attack_in_flight_keeps_the_definitions_that_it_was_fired_with),
        GPU_TEST(an_attack_that_does_not_fit_is_refused_whole),
    };
    return cmocka_run_group_tests_name("attacks", tests, NULL, NULL);
}
