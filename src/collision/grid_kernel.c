// Marks the cells of eight targets' boxes at a time in the broadphase's grid.
#include "base/wide/wide.h"
#include "collision/broadphase.h"

#define MOST_CELLS_A_TARGET 4096.0f
/// Beyond this many cells from the origin, floats no longer tell cells apart.
#define FARTHEST_CELL 2e6f

/// The cells at the ends of eight boxes on each axis, before they wrap round.
typedef struct spans {
    uint32_t first[3][BW_LANES], last[3][BW_LANES];
} spans;

BW_INLINE void set_bits(uint32_t *word, uint32_t bits, bool is_shared) {
    if (is_shared) {
        bw_atomic_or(word, bits);
    } else {
        *word |= bits;
    }
}

static void mark_any(bw_broadphase *grid, const spans *all, uint32_t lane, bool is_shared) {
    uint32_t first[3];
    uint32_t counts[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = all->first[axis][lane];
        counts[axis] = bw_min_u32(all->last[axis][lane] - first[axis], grid->masks[axis]) + 1;
    }
    for (uint32_t done = 0; done < counts[0];) {
        const uint32_t x = (first[0] + done) & grid->masks[0];
        const uint32_t count = bw_min_u32(counts[0] - done, 32 - x % 32);
        const uint32_t run = ~0u >> (32 - count) << (x % 32);
        for (uint32_t z = first[2]; z != first[2] + counts[2]; z++) {
            const uint32_t layer = (z & grid->masks[2]) << grid->shifts[2] | x;
            for (uint32_t y = first[1]; y != first[1] + counts[1]; y++) {
                set_bits(&grid->cells[(layer | (y & grid->masks[1]) << grid->shifts[1]) / 32], run,
                         is_shared);
            }
        }
        done += count;
    }
}

/// Boxes that lie in one word of X, and in one or two cells of Y and Z, as most of a horde do.
BW_INLINE void mark_small(bw_broadphase *grid, const spans *all, uint32_t lanes, bool is_shared) {
    widei places[3][2];
    for (int axis = 0; axis < 3; axis++) {
        const widei mask = widei_set(grid->masks[axis]);
        places[axis][0] =
            widei_left(widei_and(widei_load(all->first[axis]), mask), grid->shifts[axis]);
        places[axis][1] =
            widei_left(widei_and(widei_load(all->last[axis]), mask), grid->shifts[axis]);
    }
    uint32_t words[4][BW_LANES];
    for (int i = 0; i < 4; i++) {
        const widei cell = widei_or(places[0][0], widei_or(places[1][i % 2], places[2][i / 2]));
        widei_store(words[i], widei_right(cell, 5));
    }
    uint32_t *const cells = grid->cells;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = bw_lowest_bit(lanes);
        const uint32_t run = (2u << all->last[0][lane] % 32) - (1u << all->first[0][lane] % 32);
        for (int i = 0; i < 4; i++) {
            set_bits(&cells[words[i][lane]], run, is_shared);
        }
    }
}

uint32_t BW_KERNEL(bw_grid_mark)(bw_broadphase *broadphase, const bw_bvh_node *node,
                                 bool is_shared) {
    const wide reach = wide_set(broadphase->reach);
    const wide scale = wide_set(broadphase->inverse_cell);
    spans all;
    wide cells = wide_set(1.0f);
    widei fits = wide_less_equal(wide_load(node->low[0]), wide_load(node->high[0]));
    widei is_small = fits;
    for (int axis = 0; axis < 3; axis++) {
        const wide low = wide_mul(wide_sub(wide_load(node->low[axis]), reach), scale);
        const wide high = wide_mul(wide_add(wide_load(node->high[axis]), reach), scale);
        const wide first = wide_add(low, wide_set(WIDE_ROUNDER));
        const wide last = wide_add(high, wide_set(WIDE_ROUNDER));
        // cppcheck-suppress uninitvar ; wide_store only writes it
        wide_store(all.first[axis], first);
        wide_store(all.last[axis], last);
        cells = wide_mul(cells, wide_add(wide_sub(high, low), wide_set(1.0f)));
        fits = widei_and(
            fits, wide_less_equal(wide_max(wide_negate(low), high), wide_set(FARTHEST_CELL)));
        is_small =
            widei_and(is_small, axis == 0 ? widei_equal(widei_right(wide_to_bits(first), 5),
                                                        widei_right(wide_to_bits(last), 5))
                                          : wide_less_equal(wide_sub(last, first), wide_set(1.0f)));
    }
    const uint32_t lanes =
        widei_signs(widei_and(fits, wide_less_equal(cells, wide_set(MOST_CELLS_A_TARGET))));
    const uint32_t small_lanes = lanes & widei_signs(is_small);
    mark_small(broadphase, &all, small_lanes, is_shared);
    for (uint32_t rest = lanes ^ small_lanes; rest != 0; rest &= rest - 1) {
        mark_any(broadphase, &all, bw_lowest_bit(rest), is_shared);
    }
    return lanes;
}
