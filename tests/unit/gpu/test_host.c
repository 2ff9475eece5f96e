// What the library promises its host: its state is kept, nothing waits, and refusals have names.
#include "sides.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum { BINDINGS = 16 };

/// The driver, as the test wants the library to see it.
static struct {
    const char *version; ///< Null is the driver's own.
    bool is_stuck;       ///< No fence ever passes.
    bool hides_extensions;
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

static void *watching_loader(const char *name) {
    static const stand_in watched[] = {{"glGetString", (gl_function *)get_string},
                                       {"glGetStringi", (gl_function *)get_extension},
                                       {"glClientWaitSync", (gl_function *)wait_sync},
                                       {"glBufferData", (gl_function *)buffer_data},
                                       {"glGenBuffers", (gl_function *)gen_buffers},
                                       {"glGetBufferSubData", (gl_function *)get_data},
                                       {"glMapBufferRange", (gl_function *)map_buffer}};
    return load_among(watched, COUNT_OF(watched), name, thrifty_loader);
}

static bw_gpu_def watched_def(const char *version) {
    bw_gpu_def def = gpu_def(256, 2);
    def.loader = watching_loader;
    memset(&driver, 0, sizeof driver);
    driver.version = version;
    return def;
}

/// Shoots at a wall for some steps. Each bullet hits it in its second step.
static void play_range(side *gpu, uint32_t steps) {
    const bw_bullet_type_id type = add_plain_type(gpu->world, 0);
    add_target(gpu->world, bw_shape_plane(v3(-1, 0, 0)), v3(1.5, 0, 0));
    for (uint32_t i = 0; i < steps; i++) {
        side_shoot_at(gpu, type, 1 + i, v3(0, 0, 0), v3(60, 0, 0));
        side_play(gpu, 1);
    }
}

static void assert_init_refused(bw_world *world, const bw_gpu_def *def, bw_result code,
                                const char *word) {
    const size_t size = bw_gpu_memory_size(world, def);
    void *const memory = malloc(size + 1);
    assert_null(bw_gpu_init(world, def, memory, size));
    free(memory);
    assert_refused(world, code, word);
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

static void the_hosts_state_is_left_as_it_was(void **state) {
    (void)state;
    const char *const source = "#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}";
    const GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source);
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
    bw_headless_set_current(&context, false);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "no OpenGL context");
    assert_int_equal(bw_gpu_step(gpu->gpu, DT), BW_ERROR_STATE);
    assert_near(bw_world_time(gpu->world), 0, 0);
    assert_ok(bw_world_step(world, DT));
}

static void capacities_past_the_limits_are_refused(void **state) {
    (void)state;
    bw_world *const world = make_world(16);
    bw_gpu_def def = gpu_def(17000000, 1);
    def.max_nodes = def.max_attacks = 0;
    assert_init_refused(world, &def, BW_ERROR_CAPACITY, "max_bullets takes a buffer");
    def = gpu_def(16, BW_GPU_MAX_LATENCY + 1);
    assert_init_refused(world, &def, BW_ERROR_ARGUMENT, "latency");
    def = gpu_def(16, 3);
    def.max_lag = 15;
    assert_init_refused(world, &def, BW_ERROR_ARGUMENT, "max_lag");
    def = gpu_def(16, 3);
    char small[64];
    assert_null(bw_gpu_init(world, &def, small, sizeof small));
    assert_refused(world, BW_ERROR_CAPACITY, "size is 64");
    assert_init_refused(open_gpu(def)->world, &def, BW_ERROR_STATE, "already");
}

