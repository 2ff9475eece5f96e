// Instances and draw commands.
#include "sides.h"

#include <stdlib.h>
#include <string.h>

enum { TYPES = 6, MOST = 1024, WORDS = 24, UNTOUCHED = 0x55 };

typedef struct command {
    uint32_t count, instances, first, base, indexed_base;
} command;

static bw_vulkan_range make_buffer(size_t size) {
    return host->add_buffer(host, size, 0x01010101u * UNTOUCHED);
}

static void take_buffer(bw_vulkan_range buffer, void *data, size_t size) {
    host->read_buffer(host, buffer, data, size);
    host->remove_buffer(host, buffer);
}

static bw_result write_to(const side *gpu, const bw_view *view, bw_vulkan_range instances,
                          bw_vulkan_range commands) {
    return bw_headless_write(host, gpu->gpu, view, (bw_vulkan_range[]){instances, commands});
}

/// Every look, free and in trees, with bullets that die, bounce, hide and are newly shot.
static void play_gallery(side *playing, bool has_trees) {
    bw_world *const world = playing->world;
    rng random = {10};
    add_target(world, bw_shape_plane(v3(0, 1, 0)), v3(0, -3, 0));
    bw_bullet_type_id types[TYPES];
    for (uint32_t i = 0; i < TYPES; i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.size = v3(0.3, 0.2, 0.1 + 0.1 * i);
        def.facing = i % 3;
        def.stretch = i < 3 ? 0.0f : 0.02f;
        def.color = 0x11223344u * (i + 1);
        def.user_data = 50 + i;
        def.stopped_by = BW_GROUP_ALL;
        def.bounce.count = i % 2;
        types[i] = add_type(world, &def);
    }
    bw_layer layers[] = {bw_layer_scale(1, 1), bw_layer_rotate(BW_AXIS_Y, 2),
                         bw_layer_ring(12, 1, 1)};
    layers[0].resize = true;
    layers[2].bullets = types;
    layers[2].bullet_count = TYPES;
    for (int i = 0; i < 5; i++) {
        bw_fire_def from = bw_fire_def_default();
        from.transform = (bw_transform){v3(0, 4, 0), random_rotation(&random)};
        layers[2].active_from = i == 1 ? 1 : 0;
        if (has_trees) {
            side_fire(playing, add_pattern(world, types[0], layers, 3), &from);
        }
        for (uint32_t k = 0; k < 120; k++) {
            const bw_vec3 position = random_point(&random, 2.5);
            side_shoot_at(playing, types[k % TYPES], 1000 + k, position,
                          random_vector(&random, 40));
        }
        side_play(playing, i < 4);
    }
}

/// Checks that one of the GPU's instances is among the CPU's, and crosses that one out.
static void assert_among(uint32_t *cpu, const bw_range *range, const uint32_t *gpu,
                         const bw_view *view, size_t floats) {
    const size_t stride = view->stride / 4;
    for (uint32_t *ours = cpu + range->first * stride;
         ours < cpu + (range->first + range->count) * stride; ours += stride) {
        bool is_same = true;
        for (size_t i = 0; is_same && i < stride; i++) {
            float a = 0.0f;
            float b = 0.0f;
            memcpy(&a, &ours[i], 4);
            memcpy(&b, &gpu[i], 4);
            // The GPU's ids follow on from the world's.
            is_same = i < floats || i == view->age_offset / 4
                          ? fabsf(a - b) < 2e-3f
                          : ours[i] + (i == view->id_offset / 4 ? MOST : 0) == gpu[i];
        }
        if (is_same) {
            memset(ours, 0x7F, 4);
            return;
        }
    }
    fail_msg("the CPU has no such instance");
}

