// The patterns of the attacks in flight, in the form that the kernels read.
#ifndef BW_GPU_PATTERNS_H
#define BW_GPU_PATTERNS_H

#include "attacks/pattern.h"
#include "gpu/device.h"

/// A stretch of the heap. Both numbers count stages.
typedef struct bw_pattern_block {
    uint32_t first, count;
} bw_pattern_block;

/// A version's stages, and after them its own bytes, which hold its keyframes and paths.
typedef struct bw_pattern_copy {
    bw_pattern_block block;
    uint32_t attacks;
} bw_pattern_copy;

typedef struct bw_gpu_patterns {
    bw_registry *registry;
    bw_index_set in_flight; ///< The versions that have a copy, each of which is held.
    bw_pattern_copy *copies;
    bw_heap heap;
    bw_index_set changed; ///< In stages.
} bw_gpu_patterns;

void bw_gpu_patterns_carve(bw_gpu_patterns *patterns, bw_arena *arena, bw_registry *registry,
                           uint32_t bytes);

/// Finds the stages, branch after branch, of one more attack. If it varies, it gets its own.
bool bw_gpu_patterns_hold(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                          const bw_arguments *arguments, bw_pattern_block *stages);

/// Ends one attack's use of a version.
void bw_gpu_patterns_release(bw_gpu_patterns *patterns, uint32_t version, bw_pattern_block stages);

void bw_gpu_patterns_upload(bw_gpu_patterns *patterns, bw_device *device);

#endif
