// Our side of a match: a world, a buffer for its matrices, and the work that it has done.
#ifndef BW_BENCH_STAGE_H
#define BW_BENCH_STAGE_H

#include "bench.h"

#include <bulletweave/bulletweave.h>

BW_BEGIN_DECLS

typedef struct stage {
    bw_world *world;
    void *memory;
    size_t memory_size;
    float *matrices;
    size_t capacity;
    size_t drawn;         ///< In the last frame.
    uint64_t drawn_total; ///< In all frames.
    uint64_t hits;        ///< In all steps.
} stage;

/// The default def, in which any refusal ends the program.
bw_world_def stage_def(uint32_t max_bullets);
stage stage_open(const bw_world_def *def);
void stage_close(stage *ours);

/// One step.
void stage_step(stage *ours);
/// A matrix for every bullet.
void stage_draw(stage *ours);
/// Both, as the frame of a bench_side whose context is a stage.
void stage_frame(void *context);

/// Completes `match` with the floor for as many bullets as `ours` draws, and measures it.
bench_times stage_against_floor(stage *ours, bench_match match);

BW_END_DECLS

#endif
