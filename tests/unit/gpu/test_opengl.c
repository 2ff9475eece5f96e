// What the library promises a host on OpenGL: its state is kept, nothing waits, and the least that
// OpenGL 4.3 offers is enough.
#include "arena.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum { BINDINGS = 16 };

/// The driver, as the test wants the library to see it.
static struct {
    const char *version; ///< Null is the driver's own.
    bool is_stuck;       ///< No fence ever passes.
    bool hides_extensions;
    bool is_lost;
    GLint64 largest_block; ///< 0 is the driver's own.
    uint32_t waits, allocations, downloads;
} driver;

static const GLubyte *get_string(GLenum name) {
    return driver.version != NULL ? (const GLubyte *)driver.version : glGetString(name);
}

static const GLubyte *get_extension(GLenum name, GLuint index) {
    return driver.hides_extensions ? (const GLubyte *)"GL_other" : glGetStringi(name, index);
}

static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    driver.downloads += (access & GL_MAP_PERSISTENT_BIT) == 0;
    return glMapBufferRange(target, offset, size, access);
}

static GLenum wait_sync(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    driver.waits += timeout > 0;
    if (driver.is_lost) {
        return GL_WAIT_FAILED;
    }
    return driver.is_stuck && timeout == 0 ? GL_TIMEOUT_EXPIRED
                                           : glClientWaitSync(fence, flags, timeout);
}

static void buffer_data(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    driver.allocations++;
    glBufferData(target, size, data, usage);
}

static void gen_buffers(GLsizei count, GLuint *names) {
    driver.allocations++;
    glGenBuffers(count, names);
}

static void get_data(GLenum target, GLintptr offset, GLsizeiptr size, void *data) {
    driver.downloads++;
    glGetBufferSubData(target, offset, size, data);
}

static void get_integer(GLenum name, GLint64 *value) {
    glGetInteger64v(name, value);
    if (name == GL_MAX_SHADER_STORAGE_BLOCK_SIZE && driver.largest_block != 0) {
        *value = driver.largest_block;
    }
}

/// Checks a launch against the least limits of OpenGL 4.3.
static void dispatch(GLuint columns, GLuint rows, GLuint layers) {
    GLint program = 0;
    GLint blocks = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glGetProgramInterfaceiv((GLuint)program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    assert_in_range(blocks, 1, 8);
    assert_in_range(columns | rows | layers, 1, 65535);
    glDispatchCompute(columns, rows, layers);
}

static void bind_base(GLenum target, GLuint index, GLuint buffer) {
    GLint64 size = 0;
    glBindBufferBase(target, index, buffer);
    if (buffer != 0) {
        glGetBufferParameteri64v(target, GL_BUFFER_SIZE, &size);
    }
    assert_in_range(index, 0, 7);
    assert_true(driver.largest_block == 0 ||
                size <= (target == GL_UNIFORM_BUFFER ? 16384 : driver.largest_block));
}

static void *watching_loader(const char *name) {
    static const stand_in watched[] = {{"glGetString", (any_function *)get_string},
                                       {"glGetStringi", (any_function *)get_extension},
                                       {"glClientWaitSync", (any_function *)wait_sync},
                                       {"glGetInteger64v", (any_function *)get_integer},
                                       {"glDispatchCompute", (any_function *)dispatch},
                                       {"glBindBufferBase", (any_function *)bind_base},
                                       {"glBufferData", (any_function *)buffer_data},
                                       {"glGenBuffers", (any_function *)gen_buffers},
                                       {"glGetBufferSubData", (any_function *)get_data},
                                       {"glMapBufferRange", (any_function *)map_buffer}};
    return load_among(watched, COUNT_OF(watched), name, thrifty_loader);
}

static bw_gpu_def watched_def(const char *version) {
    bw_gpu_def def = gpu_def(256, 2);
    def.loader = watching_loader;
    memset(&driver, 0, sizeof driver);
    driver.version = version;
    return def;
}

typedef struct gl_state {
    GLint64 numbers[4 + 3 * (BINDINGS + 1)];
} gl_state;

static gl_state read_state(void) {
    static const GLenum plain[] = {GL_CURRENT_PROGRAM, GL_SHADER_STORAGE_BUFFER_BINDING,
                                   GL_UNIFORM_BUFFER_BINDING, GL_DISPATCH_INDIRECT_BUFFER_BINDING};
    gl_state state = {{0}};
    GLint64 *next = state.numbers;
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        glGetInteger64v(plain[i], next++);
    }
    // The binding, its start and its size have names in a row.
    for (GLenum i = 0; i < 3; i++) {
        glGetInteger64i_v(GL_UNIFORM_BUFFER_BINDING + i, 0, next++);
        for (GLuint k = 0; k < BINDINGS; k++) {
            glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_BINDING + i, k, next++);
        }
    }
    return state;
}

