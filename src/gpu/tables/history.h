// The targets, the fields and the moving attacks of the last `max_lag` steps, on the GPU and on the
// CPU. A bullet that was held goes through each step that it missed, as that step was.
#ifndef BW_GPU_TABLES_HISTORY_H
#define BW_GPU_TABLES_HISTORY_H

#include "gpu/tables/movers.h"
#include "gpu/tables/wear.h"
#include "gpu/tables/zones.h"

/// What the CPU keeps of one step.
typedef struct bw_past {
    bw_span span;
    bw_gpu_span encoded;
    bool has_remote;
    uint32_t orders; ///< The end of those that had been given when it was recorded.
    bw_targets targets;
    bw_move *moves;        ///< For each mover.
    unsigned char *fields; ///< Zones.
} bw_past;

typedef struct bw_history {
    bw_past *steps;
    uint32_t max_lag;
    bw_gpu_span addresses; ///< From the start of a step.
    uint32_t remote_until; ///< The first step from which none that is remembered has remote shapes.
    uint32_t target_end, part_end; ///< Past the highest that has ever been taken.
    bw_gpu_piece *pieces;          ///< Of the latest step.
    bw_gpu_box *boxes;             ///< Likewise.
    bool can_break;                ///< Whether any of those pieces can...
    uint32_t breaks_until; ///< ...and the first step from which none that is remembered can.
    bw_heard_wear *wears;  ///< For each target and part.

    bw_broadphase broadphase;
    float reach; ///< Of an ordinary bullet, as last heard; or 0.
} bw_history;

/// What a step is recorded from, and to.
typedef struct bw_recording {
    bw_world *world;
    bw_movers *movers;
    bw_zones *zones;
    bw_device *device;
    bw_gpu_constants *constants;
} bw_recording;

void bw_history_carve(bw_history *history, bw_arena *arena, bw_world *world, const bw_gpu_def *def,
                      const bw_gpu_layout *layout);

/// Uploads step 0, which takes no time and ends at `constants->end`.
void bw_history_start(const bw_history *history, bw_device *device,
                      const bw_gpu_constants *constants);

/// Records the world's running step as the one after `constants->step`, and sets the constants.
void bw_history_record(bw_history *history, const bw_recording *with);

/// Tells the kernels that the bullet in `slot` breaks a piece at a moment of the latest step; or
/// with BW_NEVER, that it does not after all.
void bw_history_mark_break(bw_history *history, bw_device *device,
                           const bw_gpu_constants *constants, uint32_t piece, bw_ticks moment,
                           uint32_t slot);

/// Copies what hits and sweeps read of some targets, but for their boxes.
void bw_history_copy_targets(const bw_history *history, bw_targets *copy,
                             const bw_targets *targets);

static inline bw_past *bw_history_at(const bw_history *history, uint32_t step) {
    return &history->steps[step % history->max_lag];
}

static inline bool bw_shape_is_remote(uint32_t kind) {
    return kind == BW_SHAPE_MESH || kind == BW_SHAPE_HOST;
}

/// A target's centre in its own frame. The kernels keep it for a whole step, though parts move it.
static inline bw_vec3 bw_whole_center(const bw_target *target) {
    return bw_vec3_from(bw_add(bw_vec_from(target->center), bw_vec_from(target->drift)));
}

#endif
