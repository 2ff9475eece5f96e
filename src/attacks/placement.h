// A block's bullets as they are at a moment of the last step, for instances, queries and the hash.
#ifndef BW_ATTACKS_PLACEMENT_H
#define BW_ATTACKS_PLACEMENT_H

#include "attacks/bullet.h"
#include "output/instances.h"

/// What is wanted besides positions and scales.
typedef enum bw_want {
    BW_WANT_VELOCITY = 1 << 0,
    BW_WANT_ROTATION = 1 << 1,
    BW_WANT_AGE = 1 << 2,
    BW_WANT_HIDDEN = 1 << 3,  ///< Inactive bullets too.
    BW_WANT_ANCHORS = 1 << 4, ///< Courses may be left as they are, with `placed.anchor` set.
} bw_want;

typedef struct bw_placement {
    bw_placed placed; ///< Points into this struct, or into the rows.
    uint32_t mask[BW_BLOCK_WORDS];
    uint32_t count;     ///< Of rows, in the mask or not.
    uint32_t clean;     ///< The rows of the columns that hold numbers, if only stale ones.
    bw_lookahead ahead; ///< For whoever draws it.
    bw_points position, velocity;
    float rotation[4][BW_SCRATCH_ROWS];
    float scale[BW_SCRATCH_ROWS];
    float age[BW_SCRATCH_ROWS];
} bw_placement;

/// Makes a placement ready for its first block.
BW_INLINE void bw_placement_begin(bw_placement *placement) {
    placement->count = placement->clean = 0;
    placement->ahead = (bw_lookahead){.row_count = 0};
}

/// Places a block. A bullet that came later than `moment` is placed where it did.
void bw_place_block(const bw_bullets *bullets, uint32_t block, bw_ticks moment, uint32_t wants,
                    bw_placement *placement);

/// The next row of a placement's mask, counted within its block, or else its `count`.
BW_INLINE uint32_t bw_placement_next(const bw_placement *placement, uint32_t from) {
    return bw_bit_next(placement->mask, from, placement->count);
}

#endif
