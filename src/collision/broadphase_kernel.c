// Tests eight chords at a time against the grid, the oversized targets and the world's bounds.
#include "base/wide/wide.h"
#include "collision/broadphase.h"

#include <string.h>

/// The share of a coordinate by which the floats of these tests may be off, with room to spare.
#define ROUNDING 4e-6f

BW_INLINE wide3 load(bw_columns columns, uint32_t i) {
    return wide3_load(columns.x + i, columns.y + i, columns.z + i);
}

/// The grid's numbers, in every lane.
typedef struct wide_grid {
    wide scale, longest;
    widei masks[3];
    uint32_t shifts[3];
} wide_grid;

BW_INLINE widei cell_bits(const wide_grid *grid, int axis, wide twice_middle) {
    const wide rounded = wide_add_scaled(wide_set(WIDE_ROUNDER), twice_middle, grid->scale);
    return widei_and(wide_to_bits(rounded), grid->masks[axis]);
}

/// Writes the cells of the chords' middles, and returns the lanes that are too long for the grid.
BW_INLINE uint32_t find_cells(const wide_grid *grid, wide3 from, wide3 to, uint32_t *cells) {
    const wide3 sum = wide3_add(from, to);
    widei_store(cells, widei_or(cell_bits(grid, 0, sum.x),
                                widei_or(widei_left(cell_bits(grid, 1, sum.y), grid->shifts[1]),
                                         widei_left(cell_bits(grid, 2, sum.z), grid->shifts[2]))));
    return widei_signs(wide_less(grid->longest, wide3_largest(wide3_sub(to, from))));
}

/// The bits of a grid at 32 cells. Those often miss the cache, and a loop of nothing else waits for
/// many at once.
BW_INLINE uint32_t test_cells(const uint32_t *grid, const uint32_t *cells) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < 32; lane += BW_LANES) {
        bits |= wide_test_bits(grid, widei_load(cells + lane)) << lane;
    }
    return bits;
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
    const wide size = wide_add(wide3_largest(from), wide3_largest(to));
    const wide margin = wide_add_scaled(radius, size, wide_set(ROUNDING));
    const wide a = wide3_dot(from, wide3_set(oversized->normal));
    const wide b = wide3_dot(to, wide3_set(oversized->normal));
    return overlaps(wide_sub(wide_min(a, b), margin), wide_add(wide_max(a, b), margin),
                    oversized->low, oversized->high);
}

_Static_assert(BW_BVH_BATCH == BW_BLOCK_ROWS, "a block is sifted as one batch");

