// Lays the levels of a bw_bvh out in one row.
#include "gpu/tables/boxes.h"

/// The box at a `place` across a level, with no link yet.
static bw_gpu_box box_at(const bw_targets *targets, uint32_t level, uint32_t place) {
    const uint32_t index = targets->bvh.first[level] + place / BW_LANES;
    const uint32_t lane = place % BW_LANES;
    const bw_bvh_node *const node = &targets->nodes[index];
    const bool is_empty = node->low[0][lane] > node->high[0][lane];
    return (bw_gpu_box){.low = {node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                        .groups = is_empty ? 0 : targets->groups[index * BW_LANES + lane],
                        .high = {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

uint32_t bw_boxes_encode(const bw_targets *targets, uint32_t address, bw_gpu_box *boxes) {
    const bw_bvh *const bvh = &targets->bvh;
    uint32_t holders[BW_BVH_LEVELS] = {0}; // At each level, the box that holds the latest item.
    uint32_t count = 0;
    for (uint32_t item = 0; item < bvh->item_count; item++) {
        // The item is the first of a box at each level up to this.
        uint32_t top = 0;
        uint32_t items = 1; // In a box of the level at hand.
        for (; top + 1 < bvh->level_count && item % (items * BW_LANES) == 0; top++) {
            items *= BW_LANES;
        }
        for (uint32_t level = top + 1; level-- > 0; items /= BW_LANES) {
            holders[level] = count;
            boxes[count++] = box_at(targets, level, item / items);
        }
        boxes[holders[0]].link = BW_BOX_LEAF | targets->order[item].index;
        for (uint32_t level = 1; level < bvh->level_count; level++) {
            boxes[holders[level]].link = address + count * BW_QUADS_OF(bw_gpu_box);
        }
    }
    return count;
}
