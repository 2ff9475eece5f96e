// The scenes of a thousand survivors in a pool of a million: time should follow what is alive.
#include "scenes.h"
#include "swarms.h"

#include <stdlib.h>

#define SURVIVORS bench_sized(1000)

/// Kills all but SURVIVORS of the bullets, chosen at random.
static field_stage thin_out(field_stage ours) {
    bw_world *world = ours.stage.world;
    bw_bullet_id *bullets = bench_allocate(bench_sized(MILLION), sizeof *bullets);
    const bw_filter all = bw_filter_default();
    const uint32_t count =
        (uint32_t)bw_bullets_find(world, &all, bullets, NULL, bench_sized(MILLION));
    rng random = {3};
    uint32_t wanted = SURVIVORS;
    for (uint32_t i = 0; i < count; i++) {
        if (random_below(&random, count - i) < wanted) {
            wanted--;
        } else {
            bw_bullet_kill(world, bullets[i]);
        }
    }
    free(bullets);
    return ours;
}

static void survivors_against_free(field_stage ours, double faster) {
    field_stage theirs = open_free_swarm(bench_sized(MILLION));
    bench_measure(&(bench_match){.baseline = "free",
                                 .ours = field_stage_side(&ours, true),
                                 .theirs = field_stage_side(&theirs, true),
                                 .turns = 8,
                                 .frames = 9,
                                 .faster = faster});
    bench_same_work("survivors, drawn or hit", ours.stage.drawn + ours.stage.hits, SURVIVORS, 0);
    field_stage_close(&theirs);
    field_stage_close(&ours);
}

void scene_sparse(void) {
    if (bench_wants("free")) {
        survivors_against_free(thin_out(open_free_swarm(bench_sized(MILLION))), 400);
    }
    if (bench_wants("floor")) {
        field_stage ours = thin_out(open_free_swarm(bench_sized(MILLION)));
        const bench_match match = {
            .ours = field_stage_side(&ours, true), .turns = 10, .frames = 20};
        stage_against_floor(&ours.stage, match);
        field_stage_close(&ours);
    }
}

void scene_stragglers(void) {
    if (bench_wants("free")) {
        const pattern_layers pattern = layers_of_12();
        survivors_against_free(thin_out(open_tree_swarm(&pattern, bench_sized(MILLION))), 50);
    }
}
