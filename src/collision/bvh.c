// Builds and refits bounding volume hierarchies.
#include "collision/bvh.h"

/// A walk's floats are off by less than this share of its coordinates.
#define WALK_ERROR 1e-6

typedef struct range {
    uint32_t first, count;
} range;

bw_bvh bw_bvh_layout(uint32_t item_count) {
    bw_bvh bvh = {.item_count = item_count};
    uint32_t count = bw_max_u32(item_count, 1);
    do {
        count = (count + BW_LANES - 1) / BW_LANES;
        bvh.first[bvh.level_count + 1] = bvh.first[bvh.level_count] + count;
        bvh.level_count++;
    } while (count > 1);
    return bvh;
}

static int longest_axis(const bw_bvh_item *items, uint32_t count) {
    bw_box box = bw_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const float value = items[i].center[axis];
            box.low[axis] = value < box.low[axis] ? value : box.low[axis];
            box.high[axis] = value > box.high[axis] ? value : box.high[axis];
        }
    }
    int longest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (box.high[axis] - box.low[axis] > box.high[longest] - box.low[longest]) {
            longest = axis;
        }
    }
    return longest;
}

/// Puts the `split` lowest items along an axis first (Hoare's selection).
static void select_lowest(bw_bvh_item *items, int32_t count, int32_t split, int axis) {
    int32_t low = 0;
    int32_t high = count - 1;
    uint32_t state = 1;
    while (low < high) {
        // A scattered pivot keeps the regular order of a mesh from being the worst case.
        state = state * 1664525u + 1013904223u;
        const uint32_t offset = (uint32_t)((uint64_t)state * (uint32_t)(high - low + 1) >> 32);
        const float pivot = items[low + (int32_t)offset].center[axis];
        int32_t i = low;
        int32_t j = high;
        while (i <= j) {
            while (items[i].center[axis] < pivot) {
                i++;
            }
            while (items[j].center[axis] > pivot) {
                j--;
            }
            if (i <= j) {
                const bw_bvh_item swapped = items[i];
                items[i++] = items[j];
                items[j--] = swapped;
            }
        }
        low = j < split ? i : low;
        high = split < i ? j : high;
    }
}

void bw_bvh_sort(bw_bvh_item *items, uint32_t count) {
    range stack[64] = {{0, count}};
    for (uint32_t depth = 1; depth > 0;) {
        const range part = stack[--depth];
        if (part.count <= BW_LANES) {
            continue;
        }
        uint32_t split = BW_LANES;
        while (2 * split < part.count) {
            split *= 2;
        }
        select_lowest(items + part.first, (int32_t)part.count, (int32_t)split,
                      longest_axis(items + part.first, part.count));
        stack[depth++] = (range){part.first + split, part.count - split};
        stack[depth++] = (range){part.first, split};
    }
}

bw_box bw_bvh_node_box(const bw_bvh_node *node) {
    bw_box box = bw_box_empty();
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        for (int axis = 0; axis < 3; axis++) {
            const float low = node->low[axis][lane];
            const float high = node->high[axis][lane];
            box.low[axis] = low < box.low[axis] ? low : box.low[axis];
            box.high[axis] = high > box.high[axis] ? high : box.high[axis];
        }
    }
    return box;
}

float bw_bvh_refit(const bw_bvh *bvh, bw_bvh_node *nodes) {
    return bw_bvh_refit_rest(bvh, nodes, 0);
}

float bw_bvh_refit_rest(const bw_bvh *bvh, bw_bvh_node *nodes, uint32_t gathered) {
    const bw_box empty = bw_box_empty();
    uint32_t used = bvh->item_count;
    for (uint32_t level = 0; level < bvh->level_count; level++) {
        bw_bvh_node *const row = nodes + bvh->first[level];
        const uint32_t count = bvh->first[level + 1] - bvh->first[level];
        for (uint32_t lane = used; lane < count * BW_LANES; lane++) {
            bw_bvh_put(row, lane, &empty);
        }
        for (uint32_t i = level == 0 ? gathered : 0; i < count && level + 1 < bvh->level_count;
             i++) {
            const bw_box box = bw_bvh_node_box(&row[i]);
            bw_bvh_put(row + count, i, &box);
        }
        used = count;
    }
    // A sample tells as much.
    const uint32_t stride = 1 + bvh->first[1] / 256;
    float log_sizes = 0.0f;
    for (uint32_t i = 0; i < bvh->first[1] && bvh->level_count > 1; i += stride) {
        const bw_box box = bw_bvh_get(nodes + bvh->first[1], i);
        log_sizes += bw_box_size(&box) > 0.0f ? bw_rough_log2(bw_box_size(&box)) : 0.0f;
    }
    return log_sizes * (float)stride / (float)bvh->first[1];
}

void bw_bvh_patch(const bw_bvh *bvh, bw_bvh_node *nodes, uint32_t place, const bw_box *box) {
    bw_bvh_put(nodes, place, box);
    for (uint32_t level = 1; level < bvh->level_count; level++) {
        place /= BW_LANES;
        const bw_box below = bw_bvh_node_box(&nodes[bvh->first[level - 1] + place]);
        bw_bvh_put(nodes + bvh->first[level], place, &below);
    }
}

void bw_bvh_walk_begin(bw_bvh_walk *walk, const bw_bvh *bvh, const bw_bvh_node *nodes, bw_vec from,
                       bw_vec to, double radius) {
    const double reach = radius + WALK_ERROR * (bw_largest(from) + bw_largest(to) + radius) + 1e-9;
    const double starts[3] = {from.x, from.y, from.z};
    const double extents[3] = {to.x - from.x, to.y - from.y, to.z - from.z};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t descends = extents[axis] < 0.0 ? 1 : 0;
        const double ahead = copysign(reach, extents[axis] + 0.0);
        walk->near_origin[axis] = (float)(starts[axis] + ahead);
        walk->far_origin[axis] = (float)(starts[axis] - ahead);
        walk->inverse[axis] = 1.0f / (float)copysign(bw_max(fabs(extents[axis]), 1e-20), ahead);
        walk->near_face[axis] = (axis + 3 * descends) * BW_LANES;
        walk->far_face[axis] = (axis + 3 - 3 * descends) * BW_LANES;
    }
    walk->bvh = bvh;
    walk->nodes = nodes;
    walk->limit = 1.0f;
    // It starts above the root, with the root as its one pending lane.
    walk->level = bvh->level_count;
    walk->node = 0;
    walk->pending[walk->level] = 1;
}
