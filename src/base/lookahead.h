// Fetches what the next block needs while a kernel computes on this one.
#ifndef BW_BASE_LOOKAHEAD_H
#define BW_BASE_LOOKAHEAD_H

#include "base/compiler.h"

#define BW_LOOKAHEAD_COLUMNS 8u

/// Columns with four bytes a row, from the first row of the next block. They may repeat.
typedef struct bw_lookahead {
    const float *columns[BW_LOOKAHEAD_COLUMNS];

    uint32_t row_count;
} bw_lookahead;

/// A kernel calls this for the first row of each word of its mask, which is two cache lines of each
/// column. Spread out so, the fetches cost nothing.
BW_INLINE void bw_look_ahead(const bw_lookahead *ahead, uint32_t row) {
    if (row < ahead->row_count) {
        for (uint32_t i = 0; i < BW_LOOKAHEAD_COLUMNS; i++) {
            bw_prefetch(ahead->columns[i] + row);
            bw_prefetch(ahead->columns[i] + row + 16);
        }
    }
}

#endif
