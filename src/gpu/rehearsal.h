// Kernels follow each bullet by itself, and so cannot tell which hit breaks a target. A round finds
// that out by rehearsing: it resolves the bullets without storing them, and marks when their hits
// would break each piece. That may change other hits, so it rehearses until the breaks stay the
// same.
//
// In a synchronous step the CPU is the judge, here: it deals the hits and the blasts to a copy of
// the targets. Otherwise shaders/judge.glsl is, which knows only of hits.
#ifndef BW_GPU_REHEARSAL_H
#define BW_GPU_REHEARSAL_H

#include "collision/targets.h"
#include "gpu/records.h"

#include <bulletweave/gpu.h>

typedef struct bw_gpu_break {
    bw_ticks moment;
    uint32_t piece;
    uint32_t slot; ///< Of the bullet that breaks it.
} bw_gpu_break;

typedef struct bw_rehearsal {
    bw_targets targets;
    bw_gpu_break *breaks; ///< That the round's last rehearsal found, in order of time.
    uint32_t count;
    uint32_t agreed; ///< How many of the first of those the rehearsal before it found too.
} bw_rehearsal;

/// Takes no memory for a pipelined GPU.
void bw_rehearsal_carve(bw_rehearsal *rehearsal, bw_arena *arena, bw_world *world,
                        const bw_gpu_def *def);

/// Returns whether the coming round is to be rehearsed.
bool bw_rehearsal_begin(bw_gpu *gpu);

/// Takes in the happenings of a rehearsal, and returns whether they break what the last one did.
bool bw_rehearsal_judge(bw_gpu *gpu, const bw_gpu_happening *happenings, uint32_t count);

/// Takes back the breaks on which the last two rehearsals did not agree.
void bw_rehearsal_give_up(bw_gpu *gpu);

#endif
