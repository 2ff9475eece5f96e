// Reads any bytes as BulletML. A mistake must be fit to show. What loads must play soundly at any
// step rate, and play on alike from a snapshot.
#include "fuzz.h"
#include "validation.h"

#include <bulletweave/bulletml.h>
#include <bulletweave/bulletweave.h>
#include <math.h>
#include <string.h>

enum { MAX_BULLETS = 64, MAX_SCRIPTS = 48, STEPS = 12 };

typedef struct game {
    bw_world *world;
    bw_bulletml_runner *runner;
    void *world_memory, *runner_memory;
} game;

static void check_note(const bw_file_error *note) {
    REQUIRE(note->code == BW_ERROR_DATA && note->line >= 1 && note->column >= 1);
    REQUIRE(note->message[0] != '\0' && strstr(note->text, note->message) != NULL);
    for (const char *letter = note->text; *letter != '\0'; letter++) {
        REQUIRE((unsigned char)*letter >= ' ');
    }
}

static game open_game(const bw_bulletml *file, bw_full_policy policy) {
    bw_world_def world = bw_world_def_default();
    world.max_bullets = MAX_BULLETS;
    world.when_full = policy;
    size_t size = bw_world_memory_size(&world);
    game g = {.world_memory = malloc(size)};
    g.world = validated(bw_world_init(&world, g.world_memory, size));

    bw_bulletml_runner_def def = bw_bulletml_runner_def_default();
    const bw_bulletml_info info = bw_bulletml_get_info(file);
    def.max_scripts = MAX_SCRIPTS + info.top_actions;
    def.max_emitters = def.max_patterns = 1;
    def.stack_size = info.stack_size;
    def.max_operations = 2000;
    size = bw_bulletml_runner_memory_size(&def);
    g.runner_memory = malloc(size);
    g.runner = bw_bulletml_runner_init(g.world, &def, g.runner_memory, size);
    REQUIRE(g.runner != NULL);

    const bw_bullet_def bullet = bw_bullet_def_default();
    const bw_bulletml_pattern_def pattern =
        bw_bulletml_pattern_def_default(file, bw_bullet_type_create(g.world, &bullet));
    bw_bulletml_start_def start = bw_bulletml_start_def_default();
    start.aim = (bw_vec3){30.0f, -200.0f, 0.0f};
    start.has_aim = true;
    REQUIRE(bw_bulletml_start(g.runner, bw_bulletml_pattern_create(g.runner, &pattern), &start)
                .generation != 0);
    return g;
}

/// With `rolls_back`, the runner is saved and restored before each step. Returns the world's hash.
static uint64_t play(const bw_bulletml *file, bw_full_policy policy, bool rolls_back) {
    static const double steps[] = {1.0 / 60, 1.0 / 144, 0.0, 1.0 / 60, 0.11, 0.3};
    const game g = open_game(file, policy);
    for (size_t i = 0; i < STEPS; i++) {
        if (rolls_back) {
            const size_t size = bw_bulletml_runner_snapshot_size(g.runner);
            void *const snapshot = malloc(size);
            REQUIRE(bw_bulletml_runner_snapshot(g.runner, snapshot, size) == size);
            REQUIRE(bw_bulletml_runner_restore(g.runner, snapshot, size) == BW_OK);
            free(snapshot);
        }
        const double dt = steps[i % (sizeof steps / sizeof steps[0])];
        REQUIRE(bw_bulletml_runner_step(g.runner, dt) == BW_OK);
        const bw_result refusal = bw_world_last_error(g.world)->code;
        REQUIRE(refusal == BW_OK || refusal == BW_ERROR_CAPACITY);
        REQUIRE(bw_world_step(g.world, dt) == BW_OK);
    }
    bw_vec3 positions[MAX_BULLETS];
    const bw_filter all = bw_filter_default();
    const size_t count = bw_bullets_find(g.world, &all, NULL, positions, MAX_BULLETS);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(isfinite(positions[i].x) && isfinite(positions[i].y) && positions[i].z == 0.0f);
    }
    const uint64_t hash = bw_world_hash(g.world);
    free(g.runner_memory);
    free(g.world_memory);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bw_file_error error;
    bw_bulletml *const file = bw_bulletml_parse("fuzz.xml", data, size, &error);
    if (file == NULL) {
        check_note(&error);
        return 0;
    }
    if (bw_bulletml_get_info(file).warning != NULL) {
        check_note(bw_bulletml_get_info(file).warning);
    }
    const bw_full_policy policy = size % 2 != 0 ? BW_FULL_RECYCLE : BW_FULL_REFUSE;
    REQUIRE(play(file, policy, false) == play(file, policy, true));
    bw_bulletml_free(file);
    return 0;
}