static void assert_state(const gl_state *expected) {
    const gl_state found = read_state();
    assert_memory_equal(&found, expected, sizeof found);
}

static GLuint make_kernel(void) {
    const char *const source = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    return glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
}

static void the_hosts_state_is_left_as_it_was(void **state) {
    (void)state;
    const GLuint program = make_kernel();
    GLuint buffers[4];
    glGenBuffers(4, buffers);
    for (GLuint i = 0; i < BINDINGS; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffers[i % 4]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, 4096, NULL, GL_DYNAMIC_COPY);
    }
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, buffers[2], 256, 512);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, 0);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffers[0], 512, 256);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[1]);
    glBindBuffer(GL_UNIFORM_BUFFER, buffers[3]);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, buffers[2]);
    glUseProgram(program);
    const gl_state before = read_state();
    glEnable(GL_NONE); // An error of the host's, which it has yet to read.

    side *const gpu = open_gpu(gpu_def(16, 1));
    assert_state(&before);
    play_range(gpu, 4);
    assert_ok(bw_gpu_write_instances(gpu->gpu, NULL, buffers[0], buffers[1]));
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, NULL, 0), 1);
    side_drain(gpu);
    assert_state(&before);
    close_side(gpu);
    assert_state(&before);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteBuffers(4, buffers);
}

static void a_pipelined_step_never_waits_or_allocates(void **state) {
    (void)state;
    side *const gpu = open_gpu(watched_def(NULL));
    driver.allocations = 0;
    driver.is_stuck = true;
    play_range(gpu, 20);
    assert_int_equal(gpu->hits.count, 0);
    driver.is_stuck = false;
    side_play(gpu, 4);
    assert_int_equal(gpu->hits.count, 20);
    for (size_t i = 0; i < 20; i++) {
        assert_int_equal(gpu->hits.items[i].step, i + 2);
    }
    assert_int_equal(driver.waits + driver.allocations + driver.downloads, 0);
}

static void a_gpu_that_never_answers_pauses_the_world_with_a_reason(void **state) {
    (void)state;
    side *const gpu = open_gpu(watched_def(NULL));
    driver.is_stuck = true;
    play_range(gpu, 31);
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_CAPACITY);
    assert_refused(gpu->world, BW_ERROR_CAPACITY, "max_lag");
    assert_near(bw_world_time(gpu->world), 31 * DT, 1e-9);
    side_drain(gpu);
    assert_int_equal(gpu->hits.count, 30);
    assert_ok(bw_gpu_step(gpu->gpu, DT));
}

static void opengl_4_3_keeps_reports_mapped_only_with_the_extension(void **state) {
    (void)state;
    for (int hidden = 0; hidden <= 1; hidden++) {
        const bw_gpu_def def = watched_def("4.3.0");
        driver.hides_extensions = hidden;
        side *const gpu = open_gpu(def);
        play_range(gpu, 10);
        assert_int_equal(gpu->hits.count, 7);
        assert_vec3(gpu->hits.items[6].point, 1.5, 0, 0, 1e-5);
        assert_int_equal(driver.downloads, hidden ? 8 : 0);
    }
}