static void assert_same_instances(side *cpu, side *gpu, const bw_view *view, size_t floats) {
    static uint32_t ours[MOST * WORDS];
    static uint32_t theirs[MOST * WORDS];
    command commands[TYPES];
    const bw_vulkan_range buffers[] = {make_buffer(sizeof theirs), make_buffer(sizeof commands)};
    assert_ok(write_to(gpu, view, buffers[0], buffers[1]));
    take_buffer(buffers[0], theirs, sizeof theirs);
    take_buffer(buffers[1], commands, sizeof commands);
    memset(ours, UNTOUCHED, sizeof ours);
    assert_in_range(bw_world_write_instances(cpu->world, view, ours, MOST), 100, MOST);

    const bw_ranges ranges = bw_world_instance_ranges(cpu->world);
    const bw_gpu_draws draws = bw_gpu_instance_draws(gpu->gpu);
    assert_int_equal(ranges.count, TYPES);
    assert_int_equal(draws.count, TYPES);
    for (size_t i = 0; i < TYPES; i++) {
        const command *const drawn = &commands[draws.items[i].offset / BW_GPU_COMMAND_SIZE];
        assert_same_id(draws.items[i].type, ranges.items[i].type);
        assert_int_equal(draws.items[i].color, ranges.items[i].color);
        assert_int_equal(draws.items[i].user_data, ranges.items[i].user_data);
        assert_int_equal(drawn->instances, ranges.items[i].count);
        for (uint32_t k = drawn->base; k < drawn->base + drawn->instances; k++) {
            assert_among(ours, &ranges.items[i], theirs + k * (view->stride / 4), view, floats);
        }
    }
}

static void compare_views(bool has_trees) {
    static const uint32_t floats[] = {16, 12, 6, 4, 8};
    bw_world_def world = world_def(MOST);
    world.forward = v3(0, 0, -1);
    world.up = v3(0, 1, 0);
    const bw_gpu_def def = gpu_def(MOST, 2);
    side *const cpu = open_side(&world, NULL);
    side *const gpu = open_side(&world, &def);
    play_gallery(cpu, has_trees);
    play_gallery(gpu, has_trees);
    for (uint32_t i = 0; i < 15; i++) {
        bw_view view = bw_view_default();
        view.layout = i % 5;
        view.stride = 4 * floats[i % 5];
        view.camera = v3(3, 4, 20);
        view.observer_velocity = v3(5, 0, 0);
        if (i >= 5) {
            view.color_offset = view.stride;
            view.age_offset = view.stride + 4;
            view.id_offset = view.stride + 8;
            view.user_data_offset = view.stride + 16;
            view.stride += i < 10 ? 32 : 28;
        }
        if (i >= 10) {
            view.interpolation = 0.3f;
            view.plane_count = 2;
            view.planes[0] = (bw_plane){v3(2, 0, 0), 1};
            view.planes[1] = (bw_plane){v3(0, 0, -1), 2};
        }
        assert_same_instances(cpu, gpu, &view, floats[i % 5]);
    }
}

static void every_look_and_layout_of_free_bullets_matches_the_cpu(void **state) {
    (void)state;
    compare_views(false);
}

static void every_look_and_layout_of_attacks_matches_the_cpu(void **state) {
    (void)state;
    compare_views(true);
}

/// Bullets at rest that point nearly straight up, and level rings.
static void play_still_life(side *playing) {
    bw_world *const world = playing->world;
    bw_bullet_type_id types[TYPES];
    for (uint32_t i = 0; i < TYPES; i++) {
        bw_bullet_def def = bw_bullet_def_default();
        def.size = v3(0.3, 0.2, 0.1);
        def.facing = i % 3;
        types[i] = add_type(world, &def);
    }
    for (uint32_t k = 0; k < 60; k++) {
        side_shoot_at(playing, types[k % TYPES], 1 + k, v3(k, 0, 0),
                      v3(0.02 * cos(k), 0.02 * sin(k), 1));
    }
    const bw_filter all = bw_filter_default();
    bw_effects stop = bw_effects_default();
    stop.speed = 0;
    (void)bw_bullets_change(world, &all, &stop);
    const bw_layer layers[] = {bw_layer_rotate(BW_AXIS_Z, 2), bw_layer_ring(32, 1, 1)};
    const bw_fire_def from = bw_fire_def_default();
    for (uint32_t i = 0; i < TYPES; i++) {
        side_fire(playing, add_pattern(world, types[i], layers, 2), &from);
    }
    side_play(playing, 2);
}

