// Fills and searches a hierarchy, with all the boxes of a node at once.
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

#define QUEUE_SIZE BW_COUNT_OF(((bw_bvh_finds *)NULL)->visits)
/// A box that overlaps more of a node's children is large, and is left to a walk.
#define MOST_CHILDREN 4u
/// The nodes of a level that has more than this are fetched ahead.
#define CACHED_NODES 512u

/// A visit is its node times BW_BVH_BATCH, plus its box.
typedef struct queue {
    uint32_t visits[QUEUE_SIZE];
} queue;

BW_INLINE uint32_t lanes_overlapped(const bw_bvh_node *level, const uint8_t *wanted,
                                    const bw_bvh_batch *boxes, uint32_t visit) {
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
    return widei_signs(overlaps) & (wanted != NULL ? wanted[visit / BW_BVH_BATCH] : 0xFFu);
}

/// Pays `count` visits to a level, and returns how many they lead to in the level below.
BW_INLINE uint32_t descend(const bw_bvh_node *level, const uint8_t *wanted,
                           const bw_bvh_batch *boxes, const queue *from, uint32_t count, queue *to,
                           uint32_t *large) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t box = from->visits[i] % BW_BVH_BATCH;
        const uint32_t first = (from->visits[i] - box) * BW_LANES + box;
        uint32_t lanes = lanes_overlapped(level, wanted, boxes, from->visits[i]);
        const uint32_t children = bw_count_bits(lanes);
        if (children > MOST_CHILDREN || made > QUEUE_SIZE - MOST_CHILDREN) {
            bw_bit_set(large, box);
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

static void fetch_nodes(const bw_bvh_node *level, const queue *next, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const char *const node = (const char *)&level[next->visits[i] / BW_BVH_BATCH];
        for (size_t line = 0; line < sizeof *level; line += 64) {
            bw_prefetch(node + line);
        }
    }
}

void BW_KERNEL(bw_bvh_sift)(const bw_bvh *bvh, const bw_bvh_node *nodes, const uint8_t *wanted,
                            const bw_bvh_batch *boxes, const uint32_t *mask, bw_bvh_finds *finds,
                            uint32_t *large) {
    queue queues[2];
    uint32_t level = bvh->level_count - 1;
    uint32_t count = 0;
    for (uint32_t word = 0; word < BW_BVH_BATCH / 32; word++) {
        for (uint32_t bits = mask[word]; bits != 0; bits &= bits - 1) {
            queues[level % 2].visits[count++] = word * 32 + bw_lowest_bit(bits);
        }
    }
    for (; level > 0; level--) {
        count =
            descend(nodes + bvh->first[level], wanted != NULL ? wanted + bvh->first[level] : NULL,
                    boxes, &queues[level % 2], count, &queues[(level - 1) % 2], large);
        if (bvh->first[level] - bvh->first[level - 1] > CACHED_NODES) {
            fetch_nodes(nodes + bvh->first[level - 1], &queues[(level - 1) % 2], count);
        }
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t lanes = lanes_overlapped(nodes, wanted, boxes, queues[0].visits[i]);
        finds->visits[found] = queues[0].visits[i];
        finds->lanes[found] = (uint8_t)lanes;
        found += lanes != 0 ? 1 : 0;
    }
    finds->count = found;
}

void BW_KERNEL(bw_bvh_gather)(const bw_bvh *bvh, bw_bvh_node *nodes, const bw_bvh_item *order,
                              const bw_box *boxes, uint32_t first, uint32_t end) {
    for (uint32_t node = first; node < end; node++) {
        wide rows[BW_LANES];
        wide least = wide_set(BW_FAR);
        wide most = wide_set(-BW_FAR);
        for (uint32_t lane = 0; lane < BW_LANES; lane++) {
            rows[lane] = wide_load(&boxes[order[node * BW_LANES + lane].index]);
            least = wide_min(least, rows[lane]);
            most = wide_max(most, rows[lane]);
        }
        wide_transpose(rows);
        float lows[BW_LANES];
        float highs[BW_LANES];
        wide_store(lows, least);
        wide_store(highs, most);
        for (int axis = 0; axis < 3; axis++) {
            wide_store(nodes[node].low[axis], rows[axis]);
            wide_store(nodes[node].high[axis], rows[3 + axis]);
        }
        const bw_box box = {{lows[0], lows[1], lows[2]}, {highs[3], highs[4], highs[5]}};
        bw_bvh_put(nodes + bvh->first[1], node, &box);
    }
}
