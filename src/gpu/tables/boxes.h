// The hierarchy of a step's targets, as the kernels walk it: depth first, with no stack.
#ifndef BW_GPU_TABLES_BOXES_H
#define BW_GPU_TABLES_BOXES_H

#include "collision/targets.h"
#include "gpu/tables/mirror.h"

static inline uint32_t bw_most_boxes(uint32_t targets) {
    const bw_bvh bvh = bw_bvh_layout(targets);
    return targets + bvh.first[bvh.level_count];
}

/// Writes the boxes of refreshed targets, for a copy at an address, and returns their number.
uint32_t bw_boxes_encode(const bw_targets *targets, uint32_t address, bw_gpu_box *boxes);

#endif
