// Refuses, by name, what the GPU cannot do.
#ifndef BW_GPU_FEATURES_H
#define BW_GPU_FEATURES_H

#include "world/world.h"

/// The version of a type that the GPU can run. Otherwise it refuses, and returns BW_NONE.
uint32_t bw_gpu_require_type(bw_world *world, bw_bullet_type_id type);

/// Likewise for a pattern and all of its types.
uint32_t bw_gpu_require_pattern(bw_world *world, bw_pattern_id pattern);

/// Checks what a volley fires. What has been removed is never fired, and passes.
bool bw_gpu_check_load(bw_world *world, const bw_payload *load);

/// Scratch for following phases, which may form cycles. Both sets are of emitter types' versions.
typedef struct bw_phase_walk {
    bw_index_set seen, pending;
} bw_phase_walk;

/// Checks the loads of a version of an emitter type, and of all that its phases lead to.
bool bw_gpu_check_emitter_type(bw_world *world, uint32_t version, bw_phase_walk *walk);

/// Checks a world's settings, hooks and targets.
bool bw_gpu_check_world(bw_world *world);

#endif
