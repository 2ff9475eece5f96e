// Snapshots and restores of the game scene, against copying as many bytes.
#include "game.h"
#include "scenes.h"

#include <stdlib.h>
#include <string.h>

typedef struct rollback {
    bw_world *world;
    void *snapshot, *copy;
    size_t size;
} rollback;

static void take_snapshot(void *context) {
    const rollback *scene = context;
    bw_world_snapshot(scene->world, scene->snapshot, scene->size);
}

static void restore(void *context) {
    const rollback *scene = context;
    bw_world_restore(scene->world, scene->snapshot, scene->size);
}

static void copy(void *context) {
    const rollback *scene = context;
    memcpy(scene->copy, scene->snapshot, scene->size);
}

/// The hits of the next ten seconds.
static uint64_t play_on(game *played) {
    played->stage.hits = 0;
    for (int i = 0; i < 600; i++) {
        game_frame(played);
    }
    return played->stage.hits;
}

void scene_rollback(void) {
    if (!bench_wants("memcpy")) {
        return;
    }
    game played = game_open();
    rollback scene = {.world = played.stage.world};
    const uint32_t bullets = bw_world_stats(scene.world).bullets;
    scene.size = bw_world_snapshot_size(scene.world);
    scene.snapshot = bench_allocate(scene.size, 1);
    scene.copy = bench_allocate(scene.size, 1);
    bench_match match = {.baseline = "memcpy",
                         .variant = "snapshot",
                         .ours = {.frame = take_snapshot, .context = &scene},
                         .theirs = {.frame = copy, .context = &scene},
                         .turns = 50,
                         .frames = 20,
                         .at_most = 3};
    bench_measure(&match);
    const uint64_t hits = play_on(&played);

    match.variant = "restore";
    match.ours.frame = restore;
    bench_measure(&match);
    bench_same_work("hits after the restore, and after the snapshot", play_on(&played), hits, 0);
    bench_note("%zu bytes for %u bullets", scene.size, bullets);
    free(scene.snapshot);
    free(scene.copy);
    stage_close(&played.stage);
}
