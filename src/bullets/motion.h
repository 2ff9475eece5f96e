// How free bullets move.
#ifndef BW_BULLETS_MOTION_H
#define BW_BULLETS_MOTION_H

#include "base/env.h"
#include "base/simd.h"
#include "bullets/rows.h"

#include <string.h>

/// A scratch column has room for a vector that starts at a block's last row.
#define BW_SCRATCH_ROWS (BW_BLOCK_ROWS + BW_LANES)

/// A point or a vector for each row of a block.
typedef struct bw_points {
    _Alignas(32) float x[BW_SCRATCH_ROWS];
    float y[BW_SCRATCH_ROWS];
    float z[BW_SCRATCH_ROWS];
    float turns[BW_SCRATCH_ROWS]; ///< Of the leaves of a flat branch.
} bw_points;

/// Three columns, from a block's first row on.
typedef struct bw_columns {
    const float *x, *y, *z;
} bw_columns;

/// A free bullet at one moment.
typedef struct bw_motion {
    bw_vec3 position, velocity;
} bw_motion;

/// Writes where the free bullets of a block are at `start`, unless `from` is null, and at `end`.
/// One that is anchored later waits at its anchor.
BW_KERNEL_DECLARE(void, bw_fly,
                  (const bw_rows *rows, uint32_t block, bw_span span, bw_points *from,
                   bw_points *to, bw_lookahead *ahead));

/// A free bullet on its parabola at `moment`, with the same bits as bw_fly.
bw_motion bw_motion_at(const bw_rows *rows, uint32_t row, const bw_type *type, bw_ticks moment);

/// Where a free bullet was at a moment of `step`, allowing for a change of course after it.
bw_vec3 bw_position_within(const bw_rows *rows, uint32_t row, const bw_type *type, bw_span step,
                           bw_ticks moment);

/// Anchors a free bullet where it is at the end of `step`, with a new velocity unless that is null.
void bw_motion_restart(bw_rows *rows, uint32_t row, bw_span step, const bw_vec3 *velocity);

/// A bullet of a stepped type after `seconds`. `goal` is the point that it homes on, or null.
bw_motion bw_motion_advance(const bw_type *type, const bw_axes *axes, bw_motion motion,
                            double seconds, const bw_vec *goal);

/// Starts a free bullet's parabola anew. `previous` is where it was as the step began, or null if
/// it did not fly here.
BW_INLINE void bw_motion_anchor(bw_rows *rows, uint32_t row, bw_motion motion, bw_ticks moment,
                                const bw_vec3 *previous) {
    rows->x[row] = motion.position.x;
    rows->y[row] = motion.position.y;
    rows->z[row] = motion.position.z;
    rows->vx[row] = motion.velocity.x;
    rows->vy[row] = motion.velocity.y;
    rows->vz[row] = motion.velocity.z;
    rows->anchor[row] = (double)moment;
    bw_bit_put(rows->masks[BW_HAS_PREVIOUS], row, previous != NULL);
    if (previous != NULL) {
        rows->was_x[row] = previous->x;
        rows->was_y[row] = previous->y;
        rows->was_z[row] = previous->z;
    }
}

BW_INLINE bw_ticks bw_row_anchor(const bw_rows *rows, uint32_t row) {
    return (bw_ticks)rows->anchor[row];
}

BW_INLINE bw_vec3 bw_row_position(const bw_rows *rows, uint32_t row) {
    return (bw_vec3){rows->x[row], rows->y[row], rows->z[row]};
}

BW_INLINE bw_columns bw_points_columns(const bw_points *points) {
    return (bw_columns){points->x, points->y, points->z};
}

BW_INLINE bw_columns bw_block_positions(const bw_rows *rows, uint32_t block) {
    const uint32_t first = block * BW_GRANULE;
    return (bw_columns){rows->x + first, rows->y + first, rows->z + first};
}

BW_INLINE bw_vec3 bw_columns_get(bw_columns columns, uint32_t i) {
    return (bw_vec3){columns.x[i], columns.y[i], columns.z[i]};
}

BW_INLINE bw_vec3 bw_points_get(const bw_points *points, uint32_t i) {
    return bw_columns_get(bw_points_columns(points), i);
}

/// Zeroes rows. Kernels compute on the lanes of dead rows too, where what the stack has left could
/// be slow denormals.
static inline void bw_points_clear(bw_points *points, uint32_t first, uint32_t end) {
    float *const columns[] = {points->x, points->y, points->z, points->turns};
    for (size_t i = 0; i < BW_COUNT_OF(columns); i++) {
        memset(columns[i] + first, 0, (end - first) * sizeof(float));
    }
}

BW_INLINE void bw_points_put(bw_points *points, uint32_t i, bw_vec3 point) {
    points->x[i] = point.x;
    points->y[i] = point.y;
    points->z[i] = point.z;
}

/// The byte of a block's mask that covers the vector at row `i`.
BW_INLINE uint32_t bw_lanes_at(const uint32_t *mask, uint32_t i) {
    return mask[i / 32] >> (i % 32) & 0xFFu;
}

#endif
