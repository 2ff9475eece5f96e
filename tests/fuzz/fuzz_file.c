// Any bytes are an attack file that installs and plays, or get a message with a place in them.
// Seeds: examples/attacks tests/unit/file/version1
#include "fuzz.h"
#include "validation.h"

#include <bulletweave/bulletweave.h>
#include <bulletweave/file.h>
#include <bulletweave/scene.h>
#include <string.h>

enum { MOST_OF_A_POOL = 256, MOST_BYTES = 1 << 25 };

static const void *open_wedge(void *context, const char *path, size_t *size) {
    static const char wedge[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\n";
    (void)context;
    *size = sizeof wedge - 1;
    return strlen(path) > 4 && strcmp(path + strlen(path) - 4, ".obj") == 0 ? wedge : NULL;
}

static void check_message(const bw_file_error *error, size_t size) {
    REQUIRE(error->code != BW_OK && error->message[0] != '\0');
    REQUIRE(error->line >= 1 && error->line <= size + 2);
    REQUIRE(error->column >= 1 && error->column <= 2 * size + 1);
    for (const char *letter = error->text; *letter; letter++) {
        REQUIRE((unsigned char)*letter >= ' ');
    }
}

static void play(const bw_file *file, bw_world *world) {
    bw_file_error error;
    REQUIRE(bw_file_install(file, world, &error) == BW_OK);
    bw_scene *scene = bw_scene_start(file, world, NULL, &error);
    REQUIRE(scene);
    for (int i = 0; i < 4; i++) {
        REQUIRE(bw_scene_step(scene, 0.4) == BW_OK);
    }
    bw_scene_stop(scene);
    REQUIRE(bw_world_stats(world).targets == 0);
}

static void play_in_a_small_world(const bw_file *file) {
    bw_world_def def = bw_file_world_def(file, 2.0);
    uint32_t *const pools[] = {&def.max_bullets,       &def.max_nodes, &def.max_attacks,
                               &def.max_child_attacks, &def.max_beams, &def.max_emitters};
    for (size_t i = 0; i < sizeof pools / sizeof *pools; i++) {
        *pools[i] = *pools[i] < MOST_OF_A_POOL ? *pools[i] : MOST_OF_A_POOL;
    }
    const size_t size = bw_world_memory_size(&def);
    REQUIRE(size > 0);
    void *memory = size <= MOST_BYTES ? malloc(size) : NULL;
    if (memory) {
        play(file, validated(bw_world_init(&def, memory, size)));
    }
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bw_assets assets = {.open = open_wedge};
    bw_file_error error;
    bw_file *file = bw_file_parse("fuzz.yaml", data, size, &assets, &error);
    if (file) {
        play_in_a_small_world(file);
    } else {
        check_message(&error, size);
    }
    bw_file_free(file);
    return 0;
}