static void upright_bullets_and_level_leaves_match_the_cpu_with_y_forward(void **state) {
    (void)state;
    bw_world_def world = world_def(MOST);
    world.forward = v3(0, 1, 0);
    const bw_gpu_def def = gpu_def(MOST, 2);
    side *const cpu = open_side(&world, NULL);
    side *const gpu = open_side(&world, &def);
    play_still_life(cpu);
    play_still_life(gpu);
    bw_view view = bw_view_default();
    view.stride = 64;
    view.camera = v3(3, 4, 20);
    assert_same_instances(cpu, gpu, &view, 16);
}

static void draw_spheres(const side *gpu, float (*spheres)[4], size_t size, command *commands,
                         size_t commands_size) {
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    const bw_vulkan_range buffers[] = {make_buffer(size), make_buffer(commands_size)};
    assert_ok(write_to(gpu, &view, buffers[0], buffers[1]));
    take_buffer(buffers[0], spheres, size);
    take_buffer(buffers[1], commands, commands_size);
}

static void more_types_than_a_group_counts_each_get_their_command(void **state) {
    (void)state;
    enum { MANY = 300 };
    static float spheres[2 * MANY][4];
    static command commands[MANY];
    bw_world_def world = world_def(16);
    world.max_bullet_types = MANY;
    const bw_gpu_def def = gpu_def(2 * MANY, 2);
    side *const gpu = open_side(&world, &def);
    for (uint32_t i = 0; i < MANY; i++) {
        const bw_bullet_type_id type = add_plain_type(gpu->world, 1);
        assert_ok(bw_gpu_set_model(gpu->gpu, type, (bw_gpu_model){i, 7, -2, true}));
        side_shoot_at(gpu, type, 1, v3(i, 0, 0), v3(0, 0, 0));
        side_shoot_at(gpu, type, 1, v3(i, 1, 0), v3(0, 0, 0));
    }
    draw_spheres(gpu, spheres, sizeof spheres, commands, sizeof commands);
    for (uint32_t i = 0; i < MANY; i++) {
        const command expected = {i, 2, 7, (uint32_t)-2, 2 * i};
        assert_memory_equal(&commands[i], &expected, sizeof expected);
        assert_near(spheres[2 * i][0] + spheres[2 * i + 1][0], 2 * i, 0);
        assert_near(spheres[2 * i][1] + spheres[2 * i + 1][1], 1, 0);
    }
}

static void thousands_of_bullets_with_gaps_are_each_drawn_once(void **state) {
    (void)state;
    enum { MANY = 3000 };
    static float spheres[MANY][4];
    static bool is_seen[MANY];
    side *const gpu = open_gpu(gpu_def(MANY, 2));
    const bw_bullet_type_id types[] = {add_plain_type(gpu->world, 1),
                                       add_plain_type(gpu->world, 2)};
    for (uint32_t i = 0; i < MANY; i++) {
        const bw_bullet_id id = side_shoot_at(gpu, types[i % 2], 1, v3(i, 0, 0), v3(0, 60, 0));
        if (i % 3 == 0) {
            assert_ok(bw_gpu_bullet_kill(gpu->gpu, id));
        }
    }
    side_play(gpu, 1);
    command commands[2];
    draw_spheres(gpu, spheres, sizeof spheres, commands, sizeof commands);
    for (uint32_t type = 0; type < 2; type++) {
        assert_int_equal(commands[type].instances, MANY / 3);
        for (uint32_t k = commands[type].base; k < commands[type].base + MANY / 3; k++) {
            const long i = lroundf(spheres[k][0]);
            assert_true(i >= 0 && i < MANY && i % 2 == type && i % 3 != 0 && !is_seen[i]);
            assert_near(spheres[k][1] + spheres[k][3], 2 + type, 1e-5);
            is_seen[i] = true;
        }
    }
}

