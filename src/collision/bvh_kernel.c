// Searches a hierarchy, testing all the boxes of a node at once.
#include "base/bits.h"
#include "base/wide/wide.h"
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

// A sift goes a level at a time through a queue of visits, each of one box to one node. Unlike a
// walk it has no branch to mispredict, and its cache misses overlap.

#define QUEUE_SIZE (4 * BW_BVH_BATCH)
/// A box that overlaps more of a node's children is large, and is left to a walk.
#define MOST_CHILDREN 4u

/// A visit is its node times BW_BVH_BATCH, plus its box.
typedef struct queue {
    uint32_t visits[QUEUE_SIZE];
} queue;

BW_INLINE uint32_t lanes_overlapped(const bw_bvh_node *level, const bw_bvh_batch *boxes,
                                    uint32_t visit) {
    const bw_bvh_node *const node = &level[visit / BW_BVH_BATCH];
    const size_t box = visit % BW_BVH_BATCH;
    widei overlaps = widei_set(~0u);
    for (size_t axis = 0; axis < 3; axis++) {
        const widei below =
            wide_less_equal(wide_load(node->low[axis]), wide_set(boxes->high[axis][box]));
        const widei above =
            wide_less_equal(wide_set(boxes->low[axis][box]), wide_load(node->high[axis]));
        overlaps = widei_and(overlaps, widei_and(below, above));
    }
    return widei_signs(overlaps);
}

/// Pays `count` visits to a level, and returns how many they lead to in the level below.
BW_INLINE uint32_t descend(const bw_bvh_node *level, const bw_bvh_batch *boxes, const queue *from,
                           uint32_t count, queue *to, uint32_t *near) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t box = from->visits[i] % BW_BVH_BATCH;
        const uint32_t first = (from->visits[i] - box) * BW_LANES + box;
        uint32_t lanes = lanes_overlapped(level, boxes, from->visits[i]);
        const uint32_t children = bw_count_bits(lanes);
        if (children > MOST_CHILDREN || made > QUEUE_SIZE - MOST_CHILDREN) {
            bw_bit_set(near, box);
            continue;
        }
        // Two are written whether they count or not, since there are seldom more.
        uint32_t k = 0;
        do {
            to->visits[made + k] = first + bw_lowest_bit(lanes | 0x100u) * BW_BVH_BATCH;
            lanes &= lanes - 1;
            to->visits[made + k + 1] = first + bw_lowest_bit(lanes | 0x100u) * BW_BVH_BATCH;
            lanes &= lanes - 1;
            k += 2;
        } while (k < children);
        made += children;
    }
    return made;
}

void BW_KERNEL(bw_bvh_sift)(const bw_bvh *bvh, const bw_bvh_node *nodes, const uint8_t *wanted,
                            const bw_bvh_batch *boxes, const uint32_t *mask, uint32_t *near,
                            uint32_t *only) {
    queue queues[2];
    uint32_t level = bvh->level_count - 1;
    uint32_t count = 0;
    for (uint32_t word = 0; word < BW_BVH_BATCH / 32; word++) {
        for (uint32_t bits = mask[word]; bits != 0; bits &= bits - 1) {
            queues[level % 2].visits[count++] = word * 32 + bw_lowest_bit(bits);
            if (only != NULL) {
                only[word * 32 + bw_lowest_bit(bits)] = BW_NONE;
            }
        }
    }
    for (; level > 0; level--) {
        count = descend(nodes + bvh->first[level], boxes, &queues[level % 2], count,
                        &queues[(level - 1) % 2], near);
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t visit = queues[0].visits[i];
        const uint32_t lanes = lanes_overlapped(nodes, boxes, visit) &
                               (wanted != NULL ? wanted[visit / BW_BVH_BATCH] : 0xFFu);
        if (only != NULL && lanes != 0) {
            const bool is_only = (lanes & (lanes - 1)) == 0 && !bw_bit(near, visit % BW_BVH_BATCH);
            only[visit % BW_BVH_BATCH] =
                is_only ? visit / BW_BVH_BATCH * BW_LANES + bw_lowest_bit(lanes) : BW_NONE;
        }
        near[visit % BW_BVH_BATCH / 32] |= (lanes != 0 ? 1u : 0u) << (visit % 32);
    }
}
