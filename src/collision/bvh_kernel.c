// Walks a hierarchy, testing a segment against all the boxes of a node at once.
#include "base/wide.h"
#include "collision/bvh.h"

/// The lanes of a node whose boxes the segment enters, by the slab test.
BW_INLINE uint32_t lanes_entered(const bw_bvh_walk *walk, const bw_bvh_node *node) {
    const float *const faces = (const void *)node;
    wide enter = wide_set(0.0f);
    wide leave = wide_set(walk->limit);
    for (int axis = 0; axis < 3; axis++) {
        const wide inverse = wide_set(walk->inverse[axis]);
        const wide to_near =
            wide_sub(wide_load(faces + walk->near_face[axis]), wide_set(walk->near_origin[axis]));
        const wide to_far =
            wide_sub(wide_load(faces + walk->far_face[axis]), wide_set(walk->far_origin[axis]));
        // In this order a NaN is kept, and rejects the lane.
        enter = wide_max(enter, wide_mul(to_near, inverse));
        leave = wide_min(leave, wide_mul(to_far, inverse));
    }
    return widei_signs(wide_less_equal(enter, leave));
}

uint32_t BW_KERNEL(bw_bvh_walk_next)(bw_bvh_walk *walk) {
    const bw_bvh *const bvh = walk->bvh;
    uint32_t level = walk->level;
    uint32_t node = walk->node;
    uint32_t lanes = walk->pending[level];
    while (lanes != 0 || level < bvh->level_count) {
        if (lanes == 0) {
            lanes = walk->pending[++level];
            node /= BW_LANES;
            continue;
        }
        const uint32_t child = node * BW_LANES + bw_lowest_bit(lanes);
        walk->pending[level] = lanes & (lanes - 1);
        if (level == 0 && child < bvh->item_count) {
            walk->level = 0;
            walk->node = node;
            return child;
        }
        // An infinite segment enters even the empty lanes, which have nothing below them.
        if (level == 0 || bvh->first[level - 1] + child >= bvh->first[level]) {
            lanes = 0;
            continue;
        }
        node = child;
        lanes = lanes_entered(walk, &walk->nodes[bvh->first[--level] + node]);
    }
    walk->level = level;
    walk->pending[level] = 0;
    return BW_NONE;
}
