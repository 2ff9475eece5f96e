// Sets up and plays the tests' runners.
#include "arcade.h"

#include <stdlib.h>
#include <string.h>

#define SMALL 4096

arcade arcade_open(bw_bulletml *file, const bw_world_def *world,
                   const bw_bulletml_runner_def *def) {
    arcade a = {.world = make_world_from(world), .file = file};
    const size_t size = bw_bulletml_runner_memory_size(def);
    a.memory = malloc(size + 1);
    assert_non_null(a.memory);
    memset(a.memory, 0xFF, size + 1);
    a.runner = bw_bulletml_runner_init(a.world, def, (char *)a.memory + 1, size);
    assert_non_null(a.runner);
    bw_bullet_def bullet = bw_bullet_def_default();
    bullet.lifetime = BW_FOREVER;
    a.type = add_type(a.world, &bullet);
    const bw_bulletml_pattern_def pattern = bw_bulletml_pattern_def_default(file, a.type);
    a.pattern = bw_bulletml_pattern_create(a.runner, &pattern);
    assert_id(a.pattern);
    return a;
}

void arcade_close(arcade *a) {
    free(a->memory);
    bw_bulletml_free(a->file);
    free_world(a->world);
}

bw_bulletml *compile_text(const char *text) {
    bw_file_error error;
    bw_bulletml *const file = bw_bulletml_parse("test.xml", text, strlen(text), &error);
    if (file == NULL) {
        fail_msg("%s", error.text);
    }
    return file;
}

arcade arcade_of(const char *text) {
    const bw_world_def world = world_def(SMALL);
    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    def.max_scripts = SMALL;
    def.max_operations = 100000;
    return arcade_open(compile_text(text), &world, &def);
}

bw_bulletml_start_def arcade_start_def(void) {
    bw_bulletml_start_def def = bw_bulletml_start_def_default();
    def.down = (bw_vec3){0.0f, 1.0f, 0.0f};
    def.aim = (bw_vec3){30.0f, 200.0f, 0.0f};
    def.has_aim = true;
    return def;
}

void arcade_start(arcade *a, const bw_bulletml_start_def *def) {
    a->emitter = bw_bulletml_start(a->runner, a->pattern, def);
    assert_id(a->emitter);
}

arcade arcade_play(const char *text, uint32_t frames) {
    arcade a = arcade_of(text);
    const bw_bulletml_start_def def = arcade_start_def();
    arcade_start(&a, &def);
    arcade_run(&a, frames, FRAME);
    return a;
}

void arcade_run(const arcade *a, uint32_t steps, double dt) {
    for (uint32_t i = 0; i < steps; i++) {
        assert_ok(bw_bulletml_runner_step(a->runner, dt));
        assert_ok(bw_world_step(a->world, dt));
    }
}

uint32_t arcade_count(const arcade *a) {
    return bw_world_stats(a->world).bullets;
}

bw_bullet_id arcade_bullet_id(const arcade *a, uint32_t index) {
    static bw_bullet_id ids[SMALL];
    const bw_filter all = bw_filter_default();
    const size_t count = bw_bullets_find(a->world, &all, ids, NULL, SMALL);
    assert_true(index < count && count <= SMALL);
    return ids[index];
}

bw_bullet_state arcade_bullet(const arcade *a, uint32_t index) {
    return get_bullet(a->world, arcade_bullet_id(a, index));
}