BW_INLINE void put_span(bw_bvh_batch *batch, int axis, uint32_t i, wide a, wide b, wide margin) {
    // These limits keep NaN and infinity out of the hierarchy's empty lanes.
    // cppcheck-suppress ctuuninitvar ; the batch is only written here.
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
            margin = wide_add_scaled(margin, wide_add(wide3_largest(from), wide3_largest(to)),
                                     wide_set(ROUNDING));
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

/// As bw_nearby_add, for the rows of a mask.
static void add_rows(bw_nearby *nearby, const uint32_t *mask, uint32_t place) {
    uint32_t words = widei_signs(widei_equal(widei_load(mask), widei_set(0))) |
                     widei_signs(widei_equal(widei_load(mask + BW_LANES), widei_set(0)))
                         << BW_LANES;
    for (words ^= 0xFFFFu; words != 0; words &= words - 1) {
        const uint32_t word = bw_lowest_bit(words);
        for (uint32_t i = word * 32; i < word * 32 + 32; i += BW_LANES) {
            // Of the rows that are near nothing, `only` is not read.
            const widei is_near = widei_from_byte(bw_lanes_at(nearby->rows, i));
            const widei known =
                widei_or(widei_from_byte(bw_lanes_at(mask, i)), widei_load(nearby->only + i));
            wide_store(nearby->only + i, wide_select(is_near, wide_from_bits(known),
                                                     wide_from_bits(widei_set(place))));
        }
        nearby->rows[word] |= mask[word];
    }
}

static void filter_by_grid(const bw_broadphase *broadphase, const bw_targets *targets,
                           const bw_chords *chords, const uint32_t *mask, bw_nearby *nearby) {
    const float spare = broadphase->reach * (1.0f - ROUNDING) - chords->radius * (1.0f + ROUNDING);
    const wide_grid grid = {wide_set(0.5f * broadphase->inverse_cell),
                            wide_set(2.0f * spare),
                            {widei_set(broadphase->masks[0]), widei_set(broadphase->masks[1]),
                             widei_set(broadphase->masks[2])},
                            {broadphase->shifts[0], broadphase->shifts[1], broadphase->shifts[2]}};
    const bw_chords own = *chords;
    uint32_t marked[BW_BLOCK_WORDS] = {0};
    uint32_t cells[BW_BLOCK_ROWS];
    for (uint32_t first = 0; first < own.count; first += 32) {
        bw_look_ahead(own.ahead);
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32 && mask[first / 32] != 0; lane += BW_LANES) {
            bits |= find_cells(&grid, load(own.from, first + lane), load(own.to, first + lane),
                               cells + first + lane)
                    << lane;
        }
        marked[first / 32] = bits;
    }
    for (uint32_t word = 0; word * 32 < own.count; word++) {
        marked[word] = mask[word] != 0
                           ? mask[word] & (marked[word] |
                                           test_cells(broadphase->cells, cells + (size_t)word * 32))
                           : 0;
    }
    bw_bvh_batch batch;
    if (box_chords(chords, marked, NULL, &batch)) {
        uint32_t large[BW_BLOCK_WORDS] = {0};
        BW_KERNEL(bw_bvh_sift)
        (&targets->bvh, targets->nodes, broadphase->gridded, &batch, marked, &nearby->finds, large);
        add_rows(nearby, large, BW_NONE);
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

/// From twice the middle of a chord in the world to its place in an oversized target's grid.
typedef struct wide_occupancy {
    wide3 twice_position;
    wide3 axes[3]; ///< Each gives one coordinate, in cells...
    wide offsets[3];
    wide lasts[3];
    widei counts[3];
    wide longest; ///< The longest chord that the grid can tell about.
} wide_occupancy;

static wide_occupancy occupancy_of(const bw_oversized *oversized, float radius) {
    const bw_occupancy *const grid = oversized->grid;
    const bw_pose pose = bw_pose_from(&oversized->pose);
    const double half = 0.5 * (double)(oversized->shrink * grid->inverse_cell);
    wide_occupancy found;
    found.twice_position = wide3_set(bw_vec3_from(bw_scale(pose.position, 2.0)));
    for (int axis = 0; axis < 3; axis++) {
        const bw_vec along = {axis == 0 ? half : 0.0, axis == 1 ? half : 0.0,
                              axis == 2 ? half : 0.0};
        found.axes[axis] = wide3_set(bw_vec3_from(bw_rotate(pose.rotation, along)));
        found.offsets[axis] = wide_set(-grid->origin[axis] * grid->inverse_cell);
        found.counts[axis] = widei_set((uint32_t)grid->counts[axis]);
        found.lasts[axis] = wide_set(grid->counts[axis] - 1.0f);
    }
    // The slack allows for the rounding of any point that is near the target.
    found.longest = wide_set(2.0f * (grid->reach / oversized->shrink * (1.0f - ROUNDING) -
                                     radius * (1.0f + ROUNDING) - oversized->slack));
    return found;
}

/// As find_cells. A middle that is outside the grid gets a cell of its border, which is clear.
BW_INLINE uint32_t find_occupancy(const wide_occupancy *grid, bool is_turned, wide3 from, wide3 to,
                                  uint32_t *cells) {
    const wide3 sum = wide3_sub(wide3_add(from, to), grid->twice_position);
    const wide3 chord = wide3_sub(to, from);
    const wide scaled[3] = {
        is_turned ? wide3_dot(sum, grid->axes[0]) : wide_mul(sum.x, grid->axes[0].x),
        is_turned ? wide3_dot(sum, grid->axes[1]) : wide_mul(sum.y, grid->axes[1].y),
        is_turned ? wide3_dot(sum, grid->axes[2]) : wide_mul(sum.z, grid->axes[2].z)};
    widei places[3];
    for (int axis = 0; axis < 3; axis++) {
        places[axis] = wide_to_int(wide_clamp(wide_add(scaled[axis], grid->offsets[axis]),
                                              wide_set(0.0f), grid->lasts[axis]));
    }
    const widei line = widei_add(widei_mul(places[2], grid->counts[1]), places[1]);
    widei_store(cells, widei_add(widei_mul(line, grid->counts[0]), places[0]));
    const wide length = is_turned ? wide_sqrt(wide3_dot(chord, chord)) : wide3_largest(chord);
    return widei_signs(wide_less(grid->longest, length));
}

/// Clears the rows of `mask` that an oversized target's grid rules out.
static void filter_by_occupancy(const bw_oversized *oversized, const bw_chords *chords,
                                uint32_t *mask) {
    const wide_occupancy grid = occupancy_of(oversized, chords->radius);
    const bw_quat q = oversized->pose.rotation;
    const bool is_turned = q.x != 0.0f || q.y != 0.0f || q.z != 0.0f;
    const bw_chords own = *chords;
    uint32_t cells[BW_BLOCK_ROWS];
    uint32_t too_long[BW_BLOCK_WORDS];
    for (uint32_t first = 0; first < own.count; first += 32) {
        bw_look_ahead(own.ahead);
        uint32_t bits = 0;
        for (uint32_t lane = 0; lane < 32 && mask[first / 32] != 0; lane += BW_LANES) {
            const wide3 from = load(own.from, first + lane);
            const wide3 to = load(own.to, first + lane);
            uint32_t *const into = cells + first + lane;
            bits |= (is_turned ? find_occupancy(&grid, true, from, to, into)
                               : find_occupancy(&grid, false, from, to, into))
                    << lane;
        }
        too_long[first / 32] = bits;
    }
    for (uint32_t word = 0; word * 32 < own.count; word++) {
        if (mask[word] != 0) {
            mask[word] &= too_long[word] | test_cells(oversized->cells, cells + (size_t)word * 32);
        }
    }
}

/// Whether a row's chord may touch one of the triangles in some lanes of a mesh's lowest node.
static bool may_touch_triangles(const bw_oversized *mesh, const bw_chords *chords, uint32_t visit,
                                uint32_t lanes) {
    const bw_pose pose = bw_pose_from(&mesh->pose);
    const double shrink = (double)mesh->shrink;
    const bw_vec from = bw_vec_from(bw_columns_get(chords->from, visit % BW_BVH_BATCH));
    const bw_vec to = bw_vec_from(bw_columns_get(chords->to, visit % BW_BVH_BATCH));
    const double radius = (double)(chords->radius + mesh->slack) +
                          (double)ROUNDING * (bw_largest(from) + bw_largest(to));
    const bw_segment segment = {.from = bw_scale(bw_to_local(&pose, from), shrink),
                                .travel =
                                    bw_scale(bw_unrotate(pose.rotation, bw_sub(to, from)), shrink),
                                .radius = radius * shrink};
    const bw_triangle *const triangles = mesh->triangles + (size_t)visit / BW_BVH_BATCH * BW_LANES;
    while (lanes != 0 && !bw_may_touch_triangle(&segment, &triangles[bw_lowest_bit(lanes)])) {
        lanes &= lanes - 1;
    }
    return lanes != 0;
}

/// Adds to the words of `near` for the rows of `within`, which it changes.
static void filter_by_hierarchy(const bw_oversized *oversized, const bw_chords *chords,
                                uint32_t *within, uint32_t *near) {
    if (oversized->hull.low[0] <= oversized->hull.high[0]) {
        BW_KERNEL(bw_chords_overlap)(&oversized->hull, chords, within, near);
    }
    if (oversized->grid != NULL) {
        filter_by_occupancy(oversized, chords, within);
    }
    bw_bvh_batch batch;
    bw_bvh_finds finds;
    if (!box_chords(chords, within, oversized, &batch)) {
        return;
    }
    BW_KERNEL(bw_bvh_sift)(oversized->bvh, oversized->nodes, NULL, &batch, within, &finds, near);
    for (uint32_t i = 0; i < finds.count && oversized->triangles != NULL; i++) {
        const size_t first = (size_t)finds.visits[i] / BW_BVH_BATCH * BW_LANES;
        for (uint32_t lanes = finds.lanes[i]; lanes != 0; lanes &= lanes - 1) {
            bw_prefetch(&oversized->triangles[first + bw_lowest_bit(lanes)].corners[0]);
            bw_prefetch(&oversized->triangles[first + bw_lowest_bit(lanes)].corners[2].z);
        }
    }
    for (uint32_t i = 0; i < finds.count; i++) {
        const uint32_t row = finds.visits[i] % BW_BVH_BATCH;
        if (oversized->triangles == NULL ||
            (!bw_bit(near, row) &&
             may_touch_triangles(oversized, chords, finds.visits[i], finds.lanes[i]))) {
            bw_bit_set(near, row);
        }
    }
}

/// Whether any of a few of a block's chords starts in a box. If so, most likely do.
static bool is_amid(const bw_box *box, const bw_chords *chords, const uint32_t *mask) {
    uint32_t lanes = 0;
    for (uint32_t i = 0; i < chords->count; i += BW_BLOCK_ROWS / 2) {
        const wide3 point = load(chords->from, i);
        lanes |= widei_signs(overlaps_box(point, point, box)) & bw_lanes_at(mask, i);
    }
    return lanes != 0;
}

/// Sets the words of `near`, which are clear, for an oversized target.
static void filter_by_oversized(const bw_oversized *oversized, const bw_chords *chords,
                                const uint32_t *mask, uint32_t *near) {
    uint32_t within[BW_BLOCK_WORDS] = {0};
    if (oversized->box.high[0] < BW_FAR &&
        !(oversized->grid != NULL && is_amid(&oversized->box, chords, mask))) {
        BW_KERNEL(bw_chords_overlap)(&oversized->box, chords, mask, within);
    } else {
        memcpy(within, mask, sizeof within);
    }
    if (oversized->bvh != NULL) {
        filter_by_hierarchy(oversized, chords, within, near);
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
                                     const bw_chords *chords, uint32_t groups, const uint32_t *mask,
                                     bw_nearby *nearby) {
    memset(nearby->rows, 0, sizeof nearby->rows);
    if ((broadphase->grid_groups & groups) != 0) {
        filter_by_grid(broadphase, targets, chords, mask, nearby);
    }
    const uint32_t count =
        (broadphase->oversized_groups & groups) != 0 ? broadphase->oversized_count : 0;

    for (uint32_t i = 0; i < count; i++) {
        const bw_oversized *const oversized = &broadphase->oversized[i];

        if ((oversized->groups & groups) != 0) {
            uint32_t found[BW_BLOCK_WORDS] = {0};
            filter_by_oversized(oversized, chords, mask, found);
            add_rows(nearby, found, oversized->place);
        }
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