static void a_layers_colours_fade_in_and_out(void **state) {
    (void)state;
    static const uint32_t red = 0xFF0000FF;
    side *const gpu = open_gpu(gpu_def(16, 0));
    bw_bullet_def def = bw_bullet_def_default();
    def.lifetime = 4.5 * DT;
    def.look = &(bw_look){.fade_in = (float)(4 * DT), .fade_out = (float)(2 * DT)};
    bw_layer ring = bw_layer_ring(1, 0, 60);
    ring.colors = &red;
    ring.color_count = 1;
    const bw_fire_def from = bw_fire_def_default();
    side_fire(gpu, add_pattern(gpu->world, add_type(gpu->world, &def), &ring, 1), &from);
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    view.color_offset = 16;
    view.stride = 20;
    const double alphas[] = {0.25, 0.5, 0.75, 1, 0.75, 0.25};
    for (size_t i = 0; i < COUNT_OF(alphas); i++) {
        struct {
            float sphere[4];
            uint8_t color[4];
        } drawn;
        const bw_vulkan_range buffers[] = {make_buffer(sizeof drawn), make_buffer(sizeof(command))};
        side_play(gpu, 1);
        assert_ok(write_to(gpu, &view, buffers[0], buffers[1]));
        take_buffer(buffers[0], &drawn, sizeof drawn);
        host->remove_buffer(host, buffers[1]);
        assert_near(drawn.sphere[0], (double)i + 1, 1e-4);
        assert_memory_equal(drawn.color, ((uint8_t[]){255, 0, 0}), 3);
        assert_near(drawn.color[3], 255 * alphas[i], 1);
        assert_int_equal(bw_gpu_stats(gpu->gpu).fading, i >= 4);
    }
    side_play(gpu, 1);
    assert_int_equal(bw_gpu_stats(gpu->gpu).fading + bw_gpu_stats(gpu->gpu).bullets, 0);
}

static void unfit_buffers_and_views_are_refused(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    side_shoot_at(gpu, add_plain_type(gpu->world, 1), 1, v3(0, 0, 0), v3(0, 0, 0));
    const bw_vulkan_range buffers[] = {make_buffer(16), make_buffer(20), make_buffer(64)};
    assert_int_equal(write_to(gpu, NULL, buffers[0], buffers[1]), BW_ERROR_CAPACITY);
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "instances has 16 bytes, and 64");
    assert_int_equal(write_to(gpu, NULL, buffers[2], buffers[0]), BW_ERROR_CAPACITY);
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "commands has 16 bytes, and 20");
    assert_int_equal(write_to(gpu, NULL, buffers[2], buffers[2]), BW_ERROR_ARGUMENT);
    bw_view view = bw_view_default();
    assert_ok(write_to(gpu, &view, buffers[2], buffers[1]));
    view.oldest_first = true;
    assert_int_equal(write_to(gpu, &view, buffers[2], buffers[1]), BW_ERROR_UNSUPPORTED);
    assert_refused(gpu->world, BW_ERROR_UNSUPPORTED, "oldest_first");
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        host->remove_buffer(host, buffers[i]);
    }
}

int run_instance_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_look_and_layout_of_free_bullets_matches_the_cpu),
        GPU_TEST(every_look_and_layout_of_attacks_matches_the_cpu),
        GPU_TEST(upright_bullets_and_level_leaves_match_the_cpu_with_y_forward),
        GPU_TEST(more_types_than_a_group_counts_each_get_their_command),
        GPU_TEST(thousands_of_bullets_with_gaps_are_each_drawn_once),
        GPU_TEST(a_layers_colours_fade_in_and_out),
        GPU_TEST(unfit_buffers_and_views_are_refused),
    };
    return cmocka_run_group_tests_name("instances", tests, NULL, NULL);
}
