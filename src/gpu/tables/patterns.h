// The patterns of the attacks in flight, in the form that the kernels read.
#ifndef BW_GPU_TABLES_PATTERNS_H
#define BW_GPU_TABLES_PATTERNS_H

#include "attacks/pattern.h"
#include "gpu/tables/mirror.h"

typedef struct bw_pattern_copy {
    bw_gpu_block data;   ///< The version's own bytes, which hold its keyframes and paths.
    bw_gpu_block stages; ///< Then their formulas and curves. Empty if they vary.
    uint32_t attacks;
} bw_pattern_copy;

typedef struct bw_gpu_patterns {
    bw_registry *registry;
    bw_gpu_heap *heap;
    bw_index_set in_flight; ///< The versions that have a copy, each of which is held.
    bw_pattern_copy *copies;
} bw_gpu_patterns;

void bw_gpu_patterns_carve(bw_gpu_patterns *patterns, bw_arena *arena, bw_registry *registry,
                           bw_gpu_heap *heap);

/// Finds the stages, branch after branch, of one more attack. Only if it varies does it get its
/// own, and otherwise `stages` has just their address.
bool bw_gpu_patterns_hold(bw_gpu_patterns *patterns, bw_errors *errors, uint32_t version,
                          const bw_arguments *arguments, bw_gpu_block *stages);

/// Ends one attack's use of a version.
void bw_gpu_patterns_release(bw_gpu_patterns *patterns, uint32_t version, bw_gpu_block stages);

#endif