static void assert_type_refused(side *gpu, const bw_bullet_def *def, const char *feature) {
    bw_world *const world = gpu->world;
    const bw_shot shot = bw_shot_default();
    const bw_fire_def from = bw_fire_def_default();
    const bw_bullet_type_id type = add_type(world, def);
    const bw_pattern_id pattern = add_pattern(world, type, NULL, 0);
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.pattern = pattern;
    const bw_phase phase = bw_phase_default(bw_emitter_type_create(world, &emitter));
    emitter = bw_emitter_def_default();
    emitter.phases = &phase;
    emitter.phase_count = 1;
    assert_int_equal(bw_gpu_check_type(gpu->gpu, type), BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, feature);
    assert_int_equal(bw_gpu_check_pattern(gpu->gpu, pattern), BW_ERROR_UNSUPPORTED);
    assert_null_id(bw_gpu_bullet_shoot(gpu->gpu, type, &shot));
    assert_null_id(bw_gpu_attack_fire(gpu->gpu, pattern, &from));
    assert_null_id(bw_bullet_shoot_after(world, type, &shot, 1));
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, feature);
    // The world itself still runs it.
    assert_id(bw_bullet_shoot(world, type, &shot));
}

static void bullet_features_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    static const char *const names[] = {
        "homing",       "thrust",   "turn",    "explosion", "children", "sticks", "trail",
        "pierce.delay", "friction", "landing", "fade_in",   "fade_out", "spin"};
    side *const gpu = open_gpu(gpu_def(16, 1));
    const bw_child child = bw_child_default(
        add_pattern(gpu->world, add_plain_type(gpu->world, 1), NULL, 0), BW_TRIGGER_HIT);
    bw_bullet_def defs[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        defs[i] = bw_bullet_def_default();
    }
    defs[0].steering.homing = 1;
    defs[1].steering.thrust = 1;
    defs[2].steering.turn = 1;
    defs[3].explosion.radius = 1;
    defs[4].children = &child;
    defs[4].child_count = 1;
    defs[5].sticks = true;
    defs[6].trail = 1;
    defs[7].pierce.delay = 1;
    defs[8].bounce.friction = 1;
    defs[9].bounce.count = BW_UNLIMITED;
    defs[9].acceleration.z = -1;
    defs[10].look = &(bw_look){.fade_in = 1};
    defs[11].look = &(bw_look){.fade_out = 1};
    defs[12].look = &(bw_look){.spin = 1};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_type_refused(gpu, &defs[i], names[i]);
    }
    bw_layer ring = bw_layer_ring(2, 1, 1);
    ring.colors = &defs[0].color;
    ring.color_count = 1;
    const bw_pattern_id colored = add_pattern(gpu->world, add_plain_type(gpu->world, 1), &ring, 1);
    assert_int_equal(bw_gpu_check_pattern(gpu->gpu, colored), BW_ERROR_UNSUPPORTED);
    assert_refused(gpu->world, BW_ERROR_UNSUPPORTED, "colors");
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets, 0);
}

static void changes_fields_and_combat_are_refused_by_name(void **state) {
    (void)state;
    static const char *const names[] = {"edges",   "shootable",  "falloff",
                                        "changes", "parried_by", "hurts_shooter"};
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_world *const world = gpu->world;
    const bw_change change = bw_change_default(BW_TRIGGER_TIME);
    bw_bullet_def defs[COUNT_OF(names)];
    bw_bullet_traits traits[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        traits[i] = bw_bullet_traits_default();
        defs[i] = bw_bullet_def_default();
        defs[i].traits = &traits[i];
    }
    traits[0].edges.wrap = BW_SIDES_X;
    traits[1].shootable.group = 1;
    traits[2].falloff.keep = 0;
    defs[3].changes = &change;
    defs[3].change_count = 1;
    defs[4].bounce.parried_by = 1;
    defs[5].bounce.hurts_shooter = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_type_refused(gpu, &defs[i], names[i]);
    }

    const bw_field_def field = bw_field_def_default();
    assert_null_id(bw_field_create(world, &field));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "fields");
    const bw_filter all = bw_filter_default();
    assert_int_equal(bw_bullets_change(world, &all, &change.effects), 0);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "changes");
    bw_target_def def = bw_target_def_default();
    assert_int_equal(bw_target_set_invulnerable(world, add_target_from(world, &def), 1),
                     BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "invulnerability");
    def.recovery = 1;
    assert_null_id(bw_target_create(world, &def));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "recovery");

    bw_phase phase = bw_phase_default((bw_emitter_type_id){0, 0});
    phase.change = &change.effects;
    bw_emitter_def emitter = bw_emitter_def_default();
    emitter.phases = &phase;
    emitter.phase_count = 1;
    const bw_fire_def from = bw_fire_def_default();
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &emitter), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "changes");
}

