// The targets and the moving attacks of the last `max_lag` steps, on the GPU and on the CPU. A
// bullet that was held goes through each step that it missed, as that step was.
#ifndef BW_GPU_HISTORY_H
#define BW_GPU_HISTORY_H

#include "gpu/device.h"
#include "gpu/movers.h"

/// What the CPU keeps of one step.
typedef struct bw_past {
    bw_span span;
    bool has_remote;
    uint32_t sifted;    ///< The last round in which `targets` was brought up to date.
    bw_targets targets; ///< Only if it `has_remote`.
    bw_move *moves;     ///< For each mover.
} bw_past;

typedef struct bw_history {
    bw_past *steps;
    uint32_t max_lag;
    uint32_t remote_until; ///< The first step from which none that is remembered has remote shapes.
    uint32_t target_end, part_end; ///< Past the highest that has ever been taken.
    bw_gpu_piece *pieces;          ///< Of one step, to be uploaded.
    uint32_t piece_count;

    bw_broadphase broadphase;
    float reach; ///< Of an ordinary bullet, as last heard; or 0.

    // Offsets into the scene's words.
    uint32_t pages, first_step, step_words;
} bw_history;

void bw_history_carve(bw_history *history, bw_arena *arena, bw_world *world, const bw_gpu_def *def);

uint64_t bw_history_scene_size(const bw_history *history);

/// Records step 0, which takes no time and ends `now`.
void bw_history_start(bw_history *history, bw_device *device, bw_ticks now);

/// Records the world's running step as the one after `constants->step`, and sets the constants.
void bw_history_record(bw_history *history, bw_device *device, bw_world *world, bw_movers *movers,
                       bw_gpu_constants *constants);

/// A step's remote shapes, without those that have been removed since; or null if it has none.
const bw_targets *bw_history_remote(bw_history *history, const bw_targets *now, uint32_t step,
                                    uint32_t round);

static inline bw_past *bw_history_at(const bw_history *history, uint32_t step) {
    return &history->steps[step % history->max_lag];
}

static inline size_t bw_scene_offset(uint32_t word) {
    return sizeof(bw_gpu_scene) + (size_t)word * sizeof(uint32_t);
}

#endif
