// Instances and draw commands.
#include "sides.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum { TYPES = 6, MOST = 1024, WORDS = 24, UNTOUCHED = 0x55 };

typedef struct command {
    uint32_t count, instances, first, base, indexed_base;
} command;

static GLuint make_buffer(size_t size) {
    const uint8_t fill = UNTOUCHED;
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_COPY);
    glClearBufferData(GL_COPY_READ_BUFFER, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &fill);
    return buffer;
}

static void take_buffer(GLuint buffer, void *data, size_t size) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, data);
    glDeleteBuffers(1, &buffer);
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
    const GLuint buffers[] = {make_buffer(sizeof theirs), make_buffer(sizeof commands)};
    assert_ok(bw_gpu_write_instances(gpu->gpu, view, buffers[0], buffers[1]));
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
    bw_view view = bw_view_default();
    view.layout = BW_LAYOUT_SPHERE;
    const GLuint buffers[] = {make_buffer(sizeof spheres), make_buffer(sizeof commands)};
    assert_ok(bw_gpu_write_instances(gpu->gpu, &view, buffers[0], buffers[1]));
    take_buffer(buffers[0], spheres, sizeof spheres);
    take_buffer(buffers[1], commands, sizeof commands);
    for (uint32_t i = 0; i < MANY; i++) {
        const command expected = {i, 2, 7, (uint32_t)-2, 2 * i};
        assert_memory_equal(&commands[i], &expected, sizeof expected);
        assert_near(spheres[2 * i][0] + spheres[2 * i + 1][0], 2 * i, 0);
        assert_near(spheres[2 * i][1] + spheres[2 * i + 1][1], 1, 0);
    }
}

static GLuint make_program(void) {
    const char *const vertex = "#version 430\n"
                               "layout(location = 0) in mat4 matrix;\n"
                               "void main() {\n"
                               "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                               "    gl_Position = matrix * vec4(2.0 * corner - 1.0, 0, 1);\n"
                               "}";
    const char *const fragment = "#version 430\n"
                                 "layout(location = 0) uniform float shade;\n"
                                 "out vec4 color;\n"
                                 "void main() { color = vec4(shade); }";
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, i == 0 ? &vertex : &fragment, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    return program;
}

static void the_host_draws_straight_from_the_buffers(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    // Each ends the step on one pixel of a picture of 4 by 4.
    side_shoot_at(gpu, add_plain_type(gpu->world, 0.25f), 1, v3(-0.25, -0.75, 0), v3(60, 0, 0));
    side_shoot_at(gpu, add_plain_type(gpu->world, 0.25f), 2, v3(-0.75, -0.75, 0), v3(0, 60, 0));
    const GLuint buffers[] = {make_buffer(1024), make_buffer(1024)};
    const GLuint program = make_program();
    GLuint array = 0;
    GLuint frame = 0;
    GLuint image = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindVertexBuffer(0, buffers[0], 0, 64);
    glVertexBindingDivisor(0, 1);
    for (GLuint i = 0; i < 4; i++) {
        glVertexAttribFormat(i, 4, GL_FLOAT, GL_FALSE, 16 * i);
        glVertexAttribBinding(i, 0);
        glEnableVertexAttribArray(i);
    }
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, 4, 4);
    glGenFramebuffers(1, &frame);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, image);
    glViewport(0, 0, 4, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(program);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers[1]);

    assert_ok(bw_gpu_step(gpu->gpu, DT));
    assert_ok(bw_gpu_write_instances(gpu->gpu, NULL, buffers[0], buffers[1]));
    const bw_gpu_draws draws = bw_gpu_instance_draws(gpu->gpu);
    for (size_t i = 0; i < draws.count; i++) {
        glUniform1f(0, (float)(i + 1) / 255.0f);
        glDrawArraysIndirect(GL_TRIANGLE_STRIP, (const void *)(uintptr_t)draws.items[i].offset);
    }
    uint8_t pixels[4][4];
    const uint8_t expected[4][4] = {{0, 0, 0, 1}, {0, 0, 0, 0}, {2, 0, 0, 0}, {0, 0, 0, 0}};
    glReadPixels(0, 0, 4, 4, GL_RED, GL_UNSIGNED_BYTE, pixels);
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteFramebuffers(1, &frame);
    glDeleteRenderbuffers(1, &image);
    glDeleteVertexArrays(1, &array);
    glDeleteBuffers(2, buffers);
    assert_memory_equal(pixels, expected, sizeof pixels);
}

static void unfit_buffers_and_views_are_refused(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    side_shoot_at(gpu, add_plain_type(gpu->world, 1), 1, v3(0, 0, 0), v3(0, 0, 0));
    const GLuint buffers[] = {make_buffer(16), make_buffer(20), make_buffer(64)};
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, buffers[0], buffers[1]),
                     BW_ERROR_CAPACITY);
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "instances has 16 bytes, and 64");
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, buffers[2], buffers[0]),
                     BW_ERROR_CAPACITY);
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "commands has 16 bytes, and 20");
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, 987654, buffers[1]), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, buffers[2], buffers[2]),
                     BW_ERROR_ARGUMENT);
    assert_non_null(glMapBuffer(GL_COPY_READ_BUFFER, GL_READ_ONLY));
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, buffers[2], buffers[1]),
                     BW_ERROR_STATE);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    bw_view view = bw_view_default();
    assert_ok(bw_gpu_write_instances(gpu->gpu, &view, buffers[2], buffers[1]));
    view.oldest_first = true;
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, &view, buffers[2], buffers[1]),
                     BW_ERROR_UNSUPPORTED);
    assert_refused(gpu->world, BW_ERROR_UNSUPPORTED, "oldest_first");
    glDeleteBuffers(3, buffers);
}

int run_instance_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(every_look_and_layout_of_free_bullets_matches_the_cpu),
        GPU_TEST(every_look_and_layout_of_attacks_matches_the_cpu),
        GPU_TEST(more_types_than_a_group_counts_each_get_their_command),
        GPU_TEST(the_host_draws_straight_from_the_buffers),
        GPU_TEST(unfit_buffers_and_views_are_refused),
    };
    return cmocka_run_group_tests_name("instances", tests, NULL, NULL);
}