static void formulas_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    bw_world *const world = gpu->world;
    const bw_bullet_type_id type = add_plain_type(world, 1);
    static const char *const cases[][2] = {{"amount.start = t^2", "formulas of t"},
                                           {"offset.x = u * volley", "curves"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bw_layer curve = bw_layer_curve(4, cases[i][0], 1, 0);
        assert_int_equal(bw_gpu_check_pattern(gpu->gpu, add_pattern(world, type, &curve, 1)),
                         BW_ERROR_UNSUPPORTED);
        assert_refused(world, BW_ERROR_UNSUPPORTED, cases[i][1]);
    }
    bw_bullet_def axe = bw_bullet_def_default();
    assert_id(bw_parameter_create(world, "might", 1));
    axe.formulas = "damage = might";
    const bw_layer ring = bw_layer_ring(4, 0, 1);
    assert_int_equal(
        bw_gpu_check_pattern(gpu->gpu, add_pattern(world, add_type(world, &axe), &ring, 1)),
        BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "lacks formulas");
    bw_emitter_def gun = bw_emitter_def_default();
    const bw_layer curve = bw_layer_curve(4, "offset.x = u; amount.start = 4 + 4 * volley", 1, 0);
    gun.pattern = add_pattern(world, type, &curve, 1);
    gun.formulas = "move.y = t";
    gun.follow = true;
    const bw_fire_def from = bw_fire_def_default();
    assert_null_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "follow together with move");

    // The rest it runs.
    gun.follow = false;
    assert_id(bw_emitter_start(world, bw_emitter_type_create(world, &gun), &from));
    assert_ok(bw_gpu_step(gpu->gpu, 1.25));
    bw_gpu_bullet bullets[8];
    assert_int_equal(bw_gpu_read_bullets(gpu->gpu, bullets, 8), 8);
    dvec3 sum = d3(0, 0, 0);
    for (size_t i = 0; i < 8; i++) {
        sum = d3_add(sum, widen(bullets[i].state.position));
    }
    assert_dvec3(sum, d3((4 + 8) * 1.5, 4, 0), 1e-4);
}

static void ignore_impacts(void *unused, bw_impact *impacts, uint32_t count) {
    (void)unused, (void)impacts, (void)count;
}

