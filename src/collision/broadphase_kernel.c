// Tests eight chords at a time against the grid, the oversized targets and the world's bounds.
#include "base/wide/wide.h"
#include "collision/broadphase.h"

#include <string.h>

/// The share of a coordinate by which the floats of these tests may be off, with room to spare.
#define ROUNDING 4e-6f

BW_INLINE wide3 load(bw_columns columns, uint32_t i) {
    return wide3_load(columns.x + i, columns.y + i, columns.z + i);
}

BW_INLINE wide largest(wide3 v) {
    return wide_max(wide_abs(v.x), wide_max(wide_abs(v.y), wide_abs(v.z)));
}

/// The grid's numbers, in every lane.
typedef struct wide_grid {
    wide scale, longest;
    widei masks[3];
    uint32_t shifts[3];
    const uint32_t *cells;
} wide_grid;

BW_INLINE widei cell_bits(const wide_grid *grid, int axis, wide twice_middle) {
    const wide rounded = wide_add_scaled(wide_set(WIDE_ROUNDER), twice_middle, grid->scale);
    return widei_and(wide_to_bits(rounded), grid->masks[axis]);
}

/// The lanes whose middle is in a marked cell, or which reach too far for the grid to tell.
BW_INLINE uint32_t test_grid(const wide_grid *grid, wide3 from, wide3 to) {
    const wide3 sum = wide3_add(from, to);
    const widei cell = widei_or(cell_bits(grid, 0, sum.x),
                                widei_or(widei_left(cell_bits(grid, 1, sum.y), grid->shifts[1]),
                                         widei_left(cell_bits(grid, 2, sum.z), grid->shifts[2])));
    return wide_test_bits(grid->cells, cell) |
           widei_signs(wide_less(grid->longest, largest(wide3_sub(to, from))));
}

BW_INLINE widei overlaps(wide low, wide high, float other_low, float other_high) {
    return widei_and(wide_less_equal(low, wide_set(other_high)),
                     wide_less_equal(wide_set(other_low), high));
}

BW_INLINE widei overlaps_box(wide3 low, wide3 high, const bw_box *box) {
    return widei_and(overlaps(low.x, high.x, box->low[0], box->high[0]),
                     widei_and(overlaps(low.y, high.y, box->low[1], box->high[1]),
                               overlaps(low.z, high.z, box->low[2], box->high[2])));
}

BW_INLINE widei overlaps_slab(const bw_oversized *oversized, wide3 from, wide3 to, wide radius) {
    const wide size = wide_add(largest(from), largest(to));
    const wide margin = wide_add_scaled(radius, size, wide_set(ROUNDING));
    const wide a = wide3_dot(from, wide3_set(oversized->normal));
    const wide b = wide3_dot(to, wide3_set(oversized->normal));
    return overlaps(wide_sub(wide_min(a, b), margin), wide_add(wide_max(a, b), margin),
                    oversized->low, oversized->high);
}

_Static_assert(BW_BVH_BATCH == BW_BLOCK_ROWS, "a block is sifted as one batch");

BW_INLINE void put_span(bw_bvh_batch *batch, int axis, uint32_t i, wide a, wide b, wide margin) {
    // These limits keep NaN and infinity out of the hierarchy's empty lanes.
    wide_store(batch->low[axis] + i,
               wide_max(wide_sub(wide_min(a, b), margin), wide_set(-0.5f * BW_FAR)));
    wide_store(batch->high[axis] + i,
               wide_min(wide_add(wide_max(a, b), margin), wide_set(0.5f * BW_FAR)));
}

/// Boxes the chords of `mask` in the frame of an oversized target, or in the world's if that is
/// null. Returns whether there are any.
BW_INLINE bool box_chords(const bw_chords *chords, const uint32_t *mask, const bw_oversized *frame,
                          bw_bvh_batch *batch) {
    const float radius = chords->radius * (1.0f + ROUNDING) + (frame != NULL ? frame->slack : 0.0f);
    uint32_t i = bw_bit_next(mask, 0, chords->count);
    const bool any = i < chords->count;
    for (; i < chords->count; i = bw_bit_next(mask, i + BW_LANES, chords->count)) {
        i -= i % BW_LANES;
        wide3 from = load(chords->from, i);
        wide3 to = load(chords->to, i);
        wide margin = wide_set(radius);
        if (frame != NULL) {
            const bw_quat q = frame->pose.rotation;
            margin =
                wide_add_scaled(margin, wide_add(largest(from), largest(to)), wide_set(ROUNDING));
            from = wide3_sub(from, wide3_set(frame->pose.position));
            to = wide3_sub(to, wide3_set(frame->pose.position));
            if (q.x != 0.0f || q.y != 0.0f || q.z != 0.0f) {
                const wide_quat back = wide_quat_set((bw_quat){q.x, q.y, q.z, -q.w});
                from = wide3_rotate(back, from);
                to = wide3_rotate(back, to);
            }
            if (frame->shrink != 1.0f) {
                from = wide3_scale(from, wide_set(frame->shrink));
                to = wide3_scale(to, wide_set(frame->shrink));
                margin = wide_mul(margin, wide_set(frame->shrink));
            }
        }
        put_span(batch, 0, i, from.x, to.x, margin);
        put_span(batch, 1, i, from.y, to.y, margin);
        put_span(batch, 2, i, from.z, to.z, margin);
    }
    return any;
}