static void no_context_and_an_old_one_are_refused(void **state) {
    (void)state;
    bw_world *const world = make_world(16);
    bw_gpu_def def = watched_def("4.1 Metal");
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "4.3 is needed");
    def = watched_def("OpenGL ES 3.2");
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "OpenGL ES 3.2");
    def.loader = NULL;
    assert_init_refused(world, &def, BW_ERROR_ARGUMENT, "loader");

    def = gpu_def(16, 1);
    side *const gpu = open_gpu(def);
    bw_headless_set_current(host, false);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "no OpenGL context");
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
    assert_near(bw_world_time(gpu->world), 0, 0);
    assert_ok(bw_world_step(world, DT));
}

static GLuint add_buffer(size_t size) {
    return (GLuint)host->add_buffer(host, size, 0).buffer;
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
    const GLuint buffers[] = {add_buffer(1024), add_buffer(1024)};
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

static void a_program_that_is_flagged_for_deletion_outlives_a_step(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    const GLuint program = make_kernel();
    glUseProgram(program);
    glDeleteProgram(program);
    play_range(gpu, 3);
    GLint current = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &current);
    assert_int_equal(current, program);
    assert_true(glIsProgram(program));
    glDispatchCompute(1, 1, 1);
    glUseProgram(0);
    assert_false(glIsProgram(program));
}

static void names_that_are_no_usable_buffers_are_refused(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 2));
    side_shoot_at(gpu, add_plain_type(gpu->world, 1), 1, v3(0, 0, 0), v3(0, 0, 0));
    const GLuint buffers[] = {add_buffer(20), add_buffer(64)};
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, 987654, buffers[0]), BW_ERROR_ARGUMENT);
    assert_non_null(glMapBuffer(GL_COPY_READ_BUFFER, GL_READ_ONLY));
    assert_int_equal(bw_gpu_write_instances(gpu->gpu, NULL, buffers[1], buffers[0]),
                     BW_ERROR_STATE);
    glUnmapBuffer(GL_COPY_READ_BUFFER);
    assert_ok(bw_gpu_write_instances(gpu->gpu, NULL, buffers[1], buffers[0]));
    assert_int_equal(bw_gpu_begin_frame(gpu->gpu, gpu), BW_ERROR_STATE);
    assert_refused(gpu->world, BW_ERROR_STATE, "on OpenGL");
    glDeleteBuffers(2, buffers);
}

static void a_lost_context_is_an_error_from_then_on(void **state) {
    (void)state;
    side *const gpu = open_gpu(watched_def(NULL));
    play_range(gpu, 3);
    driver.is_lost = true;
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
    driver.is_lost = false;
    assert_device_is_lost(gpu);
}

static void the_default_def_plays_the_same_within_the_least_limits(void **state) {
    (void)state;
    bw_gl_loader_fn *const loader = watched_def("4.3.0").loader;
    driver.largest_block = 1 << 24;
    driver.hides_extensions = true;
    assert_plays_across_buffers(loader);
}

int run_opengl_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(the_hosts_state_is_left_as_it_was),
        GPU_TEST(a_pipelined_step_never_waits_or_allocates),
        GPU_TEST(a_gpu_that_never_answers_pauses_the_world_with_a_reason),
        GPU_TEST(opengl_4_3_keeps_reports_mapped_only_with_the_extension),
        GPU_TEST(no_context_and_an_old_one_are_refused),
        GPU_TEST(the_host_draws_straight_from_the_buffers),
        GPU_TEST(a_program_that_is_flagged_for_deletion_outlives_a_step),
        GPU_TEST(names_that_are_no_usable_buffers_are_refused),
        GPU_TEST(a_lost_context_is_an_error_from_then_on),
        GPU_TEST(the_default_def_plays_the_same_within_the_least_limits),
    };
    return cmocka_run_group_tests_name("OpenGL", tests, NULL, NULL);
}