static void world_features_that_it_lacks_are_refused_by_name(void **state) {
    (void)state;
    const bw_gpu_def def = gpu_def(16, 1);
    const bw_hooks hooks = {.impact = ignore_impacts};
    bw_target_def ringed = bw_target_def_default();
    ringed.graze_radius = 1;
    side *const gpu = open_gpu(def);
    bw_world *const world = gpu->world;
    assert_null_id(bw_target_create(world, &ringed));
    assert_refused(world, BW_ERROR_UNSUPPORTED, "graze_radius");
    const bw_target_id ship = add_target(world, bw_shape_sphere(1), v3(0, 0, 0));
    assert_int_equal(bw_target_set_scale(world, ship, 2), BW_ERROR_UNSUPPORTED);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "scale");
    assert_int_equal(bw_world_set_hooks(world, &hooks), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_shift_origin(world, v3(1, 0, 0)), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_hash(world), 0);
    assert_int_equal(bw_world_snapshot_size(world), 0);
    assert_refused(world, BW_ERROR_UNSUPPORTED, "snapshots");
    assert_int_equal(bw_world_restore(world, "", 1), BW_ERROR_UNSUPPORTED);
    assert_int_equal(bw_world_step(world, DT), BW_ERROR_STATE);
    assert_refused(world, BW_ERROR_STATE, "bw_gpu_step");

    bw_gpu_destroy(gpu->gpu);
    gpu->gpu = NULL;
    assert_ok(bw_world_step(world, DT));
    bw_target_def recovering = bw_target_def_default();
    recovering.recovery = 1;
    const bw_target_id player = add_target_from(world, &recovering);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "recovery");
    assert_ok(bw_target_remove(world, player));
    assert_ok(bw_target_set_invulnerable(world, ship, 1));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "invulnerability");
    assert_ok(bw_target_set_invulnerable(world, ship, 0));
    assert_ok(bw_target_set_scale(world, ship, 2));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "scale");
    add_target_from(world, &ringed);
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "graze_radius");
    assert_ok(bw_world_set_hooks(world, &hooks));
    assert_init_refused(world, &def, BW_ERROR_UNSUPPORTED, "hooks.impact");
    bw_world_def recycling = world_def(16);
    recycling.when_full = BW_FULL_RECYCLE;
    assert_init_refused(make_world_from(&recycling), &def, BW_ERROR_UNSUPPORTED, "RECYCLE");
}

static void bad_arguments_change_nothing(void **state) {
    (void)state;
    side *const gpu = open_gpu(gpu_def(16, 1));
    const bw_bullet_type_id type = add_plain_type(gpu->world, 1);
    bw_shot shots[2] = {bw_shot_default(), bw_shot_default()};
    shots[1].velocity.y = NAN;
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, shots, 2, NULL), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, shots, SIZE_MAX, NULL),
                     BW_ERROR_CAPACITY);
    assert_int_equal(bw_gpu_bullets_shoot(gpu->gpu, type, NULL, 1, NULL), BW_ERROR_ARGUMENT);
    assert_null_id(bw_gpu_bullet_shoot(gpu->gpu, (bw_bullet_type_id){9, 9}, shots));
    assert_null_id(bw_gpu_attack_fire(gpu->gpu, (bw_pattern_id){0, 0}, NULL));
    assert_int_equal(bw_gpu_attack_implode(gpu->gpu, (bw_attack_id){0, 1}), BW_ERROR_STALE_ID);
    assert_int_equal(bw_gpu_step(gpu->gpu, NAN), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_stats(gpu->gpu).bullets + bw_gpu_stats(gpu->gpu).step, 0);

    assert_int_equal(bw_gpu_step(NULL, DT), BW_ERROR_ARGUMENT);
    assert_int_equal(bw_gpu_write_instances(NULL, NULL, 1, 2), BW_ERROR_ARGUMENT);
    assert_null_id(bw_gpu_bullet_shoot(NULL, type, shots));
    assert_false(bw_gpu_drain(NULL));
    assert_int_equal(bw_gpu_events(NULL).hit_count + bw_gpu_instance_draws(NULL).count, 0);
    assert_int_equal(bw_gpu_memory_size(gpu->world, NULL), 0);
}

int run_host_tests(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(the_hosts_state_is_left_as_it_was),
        GPU_TEST(a_pipelined_step_never_waits_or_allocates),
        GPU_TEST(a_gpu_that_never_answers_pauses_the_world_with_a_reason),
        GPU_TEST(opengl_4_3_keeps_reports_mapped_only_with_the_extension),
        GPU_TEST(no_context_and_an_old_one_are_refused),
        GPU_TEST(capacities_past_the_limits_are_refused),
        GPU_TEST(bullet_features_that_it_lacks_are_refused_by_name),
        GPU_TEST(changes_fields_and_combat_are_refused_by_name),
        GPU_TEST(formulas_that_it_lacks_are_refused_by_name),
        GPU_TEST(world_features_that_it_lacks_are_refused_by_name),
        GPU_TEST(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests_name("host", tests, NULL, NULL);
}
