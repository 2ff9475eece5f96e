// Checkpoints and snapshots of the game scene, each way, against copying as many bytes.
#include "game.h"
#include "scenes.h"

#include <stdlib.h>
#include <string.h>

/// A way to keep a state, with the names and the limits of its two halves.
typedef struct keeper {
    size_t (*measure)(bw_world *world);
    size_t (*write)(bw_world *world, void *buffer, size_t capacity);
    bw_result (*read)(bw_world *world, const void *bytes, size_t size);
    const char *variants[2];
    double at_most[2];
} keeper;

typedef struct rollback {
    const keeper *way;
    bw_world *world;
    void *kept, *copy;
    size_t size;
} rollback;

static void keep(void *context) {
    const rollback *scene = context;
    scene->way->write(scene->world, scene->kept, scene->size);
}

static void go_back(void *context) {
    const rollback *scene = context;
    scene->way->read(scene->world, scene->kept, scene->size);
}

static void copy(void *context) {
    const rollback *scene = context;
    memcpy(scene->copy, scene->kept, scene->size);
}

/// The hits of the next ten seconds.
static uint64_t play_on(game *played) {
    played->stage.hits = 0;
    for (int i = 0; i < 600; i++) {
        game_frame(played);
    }
    return played->stage.hits;
}

static void measure(game *played, const keeper *way) {
    rollback scene = {.way = way, .world = played->stage.world};
    const uint32_t bullets = bw_world_stats(scene.world).bullets;
    scene.size = way->measure(scene.world);
    scene.kept = bench_allocate(scene.size, 1);
    scene.copy = bench_allocate(scene.size, 1);
    bench_match match = {.baseline = "memcpy",
                         .variant = way->variants[0],
                         .ours = {.frame = keep, .context = &scene},
                         .theirs = {.frame = copy, .context = &scene},
                         .turns = 50,
                         .frames = 20,
                         .at_most = way->at_most[0]};
    bench_measure(&match);
    const uint64_t hits = play_on(played);

    match.variant = way->variants[1];
    match.at_most = way->at_most[1];
    match.ours.frame = go_back;
    bench_measure(&match);
    bench_same_work("hits after going back, and the first time", play_on(played), hits, 0);
    bench_note("%zu bytes for %u bullets", scene.size, bullets);
    free(scene.kept);
    free(scene.copy);
}

void scene_rollback(void) {
    static const keeper ways[] = {{bw_world_snapshot_size,
                                   bw_world_snapshot,
                                   bw_world_restore,
                                   {"snapshot", "restore"},
                                   {3, 4}},
                                  {bw_world_checkpoint_size,
                                   bw_world_checkpoint,
                                   bw_world_roll_back,
                                   {"checkpoint", "roll back"},
                                   {1.5, 1.5}}};
    for (size_t i = 0; bench_wants("memcpy") && i < sizeof ways / sizeof ways[0]; i++) {
        game played = game_open();
        measure(&played, &ways[i]);
        stage_close(&played.stage);
    }
}
