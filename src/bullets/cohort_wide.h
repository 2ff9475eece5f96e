// Up to eight rows that a kernel takes as one vector: neighbours, or else gathered from a block.
//
// Bullets that were fired at different times end their arcs at different times, so a few of many
// vectors are due in each step. Gathered, those fill their lanes.
#ifndef BW_BULLETS_COHORT_WIDE_H
#define BW_BULLETS_COHORT_WIDE_H

#include "bullets/arcs_wide.h"

typedef struct cohort {
    uint32_t rows[BW_LANES]; ///< Gathered lanes that are not in use repeat the first.
    uint32_t lanes;          ///< Those in use.
    bool is_gathered;
} cohort;

BW_INLINE cohort cohort_of_neighbours(uint32_t row, uint32_t lanes) {
    cohort c = {.lanes = lanes};
    widei_store(c.rows, widei_add(widei_set(row), widei_lanes()));
    return c;
}

/// Of the first eight of `count` rows.
BW_INLINE cohort cohort_gathered(const uint32_t *rows, uint32_t count) {
    cohort c = {.lanes = 0xFFu >> (BW_LANES - bw_min_u32(count, BW_LANES)), .is_gathered = true};
    for (uint32_t lane = 0; lane < BW_LANES; lane++) {
        c.rows[lane] = rows[lane < count ? lane : 0];
    }
    return c;
}

BW_INLINE wide cohort_load(const cohort *c, const float *column) {
    return c->is_gathered ? wide_gather(column, widei_load(c->rows))
                          : wide_load(column + c->rows[0]);
}

BW_INLINE wide3 cohort_load3(const cohort *c, const float *x, const float *y, const float *z) {
    return (wide3){cohort_load(c, x), cohort_load(c, y), cohort_load(c, z)};
}

/// Stores some of its lanes, and leaves the others.
BW_INLINE void cohort_store(const cohort *c, uint32_t lanes, float *column, wide values) {
    float *const first = column + c->rows[0];
    if (c->is_gathered) {
        float each[BW_LANES];
        wide_store(each, values);
        for (; lanes != 0; lanes &= lanes - 1) {
            column[c->rows[bw_lowest_bit(lanes)]] = each[bw_lowest_bit(lanes)];
        }
    } else {
        wide_store(first, lanes == 0xFFu
                              ? values
                              : wide_select(widei_from_byte(lanes), values, wide_load(first)));
    }
}

BW_INLINE void cohort_store3(const cohort *c, uint32_t lanes, float *x, float *y, float *z,
                             wide3 v) {
    if (!c->is_gathered) {
        wide3_store_lanes(lanes, x + c->rows[0], y + c->rows[0], z + c->rows[0], v);
        return;
    }
    float each[3][BW_LANES];
    wide3_store(each[0], each[1], each[2], v);
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = bw_lowest_bit(lanes);
        x[c->rows[lane]] = each[0][lane];
        y[c->rows[lane]] = each[1][lane];
        z[c->rows[lane]] = each[2][lane];
    }
}

/// As wide_elapsed, since the anchors.
BW_INLINE wide cohort_elapsed(const cohort *c, double now, const double *anchors, double unit) {
    double own[BW_LANES];
    for (uint32_t lane = 0; c->is_gathered && lane < BW_LANES; lane++) {
        own[lane] = anchors[c->rows[lane]];
    }
    return wide_elapsed(now, c->is_gathered ? own : anchors + c->rows[0], unit);
}

/// Its lanes that are in a mask whose first bit is for the row `first`.
BW_INLINE uint32_t cohort_in(const cohort *c, const uint32_t *mask, uint32_t first) {
    return c->lanes &
           (c->is_gathered
                ? wide_test_bits(mask, widei_add(widei_load(c->rows), widei_set(0u - first)))
                : bw_lanes_at(mask, c->rows[0] - first));
}

/// Puts some lanes in a mask, or takes them out.
BW_INLINE void cohort_put(const cohort *c, uint32_t lanes, uint32_t *mask, bool value) {
    if (!c->is_gathered) {
        uint32_t *const word = &mask[c->rows[0] / 32];
        *word = value ? *word | lanes << c->rows[0] % 32 : *word & ~(lanes << c->rows[0] % 32);
        return;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        bw_bit_put(mask, c->rows[bw_lowest_bit(lanes)], value);
    }
}

#endif
