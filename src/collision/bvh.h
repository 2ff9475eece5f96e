// A bounding volume hierarchy with BW_LANES children a node, for targets and for triangles.
//
// It is implicit: child i of node n is node n * BW_LANES + i of the level below, and the lanes of
// level 0 are the items, in order. So it holds no links, and is refitted by one walk upward.
#ifndef BW_COLLISION_BVH_H
#define BW_COLLISION_BVH_H

#include "base/maths.h"
#include "base/simd.h"

#include <string.h>

/// Enough for 8^9 items.
#define BW_BVH_LEVELS 9
/// Farther than anything that can be hit.
#define BW_FAR 1e30f

typedef struct bw_box {
    float low[3], high[3];
} bw_box;

typedef struct bw_bvh_node {
    float low[3][BW_LANES];
    float high[3][BW_LANES];
} bw_bvh_node;

/// Where the levels are in an array of nodes.
typedef struct bw_bvh {
    uint32_t item_count;
    uint32_t level_count;
    uint32_t first[BW_BVH_LEVELS + 1]; ///< The last is the number of nodes.
} bw_bvh;

/// An item that is being put in order.
typedef struct bw_bvh_item {
    float center[3];
    uint32_t index;
} bw_bvh_item;

/// A search for the items whose boxes a swept sphere may touch.
typedef struct bw_bvh_walk {
    const bw_bvh *bvh;
    const bw_bvh_node *nodes;
    float near_origin[3], far_origin[3]; ///< The start, moved by the radius toward each face.
    float inverse[3];                    ///< Of the segment's extent on each axis.
    uint32_t near_face[3], far_face[3];  ///< Offsets in a node, in floats.
    float limit; ///< The fraction of the segment that matters. The caller may lower it.
    uint32_t level, node;
    uint32_t pending[BW_BVH_LEVELS + 1]; ///< The lanes still to visit at each level.
} bw_bvh_walk;

/// The boxes that are sifted together.
#define BW_BVH_BATCH 512u

/// No coordinate reaches BW_FAR.
typedef struct bw_bvh_batch {
    float low[3][BW_BVH_BATCH];
    float high[3][BW_BVH_BATCH];
} bw_bvh_batch;

bw_bvh bw_bvh_layout(uint32_t item_count);

/// Orders items so that each aligned run of a power of two is compact in space.
void bw_bvh_sort(bw_bvh_item *items, uint32_t count);

/// The box that holds those of a node.
bw_box bw_bvh_node_box(const bw_bvh_node *node);

/// Computes the upper levels from the items' boxes, and returns the mean log2 of the size of the
/// lowest nodes, by which a caller can tell that the order has gone stale.
float bw_bvh_refit(const bw_bvh *bvh, bw_bvh_node *nodes);

/// Likewise, where the first `gathered` of the lowest nodes have their lanes above already.
float bw_bvh_refit_rest(const bw_bvh *bvh, bw_bvh_node *nodes, uint32_t gathered);

/// Gives one item a new box, and refits the nodes above it.
void bw_bvh_patch(const bw_bvh *bvh, bw_bvh_node *nodes, uint32_t place, const bw_box *box);

void bw_bvh_walk_begin(bw_bvh_walk *walk, const bw_bvh *bvh, const bw_bvh_node *nodes, bw_vec from,
                       bw_vec to, double radius);

/// Begins a walk that finds one item and no other.
BW_INLINE void bw_bvh_walk_begin_at(bw_bvh_walk *walk, const bw_bvh *bvh, uint32_t place) {
    walk->bvh = bvh;
    walk->level = 0;
    walk->node = place / BW_LANES;
    memset(walk->pending, 0, sizeof walk->pending);
    walk->pending[0] = 1u << place % BW_LANES;
}

/// The next item of a walk, or BW_NONE.
BW_KERNEL_DECLARE(uint32_t, bw_bvh_walk_next, (bw_bvh_walk * walk));

/// What a sift has found: pairs of a box and a lowest node.
typedef struct bw_bvh_finds {
    uint32_t visits[4 * BW_BVH_BATCH]; ///< The node times BW_BVH_BATCH, plus the box.
    uint8_t lanes[4 * BW_BVH_BATCH];   ///< Of the items that the box overlaps. Never none.
    uint32_t count;
} bw_bvh_finds;

BW_INLINE uint32_t bw_find_box(const bw_bvh_finds *finds, uint32_t i) {
    return finds->visits[i] % BW_BVH_BATCH;
}

/// The place in the hierarchy of the item in the lowest of some lanes of a find.
BW_INLINE uint32_t bw_find_place(const bw_bvh_finds *finds, uint32_t i, uint32_t lanes) {
    return finds->visits[i] / BW_BVH_BATCH * BW_LANES + bw_lowest_bit(lanes);
}

/// Finds the items that the boxes in `mask` overlap. For a box that overlaps too many it gives up,
/// and sets its bit of `large`. Unless `wanted` is null, only the lanes in its byte for each node
/// are followed.
BW_KERNEL_DECLARE(void, bw_bvh_sift,
                  (const bw_bvh *bvh, const bw_bvh_node *nodes, const uint8_t *wanted,
                   const bw_bvh_batch *boxes, const uint32_t *mask, bw_bvh_finds *finds,
                   uint32_t *large));

/// Fills some lowest nodes, whose lanes all have items, with the boxes of those, and their own
/// lanes in the level above. It reads up to two floats past a box.
BW_KERNEL_DECLARE(void, bw_bvh_gather,
                  (const bw_bvh *bvh, bw_bvh_node *nodes, const bw_bvh_item *order,
                   const bw_box *boxes, uint32_t first, uint32_t end));

/// The box that nothing touches.
BW_INLINE bw_box bw_box_empty(void) {
    return (bw_box){{BW_FAR, BW_FAR, BW_FAR}, {-BW_FAR, -BW_FAR, -BW_FAR}};
}

BW_INLINE bw_box bw_box_of(bw_vec low, bw_vec high) {
    return (bw_box){{(float)low.x, (float)low.y, (float)low.z},
                    {(float)high.x, (float)high.y, (float)high.z}};
}

/// The length of a box's longest side; negative if it is empty.
BW_INLINE float bw_box_size(const bw_box *box) {
    const float x = box->high[0] - box->low[0];
    const float y = box->high[1] - box->low[1];
    const float z = box->high[2] - box->low[2];
    const float longer = x > y ? x : y;
    return longer > z ? longer : z;
}

/// Sets the box of lane `index`, counted across the nodes of one level.
BW_INLINE void bw_bvh_put(bw_bvh_node *level, uint32_t index, const bw_box *box) {
    for (int axis = 0; axis < 3; axis++) {
        level[index / BW_LANES].low[axis][index % BW_LANES] = box->low[axis];
        level[index / BW_LANES].high[axis][index % BW_LANES] = box->high[axis];
    }
}

BW_INLINE bw_box bw_bvh_get(const bw_bvh_node *level, uint32_t index) {
    bw_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = level[index / BW_LANES].low[axis][index % BW_LANES];
        box.high[axis] = level[index / BW_LANES].high[axis][index % BW_LANES];
    }
    return box;
}

// A float's bits are nearly its logarithm, which is close enough for choosing sizes.

BW_INLINE float bw_rough_log2(float positive) {
    const union {
        float value;
        int32_t bits;
    } pun = {positive};
    return (float)pun.bits / 8388608.0f - 127.0f;
}

BW_INLINE float bw_rough_exp2(float exponent) {
    const union {
        int32_t bits;
        float value;
    } pun = {(int32_t)((exponent + 127.0f) * 8388608.0f)};
    return pun.value;
}

#endif