/// Sets the words of `near` for the targets in the grid.
static void filter_by_grid(const bw_broadphase *broadphase, const bw_targets *targets,
                           const bw_chords *chords, const uint32_t *mask, uint32_t *near,
                           uint32_t *only) {
    const float spare = broadphase->reach * (1.0f - ROUNDING) - chords->radius * (1.0f + ROUNDING);
    const wide_grid grid = {wide_set(0.5f * broadphase->inverse_cell),
                            wide_set(2.0f * spare),
                            {widei_set(broadphase->masks[0]), widei_set(broadphase->masks[1]),
                             widei_set(broadphase->masks[2])},
                            {broadphase->shifts[0], broadphase->shifts[1], broadphase->shifts[2]},
                            broadphase->cells};
    const bw_chords own = *chords;
    uint32_t marked[BW_BLOCK_WORDS] = {0};
    for (uint32_t first = 0; first < own.count; first += 32) {
        bw_look_ahead(own.ahead);
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32 && mask[first / 32] != 0; lane += BW_LANES) {
            bits |= test_grid(&grid, load(own.from, first + lane), load(own.to, first + lane))
                    << lane;
        }
        marked[first / 32] = bits & mask[first / 32];
    }
    bw_bvh_batch batch;
    if (box_chords(chords, marked, NULL, &batch)) {
        BW_KERNEL(bw_bvh_sift)
        (&targets->bvh, targets->nodes, broadphase->gridded, &batch, marked, near, only);
    }
}

/// The axis on which a box is thinnest. Chords are mostly clear of a wall on that axis alone.
static size_t thinnest_axis(const bw_box *box) {
    size_t axis = 0;
    for (size_t other = 1; other < 3; other++) {
        axis = box->high[other] - box->low[other] < box->high[axis] - box->low[axis] ? other : axis;
    }
    return axis;
}

void BW_KERNEL(bw_chords_overlap)(const bw_box *box, const bw_chords *chords, const uint32_t *mask,
                                  uint32_t *within) {
    const float *const from[3] = {chords->from.x, chords->from.y, chords->from.z};
    const float *const to[3] = {chords->to.x, chords->to.y, chords->to.z};
    const float radius = chords->radius * (1.0f + ROUNDING);
    const uint32_t words = (chords->count + 31) / 32;
    memcpy(within, mask, words * sizeof *within);
    // A word is tested on another axis only while it has rows left.
    for (size_t i = 0, axis = thinnest_axis(box); i < 3; i++, axis = (axis + 1) % 3) {
        const float low = box->low[axis] - radius;
        const float high = box->high[axis] + radius;
        for (size_t word = 0; word < words; word++) {
            if (within[word] == 0) {
                continue;
            }
            if (i == 0) {
                bw_look_ahead(chords->ahead);
            }
            uint32_t bits = 0;
            for (size_t lane = 0; lane < 32; lane += BW_LANES) {
                const wide a = wide_load(from[axis] + word * 32 + lane);
                const wide b = wide_load(to[axis] + word * 32 + lane);
                bits |= widei_signs(overlaps(wide_min(a, b), wide_max(a, b), low, high)) << lane;
            }
            within[word] &= bits;
        }
    }
}

/// Adds to the words of `near` for an oversized target.
static void filter_by_oversized(const bw_oversized *oversized, const bw_chords *chords,
                                const uint32_t *mask, uint32_t *near) {
    uint32_t within[BW_BLOCK_WORDS] = {0};
    if (oversized->box.high[0] < BW_FAR) {
        BW_KERNEL(bw_chords_overlap)(&oversized->box, chords, mask, within);
    } else {
        memcpy(within, mask, sizeof within);
    }
    if (oversized->bvh != NULL) {
        bw_bvh_batch batch;
        if (box_chords(chords, within, oversized, &batch)) {
            BW_KERNEL(bw_bvh_sift)
            (oversized->bvh, oversized->nodes, NULL, &batch, within, near, NULL);
        }
        return;
    }
    const wide radius = wide_set(chords->radius * (1.0f + ROUNDING));
    for (uint32_t first = 0; oversized->has_slab && first < chords->count; first += 32) {
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32 && within[first / 32] != 0; lane += BW_LANES) {
            bits |= widei_signs(overlaps_slab(oversized, load(chords->from, first + lane),
                                              load(chords->to, first + lane), radius))
                    << lane;
        }
        within[first / 32] &= bits;
    }
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        near[word] |= within[word];
    }
}

void BW_KERNEL(bw_broadphase_filter)(const bw_broadphase *broadphase, const bw_targets *targets,
                                     const bw_chords *chords, uint32_t groups, uint32_t *mask,
                                     uint32_t *only) {
    uint32_t near[BW_BLOCK_WORDS] = {0};
    if ((broadphase->grid_groups & groups) != 0) {
        filter_by_grid(broadphase, targets, chords, mask, near, only);
    }
    for (uint32_t i = 0; i < broadphase->oversized_count; i++) {
        const bw_oversized *const oversized = &broadphase->oversized[i];
        if ((oversized->groups & groups) == 0) {
            continue;
        }
        uint32_t found[BW_BLOCK_WORDS] = {0};
        filter_by_oversized(oversized, chords, mask, found);
        for (uint32_t word = 0; word * 32 < chords->count; word++) {
            for (uint32_t bits = found[word]; bits != 0; bits &= bits - 1) {
                only[word * 32 + bw_lowest_bit(bits)] =
                    (near[word] & bits & (0u - bits)) != 0 ? BW_NONE : oversized->place;
            }
            near[word] |= found[word];
        }
    }
    for (uint32_t word = 0; word < BW_BLOCK_WORDS; word++) {
        mask[word] &= near[word];
    }
}

void BW_KERNEL(bw_points_inside)(bw_columns points, uint32_t count, const bw_box *box,
                                 uint32_t *inside) {
    const bw_box own = *box;
    for (uint32_t word = 0; word * 32 < count; word++) {
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32; lane += BW_LANES) {
            const wide3 point = load(points, word * 32 + lane);
            bits |= widei_signs(overlaps_box(point, point, &own)) << lane;
        }
        inside[word] = bits;
    }
}
